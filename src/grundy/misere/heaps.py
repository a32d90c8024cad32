"""The heaps of a take-and-break game in a monoid: one by one, then by the periodicity theorem."""

import math
from collections.abc import Iterator
from typing import Protocol

import numpy as np

from grundy.engines.arrays import Array
from grundy.misere.rows import STEPS_A_GAME, Moves, listed
from grundy.model.code import ANY, DISTINCT, Code
from grundy.periods.cycle import Cycle, Periodic, find_cycle, first_misfit
from grundy.periods.theorems import criterion_for
from grundy.runtime.budget import Budget

THEOREM = "the misère periodicity theorem"
_STEPS_A_SPLIT = 0.02
"""A heap has about as many splits as tokens, and NumPy takes them all at once."""


class Extending(Protocol):
    @property
    def values(self) -> Array: ...
    def add(self, moves: Moves) -> None: ...


def heaps_needed(code: Code, cycle: Cycle) -> int | None:
    """If a cycle fits so many heaps, each later one has the options of one before, by value."""
    found = criterion_for(code, cycle, False)
    return None if found is None or found.by_carries or cycle.saltus else found.heaps


def may_repeat(code: Code) -> bool:
    return heaps_needed(code, Cycle(0, 1)) is not None


def proves(code: Code, values: Array, cycle: Cycle) -> bool:
    needed = heaps_needed(code, cycle)
    return needed is not None and needed <= len(values) and first_misfit(values, cycle) is None


def moves_of(code: Code, heap: int, numbers: Array, budget: Budget) -> Moves:
    """`numbers` gives each smaller heap's number among the games."""

    def moves() -> Iterator[Array]:
        others = []
        for take, digit in code.takes(heap):
            for way in digit:
                if way.count == 2 and not way.more and way.rule in (ANY, DISTINCT):
                    lefts = np.arange(1, (heap - take - (way.rule == DISTINCT)) // 2 + 1)
                    yield numbers[np.stack([lefts, heap - take - lefts], 1)]
                    continue
                for parts in way.splits(heap - take):
                    budget.spend(2)
                    others.append(parts)
        yield from (numbers[rows] for rows in listed(others)())

    return moves


class Run:
    """Several runs may share a monoid, and a later one may refine the values of an earlier."""

    def __init__(self, code: Code, games: Extending, budget: Budget) -> None:
        self.code, self._games, self._budget = code, games, budget
        self._numbers, self._size, self._next_look = np.zeros(64, np.int64), 1, 2
        self._repeats = may_repeat(code)
        self._cycle: Cycle | None = None

    @property
    def values(self) -> Array:
        return np.asarray(self._games.values[self._numbers[: self._size]])

    @property
    def cycle(self) -> Cycle | None:
        """One that is proved."""
        return self._cycle if self._cycle and proves(self.code, self.values, self._cycle) else None

    def reaches(self, heap: float) -> bool:
        return heap < self._size or self.cycle is not None

    def extend(self, last: float = math.inf) -> None:
        """Up to this heap, or until the values are proved to repeat."""
        while not self.reaches(last):
            heap, self._cycle = self._size, None
            self._budget.report("Misère quotient", heap - 1, None, "heap")
            self._budget.spend(STEPS_A_GAME + heap * _STEPS_A_SPLIT)
            if heap == len(self._numbers):
                self._numbers = np.resize(self._numbers, 2 * heap)
            self._numbers[heap] = len(self._games.values)
            self._games.add(moves_of(self.code, heap, self._numbers, self._budget))
            self._size += 1
            if self._repeats and (heap >= self._next_look or heap == last):
                self._next_look = heap + 1 + heap // 64
                self._cycle = self._likely_cycle()

    def _likely_cycle(self) -> Cycle | None:
        # A cycle that the theorem proves fits at least the last `match` values.
        parts, take = max(int(self.code.most_parts), 1), self.code.largest_take
        match = max(take + (self._size - 1 - take) * (parts - 1) // parts, 1)
        return find_cycle(self.values, match if parts > 1 else take + 1, False, lambda: None)

    def sequence(self) -> Periodic:
        """With no cycle, it serves only the heaps that were added."""
        return Periodic(self.cycle or Cycle(self._size, 1), self.values)
