"""The laws worth trying on the evidence of a table, the best first."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from grundy.engines.box import FIRST
from grundy.expr.syntax import MAX_LENGTH
from grundy.laws.guess import periodic
from grundy.laws.guess.columns import Candidate
from grundy.laws.guess.learning import by_growth, by_shifts, learn
from grundy.laws.guess.outcomes import Guesser, mismatches
from grundy.laws.guess.values import guess_values
from grundy.laws.law import Formula, Learnt
from grundy.laws.sample import Sample
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.automata.numeration import BINARY, ZECKENDORF, Numeration
from grundy.periods.cycle import Periodic
from grundy.runtime.budget import Spend

_LARGEST_BASE = 10  # A table has too few digits in a larger one.
_PLAIN_COST = 25
_STEPS_A_GUESS, _LABELS_A_STEP = 2e4, 4
"""Measured, beside the search for a cover: for each coordinate, and for passes over a table."""


@dataclass(frozen=True)
class Guess:
    column: Candidate
    values: bool

    @property
    def law(self) -> Formula:
        return Formula(self.column.text, self.values)

    @property
    def plain(self) -> bool:
        """Whether it is too short to be a mere list of a table's P-positions."""
        return self.column.cost <= _PLAIN_COST

    def fits(self, sample: Sample) -> bool:
        sample = sample.near
        wanted = sample.labels if self.values else sample.labels == 0
        return not len(mismatches(self.column, sample.names, sample.points, wanted))


class Guesses:
    def __init__(self, symbolic: SymbolicGame | None, spend: Spend) -> None:
        self._hints, self._spend = symbolic.constants if symbolic else [], spend
        self._guesser = Guesser(self._hints, spend, symbolic.parameters if symbolic else ())

    def invariants(self, sample: Sample, law: Formula, where: str | None) -> list[str]:
        """Conditions that hold only at P-positions of a table. A law for some starts is first."""
        self._spend(_STEPS_A_GUESS * len(sample.names) + len(sample.labels) / _LABELS_A_STEP)
        cases = [case.text for case in self._guesser.lost_cases(sample.near)]
        return [law.text, f"({where}) and ({law.text})", *cases]

    def formula(self, sample: Sample, values: bool, has_values: bool) -> Guess | None:
        sample = sample.near
        self._spend(_STEPS_A_GUESS * len(sample.names) + len(sample.labels) / _LABELS_A_STEP)
        if values:
            found = guess_values(self._guesser, sample)
        else:
            found = self._guesser.outcomes(sample)
            if has_values and len(sample.names) > 1 and (not found or found.cost > 30):
                value = guess_values(self._guesser, sample, cases=False)
                if value and (not found or value.cost + 2 < found.cost):
                    found = value.op("==", 0)
        return Guess(found, values) if found and len(found.text) <= MAX_LENGTH else None

    def period(self, sample: Sample, values: bool) -> Periodic | None:
        marks = sample.marks[sample.marks >= FIRST]
        if len(sample.names) > 1 or not len(marks):
            return None
        start = sample.ranges[0].start + int(np.argmax(sample.marks >= FIRST))
        labels = marks - FIRST if values else np.minimum(marks - FIRST, 1)
        return periodic.find_period(labels, start, values)

    def automata(self, sample: Sample, needed: Numeration | None) -> Iterator[Learnt]:
        """`needed` is the numeration that the rules call for, if any."""
        if sample.targets:
            return iter(())
        bases = [3, *(n for n in self._hints if 3 < n <= _LARGEST_BASE and n not in (4, 8, 9))]
        usual = [BINARY, ZECKENDORF, *(Numeration((base,)) for base in bases)]
        numerations = [needed] if needed else dict.fromkeys([*usual, *by_growth(sample)])
        found = filter(None, (learn(sample, numeration, self._spend) for numeration in numerations))
        known = filter(None, (by_shifts(sample, x, self._spend) for x in by_growth(sample)))
        smallest = sorted(found, key=lambda automaton: automaton.size)[:2]
        return map(Learnt, [*(() if needed else known), *smallest])


def formula_of(name: str, law: Periodic) -> Formula | None:
    """A periodic law as a formula, if it has one of a length that can be read."""
    write = periodic.value_formula if law.values else periodic.outcome_formula
    found = write(Candidate(name), law)
    return Formula(found.text, law.values) if found and len(found.text) <= MAX_LENGTH else None
