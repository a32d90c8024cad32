"""The nim-sums of from `least` to `most` of some values, found without listing subsets."""

import functools
import operator
from collections.abc import Callable, Iterator
from typing import Protocol

from grundy.nimbers.span import Basis
from grundy.runtime.budget import Budget


class Subsets(Protocol):
    values: list[int]

    def add(self, value: int) -> None: ...

    def missing(self, start: int, base: int) -> int:
        """The least number from `start` on that is not `base` plus one of the nim-sums."""

    def subsets(self, value: int) -> Iterator[tuple[int, ...]]:
        """The indices of each subset with this nim-sum."""


class Unbounded(Basis):
    """At least `least` of the values."""

    def __init__(self, least: int, budget: Budget) -> None:
        self._least, self._budget = least, budget
        self._light: tuple[int, set[int]] = -1, set()
        super().__init__()

    def _too_light(self) -> set[int]:
        """The nim-sums that only smaller subsets have."""
        if self._light[0] != len(self.values):
            support = functools.reduce(operator.or_, self.kernel, 0)
            # On average, the subsets of one nim-sum hold half of the values that can be traded.
            most = self._heaviest(support) if support.bit_count() < 2 * self._least else {}
            self._light = len(self.values), {x for x, size in most.items() if size < self._least}
        return self._light[1]

    def _heaviest(self, support: int) -> dict[int, int]:
        most = {0: 0}
        for index in sorted(range(len(self.values)), key=lambda i: not support >> i & 1):
            self._budget.count(len(most) / 2)
            traded, value = support >> index & 1, self.values[index]
            for total, size in [*most.items()]:
                if traded or size + 1 < self._least:
                    most[total ^ value] = max(most.get(total ^ value, 0), size + 1)
        return most

    def missing(self, start: int, base: int) -> int:
        self._budget.count(2 + start.bit_length() / 2)
        if self.solve(start ^ base) is None:
            return start
        end = start
        while self.solve((end := (end >> self.whole) + 1 << self.whole) ^ base) is not None:
            pass
        if not self._least:
            return end
        return min((x ^ base for x in self._too_light() if start <= x ^ base < end), default=end)

    def subsets(self, value: int) -> Iterator[tuple[int, ...]]:
        if (subset := self.solve(value)) is None or value in self._too_light():
            return
        kernel = self.kernel
        for vector in kernel:  # So that the first subsets are large enough, if that is easy.
            if subset.bit_count() < min(self._least, (subset ^ vector).bit_count()):
                subset ^= vector
        for step in range(1 << len(kernel)):
            self._budget.count(1)
            subset ^= kernel[(step & -step).bit_length() - 1] if step else 0
            if subset.bit_count() >= self._least:
                yield tuple(i for i in range(subset.bit_length()) if subset >> i & 1)


def by_levels(
    values: list[int], has: Callable[[int, int], bool], counts: range, value: int, budget: Budget
) -> Iterator[tuple[int, ...]]:
    """The subsets with a nim-sum. `has` says whether so many of all the values can reach one."""

    def below(stop: int, count: int, value: int) -> Iterator[tuple[int, ...]]:
        budget.count(2)
        if has(count, value):
            yield from [()] * (not count)
            for last in reversed(range(count - 1, stop) if count else ()):
                yield from ((*rest, last) for rest in below(last, count - 1, value ^ values[last]))

    size = len(values)  # More may be added while these are being listed.
    return (subset for count in counts for subset in below(size, count, value))


class Few:
    """With a set for each number of values. It suits few nim-sums, however large."""

    def __init__(self, least: int, most: int, budget: Budget) -> None:
        self.values: list[int] = []
        self._least, self._budget = least, budget
        self._levels: list[set[int]] = [{0}, *(set() for _ in range(most))]

    def add(self, value: int) -> None:
        for count in range(min(len(self.values) + 1, len(self._levels) - 1), 0, -1):
            self._levels[count].update([total ^ value for total in self._levels[count - 1]])
        self.values.append(value)

    def missing(self, start: int, base: int) -> int:
        levels = self._levels[self._least :]
        while any(start ^ base in level for level in levels):
            start += 1
        return start

    def subsets(self, value: int) -> Iterator[tuple[int, ...]]:
        counts = range(self._least, len(self._levels))
        return by_levels(
            self.values, lambda k, x: x in self._levels[k], counts, value, self._budget
        )
