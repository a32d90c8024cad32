"""Breaking a chocolate bar, where the opponent picks the piece."""

from collections.abc import Iterator

from grundy.drawings.chocolate import bar
from grundy.games._declare import Pair, classic
from grundy.model.decorator import game
from grundy.model.options import Offer, offer
from grundy.words import digits


def _break(whole: Pair, pieces: Offer) -> str:
    old, first, second = (f"{digits(n)}x{digits(m)}" for n, m in (whole, *pieces))
    return f"Break the {old} bar into {first} and {second}"


@classic(drawing=bar)
@game(where="n >= 1 and m >= 1", describe=_break)
def chocolate(n: int, m: int) -> Iterator[Offer]:
    """Break an n x m bar along a line; the opponent keeps one piece and breaks next.

    Whoever faces 1x1 loses.
    """
    for k in range(1, n // 2 + 1):
        yield offer((k, m), (n - k, m))
    for k in range(1, m // 2 + 1):
        yield offer((n, k), (n, m - k))
