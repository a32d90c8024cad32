"""Terms in which a coordinate that no move changes is a modulus or a divisor."""

import itertools
from collections.abc import Collection, Iterator, Sequence
from functools import reduce

import numpy as np

from grundy.engines.box import FIRST
from grundy.laws.guess.columns import Candidate, Points, distance, largest, smallest
from grundy.laws.guess.features import Difference, Feature
from grundy.laws.sample import Sample

_KEPT, _MOST_COMPARED, _OFTEN = 2, 20_000, 0.45


def _linear_forms(fixed: Sequence[Candidate]) -> Iterator[Candidate]:
    for k in fixed:
        yield from (k + shift for shift in (1, 0, 2, -1))
        yield from (2 * k + shift for shift in (1, -1))
    for a, b in itertools.combinations(fixed, 2):
        yield from (a + b + shift for shift in (0, 1, -1))
        yield from (2 * a + b, a + 2 * b)


def periods(sample: Sample, parameters: Collection[str]) -> list[Candidate]:
    """The linear terms in the parameters after which the P-positions most often come again."""
    fixed = [Candidate(name) for name in sample.names if name in parameters]
    moving = np.array([[name not in parameters] for name in sample.names])
    lost = sample.points[:, sample.labels == 0][:, :_MOST_COMPARED]
    points, starts = Points(sample.names, lost), np.array([[x.start] for x in sample.ranges])

    def repeats(step: Candidate, times: int) -> float:
        later = lost + moving * (by := times * points[step]) - starts
        inside = (by > 0) & (later < np.array(sample.marks.shape)[:, None]).all(axis=0)
        marks = sample.marks[tuple(later[:, inside])]
        return float((marks == FIRST).sum() / ((marks >= FIRST).sum() + 3))

    scored = [
        (max(repeats(form, 1), repeats(form, 2) - 0.02) - form.cost / 200, form)
        for form in _linear_forms(fixed)
    ]
    best = sorted(scored, key=lambda pair: -pair[0])[:_KEPT] if lost.size else []
    return [form for score, form in best if score > _OFTEN]


def by_parameters(
    xs: Sequence[Candidate], parameters: Collection[str], divisors: Sequence[Candidate]
) -> Iterator[Feature]:
    fixed = [x for x in xs if x.text in parameters]
    moving = [x for x in xs if x.text not in parameters]
    total, sizes = reduce(Candidate.__add__, moving), [*moving]
    if len(moving) == 2:
        sizes += [smallest(*moving), largest(*moving), total, distance(*moving)]
    sizes += [goal - moving[0] for goal in fixed if len(moving) == 1 < len(fixed)]
    for m, size in itertools.product(divisors, sizes):
        rest, whole = size % m, size // m
        yield from (rest, (size - 1) % m, size % (2 * m), whole, total + whole)
        for k in fixed:
            yield from (Difference(rest, k), rest // k, rest % k, Difference(size % (2 * m), k))
    for m in divisors if len(moving) > 1 else ():
        rests = [x % m for x in moving]
        yield from itertools.starmap(Difference, itertools.combinations(rests, 2))
        yield reduce(Candidate.__xor__, rests)
    for k, size in itertools.product(fixed, sizes):
        yield from (size // k, (size - 1) // k, size % k)
