"""Sparse spaces: a mask that makes few heaps rare."""

from dataclasses import dataclass

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.heaps.column import Column, pieces
from grundy.model.code import Code
from grundy.nimbers.walsh import butterflies


@dataclass(frozen=True)
class Space:
    """A value is common if it has an odd number of the mask's bits, and otherwise rare."""

    mask: int
    flipped: int | None = None
    """The heaps of this parity have it the other way round."""

    @property
    def turning(self) -> int:
        return int(self.flipped is not None)

    def common(self, bound: int) -> Array:
        """For even and for odd heaps, which values are common. With no mask, all are."""
        odd = np.zeros(1, bool)
        while len(odd) < bound:
            odd = np.concatenate([odd, odd ^ bool(self.mask & len(odd))])
        rows = np.array([odd ^ (self.flipped == parity) for parity in (0, 1)])
        return rows | (not self.mask)

    def number(self, values: Array) -> Array:
        """Without the mask's lowest bit. That keeps XOR, and the order of the common values."""
        below = (self.mask & -self.mask) - 1
        return values & below | values >> 1 & ~below

    def _rare_in(self, column: Column, piece: slice) -> Array:
        flags = ~self.common(column.bound)[0][column.cells[piece]]
        flags[1 - piece.start % 2 :: 2] ^= bool(self.turning)
        heaps: Array = np.flatnonzero(flags) + piece.start
        return heaps

    def rare_heaps(self, column: Column) -> Array:
        """From heap 1 on."""
        return np.concatenate([self._rare_in(column, piece) for piece in pieces(1, column.size)])

    def last_rare(self, column: Column) -> int | None:
        found = (self._rare_in(column, piece) for piece in [*pieces(1, column.size)][::-1])
        return next((int(heaps[-1]) for heaps in found if len(heaps)), None)


class Tally:
    """How many even and odd heaps, from 1 on, have each value."""

    def __init__(self, code: Code, column: Column) -> None:
        self._column, self._size = column, 1
        self._counts = np.zeros((2, 0), np.int64)
        # With parity, two common parts make a rare option only if all splits take alike mod 2.
        takes = {take % 2 for take, digit in code.digits if digit[-1].count > 1}
        self._flipped = [1 - takes.pop()] if len(takes) == 1 else []

    def best(self) -> tuple[Space, int]:
        """The space with the fewest rare heaps, and their number."""
        column = self._column
        self._counts = np.pad(self._counts, ((0, 0), (0, column.bound - self._counts.shape[1])))
        for piece in pieces(self._size, column.size):
            for offset in (0, 1):
                found = np.bincount(column.cells[piece][offset::2], minlength=column.bound)
                self._counts[(piece.start + offset) % 2] += found
        self._size = max(column.size, 1)
        choices = []
        for flipped in (None, *self._flipped):
            signed = sum(-row if flipped == p else row for p, row in enumerate(self._counts))
            rare = (self._size - 1 + butterflies(np.array(signed))[1:]) // 2
            choices.append((Space(int(rare.argmin()) + 1, flipped), int(rare.min())))
        return min(choices, key=lambda choice: choice[1])
