"""What a method is asked, and what it replies."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, Flag, auto
from math import inf
from typing import TYPE_CHECKING, Any

from grundy.engines.box import Box
from grundy.engines.oracles import Oracles
from grundy.errors import UnsettledError
from grundy.model.convention import Play
from grundy.model.game import Game, Piece, Position

if TYPE_CHECKING:
    from grundy.laws.question import Question


class Region(Flag):
    """What a problem is about. Each kind has its own kind of result."""

    POSITION = auto()
    """A whole position, and others like it. The result is a `Solver`, or an `Oracle` of the sum."""
    PART = auto()
    """Positions of one game; or without nim-values, one sum. The result is an `Oracle`."""
    BOX = auto()
    """The result is a `Census`."""
    COPIES = auto()
    """The sums of several positions from a box. The result is `Figures`."""
    FORMULA = auto()
    """A box too large to visit. The result is an `Oracle` that has a term."""
    EVERYTHING = auto()
    """The result is a `Verdict`, or the search that has settled the question."""
    ARRAYS = auto()
    """A box of more piles than a table can have. The result is `Figures`."""
    ANY_LENGTH = auto()
    """Any number of piles, or every word. The result is a `Theorem`."""


class Want(Enum):
    OUTCOME = auto()
    EITHER = auto()
    """Nim-values, unless they would take long and outcomes would not."""
    VALUE = auto()


@dataclass(frozen=True)
class Problem:
    region: Region
    oracles: Oracles
    """Those that have been chosen so far."""
    want: Want = Want.EITHER
    pieces: Sequence[Piece] = ()
    """The positions of a part, with the largest first; the summands; or the far corner of a box."""
    company: Sequence[Piece] = ()
    """Other positions that the result should serve, as in a batch."""
    alone: bool = True
    """Whether one position of one game is the whole sum."""
    one_move: bool = False
    """Whether a single winning move will do."""
    position: Position | None = None
    others: Iterable[Position] = ()
    """Every whole position that will be asked about, which a graph with cycles must hold."""
    box: Box | None = None
    keep: bool = False
    """Whether the labels of a box are kept, and not just counted."""
    copies: int = 1
    mod: int | None = None
    question: Question | None = None
    guess: str | None = None
    """A law for any length, which is tried before any other."""
    rival: float = inf
    """The least cost that has been proposed so far."""

    @property
    def play(self) -> Play:
        return self.oracles.play

    @property
    def game(self) -> Game:
        return self.pieces[0][0]

    @property
    def width(self) -> int:
        return len(self.pieces[0][1])

    @property
    def summed(self) -> bool:
        """Whether the pieces are one sum of several."""
        return len(self.pieces) > 1 and (self.box is not None or self.play is not Play.VALUES)

    def alike(self) -> list[tuple[Any, ...]]:
        """The positions, company included, that have the game and the width of the first."""
        game, width = self.game, self.width
        return [at for g, at in (*self.pieces, *self.company) if g is game and len(at) == width]


@dataclass(frozen=True)
class Proposal:
    """A way to an answer. `run` may give None after all, and the next is then tried."""

    run: Callable[[], Any]
    cost: float = 0
    """In steps. For a search, which has a `turn`, it is the most that may be spent."""
    turn: float = 0
    """The first turn of a search. `run` is called again after each, and keeps its work."""
    then: Callable[[Any], Any] = lambda found: found
    """From what a search has found to the result, in no turn."""
    values: bool = True
    """False if it gives only outcomes, where there are nim-values too."""
    final: bool = False
    """Whether it is pointless to consider later methods before this has been tried."""
    sure: bool = False
    """Whether the cost cannot be far too high, so that a question may be refused for it."""
    failure: Callable[[], UnsettledError] | None = None
    """The error to give, if nothing else answers."""


Reply = Proposal | str
"""Text says why a method does not apply."""
