"""Brute-force rules for any number of piles, and for a word."""

from grundy import game


@game
def nim(*piles):
    for i, pile in enumerate(piles):
        for left in range(pile):
            yield (*piles[:i], left, *piles[i + 1 :])


@game(misere=True)
def misere_nim(*piles):
    for i, pile in enumerate(piles):
        for left in range(pile):
            yield (*piles[:i], left, *piles[i + 1 :])


@game
def stairs(*piles):
    for i in range(1, len(piles)):
        for k in range(1, piles[i] + 1):
            after = list(piles)
            after[i] -= k
            after[i - 1] += k
            yield tuple(after)


@game(where="all(pile >= 1 for pile in piles)")
def splitting(*piles):
    for i, pile in enumerate(piles):
        for k in range(1, pile):
            yield (*piles[:i], k, pile - k, *piles[i + 1 :])


@game(alphabet="IX")
def pins(row: str):
    for i in range(len(row)):
        for width in (1, 2):
            if row.startswith("I" * width, i):
                yield row[:i] + "X" * width + row[i + width :]
