"""What are the values or outcomes on a box?"""

from collections.abc import Callable

import numpy as np

from grundy.api.boxes import make_box
from grundy.model.convention import Play, play_of
from grundy.model.game import Game
from grundy.plan import Planner
from grundy.planning.costs import require_genus
from grundy.planning.problem import Want
from grundy.planning.promises import require_symmetry_in
from grundy.planning.saved import SavedWork
from grundy.results.marks import Marks
from grundy.results.table import Table
from grundy.runtime.budget import Budget, Progress
from grundy.runtime.checkpoint import Place


def table(
    game: Game,
    *ranges: range | int,
    where: str | None = None,
    piles: int | None = None,
    misere: bool | None = None,
    first: str | None = None,
    outcome_only: bool = False,
    genus: bool = False,
    trust_pattern: bool = False,
    checkpoint: Place = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Table:
    """The nim-values, or where there are none the outcomes, of a box of positions.

    Args:
        game: the game. One with a single coordinate takes several ranges as a sum.
        ranges: a range or an integer for each coordinate.
        where: an expression that positions must meet to be included.
        piles: for a `*piles` game, how many piles share the one range that is given.

    The other arguments are as for `solve`.
    """
    game = game.played(first, misere) if isinstance(game, Game) else game
    box, names = make_box(game, ranges, piles, where)
    play = play_of([game], misere)
    if genus:
        require_genus(box.games, play, outcome_only, box.volume)
    symbols = tame = None
    with SavedWork(checkpoint) as saved, Budget(time_limit, memory_limit, progress) as budget:
        require_symmetry_in(box, budget)
        context = Planner(play, budget, saved, trust_pattern)
        with context.explaining():
            census = context.census(box, True, Want.OUTCOME if outcome_only else Want.EITHER)
        saved.require_use()
        if play is Play.MISERE and not outcome_only:
            from grundy.api import genera

            if found := genera.of_box(box, context, genus):
                symbols = np.array([x and str(x) for x in found], object).reshape(box.sizes)
                tame = np.array([x and x.tame for x in found], object).reshape(box.sizes)
    assert census.marks is not None
    valued = play is Play.VALUES and census.has_values and not outcome_only
    return Table(
        names,
        box.ranges,
        play is Play.MISERE,
        context.method(),
        Marks(
            names,
            box.ranges,
            census.marks,
            valued,
            census.infinite,
            symbols,
            tame,
            census.scores,
            game.player,
        ),
        box.games[0],
        context.notes(),
        None if context.proved else "checked",
    )
