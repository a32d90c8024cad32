"""Tests of products and quotients, kept only where a factor or the quotient is small.

This takes no new variable, which matters to the automata, and it works under quantifiers.
"""

from collections.abc import Callable

from grundy.logic.arithmetic import minus, number, operation, plus, times
from grundy.logic.formulas import (
    conjunction,
    disjunction,
    eq,
    exists,
    le,
    lt,
    negation,
    property_of,
    rebuilt,
    substitute,
    truth,
)
from grundy.logic.nonlinear.quantifiers import bound_by
from grundy.logic.term import Term, subterms

_SMALL = 3


def _divides(y: Term, x: Term, necessary: bool, binary: bool) -> Term:
    """A condition that is necessary for y to divide x, or else one that is sufficient."""
    usual = conjunction(le(0, x), le(1, y))
    small = [eq(x, times(k, y)) for k in range(_SMALL)]
    if not necessary:
        mask = conjunction(property_of("power", y, 2), eq(operation("&", x, minus(y, 1)), 0))
        return conjunction(usual, disjunction(*small, eq(y, 1), *[mask] * binary))
    lowest = [operation("&", z, minus(0, z)) for z in (y, x)]
    of_two = [negation(property_of("power", z, 2)) for z in (x, minus(x, y), plus(x, y))]
    by_bits = le(*lowest), disjunction(property_of("power", y, 2), conjunction(*of_two))
    large = conjunction(le(times(_SMALL, y), x), *by_bits * binary)
    return disjunction(negation(usual), *small, large)


def _small_cases(term: Term) -> list[tuple[Term, Term]]:
    """Tests, each with the term's value where it holds."""
    x, y = term.args[0], term.args[-1]
    if term.op == "*":
        return [(eq(a, k), times(k, b)) for a, b in ((x, y), (y, x)) for k in range(_SMALL)]
    return [
        (
            conjunction(le(times(k, y), x), lt(x, times(k + 1, y))),
            number(k) if term.op == "//" else minus(x, times(k, y)),
        )
        for k in range(_SMALL if term.op in ("//", "%") else 0)
    ]


def coarsened(formula: Term, hard: Callable[[Term], bool], binary: bool) -> Term:
    """The formula implies the result, which has no `hard` term."""

    def visit(formula: Term, weaker: bool) -> Term:
        if not (found := [term for term in subterms(formula) if hard(term)]):
            return formula
        match formula.op, formula.args:
            case "not", (inner,):
                return negation(visit(inner, not weaker))
            case "and" | "or", parts:
                return rebuilt(formula, [visit(part, weaker) for part in parts])
            case "exists", (body,):
                return exists(bound_by(formula), visit(body, weaker))
            case "==", (rest,) if [rest] == found and rest.op == "%":
                return _divides(rest.args[1], rest.args[0], weaker, binary)
        term = next(t for t in found if not any(map(hard, subterms(*t.args))))
        if not term.free <= formula.free or not term.free:
            return truth(weaker)
        cases = [
            (test, visit(substitute(formula, {term: x}), weaker)) for test, x in _small_cases(term)
        ]
        if weaker:
            return conjunction(*(disjunction(negation(test), then) for test, then in cases))
        return disjunction(*(conjunction(test, then) for test, then in cases))

    return visit(formula, True)
