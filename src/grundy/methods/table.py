"""The search by definition, or a compiled table of all that play can reach."""

from grundy.engines.box import STEPS_A_POINT
from grundy.methods import first_win
from grundy.model.coins import CoinGame
from grundy.model.convention import Play
from grundy.model.grids import GridGame
from grundy.planning import costs
from grundy.planning.codes import Codes
from grundy.planning.context import Context
from grundy.planning.problem import Problem, Proposal, Reply


def propose(problem: Problem, context: Context) -> Reply:
    game, box, budget = problem.game, problem.box, context.budget
    values = problem.play is Play.VALUES
    if values and game.closed_form:
        return "a closed form is quicker"
    if problem.alone or box:
        context.saved.require_use()
    if not problem.summed and game in context.kept(Codes).oracles:
        return "the table of its code is quicker"

    def run() -> object:
        large = box and box.volume >= costs.NEAR and not game.symmetric
        pruned = (
            large
            and not first_win.refusal(problem, context)
            and first_win.search(problem, context)()
        )
        return pruned or context.plainly(problem)

    if not values and any(isinstance(g, CoinGame | GridGame) for g, _ in problem.pieces):
        return Proposal(run, final=True)  # No other method takes a row as a whole.
    if box and values and problem.summed:
        return Proposal(run, min(box.volume, 10**30) * STEPS_A_POINT, sure=True)
    starts = min(box.volume, 10**30) if box else 1
    sums = [problem.pieces] if problem.summed else [[piece] for piece in problem.pieces]
    cost = max(costs.table_cost(summands, budget, starts) for summands in sums)
    narrowed = game.where or game.symmetric or (box and box.filters)
    reached = cost.moves >= costs.MANY_MOVES or cost.positions <= 10 * starts
    return Proposal(run, cost.steps, sure=reached and not narrowed)
