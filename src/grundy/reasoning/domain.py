"""The positions that an argument is about, and the provers that answer for them."""

import math
from collections.abc import Iterable

from grundy.errors import BeyondError, UndecidedError
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.arithmetic import number, operation, plus
from grundy.logic.formulas import FALSE, TRUE, conjunction, negation
from grundy.logic.prover import Prover
from grundy.logic.term import Bounds, Model, Term, bounds_of, variable
from grundy.reasoning.examples import Examples
from grundy.reasoning.functions import FUNCTIONS, abstracted, functions_in, named, spelt
from grundy.reasoning.literals import Case, Literal, all_of, conjuncts, literal_of, merged
from grundy.runtime.budget import Budget

_PATIENCE = 2e6
"""Steps for a procedure at one formula. A harder one is no step for a person."""
_FAR = 30  # Examples are drawn around larger constants.


class Domain:
    def __init__(self, symbolic: SymbolicGame, budget: Budget) -> None:
        self.symbolic, self.budget = symbolic, budget
        self.position = symbolic.position
        self.formula = named(symbolic.domain)
        self._prover = Prover(budget, symbolic.spec.signed, _PATIENCE)
        self._linear = Prover(budget, True, _PATIENCE)
        limits = merged(filter(None, map(literal_of, conjuncts(self.formula))))
        self._bounds = {
            limit.term: tuple(None if math.isinf(end) else int(end) for end in ends)
            for limit in limits
            if limit.spans and (ends := (limit.spans[0][0], limit.spans[-1][1]))
        }
        marks = [x for x in dict.fromkeys([symbolic.largest, *symbolic.constants]) if x > _FAR]
        spec = symbolic.spec
        everything = Examples.drawn(spec.names, marks[:8], spec.signed, budget.spend)
        self.examples = everything.where(self.formula)
        if not self.examples.count:
            raise BeyondError("positions that are hard to come by")

    def unused(self, letters: str, count: int = 1) -> tuple[Term, ...]:
        """Variables whose names are no coordinates."""
        names = (*letters, *(letters[0] * n for n in range(2, len(self.position) + count + 2)))
        return tuple(variable(n) for n in names if n not in self.symbolic.spec.names)[:count]

    def bounds(self, term: Term) -> Bounds:
        if term in self._bounds:
            low, high = self._bounds[term]
            return low, high
        if term.op in FUNCTIONS:
            lows = (self.bounds(x)[0] for x in term.args if term.op == "nim_sum")
            return 0 if all(low is not None and low >= 0 for low in lows) else None, None
        return bounds_of(term.op, [*map(self.bounds, term.args)], term.data)

    def counterexample(self, violation: Term) -> Model | None:
        """The least, so that nothing depends on which one a prover comes on first."""
        formula = spelt(conjunction(self.formula, violation))
        if formula is FALSE or self._prover.find(formula) is None:
            return None
        variables = [variable(name) for name in sorted(formula.free)]
        total = plus(*(operation("abs", x) for x in variables))
        signed = self.symbolic.spec.signed
        return self._prover.least(formula, [total if signed else plus(*variables), *variables])

    def covers(self, region: Term) -> bool:
        """Whether all that meets a condition is a position."""
        return self._prover.find(spelt(conjunction(region, negation(self.formula)))) is None

    def evident(self, hypothesis: Term, conclusion: Term) -> bool:
        """Whether it follows by linear arithmetic, with nothing known of the functions."""
        violation = conjunction(self.formula, hypothesis, negation(conclusion))
        if violation is FALSE:
            return True
        try:
            if functions_in(violation):
                return self._linear.find(abstracted(violation)) is None
            return self._prover.find(violation) is None
        except BeyondError:
            raise
        except UndecidedError:
            self.budget.check()
            return False

    def clipped(self, literal: Literal) -> Literal:
        """The same on positions. It names no value that its term lacks, and no needless bound."""
        least, most = self.bounds(literal.term)
        low, high = -math.inf if least is None else least, math.inf if most is None else most
        inside = (literal & Literal.of(literal.term, [(low, high)])).spans
        if literal.term.op == "nim_sum":
            zero = Literal.among(literal.term, [0])
            return zero if inside == zero.spans else ~zero if inside == ((1, high),) else literal
        if not inside:
            return literal
        around = len(inside) > 1 and (inside[0][0], inside[-1][1]) == (low, high)
        spans = (
            (
                -math.inf if a == low and (a < b or around) else a,
                math.inf if b == high and (a < b or around) else b,
            )
            for a, b in inside
        )
        return Literal.of(literal.term, spans)

    def tidied(self, literals: Iterable[Literal], examples: Examples, given: Term = TRUE) -> Case:
        """Fewer and plainer literals that mean the same where `given` holds."""
        case = [self.clipped(literal) for literal in merged(literals)]
        fixed = {
            x.term: number(x.value) for x in case if x.term.op == "var" and x.value is not None
        }
        plainer = (
            x if x.term in fixed or not (new := literal_of(x.substituted(fixed))) else new
            for x in case
        )
        case = [self.clipped(literal) for literal in merged(plainer)]
        for literal in sorted(case, key=lambda x: (x.value is not None, -x.size)):
            others = [other for other in case if other is not literal]
            known = conjunction(given, all_of(others))
            likely = not examples.mask(known) & ~examples.mask(literal.formula)
            if likely and self.evident(known, literal.formula):
                case = others
        return self.in_order(case)

    def in_order(self, literals: Iterable[Literal]) -> Case:
        """Those about one coordinate first, as the coordinates come."""

        def place(literal: Literal) -> tuple[int, list[int]]:
            free = literal.term.free
            return len(free), [i for i, x in enumerate(self.position) if x.name in free]

        return tuple(sorted(literals, key=place))
