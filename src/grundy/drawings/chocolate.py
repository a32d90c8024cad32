"""A bar of chocolate, with a line to click wherever it can break."""

import itertools
from collections.abc import Sequence

from grundy.model.board import Board, Clicks, Shape
from grundy.model.game import Part
from grundy.model.options import Option, targets

_MOST_SIDE, _LINE = 30, 0.4


def bar(parts: Sequence[Part]) -> Board | None:
    n, m = parts[0].coordinates
    if len(parts) > 1 or max(n, m) > _MOST_SIDE:
        return None
    shapes = [Shape("chocolate", x, y) for y, x in itertools.product(range(n), range(m))]
    for k in range(1, n):
        shapes.append(Shape("line", 0, k - _LINE / 2, "", (0, k), f"Below row {k}", m, _LINE))
    for k in range(1, m):
        shapes.append(Shape("line", k - _LINE / 2, 0, "", (1, k), f"After column {k}", _LINE, n))

    def clicks(_: int, option: Option) -> Clicks:
        axis = int(targets(option)[0][0] == n)
        return [[(axis, piece[axis])] for piece in targets(option)]

    return Board(shapes, "Choose a line to break the bar along.", clicks)
