"""A short formula in given tests: cases that together cover the P-positions, or the others."""

import itertools

import numpy as np

from grundy.laws.guess.atoms import Atoms, bits
from grundy.laws.guess.columns import Array, Candidate, all_of, any_of, shortest
from grundy.runtime.budget import Spend

Case = frozenset[int]
_BEAM = 4  # The work grows with it.
_MOST_TESTS = 6  # In a case. With more, a formula only memorises its table.
_MOST_CASES = 8  # Likewise.
_OVERHEADS = (20, -2)
"""What a case costs beyond its tests: much favours few large cases, and little plain ones."""
_PLAIN = 16  # A cheaper formula is not worth a second search.
_STEPS_A_CASE, _WORDS_A_STEP = 150, 100
"""Measured, for trying every test beside one case."""


def _counts(rows: Array) -> Array:
    counts: Array = np.bitwise_count(rows).sum(axis=-1, dtype=np.int32)
    return counts


def cover(atoms: Atoms, wanted: Array, limit: float, spend: Spend) -> Candidate | None:
    """A formula that is true just where wanted, and costs less than the limit."""
    best = None
    for overhead, side in itertools.product(_OVERHEADS, (True, False)):
        if overhead != _OVERHEADS[0] and (best is None or best.cost < _PLAIN):
            break
        finder = _CaseFinder(atoms, bits(wanted == side), bits(wanted != side), overhead, spend)
        if cases := finder.cases(limit):
            best = shortest(best, _written(atoms, cases, side))
            limit = min(limit, best.cost if best else limit)
    return best


def pure_cases(atoms: Atoms, wanted: Array, spend: Spend) -> list[Candidate]:
    """Cases that hold only where wanted, the widest first. They need not cover all of that."""
    finder = _CaseFinder(atoms, left := bits(wanted), bits(~wanted), _OVERHEADS[1], spend)
    found: list[Candidate] = []
    while left.any() and len(found) < _MOST_CASES and (case := finder.case(left)):
        found.append(_written(atoms, [case], True))
        left = left & ~finder.holds(case)
    return found


def _written(atoms: Atoms, cases: list[Case], side: bool) -> Candidate:
    outer, inner = (any_of, all_of) if side else (all_of, any_of)

    def tests(case: Case) -> list[Candidate]:
        return sorted(
            (atoms.column(index, side) for index in case), key=lambda c: (round(c.cost / 4), c.text)
        )

    shared = frozenset.intersection(*cases)
    return inner(*tests(shared), outer(*(inner(*tests(case - shared)) for case in cases)))


class _CaseFinder:
    def __init__(
        self, atoms: Atoms, good: Array, bad: Array, overhead: float, spend: Spend
    ) -> None:
        self._atoms, self._good, self._bad, self._spend = atoms, good, bad, spend
        self._overhead = overhead

    def holds(self, case: Case) -> Array:
        held: Array = (
            np.bitwise_and.reduce(self._atoms.rows[sorted(case)])
            if case
            else ~np.zeros_like(self._bad)
        )
        return held

    def _cost(self, case: Case) -> float:
        return float(self._atoms.costs[sorted(case)].sum()) + len(case)

    def cases(self, limit: float) -> list[Case] | None:
        cases: list[Case] = []
        left = self._good
        while left.any():
            spent = sum(map(self._cost, cases))
            if len(cases) == _MOST_CASES or spent > 1.5 * limit or not (case := self.case(left)):
                return None
            cases.append(case)
            left = left & ~self.holds(case)
        for place in range(len(cases)):
            others = np.bitwise_or.reduce(
                [self.holds(c) for i, c in enumerate(cases) if c and i != place] or [left]
            )
            needed = self._good & ~others
            cases[place] = self._cheapened(cases[place], needed) if needed.any() else frozenset()
        return [case for case in cases if case]

    def case(self, left: Array) -> Case | None:
        """By beam search, tests that exclude all that is bad and keep much of what is left."""
        rows, costs = self._atoms.rows, self._atoms.costs
        whole = int(_counts(left))
        beam: list[Case] = [frozenset()]
        best, best_worth = None, 0.0
        for _ in range(_MOST_TESTS):
            grown: dict[Case, float] = {}
            for case in beam:
                self._spend(_STEPS_A_CASE + rows.size / _WORDS_A_STEP)
                held, spent = self.holds(case), self._cost(case) + self._overhead
                good, bad = (
                    _counts(rows[:, w != 0] & w[w != 0]) for w in (held & left, held & self._bad)
                )
                worth = good / (spent + costs + 1)
                pure = np.where(bad == 0, worth, 0)
                if pure.max() > best_worth:
                    best, best_worth = case | {int(pure.argmax())}, float(pure.max())
                # Quinlan's gain: how much surer a test makes us, times how much it keeps.
                prior = np.log(whole / (whole + _counts(self._bad)))
                gain = worth * (np.log((good + 1e-9) / (good + bad + 1e-9)) - prior)
                hopeful = (
                    (bad > 0)
                    & (bad < _counts(held & self._bad))
                    & (good / (spent + costs + 5) > best_worth)
                )
                for score in (gain, gain * (good == _counts(held & left))):
                    score = np.where(hopeful, score, 0)
                    for index in np.argpartition(-score, min(_BEAM, len(score) - 1))[
                        :_BEAM
                    ].tolist():
                        if score[index] > 0:
                            bonus = 1.5 if good[index] == whole else 1
                            grown[case | {index}] = float(score[index]) * bonus
            beam = sorted(grown, key=lambda case: (-grown[case], sorted(case)))[:_BEAM]
        return best

    def _cheapened(self, case: Case, needed: Array) -> Case:
        """The case with each test dropped, or swapped for the cheapest that will do."""
        rows = self._atoms.rows
        fit = np.flatnonzero(~(needed & ~rows).any(axis=1))
        for test in sorted(case, reverse=True):
            case -= {test}
            if (stray := self.holds(case) & self._bad).any():
                case |= {int(fit[(~(rows[fit] & stray).any(axis=1)).argmax()])}
        return case
