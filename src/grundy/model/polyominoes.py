"""Boards as pictures of free and covered squares, and the shapes that are placed on them."""

import re
from collections.abc import Iterable, Iterator

from grundy.errors import InputError
from grundy.expr import tidy
from grundy.model.boards import Cell, require_squares
from grundy.words import cut, plural, series

FREE, COVERED = ".", "#"
MAX_SHAPE = 16
Shape = tuple[Cell, ...]
"""Sorted, with a square in row 0 and one in column 0."""
DOMINO: tuple[Shape, ...] = (((0, 0), (0, 1)), ((0, 0), (1, 0)))

_NAMED = {
    "L3": "##/#.",
    "O4": "##/##",
    "T4": "###/.#.",
    "L4": "###/#..",
    "S4": ".##/##.",
    "F5": ".##/##./.#.",
    "L5": "####/#...",
    "N5": "##../.###",
    "P5": "###/##.",
    "T5": "###/.#./.#.",
    "U5": "#.#/###",
    "V5": "###/#../#..",
    "W5": "##./.##/..#",
    "X5": ".#./###/.#.",
    "Y5": "####/.#..",
    "Z5": "##./.#./.##",
}


def picture_of(text: str) -> str:
    """With / between rows. x stands for # too, which a shell may take for a comment."""
    text = text.replace("\N{HORIZONTAL ELLIPSIS}", "...").replace("\N{MIDDLE DOT}", FREE)
    lines = (re.sub(r"[\s,;\"']", "", tidy(line)) for line in re.split(r"[/\r\n]", text))
    rows = [re.sub("[xX]", COVERED, line) for line in lines if line]
    require_squares(sum(map(len, rows)))
    hint = "A picture has . for a free square, # for a covered one, and / between rows."
    if not rows:
        raise InputError(f"The picture is empty. {hint}")
    for number, row in enumerate(rows, 1):
        if stray := re.search(r"[^.#]", row):
            place = f"row {number}, column {stray.start() + 1}"
            raise InputError(f"The square in {place} is {stray.group()!r}. {hint}")
        if len(row) != len(rows[0]):
            sizes = f"Row {number} has {plural(len(row), 'square')}, but row 1 has {len(rows[0])}"
            raise InputError(f"{sizes}. The rows of a board are equally long.")
    return "/".join(rows)


def sides(picture: str) -> tuple[int, int]:
    return picture.count("/") + 1, len(picture.partition("/")[0])


def shape_at_origin(cells: Iterable[Cell]) -> Shape:
    cells = [*cells]
    top, left = min(r for r, _ in cells), min(c for _, c in cells)
    return tuple(sorted((r - top, c - left) for r, c in cells))


def _shape(name: str) -> Shape:
    shape = {"MONOMINO": "I1", "DOMINO": "I2"}.get(shape := name.strip().upper(), shape)
    if bar := re.fullmatch(r"I([1-9]\d?)", shape):
        shape = COVERED * int(bar[1])
    if not re.fullmatch(r"[.#X/\s]*[#X][.#X/\s]*", shape := _NAMED.get(shape, shape)):
        raise InputError(
            f"There is no shape called {cut(name, 40)}. Draw one, as in ##/#., or name a bar such "
            f"as I3, or {series(_NAMED, 'or')}."
        )
    rows = picture_of(shape).split("/")
    cells = {(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == COVERED}
    if len(cells) > MAX_SHAPE:
        raise InputError(f"A shape has at most {MAX_SHAPE} squares, and {cut(name, 40)} has more.")
    reached = {min(cells)}
    for _ in cells:
        reached |= {n for r, c in reached for n in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1))}
        reached &= cells
    if reached != cells:
        raise InputError(f"The squares of {cut(name, 40)} do not all join along their sides.")
    return shape_at_origin(cells)


def orientations(names: Iterable[str]) -> tuple[Shape, ...]:
    """Every way to turn or flip these shapes."""
    found = set()
    for shape in map(_shape, names):
        for _ in range(4):
            shape = shape_at_origin((c, -r) for r, c in shape)
            found |= {shape, shape_at_origin((r, -c) for r, c in shape)}
    return tuple(sorted(found))


def placements(shapes: Iterable[Shape], rows: int, columns: int) -> Iterator[tuple[int, ...]]:
    """The squares of each, as places in the picture, from the top left."""
    spans = [(shape, shape[-1][0], max(c for _, c in shape)) for shape in shapes]
    for row in range(rows):
        for column in range(columns):
            for shape, down, across in spans:
                if row + down < rows and column + across < columns:
                    yield tuple((row + r) * (columns + 1) + column + c for r, c in shape)
