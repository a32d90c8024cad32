"""What the built-in games share."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from grundy.errors import InputError
from grundy.model.board import Drawing
from grundy.model.code import Code
from grundy.model.game import ClosedForm, Game
from grundy.words import elided, series, show

G = TypeVar("G", bound=Game)
Pair = tuple[int, int]
Piles = tuple[int, ...]

_declared: WeakValueDictionary[tuple[str, tuple[object, ...]], Game] = WeakValueDictionary()
"""So that a family gives the same game for the same arguments, and equal positions."""


def classic(
    *arguments: object,
    closed_form: ClosedForm | None = None,
    code: Code | None = None,
    drawing: Drawing | None = None,
    words: str = "",
) -> Callable[[G], G]:
    """Name a game as the command line does, and declare its closed form, code or board.

    A member of a family has `words` in place of a docstring.
    """

    def declare(game: G) -> G:
        game.name, game.classic = game.name.replace("_", "-"), True
        if arguments:
            game.arguments = ",".join(texts := [*map(str, arguments)])
            game.name += ":" + elided(texts, 12, ",")
        game.__doc__ = words or game.__doc__
        game.closed_form, game.code, game.drawing = closed_form, code, drawing
        return cast(G, _declared.setdefault((game.name, (*arguments, code)), game))

    return declare


def one_of(numbers: tuple[int, ...]) -> str:
    return series(elided([*map(show, numbers)], 12, "\n").split("\n"), "or")


def positive(numbers: Iterable[Any], what: str) -> tuple[int, ...]:
    numbers = tuple(numbers)
    for number in numbers:
        if type(number) is not int or number < 1:
            raise InputError(f"{what} must be a whole number above 0, not {show(number)}.")
    return numbers


def take_set(takes: tuple[Any, ...]) -> tuple[int, ...]:
    """A subtraction set, given as arguments or as one collection."""
    if len(takes) == 1 and isinstance(takes[0], Iterable):
        takes = tuple(takes[0])
    if not takes:
        raise InputError("A subtraction set needs at least one number.")
    return tuple(sorted(set(positive(takes, "Each number of a subtraction set"))))
