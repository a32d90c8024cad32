"""A guess, from a few sample moves, at the table and the order that will suit a game.

A poor guess costs time and never changes an answer.
"""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from grundy.engines.box import Point
from grundy.engines.compiled.machine import UnsuitableError
from grundy.errors import GrundyError

_SAMPLED = 4
_MOST_MOVES = 400  # Of a sample position, which Python lists.
_MOST_TRIES = 60  # At finding sample points that pass the filters.


@dataclass(frozen=True)
class Plan:
    order: tuple[int, ...]
    """The axes, outermost first, such that moves lead to points that a sweep has passed."""
    steps: tuple[int, ...]
    """For each axis, 1 to sweep it upwards or -1 downwards."""
    falls: tuple[bool, ...]
    """For each axis, whether a move lowers it."""
    rises: tuple[bool, ...]
    moves: int
    """The most from one position, as far as they were listed."""

    @property
    def many_moves(self) -> bool:
        return self.moves >= 64

    @property
    def crowded(self) -> bool:
        """Whether play is likely to reach most of its box."""
        return self.moves == _MOST_MOVES


def make_plan(
    ranges: tuple[range, ...],
    wanted: Callable[[Point], bool],
    neighbours: Callable[[Point], Iterable[Point]],
) -> Plan:
    shifts, most = set(), 0
    points = [*itertools.islice(filter(_quietly(wanted), _samples(ranges)), _SAMPLED)]
    for point in points:
        with contextlib.suppress(GrundyError, UnsuitableError):
            target = None
            for count, target in enumerate(itertools.islice(neighbours(point), _MOST_MOVES), 1):
                shifts.add(tuple((b > a) - (b < a) for a, b in zip(point, target, strict=True)))
                most = max(most, count)
            if target and len(points) < _SAMPLED and most < _MOST_MOVES:
                points.append(target)  # The other player's moves may go another way.
    axes = range(len(ranges))
    # Where the sample was cut short, the moves that it missed probably lower something.
    falls = tuple(most == _MOST_MOVES or any(s[axis] < 0 for s in shifts) for axis in axes)
    rises = tuple(any(s[axis] > 0 for s in shifts) for axis in axes)
    order: list[int] = []
    steps = [1] * len(ranges)
    while len(order) < len(ranges):
        choices = [(axis, step) for step in (1, -1) for axis in axes if axis not in order]
        axis, step = min(choices, key=lambda c: sum(shift[c[0]] == c[1] for shift in shifts))
        order.append(axis)
        steps[axis] = step
        shifts = {shift for shift in shifts if not shift[axis]}
    return Plan(tuple(order), tuple(steps), falls, rises, most)


def _quietly(wanted: Callable[[Point], bool]) -> Callable[[Point], bool]:
    def test(point: Point) -> bool:
        try:
            return wanted(point)
        except GrundyError:
            return False

    return test


def _samples(ranges: tuple[range, ...]) -> Iterator[Point]:
    """A small point, which shows every kind of move, then points scattered over the box."""
    small = tuple(min(span.start + 9 + 2 * i, span[-1]) for i, span in enumerate(ranges))
    scattered = (
        tuple(span[hash((trial, axis, 7)) % len(span)] for axis, span in enumerate(ranges))
        for trial in range(_MOST_TRIES)
    )
    return iter(dict.fromkeys((small, *scattered)))
