"""A formula that is true on just the P-positions of a table."""

import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from grundy.engines.box import FIRST
from grundy.laws.guess import features, periodic
from grundy.laws.guess.atoms import Atoms
from grundy.laws.guess.columns import Array, Column, Points, all_of, any_of, constant, shortest
from grundy.laws.guess.cover import cover
from grundy.laws.sample import Sample

_SHORT = 12
"""A formula this cheap is not worth trying to better."""
_LONGEST = 110
_SEEN = 256
_MOST_ROWS = 24
_PIECE = 1 << 17


def mismatches(formula: Column, names: Sequence[str], points: Array, wanted: Array) -> Array:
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
    def __init__(self, hints: Sequence[int], pause: Callable[[], None]) -> None:
        """`hints` are the numbers in the rules."""
        self._hints, self._pause = hints, pause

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

    def outcomes(self, sample: Sample, limit: float = np.inf) -> Column | None:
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
        if best is None and len(sample.names) > 2:
            return self._by_rows(sample)
        return best

    def test(
        self, sample: Sample, points: Array, wanted: Array, limit: float = np.inf
    ) -> Column | None:
        """A formula that is true on just the wanted ones of some positions."""
        xs, moduli = [Column(name) for name in sample.names], self.moduli(sample)
        limit, best = min(limit, _LONGEST), None
        chosen = few(points, wanted)
        for terms, tests in self._vocabularies(xs, moduli):
            if limit <= _SHORT:
                break
            for _ in range(4):
                atoms = Atoms(
                    terms, tests, moduli, Points(sample.names, points[:, chosen]), wanted[chosen]
                )
                if (found := cover(atoms, wanted[chosen], limit, self._pause)) is None:
                    break
                if not len(wrong := mismatches(found, sample.names, points, wanted)):
                    if found.cost < limit:
                        best, limit = found, found.cost
                    break
                chosen = np.union1d(chosen, spread(wrong, 60))
        return best

    def _vocabularies(
        self, xs: list[Column], moduli: list[int]
    ) -> Iterator[tuple[list[features.Feature], list[Column]]]:
        yield (terms := list(features.plain(xs))), []
        terms = [*terms, *features.linear(xs, moduli), *features.binary(xs, moduli)]
        yield [*terms, *features.golden(xs), *features.rare(xs)], list(features.tests(xs))

    def _row(self, sample: Sample) -> Column | None:
        x, start = Column(sample.names[0]), int(sample.points[0, 0])
        marks = sample.marks[start - sample.ranges[0].start :]
        law = periodic.find_period((marks != FIRST).astype(np.uint8), start, False)
        finite = periodic.finite_formula(x, start, marks == FIRST) if sample.closed[0] else None
        return shortest(finite, law and periodic.outcome_formula(x, law))

    def _by_rows(self, sample: Sample) -> Column | None:
        """A law for each value of a coordinate that has few."""
        narrow = [
            i
            for i, span in enumerate(sample.ranges)
            if sample.closed[i] and len(span) <= _MOST_ROWS
        ]
        if not narrow:
            return None
        axis = min(narrow, key=lambda i: len(sample.ranges[i]))
        x, span = Column(sample.names[axis]), sample.ranges[axis]
        groups: dict[str, tuple[Column, list[int]]] = {}
        for coordinate in span:
            self._pause()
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
        return any_of(
            *(all_of(test, law) for test, (law, _) in zip(tests, groups.values(), strict=True))
        )
