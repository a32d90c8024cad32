"""Extending a nim-sequence until a cycle in it is proved."""

import math
from collections.abc import Callable

from grundy.engines.arrays import Array
from grundy.engines.heaps.sequence import NimSequence
from grundy.periods import theorems
from grundy.periods.carries import Carries, TooManyStatesError
from grundy.periods.cycle import Cycle, Periodic, find_cycle, first_misfit
from grundy.periods.theorems import Criterion
from grundy.words import figure

_FIRST_LOOK = 64  # Heaps before the first look for a cycle.
_LEAST_EVIDENCE = 8  # Fewer equal values are chance.
_LARGE = 150  # With more heaps, the automaton costs more than a longer table.


class FalseCycleError(Exception):
    """The message says where a cycle fails."""


def likely_cycle(values: Array, climbing: bool, pause: Callable[[], None]) -> Cycle | None:
    """A cycle that the last third of a table keeps, and that comes round at least twice."""
    if int(values.max(initial=0)) >> 62:
        return None
    cycle = find_cycle(values, max(len(values) // 3, _LEAST_EVIDENCE), climbing, pause)
    return cycle if cycle and cycle.preperiod + 2 * cycle.period <= len(values) else None


def verify(sequence: NimSequence, cycle: Cycle, criterion: Criterion) -> Periodic:
    """Whatever is called a proved period of a code has passed this, or comes from `small.py`."""
    while True:  # A false cycle with a huge period should not cost the whole table.
        if (heap := first_misfit(sequence.values, cycle)) is not None:
            raise FalseCycleError(f"{cycle} fails at heap {figure(heap)}")
        if sequence.column.size >= criterion.heaps:
            break
        sequence.extend(min(criterion.heaps, 2 * sequence.column.size + _FIRST_LOOK))
    law = Periodic(cycle, sequence.values)
    if criterion.by_carries:
        sequence.budget.report("Proving", 0)
        if (heap := Carries(sequence.code, law, sequence.budget.spend).flaw()) is not None:
            raise FalseCycleError(f"{cycle} fails at heap {figure(heap)} or before")
    return law


class PeriodSearch:
    def __init__(self, sequence: NimSequence) -> None:
        self.sequence = sequence
        self.law: Periodic | None = None
        self.criterion: Criterion | None = None
        """Both are set once a cycle is proved."""
        self.doubts: dict[Cycle, str] = {}
        """Why each cycle that was tried is not proved."""
        self.false: set[Cycle] = set()
        self._too_large: set[Cycle] = set()
        self.provable = theorems.provable(sequence.code, sequence.misere)
        self.climbing = theorems.may_climb(sequence.code, sequence.misere)
        self._next = max(_FIRST_LOOK, sequence.column.size)

    def run(self, stop: float = math.inf, last_look: bool = True) -> Periodic | None:
        """Until there is a proof, or the heaps below `stop` are settled."""
        sequence = self.sequence
        while self.law is None and (last_look or sequence.column.size < stop):
            sequence.extend(int(min(stop, self._next)))
            size = int(min(stop, sequence.column.size))
            if self.provable and (last_look or size < stop):
                self._look(size, size >= stop)
            if size >= stop:
                break
            if self._next <= size:
                self._next = size + size * 2 // 5
        return self.law

    def _look(self, size: int, last: bool) -> None:
        sequence = self.sequence
        match = theorems.sure_match(sequence.code) or size // 3
        cycle = find_cycle(sequence.values[:size], match, self.climbing, sequence.budget.check)
        if cycle is None or cycle in self.false:
            return
        if (criterion := theorems.criterion_for(sequence.code, cycle, sequence.misere)) is None:
            self.doubts[cycle] = "No theorem here covers a saltus in such a game."
        elif criterion.heaps > size:
            self.doubts[cycle] = f"A proof needs the values to heap {figure(criterion.heaps - 1)}."
            self._next = min(criterion.heaps, size + size * 2 // 5 + 1)
        elif criterion.by_carries and _LARGE < criterion.heaps > size / 3 and not last:
            self.doubts[cycle] = "Its proof was not tried yet."  # A longer table costs less.
        elif cycle not in self._too_large:
            try:
                self.law, self.criterion = verify(sequence, cycle, criterion), criterion
            except FalseCycleError as error:
                self.doubts[cycle] = f"The values seem to repeat, but {error}."
                self.false.add(cycle)
            except TooManyStatesError:
                self.doubts[cycle] = "The automaton that would prove it is too large."
                self._too_large.add(cycle)
