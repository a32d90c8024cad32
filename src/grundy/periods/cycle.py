"""A sequence that ends up repeating, perhaps with a rise each time round."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from grundy.engines.heaps.column import histogram
from grundy.engines.native import Array
from grundy.words import figure

EVIDENCE = 16
"""A `checked` pattern is right on this many times the positions that it was fitted on."""
_PIECE = 1 << 18
_PROBES = 5


@dataclass(frozen=True)
class Cycle:
    """g(n + period) = g(n) + saltus, for all n from the preperiod on."""

    preperiod: int
    period: int
    saltus: int = 0

    def __str__(self) -> str:
        rise = f" and saltus {figure(self.saltus)}" * bool(self.saltus)
        return f"period {figure(self.period)}{rise} from heap {figure(self.preperiod)}"


@dataclass(frozen=True, eq=False)
class Repeating:
    """All the values, from a cycle and a table that holds at least one round of it."""

    cycle: Cycle
    table: Array

    def value(self, heap: int) -> int:
        if heap < len(self.table):
            return int(self.table[heap])
        rounds, place = divmod(heap - self.cycle.preperiod, self.cycle.period)
        return int(self.table[self.cycle.preperiod + place]) + rounds * self.cycle.saltus

    def heaps_of(self, value: int) -> list[int]:
        """With a saltus there are few. The largest comes first."""
        first, period, saltus = self.cycle.preperiod, self.cycle.period, self.cycle.saltus
        found = []
        for heap, own in enumerate(self.table[: first + period].tolist()):
            rounds, rest = divmod(value - own, saltus)
            if own == value or (heap >= first and rounds > 0 and not rest):
                found.append(heap + rounds * period)
        return sorted(found, reverse=True)

    def window(self, start: int, stop: int) -> Array:
        if stop <= len(self.table):
            return self.table[start:stop]
        first, period, saltus = self.cycle.preperiod, self.cycle.period, self.cycle.saltus
        rounds, place = divmod(max(start, first) - first, period)
        count, ring = stop - max(start, first), self.table[first : first + period]
        values = ring[place : place + count]
        if len(values) < count:
            values = np.concatenate(
                [values, np.resize(ring[: count - len(values)], count - len(values))]
            )
        if saltus:
            kind = np.int64 if saltus * stop < 2**62 else object
            more = (np.arange(place, place + count) // period).astype(kind)
            values = values.astype(kind) + (more + rounds) * saltus
        return np.concatenate([self.table[start:first], values]) if start < first else values

    def histogram(self, start: int, stop: int) -> Counter[int]:
        """With no saltus, at any size."""
        first, period = self.cycle.preperiod, self.cycle.period
        counts = histogram(self.table[min(start, first) : min(stop, first)])
        rounds, rest = divmod(max(stop - max(start, first), 0), period)
        if rounds:
            counts.update(
                {v: c * rounds for v, c in histogram(self.table[first:][:period]).items()}
            )
        return counts + histogram(self.window(stop - rest, stop))


def agreement(values: Array, period: int, pause: Callable[[], None]) -> int:
    """How many of the last values equal those one period earlier."""
    stop, size = len(values), 64
    while stop > period:
        start = max(stop - size, period)
        if len(
            wrong := np.flatnonzero(values[start:stop] != values[start - period : stop - period])
        ):
            return len(values) - start - int(wrong[-1]) - 1
        stop, size = start, min(size * 8, _PIECE)
        pause()
    return max(len(values) - period, 0)


def _least_shift(values: Array, match: int, pause: Callable[[], None]) -> tuple[int, int] | None:
    """The least period for which at least `match` values agree, and how many do."""
    last, least = len(values) - 1, 1
    probes = [*range(min(match, _PROBES))]
    """How far back from the end to compare first. Where one period failed, most others do."""
    while least <= len(values) - match:
        stop = min(least + _PIECE, len(values) - match + 1)
        alike = np.ones(stop - least, bool)
        for back in probes:
            alike &= values[last - back - stop + 1 : last - back - least + 1] == values[last - back]
        periods = stop - 1 - np.flatnonzero(alike)[::-1]
        least = stop
        while len(periods):
            if (length := agreement(values, period := int(periods[0]), pause)) >= match:
                return period, length
            # By Fine and Wilf's theorem, a period within that length fails at the same place.
            periods, least = periods[periods > max(period, length)], max(least, length + 1)
            for back in (b for b in (length, length + period) if b < match):
                periods = periods[values[last - back - periods] == values[last - back]]
                probes = [back, *probes[: _PROBES - 1]] if length > 64 else probes
        pause()
    return None


def find_cycle(
    values: Array, match: int, climbing: bool, pause: Callable[[], None]
) -> Cycle | None:
    """The least period that the last `match` values keep, with the least preperiod."""
    steps = np.diff(values.astype(np.int64)) if climbing else values
    if (found := _least_shift(steps, max(match, 1), pause)) is None:
        return None
    period, length = found
    saltus = int(values[-1]) - int(values[-1 - period])
    return Cycle(len(steps) - period - length, period, saltus) if saltus >= 0 else None


def first_misfit(values: Array, cycle: Cycle) -> int | None:
    """The first heap of a table that breaks a cycle."""
    for start in range(cycle.preperiod + cycle.period, len(values), _PIECE):
        own = values[start : start + _PIECE]
        earlier = values[start - cycle.period :][: len(own)]
        wrong = own != (earlier.astype(np.int64) + cycle.saltus if cycle.saltus else earlier)
        if wrong.any():
            return start + int(wrong.argmax())
    return None
