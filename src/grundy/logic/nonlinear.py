"""Multiples and divisors of unknowns, which no procedure decides, by what is surely true of them.

`relaxed` gives a formula that has a model whenever the original has one. So if it has none, that
proves that the original has none. A model of it proves nothing. Variables are never negative.
"""

import itertools
from collections.abc import Iterator

from grundy.logic.arithmetic import from_linear, linear, minus, number, operation, plus, times
from grundy.logic.automata.lowering import natural, numeration_for
from grundy.logic.automata.numeration import BINARY
from grundy.logic.formulas import (
    choice,
    conjunction,
    differ,
    disjunction,
    eq,
    exists,
    le,
    lt,
    negation,
    property_of,
    substitute,
)
from grundy.logic.term import Term, fresh, subterms


def _is_product(term: Term) -> bool:
    return term.op == "*" and term.args[0] is not term.args[1]


def _is_division(term: Term) -> bool:
    return term.op in ("//", "%") and term.args[1].constant is None


def _implies(premise: Term, conclusion: Term) -> Term:
    return disjunction(negation(premise), conclusion)


def _divides(y: Term, x: Term, necessary: bool, binary: bool) -> Term:
    """A condition that is necessary for y to divide x, or else one that is sufficient."""
    usual, small = conjunction(le(0, x), le(1, y)), [eq(x, times(k, y)) for k in range(3)]
    if not necessary:
        mask = eq(operation("&", x, minus(y, 1)), 0)
        by_bits = [conjunction(property_of("power", y, 2), mask)] * binary
        return conjunction(usual, disjunction(*small, eq(y, 1), *by_bits))
    lowest = [operation("&", z, minus(0, z)) for z in (y, x)]
    large = conjunction(le(times(3, y), x), *[le(*lowest)] * binary)
    return _implies(usual, disjunction(*small, large))


def witnesses(t: Term, body: Term) -> Iterator[Term]:
    """The first two values of a loop's counter, and the last two that each of its bounds allows."""
    yield from map(number, (0, 1))
    for part in body.args if body.op == "and" else (body,):
        coefficients, constant = linear(part.args[0]) if part.op == ">=" else ({}, 0)
        having = [term for term in coefficients if t.name in term.free]
        if len(having) != 1 or coefficients.pop(having[0]) != -1:
            continue
        last = rest = from_linear(coefficients, constant)
        if _is_product(having[0]):  # step * (t + c) <= rest
            step, count = sorted(having[0].args, key=lambda arg: t.name in arg.free)
            last = minus(operation("//", rest, step), minus(count, t))
        if t.name not in last.free and (having[0] is t or last is not rest):
            yield from (last, minus(last, 1))


def _weakened(formula: Term, positive: bool, binary: bool) -> Term:
    """Implied by the formula if `positive`, and otherwise implying it."""
    if not any(_is_product(term) or _is_division(term) for term in subterms(formula)):
        return formula
    match formula.op, formula.args:
        case "not", (inner,):
            return negation(_weakened(inner, not positive, binary))
        case "and" | "or", parts:
            join = conjunction if formula.op == "and" else disjunction
            return join(*(_weakened(part, positive, binary) for part in parts))
        case "==", (rest,) if rest.op == "%" and _is_division(rest):
            return _divides(rest.args[1], rest.args[0], positive, binary)
        case "exists", (body,):
            bound = [t for t in subterms(body) if t.op == "var" and t.name in formula.data]
            body = _weakened(body, positive, binary)
            hard = {n for term in subterms(body) if _is_product(term) for n in term.free}
            for t in (t for t in bound if t.name in hard and not positive):
                tries = dict.fromkeys(witnesses(t, body))
                body = disjunction(
                    *(conjunction(le(0, w), substitute(body, {t: w})) for w in tries)
                )
            return exists(bound, body)
    return formula


def _whole_multiples(formula: Term) -> Term:
    """y * (x // y + c) is x - x % y + c * y, wherever y may be divided by."""
    found = {}
    for term in filter(_is_product, subterms(formula)):
        for y, other in itertools.permutations(term.args):
            coefficients, constant = linear(other)
            (q, factor), *more = coefficients.items()
            if not more and q.op == "//" and q.args[1] is y:
                whole = minus(q.args[0], operation("%", *q.args))
                found[term] = plus(times(factor, whole), times(constant, y))
    return substitute(formula, found)


def _outer_terms(term: Term) -> dict[Term, None]:
    """As `subterms`, without the meanings of predicates, whose variables are their own."""
    found, pending = {term: None}, [term]
    while pending:
        new = [arg for arg in pending.pop().args if arg not in found]
        found |= dict.fromkeys(new)
        pending += new
    return found


def _names(formula: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Terms that get a variable in their place, each with facts that its true value meets."""
    bound = {name for term in subterms(formula) if term.op == "exists" for name in term.data}
    terms = [
        term
        for term in _outer_terms(formula)
        if (_is_product(term) or _is_division(term)) and term.free.isdisjoint(bound - formula.free)
    ]
    for x, y in dict.fromkeys(term.args for term in terms if _is_division(term)):
        if natural(y):
            # The variables stand for them only where x is not negative.
            q, r = fresh("quotient"), fresh("remainder")
            cases = [conjunction(eq(q, k), eq(r, minus(x, times(k, y)))) for k in (0, 1)]
            cases.append(conjunction(le(2, q), le(r, minus(x, times(2, y)))))
            facts = _implies(
                conjunction(le(0, x), le(1, y)), conjunction(lt(r, y), disjunction(*cases))
            )
            yield from ((operation("//", x, y), q, facts), (operation("%", x, y), r, facts))
    for term in filter(_is_product, terms):
        if all(map(natural, term.args)):
            p, bounds = fresh("product"), []
            for a, b in itertools.permutations(term.args):
                small = (conjunction(eq(a, k), eq(p, times(k, b))) for k in range(3))
                bounds.append(disjunction(*small, conjunction(le(3, a), le(times(3, b), p))))
            yield term, p, conjunction(*bounds)


def _abstracted(formula: Term) -> Term:
    named = [*_names(formula)]
    new = {term: name for term, name, _ in named}
    links = []
    for (q, name, _), (p, product, _) in itertools.permutations(named, 2):
        if q.op == "//" and p.op == "*" and q.args[1] in p.args:
            (x, y), k = q.args, next(arg for arg in p.args if arg is not q.args[1])
            usual = conjunction(le(0, x), le(1, y))
            links.append(_implies(usual, negation(differ(le(k, name), le(product, x)))))
    for term in [term for term in new if _is_division(term) and not natural(term.args[0])]:
        new[term] = _by_sign(term, new[term])
    return substitute(conjunction(formula, *(facts for _, _, facts in named), *links), new)


def _by_sign(term: Term, name: Term) -> Term:
    """Of a negative number, the quotient is negative and the remainder is not. Both are unknown."""
    unknown = fresh("other")
    return choice(le(0, term.args[0]), name, minus(-1, unknown) if term.op == "//" else unknown)


def relaxed(formula: Term) -> Term:
    binary = numeration_for(formula) == BINARY
    weaker = _whole_multiples(_weakened(formula, True, binary))
    return disjunction(*map(_abstracted, weaker.args if weaker.op == "or" else (weaker,)))
