"""Spot checks of the promise `symmetric=True`."""

from collections.abc import Hashable

from grundy.errors import RulesError
from grundy.model.game import Game
from grundy.model.options import Coordinates, Option
from grundy.runtime.budget import Budget


def spot_check_symmetry(game: Game, position: Coordinates, done: int, budget: Budget) -> None:
    """In a search that has done so many positions: at the first ones, and now and then."""
    if game.symmetric and (done < 500 or done % 29 == 0):
        check_symmetry(game, position, budget)


def check_symmetry(game: Game, position: Coordinates, budget: Budget) -> None:
    """Compare the moves from a position with those from a swap and a rotation of it."""
    swapped, rotated = position[1::-1] + position[2:], position[1:] + position[:1]
    others = [p for p in dict.fromkeys((swapped, rotated)) if p != position and not game.fault(p)]
    moves = _moves(game, position, budget) if others else {}
    broken = f"{game!r} promises symmetric=True, but"
    for other in others:
        try:
            mirrored = _moves(game, other, budget)
        except RulesError as error:
            shown = f"{game.show(other)} and not at {game.show(position)}"
            raise RulesError(f"{broken} its rules fail at {shown}: {error}") from error
        for a, ours, b, theirs in (
            (position, moves, other, mirrored),
            (other, mirrored, position, moves),
        ):
            for key, option in ours.items():
                if key not in theirs:
                    raise RulesError(
                        f"{broken} {game.show(a)} has a move to {game.show_option(option)}, and "
                        f"{game.show(b)} has none to that in any order."
                    )


def _moves(game: Game, position: Coordinates, budget: Budget) -> dict[Hashable, Option]:
    moves = {}
    for option in game.options(position):
        budget.spend(1)
        moves[game.option_key(option)] = option
    return moves
