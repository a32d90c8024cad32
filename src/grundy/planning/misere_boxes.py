"""Boxes of misère sums, and of positions that split, by their elements in a monoid."""

import functools
import math
from collections import Counter
from dataclasses import replace
from typing import cast

from grundy.engines.box import Box, Census, of_outcomes, points, survey
from grundy.misere.pretension import ByValues, Elements, HeapElements, Pretension
from grundy.misere.tame import FICKLE_ONE, FICKLE_ZERO
from grundy.model.game import Piece
from grundy.planning import copies
from grundy.planning.context import Context
from grundy.planning.monoids import Monoids
from grundy.planning.problem import Problem, Region, Want

_FEW = 20_000
"""So many heaps are quicker one by one."""
_MOST_TREES = 10**6
"""Each takes some hundred bytes, and some microseconds for each move."""


def factors(box: Box) -> list[Box]:
    """A box for each summand."""
    width = len(box.ranges) // len(box.games)
    return [Box((g,), box.ranges[i * width :][:width]) for i, g in enumerate(box.games)]


def pieces_in(box: Box, monoids: Monoids) -> list[Piece] | None:
    """Those that a monoid must cover; None if they are too many."""
    game, corners = box.games[0], [(f.games[0], (f.ranges[0][-1],)) for f in factors(box)]
    monoids.read(corners)
    if monoids.reading(game):
        return corners
    boxes = [box] if box.filters else factors(box)
    if max(part.volume for part in boxes) > _MOST_TREES:
        return None
    states = (part.state(at) for part in boxes for at in filter(part.holds, points(part.ranges)))
    return [*dict.fromkeys((game, position) for state in states for position in state)]


def answer(
    problem: Problem, context: Context, pieces: list[Piece], pretension: Pretension
) -> Census | copies.Figures:
    """The monoid was made for these pieces."""
    box, keep = problem.box, problem.keep
    assert box
    context.sources.append(pretension.method)

    def convolved(part: Box) -> Census | None:
        """A corner may lie outside the box, and so lack its elements."""
        pairs = zip(part.ranges, box.ranges, strict=True)
        inside = all(a[0] in b and a[-1] in b for a, b in pairs)
        if not (inside or all(pretension.elements[game].covers(at) for game, at in pieces)):
            return None
        return of_outcomes(*_sums(context, pretension, part, min(problem.copies, 2), None))

    if problem.region is Region.COPIES:
        found = _sums(context, pretension, box, problem.copies, problem.mod)
        context.compare(box, convolved, 2)
        return copies.Figures(*found)
    if not (keep or box.filters or box.summand):
        return cast(Census, context.verified(box, convolved))
    if len(box.games) == 1 and (row := _of_heaps(context, pretension, box, keep)):
        return row
    return survey(box, functools.partial(pretension.label, box.games), context.budget, keep)


def _sums(
    context: Context, pretension: Pretension, box: Box, count: int, mod: int | None
) -> tuple[int, int]:
    """The lost sums of so many copies of a box, and all."""
    elements, boxes = pretension.elements[box.games[0]], factors(box) if count == 1 else [box]
    if isinstance(elements, ByValues):
        # Only sums of fickle positions differ from normal play, and those with value 0 or 1 swap.
        normal = context.in_normal_play()
        if count == 1:
            figures = copies.of_starts(normal, box, Want.OUTCOME)
        else:
            figures = copies.by_values(normal, box, count, mod)
        context.sources += normal.sources
        surplus = math.prod(_fickle_surplus(elements, factor, normal) for factor in boxes)
        return figures.lost - pow(surplus, count, mod), figures.total
    times = functools.partial(pretension.convolved, mod=mod, budget=context.budget)
    counts = base = functools.reduce(times, (_histogram(context, elements, b) for b in boxes))
    copies.require_printable(base.total(), count, mod)
    for bit in f"{count:b}"[1:]:
        counts = times(counts, counts)
        counts = times(counts, base) if bit == "1" else counts
    return sum(n for x, n in counts.items() if pretension.monoid.lost(x)), counts.total()


def _histogram(context: Context, elements: Elements, box: Box) -> Counter[int]:
    """Of the elements of the monoid."""
    if isinstance(elements, HeapElements) and box.filters and box.volume > _FEW:
        from grundy.planning.counting import Counting

        found = context.kept(Counting).by_cycle(box, elements.values, False, True)
        if found and found.has_values:
            return +found.histogram
    context.budget.reserve_table(box.volume if box.filters else 0, 1)
    return elements.histogram(box)


def _of_heaps(context: Context, pretension: Pretension, box: Box, keep: bool) -> Census | None:
    """A long range of single heaps, by their period or by their nim-values."""
    elements = pretension.elements[box.games[0]]
    if box.volume <= _FEW:
        return None
    if isinstance(elements, ByValues) and elements.small is not None and not keep:
        firm = len(elements.small)
        return context.verified(box, lambda part: _mostly_firm(context, pretension, part, firm))
    if not isinstance(elements, HeapElements):
        return None
    from grundy.planning.counting import Counting

    wins = ~pretension.monoid.losses(elements.values.table)
    outcomes = replace(elements.values, table=wins.view("u1"))
    return context.kept(Counting).by_cycle(box, outcomes, keep, False)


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


def _fickle_surplus(elements: ByValues, box: Box, normal: Context) -> int:
    """The fickle heaps of value 0, less those of value 1."""
    if elements.small is None:
        from grundy.planning.counting import Counting

        census = normal.census(box)
        counts = (
            census.histogram if census.has_values else normal.kept(Counting).having(box, (0, 1))
        )
        return counts[0] - counts[1]
    inside = (n for n in range(len(elements.small)) if n in box.ranges[0] and box.holds((n,)))
    kinds = [elements.small[n] for n in inside]
    return kinds.count(FICKLE_ZERO) - kinds.count(FICKLE_ONE)
