"""What an argument may use of each function. The tests and the Lean prelude prove each lemma."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any

from grundy.logic.arithmetic import minus, number, operation, plus, quotient, remainder, times
from grundy.logic.formulas import (
    FALSE,
    TRUE,
    conjunction,
    differ,
    disjunction,
    eq,
    le,
    lt,
    negation,
    property_of,
)
from grundy.logic.term import Term, subterms
from grundy.reasoning.functions import functions_in, high, low, nim_sum, scaled

Sides = tuple[list[Term], Term]
"""The premises, and the conclusion."""
_SMALL = (0, 1, 2)  # Where a function's value is worth knowing outright.
_MOST_ARGUMENTS = 7  # Of one function. Lemmas take up to three of them.


class Role(Enum):
    SILENT = auto()
    """Such as that equal numbers have equal values. Nobody writes that down."""
    PLAIN = auto()
    """It is written down, and needs no reason but the function's definition."""
    CITED = auto()
    """It is stated beforehand, with its reason."""


@dataclass(frozen=True)
class Lemma:
    name: str
    function: str
    role: Role
    sides: Callable[..., Sides]
    """From the function's data, and then the terms that the lemma is about."""

    @property
    def arity(self) -> int:
        return self.sides.__code__.co_argcount - 1


@dataclass(frozen=True)
class Instance:
    lemma: Lemma
    data: Any
    terms: tuple[Term, ...]
    denied: bool = False
    """Whether it is used backwards: its conclusion is false, so its premises cannot all hold."""

    @property
    def ground(self) -> Term:
        """What must be known before it is used."""
        return negation(self.conclusion) if self.denied else self.premise

    @cached_property
    def sides(self) -> Sides:
        return self.lemma.sides(self.data, *self.terms)

    @property
    def premise(self) -> Term:
        return conjunction(*self.sides[0])

    @property
    def conclusion(self) -> Term:
        return self.sides[1]

    @cached_property
    def formula(self) -> Term:
        return disjunction(negation(self.premise), self.conclusion)


LEMMAS: dict[str, Lemma] = {}


def _lemma(name: str, role: Role, sides: Callable[..., Sides]) -> Lemma:
    """The name begins with that of the function."""
    return LEMMAS.setdefault(name, Lemma(name, name.partition("_")[0], role, sides))


def _odd(a: Term) -> Term:
    return eq(remainder(a, 2), 1)


def _even(a: Term) -> Term:
    return eq(remainder(a, 2), 0)


def _twos(a: Term) -> Term:
    return operation("twos", a)


def _ones(a: Term) -> Term:
    return operation("bit_count", a)


def _added(a: Term, b: Term, c: Term) -> list[Term]:
    """One of three positive numbers is the sum of the others."""
    sums = eq(plus(a, b), c), eq(plus(a, c), b), eq(plus(b, c), a)
    return [le(1, a), le(1, b), le(1, c), disjunction(*sums)]


def _step(d: tuple[int, int], a: Term, b: Term) -> list[Term]:
    return [eq(times(d[1], a), b), negation(eq(b, d[0]))]


def _same(data: tuple[str, Any], a: Term, b: Term) -> Sides:
    op, more = data
    if op == "scaled":
        return [eq(a, b)], negation(differ(scaled(a, more), scaled(b, more)))
    return [eq(a, b)], eq(operation(op, a, data=more), operation(op, b, data=more))


def remainders_of_powers(scale: int, base: int, modulus: int) -> list[int]:
    """In the order in which they first come."""
    found = [scale % modulus]
    while (following := found[-1] * base % modulus) not in found:
        found.append(following)
    return found


def _remainders(data: tuple[int, int, int], a: Term) -> Sides:
    rests = frozenset(remainders_of_powers(*data))
    return [scaled(a, data[:2])], property_of("member", remainder(a, data[2]), rests)


def _change(_: None, a: Term, b: Term, *rest: Term) -> Sides:
    natural = [le(0, x) for x in (a, b, *rest)]
    return [*natural, negation(eq(a, b))], negation(eq(nim_sum(a, *rest), nim_sum(b, *rest)))


def _top(_: None, *terms: Term) -> Sides:
    lower = (lt(nim_sum(*terms, x), x) for x in terms)
    return [*(le(0, x) for x in terms), le(1, nim_sum(*terms))], disjunction(*lower)


