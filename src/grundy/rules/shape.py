"""Positions as flat lists of integers. Rules are read for one shape of position at a time."""

from collections.abc import Iterable, Iterator
from typing import Any

Shape = tuple["Shape | None", ...]
"""A position with None for each integer: ((None, None), None) is the shape of ((1, 2), 3)."""


def integers(count: int) -> Shape:
    return (None,) * count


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


def flatten(coordinates: Iterable[Any]) -> Iterator[Any]:
    for coordinate in coordinates:
        if type(coordinate) is tuple:
            yield from flatten(coordinate)
        else:
            yield coordinate


def unflatten(shape: Shape, items: Iterator[Any]) -> tuple[Any, ...]:
    """The next items, arranged in this shape."""
    return tuple([next(items) if inner is None else unflatten(inner, items) for inner in shape])
