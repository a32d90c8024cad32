"""The terms and tests that laws are made of."""

import itertools
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from grundy.laws.guess.columns import (
    Array,
    Candidate,
    all_of,
    any_of,
    call,
    constant,
    distance,
    largest,
    root,
    smallest,
)
from grundy.logic.python import AND, COMPARISON

_WIDTHS = (2, 3, 4, 5)
"""How far apart the differences of the P-positions are, in games like Wythoff's."""
_MOST_PAIRED = 6  # With more coordinates, the pairs and subsets are too many.


def _total(terms: Sequence[Candidate]) -> Candidate:
    return reduce(Candidate.__add__, terms)


def _pairs(xs: Sequence[Candidate]) -> list[tuple[Candidate, Candidate]]:
    return list(itertools.combinations(xs, 2)) if len(xs) <= _MOST_PAIRED else []


def _subsets(xs: Sequence[Candidate]) -> Iterator[tuple[Candidate, ...]]:
    if len(xs) > _MOST_PAIRED:
        return iter([tuple(xs), tuple(xs[::2]), tuple(xs[1::2])])
    return (s for size in range(len(xs), 1, -1) for s in itertools.combinations(xs, size))


def _in_order(xs: Sequence[Candidate]) -> list[Candidate]:
    def nth(place: int) -> Candidate:
        return call(f"sorted(({{}}))[{place}]", lambda *x: np.sort(x, axis=0)[place], *xs, cost=1)

    return [smallest(*xs), *map(nth, range(1, len(xs) - 1)), largest(*xs)]


class Difference:
    """Two terms, to be compared with each other."""

    def __init__(self, left: Candidate, right: Candidate) -> None:
        self.left, self.right = left, right


Feature = Candidate | Difference


@dataclass(frozen=True)
class FeatureFamily:
    features: list[Feature]
    tests: tuple[str, ...]
    """Those that people apply to such terms: ==, <=, %, parity, or in (any set of residues)."""
    toll: float = 0
    """Added to the cost of a test, so that a clever law must be much shorter than a plain one."""


def vocabularies(
    xs: Sequence[Candidate], moduli: Sequence[int], modular: Sequence[Feature] = ()
) -> Iterator[list[FeatureFamily]]:
    """The words of most laws, then those too in which a parameter divides, and then all."""
    hidden = [f"{x.text}(" for x in xs]  # A coordinate may hide a function, such as min.

    def family(found: Iterable[Feature], tests: str, toll: float) -> FeatureFamily:
        def text(feature: Feature) -> str:
            sides = (feature.left, feature.right) if isinstance(feature, Difference) else (feature,)
            return " ".join(side.text for side in sides)

        usable = [f for f in found if not set(re.findall(r"\w+\(", text(f))).intersection(hidden)]
        return FeatureFamily(usable, tuple(tests.split()), toll)

    yield (usual := [family(plain(xs), "== <= % in", 0)])
    if modular:
        yield (usual := [*usual, family(modular, "== <= %", 0)])
    yield [
        *usual,
        family(linear(xs, moduli), "== <= %", 4),
        family(counts(xs), "== parity", 3),
        family(binary(xs, moduli), "==", 4),
        family(beatty(xs), "== <=", 5),
        family([*rare(xs), *properties(xs)], "==", 6),
    ]


def plain(xs: Sequence[Candidate]) -> Iterator[Feature]:
    """The terms of most laws."""
    yield from xs
    if len(xs) == 1:
        return
    ordered = _in_order(xs)
    yield from (_total(xs), *ordered)
    for a, b in _pairs(xs):
        yield from (Difference(a, b), a + b, distance(a, b))
    if len(xs) > 2:
        yield from itertools.starmap(Difference, _pairs(ordered))
        yield call("len({{{}}})", lambda *x: 1 + (np.diff(np.sort(x, 0), axis=0) > 0).sum(0), *xs)
        if len(xs) % 2 == 0:
            row = f"sorted(({', '.join(x.text for x in xs)}))"
            yield Candidate(
                f"{row}[::2] == {row}[1::2]", COMPARISON, len(xs) + 4, tuple(xs), _paired
            )
        for end in (ordered[0], ordered[-1]):
            text = f"({', '.join(x.text for x in xs)}).count({end.text})"
            yield Candidate(text, cost=end.cost + len(xs), parts=(end, *xs), compute=_counter)
    else:
        yield Difference(ordered[1], ordered[0])


