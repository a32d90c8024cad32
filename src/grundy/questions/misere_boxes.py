"""Boxes of misère sums, and of positions that split, by their elements in a monoid."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable

from grundy.engines.box import Box, Census, of_outcomes, points, survey
from grundy.engines.judge import Judge
from grundy.misere.tame import FICKLE_ONE, FICKLE_ZERO
from grundy.misere.weights import ByValues, Scale
from grundy.model.boards import Rectangles
from grundy.model.convention import Play
from grundy.model.game import Piece
from grundy.questions import misere_rows
from grundy.questions.corner import Method
from grundy.questions.reach import box_seconds
from grundy.questions.scales import Scales
from grundy.questions.surveyor import Need, Surveyor

_MOST_TREES = 10**6


def factors(box: Box) -> list[Box]:
    """A box for each summand."""
    width = len(box.ranges) // len(box.games)
    return [Box((g,), box.ranges[i * width :][:width]) for i, g in enumerate(box.games)]


def pieces_in(box: Box, scales: Scales) -> list[Piece] | None:
    """Those that a monoid must cover; None if they are too many."""
    game, corners = box.games[0], [(f.games[0], (f.ranges[0][-1],)) for f in factors(box)]
    scales.read(corners)
    if scales.reading(game):
        return corners
    if (
        box.volume > _MOST_TREES
        if box.filters
        else max(f.volume for f in factors(box)) > _MOST_TREES
    ):
        return None
    states = (
        own.state(point)
        for own in ([box] if box.filters else factors(box))
        for point in points(own.ranges)
        if own.holds(point)
    )
    return [*dict.fromkeys((game, position) for state in states for position in state)]


def census(surveyor: Surveyor, box: Box, keep: bool) -> Census | None:
    """None where a table or a law is the better way."""
    scales, game = Scales(surveyor.budget), box.games[0]
    judge = scales.judge([game])
    if isinstance(game, Rectangles):
        return surveyor.plainly(box, keep, judge)
    if not (pieces := pieces_in(box, scales)):
        return None
    rival = functools.partial(box_seconds, Play.MISERE, box, surveyor.budget)
    scale = scales.race(pieces, lambda: judge.census(box, keep), rival)
    if not isinstance(scale, Scale):
        surveyor.steps += [judge] * (scale is not None)
        return scale
    surveyor.steps.append(scale.method)
    if not (keep or box.filters or box.summand):

        def convolved(box: Box) -> Census:
            def normal(own: Surveyor) -> tuple[int, int]:
                counts = own.census(box, need=Need.OUTCOMES).histogram
                return counts[0], counts.total()

            return of_outcomes(*_sums(surveyor, scale, factors(box), 1, None, normal))

        return surveyor.verified(box, _within(box, pieces, scale, convolved))
    if len(box.games) == 1 and (row := misere_rows.census(surveyor, scale, box, keep)):
        return row
    return survey(box, functools.partial(scale.label, box.games), surveyor.budget, keep)


def _within(box: Box, pieces: list[Piece], scale: Scale, method: Method) -> Method:
    """A monoid that was made for the positions of a box may lack those of a corner outside it."""

    def covered(own: Box) -> bool:
        inside = all(a[0] in b and a[-1] in b for a, b in zip(own.ranges, box.ranges, strict=True))
        return inside or all(scale.weights[game].covers(position) for game, position in pieces)

    return lambda own: method(own) if covered(own) else None


def copies(
    surveyor: Surveyor,
    box: Box,
    count: int,
    mod: int | None,
    normal: Callable[[Box, int, int | None, Surveyor], tuple[int, int]],
    search: Callable[[Judge], tuple[int, int]] | None,
    require_printable: Callable[[int], None],
) -> tuple[int, int] | None:
    """The lost tuples, and all. `normal` counts those in normal play, and `search` searches."""
    scales = Scales(surveyor.budget)
    if isinstance(box.games[0], Rectangles) or not (pieces := pieces_in(box, scales)):
        return None
    judge = scales.judge(box.games)
    scale = scales.race(pieces, search and functools.partial(search, judge), lambda: math.inf)
    if not isinstance(scale, Scale):
        surveyor.steps += [scales.search.method] * (scale is not None)
        return scale
    surveyor.steps.append(scale.method)

    def pairs(box: Box) -> Census:
        in_normal_play = functools.partial(normal, box, 2, None)
        return of_outcomes(*_sums(surveyor, scale, [box], 2, None, in_normal_play))

    in_normal_play = functools.partial(normal, box, count, mod)
    found = _sums(surveyor, scale, [box], count, mod, in_normal_play, require_printable)
    surveyor.compare(box, _within(box, pieces, scale, pairs), 2)
    return found


def _sums(
    surveyor: Surveyor,
    scale: Scale,
    boxes: list[Box],
    count: int,
    mod: int | None,
    normal: Callable[[Surveyor], tuple[int, int]],
    require_printable: Callable[[int], None] = lambda _: None,
) -> tuple[int, int]:
    weights, budget = scale.weights[boxes[0].games[0]], surveyor.budget
    if isinstance(weights, ByValues):
        # Only sums of fickle positions differ from normal play, and those with value 0 or 1 swap.
        own = misere_rows.in_normal_play(surveyor)
        lost, total = normal(own)
        surveyor.steps += own.steps
        surplus = math.prod(_fickle_surplus(weights, box, own) for box in boxes)
        return lost - pow(surplus, count, mod), total
    times = functools.partial(scale.convolved, mod=mod, budget=budget)
    base = functools.reduce(times, (misere_rows.histogram(surveyor, weights, b) for b in boxes))
    require_printable(base.total())
    counts = base
    for bit in f"{count:b}"[1:]:
        counts = times(counts, counts)
        counts = times(counts, base) if bit == "1" else counts
    return sum(n for x, n in counts.items() if scale.monoid.lost(x)), counts.total()


def _fickle_surplus(weights: ByValues, box: Box, normal: Surveyor) -> int:
    """The fickle heaps of value 0, less those of value 1."""
    if weights.small is None:
        census = normal.census(box)
        counts = census.histogram if census.has_values else normal.large.having(box, (0, 1))
        return counts[0] - counts[1]
    inside = (n for n in range(len(weights.small)) if n in box.ranges[0] and box.holds((n,)))
    kinds = [weights.small[n] for n in inside]
    return kinds.count(FICKLE_ZERO) - kinds.count(FICKLE_ONE)
