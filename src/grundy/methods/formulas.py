"""What a built-in game declares, and the theorems that build coin games from rows."""

from grundy.engines.box import STEPS_A_POINT
from grundy.model.convention import Play
from grundy.model.grids import has_theory
from grundy.planning import costs
from grundy.planning.context import Context
from grundy.planning.problem import Problem, Proposal, Reply


def propose(problem: Problem, context: Context) -> Reply:
    game, box = problem.game, problem.box
    if problem.play is not Play.VALUES:
        return "there are no nim-values"
    if not game.closed_form and ((game.code and box) or not has_theory(game)):
        return "the game declares none"
    if not box:
        return Proposal(lambda: context.plainly(problem), final=True)
    cost = min(box.volume, 10**30) * STEPS_A_POINT if game.closed_form or problem.summed else 0
    return Proposal(lambda: context.plainly(problem), cost, final=cost < costs.QUICK, sure=True)
