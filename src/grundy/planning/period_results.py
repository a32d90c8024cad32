"""What a table shows of a period."""

from dataclasses import replace
from typing import Any

import numpy as np

from grundy.engines.arrays import Array
from grundy.model.convention import Play
from grundy.periods.cycle import EVIDENCE, Cycle
from grundy.results.period import MOST_SHOWN, Period
from grundy.words import figure

HOPELESS_STEPS = 5e6
"""How long to go on where no theorem could end the search, unless a limit says otherwise."""
NO_THEOREM = "No theorem here covers this game. --to or --time-limit sets how far to look."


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
