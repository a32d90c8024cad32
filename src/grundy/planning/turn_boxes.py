"""Tables and counts of games with players, results or points."""

from collections import Counter
from dataclasses import replace

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.box import FIRST, Box, Census
from grundy.model.convention import unfolded
from grundy.model.with_turn import WithTurn
from grundy.planning.context import Context
from grundy.results.marks import Marks

_LOST, _WON, _DRAWN = range(3)
"""The labels of a `Census` whose `infinite` is 1."""


def lifted(box: Box, draws_to: int) -> Box:
    game = box.games[0]
    filters = tuple(replace(test, start=test.start + 1) for test in box.filters)
    summand = box.summand and replace(box.summand, start=1)
    ranges = range(game.turn, game.turn + 1), *box.ranges
    return Box((WithTurn.of(game, draws_to),), ranges, filters, summand)


def census(context: Context, box: Box, keep: bool) -> Census:
    """Where there are draws, there are two tables: of who can win, and of who can avoid a loss."""
    game = box.games[0]
    assert game.turns
    sides = [3 - game.turn, *[game.turn] * bool(game.turns.draws_to)]
    if keep or game.scored or game.loopy:
        return _by_marks(context, box, sides)
    found = [context.census(lifted(box, side)) for side in sides]
    total, lost = found[0].histogram.total(), found[-1].histogram[0]
    won = total - found[0].histogram[0]
    counts = Counter({_LOST: lost, _WON: won, _DRAWN: total - lost - won})
    return Census(counts, found[-1].sum, has_values=False, infinite=1)


def _by_marks(context: Context, box: Box, sides: list[int]) -> Census:
    game, scores = box.games[0], None
    found = [context.census(replace(lifted(box, side), summand=None), True) for side in sides]
    assert found[0].marks is not None
    marks = found[0].marks[0]
    if game.scored:
        scores = unfolded(marks.astype(object if marks.max() >= 2**63 else np.int64) - FIRST)
        won, safe = scores > 0, scores >= 0
    else:
        endless = game.endless is not None and game.endless == game.player
        won, safe = _wins(found[0], endless), _wins(found[-1], endless or game.endless is None)
    outcomes = np.full(marks.shape, FIRST + _LOST, np.uint8)
    outcomes[safe], outcomes[won], outcomes[marks < FIRST] = FIRST + _DRAWN, FIRST + _WON, 0
    counts = Counter({x: int((outcomes == FIRST + x).sum()) for x in (_LOST, _WON, _DRAWN)})
    lost = Census()
    for point, _ in Marks((), box.ranges, outcomes, False).labelled(True) if box.summand else ():
        context.budget.spend(2)
        lost.record(box, point, _LOST)
    return Census(counts, lost.sum, outcomes, False, 1, scores)


def _wins(found: Census, endless: bool) -> Array:
    assert found.marks is not None
    marks = found.marks[0]
    ends = endless or not found.infinite or marks <= FIRST + found.infinite
    return np.asarray((marks > FIRST) & ends)
