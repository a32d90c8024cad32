"""The values that one coin's moves reach, given the values of the coins to its left."""

import itertools
import math
import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

from grundy.engines.coins.subsets import Few, Subsets, Unbounded
from grundy.model.turning import Coins, Element, MoveFamily, Turning
from grundy.nimbers import nim_sum
from grundy.runtime.budget import Budget

_FEW_SUMS = 500  # So many are quicker in sets than in arrays of bits.
Missing = Callable[[int], int]
"""From a number, to the least one from there on that some set lacks."""


def mex_of(sets: list[Missing]) -> int:
    value = index = 0
    while index < len(sets):
        if (found := sets[index](value)) == value:
            index += 1
        else:  # The sets that hold most drift to the front.
            sets.insert(index // 2, sets.pop(index))
            value, index = found, 0
    return value


def _listed(values: set[int]) -> Missing:
    return lambda start: next(itertools.filterfalse(values.__contains__, itertools.count(start)))


class Reach(Protocol):
    def sets(self, n: int) -> list[Missing]: ...

    def moves(self, n: int, value: int) -> Iterator[Coins]:
        """The other coins of each move that leaves this value."""


class Listing:
    """For rules that list their moves."""

    def __init__(
        self, others: Callable[[int], Iterable[Coins]], value: Callable[[int], int], budget: Budget
    ) -> None:
        self._others, self._value, self._budget = others, value, budget

    def _valued(self, n: int) -> Iterator[tuple[int, Coins]]:
        for coins in self._others(n):
            self._budget.count(3)
            yield nim_sum(map(self._value, coins)), coins

    def sets(self, n: int) -> list[Missing]:
        return [_listed({value for value, _ in self._valued(n)})]

    def moves(self, n: int, value: int) -> Iterator[Coins]:
        return (coins for total, coins in self._valued(n) if total == value)


class Coded:
    """For a turning code."""

    def __init__(self, turning: Turning, value: Callable[[int], int], budget: Budget) -> None:
        self._turning, self._value, self._budget = turning, value, budget
        self._kept: dict[Element, tuple[type, Subsets]] = {}
        """Where any coins to the left may turn, each coin just adds one to those of the last."""

    def _subsets(self, element: Element, family: MoveFamily) -> Subsets:
        count, least, most = len(family.items), family.least, family.most
        kind: type = Few
        if most >= count:
            kind = Unbounded
        elif (most > 1 or not element.spacing) and math.comb(
            count, min(most, count // 2)
        ) > _FEW_SUMS:
            from grundy.engines.coins.levels import Levels

            kind = Levels
        old, subsets = self._kept.get(element, (None, None))
        if subsets is None or old is not kind or len(subsets.values) > count:
            bounds = (least,) if kind is Unbounded else (least, most)
            subsets = kind(*bounds, self._budget)
        if not (element.spacing or element.span):
            self._kept[element] = kind, subsets
        for index in range(len(subsets.values), count):
            subsets.add(nim_sum(map(self._value, family.items[index])))
        return subsets

    def _families(self, n: int) -> Iterator[tuple[MoveFamily, int, Subsets]]:
        for element in self._turning.elements:
            for family in element.families(n):
                self._budget.count(5 + len(family.items) / 2)
                if family.least <= min(family.most, len(family.items)):
                    yield (
                        family,
                        nim_sum(map(self._value, family.fixed)),
                        self._subsets(element, family),
                    )

    def _runs(self, n: int) -> Iterator[tuple[int, int, int]]:
        """The value, step and number of other coins of each evenly spaced move."""
        for element in self._turning.elements:
            for step, counts in element.runs(n):
                values = map(self._value, range(n - step, n - step * counts.stop, -step))
                totals = itertools.accumulate(values, operator.xor, initial=0)
                wanted = itertools.islice(totals, counts.start, counts.stop)
                yield from zip(wanted, itertools.repeat(step), counts)

    def sets(self, n: int) -> list[Missing]:
        def shifted(subsets: Subsets, base: int) -> Missing:
            return lambda start: subsets.missing(start, base)

        found = [shifted(subsets, base) for _, base, subsets in self._families(n)]
        return [*found, _listed({value for value, _, _ in self._runs(n)})]

    def moves(self, n: int, value: int) -> Iterator[Coins]:
        for run, step, count in self._runs(n):
            if run == value:
                yield tuple(range(n - count * step, n, step))
        for family, base, subsets in self._families(n):
            for indices in subsets.subsets(value ^ base):
                yield family.joined([family.items[index] for index in indices])
