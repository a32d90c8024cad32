"""The moves of a code that leave a losing sum, found without trying every move."""

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.heaps.splits import Shifter, Splits
from grundy.model.code import ANY, DISTINCT, EQUAL, UNEQUAL, Digit, Way
from grundy.model.options import targets
from grundy.periods.cycle import Cycle
from grundy.runtime.budget import Budget
from grundy.structure.codes import Reading

Parts = tuple[int, ...]
_PIECE = 1 << 16  # The first moves come without a pass over all splits.


class Addition(NamedTuple):
    """How labels add, and which sums are lost. Both work on arrays too."""

    times: Callable[[Any, Any], Any]
    lost: Callable[[Any], Any]


NIM_SUM = Addition(lambda x, y: x ^ y, lambda x: x == 0)


class MoveFinder:
    """For the heaps that `window` has labels for. A cycle with no saltus cuts searches short.

    A move is wanted if it leaves a loss beside other parts whose labels add up to `rest`.
    """

    def __init__(
        self,
        reading: Reading,
        window: Callable[[int, int], Array],
        cycle: Cycle | None,
        budget: Budget,
        addition: Addition = NIM_SUM,
    ) -> None:
        self._reading, self._window, self._cycle, self._budget = reading, window, cycle, budget
        self._code, self._addition = reading.code, addition
        self._tables: dict[Way, Splits] = {}

    def _beside(self, rest: int, heap: int) -> int:
        return int(self._addition.times(rest, int(self._window(heap, heap + 1)[0])))

    def moves(
        self, heap: int, rest: int, takes: Iterable[tuple[int, Digit]] | None = None
    ) -> Iterator[Parts]:
        for take, digit in self._code.takes(heap) if takes is None else takes:
            self._budget.spend(3)
            for way in digit:
                yield from self._of_way(way, heap, heap - take, rest)

    def count(self, heap: int, rest: int) -> int | None:
        """By a cycle, for at most two parts. One split stands for all with its residue."""
        if not self._cycle or self._code.endless or self._code.most_parts > 2:
            return None
        settled, period, total = max(self._cycle.preperiod, 1), self._cycle.period, 0
        for take, digit in self._code.takes(heap):
            for way in digit:
                last = (heap - take - (way.rule == DISTINCT)) // 2
                for parts in self._of_way(way, heap, heap - take, rest):
                    recurs = way.count == 2 and way.rule != EQUAL and parts[0] >= settled
                    if recurs and parts[0] >= settled + period:
                        break
                    spellings = {(*sorted(targets(o)),) for o in self._reading.options(heap, parts)}
                    total += len(spellings) * ((last - parts[0]) // period + 1 if recurs else 1)
        return total

    def _of_way(self, way: Way, heap: int, tokens: int, rest: int) -> Iterator[Parts]:
        if way.count < 2 or way.rule == EQUAL:
            for parts in way.splits(tokens):
                if self._addition.lost(functools.reduce(self._beside, parts, rest)):
                    yield parts
        elif not way.more or self._table(way, heap).values(way, tokens) >> rest & 1:
            for count in way.counts(tokens):
                rule = DISTINCT if way.rule == DISTINCT else ANY
                pruned = count > 3 and not self._cycle
                table = self._table(Way(1 << count.bit_length(), rule), heap) if pruned else None
                found = self._ascending(tokens, Way(count, rule), 1, rest, table)
                yield from (p for p in found if way.rule != UNEQUAL or p[0] < p[-1])

    def _table(self, way: Way, heap: int) -> Splits:
        """Of nim-sums. A monoid comes with a cycle and a bounded number of parts."""
        if way not in self._tables or self._tables[way].size != heap:
            values, added = self._window(1, heap).tolist(), self._code.most_added
            bound = max(16, 1 << max(values, default=0).bit_length())
            table = Splits([way], heap + added + 1, bound, Shifter(self._budget), self._budget)
            for value in values:
                table.add(value)
            self._tables[way] = table
        return self._tables[way]

    def _ascending(
        self, tokens: int, way: Way, least: int, rest: int, table: Splits | None
    ) -> Iterator[Parts]:
        if table and not table.values(way, tokens) >> rest & 1:
            return
        gap, count, (times, lost) = int(way.rule == DISTINCT), way.count, self._addition
        stop = (tokens - gap * count * (count - 1) // 2) // count + 1
        # A first part past one whole period could hand a period to the last, and keep the sum.
        settled = max(least, self._cycle.preperiod) if self._cycle else stop
        limit = min(stop, settled + self._cycle.period) if self._cycle else stop
        first = least
        while first < limit:
            self._budget.spend(20)
            end = min(first + (_PIECE if count == 2 else 1), limit)
            if count == 2:
                others = self._window(tokens - end + 1, tokens - first + 1)[::-1]
                sums = times(self._window(first, end), others)
                losing = sums == rest if self._addition is NIM_SUM else lost(times(sums, rest))
                places = (first + int(i) for i in np.flatnonzero(losing))
                found: Iterator[Parts] = ((part, tokens - part) for part in places)
            else:
                fewer = Way(count - 1, way.rule), first + gap, self._beside(rest, first), table
                found = map((first,).__add__, self._ascending(tokens - first, *fewer))
            for parts in found:
                limit = stop if parts[0] >= settled else limit
                yield parts
            first = end
