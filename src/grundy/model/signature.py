"""The coordinates of a game, as the parameters of its rules spell them."""

import copy
import inspect
import string
from collections.abc import Callable, Iterable
from typing import Any

from grundy.errors import RulesError
from grundy.model.options import Coordinates


def letters(count: int) -> tuple[str, ...]:
    """a, b, c, ..., z, a1, b1, ..."""
    return tuple(f"{string.ascii_lowercase[i % 26]}{i // 26 or ''}" for i in range(count))


def _parameters(rules: Callable[..., Any]) -> Iterable[inspect.Parameter]:
    """Those of the function under any wrappers, unless the wrapper does not take them."""
    inner = inspect.signature(rules)
    outer = inspect.signature(rules, follow_wrapped=not inspect.isfunction(rules))
    try:
        outer.bind(*(p for p in inner.parameters.values() if p.kind <= p.POSITIONAL_OR_KEYWORD))
    except TypeError:
        return outer.parameters.values()
    return inner.parameters.values()


class Signature:
    def __init__(self, rules: Callable[..., Any], players: bool = False) -> None:
        """With `players`, the first parameter is the name of the player to move."""
        parameters = _parameters(rules)
        for p in parameters:
            if p.kind is p.VAR_KEYWORD or (p.kind is p.KEYWORD_ONLY and p.default is p.empty):
                raise RulesError(f"The parameter {p} of the rules cannot be a coordinate.")
        named = [p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
        starred = [p for p in parameters if p.kind is p.VAR_POSITIONAL]
        if players and len(named) + len(starred) < 2:
            raise RulesError("With players, the rules take the mover's name first: (player, n).")
        self._player = named.pop(0).name if players else None
        if not named and not starred:
            raise RulesError("The rules need at least one parameter: a position's coordinate.")
        self.named = tuple(p.name for p in named)
        self.starred = starred[0].name if starred else None
        self.defaults = tuple(p.default for p in named if p.default is not p.empty)
        self.bare = len(named) == 1 and not starred
        """Whether the rules yield a bare value for a position, not a tuple."""
        self._kinds = [_kind(p.annotation) for p in (*named, *starred)]

    def with_turn(self) -> "Signature":
        """With one more coordinate in front."""
        taken, longer = (*self.named, self.starred), copy.copy(self)
        name = self._player or next(x for k in range(99) if (x := "turn" + "_" * k) not in taken)
        longer.named, longer._kinds, longer.bare = (name, *self.named), [int, *self._kinds], False
        return longer

    @property
    def words(self) -> list[str]:
        """The parameters that are annotated `str`."""
        names = (*self.named, self.starred or "")
        return [name for name, kind in zip(names, self._kinds, strict=False) if kind is str]

    def __str__(self) -> str:
        return ", ".join([*self.named, f"*{self.starred}"] if self.starred else self.named)

    def takes(self, count: int) -> bool:
        return count == len(self.named) or (self.starred is not None and count > len(self.named))

    def kind(self, index: int) -> type | None:
        """`int` or `str`, where a coordinate is annotated so."""
        return self._kinds[min(index, len(self._kinds) - 1)]

    def names(self, count: int) -> tuple[str, ...]:
        """The names of this many coordinates; starred ones are a, b, c, ..."""
        spare = [name for name in letters(count + 1) if name not in (*self.named, self.starred)]
        return (*self.named, *spare)[:count]

    def bind(self, coordinates: Coordinates) -> dict[str, Any]:
        """The parameters' values at a position."""
        values = dict(zip(self.named, coordinates, strict=False))
        if self.starred:
            values[self.starred] = coordinates[len(self.named) :]
        return values


def _kind(annotation: object) -> type | None:
    return int if annotation in (int, "int") else str if annotation in (str, "str") else None
