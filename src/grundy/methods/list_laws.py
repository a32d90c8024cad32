"""The ways to a law for any number of piles, or for every word."""

import math
from dataclasses import replace

from grundy.certificates.lists import value_of_part
from grundy.certificates.theorem import PeriodProof, SumOfParts, Theorem
from grundy.errors import GrundyError, UndecidedError
from grundy.laws.law import Formula
from grundy.laws.question import Question
from grundy.list_laws import takes
from grundy.list_laws.regular import Learner, Regular
from grundy.list_rules.reading import tables_of
from grundy.logic.prover import Prover
from grundy.model.convention import Play
from grundy.planning.context import Context
from grundy.planning.hunts import Hunt
from grundy.planning.list_hunts import ListHunts
from grundy.planning.problem import Problem, Proposal, Region, Reply, Want
from grundy.results.verdict import Verdict

_FIRST_TURNS = {"parts": 8e6, "induction": 3e5, "automaton": 1e6}
_PART_STEPS, _AUTOMATON_STEPS = 2.5e7, 1e7
_UNREAD = "the rules cannot be read for any length"


def by_parts(problem: Problem, context: Context) -> Reply:
    hunt, budget = context.kept(ListHunts).of(problem.game), context.budget
    if not (parts := hunt.parts):
        return "the list is no sum of piles, runs or heads" if hunt.rules else _UNREAD
    question = Question(parts.game(), 1, parts.names, Play.VALUES, True)

    def run() -> Theorem | None:
        with budget.trying(math.inf):
            if fitting := next(
                (x for x in takes.candidates(parts) if x.holds(parts, Prover(budget, False))), None
            ):
                return hunt.verified(SumOfParts(fitting))
        reason = (
            f"The position is a sum of its {parts.words}, but no formula for their nim-values "
            "was proved."
        )
        hunt.note(reason)
        found, obstacles = None, context.obstacles[:]
        try:
            found = context.answer(context.problem(Region.EVERYTHING, question=question))
        except GrundyError:
            budget.check()
        finally:
            context.obstacles = obstacles
        if not (inner := _theorem(found)):
            return None
        hunt.notes.remove(reason)
        return hunt.verified(SumOfParts(inner))

    return Proposal(run, _PART_STEPS, _FIRST_TURNS["parts"])


def _theorem(found: object) -> Theorem | None:
    theorem = found.theorem if isinstance(found, Hunt) else None
    if isinstance(found, Verdict) and (theorem := found._theorem):
        proof = theorem.proof
        if found.law and isinstance(proof, PeriodProof):
            theorem = replace(theorem, proof=replace(proof, claim=Formula(found.law, True)))
    return theorem if theorem and value_of_part(theorem) else None


def by_induction(problem: Problem, context: Context) -> Reply:
    hunt = context.kept(ListHunts).of(problem.game)
    if problem.want is Want.VALUE:
        return "it finds who wins, and no nim-values"

    def run() -> Theorem | None:
        with context.budget.uninterrupted():
            found = hunt.prove(problem.guess) if problem.guess else None
        return found or hunt.by_induction()

    return Proposal(run, math.inf, _FIRST_TURNS["induction"])


def by_automaton(problem: Problem, context: Context) -> Reply:
    hunt, budget = context.kept(ListHunts).of(problem.game), context.budget
    if problem.want is Want.VALUE:
        return "it finds who wins, and no nim-values"
    if not (hunt.rules and (found := tables_of(hunt.rules, budget))):
        return "the moves are not rewrites of a few neighbouring letters" if hunt.rules else _UNREAD
    rewrites = [rewrite for table in found[0] for rewrite in table.rewrites]
    learner = Learner(rewrites, len(hunt.spec.alphabet), hunt.spec.misere, budget)

    def run() -> Theorem | None:
        try:
            with budget.uninterrupted():
                ranking = hunt.inductions.ranking
            automaton = learner.learn()
        except UndecidedError as error:
            budget.check()
            hunt.note(f"No automaton was proved, since {str(error).removesuffix('.')}.")
            return None
        with budget.uninterrupted():
            return hunt.verified(Regular(automaton, ranking))

    return Proposal(run, _AUTOMATON_STEPS, _FIRST_TURNS["automaton"])
