"""The built-in games."""

from grundy.games.chocolate_bar import chocolate
from grundy.games.chomping import chomp
from grundy.games.codes import (
    all_but,
    dawsons_chess,
    dawsons_kayles,
    grundys_game,
    kayles,
    lasker,
    officers,
    subtract_a_square,
    take_and_break,
    treblecross,
)
from grundy.games.crosses import notakto
from grundy.games.graphs import arc_kayles, digraph, green_hackenbush, node_kayles
from grundy.games.heaps import fibonacci_nim, nim, subtraction, twenty_one
from grundy.games.partizan import coins_in_a_row, domineering, dots_and_boxes, noughts_and_crosses
from grundy.games.piles import euclid, moore, same_nim, staircase_nim, wythoff
from grundy.games.placing import cram, placement
from grundy.games.tokens import lino_calvin, lino_calvin_on, three_checkers, welter
from grundy.games.turning import (
    acrostic,
    coins,
    from_zero,
    grunt,
    mock_turtle_fives,
    mock_turtles,
    moebius,
    mogul,
    moidores,
    motley,
    rugs,
    ruler,
    ruler_fives,
    subtraction_coins,
    sym,
    sympler,
    tartan,
    triplet_fives,
    triplets,
    turning_corners,
    turning_turtles,
    turnips,
    twins,
)

__all__ = [
    "acrostic",
    "all_but",
    "arc_kayles",
    "chocolate",
    "chomp",
    "coins",
    "coins_in_a_row",
    "cram",
    "dawsons_chess",
    "dawsons_kayles",
    "digraph",
    "domineering",
    "dots_and_boxes",
    "euclid",
    "fibonacci_nim",
    "from_zero",
    "green_hackenbush",
    "grundys_game",
    "grunt",
    "kayles",
    "lasker",
    "lino_calvin",
    "lino_calvin_on",
    "mock_turtle_fives",
    "mock_turtles",
    "moebius",
    "mogul",
    "moidores",
    "moore",
    "motley",
    "nim",
    "node_kayles",
    "notakto",
    "noughts_and_crosses",
    "officers",
    "placement",
    "rugs",
    "ruler",
    "ruler_fives",
    "same_nim",
    "staircase_nim",
    "subtract_a_square",
    "subtraction",
    "subtraction_coins",
    "sym",
    "sympler",
    "take_and_break",
    "tartan",
    "three_checkers",
    "treblecross",
    "triplet_fives",
    "triplets",
    "turning_corners",
    "turning_turtles",
    "turnips",
    "twenty_one",
    "twins",
    "welter",
    "wythoff",
]


def __dir__() -> list[str]:
    return __all__
