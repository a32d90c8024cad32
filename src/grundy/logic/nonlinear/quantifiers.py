"""A formula in cases, each with no quantifier but "for all", and the same models."""

import functools
from collections.abc import Callable, Iterator

from grundy.logic.arithmetic import linear, number
from grundy.logic.formulas import (
    conjunction,
    disjunction,
    either,
    exists,
    le,
    negation,
    rebuilt,
    substitute,
)
from grundy.logic.term import Term, fresh, subterms

_MOST_WRITTEN_OUT, _MOST_CASES = 300, 40


def bound_by(quantified: Term) -> list[Term]:
    found = {t.name: t for t in subterms(quantified.args[0]) if t.op == "var"}
    return [found[name] for name in quantified.data]


def parts_of(formula: Term, op: str) -> tuple[Term, ...]:
    return formula.args if formula.op == op else (formula,)


def _has_quantifier(term: Term) -> bool:
    return any(inner.op == "exists" for inner in subterms(term))


def _written_out(quantified: Term) -> Term | None:
    """If a constant bounds one of its variables."""
    body, variables = quantified.args[0], bound_by(quantified)
    for part in parts_of(body, "and"):
        coefficients, last = linear(part.args[0]) if part.op == ">=" else ({}, 0)
        for x in variables:
            if coefficients == {x: -1} and last < _MOST_WRITTEN_OUT:
                cases = (substitute(body, {x: number(k)}) for k in range(last + 1))
                return exists(variables, disjunction(*cases))
    return None


def inlined(formula: Term, hard: Callable[[Term], bool] = lambda _: True) -> Term:
    """With a predicate's formula in its place, if that has a quantifier or a `hard` term."""

    def needed(meaning: Term) -> bool:
        return any(term.op == "exists" or hard(term) for term in subterms(meaning))

    @functools.cache
    def visit(term: Term) -> Term:
        args = [*map(visit, term.args)]
        meaning = term.data.meaning if term.op == "holds" else None
        if isinstance(meaning, Term) and needed(meaning):
            return substitute(visit(meaning), dict(zip(term.data.parameters, args, strict=True)))
        if term.op == "exists":
            return exists(bound_by(term), args[0])
        return term if args == [*term.args] else rebuilt(term, args)

    return visit(formula)


def opened(formula: Term, positive: bool = True) -> Term:
    """Or of its negation. "For all" is `not exists`, and the other variables are made free."""
    if not _has_quantifier(formula):
        return formula if positive else negation(formula)
    match formula.op:
        case "not":
            return opened(formula.args[0], not positive)
        case "and" | "or":
            join = conjunction if (formula.op == "and") == positive else disjunction
            return join(*(opened(part, positive) for part in formula.args))
        case "exists" if cases := _written_out(formula):
            return opened(cases, positive)
        case "exists" if positive:
            new = {x: fresh("some", x.data[1]) for x in bound_by(formula)}
            body = opened(substitute(formula.args[0], new))
            return conjunction(*(le(0, x) for x in new.values()), body)
        case "exists":
            return negation(formula)
    choice = _first_choice(formula)
    arms = (
        substitute(formula, {choice: arm}) if choice.free else formula for arm in choice.args[1:]
    )
    return opened(either(choice.args[0], *arms), positive)


def _first_choice(term: Term) -> Term:
    if term.op == "if" and _has_quantifier(term.args[0]):
        return term
    return _first_choice(next(filter(_has_quantifier, term.args)))


def cases_of(formula: Term) -> Iterator[Term]:
    for case in parts_of(formula, "or"):
        parts = parts_of(case, "and")
        forks = [part for part in parts if part.op == "or"]
        if len(forks) == 1 and len(forks[0].args) <= _MOST_CASES and _has_quantifier(forks[0]):
            rest = [part for part in parts if part is not forks[0]]
            yield from (conjunction(*rest, arm) for arm in forks[0].args)
        else:
            yield case


def with_universals(formula: Term, change: Callable[[Term], Term]) -> Term:
    """Of an opened formula. Each `not exists` becomes what `change` makes of the `exists`."""
    if formula.op == "not" and formula.args[0].op == "exists":
        return change(formula.args[0])
    if formula.op in ("and", "or"):
        return rebuilt(formula, [with_universals(part, change) for part in formula.args])
    return formula
