"""From live Python objects to what the reader works on: syntax trees and constants."""

import builtins
import inspect
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from grundy.model import sources
from grundy.model.inspection import CACHED, Unrun, code_objects, visible_names
from grundy.model.options import Result
from grundy.rules import data
from grundy.rules.form import Const
from grundy.rules.scalars import ZERO, boolean
from grundy.rules.values import (
    LONGEST_UNROLLED,
    NONE,
    Constants,
    Function,
    Keyed,
    Module,
    Range,
    Seq,
    Slice,
    Static,
    UnsupportedError,
    Value,
    string,
)

_SHORT, _FEW_CELLS = 16, 64


class KeptSet(frozenset[Any]):
    """A set that was saved, with its items in the order that they had."""

    def __init__(self, items: list[Any]) -> None:
        if len(items) != len(self):
            raise ValueError("a set has an item twice")
        self._items = items

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)


_SEQUENCES: dict[type, type] = {
    tuple: tuple,
    list: list,
    set: frozenset,
    frozenset: frozenset,
    KeptSet: frozenset,
    bytes: bytes,
    bytearray: bytes,
}


def lift(thing: Any) -> Value:
    """A constant of the rules, as it is now."""
    kind = type(thing)
    if kind is bool:
        return boolean(thing)
    if kind is int:
        return Const(thing)
    if kind is Result:
        return Seq((Const(thing.value),), Result)
    if kind is range:
        return Range(Const(thing.start), Const(thing.stop), Const(thing.step))
    if kind is str:
        if len(thing) > _FEW_CELLS:
            return Slice(tuple(map(ord, thing)), ZERO, Const(len(thing)), str)
        return string([Seq((Const(ord(letter)),), chr) for letter in thing])
    if kind in _SEQUENCES:
        if len(thing) > _SHORT and all(type(item) in (int, bool) for item in thing):
            return Constants(tuple(map(int, thing)), _SEQUENCES[kind])
        if large := _as_data(thing, _SEQUENCES[kind]):
            return large
        if len(thing) <= LONGEST_UNROLLED:
            return Seq(tuple(map(lift, thing)), _SEQUENCES[kind])
    if kind is dict and (large := _as_data(thing, dict)):
        return large
    return NONE if thing is None else Static(thing)


def _as_data(thing: Any, kind: type) -> Value | None:
    """Small data is better written out."""
    keys = data.column_of([*thing])
    values = data.column_of([*thing.values()]) if kind is dict else None
    if keys is None or data.cells(keys) + data.cells(values or ()) <= _FEW_CELLS:
        return None
    whole = Slice(keys, ZERO, Const(len(thing)), kind)
    if kind in (tuple, list):
        return whole
    index = data.index_of([*thing]) if kind is frozenset or values is not None else None
    return Keyed(whole, index, values) if index else None


def function_of(thing: Any) -> Function | None:
    """A function written in Python, with its source."""
    if isinstance(thing, Function):
        return thing
    if isinstance(thing, Unrun):
        defaults = {name: lift(value) for name, value in thing.defaults.items()}
        return Function(thing.node, Module(thing.filename, vars(builtins) | thing.names), defaults)
    if type(thing := uncached(thing)) is not FunctionType:
        return None
    code = thing.__code__
    node = sources.definition(code, thing.__globals__)
    if node is None:
        raise UnsupportedError(f"need the source of {thing.__name__}, which cannot be read")
    module = Module(code.co_filename, vars(builtins) | visible_names(thing), sets_in(code))
    return Function(node, module, {name: lift(value) for name, value in defaults_of(thing).items()})


def sets_in(code: CodeType) -> tuple[frozenset[Any], ...]:
    """The set displays that Python built ahead of time."""
    constants = (constant for inner in code_objects(code) for constant in inner.co_consts)
    return tuple(constant for constant in constants if type(constant) is frozenset)


def uncached(thing: Any) -> Any:
    """A cache changes nothing but a generator."""
    cached = type(thing) is CACHED and not inspect.isgeneratorfunction(thing.__wrapped__)
    return thing.__wrapped__ if cached else thing


def defaults_of(function: FunctionType) -> dict[str, Any]:
    names = reversed(function.__code__.co_varnames[: function.__code__.co_argcount])
    defaults = dict(zip(names, reversed(function.__defaults__ or ()), strict=False))
    return defaults | (function.__kwdefaults__ or {})
