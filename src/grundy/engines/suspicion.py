"""When to look whether rules never end. That reads the rules, so it is done seldom."""

from collections.abc import Collection

from grundy.model import inspection
from grundy.model.game import Game
from grundy.model.options import Coordinates
from grundy.runtime.budget import Budget

LONG = 500
"""Moves in a line of play, or from one position."""


def _is_due(key: object, budget: Budget) -> bool:
    """At the 1st, 2nd, 4th occasion and so on."""
    count: int = budget.facts.get(key, 0) + 1
    budget.facts[key] = count
    return count.bit_count() == 1


def suspect_loop(game: Game, position: Coordinates, budget: Budget) -> None:
    if _is_due((suspect_loop, game), budget) and inspection.has_while(game.rules):
        from grundy.rules.endless import require_end_of_moves

        require_end_of_moves(game, position, budget)


def suspect_play(game: Game, path: Collection[Coordinates], budget: Budget) -> None:
    if _is_due((suspect_play, game), budget):
        first, *_, last = (sum(abs(x) for x in at if type(x) is int) for at in path)
        if last > first:
            from grundy.rules.endless import require_end_of_play

            require_end_of_play(game, [*path], budget)
