"""Games whose position is one board or graph, and whose moves are named by what they touch."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from grundy.errors import InputError
from grundy.model.game import Game, Part, Position
from grundy.model.move import Move
from grundy.model.options import Coordinates, Option, targets
from grundy.words import show

MAX_SQUARES = 4096
Cell = tuple[int, int]
"""A row and a column, from 1."""


class BoardGame(Game):
    """A subclass gives the rules. Its docstring is that of the game."""

    spelling = "board"
    """How a position is typed."""
    coordinate, played_on = "board", "a graph"

    def __init__(self, name: str, **promises: Any) -> None:
        def rules(board: Any) -> Iterator[Any]:
            return self.moves(board)

        super().__init__(rules, describe=self.words, **promises)
        self.signature.named = (self.coordinate,)
        self.name, self.__doc__ = name, type(self).__doc__

    def __repr__(self) -> str:
        return f"{self.name}({self.spelling})"

    def __call__(self, *given: Any) -> Position:
        return Position((self.part((self.board(*given),)),))

    def part(self, coordinates: Coordinates) -> Part:
        return BoardPart(self, coordinates)

    def board(self, *given: Any) -> Any:
        """From a position as a user gives it."""
        raise NotImplementedError

    def moves(self, board: Any) -> Iterator[Any]:
        raise NotImplementedError

    def words(self, before: Any, after: Any) -> str:
        raise NotImplementedError

    def touched(self, before: Any, after: Any) -> dict[str, Any]:
        """The fields of a `Move` that say where it is made."""
        return {}

    def typed(self, board: Any, text: str) -> Any:
        """What a move in a player's words leaves. `InputError` says why it is not allowed."""
        raise NotImplementedError


@dataclass(frozen=True)
class BoardPart(Part):
    game: BoardGame

    def __str__(self) -> str:
        return f"{self.game.name}({show(self.coordinates[0], 120)})"

    def move(self, index: int, component: Coordinates, option: Option) -> Move:
        touched = self.game.touched(component[0], targets(option)[0][0])
        return replace(super().move(index, component, option), **touched)


class SquaresGame(BoardGame):
    """Its positions are text, and a full rectangle may be given by its sides."""

    spelling, sample = "rows, columns | picture", "..#/..."

    def rectangle(self, rows: int, columns: int) -> str:
        raise NotImplementedError

    def drawn(self, text: str) -> str:
        raise NotImplementedError

    def board(self, *given: Any) -> str:
        if given and all(isinstance(word, str) for word in given):
            return self.drawn("/".join(given))
        try:
            rows, columns = map(operator.index, given)
        except (TypeError, ValueError):
            raise InputError(
                f"{self.name} takes rows and columns, or a board such as {self.sample!r}; "
                f"not {show(given, 60)}."
            ) from None
        if min(rows, columns) < 1:
            raise InputError(f"A board has at least one row and one column, not {show(given, 60)}.")
        require_squares(rows * columns)
        return self.rectangle(rows, columns)

    @cached_property
    def rectangles(self) -> Game:
        return Rectangles(self)


class Rectangles(Game):
    """The full boards of a game, by their sides, for a table or a count."""

    def __init__(self, game: SquaresGame) -> None:
        def sides(rows: int, columns: int) -> Iterator[Any]:
            raise TypeError("a move leaves no rectangle")

        super().__init__(sides, where="rows >= 1 and columns >= 1")
        self.name, self.game = game.name, game

    def __call__(self, *sides: Any) -> Position:
        return self.game(*sides)

    def part(self, coordinates: Coordinates) -> Part:
        return self.game(*coordinates).parts[0]


def require_squares(count: int) -> None:
    if count > MAX_SQUARES:
        raise InputError(f"A board has at most {MAX_SQUARES:,} squares, not {show(count, 30)}.")


def require_numbers(game: Game, what: str) -> None:
    if isinstance(game, BoardGame):
        raise InputError(f"{what} is about whole numbers, and {game.name} is played on a board.")
