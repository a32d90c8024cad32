"""A law that fits its tables, beside what `solve` can settle beyond them."""

import contextlib

from grundy.answers.solvers import Solver
from grundy.engines.box import Box, Point
from grundy.errors import GrundyError
from grundy.expr import Expression
from grundy.laws import steps, witnesses
from grundy.laws.question import Counterexample, Fit, Question
from grundy.model.game import Position
from grundy.model.move import Move
from grundy.plan import Planner
from grundy.planning.problem import Want
from grundy.runtime.budget import Budget

_STEPS, _NEXT = 2e6, 100
"""For all the positions; and those just past the table, where a guess most often fails."""
_STEPS_A_SIZE = 1e5
"""For the start of a table, which its engine does not count."""


def position_of(question: Question, point: Point) -> Position:
    width = len(point) // question.summands
    starts = range(0, len(point), width)
    return Position(tuple(question.game.part(point[i : i + width]) for i in starts))


def first_failure(
    question: Question, fit: Fit, budget: Budget
) -> tuple[Counterexample, Move | None] | None:
    """With a winning move there, if it has one."""
    box = Box((question.game,) * question.summands, (), (*filter(None, [question.where]),))
    law = question.term(Expression(fit.law.text))
    *others, last = fit.ranges
    adjacent = [(*(span[-1] for span in others), last.stop + i) for i in range(_NEXT)]
    with contextlib.suppress(GrundyError), budget.allowance(_STEPS):
        context = Planner(question.play, budget)
        want = Want.EITHER if question.values else Want.OUTCOME
        context.checking = True
        for points in (adjacent, *steps.farther(fit.ranges, fit.closed)):
            budget.spend(_STEPS_A_SIZE)
            solver: Solver | None = None
            for point in (inside := [*filter(box.holds, points)]):
                position = position_of(question, point)
                if solver is None:
                    company = [(question.game, at) for p in inside for at in box.state(p)]
                    solver = context.solver(
                        position_of(question, max(inside, key=sum)), want, company=company
                    )
                if not (answer := solver.answer(position)):
                    budget.spend(_STEPS_A_SIZE)
                    answer = context.solver(position, want).answer(position)
                assert answer
                label = answer.label if question.values else min(answer.label, 1)
                if question.values and not answer.exact:
                    continue
                if witnesses.claimed(law, question.values, point) != label:
                    found = Counterexample(point, label, answer.method or solver.method(), False)
                    with contextlib.suppress(GrundyError):
                        return found, next((choice.move() for choice in answer.choices), None)
                    return found, None
    return None
