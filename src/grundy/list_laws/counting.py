"""Counting the lists that satisfy a formula, where each item runs over a range.

The folds are carried from place to place, each reduced to what the formula can tell of it. Items
that no fold tells apart form a class. A nim-sum of the items themselves has too many values for
that, so its test for 0 is written as an average of characters, as in the Walsh-Hadamard transform.
"""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from grundy.errors import BeyondError
from grundy.logic.arithmetic import at_least, linear, number, plus, remainder
from grundy.logic.formulas import choice, conjunction, disjunction, eq, le, negation, substitute
from grundy.logic.lists.evaluation import evaluator
from grundy.logic.lists.folds import ITEMS, LENGTH, PLACE, fold, item, rewritten
from grundy.logic.prover import Prover
from grundy.logic.term import Term, subterms, value, variable
from grundy.runtime.budget import Budget

_ITEM, _AT = variable("item."), variable("at.")
_THRESHOLDS, _LONGEST_PERIOD, _MOST_STATES = (2, 4, 16, 128, 1024), 1000, 100_000
_STEPS_A_CLASS, _STEPS_A_MOVE, _STEPS_A_CHARACTER = 3, 3, 0.08
State = tuple[int | None, ...]


@dataclass
class _Register:
    """One fold. From `cap` on only its remainder matters, unless it must be kept `exact`."""

    term: Term
    cap: int = 0
    modulus: int = 1
    exact: bool = False

    def reduced(self, x: int) -> int:
        if self.exact or (x < self.cap and self.cap):
            return x
        return self.cap + (x - self.cap) % self.modulus

    def reduced_term(self, x: Term) -> Term:
        late = plus(self.cap, remainder(plus(x, -self.cap), self.modulus))
        return x if self.exact else choice(le(self.cap, x), late, x) if self.cap else late

    def combined(self, old: int | None, new: int) -> int:
        op, positional = self.term.data, self.term.args[1] is PLACE
        if old is None or (positional and op == "max"):
            return new
        if op in ("min", "max"):
            return old if positional else (min if op == "min" else max)(old, new)
        return self.reduced(old + new) if op == "sum" else old ^ new


def _registers(formula: Term) -> list[_Register]:
    found: dict[Term, _Register] = {}

    def visit(term: Term, modulus: int) -> None:
        """A modulus of 0 asks for the exact value."""
        if term.op == "fold":
            register = found.setdefault(term, _Register(term))
            register.exact |= not modulus or (term.data != "sum" and term.args[1] is not PLACE)
            register.modulus = math.lcm(register.modulus, modulus or 1)
            return
        coefficients, constant = linear(term.args[0]) if term.op in ("==", ">=") else ({}, 0)
        only = next(iter(coefficients)) if len(coefficients) == 1 else term
        if only.op == "fold" and at_least(only, 0) and only.data != "^":
            register = found.setdefault(only, _Register(only))
            register.cap = max(register.cap, abs(constant) + 1)
        elif term.op == "%" and term.args[1].constant:
            visit(term.args[0], abs(term.args[1].constant))
        else:
            for arg in term.args:
                visit(arg, modulus if term.op in ("sum", "if") else 0)

    visit(formula, 0)
    return [*found.values()]


def _plain(formula: Term, length: int) -> Term:
    """With the length written in, and an item at a fixed place as a fold."""

    def rule(term: Term) -> Term:
        if term.op == "item" and term.args[0].constant is not None:
            return fold("sum", eq(PLACE, term.args[0]), item(PLACE))
        return number(length) if term is LENGTH else term

    formula = rewritten(formula, rule)
    for term in subterms(formula):
        nested = term.op == "fold" and any(inner.op == "fold" for inner in subterms(*term.args))
        if (
            nested
            or term.data in ("nth", "mex")
            or (term.op == "item" and term.args[0] is not PLACE)
        ):
            raise BeyondError("a law in which the items are compared with each other")
    return formula


def _classes(span: range, threshold: int, period: int) -> list[range]:
    small = [range(x, x + 1) for x in range(span.start, min(threshold, span.stop))]
    start = max(span.start, threshold)
    return small + [
        range(x, span.stop, period) for x in range(start, min(start + period, span.stop))
    ]


def _blocks(members: range) -> Iterator[tuple[int, int]]:
    """A class of step 1 or 2, as pairs of a number and the bits of it that are free."""
    low = members.step - 1
    start, stop = members[0] >> low, (members[-1] >> low) + 1
    while start < stop:
        size = min(start & -start or stop, 1 << (stop - start).bit_length() - 1)
        size = 1 << size.bit_length() - 1
        yield start << low | members[0] & low, size - 1 << low
        start += size


def _characters(classes: Sequence[range], bits: int) -> Counter[tuple[int, ...]]:
    """For all s below 2**bits, the sums over each class of -1 to the parity of s & x."""
    blocks = [
        (index, *block) for index, members in enumerate(classes) for block in _blocks(members)
    ]
    found = Counter[tuple[int, ...]]()
    # The part of s that a block's free bits can meet is its last bit and its lowest other one.
    for last, lowest in itertools.product((0, 1), range(1, bits + 1)):
        known = (last | 1 << lowest) & (1 << bits) - 1
        alive = [
            (index, x, free) for index, x, free in blocks if not free & known and not free >> lowest
        ]
        signs = Counter(
            [sum(((x & known).bit_count() & 1) << k for k, (_, x, _) in enumerate(alive))]
        )
        for bit in range(lowest + 1, bits):
            column = sum((x >> bit & 1) << k for k, (_, x, _) in enumerate(alive))
            signs += Counter({pattern ^ column: count for pattern, count in signs.items()})
        for pattern, count in signs.items():
            sums = [0] * len(classes)
            for k, (index, _, free) in enumerate(alive):
                sums[index] += (-1) ** (pattern >> k & 1) << free.bit_count()
            found[(*sums,)] += count
    return found


