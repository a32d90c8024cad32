"""A dense table of marks over a box of points."""

import bisect
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.engines.box import Point
from grundy.engines.compiled.machine import UnsuitableError
from grundy.runtime.budget import Budget

_FARTHEST = 2**62  # The difference of two coordinates must fit a word.
_PIECE = 1 << 16  # Keeps the temporary arrays small.


class CellGrid:
    """A point's cell is its offset in bytes. Memory is taken only as cells are written."""

    def __init__(
        self, ranges: tuple[range, ...], order: tuple[int, ...], width: int, budget: Budget
    ) -> None:
        self.ranges, self.width = ranges, width
        self.volume = math.prod(span.stop - span.start for span in ranges)
        budget.reserve_table(self.volume, width)
        if any(max(-span.start, span.stop) > _FARTHEST for span in ranges):
            raise UnsuitableError("a coordinate is beyond 2**62")
        # A wide kernel reads four bytes at a time, also at the last cell.
        self._cells = np.zeros(self.volume + 3, np.dtype(f"u{width}"))
        self.address: int = self._cells.ctypes.data
        self.strides = [0] * len(ranges)
        stride = width
        for axis in reversed(order):
            self.strides[axis] = stride
            stride *= len(ranges[axis])
        nested = self._cells[: self.volume].reshape([len(ranges[axis]) for axis in order])
        self._marks = nested.transpose(np.argsort(order))

    def __getitem__(self, cell: int) -> int:
        return int(self._cells[cell // self.width])

    def __setitem__(self, cell: int, mark: int) -> None:
        self._cells[cell // self.width] = mark

    def find(self, point: Point) -> int | None:
        """The cell of a point, if the table has one."""
        cell = 0
        for coordinate, span, stride in zip(point, self.ranges, self.strides, strict=True):
            if coordinate not in span:
                return None
            cell += (coordinate - span.start) * stride
        return cell

    def point(self, cell: int) -> Point:
        pairs = zip(self.ranges, self.strides, strict=True)
        return tuple(span[cell // stride % len(span)] for span, stride in pairs)

    def marks_at(self, cells: NDArray[np.int64]) -> NDArray[Any]:
        return self._cells[cells // self.width]

    def clear(self, cells: NDArray[np.int64]) -> None:
        self._cells[cells // self.width] = 0

    def view(self, ranges: tuple[range, ...]) -> NDArray[Any]:
        """The marks of a box within the table, with the axes in their own order."""
        pairs = zip(ranges, self.ranges, strict=True)
        return self._marks[
            tuple(slice(r.start - held.start, r.stop - held.start) for r, held in pairs)
        ]

    def copy_from(self, other: "CellGrid", budget: Budget) -> None:
        """Take over the marks of a table whose box is within this one's."""
        target, source = self.view(other.ranges), other.view(other.ranges)
        axis = max(range(source.ndim), key=lambda a: (source.shape[a] > 1, other.strides[a]))
        target, source = np.moveaxis(target, axis, 0), np.moveaxis(source, axis, 0)
        rows = max(1, len(source) * 2**24 // other.volume)  # In pieces, for Ctrl-C and limits.
        for start in range(0, len(source), rows):
            target[start : start + rows] = source[start : start + rows]
            budget.check()


def ordered_volume(ranges: tuple[range, ...]) -> int:
    return math.comb(max(span.stop for span in ranges) + len(ranges) - 1, len(ranges))


class OrderedGrid(CellGrid):
    """For a symmetric game: a cell for each ascending tuple of a cube from 0, by its rank in the
    combinatorial number system. A larger cube only adds cells at the end."""

    def __init__(
        self, ranges: tuple[range, ...], order: tuple[int, ...], width: int, budget: Budget
    ) -> None:
        super().__init__((range(ordered_volume(ranges)),), (0,), width, budget)
        self.ranges = (range(max(span.stop for span in ranges)),) * len(ranges)
        self.strides = [width] * len(ranges)

    def find(self, point: Point) -> int | None:
        if not all(x in self.ranges[0] for x in point):
            return None
        return self.width * sum(math.comb(x + i, i + 1) for i, x in enumerate(sorted(point)))

    def point(self, cell: int) -> Point:
        rest, point = cell // self.width, list[int]()
        for i in reversed(range(len(self.ranges))):
            x = bisect.bisect(self.ranges[0], rest, key=lambda x: math.comb(x + i, i + 1)) - 1
            rest -= math.comb(x + i, i + 1)
            point.insert(0, x)
        return tuple(point)

    def view(self, ranges: tuple[range, ...]) -> NDArray[Any]:
        """Here it is a copy."""
        sizes, axes = [*map(len, ranges)], range(len(ranges))
        marks = np.empty(math.prod(sizes), self._cells.dtype)
        starts = np.array([[span.start] for span in ranges])
        ranks = [np.array([math.comb(x + i, i + 1) for x in self.ranges[0]]) for i in axes]
        for first in range(0, len(marks), _PIECE):
            places = np.arange(first, min(first + _PIECE, len(marks)))
            points = np.sort(np.unravel_index(places, sizes) + starts, axis=0)
            marks[places] = self._cells[sum(ranks[i][points[i]] for i in axes)]
        return marks.reshape(sizes)

    def copy_from(self, other: CellGrid, budget: Budget) -> None:
        self._cells[: other.volume] = other._cells[: other.volume]
