"""Notakto: noughts and crosses in which both players mark X."""

import operator
import re
from collections.abc import Iterator
from typing import Any

from grundy.drawings.boards import crosses
from grundy.errors import InputError
from grundy.expr import tidy
from grundy.games.placing import typed_cells
from grundy.model.boards import BoardGame
from grundy.model.game import Game, Position
from grundy.words import cut, show

EMPTY, MAX_BOARDS = ".../.../...", 1000
_LINES = [
    (start, start + step, start + 2 * step)
    for step, starts in ((1, (0, 4, 8)), (4, (0, 1, 2)), (5, (0,)), (3, (2,)))
    for start in starts
]
"""As places in a picture, whose rows are four characters apart."""


def is_dead(board: str) -> bool:
    return any(all(board[place] == "X" for place in line) for line in _LINES)


def _boards(text: str) -> list[str]:
    text = text.replace("\N{HORIZONTAL ELLIPSIS}", "...").replace("\N{MIDDLE DOT}", ".")
    rows = [re.sub("[x#]", "X", row) for row in re.split(r"[\s,;/|\"']+", tidy(text)) if row]
    marks = "".join(rows)
    if not marks or len(marks) % 9 or marks.strip(".X") or not {*map(len, rows)} <= {1, 3, 9}:
        raise InputError(
            "notakto takes a number of empty boards, or pictures such as X../.X./... with three "
            f"rows of three; not {cut(repr(text), 60)}."
        )
    return ["/".join(re.findall("...", board)) for board in re.findall(".{9}", marks)]


class Notakto(BoardGame):
    """Mark X on one of some 3x3 boards. A board with three in a row is dead, and whoever kills the
    last one loses."""

    spelling, played_on = "boards | pictures", "3x3 boards"

    def __init__(self) -> None:
        super().__init__("notakto", misere=True)
        self.classic = True
        self.root, self.drawing = (EMPTY,), lambda parts: crosses(parts, is_dead)

    def __call__(self, *given: Any) -> Position:
        if given and all(isinstance(word, str) for word in given):
            count = len(boards := _boards(" ".join(given)))
        else:
            try:
                (count,) = map(operator.index, given)
            except (TypeError, ValueError):
                raise InputError(
                    f"notakto takes a number of boards, or their pictures; not {show(given, 60)}."
                ) from None
            boards = [EMPTY] * min(max(count, 0), MAX_BOARDS)
        if not 1 <= count <= MAX_BOARDS:
            raise InputError(f"notakto takes 1 to {MAX_BOARDS:,} boards, not {show(count, 30)}.")
        return Position(tuple(self.part((board,)) for board in boards))

    def moves(self, board: str) -> Iterator[str]:
        for place, mark in enumerate("" if is_dead(board) else board):
            if mark == ".":
                yield f"{board[:place]}X{board[place + 1 :]}"

    def touched(self, before: str, after: str) -> dict[str, Any]:
        place = next(i for i, mark in enumerate(before) if mark != after[i])
        return {"cells": ((place // 4 + 1, place % 4 + 1),)}

    def words(self, before: str, after: str) -> str:
        (cell,) = self.touched(before, after)["cells"]
        return f"Mark {cell}, " + ("killing the board" if is_dead(after) else f"leaving '{after}'")

    def typed(self, board: str, text: str) -> str:
        if is_dead(board):
            raise InputError("That board is dead.")
        if re.fullmatch(r"[.#xX/\s'\"]{9,}", text):
            if (after := _boards(text)[0]) not in self.moves(board):
                raise InputError("A move adds one X.")
            return after
        (row, column), *others = typed_cells(text, "mark 2,2")
        if others or not {row, column} <= {1, 2, 3}:
            raise InputError("Give one square, by its row and its column from 1 to 3.")
        if board[place := 4 * row + column - 5] != ".":
            raise InputError(f"{(row, column)} is marked already.")
        return f"{board[:place]}X{board[place + 1 :]}"


notakto: Game = Notakto()
