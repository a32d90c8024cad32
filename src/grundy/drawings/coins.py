"""Rows and grids of coins."""

import itertools
from collections.abc import Sequence

from grundy.model.board import Board, Shape
from grundy.model.coins import MAX_DRAWN, Row
from grundy.model.game import Part
from grundy.model.grids import Grid

_PER_LINE, _MOST_SIDE = 20, 24


def coins(parts: Sequence[Part]) -> Board | None:
    part, shapes = parts[0], list[Shape]()
    if len(parts) > 1:
        return None
    heads = {head: (0, index) for index, head in enumerate(part.components()[: _MOST_SIDE**2])}
    if isinstance(part, Row) and part.length <= MAX_DRAWN:
        for place in range(part.length):
            (line, x), coin = divmod(place, _PER_LINE), place + part.game.origin
            shapes.append(_coin((coin,) in heads, x, 2 * line, (coin,), f"Coin {coin}"))
            shapes.append(Shape("label", x, 2 * line + 1, str(coin)))
    elif isinstance(part, Grid) and max(part.shape) <= _MOST_SIDE:
        (height, width), origin = part.shape, part.game.origin
        shapes += [Shape("label", -1, y, str(y + origin)) for y in range(height)]
        shapes += [Shape("label", x, height, str(x + origin)) for x in range(width)]
        for y, x in itertools.product(range(height), range(width)):
            key = row, column = y + origin, x + origin
            shapes.append(_coin(key in heads, x, y, key, f"Row {row}, column {column}"))
    else:
        return None
    prompt = "Choose the coins to turn. The last of them must be a head."
    return Board(shapes, prompt, verb="turn", anchors=dict(heads.items()))


def _coin(head: bool, x: int, y: int, key: tuple[int, ...], name: str) -> Shape:
    if head:
        return Shape("head", x, y, "H", key, f"{name}, heads")
    return Shape("tail", x, y, "T", key, f"{name}, tails")
