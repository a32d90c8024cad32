"""Searches as contestants write them, on masks, sets, strings and data in closures."""

from itertools import combinations
from random import Random

from grundy import gain, game, split

LINKS = [sum(1 << (v * k + 1) % 20 for k in (3, 7)) for v in range(20)]
ROW = Random(5).choices(range(10**9), k=3000)
GRID = [Random(row).choices(range(10), k=26) for row in range(26)]


@game
def clear_lamps(lit):
    """Put out a lamp, alone or with those that it is wired to."""
    for lamp in range(20):
        if lit >> lamp & 1:
            yield lit ^ 1 << lamp
            yield lit & ~(1 << lamp | LINKS[lamp])


@game
def near_numbers(last, used):
    """Name an unused number below 18 that is within 6 of the last one."""
    used = frozenset(used)
    for number in range(18):
        if number not in used and abs(number - last) <= 6:
            yield number, used | {number}


@game
def flip_pair(row: str):
    """Change a b to an a, and with it perhaps the next letter."""
    for i in range(len(row)):
        if row[i] == "b":
            yield row[:i] + "a" + row[i + 1 :]
            if i + 1 < len(row):
                yield row[:i] + "aa" + row[i + 2 :]


@game
def drop_digit(n):
    """Lower the number by one of its digits."""
    for digit in str(n):
        if digit != "0":
            yield n - int(digit)


@game
def cut_grid(top, left, bottom, right):
    """Cut a piece in two, if its first square is not 0."""
    if GRID[top][left]:
        for row in range(top + 1, bottom):
            yield split((top, left, row, right), (row, left, bottom, right))
        for column in range(left + 1, right):
            yield split((top, left, bottom, column), (top, column, bottom, right))


@game
def tear_word(word: str):
    """Tear a long word at every copy of one letter."""
    for letter in sorted(set(word)):
        yield split(*filter(None, word.split(letter)))


@game
def merge_piles(piles):
    """Put one pile on another, up to 9 in all. These rules do not compile."""
    for (i, a), (j, b) in combinations(enumerate(piles), 2):
        if a + b <= 9:
            yield tuple(sorted([*piles[:i], *piles[i + 1 : j], *piles[j + 1 :], a + b]))


@game(where="i <= j <= 3000")
def row_ends(i, j):
    """Score the first or the last number of ROW[i:j]."""
    if i < j:
        yield gain(ROW[i], (i + 1, j))
        yield gain(ROW[j - 1], (i, j - 1))
