"""A game from text that is never run as Python: its moves come from the typed form."""

import ast
import inspect
import io
import linecache
import warnings
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from grundy.errors import GrundyError, NotPlainError, RulesError
from grundy.expr import Expression
from grundy.model.decorator import game
from grundy.model.faults import LocatedError
from grundy.model.game import Game
from grundy.model.inspection import Unrun, located
from grundy.model.options import Offer, Split, offer, targets
from grundy.rules import form, library
from grundy.rules.interpreter import LINE, FormError, interpret
from grundy.rules.read import read_rules
from grundy.rules.shape import Shape, flatten, integers, shape_of, unflatten
from grundy.words import cut, series

FILENAME, MAX_CHARACTERS = "rules", 20_000
_ADVICE = "The page takes plain integer rules. For others, use a file: grundy play rules.py 10"
_MODULES = {
    "grundy": {"game": game, "offer": offer, "split": library.BY_NAME["split"]},
    **{
        module: {n: f for n, f in library.BY_NAME.items() if f.__module__ == module}
        for module in ("math", "itertools")
    },
}
_Parameter = inspect.Parameter


def _refusal(node: ast.AST, cause: str) -> RulesError:
    return RulesError(f"{located(FILENAME, getattr(node, 'lineno', 1), cause)}\n{_ADVICE}")


class _Moves(Iterator[Any]):
    """As a generator of moves, with the line at which it waits."""

    def __init__(self, rules: form.Form, position: tuple[Any, ...], shape: Shape, bare: bool):
        self._variables: dict[str, int] = {}
        self._options = interpret(rules, [*flatten(position)], self._variables)
        self._shape, self._bare = shape, bare

    @property
    def line(self) -> int | None:
        return self._variables.get(LINE)

    def __next__(self) -> Any:
        try:
            option = next(self._options)
        except FormError as error:
            raise ValueError(str(error).partition(": ")[2]) from None
        named = [unflatten(self._shape, iter(target)) for target in targets(option)]
        written = tuple(position[0] if self._bare else position for position in named)
        return type(option)(written) if isinstance(option, Split | Offer) else written[0]


class Written(Unrun):
    """One function of the text. Calling it interprets it as a game's rules."""

    def __init__(
        self, node: ast.FunctionDef, names: dict[str, Any], filename: str | None = FILENAME
    ) -> None:
        spec = node.args
        if spec.kwonlyargs or spec.kwarg:
            raise _refusal(node, "parameters after the star are not read")
        named = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
        values = [_constant(default, names) for default in spec.defaults]
        super().__init__(filename, node, names, dict(zip(named[::-1], values[::-1], strict=False)))
        parameters = [
            _Parameter(
                name,
                _Parameter.POSITIONAL_OR_KEYWORD,
                default=self.defaults.get(name, _Parameter.empty),
                annotation=int,
            )
            for name in named
        ]
        if spec.vararg:
            parameters.append(
                _Parameter(spec.vararg.arg, _Parameter.VAR_POSITIONAL, annotation=int)
            )
        self.__signature__ = inspect.Signature(parameters)
        self.__name__, self.__doc__ = node.name, ast.get_docstring(node) or ""
        self._bare = len(parameters) == len(named) == 1
        self._forms: dict[Shape, form.Form] = {}

    def read(self, shape: Shape) -> form.Form:
        if shape not in self._forms:
            try:
                self._forms[shape] = read_rules(self, self._bare, shape)
            except NotPlainError as error:
                raise LocatedError(f"{error}\n{_ADVICE}") from None
        return self._forms[shape]

    def __call__(self, *position: Any) -> _Moves:
        shape = shape_of(position) or integers(len(position))
        return _Moves(self.read(shape), position, shape, self._bare)


def _constant(node: ast.expr, names: dict[str, Any]) -> Any:
    try:
        expression = Expression(ast.unparse(node))
        expression.require_names((), [n for n, v in names.items() if not callable(v)])
        return expression(names)
    except GrundyError as error:
        raise _refusal(node, str(error)) from None


def _import(node: ast.Import | ast.ImportFrom, names: dict[str, Any]) -> None:
    for alias in node.names:
        origin = node.module if isinstance(node, ast.ImportFrom) else alias.name
        if origin == "__future__":
            continue
        if (members := _MODULES.get(origin or "")) is None:
            raise _refusal(node, f"only {series(_MODULES)} can be imported")
        if isinstance(node, ast.Import):
            vars(module := ModuleType(alias.name)).update(members)
            names[alias.asname or alias.name] = module
        elif alias.name == "*":
            names |= members
        elif alias.name in members:
            names[alias.asname or alias.name] = members[alias.name]
        else:
            raise _refusal(node, f"of {origin}, only {series(members)} can be used")


def _meaning(node: ast.expr, names: dict[str, Any]) -> Any:
    match node:
        case ast.Name(id=name):
            return names.get(name)
        case ast.Attribute(value=owner, attr=name):
            found = _meaning(owner, names)
            return vars(found).get(name) if isinstance(found, ModuleType) else None
    return None


def _promises(node: ast.FunctionDef, names: dict[str, Any]) -> dict[str, Any]:
    first, *others = node.decorator_list
    call = first if isinstance(first, ast.Call) else ast.Call(first, [], [])
    if others or call.args or _meaning(call.func, names) is not game:
        raise _refusal(first, "the only decorator is @game, with named options")
    for keyword in call.keywords:
        if keyword.arg in (None, "describe"):
            raise _refusal(keyword, f"{keyword.arg or '**'} is not read")
    return {str(k.arg): _constant(k.value, names) for k in call.keywords}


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


def game_of_text(text: str) -> Game:
    """The one game in the text. `game`, `split` and `offer` need no import."""
    names, found = dict(_MODULES["grundy"]), list[tuple[Written, dict[str, Any]]]()
    for node in _parse(text).body:
        match node:
            case ast.Import() | ast.ImportFrom():
                _import(node, names)
            case ast.Expr(value=ast.Constant()) | ast.Pass():
                pass
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
            ):
                names[name] = _constant(value, names)
            case ast.FunctionDef():
                for inner in ast.walk(node):
                    if isinstance(inner, ast.Import | ast.ImportFrom):
                        raise _refusal(inner, "imports go at the top")
                written = Written(node, names)
                found += [(written, _promises(node, names))] if node.decorator_list else []
                names[node.name] = None if node.decorator_list else written
            case _:
                raise _refusal(node, f"`{cut(ast.unparse(node).splitlines()[0], 60)}` is not read")
    if len(found) != 1:
        raise RulesError("Put @game above one function: the generator that yields the moves.")
    return _made(*found[0])


def _made(rules: Written, promises: dict[str, Any]) -> Game:
    promises["offers"] = promises.get("offers") or _uses_offer(rules, set())
    try:
        made: Game = game(**promises)(rules)
        _ = made.constants
    except GrundyError as error:
        line = rules.node.decorator_list[0].lineno
        raise RulesError(located(FILENAME, line, str(error))) from None
    if not made.signature.starred:
        rules.read(integers(len(made.signature.named)))
    return made


def _uses_offer(function: Written, seen: set[Written]) -> bool:
    seen.add(function)
    nodes = (node for node in ast.walk(function.node) if isinstance(node, ast.expr))
    return any(
        thing is offer
        or (isinstance(thing, Written) and thing not in seen and _uses_offer(thing, seen))
        for thing in (_meaning(node, function.names) for node in nodes)
    )
