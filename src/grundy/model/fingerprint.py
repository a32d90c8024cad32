"""A hash of a user's rules and of all that they rest on, by which a stored result knows them."""

import builtins
import contextlib
import dis
import functools
import hashlib
import inspect
import itertools
import json
import pickle
import re
import sys
from collections.abc import Iterable
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from grundy.errors import InputError
from grundy.model import inspection, sources
from grundy.model.game import Game

_READERS = re.compile(
    r"open|input|eval|exec|globals|__import__|import_module|environ|getenv|argv|stdin|connect"
    r"|read(_\w+|lines?)?|load(txt|mat)?|(gen)?from(txt|file)|memmap|getlines?|url(open|retrieve)"
    r"|(list|scan|iter)dir|[ir]?glob|exists|is_?(file|dir)|stat|getsize|check_output|[pP]open"
    r"|ConfigParser|FileIO|ZipFile"
).fullmatch
"""The library's names by which code reads what lies outside the program."""


PURE = {
    *("__future__", "bisect", "collections", "copy", "dataclasses", "enum", "fractions"),
    *("functools", "grundy", "heapq", "itertools", "math", "operator", "re", "string", "typing"),
}
"""Modules that read nothing of the kind."""


class Fingerprint(NamedTuple):
    digest: str
    outside: str | None
    """A name by which the rules read a file or the like as they run, which no digest can follow."""


def fingerprint(game: Game) -> Fingerprint:
    reader = _Fingerprinter(game)
    try:
        found = reader.read(game)
    except RecursionError:
        raise InputError(f"The constants of {game!r} are nested too deeply to store.") from None
    digest = hashlib.sha256(json.dumps(found).encode()).hexdigest()
    return Fingerprint(digest, min(reader.outside, default=None))


def may_read(names: Iterable[str]) -> bool:
    return any(map(_READERS, names))


def _handed_on(code: CodeType) -> set[str]:
    """The names that it uses other than before a dot. Any part of such a module may be reached."""
    return {
        name
        for inner in inspection.code_objects(code)
        for step, after in itertools.pairwise(
            step for step in dis.get_instructions(inner) if step.opname != "EXTENDED_ARG"
        )
        if step.opname.startswith("LOAD_") and step.opname not in ("LOAD_CONST", "LOAD_CLOSURE")
        if after.opname not in ("LOAD_ATTR", "LOAD_METHOD") or after.argval == "__dict__"
        for name in (step.argval if type(step.argval) is tuple else [step.argval])
    }


class _Uses(NamedTuple):
    """By one function."""

    names: frozenset[str]
    whole: frozenset[str]


def _kind(thing: Any) -> type:
    return thing if isinstance(thing, type) else type(thing)


def _attributes(namespace: dict[str, Any], names: Iterable[str]) -> list[Any]:
    return [(name, namespace[name]) for name in sorted(namespace.keys() & names)]


