"""The boards of the games with players or points."""

from collections.abc import Sequence

from grundy.model.board import Board, Clicks, Drawing, Shape
from grundy.model.game import Part
from grundy.model.options import Option, targets

_MOST_COINS, _MOST_SIDE = 30, 30
Dot = tuple[int, int]


def _square(place: int, columns: int) -> Shape:
    y, x = divmod(place, columns)
    return Shape("square", x, y, "", place, f"Row {y + 1}, column {x + 1}")


def marks(parts: Sequence[Part]) -> Board:
    board = parts[0].coordinates[0].replace("/", "")
    shapes = [
        _square(place, 3) if mark == "." else Shape("cross", place % 3, place // 3, mark)
        for place, mark in enumerate(board)
    ]

    def clicks(_: int, option: Option) -> Clicks:
        after = targets(option)[0][0].replace("/", "")
        return [[place for place, mark in enumerate(board) if mark != after[place]]]

    return Board(shapes, "Choose a square to mark.", clicks)


def _new_bits(part: Part, option: Option) -> list[int]:
    change = part.coordinates[0] ^ targets(option)[0][0]
    return [place for place in range(change.bit_length()) if change >> place & 1]


def covered(rows: int, columns: int) -> Drawing:
    def draw(parts: Sequence[Part]) -> Board | None:
        shapes = [
            Shape("covered", place % columns, place // columns)
            if parts[0].coordinates[0] >> place & 1
            else _square(place, columns)
            for place in range(rows * columns)
        ]
        prompt = "Choose the two squares to cover."
        board = Board(shapes, prompt, lambda _, option: [_new_bits(parts[0], option)], tiled=True)
        return board if max(rows, columns) <= _MOST_SIDE else None

    return draw


def valued_coins(values: Sequence[int]) -> Drawing:
    def draw(parts: Sequence[Part]) -> Board | None:
        left, right = parts[0].coordinates
        places = range(left, len(values) - right)
        shapes = [Shape("head", x, 0, str(values[x]), x, f"A coin of {values[x]}") for x in places]

        def clicks(_: int, option: Option) -> Clicks:
            return [[places[0] if targets(option)[0][0] > left else places[-1]]]

        fits = len(values) <= _MOST_COINS and max(map(abs, values)) < 1000
        return Board(shapes, "Choose the coin at one end.", clicks) if fits else None

    return draw


def dots(lines: Sequence[tuple[Dot, Dot]]) -> Drawing:
    """Dots, lines and boxes each take a square, so that the board reads as text too."""

    def draw(parts: Sequence[Part]) -> Board:
        ends = sorted({dot for line in lines for dot in line})
        shapes = [Shape("dot", 2 * column - 2, 2 * row - 2) for row, column in ends]
        for place, ((row, column), other) in enumerate(lines):
            x, y = column + other[1] - 2, row + other[0] - 2
            if parts[0].coordinates[0] >> place & 1:
                shapes.append(Shape("across" if row == other[0] else "down", x, y))
            else:
                shapes.append(Shape("gap", x, y, "", place, f"From {(row, column)} to {other}"))
        return Board(shapes, "Choose a line to draw.", lambda _, to: [_new_bits(parts[0], to)])

    return draw
