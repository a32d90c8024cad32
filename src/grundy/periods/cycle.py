"""A sequence that ends up repeating, perhaps with a rise each time round."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.heaps.column import histogram
from grundy.words import figure

EVIDENCE = 16
"""A `checked` pattern is right on this many times the positions that it was fitted on."""
_PIECE = 1 << 18  # Keeps temporary arrays small, and Ctrl-C prompt.
_PROBES = 5  # Places that rule most periods out at once.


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
class Periodic:
    """The labels of every heap from `start` on, by a table that holds a round of their cycle."""

    cycle: Cycle
    table: Array
    start: int = 0
    values: bool = True
    """If not, the labels say only who wins."""

    @staticmethod
    def ending(start: int, labels: Array, period: int, values: bool) -> Periodic:
        """The last `period` of these labels repeat for ever."""
        return Periodic(Cycle(start + len(labels) - period, period), labels, start, values)

    @property
    def period(self) -> int:
        return self.cycle.period

    @property
    def preperiod(self) -> int:
        return self.cycle.preperiod

    @property
    def labels(self) -> Array:
        """To the end of the first round."""
        return self.table[: self.preperiod + self.period - self.start]

    @property
    def head(self) -> Array:
        return self.table[: self.preperiod - self.start]

    @property
    def by_remainder(self) -> Array:
        """The labels of the first round, by the heap's remainder."""
        return np.roll(self.labels[-self.period :], self.preperiod % self.period)

    def label(self, heap: int) -> int:
        if heap - self.start < len(self.table):
            return int(self.table[heap - self.start])
        rounds, place = divmod(heap - self.preperiod, self.period)
        return int(self.table[self.preperiod - self.start + place]) + rounds * self.cycle.saltus

    def heaps_of(self, value: int) -> list[int]:
        """With a saltus there are few. The largest comes first."""
        found = []
        for heap, label in enumerate(self.labels.tolist(), self.start):
            rounds, rest = divmod(value - label, self.cycle.saltus)
            if label == value or (heap >= self.preperiod and rounds > 0 and not rest):
                found.append(heap + rounds * self.period)
        return sorted(found, reverse=True)

    def window(self, start: int, stop: int) -> Array:
        start, stop, first = start - self.start, stop - self.start, self.preperiod - self.start
        if stop <= len(self.table):
            return self.table[start:stop]
        period, saltus = self.period, self.cycle.saltus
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

    def first(self, count: int) -> Array:
        return self.window(self.start, self.start + count)

    def histogram(self, start: int, stop: int) -> Counter[int]:
        """With no saltus, at any size."""
        counts = histogram(self.head[start - self.start : max(stop - self.start, 0)])
        rounds, rest = divmod(max(stop - max(start, self.preperiod), 0), self.period)
        if rounds:
            once = histogram(self.labels[-self.period :])
            counts.update({label: count * rounds for label, count in once.items()})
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
        later = values[start : start + _PIECE]
        earlier = values[start - cycle.period :][: len(later)]
        wrong = later != (earlier.astype(np.int64) + cycle.saltus if cycle.saltus else earlier)
        if wrong.any():
            return start + int(wrong.argmax())
    return None
