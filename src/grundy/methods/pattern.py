"""A pattern with no proof, where nothing else can answer. It answers only if it is trusted."""

import math

from grundy.errors import PatternError
from grundy.laws.question import Question
from grundy.methods import law
from grundy.planning.context import Context
from grundy.planning.hunts import Hunts
from grundy.planning.law_oracles import LawOracle
from grundy.planning.problem import Problem, Proposal, Region, Reply


def _found(context: Context) -> dict[Question, LawOracle | None]:
    return {}


def propose(problem: Problem, context: Context) -> Reply:
    if problem.rival <= law.hopeless(context):
        return "a method with a sure answer is within reach"
    if reason := law.refusal(problem):
        return reason
    hunts, budget, known = context.kept(Hunts), context.budget, context.kept(_found)

    def lookup(values: bool, glance: bool) -> LawOracle | None:
        if not glance and (question := law.question_of(problem, values)) not in known:
            with budget.allowance(law.patience(problem, context)):
                hunts.law(question, True)
            known[question] = hunts.proved(question) or hunts.pattern(question)
        return None if glance else known[question]

    def run() -> object:
        if (found := law.choose(problem, lookup)) is None:
            return None
        if found.proved or context.trust_pattern:
            return law.result(problem, context, found)
        subject = "the nim-values" if found.values else "the P-positions"
        context.pattern = PatternError(
            f"This is too far out for a table, and no law was proved. So far, {subject} fit "
            f"`{found.text}` ({found.method}). To answer from that, add --trust-pattern "
            "(in Python, trust_pattern=True)."
        )
        # With no room for a table, a search may yet end within a time limit.
        if problem.region is Region.FORMULA or (problem.rival == math.inf and budget.granted):
            return None
        raise context.pattern

    return Proposal(run, law.hopeless(context))
