"""A formula that is true on just the P-positions of a table."""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from grundy.engines.box import FIRST
from grundy.laws.guess import features, parameters, periodic
from grundy.laws.guess.atoms import Atoms
from grundy.laws.guess.columns import (
    Array,
    Candidate,
    Points,
    all_of,
    any_of,
    constant,
    listed,
    shortest,
)
from grundy.laws.guess.cover import cover, pure_cases
from grundy.laws.guess.features import Feature
from grundy.laws.sample import Sample
from grundy.runtime.budget import Spend

_SHORT = 12
"""A formula this cheap is not worth trying to better."""
_LONGEST = 150  # A dearer formula only memorises its table.
_SEEN = 256  # Positions of each kind that the first guess is made on.
_MOST_ROWS = 24  # Each row gets a search.
ORDERLY = 0.55
"""Cases by rows are easier to read than a tangle of the same length."""
_MOST_EXCEPTIONS = 24  # Each is written out in the law.
_ROUNDS = 4  # Of fitting to a few positions, and adding those that then go wrong.
_PIECE = 1 << 17  # Most wrong formulas fail in the first.
_STEPS_A_ROW, _STEPS_A_TEST = 1000, 6
"""Measured: for a law of one row, and for making a test and trying it on a few positions."""


def mismatches(formula: Candidate, names: Sequence[str], points: Array, wanted: Array) -> Array:
    """The places where a formula is wrong, up to the end of the first piece that has some."""
    for start in range(0, len(wanted), _PIECE):
        piece = slice(start, start + _PIECE)
        if len(wrong := np.flatnonzero(Points(names, points[:, piece])[formula] != wanted[piece])):
            return wrong + start
    return np.zeros(0, np.intp)


def spread(places: Array, count: int) -> Array:
    return np.random.default_rng(0).choice(places, min(count, len(places)), replace=False)


def few(points: Array, wanted: Array) -> Array:
    """The places of the smallest positions, and of some others of both kinds."""
    small = np.argsort(np.abs(points).sum(axis=0)[:_PIECE], kind="stable")[:_SEEN]
    kinds = (spread(np.flatnonzero(side), _SEEN) for side in (wanted, ~wanted))
    return np.unique(np.concatenate([small, *kinds]))


