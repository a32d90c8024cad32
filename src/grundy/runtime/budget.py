"""The limits of a question, the work that it has done, and reports of progress.

Work is counted in *steps*, each about a microsecond of an ordinary machine. Every choice is made
by steps, so that it is the same on all machines. The clock only enforces the user's time limit.
"""

from __future__ import annotations

import contextlib
import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from types import TracebackType
from typing import Any

from grundy.errors import (
    InputError,
    MemoryLimitError,
    NotPlainError,
    TimeLimitError,
    UndecidedError,
    UnsettledError,
)
from grundy.runtime.memory import default_memory_limit, refusal, resident_bytes
from grundy.runtime.stopping import Stop, depth, is_delicate, stop
from grundy.words import byte_size, roughly

STEPS_A_SECOND = 1e6
"""Only for comparing work with a time limit, and for telling people how long it takes."""
_TICK = 0.01
"""Seconds between the watcher's looks at the clock, so that Ctrl-C and limits are prompt."""
_POLL = 0.05
"""Seconds between reports of progress, and between looks at the memory, which cost more."""
_GRACE = 0.3
"""Seconds past a limit after which code that never calls `check` is stopped from outside."""
_PATIENCE = 10.0
"""How long past a limit an import or a finaliser is left to end."""

Spend = Callable[[float], None]
"""As `Budget.spend`."""


class OutOfWork(BaseException):
    """An allowance has run out. It passes any `except Exception` on its way to that allowance."""


@dataclass(frozen=True)
class Progress:
    """How far a long question has come."""

    stage: str
    done: int
    """Positions settled in this stage."""
    total: int | None
    """Positions to settle, where that is known."""
    unit: str = "position"
    """What is counted."""


@dataclass
class _Start:
    """From when, and from how much memory, limits count."""

    time: float
    resident: int | None = None


_SHARED = ContextVar[_Start | None]("the start of all budgets", default=None)
_ACTIVE = ContextVar["Budget | None"]("the innermost budget", default=None)


@contextlib.contextmanager
def one_allowance() -> Iterator[None]:
    """All the budgets within count from here, so that reading and answering share the limits."""
    token = _SHARED.set(_Start(time.monotonic()))
    try:
        yield
    finally:
        _SHARED.reset(token)


def check_limits() -> None:
    """For work that is handed no budget, such as reading a file, which can starve the watcher."""
    if budget := _ACTIVE.get():
        budget.measure()
        budget.check()


def cores() -> int:
    """How many threads a question may use."""
    affinity, given = getattr(os, "sched_getaffinity", None), os.environ.get("GRUNDY_THREADS", "")
    most = len(affinity(0)) if affinity else os.cpu_count() or 1
    return min(most, int(given[:9]) or most) if given.isdecimal() else most