def _paired(*rows: Array) -> Array:
    ordered = np.sort(rows, axis=0)
    return np.asarray(np.all(ordered[::2] == ordered[1::2], axis=0))


def _counter(wanted: Array, *rows: Array) -> Array:
    return np.asarray(np.sum([row == wanted for row in rows], axis=0))


def linear(xs: Sequence[Candidate], moduli: Sequence[int]) -> Iterator[Feature]:
    """Weighted sums, quotients and remainders."""
    few = len(xs) <= 3
    for x, m in itertools.product(xs, moduli):
        yield x // m
    for a, b in _pairs(xs):
        for p, q in ((a, b), (b, a)):
            for factor in (2, 3, 4) if few else (2,):
                yield from (Difference(p, factor * q), p + factor * q)
            for m in moduli if len(xs) == 2 else ():
                yield from (smallest(p, q // m), Difference(p, q // m), Difference(p, q % m))
        for m in moduli if few else moduli[:1]:
            yield from (Difference(a // m, b // m), Difference(a % m, b % m), a % m + b % m)
        if len(xs) > 2:
            yield from (smallest(a, b), largest(a, b))
        for c in (x for x in xs if x is not a and x is not b):
            yield Difference(a + b, c)
            if few:
                yield from (Difference(distance(a, b), c), a + b + c)
    if len(xs) > 1:
        low, high = smallest(*xs), largest(*xs)
        yield from (Difference(high, 2 * low), Difference(high, 3 * low))
    if len(xs) == 4:
        a, b, c, d = xs
        yield from (Difference(a + b, c + d), Difference(a + c, b + d), Difference(a + d, b + c))


def _lowest_bit(x: Candidate) -> Candidate:
    return x & -x


def counts(xs: Sequence[Candidate]) -> Iterator[Candidate]:
    """Numbers of digits, of ones and of final zeros."""
    for x in (x + shift for x in xs for shift in (0, -1, 1)):
        yield from (_lowest_bit(x).bit_length(), x.bit_length(), x.bit_count())


def binary(xs: Sequence[Candidate], moduli: Sequence[int]) -> Iterator[Feature]:
    shifts: list[Callable[[Candidate], Candidate]] = [lambda x: x, lambda x: x - 1, lambda x: x + 1]
    measures: list[Callable[[Candidate], Candidate]] = [
        _lowest_bit,
        lambda x: _lowest_bit(x).bit_length(),
        lambda x: _lowest_bit(x).bit_length() - 1,
        Candidate.bit_length,
        Candidate.bit_count,
    ]
    maps = [*shifts, *(lambda x, s=s, m=m: m(s(x)) for s in shifts for m in measures)]
    for m in moduli:
        maps += [lambda x, m=m: x % m, lambda x, m=m: x // m, lambda x, m=m: (x - 1) % m]
    for x in xs:
        yield from (x & (x - 1), x & (x + 1))
        for y, odd in itertools.product((x, x + 1), (3, 5)) if len(xs) == 1 else ():
            yield Difference(y, odd * _lowest_bit(y))
    for index, each in enumerate(maps):
        for group in _subsets(xs) if index < 3 or len(xs) < 4 else [tuple(xs)]:
            first, *rest = map(each, group)
            yield reduce(Candidate.__xor__, rest, first)
            if len(rest) == 1:
                yield Difference(first, rest[0])
    for a, b in _pairs(xs) if len(xs) <= 3 else ():
        yield from (a & b, (a - 1) & (b - 1), Difference(a & b, a), Difference(a & b, b))
        for low, high in ((smallest(a, b), largest(a, b)), (a, b), (b, a)):
            above = constant(1).op("<<", low.bit_length())
            yield from (shift(high) % above for shift in shifts)
    if 2 < len(xs) <= 4:
        for c in xs:
            others = [x for x in xs if x is not c]
            yield from (reduce(Candidate.__xor__, others, shift(c)) for shift in shifts[1:])
            yield reduce(Candidate.__xor__, [x + 1 for x in others], c)
        for row, free in itertools.product((xs, xs[::-1]), (0, 1)):
            gaps = [row[0], *(b - a - free for a, b in itertools.pairwise(row))]
            yield from (reduce(Candidate.__xor__, gaps[start::2]) for start in (0, 1))


def _golden(x: Candidate) -> Candidate:
    """x times the golden ratio, rounded down."""
    return (x + root(5 * x * x)) // 2


def beatty(xs: Sequence[Candidate]) -> Iterator[Feature]:
    """Multiples of the golden ratio and its kin, rounded down."""
    for a, b in _pairs(xs) if len(xs) <= 3 else ():
        low, high, gap = smallest(a, b), largest(a, b), distance(a, b)
        wythoff = (gap + root(5 * (a - b) * (a - b))) // 2
        yield from (Difference(low, wythoff), Difference(high, _golden(low)))
        yield from (Difference(a, _golden(b)), Difference(b, _golden(a)))
        for shift in (-2, -1, 1, 2):
            yield Difference(low, _golden(gap + shift))
        for t in _WIDTHS if len(xs) == 2 else ():
            # Fraenkel, *How to beat your Wythoff games' opponent on three fronts* (1982).
            surd, even = (t * t + 4) * (a - b) * (a - b), (t * t // 4 + 1) * (a - b) * (a - b)
            scaled = root(surd) - (t - 2) * gap if t % 2 else root(even)
            scaled = scaled - (t // 2 - 1) * gap if t % 2 == 0 and t > 2 else scaled
            yield Difference(low, scaled // (t * (1 + t % 2)))


def rare(xs: Sequence[Candidate]) -> Iterator[Feature]:
    """Squares, roots and shifts."""
    for a, b in _pairs(xs) if len(xs) <= 3 else ():
        yield from (
            Difference(a + b, (a - b) * (a - b)),
            Difference(a, b * b),
            Difference(b, a * a),
        )
        for shift in (0, 1):
            p, q = a + shift, b + shift
            yield Difference(p.op("<<", q.bit_length()), q.op("<<", p.bit_length()))
    for x in xs if len(xs) <= 2 else ():
        yield from (root(x), root(8 * x + 1))


def properties(xs: Sequence[Candidate]) -> Iterator[Candidate]:
    """Properties of numbers, where a comparison will not do."""

    def square(x: Candidate) -> Candidate:
        near = root(x)
        return Candidate(
            f"{near.text} ** 2", cost=near.cost + 2, parts=(near,), compute=np.square
        ).op("==", x)

    for x in xs if len(xs) <= 2 else ():
        yield replace(any_of(square(5 * x * x + 4), square(5 * x * x - 4)), cost=10)
        yield from (square(x + k) for k in (0, 1, -1, 2))
        yield from (square(8 * x + (8 * k + 1)) for k in (0, 1, -1, 2))
        text = f"{x.text} > 1 and all({x.text} % _ for _ in range(2, isqrt({x.text}) + 1))"
        yield Candidate(text, AND, 10, (x,), _prime)
    for a, b in _pairs(xs) if len(xs) <= 3 else ():
        yield from (all_of(p.op(">", 0), (q % p).op("==", 0)) for p, q in ((a, b), (b, a)))


def _prime(numbers: Array) -> Array:
    prime = numbers > 1
    for divisor in range(2, min(math.isqrt(max(int(numbers.max()), 0)), 5000) + 1):
        prime &= (numbers % divisor > 0) | (numbers == divisor)
    return prime
