"""The simplest statements about a position: that a term lies in a set of numbers."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce

from grundy.logic.arithmetic import from_linear, linear, minus, remainder, times
from grundy.logic.formulas import (
    choice,
    conjunction,
    disjunction,
    le,
    negation,
    property_of,
    substitute,
)
from grundy.logic.term import Term
from grundy.reasoning.functions import size

Span = tuple[float, float]
"""Both ends belong to it. Each is an integer, or infinite."""
_MOST_LISTED = 1000


@dataclass(frozen=True)
class Literal:
    term: Term
    spans: tuple[Span, ...]
    """Ascending, and apart."""

    @staticmethod
    def of(term: Term, spans: Iterable[Span]) -> Literal:
        least, most = term.bounds
        joined: list[Span] = []
        for low, high in sorted(spans):
            low = low if least is None else max(low, least)
            high = high if most is None else min(high, most)
            if joined and low <= joined[-1][1] + 1:
                joined[-1] = joined[-1][0], max(high, joined[-1][1])
            elif low <= high and low != math.inf and high != -math.inf:
                joined.append((low, high))
        return Literal(term, tuple(joined))

    @staticmethod
    def among(term: Term, members: Iterable[int]) -> Literal:
        return Literal.of(term, ((member, member) for member in members))

    def __invert__(self) -> Literal:
        starts = [-math.inf, *(high + 1 for _, high in self.spans)]
        stops = [*(low - 1 for low, _ in self.spans), math.inf]
        return Literal.of(self.term, zip(starts, stops, strict=True))

    def __or__(self, other: Literal) -> Literal:
        return Literal.of(self.term, (*self.spans, *other.spans))

    def __and__(self, other: Literal) -> Literal:
        return ~(~self | ~other)

    def __contains__(self, number: int) -> bool:
        return any(low <= number <= high for low, high in self.spans)

    @cached_property
    def members(self) -> tuple[int, ...] | None:
        """If they are few enough to list."""
        if sum(high - low + 1 for low, high in self.spans) > _MOST_LISTED:
            return None
        return tuple(x for low, high in self.spans for x in range(int(low), int(high) + 1))

    @property
    def modulus(self) -> int:
        """Of a term that is a remainder, and else 0."""
        return (self.term.args[1].constant or 0) if self.term.op == "%" else 0

    @property
    def value(self) -> int | None:
        """If it allows just one."""
        return self.members[0] if self.members and len(self.members) == 1 else None

    @cached_property
    def formula(self) -> Term:
        inside, outside = self.members, (~self).members
        if outside and len(outside) < len(self.spans) and self.value is None:
            return negation(property_of("member", self.term, frozenset(outside)))
        if inside and len(inside) <= max(len(self.spans), self.modulus // 2):
            return property_of("member", self.term, frozenset(inside))
        return disjunction(*map(self._within, self.spans))

    def _within(self, span: Span) -> Term:
        low, high = span
        if low == high:
            return property_of("member", self.term, frozenset([int(low)]))
        above = [le(int(low), self.term)] if low > -math.inf else []
        return conjunction(*above, *([le(self.term, int(high))] if high < math.inf else []))

    @cached_property
    def size(self) -> int:
        return size(self.term) + 1 + min(len(self.spans), len((~self).spans))

    def substituted(self, replacements: Mapping[Term, Term]) -> Term:
        return substitute(self.formula, replacements)


Case = tuple[Literal, ...]
"""All of them hold."""


def all_of(case: Iterable[Literal]) -> Term:
    return conjunction(*(literal.formula for literal in case))


def any_of(cases: Iterable[Case]) -> Term:
    return disjunction(*map(all_of, cases))


def literal_of(formula: Term) -> Literal | None:
    if formula.op == "not":
        return (inner := literal_of(formula.args[0])) and ~inner
    if formula.op == "scaled":
        return Literal.among(choice(formula, 1, 0), [1])
    if formula.op in ("and", "or"):
        parts = [part for arg in formula.args if (part := literal_of(arg))]
        if len(parts) < len(formula.args) or len({part.term for part in parts}) != 1:
            return None
        return reduce(Literal.__and__ if formula.op == "and" else Literal.__or__, parts)
    if formula.op not in (">=", "==", "member"):
        return None
    spans: list[Span] = [(0, math.inf if formula.op == ">=" else 0)]
    spans = [(x, x) for x in formula.data] if formula.op == "member" else spans
    sign, term, constant = _oriented(formula.args[0])
    moved = ((sign * (low - constant), sign * (high - constant)) for low, high in spans)
    literal = Literal.of(term, ((min(span), max(span)) for span in moved))
    for x in term.args if term.op == "sum" else ():
        if x.op == "//" and x.args[1].constant and term is minus(x.args[0], times(x.args[1], x)):
            literal = Literal.of(term := remainder(*x.args), literal.spans)
    if not literal.modulus or literal.members is None:
        return literal
    sign, divided, constant = _oriented(term.args[0])
    rests = (sign * (rest - constant) % literal.modulus for rest in literal.members)
    plain = remainder(divided, literal.modulus)
    return Literal.among(plain, rests) if plain.op == "%" else literal


def _oriented(term: Term) -> tuple[int, Term, int]:
    """A term as a sign times one with a positive first coefficient, plus a constant."""
    coefficients, constant = linear(term)
    sign = 1 if next(iter(coefficients.values())) > 0 else -1
    return sign, from_linear({arg: sign * c for arg, c in coefficients.items()}), constant


def conjuncts(formula: Term) -> tuple[Term, ...]:
    return formula.args if formula.op == "and" else (formula,)


def case_of(formula: Term) -> Case | None:
    """If it is literals and no more."""
    parts = [part for conjunct in conjuncts(formula) if (part := literal_of(conjunct))]
    return merged(parts) if len(parts) == len(conjuncts(formula)) else None


def merged(literals: Iterable[Literal]) -> Case:
    """With one literal for each term."""
    by_term: dict[Term, Literal] = {}
    for literal in literals:
        by_term[literal.term] = by_term.get(literal.term, literal) & literal
    return tuple(by_term.values())


def cells(literals: Iterable[Literal]) -> list[Literal]:
    """The values of one term, cut wherever one of these literals on it changes."""
    first, *rest = literals
    if 0 < first.modulus <= _MOST_LISTED // 10:
        return [Literal.among(first.term, [x]) for x in range(first.modulus)]
    cuts = {end for each in (first, *rest) for low, high in each.spans for end in (low, high + 1)}
    pairs = itertools.pairwise(sorted({-math.inf, math.inf, *cuts}))
    parts = (Literal.of(first.term, [(low, stop - 1)]) for low, stop in pairs)
    return [part for part in parts if part.spans]
