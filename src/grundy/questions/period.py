"""From which heap on, and how often, do the values repeat?"""

import contextlib
import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from grundy.certificates.period import PeriodCertificate, PeriodProof
from grundy.engines.checkpoint import Place
from grundy.engines.native import Array
from grundy.errors import InputError, MemoryLimitError, TimeLimitError
from grundy.model.boards import require_numbers
from grundy.model.budget import Budget, Progress
from grundy.model.code import Code
from grundy.model.coins import CoinGame
from grundy.model.convention import Play, play_of
from grundy.model.game import Game
from grundy.model.position import Position
from grundy.periods.cycle import EVIDENCE, Cycle
from grundy.periods.search import PeriodSearch, likely_cycle
from grundy.periods.small import small_period
from grundy.periods.theorems import theorem_for
from grundy.questions.heaps import Heaps, Recognised
from grundy.results.period import MOST_SHOWN, Period
from grundy.words import figure, show

HOPELESS_SECONDS = 5.0
"""How long to go on where no theorem could end the search, unless a limit says otherwise."""
NO_THEOREM = "No theorem here covers this game. --to or --time-limit sets how far to look."


def period(
    game: Game,
    *,
    to: int | None = None,
    checkpoint: Place = None,
    misere: bool | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Period:
    """The least period and preperiod of a one-heap game's nim-values, or else of its outcomes.

    At a limit, the result says what was found by then.

    Args:
        game: a game with one coordinate.
        to: the largest heap to compute. By default, the search goes on until it has a proof.

    The other arguments are as for `solve`.
    """
    if not isinstance(game, Game):
        given = "a position" if isinstance(game, Position) else show(game)
        raise InputError(f"period takes a game, such as kayles, not {given}.")
    require_numbers(game, "A period")
    if not game.signature.bare or game.signature.kind(0) is str:
        raise InputError(f"A period is about one heap, and {game!r} is not a game of one number.")
    if to is not None and (type(to) is not int or to < 0):
        raise InputError(f"The last heap is a whole number from 0 on, not {show(to)}.")
    if isinstance(game, CoinGame) and not game.origin:
        own = period(
            game.from_one,
            to=None if to is None else to + 1,
            checkpoint=checkpoint,
            misere=misere,
            time_limit=time_limit,
            memory_limit=memory_limit,
            progress=progress,
        )
        return replace(own, to=own.to - 1, preperiod=own.preperiod and own.preperiod - 1)
    deadline = time.monotonic() + Budget(time_limit, memory_limit).seconds_left()
    play, stop = play_of([game], misere), math.inf if to is None else to + 1
    code = game.code if play is Play.VALUES and not isinstance(game, CoinGame) else None
    if code and checkpoint is None and (quick := of_small_set(game.name, code, stop)):
        return quick
    seconds = HOPELESS_SECONDS if to is None and time_limit is None else math.inf
    found = search = None
    with Heaps(play, checkpoint) as heaps:
        try:
            with Budget(time_limit, memory_limit, progress) as budget:
                if found := heaps.code_of(game, budget):
                    search = PeriodSearch(heaps.sequence(found.reading.code, budget))
                    _run(search, stop, seconds)
            notes = []
        except (TimeLimitError, MemoryLimitError) as error:
            if search is None or not search.sequence.column.size:
                raise
            notes = [str(error)]
    if found and search:
        notes += [NO_THEOREM] * (not search.provable)
        return _of_code(game, found, search, stop, [*notes, *heaps.warnings()])
    from grundy.questions.period_by_table import period_by_table

    heaps.require_use()
    with Budget(None, memory_limit, progress) as budget:
        return period_by_table(game, play, stop, seconds, budget, deadline)


def of_small_set(name: str, code: Code, stop: float) -> Period | None:
    """None unless it is a small subtraction set, proved by the heaps below `stop`."""
    if not (found := small_period(code, stop)):
        return None
    values, cycle = found
    if not (theorem := theorem_for(code, cycle, False)) or theorem.heaps > stop:
        return None
    return Period(
        "proved",
        cycle.period,
        cycle.preperiod,
        0,
        theorem.name,
        theorem.heaps - 1,
        largest_value=max(values),
        _round=tuple(values[cycle.preperiod :][: min(cycle.period, MOST_SHOWN)]),
        _certificate=PeriodCertificate(name, None, PeriodProof(code, False, cycle)),
    )


def _run(search: PeriodSearch, stop: float, seconds: float) -> None:
    sequence = search.sequence
    sequence.goal = None if stop == math.inf else int(stop)
    with (
        contextlib.suppress(TimeLimitError),
        sequence.hurried(math.inf if search.provable else seconds),
    ):
        search.run(stop)
    if not search.law:
        sequence.budget.check()


def _of_code(
    game: Game, found: Recognised, search: PeriodSearch, stop: float, notes: list[str]
) -> Period:
    sequence, least = search.sequence, found.reading.least
    values = sequence.values[: int(min(stop, sequence.column.size))]
    play = Play.MISERE if sequence.misere else Play.VALUES
    if search.law and search.theorem:
        proof = PeriodProof(sequence.code, sequence.misere, search.law.cycle, least=least)
        return replace(
            described(
                search.law.window(0, max(len(values), least + proof.cycle.period)),
                0,
                proof.cycle,
                play,
                least,
            ),
            status="proved",
            method=search.theorem.name,
            notes=tuple(notes),
            to=search.theorem.heaps - 1,
            _certificate=PeriodCertificate(game.name, found.subject, proof),
        )
    cycle = likely_cycle(values, search.climbing, lambda: None)
    notes = [search.doubts[cycle], *notes] if cycle and cycle in search.doubts else notes
    result = described(values, 0, None if cycle in search.false else cycle, play, least)
    method = f"a table by {sequence.method}"
    result = weighed(replace(result, method=method, notes=(*notes, *sequence.notes)))
    if sequence.code.most_parts != 2 or search.climbing:
        return result
    space, count, last = sequence.rare(len(values))
    zero = not least and space.flipped != 0
    last = 0 if last is None and zero else last
    return replace(
        result, mask=space.mask, flipped=space.flipped, rare_count=count + zero, last_rare=last
    )


def weighed(result: Period, start: int = 0) -> Period:
    """A period that was fitted on much of its table, from heap `start` on, is not yet `checked`."""
    if result.period is None or result.preperiod is None:
        return result
    if result.to + 1 - start >= (needed := EVIDENCE * (result.preperiod - start + result.period)):
        return result
    cycle = Cycle(result.preperiod, result.period, result.saltus or 0)
    last = figure(start + needed - 1)
    note = f"The table ends in {cycle}. Checking that takes the heaps up to {last}."
    nothing: dict[str, Any] = dict.fromkeys(("period", "preperiod", "saltus"))
    return replace(result, status="unknown", notes=(note, *result.notes), _round=(), **nothing)


def described(labels: Array, start: int, cycle: Cycle | None, play: Play, least: int = 0) -> Period:
    """What a table shows. It begins at heap `start`, from which the cycle counts too."""
    largest = int(np.max(labels, initial=0)) if play is Play.VALUES else None
    result = Period(
        "unknown",
        None,
        None,
        None,
        "a table",
        start + len(labels) - 1,
        play is Play.MISERE,
        largest,
    )
    if cycle is None:
        return result
    first = max(cycle.preperiod, least)
    shown = labels[first : first + min(cycle.period, MOST_SHOWN)]
    return replace(
        result,
        status="checked",
        period=cycle.period,
        preperiod=start + first,
        saltus=cycle.saltus,
        _round=tuple(shown.tolist()),
    )
