"""From the proved period of a take-and-break game to its law, and to a verdict on a claim."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from grundy.errors import BeyondError, UndecidedError
from grundy.laws import agreement, conditions
from grundy.laws.guess.periodic import spelt_out
from grundy.laws.guesses import formula_of
from grundy.laws.law import Formula
from grundy.laws.proof import Checked, FlawError, check
from grundy.laws.spec import spec_of
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.prover import Prover
from grundy.model.decorator import game
from grundy.periods.cycle import Cycle, Periodic, find_cycle
from grundy.periods.theorems import Criterion
from grundy.runtime.budget import Budget
from grundy.words import figure

_LONGEST_LAW = 2_000_000  # Its text has a character or more for each heap.


@game
def _heap(n: int) -> Iterator[int]:
    yield n - 1


def bare_heap(misere: bool, least: int) -> SymbolicGame:
    """In which to read claims about a game that declares its code. Its moves play no part."""
    return SymbolicGame(replace(spec_of(_heap, 1, 1, misere), where=f"n >= {least}"))


def steps_of(cycle: Cycle, criterion: Criterion) -> tuple[Checked, ...]:
    return (
        Checked(f"{cycle} fits the heaps up to {figure(criterion.heaps - 1)}", "the table"),
        Checked("it goes on for ever", criterion.name),
    )


class Consequences:
    """What a period says about the heaps from `least` on."""

    def __init__(
        self, law: Periodic, least: int, symbolic: SymbolicGame, prover: Prover, budget: Budget
    ) -> None:
        self._law, self._least, self._symbolic = law, least, symbolic
        self._prover, self._budget, self._name = prover, budget, symbolic.spec.names[0]
        self._start = max(law.cycle.preperiod, least)

    def _outcomes(self) -> Periodic | None:
        cycle, least = self._law.cycle, self._least
        stop = self._start + cycle.period
        lost = np.flatnonzero(self._law.window(least, stop) == 0)
        if cycle.saltus or not len(lost) or lost[-1] + least < self._start:
            labels = np.ones(int(lost.max(initial=-1)) + 2, np.uint8)
            labels[lost] = 0
            return Periodic.ending(least, labels, 1, False) if len(labels) < _LONGEST_LAW else None
        labels = (self._law.window(least, stop + cycle.period) != 0).view(np.uint8)
        shorter = find_cycle(labels, cycle.period, False, self._budget.check)
        if shorter is None or shorter.preperiod + shorter.period > _LONGEST_LAW:
            return None
        return Periodic.ending(
            least, labels[: shorter.preperiod + shorter.period], shorter.period, False
        )

    def _periodic(self, values: bool) -> tuple[str, Periodic] | None:
        """A term that climbs, if any, and what is left to repeat."""
        period, saltus = self._law.cycle.period, self._law.cycle.saltus
        if not values:
            return ("", outcomes) if (outcomes := self._outcomes()) else None
        if self._start + period > _LONGEST_LAW:
            return None
        heaps = np.arange(self._least, self._start + period)
        labels = self._law.window(self._least, self._start + period).astype(np.int64)
        if saltus == period:
            climb, labels = self._name, labels - heaps
        else:
            rounds = f"{self._name} // {period}"
            climb = "" if not saltus else rounds if saltus == 1 else f"{saltus} * ({rounds})"
            labels = labels - saltus * (heaps // period)
        return climb, Periodic.ending(self._least, labels, period, True)

    def text(self, values: bool) -> str | None:
        """The law as Python, unless it is far too long."""
        if (found := self._periodic(values)) is None:
            return None
        climb, rest = found
        text = spelt_out(self._name, rest)
        if short := formula_of(self._name, rest):
            with contextlib.suppress(FlawError, UndecidedError):
                self._match(rest, short, None)
                text = short.text
        return text if not climb else climb if text == "0" else f"{climb} + ({text})"

    def decide(self, claim: Formula, where: str | None) -> Checked:
        """Raises `FlawError`, at the least heap where the claim is wrong."""
        if (found := self._periodic(claim.values)) is None:
            raise BeyondError("a period of millions of heaps")
        climb, rest = found
        law = Formula(f"{climb} + ({spelt_out(self._name, rest)})", True) if climb else rest
        return self._match(law, claim, where)

    def _match(self, law: Formula | Periodic, claim: Formula, where: str | None) -> Checked:
        symbolic, (heap,) = self._symbolic, self._symbolic.position
        if isinstance(law, Periodic) and (
            heaps := agreement.heaps_to_match(symbolic, law, claim, where)
        ):
            says = f"the formula agrees up to {figure(heaps[-1])}, after which both repeat"
            wrong = agreement.first_difference(symbolic, law, claim, where, heaps, self._budget)
            if wrong is not None:
                raise FlawError(says, {heap.name: wrong})
            return Checked(says, "a repeating window")
        condition = conditions.follows(symbolic, law, claim, where)
        try:
            return check(condition, self._prover)
        except FlawError as flaw:
            least = self._prover.least(condition.violation, [heap])
            raise FlawError(flaw.says, least or flaw.model) from None
