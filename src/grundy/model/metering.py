"""Counting the work that a user's generator does between its moves, by the lines that it runs."""

import contextlib
import itertools
import math
import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from grundy.model.game import Game
from grundy.model.options import Coordinates, Option, Sift
from grundy.runtime.budget import Budget, OutOfWork, Spend

_STEPS_A_LINE, _STEPS_A_TRACED_LINE = 0.04, 0.2
"""Measured on simple loops."""
_STEPS_A_MOVE, _STEPS_A_COMPOUND = 0.15, 2.5
"""For looking a move up, and for making and labelling a split or an offer."""
_FIRST_SAMPLE = 2000
"""Steps, which a small question does not notice."""
_LINES_AT_ONCE = 500
"""Lines are paid for in lots, which keeps tracing cheap."""
_SAMPLED_MOVES = 40
"""Enough to pass the work that rules do before their first move."""


def metered(game: Game, position: Coordinates, spend: Spend) -> Iterator[Option]:
    """As `game.options`, some times slower. An allowance ends even a loop that yields nothing."""
    return _traced(game.options(position), spend)


def _traced(options: Iterator[Option], spend: Spend) -> Iterator[Option]:
    lines, errors = 0, list[BaseException]()

    def on_line(frame: FrameType, event: str, detail: object) -> Any:
        nonlocal lines
        if (lines := lines + 1) == _LINES_AT_ONCE:
            lines = 0
            try:
                spend(_LINES_AT_ONCE * _STEPS_A_TRACED_LINE)
            except BaseException as error:
                errors.append(error)
                raise OutOfWork from None  # The rules must not take it for an error of theirs.
        return on_line

    def on_call(frame: FrameType, event: str, detail: object) -> Any:
        # An import must not be cut short, and the garbage collector's calls come at any time.
        if (code := frame.f_code).co_filename.startswith("<frozen importlib"):
            sys.settrace(None)
        elif code.co_name != "__del__" and "weakref" not in code.co_filename:
            return on_line
        return None

    while True:
        debugger = sys.gettrace()
        sys.settrace(on_call)
        try:
            option = next(options, None)
        finally:
            sys.settrace(debugger)
            if errors:
                raise errors[0] from None
        spend(lines * _STEPS_A_TRACED_LINE)
        if option is None:
            return
        lines = 0
        yield option


def counted(game: Game, position: Coordinates, budget: Budget) -> Iterator[Option]:
    """As `game.options`, but metered where an allowance could end the work."""
    limited = budget.steps_left < math.inf
    return metered(game, position, budget.spend) if limited else game.options(position)


class Pricing:
    """The steps that a search pays for each move, from a sample of the positions that it opens."""

    def __init__(self, game: Game, paired: bool = False) -> None:
        """`paired` is as in `Game.options`."""
        self._game, self._opened, self._next, self._paired = game, 0, 1, paired
        self.slow = False
        self.move = _STEPS_A_MOVE

    def options(
        self, position: Coordinates, spend: Spend, limited: Callable[[], bool], sift: Sift = iter
    ) -> Iterator[Option]:
        """In a `limited` search, rules that were too slow to be priced are metered."""
        self._opened += 1
        if self._opened == self._next:
            self._next *= 2  # So the samples cost next to nothing.
            options = self._game.options(position, self._paired)
            if (
                first := self._sample(options, _FIRST_SAMPLE + self._opened * self.move)
            ) is not None:
                return itertools.chain(first, options)
        if self.slow and limited():
            return _traced(self._game.options(position, self._paired), spend)
        return self._game.options(position, self._paired, sift)

    def _sample(self, options: Iterator[Option], most: float) -> list[Option] | None:
        """The first moves, unless they took too long or an error, which the search will meet."""
        spent, first, whole = 0.0, list[Option](), False

        def spend(steps: float) -> None:
            nonlocal spent
            if (spent := spent + steps) > most:
                raise OutOfWork

        with contextlib.suppress(OutOfWork, Exception):
            first.extend(itertools.islice(_traced(options, spend), _SAMPLED_MOVES))
            whole = True
        compound = sum(type(option) is not tuple for option in first)
        steps = spent / _STEPS_A_TRACED_LINE * _STEPS_A_LINE + compound * _STEPS_A_COMPOUND
        self.move, self.slow = _STEPS_A_MOVE + steps / (len(first) + 1), spent > most
        return first if whole else None
