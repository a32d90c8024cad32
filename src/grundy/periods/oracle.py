"""Answers about a take-and-break game: from its table, and beyond that from a proved period."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.box import FIRST, Box, Census, State, of_outcomes
from grundy.engines.coins.reach import Coded
from grundy.engines.heaps.column import histogram, pieces
from grundy.engines.heaps.sequence import NimSequence
from grundy.engines.oracle import Oracle
from grundy.errors import MemoryLimitError
from grundy.model.game import Game
from grundy.model.options import Option
from grundy.model.turning import Spanned
from grundy.periods.carries import Carries, TooManyStatesError, first_heap
from grundy.periods.cycle import Cycle, Periodic
from grundy.periods.moves import MoveFinder, Parts
from grundy.periods.search import PeriodSearch
from grundy.structure.codes import Reading
from grundy.words import figure, roughly

if TYPE_CHECKING:
    from grundy.logic.term import Term

MOST_VALUES = 1_000_000
"""A histogram with more entries is left out."""
PATIENCE = 6e7
"""Steps for a period, where no table could get there. That settles most that are known."""
_MOST_LISTED_MOVES = 20_000  # So many are quicker to try than an automaton is to make.


class HeapOracle(Oracle):
    """Under misère play, it takes one heap that is never split."""

    def __init__(self, reading: Reading, sequence: NimSequence) -> None:
        self.reading, self.sequence, self._budget = reading, sequence, sequence.budget
        self.search, self._patience = PeriodSearch(sequence), self._budget.patience(PATIENCE)
        self.values = not sequence.misere
        self._carries: Carries | None = None

    @cached_property
    def _name(self) -> str:
        coded = self.reading.code
        return str(coded) if isinstance(coded, Spanned) else f"take-and-break code {coded}"

    @property
    def method(self) -> str:
        code = self._name
        if self.search.law and self.search.criterion:
            return f"{code}; {self.search.law.cycle}, proved by {self.search.criterion.name}"
        return f"{code}; table by {self.sequence.method}"

    def notes(self) -> list[str]:
        return self.sequence.notes

    def fits(self, stop: int) -> bool:
        """Whether a table has room for the heaps below this one."""
        column = self.sequence.column
        more = (stop - column.size) * column.cells.itemsize
        return more < 1 << 16 or more < self._budget.room()

    def approach(self, stop: float) -> bool:
        """Extend the table to a period or to the heap `stop`, and say whether it got there."""
        self.sequence.goal = int(stop) if stop < math.inf and self.fits(int(stop)) else None
        if not (self.sequence.goal or self.search.provable):
            return False
        before = self._budget.spent
        try:
            self.search.run(stop, last_look=False)
        except MemoryLimitError:
            self._budget.check()
            return False
        finally:
            self._patience -= self._budget.spent - before
        return True

    def too_far(self, stop: int) -> MemoryLimitError:
        cause = f"No period was proved by heap {figure(self.sequence.column.size - 1)}."
        if not self.search.provable:
            cause = "No theorem here proves a period of this game."
        return MemoryLimitError(
            f"A table of {roughly(stop)} heaps is past the memory limit. {cause}"
        )

    def _reach(self, stop: int) -> Periodic | None:
        """The law; or None, once the table has the heaps below `stop`."""
        if self.search.law or stop <= self.sequence.column.size:
            return self.search.law
        if self.fits(stop):
            self.sequence.goal = stop
            return self.search.run(stop, last_look=False)
        with self._budget.allowance(self._patience):
            self.approach(stop)
        if not self.search.law:
            raise self.too_far(stop)
        return self.search.law

    def label(self, *position: int) -> int:
        (heap,) = position
        law = self._reach(heap + 1)
        return law.label(heap) if law else int(self.sequence.column.cells[heap])

    def window(self, start: int, stop: int) -> Array:
        law = self._reach(stop)
        return law.window(start, stop) if law else self.sequence.column.cells[start:stop]

    def top(self, stop: int) -> int:
        """No heap below this one has a larger value."""
        law = self._reach(stop)
        rise = law.cycle.saltus * (stop // law.cycle.period) if law else 0
        return self.sequence.column.top + rise

    def term(self, axes: Sequence[Term]) -> Term | None:
        from grundy.periods.terms import term_of

        return term_of(self.search.law, axes[0]) if self.search.law else None

    def label_sum(self, games: tuple[Game, ...], state: State) -> int:
        return self.label(max((heap for (heap,) in state), default=0))  # The others are empty.

    def census(self, box: Box, keep: bool) -> Census:
        (span,) = box.ranges
        start, stop = max(span.start, self.reading.least), max(span.stop, self.reading.least)
        if keep or box.filters or box.summand:
            self._budget.reserve_table(box.volume, 1)
        law = self._reach(stop)
        if box.filters or box.summand:
            return super().census(box, keep)
        if law and not keep and not law.cycle.saltus:
            return Census(law.histogram(start, stop))
        if law and not keep and stop - start > MOST_VALUES:
            lost = int(
                (law.table[min(start, len(law.table)) : min(stop, len(law.table))] == 0).sum()
            )
            return of_outcomes(lost, stop - start)
        if not keep and not law:
            return Census(histogram(self.window(start, stop)))
        kind, census = np.min_scalar_type(self.top(stop) + FIRST), Census()
        if keep:
            self._budget.reserve_table(box.volume, kind.itemsize)
            census.marks = np.zeros(box.volume, kind)
        for piece in pieces(start, stop):
            self._budget.check()
            values = self.window(piece.start, piece.stop)
            census.histogram.update(histogram(values))
            if census.marks is not None:
                place = piece.start - span.start
                census.marks[place : place + len(values)] = values.astype(kind) + FIRST
        return census

    def options(self, label: int, *position: int) -> Iterator[Option]:
        (heap,) = position
        for parts in self._moves(heap, label):
            yield from self.reading.options(heap, parts)

    def count(self, label: int, *position: int) -> int | None:
        law = self._reach(position[0] + 1)
        if not law or law.cycle.saltus or isinstance(self.reading.code, Spanned):
            return None
        return self._finder(law.cycle).count(position[0], label)

    def _finder(self, cycle: Cycle | None) -> MoveFinder:
        return MoveFinder(self.reading, self.window, cycle, self._budget)

    def _moves(self, heap: int, value: int) -> Iterator[Parts]:
        code, law = self.reading.code, self._reach(heap + 1)
        if isinstance(code, Spanned):
            return Coded(code.turning, self.label, self._budget).moves(heap, value)
        if law is None or not (law.cycle.saltus or code.tail):
            return self._finder(law.cycle if law else None).moves(heap, value)
        if law.cycle.saltus and code.most_parts == 1 and code.most_added == 0:
            lefts = ((left,) * bool(left) for left in law.heaps_of(value) if left < heap)
            return (parts for parts in lefts if code.allows(heap, parts))
        listed = _MOST_LISTED_MOVES ** (1 / max(code.most_parts, 1))
        if heap < max(first_heap(code, law.cycle), listed):
            return self._finder(None).moves(heap, value)
        try:
            self._carries = self._carries or Carries(code, law, self._budget.spend)
        except TooManyStatesError:
            raise MemoryLimitError(
                "The period is too long to find moves by. Try --moves 0."
            ) from None
        return self._carries.moves(heap, value)
