"""Rules and their constants as JSON data, which the reader takes without running any of it."""

import ast
import builtins
import collections
import contextlib
import copy
import functools
import itertools
import operator
import warnings
from collections.abc import Iterable, Iterator, Mapping
from types import FunctionType, ModuleType
from typing import Any

from grundy.model.inspection import Unrun, names_in
from grundy.model.options import Result
from grundy.rules import library, source
from grundy.rules.values import Function, Module, UnsupportedError
from grundy.words import cut

Snapshot = dict[str, Any]

_EXACT = 2**53
"""Tools that rewrite JSON round larger numbers."""
_DEEPEST = 30
_LIBRARY = library.BY_NAME | {
    function.__name__: function
    for function in (collections.Counter, functools.reduce, itertools.pairwise, operator.xor)
}
"""The last are read only in rules on lists of any length."""
_BRACKETS = {"tuple": "({})", "list": "[{}]", "set": "{{{}}}"}
_COLLECTIONS: dict[type, str] = {
    tuple: "tuple",
    list: "list",
    set: "set",
    frozenset: "set",
    bytes: "bytes",
    bytearray: "bytes",
}


def take(rules: Any, constants: Mapping[str, Any]) -> Snapshot:
    """The rules, which come first among the `functions`, and the `constants` of `where`."""
    taker = _Taker()
    taker.data(rules, set())
    kept = {name: taker.data(constants[name], set()) for name in sorted(constants)}
    return {"functions": taker.functions, "constants": kept}


class _Taker:
    def __init__(self) -> None:
        self.functions: list[dict[str, Any]] = []
        self._places: dict[FunctionType | Unrun, int] = {}

    def data(self, thing: Any, names: set[str], depth: int = 0) -> Any:
        """`names` are those in the function that sees it: all that can be asked of a module."""

        def each(things: Iterable[Any]) -> list[Any]:
            return [self.data(item, names, depth + 1) for item in things]

        kind = type(thing)
        if thing is None or kind is bool or kind is int:
            return {"int": hex(thing)} if thing and abs(thing) > _EXACT else thing
        if kind is Result:
            return {"result": thing.name}
        if kind is str:
            return {"text": thing}
        if known := [name for name, function in _LIBRARY.items() if function is thing]:
            return {"library": known[0]}
        if depth < _DEEPEST:
            if kind in _COLLECTIONS:
                return {_COLLECTIONS[kind]: each(thing)}
            if kind is range:
                return {"range": each([thing.start, thing.stop, thing.step])}
            if kind is dict:
                return {"dict": [each(pair) for pair in thing.items()]}
            if isinstance(thing, ModuleType):
                used = sorted(names.intersection(vars(thing)))
                rest = names.difference([thing.__name__])
                return {"module": {n: self.data(vars(thing)[n], rest, depth + 10) for n in used}}
            if (place := self._function(source.uncached(thing))) is not None:
                return {"function": place}
        return {"unread": kind.__name__}

    def _function(self, thing: Any) -> int | None:
        if not isinstance(thing, FunctionType | Unrun):
            return None
        if thing not in self._places:
            try:
                function = source.function_of(thing)
            except UnsupportedError:
                return None
            assert function
            self._places[thing] = len(self.functions)
            entry: dict[str, Any] = {"source": _text(function.node).split("\n")}
            self.functions.append(entry)
            names, given = _mentions(thing)
            visible, standard = function.module.names, vars(builtins)
            used = [n for n in sorted(names) if visible.get(n, self) is not standard.get(n, self)]
            defaults = sorted(given.items())
            entry |= {
                "names": {name: self.data(visible[name], names) for name in used},
                "defaults": {name: self.data(value, names) for name, value in defaults},
                "sets": sorted((self.data(s, names) for s in function.module.sets), key=str),
            }
        return self._places[thing]


def _mentions(function: FunctionType | Unrun) -> tuple[set[str], dict[str, Any]]:
    """The names that a function may look up, and its defaults."""
    if isinstance(function, Unrun):
        nodes = (n for n in ast.walk(function.node) if isinstance(n, ast.Name | ast.Attribute))
        return {n.id if isinstance(n, ast.Name) else n.attr for n in nodes}, function.defaults
    return names_in(function.__code__), source.defaults_of(function)


def _text(node: ast.FunctionDef | ast.Lambda) -> str:
    if isinstance(node, ast.FunctionDef):
        node = copy.copy(node)
        node.decorator_list = []
    return ast.unparse(node)


