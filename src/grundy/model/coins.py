"""Coin-turning games, whose positions are rows of coins."""

from __future__ import annotations

import bisect
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from grundy.errors import InputError, RulesError
from grundy.model import faults, pictures
from grundy.model.game import Game, Part, Position
from grundy.model.move import Move
from grundy.model.options import Coordinates, Option, Sift, Split, split, targets
from grundy.model.turning import Coins, Turning
from grundy.words import elided, full_repr, runs, series, show

MAX_SEARCHED_COINS = 1000
MAX_TURNED = 1_000_000
"""A move that turns more coins is not listed."""
MAX_DRAWN = 100
_MOST_NAMED = 12
Others = Callable[[int], Iterable[Any]]


def _require_plain(coins: Coins, n: int) -> None:
    """Compiled code stops here, and leaves the position to `options`, which is more forgiving."""
    for coin in coins:
        assert coin < n
        assert tuple(coins).count(coin) == 1


class _Rows(Game):
    def __init__(self, rules: Others, heads: CoinGame) -> None:
        super().__init__(rules)
        self._heads = heads

    def options(
        self, position: Coordinates, paired: bool = False, sift: Sift = iter
    ) -> Iterator[Option]:
        (row,), origin = position, self._heads.origin
        for n in range(origin, row.bit_length() + origin):
            for coins in self._heads.others(n) if row >> (n - origin) & 1 else ():
                yield (row ^ sum(1 << (coin - origin) for coin in (*coins, n)),)


class CoinGame(Game):
    """A game of rows of coins, from a generator of the other coins that may turn with coin n.

    Coin n goes from heads to tails and the others lie to its left. The game's one coordinate is
    a head, since in normal play a row is the sum of its heads.
    """

    def __init__(self, others: Others, base: CoinGame | None = None, misere: bool = False) -> None:
        """With a `base`, it is that game with coins counted from 0."""
        origin = self.origin = int(base is None)

        def heads(n: int) -> Iterator[Split]:
            for coins in others(n):
                _require_plain(coins, n)
                yield split(*coins)

        def rows(row: int) -> Iterator[int]:
            for n in range(origin, row.bit_length() + origin):
                if row >> (n - origin) & 1:
                    for coins in others(n):
                        _require_plain(coins, n)
                        yield row ^ sum(1 << (coin - origin) for coin in (*coins, n))

        super().__init__(heads, where=f"n >= {origin}", misere=misere)
        self._take_name_of(others)
        self._others, self.from_one = others, base or self
        self.turning: Turning | None = None
        self.rows = _Rows(rows, self)
        """The same game on whole rows, with a bit for each coin."""

    @cached_property
    def from_zero(self) -> CoinGame:
        base = self.from_one
        others_of = base._others

        def others(n: int) -> Iterator[Coins]:
            for coins in others_of(n + 1):
                yield tuple(coin - 1 for coin in coins)

        game = CoinGame(others, base, base.misere) if self.origin else self
        game.name, game.__doc__ = base.name, base.__doc__
        return game

    def others(self, n: int) -> Iterator[Coins]:
        """Checked, and ascending. One coin may be given bare, and coin n itself may be named."""
        if not self.origin:
            yield from (tuple(c - 1 for c in coins) for coins in self.from_one.others(n + 1))
            return
        moves = None
        try:
            for move in (moves := self.watched(self._others)(n)):
                named = move if isinstance(move, Iterable) else [move]
                coins = sorted(map(operator.index, named))
                if len(set(coins)) < len(coins) or not all(1 <= coin <= n for coin in coins):
                    raise ValueError(f"{show(tuple(coins))} are not different coins from 1 to {n}")
                yield tuple(coin for coin in coins if coin < n)
        except MemoryError:
            raise
        except Exception as error:
            raise faults.failure(self, self._others, (n,), error, moves) from error

    def options(
        self, position: Coordinates, paired: bool = False, sift: Sift = iter
    ) -> Iterator[Option]:
        return (Split(tuple((coin,) for coin in coins)) for coins in self.others(*position))

    def __call__(self, *row: Any) -> Position:
        """A row, from a picture such as "THTTH" or from the places of its heads."""
        if row and all(isinstance(word, str) for word in row):
            coins = pictures.row_of("".join(row), self.origin)
            places = itertools.compress(itertools.count(self.origin), map("H".__eq__, coins))
            return Position((Row(self, tuple(places), len(coins)),))
        plain = all(type(place) is int for place in row) and min(row, default=1) >= self.origin
        heads = sorted(row if plain else (self.start((place,))[0] for place in row))
        require_distinct(heads)
        return Position((Row(self, tuple(heads), max(heads, default=0) + 1 - self.origin),))

    def part(self, coordinates: Coordinates) -> Part:
        return Row(self, coordinates, coordinates[0] + 1 - self.origin)


