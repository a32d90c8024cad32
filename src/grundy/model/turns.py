"""Games whose players differ, or that state a result or keep a score.

Such a game becomes an ordinary one when the turn is made its first coordinate. docs/architecture.md
has the reduction, and `Turns` is all that it depends on.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from grundy.errors import RulesError
from grundy.model import inspection
from grundy.model.options import DRAW, LOSE, WIN, Gain, Result, again, gain

OVER = 0
"""The turn once a stated result has ended the game. Nobody can move then."""


@dataclass(frozen=True)
class Turns:
    """The turn is 1 or 2 for the player to move. After `again` it is `sides` more, and the only
    move is to hand the turn back."""

    players: tuple[str, ...] = ()
    scored: bool = False
    ends: bool = False
    """Whether the rules may state a result."""
    repeats: bool = False
    """Whether they use `again`."""
    draws_to: int = 0
    """The turn of the player for whom a draw counts as a win; 0 if the rules state no draw."""
    misere: bool = False

    @property
    def sides(self) -> int:
        """The players need telling apart only if they differ."""
        return 2 if self.players or self.draws_to else 1

    @property
    def span(self) -> range:
        waits = self.repeats and not self.scored
        return range(OVER if self.ends else 1, self.sides * (1 + waits) + 1)

    def shows(self, used: Result | Gain) -> bool:
        """Whether the code of the rules gave notice of what they have now come up with."""
        if isinstance(used, Result):
            return self.ends and (used is not DRAW or bool(self.draws_to))
        return (self.scored or used.points is None) and (self.repeats or not used.again)

    def after(self, turn: int, repeated: bool) -> int:
        if not repeated:
            return self.sides + 1 - turn
        return turn if self.scored else self.sides + turn

    def closes(self, turn: int, worth: int) -> bool:
        """Whether a result is a last move, to the turn `OVER`. If not, it is to have no move."""
        return (worth > 0 or (worth == 0 and turn == self.draws_to)) != self.misere

    def legend(self, name: str) -> str:
        """What the values of the coordinate mean."""
        who = self.players or ("the first player", "the second player")
        cases = [f"{turn} if {who[turn - 1]} is to move" for turn in (1, 2)]
        cases = cases if self.sides == 2 else ["1 while play goes on"]
        if self.repeats and not self.scored:
            waits = [f"{self.sides + turn} if {who[turn - 1]}" for turn in (1, 2)]
            cases += [
                f"{wait} has earned another move, so that the opponent must pass"
                for wait in (waits if self.sides == 2 else ["2 if a player"])
            ]
        end = "losing" if self.misere else "winning"
        cases += [f"{OVER} after the end, which counts as a last, {end} move"] * self.ends
        draws = f" A draw counts as a win for {who[self.draws_to - 1]}." * bool(self.draws_to)
        return f"Here {name} is {'; '.join(cases)}.{draws}"


def named_players(players: object, endless: object) -> tuple[str, ...]:
    if players is None:
        if endless is not None:
            raise RulesError('endless names one of the players: @game(players=("A", "B"), ...).')
        return ()
    names = (*players,) if isinstance(players, tuple | list) else ()
    if len(names) != 2 or not all(type(x) is str and x for x in names) or names[0] == names[1]:
        raise RulesError('players takes two different names, as in players=("Alice", "Bob").')
    if endless is not None and endless not in names:
        raise RulesError(f"endless is {names[0]!r} or {names[1]!r}, not {endless!r}.")
    return names


def turns_of(rules: Callable[..., Any], players: tuple[str, ...], loopy: bool) -> Turns | None:
    """As the code of the rules shows them. A draw goes to the first player."""
    used = inspection.uses(rules, (gain, again, WIN, LOSE, DRAW))
    if not (used or players):
        return None
    results = [result for result in (WIN, LOSE, DRAW) if result in used]
    if gain in used and results:
        cause = (
            f"the rules use both gain and {results[0]!r}. A game is played for points or for a "
            "result; to end one with points, write `return gain(points)`."
        )
        raise RulesError(inspection.located(*used[results[0]], cause))
    if gain in used and loopy:
        cause = "a game that is played for points must end, so it takes neither loopy nor endless."
        raise RulesError(inspection.located(*used[gain], cause))
    return Turns(players, gain in used, bool(results), again in used, int(DRAW in used))
