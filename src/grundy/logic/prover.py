"""Asking the decision procedures in turn."""

import contextlib
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

from grundy.errors import BeyondError, UndecidedError
from grundy.logic.arithmetic import number
from grundy.logic.automata.algebra import TooLargeError
from grundy.logic.automata.decide import Automata
from grundy.logic.automata.lowering import numeration_for
from grundy.logic.automata.numeration import BINARY, Numeration
from grundy.logic.formulas import conjunction, eq, exists, le, negation, substitute
from grundy.logic.smt import Linear
from grundy.logic.smtlib import Products
from grundy.logic.term import Model, Term, fresh, subterms, value, variable
from grundy.runtime.budget import Budget
from grundy.words import LEMMAS

_OUT_OF_ROOM = "The decision procedures ran out of time or room."
_FIRST_TURN = 2e6
"""Steps for each procedure at a formula. Each later turn has three times as many."""
_SECOND_OPINION = 1.5e5
"""Steps in which the automata may object to Z3, which is enough for most small formulas."""
_HASTY = 7e5
"""Steps for a formula that is likely to be false, or to come up again."""
_RELAXED, _MOST_RELAXED = 6e6, 5e7
"""Steps in the first and last turn at a formula that only stands in for one with products."""


class _Procedure(Protocol):
    name: str

    def find(self, formula: Term, steps: float) -> Model | None: ...


