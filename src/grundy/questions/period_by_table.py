"""The period of a one-heap game that is no take-and-break game, from the general engines."""

import contextlib
import math
import time
from dataclasses import replace

import numpy as np

from grundy.certificates.document import Certificate
from grundy.engines.box import FIRST, Box
from grundy.engines.judge import Judge
from grundy.engines.native import Array
from grundy.errors import InputError, MemoryLimitError, TimeLimitError
from grundy.laws import window
from grundy.laws.arena import Arena
from grundy.laws.attempts import Attempts
from grundy.laws.law import Periodic
from grundy.laws.proof import FlawError
from grundy.logic.prover import UndecidedError
from grundy.logic.term import BeyondError
from grundy.model.budget import Budget
from grundy.model.coins import CoinGame
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.periods.search import likely_cycle
from grundy.questions.period import NO_THEOREM, described, weighed
from grundy.results.period import Period
from grundy.rules import NotPlainError
from grundy.words import figure

_FIRST_TABLE = 16
_PROOF_SECONDS = 10.0
_LARGEST_START = 10_000


def _with_window(game: Game, play: Play, budget: Budget, seconds: float) -> Attempts | None:
    """If a heap's label depends on just a few below it, in a way that repeats."""
    failures = (
        BeyondError,
        FlawError,
        NotPlainError,
        RecursionError,
        UndecidedError,
        TimeLimitError,
    )
    with contextlib.suppress(*failures):
        with budget.portion(min(seconds, _PROOF_SECONDS)) as part:
            arena = Arena.of(game, 1, 1, play is Play.MISERE, part)
            if not (window.likely_window(arena) and Attempts(arena, None, part).window):
                return None
        return Attempts(arena, None, budget)
    return None


def labels_of(game: Game, play: Play, heaps: range, budget: Budget) -> Array:
    marks = Judge(play, budget).census(Box((game,), (heaps,)), keep=True).marks
    assert marks is not None
    if len(holes := np.flatnonzero(marks < FIRST)):
        gap = figure(heaps[holes[0]])
        raise InputError(f"A period needs every heap from some size on, but {game!r} lacks {gap}.")
    labels: Array = marks - FIRST
    return labels


def least_heap(game: Game) -> int:
    return next((n for n in range(_LARGEST_START) if not game.fault((n,))), _LARGEST_START)


def period_by_table(
    game: Game, play: Play, stop: float, seconds: float, budget: Budget, deadline: float
) -> Period:
    """`seconds` is the time for a game that no theorem covers."""
    game.examine()
    if (start := least_heap(game)) >= min(stop, _LARGEST_START):
        raise InputError(f"{game!r} has no heap below {figure(int(min(stop, _LARGEST_START)))}.")
    rows = isinstance(game, CoinGame) and play is not Play.VALUES  # Not the sum of their heads.
    attempts = None if rows else _with_window(game, play, budget, (deadline - time.monotonic()) / 2)
    deadline = deadline if attempts else min(deadline, time.monotonic() + seconds)
    size, result, notes = _FIRST_TABLE, None, [] if attempts else [NO_THEOREM]
    while result is None or result.to + 1 < stop:
        try:
            with budget.portion(deadline - time.monotonic()) as part:
                labels = labels_of(game, play, range(start, int(min(start + size, stop))), part)
                cycle = likely_cycle(labels, not attempts and play is Play.VALUES, part.check)
        except (TimeLimitError, MemoryLimitError) as error:
            if result is None:
                raise
            notes = notes or [
                "The time limit was reached." if isinstance(error, TimeLimitError) else str(error)
            ]
            break
        result = described(labels, start, cycle, play)
        if attempts and attempts.window and cycle:
            law = Periodic(
                start, labels[: cycle.preperiod + cycle.period], cycle.period, play is Play.VALUES
            )
            reach, proof = window.reach(law, attempts.window), attempts.proof_of(law)
            with contextlib.suppress(FlawError, BeyondError, UndecidedError):
                if proof and reach <= min(stop, 4 * (start + size)):
                    attempts.verify(proof)
                    saved = Certificate(game.name, attempts.arena.subject, proof)
                    return replace(
                        result,
                        status="proved",
                        method="a repeating window",
                        to=reach - 1,
                        _certificate=saved,
                    )
        # The search of sums that misère splits need grows much faster than a table.
        size = math.ceil(size * (1.25 if play is not Play.VALUES and size < 200 else 3))
    return weighed(replace(result, notes=(*notes, *budget.notes)), start)
