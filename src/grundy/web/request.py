"""The fields of a job. Games, positions and ranges are text, as on the command line."""

from functools import cached_property
from typing import Any, TypeVar

from grundy.errors import InputError
from grundy.model.game import Game, Position
from grundy.notation import catalogue
from grundy.notation.names import GameFinder
from grundy.notation.positions import parse_position
from grundy.rules.unrun import game_of_text
from grundy.runtime.budget import Budget

T = TypeVar("T")
_HEAP = "12"
"""The start of a game that is named by its code."""
_KINDS = {str: "text", bool: "true or false", int: "a whole number"}


class Request:
    def __init__(self, fields: dict[str, Any], seconds: float, size: int) -> None:
        self._fields, self.seconds, self.size = fields, seconds, size

    def get(self, name: str, kind: type[T]) -> T | None:
        if (value := self._fields.get(name)) is not None and type(value) is not kind:
            raise InputError(f"The field {name} must be {_KINDS[kind]}.")
        return value

    def text(self, name: str) -> str:
        return (self.get(name, str) or "").strip()

    @property
    def options(self) -> dict[str, Any]:
        """The arguments that every question takes."""
        misere = self.get("misere", bool)
        first = self.text("first") or None
        return {
            "misere": misere,
            "first": first,
            "time_limit": self.seconds,
            "memory_limit": self.size,
        }

    @cached_property
    def game(self) -> Game:
        with Budget(self.seconds, self.size):
            if (rules := self.get("rules", str)) is not None:
                return game_of_text(rules)
            if not self.words[0]:
                raise InputError("Name a game, or give its rules.")
            return GameFinder().find(self.words[0])

    @cached_property
    def words(self) -> tuple[str, str]:
        """The game and the position. A position may follow the game's name, or be left out."""
        name, position = self.text("game"), self.text("position")
        first, _, rest = name.partition(" ")
        if rest and not catalogue.find(name.partition(":")[0] if ":" not in first else ""):
            whole = first.endswith((",", ":"))
            name, position = (name, position) if whole else (first, rest.strip())
        if not position and name:
            entry = catalogue.find(name.partition(":")[0])
            position = entry.start.partition(" ")[2] if entry else _HEAP
        return name, position

    def position(self) -> Position:
        game = self.game
        with Budget(self.seconds, self.size):
            return parse_position(game, self.words[1].split())
