"""Games with players, results or points: the turn becomes a coordinate, for the other methods."""

from dataclasses import replace

from grundy.answers.solvers import Solver
from grundy.errors import InputError
from grundy.model.game import Position, no_sum
from grundy.planning.context import Context
from grundy.planning.problem import Problem, Proposal, Region, Reply, Want


def propose(problem: Problem, context: Context) -> Reply:
    if not (game := next((game for game, _ in problem.pieces if game.turns), None)):
        return "both players have the same moves, and the last move decides"
    if len(problem.pieces) > 1 or problem.region is Region.COPIES:
        raise InputError(no_sum(game))
    if box := problem.box:
        from grundy.planning.turn_boxes import census

        return Proposal(lambda: census(context, box, problem.keep), final=True)
    from grundy.answers.turns import ByTurns

    def solver_for(position: Position) -> Solver:
        form = position.parts[0].game
        company = [(form, (other.turn, *at)) for other, at in problem.company]
        starts = (
            Position((form.part((p.parts[0].game.turn, *p.parts[0].coordinates)),)) for p in others
        )
        return context.solver(position, Want.OUTCOME, problem.one_move, company, starts)

    others = [*problem.others] if game.loopy else []
    return Proposal(lambda: ByTurns(problem.oracles, solver_for), final=True)


def by_scores(problem: Problem, context: Context) -> Reply:
    from grundy.answers.turns import ByScores

    part = replace(problem, region=Region.PART, position=None)
    return Proposal(lambda: ByScores(problem.oracles, context.answer(part)), final=True)
