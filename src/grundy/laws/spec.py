"""What a law is about, as plain data: all that a certificate needs to know of a game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from grundy.model.game import Game
from grundy.model.signature import letters
from grundy.model.turns import Turns
from grundy.rules import snapshot


@dataclass(frozen=True)
class GameSpec:
    """The positions of a game that have some number of coordinates, or sums of several such."""

    rules: snapshot.Snapshot
    parameters: tuple[str, ...]
    starred: str | None
    names: tuple[str, ...]
    """Of all the coordinates, in laws."""
    summands: int
    where: str | None
    signed: bool
    misere: bool
    turns: Turns | None = None
    """If so, the first of the parameters is the turn."""

    @property
    def width(self) -> int:
        return len(self.names) // self.summands

    def bind_rules(self, position: Sequence[Any]) -> dict[str, Any]:
        """The names that `where` sees in one summand."""
        return _bound(self.parameters, self.starred, len(self.parameters), position)

    def bind(self, position: Sequence[Any]) -> dict[str, Any]:
        """The names that a law sees."""
        starred = self.starred if self.summands == 1 else None
        return _bound(self.names, starred, len(self.parameters), position)


def _bound(
    names: Sequence[str], starred: str | None, named: int, position: Sequence[Any]
) -> dict[str, Any]:
    return dict(zip(names, position, strict=False)) | (
        {starred: tuple(position[named:])} if starred else {}
    )


def names_of(game: Game, width: int, summands: int) -> tuple[str, ...]:
    return game.signature.names(width) if summands == 1 else letters(width * summands)


def spec_of(game: Game, width: int, summands: int, misere: bool) -> GameSpec:
    return GameSpec(
        snapshot.take(game.rules, game.constants),
        game.signature.named,
        game.signature.starred,
        names_of(game, width, summands),
        summands,
        game.where.text if game.where else None,
        bool(game.signed),
        misere,
        game.encoded,
    )
