"""A proved law, in the terms that an argument uses.

A law for nim-values is argued as one for outcomes, with the value as one more coordinate that no
move changes. The position then counts as cold if the law gives it that value.
"""

from collections.abc import Sequence
from functools import cached_property

from grundy.errors import BeyondError
from grundy.laws.conditions import Outcomes, option_value
from grundy.laws.effects import Clause
from grundy.logic.formulas import TRUE, conjunction, eq, le, lt, negation, substitute
from grundy.logic.term import Term
from grundy.reasoning.cases import atoms
from grundy.reasoning.domain import Domain
from grundy.reasoning.examples import Examples
from grundy.reasoning.functions import named
from grundy.reasoning.kinds import Kind, Swap, Target, swaps_of
from grundy.reasoning.literals import Case, Literal


class Claim:
    def __init__(self, domain: Domain, kinds: tuple[Kind, ...], law: Term, values: bool) -> None:
        self.domain, self.kinds, self.position = domain, kinds, domain.position
        self.misere = domain.symbolic.spec.misere
        self.value = named(law) if values else None
        self.label = domain.unused("vuw") if values else ()
        """The variable for a nim-value, if the law gives those."""
        self.coordinates = (*self.position, *self.label)
        self.cold = eq(self.value, *self.label) if self.value else named(law)
        self.context = conjunction(*(le(0, v) for v in self.label))
        self.open = lt(self.label[0], self.value) if self.value else TRUE
        """Where a position that is not cold must have a move to one that is."""

    @cached_property
    def examples(self) -> Examples:
        return self.domain.examples.extended(self.label, 8)

    @cached_property
    def swaps(self) -> tuple[Swap, ...]:
        return swaps_of(self.domain, self.kinds, self.cold, self.context)

    @cached_property
    def atoms(self) -> list[Literal]:
        return atoms(self.cold, self.domain)

    def at(self, formula: Term, target: Sequence[Term]) -> Term:
        return substitute(formula, dict(zip(self.position, target, strict=True)))

    def judged(self, clause: Clause, cold: Term) -> tuple[Term, Term]:
        """When a move surely leaves a loss, and when surely a win, if `cold` is the law."""
        symbolic = self.domain.symbolic
        if self.value:
            same = eq(named(option_value(symbolic, self.value, clause)), *self.label)
            return same, negation(same)
        return Outcomes(symbolic, lambda *target: self.at(cold, target)).of(clause)

    def parts(
        self, targets: tuple[Target, ...], cold: tuple[Case, ...]
    ) -> list[tuple[Target, tuple[Case, ...]]]:
        """What a move leaves, each part with the cases in which it is cold."""
        if self.value and len(targets) > 1:
            raise BeyondError("the nim-sum of several parts")
        if self.value and not targets:
            return [(self.position, ((Literal.among(self.label[0], [0]),),))]
        return [(target, cold) for target in targets]