class Prover:
    """Decides formulas. Unless they are `signed`, each must imply that no variable is negative."""

    def __init__(self, budget: Budget, signed: bool, patience: float = math.inf) -> None:
        self.patience = patience
        """The most steps that a procedure gets at one formula."""
        self.used = ""
        """The procedure that gave the last answer."""
        self.budget, self._signed = budget, signed
        self._linear = Linear(budget)
        self._refuted: dict[Term, str] = {}
        self._open: dict[tuple[Term, float], UndecidedError] = {}
        self._automata: dict[Numeration, Automata] = {}

    def hasty(self, wanted: bool) -> contextlib.AbstractContextManager[None]:
        return self.patient(min(self.patience, _HASTY) if wanted else self.patience)

    @contextlib.contextmanager
    def patient(self, steps: float) -> Iterator[None]:
        usual, self.patience = self.patience, steps
        try:
            yield
        finally:
            self.patience = usual

    def automata(self, *formulas: Term) -> Automata:
        if self._signed:
            raise BeyondError("more than linear arithmetic on signed coordinates")
        numeration = numeration_for(*formulas) or BINARY
        if numeration not in self._automata:
            self._automata[numeration] = Automata(numeration, self.budget)
        return self._automata[numeration]

    def find(self, formula: Term) -> Model | None:
        """A model of the formula, or None if it is proved to have none."""
        try:
            return self._decide(formula)
        except BeyondError:
            if self._signed:
                raise
        steps = _RELAXED
        while True:
            try:
                with self.patient(min(self.patience, steps)):
                    return self._relaxed(formula)
            except UndecidedError as error:
                # Z3's work varies with the order of the terms, and a saved proof must still check.
                if isinstance(error, BeyondError) or steps >= min(self.patience, _MOST_RELAXED):
                    raise
            steps *= 3

    def _relaxed(self, formula: Term) -> Model | None:
        from grundy.logic.nonlinear import decide

        by, late = dict[str, None](), False

        def refutes(weaker: Term, products: Products | None) -> bool:
            nonlocal late
            try:
                model = self._decide(weaker) if products is None else self._by_z3(weaker, products)
            except (UndecidedError, TimeoutError) as error:
                self.budget.check()
                late |= not isinstance(error, BeyondError)
                return False
            by[self.used if products is None else self._linear.name] = None
            return model is None

        if (key := (formula, self.patience)) not in self._open:
            try:
                model = decide.find(formula, refutes, self.budget.spend)
            except BeyondError as error:
                self._open[key] = UndecidedError(_OUT_OF_ROOM) if late else error
            else:
                self.used = (" and ".join(by) or self._linear.name) + LEMMAS
                self._refuted |= {formula: self.used} if model is None else {}
                return model
        raise self._open[key]

    def _by_z3(self, formula: Term, products: Products) -> Model | None:
        """The products are left out at first, since Z3 is far surer without them."""
        if (model := self._linear.find(formula, self.patience, ())) is None or not products:
            return model
        with contextlib.suppress(TimeoutError):
            return self._linear.find(formula, self.patience / 2, products)
        return model

    def _decide(self, formula: Term) -> Model | None:
        if formula in self._refuted:
            self.used = self._refuted[formula]
            return None
        makers: list[Callable[[], _Procedure]] = [
            lambda: self._linear,
            lambda: self.automata(formula),
        ]
        steps, too_large = _FIRST_TURN, False
        while True:
            for make in list(makers):
                try:
                    found = (procedure := make()).find(formula, min(steps, self.patience))
                except TimeoutError:
                    self.budget.check()
                except (BeyondError, RecursionError, TooLargeError) as error:
                    makers.remove(make)
                    too_large |= not isinstance(error, BeyondError)
                    if not makers and not too_large:
                        raise
                else:
                    self.used = procedure.name
                    if found is None:
                        self._refuted[formula] = procedure.name
                    return found
            if steps >= self.patience or not makers:
                raise UndecidedError(_OUT_OF_ROOM)
            steps *= 3

    def find_warily(self, formula: Term) -> Model | None:
        """As `find`. Quantifiers are Z3's hardest case, so the automata get a moment to object."""
        found = self.find(formula)
        by_z3 = found is None and self.used == self._linear.name
        if by_z3 and any(term.op == "exists" for term in subterms(formula)):
            with contextlib.suppress(BeyondError, RecursionError, TimeoutError, TooLargeError):
                return self.automata(formula).find(formula, _SECOND_OPINION)
        return found

    def least(self, formula: Term, objectives: Sequence[Term]) -> Model | None:
        """The model with the least objectives, in order. Each must be bounded below."""
        if (best := self.find(formula)) is None:
            return None
        for objective in objectives:
            best = dict.fromkeys(objective.free, 0) | dict(best)
            high = value(objective, best)
            low, step = None, 1
            if high >= 0 and not self._signed:
                low = -1
            while low is None or high - low > 1:
                middle = high - step if low is None else (low + high) // 2 if step > 1 else high - 1
                step *= 2
                if (better := self.find(conjunction(formula, le(objective, middle)))) is None:
                    low = middle
                else:
                    best, high = {**best, **better}, value(objective, {**best, **better})
            formula = conjunction(formula, eq(objective, high))
        return best

    def values(self, formula: Term, terms: Sequence[Term], fixed: Model) -> Iterator[list[int]]:
        """The finitely many values of some terms in the models that extend `fixed`.

        Unless formulas are signed, the terms must not be negative there.
        """
        results = [fresh("result") for _ in terms]
        general = conjunction(formula, *map(eq, results, terms))
        constants = {variable(name): number(known) for name, known in fixed.items()}
        if self._signed or numeration_for(general) is None:
            rest = substitute(general, constants)
            while (model := self.find(rest)) is not None:
                # Which one Z3 comes on first depends on all the terms that were made before.
                model = self._linear.least(rest, [result.name for result in results]) or model
                yield (found := [model[result.name] for result in results])
                rest = conjunction(rest, negation(conjunction(*map(eq, results, found))))
            return
        # One automaton serves every position, and reads this one in time linear in its digits.
        shown = [
            term
            for term in dict.fromkeys(terms)
            if not term.free <= fixed.keys() or any(t.op == "exists" for t in subterms(term))
        ]
        results = [fresh("result") for _ in shown]
        hidden = [variable(name) for name in sorted(formula.free - fixed.keys())]
        general = exists(hidden, conjunction(formula, *map(eq, results, shown)))
        automata = self.automata(general)
        try:
            # With the first term apart, the answers come in its order.
            first, whole = (
                automata.automaton(exists(rest, general), self.patience)
                for rest in (results[1:], ())
            )
        except (TimeoutError, TooLargeError):
            raise UndecidedError("The automaton of the moves is too large.") from None
        for lead in first.completions(fixed):
            for model in whole.completions({**fixed, **lead}):
                known = {
                    t: {**lead, **model}[result.name]
                    for t, result in zip(shown, results, strict=True)
                }
                yield [known[term] if term in known else value(term, fixed) for term in terms]
