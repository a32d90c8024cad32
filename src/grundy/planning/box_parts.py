"""Boxes of sums: from the histograms, the tables or the laws of their parts."""

from __future__ import annotations

import functools
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from grundy.engines.box import Box, Census
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.planning.context import Context
from grundy.planning.costs import span_of
from grundy.planning.counting import Counting
from grundy.planning.problem import Want
from grundy.shortcuts import streams
from grundy.shortcuts.convolution import Tallies, convolve, separate
from grundy.shortcuts.terms import BoxTerms
from grundy.structure.parts import Decomposition

_MOST_CHOICES = 256
"""Of parameters, each of which gets its own parts."""
_MOST_TABLED = 20_000_000
"""A larger part with a filter is counted by its law."""
_QUICKLY_VISITED, _MOST_VISITED = 3 * 10**8, 10**11
"""NumPy visits the first in the time that laws take to find, and the second within the hour."""


class _Summand(NamedTuple):
    game: Game
    axes: tuple[int, ...]

    def box(self, ranges: Sequence[range]) -> Box:
        return Box((self.game,), tuple(ranges[axis] for axis in self.axes))


def in_parts(
    context: Context, box: Box, keep: bool, want: Want, found: Decomposition | None
) -> Census | None:
    """Of a sum of heaps, or of a game that was `found` to be a sum. None if that is of no help."""
    game, low = box.games[0], tuple(span.start for span in box.ranges)
    if found is None:
        summands, fixed = [_Summand(game, (axis,)) for axis in range(len(low))], dict[int, int]()
    else:
        summands, fixed = [_Summand(*part) for part in found.parts], found.fixed
        if varying := [axis for axis in fixed if box.sizes[axis] > 1]:
            few = math.prod(box.sizes[axis] for axis in varying) <= _MOST_CHOICES
            return _by_choices(context, box, varying[0], keep, want) if few else None
        context.sources.append(found.method)
    if (terms := BoxTerms.of(box)) is None:
        return None
    if terms.empty or (terms := terms.fixing(fixed)).empty:
        return Census(marks=np.zeros(box.sizes, np.uint8) if keep else None)

    def verified(way: Callable[[_Sum], Census | None]) -> Census | None:
        def method(box: Box, terms: BoxTerms) -> Census | None:
            return way(_Sum(context, box, terms.fixing(fixed), summands))

        return context.kept(Counting).verified(box, method)

    volume = math.prod(span.stop - span.start for span in terms.ranges)
    if not keep and (census := verified(lambda parts: parts.convolved(want))):
        return census
    if (
        not keep
        and volume > _QUICKLY_VISITED
        and (census := _by_laws(context, box, terms, summands, fixed))
    ):
        return census
    if volume > _MOST_VISITED or not terms.computable:
        return None
    return verified(lambda parts: parts.visited(keep, want))


def _by_laws(
    context: Context, box: Box, terms: BoxTerms, summands: list[_Summand], fixed: dict[int, int]
) -> Census | None:
    labels = []
    for summand in summands:
        axes = [terms.axes[axis] for axis in summand.axes]
        if (
            label := context.kept(Counting).label(
                summand.box(terms.ranges), axes, len(summands) > 1
            )
        ) is None:
            return None
        labels.append(label)
    return context.kept(Counting).of_sum(box, labels, fixed)


def _by_choices(context: Context, box: Box, axis: int, keep: bool, want: Want) -> Census:
    before, after = box.ranges[:axis], box.ranges[axis + 1 :]
    boxes = (replace(box, ranges=(*before, range(x, x + 1), *after)) for x in box.ranges[axis])
    found = [context.census(part, keep, want) for part in boxes]
    return Census(
        sum((part.histogram for part in found), Counter()),
        sum(part.sum for part in found),
        np.concatenate([part.marks for part in found if part.marks is not None], axis)
        if keep
        else None,
        all(part.has_values for part in found),
    )


class _Sum:
    def __init__(
        self, context: Context, box: Box, terms: BoxTerms, summands: list[_Summand]
    ) -> None:
        self._context, self._box, self._terms, self._summands = context, box, terms, summands
        self._part = functools.cache(context.census)

    def visited(self, keep: bool, want: Want) -> Census:
        alone = len(self._summands) == 1
        boxes = [summand.box(self._terms.ranges) for summand in self._summands]
        tables = [self._part(part, True, want if alone else Want.VALUE) for part in boxes]
        marks = [(t.marks, s.axes) for t, s in zip(tables, self._summands, strict=True)]
        top = 1 << max(max(t.histogram, default=0) for t in tables).bit_length()
        pieces = streams.summed(self._terms.ranges, [(m, a) for m, a in marks if m is not None])
        budget = self._context.budget
        census = streams.census_of(pieces, self._box, self._terms, top if keep else None, budget)
        census.has_values = all(table.has_values for table in tables)
        return census

    def convolved(self, want: Want) -> Census | None:
        if (apart := separate(self._terms, [summand.axes for summand in self._summands])) is None:
            return None
        shares = [
            (part.game, self._terms.share(part.axes, condition, summand))
            for part, condition, summand in zip(
                self._summands, apart.conditions, apart.summands, strict=True
            )
        ]
        if any(len({shares[i] for i in group.members}) > 1 for group in apart.groups):
            return None
        if len(shares) == 1 and shares[0][1].plain and not apart.constant:
            return self._part(self._summands[0].box(self._terms.ranges), False, want)
        found = {share: self._tallies(*share) for share in dict.fromkeys(shares)}
        tallies = [
            counted for group in apart.groups if (counted := found[shares[group.members[0]]])
        ]
        if len(tallies) < len(apart.groups) or self._context.play is not Play.VALUES:
            return None
        ordered = any(len(group.members) > 1 for group in apart.groups)
        self._context.sources.append("XOR-convolution" + ", with Burnside's lemma" * ordered)
        span = span_of([part.counts for part in tallies], self._context.budget)
        return Census(*convolve(span, apart.groups, tallies, apart.constant))

    def _tallies(self, game: Game, terms: BoxTerms) -> Tallies | None:
        box = Box((game,), terms.ranges)
        if self._context.play is not Play.VALUES:
            return None
        if terms.plain:
            census = self._part(box, False, Want.VALUE)
            return Tallies(census.histogram) if census.has_values else None
        if box.volume <= _MOST_TABLED and terms.computable:
            marks = self._part(box, True, Want.VALUE).marks
            assert marks is not None
            pieces = streams.summed(terms.ranges, [(marks, tuple(range(marks.ndim)))])
            return streams.tallies_of(pieces, terms, self._context.budget)
        return self._context.kept(Counting).tallies(box, terms)
