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

    __repr__ = full_repr

    def __str__(self) -> str:
        verdict = "The player to move " + ("wins" if self.outcome == "N" else "loses")
        verdict = "The game is a draw" if self.outcome == "D" else verdict
        verdict += " under misère play." if self.misere else "."
        if moves := self.winning_moves or self.drawing_moves:
            verdict += f" {moves[0]}"
        elif self.outcome == "N" and not self.more_moves:
            verdict += " There is no move left to make."
        elif self.outcome == "N" and self._unsure:
            verdict += " No winning move is listed: they are too long, or too far to find."
        lines = [verdict]
        if others := moves[1:]:
            kind = "winning moves" if self.winning_moves else "moves that keep the draw"
            lines += [f"Other {kind}:", *(f"  {move}" for move in others)]
        if self.move_count is not None:
            verb = "is" if self.move_count == 1 else "are"
            lines.append(f"There {verb} {plural(self.move_count, 'winning move')}.")
        elif self.winning_moves and self.more_moves:
            lines.append(
                "There are more winning moves than are listed."
                if not self._unsure
                else "There may be more winning moves."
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


def row(result: Brief | Solution) -> str:
    """The outcome, the value, the number of moves and the moves, as far as they are there."""
    cells = [result.outcome, *([] if result.value is None else [digits(result.value)])]
    if isinstance(result, Solution):
        cells += [] if result.move_count is None else [digits(result.move_count)]
        cells += (" ".join(move.text.split()) for move in result.winning_moves)
    return "\t".join([*cells, *filter(None, [result.status])])
