"""Positions as flat lists of integers. Rules are read for one shape of position at a time."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

MOST_BITS = 62
_LONGEST, _SHORT = 10**6, 7
"""Of a string or tuple whose stretches are positions; and of those that are sampled."""
_FEW_NAMES = 24
"""The rules are read once for each value of a `OneOf`."""


@dataclass(frozen=True)
class Coding:
    """A coordinate that is no integer, as one integer. It is made of these items."""

    items: tuple[Any, ...]

    @cached_property
    def places(self) -> dict[Any, int]:
        return {item: place for place, item in enumerate(self.items)}

    @property
    def count(self) -> int:
        """Every code is below this."""
        raise NotImplementedError

    @property
    def few(self) -> int:
        """The codes below this are of coordinates on which the rules are quick."""
        return self.count

    def code(self, coordinate: Any) -> int:
        """Raises `LookupError` or `TypeError` for a coordinate of another kind."""
        raise NotImplementedError

    def coordinate(self, code: int) -> Any:
        """Any number gives some coordinate."""
        raise NotImplementedError


class OneOf(Coding):
    """One of a few strings, by its place."""

    @property
    def count(self) -> int:
        return len(self.items)

    def code(self, coordinate: Any) -> int:
        return self.places[coordinate]

    def coordinate(self, code: int) -> Any:
        return self.items[code % self.count]


class SetOf(Coding):
    """A frozenset, with a bit for each item. All those of a position have the same items."""

    @property
    def count(self) -> int:
        return 1 << len(self.items)

    def code(self, coordinate: Any) -> int:
        if type(coordinate) is not frozenset:
            raise TypeError
        return sum(1 << self.places[item] for item in coordinate)

    def coordinate(self, code: int) -> Any:
        return frozenset(item for place, item in enumerate(self.items) if code >> place & 1)


@dataclass(frozen=True)
class RowOf(Coding):
    """A string or a tuple, with some bits for each item. If its length varies, a 1 is in front."""

    kind: Any
    longest: int
    varies: bool

    @property
    def bits(self) -> int:
        return max((len(self.items) - 1).bit_length(), 1)

    @property
    def count(self) -> int:
        return 1 << self.bits * self.longest + self.varies

    def code(self, coordinate: Any) -> int:
        if type(coordinate) is not self.kind or not (
            self.varies or len(coordinate) == self.longest
        ):
            raise TypeError
        code, bits = int(self.varies), self.bits
        for item in coordinate:
            code = code << bits | self.places[item]
        return code

    def coordinate(self, code: int) -> Any:
        bits, last = self.bits, len(self.items) - 1
        length = max(code.bit_length() - 1, 0) // bits if self.varies else self.longest
        digits = (code >> bits * place & (1 << bits) - 1 for place in reversed(range(length)))
        row = tuple(self.items[min(digit, last)] for digit in digits)
        return "".join(row) if self.kind is str else row


@dataclass(frozen=True)
class StretchOf(Coding):
    """Some neighbouring items of one long string or tuple, by their number and their first place.

    What occurs twice has two codes, of which `code` gives the first.
    """

    kind: type

    @property
    def count(self) -> int:
        return (len(self.items) + 1) ** 2

    @property
    def few(self) -> int:
        return min(self.count, _SHORT * (len(self.items) + 1))

    @cached_property
    def _whole(self) -> Any:
        return "".join(self.items) if self.kind is str else self.items

    @cached_property
    def _letters(self) -> dict[Any, str]:
        """So that `str.index` finds tuples too."""
        return {item: chr(place) for place, item in enumerate({*self.items})}

    def _spelt(self, row: Any) -> str:
        return row if self.kind is str else "".join(map(self._letters.__getitem__, row))

    @cached_property
    def _text(self) -> str:
        return self._spelt(self._whole)

    def code(self, coordinate: Any) -> int:
        if type(coordinate) is not self.kind:
            raise TypeError
        return len(spelt := self._spelt(coordinate)) * (len(self.items) + 1) + self._text.index(
            spelt
        )

    def coordinate(self, code: int) -> Any:
        length, start = divmod(code, len(self.items) + 1)
        start = min(start, len(self.items) - length)
        return self._whole[start : start + length]


Shape = tuple["Shape | Coding | None", ...]
"""A position with None for each integer: ((None, None), None) is the shape of ((1, 2), 3)."""


def integers(count: int) -> Shape:
    return (None,) * count


def has_stretches(shape: Shape) -> bool:
    return any(isinstance(leaf, StretchOf) for leaf in flatten(shape))


def size_of(shape: Shape) -> int:
    return sum(1 for _ in flatten(shape))


def shape_of(coordinates: tuple[Any, ...]) -> Shape | None:
    """The shape of integers and tuples of them, or None for anything else."""
    shape: list[Shape | None] = []
    for coordinate in coordinates:
        if isinstance(coordinate, int):
            shape.append(None)
        elif type(coordinate) is tuple and (inner := shape_of(coordinate)) is not None:
            shape.append(inner)
        else:
            return None
    return tuple(shape)


def common_shape(positions: Collection[tuple[Any, ...]]) -> Shape | None:
    """One that all these positions have, with a `Coding` for what is not made of integers."""
    if len({*map(len, positions)}) != 1:
        return None
    shape: list[Shape | Coding | None] = []
    for column in map(set, zip(*positions, strict=True)):
        plain = {shape_of((coordinate,)) for coordinate in column}
        if len(plain) == 1 and (only := plain.pop()):
            shape += only
        elif coding := _coding(column, len(positions)):
            shape.append(coding)
        else:
            return None
    return with_items((*shape,), ())


def _coding(column: set[Any], sampled: int) -> Coding | None:
    kinds = {*map(type, column)}
    if kinds <= {str, type(None)} and len(column) <= min(_FEW_NAMES, sampled // _FEW_NAMES):
        return OneOf((*sorted(column, key=repr),))
    if len(kinds) > 1 or (kind := kinds.pop()) not in (frozenset, str, tuple):
        return None
    items, lengths = {item for coordinate in column for item in coordinate}, {*map(len, column)}
    if kind is frozenset:
        return SetOf((*items,))
    if not items or not {*map(type, items)} <= {str if kind is str else int}:
        return None
    row = RowOf((*sorted(items),), kind, max(lengths), len(lengths) > 1)
    if row.bits * row.longest < MOST_BITS:
        return row
    longest = sorted(column, key=lambda row: -len(row))[0]
    whole = StretchOf((*longest,), kind)
    fits = len(lengths) > 1 and len(whole.items) < _LONGEST
    return whole if fits and all(encode((whole,), (x,)) for x in column) else None


def with_items(shape: Shape, more: Iterable[Any]) -> Shape | None:
    """Its sets may hold these too. None if they are too many, or cannot be put in order."""
    items = {*more, *(item for part in shape if isinstance(part, SetOf) for item in part.items)}
    kinds = {type(item) if type(item) in (int, str) else shape_of((item,)) for item in items}
    if len(items) > MOST_BITS or len(kinds) > 1 or None in kinds or bool in map(type, items):
        return None
    ordered = (*sorted(items),)
    return tuple(replace(x, items=ordered) if isinstance(x, SetOf) else x for x in shape)


def flatten(coordinates: Iterable[Any]) -> Iterator[Any]:
    for coordinate in coordinates:
        if type(coordinate) is tuple:
            yield from flatten(coordinate)
        else:
            yield coordinate


def encode(shape: Shape, coordinates: Sequence[Any]) -> tuple[int, ...] | None:
    """None if they have another shape."""
    point: list[int] = []
    try:
        for inner, coordinate in zip(shape, coordinates, strict=True):
            if isinstance(inner, Coding):
                point.append(inner.code(coordinate))
            elif inner is None and isinstance(coordinate, int):
                point.append(coordinate)
            elif inner is None or type(coordinate) is not tuple:
                return None
            else:
                point += encode(inner, coordinate)  # type: ignore[arg-type]
    except (LookupError, TypeError, ValueError):
        return None
    return (*point,)


def unflatten(shape: Shape, items: Iterator[Any]) -> tuple[Any, ...]:
    """The next items, arranged in this shape."""
    return tuple(
        [
            next(items)
            if inner is None
            else inner.coordinate(next(items))
            if isinstance(inner, Coding)
            else unflatten(inner, items)
            for inner in shape
        ]
    )