class ListCounter:
    """Of formulas with no variable but the length. It raises `BeyondError` for most."""

    def __init__(self, formulas: Sequence[Term], spans: Sequence[range], budget: Budget) -> None:
        self._formulas, self._spans, self._budget = (
            [_plain(x, len(spans)) for x in formulas],
            spans,
            budget,
        )
        everything = plus(*(choice(x, 2**k, 0) for k, x in enumerate(self._formulas)))
        registers = _registers(everything)
        wide = [r.term for r in registers if r.term.data == "^" and r.term.args[1] is item(PLACE)]
        self._wide = next(iter(wide), None)
        for term in subterms(everything):
            if self._wide in term.args and (
                term.op != "==" or wide[1:] or ITEMS in wide[0].args[0].free
            ):
                raise BeyondError("a law that asks more of a nim-sum than whether it is 0")
        self._registers = [r for r in registers if r.term is not self._wide]
        given = {item(PLACE): _ITEM, PLACE: _AT}
        shares = [
            (choice(r.term.args[0], 1, 0), r.reduced_term(r.term.args[1])) for r in self._registers
        ]
        self._terms = [
            substitute(x, given)
            for pair in shares
            for x in (pair[0], choice(le(1, pair[0]), pair[1], 0))
        ]
        counted = substitute(self._wide.args[0], given) if self._wide else number(0)
        self._shares = evaluator([counted, *self._terms], [_ITEM.name, _AT.name, ITEMS])
        threshold, period = self._periodic()
        self._classes = {span: _classes(span, threshold, period) for span in dict.fromkeys(spans)}

    def _periodic(self) -> tuple[int, int]:
        """From where on, and with what period, an item's share in each fold is proved to repeat."""
        divisions = (
            t for t in subterms(*self._terms) if t.op in ("%", "//") and _ITEM.name in t.free
        )
        divisors = {(t.op, t.args[1].constant or _LONGEST_PERIOD) for t in divisions}
        period = math.lcm(*(m for op, m in divisors if op == "%")) * math.prod(
            m for op, m in divisors if op == "//"
        )
        if period <= (2 if self._wide else _LONGEST_PERIOD):
            later = {_ITEM: plus(_ITEM, period)}
            differs = disjunction(
                *(negation(eq(term, substitute(term, later))) for term in self._terms)
            )
            for threshold in _THRESHOLDS[: 3 if self._wide else None]:
                if (
                    Prover(self._budget, False).find(
                        conjunction(le(threshold, _ITEM), le(0, _AT), differs)
                    )
                    is None
                ):
                    return threshold, period
        if (top := max(span.stop for span in self._spans)) <= _THRESHOLDS[2 if self._wide else -1]:
            return top, 1
        raise BeyondError("a law that tells too many sizes of a pile apart")

    def counts(self, mod: int | None) -> list[int]:
        """For each formula. With a modulus, they are right modulo that."""
        classes = [*dict.fromkeys(x for each in self._classes.values() for x in each)]
        bits = max(2, max(span[-1] for span in self._spans).bit_length()) if self._wide else 0
        sizes = tuple((x[-1] - x[0]) // x.step + 1 for x in classes)
        characters = _characters(classes, bits) if self._wide else Counter[tuple[int, ...]]()
        # The first column counts the lists themselves.
        weights = dict(zip(classes, np.array([sizes, *characters], object).T, strict=True))
        ways: dict[State, Any] = {
            (None,) * len(self._registers): np.ones(len(characters) + 1, object)
        }
        for place, span in enumerate(self._spans):
            moves: dict[tuple[int, ...], Any] = defaultdict(int)
            self._budget.spend(_STEPS_A_CLASS * len(self._classes[span]))
            for members in self._classes[span]:
                counted, *shares = self._shares(members[0], place, ())
                moves[(*shares,)] += weights[members] if counted else weights[members][0]
            ways = self._after(ways, moves, mod and mod << bits)
        totals = [0] * len(self._formulas)
        for state, counts in ways.items():
            zero = sum(map(int.__mul__, characters.values(), counts[1:]))
            zero = (zero % (mod << bits) if mod else zero) >> bits
            for index, formula in enumerate(self._formulas):
                totals[index] += zero * self._holds(formula, state, 0) + (
                    counts[0] - zero
                ) * self._holds(formula, state, 1)
        return totals

    def _after(
        self, ways: dict[State, Any], moves: dict[tuple[int, ...], Any], mod: int | None
    ) -> dict[State, Any]:
        following: dict[State, Any] = defaultdict(int)
        for (state, counts), (shares, weight) in itertools.product(ways.items(), moves.items()):
            size = 1 + abs(counts[0]).bit_length() / 400
            self._budget.spend(_STEPS_A_MOVE + _STEPS_A_CHARACTER * len(counts) * size)
            each = zip(self._registers, state, shares[::2], shares[1::2], strict=True)
            following[tuple(r.combined(old, new) if met else old for r, old, met, new in each)] += (
                counts * weight
            )
        if len(following) > _MOST_STATES:
            raise BeyondError("a law whose folds have too many values")
        return {state: counts % mod for state, counts in following.items()} if mod else following

    def _holds(self, formula: Term, state: State, wide: int) -> bool:
        known: dict[Term, Any] = {
            r.term: x or 0 for r, x in zip(self._registers, state, strict=True)
        }
        return bool(value(formula, {}, known | ({self._wide: wide} if self._wide else {})))
