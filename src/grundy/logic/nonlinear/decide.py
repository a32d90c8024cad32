"""Showing that a formula with products has no model, or finding a small one."""

import contextlib
import functools
from collections.abc import Callable, Iterator

from grundy.errors import BeyondError, UndecidedError
from grundy.logic.arithmetic import number
from grundy.logic.automata import lowering
from grundy.logic.automata.numeration import BINARY
from grundy.logic.formulas import FALSE, TRUE, by_cases, substitute
from grundy.logic.nonlinear import examples
from grundy.logic.nonlinear.coarse import coarsened
from grundy.logic.nonlinear.facts import Relaxation
from grundy.logic.nonlinear.quantifiers import cases_of, inlined, opened, parts_of
from grundy.logic.nonlinear.witnesses import Instances
from grundy.logic.smtlib import Products, describe
from grundy.logic.term import Model, Term, subterms
from grundy.runtime.budget import Spend

Refuter = Callable[[Term, Products | None], bool]
"""Whether a formula has no model. With products it is for Z3, and without for any procedure."""
_FEW_CASES, _DEEPEST, _TRIED = 12, 4, 3
_OF_AUTOMATA = ("&", "|", "^", "bit_count", "digits", "above", "power", "shift", "fibonacci")


def is_hard(term: Term) -> bool:
    """For Z3."""
    if term.op in ("//", "%") and term.args[1].constant:
        return False
    nonlinear = term.op in ("*", "//", "%", "**", "gcd", "isqrt", *_OF_AUTOMATA)
    return nonlinear and (term.op != "*" or not by_cases(term, _FEW_CASES))


def _is_automaton(term: Term) -> bool:
    return term.op == "holds" and not isinstance(term.data.meaning, Term)


def _read_by_automata(formula: Term) -> list[Term]:
    own = (t for t in subterms(formula) if t.op in _OF_AUTOMATA or _is_automaton(t))
    roots = (t for t in subterms(formula) if t.op == "isqrt" and lowering.surd(t.args[0]))
    return [*own, *roots]


def _for_automata(formula: Term) -> Callable[[Term], bool] | None:
    """What is hard for the automata, if the formula has terms that only they read."""
    own = _read_by_automata(formula)
    roots = [term for term in own if term.op == "isqrt"]
    with contextlib.suppress(BeyondError):
        numeration = lowering.numeration_for(*own)
        if numeration and numeration.base <= 4:

            def hard(term: Term) -> bool:
                if term.op == "isqrt":
                    return not lowering.surd(term.args[0])
                if term.op == "%" and lowering.is_power(term.args[1], numeration.base):
                    return False
                square = term.op == "*" and term.args[0] is term.args[1] and bool(roots)
                return is_hard(term) and term.op not in _OF_AUTOMATA and not square

            return hard
    return None


def _model(formula: Term, rows: examples.Rows) -> Model | None:
    """A row at which the formula is true, exactly."""
    variables = [t for t in subterms(formula) if t.op == "var" and t.name in formula.free]
    for row in sorted(zip(*(x.tolist() for x in rows.values()), strict=True), key=sum)[:_TRIED]:
        model = dict(zip(rows, row, strict=True))
        with contextlib.suppress(BeyondError):
            if (
                opened(substitute(inlined(formula), {x: number(model[x.name]) for x in variables}))
                is TRUE
            ):
                return model
    return None


class _FoundError(Exception):
    def __init__(self, model: Model) -> None:
        self.model = model


def _relaxations(
    formula: Term, hard: Callable[[Term], bool], frugal: bool, spend: Spend, depth: int = 0
) -> Iterator[Relaxation]:
    """If the formula has a model, so has one of these."""

    @functools.cache
    def has_hard(term: Term) -> bool:
        return any(map(hard, subterms(term)))

    for case in cases_of(opened(formula)):
        instances = Instances(case, has_hard, spend)
        if instances.left and not depth and (model := _model(case, instances.left)):
            raise _FoundError(model)
        if instances.chosen and depth > _DEEPEST:
            raise BeyondError("loops within loops")
        if instances.chosen:
            yield from _relaxations(instances.weaker(), hard, frugal, spend, depth + 1)
        elif case is not FALSE:
            yield Relaxation(case, hard, frugal)


def find(formula: Term, refutes: Refuter, spend: Spend) -> Model | None:
    """None if it is proved to have no model. Raises `BeyondError` if that stays open."""
    if automata := _for_automata(formula):
        binary = lowering.numeration_for(*_read_by_automata(formula)) == BINARY
        weaker = coarsened(inlined(formula, automata), automata, binary)
        if all(refutes(part, None) for part in parts_of(weaker, "or")):
            return None
    for hard in (*filter(None, [automata]), is_hard):
        whole = inlined(formula, hard)
        try:
            with contextlib.suppress(UndecidedError):
                each = [*_relaxations(whole, hard, hard is automata, spend)]
                if all(refutes(x.formula, None if hard is automata else x.products) for x in each):
                    return None
        except _FoundError as found:
            return {name: found.model.get(name, 0) for name in formula.free}
    raise BeyondError(describe(next(filter(automata or is_hard, subterms(formula)), formula)))
