"""A census from labels that go by in pieces, with filters and sums worked out on arrays."""

import functools
import itertools
import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.box import FIRST, Box, Census
from grundy.engines.heaps.column import histogram
from grundy.logic.arrays import evaluate
from grundy.logic.formulas import TRUE
from grundy.logic.term import Term
from grundy.runtime.budget import Budget
from grundy.shortcuts.convolution import Tallies
from grundy.shortcuts.terms import BoxTerms

Piece = tuple[list[Array], Array]
"""A coordinate for each axis, and labels. All broadcast to the labels' shape."""
_PIECE = 1 << 18  # Keeps temporary arrays small.


def values_at(term: Term, terms: BoxTerms, columns: list[Array], shape: tuple[int, ...]) -> Array:
    named = {axis.name: column for axis, column in zip(terms.axes, columns, strict=True)}
    return np.broadcast_to(evaluate(term, named), shape)


def exact_sum(numbers: Array) -> int:
    small = int(np.abs(numbers).max(initial=0)) * numbers.size < 2**62
    return int(numbers.sum(dtype=None if small else object))


def census_of(
    pieces: Iterable[Piece], box: Box, terms: BoxTerms, top: int | None, budget: Budget
) -> Census:
    """The pieces lie within the box. With the `top` label, the marks are kept."""
    census = Census()
    if top is not None:
        kind = np.min_scalar_type(top + FIRST)
        budget.reserve_table(box.volume, kind.itemsize)
        census.marks = np.zeros(box.sizes, kind)
    done = 0
    for columns, labels in pieces:
        budget.report("Counting", done := done + labels.size)
        chosen: Any = ...
        if terms.condition is not TRUE:
            chosen = values_at(terms.condition, terms, columns, labels.shape)
        census.histogram.update(histogram(labels[chosen].ravel()))
        if terms.summand:
            lost = labels == 0 if chosen is ... else (labels == 0) & chosen
            at = [np.broadcast_to(column, lost.shape)[lost] for column in columns]
            if len(at[0]):
                census.sum += exact_sum(values_at(terms.summand, terms, at, at[0].shape))
        if census.marks is not None:
            places = [
                (c - r.start).astype(np.intp) for c, r in zip(columns, box.ranges, strict=True)
            ]
            marks = labels.astype(census.marks.dtype) + FIRST
            census.marks[tuple(places)] = marks if chosen is ... else marks * chosen
    return census


def coordinates(start: int, offsets: Array) -> Array:
    """In Python's integers, where 64 bits might not do."""
    shifted: Array = offsets.astype(np.int64 if abs(start) < 2**61 else object) + start
    return shifted


def heap_pieces(span: range, window: Callable[[int, int], Array]) -> Iterator[Piece]:
    for start in range(span.start, span.stop, _PIECE):
        labels = window(start, min(start + _PIECE, span.stop))
        yield [coordinates(start, np.arange(len(labels)))], labels


def lost_pieces(heaps: Iterator[int]) -> Iterator[Piece]:
    while some := [*itertools.islice(heaps, _PIECE // 64)]:
        yield [np.array(some, object)], np.zeros(len(some), np.uint8)


def summed(
    ranges: Sequence[range], tables: Sequence[tuple[Array, tuple[int, ...]]]
) -> Iterator[Piece]:
    """The nim-sums of some parts, each given by its marks and its axes. Holes are left out."""
    sizes = [*map(len, ranges)]
    length = min(sizes[-1], _PIECE)
    rows, batch = math.prod(sizes[:-1]), _PIECE // length
    for row, column in itertools.product(range(0, rows, batch), range(0, sizes[-1], length)):
        outer = np.unravel_index(np.arange(row, min(row + batch, rows)), (1, *sizes[:-1]))[1:]
        places = [
            *(place[:, None] for place in outer),
            np.arange(column, min(column + length, sizes[-1])),
        ]
        shape = np.broadcast_shapes(*(place.shape for place in places))
        marks = [table[tuple(places[axis] for axis in axes)] for table, axes in tables]
        labels = np.broadcast_to(functools.reduce(operator.xor, (m - FIRST for m in marks)), shape)
        columns = [coordinates(r.start, place) for r, place in zip(ranges, places, strict=True)]
        if all(table.min() >= FIRST for table in marks):
            yield columns, labels
        else:
            there = np.broadcast_to(functools.reduce(np.minimum, marks) >= FIRST, shape)
            yield [np.broadcast_to(column, shape)[there] for column in columns], labels[there]


def tallies_of(pieces: Iterable[Piece], terms: BoxTerms, budget: Budget) -> Tallies:
    counts, weights = Counter[int](), Counter[int]()
    for columns, labels in pieces:
        budget.check()
        chosen = values_at(terms.condition, terms, columns, labels.shape)
        counts.update(histogram(labels := labels[chosen]))
        if terms.summand and len(labels):
            added = values_at(terms.summand, terms, columns, chosen.shape)[chosen].astype(object)
            found, firsts = np.unique(labels[order := labels.argsort()], return_index=True)
            weights.update(
                dict(zip(found.tolist(), np.add.reduceat(added[order], firsts), strict=True))
            )
    return Tallies(counts, weights)
