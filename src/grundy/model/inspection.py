"""What a Python function refers to, and where it failed."""

import ast
import contextlib
import dis
import functools
import inspect
import itertools
import linecache
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from types import CodeType, FunctionType, GeneratorType, MethodType, ModuleType
from typing import Any

from grundy.words import cut

BESIDE = "grundy_beside_"
"""With a number, the package of the modules beside one rules file."""
CACHED = type(functools.cache(len))
_ONE_SHOT = (enumerate, filter, GeneratorType, map, reversed, zip)
_FEW = 64
"""Of a longer container, the items are not looked at."""
Line = tuple[str | None, int]
"""A file, and the number of a line in it."""
_NAMES = ("game", "split", "offer", "gain", "again", "WIN", "LOSE", "DRAW")
_OF_MODULES = ("IMPORT_FROM", "LOAD_ATTR", "LOAD_METHOD")
_HEAP_TYPE = 1 << 9
"""The flag of a class that is written in Python."""


@dataclass(eq=False)
class Unrun:
    """A function that exists only as a syntax tree, since its text may not be run."""

    filename: str | None
    node: ast.FunctionDef
    names: dict[str, Any]
    defaults: dict[str, Any]


def code_objects(code: CodeType) -> Iterator[CodeType]:
    """The code and all that is nested in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_objects(constant)


def environment(function: Callable[..., Any]) -> dict[str, Any]:
    """The globals and closure variables of the function that the user wrote, under any wrappers."""
    if isinstance(function, Unrun):
        return function.names
    function = inspect.unwrap(function)
    return visible_names(function) if isinstance(function, FunctionType) else {}


def visible_names(function: FunctionType) -> dict[str, Any]:
    """Not that of a function which it wraps."""
    names = dict(function.__globals__)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        names.pop(name, None)
        with contextlib.suppress(ValueError):  # The variable is not set yet.
            names[name] = cell.cell_contents
    return names


def lookup(function: Callable[..., Any], name: str) -> Callable[[], Any]:
    """Gives one name of its `environment`, as it is at each call."""
    if isinstance(function, Unrun):
        return functools.partial(function.names.__getitem__, name)
    function = inspect.unwrap(function)
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    if name in cells:
        return lambda: cells[name].cell_contents
    return functools.partial(function.__globals__.__getitem__, name)


def enclosing(function: Callable[..., Any], names: Iterable[str]) -> dict[str, Any]:
    """Those of the names that are variables of the running function which defines this one.

    Its closure has only those that its own code uses, and the others must not pass for globals.
    """
    code = getattr(inspect.unwrap(function), "__code__", None)
    for frame, _ in traceback.walk_stack(inspect.currentframe()) if code else ():
        if code and any(constant is code for constant in frame.f_code.co_consts):
            local = {} if frame.f_locals is frame.f_globals else frame.f_locals
            return {n: local[n] for n in names if n in local and n not in code.co_freevars}
    return {}


@functools.cache
def is_installed(filename: str) -> bool:
    """Whether a module's file is that of a library, and not the user's own."""
    homes = Path(ast.__file__).resolve().parent, Path(__file__).resolve().parents[1]
    if filename.startswith("<frozen ") or "-packages" in filename:
        return True
    return any(map(Path(filename).resolve().is_relative_to, homes))


def names_in(code: CodeType) -> set[str]:
    """The globals, closure variables and attributes that it may look up."""
    return {name for inner in code_objects(code) for name in (*inner.co_names, *inner.co_freevars)}


def imported_within(function: FunctionType) -> Iterator[tuple[str, ModuleType]]:
    """The modules that its statements import, as far as they can, with the name that each binds."""
    load = getattr(function, "__builtins__", {}).get("__import__", __import__)
    for code in code_objects(function.__code__):
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for place, step in enumerate(steps):
            if step.opname == "IMPORT_NAME":
                level, items = (before.argval for before in steps[place - 2 : place])
                name = next(
                    later.argval for later in steps[place:] if later.opname.startswith("STORE_")
                )
                with contextlib.suppress(Exception):
                    wanted = items or ["__name__"]  # With none, it gives the top package.
                    module = load(step.argval, function.__globals__, None, wanted, level)
                    yield "" if items else name, module


def _held(thing: Any, names: set[str]) -> list[Any]:
    """What a function that uses these names can get out of an object, or run by calling it."""
    match thing:
        case Unrun():
            return []
        case functools.partial():
            return [thing.func, *thing.args, *thing.keywords.values()]
        case MethodType():
            return [thing.__func__, thing.__self__]
        case tuple() | list() | dict() if len(thing) <= _FEW:
            items = thing.values() if isinstance(thing, dict) else thing
            return [item for item in items if callable(item) or isinstance(item, Enum)]
    kinds = (thing if isinstance(thing, type) else type(thing)).__mro__
    spaces = [getattr(thing, "__dict__", {}), *(vars(k) for k in kinds if k.__flags__ & _HEAP_TYPE)]
    wanted = names | {"__call__"} if callable(thing) else names
    found = [space[name] for space in spaces for name in wanted if name in space]
    if type(thing) in (FunctionType, CACHED, staticmethod, classmethod):
        found += filter(None, [getattr(thing, "__wrapped__", None)])
    return found


def references(function: Callable[..., Any]) -> Iterator[tuple[FunctionType, set[str], list[Any]]]:
    """The function and each helper that it names, with the names in it and what they stand for."""
    seen: dict[int, Any] = {}

    def within(things: list[Any], names: set[str]) -> list[Any]:
        met = {id(thing): thing for thing in things}
        for thing in (pending := [*met.values()]):
            fresh = {id(x): x for x in _held(thing, names) if id(x) not in met}
            met |= fresh
            pending += fresh.values()
        return [*met.values()]

    queue = within([function], set())
    owners = [*queue]  # Any object that was met may be the `self` of a method.
    for current in queue:
        if type(current) is not FunctionType or id(current) in seen:
            continue
        seen[id(current)] = current
        names, visible = names_in(current.__code__), visible_names(current)
        given = [*(current.__defaults__ or ()), *(current.__kwdefaults__ or {}).values()]
        given += owners if current.__code__.co_varnames[:1] in (("self",), ("cls",)) else ()
        values = within([*(visible[name] for name in names if name in visible), *given], names)
        owners += (x for x in values if not isinstance(x, FunctionType | ModuleType | int))
        yield current, names, values
        home = current.__code__.co_filename
        # A library's function matters only for the user's own that it was given.
        queue += (x for x in values if type(x) is FunctionType and _is_followed(x, home))


def _is_followed(function: FunctionType, home: str) -> bool:
    filename, module = function.__code__.co_filename, function.__module__ or ""
    if filename == home or function.__closure__ or not is_installed(filename):
        return True
    # A package of games may be installed too.
    knows_us = not {"grundy", *_NAMES[1:]}.isdisjoint(function.__globals__)
    return knows_us and module.partition(".")[0] not in ("grundy", *sys.stdlib_module_names)


def uses(function: Callable[..., Any], wanted: Iterable[Any]) -> dict[Any, Line]:
    """Those of grundy's names that a function or a helper refers to, under any name, and where."""
    named = {thing: getattr(thing, "__name__", None) or thing.name for thing in wanted}
    if isinstance(function, Unrun):
        return {thing: at for thing, at in _written_uses(function, set()) if thing in named}
    found: dict[Any, Line] = {}
    for current, _, values in references(function):
        for thing, name in named.items():
            if _imports(current, name) or any(value is thing for value in values):
                found.setdefault(thing, (current.__code__.co_filename, _line_with(current, name)))
    return found


