"""A long range of single heaps under misère play, by a period or by nim-values."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import numpy as np

from grundy.engines.box import FIRST, Box, Census, survey
from grundy.misere.pretension import ByValues, Elements, HeapElements, Pretension
from grundy.planning.context import Context
from grundy.planning.problem import Want

_FEW = 20_000
"""So many are quicker one by one."""


def census(context: Context, pretension: Pretension, box: Box, keep: bool) -> Census | None:
    """None if they are to be taken one by one."""
    elements, filtered = pretension.elements[box.games[0]], box.filters or box.summand
    if filtered and box.volume <= _FEW:
        return None
    if isinstance(elements, ByValues) and elements.small is not None and not keep:
        firm = len(elements.small)
        return context.verified(box, lambda part: _mostly_firm(context, pretension, part, firm))
    if not isinstance(elements, HeapElements):
        return None
    wins = [not pretension.monoid.lost(x) for x in elements.values.table.tolist()]
    outcomes = replace(elements.values, table=np.array(wins, np.uint8))
    if filtered:
        from grundy.planning.counting import Counting

        return context.kept(Counting).by_cycle(box, outcomes, keep, False)
    context.budget.reserve_table(box.volume, 3)
    (span,), least = box.ranges, 0 if box.holds((0,)) else 1
    row = outcomes.window(max(span.start, least), span.stop) + FIRST
    row = np.pad(row, (box.volume - len(row), 0))
    return Census(+Counter({x: int((row == FIRST + x).sum()) for x in (0, 1)}), marks=row)


def _mostly_firm(context: Context, pretension: Pretension, box: Box, firm: int) -> Census:
    """From the heap `firm` on, each has its outcome of normal play."""
    (span,), normal = box.ranges, context.in_normal_play()
    near = replace(box, ranges=(range(span.start, min(span.stop, max(span.start, firm))),))
    found = survey(near, lambda state: pretension.label(box.games, state), context.budget, False)
    if far := range(max(span.start, firm), span.stop):
        rest = normal.census(replace(box, ranges=(far,)), want=Want.OUTCOME)
        context.sources += normal.sources
        found.histogram.update(
            {0: rest.histogram[0], 1: rest.histogram.total() - rest.histogram[0]}
        )
        found.sum += rest.sum
    return found


def histogram(context: Context, elements: Elements, box: Box) -> Counter[int]:
    """Of the elements of the monoid."""
    if isinstance(elements, HeapElements) and box.filters and box.volume > _FEW:
        from grundy.planning.counting import Counting

        found = context.kept(Counting).by_cycle(box, elements.values, False, True)
        if found and found.has_values:
            return +found.histogram
    context.budget.reserve_table(box.volume if box.filters else 0, 1)
    return elements.histogram(box)
