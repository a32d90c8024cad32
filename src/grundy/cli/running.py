"""What surrounds a command's question: its limits, its progress bar, and its output."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypedDict

from grundy.errors import UnsettledError
from grundy.model.budget import Budget, Progress
from grundy.model.position import Part
from grundy.notation.numbers import parse_seconds, parse_size
from grundy.results.as_json import dumps

_QUIET_SECONDS = 0.7
_HEADROOM = 500_000_000
"""For memory that libraries map and hardly touch."""


class Limits(TypedDict):
    time_limit: float | None
    memory_limit: int | None
    progress: Callable[[Progress], object] | None


class Run:
    def __init__(self, time_limit: str | None, memory_limit: str | None, json: bool) -> None:
        self._seconds = None if time_limit is None else parse_seconds(time_limit)
        self._bytes = None if memory_limit is None else parse_size(memory_limit)
        self._json = json
        self._started = time.monotonic()
        self._bar: Any = None
        self._stage: tuple[str, int | None, Any] | None = None

    def reading(self) -> Budget:
        """The limits for loading rules, which may run any code."""
        return Budget(self._seconds, self._bytes)

    @contextlib.contextmanager
    def working(self) -> Iterator[Limits]:
        """Standard output is for the result alone, so what rules print goes to standard error."""
        progress = self._show if sys.stderr.isatty() else None
        try:
            with contextlib.redirect_stdout(sys.stderr), _fenced(self._bytes):
                yield Limits(time_limit=self._seconds, memory_limit=self._bytes, progress=progress)
        except UnsettledError as error:
            if self._json:
                print(dumps({"status": "unknown", "reason": str(error)}))
            raise
        finally:
            if self._bar:
                self._bar.stop()

    def _show(self, progress: Progress) -> None:
        if time.monotonic() - self._started < _QUIET_SECONDS:
            return
        if self._bar is None:
            self._bar = _start_bar()
        if self._stage is None or self._stage[:2] != (progress.stage, progress.total):
            if self._stage:
                self._bar.remove_task(self._stage[2])
            task = self._bar.add_task(progress.stage, total=progress.total, count="")
            self._stage = progress.stage, progress.total, task
        count = f"{progress.done:,} positions" if progress.done else ""
        self._bar.update(self._stage[2], completed=progress.done, count=count)


@contextlib.contextmanager
def _fenced(limit: int | None) -> Iterator[None]:
    """Have the system refuse memory well past the limit.

    One call such as `list(range(10**9))` can fill the machine before any check gets to run.
    """
    if sys.platform != "linux":
        yield
        return
    import resource

    before = soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    page = resource.getpagesize()
    with contextlib.suppress(OSError, OverflowError, ValueError):
        mapped = int(Path("/proc/self/statm").read_text().split()[5]) * page
        most = mapped + (limit or os.sysconf("SC_PHYS_PAGES") * page // 2) + _HEADROOM
        if soft == resource.RLIM_INFINITY or most < soft:
            resource.setrlimit(resource.RLIMIT_DATA, (most, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


def _start_bar() -> Any:
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.fields[count]}"),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
    )
    bar.start()
    return bar


def write_lines(lines: Iterable[str]) -> None:
    sys.stdout.writelines(f"{line}\n" for line in lines)


def tell_how(method: str, notes: Iterable[str], parts: Iterable[Part]) -> None:
    """For --verbose: the method, and whether each game's rules compile, needed or not."""
    from grundy.rules import NotPlainError, read_game, shape_of

    lines = [f"Method: {method}.", *notes]
    for game, shape in dict.fromkeys((p.game, shape_of(c)) for p in parts for c in p.components()):
        try:
            if shape is None:
                raise NotPlainError(f"the positions of {game.name} are not made of integers")
            read_game(game, shape)
            lines.append(f"The rules of {game.name} are plain, and compile when that pays.")
        except NotPlainError as error:
            lines.append(f"Not compiled: {error}")
    print(*dict.fromkeys(lines), sep="\n", file=sys.stderr)
