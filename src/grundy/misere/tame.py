"""Tame games, which act in sums of their kind as positions of Nim do.

Such a position is *fickle* if no heap is above 1, and else *firm*. As an element of the monoid it
is twice its nim-value, plus 1 if it is firm.
"""

from collections.abc import Collection
from typing import Any

from grundy.errors import UnsettledError
from grundy.model.code import TAKE, Code
from grundy.model.turning import Spanned
from grundy.nimbers import mex
from grundy.words import show

FICKLE_ZERO, FIRM_ZERO, FICKLE_ONE = range(3)


class WildError(UnsettledError):
    """A game is not tame, or leads to one that is not."""


class Tame:
    def times(self, x: Any, y: Any) -> Any:
        return (x ^ y) | (x & y & 1)

    products = times

    def lost(self, x: Any) -> Any:
        return (x == FIRM_ZERO) | (x == FICKLE_ONE)

    losses = lost

    def name(self, x: int) -> str:
        return f"{'firm' if x & 1 else 'fickle'} {show(x >> 1, 40)}"


TAME = Tame()


def nim_heap(size: int) -> int:
    return 2 * size + (size > 1)


def misere_value(x: int) -> int:
    """The Nim heap that makes it a P-position."""
    return x >> 1 if x & 1 else x >> 1 ^ 1


def tame_value(options: Collection[int]) -> int | None:
    """Of a game whose options are all tame, or None if it is wild."""
    if not options:
        return FICKLE_ZERO
    normal, misere = mex({x >> 1 for x in options}), mex({*map(misere_value, options)})
    if normal == misere:
        return 2 * normal + 1
    return 2 * normal if normal + misere == 1 else None


def is_subtraction(code: Code) -> bool:
    """Then each heap is tame, and is the Nim heap of its value (Ferguson, 1974)."""
    digits = {*(digit for _, digit in code.digits), *code.tail}
    return digits <= {TAKE, ()} and not isinstance(code, Spanned)


def takes_almost_all(code: Code) -> bool:
    """Whether a heap can go to every other that is far enough below it."""
    return bool(code.tail) and all({*TAKE} <= {*digit} for digit in code.tail)


def before_firm(kinds: list[int], take: int) -> list[int] | None:
    """Those of the first heaps after which all are tame and firm, if every take from this one on
    is allowed.

    Options with the values 0 and 1, in normal and in misère play, make the two mexes equal.
    """
    for last in range(len(kinds) - take):
        seen = kinds[: last + 1]
        if {0, 1} <= {x >> 1 for x in seen} & {*map(misere_value, seen)}:
            return kinds[: last + take]
    return None
