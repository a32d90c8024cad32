"""Building formulas in a normal form, and substituting into them."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from grundy.logic.arithmetic import (
    Operand,
    combination,
    from_linear,
    linear,
    minus,
    number,
    operation,
    remainder,
)
from grundy.logic.term import MEANINGS, Term, make

TRUE, FALSE = make("and"), make("or")


def truth(value: object) -> Term:
    return TRUE if value else FALSE


def le(left: Operand, right: Operand) -> Term:
    coefficients, constant = linear(gap := minus(right, left))
    low, high = gap.bounds
    if (low is not None and low >= 0) or (high is not None and high < 0):
        return truth(low is not None and low >= 0)
    if (decided := _by_its_test(">=", coefficients, constant)) is not None:
        return decided
    common = math.gcd(*coefficients.values())
    first, *others = coefficients
    if not others and first.op == "*" and first.args[0] is first.args[1]:
        size, limit = operation("abs", first.args[0]), abs(constant // common)
        return lt(math.isqrt(limit - 1), size) if constant < 0 else le(size, math.isqrt(limit))
    reduced = from_linear({a: c // common for a, c in coefficients.items()}, constant // common)
    return make(">=", (reduced,))


def lt(left: Operand, right: Operand) -> Term:
    return le(left, minus(right, 1))


def eq(left: Operand, right: Operand) -> Term:
    coefficients, constant = linear(gap := minus(left, right))
    low, high = gap.bounds
    if not coefficients or (low or 0) > 0 or (high or 0) < 0:
        return truth(not coefficients and not constant)
    if (decided := _by_its_test("==", coefficients, constant)) is not None:
        return decided
    first, *others = coefficients
    common = math.gcd(*coefficients.values()) * (1 if coefficients[first] > 0 else -1)
    if constant % common:
        return FALSE
    if not others and first.op == "*" and first.args[0] is first.args[1]:
        root = math.isqrt(square := -constant // common)
        return eq(operation("abs", first.args[0]), root) if root * root == square else FALSE
    if not others and first.op == "%" and (modulus := first.args[1].constant):
        inner, offset = linear(first.args[0])
        sign = 1 if next(iter(inner.values())) > 0 else -1
        if offset or sign < 0:
            plain = remainder(from_linear({a: sign * c for a, c in inner.items()}), modulus)
            return eq(plain, sign * (-constant // common - offset) % modulus)
    reduced = from_linear({a: c // common for a, c in coefficients.items()}, constant // common)
    return make("==", (reduced,))


def _by_its_test(op: str, coefficients: dict[Term, int], constant: int) -> Term | None:
    """A comparison of a choice between two constants, which is how rules keep truth values."""
    if len(coefficients) == 1:
        ((term, factor),) = coefficients.items()
        if term.op == "if" and None not in (arms := [arm.constant for arm in term.args[1:]]):
            then, otherwise = (truth(MEANINGS[op](factor * (a or 0) + constant)) for a in arms)
            return either(term.args[0], then, otherwise)
    return None


def negation(formula: Term) -> Term:
    if formula.op == "not":
        return formula.args[0]
    if formula.op == ">=":
        return lt(formula.args[0], 0)
    return truth(formula is FALSE) if formula in (TRUE, FALSE) else make("not", (formula,))


def conjunction(*formulas: Term) -> Term:
    return _joined("and", formulas)


def disjunction(*formulas: Term) -> Term:
    return _joined("or", formulas)


def _joined(op: str, formulas: Iterable[Term]) -> Term:
    decisive = truth(op == "or")
    kept: dict[Any, Term] = {}
    for formula in formulas:
        for part in formula.args if formula.op == op else (formula,):
            if part is decisive:
                return decisive
            if part.op != ">=":
                kept[part] = part
                continue
            # Of two bounds on the same side of the same term, one says it all.
            coefficients, constant = linear(part.args[0])
            rival = kept.setdefault(key := tuple(coefficients.items()), part)
            if (constant < linear(rival.args[0])[1]) == (op == "and"):
                kept[key] = part
    for key, part in kept.items():
        if part.op == "not" and part.args[0] in kept:
            return decisive
        if part.op == ">=" and (opposite := kept.get(tuple((a, -c) for a, c in key))):
            overlap = linear(part.args[0])[1] + linear(opposite.args[0])[1]
            if overlap < 0 if op == "and" else overlap >= -1:
                return decisive
    parts = tuple(kept.values())
    return parts[0] if len(parts) == 1 else make(op, parts)


def either(test: Term, then: Term, otherwise: Term) -> Term:
    """The formula `then` where the test holds, and `otherwise` elsewhere."""
    if then is otherwise:
        return then
    return disjunction(conjunction(test, then), conjunction(negation(test), otherwise))


def differ(left: Term, right: Term) -> Term:
    return either(left, negation(right), right)


def choice(test: Term, then: Operand, otherwise: Operand) -> Term:
    """As `either`, for integer terms."""
    then, otherwise = number(then), number(otherwise)
    if test in (TRUE, FALSE) or then is otherwise:
        return then if test is TRUE else otherwise
    return make("if", (test, then, otherwise))


def property_of(op: str, term: Term, data: Any = None) -> Term:
    """A `member`, `power`, `scaled` or `fibonacci` formula."""
    if term.constant is not None:
        return truth(MEANINGS[op](term.constant, *(() if data is None else (data,))))
    if op == "member" and len(data) < 3:
        return disjunction(*(eq(term, member) for member in sorted(data)))
    return make(op, (term,), data)


def exists(variables: Iterable[Term], formula: Term) -> Term:
    """Some values of the variables, which are not negative, make the formula true."""
    return _exists(tuple(v.name for v in variables), formula)


def _exists(names: tuple[str, ...], formula: Term) -> Term:
    if not (names := tuple(name for name in names if name in formula.free)):
        return formula
    if formula.op == "or":
        return disjunction(*(_exists(names, part) for part in formula.args))
    if formula.op == "and" and (apart := [p for p in formula.args if p.free.isdisjoint(names)]):
        rest = conjunction(*(part for part in formula.args if part not in apart))
        return conjunction(*apart, _exists(names, rest))
    return make("exists", (formula,), names)


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """The term with these variables, or larger terms, replaced wherever they are free."""
    done = dict(replacements)
    names = frozenset[str]().union(*(old.free for old in replacements))

    def visit(term: Term) -> Term:
        if term not in done:
            if term.op == "var" or term.free.isdisjoint(names):
                return term
            if term.op == "exists":
                inner = {a: b for a, b in replacements.items() if a.free.isdisjoint(term.data)}
                assert all(new.free.isdisjoint(term.data) for new in inner.values())
                done[term] = _exists(term.data, substitute(term.args[0], inner))
            else:
                done[term] = rebuilt(term, [*map(visit, term.args)])
        return done[term]

    return visit(term)


def rebuilt(term: Term, args: list[Term]) -> Term:
    """The same operator on other arguments."""
    match term.op:
        case "sum":
            return combination(zip(term.data[0], args, strict=True), term.data[1])
        case "if":
            return choice(*args)
        case ">=":
            return le(0, args[0])
        case "==":
            return eq(args[0], 0)
        case "not":
            return negation(args[0])
        case "and" | "or":
            return _joined(term.op, args)
        case "member" | "power" | "fibonacci" | "scaled":
            return property_of(term.op, args[0], term.data)
        case "holds" | "item" | "fold":
            return make(term.op, tuple(args), term.data)
    return operation(term.op, *args, data=term.data)


def by_cases(term: Term, most: int) -> Term | None:
    """A product or the like as a choice, if an operand that makes it hard has few values."""
    for place in (0, 1) if term.op in ("*", "&", "|", "^") else (len(term.args) - 1,):
        operand = term.args[place]
        low, high = operand.bounds
        if low is None or high is None or operand.constant is not None:
            continue
        cases = (
            sorted(set(operand.data))
            if operand.op == "lookup"
            else range(low, min(high, low + most) + 1)
        )
        if len(cases) > most:
            continue
        result = None
        for case in cases:
            args = (*term.args[:place], number(case), *term.args[place + 1 :])
            arm = operation(term.op, *args, data=term.data)
            result = arm if result is None else choice(eq(operand, case), arm, result)
        return result
    return None


def lookup_by_cases(term: Term) -> Term:
    """An item of a table, as a choice among its values."""
    places: dict[int, set[int]] = {}
    for place, item in enumerate(term.data):
        places.setdefault(item, set()).add(place)

    def among(items: list[int]) -> Term:
        if len(items) == 1:
            return number(items[0])
        low, high = items[: len(items) // 2], items[len(items) // 2 :]
        test = property_of("member", term.args[0], frozenset().union(*map(places.__getitem__, low)))
        return choice(test, among(low), among(high))

    return among(sorted(places))
