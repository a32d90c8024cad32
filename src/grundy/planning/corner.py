"""A count by a law or a shortcut checks itself, so that a fault in it is an error and no answer."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from grundy.engines.box import Box, Census, State, survey
from grundy.engines.definition import Definition
from grundy.engines.sums import SumSearch
from grundy.errors import GrundyError, UnsettledError
from grundy.model.convention import Play
from grundy.nimbers import nim_sum
from grundy.runtime.budget import Budget
from grundy.words import series, show

Method = Callable[[Box], Census | None]

WORTH_CHECKING = 5000
"""A smaller box is counted by nearly the same code as its corner."""
_VOLUME, _SUMS, _SIDE = 150, 100, 40
"""The most positions, sums and length of a corner, which the definition takes in a moment."""
_NEAR = 30
"""A range that starts farther out is moved to 1."""
_STEPS = 4e5
"""For the definition, in case the rules are slow."""


class MiscountError(UnsettledError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"The count failed its own check: {cause}. That is a fault in grundy, not in the rules."
        )


def require_sound(box: Box, counts: Counter[int], copies: int = 1) -> None:
    """No part is negative, and the parts add up to the positions that the box may have."""
    game = box.games[0]
    full = not (box.filters or game.where or game.loopy or any(r.start < 0 for r in box.ranges))
    if (least := min(counts.values(), default=0)) < 0:
        raise MiscountError(f"a part of it is {show(least, 40)}")
    total = counts.total()
    # With a filter, few positions may be left, and the power would be far too long to compute.
    most = box.volume ** (copies if full else min(copies, total.bit_length()))
    if total > most or (full and total < most):
        raise MiscountError(f"it adds up to {show(total, 40)} of {show(most, 40)} starts")


def corner_of(box: Box, copies: int) -> Box:
    """The low corner, moved to near 0 along each axis where it lies far out."""
    axes = copies * sum(size > 1 for size in box.sizes)
    most = _VOLUME if len(box.games) * copies == 1 else _SUMS
    side = min(max(int(most ** (1 / max(axes, 1))), 2), _SIDE)

    def near(span: range) -> range:
        kept = abs(span.start) <= _NEAR or span.stop - span.start == 1
        return span[:side] if kept else range(1, 1 + side)

    return replace(box, ranges=tuple(map(near, box.ranges)))


def _by_definition(box: Box, play: Play, budget: Budget) -> Census:
    game = box.games[0]
    definition = Definition(game, play, budget)
    sums = SumSearch(play is Play.MISERE, budget.spend)

    def label(state: State) -> int:
        parts = box.parts(state)
        if play is Play.VALUES:
            return nim_sum(definition.label(at) for part in parts for at in part.components())
        return sums.label([(whole.game, whole.coordinates) for whole in (p.whole() for p in parts)])

    return survey(box, label, budget, False)


def require_agreement(
    box: Box, method: Method, play: Play, budget: Budget, copies: int = 1
) -> None:
    """On a corner of the box, if the definition gets there soon. It may be taken `copies` times."""
    corner, expected = corner_of(box, copies), None
    with budget.trying(_STEPS, GrundyError):
        expected = _by_definition(corner.repeated(copies), play, budget)
    if expected is None or not expected.histogram or (found := method(corner)) is None:
        return

    def figures(census: Census) -> tuple[object, ...]:
        counts = +census.histogram
        return counts[0], counts.total(), census.sum, *[dict(counts)] * values

    values = play is Play.VALUES and found.has_values
    if figures(found) != figures(expected):
        place = series(f"{show(span[0])}..{show(span[-1])}" for span in corner.ranges)
        raise MiscountError(f"on {place}, its method differs from the definition")
