"""A law that fits its tables, beside what `solve` can settle beyond them."""

import contextlib

from grundy.engines.box import Box, Point
from grundy.errors import GrundyError
from grundy.expr import Expression
from grundy.laws import steps, witnesses
from grundy.laws.question import Counterexample, Fit, Question
from grundy.model.budget import Budget
from grundy.model.position import Move, Position
from grundy.questions.heaps import Heaps
from grundy.questions.routes import Route
from grundy.questions.settling import Settler, Wish

_SECONDS, _NEXT = 2.0, 100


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
    with contextlib.suppress(GrundyError), budget.portion(_SECONDS) as part:
        settler = Settler(question.play, part, Heaps(question.play), Wish(not question.values))
        for points in (adjacent, *steps.farther(fit.ranges, fit.closed)):
            route: Route | None = None
            for point in (inside := [*filter(box.holds, points)]):
                position = position_of(question, point)
                if route is None:
                    company = [(question.game, own) for p in inside for own in box.state(p)]
                    route = settler.route(position_of(question, max(inside, key=sum)), company)
                answer = route.answer(position) or settler.settle(position)[0]
                label = answer.label if question.values else min(answer.label, 1)
                if question.values and not answer.exact:
                    continue
                if witnesses.claimed(law, question.values, point) != label:
                    found = Counterexample(point, label, answer.method or route.method(), False)
                    with contextlib.suppress(GrundyError):
                        return found, next((choice.move() for choice in answer.choices), None)
                    return found, None
    return None
