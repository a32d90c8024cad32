"""A board: shapes on a grid of unit squares, and the clicks on them that make each move."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from grundy.model.game import Part
from grundy.model.options import Option

Kind = Literal[
    "label",
    "token",
    "head",
    "tail",
    "square",
    "piece",
    "chocolate",
    "poison",
    "filled",
    "line",
    "covered",
    "cross",
    "dot",
    "gap",
    "across",
    "down",
    "tile",
    "moved",
]
Clicks = Iterable[Iterable[Hashable]]
"""The ways to make one move, each as shapes by their keys."""


@dataclass(frozen=True)
class Shape:
    kind: Kind
    x: float
    y: float
    text: str = ""
    key: Hashable = None
    """Only shapes with a key can be clicked."""
    name: str = ""
    """What a screen reader says of it."""
    width: float = 1
    height: float = 1


@dataclass(frozen=True)
class Board:
    """All the parts of one game in a position, or some of them."""

    shapes: list[Shape]
    prompt: str
    clicks: Callable[[int, Option], Clicks] = lambda part, option: ()
    """For a move in one of the parts that were drawn, by its place among them."""
    verb: str = ""
    """If there are too many moves to list: any shapes may be chosen, and the move is then this
    word with the numbers in their keys."""
    ordered: bool = False
    """Whether the shapes of a move are chosen in their order, as where it starts and ends."""
    tiled: bool = False
    """Whether a move places one piece on the squares that are chosen."""
    anchors: dict[Hashable, tuple[int, int]] = field(default_factory=dict)
    """The shapes beside which a nim-value goes: that of a part, and of one of its components."""


Drawing = Callable[[Sequence[Part]], Board | None]
"""None means that these parts are too large to draw together."""
