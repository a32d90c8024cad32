"""A formula for the nim-values of a table."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

import numpy as np

from grundy.engines.box import FIRST
from grundy.laws.guess import features, periodic
from grundy.laws.guess.columns import Array, Candidate, Points, constant, item, shortest, when
from grundy.laws.guess.outcomes import ORDERLY, Guesser, few, mismatches
from grundy.laws.sample import Sample
from grundy.logic.python import COMPARISON

_MOST_ROWS = 12  # Each row gets a search.
_MOST_CASES = 3  # With more, a formula only memorises its table.
_CLEVER = ("bit_", "isqrt", "&", "<<")
"""Such terms fit a part of a table by accident."""


def guess_values(guesser: Guesser, sample: Sample, cases: bool = True) -> Candidate | None:
    """Without `cases`, only what is quick to find."""
    if not len(sample.labels):
        return constant(0)
    terms = list(_terms(guesser, sample))
    alone = len(sample.names) == 1
    ways = [_row(sample) if alone else None if sample.scored else _sum_of_axes(guesser, sample)]
    ways.append(_piecewise(guesser, sample, terms, np.arange(len(sample.labels)), 1))
    if best := shortest(*ways):
        return best
    if not cases:
        return None
    # The least heap is often an exception, as 0 is where divisors are taken.
    later = np.arange(1, len(sample.labels) if len(sample.names) == 1 else 0)
    if len(later) > _MOST_ROWS and (rest := _piecewise(guesser, sample, terms, later, 1)):
        least = Candidate(sample.names[0]).among([int(sample.points[0, 0])])
        return when(least, constant(int(sample.labels[0])), rest)
    plain = [term for term in terms if not any(sign in term.text for sign in _CLEVER)]
    found = _piecewise(guesser, sample, plain, np.arange(len(sample.labels)), _MOST_CASES)
    return shortest(found, _by_rows(guesser, sample))


def _row(sample: Sample) -> Candidate | None:
    """Periodic values, to which a multiple of the number of periods may be added."""
    x, start, labels = Candidate(sample.names[0]), int(sample.points[0, 0]), sample.labels
    if len(labels) != sample.points[0, -1] - start + 1:
        return None
    if law := periodic.find_period(labels, start):
        return periodic.value_formula(x, law)
    if steps := periodic.find_period(np.diff(labels), start):
        period, saltus = steps.period, int(steps.labels[-steps.period :].sum())
        rise = (saltus // period) * x if saltus % period == 0 else saltus * (x // period)
        law = periodic.find_period(labels - Points(sample.names, sample.points)[rise], start)
        rest = periodic.value_formula(x, law) if law else None
        return rise + rest if rest else None
    return item(labels.tolist(), x + -start) if sample.closed[0] and 1 < len(labels) < 200 else None


def _sum_of_axes(guesser: Guesser, sample: Sample) -> Candidate | None:
    """The nim-sum of a value for each coordinate, as when the game is a sum."""
    corner = tuple(sample.points[:, 0] - [span.start for span in sample.ranges])
    parts = []
    for axis, name in enumerate(sample.names):
        marks = sample.marks[(*corner[:axis], slice(None), *corner[axis + 1 :])]
        if (marks < FIRST).any():
            return None
        parts.append(Sample((name,), (sample.ranges[axis],), (sample.closed[axis],), marks))
    if not np.array_equal(
        reduce(np.bitwise_xor.outer, [p.labels for p in parts]) + FIRST, sample.marks
    ):
        return None
    formulas = [guess_values(guesser, part, cases=False) for part in parts]
    kept = [formula for formula in formulas if formula and formula.text != "0"]
    return None if None in formulas or not kept else reduce(Candidate.__xor__, kept)


def _terms(guesser: Guesser, sample: Sample) -> Iterator[Candidate]:
    xs, moduli = [Candidate(name) for name in sample.names], guesser.moduli(sample)
    yield constant(0)
    for family in [*features.vocabularies(xs, moduli, guesser.modular(sample))][-1]:
        for feature in family.features:
            if isinstance(feature, features.Difference):
                terms = [feature.left - feature.right, feature.right - feature.left]
            else:
                terms = [feature] * (feature.binding > COMPARISON)
            for term in (replace(term, cost=term.cost + family.toll) for term in terms):
                yield from (term, term // 2, (term - 1) // 2, (term + 1) // 2, term % 2, term % 3)
    for x in xs * (len(xs) == 1):  # The evil and the odious numbers, as in Mock Turtles.
        for y in (x, x - 1):
            yield from (2 * y + y.bit_count() % 2, 2 * y - y.bit_count() % 2)
    for feature, modulus in itertools.product(features.plain(xs), moduli):
        if isinstance(feature, Candidate) and feature.binding > COMPARISON:
            yield from ((feature + -shift) % modulus for shift in range(min(modulus, 4)))


def _piecewise(
    guesser: Guesser, sample: Sample, terms: list[Candidate], places: Array, cases: int
) -> Candidate | None:
    """The term that is right most often, and other cases for where it is not."""
    points, labels = sample.points[:, places], sample.labels[places]
    chosen = few(points, labels == 0)
    seen, scored = Points(sample.names, points[:, chosen]), []
    for term in terms:
        gaps = labels[chosen] - seen[term]
        for offset in {0, int(gaps[-1]), int(gaps[len(gaps) // 2])}:
            scored.append(
                (-int(np.count_nonzero(gaps == offset)), term.cost + 2 * bool(offset), offset, term)
            )
    scored.sort(key=lambda entry: entry[:2])
    for _, _, offset, term in scored[:8]:
        best = constant(offset) if term.text == "0" else term + offset
        if not len(mismatches(best, sample.names, points, labels)):
            return best
    if cases == 1:
        return None
    _, _, offset, term = scored[0]
    best = constant(offset) if term.text == "0" else term + offset
    wrong = Points(sample.names, points)[best] != labels
    if (rest := _piecewise(guesser, sample, terms, places[wrong], cases - 1)) is None:
        return None
    matters = wrong | (Points(sample.names, points)[rest] != labels)
    test = guesser.test(sample, points[:, matters], wrong[matters], 30)
    return test and when(test, rest, best)


def _by_rows(guesser: Guesser, sample: Sample) -> Candidate | None:
    narrow = [
        i for i, span in enumerate(sample.ranges) if sample.closed[i] and len(span) <= _MOST_ROWS
    ]
    if not narrow or len(sample.names) == 1:
        return None
    x, span = Candidate(sample.names[narrow[0]]), sample.ranges[narrow[0]]
    groups: dict[str, tuple[Candidate, list[int]]] = {}
    for coordinate in span:
        if (law := guess_values(guesser, sample.row(narrow[0], coordinate))) is None:
            return None
        groups.setdefault(law.text, (law, []))[1].append(coordinate)
    *others, (result, _) = groups.values()
    for law, rows in reversed(others):
        result = when(x.among(rows), law, result)
    return replace(result, cost=result.cost * ORDERLY)
