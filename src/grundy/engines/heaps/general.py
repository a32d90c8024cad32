"""Any code, in NumPy. Sets of values are the bits of Python's integers."""

import functools
import math
from collections.abc import Callable

import numpy as np

from grundy.engines.heaps.column import Column
from grundy.engines.heaps.splits import Shifter, Splits, as_number, needs_tables
from grundy.model.code import DISTINCT, EQUAL, Code, Digit, Way
from grundy.runtime.budget import Budget

_STEPS_A_TAKE, _HEAPS_A_STEP = 6, 600
"""What a take costs, and how many heaps make a split in two cost one step more."""
_STEPS_A_LEVEL, _BYTES_A_STEP = 12, 20_000
"""What it costs to add a part to the splits into so many parts, and to pass over their table."""


class General:
    method = "sets of values"

    def __init__(self, code: Code, column: Column, budget: Budget, misere: bool) -> None:
        self._code, self._column, self._budget = code, column, budget
        self._added, self._misere = code.most_added, misere
        self._shift, self._tabled = Shifter(budget), any(map(needs_tables, code.ways))
        self._splits: Splits | None = None
        self._tail = [0] * len(code.tail)
        """By the heap's remainder: the values that the tail's takes have reached so far."""
        self._heap = 0 if code.tail else column.size
        """The first heap that `_tail` has not seen."""
        self._pairs = functools.lru_cache(256)(self._pairs_of)

    def steps_a_heap(self) -> float:
        code, size = self._code, self._column.size
        takes = len(code.tail) + sum(take <= size for take, _ in code.digits) or math.isqrt(size)
        pairs = any(way.count == 2 for way in code.ways)
        levels = max((way.count + 1 for way in code.ways if needs_tables(way)), default=0)
        table = _STEPS_A_LEVEL + self._column.bound / 8 * size / _BYTES_A_STEP
        return (takes + 1) * (_STEPS_A_TAKE + pairs * size / _HEAPS_A_STEP) + levels * table

    def advance(self, stop: int, pause: Callable[[], None]) -> None:
        column, code = self._column, self._code
        while column.size < stop:
            if self._budget.due:
                pause()
            heap = self._heap
            if self._tabled:
                self._prepare(heap, pause)
            seen = 0
            if code.tail:
                for take, digit in zip(range(code.tail_start, heap + 1), code.tail, strict=False):
                    self._tail[heap % len(code.tail)] |= self._values(digit, heap - take)
                seen = self._tail[heap % len(code.tail)]
            if heap == column.size:
                for take, digit in code.digits if code.tail else code.takes(heap):
                    if take <= heap > 0:
                        seen |= self._values(digit, heap - take)
                mex = (~seen & (seen + 1)).bit_length() - 1
                column.put(int(mex > 0 or not seen) if self._misere else mex)
            self._heap += 1

    def _prepare(self, heap: int, pause: Callable[[], None]) -> None:
        column, splits = self._column, self._splits
        if not splits or splits.horizon <= heap + self._added or splits.bound < column.bound:
            self._splits = splits = None  # Frees the old tables first.
            horizon = max(heap, column.size) * 3 // 2 + 64 + self._added
            floor = 0 if self._code.tail else heap - self._code.largest_take
            arguments = horizon, column.bound, self._shift, self._budget, floor
            self._splits = splits = Splits(self._code.ways, *arguments)
        while splits.size < heap:
            splits.add(int(column.cells[splits.size]))
            pause()

    def _values(self, digit: Digit, tokens: int) -> int:
        found, cells = 0, self._column.cells
        for way in digit:
            if way.rule == EQUAL:
                counts = (count for count in way.counts(tokens) if tokens % count == 0)
                for count in counts:
                    found |= 1 << int(cells[tokens // count]) * (count % 2)
            elif needs_tables(way):
                assert self._splits
                found |= self._splits.values(way, tokens)
            elif way.count == 2:
                found |= self._pairs(tokens - (way.rule == DISTINCT), tokens)
            elif way == Way(bool(tokens)):
                found |= 1 << int(cells[tokens])  # Leaving nothing is leaving heap 0.
        return found

    def _pairs_of(self, doubled: int, tokens: int) -> int:
        """The values of the splits in two whose smaller part is at most half of `doubled`."""
        cells, last = self._column.cells, max(doubled, 0) // 2
        seen = np.zeros(self._column.bound, bool)
        seen[cells[1 : last + 1] ^ cells[tokens - last : tokens][::-1]] = True
        return as_number(np.packbits(seen, bitorder="little"))
