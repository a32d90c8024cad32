"""Pieces on strips and grids of squares."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from grundy.model.board import Board, Clicks, Drawing, Shape
from grundy.model.game import Part
from grundy.model.options import Option, targets

MOST_SQUARES, MOST_SIDE = 60, 30


def _strip(length: int, pieces: Iterable[int], numbered: bool) -> Iterator[Shape]:
    taken = set(pieces)
    for x in range(length):
        text, name = str(x) * numbered, f"square {x + (not numbered)}"
        yield Shape("square", x, 0, text, None if x in taken else x, f"Free {name}")
        if x in taken:
            yield Shape("piece", x, 0, text, x, f"The piece on {name}")


def checkers(parts: Sequence[Part]) -> Board | None:
    m, n = parts[0].coordinates
    if len(parts) > 1 or (last := m + n + 2) >= MOST_SQUARES:
        return None

    def clicks(_: int, option: Option) -> Clicks:
        ((left, right),) = targets(option)
        jumps = [(0, m + 2 + left)] * (left + right + 1 == n)
        jumps += [(last, 1 + left)] * (left + right + 1 == m)
        return [way for jump in jumps for way in (jump, jump[1:])]

    prompt = "Choose a free square. The outer checker on the far side jumps there."
    return Board([*_strip(last + 1, (0, m + 1, last), False)], prompt, clicks)


def coins_on_a_strip(parts: Sequence[Part]) -> Board | None:
    squares = parts[0].coordinates
    if len(parts) > 1 or (last := max(squares, default=0)) >= MOST_SQUARES:
        return None
    return Board(
        [*_strip(last + 1, squares, True)],
        "Choose a coin, and then a free square to its left.",
        lambda _, option: [set(squares).symmetric_difference(targets(option)[0])],
    )


def counting_to(last: int) -> Drawing:
    def draw(parts: Sequence[Part]) -> Board | None:
        (said,) = parts[0].coordinates
        shapes = [
            Shape("filled" if n <= said else "square", (n - 1) % 7, (n - 1) // 7, str(n), n, str(n))
            for n in range(1, last + 1)
        ]
        board = Board(shapes, "Choose the last number to say.", lambda _, to: targets(to))
        return board if len(parts) == 1 else None

    return draw


def _grid(rows: range, columns: range, parts: Sequence[Part], prompt: str) -> Board:
    """A piece for each part, at the row and column that are its coordinates."""
    places = [part.coordinates for part in parts]
    shapes = [Shape("label", -1, y, str(row)) for y, row in enumerate(rows)]
    shapes += [Shape("label", x, len(rows), str(column)) for x, column in enumerate(columns)]
    for (y, row), (x, column) in itertools.product(enumerate(rows), enumerate(columns)):
        key = (row, column)
        name = f"row {row}, column {column}"
        count = places.count((row, column))
        shapes.append(Shape("square", x, y, "", None if count else key, f"Free: {name}"))
        if count:
            shapes.append(Shape("piece", x, y, str(count) * (count > 1), key, f"Token at {name}"))

    def clicks(part: int, option: Option) -> Clicks:
        (to,) = targets(option)
        return [[places[part], to], *[[to]] * (len(parts) == 1)]

    return Board(
        shapes, prompt, clicks, ordered=True, anchors={at: (i, 0) for i, at in enumerate(places)}
    )


def tokens_on_a_grid(rows: int, columns: int) -> Drawing:
    def draw(parts: Sequence[Part]) -> Board | None:
        if max(rows, columns) > MOST_SIDE:
            return None
        prompt = "Choose a token, and then the square that it moves to."
        return _grid(range(1, rows + 1), range(1, columns + 1), parts, prompt)

    return draw
