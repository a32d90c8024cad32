"""For the score of one position: a search that skips the moves which cannot matter."""

import math

from grundy.planning import costs
from grundy.planning.context import Context
from grundy.planning.problem import Problem, Proposal, Reply

_GLANCE = 4e4
"""A search in full that ends within these steps is preferred, since it finds any fault."""


def propose(problem: Problem, context: Context) -> Reply:
    game, at = problem.pieces[0]
    if problem.company[1:]:
        return "a table serves many positions better"
    if costs.searches_in(problem.play, (game, at), context.budget, _GLANCE):
        return "a search in full is quick"
    from grundy.engines.alpha_beta import AlphaBeta

    search, compiled = AlphaBeta(game, context.budget), costs.is_compiled(game, at)

    def run() -> AlphaBeta | None:
        # Machine code does a hundred times as much, so it is worth only a moment to get ahead.
        with context.budget.allowance(_GLANCE if compiled else math.inf):
            return search if search.settles(at) else None
        return None

    return Proposal(run, final=True)
