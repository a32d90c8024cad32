"""Tables of growing size, from which laws are guessed and on which they are tried."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.engines.box import FIRST, Box, BoxExpression, Point
from grundy.engines.oracles import Oracles
from grundy.errors import BeyondError, MemoryLimitError, NotPlainError
from grundy.expr import Expression
from grundy.laws.symbolic import reading
from grundy.logic.arithmetic import linear
from grundy.logic.term import Bounds, variable
from grundy.model.convention import Play, unfolded
from grundy.model.game import Game
from grundy.rules import integers, read_expression
from grundy.runtime.budget import Budget
from grundy.words import digits

_FIRST_VOLUME = 1000  # Shows most laws, and needs no compiler.
_GENTLE_VOLUME = 16  # Where the work may be exponential.
_FIRST_SIDE = 128
_GROWTH = 4
_PAST_TARGET = 8  # Play may overshoot a little.
_STEPS_A_TABLE, _CELLS_A_STEP = 5e4, 20
"""For the start of a table, which its engine does not count, and for listing its positions."""
_FARTHEST = 2**40
"""Guesses are tried in 64 bits."""


@dataclass(frozen=True, eq=False)
class Sample:
    """The labels of all the positions in a box."""

    names: tuple[str, ...]
    ranges: tuple[range, ...]
    closed: tuple[bool, ...]
    """For each axis, whether no position lies beyond the box on it."""
    marks: NDArray[Any]
    targets: tuple[tuple[int, int], ...] = ()
    scored: bool = False
    """Whether the marks are of folded scores."""

    @cached_property
    def points(self) -> NDArray[np.int64]:
        """A row for each axis, and a column for each position, in lexicographic order."""
        starts = np.array([[span.start] for span in self.ranges])
        return np.asarray(np.array(np.nonzero(self.marks >= FIRST)) + starts)

    @cached_property
    def labels(self) -> NDArray[np.int64]:
        labels = self.marks[self.marks >= FIRST].astype(np.int64) - FIRST
        return np.asarray(unfolded(labels)) if self.scored else labels

    def ascending(self) -> Iterator[tuple[Point, int]]:
        """Each position and its label, by the sum of the coordinates' sizes, then in order."""
        starts = [span.start for span in self.ranges]
        places = np.array(np.nonzero(self.marks >= FIRST))
        shifts = np.array([[min(max(start, -_FARTHEST), 0)] for start in starts])
        order = np.argsort(np.abs(places + shifts).sum(axis=0), kind="stable")
        for first in range(0, len(order), 4096):
            chunk = order[first : first + 4096]
            rows = (
                [x + start for x in row]
                for row, start in zip(places[:, chunk].tolist(), starts, strict=True)
            )
            yield from zip(zip(*rows, strict=True), self.labels[chunk].tolist(), strict=True)

    @cached_property
    def near(self) -> "Sample":
        """For guessing: a coordinate that counts up is replaced by its distance to the target."""
        if not self.targets:
            return self
        names, ranges = list(self.names), list(self.ranges)
        for axis, target in self.targets:
            names[axis] = f"({digits(target)} - {names[axis]})"
            ranges[axis] = range(target - ranges[axis][-1], target - ranges[axis][0] + 1)
        marks = np.flip(self.marks, tuple(axis for axis, _ in self.targets))
        return Sample(tuple(names), tuple(ranges), self.closed, marks)

    def row(self, axis: int, coordinate: int) -> "Sample":
        """The positions with this coordinate, without it."""
        others = [i for i in range(len(self.names)) if i != axis]
        return Sample(
            tuple(self.names[i] for i in others),
            tuple(self.ranges[i] for i in others),
            tuple(self.closed[i] for i in others),
            self.marks.take(coordinate - self.ranges[axis].start, axis),
            scored=self.scored,
        )


