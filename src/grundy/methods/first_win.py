"""For who wins and a move: a search that stops at each position's first winning move."""

import contextlib
import math
from collections.abc import Callable

from grundy.engines.first_win import SplitError
from grundy.engines.table import TableOracle
from grundy.model.boards import BoardGame, Rectangles
from grundy.model.coins import CoinGame
from grundy.model.convention import Play
from grundy.model.grids import GridGame
from grundy.planning import costs
from grundy.planning.codes import Codes
from grundy.planning.context import Context
from grundy.planning.problem import Problem, Proposal, Reply, Want

_GLANCE = 3e4
"""A search in full that ends within these steps is preferred, since it finds any fault."""
_MOST_POSITIONS = 10**7
"""Rules that do not compile are searched to the end below this, since nothing else could help."""


def refusal(problem: Problem, context: Context) -> str | None:
    game = problem.game
    wished = problem.play is Play.VALUES and problem.want is Want.OUTCOME if problem.box else False
    if not (problem.alone and (problem.one_move or wished)):
        return "more than who wins, and by some move, is wanted"
    if game.loopy or isinstance(game, CoinGame | GridGame) or game in context.kept(Codes).oracles:
        return "it suits neither cycles, nor coins, nor the heaps of a code"
    return None


def _is_alone(problem: Problem) -> bool:
    """Whether no other method could do much better."""
    game, at = piece = problem.pieces[0]
    if not all(type(x) is int for x in at) or len(at) > costs.LONG:
        return True
    return costs.volume_of(piece) < _MOST_POSITIONS and not costs.is_compiled(game, at)


def search(problem: Problem, context: Context) -> Callable[[], object]:
    oracle = TableOracle((problem.game,), problem.play, context.budget, pruned=True)

    def run() -> object:
        with contextlib.suppress(SplitError):
            if problem.box:
                census = oracle.census(problem.box, problem.keep)
                context.sources.append(oracle)
                return census
            oracle.label(*problem.pieces[0][1])
            return oracle
        return None

    return run


def to_the_end(problem: Problem, context: Context) -> Reply:
    if reason := refusal(problem, context):
        return reason
    if isinstance(problem.game, BoardGame | Rectangles) and problem.play is Play.VALUES:
        return "the board has an engine"
    small = problem.box and problem.box.volume < costs.SMALL
    piece = problem.pieces[0]
    if small or (
        not problem.box and costs.searches_in(problem.play, piece, context.budget, _GLANCE)
    ):
        return "a search in full is quick"
    if not _is_alone(problem):
        return "a table or a law may be quicker"
    return Proposal(search(problem, context), final=True)


def in_turns(problem: Problem, context: Context) -> Reply:
    if reason := refusal(problem, context):
        return reason
    if problem.rival <= costs.QUICK:
        return "a search in full is quick"
    most = math.inf if problem.rival > costs.PATIENCE else costs.QUICK
    # From so far out, a long line of play is more likely to have a law than an end.
    piece = problem.pieces[0]
    far = any(type(x) is int and abs(x) > _MOST_POSITIONS for x in piece[1])
    deep = far and costs.is_deep(problem.play, piece, context.budget)
    return Proposal(search(problem, context), most, _GLANCE if deep else costs.QUICK)