def _imports(function: FunctionType, name: str) -> bool:
    """Whether the function itself imports grundy, and takes this name from it."""
    if not {name, "grundy"} <= names_in(function.__code__):
        return False
    steps = (
        step for code in code_objects(function.__code__) for step in dis.get_instructions(code)
    )
    return any(step.argval == name and step.opname in _OF_MODULES for step in steps)


def _line_with(function: FunctionType, name: str) -> int:
    steps = (
        step for code in code_objects(function.__code__) for step in dis.get_instructions(code)
    )
    lines = (step.positions and step.positions.lineno for step in steps if step.argval == name)
    return next(filter(None, lines), function.__code__.co_firstlineno)


def _written_uses(function: Unrun, seen: set[Unrun]) -> Iterator[tuple[Any, Line]]:
    seen.add(function)
    for node in ast.walk(function.node):
        match node:
            case ast.Name(id=name):
                thing = function.names.get(name)
            case ast.Attribute(value=ast.Name(id=name), attr=attribute):
                thing = getattr(function.names.get(name), "__dict__", {}).get(attribute)
            case _:
                continue
        if isinstance(thing, Unrun) and thing not in seen:
            yield from _written_uses(thing, seen)
        elif callable(thing) or isinstance(thing, Enum):
            yield thing, (function.filename, node.lineno)


