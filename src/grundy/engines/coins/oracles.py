"""The values of single heads, and their moves, for coin games with no closed form."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Protocol

from grundy.engines.box import Box, Census
from grundy.engines.coins.reach import Coded, Listing, Reach, mex_of
from grundy.engines.oracle import Oracle
from grundy.errors import MemoryLimitError
from grundy.model.coins import MAX_TURNED, CoinGame
from grundy.model.game import Game
from grundy.model.grids import GridGame, acrostic_move, tartan_move
from grundy.model.options import Coordinates, Option, Split, targets
from grundy.model.turning import Coins
from grundy.nimbers import field, nim_sum
from grundy.nimbers.factors import lowering
from grundy.runtime.budget import Budget
from grundy.words import roughly

_BYTES_A_VALUE, _STEPS_A_COIN = 40, 60
"""Measured, for a coin of a short code."""
_MOST_TRIED = 3000
"""With more moves than this in both its rows, a tartan head gets just the theorem's moves."""
Moves = Iterator[Option | None]


def _heads(coins: Iterable[int]) -> Split:
    return Split(tuple((coin,) for coin in coins))


def _coins(option: Option) -> Coins:
    return tuple(coin for (coin,) in targets(option))


class Rows(Protocol):
    """The oracles of the games that one is made of."""

    budget: Budget

    def value(self, game: Game, position: Coordinates) -> int: ...
    def options_of_value(
        self, game: Game, position: Coordinates, value: int
    ) -> Iterator[Option]: ...
    def census(self, box: Box, keep: bool) -> Census: ...


class _OfCoins(Oracle):
    def __init__(self, oracles: Rows) -> None:
        self._oracles, self._budget = oracles, oracles.budget

    def _reserve(self, count: int) -> None:
        if count > 10**5 and count * _BYTES_A_VALUE > self._budget.room():
            raise MemoryLimitError(f"A table of {roughly(count)} coins is past the memory limit.")


class RowOracle(_OfCoins):
    method = "nim-sums of the coins to the left"

    def __init__(self, game: CoinGame, oracles: Rows) -> None:
        super().__init__(oracles)
        assert game.turning
        self._values = [0]
        self._forward, self._back = (
            Coded(game.turning, self._values.__getitem__, self._budget) for _ in "ab"
        )

    def label(self, *head: int) -> int:
        (n,) = head
        self._reserve(n - len(self._values))
        for coin in range(len(self._values), n + 1):
            self._budget.report("Computing coins", coin, n, "coin")
            self._budget.spend(_STEPS_A_COIN)
            self._values.append(mex_of(self._forward.sets(coin)))
        return self._values[n]

    def options(self, label: int, *head: int) -> Moves:
        (n,) = head
        self.label(n)
        reach = self._forward if n == len(self._values) - 1 else self._back
        return map(_heads, reach.moves(n, label))


class FromZero(_OfCoins):
    method = "coins counted from 0"

    def __init__(self, base: CoinGame, oracles: Rows) -> None:
        super().__init__(oracles)
        self._base = base

    def label(self, *head: int) -> int:
        (n,) = head
        return self._oracles.value(self._base, (n + 1,))

    def census(self, box: Box, keep: bool) -> Census:
        if box.filters or box.summand:
            return super().census(box, keep)
        ranges = tuple(range(span.start + 1, span.stop + 1) for span in box.ranges)
        return self._oracles.census(replace(box, games=(self._base,), ranges=ranges), keep)

    def options(self, label: int, *head: int) -> Moves:
        (n,) = head
        for option in self._oracles.options_of_value(self._base, (n + 1,), label):
            yield _heads(coin - 1 for coin in _coins(option))


