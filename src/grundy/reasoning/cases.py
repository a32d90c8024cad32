"""A formula as a few cases, each of a few literals."""

import math
from collections.abc import Iterator
from functools import reduce

from grundy.errors import BeyondError
from grundy.logic.arithmetic import minus, number
from grundy.logic.formulas import TRUE, conjunction, differ, le, lookup_by_cases, substitute
from grundy.logic.term import Term, subterms, variable
from grundy.reasoning.domain import Domain
from grundy.reasoning.examples import Examples, Mask
from grundy.reasoning.functions import size
from grundy.reasoning.literals import Case, Literal, all_of, any_of, cells, literal_of

MOST_CASES = 12
_MOST_ATOMS = 600  # Each choice in a term doubles them.
_MOST_REPAIRS = 25
_NARROW = 4
"""A coordinate with so few values is clearer case by case than inside a formula."""
_STEPS_AN_ATOM = 300
_EXTREMES = ("min", "max", "abs")


def atoms(formula: Term, domain: Domain, extremes: bool = False) -> list[Literal]:
    """Literals that decide a formula. With `extremes`, none has a `min`, `max` or `abs`."""
    found: dict[Literal, None] = {}
    pending = [formula]
    for part in pending:
        domain.budget.spend(_STEPS_AN_ATOM)
        if len(pending) > _MOST_ATOMS:
            raise BeyondError("a formula with too many cases")
        inner = part.args if part.op in ("and", "or", "not") else None
        inner = inner if inner is not None else tuple(_by_cases(part, domain, extremes))
        pending += [arg for arg in dict.fromkeys(inner) if arg not in pending]
        if not inner and part.free:
            if not (literal := literal_of(part)):
                raise BeyondError("a loop in a condition")
            found[literal] = None
    return [*found]


def _by_cases(atom: Term, domain: Domain, extremes: bool) -> Iterator[Term]:
    """The test of one choice in an atom, and the atom with each arm. Nothing, if it has none."""
    inside = [*subterms(*atom.args)]
    nested = {"min", "max"} <= {term.op for term in inside}
    for term in inside[::-1]:
        tests, arms = [], []
        low, high = domain.bounds(term)
        if term.op == "if":
            tests, arms = [term.args[0]], [*term.args[1:]]
        elif term.op == "lookup":
            arms = [lookup_by_cases(term)]
        elif term.op in _EXTREMES and (extremes or nested):
            arms = [*term.args] if term.op != "abs" else [term.args[0], minus(0, term.args[0])]
            tests = [le(*arms), le(*arms[::-1])]
        elif term.op == "var" and len(atom.free) > 1 and low is not None and high is not None:
            arms = [*map(number, range(low, high + 1))] if high - low < _NARROW else []
            tests = [le(term, arm) for arm in arms]
        if arms:
            yield from (*tests, *(substitute(atom, {term: arm}) for arm in arms))
            return


def cases_of(
    formula: Term, domain: Domain, context: Term = TRUE, extremes: bool = False
) -> tuple[Case, ...]:
    """They are proved to agree with the formula wherever the context holds."""
    by_term: dict[Term, list[Literal]] = {}
    for atom in atoms(formula, domain, extremes):
        by_term.setdefault(atom.term, []).append(atom)
    parts = [cells(by_term[term]) for term in sorted(by_term, key=size, reverse=True)]
    others = [
        variable(x) for x in sorted((formula.free | context.free) - {*domain.examples.columns})
    ]
    examples = domain.examples.extended(others, domain.symbolic.largest + 2)
    examples = examples.some([conjunction(context, formula), context], 1500)
    for _ in range(_MOST_REPAIRS):
        cases = _fitted(examples, examples.mask(formula), parts, domain, context)
        wrong = conjunction(context, differ(any_of(cases), formula))
        if (model := domain.counterexample(wrong)) is None:
            return cases
        examples = examples.plus([model])
    raise BeyondError("a formula with too many cases")


def _fitted(
    examples: Examples, wanted: Mask, parts: list[list[Literal]], domain: Domain, context: Term
) -> tuple[Case, ...]:
    cases: dict[Case, Mask] = {}
    left = wanted
    while left:
        if len(cases) > 2 * MOST_CASES:
            raise BeyondError("a formula with too many cases")
        seed = 1 << left.bit_length() - 1  # The largest example is the least special.
        case = domain.tidied(_widened(seed, examples, wanted, parts, domain), examples, context)
        cases[case] = examples.mask(all_of(case))
        left &= ~cases[case] & ~seed
    for case in sorted(cases, key=lambda case: cases[case].bit_count()):
        others = (mask for other, mask in cases.items() if other is not case)
        if not cases[case] & ~reduce(int.__or__, others, 0):
            del cases[case]
    if len(cases) > MOST_CASES:
        raise BeyondError("a formula with too many cases")
    found, covered = [], 0
    for case in sorted(cases, key=lambda case: (len(case), cases[case] & -cases[case])):
        # Remainders that a simpler case has already are left out.
        own = cases[case] & ~covered
        new = (Literal.among(x.term, examples.seen(x.term, own)) if x.modulus else x for x in case)
        found.append(tuple(new) if own and covered & cases[case] else case)
        covered |= cases[case]
    return tuple(found)


def _widened(
    seed: Mask, examples: Examples, wanted: Mask, parts: list[list[Literal]], domain: Domain
) -> Case:
    """A case around one example that takes in as many others as it can, and none unwanted."""
    masks = {cell: examples.mask(cell.formula) for part in parts for cell in part}
    chosen = {i: [c for c in part if masks[c] & seed] for i, part in enumerate(parts)}

    def held(index: int) -> Mask:
        return sum(masks[cell] for cell in chosen[index])

    def others(index: int) -> Mask:
        return reduce(int.__and__, (held(i) for i in chosen if i != index), examples.every)

    changed = True
    while changed:
        domain.budget.spend(len(masks) * len(chosen))
        changed = False
        for index in chosen:
            room = others(index)
            for cell in parts[index]:
                gain = room & masks[cell]
                if gain and not gain & ~wanted and cell not in chosen[index]:
                    chosen[index].append(cell)
                    changed = True
        # Equations say most, so they are the last to go.
        for index in sorted(chosen, key=lambda i: _joined(chosen[i]).value is not None):
            if not changed and not others(index) & ~wanted:
                del chosen[index]
                changed = True
    case = [_joined(chosen[index]) for index in reversed(chosen)]
    mask = examples.mask(all_of(case))
    return tuple(_tightened(literal, examples.seen(literal.term, mask)) for literal in case)


def _joined(part: list[Literal]) -> Literal:
    return reduce(Literal.__or__, part)


def _tightened(literal: Literal, seen: list[int]) -> Literal:
    """An odd number from 4 on is one from 5 on."""
    low = literal.spans[0][0]
    if literal.term.op != "var" or not 1 < low < seen[0] <= low + _NARROW:
        return literal
    return literal & Literal.of(literal.term, [(seen[0], math.inf)])
