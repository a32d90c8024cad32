"""A law that is guessed from tables and then proved."""

import functools
import math
from collections.abc import Callable

from grundy.laws.question import Question
from grundy.laws.spec import names_of
from grundy.model.convention import Play
from grundy.planning import costs
from grundy.planning.codes import Codes
from grundy.planning.context import Context
from grundy.planning.counting import ONE_BY_ONE, Counting
from grundy.planning.hunts import Hunt, Hunts
from grundy.planning.law_oracles import LawOracle
from grundy.planning.problem import Problem, Proposal, Region, Reply, Want
from grundy.shortcuts.terms import BoxTerms

_TURN, _TURN_OF_PROVE = 4e6, 3e5
"""Most laws take less than the first. `prove` shares evenly with the search for a period."""
_BESIDE_A_PERIOD = 5e6
"""Who wins may have a law though the values have no period, but a short one if any."""
_WORTH_A_LAW = 1e7
"""For a box. A table has the values too, so it is preferred for longer than at one position."""
_HOPELESS = 6e8
"""With no time limit, a table that would take longer is not begun where a pattern fits."""
_SHARE_OF_THE_LIMIT = 0.6
"""The rest is for a table, or for an answer from a pattern."""
_GLANCE_TABLES, _GLANCE_STEPS = 2, 1.5e7
"""For a law of nim-values, where that of the outcomes will do."""
_MOST_COORDINATES = 8
"""With more, the first table is too narrow to show anything."""

_NO_LAW = "No law was proved either."

Lookup = Callable[[bool, bool], LawOracle | None]
"""From whether it is for nim-values, and whether it is worth only a glance."""


def hopeless(context: Context) -> float:
    return context.budget.granted or _HOPELESS


def patience(problem: Problem, context: Context) -> float:
    granted = context.budget.granted
    most = costs.PATIENCE if granted is None else _SHARE_OF_THE_LIMIT * granted
    return min(most, _BESIDE_A_PERIOD) if problem.game in context.kept(Codes).oracles else most


def question_of(problem: Problem, values: bool) -> Question:
    summands = len(problem.pieces) if problem.summed else 1
    names = names_of(problem.game, problem.width, summands)
    return Question(problem.game, summands, names, problem.play, values)


def refusal(problem: Problem) -> str | None:
    box, pieces = problem.box, problem.pieces
    if any(game is not problem.game or len(at) != problem.width for game, at in pieces):
        return "the sum is of several games"
    if not 0 < problem.width * (len(pieces) if problem.summed else 1) <= _MOST_COORDINATES:
        return f"there are more than {_MOST_COORDINATES} coordinates"
    if not all(type(x) is int for _, at in pieces for x in at):
        return "the positions are not whole numbers"
    large = box and problem.region is Region.BOX and box.volume > ONE_BY_ONE
    if box and large and (problem.keep or not BoxTerms.of(box)):
        return "there are too many positions to visit"
    return None


def propose(problem: Problem, context: Context) -> Reply:
    hunts, budget = context.kept(Hunts), context.budget
    if problem.question:
        hunt = hunts.hunt(problem.question, patterns=True, best=True)
        return Proposal(lambda: _settled(hunt), math.inf, _TURN_OF_PROVE)
    if problem.box and problem.rival <= _WORTH_A_LAW:
        return "a table is quick, and has the nim-values too"
    if reason := refusal(problem):
        return reason
    patterns = problem.rival > hopeless(context)

    def lookup(values: bool, glance: bool) -> LawOracle | None:
        question = question_of(problem, values)
        if glance:
            with budget.allowance(min(_GLANCE_STEPS, budget.steps_left - 2)):
                return hunts.law(question, patterns, _GLANCE_TABLES)
            return None
        try:
            return hunts.law(question, patterns)
        finally:
            if not hunts.proved(question) and (why := hunts.obstacle(question, patterns)):
                others = (x for x in context.obstacles if not x.startswith(_NO_LAW))
                context.obstacles = [f"{_NO_LAW} {why}", *others]

    then = functools.partial(result, problem, context)
    return Proposal(lambda: choose(problem, lookup), patience(problem, context), _TURN, then)


def _settled(hunt: Hunt) -> Hunt | None:
    return hunt if hunt.run() or hunt.findings.counterexample else None


def choose(problem: Problem, lookup: Lookup) -> LawOracle | None:
    """The law of who wins is the likelier, and often enough."""
    want, single = problem.want, problem.alone and not problem.box
    if problem.play is not Play.VALUES:
        return lookup(False, False)
    if want is Want.VALUE and not single:
        return lookup(True, False)
    if not (problem.alone or problem.box) and (law := lookup(True, True)):
        return law
    if not (law := lookup(False, False)) or law.values or want is Want.OUTCOME:
        return law
    if problem.box:
        return (lookup(True, True) if problem.keep else None) or law
    if not problem.company and not any(law.label(*at) for _, at in problem.pieces):
        return law  # A P-position has the value 0.
    return lookup(True, True) or (None if want is Want.VALUE else law)


def result(problem: Problem, context: Context, law: LawOracle) -> object:
    if problem.box and problem.region is Region.BOX:
        return context.kept(Counting).by_law(law, problem.box, problem.keep)
    return law
