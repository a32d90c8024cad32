"""Placing polyominoes, for the search. A key is a cropped picture, with 1 for a free square."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

from grundy.engines.search import layout as at
from grundy.engines.search.rules import Bitboard, Rules, packing_words
from grundy.model import polyominoes
from grundy.model.graphs import members
from grundy.model.options import Coordinates
from grundy.model.polyominoes import COVERED, DOMINO, FREE, Shape, sides

_BITS = str.maketrans(FREE + COVERED, "10")
_MOST_REMEMBERED = 20_000
# The order of moves, fitted to the work that boards of 25 to 40 squares took. It changes no value.
_WEIGHTS = 40, 56, -40, 64, -80, -48, 24, -48, -16, -4, -4
"""For the features in `kernels/dominoes.py`."""
_NECKS = 0, 64, 26, 13, 7, 5, 3, 0
"""How near a board is to falling apart at a line that so many dominoes cross."""


def _bits(picture: str) -> tuple[int, int]:
    """With a stride that leaves an empty column between the rows."""
    return int(picture.replace("/", "0"), 2), sides(picture)[1] + 1


def _transposed(rows: Sequence[str]) -> list[str]:
    return ["".join(column) for column in zip(*rows, strict=True)]


def _canonical(cells: int, stride: int) -> str:
    text = f"{cells:0{-(-cells.bit_length() // stride) * stride}b}"
    rows = [row for i in range(0, len(text), stride) if "1" in (row := text[i : i + stride])]
    left, right = min(row.index("1") for row in rows), max(row.rindex("1") for row in rows)
    rows, columns = [row[left : right + 1] for row in rows], right + 1 - left
    ways = [rows] * (len(rows) <= columns)
    ways += [_transposed(rows)] if len(rows) >= columns else []
    texts = ["/".join(way[::step]) for way in ways for step in (1, -1)]
    return min(*texts, *(text[::-1] for text in texts))


class Polyominoes(Rules):
    """The shapes include their turns and flips."""

    kernel = "packing"

    def __init__(self, shapes: tuple[Shape, ...]) -> None:
        self._shapes = shapes
        self._keys: dict[tuple[int, int], str] = {}

    def identity(self) -> Any:
        return [[[*cell] for cell in shape] for shape in self._shapes]

    def _fits(self, cells: int, stride: int) -> Iterator[tuple[int, list[int]]]:
        """For each shape, where it may start, and its squares from there."""
        for shape in self._shapes:
            starts, offsets = -1, [row * stride + column for row, column in shape]
            for offset in offsets:
                starts &= cells >> offset
            yield starts, offsets

    def _split(self, cells: int, stride: int) -> list[str]:
        live, parts = 0, []
        for starts, offsets in self._fits(cells, stride):
            for offset in offsets:
                live |= starts << offset
        while live:
            first = live & -live
            reached, before = first, 0
            while reached != before:
                before = reached
                along = (live + reached) ^ live  # The carry runs to the end of a row's run.
                reached |= (along | reached >> 1 | reached << stride | reached >> stride) & live
            live ^= reached
            if (region := (reached >> (first.bit_length() - 1), stride)) not in self._keys:
                if len(self._keys) > _MOST_REMEMBERED:
                    self._keys.clear()
                self._keys[region] = _canonical(reached, stride)
            parts.append(self._keys[region])
        return parts

    def parts(self, position: Coordinates) -> list[str]:
        return self._split(*_bits(position[0].translate(_BITS)))

    def options(self, key: str) -> Iterator[list[str]]:
        cells, stride = _bits(key)
        for starts, offsets in self._fits(cells, stride):
            piece = sum(1 << offset for offset in offsets)
            for start in members(starts):
                yield self._split(cells ^ piece << start, stride)

    def size(self, key: str) -> int:
        return key.count("1")

    def bitboards(self, key: str) -> Iterator[tuple[Bitboard, int]]:
        rows, columns = sides(key)
        for height in range(rows, at.MOST_ITEMS // columns + 1):
            for width in range(max(columns, height), at.MOST_ITEMS // height + 1):
                words = functools.partial(self._words, height, width)
                board = Bitboard(f"{height}x{width}", "packing", len(self._shapes) * 64, words)
                yield board, _word(key.split("/"), width)

    def _words(self, rows: int, columns: int) -> list[int]:
        cells = [(row, column) for row in range(rows) for column in range(columns)]
        neighbours = [
            sum(1 << i for i, (r, c) in enumerate(cells) if abs(r - row) + abs(c - column) == 1)
            for row, column in cells
        ]
        pieces = [
            sum(1 << place - place // (columns + 1) for place in places)
            for places in polyominoes.placements(self._shapes, rows, columns)
        ]
        images = [cells, [(c, r) for r, c in cells]][: 1 + (rows == columns)]
        images += [[(rows - 1 - r, c) for r, c in image] for image in images]
        images += [[(r, columns - 1 - c) for r, c in image] for image in images]
        symmetries = [[r * columns + c for r, c in image] for image in images[1:]]
        return packing_words(neighbours, [(piece, piece) for piece in pieces], symmetries)


def _word(rows: Sequence[str], width: int) -> int:
    return int("".join(row.ljust(width, "0") for row in rows)[::-1], 2)


def _domino_words(width: int) -> list[int]:
    def where(test: Any) -> int:
        return sum(1 << i for i in range(at.MOST_ITEMS) if test(*divmod(i, width)))

    return [
        width,
        (1 << 16) // width + 1,
        where(lambda _, c: c == 0),
        where(lambda _, c: c < width - 1),
        where(lambda r, c: (r + c) % 2),
        *(where(lambda r, c, d=d: c - r == d) for d in range(at.MOST_WIDTH)),
        int.from_bytes(bytes(_NECKS), "little"),
        *(weight % 2**64 for weight in _WEIGHTS),
    ]


class Dominoes(Polyominoes):
    kernel = "dominoes"

    def __init__(self) -> None:
        super().__init__(DOMINO)

    def bitboards(self, key: str) -> Iterator[tuple[Bitboard, int]]:
        short, long = sides(key)
        for width in range(max(short, 2), min(at.MOST_WIDTH, at.MOST_ITEMS // long) + 1):
            words = functools.partial(_domino_words, width)
            board = Bitboard(f"width {width}", "dominoes", 2 * at.MOST_ITEMS, words)
            yield board, _word(_transposed(key.split("/")), width)
