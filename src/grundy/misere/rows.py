"""Games in a numbered list, with their moves as arrays, and their values in a monoid."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

import numpy as np

from grundy.engines.arrays import Array
from grundy.misere.tame import TAME, WildError, tame_value

Moves = Callable[[], Iterable[Array]]
"""A game's options, each a row of earlier games' numbers. Game 0 has no move."""
STEPS_A_GAME = 80
"""For the values of a game's options, which is most of adding it to a monoid."""


class Multiplying(Protocol):
    def products(self, xs: Array, ys: Array) -> Array: ...


def listed(options: Iterable[Sequence[int]]) -> Moves:
    rows: dict[int, list[Sequence[int]]] = {}
    for option in options:
        rows.setdefault(len(option) or 1, []).append(option or [0])
    arrays = [np.array(alike, np.int32) for alike in rows.values()]
    return lambda: arrays


def option_values(monoid: Multiplying, values: Array, moves: Moves) -> frozenset[int]:
    found: set[int] = set()
    for rows in moves():
        products = functools.reduce(monoid.products, values[rows.T])
        found.update(np.flatnonzero(np.bincount(products)).tolist())
    return frozenset(found)


class Values:
    """One for each game so far."""

    def __init__(self) -> None:
        self._cells, self.count = np.zeros(64, np.int64), 1

    @property
    def array(self) -> Array:
        return self._cells[: self.count]

    def append(self, value: int) -> None:
        if self.count == len(self._cells):
            self._cells = np.resize(self._cells, 2 * self.count)
        self._cells[self.count] = value
        self.count += 1


class Tamer:
    """Gives each game its Nim position, and raises `WildError` at the first that has none."""

    def __init__(self) -> None:
        self._values = Values()

    @property
    def values(self) -> Array:
        return self._values.array

    def add(self, moves: Moves) -> None:
        if (value := tame_value(option_values(TAME, self.values, moves))) is None:
            raise WildError
        self._values.append(value)
