"""Whether a position is too far out for a table. For a near one, this imports nothing heavy."""

import contextlib
import itertools
import math

from grundy.engines.definition import Definition
from grundy.errors import TimeLimitError
from grundy.model.budget import Budget
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.model.options import Coordinates, Option, targets

_NEAR = 50_000
_GLANCE = 0.15
_MOST_COUNTED = 3000
_MOVES_A_SECOND = 4e8


def table_seconds(play: Play, summands: list[tuple[Game, Coordinates]], budget: Budget) -> float:
    """About how long a table for this sum would take, and infinite if it cannot fit.

    It is 0 where a law is of no use: for rules that no prover reads, and if few positions are met.
    """
    numbers = [x for _, position in summands for x in position]
    if not all(type(x) is int for x in numbers) or math.prod(abs(x) + 1 for x in numbers) < _NEAR:
        return 0
    from grundy.rules import FormError, NotPlainError

    volume, moves, few = 1, 1, True
    for game, position in summands:
        try:
            options = _few_options(game, position, budget)
        except (NotPlainError, FormError):
            return 0
        named = [target for option in options or () for target in targets(option)]
        for axis, size in enumerate(position):
            if options is None or any(target[axis] != size for target in named):
                volume *= abs(size) + 1
        moves += max(map(abs, position), default=0) if options is None else len(options)
        few &= options is not None
    seconds = math.inf if volume > budget.room() else volume * min(moves, 2**62) / _MOVES_A_SECOND
    if seconds > 1 and few and len(summands) == 1:
        with contextlib.suppress(TimeLimitError), budget.portion(_GLANCE) as part:
            Definition(summands[0][0], play, part, part.check).label(summands[0][1])
            return 0
    return seconds


def _few_options(game: Game, position: Coordinates, budget: Budget) -> list[Option] | None:
    """By the typed form, which unlike `product` takes no memory for a long range."""
    from grundy.rules import form, integers, interpret, read_game

    rules = read_game(game, integers(len(position)))
    yields = (s for s in form.walk(rules.body) if isinstance(s, form.Yield))
    if all(isinstance(target.copies, form.Const) for s in yields for target in s.targets):
        with contextlib.suppress(TimeLimitError), budget.portion(_GLANCE):
            options = list(itertools.islice(interpret(rules, position), _MOST_COUNTED))
            return options if len(options) < _MOST_COUNTED else None
    return None