def mentions(function: Callable[..., Any], wanted: object) -> bool:
    return bool(uses(function, [wanted]))


def numbers(function: Callable[..., Any]) -> set[int]:
    """The integers that a function or its helpers hold, or name."""
    if isinstance(function, Unrun):
        written = [n.value for n in ast.walk(function.node) if isinstance(n, ast.Constant)]
        return {x for x in (*written, *function.names.values()) if type(x) is int}
    return {
        thing
        for current, _, values in references(function)
        for code in code_objects(current.__code__)
        for thing in (*code.co_consts, *values)
        if type(thing) is int
    }


def has_while(function: Callable[..., Any]) -> bool:
    """Whether its file has such a loop, which spares reading the rules to find one."""
    return any("while" in line for line in linecache.getlines(filename_of(function) or ""))


def largest_number(function: Callable[..., Any]) -> int:
    return max(numbers(function), default=0)


def used_up(function: Callable[..., Any]) -> str | None:
    """What the function loops over that has its items only the first time, if anything."""
    for current, _, values in references(function):
        for value in (function, *values):
            if type(value) is CACHED and inspect.isgeneratorfunction(inspect.unwrap(value)):
                return f"the cached generator {value.__name__}. Remove the cache"
        if any(isinstance(value, _ONE_SHOT) for value in values):
            visible = visible_names(current)
            for code in code_objects(current.__code__):
                for load, use in itertools.pairwise(dis.get_instructions(code)):
                    if (
                        load.opname in ("LOAD_GLOBAL", "LOAD_DEREF")
                        and use.opname in ("GET_ITER", "CONTAINS_OP")
                        and isinstance(visible.get(load.argval), _ONE_SHOT)
                        and load.argval not in code.co_cellvars
                    ):
                        return f"the iterator {load.argval}. Make it a list"
    return None


def filename_of(function: Callable[..., Any]) -> str | None:
    if isinstance(function, Unrun):
        return function.filename
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code.co_filename if isinstance(code, CodeType) else None


def failing_line(error: BaseException, filename: str | None) -> int | None:
    """The last line of the file that an exception passed through, in Python or interpreted."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == filename]
    return lines[-1] if lines else getattr(error, "line_of_text", None)


def located(filename: str | None, line: int | None, message: str) -> str:
    """The message, between the place that it is about and the text of that line."""
    if filename is None or line is None:
        return message
    text = linecache.getline(filename, line).strip()
    return f"{filename}, line {line}: {message}" + (f"\n    {cut(text)}" if text else "")


def summary(error: BaseException) -> str:
    return cut(f"{type(error).__name__}: {error}".removesuffix(": "), 400)


def import_hint(error: BaseException) -> str:
    if isinstance(error, NameError) and error.name in _NAMES:
        return f". Add: from grundy import {error.name}"
    return ""
