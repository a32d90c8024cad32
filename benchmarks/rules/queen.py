"""Wythoff's game: two coordinates, long rays of moves, and values that outgrow a byte."""

from grundy import game


@game
def queen(x, y):
    for k in range(1, x + 1):
        yield x - k, y
    for k in range(1, y + 1):
        yield x, y - k
    for k in range(1, min(x, y) + 1):
        yield x - k, y - k
