"""The answer to `solve`."""

from dataclasses import dataclass, field
from typing import NamedTuple

from grundy.model.convention import Outcome
from grundy.model.game import Position
from grundy.model.move import Move
from grundy.results.status import Status, caveats
from grundy.results.written import Writable
from grundy.words import digits, full_repr, plural


@dataclass(frozen=True)
class Solution(Writable):
    """Who wins from a position, and how."""

    position: Position
    outcome: Outcome
    """N if the player to move wins, P if they lose, and D if neither player can force an end."""
    value: int | None
    """The nim-value, or None where there is none or it was not asked for."""
    winning_moves: tuple[Move, ...]
    more_moves: bool
    """Whether there may be winning moves besides those listed."""
    misere: bool
    method: str
    explanation: str | None = field(default=None, repr=False)
    notes: tuple[str, ...] = field(default=(), repr=False)
    """What kept the work off the compiled path."""
    move_count: int | None = None
    """How many winning moves there are, if that was asked."""
    status: Status = None
    drawing_moves: tuple[Move, ...] = field(default=(), repr=False)
    """In a draw, moves that keep it."""
    _value_too_far: bool = field(default=False, repr=False)
    _unsure: bool = field(default=False, repr=False)
    """Whether `more_moves` is only a possibility."""
    genus: str | None = field(default=None, repr=False, kw_only=True)
    """Under misère play, the symbol of Winning Ways, such as 4^146, if it was found."""
    tame: bool | None = field(default=None, repr=False, kw_only=True)
    """False if the position is wild, and None if it has no `genus`."""
    score: int | None = field(default=None, repr=False, kw_only=True)
    """In a game for points: the total of the player to move, less the other's, under best play.
    The `winning_moves` are then those that reach it."""
    _whoever: bool = field(default=False, repr=False, kw_only=True)
    """Whether the result is known to be the same if the other player starts."""

    __repr__ = full_repr

    @property
    def _players(self) -> tuple[str, ...]:
        """The one to move is first."""
        games = (part.game for part in self.position.parts[:1])
        return tuple(x.player for game in games for x in (game, game.opponent) if x.player)

    @property
    def winner(self) -> str | None:
        """In a game with players, the name of the one who wins, unless it is a draw."""
        return winner_of(self)

    def _verdict(self) -> str:
        margin = f" by {plural(abs(self.score), 'point')}" if self.score else ""
        if self.outcome == "D":
            verdict = "The game is a draw"
        elif self.winner:
            verdict = f"{self.winner} wins{margin}"
        else:
            verdict = f"The player to move {'wins' if self.outcome == 'N' else 'loses'}{margin}"
        verdict += " under misère play" * self.misere
        if self._players:
            verdict += ", whoever starts" if self._whoever else f" if {self._players[0]} starts"
        return f"{verdict}."

    def __str__(self) -> str:
        verdict, noun = self._verdict(), "winning move" if self.score is None else "best move"
        if moves := self.winning_moves or self.drawing_moves:
            whose = f" for {self._players[0]}" if self._players else ""
            kind = noun if self.winning_moves else "move that keeps the draw"
            verdict += f" A {kind}{whose}:" * bool(whose or self.score is not None)
            verdict += f" {moves[0]}"
        elif self.outcome == "N" and not self.more_moves:
            verdict += " There is no move left to make."
        elif self.outcome == "N" and self._unsure:
            verdict += " No winning move is listed: they are too long, or too far to find."
        lines = [verdict]
        if others := moves[1:]:
            kind = f"{noun}s" if self.winning_moves else "moves that keep the draw"
            lines += [f"Other {kind}:", *(f"  {move}" for move in others)]
        if self.move_count is not None:
            verb = "is" if self.move_count == 1 else "are"
            lines.append(f"There {verb} {plural(self.move_count, noun)}.")
        elif self.winning_moves and self.more_moves:
            lines.append(
                f"There are more {noun}s than are listed."
                if not self._unsure
                else f"There may be more {noun}s."
            )
        if self.value is not None:
            lines.append(f"The nim-value is {digits(self.value)}.")
        elif self._value_too_far:
            lines.append("The nim-value is beyond the limits; only the outcome was found.")
        if self.genus:
            lines.append(
                f"The position is {'tame' if self.tame else 'wild'}, of genus {self.genus}."
            )
        lines += caveats(self.status, self.method, self.notes)
        if self.explanation:
            lines += ["", self.explanation]
        return "\n".join(lines)


class Brief(NamedTuple):
    """A solution with no moves, of which a batch has many."""

    outcome: Outcome
    value: int | None
    status: Status
    score: int | None = None
    players: tuple[str, ...] = ()


def players_of(result: Brief | Solution) -> tuple[str, ...]:
    """The one to move is first."""
    return result.players if isinstance(result, Brief) else result._players


def winner_of(result: Brief | Solution) -> str | None:
    return dict(zip("NP", players_of(result), strict=False)).get(result.outcome)


def row(result: Brief | Solution) -> str:
    """The outcome, the value or the score, and the number of moves and the moves if asked."""
    cells = [result.outcome, *(digits(x) for x in (result.value, result.score) if x is not None)]
    if isinstance(result, Solution):
        cells += [] if result.move_count is None else [digits(result.move_count)]
        cells += (" ".join(move.text.split()) for move in result.winning_moves)
    return "\t".join([*cells, *filter(None, [result.status])])
