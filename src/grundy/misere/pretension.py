"""A game's positions as elements of a monoid, and the moves that reach its P-portion."""

from __future__ import annotations

import functools
import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from grundy.engines.box import Box, State, points
from grundy.engines.oracles import Oracles
from grundy.misere.monoid import Monoid
from grundy.misere.tame import FICKLE_ONE, FICKLE_ZERO, TAME, Tame, nim_heap
from grundy.model.code import DISTINCT, EQUAL, UNEQUAL, Digit, Way
from grundy.model.game import Game, Piece
from grundy.model.options import Coordinates, Option, targets
from grundy.periods.cycle import Periodic
from grundy.runtime.budget import Budget
from grundy.structure.codes import Reading

Algebra = Monoid | Tame
Parts = tuple[int, ...]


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
        self._settled, self._period = max(values.cycle.preperiod, 1), values.cycle.period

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
        return (
            option
            for take, digit in self._takes(heap, rest)
            for way in digit
            for parts in self._moves(way, heap - take, rest)
            for option in self._reading.options(heap, parts)
        )

    def count(self, position: Coordinates, rest: int) -> int | None:
        (heap,), code, total = position, self._reading.code, 0
        if heap < len(self.values.table) or code.endless or code.most_parts > 2:
            return None
        for take, digit in code.takes(heap):
            for way in digit:
                last = (heap - take - (way.rule == DISTINCT)) // 2
                for parts in self._moves(way, heap - take, rest):
                    recurs = way.count == 2 and way.rule != EQUAL and parts[0] >= self._settled
                    if recurs and parts[0] >= self._settled + self._period:
                        break
                    spellings = {(*sorted(targets(o)),) for o in self._reading.options(heap, parts)}
                    total += len(spellings) * ((last - parts[0]) // self._period * recurs + 1)
        return total

    def _takes(self, heap: int, rest: int) -> Iterator[tuple[int, Digit]]:
        """If a whole round of an endless code's takes wins nothing, only the last few can."""
        code = self._reading.code
        if code.tail:
            round_ = range(code.tail_start, code.tail_start + len(code.tail) * self._period)
            ways = ((way, heap - take) for take in round_ for way in code.digit(take))
            last = range(heap - self._settled, heap + 1)
            if round_.stop <= last.start and not any(
                True for w in ways for _ in self._moves(*w, rest)
            ):
                return itertools.chain(code.digits, ((take, code.digit(take)) for take in last))
        return code.takes(heap)

    def _moves(self, way: Way, tokens: int, rest: int) -> Iterator[Parts]:
        if way.count < 2 or way.rule == EQUAL:
            return (p for p in way.splits(tokens) if self._wins(self.of_sum(zip(p)) or 0, rest))
        found = self._ascending(tokens, way.count, int(way.rule == DISTINCT), 1, rest)
        return (parts for parts in found if way.rule != UNEQUAL or parts[0] < parts[-1])

    def _ascending(
        self, tokens: int, count: int, gap: int, least: int, rest: int
    ) -> Iterator[Parts]:
        if count == 1:
            yield from [(tokens,)] * self._wins(self.values.label(tokens), rest)
            return
        stop = (tokens - gap * math.comb(count, 2)) // count + 1
        # A first part past one whole period could hand a period to the last, and keep the product.
        settled = max(least, self._settled)
        limit, first = min(stop, settled + self._period), least
        while first < limit:
            beside = self._monoid.times(rest, self.values.label(first))
            for parts in self._ascending(tokens - first, count - 1, gap, first + gap, beside):
                limit = stop if first >= settled else limit
                yield first, *parts
            first += 1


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
