"""Kayles: each move splits a row in two."""

from grundy import game, split


@game
def skittles(n):
    for knocked in (1, 2):
        for left in range(n - knocked + 1):
            yield split(left, n - knocked - left)
