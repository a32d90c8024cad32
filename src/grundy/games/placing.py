"""Cram, and placement games with other polyominoes."""

import functools
import re
from collections.abc import Iterator
from typing import Any

from grundy.drawings.boards import free_squares
from grundy.errors import InputError
from grundy.model import polyominoes
from grundy.model.boards import Cell, SquaresGame
from grundy.model.game import Game
from grundy.model.polyominoes import COVERED, DOMINO, FREE, Shape
from grundy.words import cut, series

_MOST_DRAWN = 80


@functools.lru_cache(16)
def _placements(shapes: tuple[Shape, ...], rows: int, columns: int) -> list[tuple[int, ...]]:
    return [*polyominoes.placements(shapes, rows, columns)]


def _covering(board: str, places: tuple[int, ...]) -> str:
    for place in places:
        board = f"{board[:place]}{COVERED}{board[place + 1 :]}"
    return board


def typed_cells(text: str, example: str) -> list[Cell]:
    numbers = [*map(int, re.findall(r"\d{1,9}", text.lower().partition("leaving")[0]))]
    if not numbers or len(numbers) % 2:
        raise InputError(f"Give a row and a column for each square, as in: {example}.")
    return sorted(zip(numbers[::2], numbers[1::2], strict=True))


class Placement(SquaresGame):
    """Cover free squares with one of the shapes, turned or flipped at will."""

    def __init__(self, name: str, shapes: tuple[Shape, ...]) -> None:
        super().__init__(name)
        self.shapes, self.drawing = shapes, free_squares
        self.engine, self.regions = self._engine, self._regions

    def _regions(self) -> Any:
        from grundy.engines.search.tilings import Dominoes, Polyominoes

        return Dominoes() if self.shapes == DOMINO else Polyominoes(self.shapes)

    def _engine(self, *arguments: Any) -> Any:
        from grundy.engines.search.oracle import SearchOracle

        return SearchOracle(self, self._regions(), *arguments)

    def rectangle(self, rows: int, columns: int) -> str:
        return "/".join([FREE * columns] * rows)

    def drawn(self, text: str) -> str:
        return polyominoes.picture_of(text)

    def moves(self, board: str) -> Iterator[str]:
        for places in _placements(self.shapes, *polyominoes.sides(board)):
            if all(board[place] == FREE for place in places):
                yield _covering(board, places)

    def touched(self, before: str, after: str) -> dict[str, Any]:
        stride = polyominoes.sides(before)[1] + 1
        places = (i for i, (a, b) in enumerate(zip(before, after, strict=True)) if a != b)
        return {"cells": tuple((place // stride + 1, place % stride + 1) for place in places)}

    def words(self, before: str, after: str) -> str:
        text = f"Cover {series(self.touched(before, after)['cells'])}"
        return text + f", leaving '{after}'" * (len(after) <= _MOST_DRAWN)

    def typed(self, board: str, text: str) -> str:
        rows, columns = polyominoes.sides(board)
        if re.fullmatch(r"[.#xX/\s'\"]+", text):
            after = self.drawn(text)
        else:
            cells, places = typed_cells(text, "cover 1,1 1,2"), []
            for row, column in cells:
                if not (1 <= row <= rows and 1 <= column <= columns):
                    raise InputError(f"{(row, column)} is off the {rows}x{columns} board.")
                places.append((row - 1) * (columns + 1) + column - 1)
                if board[places[-1]] != FREE:
                    raise InputError(f"{(row, column)} is covered already.")
            after = _covering(board, tuple(places))
        if after not in self.moves(board):
            raise InputError(f"Those squares are not one piece. {self.__doc__}")
        return after


class Cram(Placement):
    """Cover two free squares that share a side with a domino."""


cram: Game = Cram("cram", DOMINO)


@functools.lru_cache(64)
def _placement(names: tuple[str, ...]) -> Game:
    game = Placement(f"placement:{cut(','.join(names), 60)}", polyominoes.orientations(names))
    shapes = cut(" or ".join(names), 200)
    game.__doc__ = f"Cover free squares with the shape {shapes}, turned or flipped at will."
    return game


def placement(*shapes: str) -> Game:
    """Cover free squares with one of some polyominoes, turned or flipped at will. A shape is a
    name such as I3, L3, T4 or X5, or a picture such as ##/#. of its squares."""
    if not shapes or not all(isinstance(shape, str) for shape in shapes):
        raise InputError('placement takes one or more shapes, as in placement("L3", "I3").')
    return _placement(shapes)
