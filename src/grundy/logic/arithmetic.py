"""Building integer terms in a normal form, so that the procedures meet few shapes."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from grundy.logic.term import MEANINGS, Term, make

Operand = Term | int


def number(value: Operand) -> Term:
    return value if isinstance(value, Term) else make("sum", (), ((), int(value)))


def linear(term: Term) -> tuple[dict[Term, int], int]:
    """A term's coefficients and constant."""
    if term.op == "sum":
        return dict(zip(term.args, term.data[0], strict=True)), term.data[1]
    return {term: 1}, 0


def _place(term: Term) -> tuple[bool, str, int]:
    return term.op != "var", term.name if term.op == "var" else "", term.serial


def from_linear(coefficients: Mapping[Term, int], constant: int = 0) -> Term:
    args = tuple(sorted((arg for arg, c in coefficients.items() if c), key=_place))
    if len(args) == 1 and coefficients[args[0]] == 1 and not constant:
        return args[0]
    return make("sum", args, (tuple(coefficients[arg] for arg in args), constant))


def combination(pairs: Iterable[tuple[int, Operand]], constant: int = 0) -> Term:
    total: dict[Term, int] = {}
    for factor, term in pairs:
        coefficients, offset = linear(number(term))
        constant += factor * offset
        for arg, c in coefficients.items():
            total[arg] = total.get(arg, 0) + factor * c
    return from_linear(total, constant)


def plus(*terms: Operand) -> Term:
    return combination((1, term) for term in terms)


def minus(left: Operand, right: Operand) -> Term:
    return combination([(1, left), (-1, right)])


def primitive(term: Term) -> tuple[int, Term]:
    """A term that is not constant, as a factor times one with a positive first coefficient."""
    coefficients, constant = linear(term)
    factor = math.gcd(constant, *coefficients.values())
    factor *= 1 if next(iter(coefficients.values())) > 0 else -1
    return factor, from_linear(
        {a: c // factor for a, c in coefficients.items()}, constant // factor
    )


def times(left: Operand, right: Operand) -> Term:
    left, right = number(left), number(right)
    for factor, other in ((left, right), (right, left)):
        if factor.constant is not None:
            return combination([(factor.constant, other)])
    (a, left), (b, right) = primitive(left), primitive(right)
    return times(a * b, make("*", tuple(sorted((left, right), key=_place))))


def quotient(term: Term, divisor: Operand) -> Term:
    by = (divisor := number(divisor)).constant
    if not by or term.constant is not None:
        return _folded("//", (term, divisor))
    if by < 0:
        return quotient(minus(0, term), -by)
    coefficients, constant = linear(term)
    if (common := math.gcd(by, *coefficients.values())) > 1 or by == 1:
        reduced = from_linear({a: c // common for a, c in coefficients.items()}, constant // common)
        return reduced if common == by else quotient(reduced, by // common)
    whole = constant // by if constant >= 0 else -(-constant // by)
    return plus(make("//", (minus(term, whole * by), divisor)), whole)


def remainder(term: Term, modulus: Operand) -> Term:
    by = (modulus := number(modulus)).constant
    if not by or term.constant is not None:
        return _folded("%", (term, modulus))
    if by < 0:
        return minus(0, remainder(minus(0, term), -by))
    coefficients, constant = linear(term)
    inner = [
        (c, arg.args[0] if arg.op == "%" and _multiple(arg.args[1], by) else arg)
        for arg, c in coefficients.items()
    ]
    coefficients, constant = linear(combination(inner, constant))

    def nearest(c: int) -> int:
        return (c + (by - 1) // 2) % by - (by - 1) // 2

    rest = from_linear({arg: nearest(c) for arg, c in coefficients.items()}, nearest(constant))
    low, high = rest.bounds
    if low is not None and high is not None and low // by == high // by:
        return minus(rest, low // by * by)
    return make("%", (rest, modulus))


def _multiple(term: Term, of: int) -> bool:
    return bool(term.constant) and (term.constant or 0) % of == 0


def raised(base: Term, exponent: Term) -> Term:
    if exponent.constant in (0, 1, 2):
        return (number(1), base, times(base, base))[exponent.constant or 0]
    coefficients, offset = linear(exponent)
    if (radix := base.constant or 0) > 1 and len(coefficients) == 1 and abs(offset) <= 4096:
        ((count, factor),) = coefficients.items()
        if count.op == "digits" and count.data == radix and factor == 1:
            above = operation("above", count.args[0], data=radix)
            return times(radix**offset, above) if offset >= 0 else quotient(above, radix**-offset)
    low, high = exponent.bounds
    if radix and low is not None and high is not None and 0 <= low < high <= 64:
        return make("lookup", (exponent,), tuple(radix**power for power in range(high + 1)))
    return _folded("**", (base, exponent))


def _folded(op: str, args: tuple[Term, ...], data: Any = None) -> Term:
    known = [arg.constant for arg in args]
    if op in ("//", "%") and known[1] == 0:
        return number(0)
    if None in known:
        return make(op, args, data)
    return number(MEANINGS[op](*known, *(() if data is None else (data,))))


def operation(op: str, *operands: Operand, data: Any = None) -> Term:
    """Any integer operator but `sum` and `if`."""
    args = tuple(map(number, operands))
    match op, args:
        case "*", (left, right):
            return times(left, right)
        case "//", (left, right):
            return quotient(left, right)
        case "%", (left, right):
            return remainder(left, right)
        case "**", (left, right):
            return raised(left, right)
        case "nim_sum", _:
            counts = Counter(x for arg in args for x in (arg.args if arg.op == op else (arg,)))
            odd = (x for x, count in counts.items() if count % 2 and x.constant != 0)
            if len(args := tuple(sorted(odd, key=_place))) == 1:
                return args[0]
        case "above", (only,) if only.op == "var" and only.data[1] == data:
            return times(data, only)
        case "abs", (only,) if only.constant is None:
            factor, inner = primitive(only)
            return times(abs(factor), inner if at_least(inner, 0) else make("abs", (inner,)))
        case "min" | "max", (left, right):
            for low, high in (args, args[::-1]):
                if at_least(minus(high, low), 0):
                    return low if op == "min" else high
                if high.op in ("min", "max") and low in high.args:
                    return high if high.op == op else low
        case "&" | "|" | "^", (left, right):
            if left is right:
                return number(0) if op == "^" else left
            for other, mask in (args, args[::-1]):
                if mask.constant is not None and other.constant is None:
                    both = _masked(other, mask.constant)
                    spent = {"|": -1, "^": -2}.get(op)
                    return combination([(1, other), (1, mask), (spent, both)]) if spent else both
    if op in ("min", "max", "&", "|", "^", "gcd"):
        args = tuple(sorted(args, key=_place))
    return _folded(op, args, data)


def at_least(term: Term, least: int) -> bool:
    return term.bounds[0] is not None and term.bounds[0] >= least


def _masked(term: Term, mask: int) -> Term:
    """`term & mask`, by remainders: one pair for each run of ones."""
    if mask < 0:
        return minus(term, _masked(term, ~mask))
    edges = mask ^ (mask << 1)
    places = (place for place in range(edges.bit_length()) if edges >> place & 1)
    return combination((1 - 2 * (mask >> p & 1), remainder(term, 1 << p)) for p in places)
