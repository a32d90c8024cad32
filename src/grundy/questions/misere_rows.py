"""A long range of single heaps under misère play, by a period or by nim-values."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import numpy as np

from grundy.engines.box import FIRST, Box, Census, survey
from grundy.misere.weights import ByValues, Periodic, Scale, Weights
from grundy.model.convention import Play
from grundy.questions.heaps import Heaps
from grundy.questions.surveyor import Need, Surveyor

_FEW = 20_000
"""So many are quicker one by one."""


def in_normal_play(surveyor: Surveyor) -> Surveyor:
    return Surveyor(Play.VALUES, surveyor.budget, Heaps(Play.VALUES), False)


def census(surveyor: Surveyor, scale: Scale, box: Box, keep: bool) -> Census | None:
    """None if they are to be taken one by one."""
    weights, filtered = scale.weights[box.games[0]], box.filters or box.summand
    if filtered and box.volume <= _FEW:
        return None
    if isinstance(weights, ByValues) and weights.small is not None and not keep:
        firm = len(weights.small)
        return surveyor.verified(box, lambda own: _mostly_firm(surveyor, scale, own, firm))
    if not isinstance(weights, Periodic):
        return None
    wins = [not scale.monoid.lost(x) for x in weights.values.table.tolist()]
    outcomes = replace(weights.values, table=np.array(wins, np.uint8))
    if filtered:
        return surveyor.large.by_cycle(box, outcomes, keep, False)
    surveyor.budget.reserve_table(box.volume, 3)
    (span,), least = box.ranges, 0 if box.holds((0,)) else 1
    row = outcomes.window(max(span.start, least), span.stop) + FIRST
    row = np.pad(row, (box.volume - len(row), 0))
    return Census(+Counter({x: int((row == FIRST + x).sum()) for x in (0, 1)}), marks=row)


def _mostly_firm(surveyor: Surveyor, scale: Scale, box: Box, firm: int) -> Census:
    """From the heap `firm` on, each has its outcome of normal play."""
    (span,), normal = box.ranges, in_normal_play(surveyor)
    near = replace(box, ranges=(range(span.start, min(span.stop, max(span.start, firm))),))
    found = survey(near, lambda state: scale.label(box.games, state), surveyor.budget, False)
    if far := range(max(span.start, firm), span.stop):
        rest = normal.census(replace(box, ranges=(far,)), need=Need.OUTCOMES)
        surveyor.steps += normal.steps
        found.histogram.update(
            {0: rest.histogram[0], 1: rest.histogram.total() - rest.histogram[0]}
        )
        found.sum += rest.sum
    return found


def histogram(surveyor: Surveyor, weights: Weights, box: Box) -> Counter[int]:
    """Of the elements of the monoid."""
    if isinstance(weights, Periodic) and box.filters and box.volume > _FEW:
        found = surveyor.large.by_cycle(box, weights.values, False, True)
        if found and found.has_values:
            return +found.histogram
    surveyor.budget.reserve_table(box.volume if box.filters else 0, 1)
    return weights.histogram(box)
