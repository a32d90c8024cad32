"""Games whose moves lie on segments of lines, swept at a cost for each segment."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.box import Point
from grundy.engines.kernels.layout import BACK, BLOCK, FIELDS, RING, SETS, SLOT
from grundy.engines.native import Routine
from grundy.runtime.budget import Budget

_CELLS_A_CALL, _MOST_SINGLES = 1 << 19, 64  # For Ctrl-C; and the kernel tries each.


class Segment(NamedTuple):
    """The moves that take `offset`, and then `step` more each time. Neither has a negative item."""

    offset: Point
    step: Point
    length: int | None
    """None for a ray."""

    def take(self, steps: int) -> Point:
        return tuple(o + steps * d for o, d in zip(self.offset, self.step, strict=True))

    def reach(self, room: Sequence[int]) -> int:
        """How many of its moves there are, if this much can be taken."""
        spare = [*map(operator.sub, room, self.offset)]
        most = min((x // d + 1 for x, d in zip(spare, self.step, strict=True) if d), default=1)
        return min(most, self.length or most) if min(spare) >= 0 else 0


@dataclass(frozen=True)
class Segments:
    """The positions are all the points from `least` on, and a move is allowed if it stays there."""

    least: Point
    segments: tuple[Segment, ...]

    def __str__(self) -> str:
        kinds = [
            {None: "ray", 1: "step"}.get(segment.length, "window") for segment in self.segments
        ]
        counted = [(kinds.count(kind), kind) for kind in ("ray", "window", "step")]
        return ", ".join(f"{n} {kind}{'s' * (n > 1)}" for n, kind in counted if n)

    @property
    def symmetric(self) -> bool:
        """Under a swap and a rotation of the coordinates, which make up all orders."""

        def turned(segment: Segment, turn: Callable[[Point], Point]) -> Segment:
            return Segment(turn(segment.offset), turn(segment.step), segment.length)

        return len(set(self.least)) == 1 and all(
            {turned(segment, turn) for segment in self.segments} == set(self.segments)
            for turn in (lambda p: p[1::-1] + p[2:], lambda p: p[1:] + p[:1])
        )

    def for_bits(self) -> list[Segment] | None:
        """With windows as single steps. A ray that starts in its own row must stay there."""
        found: list[Segment] = []
        for segment in self.segments:
            if segment.length and segment.length > _MOST_SINGLES:
                return None
            found += (Segment(segment.take(k), segment.step, 1) for k in range(segment.length or 0))
            if not segment.length and not any(segment.offset[:-1]) and any(segment.step[:-1]):
                found += (
                    Segment(segment.offset, segment.step, 1),
                    Segment(segment.take(1), segment.step, None),
                )
            elif not segment.length:
                found.append(segment)
        return found

    def top(self, sizes: Point) -> int:
        """No value is more than the number of moves, or than the length of play."""
        room = [size - 1 for size in sizes]
        return max(min(sum(room), sum(segment.reach(room) for segment in self.segments)), 1)


def _distance(take: Point, sizes: Point) -> int:
    return sum(x * math.prod(sizes[axis + 1 :]) for axis, x in enumerate(take))


def _arguments(segments: Sequence[Segment], sizes: Point, plan: Array) -> tuple[int | Array, ...]:
    def shifts(segment: Segment) -> list[Point]:
        takes = (
            segment.offset,
            segment.step,
            segment.take(segment.length) if segment.length else sizes,
        )
        return [tuple(map(min, take, sizes)) for take in takes]

    rows = np.array([shifts(segment) for segment in segments], np.int64)
    return len(sizes), np.array(sizes, np.int64), len(segments), rows, plan


def _within(segments: Sequence[Segment], sizes: Point) -> list[Segment]:
    """As they are in this box."""
    room = [size - 1 for size in sizes]
    reaches = ((segment, segment.reach(room)) for segment in segments)
    return [
        segment._replace(
            length=1 if reach == 1 else segment.length if reach == segment.length else None
        )
        for segment, reach in reaches
        if reach
    ]


def _ring(needed: int) -> int:
    return 1 << needed.bit_length()


def labels(
    game: Segments, sizes: Point, most: int, misere: bool, budget: Budget
) -> Iterator[Array]:
    """Whole rows of a box from the least position on, in order. Labels are cut to `most`."""
    segments, words = _within(game.segments, sizes), (most + 1) // 64 + 1
    plan, sets, counts = np.zeros((len(segments), FIELDS), np.int64), 0, 0
    for row, segment in zip(plan, segments, strict=True):
        ring = _distance(segment.step, sizes) * (segment.length != 1)
        window = (segment.length or 0) > 1
        gone = _distance(segment.take(segment.length or 0), sizes) * window
        row[:SLOT] = _distance(segment.offset, sizes), gone, ring, sets, counts if window else -1
        sets, counts = sets + ring * (words + 1), counts + ring * (most + 1) * window
    length, rows = sizes[-1], math.prod(sizes[:-1])
    batch = max(_CELLS_A_CALL // length, 1)
    size = _ring(min(int(plan[:, :RING].max(initial=0)) + batch * length, rows * length))
    kind = np.dtype(np.uint16 if most < 1 << 16 else np.uint32)
    budget.reserve(8 * (sets + counts) + size * kind.itemsize, "A set for each line")
    table, kernel = np.zeros(size, kind), Routine("rays", kind.itemsize).require(budget)
    scratch = [np.zeros(n + BLOCK, np.int64) for n in (sets, counts, words + len(segments))]
    shared = _arguments(segments, sizes, plan)
    for first in range(0, rows, batch):
        budget.report("Sweeping", first * length, rows * length)
        stop = min(first + batch, rows)
        rest = words, scratch[0], scratch[1], most, int(misere), scratch[2]
        kernel(table, size - 1, first, stop, *shared, *rest)
        yield table.take(np.arange(first * length, stop * length) & size - 1).reshape(-1, length)


def lost_rows(game: Segments, sizes: Point, misere: bool, budget: Budget) -> Iterator[Array]:
    """As `labels`, with a bit for each position, which is set at the P-positions."""
    segments, words = _within(game.for_bits() or (), sizes), -(-sizes[-1] // 64)
    plan, sets = np.zeros((len(segments), FIELDS), np.int64), 0
    for row, segment in zip(plan, segments, strict=True):
        ring = 0 if segment.length else _distance(segment.step[:-1], sizes[:-1]) or -1
        row[[BACK, RING, SETS]] = _distance(segment.offset[:-1], sizes[:-1]), ring, sets
        sets += max(ring, 0) * words
    rows, batch = math.prod(sizes[:-1]), max(_CELLS_A_CALL // words // 2, 1)
    size = _ring(min(int(plan[:, BACK].max(initial=0)) + batch, rows))
    budget.reserve(8 * (sets + size * words), "A bit for each line")
    table, kernel = np.zeros((size, words), np.int64), Routine("ray_bits").require(budget)
    rest = words, np.zeros(sets, np.int64), int(misere), np.zeros(2 * words, np.int64)
    shared = _arguments(segments, sizes, plan)
    for first in range(0, rows, batch):
        budget.report("Sweeping", first * sizes[-1], rows * sizes[-1])
        kernel(table, size - 1, first, stop := min(first + batch, rows), *shared, *rest)
        yield table[np.arange(first, stop) & size - 1]
