"""Short formulas that fit the outcomes of a sample: a test, a choice between two, or a few cases.

A test is kept as the bits of the examples that pass it, so that fitting is work on whole words.
"""

import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from grundy.list_laws.features import Feature, features, values
from grundy.list_rules.rules import ListSpec, Point
from grundy.runtime.budget import Budget

Column = NDArray[np.int64]
_USUAL = 1100
"""The cheapest tests may choose between two others, or be paired in a case. So may the plainest."""
_MOST_CASES, _KEPT = 3, 6
_EXAMPLES_A_COST = 12
"""A formula needs so many examples for each unit of its cost, or it may only memorise them."""
_STEPS_A_VALUE, _STEPS_A_TEST, _STEPS_A_WORD = 1.2, 15, 0.004


class Test(NamedTuple):
    cost: float
    text: str
    opposite: str
    bits: int


class ListGuess(NamedTuple):
    cost: float
    template: str


def _bits(passes: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(passes).tobytes())


def _of_number(
    text: str, cost: float, x: Column, pair: bool = False
) -> Iterator[tuple[float, str, str, NDArray[np.bool_]]]:
    yield cost + 1, f"{text} % 2 == 0", f"{text} % 2 == 1", x % 2 == 0
    for modulus in (3, 4) if pair else (3, 4, 5, 6):
        rest = x % modulus
        for r in range(modulus):
            yield (
                cost + modulus - 1 + (r > 0),
                f"{text} % {modulus} == {r}",
                f"{text} % {modulus} != {r}",
                rest == r,
            )
    yield cost + 3.5, f"{text} % 4 < 2", f"{text} % 4 >= 2", x % 4 < 2
    for k in () if pair else range(4):
        yield cost + 0.5 + k, f"{text} == {k}", f"{text} != {k}", x == k
        yield cost + 0.4 + k + (k == 0), f"{text} <= {k}", f"{text} > {k}", x <= k


def _of_pair(
    f: Feature, g: Feature, x: Column, y: Column
) -> Iterator[tuple[float, str, str, NDArray[np.bool_]]]:
    a, b, cost = f.template, g.template, f.cost + g.cost
    yield cost + 1, f"{a} == {b}", f"{a} != {b}", x == y
    yield cost + 1.2, f"({a} - {b}) % 2 == 0", f"({a} - {b}) % 2 == 1", (x - y) % 2 == 0
    for (p, u), (q, v) in itertools.permutations(((a, x), (b, y))):
        yield cost + 1, f"{p} < {q}", f"{p} >= {q}", u < v
        yield cost + 2, f"2 * {p} > {q}", f"2 * {p} <= {q}", 2 * u > v
        yield cost + 3, f"{p} % ({q} + 1) == 0", f"{p} % ({q} + 1) != 0", u % (abs(v) + 1) == 0
    yield cost + 3, f"min({a}, {b}) % 2 == 0", f"min({a}, {b}) % 2 == 1", np.minimum(x, y) % 2 == 0
    if f.partner and g.partner:
        yield (
            cost + 3.5,
            f"max({a}, {b}) % 2 == 0",
            f"max({a}, {b}) % 2 == 1",
            np.maximum(x, y) % 2 == 0,
        )
        yield from _of_number(f"({a} - {b})", cost + 1, x - y, pair=True)
        yield from _of_number(f"({a} + {b})", cost + 1, x + y, pair=True)


def bits_of(passes: Iterable[bool]) -> int:
    return _bits(np.fromiter(passes, bool))


def tests_on(spec: ListSpec, points: Collection[Point], filled: bool, budget: Budget) -> list[Test]:
    """The cheapest for each way to split the points, in order of cost."""
    found = features(spec, filled)
    templates = [feature.template for feature in found]
    budget.spend(_STEPS_A_VALUE * len(points) * len(found))
    rows = [values(spec, templates, point) for point in points]
    columns = np.array([[min(x, 2**40) for x in row] for row in rows], np.int64).T
    each = [*zip(found, columns, strict=True)]
    made = [_of_number(f.template, f.cost, x) for f, x in each]
    pairs = itertools.combinations(each, 2)
    made += [_of_pair(f, g, x, y) for (f, x), (g, y) in pairs if f.partner or g.partner]
    for (f, x), (g, y), (h, z) in itertools.combinations(
        [pair for pair in each if pair[0].partner], 3
    ):
        text, cost = (
            f"({f.template} + {g.template} + {h.template}) % 2",
            f.cost + g.cost + h.cost + 2,
        )
        made.append(iter([(cost, f"{text} == 0", f"{text} == 1", (x + y + z) % 2 == 0)]))
    everything, best = _bits(np.ones(columns.shape[1], bool)), dict[int, Test]()
    for cost, text, opposite, passes in itertools.chain(*made):
        budget.spend(_STEPS_A_TEST)
        if (bits := _bits(passes)) not in best or cost < best[bits].cost:
            best[bits] = Test(cost, text, opposite, bits)
            best[bits ^ everything] = Test(cost, opposite, text, bits ^ everything)
    best |= {everything: Test(0, "True", "False", everything), 0: Test(0, "False", "True", 0)}
    return sorted(best.values())


