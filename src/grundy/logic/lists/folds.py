"""Terms about one list of natural numbers, whose length is the variable `LENGTH`.

`item(k)` is the entry at place k, and 0 where there is none. A *fold* combines a body over the
places that pass a test. Both speak of the place as `PLACE`, which no fold within them may mention.

| fold | its value, which is 0 if no place passes |
| --- | --- |
| `sum`, `^`, `min`, `max` | of the bodies |
| `nth` | the place that passes after as many others as the body says, which has no `PLACE` |
| `mex` | the least number from 1 on that is none of the bodies |
| `list` | the bodies themselves. It can be evaluated, but is in no formula. |
"""

from collections.abc import Callable

from grundy.errors import BeyondError
from grundy.logic.arithmetic import Operand, from_linear, linear, number, operation, plus, times
from grundy.logic.formulas import (
    FALSE,
    TRUE,
    choice,
    conjunction,
    disjunction,
    eq,
    le,
    lt,
    negation,
    rebuilt,
    substitute,
)
from grundy.logic.term import LENGTH_NAME, PLACE_NAME, Term, make, subterms, variable

PLACE, LENGTH = variable(PLACE_NAME), variable(LENGTH_NAME)
ITEMS = "items."
"""The name of the list. Others of its length hold what a move chooses at each place."""


def item(place: Operand, array: str = ITEMS) -> Term:
    return make("item", (number(place),), (array,))


def is_place(term: Term) -> Term:
    return conjunction(le(0, term), lt(term, LENGTH))


def fold(op: str, test: Term, body: Operand) -> Term:
    always = (le(0, PLACE), lt(PLACE, LENGTH))
    test = conjunction(*(part for part in conjuncts(test) if part not in always))
    if op not in ("list", "mex") and (test is FALSE or (op != "nth" and body in (0, number(0)))):
        return number(0)
    if op == "sum" and test is TRUE and number(body).constant is not None:
        return times(body, LENGTH)
    return make("fold", (test, number(body)), op)


def some(test: Term) -> Term:
    """Whether a place passes the test."""
    for part in conjuncts(test):
        if part.op == "==" and (only := solved(part.args[0])):
            return conjunction(is_place(only), at(test, only))
    if PLACE_NAME not in test.free:
        return conjunction(test, le(1, LENGTH))
    found = fold("max", test, 1)
    return le(1, LENGTH) if found.args[:1] == (TRUE,) else le(1, found)


def every(test: Term) -> Term:
    return negation(some(negation(test)))


def conjuncts(formula: Term) -> tuple[Term, ...]:
    return formula.args if formula.op == "and" else (formula,)


def solved(gap: Term, unknown: Term = PLACE) -> Term | None:
    """The value of the unknown at which a term is 0, if it is the unknown plus or minus others."""
    coefficients, constant = linear(gap)
    factor = coefficients.pop(unknown, 0)
    rest = from_linear(coefficients, constant)
    return times(-factor, rest) if abs(factor) == 1 and unknown.name not in rest.free else None


def at(term: Term, place: Operand) -> Term:
    return substitute(term, {PLACE: number(place)})


def abstracted(term: Term, place: Term) -> Term:
    """The reverse of `at`, for a variable."""
    if any(inner.op == "fold" and place.name in inner.free for inner in subterms(term)):
        raise BeyondError("a pass over the whole list for each of its items")
    return substitute(term, {place: PLACE})


def rewritten(term: Term, rule: Callable[[Term], Term]) -> Term:
    """The rule applied to each part of a term, from the inside out."""
    done: dict[Term, Term] = {}

    def visit(term: Term) -> Term:
        if term not in done:
            done[term] = rule(rebuilt(term, [*map(visit, term.args)]) if term.args else term)
        return done[term]

    return visit(term)


def with_array(term: Term, array: str, entry: Term) -> Term:
    """With a term in `PLACE` for the entries of an array."""
    return rewritten(
        term, lambda t: at(entry, t.args[0]) if t.op == "item" and t.data == (array,) else t
    )


def written_out(term: Term, items: list[Term]) -> Term:
    """About one list, whose items are given, and so with no fold."""

    def entry(term: Term) -> Term:
        if term.op != "item" or PLACE_NAME in term.free:
            return term
        found = number(0)
        for place, given in enumerate(items):
            found = choice(eq(term.args[0], place), given, found)
        return found

    def rule(term: Term) -> Term:
        if term.op != "fold":
            return number(len(items)) if term is LENGTH else entry(term)
        if term.data not in ("sum", "^", "min", "max"):
            raise BeyondError("a search through the list")
        total, seen = number(0), FALSE
        for place in range(len(items)):
            test, body = (rewritten(at(arg, place), entry) for arg in term.args)
            if term.data == "sum":
                total = plus(total, choice(test, body, 0))
            elif term.data == "^":
                total = operation("^", total, choice(test, body, 0))
            else:
                total = choice(test, choice(seen, operation(term.data, total, body), body), total)
                seen = disjunction(seen, test)
        return total

    return rewritten(term, rule)
