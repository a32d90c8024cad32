"""Take from L to R: the values come in blocks of L, and g(n) = n % (L + R) // L.

The options are the R - L + 1 heaps from L below down. Modulo L + R, those are all but the heaps
within L - 1 of n. So they miss n's own block, and meet each block below it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from grundy.laws.intervals import Interval
from grundy.logic.arithmetic import minus, operation
from grundy.logic.formulas import conjunction, differ, disjunction, eq, le, negation
from grundy.logic.term import Term, value

_FAR = 10**60  # Past any number in the rules; the prover checks the guess.


@dataclass(frozen=True)
class Blocks:
    least: int
    """The least heap."""
    fewest: int
    most: int | None
    """None if a move may take all."""

    method = "closed form for takes from a range, whose condition was proved"

    @staticmethod
    def of(moves: Interval, heap: Term, least: int, never: Callable[[Term], bool]) -> Blocks | None:
        """The ends are read far out. `never` must show that no heap has others."""
        low, high = (value(end, {heap.name: _FAR}) for end in (moves.low, moves.high))
        if not low <= high < _FAR:
            return None
        found = Blocks(least, _FAR - high, None if low == least else _FAR - low)
        lowest = least if found.most is None else operation("max", least, minus(heap, found.most))
        some = le(least + found.fewest, heap)
        same = conjunction(eq(moves.low, lowest), eq(moves.high, minus(heap, found.fewest)))
        other = differ(conjunction(moves.guard, le(moves.low, moves.high)), some)
        return found if never(disjunction(other, conjunction(some, negation(same)))) else None

    def _period(self, n: int) -> int:
        return self.fewest + (n if self.most is None else self.most)

    def value(self, n: int) -> int:
        return (n - self.least) % self._period(n) // self.fewest

    def heaps_of(self, wanted: int, n: int) -> list[range]:
        """The options with this value, largest first."""
        period, found = self._period(n), []
        low, high = max(self.least, n + self.fewest - period), n - self.fewest
        start = n - (n - self.least) % period
        for base in (start, start - period):
            first = base + wanted * self.fewest
            last = min(first + self.fewest, base + period) - 1
            found.append(range(min(last, high), max(first, low) - 1, -1))
        return found

    def lost_below(self, stop: int) -> int:
        rounds, rest = divmod(max(stop - self.least, 0), self._period(stop))
        return rounds * self.fewest + min(rest, self.fewest)
