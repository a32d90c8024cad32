"""What rules yield: a position, a `split`, an `offer`, a `gain` or `again`; and their results."""

import operator
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from typing import Any

Coordinates = tuple[Any, ...]
Sift = Callable[[Iterable[Any]], Iterable[Any]]


class _Positions:
    __slots__ = ("positions",)

    def __init__(self, positions: tuple[Any, ...]) -> None:
        self.positions = positions

    def __iter__(self) -> Iterator[Any]:
        return iter(self.positions)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.positions == other.positions

    def __hash__(self) -> int:
        return hash(self.positions)

    def __repr__(self) -> str:
        return f"{type(self).__name__.lower()}({', '.join(map(repr, self.positions))})"


class Split(_Positions):
    """A move that leaves a sum of positions. Iterate over it to get them."""

    __slots__ = ()


class Offer(_Positions):
    """A move after which the opponent keeps one position. Iterate over it to get them."""

    __slots__ = ()


class Gain(_Positions):
    """A move that scores points or keeps the turn. With no position, it ends the game."""

    __slots__ = ("again", "points")

    def __init__(self, positions: tuple[Any, ...], points: int | None, again: bool) -> None:
        self.positions, self.points, self.again = positions, points, again

    def __eq__(self, other: object) -> bool:
        return type(other) is Gain and self._fields() == other._fields()

    def __hash__(self) -> int:
        return hash(self._fields())

    def _fields(self) -> tuple[object, ...]:
        return self.positions, self.points, self.again

    def __repr__(self) -> str:
        shown = [f"again({at!r})" if self.again else repr(at) for at in self.positions]
        return (
            shown[0] if self.points is None else f"gain({', '.join([repr(self.points), *shown])})"
        )


class Result(Enum):
    """How a game ends, for the player to move. The rules `return` it."""

    WIN, DRAW, LOSE = 1, 0, -1

    def __repr__(self) -> str:
        return self.name


WIN, DRAW, LOSE = Result.WIN, Result.DRAW, Result.LOSE

Option = Coordinates | Split | Offer | Gain
"""Where one move leads, with every position in it written as a tuple of coordinates."""


def split(*positions: Any) -> Split:
    """A move that leaves the disjunctive sum of these positions; `split()` leaves nothing."""
    return Split(positions)


def offer(*positions: Any) -> Offer:
    """A move after which the opponent keeps one of these positions, and then has the turn."""
    return Offer(positions)


def again(position: Any, /, *more: Any) -> Gain:
    """A move after which the same player moves again."""
    if more:
        raise TypeError("again takes one position, as in again((a, b))")
    if type(position) is Gain and position.positions:
        return Gain(position.positions, position.points, True)
    return Gain((position,), None, True)


def gain(points: int, /, *position: Any) -> Gain:
    """A move that scores these points for its player. With no position, `return` it as the end."""
    if type(points) is not int:
        if not hasattr(points, "__index__"):
            raise TypeError(f"points are whole numbers, not {points!r}")
        points = operator.index(points)
    if len(position) > 1:
        raise TypeError("gain takes the points and one position, as in gain(3, (a, b))")
    if position and type(inner := position[0]) is Gain:
        return Gain(inner.positions, points + (inner.points or 0), inner.again)
    return Gain(position, points, False)


def rebuilt(option: Split | Offer | Gain, positions: tuple[Any, ...]) -> Split | Offer | Gain:
    """The same kind of move, to other positions."""
    if isinstance(option, Gain):
        return Gain(positions, option.points, option.again)
    return type(option)(positions)


def is_end(ply: object) -> bool:
    return type(ply) is Result or (type(ply) is Gain and not ply.positions)


def targets(option: Option) -> tuple[Coordinates, ...]:
    """The positions that an option names."""
    return (option,) if isinstance(option, tuple) else option.positions


def in_order(items: Iterable[Any]) -> tuple[Any, ...]:
    """The items sorted, even if they cannot be compared."""
    items = tuple(items)
    try:
        return tuple(sorted(items))
    except TypeError:
        return tuple(sorted(items, key=repr))
