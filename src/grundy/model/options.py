"""What rules yield: a position, a `split` or an `offer`."""

from collections.abc import Iterable, Iterator
from typing import Any

Coordinates = tuple[Any, ...]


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


Option = Coordinates | Split | Offer
"""Where one move leads, with every position in it written as a tuple of coordinates."""


def split(*positions: Any) -> Split:
    """A move that leaves the disjunctive sum of these positions; `split()` leaves nothing."""
    return Split(positions)


def offer(*positions: Any) -> Offer:
    """A move after which the opponent keeps one of these positions, and then has the turn."""
    return Offer(positions)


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