def _bits(_: None, *terms: Term) -> Sides:
    bits = [bound for x in terms for bound in (le(0, x), le(x, 1))]
    return bits, eq(nim_sum(*terms), remainder(plus(*terms), 2))


def _lone(_: None, a: Term, *rest: Term) -> Sides:
    return [le(2, a), *_bits(None, *rest)[0]], le(2, nim_sum(a, *rest))


SILENT, PLAIN, CITED = Role
SAME = _lemma("same", SILENT, _same)
REMAINDERS = _lemma("remainders", CITED, _remainders)
NATURAL = _lemma(
    "nim_natural", SILENT, lambda _, *xs: ([le(0, x) for x in xs], le(0, nim_sum(*xs)))
)
CHANGE = _lemma("nim_change", CITED, _change)
TOP = _lemma("nim_top", CITED, _top)
BITS = _lemma("nim_bits", PLAIN, _bits)
LONE = _lemma("nim_lone", PLAIN, _lone)
_lemma("low_positive", SILENT, lambda _, a: ([le(1, a)], le(1, low(a))))
_lemma("low_at_most", PLAIN, lambda _, a: ([le(0, a)], le(low(a), a)))
_lemma("low_odd", PLAIN, lambda _, a: ([le(0, a), _odd(a)], eq(low(a), 1)))
_lemma("low_even", PLAIN, lambda _, a: ([le(1, a), _even(a)], le(2, low(a))))
_lemma("low_low", PLAIN, lambda _, a: ([le(0, a)], eq(low(low(a)), low(a))))
_lemma(
    "low_double",
    PLAIN,
    lambda _, a, b: ([le(0, a), eq(times(2, a), b)], eq(times(2, low(a)), low(b))),
)
_lemma(
    "low_apart",
    CITED,
    lambda _, a, b: ([le(0, a), le(0, b), lt(low(a), low(b))], le(times(2, low(a)), low(b))),
)
_lemma(
    "low_equal",
    CITED,
    lambda _, a, b, c: ([*_added(a, b, c), eq(low(a), low(b))], lt(low(a), low(c))),
)
_lemma(
    "low_unequal",
    CITED,
    lambda _, a, b, c: ([*_added(a, b, c), lt(low(a), low(b))], eq(low(a), low(c))),
)
_lemma("twos_odd", PLAIN, lambda _, a: ([le(0, a), _odd(a)], eq(_twos(a), 0)))
_lemma("twos_even", PLAIN, lambda _, a: ([le(1, a), _even(a)], le(1, _twos(a))))
_lemma("twos_positive", PLAIN, lambda _, a: ([le(0, a), le(1, _twos(a))], _even(a)))
_lemma(
    "twos_double",
    PLAIN,
    lambda _, a, b: ([le(1, a), eq(times(2, a), b)], eq(plus(_twos(a), 1), _twos(b))),
)
_lemma("high_small", SILENT, lambda d, a: ([le(0, a), lt(a, d[0])], eq(high(a, d), 0)))
_lemma("high_at_most", PLAIN, lambda d, a: ([le(0, a)], le(high(a, d), a)))
_lemma("high_next", PLAIN, lambda d, a: ([le(d[0], a)], lt(a, times(d[1], high(a, d)))))
_lemma("high_high", PLAIN, lambda d, a: ([le(0, a)], eq(high(high(a, d), d), high(a, d))))
_lemma("high_scaled", PLAIN, lambda d, a: ([le(d[0], a)], scaled(high(a, d), d)))
_lemma(
    "high_apart",
    CITED,
    lambda d, a, b: (
        [le(0, a), le(0, b), lt(high(a, d), high(b, d))],
        le(times(d[1], high(a, d)), high(b, d)),
    ),
)
_lemma("scaled_least", SILENT, lambda d, a: ([scaled(a, d)], le(d[0], a)))
_lemma(
    "scaled_multiple",
    PLAIN,
    lambda d, a: ([scaled(a, d), negation(eq(a, d[0]))], eq(remainder(a, d[1]), 0)),
)
_lemma("scaled_first", PLAIN, lambda d, a: ([scaled(a, d), le(1, remainder(a, d[1]))], eq(a, d[0])))
_lemma(
    "scaled_not_multiple",
    PLAIN,
    lambda d, a: ([le(1, remainder(a, d[1])), negation(eq(a, d[0]))], negation(scaled(a, d))),
)
_lemma(
    "scaled_apart",
    CITED,
    lambda d, a, b: ([scaled(a, d), scaled(b, d), lt(a, b)], le(times(d[1], a), b)),
)
_lemma(
    "scaled_between",
    CITED,
    lambda d, a, b: ([scaled(b, d), lt(a, b), lt(b, times(d[1], a))], negation(scaled(a, d))),
)
_lemma("scaled_up", PLAIN, lambda d, a, b: ([*_step(d, a, b), scaled(a, d)], scaled(b, d)))
_lemma("scaled_down", PLAIN, lambda d, a, b: ([*_step(d, a, b), scaled(b, d)], scaled(a, d)))
_lemma(
    "scaled_not_up",
    PLAIN,
    lambda d, a, b: ([*_step(d, a, b), negation(scaled(a, d))], negation(scaled(b, d))),
)
_lemma(
    "scaled_not_down",
    PLAIN,
    lambda d, a, b: ([*_step(d, a, b), negation(scaled(b, d))], negation(scaled(a, d))),
)
_lemma(
    "digits_half",
    PLAIN,
    lambda base, a, b: (
        [le(1, b), eq(a, quotient(b, base))],
        eq(plus(operation("digits", a, data=base), 1), operation("digits", b, data=base)),
    ),
)
_lemma(
    "bit_half",
    PLAIN,
    lambda _, a, b: (
        [le(0, b), eq(a, quotient(b, 2))],
        eq(plus(_ones(a), remainder(b, 2)), _ones(b)),
    ),
)
_lemma(
    "bit_next",
    PLAIN,
    lambda _, a, b: ([le(0, a), _even(a), eq(plus(a, 1), b)], eq(plus(_ones(a), 1), _ones(b))),
)


