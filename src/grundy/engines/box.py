"""Boxes of starting positions, and what is learnt by labelling every position in one."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from grundy.errors import InputError
from grundy.expr import Expression
from grundy.model.convention import Play, folded
from grundy.model.game import Game, Part
from grundy.model.options import Coordinates
from grundy.runtime.budget import Budget, Spend
from grundy.words import show

if TYPE_CHECKING:
    from numpy.typing import NDArray

State = tuple[Coordinates, ...]
"""One position of each game in a sum."""
Point = tuple[int, ...]
"""A state's integers, in one row."""

FIRST = 2
"""A table's cell holds a mark: the label plus this, or less where it has no label."""
MAX_RANGES = 32
"""The most axes that every version of NumPy gives an array."""
STEPS_A_POINT = 4
"""What a `survey` takes, with a label that is quick to find."""


@dataclass(frozen=True)
class BoxExpression:
    """An expression about a run of a point's coordinates."""

    expression: Expression
    names: tuple[str, ...]
    start: int = 0
    starred: tuple[str, int] | None = None
    """A name for the tuple of the coordinates from some place in the run on."""

    def bind(self, run: tuple[Any, ...]) -> dict[str, Any]:
        values = dict(zip(self.names, run, strict=True))
        return values | {self.starred[0]: run[self.starred[1] :]} if self.starred else values

    def __call__(self, point: Point) -> Any:
        return self.expression(self.bind(point[self.start : self.start + len(self.names)]))


@dataclass(frozen=True)
class Box:
    """Sums of one position from each game, where every coordinate runs over a range."""

    games: tuple[Game, ...]
    ranges: tuple[range, ...]
    """The same number of them for each game."""
    filters: tuple[BoxExpression, ...] = ()
    summand: BoxExpression | None = None
    """What to add up over the P-positions."""

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple(span.stop - span.start for span in self.ranges)

    @property
    def volume(self) -> int:
        return math.prod(self.sizes)

    def state(self, point: Point) -> State:
        width = len(point) // len(self.games)
        return tuple(point[i * width : (i + 1) * width] for i in range(len(self.games)))

    def parts(self, state: State) -> list[Part]:
        return [game.part(position) for game, position in zip(self.games, state, strict=True)]

    def repeated(self, copies: int) -> Box:
        """The sums of so many of its positions."""
        starts = range(0, copies * len(self.ranges), len(self.ranges))
        filters = (replace(f, start=f.start + start) for start in starts for f in self.filters)
        return Box(self.games * copies, self.ranges * copies, (*filters,), self.summand)

    def holds(self, point: Point) -> bool:
        """Whether a point is a position that passes the filters."""
        for game, position in zip(self.games, self.state(point), strict=True):
            if game.fault(position):
                return False
        return all(test(point) for test in self.filters)


@dataclass
class Census:
    histogram: Counter[int] = field(default_factory=Counter)
    """How many positions have each label."""
    sum: int = 0
    marks: NDArray[Any] | None = None
    has_values: bool = True
    """False where the values are too many to list, so that all but 0 count as 1."""
    infinite: int | None = None
    """With cycles: the label of a win with no finite value. The next is that of a draw."""
    scores: NDArray[Any] | None = None
    """In a game for points. They mean nothing where the marks show no position."""

    def record(self, box: Box, point: Point, label: int) -> None:
        self.histogram[label] += 1
        if box.summand and not label:
            if not isinstance(term := box.summand(point), int):
                text = box.summand.expression.text
                raise InputError(f"`{text}` is {show(term)}, which is not a whole number to add.")
            self.sum += term


def mark_of(play: Play, label: int) -> int:
    return FIRST + (folded(label) if play is Play.SCORES else label)


def of_outcomes(lost: int, total: int, added: int = 0) -> Census:
    """A negative part stays in it, to be noticed."""
    counts = {label: count for label, count in enumerate((lost, total - lost)) if count}
    return Census(Counter(counts), added, has_values=False)


def points(ranges: tuple[range, ...]) -> Iterator[Point]:
    """As `itertools.product`, which would first copy each range into a tuple."""
    if len(ranges) < 2:
        return zip(*ranges, strict=True) if ranges else iter([()])
    return itertools.chain.from_iterable(
        zip(*map(itertools.repeat, head), ranges[-1], strict=False) for head in points(ranges[:-1])
    )


def survey(
    box: Box, label: Callable[[State], int], budget: Budget, keep: bool, spend: Spend | None = None
) -> Census:
    """Label a box point by point. With `keep`, the marks are kept too."""
    budget.reserve_table(box.volume, 9 if keep else 1)
    census, marks, spend = Census(), [], spend or budget.spend
    for done, point in enumerate(points(box.ranges)):
        if budget.due:
            budget.report("Searching", done, box.volume)
        spend(STEPS_A_POINT)
        mark = 0
        if box.holds(point):
            mark = label(box.state(point)) + FIRST
            census.record(box, point, mark - FIRST)
        if keep:
            marks.append(mark)
    if keep:
        import numpy as np

        census.marks = np.array(marks, np.min_scalar_type(max(marks))).reshape(box.sizes)
    return census
