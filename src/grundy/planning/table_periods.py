"""The period of a one-heap game that is no take-and-break game, from the general engines."""

import contextlib
import math
from dataclasses import replace

import numpy as np

from grundy.certificates.theorem import Theorem
from grundy.engines.arrays import Array
from grundy.engines.box import FIRST, Box
from grundy.engines.oracles import Oracles
from grundy.errors import InputError, UndecidedError
from grundy.laws import window
from grundy.laws.attempts import Attempts
from grundy.laws.proof import FlawError
from grundy.laws.symbolic import SymbolicGame
from grundy.model.coins import CoinGame
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.periods.cycle import Periodic
from grundy.periods.search import likely_cycle
from grundy.planning.period_results import NO_THEOREM, described, weighed
from grundy.results.period import Period
from grundy.runtime.budget import Budget
from grundy.words import figure

_FIRST_TABLE = 16
"""Small, since a search of misère sums may be exponential."""
_PROOF_STEPS = 1e7
"""For proving that the takes repeat."""
_STEPS_A_TABLE, _HEAPS_A_STEP = 3e4, 50
"""For the start of a table, which its engine does not count, and for the search of its cycle."""
_LARGEST_START = 10_000
"""Heaps that are tried for the least one that `where` allows."""


def _with_window(game: Game, play: Play, budget: Budget) -> Attempts | None:
    """If a heap's label depends on just a few below it, in a way that repeats."""
    with budget.trying(budget.share(_PROOF_STEPS, 2), FlawError):
        symbolic = SymbolicGame.of(game, 1, 1, play is Play.MISERE, budget)
        if window.likely_window(symbolic) and (attempts := Attempts(symbolic, None, budget)).window:
            return attempts
    return None


def labels_of(game: Game, play: Play, heaps: range, budget: Budget) -> Array:
    marks = Oracles(play, budget).census(Box((game,), (heaps,)), keep=True).marks
    assert marks is not None
    if len(holes := np.flatnonzero(marks < FIRST)):
        gap = figure(heaps[holes[0]])
        raise InputError(f"A period needs every heap from some size on, but {game!r} lacks {gap}.")
    labels: Array = marks - FIRST
    return labels


def least_heap(game: Game) -> int:
    return next((n for n in range(_LARGEST_START) if not game.fault((n,))), _LARGEST_START)


class TablePeriod:
    """Tables of growing size. `result` outlasts a limit."""

    def __init__(self, game: Game, play: Play, budget: Budget) -> None:
        self._game, self._play, self._budget = game, play, budget
        self._last: Period | None = None
        self._notes: list[str] = []
        game.examine()
        self._start = least_heap(game)

    def run(self, stop: float, steps: float) -> None:
        """Below the heap `stop`. The steps are for a game that no theorem covers."""
        game, play, budget, start = self._game, self._play, self._budget, self._start
        if start >= min(stop, _LARGEST_START):
            raise InputError(
                f"{game!r} has no heap below {figure(int(min(stop, _LARGEST_START)))}."
            )
        rows = isinstance(game, CoinGame) and play is not Play.VALUES  # Not the sum of their heads.
        attempts, size = None if rows else _with_window(game, play, budget), _FIRST_TABLE
        self._notes = [] if attempts else [NO_THEOREM]
        with budget.allowance(math.inf if attempts else steps):
            while not self._last or (self._last.to + 1 < stop and self._last.status != "proved"):
                labels = labels_of(game, play, range(start, int(min(start + size, stop))), budget)
                budget.spend(_STEPS_A_TABLE + len(labels) / _HEAPS_A_STEP)
                cycle = likely_cycle(labels, not attempts and play is Play.VALUES, budget.check)
                self._last = described(labels, start, cycle, play)
                if attempts and cycle:
                    law = Periodic.ending(
                        start,
                        labels[: cycle.preperiod + cycle.period],
                        cycle.period,
                        play is Play.VALUES,
                    )
                    self._prove(self._last, law, attempts, min(stop, 4 * (start + size)))
                # The search of sums that misère splits need grows much faster than a table.
                size = math.ceil(size * (1.25 if play is not Play.VALUES and size < 200 else 3))

    def _prove(self, seen: Period, law: Periodic, attempts: Attempts, farthest: float) -> None:
        assert attempts.window
        reach, proof = window.reach(law, attempts.window), attempts.proof_of(law)
        with contextlib.suppress(FlawError, UndecidedError):
            if proof and reach <= farthest:
                theorem = Theorem(
                    self._game.name, attempts.symbolic.spec, proof, attempts.verify(proof)
                )
                self._last = replace(
                    seen,
                    status="proved",
                    method="a repeating window",
                    to=reach - 1,
                    _theorem=theorem,
                )

    def result(self, limit: str | None = None) -> Period | None:
        """`limit` says what ended the work."""
        if not self._last or self._last.status == "proved":
            return self._last
        notes = (*(self._notes or filter(None, [limit])), *self._budget.notes)
        return weighed(replace(self._last, notes=notes), self._start)
