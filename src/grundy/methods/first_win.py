"""For who wins and one move: a search that stops at each position's first winning move."""

import math

from grundy.model.coins import CoinGame
from grundy.model.grids import GridGame
from grundy.planning import costs
from grundy.planning.codes import Codes
from grundy.planning.context import Context
from grundy.planning.problem import Problem, Proposal, Reply

_GLANCE = 2e5
"""A search in full that ends within these steps is preferred, since it lists every move."""
_MOST_POSITIONS = 10**7
"""Rules that do not compile are searched to the end below this, since nothing else could help."""


def propose(problem: Problem, context: Context) -> Reply:
    game, piece, budget = problem.game, problem.pieces[0], context.budget
    if not (problem.alone and problem.one_move):
        return "more than one move of one position is wanted"
    if game.loopy or isinstance(game, CoinGame | GridGame) or game in context.kept(Codes).oracles:
        return "it suits neither cycles, nor coins, nor the heaps of a code"
    compiled = costs.is_compiled(*piece)
    quick = compiled and problem.rival <= costs.QUICK
    if quick or costs.searches_in(problem.play, piece, budget, _GLANCE):
        return "a search in full is quick"
    from grundy.engines.first_win import FirstWin

    search = FirstWin(game, problem.play, budget)
    final = not compiled and costs.volume_of(piece) < _MOST_POSITIONS
    most = math.inf if final or problem.rival > costs.PATIENCE else costs.QUICK
    return Proposal(
        lambda: search.settles(piece[1]) and search, most, most if final else costs.QUICK
    )
