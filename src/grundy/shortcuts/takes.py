"""Rules whose moves lower one heap into a single interval, by the theorem that fits them."""

from __future__ import annotations

import contextlib
import functools
import itertools
from collections.abc import Iterator

from grundy.engines.box import Point
from grundy.engines.oracle import Oracle
from grundy.errors import BeyondError, UndecidedError
from grundy.laws.intervals import Interval, intervals
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.arithmetic import linear, number
from grundy.logic.formulas import FALSE, TRUE, conjunction, disjunction, substitute
from grundy.logic.prover import Prover
from grundy.logic.term import Term
from grundy.runtime.budget import Budget
from grundy.shortcuts.blocks import Blocks
from grundy.shortcuts.maximum_nim import Recurrence

TakeLaw = Recurrence | Blocks
_PROOF_STEPS = 2e6
"""For the condition of a theorem, which is a small formula."""


class TakesOracle(Oracle):
    """The other coordinates are parameters."""

    def __init__(self, symbolic: SymbolicGame, axis: int, moves: Interval, budget: Budget) -> None:
        self._symbolic, self._axis, self._moves, self._budget = symbolic, axis, moves, budget
        self.theorem = functools.cache(self._theorem)
        self._methods: set[str] = set()

    @property
    def method(self) -> str:
        return ", ".join(sorted(self._methods))

    @staticmethod
    def of(symbolic: SymbolicGame, budget: Budget) -> TakesOracle | None:
        if (found := intervals(symbolic)) is None or len(found[1]) != 1:
            return None
        return TakesOracle(symbolic, found[0], found[1][0], budget)

    def parameters(self, position: Point) -> Point:
        return position[: self._axis] + position[self._axis + 1 :]

    def _theorem(self, parameters: Point) -> TakeLaw | None:
        """None unless its condition holds."""
        symbolic, heap = self._symbolic, self._symbolic.position[self._axis]
        others = (x for x in symbolic.position if x is not heap)
        fixed = dict(zip(others, map(number, parameters), strict=True))
        domain = substitute(symbolic.domain, fixed)
        if domain.op != ">=" or linear(domain.args[0])[0] != {heap: 1}:
            return None
        least, prover = -linear(domain.args[0])[1], Prover(self._budget, False, _PROOF_STEPS)
        moves = Interval(*(substitute(substitute(x, fixed), {domain: TRUE}) for x in self._moves))

        def never(fault: Term) -> bool:
            try:
                return fault is FALSE or prover.find(conjunction(domain, fault)) is None
            except UndecidedError:
                return False

        if not never(
            disjunction(*(substitute(clause.guard, fixed) for clause in symbolic.failures))
        ):
            return None
        with contextlib.suppress(BeyondError):
            recurrence = Recurrence.of(moves, heap, least, never, self._budget)
            if found := recurrence or Blocks.of(moves, heap, least, never):
                self._methods.add(found.method)
                return found
        return None

    def _at(self, position: Point) -> TakeLaw:
        if (theorem := self.theorem(self.parameters(position))) is None:
            raise BeyondError(f"takes that no theorem fits, at {position}")
        return theorem

    def label(self, *position: int) -> int:
        return self._at(position).value(position[self._axis])

    def options(self, label: int, *position: int) -> Iterator[Point]:
        before, (heap, *after) = position[: self._axis], position[self._axis :]
        heaps = itertools.chain(*self._at(position).heaps_of(label, heap))
        return ((*before, heap, *after) for heap in heaps)

    def count(self, label: int, *position: int) -> int:
        spans = self._at(position).heaps_of(label, position[self._axis])
        return sum(abs(span.stop - span.start) for span in spans if span)
