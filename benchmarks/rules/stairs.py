"""A starred game whose moves raise a coordinate, and leave the box that is asked for."""

from grundy import game


@game
def stairs(*steps):
    for i, coins in enumerate(steps):
        for moved in range(1, min(coins, 6) + 1):
            after = list(steps)
            after[i] -= moved
            if i > 0:
                after[i - 1] += moved // 3
            yield tuple(after)