class Guesser:
    def __init__(self, hints: Sequence[int], spend: Spend, fixed: Collection[str] = ()) -> None:
        """`hints` are the numbers in the rules. No move changes the `fixed` coordinates."""
        self._hints, self._spend, self._fixed = hints, spend, fixed

    def modular(self, sample: Sample) -> list[Feature]:
        """The terms in which a parameter divides."""
        closed = {name for name, shut in zip(sample.names, sample.closed, strict=True) if shut}
        fixed = {*self._fixed} & {*sample.names} - closed
        if not fixed or not {*sample.names} - fixed:
            return []
        xs = [Candidate(name) for name in sample.names]
        return [*parameters.by_parameters(xs, fixed, parameters.periods(sample, fixed))]

    def moduli(self, sample: Sample) -> list[int]:
        """Small numbers, the periods of the table's rows, and numbers from the rules."""
        found = []
        for axis, end in itertools.product(range(len(sample.names)), (0, 1, -1)):
            rows = np.moveaxis(sample.marks, axis, -1)
            row = rows[(end % min(rows.shape[:-1], default=1),) * (rows.ndim - 1)]
            for labels in (row, row == FIRST):
                found += [law.period] if (law := periodic.find_period(labels)) else []
        hinted = [n for hint in self._hints[-2:] for n in (hint, hint + 1)]
        return [m for m in dict.fromkeys([2, 3, 4, *found, *hinted]) if 1 < m <= 64][:7]

    def outcomes(self, sample: Sample, limit: float = np.inf) -> Candidate | None:
        """The shortest formula that was found."""
        if not len(sample.labels):
            return constant(False)
        best = self._row(sample) if len(sample.names) == 1 else None
        if len(sample.names) == 1 and best and best.cost < 2 * _SHORT:
            return best
        if sum(not closed for closed in sample.closed) <= 1 < len(sample.names):
            best = self._by_rows(sample)
        limit = min(limit, best.cost if best else limit)
        best = shortest(best, self.test(sample, sample.points, sample.labels == 0, limit))
        if len(sample.names) > 1 and (best is None or best.cost > _SHORT):
            best = shortest(best, self._with_exceptions(sample, best.cost if best else limit))
        if best is None and len(sample.names) > 2:
            return self._by_rows(sample)
        return best

    def _with_exceptions(self, sample: Sample, limit: float) -> Candidate | None:
        """The law of the large positions, and a list of the small ones that break it."""
        far, wanted = np.zeros(len(sample.labels), bool), sample.labels == 0
        for row, span, closed in zip(sample.points, sample.ranges, sample.closed, strict=True):
            far |= (np.abs(row - max(span.start, 0)) >= len(span) // 2) & (not closed)
        usual = self.test(sample, sample.points[:, far], wanted[far], min(limit - 6, 40))
        if usual is None:
            return None
        wrong = Points(sample.names, sample.points)[usual] != wanted
        if wrong.sum() > _MOST_EXCEPTIONS:
            return None
        xs = [Candidate(name) for name in sample.names]
        extra, missing = (sample.points[:, wrong & side] for side in (wanted, ~wanted))
        return any_of(listed(xs, extra, True), all_of(usual, listed(xs, missing, False)))

    def test(
        self, sample: Sample, points: Array, wanted: Array, limit: float = np.inf
    ) -> Candidate | None:
        """A formula that is true on just the wanted ones of some positions."""
        moduli, more = self.moduli(sample), self.modular(sample)
        return self.separate(sample.names, moduli, points, wanted, limit, more=more)

    def lost_cases(self, sample: Sample) -> list[Candidate]:
        """Simple conditions, each of which holds at many P-positions of a table and at no other."""
        xs, moduli = [Candidate(name) for name in sample.names], self.moduli(sample)
        *_, families = itertools.islice(features.vocabularies(xs, moduli, self.modular(sample)), 2)
        chosen, found = few(sample.points, wanted := sample.labels == 0), list[Candidate]()
        everywhere = Points(sample.names, sample.points)
        for _ in range(_ROUNDS if wanted.any() and not wanted.all() else 0):
            seen = Points(sample.names, sample.points[:, chosen])
            atoms = Atoms(families, moduli, seen, wanted[chosen])
            self._spend(_STEPS_A_TEST * len(atoms.rows))
            cases = pure_cases(atoms, wanted[chosen], self._spend)
            wrong = [np.flatnonzero(everywhere[case] & ~wanted) for case in cases]
            found = [case for case, places in zip(cases, wrong, strict=True) if not len(places)]
            if len(found) == len(cases):
                break
            chosen = np.union1d(chosen, np.concatenate([spread(x, 20) for x in wrong]))
        return found

    def separate(
        self,
        names: Sequence[str],
        moduli: Sequence[int],
        points: Array,
        wanted: Array,
        limit: float,
        plain: bool = False,
        more: Sequence[Feature] = (),
    ) -> Candidate | None:
        """As `test`, for positions from no table. If `plain`, with the commonest terms only."""
        if wanted.all() or not wanted.any():
            return constant(bool(wanted.any()))
        xs = [Candidate(name) for name in names]
        limit, best = min(limit, _LONGEST), None
        chosen = few(points, wanted)
        for families in itertools.islice(
            features.vocabularies(xs, moduli, more), 1 if plain else None
        ):
            if limit <= (_SHORT if len(families) > 1 else 0):
                break
            for _ in range(_ROUNDS):
                seen = Points(names, points[:, chosen])
                atoms = Atoms(families, moduli, seen, wanted[chosen])
                self._spend(_STEPS_A_TEST * len(atoms.rows))
                if (found := cover(atoms, wanted[chosen], limit, self._spend)) is None:
                    break
                if not len(wrong := mismatches(found, names, points, wanted)):
                    if found.cost < limit:
                        best, limit = found, found.cost
                    break
                chosen = np.union1d(chosen, spread(wrong, 60))
        return best

    def _row(self, sample: Sample) -> Candidate | None:
        x, start = Candidate(sample.names[0]), int(sample.points[0, 0])
        marks = sample.marks[start - sample.ranges[0].start :]
        law = periodic.find_period((marks != FIRST).astype(np.uint8), start, False)
        finite = periodic.finite_formula(x, start, marks == FIRST) if sample.closed[0] else None
        found = periodic.outcome_formula(x, law) if law else None
        if law and found and 6 * len(law.head) > len(marks):
            # Sparse exceptions to a period, such as the powers of 2, always seem to end.
            found = replace(found, cost=found.cost + 2 * _SHORT)
        return shortest(finite, found)

    def _by_rows(self, sample: Sample) -> Candidate | None:
        """A law for each value of a coordinate that has few."""
        narrow = [
            i
            for i, span in enumerate(sample.ranges)
            if sample.closed[i] and len(span) <= _MOST_ROWS
        ]
        if not narrow:
            return None
        axis = min(narrow, key=lambda i: len(sample.ranges[i]))
        x, span = Candidate(sample.names[axis]), sample.ranges[axis]
        groups: dict[str, tuple[Candidate, list[int]]] = {}
        for coordinate in span:
            self._spend(_STEPS_A_ROW)
            row = sample.row(axis, coordinate)
            wanted = row.labels == 0
            known = (
                law
                for law, _ in groups.values()
                if not len(mismatches(law, row.names, row.points, wanted))
            )
            if (law := next(known, None) or self.outcomes(row)) is None:
                return None
            groups.setdefault(law.text, (law, []))[1].append(coordinate)
        tests = (
            periodic.finite_formula(x, span.start, np.isin(span, rows))
            for _, rows in groups.values()
        )
        pairs = zip(tests, groups.values(), strict=True)
        cases = any_of(*(all_of(test, law) for test, (law, _) in pairs))
        return replace(cases, cost=cases.cost * ORDERLY)
