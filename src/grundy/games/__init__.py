"""The built-in games. Each is written with `@game`, as a user would write it."""

from grundy.games.chocolate_bar import chocolate
from grundy.games.coins import subtraction_coins, turning_turtles, twins
from grundy.games.heaps import fibonacci_nim, nim, subtraction, twenty_one
from grundy.games.piles import euclid, moore, same_nim, staircase_nim, wythoff
from grundy.games.tokens import lino_calvin, lino_calvin_on, three_checkers, welter

__all__ = [
    "chocolate",
    "euclid",
    "fibonacci_nim",
    "lino_calvin",
    "lino_calvin_on",
    "moore",
    "nim",
    "same_nim",
    "staircase_nim",
    "subtraction",
    "subtraction_coins",
    "three_checkers",
    "turning_turtles",
    "twenty_one",
    "twins",
    "welter",
    "wythoff",
]
