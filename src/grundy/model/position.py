"""Positions, which are sums of parts, and the moves between them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from grundy.model.displayed import Displayed
from grundy.model.options import Coordinates, Offer, Option, Split, in_order, targets
from grundy.words import full_repr, show

if TYPE_CHECKING:
    from grundy.model.game import Game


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

    __repr__ = full_repr

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Part:
    """One summand of a position."""

    game: Game
    coordinates: Coordinates

    __repr__ = full_repr

    def __str__(self) -> str:
        return f"{self.game.name}({', '.join(map(show, self.coordinates))})"

    def components(self) -> tuple[Coordinates, ...]:
        """The positions of `game` whose sum this part equals in normal play."""
        return (self.coordinates,)

    @property
    def searchable(self) -> bool:
        """Whether `whole` will take it."""
        return True

    def whole(self) -> Part:
        """This part as a single position, for a search that cannot take it apart."""
        return self

    def after(self, component: Coordinates, option: Option) -> list[tuple[Part, ...]]:
        """What a move leaves of this part: one sum, or one for each choice in an offer."""
        parts = tuple(type(self)(self.game, target) for target in targets(option))
        return [(part,) for part in parts] if isinstance(option, Offer) else [parts]

    def move(self, index: int, component: Coordinates, option: Option) -> Move:
        text = self.game.move_text(component, option) + "."
        if isinstance(option, Offer):
            return Move(text, index, offer=in_order(option))
        return Move(text, index, to=in_order(option) if isinstance(option, Split) else (option,))


@dataclass(frozen=True, repr=False)
class Position(Displayed):
    """A position of one game, or a sum of such. Make one by calling a game, and add them with +."""

    parts: tuple[Part, ...]

    def __repr__(self) -> str:
        return " + ".join(map(str, self.parts))

    def __add__(self, other: Position) -> Position:
        if not isinstance(other, Position):
            return NotImplemented
        return Position(self.parts + other.parts)

    def __radd__(self, other: int) -> Position:
        # The built-in sum() starts from 0.
        return self if other == 0 else NotImplemented
