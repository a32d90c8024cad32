"""One heap, with a handful of moves from each position."""

from grundy import game


@game
def few_takes(n):
    for take in (1, 4, 10):
        if take <= n:
            yield n - take
