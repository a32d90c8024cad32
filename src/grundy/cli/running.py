"""What surrounds a command's question: a progress bar, and a last line of defence for memory."""

import contextlib
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from typing import Any

from grundy.errors import PatternError, UnsettledError
from grundy.results.as_json import dumps
from grundy.runtime.budget import Progress, one_allowance
from grundy.runtime.memory import fenced

_QUIET_SECONDS = 0.7  # A bar that only flashed would be noise.


Callback = Callable[[Progress], None] | None


@contextlib.contextmanager
def working(asked: Namespace) -> Iterator[Callback]:
    """As `watching`, for work that this process does itself."""
    with watching(asked) as progress, fenced(asked.memory_limit), one_allowance():
        yield progress


@contextlib.contextmanager
def watching(asked: Namespace) -> Iterator[Callback]:
    """Gives the progress callback. What rules print goes to standard error, clear of the result."""
    try:
        # The bar closes first, since it puts back the standard output that it found.
        with contextlib.redirect_stdout(sys.stderr), contextlib.closing(_Bar()) as bar:
            yield bar.show if sys.stderr.isatty() else None
    except UnsettledError as error:
        if asked.json:
            status = "checked" if isinstance(error, PatternError) else "unknown"
            print(dumps({"status": status, "reason": str(error)}))
        raise


class _Bar:
    def __init__(self) -> None:
        self._started = time.monotonic()
        self._marks: list[tuple[float, int]] = []
        self._bar: Any = None
        self._task: Any = None
        self._stage: tuple[str, int | None] | None = None

    def show(self, progress: Progress) -> None:
        if time.monotonic() - self._started < _QUIET_SECONDS:
            return
        if self._bar is None:
            self._open()
        if self._stage != (progress.stage, progress.total):
            if self._stage:
                self._bar.remove_task(self._task)
            self._task = self._bar.add_task(progress.stage, total=progress.total, count="")
            self._stage = progress.stage, progress.total
        count = f"{progress.done:,} {progress.unit}s" if progress.done else ""
        if progress.unit == "heap":
            count += self._speed(progress.done)
        self._bar.update(self._task, completed=progress.done, count=count)

    def _speed(self, done: int) -> str:
        """Over the last second or two."""
        now = time.monotonic()
        if not self._marks or now - self._marks[-1][0] > 1:
            self._marks = [*self._marks[-1:], (now, done)]
        since, before = self._marks[0]
        return f", {round((done - before) / (now - since)):,} a second" if now > since else ""

    def _open(self) -> None:
        from rich import progress
        from rich.console import Console

        self._bar = progress.Progress(
            progress.TextColumn("{task.description}"),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TextColumn("{task.fields[count]}"),
            progress.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
        )
        self._bar.start()

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
