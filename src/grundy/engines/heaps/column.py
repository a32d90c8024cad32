"""The nim-values of heaps 0, 1, 2, ..., in the narrowest cells that hold them."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from grundy.engines.arrays import Array
from grundy.runtime.budget import Budget

CYCLES_A_STEP = 3000
"""Of a processor, in which the engines reckon their costs."""
_SLACK = 1024
"""Vectors read this far past the last heap."""
_PIECE, _MOST_BINS = 1 << 20, 1 << 25  # Both keep temporary arrays small.


def pieces(start: int, stop: int) -> Iterator[slice]:
    """For passes over a table that should neither copy it nor hold up Ctrl-C."""
    return (slice(first, min(first + _PIECE, stop)) for first in range(start, stop, _PIECE))


def histogram(values: Array) -> Counter[int]:
    counts: Counter[int] = Counter()
    for piece in pieces(0, len(values)):
        # Values that have climbed, or those of coins, may lie far apart.
        if values.itemsize > 4 or (values.itemsize == 4 and values[piece].max() >= _MOST_BINS):
            counts.update(values[piece].tolist())
            continue
        found = np.bincount(values[piece])
        places = np.flatnonzero(found)
        counts.update(dict(zip(places.tolist(), found[places].tolist(), strict=True)))
    return counts


class Column:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self.cells: Array = np.zeros(_SLACK, np.uint8)
        self.size = 0
        """The cells before this one are settled. Later ones may hold guesses."""
        self.top = 0
        """The largest settled value."""

    @property
    def values(self) -> Array:
        return self.cells[: self.size]

    @property
    def bound(self) -> int:
        """A power of two above every value, and so above every nim-sum of them."""
        return max(16, 1 << self.top.bit_length())

    def reserve(self, stop: int) -> None:
        if stop + _SLACK <= (old := len(self.cells)):
            return
        new = max(stop + _SLACK, old + old // 8)
        width = self.cells.itemsize
        self._budget.reserve((new - old) * width, f"Going on from heap {self.size:,}")
        try:
            self.cells.resize(new)  # The allocator moves pages, and so needs no second copy.
        except ValueError:
            self._move(new, self.cells.dtype)

    def admit(self, value: int) -> None:
        """Widen the cells if this value needs it."""
        if value >> 8 * self.cells.itemsize:
            self._move(len(self.cells), np.min_scalar_type(value))

    def _move(self, length: int, kind: np.dtype[np.generic]) -> None:
        self._budget.reserve_table(length, kind.itemsize)
        cells = np.zeros(length, kind)
        cells[: self.size] = self.values
        self.cells = cells

    def put(self, value: int) -> None:
        """Settle the next heap, for which there is room."""
        if value > self.top:
            self.admit(value)
            self.top = value
        self.cells[self.size] = value
        self.size += 1

    def append(self, values: Sequence[int]) -> None:
        self.admit(max(values, default=0))
        self.cells[self.size : self.size + len(values)] = values
        self.settle(self.size + len(values))

    def settle(self, stop: int) -> None:
        self.top = int(self.cells[self.size : stop].max(initial=self.top))
        self.size = stop
