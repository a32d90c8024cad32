"""Whether a position is too far out for a table. This imports nothing heavy."""

import contextlib
import itertools
import math

from grundy.engines.definition import Definition
from grundy.errors import TimeLimitError
from grundy.model.budget import Budget
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.model.options import Coordinates, targets

_NEAR = 50_000
_GLANCE = 0.15
_MOST_COUNTED = 100_000
_MOVES_A_SECOND = 4e8


def table_seconds(play: Play, summands: list[tuple[Game, Coordinates]], budget: Budget) -> float:
    """About how long a table for this sum would take: infinite if it cannot fit, 0 if it is quick."""
    numbers = [x for _, position in summands for x in position]
    if not all(type(x) is int for x in numbers) or math.prod(abs(x) + 1 for x in numbers) < _NEAR:
        return 0
    volume, moves = 1, 1
    for game, position in summands:
        changed, count = set(range(len(position))), max(map(abs, position), default=0)
        with contextlib.suppress(TimeLimitError), budget.portion(_GLANCE) as part:
            options = list(itertools.islice(game.options(position), _MOST_COUNTED))
            if len(options) < _MOST_COUNTED:
                named = [target for option in options for target in targets(option)]
                changed, count = (
                    {i for i in changed if any(t[i : i + 1] != position[i : i + 1] for t in named)},
                    len(options),
                )
        volume *= math.prod(abs(position[i]) + 1 for i in changed)
        moves += count
    seconds = math.inf if volume > budget.room() else volume * moves / _MOVES_A_SECOND
    if seconds > 1 and len(summands) == 1:
        # A far position may still reach few others.
        with contextlib.suppress(TimeLimitError), budget.portion(_GLANCE) as part:
            Definition(summands[0][0], play, part, part.check).label(summands[0][1])
            return 0
    return seconds