class Sampler:
    """Tables of a game's positions, or of sums of several. No closed form is used."""

    def __init__(
        self,
        game: Game,
        summands: int,
        names: tuple[str, ...],
        play: Play,
        where: BoxExpression | None = None,
    ) -> None:
        self._games, self._names, self._play = (game,) * summands, names, play
        self._filters: tuple[BoxExpression, ...] = (where,) if where else ()
        self.targets: dict[int, int] = {}
        """For the axes on which play counts up to a far number, that number. Boxes lie near it."""
        width = len(names) // summands
        limits: list[tuple[int, dict[int, int], int]] = []
        for start in range(0, len(names), width):
            limits += _limits(game.where, width, game.signature.bind, game.constants, start)
        if where:
            limits += _limits(where.expression, len(names), where.bind, {}, 0)
        self.bounds = _bounds([(None if game.signed else 0, None)] * len(names), limits)

    def _ranges(self, side: int) -> tuple[range, ...]:
        def span(low: int | None, high: int | None) -> range:
            start = -(side // 2) if high is None else min(-(side // 2), high + 1 - side)
            start = start if low is None else max(start, low)
            stop = start + side if high is None else min(start + side, high + 1)
            return range(start, max(stop, start + 1))

        def below(target: int, low: int | None, high: int | None) -> range:
            stop = target + _PAST_TARGET if high is None else min(target + _PAST_TARGET, high + 1)
            return range(stop - side if low is None else min(max(stop - side, low), stop - 1), stop)

        return tuple(
            below(self.targets[axis], *ends) if axis in self.targets else span(*ends)
            for axis, ends in enumerate(self.bounds)
        )

    def boxes(self, most: float, gentle: bool = False) -> Iterator[tuple[range, ...]]:
        """Each about four times the last, until one holds the whole game or is too large.

        If `gentle`, they start from a few positions, and grow slowly at first.
        """
        side, volume = 1, _GENTLE_VOLUME if gentle else _FIRST_VOLUME
        while volume < most:
            step = 1 << 40
            side, longest = side + 1, max(_FIRST_SIDE, side * _GROWTH)
            while step := step // 2:
                if side + step <= longest and _volume(self._ranges(side + step)) <= volume:
                    side += step
            yield (ranges := self._ranges(side))
            if all(self._closed(ranges)):
                return
            slowly = gentle and side < _FIRST_SIDE // 2 and volume < _FIRST_VOLUME
            volume = _volume(ranges) * (3 if slowly else 2 * _GROWTH) // 2

    def below(self, size: int) -> tuple[range, ...]:
        """A box with all the positions whose coordinates' sizes add up to at most this."""
        least = [max(low or 0, -(high or 0), 0) for low, high in self.bounds]
        ends = [size - sum(least) + low for low in least]
        return tuple(
            range(
                -end if low is None else max(low, -end),
                1 + (end if high is None else min(high, end)),
            )
            for (low, high), end in zip(self.bounds, ends, strict=True)
        )

    def _closed(self, ranges: tuple[range, ...]) -> tuple[bool, ...]:
        return tuple(
            low is not None and high is not None and span.start <= low and high < span.stop
            for span, (low, high) in zip(ranges, self.bounds, strict=True)
        )

    def table(self, ranges: tuple[range, ...], budget: Budget, size: int | None = None) -> Sample:
        """With `size`, just the positions whose coordinates' sizes add up to at most that."""
        from_zero = (span for axis, span in enumerate(ranges) if axis not in self.targets)
        if any(max(-span.start, span.stop) > _FARTHEST for span in from_zero):
            raise MemoryLimitError(
                "Laws are guessed from tables, which must lie within 2**40 of 0."
            )
        filters = self._filters
        if size is not None:
            names = tuple(f"x{index}" for index in range(len(ranges)))
            total = " + ".join(f"abs({name})" for name in names)
            filters = (BoxExpression(Expression(f"{total} <= {size}"), names), *filters)
        box = Box(self._games, ranges, filters)
        marks = Oracles(self._play, budget, declared=False).census(box, keep=True).marks
        assert marks is not None
        budget.spend(_STEPS_A_TABLE + marks.size / _CELLS_A_STEP)
        if int(marks.max()) > _FARTHEST:
            raise MemoryLimitError(
                "Laws are guessed from tables, whose values must be below 2**40."
            )
        return Sample(
            self._names,
            ranges,
            self._closed(ranges),
            marks,
            tuple(self.targets.items()),
            self._play is Play.SCORES,
        )


def _volume(ranges: tuple[range, ...]) -> int:
    return math.prod(map(len, ranges))


def _limits(
    where: Expression | None, width: int, bind: Any, constants: dict[str, Any], start: int
) -> Iterator[tuple[int, dict[int, int], int]]:
    """The linear inequalities in a condition: a sign, coefficients by axis, and a constant."""
    axes = {variable(f"x{index}"): start + index for index in range(width)}
    try:
        rules = where and read_expression(where, integers(width), bind, constants, True)
        formula = rules and reading(rules, list(axes), True).term
    except (NotPlainError, BeyondError):
        return
    for part in () if not formula else formula.args if formula.op == "and" else (formula,):
        if part.op in (">=", "==") and axes.keys() >= (found := linear(part.args[0]))[0].keys():
            for sign in (1, -1) if part.op == "==" else (1,):
                yield sign, {axes[x]: c for x, c in found[0].items()}, found[1]


def _bounds(bounds: list[Bounds], limits: list[tuple[int, dict[int, int], int]]) -> list[Bounds]:
    for sign, coefficients, constant in limits * len(bounds):
        for axis, factor in coefficients.items():
            others = [
                (sign * c, bounds[i][sign * c > 0]) for i, c in coefficients.items() if i != axis
            ]
            if all(end is not None for _, end in others):
                most = sign * constant + sum(c * (end or 0) for c, end in others)
                (low, high), limit = bounds[axis], most // abs(factor)
                if sign * factor > 0:
                    low = -limit if low is None else max(low, -limit)
                else:
                    high = limit if high is None else min(high, limit)
                bounds[axis] = low, high
    return bounds
