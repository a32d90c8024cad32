"""The moves that leave a given nim-value, found without trying every move."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.heaps.splits import Shifter, Splits
from grundy.model.code import ANY, DISTINCT, EQUAL, UNEQUAL, Code, Way
from grundy.periods.cycle import Cycle
from grundy.runtime.budget import Budget

Parts = tuple[int, ...]
_PIECE = 1 << 16


class MoveFinder:
    """For the heaps that `window` has values for. A cycle with no saltus cuts searches short."""

    def __init__(
        self, code: Code, window: Callable[[int, int], Array], cycle: Cycle | None, budget: Budget
    ) -> None:
        self._code, self._window, self._cycle, self._budget = code, window, cycle, budget
        self._tables: dict[Way, Splits] = {}

    def _value(self, heap: int) -> int:
        return int(self._window(heap, heap + 1)[0])

    def moves(self, heap: int, value: int) -> Iterator[Parts]:
        for take, digit in self._code.takes(heap):
            self._budget.spend(3)
            for way in digit:
                yield from self._of_way(way, heap, heap - take, value)

    def classes(self, heap: int, value: int) -> Iterator[tuple[Parts, int]]:
        """As `moves`, for at most two parts. One split stands for all with its residue."""
        assert self._cycle
        settled, period = max(self._cycle.preperiod, 1), self._cycle.period
        for take, digit in self._code.takes(heap):
            for way in digit:
                tokens = heap - take
                for parts in self._of_way(way, heap, tokens, value):
                    if way.count < 2 or way.rule == EQUAL or parts[0] < settled:
                        yield parts, 1
                    elif parts[0] < settled + period:
                        yield (
                            parts,
                            ((tokens - (way.rule == DISTINCT)) // 2 - parts[0]) // period + 1,
                        )
                    else:
                        break

    def _of_way(self, way: Way, heap: int, tokens: int, value: int) -> Iterator[Parts]:
        if way.count < 2 or way.rule == EQUAL:
            for parts in way.splits(tokens):
                if value == (self._value(parts[0]) if len(parts) % 2 else 0):
                    yield parts
        elif not way.more or self._table(way, heap).values(way, tokens) >> value & 1:
            for count in way.counts(tokens):
                rule = DISTINCT if way.rule == DISTINCT else ANY
                pruned = count > 3 and not self._cycle
                table = self._table(Way(1 << count.bit_length(), rule), heap) if pruned else None
                found = self._ascending(tokens, Way(count, rule), 1, value, table)
                yield from (p for p in found if way.rule != UNEQUAL or p[0] < p[-1])

    def _table(self, way: Way, heap: int) -> Splits:
        if way not in self._tables or self._tables[way].size != heap:
            values, added = self._window(1, heap).tolist(), self._code.most_added
            bound = max(16, 1 << max(values, default=0).bit_length())
            table = Splits([way], heap + added + 1, bound, Shifter(self._budget), self._budget)
            for value in values:
                table.add(value)
            self._tables[way] = table
        return self._tables[way]

    def _ascending(
        self, tokens: int, way: Way, least: int, value: int, table: Splits | None
    ) -> Iterator[Parts]:
        if table and not table.values(way, tokens) >> value & 1:
            return
        gap, count = int(way.rule == DISTINCT), way.count
        stop = (tokens - gap * count * (count - 1) // 2) // count + 1
        # A first part past one whole period could hand a period to the last, and keep the value.
        settled = max(least, self._cycle.preperiod) if self._cycle else stop
        limit = min(stop, settled + self._cycle.period) if self._cycle else stop
        first = least
        while first < limit:
            self._budget.spend(20)
            end = min(first + (_PIECE if count == 2 else 1), limit)
            if count == 2:
                sums = (
                    self._window(first, end)
                    ^ self._window(tokens - end + 1, tokens - first + 1)[::-1]
                )
                places = (first + int(i) for i in np.flatnonzero(sums == value))
                found: Iterator[Parts] = ((part, tokens - part) for part in places)
            else:
                rest = Way(count - 1, way.rule), first + gap, value ^ self._value(first), table
                found = map((first,).__add__, self._ascending(tokens - first, *rest))
            for parts in found:
                limit = stop if parts[0] >= settled else limit
                yield parts
            first = end
