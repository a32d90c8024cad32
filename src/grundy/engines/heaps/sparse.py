"""The sparse-space method: one kernel proposes values, and a second one, on another core, confirms.

A heap is settled only once it and all before it are confirmed.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import NamedTuple

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.heaps.column import Column
from grundy.engines.heaps.layout import Layout, Takes
from grundy.engines.heaps.space import Space
from grundy.engines.heaps.witnesses import Witnesses
from grundy.engines.native import Routine
from grundy.runtime.budget import Budget, cores

_FIRST_RUN = 1024  # Short, since a new rare heap throws a run away.
_RUN_CYCLES, _WAIT_SECONDS = 36e6, 0.012
"""A run grows until it takes about this long, which keeps Ctrl-C prompt."""
_FUEL = 20_000_000  # Keeps Ctrl-C prompt.
_MOST_AHEAD = 8
"""Runs that are proposed and not yet settled."""


def cycles_a_heap(column: Column, rare: int) -> float:
    """Roughly, with so many rare heaps."""
    return column.bound + rare * (0.1 + column.top / 200)


class _Job(NamedTuple):
    start: int
    stop: int
    reached: Future[int]
    """Minus the first heap that is wrong, if one is."""


def _done(reached: int) -> Future[int]:
    future: Future[int] = Future()
    future.set_result(reached)
    return future


class Sparse:
    """For one space and one bound on the values."""

    def __init__(
        self, column: Column, takes: Takes, space: Space, rare: Array, budget: Budget
    ) -> None:
        self._column, self._takes = column, takes
        self.space, self.rare, self.bound = space, rare, column.bound
        self._seen = column.size
        self._propose, self._confirm = (
            Routine(name, column.cells.itemsize).load(budget) for name in ("propose", "confirm")
        )
        self._witnesses = Witnesses(space, column, takes)
        self._layout: Layout | None = None
        self._run = _FIRST_RUN
        self._wanted = False
        """Whether the helper should go on with its job."""

    @property
    def _cycles(self) -> float:
        return cycles_a_heap(self._column, len(self.rare))

    def catch_up(self) -> None:
        """Take in the heaps that another method has settled."""
        column, common = self._column, self.space.common(self.bound)
        heaps = np.arange(self._seen, column.size)
        self.rare = np.concatenate([self.rare, heaps[~common[heaps % 2, column.cells[heaps]]]])
        self._seen, self._layout, self._run = column.size, None, _FIRST_RUN

    def advance(self, stop: int, pause: Callable[[], None]) -> bool:
        """Go on to `stop`; or say False at a heap that is rare, or has a new largest value."""
        column, takes = self._column, self._takes
        if self._witnesses.outdated(column):
            self._witnesses = Witnesses(self.space, column, takes)
        if self._layout is None:
            least = takes.splitting[0]
            values = column.cells[self.rare].astype(np.int64)
            repeats = takes.splitting[1:] - least
            self._layout = Layout(
                self.space, column.top, self.rare + least, values, repeats, takes.singles
            )
        helper = ThreadPoolExecutor(1, "grundy kernel") if cores() > 1 else None
        self._wanted = True
        try:
            return self._pipeline(self._layout, stop, helper, pause)
        finally:
            self._wanted, self._seen = False, column.size
            if helper:
                helper.shutdown(cancel_futures=True)

    def _pipeline(
        self,
        layout: Layout,
        stop: int,
        helper: ThreadPoolExecutor | None,
        pause: Callable[[], None],
    ) -> bool:
        column, jobs = self._column, list[_Job]()
        proposed, goal = column.size, stop
        while proposed < goal or jobs:
            pause()
            waiting = [i for i, job in enumerate(jobs) if not job.reached.done()]
            may_propose = proposed < goal and len(jobs) < _MOST_AHEAD
            if jobs and jobs[0].reached.done():
                column.settle(abs(reached := jobs.pop(0).reached.result()))
                if reached < 0:
                    return False
            elif len(waiting) > 1 + may_propose and (last := jobs[waiting[-1]]).reached.cancel():
                reached = self._check(last.start, last.stop, pause)  # The helper is behind.
                jobs[waiting[-1]] = last._replace(reached=_done(reached))
            elif may_propose:
                start, end = proposed, min(proposed + self._run, goal)
                proposed = self._propose(
                    column.cells, start - layout.lead, start, end, 1, *layout.arguments
                )
                if self._run * self._cycles < _RUN_CYCLES:
                    self._run = min(2 * self._run, layout.run)
                goal = goal if proposed == end else proposed
                future = helper and helper.submit(self._check, start, proposed, lambda: None)
                jobs.append(
                    _Job(start, proposed, future or _done(self._check(start, proposed, pause)))
                )
            else:
                wait([jobs[0].reached], _WAIT_SECONDS)
        return goal == stop

    def _check(self, start: int, stop: int, pause: Callable[[], None]) -> int:
        arguments, needs = self._witnesses.arguments()
        while 0 < start < stop and self._wanted:
            start = self._confirm(
                self._column.cells, start, stop, _FUEL, *arguments, *self._takes.arguments, needs
            )
            pause()
        return start
