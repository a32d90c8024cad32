"""A far position from which play reaches few others needs no table."""

import contextlib

from grundy.errors import MemoryLimitError
from grundy.model.convention import Play
from grundy.model.game import Piece
from grundy.planning import costs
from grundy.planning.codes import Codes
from grundy.planning.context import Context
from grundy.planning.problem import Problem, Proposal, Reply

_GLANCE, _STEPS = 2e5, 5e6
"""For Python alone, and in all. More would only put off the search for a law."""


def propose(problem: Problem, context: Context) -> Reply:
    game, box, budget = problem.game, problem.box, context.budget
    values = problem.play is Play.VALUES
    if problem.summed or (box and box.volume >= costs.NEAR):
        return "there are many starts" if box else "the position is a sum"
    if game in context.kept(Codes).oracles or (values and game.closed_form):
        return "play reaches every smaller heap"
    far = {piece: costs.table_cost([piece], budget) for piece in problem.pieces}
    far = {piece: cost for piece, cost in far.items() if cost.steps > costs.QUICK}
    if any(cost.moves >= costs.MANY_MOVES or game.fault(at) for (_, at), cost in far.items()):
        return "the start has very many moves"

    def settles(piece: Piece) -> bool:
        """A search that is wide but not deep goes on in a hash table, if the rules compile."""
        with budget.allowance(_GLANCE if costs.is_compiled(*piece) else _STEPS):
            return costs.search(problem.play, piece, budget)
        with contextlib.suppress(MemoryLimitError):
            return problem.oracles.label([game.part(piece[1])]) >= 0
        return False

    def run() -> bool:
        return all(map(settles, far))

    return Proposal(run, _STEPS, turn=_STEPS, then=lambda _: context.plainly(problem))