class Budget:
    """The limits of one question, enforced inside a `with` block.

    A watcher thread raises the flag `due` every few milliseconds, and loops that see it call
    `check`, as `spend` does. The memory that counts is what the process has gained since.
    """

    def __init__(
        self,
        time_limit: float | None = None,
        memory_limit: int | None = None,
        progress: Callable[[Progress], object] | None = None,
    ) -> None:
        for name, limit in (("time", time_limit), ("memory", memory_limit)):
            if limit is not None and not (isinstance(limit, (int, float)) and limit > 0):
                raise InputError(f"The {name} limit must be a number above 0, not {limit!r}.")
        if not (progress is None or callable(progress)):
            raise InputError(f"progress takes a function, not {progress!r}.")
        self.due = self._unchecked = False
        self.memos: dict[Any, Any] = {}
        """What searches have learnt in the course of this question."""
        self.facts: dict[Any, Any] = {}
        """What has been checked about its rules."""
        self.notes: list[str] = []
        self._time_limit = time_limit
        self.spent = 0.0
        self._end = self._firm_end = math.inf
        """Where `spent` passes an allowance; and one that is more than a turn."""
        self._memory_limit = memory_limit
        self._progress = progress
        self._reported = self._polled = time.monotonic()
        self._start = _SHARED.get() or _Start(self._reported)
        self._overrun: UnsettledError | None = None
        self._finished = threading.Event()
        self._finishing = threading.Lock()
        self._report = Progress("Searching", 0, None)

    def __enter__(self) -> Budget:
        if (self._memory_limit, self._time_limit) != (None, None):
            self._used()
        self._outer = _ACTIVE.get()
        _ACTIVE.set(self)
        asker = threading.get_ident(), depth()
        threading.Thread(target=self._watch, args=asker, daemon=True).start()
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            with self._finishing:
                self._finished.set()
        except Stop as late:
            self._finished.set()
            error = late
        _ACTIVE.set(self._outer)
        if isinstance(error, Stop) and self._overrun:
            raise self._overrun from None
        if isinstance(error, MemoryError):
            raise MemoryLimitError(refusal(self.memory_limit)) from None

    @property
    def memory_limit(self) -> int:
        return int(self._memory_limit or default_memory_limit())

    @property
    def has_memory_limit(self) -> bool:
        return self._memory_limit is not None

    @property
    def granted(self) -> float | None:
        """The steps that the user's time limit is worth, if there is one."""
        return self._time_limit and self._time_limit * STEPS_A_SECOND

    def patience(self, usual: float) -> float:
        """For a search that may never end. A time limit says how long the user will wait."""
        return usual if self._time_limit is None else math.inf

    def share(self, steps: float, parts: float) -> float:
        """So many steps, but at most one of so many parts of the time limit."""
        return min(steps, (self.granted or math.inf) / parts)

    def seconds_left(self) -> float:
        """For a library that must be told the time limit, since it cannot be stopped."""
        if self._time_limit is None:
            return math.inf
        return self._time_limit - (time.monotonic() - self._start.time)

    def limit_left(self) -> float | None:
        """The time limit for a question that this one asks."""
        return self._time_limit and max(self.seconds_left(), 1e-3)

    def further(self) -> Budget:
        """A budget for another question, which ends when this one does."""
        other = Budget(self._time_limit, self._memory_limit, self._progress)
        other._start = self._start
        return other

    def overtime(self) -> Budget:
        """A budget with no time limit, for reporting what was found when this one ran out."""
        after = Budget(None, self._memory_limit, self._progress)
        after.facts, after.notes = self.facts, self.notes
        return after

    @property
    def steps_left(self) -> float:
        """Until an allowance ends that is more than a turn."""
        return self._firm_end - self.spent

    def spend(self, steps: float) -> None:
        """Count work, then `check`. Work that passes an allowance counts only as far as that."""
        self.spent += steps
        if self.spent > self._end:
            self.spent = max(self._end + 1, self.spent - steps)
            raise OutOfWork
        if self._unchecked:
            self._check()

    def count(self, steps: float) -> None:
        """As `spend`, amid work that no allowance may cut. The next `spend` does that."""
        self.spent += steps
        if self._unchecked:
            self._check()

    def end_turn(self) -> None:
        """For a method that has nothing to do until another has had its turn."""
        self.spend(self._end + 1 - self.spent)

    @contextlib.contextmanager
    def allowance(self, steps: float, turn: bool = False) -> Iterator[None]:
        """Leaves the block, with no error, once it has spent so many steps."""
        outer, firm = self._end, self._firm_end
        self._end = min(outer, self.spent + steps)
        self._firm_end = firm if turn else min(firm, self.spent + steps)
        try:
            yield
        except OutOfWork:
            if self.spent > outer:
                raise
        except MemoryError:
            raise MemoryLimitError(refusal(self.memory_limit)) from None
        finally:
            self._end, self._firm_end = outer, firm

    @contextlib.contextmanager
    def trying(self, steps: float, *errors: type[Exception]) -> Iterator[None]:
        """As `allowance`. It also leaves the block if the provers give up, or at these errors."""
        usual = NotPlainError, RecursionError, UndecidedError
        with contextlib.suppress(*usual, *errors), self.allowance(steps):
            yield
        self.check()  # One of those errors may have been a limit's.

    @contextlib.contextmanager
    def uninterrupted(self) -> Iterator[None]:
        """For work that could not go on from where it stopped. It may overrun a turn."""
        end, self._end = self._end, self._firm_end
        try:
            yield
        finally:
            self._end = end

    @contextlib.contextmanager
    def uncounted(self) -> Iterator[None]:
        """For work that depends on the cache. No allowance from outside ends it."""
        before = self.spent, self._end, self._firm_end
        self._end = self._firm_end = math.inf
        try:
            yield
        finally:
            self.spent, self._end, self._firm_end = before

    def note(self, text: str) -> None:
        """For the `notes` of the answer."""
        if text not in self.notes:
            self.notes.append(text)

    def _used(self) -> int:
        resident = resident_bytes()
        if self._start.resident is None:
            self._start.resident = resident
        return max(0, resident - self._start.resident)

    def room(self) -> int:
        """The bytes that may still be allocated."""
        return self.memory_limit - self._used()

    def reserve(self, size: int, what: str) -> None:
        """Refuse an allocation that would pass the memory limit."""
        if size > min(1 << 20, self._memory_limit or size) and size > self.room():
            raise MemoryLimitError(
                f"{what} needs {byte_size(size)}, which the memory limit of "
                f"{byte_size(self.memory_limit)} has no room for."
            )

    def reserve_table(self, positions: int, cell_bytes: int) -> None:
        self.reserve(positions * cell_bytes, f"A table of {roughly(positions)} positions")

    def report(
        self, stage: str, done: int, total: int | None = None, unit: str = "position"
    ) -> None:
        """Note how far the work has come, then `check`."""
        self._report = Progress(stage, done, total, unit)
        self.check()

    def check(self) -> None:
        """Raise if a limit has been passed."""
        self.due = False
        self._check()

    def _check(self) -> None:
        """It leaves `due` raised, for a loop that would report its progress."""
        self._unchecked = False
        if self._overrun:
            raise self._overrun
        if self._progress and time.monotonic() - self._reported > _POLL:
            self._reported = time.monotonic()
            self._progress(self._report)

    def measure(self) -> None:
        """Notice a limit that has been passed."""
        now = time.monotonic()
        if self._overrun is None and self.seconds_left() < 0:
            self._overrun = TimeLimitError(f"The time limit of {self._time_limit:g} s was reached.")
        elif self._overrun is None and now - self._polled > _POLL:
            self._polled = now
            if self.room() < 0:
                most = byte_size(self.memory_limit)
                self._overrun = MemoryLimitError(f"The memory limit of {most} was reached.")

    def _watch(self, asker: int, outer_frames: int) -> None:
        noticed = waited = time.monotonic()
        while not self._finished.wait(_TICK):
            now = time.monotonic()
            if self._overrun is None:
                noticed = waited = now
                self.measure()
            elif now - waited > _GRACE:
                with self._finishing:
                    held = now - noticed < _PATIENCE and is_delicate(asker, outer_frames)
                    if not (held or self._finished.is_set()):
                        waited = now
                        stop(asker)
            self.due = self._unchecked = True
