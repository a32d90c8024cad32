"""Answers about a take-and-break game: from its table, and beyond that from a proved period."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from grundy.engines.box import FIRST, Box, Census, State, of_outcomes, survey
from grundy.engines.coins.reach import Coded
from grundy.engines.heaps.column import histogram, pieces
from grundy.engines.heaps.sequence import NimSequence
from grundy.engines.native import Array
from grundy.errors import MemoryLimitError, TimeLimitError
from grundy.model.game import ClosedForm, Game
from grundy.model.options import Option, targets
from grundy.model.turning import Spanned
from grundy.periods.carries import Carries, TooManyStatesError, first_heap
from grundy.periods.cycle import Repeating
from grundy.periods.moves import MoveFinder, Parts
from grundy.periods.search import PeriodSearch
from grundy.structure.codes import Reading
from grundy.words import figure, roughly

_MOST_VALUES = 1_000_000
"""A histogram with more entries is left out."""
_GLANCE, _PATIENCE = 2.0, 60.0
_MOST_LISTED_MOVES = 20_000


class HeapSolver:
    """Stands in for a `Solver`. Under misère play, it takes one heap that is never split."""

    def __init__(self, reading: Reading, sequence: NimSequence, patience: float) -> None:
        """`patience` is the seconds for a period, when the table alone could not get there."""
        self._reading, self._sequence, self._budget = reading, sequence, sequence.budget
        self.search, self._patience = PeriodSearch(sequence), patience
        self._carries: Carries | None = None

    @cached_property
    def _name(self) -> str:
        own = self._reading.code
        return str(own) if isinstance(own, Spanned) else f"take-and-break code {own}"

    @property
    def method(self) -> str:
        code = self._name
        if self.search.law and self.search.theorem:
            return f"{code}; {self.search.law.cycle}, proved by {self.search.theorem.name}"
        return f"{code}; table by {self._sequence.method}"

    def notes(self) -> list[str]:
        return self._sequence.notes

    def fits(self, stop: int) -> bool:
        """Whether a table has room for the heaps below this one."""
        column = self._sequence.column
        more = (stop - column.size) * column.cells.itemsize
        return more < 1 << 16 or more < self._budget.room()

    def out_of_reach(self, heap: int) -> bool:
        """Whether a table to this heap would take too long, and a short search finds no period."""
        self._sequence.goal = heap + 1 if (fits := self.fits(heap + 1)) else None
        if not self.search.provable:
            return not fits
        if not self.try_period(_GLANCE, heap + 1, last_look=False):
            return False
        return not fits or self._sequence.seconds_to(heap + 1) > _PATIENCE

    def try_period(
        self, seconds: float, stop: float = math.inf, last_look: bool = True
    ) -> str | None:
        """Look for a period for a while, and say why there is none."""
        if not self.search.provable:
            return "No theorem here proves a period of this game."
        began = time.monotonic()
        try:
            with self._sequence.hurried(min(seconds, self._patience)):
                self.search.run(stop, last_look)
        except (TimeLimitError, MemoryLimitError):
            self._budget.check()
        self._patience -= time.monotonic() - began
        last = figure(self._sequence.column.size - 1)
        return None if self.search.law else f"No period was proved by heap {last}."

    def _reach(self, stop: int) -> Repeating | None:
        """The law; or None, once the table has the heaps below `stop`."""
        if self.search.law or stop <= self._sequence.column.size:
            return self.search.law
        if self.fits(stop):
            self._sequence.goal = stop
            return self.search.run(stop, last_look=False)
        if cause := self.try_period(self._patience):
            raise MemoryLimitError(
                f"A table of {roughly(stop)} heaps is past the memory limit. {cause}"
            )
        return self.search.law

    def value(self, heap: int) -> int:
        law = self._reach(heap + 1)
        return law.value(heap) if law else int(self._sequence.column.cells[heap])

    def window(self, start: int, stop: int) -> Array:
        law = self._reach(stop)
        return law.window(start, stop) if law else self._sequence.column.cells[start:stop]

    def top(self, stop: int) -> int:
        """No heap below this one has a larger value."""
        law = self._reach(stop)
        rise = law.cycle.saltus * (stop // law.cycle.period) if law else 0
        return self._sequence.column.top + rise

    def label(self, state: State) -> int:
        return self.value(max((heap for (heap,) in state), default=0))

    def label_sum(self, games: tuple[Game, ...], state: State) -> int:
        return self.label(state)  # All but one of the heaps are empty.

    def census(self, box: Box, keep: bool) -> Census:
        (span,) = box.ranges
        start, stop = max(span.start, self._reading.least), max(span.stop, self._reading.least)
        if keep or box.filters or box.summand:
            self._budget.reserve_table(box.volume, 1)
        law = self._reach(stop)
        if box.filters or box.summand:
            return survey(box, self.label, self._budget, keep)
        if law and not keep and not law.cycle.saltus:
            return Census(law.histogram(start, stop))
        if law and not keep and stop - start > _MOST_VALUES:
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

    def formula(self) -> ClosedForm:
        return ClosedForm(self.method, self.value, self._options, None, True, self._count)

    def _options(self, value: int, heap: int) -> Iterator[Option]:
        for parts in self._moves(heap, value):
            yield from self._reading.options(heap, parts)

    def _count(self, value: int, heap: int) -> int | None:
        """By residues, for splits in two."""
        code, law = self._reading.code, self._reach(heap + 1)
        if (
            not law
            or law.cycle.saltus
            or isinstance(code, Spanned)
            or code.endless
            or code.most_parts > 2
        ):
            return None
        finder, total = MoveFinder(code, self.window, law.cycle, self._budget), 0
        for parts, repeats in finder.classes(heap, value):
            spellings = {tuple(sorted(targets(o))) for o in self._reading.options(heap, parts)}
            total += repeats * len(spellings)
        return total

    def _moves(self, heap: int, value: int) -> Iterator[Parts]:
        code, law = self._reading.code, self._reach(heap + 1)
        if isinstance(code, Spanned):
            return Coded(code.turning, self.value, self._budget).moves(heap, value)
        if law is None or not (law.cycle.saltus or code.tail):
            return MoveFinder(code, self.window, law.cycle if law else None, self._budget).moves(
                heap, value
            )
        if law.cycle.saltus and code.most_parts == 1 and code.most_added == 0:
            lefts = ((left,) * bool(left) for left in law.heaps_of(value) if left < heap)
            return (parts for parts in lefts if code.allows(heap, parts))
        if heap < max(
            first_heap(code, law.cycle), _MOST_LISTED_MOVES ** (1 / max(code.most_parts, 1))
        ):
            return MoveFinder(code, self.window, None, self._budget).moves(heap, value)
        try:
            self._carries = self._carries or Carries(code, law, self._budget.check)
        except TooManyStatesError:
            raise MemoryLimitError(
                "The period is too long to find moves by. Try --moves 0."
            ) from None
        return self._carries.moves(heap, value)