def instances(formula: Term, adds_up: Callable[[Term, Term, Term], bool]) -> list[Instance]:
    """Of the lemmas, at the terms of a formula. `adds_up` says if a + b may be c."""
    arguments: dict[tuple[str, Any], list[Term]] = {}
    for term in functions_in(formula):
        if term.op != "nim_sum":
            arguments.setdefault((term.op, term.data), []).append(term.args[0])
    for term in functions_in(formula):
        if term.op == "high" and ("scaled", term.data) in arguments:
            arguments["scaled", term.data].append(term)
    moduli = {m for t in subterms(formula) if t.op == "%" and (m := t.args[1].constant)}
    found = [*_of_nim_sums([t for t in functions_in(formula) if t.op == "nim_sum"])]
    for (op, data), terms in arguments.items():
        gaps = (minus(a, b) for a, b in itertools.permutations(terms, 2) if op == "low")
        terms = [*dict.fromkeys([*terms, *(gap for gap in gaps if gap.op == "var")])]
        terms = terms[:_MOST_ARGUMENTS]
        small = [*map(number, {*_SMALL, data[0]} if op in ("scaled", "high") else _SMALL)]
        pairs = (*itertools.combinations(terms, 2), *itertools.product(terms, small))
        found += (Instance(SAME, (op, data), pair) for pair in pairs)
        if op == "scaled":
            found += (Instance(REMAINDERS, (*data, m), (a,)) for m in sorted(moduli) for a in terms)
        triples = (t for t in itertools.product(terms, repeat=3) if op == "low" and adds_up(*t))
        tuples: dict[int, list[tuple[Term, ...]]] = {
            1: [*zip(terms)],
            2: [*itertools.permutations(terms, 2)],
            3: [*dict.fromkeys(p for t in triples for p in itertools.permutations(t))],
        }
        for lemma in LEMMAS.values():
            if lemma.function == op.partition("_")[0]:
                found += (Instance(lemma, data, each) for each in tuples[lemma.arity])
    useful = {x.formula: x for x in found[::-1] if x.premise is not FALSE and x.formula is not TRUE}
    return [*useful.values()][::-1]


def _of_nim_sums(sums: list[Term]) -> Iterator[Instance]:
    for term in sums:
        terms = term.args
        yield from (Instance(lemma, None, terms) for lemma in (NATURAL, TOP, BITS))
        for i, first in enumerate(terms):
            rest = terms[:i] + terms[i + 1 :]
            yield Instance(LONE, None, (first, *rest))
            for other in sums:
                changed = [x for x in other.args if x not in rest] or [number(0)]
                if other is not term and other is nim_sum(changed[0], *rest):
                    yield Instance(CHANGE, None, (first, changed[0], *rest))