class _Fingerprinter:
    """Turns an object into plain data. Installed code stands for itself, by its name."""

    def __init__(self, game: Game) -> None:
        self._home = None if str(game.__module__).startswith("grundy.") else game.__module__
        self._seen: dict[int, tuple[int, Any]] = {}
        """Each keeps its object alive, so that no other gets the same id."""
        self.outside: set[str] = set()

    def _is_users(self, module: str) -> bool:
        if module in (self._home, "__main__") or module not in sys.modules:
            return True
        filename = getattr(sys.modules[module], "__file__", None)
        return bool(filename and not inspection.is_installed(filename))

    def read(self, thing: Any, uses: _Uses | None = None) -> Any:
        """Of a module, only what a function `uses` counts, where that is known."""
        if isinstance(thing, dict):
            thing = [*thing.items()]
        if isinstance(thing, list | tuple):
            return [self.read(item) for item in thing]
        if isinstance(thing, set | frozenset):
            return {"set": sorted(map(self.read, thing), key=json.dumps)}
        if thing is None or type(thing) in (int, str, bool):
            return {"int": hex(thing)} if type(thing) is int else thing
        if isinstance(thing, ModuleType) and (uses or not self._is_users(thing.__name__)):
            return self._module(thing, uses)
        if id(thing) in self._seen:
            return {"again": self._seen[id(thing)][0]}
        self._seen[id(thing)] = len(self._seen), thing
        if isinstance(thing, ModuleType):
            return self._module(thing, None)
        return self._function(thing) if isinstance(thing, FunctionType) else self._object(thing)

    def _named(self, pairs: Iterable[tuple[str, Any]], uses: _Uses | None) -> list[Any]:
        return [[n, self.read(x, None if uses and n in uses.whole else uses)] for n, x in pairs]

    def _module(self, module: ModuleType, uses: _Uses | None) -> Any:
        namespace = vars(module) if self._is_users(module.__name__) else {}
        name = re.sub(rf"{inspection.BESIDE}\d+\.", "", module.__name__)
        names = uses.names if uses else [n for n in namespace if not n.startswith("__")]
        inner = (x for x in _attributes(namespace, names) if x[1] is not module)
        return [name, self._named(inner, uses and uses._replace(names=uses.names - {name}))]

    def _function(self, function: FunctionType) -> Any:
        visible, code = inspection.visible_names(function), function.__code__
        if not self._is_users(function.__module__):
            self.outside.update(filter(_READERS, [function.__name__]))
            return [function.__qualname__, self.read(_attributes(visible, code.co_freevars))]
        uses = _Uses(frozenset(inspection.names_in(code)), frozenset(_handed_on(code)))
        named = _attributes(visible, uses.names)
        # An import inside the function may not have run yet.
        inside = [*inspection.imported_within(function)]
        self._note_readers(uses.names - {name for name, _ in named}, [*named, *inside])
        rest = (function.__defaults__, function.__kwdefaults__, getattr(function, "__wrapped__", 0))
        source, values = self.read(code), self._named(named, uses)
        values += [read for _, read in self._named(inside, uses)]
        extra = {name: x for name, x in vars(function).items() if not name.startswith("__")}
        return [source, values, self.read(rest), *[self.read(extra)] * bool(extra)]

    def _note_readers(self, names: frozenset[str], named: list[tuple[str, Any]]) -> None:
        """The names are built in or follow a dot, where they may be those of the user's own."""
        owners = [
            thing
            for _, thing in named
            if not self._is_users(
                thing.__name__ if isinstance(thing, ModuleType) else _kind(thing).__module__
            )
        ]
        self.outside.update(
            name
            for name in filter(_READERS, names)
            if name in vars(builtins)
            or any(hasattr(owner, name) for owner in owners)
            or any(isinstance(owner, ModuleType) and owner.__name__ not in PURE for owner in owners)
        )

    def _object(self, thing: Any) -> Any:
        match thing:
            case Game():
                hooks = (thing.rules, thing.canonical, thing.components)
                promises = (thing.misere, thing.symmetric, thing.signed, thing.loopy)
                where = thing.where and (thing.where.text, thing.constants)
                sides = [(thing.players, thing.endless)] * bool(thing.players)
                return self.read((*hooks, *promises, where, thing.arguments, *sides))
            case CodeType():
                with contextlib.suppress(OSError, SyntaxError):
                    source = inspect.getsource(thing)
                    alone = thing.co_name != "<lambda>" or source.count("lambda") == 1
                    if alone and sources.definition(thing):  # The file may have been edited.
                        return source
                return self.read((thing.co_code.hex(), thing.co_names, thing.co_consts))
            case MethodType():
                return self.read((thing.__func__, thing.__self__))
            case BuiltinFunctionType():
                self.outside.update(filter(_READERS, [thing.__name__]))
                return [thing.__qualname__, self.read(thing.__self__)]
            case functools.partial():
                return self.read((thing.func, thing.args, thing.keywords))
            case property():
                return self.read(thing.fget)
            case functools.cached_property():
                return self.read(thing.func)
            case type() if self._is_users(thing.__module__):
                fields = {k: x for k, x in vars(thing).items() if k[:2] != "__" or callable(x)}
                fields.pop("_abc_impl", None)
                return [thing.__qualname__, self.read((thing.__bases__, fields))]
        if hasattr(thing, "__wrapped__"):
            return self.read(thing.__wrapped__)
        if self._is_users(type(thing).__module__):
            return self.read((type(thing), object.__getstate__(thing)))
        if hasattr(thing, "tolist") and not isinstance(thing, type):  # A long repr has gaps.
            return self.read(thing.tolist())
        if "..." in (text := repr(thing)):
            with contextlib.suppress(pickle.PicklingError, TypeError, AttributeError):
                return pickle.dumps(thing, 5).hex()
        return text  # An address in it makes the rules seem changed, which is safe.
