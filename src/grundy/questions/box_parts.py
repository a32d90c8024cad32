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
from grundy.questions.disguises import disguise_of
from grundy.questions.surveyor import Need, Surveyor, span_of
from grundy.shortcuts import streams
from grundy.shortcuts.convolution import Tallies, convolve, separate
from grundy.shortcuts.terms import BoxTerms

_MOST_CHOICES = 256
"""Of parameters, each of which gets its own parts."""
_MOST_TABLED = 20_000_000
_QUICKLY_VISITED, _MOST_VISITED = 3 * 10**8, 10**11


class _Summand(NamedTuple):
    game: Game
    axes: tuple[int, ...]

    def box(self, ranges: Sequence[range]) -> Box:
        return Box((self.game,), tuple(ranges[axis] for axis in self.axes))


def in_parts(surveyor: Surveyor, box: Box, keep: bool, need: Need) -> Census | None:
    """None if the box is all of a piece, or its parts are of no help."""
    game, low = box.games[0], tuple(span.start for span in box.ranges)
    if len(box.games) > 1:
        summands, fixed = [_Summand(game, (axis,)) for axis in range(len(low))], {}
        if surveyor.play is not Play.VALUES:
            return None
    elif found := disguise_of(game, surveyor.play, low, (), surveyor.budget):
        summands, fixed = [_Summand(*part) for part in found.parts], found.fixed
        if varying := [axis for axis in fixed if box.sizes[axis] > 1]:
            few = math.prod(box.sizes[axis] for axis in varying) <= _MOST_CHOICES
            return _by_choices(surveyor, box, varying[0], keep, need) if few else None
        surveyor.steps.append(found.method)
    else:
        return None
    if (terms := BoxTerms.of(box)) is None:
        return None
    if terms.empty or (terms := terms.fixing(fixed)).empty:
        return Census(marks=np.zeros(box.sizes, np.uint8) if keep else None)

    def verified(way: Callable[[_Sum], Census | None]) -> Census | None:
        def method(box: Box, terms: BoxTerms) -> Census | None:
            return way(_Sum(surveyor, box, terms.fixing(fixed), summands))

        return surveyor.large.verified(box, method)

    volume = math.prod(span.stop - span.start for span in terms.ranges)
    if not keep and (census := verified(lambda own: own.convolved(need))):
        return census
    if (
        not keep
        and volume > _QUICKLY_VISITED
        and (census := _by_laws(surveyor, box, terms, summands, fixed))
    ):
        return census
    if volume > _MOST_VISITED or not terms.computable:
        return None
    return verified(lambda own: own.visited(keep, need))


def _by_laws(
    surveyor: Surveyor, box: Box, terms: BoxTerms, summands: list[_Summand], fixed: dict[int, int]
) -> Census | None:
    labels = []
    for own in summands:
        axes = [terms.axes[axis] for axis in own.axes]
        if (label := surveyor.large.label(own.box(terms.ranges), axes, len(summands) > 1)) is None:
            return None
        labels.append(label)
    return surveyor.large.of_sum(box, labels, fixed)


def _by_choices(surveyor: Surveyor, box: Box, axis: int, keep: bool, need: Need) -> Census:
    before, after = box.ranges[:axis], box.ranges[axis + 1 :]
    boxes = (replace(box, ranges=(*before, range(x, x + 1), *after)) for x in box.ranges[axis])
    found = [surveyor.census(own, keep, need) for own in boxes]
    return Census(
        sum((own.histogram for own in found), Counter()),
        sum(own.sum for own in found),
        np.concatenate([own.marks for own in found if own.marks is not None], axis)
        if keep
        else None,
        all(own.has_values for own in found),
    )


class _Sum:
    def __init__(
        self, surveyor: Surveyor, box: Box, terms: BoxTerms, summands: list[_Summand]
    ) -> None:
        self._surveyor, self._box, self._terms, self._summands = surveyor, box, terms, summands
        self._part = functools.cache(surveyor.census)

    def visited(self, keep: bool, need: Need) -> Census:
        alone = len(self._summands) == 1
        boxes = [own.box(self._terms.ranges) for own in self._summands]
        tables = [self._part(own, True, need if alone else Need.VALUES) for own in boxes]
        marks = [(t.marks, s.axes) for t, s in zip(tables, self._summands, strict=True)]
        top = 1 << max(max(t.histogram, default=0) for t in tables).bit_length()
        pieces = streams.summed(self._terms.ranges, [(m, a) for m, a in marks if m is not None])
        budget = self._surveyor.budget
        census = streams.census_of(pieces, self._box, self._terms, top if keep else None, budget)
        census.has_values = all(table.has_values for table in tables)
        return census

    def convolved(self, need: Need) -> Census | None:
        if (apart := separate(self._terms, [own.axes for own in self._summands])) is None:
            return None
        shares = [
            (own.game, self._terms.share(own.axes, condition, summand))
            for own, condition, summand in zip(
                self._summands, apart.conditions, apart.summands, strict=True
            )
        ]
        if any(len({shares[i] for i in group.members}) > 1 for group in apart.groups):
            return None
        if len(shares) == 1 and shares[0][1].plain and not apart.constant:
            return self._part(self._summands[0].box(self._terms.ranges), False, need)
        found = {share: self._tallies(*share) for share in dict.fromkeys(shares)}
        tallies = [own for group in apart.groups if (own := found[shares[group.members[0]]])]
        if len(tallies) < len(apart.groups) or self._surveyor.play is not Play.VALUES:
            return None
        ordered = any(len(group.members) > 1 for group in apart.groups)
        self._surveyor.steps.append("XOR-convolution" + ", with Burnside's lemma" * ordered)
        span = span_of([own.counts for own in tallies], self._surveyor.budget)
        return Census(*convolve(span, apart.groups, tallies, apart.constant))

    def _tallies(self, game: Game, terms: BoxTerms) -> Tallies | None:
        box = Box((game,), terms.ranges)
        if self._surveyor.play is not Play.VALUES:
            return None
        if terms.plain:
            census = self._part(box, False, Need.VALUES)
            return Tallies(census.histogram) if census.has_values else None
        if box.volume <= _MOST_TABLED and terms.computable:
            marks = self._part(box, True, Need.VALUES).marks
            assert marks is not None
            pieces = streams.summed(terms.ranges, [(marks, tuple(range(marks.ndim)))])
            return streams.tallies_of(pieces, terms, self._surveyor.budget)
        return self._surveyor.large.tallies(box, terms)