def restore(snapshot: Snapshot) -> tuple[Function, dict[str, Any]]:
    """The rules and the constants. Data of another shape raises one of Python's own errors."""
    functions: list[Function] = []

    def thing(data: Any) -> Any:
        if data is None or type(data) in (bool, int):
            return data
        ((kind, content),) = data.items()
        match kind:
            case "int":
                return int(content, 16)
            case "library":
                return _LIBRARY[content]
            case "result":
                return Result[content]
            case "text":
                return str.__str__(content)
            case "function":
                return functions[content]
            case "module":
                vars(module := ModuleType("module")).update(things(content))
                return module
            case "dict":
                return {thing(key): thing(value) for key, value in content}
            case "range":
                return range(*map(thing, content))
            case "unread":
                return object()
        makers: dict[str, Any] = {
            "tuple": tuple,
            "list": list,
            "set": source.KeptSet,
            "bytes": bytes,
        }
        return makers[kind]([*map(thing, content)])

    def things(data: Mapping[str, Any]) -> dict[str, Any]:
        return {name: thing(value) for name, value in data.items()}

    # Functions may name each other, so all of them exist before any gets its names.
    spaces: list[tuple[dict[str, Any], dict[str, Any]]] = [({}, {}) for _ in snapshot["functions"]]
    for entry, (names, defaults) in zip(snapshot["functions"], spaces, strict=True):
        module = Module(None, names, tuple(map(thing, entry["sets"])))
        functions.append(Function(_node("\n".join(entry["source"])), module, defaults))
    for entry, (names, defaults) in zip(snapshot["functions"], spaces, strict=True):
        names |= vars(builtins) | things(entry["names"])
        defaults |= {name: source.lift(v) for name, v in things(entry["defaults"]).items()}
    return functions[0], things(snapshot["constants"])


def as_shown(snapshot: Snapshot) -> Snapshot:
    """For data from outside: what the source says overrules any field that says it again.

    Otherwise a proof could be about other rules than those in its listing.
    """
    entries, taker = [], _Taker()
    for entry in snapshot["functions"]:
        text = "\n".join(entry["source"])
        spec, defaults = _node(text).args, {}
        named = [*spec.posonlyargs, *spec.args]
        pairs = zip(
            [*named[len(named) - len(spec.defaults) :], *spec.kwonlyargs],
            [*spec.defaults, *spec.kw_defaults],
            strict=True,
        )
        for name, node in ((parameter.arg, node) for parameter, node in pairs if node):
            defaults[name] = entry["defaults"][name]
            with contextlib.suppress(ValueError, TypeError):  # It has names, or it can change.
                hash(literal := ast.literal_eval(node))
                defaults[name] = taker.data(literal, set())
        sets: tuple[frozenset[Any], ...] = ()
        with contextlib.suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
            sets = source.sets_in(compile(text, "", "exec", dont_inherit=True))  # It is not run.
        entries.append(entry | {"defaults": defaults, "sets": [taker.data(s, set()) for s in sets]})
    return snapshot | {"functions": entries}


def _node(text: str) -> ast.FunctionDef | ast.Lambda:
    with warnings.catch_warnings(action="ignore"):
        match ast.parse(text).body:
            case [ast.FunctionDef(decorator_list=[]) as node] | [ast.Expr(ast.Lambda() as node)]:
                return node
    raise ValueError("the source is not one function")


def listing(snapshot: Snapshot, promises: list[str]) -> Iterator[str]:
    """The source as the reader sees it, with what its names stand for. It must `restore`."""

    def shown(data: Any) -> str:
        if not isinstance(data, dict):
            return str(data)
        ((kind, content),) = data.items()
        if kind == "function":
            return f"function {content + 1} of this listing"
        if kind == "text":
            return repr(content)
        if kind == "module":
            return f"a module with {', '.join(f'{n} = {shown(v)}' for n, v in content.items())}"
        if kind == "dict":
            return "{" + ", ".join(f"{shown(k)}: {shown(v)}" for k, v in content) + "}"
        if isinstance(content, list):
            return _BRACKETS.get(kind, kind + "({})").format(", ".join(map(shown, content)))
        return f"an unread {content}" if kind == "unread" else str(content)

    def bindings(names: Mapping[str, Any]) -> Iterator[str]:
        return (
            f"# {n} is {cut(shown(v))}"
            for n, v in names.items()
            if v not in ({"library": n}, {"result": n})
        )

    yield from bindings(snapshot["constants"])
    for place, entry in enumerate(snapshot["functions"]):
        yield from bindings(entry["names"] | entry["defaults"])
        if not place:
            yield f"@game({', '.join(promises)})" if promises else "@game"
        yield from ast.unparse(_node("\n".join(entry["source"]))).splitlines()
