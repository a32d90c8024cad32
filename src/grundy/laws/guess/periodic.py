"""Sequences that end up repeating, and short expressions for them."""

import numpy as np

from grundy.laws.guess.columns import (
    Array,
    Candidate,
    all_of,
    any_of,
    constant,
    item,
    shortest,
    when,
)
from grundy.periods.cycle import Periodic, find_cycle

_MOST_LISTED = 400  # A longer list would pass the length of an expression.


def find_period(labels: Array, start: int = 0, values: bool = True) -> Periodic | None:
    """A period that the last third of a sequence keeps, and that is seen at least twice."""
    if len(labels) < 4:
        return None
    cycle = find_cycle(labels, max(len(labels) // 3, 2), False, lambda: None)
    if not cycle or cycle.preperiod + 2 * cycle.period > len(labels):
        return None
    first = labels[: cycle.preperiod + cycle.period].copy()
    return Periodic.ending(start, first, cycle.period, values)


def residue_test(x: Candidate, holds: Array) -> Candidate:
    """The shortest test that is true where `holds[x % len(holds)]` is."""
    if holds.all() or not holds.any():
        return constant(bool(holds[0]))
    if len(holds) == 2:
        return (x % 2).op("==", int(holds[1]))
    return _set_test(x % len(holds), 0, holds, True)


def _set_test(x: Candidate, start: int, holds: Array, closed: bool) -> Candidate:
    """A test of x from `start` on. Unless the range is `closed`, it is false beyond it."""
    inside, outside = (np.flatnonzero(h) + start for h in (holds, ~holds))
    if not len(inside) or (closed and not len(outside)):
        return constant(bool(len(inside)))
    ways = [x.among(inside.tolist())]
    ways += [x.among(outside.tolist(), False)] if closed and len(outside) < len(inside) else []
    runs = np.split(inside, np.flatnonzero(np.diff(inside) > 1) + 1)
    if len(runs) < len(inside) and len(runs) < _MOST_LISTED:
        spans, loose = [], [int(n) for run in runs if len(run) < 5 and len(runs) > 1 for n in run]
        for run in (run for run in runs if len(run) >= 5 or len(runs) == 1):
            limits = [x.op(">=", int(run[0]))] * (int(run[0]) > start)
            limits += [x.op("<", int(run[-1]) + 1)] * (
                not closed or int(run[-1]) < start + len(holds) - 1
            )
            spans.append(all_of(*limits))
        ways.append(any_of(*spans, *([x.among(loose)] if loose else [])))
    return shortest(*ways) or constant(False)


def outcome_formula(x: Candidate, law: Periodic) -> Candidate | None:
    """True where the label is 0. None if that would be very long."""
    cycle, head, start = law.by_remainder == 0, law.head == 0, law.start
    plain = np.count_nonzero(np.diff(cycle)) <= _MOST_LISTED
    usual = shortest(
        residue_test(x, cycle) if plain else None, _by_inner_period(x % law.period, cycle)
    )
    if usual is None:
        return None
    expected = cycle[np.arange(start, law.preperiod) % law.period]
    extra, missing = (np.flatnonzero(h) + start for h in (head & ~expected, ~head & expected))
    ways = []
    if len(extra) + len(missing) < _MOST_LISTED:
        kept = all_of(usual, x.among(missing.tolist(), False)) if len(missing) else usual
        ways.append(any_of(x.among(extra.tolist()), kept) if len(extra) else kept)
    if len(head) and np.count_nonzero(np.diff(head)) < _MOST_LISTED:
        ways.append(
            any_of(_set_test(x, start, head, False), all_of(x.op(">=", law.preperiod), usual))
        )
    if len(head) and head.all():
        ways.append(any_of(x.op("<", law.preperiod), usual))
    if (early := _early(law)) and (before := outcome_formula(x, early)):
        ways.append(when(x.op("<", law.preperiod), before, usual))
    return shortest(*ways)


def _by_inner_period(rest: Candidate, holds: Array) -> Candidate | None:
    """For a long period that begins by repeating a short one, as when one take is large."""
    inner = find_period(holds[: len(holds) // 3].astype(np.uint8)) if len(holds) > 20 else None
    if inner is None or inner.preperiod or not 1 < inner.period <= _MOST_LISTED:
        return None
    wrong = holds != inner.first(len(holds))
    usual, end = residue_test(rest, inner.labels == 1), int(wrong.argmax())
    if np.count_nonzero(np.diff(holds[end:])) > _MOST_LISTED:
        return None
    return any_of(
        all_of(rest.op("<", end), usual),
        _set_test(rest, 0, holds & (np.arange(len(holds)) >= end), True),
    )


def finite_formula(x: Candidate, start: int, holds: Array) -> Candidate:
    """For a coordinate that has no other values than these."""
    return _set_test(x, start, holds, True)


def _early(law: Periodic) -> Periodic | None:
    """The period that the head has, if it has one of its own."""
    early = find_period(law.head, law.start, law.values) if len(law.head) > 20 else None
    return early if early and len(early.labels) < len(law.head) // 2 else None


def _staircase(x: Candidate, cycle: Array) -> Candidate | None:
    """`(x + shift) % period // size`, if the values are that."""
    period, size = len(cycle), int(np.count_nonzero(cycle == 0))
    first = int(np.argmax((cycle == 0) & (np.roll(cycle, 1) != 0)))
    if not size or not np.array_equal(np.roll(cycle, -first), np.arange(period) // size):
        return None
    moved = (x + (-first if 2 * first < period else period - first)) % period
    return moved // size if size > 1 else moved


def value_formula(x: Candidate, law: Periodic) -> Candidate | None:
    cycle, head, period = law.by_remainder.tolist(), law.head.tolist(), law.period
    usual = constant(cycle[0]) if period == 1 else _staircase(x, law.by_remainder)
    if usual is None and period > _MOST_LISTED:
        return None
    usual = usual or item(cycle, x % period)
    odd = [(n, v) for n, v in enumerate(head, law.start) if v != cycle[n % period]]
    ways = []
    if len(odd) < 20:
        patched = usual
        for wanted in sorted({v for _, v in odd}, reverse=True):
            patched = when(x.among(n for n, v in odd if v == wanted), constant(wanted), patched)
        ways.append(patched)
    if len(set(head)) == 1:
        ways.append(when(x.op("<", law.preperiod), constant(head[0]), usual))
    if 1 < len(head) < _MOST_LISTED:
        ways.append(when(x.op("<", law.preperiod), item(head, x + -law.start), usual))
    if (early := _early(law)) and (before := value_formula(x, early)):
        ways.append(when(x.op("<", law.preperiod), before, usual))
    return shortest(*ways)


def spelt_out(name: str, law: Periodic) -> str:
    """An expression for any period, however long."""

    def at(labels: Array, index: str) -> str:
        if law.values:
            return f"{tuple(labels.tolist())}[{index}]"
        letters = np.where(labels, ord("N"), ord("P")).astype(np.uint8).tobytes().decode()
        return f'"{letters}"[{index}] == "P"'

    usual = at(law.by_remainder, f"{name} % {law.period}")
    if not len(law.head):
        return usual
    early = at(law.head, f"{name} - {law.start}" if law.start else name)
    return f"{early} if {name} < {law.preperiod} else {usual}"
