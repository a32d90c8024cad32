"""Maximum Nim: take from 1 to f(n), where f is 0 at the least heap and rises by 0 or 1.

Then g(n) = f(n) where f rises, and g(n - f(n) - 1) elsewhere (Levine, Fractal sequences and
restricted Nim, 2004). By induction, the heaps from n - f(n) to n hold each value up to f(n) once.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator

from grundy.laws.intervals import Interval
from grundy.logic.arithmetic import linear, minus, plus
from grundy.logic.closures import closure
from grundy.logic.formulas import choice, disjunction, le, lt, substitute
from grundy.logic.term import Term, value
from grundy.runtime.budget import Budget

Function = Callable[[int], int]
Rise = tuple[int, int]
"""The least and the most that a term gains from one heap to the next."""
_REMEMBERED = 1 << 17


def _rise(term: Term, heap: Term, least: int) -> Rise | None:
    """By the form of the term, which also serves where no decision procedure does."""
    if term is heap or not term.free:
        return (1, 1) if term is heap else (0, 0)
    if term.op == "if":
        return _rise_by_cases(term, heap, least)
    rises = [_rise(arg, heap, least) for arg in term.args]
    if len(known := [rise for rise in rises if rise]) < len(rises):
        return None
    low, high = known[0]
    match term.op:
        case "sum":
            scaled = [
                sorted(c * end for end in r) for c, r in zip(term.data[0], known, strict=True)
            ]
            return sum(pair[0] for pair in scaled), sum(pair[1] for pair in scaled)
        case "min" | "max":
            return min(pair[0] for pair in known), max(pair[1] for pair in known)
        case "//" if (divisor := term.args[1].constant or 0) > 0:
            return low // divisor, -(-high // divisor)
        case "isqrt" | "digits" if 0 <= low <= high <= 1:
            return (0, 1) if value(term.args[0], {heap.name: least}) >= 0 else None
    return None


def _rise_by_cases(term: Term, heap: Term, least: int) -> Rise | None:
    test, below, above = term.args
    factors, constant = linear(test.args[0]) if test.op == ">=" else ({}, 0)
    if factors not in ({heap: 1}, {heap: -1}):
        return None
    below, above, first = (
        (above, below, -constant) if factors[heap] > 0 else (below, above, constant + 1)
    )
    if first <= least:
        return _rise(above, heap, least)
    jump = value(term, {heap.name: first}) - value(term, {heap.name: first - 1})
    early, late = _rise(below, heap, least), _rise(above, heap, first)
    return early and late and (min(jump, *early, *late), max(jump, *early, *late))


def _first(test: Callable[[int], bool], low: int, high: int) -> int:
    """The least number from `low` on that passes. So do all after it, and `high` is one."""
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if test(middle) else (middle + 1, high)
    return low


class Recurrence:
    """For one choice of the parameters."""

    method = "recurrence of Maximum Nim, whose condition was proved"

    def __init__(self, most: Function, least: int, budget: Budget) -> None:
        self._most, self._least, self._budget = most, least, budget
        self.value = functools.lru_cache(_REMEMBERED)(self._value)

    @staticmethod
    def of(
        moves: Interval, heap: Term, least: int, never: Callable[[Term], bool], budget: Budget
    ) -> Recurrence | None:
        """`never` says whether it is proved that no heap meets a formula."""
        most = choice(moves.guard, minus(heap, moves.low), 0)
        if minus(heap, moves.high).constant != 1 or value(most, {heap.name: least}) > 0:
            return None
        if (rise := _rise(most, heap, least)) is None or not 0 <= rise[0] <= rise[1] <= 1:
            gain = minus(substitute(most, {heap: plus(heap, 1)}), most)
            if not never(disjunction(lt(gain, 0), le(2, gain))):
                return None
        signed = closure(most, [heap.name])
        return Recurrence(lambda n: f if (f := signed((n,))) > 0 else 0, least, budget)

    def _value(self, n: int) -> int:
        most, f = self._most, self._most(n)
        while f and most(n - 1) == f:
            if self._budget.due:
                self._budget.report("Following the recurrence", 0)
            self._budget.spend(3)
            n, span = n - f - 1, f + 1
            while (lower := most(n)) == f:  # Where f is level, go by doubling strides.
                if (far := n - 2 * span) < self._least or most(far) != f:
                    break
                n, span = far, 2 * span
            f = lower
        return f

    def few_lost(self, last: int, most: int) -> bool:
        """Whether about this many heaps of value 0, or fewer, lie below this one."""
        return sum((n + 1) // (self._most(n) + 1) for n in self._doublings(last)) <= most

    def _doublings(self, last: int) -> Iterator[int]:
        return (n for k in range(last.bit_length()) if (n := last >> k) >= self._least)

    def lost(self, last: int) -> Iterator[int]:
        """The heaps of value 0."""
        heap, most = self._least, self._most
        while heap <= last:
            yield heap
            if last - most(last) <= heap:
                return
            heap = self._next(heap, last)

    def _next(self, last: int, limit: int) -> int:
        """The next heap with this one's value, which is the first that cannot move to it."""
        most, heap = self._most, last + 1
        for _ in range(5):
            if (following := last + 1 + most(heap)) == heap:
                return heap
            heap = following
        return _first(lambda m: m - most(m) > last, heap, limit)

    def heaps_of(self, wanted: int, n: int) -> list[range]:
        """The one option with this value, if any. Each heap with that value leads to the next."""
        most = self._most
        if wanted > most(n) or wanted == self.value(n):
            return []
        heap = _first(lambda m: most(m) >= wanted, self._least, n)
        while heap < n - most(n):
            if self._budget.due:
                self._budget.report("Following the recurrence", 0)
            self._budget.spend(3)
            span = (f := most(heap)) + 1
            while heap + 2 * span < n - most(n) and most(heap + 2 * span) == f:
                heap, span = heap + 2 * span, 2 * span
            heap = self._next(heap, n)
        return [range(heap, heap + 1)]
