"""Tables of marks over a box of points: with a cell for each, or only for those that are met."""

import bisect
import functools
import math
import mmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.engines.box import Point
from grundy.engines.compiled.machine import UnsuitableError
from grundy.engines.compiled.slots import SPREAD
from grundy.runtime.budget import Budget

_FARTHEST = 2**62  # The difference of two coordinates must fit a word.
MOST_CELLS, ENTRY_BYTES = 2**62, 16
_PIECE = 1 << 16  # Keeps the temporary arrays small.


class CellGrid:
    """A point's cell is its offset in bytes. Memory is taken only as cells are written."""

    def __init__(
        self, ranges: tuple[range, ...], order: tuple[int, ...], width: int, budget: Budget
    ) -> None:
        budget.reserve_table(volume_of(ranges), width)
        self._arrange(ranges, order, width)
        # A wide kernel reads four bytes at a time, also at the last cell. Unlike NumPy's zeros,
        # these are not taken in huge pages, of which a triangle of cells would touch all.
        size, kind = self.volume + 3, np.dtype(f"u{width}")
        self._cells = (
            np.frombuffer(mmap.mmap(-1, size * 8), kind) if width == 8 else np.zeros(size, kind)
        )
        self.address: int = self._cells.ctypes.data
        nested = self._cells[: self.volume].reshape([len(ranges[axis]) for axis in order])
        self._marks = nested.transpose(np.argsort(order))

    def _arrange(self, ranges: tuple[range, ...], order: tuple[int, ...], width: int) -> None:
        self.ranges, self.width, self.volume = ranges, width, volume_of(ranges)
        if any(max(-span.start, span.stop) > _FARTHEST for span in ranges):
            raise UnsuitableError("a coordinate is beyond 2**62")
        self.strides = [0] * len(ranges)
        stride = width
        for axis in reversed(order):
            self.strides[axis] = stride
            stride *= len(ranges[axis])

    def scattered(self, count: int) -> list[int]:
        """Cells from all over the table."""
        return [hash((trial, 7)) % self.volume * self.width for trial in range(count)]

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


def volume_of(ranges: tuple[range, ...]) -> int:
    return math.prod(span.stop - span.start for span in ranges)


class HashedGrid(CellGrid):
    """The cells are those of a table that is never made. An entry is a cell plus 1, and its
    mark."""

    def __init__(
        self, ranges: tuple[range, ...], order: tuple[int, ...], bits: int, budget: Budget
    ) -> None:
        """It has `2**bits` slots."""
        self._arrange(ranges, order, 1)
        if self.volume > MOST_CELLS:
            raise UnsuitableError("a position takes more than 62 bits")
        budget.reserve_table(1 << bits, ENTRY_BYTES)
        self.bits, self.entries = bits, np.zeros((1 << bits, 2), np.int64)
        self.address, self.written = self.entries.ctypes.data, 0
        """The entries that Python has added."""

    def _slots(self, cells: NDArray[np.int64]) -> NDArray[np.int64]:
        """As `kernel.slot_of`."""
        keys, held = cells + 1, self.entries[:, 0]
        found = (keys.astype(np.uint64) * np.uint64(SPREAD) >> np.uint64(64 - self.bits)).astype(
            int
        )
        pending = np.arange(len(keys))
        while len(pending):
            there = held[found[pending]]
            pending = pending[(there != keys[pending]) & (there != 0)]
            found[pending] = (found[pending] + 1) % len(held)
        return found

    def _entry(self, cell: int) -> NDArray[np.int64]:
        slot = (cell + 1) * SPREAD % 2**64 >> 64 - self.bits
        while self.entries[slot, 0] not in (0, cell + 1):
            slot = (slot + 1) % len(self.entries)
        return self.entries[slot]  # type: ignore[no-any-return]

    def scattered(self, count: int) -> list[int]:
        keys = self.entries[:: max(len(self.entries) // (8 * count), 1), 0]
        return [int(key) - 1 for key in keys[keys > 0][:count]]

    def __getitem__(self, cell: int) -> int:
        return int(self._entry(cell)[1])

    def __setitem__(self, cell: int, mark: int) -> None:
        entry = self._entry(cell)
        self.written += not entry[0]
        entry[:] = cell + 1, mark

    def marks_at(self, cells: NDArray[np.int64]) -> NDArray[Any]:
        marks: NDArray[Any] = self.entries[self._slots(cells), 1]
        return marks

    def clear(self, cells: NDArray[np.int64]) -> None:
        self.entries[self._slots(cells), 1] = 0

    def view(self, ranges: tuple[range, ...]) -> NDArray[Any]:
        """Here it is a copy."""
        axes = zip(ranges, self.ranges, self.strides, strict=True)
        offsets = [(np.arange(len(r)) + (r.start - held.start)) * step for r, held, step in axes]
        cells = functools.reduce(np.add.outer, offsets)
        marks = self.marks_at(cells.reshape(-1)).reshape(cells.shape)
        narrow: NDArray[Any] = marks.astype(np.min_scalar_type(marks.max()))
        return narrow

    def rekey(self, other: "HashedGrid", budget: Budget) -> None:
        """Give the entries the cells of a larger box. They can then only be taken over."""
        axes = [*zip(self.ranges, self.strides, other.ranges, other.strides, strict=True)]
        for start in range(0, len(self.entries), _PIECE) if other.ranges != self.ranges else ():
            keys = self.entries[start : start + _PIECE, 0]
            places = ((keys - 1) // a % len(r) + (r.start - s.start) for r, a, s, _ in axes)
            keys[:] = 1 + sum(x * axis[3] for x, axis in zip(places, axes, strict=True))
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