class Tartan(_OfCoins):
    """All the coins that a move turns add up to the nim-product of what it turns in each row."""

    method = "tartan theorem"

    def __init__(self, game: GridGame, oracles: Rows) -> None:
        super().__init__(oracles)
        self._games = game.down, game.across

    def _factors(self, head: Coins) -> list[int]:
        return [self._oracles.value(game, (n,)) for game, n in zip(self._games, head, strict=True)]

    def label(self, *head: int) -> int:
        return field.product(*self._factors(head))

    def _turning(self, axis: int, head: Coins, change: int) -> Iterator[Coins]:
        game, n = self._games[axis], head[axis]
        value = self._oracles.value(game, (n,)) ^ change
        return map(_coins, self._oracles.options_of_value(game, (n,), value))

    def _pairs(self, head: Coins, change: int) -> Iterator[tuple[Coins, Coins] | None]:
        for axis in (0, 1):
            game, n = self._games[axis], head[axis]
            if (
                n > _MOST_TRIED
                or len(listed := [*itertools.islice(game.options((n,)), _MOST_TRIED)])
                == _MOST_TRIED
            ):
                continue
            for coins in map(_coins, listed):
                first = nim_sum(self._oracles.value(game, (coin,)) for coin in (*coins, n))
                for others in self._turning(
                    1 - axis, head, field.product(change, field.inverse(first))
                ):
                    yield (others, coins) if axis else (coins, others)
            return
        yield None
        a, b = self._factors(head)
        if (value := field.product(a, b)) ^ change < value:
            x, y = lowering(a, b, change)
            for rows in self._turning(0, head, x):
                yield from ((rows, columns) for columns in self._turning(1, head, y))

    def options(self, label: int, *head: int) -> Moves:
        for pair in self._pairs(head, label ^ self.label(*head)):
            fits = pair and (len(pair[0]) + 1) * (len(pair[1]) + 1) <= MAX_TURNED
            yield tartan_move(head, *pair) if pair and fits else None


class Acrostic(_OfCoins):
    """Each row and each column is played as its game, but with the grid's values."""

    method = "mex over the row and the column"

    def __init__(self, game: GridGame, oracles: Rows) -> None:
        super().__init__(oracles)
        self._game, self._offset = game, 1 - game.origin
        self._values: dict[Coins, int] = {}
        self._widths: dict[int, int] = {}
        self._reaches: dict[Coins, Reach] = {}

    def _reach(self, axis: int, line: int) -> Reach:
        """Along an axis, in one line. Here coins count from 1."""
        if (axis, line) not in self._reaches:
            game = (self._game.down, self._game.across)[axis].from_one

            def value(n: int) -> int:
                return self._values[(line, n) if axis else (n, line)]

            self._reaches[axis, line] = (
                Coded(game.turning, value, self._budget)
                if game.turning
                else Listing(lambda n: map(_coins, game.options((n,))), value, self._budget)
            )
        return self._reaches[axis, line]

    def label(self, *head: int) -> int:
        row, column = (n + self._offset for n in head)
        if (row, column) not in self._values:
            self._reserve(4 * row * column)
            for r in range(1, row + 1):
                for c in range(self._widths.get(r, 0) + 1, column + 1):
                    self._budget.report("Computing coins", len(self._values), None, "coin")
                    self._budget.spend(_STEPS_A_COIN)
                    self._values[r, c] = mex_of(
                        self._reach(0, c).sets(r) + self._reach(1, r).sets(c)
                    )
                    self._widths[r] = c
        return self._values[row, column]

    def options(self, label: int, *head: int) -> Moves:
        self.label(*head)
        for axis in (0, 1):
            n, line = head[axis] + self._offset, head[1 - axis] + self._offset
            for coins in self._reach(axis, line).moves(n, label):
                yield acrostic_move(head, axis, [coin - self._offset for coin in coins])


def oracle_for(game: Game, oracles: Rows) -> _OfCoins | None:
    if isinstance(game, GridGame):
        return (Tartan if game.tartan else Acrostic)(game, oracles)
    if isinstance(game, CoinGame) and game.from_one is not game:
        return FromZero(game.from_one, oracles)
    return RowOracle(game, oracles) if isinstance(game, CoinGame) and game.turning else None