def _words(bits: Sequence[int], length: int) -> NDArray[np.uint64]:
    data = b"".join(x.to_bytes(length, "little") for x in bits)
    return np.frombuffer(data, np.uint64).reshape(len(bits), -1)


def _choice(test: Test, then: Test, otherwise: Test) -> str:
    if otherwise.cost == 0:
        return (
            f"{test.opposite} or {then.text}" if otherwise.bits else f"{test.text} and {then.text}"
        )
    if then.cost == 0:
        return (
            f"{test.text} or {otherwise.text}"
            if then.bits
            else f"{test.opposite} and {otherwise.text}"
        )
    return f"{then.text} if {test.text} else {otherwise.text}"


class _Fitter:
    def __init__(
        self, found: list[Feature], tests: list[Test], lost: int, count: int, budget: Budget
    ) -> None:
        self._tests, self._lost, self._budget = tests, lost, budget
        self._length, self._everything = -(-count // 64) * 8, _bits(np.ones(count, bool))
        self._words = _words([test.bits for test in tests], self._length)
        plain = {
            f"{f.template} {test}"
            for f in found
            for test in ("% 2 == 0", "% 2 == 1", "== 0", "!= 0")
        }
        self._usual = [k for k, test in enumerate(tests) if k < _USUAL or test.text in plain]
        self._errors = self._words ^ _words([lost], self._length)

    def _exact(self, region: int) -> Test | None:
        """The cheapest test that is right on these examples."""
        (mask,) = _words([region], self._length)
        rows = np.arange(len(self._tests))
        for column in np.flatnonzero(mask):
            self._budget.spend(3 + _STEPS_A_WORD * len(rows))
            if not len(rows := rows[self._errors[rows, column] & mask[column] == 0]):
                return None
        return self._tests[int(rows[0])]

    def choices(self) -> Iterator[ListGuess]:
        if whole := self._exact(self._everything):
            yield ListGuess(whole.cost, whole.text)
        for test in map(self._tests.__getitem__, self._usual[2:]):
            then = self._exact(test.bits)
            other = then and self._exact(test.bits ^ self._everything)
            if then and other and then.cost + other.cost and whole not in (then, other):
                yield ListGuess(test.cost + then.cost + other.cost + 1, _choice(test, then, other))

    def cases(self, lost: bool) -> Iterator[ListGuess]:
        """The lost positions, or the won ones, as a few cases of one or two tests each."""
        wanted = self._lost if lost else self._lost ^ self._everything
        tests, words = [self._tests[k] for k in self._usual], self._words[self._usual]
        wrong, pure = words & ~_words([wanted], self._length), list[tuple[Test, Test]]()
        for index, test in enumerate(tests):
            self._budget.spend(10 + _STEPS_A_WORD * words[index:].size)
            rows = np.flatnonzero(~(wrong[index:] & words[index]).any(axis=1))
            fit = rows[(words[index + rows] & words[index]).any(axis=1)]
            pure += [(test, tests[index + row]) for row in fit[:40]]
        chosen = list[tuple[Test, Test]]()
        while wanted and pure and len(chosen) < _MOST_CASES:
            self._budget.spend(len(pure))
            a, b = max(
                pure,
                key=lambda p: (
                    (p[0].bits & p[1].bits & wanted).bit_count() / (p[0].cost + p[1].cost + 12)
                ),
            )
            chosen.append((a, b))
            wanted &= ~(a.bits & b.bits)
        if chosen and not wanted:
            cases = [[test for test in dict.fromkeys(case) if test.cost] for case in chosen]
            cost = sum(test.cost + 0.5 for case in cases for test in case)
            if lost:
                yield ListGuess(
                    cost, " or ".join(" and ".join(test.text for test in case) for case in cases)
                )
            else:
                texts = (" or ".join(test.opposite for test in case) for case in cases)
                yield ListGuess(cost, " and ".join(f"({x})" if " or " in x else x for x in texts))


def guesses(
    spec: ListSpec, examples: Mapping[Point, bool], filled: bool, budget: Budget
) -> list[str]:
    """Templates, the simplest first. The examples say whether the player to move loses."""
    tests = tests_on(spec, examples, filled, budget)
    fitter = _Fitter(
        features(spec, filled), tests, bits_of(examples.values()), len(examples), budget
    )
    fitting = {*fitter.choices()}
    if not fitting or min(fitting).cost > 12:
        fitting |= {*fitter.cases(True), *fitter.cases(False)}
    best = [guess for guess in sorted(fitting) if guess.cost * _EXAMPLES_A_COST <= len(examples)]
    return [guess.template for guess in best[:_KEPT]]
