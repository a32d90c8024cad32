"""Positions that show a claim to be false, or the rules to be faulty."""

import contextlib
import math
from collections.abc import Sequence
from dataclasses import replace

from grundy.engines.box import BoxExpression, Point
from grundy.errors import EndlessError, InputError, MemoryLimitError, RulesError, UndecidedError
from grundy.laws import conditions
from grundy.laws.attempts import Attempts
from grundy.laws.law import Formula, Law, read_law
from grundy.laws.moves import label_by
from grundy.laws.question import Counterexample, Question
from grundy.laws.sample import Sample, Sampler
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.arithmetic import number
from grundy.logic.formulas import conjunction, eq, le, negation, substitute
from grundy.logic.term import fresh
from grundy.model.metering import metered
from grundy.rules.endless import require_end_of_moves
from grundy.runtime.budget import Budget
from grundy.words import cut, show

_MOST_CELLS = 30_000_000  # Python evaluates the claim at each.
_TABLE = "a table"
_TABLE_STEPS = 3e7
"""For showing that no counterexample is smaller. That is half of a usual search."""
_STEPS_A_POSITION = 2
"""For evaluating a claim."""
_FAULT_STEPS = 2e6
"""For rules to raise their error, after which they are taken never to finish."""


def claimed(law: BoxExpression, values: bool, position: Point) -> int:
    """The label that a law gives a position."""
    result = law(position)
    if not values:
        return int(not result)
    if not isinstance(result, int):
        raise InputError(f"`{cut(law.expression.text)}` is {show(result)}, which is no nim-value.")
    return result


def first_mismatch(
    question: Question, law: BoxExpression, sample: Sample, budget: Budget
) -> Counterexample | None:
    for position, label in sample.ascending():
        budget.spend(_STEPS_A_POSITION)
        if claimed(law, question.values, position) != (label if question.values else min(label, 1)):
            return Counterexample(position, label, _TABLE, least=False)
    return None


def _within(
    question: Question, sampler: Sampler, size: int, budget: Budget
) -> Counterexample | None:
    """The least counterexample among all positions up to a size, if a table can hold them."""
    assert question.claim
    ranges = sampler.below(size)
    if math.prod(span.stop - span.start for span in ranges) > _MOST_CELLS:
        return None
    with contextlib.suppress(MemoryLimitError), budget.allowance(_TABLE_STEPS):
        found = first_mismatch(
            question, question.claim, sampler.table(ranges, budget, size), budget
        )
        return found and replace(found, least=True)
    return None


def least_by_table(
    question: Question, sampler: Sampler, sample: Sample, found: Counterexample, budget: Budget
) -> Counterexample | None:
    """A box may lack a position with a smaller sum than its own least counterexample."""
    size = sum(map(abs, found.position))
    pairs = zip(sampler.below(size), sample.ranges, strict=True)
    if all(held.start <= needed.start and needed.stop <= held.stop for needed, held in pairs):
        return replace(found, least=True)
    return _within(question, sampler, size, budget)


def from_induction(
    question: Question, attempts: Attempts, sampler: Sampler, flaw: Point, budget: Budget
) -> Counterexample | None:
    """A counterexample to a claim that is not inductive.

    If the induction fails at a position and at none that play can reach from it, the claim is right
    at its options and so wrong at the position. Where moves lower the sum, the least flaw is such.
    """
    claim = question.claimed
    assert claim
    first = None
    with contextlib.suppress(UndecidedError):
        first = attempts.first_flaw(claim)
        if first and attempts.judges(claim) and attempts.lowers_sum():
            return _at_flaw(question, attempts, claim, first, least=True)
    if found := _within(question, sampler, sum(map(abs, first or flaw)), budget):
        return found
    with contextlib.suppress(UndecidedError):
        if first and attempts.judges(claim) and (lowest := attempts.lowest_flaw(claim)):
            return _at_flaw(question, attempts, claim, lowest, least=False)
    return None


def _at_flaw(
    question: Question, attempts: Attempts, claim: Formula, position: Point, least: bool
) -> Counterexample:
    assert question.claim
    label = claimed(question.claim, question.values, position)
    label = mex_by(attempts, claim, position) if claim.values else 1 - label
    return Counterexample(position, label, "the first flaw in its induction", least, claim)


def mex_by(attempts: Attempts, law: Formula, position: Point) -> int:
    """A position's nim-value, by a law for those of its options."""
    symbolic, value = attempts.symbolic, fresh("value")
    term = read_law(law, symbolic).term
    reached = conditions.some_move(
        symbolic, lambda c: eq(conditions.option_value(symbolic, term, c), value)
    )
    here = substitute(reached, dict(zip(symbolic.position, map(number, position), strict=True)))
    model = attempts.prover.least(conjunction(le(0, value), negation(here)), [value])
    assert model is not None
    return model[value.name]


def from_law(question: Question, attempts: Attempts, law: Law, position: Point) -> Counterexample:
    """A position where a claim and a proved law disagree."""
    assert question.claim
    claimed(question.claim, question.values, position)  # It may have no value there.
    label = label_by(attempts.symbolic, law, position, attempts.prover)
    return Counterexample(position, label, "a proved law", True, law)


def raise_fault(
    question: Question, symbolic: SymbolicGame, position: Sequence[int], budget: Budget
) -> None:
    """Raise the error that the rules make at a position, in the words of every other question.

    It returns if the generator makes none.
    """
    game, width = question.game, symbolic.spec.width
    parts = [tuple(position[start : start + width]) for start in range(0, len(position), width)]
    try:
        for origin in parts:
            require_end_of_moves(game, origin, budget)
    except EndlessError as error:  # For a proof, it is a fault like any other.
        raise RulesError(str(error)) from None
    with budget.allowance(_FAULT_STEPS):
        for origin in parts:
            for option in metered(game, origin, budget.spend):
                game.admit_option(origin, option)
        return
    raise RulesError(
        f"At {game.show(tuple(position))}, the rules of {game!r} raise an error, never finish, or "
        "make a move that leaves the game."
    )
