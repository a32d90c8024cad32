"""Rules that treat each of any number of piles alike, which shows in their source.

Their typed form grows with the square of the piles, and a contest may have 100,000.
"""

import ast

from grundy.model.game import Game
from grundy.rules import form, integers, read_game, source
from grundy.rules.expressions import stored_names


def _text(node: ast.AST) -> str:
    return ast.unparse(node)


def _index(loop: ast.For, piles: str) -> str | None:
    """The name of the pile's place, in a loop over all of them."""
    match loop.target, _text(loop.iter):
        case ast.Tuple([ast.Name(index), ast.Name()]), text if text == f"enumerate({piles})":
            return index
        case ast.Name(index), text if text == f"range(len({piles}))":
            return index
    return None


def _leaves(node: ast.AST) -> bool:
    """Whether a `break` in here ends the loop that this stands in."""
    inner = node.orelse if isinstance(node, ast.For | ast.While) else ast.iter_child_nodes(node)
    return isinstance(node, ast.Break) or any(map(_leaves, inner))


class _PileUses:
    """The piles, their place and their copies may be named only to reach this one pile."""

    def __init__(self, piles: str, index: str, loop: ast.For) -> None:
        self._piles, self._index = piles, index
        self._copying = f"list({piles})", f"[*{piles}]"
        self._copies = {
            node.targets[0].id
            for node in ast.walk(loop)
            if isinstance(node, ast.Assign)
            and isinstance(node.targets[0], ast.Name)
            and _text(node.value) in self._copying
        }

    def _is_move(self, node: ast.expr) -> bool:
        before, after = f"{self._piles}[:{self._index}]", f"{self._piles}[{self._index} + 1:]"
        match node:
            case ast.Name(name) | ast.Call(ast.Name("tuple"), [ast.Name(name)], []):
                return name in self._copies
            case ast.BinOp(ast.BinOp(a, ast.Add(), ast.Tuple([new])), ast.Add(), b) | (
                ast.Tuple([ast.Starred(a), new, ast.Starred(b)])
                | ast.List([ast.Starred(a), new, ast.Starred(b)])
            ):
                one = not isinstance(new, ast.Starred)
                return one and (_text(a), _text(b)) == (before, after) and self.plain(new)
        return False

    def plain(self, node: ast.AST) -> bool:
        match node:
            case ast.Yield(value):
                return value is not None and self._is_move(value)
            case ast.Subscript(ast.Name(name), ast.Name(index)) if index == self._index:
                return name == self._piles or name in self._copies
            case ast.Assign([ast.Name(name)], value) if _text(value) in self._copying:
                return name not in (self._piles, self._index)
            case ast.Name(name):
                return name not in (self._piles, self._index, *self._copies)
            case ast.Return() | ast.YieldFrom() | ast.FunctionDef() | ast.Lambda() | ast.Assert():
                return False
        return all(map(self.plain, ast.iter_child_nodes(node)))


def treats_piles_alike(game: Game) -> bool:
    """Whether the rules are one loop over `*piles`, each pass of which sees and moves one pile.

    It may raise `NotPlainError`. A pass could inherit a variable from the last, but unless that
    is a parameter, the first pass would fail for lack of it.
    """
    piles = game.signature.starred
    if not piles or game.signature.named or game.where:
        return False
    steps = form.walk(read_game(game, integers(1)).body)
    rules = source.function_of(game.rules)
    if rules is None or not isinstance(rules.node, ast.FunctionDef):
        return False
    match rules.node.body[bool(ast.get_docstring(rules.node)) :]:
        case [ast.For(orelse=[]) as loop] if index := _index(loop, piles):
            uses, names = _PileUses(piles, index, loop), rules.module.names
            builtin = all(names.get(f.__name__) is f for f in (enumerate, len, list, range, tuple))
            named = [node.id for node in ast.walk(loop.target) if isinstance(node, ast.Name)]
            spec = rules.node.args
            return (
                builtin
                and not (spec.posonlyargs or spec.args)
                and getattr(spec.vararg, "arg", None) == piles
                and stored_names(loop).isdisjoint(parameter.arg for parameter in spec.kwonlyargs)
                and len({piles, *named}) == len(named) + 1
                and all(uses.plain(node) and not _leaves(node) for node in loop.body)
                and not any(isinstance(step, form.Fail) for step in steps)
            )
    return False
