"""A game's positions as elements of a monoid, and the moves that reach its P-portion."""

import functools
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from grundy.engines.box import Box, State, points
from grundy.engines.oracles import Oracles
from grundy.misere.monoid import Monoid
from grundy.misere.tame import FICKLE_ONE, FICKLE_ZERO, TAME, Tame, nim_heap
from grundy.model.code import Digit
from grundy.model.game import Game, Piece
from grundy.model.options import Coordinates, Option, targets
from grundy.periods.cycle import Periodic
from grundy.periods.moves import Addition, MoveFinder
from grundy.runtime.budget import Budget
from grundy.structure.codes import Reading

Algebra = Monoid | Tame


class Elements:
    def __init__(
        self,
        game: Game,
        monoid: Algebra,
        budget: Budget,
        of_sum: Callable[[Iterable[Coordinates]], int | None],
    ) -> None:
        """`of_sum` gives None for a sum that has no element, as a wild one has none among tame."""
        self._game, self._monoid, self._budget, self.of_sum = game, monoid, budget, of_sum

    def value(self, position: Coordinates) -> int:
        value = self.of_sum([position])
        assert value is not None
        return value

    def covers(self, position: Coordinates) -> bool:
        """Whether it is sure to serve a position that it was not made for."""
        return False

    def _wins(self, value: int, rest: int) -> bool:
        self._budget.spend(3)
        return self._monoid.lost(self._monoid.times(value, rest))

    def winning(self, position: Coordinates, rest: int) -> Iterator[Option | None]:
        """Beside other parts whose product is `rest`. None stands for a move that may win."""
        for option in self._game.options(position):
            if (value := self.of_sum(targets(option))) is None:
                yield None
            elif self._wins(value, rest):
                yield option

    def count(self, position: Coordinates, rest: int) -> int | None:
        """The number of those moves, where it need not list them."""
        return None

    def histogram(self, box: Box) -> Counter[int]:
        """The box is of this game alone."""
        counts = Counter[int]()
        for point in points(box.ranges):
            if self._budget.due:
                self._budget.check()
            if box.holds(point):
                counts[self.value(point)] += 1
        return counts


def _product(
    monoid: Algebra, value: Callable[[int], int], positions: Iterable[Coordinates]
) -> int | None:
    return functools.reduce(monoid.times, (value(heap) for (heap,) in positions), 0)


class HeapElements(Elements):
    """The heaps of a code, from a table and beyond that by its period."""

    def __init__(
        self, game: Game, monoid: Algebra, budget: Budget, reading: Reading, values: Periodic
    ) -> None:
        super().__init__(game, monoid, budget, functools.partial(_product, monoid, values.label))
        self._reading, self.values = reading, values
        addition = Addition(monoid.products, monoid.losses)
        self._finder = MoveFinder(reading, values.window, values.cycle, budget, addition)

    def covers(self, position: Coordinates) -> bool:
        return type(position[0]) is int and (
            min(position[0], self.values.cycle.preperiod) < len(self.values.table)
        )

    def histogram(self, box: Box) -> Counter[int]:
        if box.filters:
            return super().histogram(box)
        (span,), least = box.ranges, self._reading.least
        return self.values.histogram(max(span.start, least), max(span.stop, least))

    def winning(self, position: Coordinates, rest: int) -> Iterator[Option | None]:
        (heap,) = position
        if heap < len(self.values.table):
            return super().winning(position, rest)
        found = self._finder.moves(heap, rest, self._takes(heap, rest))
        return (option for parts in found for option in self._reading.options(heap, parts))

    def count(self, position: Coordinates, rest: int) -> int | None:
        (heap,) = position
        return None if heap < len(self.values.table) else self._finder.count(heap, rest)

    def _takes(self, heap: int, rest: int) -> Iterator[tuple[int, Digit]]:
        """If a whole round of an endless code's takes wins nothing, only the last few can."""
        code, cycle = self._reading.code, self.values.cycle
        round_ = range(code.tail_start, code.tail_start + len(code.tail) * cycle.period)
        last = range(heap - max(cycle.preperiod, 1), heap + 1)
        if code.tail and round_.stop <= last.start:
            found = self._finder.moves(heap, rest, ((take, code.digit(take)) for take in round_))
            if next(found, None) is None:
                return itertools.chain(code.digits, ((take, code.digit(take)) for take in last))
        return code.takes(heap)


class ByValues(Elements):
    """Tame heaps, from their nim-values in normal play."""

    def __init__(
        self, game: Game, normal: Oracles, reading: Reading, small: list[int] | None
    ) -> None:
        """Heaps past those in `small` are firm. With None, each acts as a single heap of Nim."""
        super().__init__(game, TAME, normal.budget, functools.partial(_product, TAME, self._kind))
        self.normal, self._reading, self.small = normal, reading, small

    def covers(self, position: Coordinates) -> bool:
        return type(position[0]) is int and bool(self._game.closed_form or self.normal.given)

    def _kind(self, heap: int) -> int:
        if self.small is not None and heap < len(self.small):
            return self.small[heap]
        value = self.normal.value(self._game, (heap,))
        return nim_heap(value) if self.small is None else 2 * value + 1

    def winning(self, position: Coordinates, rest: int) -> Iterator[Option | None]:
        value, firm = rest >> 1, rest & 1
        if self.small is None:
            yield from self.normal.options_of_value(self._game, position, value ^ (not firm))
            return
        for option in self.normal.options_of_value(self._game, position, value):
            if self._wins(self.of_sum(targets(option)) or 0, rest):
                yield option
        code, (heap,) = self._reading.code, position
        fickle = [n for n, kind in enumerate(self.small) if n and kind in (FICKLE_ZERO, FICKLE_ONE)]
        for count in range(0 if firm else int(code.most_parts) + 1):
            for parts in itertools.combinations_with_replacement(fickle, count):
                if self._wins(self.of_sum(zip(parts)) or 0, rest) and code.allows(heap, parts):
                    yield from self._reading.options(heap, parts)


@dataclass(frozen=True)
class Pretension:
    """A monoid that gives the outcome of every sum of some positions."""

    monoid: Algebra
    elements: dict[Game, Elements]
    method: str

    def product(self, summands: Iterable[Piece]) -> int:
        values = (self.elements[game].value(position) for game, position in summands)
        return functools.reduce(self.monoid.times, values, 0)

    def label(self, games: Iterable[Game], state: State) -> int:
        return int(not self.monoid.lost(self.product(zip(games, state, strict=True))))

    def convolved(
        self, left: Counter[int], right: Counter[int], mod: int | None, budget: Budget
    ) -> Counter[int]:
        """The histogram of the sums of one position from each."""
        counts = Counter[int]()
        for x, many in left.items():
            budget.check()
            for y, more in right.items():
                counts[self.monoid.times(x, y)] += many * more
        return counts if mod is None else Counter({x: n % mod for x, n in counts.items()})
