"""Mending a guess that first goes wrong far beyond any table."""

import contextlib

import numpy as np

from grundy.engines.definition import position_label
from grundy.expr.syntax import MAX_LENGTH
from grundy.laws.attempts import Attempts
from grundy.laws.guess.columns import Candidate
from grundy.laws.guess.periodic import find_period, outcome_formula, value_formula
from grundy.laws.law import Formula, read_law
from grundy.laws.witnesses import mex_by
from grundy.logic.term import value
from grundy.model.convention import Play
from grundy.model.options import targets
from grundy.rules import interpret
from grundy.rules.interpreter import Metered, OutOfStepsError
from grundy.runtime.budget import Budget
from grundy.words import digits

_STRETCH = 400  # Heaps past the flaw, in which a period is sought.
_STEPS, _STEPS_A_MOVE = 5e5, 20
"""For all that stretch of heaps, and for one move by the interpreter."""


def mended(attempts: Attempts, law: Formula, known: int, budget: Budget) -> Formula | None:
    """A formula that is right at the least counterexample too, if that is past what is known."""
    symbolic = attempts.symbolic
    if max(symbolic.constants, default=0) < known or not attempts.judges(law):
        return None
    position = attempts.first_flaw(law)
    if position is None or sum(map(abs, position)) < known:
        return None
    names = symbolic.spec.names
    here = " and ".join(f"{name} == {digits(x)}" for name, x in zip(names, position, strict=True))
    if len(names) == 1 and (onward := _onward(attempts, law, position[0], budget)):
        text = f"({law.text}) if {names[0]} < {digits(position[0])} else {onward}"
    elif law.values:
        text = f"{digits(mex_by(attempts, law, position))} if {here} else {law.text}"
    elif value(read_law(law, symbolic).term, dict(zip(names, position, strict=True))):
        text = f"not ({here}) and ({law.text})"
    else:
        text = f"({here}) or ({law.text})"
    return Formula(text, law.values) if len(text) <= MAX_LENGTH else None


def _onward(attempts: Attempts, law: Formula, heap: int, budget: Budget) -> str | None:
    """A periodic formula for the heaps from this one on, where each has few moves."""
    symbolic, labels = attempts.symbolic, list[int]()
    if symbolic.has("split") or symbolic.has("offer"):
        return None
    (name,), term = symbolic.spec.names, read_law(law, symbolic).term
    play = Play.VALUES if law.values else Play.MISERE if symbolic.spec.misere else Play.OUTCOMES

    def label(other: int) -> int:
        if other >= heap:
            return labels[other - heap]
        return int(value(term, {name: other}) if law.values else not value(term, {name: other}))

    passes = Metered(int(_STEPS))
    with contextlib.suppress(IndexError, OutOfStepsError), budget.allowance(_STEPS):
        for later in range(heap, heap + _STRETCH):
            options: set[int] = set()
            for option in (
                interpret(symbolic.form, [later], passes)
                if value(symbolic.domain, {name: later})
                else ()
            ):
                budget.spend(_STEPS_A_MOVE)
                options.update(label(target[0]) for target in targets(option))
            labels.append(position_label(play, options))
        if period := find_period(np.array(labels), 0, law.values):
            past = Candidate(name) - heap
            found = (value_formula if law.values else outcome_formula)(past, period)
            return found.text if found else None
    return None
