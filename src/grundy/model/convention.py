"""Who wins at the end, and so what there is to compute about a position."""

from collections.abc import Iterable
from enum import Enum
from typing import Any, Literal

from grundy.errors import InputError
from grundy.model.game import Game
from grundy.words import show

Outcome = Literal["N", "P", "D"]
DRAWN = -1
"""The label of a draw, in an answer about one position."""


class Play(Enum):
    """What a position's label means. But for a score, it is 0 exactly on the P-positions."""

    VALUES = "values"
    """Normal play; the label is the nim-value."""
    OUTCOMES = "outcomes"
    """Normal play with no nim-values, as with `offer`; N-positions are labelled 1."""
    MISERE = "misere"
    """Misère play; N-positions are labelled 1."""
    SCORES = "scores"
    """The label is what the player to move can score, less what the other can."""


def play_of(games: Iterable[Game], misere: bool | None) -> Play:
    """How a sum of these games is played. `misere` overrides what the games say."""
    games = list(games)
    if misere not in (None, True, False):
        raise InputError(f"misere is True or False, not {show(misere, 40)}.")
    for game in games:
        if turns := game.turns or game.encoded:  # `Game.played` has set its convention.
            return Play.SCORES if turns.scored else Play.MISERE if game.misere else Play.OUTCOMES
    if misere is None:
        kinds = {bool(game.misere): game.name for game in games}
        if len(kinds) > 1:
            raise InputError(
                f"{kinds[True]} is a misère game and {kinds[False]} is a normal one. Say how their "
                "sum is played: --misere or --normal (in Python, misere=True or False)."
            )
        misere = True in kinds
    if misere:
        return Play.MISERE
    return Play.OUTCOMES if any(game.offers for game in games) else Play.VALUES


def outcome_of(label: int) -> Outcome:
    return "D" if label == DRAWN else "N" if label else "P"


def sign_label(score: int) -> int:
    """The label that has the outcome of a score."""
    return 1 if score > 0 else 0 if score else DRAWN


def folded(score: int) -> int:
    """0, -1, 1, -2, ... as 0, 1, 2, 3, ..., since a table holds no negative label."""
    return 2 * score if score >= 0 else -2 * score - 1


def unfolded(label: Any) -> Any:
    """Of one, or of an array of signed integers."""
    return (label >> 1) ^ -(label & 1)


def require_impartial(game: Game, what: str) -> None:
    if game.turns:
        raise InputError(
            f"{what} needs an impartial game in which the last move decides, but {game!r} has "
            "players, results or points. Try `prove` or `table`."
        )
