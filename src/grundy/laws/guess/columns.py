"""Expressions in the coordinates, each as Python text and as a computation on many positions."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.logic.python import AND, ATOM, BINDINGS, BIT_OR, CHOICE, COMPARISON, NOT, OR, SIGN
from grundy.rules.form import OPERATORS

Array = NDArray[Any]
_OPERATORS: dict[str, Callable[..., Any]] = OPERATORS | {
    "//": lambda a, b: a // np.where(b, b, 1),
    "%": lambda a, b: a % np.where(b, b, 1),
}


class Points:
    """Positions, with a row for each axis, and the columns computed on them so far."""

    def __init__(self, names: Sequence[str], rows: Array) -> None:
        self.count = rows.shape[1]
        self._known: dict[str, Array] = dict(zip(names, rows, strict=True))

    def __getitem__(self, column: Candidate) -> Array:
        if column.text not in self._known:
            found = column.compute(*(self[part] for part in column.parts))
            self._known[column.text] = np.broadcast_to(found, self.count)
        return self._known[column.text]


@dataclass(frozen=True, eq=False)
class Candidate:
    text: str
    binding: int = ATOM
    cost: float = 1
    """About how many symbols a reader takes in."""
    parts: tuple[Candidate, ...] = ()
    compute: Callable[..., Any] = int

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"

    def op(self, sign: str, other: Candidate | int) -> Candidate:
        other = constant(other)
        if other.text == "0" and sign in ("+", "-", "^"):
            return self
        if sign == "+" and not other.parts and other.text.startswith("-"):
            return self.op("-", -int(other.text))
        binding = BINDINGS.get(sign, COMPARISON)
        # Few readers know how the bit operators bind among themselves, or against sums.
        bits = sign in ("&", "|", "^", "<<")
        left = binding if self.binding == binding and sign != "<<" else SIGN if bits else binding
        right = SIGN if bits else binding + 1
        text = f"{self.within(max(left, BIT_OR))} {sign} {other.within(right)}"
        return Candidate(text, binding, self.cost + other.cost + 1, (self, other), _OPERATORS[sign])

    def __add__(self, other: Candidate | int) -> Candidate:
        return self.op("+", other)

    def __sub__(self, other: Candidate | int) -> Candidate:
        return self.op("-", other)

    def __mul__(self, other: Candidate | int) -> Candidate:
        return self.op("*", other)

    def __rmul__(self, factor: int) -> Candidate:
        return self if factor == 1 else constant(factor).op("*", self)

    def __floordiv__(self, other: Candidate | int) -> Candidate:
        return self.op("//", other)

    def __mod__(self, other: Candidate | int) -> Candidate:
        return self.op("%", other)

    def __and__(self, other: Candidate | int) -> Candidate:
        return self.op("&", other)

    def __xor__(self, other: Candidate | int) -> Candidate:
        return self.op("^", other)

    def __neg__(self) -> Candidate:
        return Candidate(f"-{self.within(ATOM)}", SIGN, self.cost + 0.5, (self,), operator.neg)

    def among(self, members: Iterable[int], wanted: bool = True) -> Candidate:
        if len(listed := tuple(sorted(members))) == 1:
            return self.op("==" if wanted else "!=", listed[0])
        text = f"{self.within(BIT_OR)} {'in' if wanted else 'not in'} {listed}"
        cost = self.cost + 1 + len(listed)
        return Candidate(text, COMPARISON, cost, (self,), lambda x: np.isin(x, listed) == wanted)

    def bit_length(self) -> Candidate:
        return call("{}.bit_length()", lambda x: np.frexp(x)[1].astype(np.int64), self, least=ATOM)

    def bit_count(self) -> Candidate:
        return call(
            "{}.bit_count()", lambda x: np.bitwise_count(x).astype(np.int64), self, least=ATOM
        )


def constant(value: Candidate | int) -> Candidate:
    if isinstance(value, Candidate):
        return value
    cost = 1 + min(abs(value), 50) / 100
    return Candidate(str(value), ATOM if value >= 0 else SIGN, cost, (), lambda: value)


def call(
    template: str,
    compute: Callable[..., Any],
    *args: Candidate,
    least: int = CHOICE,
    cost: float = 2,
) -> Candidate:
    """`template` has a place for all the arguments, with commas between."""
    text = template.format(", ".join(arg.within(least) for arg in args))
    return Candidate(text, ATOM, cost + sum(arg.cost for arg in args), args, compute)


def smallest(*args: Candidate) -> Candidate:
    return call("min({})", lambda *rows: reduce(np.minimum, rows), *args, cost=0.5)


def largest(*args: Candidate) -> Candidate:
    return call("max({})", lambda *rows: reduce(np.maximum, rows), *args, cost=0.5)


def distance(a: Candidate, b: Candidate) -> Candidate:
    return call("abs({})", np.abs, a - b, cost=0.5)


def root(arg: Candidate) -> Candidate:
    return call("isqrt({})", lambda x: np.sqrt(np.maximum(x, 0)).astype(np.int64), arg)


def item(table: Sequence[int], index: Candidate) -> Candidate:
    def pick(place: Array) -> Array:
        return np.take(table, place, mode="clip")

    return call(f"{tuple(table)}[{{}}]", pick, index, cost=len(table))


def listed(xs: Sequence[Candidate], positions: Array, wanted: bool) -> Candidate:
    """Whether a position is one of these, which have a row for each axis."""
    rows = [tuple(row) for row in positions.T.tolist()]
    if not rows or len(xs) == 1:
        return xs[0].among(positions[0].tolist(), wanted) if rows else constant(not wanted)
    signs = ("==", "!=") if len(rows) == 1 else ("in", "not in")
    shown = rows[0] if len(rows) == 1 else rows
    text = f"({', '.join(x.text for x in xs)}) {signs[not wanted]} {shown}"

    def among(*axes: Array) -> Array:
        hits = (reduce(np.logical_and, map(np.equal, axes, row)) for row in rows)
        found: Array = reduce(np.logical_or, hits) == wanted
        return found

    return Candidate(text, COMPARISON, len(xs) + 2 + 2 * len(rows), tuple(xs), among)


def all_of(*tests: Candidate) -> Candidate:
    return _joined("and", AND, np.logical_and, [t for t in tests if t.text != "True"])


def any_of(*tests: Candidate) -> Candidate:
    return _joined("or", OR, np.logical_or, [t for t in tests if t.text != "False"])


def _joined(word: str, binding: int, join: np.ufunc, tests: list[Candidate]) -> Candidate:
    if not tests or any(test.text == str(word == "or") for test in tests):
        return constant(bool(tests) == (word == "or"))
    if len(tests) == 1:
        return tests[0]
    texts = (test.text if test.binding == binding else test.within(NOT) for test in tests)
    cost = sum(test.cost + 1 for test in tests) - 1
    return Candidate(
        f" {word} ".join(texts), binding, cost, tuple(tests), lambda *x: reduce(join, x)
    )


def when(test: Candidate, then: Candidate, otherwise: Candidate) -> Candidate:
    text = f"{then.within(OR)} if {test.within(OR)} else {otherwise.text}"
    parts = (test, then, otherwise)
    return Candidate(text, CHOICE, sum(part.cost + 0.5 for part in parts), parts, np.where)


def shortest(*columns: Candidate | None) -> Candidate | None:
    return min(filter(None, columns), key=lambda column: column.cost, default=None)
