"""Conditions on rules for lists, and their proof."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from grundy.errors import UndecidedError
from grundy.list_rules.rules import ListRules
from grundy.logic.arithmetic import number
from grundy.logic.formulas import FALSE, conjunction, disjunction, negation, substitute
from grundy.logic.term import Model, Term
from grundy.runtime.budget import Budget

PROVER = "Z3 with lemmas on folds"
_STEPS_A_CALL = 2e6


class ListCondition(NamedTuple):
    says: str
    violation: Term


class OpenError(UndecidedError):
    """A condition was not proved. The model may hint at where it fails."""

    def __init__(self, says: str, model: Model) -> None:
        super().__init__(f"it was not shown that {says}")
        self.model = model


def require(rules: ListRules, conditions: Iterable[ListCondition], budget: Budget) -> list[str]:
    """What they say. Raises `UndecidedError` unless all hold."""
    letters, steps = len(rules.spec.alphabet) or None, list[str]()
    turns = rules.spec.turns
    cases = [{rules.position.scalars[0]: number(turn)} for turn in turns.span] if turns else [{}]
    for (says, violation), case in ((x, case) for x in conditions for case in cases):
        formula = substitute(conjunction(rules.domain, violation), case)
        if formula is not FALSE and (key := (require, formula, letters)) not in budget.facts:
            from grundy.logic.lists import decide

            if (model := decide.find(formula, letters, budget, _STEPS_A_CALL)) is not None:
                raise OpenError(says, model)
            budget.facts[key] = True
        steps.append(says)
    return [*dict.fromkeys(steps)]


def rules_hold(rules: ListRules, closed: bool = True) -> Iterator[ListCondition]:
    """Unless `closed`, it is left open whether a pile may become negative."""
    for failure in rules.failures:
        yield ListCondition("the rules raise no error", failure.guard)
    for kind in rules.kinds if closed or rules.spec.where else ():
        inside, fails = rules.contains(kind.target, conjunction(rules.domain, kind.guard))
        outside = disjunction(fails, negation(inside))
        yield ListCondition("every move stays in the game", conjunction(kind.guard, outside))
