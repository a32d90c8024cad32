"""A move, as a user is told it."""

from dataclasses import dataclass, field
from typing import Any

from grundy.model.options import Coordinates
from grundy.words import full_repr


@dataclass(frozen=True)
class Move:
    """A move in one summand of a position."""

    text: str
    """The move in words."""
    part: int
    """Which summand is played, from 0."""
    to: tuple[Coordinates, ...] | None = None
    """The positions that replace the summand; None for an offer."""
    offer: tuple[Coordinates, ...] | None = None
    """The positions of which the opponent keeps one."""
    flip: tuple[Any, ...] | None = None
    """In a coin game, the places of the coins to turn; on a grid, each is a row and a column."""
    cells: tuple[tuple[int, int], ...] | None = None
    """On a board, the rows and columns, from 1, of the squares that are covered or bitten."""
    vertices: tuple[Any, ...] | None = None
    """On a graph, the vertex that is taken, or the ends of the edge."""
    points: int | None = field(default=None, repr=False)
    """What the move scores, in a game that is played for points."""
    again: bool | None = field(default=None, repr=False)
    """True if the same player moves next."""

    __repr__ = full_repr

    def __str__(self) -> str:
        return self.text
