"""A far position of a game for points, by a proved formula for the score."""

import contextlib
from collections.abc import Iterator
from typing import Any

from grundy.answers.verdicts import method_of
from grundy.engines.definition import option_label
from grundy.engines.oracle import Oracle
from grundy.errors import GrundyError
from grundy.expr import Expression
from grundy.laws.law import Formula
from grundy.laws.question import Question
from grundy.laws.scores import ScoreSearch
from grundy.methods import law
from grundy.model.convention import Play
from grundy.model.metering import metered
from grundy.model.options import Option, targets
from grundy.planning.context import Context
from grundy.planning.problem import Problem, Proposal, Reply
from grundy.runtime.budget import Budget

_SEARCH_STEPS, _SCAN_STEPS, _STEPS_AN_OPTION = 1e7, 2e6, 8


class ByScoreLaw(Oracle):
    values, kind, method = False, "law", ""

    def __init__(self, question: Question, formula: Formula, method: str, budget: Budget) -> None:
        self._game, self._budget, self.method = question.game, budget, method
        self._score = question.term(Expression(formula.text))

    def label(self, *position: Any) -> int:
        return int(self._score(position))

    def options(self, label: int, *position: Any) -> Iterator[Option | None]:
        found, complete = list[Option](), False
        with self._budget.allowance(_SCAN_STEPS):
            for option in metered(self._game, position, self._budget.spend):
                self._budget.spend(_STEPS_AN_OPTION)
                scores = [self.label(*target) for target in targets(option)]
                found += [option] * (option_label(self._game, Play.SCORES, option, scores) == label)
            complete = True
        yield from [*found, *[None] * (not complete)]


def propose(problem: Problem, context: Context) -> Reply:
    if reason := law.refusal(problem):
        return reason
    question, budget = law.question_of(problem, True), context.budget

    def run() -> ByScoreLaw | None:
        search = ScoreSearch(question, None, budget)
        with contextlib.suppress(GrundyError):  # An error may lie where play never comes.
            search.run()
        budget.check()
        if not (proof := search.findings.proof):
            return None
        assert isinstance(proof.law, Formula)
        method = f"proved law ({method_of(proof, search.findings.checked)})"
        return ByScoreLaw(question, proof.law, method, budget)

    return Proposal(run, _SEARCH_STEPS, _SEARCH_STEPS)
