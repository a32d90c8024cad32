"""Nested constant data, such as a grid or the edges of a graph, as flat tables of integers."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

from grundy.rules.form import Const, Expr, Lookup, Member
from grundy.rules.scalars import ZERO, apply, conjunction
from grundy.rules.values import Column, Index, Ragged, Records, Seq, Slice, Value

_MOST_CELLS, _LONGEST_RECORD = 2_000_000, 6


def column_of(items: Sequence[Any]) -> Column | None:
    """If the items are all of one kind, with integers at the bottom."""
    kinds = {*map(type, items)}
    if kinds <= {int, bool}:
        return tuple(map(int, items))
    if len(kinds) > 1 or (kind := kinds.pop()) not in (tuple, list, str):
        return None
    if (
        kind is tuple
        and len(sizes := {*map(len, items)}) == 1
        and 0 < max(sizes) <= _LONGEST_RECORD
    ):
        fields = [column_of(field) for field in zip(*items, strict=True)]
        return Records(tuple(x for x in fields if x is not None)) if None not in fields else None
    flat = [*itertools.chain.from_iterable(items)]
    inner = column_of([*map(ord, flat)] if kind is str else flat)
    ends = (0, *itertools.accumulate(map(len, items)))
    return None if inner is None else Ragged(ends, inner, kind)


def cells(column: Column) -> int:
    if isinstance(column, Records):
        return sum(map(cells, column.fields))
    return cells(column.items) + len(column.ends) if isinstance(column, Ragged) else len(column)


def entry(table: tuple[int, ...], place: Expr) -> Expr:
    """The place is in range wherever this is evaluated."""
    if isinstance(place, Const) or not table:
        return (
            Const(table[place.value % len(table)]) if isinstance(place, Const) and table else ZERO
        )
    return Lookup(table, place)


def item(column: Column, place: Expr) -> Value:
    if isinstance(column, Records):
        return Seq(tuple(item(field, place) for field in column.fields))
    if isinstance(column, Ragged):
        start, stop = (entry(column.ends, apply("+", place, Const(k))) for k in (0, 1))
        return Slice(column.items, start, stop, column.kind)
    return entry(column, place)


def index_of(keys: Sequence[Any]) -> Index | None:
    """For keys that are integers, or tuples of as many integers each."""
    column = column_of(keys)
    fields = column.fields if isinstance(column, Records) else (column,)
    tables = [field for field in fields if isinstance(field, tuple) and field]
    if len(tables) < len(fields):
        return None
    spans = tuple(range(min(table), max(table) + 1) for table in tables)
    if math.prod(span.stop - span.start for span in spans) > _MOST_CELLS:
        return None
    codes = [0] * len(keys)
    for table, span in zip(tables, spans, strict=True):
        codes = [code * len(span) + x - span.start for code, x in zip(codes, table, strict=True)]
    places = [0] * math.prod(map(len, spans))
    for place, code in enumerate(codes):
        places[code] = place
    return Index(spans, isinstance(column, Records), tuple(sorted(codes)), tuple(places))


def located(index: Index, key: Sequence[Expr]) -> tuple[Expr, Expr]:
    """Whether a key is there, and if so its place."""
    code, tests = ZERO, list[Expr]()
    for x, span in zip(key, index.spans, strict=True):
        tests += [apply("<=", Const(span.start), x), apply("<", x, Const(span.stop))]
        code = apply("+", apply("*", code, Const(len(span))), apply("-", x, Const(span.start)))
    tests += [Member(index.codes, code)] * (len(index.codes) < len(index.places))
    return conjunction(*tests), entry(index.places, code)
