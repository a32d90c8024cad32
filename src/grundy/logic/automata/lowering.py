"""Rewriting terms into those that have automata. Variables here are never negative."""

import math
from typing import NamedTuple

from grundy.errors import BeyondError
from grundy.logic.arithmetic import at_least, linear, minus, operation, plus, remainder, times
from grundy.logic.automata.numeration import BINARY, ZECKENDORF, Numeration
from grundy.logic.formulas import by_cases, choice, eq, le, lookup_by_cases
from grundy.logic.smtlib import describe
from grundy.logic.term import MEANINGS, Term, make, subterms

COUNTS = ("digits", "bit_count")
_MOST_DIGITS = 9  # With more, four tracks have too many symbols.
_MOST_CASES = 65  # The shifts of a word, from 0 to 64.


def numeration_for(*formulas: Term) -> Numeration | None:
    """The numeration that these formulas need, if they need one."""
    needed = set()
    for term in subterms(*formulas):
        if term.op in ("&", "|", "^", "bit_count"):
            needed.add(BINARY)
        elif term.op in ("digits", "above", "power"):
            needed.add(Numeration((term.data,)))
        elif term.op == "isqrt" and (root := surd(term.args[0])):
            needed.add(root.numeration)
        elif term.op in ("isqrt", "shift", "fibonacci"):
            needed.add(ZECKENDORF)
        elif term.op == "holds" and not isinstance(term.data.meaning, Term):
            needed.add(term.data.meaning.numeration)
    if len(needed) > 1:
        raise BeyondError(" together with ".join(sorted(map(str, needed))))
    return needed.pop() if needed else None


def natural(term: Term) -> bool:
    """Whether a term is plainly never negative."""
    if term.op == "var" or term.op.startswith("natural") or at_least(term, 0):
        return True
    if term.op == "sum":
        coefficients, constant = linear(term)
        least = constant + sum(c for arg, c in coefficients.items() if at_least(arg, 1))
        return least >= 0 and all(c > 0 and natural(arg) for arg, c in coefficients.items())
    if term.op in ("max", "&"):
        return any(map(natural, term.args))
    return term.op in ("min", "|", "^", "//") and all(map(natural, term.args))


def is_power(term: Term, base: int) -> bool:
    """Whether a term is a power of the base wherever it may be divided by."""
    coefficients, constant = linear(term)
    if constant or len(coefficients) != 1:
        return False
    ((inner, factor),) = coefficients.items()
    if inner.op == "//" and MEANINGS["power"](inner.args[1].constant or 0, base):
        return factor == 1 and is_power(inner.args[0], base)
    whole = (inner.op == "above" and inner.data == base) or (
        inner.op == "var" and inner.data[1] == base
    )
    return whole and MEANINGS["power"](factor, base)


class Surd(NamedTuple):
    """`x * (scale * r - offset) / divisor`, where r > 1 and r * r == a * r + 1."""

    x: Term
    a: int
    scale: int
    offset: int
    divisor: int

    @property
    def numeration(self) -> Numeration:
        return Numeration((self.a, 1))


def surd(term: Term) -> Surd | None:
    """The square root of `c * x**2`, or of `c * x**2 // k`, where some such r serves."""
    k = (term.args[1].constant or 0) if term.op == "//" else 1
    coefficients, constant = linear(term.args[0] if term.op == "//" else term)
    if constant or len(coefficients) != 1 or k < 1:
        return None
    ((square, c),) = coefficients.items()
    if square.op != "*" or square.args[0] is not square.args[1] or c < 1:
        return None
    for a in range(1, _MOST_DIGITS):
        # The root of c / k is (2 r - a) * root / (k * (a*a + 4)).
        if (root := math.isqrt(product := c * k * (a * a + 4))) ** 2 == product:
            factors = 2 * root, a * root, k * (a * a + 4)
            x, common = operation("abs", square.args[0]), math.gcd(*factors)
            return Surd(x, a, *(factor // common for factor in factors))
    return None


def lowered(term: Term, numeration: Numeration) -> Term:
    """An equal term that is nearer to a choice among `natural` operators on natural arguments."""

    def flip(x: Term) -> Term:
        return minus(-1, x)

    def by_sign(x: Term, otherwise: Term, then: Term) -> Term:
        return then if natural(x) else choice(le(0, x), then, otherwise)

    def raw(op: str, *args: Term) -> Term:
        return make(f"natural {op}", args)

    x, y = term.args[0], term.args[-1]
    match term.op:
        case "min":
            return choice(le(x, y), x, y)
        case "max":
            return choice(le(x, y), y, x)
        case "abs":
            return by_sign(x, minus(0, x), x)
        case "lookup":
            return lookup_by_cases(term)
        case "//" if y.constant:
            return by_sign(x, flip(raw("//", flip(x), y)), raw("//", x, y))
        case "%" if is_power(y, numeration.base) and numeration.positional:
            return by_sign(x, plus(y, flip(raw("%", flip(x), y))), raw("%", x, y))
        case "^":
            same, other = raw("^", x, y), flip(raw("^", x, flip(y)))
            if_negative = by_sign(y, raw("^", flip(x), flip(y)), flip(raw("^", flip(x), y)))
            return by_sign(x, if_negative, by_sign(y, other, same))
        case "&":
            only_y, only_x = minus(y, raw("&", flip(x), y)), minus(x, raw("&", x, flip(y)))
            if_negative = by_sign(y, flip(raw("|", flip(x), flip(y))), only_y)
            return by_sign(x, if_negative, by_sign(y, only_x, raw("&", x, y)))
        case "|" if natural(x) and natural(y):
            return raw("|", x, y)
        case "|":
            return flip(make("&", (flip(x), flip(y))))
        case "above":
            return raw("above", operation("abs", x))
        case "shift":
            return raw("shift", operation("max", x, 0))
        case "isqrt" if root := surd(x):
            # For n > 0, n * r rounds down to a more than n - 1 with a zero appended.
            shifted = raw("shift", minus(times(root.scale, root.x), 1))
            whole = plus(shifted, root.a, times(-root.offset, root.x))
            return choice(eq(root.x, 0), 0, operation("//", whole, root.divisor))
    if term.op not in COUNTS and (cases := by_cases(term, _MOST_CASES)):
        return cases
    raise BeyondError("a count of digits as a number" if term.op in COUNTS else describe(term))


def digit_at(term: Term, numeration: Numeration) -> Term | None:
    """`(x // p) % base`, for a power p of the base, as a choice by x's remainders."""
    inner, base = term.args[0], numeration.base
    if inner.op != "//" or term.args[1].constant != base or not numeration.positional:
        return None
    x, place = inner.args
    if place.constant is not None or not is_power(place, base) or place.op == "//":
        return None
    low = remainder(x, times(base, place))
    return plus(*(choice(le(times(d, place), low), 1, 0) for d in range(1, base)))


def without_counts(op: str, coefficients: dict[Term, int], constant: int) -> Term | None:
    """A comparison of two lengths, as one of the powers above them."""
    if len(coefficients) != 2 or sorted(coefficients.values()) != [-1, 1] or abs(constant) > 8:
        return None
    if any(term.op != "digits" for term in coefficients):
        return None
    low, high = sorted(coefficients, key=coefficients.__getitem__)
    sides = [
        times(term.data ** max(power, 0), operation("above", term.args[0], data=term.data))
        for term, power in ((low, -constant), (high, constant))
    ]
    return (le if op == ">=" else eq)(*sides)
