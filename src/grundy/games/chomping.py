"""Chomp."""

import re
from collections.abc import Iterator
from typing import Any

from grundy.drawings.boards import poisoned_bar
from grundy.errors import InputError
from grundy.expr import tidy
from grundy.games.placing import typed_cells
from grundy.model.boards import SquaresGame, require_squares
from grundy.model.game import Game
from grundy.words import cut


def _rows(board: str) -> list[int]:
    return [*map(int, board.split("/"))]


def _bitten(rows: list[int], row: int, column: int) -> str:
    """Rows and columns count from 0."""
    return "/".join(map(str, filter(None, [*rows[:row], *(min(x, column) for x in rows[row:])])))


class Chomp(SquaresGame):
    """Bite a square, with all that lie below it or to its right, or both. The poisoned square
    (1, 1) cannot be taken."""

    spelling, sample = "rows, columns | staircase", "5/5/3"

    def __init__(self) -> None:
        super().__init__("chomp")
        self.drawing, self.engine = poisoned_bar, self._engine

    def _engine(self, *arguments: Any) -> Any:
        from grundy.engines.boards.staircases import StaircaseOracle

        return StaircaseOracle(self, *arguments)

    def rectangle(self, rows: int, columns: int) -> str:
        return "/".join([str(columns)] * rows)

    def drawn(self, text: str) -> str:
        words = re.findall(r"[^\s/,;()\[\]'\"]+", tidy(text))
        if not words or not all(re.fullmatch("[0-9]{1,9}", word) for word in words):
            raise InputError(f"A staircase is its rows' lengths, as in 5/5/3; not {cut(text, 60)}.")
        require_squares(sum(rows := [*map(int, words)]))
        for number in range(1, len(rows)):
            if rows[number] > rows[number - 1]:
                raise InputError(
                    f"Row {number + 1} is longer than row {number}. A staircase starts with its "
                    "longest row, which holds the poisoned square."
                )
        if not rows[0]:
            raise InputError("A staircase holds at least the poisoned square.")
        return "/".join(map(str, filter(None, rows)))

    def moves(self, board: str) -> Iterator[str]:
        rows = _rows(board)
        for row, length in enumerate(rows):
            yield from (_bitten(rows, row, column) for column in range(row == 0, length))

    def touched(self, before: str, after: str) -> dict[str, Any]:
        old, new = _rows(before), [*_rows(after), 0]
        row = next(i for i, length in enumerate(old) if new[i] != length)
        return {"cells": ((row + 1, new[row] + 1),)}

    def words(self, before: str, after: str) -> str:
        return f"Bite {self.touched(before, after)['cells'][0]}, leaving {cut(after, 80)}"

    def typed(self, board: str, text: str) -> str:
        if "/" in text.lower().partition("leaving")[0]:
            after = self.drawn(re.sub(r"(?i)^\s*(move )?to", "", text))
            if after not in self.moves(board):
                raise InputError(f"No one bite leaves {cut(after, 60)}.")
            return after
        ((row, column), *others), rows = typed_cells(text, "bite 2,3"), _rows(board)
        if others:
            raise InputError("Name just the top left square of the bite, as in: bite 2,3.")
        if not (1 <= row <= len(rows) and 1 <= column <= rows[row - 1]):
            raise InputError(f"There is no square at {(row, column)}.")
        if row == column == 1:
            raise InputError("The poisoned square cannot be taken.")
        return _bitten(rows, row - 1, column - 1)


chomp: Game = Chomp()
