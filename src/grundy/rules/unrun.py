"""A game from text that is never run as Python: its syntax tree is interpreted."""

import ast
import io
import linecache
import warnings
from functools import cached_property
from types import ModuleType
from typing import Any

from grundy.errors import GrundyError, RulesError
from grundy.model import inspection
from grundy.model.decorator import game
from grundy.model.faults import LocatedError
from grundy.model.game import Game
from grundy.model.inspection import Unrun, located
from grundy.rules.allowed import MODULES
from grundy.rules.walker import Walker, own_nodes, yields
from grundy.words import cut, series

FILENAME, MAX_CHARACTERS = "rules", 20_000
_ADVICE = "For that, use a file and the command line: grundy play rules.py 10"
_LISTS = ast.List, ast.ListComp, ast.GeneratorExp, ast.Set, ast.SetComp


def _refusal(node: ast.AST, cause: str) -> RulesError:
    return LocatedError(located(FILENAME, getattr(node, "lineno", 1), cause))


class Written(Unrun):
    """One function of the text. Calling it interprets it."""

    def __init__(
        self, node: ast.FunctionDef, names: dict[str, Any], filename: str | None = FILENAME
    ) -> None:
        self._walker = Walker(filename, names)
        self.__signature__ = signature = self._walker.signature(node)(())
        parameters = signature.parameters.values()
        defaults = {p.name: p.default for p in parameters if p.default is not p.empty}
        super().__init__(filename, node, names, defaults)
        self.__name__, self.__doc__ = node.name, ast.get_docstring(node) or ""

    @cached_property
    def call(self) -> Any:
        """Made on first use, since a function may name one that is defined below it."""
        return self._walker.function(self.node)((), self.__signature__)

    @property
    def line(self) -> int:
        return self._walker.line or self.node.lineno

    def __call__(self, *given: Any, **named: Any) -> Any:
        return self.call(*given, **named)


def _import(node: ast.Import | ast.ImportFrom, names: dict[str, Any]) -> None:
    for alias in node.names:
        origin = node.module if isinstance(node, ast.ImportFrom) else alias.name
        if origin == "__future__":
            continue
        if (members := MODULES.get(origin or "")) is None:
            raise _refusal(node, f"only {series(MODULES)} can be imported. {_ADVICE}")
        if isinstance(node, ast.Import):
            vars(module := ModuleType(alias.name)).update(members)
            names[alias.asname or alias.name] = module
        elif alias.name == "*":
            names |= members
        elif alias.name in members:
            names[alias.asname or alias.name] = members[alias.name]
        else:
            raise _refusal(node, f"of {origin}, only {series(members)} can be used.")


def _promises(node: ast.FunctionDef, walker: Walker) -> dict[str, Any]:
    first, *others = node.decorator_list
    call = first if isinstance(first, ast.Call) else ast.Call(first, [], [])
    if others or call.args or walker.expression(call.func)(()) is not game:
        raise _refusal(first, "the only decorator is @game, with named options.")
    return {str(k.arg): walker.expression(k.value)(()) for k in call.keywords}


def _parse(text: str) -> ast.Module:
    if len(text) > MAX_CHARACTERS:
        raise RulesError(f"Rules on the page have at most {MAX_CHARACTERS:,} characters.")
    text = text.removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}").replace("\xa0", " ")
    lines = list(io.StringIO(text, newline=None))
    linecache.cache[FILENAME] = (len(text), None, lines, FILENAME)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse("".join(lines), FILENAME)
            # Only for its checks, such as of `break` outside a loop. The code is thrown away.
            compile(tree, FILENAME, "exec", dont_inherit=True)
    except SyntaxError as error:
        cause = f"{type(error).__name__}: {error.msg}"
        raise RulesError(located(FILENAME, error.lineno or 1, cause)) from None
    except (ValueError, RecursionError, MemoryError):
        raise RulesError("The rules are nested too deeply, or hold a stray character.") from None
    return tree


def _require_moves(node: ast.FunctionDef) -> None:
    """The slips of those who are used to writing the whole search."""
    for inner in ast.walk(node):
        if isinstance(inner, ast.Call) and getattr(inner.func, "id", None) == node.name:
            cause = "the rules call themselves. Yield each position that is one move away"
            raise _refusal(inner, f"{cause}, and grundy follows the moves from there.")
    values = [x.value for x in own_nodes(node) if isinstance(x, ast.Return) and x.value]
    if not yields(node) and not any(isinstance(x, (*_LISTS, ast.Name, ast.Call)) for x in values):
        moves = [x for x in values if not isinstance(x, ast.Constant)] or values
        advice = f"`yield {cut(ast.unparse(moves[0]), 60)}`" if moves else "`yield`"
        cause = f"the rules yield no move. Write {advice} for each position that a move leaves."
        raise _refusal(moves[0] if moves else node, cause)


def game_of_text(text: str) -> Game:
    """The one game in the text. The names of grundy need no import."""
    names, found = dict(MODULES["grundy"]), list[tuple[Written, dict[str, Any]]]()
    walker, functions = Walker(FILENAME, names), list[Written]()
    for node in _parse(text).body:
        try:
            match node:
                case ast.Import() | ast.ImportFrom():
                    _import(node, names)
                case ast.Expr(value=ast.Constant()) | ast.Pass():
                    pass
                case ast.Assign(targets, value):
                    walker.assignment(targets, walker.expression(value))(())
                case ast.AnnAssign(target, _, ast.expr() as value):
                    walker.assignment([target], walker.expression(value))(())
                case ast.FunctionDef():
                    functions.append(written := Written(node, names))
                    if node.decorator_list:
                        _require_moves(node)
                        found.append((written, _promises(node, walker)))
                    else:
                        names[node.name] = written
                case _:
                    shown = cut(ast.unparse(node).splitlines()[0], 60)
                    raise _refusal(node, f"`{shown}` is not read on the page. {_ADVICE}")
        except (GrundyError, MemoryError):
            raise
        except Exception as error:
            raise _refusal(node, inspection.summary(error)) from None
    if len(found) != 1:
        raise RulesError("Put @game above one function: the generator that yields the moves.")
    try:
        _ = [function.call for function in functions]
    except RecursionError:
        raise RulesError("The rules are nested too deeply.") from None
    return _made(*found[0])


def _made(rules: Written, promises: dict[str, Any]) -> Game:
    try:
        made: Game = game(**promises)(rules)
        _ = made.constants
    except GrundyError as error:
        raise _refusal(rules.node.decorator_list[0], str(error)) from None
    return made
