"""Boxes of misère sums, and of positions that split, by their elements in a monoid."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable

from grundy.engines.box import Box, Census, of_outcomes, points, survey
from grundy.misere.pretension import ByValues, Pretension
from grundy.misere.tame import FICKLE_ONE, FICKLE_ZERO
from grundy.model.game import Piece
from grundy.planning import misere_rows
from grundy.planning.context import Context
from grundy.planning.corner import Method
from grundy.planning.monoids import Monoids
from grundy.planning.problem import Want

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
    if (
        box.volume > _MOST_TREES
        if box.filters
        else max(f.volume for f in factors(box)) > _MOST_TREES
    ):
        return None
    states = (
        part.state(point)
        for part in ([box] if box.filters else factors(box))
        for point in points(part.ranges)
        if part.holds(point)
    )
    return [*dict.fromkeys((game, position) for state in states for position in state)]


def census(
    context: Context, box: Box, keep: bool, pieces: list[Piece], pretension: Pretension
) -> Census | None:
    context.sources.append(pretension.method)
    if not (keep or box.filters or box.summand):

        def convolved(box: Box) -> Census:
            def normal(other: Context) -> tuple[int, int]:
                counts = other.census(box, want=Want.OUTCOME).histogram
                return counts[0], counts.total()

            return of_outcomes(*_sums(context, pretension, factors(box), 1, None, normal))

        return context.verified(box, _within(box, pieces, pretension, convolved))
    if len(box.games) == 1 and (row := misere_rows.census(context, pretension, box, keep)):
        return row
    return survey(box, functools.partial(pretension.label, box.games), context.budget, keep)


def _within(box: Box, pieces: list[Piece], pretension: Pretension, method: Method) -> Method:
    """A monoid that was made for the positions of a box may lack those of a corner outside it."""

    def covered(part: Box) -> bool:
        inside = all(a[0] in b and a[-1] in b for a, b in zip(part.ranges, box.ranges, strict=True))
        return inside or all(
            pretension.elements[game].covers(position) for game, position in pieces
        )

    return lambda part: method(part) if covered(part) else None


def copies(
    context: Context,
    box: Box,
    count: int,
    mod: int | None,
    normal: Callable[[Box, int, int | None, Context], tuple[int, int]],
    require_printable: Callable[[int], None],
    pretension: Pretension,
) -> tuple[int, int]:
    """The lost tuples, and all. `normal` counts those in normal play."""
    pieces = pieces_in(box, context.kept(Monoids)) or []
    context.sources.append(pretension.method)

    def pairs(box: Box) -> Census:
        in_normal_play = functools.partial(normal, box, 2, None)
        return of_outcomes(*_sums(context, pretension, [box], 2, None, in_normal_play))

    in_normal_play = functools.partial(normal, box, count, mod)
    found = _sums(context, pretension, [box], count, mod, in_normal_play, require_printable)
    context.compare(box, _within(box, pieces, pretension, pairs), 2)
    return found


def _sums(
    context: Context,
    pretension: Pretension,
    boxes: list[Box],
    count: int,
    mod: int | None,
    normal: Callable[[Context], tuple[int, int]],
    require_printable: Callable[[int], None] = lambda _: None,
) -> tuple[int, int]:
    elements, budget = pretension.elements[boxes[0].games[0]], context.budget
    if isinstance(elements, ByValues):
        # Only sums of fickle positions differ from normal play, and those with value 0 or 1 swap.
        normal_play = context.in_normal_play()
        lost, total = normal(normal_play)
        context.sources += normal_play.sources
        surplus = math.prod(_fickle_surplus(elements, box, normal_play) for box in boxes)
        return lost - pow(surplus, count, mod), total
    times = functools.partial(pretension.convolved, mod=mod, budget=budget)
    base = functools.reduce(times, (misere_rows.histogram(context, elements, b) for b in boxes))
    require_printable(base.total())
    counts = base
    for bit in f"{count:b}"[1:]:
        counts = times(counts, counts)
        counts = times(counts, base) if bit == "1" else counts
    return sum(n for x, n in counts.items() if pretension.monoid.lost(x)), counts.total()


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
