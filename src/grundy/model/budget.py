"""Time and memory limits, and reports of progress."""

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

from grundy.errors import InputError, MemoryLimitError, TimeLimitError, UnsettledError
from grundy.model.memory import default_memory_limit, refusal, resident_bytes
from grundy.model.stopping import Stop, depth, is_delicate, stop
from grundy.words import byte_size, roughly

_TICK = 0.01
_POLL = 0.05
_GRACE = 0.3
_PATIENCE = 10.0
"""How long past a limit an import or a finaliser is left to end."""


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
    `check`. The memory that counts is what the process has gained during the question.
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
        self.due = False
        self.memos: dict[Any, Any] = {}
        """What searches have learnt in the course of this question."""
        self.facts: dict[Any, Any] = {}
        """What has been checked about its rules. A portion shares this, and the notes."""
        self.notes: list[str] = []
        self._time_limit = time_limit
        self._too_late = f"The time limit of {time_limit or 0:g} s was reached."
        self._memory_limit = memory_limit
        self._progress = progress
        self._reported = self._polled = time.monotonic()
        self._start = _SHARED.get() or _Start(self._reported)
        self._started = self._start.time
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

    def seconds_left(self) -> float:
        if self._time_limit is None:
            return math.inf
        return self._time_limit - (time.monotonic() - self._started)

    def portion(self, seconds: float) -> Budget:
        """A budget for a part of the work, which may run out while this one goes on."""
        self.check()
        seconds = max(min(seconds, self.seconds_left()), _TICK)
        part = Budget(seconds, self._memory_limit, self._progress)
        if seconds >= self.seconds_left() - _GRACE:
            part._too_late = self._too_late
        else:
            part._too_late = f"The work was stopped after {round(seconds, 1):g} s."
        self._used()
        part._started, part._start, part._report = time.monotonic(), self._start, self._report
        part.facts, part.notes = self.facts, self.notes
        return part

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
        if self._overrun:
            raise self._overrun
        if self._progress and time.monotonic() - self._reported > _POLL:
            self._reported = time.monotonic()
            self._progress(self._report)

    def measure(self) -> None:
        """Notice a limit that has been passed."""
        now = time.monotonic()
        if self._overrun is None and self.seconds_left() < 0:
            self._overrun = TimeLimitError(self._too_late)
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
            self.due = True
