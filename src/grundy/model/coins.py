"""Coin-turning games, whose positions are rows of coins."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from grundy.errors import InputError
from grundy.model.game import Game
from grundy.model.options import Coordinates, Option, Split, split, targets
from grundy.model.position import Move, Part, Position
from grundy.words import cut, elided, series, show

MAX_SEARCHED_COINS = 1000
_MAX_DRAWN_COINS = 100


class CoinGame(Game):
    """A game of rows of coins, from a generator of the other coins that may turn with coin n.

    Coin n goes from heads to tails and the others lie to its left. The game's one coordinate is
    a head, since in normal play a row is the sum of its heads.
    """

    def __init__(self, others: Callable[[int], Iterable[tuple[int, ...]]]) -> None:
        def heads(n: int) -> Iterator[Split]:
            for coins in others(n):
                yield split(*coins)

        def rows(row: int) -> Iterator[int]:
            for n in range(1, row.bit_length() + 1):
                if row >> (n - 1) & 1:
                    for coins in others(n):
                        yield row ^ (1 << (n - 1)) ^ sum(1 << (coin - 1) for coin in coins)

        super().__init__(heads, where="n >= 1")
        self._take_name_of(others)
        self.rows = Game(rows)
        """The same game on whole rows, with a bit for each coin."""

    def __call__(self, *row: Any) -> Position:
        """A row, from a picture such as "THTTH" or from the places of its heads."""
        if row and all(isinstance(word, str) for word in row):
            return Position((self._picture("".join(row)),))
        heads = sorted(self.start((place,))[0] for place in row)
        if repeated := [place for place, times in Counter(heads).items() if times > 1]:
            raise InputError(
                f"Coin {show(repeated[0])} is named twice. Put + between two separate rows."
            )
        return Position((Row(self, tuple(heads), max(heads, default=0)),))

    def part(self, coordinates: Coordinates) -> Part:
        return Row(self, coordinates, coordinates[0])

    def _picture(self, picture: str) -> Row:
        coins = re.sub(r"[\s,]", "", picture)
        if stray := re.search(r"[^HTht]", coins):
            raise InputError(
                f"Coin {stray.start() + 1} of {cut(coins, 60)} is {stray.group()!r}. "
                "A row is a picture of H and T, or the places of its heads."
            )
        heads = tuple(place for place, coin in enumerate(coins.upper(), 1) if coin == "H")
        return Row(self, heads, len(coins))


@dataclass(frozen=True)
class Row(Part):
    """A row of coins. Its coordinates are the places of its heads."""

    game: CoinGame
    length: int = field(compare=False)

    def __str__(self) -> str:
        if 0 < self.length <= _MAX_DRAWN_COINS:
            return f"{self.game.name}({self._drawing()!r})"
        return f"{self.game.name}({elided([*map(show, self.coordinates)], 12)})"

    def _drawing(self) -> str:
        heads = set(self.coordinates)
        return "".join("H" if place in heads else "T" for place in range(1, self.length + 1))

    def components(self) -> tuple[Coordinates, ...]:
        return tuple((head,) for head in self.coordinates)

    def whole(self) -> Part:
        if self.coordinates and self.coordinates[-1] > MAX_SEARCHED_COINS:
            raise InputError(
                "Under misère play or beside an offer, whole rows are searched, and heads may lie "
                f"no further than coin {MAX_SEARCHED_COINS:,}."
            )
        return Part(self.game.rows, (sum(1 << (head - 1) for head in self.coordinates),))

    def _turned(self, component: Coordinates, option: Option) -> tuple[list[int], Row]:
        flip = sorted(place for (place,) in (component, *targets(option)))
        heads = sorted(set(self.coordinates).symmetric_difference(flip))
        return flip, Row(self.game, tuple(heads), self.length)

    def after(self, component: Coordinates, option: Option) -> list[tuple[Part, ...]]:
        return [(self._turned(component, option)[1],)]

    def move(self, index: int, component: Coordinates, option: Option) -> Move:
        flip, row = self._turned(component, option)
        text = f"Turn coin{'s' if len(flip) > 1 else ''} {series(map(show, flip))}"
        if self.length <= _MAX_DRAWN_COINS:
            text += f", leaving {row._drawing()}"
        return Move(text + ".", index, to=row.components(), flip=tuple(flip))
