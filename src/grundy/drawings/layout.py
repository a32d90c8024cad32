"""Which boards a position gets, and those boards as text."""

from collections.abc import Iterator
from typing import NamedTuple

from grundy.drawings.coins import coins
from grundy.drawings.heaps import heaps
from grundy.model.board import Board, Drawing
from grundy.model.coins import Coined
from grundy.model.game import Game, Part, Position
from grundy.words import cut

MOST_PANELS = 40
_GLYPHS = {
    "token": "o",
    "square": ".",
    "piece": "@",
    "chocolate": "#",
    "poison": "x",
    "filled": "-",
    "covered": "#",
    "cross": "X",
    "dot": "+",
    "gap": " ",
    "across": "-",
    "down": "|",
}


class Panel(NamedTuple):
    indices: list[int]
    """Of the parts that it shows."""
    title: str
    board: Board | None


def _drawing(part: Part) -> Drawing:
    if isinstance(part, Coined):
        return coins
    return part.game.drawing or (heaps if part.game.code else lambda _: None)


def panels(position: Position) -> Iterator[Panel]:
    """The parts of one game share a board if they can."""
    groups: dict[Game, list[int]] = {}
    for index, part in enumerate(position.parts):
        groups.setdefault(part.game, []).append(index)
    for indices in groups.values():
        parts = [position.parts[index] for index in indices]
        draw = _drawing(parts[0])
        if (board := draw(parts)) or len(parts) > MOST_PANELS:
            yield Panel(indices, cut(str(Position(tuple(parts)))), board)
        else:
            yield from (Panel([i], str(p), draw([p])) for i, p in zip(indices, parts, strict=True))


def lines(board: Board) -> Iterator[str]:
    cells: dict[int, dict[int, str]] = {}
    for shape in board.shapes:
        if shape.kind != "line":
            shown = shape.text if shape.kind not in ("piece", "filled") else ""
            cells.setdefault(int(shape.y), {})[int(shape.x)] = shown or _GLYPHS[shape.kind]
    margin = max((len(row.get(-1, "")) for row in cells.values()), default=0)
    width = max((len(t) for row in cells.values() for x, t in row.items() if x >= 0), default=1)
    for _, row in sorted(cells.items()):
        body = " ".join(row.get(x, "").rjust(width) for x in range(max(row) + 1))
        yield ((row.get(-1, "").rjust(margin) + "  ") * bool(margin) + body).rstrip()


def as_text(position: Position) -> Iterator[str]:
    shown = list(panels(position))
    for indices, title, board in shown:
        place = f"Part {indices[0] + 1}: " * (len(shown) > 1 and len(indices) == 1)
        if len(shown) > 1 or not board:
            yield place + title
        yield from lines(board) if board else ()
