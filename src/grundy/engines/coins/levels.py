"""For each number of values up to a bound, the nim-sums that they reach, as an array of bits."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.engines.coins.subsets import by_levels
from grundy.runtime.budget import Budget

_BLOCK = 1 << 13
"""Words that are worked on at once, within the cache."""
_HALVES = [np.uint64(sum(1 << i for i in range(64) if not i >> k & 1)) for k in range(6)]


def _shifted(words: NDArray[Any], value: int) -> NDArray[Any]:
    """The set with a value added to each member. The value lies within these words."""
    words = words.take(np.arange(len(words)) ^ value >> 6)
    for k, half in enumerate(_HALVES):
        if step := value & 1 << k:
            words = (words & half) << step | words >> step & half
    return words


class Levels:
    def __init__(self, least: int, most: int, budget: Budget) -> None:
        self.values: list[int] = []
        self._least, self._budget = least, budget
        self._bits = np.zeros((most + 1, 1), np.uint64)
        self._bits[0, 0] = 1
        self._known: tuple[int, int] = 0, 0
        """For this base, no lower number is missing."""

    def add(self, value: int) -> None:
        levels, old = self._bits.shape
        if (size := 1 << (value >> 6).bit_length()) > old:
            self._budget.reserve(
                8 * levels * size, f"A table of nim-sums of {value.bit_length()} bits"
            )
            bits = np.zeros((levels, size), np.uint64)
            bits[:, :old] = self._bits
            self._bits = bits
        block = min(self._bits.shape[1], _BLOCK)
        blocks, (high, low) = self._bits.reshape(levels, -1, block), divmod(value, 64 * block)
        for count in range(min(len(self.values) + 1, levels - 1), 0, -1):
            self._budget.count(30 + old / 20)
            for index in range(-(-old // block)):
                if (source := blocks[count - 1, index]).any():
                    blocks[count, index ^ high] |= _shifted(source, low)
        self.values.append(value)

    def missing(self, start: int, base: int) -> int:
        block = min(self._bits.shape[1], 256)
        blocks = self._bits.reshape(len(self._bits), -1, block)
        (high, low) = divmod(base, 64 * block)
        from_zero = start <= (floor := self._known[1] if self._known[0] == base else 0)
        start = max(start, floor)
        while (index := start // (64 * block) ^ high) < blocks.shape[1]:
            words = _shifted(np.bitwise_or.reduce(blocks[self._least :, index]), low)
            rest = int.from_bytes(words.astype("<u8").tobytes(), "little") >> start % (64 * block)
            start += (run := (~rest & (rest + 1)).bit_length() - 1)
            if not run or start % (64 * block):
                break
        self._known = (base, start) if from_zero else self._known
        return start

    def _has(self, count: int, value: int) -> bool:
        inside = value >> 6 < self._bits.shape[1]
        return inside and bool(self._bits.item(count, value >> 6) >> (value & 63) & 1)

    def subsets(self, value: int) -> Iterator[tuple[int, ...]]:
        counts = range(self._least, len(self._bits))
        return by_levels(self.values, self._has, counts, value, self._budget)
