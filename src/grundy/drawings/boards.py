"""The boards of Cram, Chomp and Notakto."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from grundy.model.board import Board, Clicks, Kind, Shape
from grundy.model.boards import Cell
from grundy.model.game import Part
from grundy.model.options import Option
from grundy.model.polyominoes import FREE

_MOST_SIDE, _MOST_BOARDS, _ACROSS = 30, 20, 4


def _board(parts: Sequence[Part], rows: list[list[Kind]], prompt: str) -> Board | None:
    if len(parts) > 1 or max(len(rows), len(rows[0])) > _MOST_SIDE:
        return None
    shapes = [Shape("label", x, 0, str(x + 1)) for x in range(len(rows[0]))]
    for y, row in enumerate(rows, 1):
        shapes.append(Shape("label", -1, y, str(y)))
        for x, kind in enumerate(row):
            key: Cell | None = (y, x + 1) if kind in ("square", "chocolate") else None
            name = f"Row {y}, column {x + 1}" if key else ""
            shapes.append(Shape(kind, x, y, "x" * (kind == "poison"), key, name))

    def clicks(_: int, option: Option) -> Clicks:
        return [parts[0].move(0, parts[0].coordinates, option).cells or ()]

    return Board(shapes, prompt, clicks)


def free_squares(parts: Sequence[Part]) -> Board | None:
    rows: list[list[Kind]] = [
        ["square" if mark == FREE else "covered" for mark in row]
        for row in parts[0].coordinates[0].split("/")
    ]
    board = _board(parts, rows, "Choose the squares to cover. Each is named (row, column).")
    return board and replace(board, tiled=True)


def poisoned_bar(parts: Sequence[Part]) -> Board | None:
    rows: list[list[Kind]] = [["chocolate"] * int(n) for n in parts[0].coordinates[0].split("/")]
    rows[0][0] = "poison"
    return _board(parts, rows, "Choose the top left square of your bite.")


def crosses(parts: Sequence[Part], is_dead: Callable[[str], bool]) -> Board | None:
    """Side by side, each under its number."""
    if len(parts) > _MOST_BOARDS:
        return None
    shapes = []
    for index, part in enumerate(parts):
        left, top, dead = index % _ACROSS * 4, index // _ACROSS * 4, is_dead(part.coordinates[0])
        shapes += [Shape("label", left + 1, top, str(index + 1))] * (len(parts) > 1)
        for y, row in enumerate(part.coordinates[0].split("/"), 1):
            for x, mark in enumerate(row):
                if mark != FREE:
                    shapes.append(Shape("covered" if dead else "cross", left + x, top + y, "X"))
                elif dead:
                    shapes.append(Shape("filled", left + x, top + y))
                else:
                    name = f"Board {index + 1}, row {y}, column {x + 1}"
                    shapes.append(Shape("square", left + x, top + y, "", (index, y, x + 1), name))

    def clicks(index: int, option: Option) -> Clicks:
        cells = parts[index].move(0, parts[index].coordinates, option).cells or ()
        return [[(index, *cell) for cell in cells]]

    return Board(shapes, "Choose a square to mark.", clicks)
