"""The functions that people reason with, in place of the bit operations that compute them."""

import functools

from grundy.logic.arithmetic import linear, minus, operation, plus, quotient, remainder, times
from grundy.logic.formulas import (
    choice,
    conjunction,
    disjunction,
    eq,
    exists,
    le,
    property_of,
    rebuilt,
    substitute,
)
from grundy.logic.python import python
from grundy.logic.term import Term, subterms, variable

FUNCTIONS = ("low", "twos", "high", "scaled", "nim_sum", "digits", "bit_count")
"""An argument knows of these only what its lemmas say."""
POWERS_OF_TWO = (1, 2)


def low(x: Term) -> Term:
    return operation("low", x)


def high(x: Term, data: tuple[int, int] = POWERS_OF_TWO) -> Term:
    return operation("high", x, data=data)


def scaled(x: Term, data: tuple[int, int] = POWERS_OF_TWO) -> Term:
    return property_of("scaled", x, data)


def nim_sum(*terms: Term) -> Term:
    return operation("nim_sum", *terms)


def functions_in(*terms: Term) -> list[Term]:
    """In an order that depends on the terms alone."""
    return [term for term in subterms(*terms) if term.op in FUNCTIONS]


def named(term: Term) -> Term:
    """The same, on numbers that are not negative, with functions for its idioms."""

    @functools.cache
    def of(term: Term) -> Term:
        if not term.args or term.op in ("exists", "holds"):
            return term
        return _named(rebuilt(term, [*map(of, term.args)]))

    return of(term)


def _named(term: Term) -> Term:
    x = term.args[0] if term.args else term
    match term.op:
        case "&":
            for a, b in (term.args, term.args[::-1]):
                if b is minus(0, a) and next(iter(linear(a)[0].values())) > 0:
                    return low(a)
                if b is minus(a, 1):
                    return minus(a, low(a))
        case "^":
            return nim_sum(*term.args)
        case "digits" if x.op == "low" and term.data == 2:
            return choice(eq(x.args[0], 0), 0, plus(operation("twos", x.args[0]), 1))
        case "above":
            return choice(eq(x, 0), 1, times(term.data, high(x, (1, term.data))))
        case "power":
            return scaled(x, (1, term.data))
        case "==" | ">=":
            return _comparison(term) or term
    return term


def _comparison(formula: Term) -> Term | None:
    gap, compare = formula.args[0], eq if formula.op == "==" else le
    coefficients, constant = linear(gap)
    first, last = next(iter(coefficients)), next(reversed(coefficients))
    opposite = sorted(coefficients.values()) == [-1, 1]
    lengths = opposite and first.op == last.op == "digits" and first.data == last.data
    if lengths and constant in (0, -(compare is le)):
        tops = {length: high(length.args[0], (1, length.data)) for length in coefficients}
        return substitute(formula, tops)
    if compare is le:
        return None
    if gap.op == "nim_sum" and len(gap.args) == 2:
        return eq(*gap.args)
    if first.op == "bit_count" and gap is minus(first, 1):
        return scaled(first.args[0])
    for term, factor in coefficients.items():
        if term.op == "low" and factor % 2:
            x, whole = term.args[0], times(abs(factor), term)
            if formula is eq(x, whole):
                return disjunction(eq(x, 0), scaled(x, (abs(factor), 2)))
    return None


def spelt_once(term: Term) -> Term:
    """A function in the provers' own operators. Any other term is left as it is."""
    x = term.args[0] if term.args else term
    match term.op:
        case "low":
            return operation("&", x, minus(0, x))
        case "twos":
            return choice(eq(x, 0), 0, minus(operation("digits", spelt_once(low(x)), data=2), 1))
        case "nim_sum":
            return functools.reduce(functools.partial(operation, "^"), term.args)
        case "high":
            scale, base = term.data
            return times(scale, quotient(operation("above", quotient(x, scale), data=base), base))
        case "scaled":
            scale, base = term.data
            power = property_of("power", quotient(x, scale), base)
            return conjunction(eq(remainder(x, scale), 0), power)
    return term


def spelt(term: Term) -> Term:
    @functools.cache
    def of(term: Term) -> Term:
        if term.op == "exists":
            return exists(map(variable, term.data), of(term.args[0]))
        if not term.args:
            return term
        return spelt_once(rebuilt(term, [*map(of, term.args)]))

    return of(term)


def as_python(term: Term) -> str:
    return python(spelt(term))


def abstracted(formula: Term) -> Term:
    """With a variable for each function's value, which leaves linear arithmetic."""
    names: dict[Term, Term] = {}
    for term in functions_in(formula):
        name = variable(f"{term.op}.{len(names)}")
        names[term] = le(1, name) if term.op == "scaled" else name
    counts = (le(0, name) for term, name in names.items() if term.op != "scaled" and _natural(term))
    return conjunction(substitute(formula, names), *counts)


def _natural(term: Term) -> bool:
    return term.op != "nim_sum"


def size(term: Term) -> int:
    """About how many symbols a reader takes in."""
    if term.op == "sum":
        weights = sum(abs(c) > 1 for c in term.data[0]) + 2 * bool(term.data[1])
        return max(1, sum(size(arg) + 1 for arg in term.args) + weights - 1)
    return 1 + sum(map(size, term.args))
