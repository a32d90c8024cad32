"""Scores by alpha-beta search, with a table of bounds. See Knuth and Moore, "An analysis of
alpha-beta pruning" (1975)."""

import contextlib
import math
from collections.abc import Generator, Iterator
from typing import Any

from grundy.engines.definition import cycle_error
from grundy.engines.oracle import Oracle
from grundy.errors import UnsettledError
from grundy.model.game import Game
from grundy.model.metering import Pricing
from grundy.model.options import Coordinates, Gain, Option
from grundy.runtime.budget import Budget

Bound = int | float
"""A float is infinite."""
Asked = tuple[Coordinates, Bound, Bound]
_UNKNOWN = -math.inf, math.inf
_STEPS_A_POSITION, _STEPS_A_MOVE = 4, 1
_WARM_UP, _MOST_VISITS = 3000, 3
"""After so many visits, a position may have had only so many on average."""


class _FutileError(UnsettledError):
    """Positions come again with ever new windows, so that a full search is quicker."""


def _less(bound: Bound, points: int) -> Bound:
    """Points may be too long for a float."""
    return bound if type(bound) is float else bound - points


class AlphaBeta(Oracle):
    """It meets no error in what it skips. After an interruption, it keeps what it knew."""

    method, values = "alpha-beta search", False

    def __init__(self, game: Game, budget: Budget) -> None:
        game.examine()
        self._game, self._budget, self._price = game, budget, Pricing(game)
        self._bounds: dict[Coordinates, tuple[Bound, Bound]] = {}
        self._visits, self._on_trial = 0, False

    def settles(self, position: Coordinates) -> bool:
        """False if pruning does not pay in this game."""
        self._on_trial = True
        with contextlib.suppress(_FutileError):
            self.label(*position)
            self._on_trial = False
        return not self._on_trial

    def label(self, *position: Any) -> int:
        return int(self._search(position, *_UNKNOWN))

    def options(self, label: int, *position: Any) -> Iterator[Option]:
        """Those that score at least so much."""
        for option in self._game.options(position):
            assert isinstance(option, Gain)
            for target in option:
                needed, at = label - (option.points or 0), self._game.admit(position, target)
                if option.again:
                    yield from [option] * (self._search(at, needed - 1, needed) >= needed)
                else:
                    yield from [option] * (self._search(at, -needed, 1 - needed) <= -needed)

    def _search(self, start: Coordinates, low: Bound, high: Bound) -> Bound:
        """The score if it is strictly between the bounds, and else a bound on it beyond one."""
        path, stack, reply = {start: None}, [self._settle(start, low, high)], None
        admit = self._game.admit
        while stack:
            try:
                asked = stack[-1].send(reply)
            except StopIteration as end:
                stack.pop()
                path.popitem()
                reply = end.value
                continue
            if (target := admit(next(reversed(path)), asked[0])) in path:
                raise cycle_error(self._game, [*path][[*path].index(target) :])
            path[target], reply = None, None
            stack.append(self._settle(target, *asked[1:]))
        assert reply is not None
        return reply  # type: ignore[no-any-return]

    def _moves(self, position: Coordinates) -> list[Gain]:
        """The richest first, since they are the likeliest to cut the others off."""
        budget, moves = self._budget, list[Gain]()
        self._visits += 1
        if self._on_trial and self._visits > _WARM_UP + _MOST_VISITS * len(self._bounds):
            raise _FutileError
        if budget.due:
            budget.report("Searching", len(self._bounds))
        budget.spend(_STEPS_A_POSITION)
        limited = budget.steps_left < math.inf
        for option in self._price.options(position, budget.spend, lambda: limited):
            assert isinstance(option, Gain)
            budget.spend(_STEPS_A_MOVE + self._price.move)
            moves.append(option)
        return sorted(moves, key=lambda move: -(move.points or 0))

    def _settle(
        self, position: Coordinates, low: Bound, high: Bound
    ) -> Generator[Asked, Any, Bound]:
        least, most = self._bounds.get(position, _UNKNOWN)
        if least == most or least >= high or most <= low:
            return least if least >= high else most
        low, high, moves = max(low, least), min(high, most), self._moves(position)
        best: Bound = -math.inf if moves else 0
        for move in moves:
            score = points = move.points or 0
            for target in move.positions:
                window = _less(max(low, best), points), _less(high, points)
                if move.again:
                    score += yield target, *window
                else:
                    score -= yield target, -window[1], -window[0]
            if (best := max(best, score)) >= high:
                break
        exact = not moves
        self._bounds[position] = (
            best if exact or best > low else least,
            best if exact or best < high else most,
        )
        return best
