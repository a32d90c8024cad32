"""Every simple test of some features, as a row of bits over a few positions."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from grundy.laws.guess.columns import Array, Candidate, Points
from grundy.laws.guess.features import Difference, Feature, FeatureFamily
from grundy.laws.guess.periodic import residue_test
from grundy.logic.python import NOT

Maker = Callable[[bool], Candidate]
"""Writes a test, or its opposite. Most tests are never written."""

_FEW_VALUES = 14  # The smallest; laws seldom compare with others.
_MOST_MODULUS = 64  # A sample is too small to show a larger one.


def bits(flags: Array) -> Array:
    """The last axis packed into 64-bit words."""
    packed = np.packbits(flags, axis=-1)
    padded = np.zeros((*packed.shape[:-1], -(-packed.shape[-1] // 8) * 8), np.uint8)
    padded[..., : packed.shape[-1]] = packed
    return padded.view(np.uint64)


def _compared(feature: Feature, sign: str, limit: int, wanted: bool) -> Candidate:
    if not wanted:
        sign, limit = ("!=", limit) if sign == "==" else (">=", limit + 1)
    if not isinstance(feature, Difference):
        return feature.op(sign, limit)
    if (sign, limit) in (("<=", -1), (">=", 1)):
        sign, limit = sign[0], 0
    return feature.left.op(sign, feature.right + limit)


def _residues(feature: Feature, holds: Array, wanted: bool) -> Candidate:
    if not isinstance(feature, Difference):
        return residue_test(feature, holds == wanted)
    return residue_test(feature.left - feature.right, holds == wanted)


def _itself(test: Candidate, wanted: bool) -> Candidate:
    text = f"not ({test.text})"
    return test if wanted else Candidate(text, NOT, test.cost + 1, (test,), np.logical_not)


@cache
def _arcs(modulus: int) -> Array:
    """Sets of residues: the runs round the circle, each or its complement."""
    residues = np.arange(modulus)
    sizes = range(1, modulus // 2 + 1) if modulus <= 8 else (1,)
    runs = [(residues - start) % modulus < size for size in sizes for start in range(modulus)]
    return np.array(runs + [residues < size for size in range(2, modulus)])


class Atoms:
    """Tests in order of cost. Of those that agree on the positions, only the cheapest is kept."""

    def __init__(
        self,
        families: Iterable[FeatureFamily],
        moduli: Sequence[int],
        points: Points,
        wanted: Array,
    ) -> None:
        rows, costs, makers, seen = [], [], [], set()
        self._tolls: list[float] = []
        for family in families:
            for feature in family.features:
                if isinstance(feature, Difference):
                    values = points[feature.left] - points[feature.right]
                    cost = feature.left.cost + feature.right.cost
                else:
                    values, cost = points[feature], feature.cost + 1
                if (key := (values.tobytes(), cost, family.tests)) in seen:
                    continue
                seen.add(key)
                for flags, extra, more in _tests_of(feature, family, values, moduli, wanted):
                    rows.append(bits(flags))
                    costs += (cost + extra + family.toll).tolist()
                    makers += more
                    self._tolls += [family.toll] * len(more)
        positive = np.vstack(rows)
        both = np.vstack([positive, ~positive & bits(np.ones(points.count, bool))])
        prices = np.concatenate([costs, np.add(costs, 0.005)])
        order = np.argsort(prices, kind="stable")
        keys = np.ascontiguousarray(both[order]).view(f"V{both.shape[1] * 8}").ravel().tolist()
        self._kept = order[
            sorted(dict(zip(keys[::-1], range(len(keys) - 1, -1, -1), strict=True)).values())
        ]
        self._makers = makers
        self.rows, self.costs = both[self._kept], prices[self._kept]

    def column(self, index: int, wanted: bool = True) -> Candidate:
        negated, place = divmod(int(self._kept[index]), len(self._makers))
        made = self._makers[place](wanted != bool(negated))
        return replace(made, cost=made.cost + self._tolls[place])


def _tests_of(
    feature: Feature, family: FeatureFamily, values: Array, moduli: Sequence[int], wanted: Array
) -> Iterator[tuple[Array, Array, list[Maker]]]:
    """Some tests at a time: where each holds, what it adds to the cost, and its text."""
    if isinstance(feature, Candidate) and values.dtype == bool:
        yield values[None], np.zeros(1), [partial(_itself, feature)]
        return
    distinct, paired = np.unique(values), isinstance(feature, Difference)
    limits = distinct[np.argsort(np.abs(distinct), kind="stable")[:_FEW_VALUES]]
    sides = [side for side in (wanted, ~wanted) if side.any()]
    ends = [end for side in sides for end in (values[side].max(), values[side].min() - 1)]
    limits = np.unique([*limits, *ends]) if "<=" in family.tests else np.arange(2 - paired)
    prices = 1 + np.minimum(np.abs(limits), 50) / 10 + 2 * paired * (limits != 0)
    for sign, compare in (("==", np.equal), ("<=", np.less_equal)):
        if sign in family.tests:
            makers: list[Maker] = [partial(_compared, feature, sign, n) for n in limits.tolist()]
            strict = (paired and sign == "<=") * (limits == -1)
            yield (
                compare(values, limits[:, None]),
                prices - 1.9 * strict + 0.11 * (sign == "<="),
                makers,
            )
    for modulus in moduli if "%" in family.tests else (2,) if "parity" in family.tests else ():
        if modulus < len(distinct):
            arcs = _arcs(modulus)
            prices = 3 + paired + modulus / 10 + (arcs.sum(axis=1) > 1)
            yield arcs[:, values % modulus], prices, [partial(_residues, feature, a) for a in arcs]
    # Any set of residues, where the positions themselves pick it.
    most = min(_MOST_MODULUS, len(distinct) // 3) if "in" in family.tests else 0
    for modulus, side in itertools.product(range(3, most + 1), sides):
        holds = np.bincount((rests := values % modulus)[side], minlength=modulus) > 0
        if 0 < (count := int(holds.sum())) < modulus:
            price = 4 + paired + modulus / 10 + min(count, modulus - count)
            yield holds[rests][None], np.array([price]), [partial(_residues, feature, holds)]