def require_distinct(heads: list[Any]) -> None:
    """They are sorted."""
    if repeated := [a for a, b in itertools.pairwise(heads) if a == b]:
        raise InputError(
            f"Coin {show(repeated[0])} is named twice. Put + between two separate games."
        )


def coin_game(others: Others) -> Game:
    """Make a coin-turning game of a generator that yields, for a coin n, each set of the coins
    to its left that may be turned with it."""
    if isinstance(others, Game) or not callable(others):
        raise RulesError("@coin_game goes above a function of one coin, and takes no options.")
    return CoinGame(others)


def places_text(places: list[int]) -> str:
    """'1, 2 and 5', with long runs by their ends."""
    pieces = []
    for run in runs(places):
        pieces += [f"{show(run[0])} to {show(run[-1])}"] if len(run) > 3 else [*map(show, run)]
    return series(pieces) if len(pieces) <= _MOST_NAMED * 2 else elided(pieces, _MOST_NAMED)


class Coined(Part):
    """Heads, whose sum it is in normal play, and only then."""


@dataclass(frozen=True)
class Row(Coined):
    """A row of coins. Its coordinates are the places of its heads."""

    game: CoinGame
    length: int = field(compare=False)

    __repr__ = full_repr

    def __str__(self) -> str:
        if 0 < self.length <= MAX_DRAWN:
            return f"{self.game.name}({self._drawing(self.coordinates)!r})"
        ends = (*self.coordinates[:_MOST_NAMED], *self.coordinates[_MOST_NAMED:][-1:])
        return f"{self.game.name}({elided([*map(show, ends)], _MOST_NAMED)})"

    def _drawing(self, heads: Iterable[int]) -> str:
        places = {head - self.game.origin for head in heads}
        return "".join("TH"[place in places] for place in range(self.length))

    @cached_property
    def _components(self) -> tuple[Coordinates, ...]:
        return tuple(zip(self.coordinates))

    def components(self) -> tuple[Coordinates, ...]:
        return self._components

    @property
    def searchable(self) -> bool:
        return max(self.coordinates[-1:], default=0) <= MAX_SEARCHED_COINS

    def whole(self) -> Part:
        if not self.searchable:
            raise InputError(
                "Under misère play or beside an offer, whole rows are searched, and heads may lie "
                f"no further than coin {MAX_SEARCHED_COINS:,}."
            )
        row = sum(1 << (head - self.game.origin) for head in self.coordinates)
        return Part(self.game.rows, (row,))

    def _turned(
        self, component: Coordinates, option: Option
    ) -> tuple[list[int], tuple[Coordinates, ...]]:
        """The coins that turn, and the heads that are left."""
        flip = sorted(place for (place,) in (component, *targets(option)))
        heads, start = list[Coordinates](), 0
        for coin in flip:  # A long row is copied in slices.
            end = bisect.bisect_left(self.coordinates, coin, start)
            heads += self._components[start:end]
            start = end + (self.coordinates[end : end + 1] == (coin,))
            heads += [(coin,)] * (start == end)
        return flip, (*heads, *self._components[start:])

    def after(self, component: Coordinates, option: Option) -> list[tuple[Part, ...]]:
        heads = tuple(head for (head,) in self._turned(component, option)[1])
        return [(Row(self.game, heads, self.length),)]

    def move(self, index: int, component: Coordinates, option: Option) -> Move:
        flip, heads = self._turned(component, option)
        text = f"Turn coin{'s' if len(flip) > 1 else ''} {places_text(flip)}"
        if self.length <= MAX_DRAWN:
            text += f", leaving {self._drawing(head for (head,) in heads)}"
        return Move(text + ".", index, to=heads, flip=tuple(flip))
