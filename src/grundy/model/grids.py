"""Coin-turning games on a grid: the tartan and acrostic products of two games of rows."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from grundy.errors import InputError
from grundy.model import pictures
from grundy.model.coins import (
    MAX_DRAWN,
    MAX_SEARCHED_COINS,
    Coined,
    CoinGame,
    places_text,
    require_distinct,
)
from grundy.model.game import Game, Part, Position
from grundy.model.move import Move
from grundy.model.options import Coordinates, Option, Split, targets
from grundy.model.turning import Coins
from grundy.words import elided, full_repr, show


def tartan_move(head: Coins, rows: Coins, columns: Coins) -> Split:
    """The head is the last of the cells where these rows and columns, and its own, cross."""
    return Split(
        tuple(itertools.product((*sorted(rows), head[0]), (*sorted(columns), head[1])))[:-1]
    )


def acrostic_move(head: Coins, axis: int, coins: Iterable[int]) -> Split:
    return Split(tuple((head[0], coin) if axis else (coin, head[1]) for coin in coins))


class GridGame(Game):
    """`down` chooses among the rows, and `across` among the columns. A position is a head."""

    def __init__(self, down: CoinGame, across: CoinGame, tartan: bool) -> None:
        self.down, self.across, self.tartan, self.origin = down, across, tartan, down.origin

        def heads(row: int, column: int) -> Iterator[Split]:
            head = row, column
            if tartan:
                for rows in down.others(row):
                    yield from (
                        tartan_move(head, rows, columns) for columns in across.others(column)
                    )
            else:
                for axis, game in enumerate((down, across)):
                    yield from (
                        acrostic_move(head, axis, coins) for coins in game.others(head[axis])
                    )

        def grids(grid: frozenset[Coins]) -> Iterator[frozenset[Coins]]:
            for head in grid:
                yield from (grid ^ {head, *move} for move in heads(*head))

        super().__init__(heads, where=f"row >= {self.origin} and column >= {self.origin}")
        self.name = f"{'tartan' if tartan else 'acrostic'}:{down.name},{across.name}"
        self.__doc__ = (
            f"In a grid of coins, turn those where the rows of a move of {down.name} cross the "
            f"columns of a move of {across.name}."
            if tartan
            else f"In a grid of coins, make a move of {down.name} within one column, or a move of "
            f"{across.name} within one row."
        ) + " The last coin, at the bottom right, goes from heads to tails."
        for factor in dict.fromkeys((down, across)):
            self.__doc__ += f" {factor.name}: {factor.in_words()}" * bool(factor.__doc__)
        self.grids = Game(grids)
        """The same game on whole grids."""

    @cached_property
    def from_zero(self) -> GridGame:
        game = GridGame(self.down.from_zero, self.across.from_zero, self.tartan)
        game.name, game.__doc__ = self.name, self.__doc__
        return game

    def __call__(self, *grid: Any) -> Position:
        """A grid, from a picture such as "HTT/TTH" or from the row and column of each head."""
        if grid and all(isinstance(word, str) for word in grid):
            rows = pictures.grid_of("/".join(grid), self.origin)
            heads = [
                (r, c)
                for r, row in enumerate(rows, self.origin)
                for c, coin in enumerate(row, self.origin)
                if coin == "H"
            ]
            return Position((Grid(self, tuple(heads), (len(rows), len("".join(rows[:1])))),))
        numbers = [x for item in grid for x in (item if isinstance(item, tuple | list) else [item])]
        if len(numbers) % 2 or any(
            isinstance(item, tuple | list) and len(item) != 2 for item in grid
        ):
            raise InputError(
                f"{self.name} takes a row and a column for each head, or a picture such as HTT/TTH."
            )
        places = sorted(map(self.start, zip(numbers[::2], numbers[1::2], strict=True)))
        require_distinct(places)
        return Position((self._holding(places),))

    def _holding(self, heads: list[Coordinates]) -> Grid:
        height, width = (
            max((h[axis] + 1 - self.origin for h in heads), default=0) for axis in (0, 1)
        )
        return Grid(self, tuple(heads), (height, width))

    def part(self, coordinates: Coordinates) -> Part:
        return self._holding([coordinates])


@dataclass(frozen=True)
class Grid(Coined):
    """Its coordinates are its heads, each a row and a column."""

    game: GridGame
    shape: tuple[int, int] = field(compare=False)

    __repr__ = full_repr

    def __str__(self) -> str:
        drawn = self._drawing()
        inside = repr(drawn) if drawn else elided([*map(show, self.coordinates)], 12)
        return f"{self.game.name}({inside})"

    def _drawing(self) -> str:
        if self.shape[0] * self.shape[1] > MAX_DRAWN:
            return ""
        rows, columns = (range(self.game.origin, size + self.game.origin) for size in self.shape)
        return "/".join("".join("TH"[(r, c) in self.coordinates] for c in columns) for r in rows)

    def components(self) -> tuple[Coordinates, ...]:
        return self.coordinates

    @property
    def searchable(self) -> bool:
        return all(row * column <= MAX_SEARCHED_COINS for row, column in self.coordinates)

    def whole(self) -> Part:
        if not self.searchable:
            raise InputError(
                "Under misère play or beside an offer, whole grids are searched, and a head's row "
                f"times its column may be at most {MAX_SEARCHED_COINS:,}."
            )
        return Part(self.game.grids, (frozenset(self.coordinates),))

    def _turned(self, component: Coordinates, option: Option) -> tuple[list[Coordinates], Grid]:
        flip = sorted((component, *targets(option)))
        heads = sorted(set(self.coordinates).symmetric_difference(flip))
        return flip, Grid(self.game, tuple(heads), self.shape)

    def after(self, component: Coordinates, option: Option) -> list[tuple[Part, ...]]:
        return [(self._turned(component, option)[1],)]

    def move(self, index: int, component: Coordinates, option: Option) -> Move:
        flip, grid = self._turned(component, option)
        lines = [sorted({cell[axis] for cell in flip}) for axis in (0, 1)]
        rows, columns = (f"{'s' * (len(line) > 1)} {places_text(line)}" for line in lines)
        text = f"Turn the coin{'s' * (len(flip) > 1)} in row{rows}, column{columns}"
        drawn = grid._drawing()
        return Move(
            f"{text}{f', leaving {drawn}' * bool(drawn)}.",
            index,
            to=grid.coordinates,
            flip=tuple(flip),
        )


def has_theory(game: Game) -> bool:
    """Whether a game's nim-values come from its structure, and not from its moves."""
    return (
        bool(game.engine)
        or isinstance(game, GridGame)
        or (isinstance(game, CoinGame) and bool(game.turning or not game.origin))
    )
