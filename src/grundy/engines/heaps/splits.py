"""The values that splits into three or more parts can have, with no split listed.

As in a knapsack, each size of part is added in turn to all the splits that are known so far. A set
of values is a column of bytes, and adding a part permutes its bits.
"""

import contextlib
from collections.abc import Iterable

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.compiled import machine
from grundy.engines.compiled.machine import UnsuitableError
from grundy.engines.native import Call, Routine
from grundy.model.code import ANY, DISTINCT, EQUAL, UNEQUAL, Way
from grundy.runtime.budget import Budget

_STEPS_A_CALL, _BYTES_A_STEP = 8, 400
"""What NumPy takes to add a value."""
_GLANCE = 1e4
"""Steps before the kernel is even looked for."""
_PERMUTED = np.array(
    [[sum((b >> i & 1) << (i ^ key) for i in range(8)) for b in range(256)] for key in range(8)],
    np.uint8,
)


def needs_tables(way: Way) -> bool:
    return way.rule != EQUAL and (way.count > 2 or way.more)


def as_number(bits: Array) -> int:
    return int.from_bytes(bits.tobytes(), "little")


class Shifter:
    """Adds a value to sets: in NumPy, until that has cost as much as getting the kernel."""

    def __init__(self, budget: Budget) -> None:
        self._budget, self._spent = budget, 0.0
        self._kernel: Call | None = None
        self._patience = _GLANCE

    def __call__(self, target: Array, source: Array, value: int) -> None:
        """Both are slices of tables of one shape."""
        if self._kernel:
            self._kernel(target, source, target.strides[0], *target.shape, value)
            return
        target |= _PERMUTED[value & 7].take(source[np.arange(len(source)) ^ value >> 3])
        self._spent += _STEPS_A_CALL + target.size / _BYTES_A_STEP
        if self._spent > self._patience:
            self._patience = machine.start_up_steps(Routine("shift"))
            if self._spent > self._patience:
                self._patience = np.inf
                with contextlib.suppress(UnsuitableError):
                    self._kernel = Routine("shift").load(self._budget)


class Splits:
    """For each rule, number of parts and number of tokens below `horizon`, a set of values."""

    def __init__(
        self,
        ways: Iterable[Way],
        horizon: int,
        bound: int,
        shift: Shifter,
        budget: Budget,
        floor: int = 0,
    ) -> None:
        """Values are below `bound`. Splits into the most parts are kept from `floor` tokens on."""
        self.horizon, self.bound, self._shift, self._budget = horizon, bound, shift, budget
        ways = [way for way in ways if needs_tables(way)]
        self._open = any(way.more for way in ways)
        """Whether the last level stands for that many parts or more."""
        self._top = max(way.count for way in ways) + self._open
        self._floor = 0 if self._open else floor
        rules = {way.rule for way in ways}
        rules |= {ANY} if UNEQUAL in rules else set()
        shape = self._top + 1, bound // 8, horizon
        budget.reserve((len(rules) + 1) * int(np.prod(shape)), f"A table of splits to {horizon:,}")
        self._sets = {rule: np.zeros(shape, np.uint8) for rule in rules}
        for rule in rules - {UNEQUAL}:
            self._sets[rule][0, 0, 0] = 1
        self.size = 1
        """Smaller parts have been added."""

    def add(self, value: int) -> None:
        """Add the next size of part, which has this value."""
        levels, top = range(1, self._top + 1), self._top
        if (unequal := self._sets.get(UNEQUAL)) is not None:
            for level in levels[1:]:
                self._grow(unequal, level, self._sets[ANY][level - 1], value)
                self._grow(unequal, level, unequal[level - 1], value)
            if self._open:
                self._grow(unequal, top, self._sets[ANY][top], value)
                self._repeat(unequal[top], value)
        if (free := self._sets.get(ANY)) is not None:
            for level in levels:
                self._grow(free, level, free[level - 1], value)
            if self._open:
                self._repeat(free[top], value)
        if (distinct := self._sets.get(DISTINCT)) is not None:
            if self._open:
                self._grow(distinct, top, distinct[top].copy(), value)
            for level in reversed(levels):
                self._grow(distinct, level, distinct[level - 1], value)
        self.size += 1

    def _grow(self, sets: Array, level: int, source: Array, value: int) -> None:
        size, last = self.size, level == self._top
        start = max(size, self._floor if last else 0)
        stop = self.horizon if last and self._open else min(self.horizon, level * size + 1)
        if start < stop:
            self._shift(sets[level][:, start:stop], source[:, start - size : stop - size], value)
            self._budget.check()

    def _repeat(self, sets: Array, value: int) -> None:
        for start in range(self.size, self.horizon, self.size):
            target = sets[:, start : start + self.size]
            self._shift(target, sets[:, start - self.size :][:, : target.shape[1]], value)

    def values(self, way: Way, tokens: int) -> int:
        """As the bits of a number."""
        levels = self._sets[way.rule][
            min(way.count, self._top) : None if way.more else way.count + 1
        ]
        return as_number(np.bitwise_or.reduce(levels[:, :, tokens]))
