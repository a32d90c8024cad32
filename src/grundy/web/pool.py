"""Worker processes, each with one job at a time. A job that is cancelled ends its worker."""

from __future__ import annotations

import asyncio
import contextlib
import json
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from typing import Any, NamedTuple

MOST_WORKERS, _MOST_IDLE = 4, 2
_MOST_ANSWER_BYTES = 1 << 26
_TRIAL = 3.0
"""Seconds for a job that finds every place taken. If it needs more, it starts again in one."""
_GRACE = 10.0
"""For a worker to notice its own time limit, and to say what it has."""


class Limits(NamedTuple):
    seconds: float
    bytes: int


def _failure(message: str) -> tuple[int, bytes]:
    return 422, json.dumps({"error": message}).encode()


class Workers:
    def __init__(self, limits: Limits) -> None:
        self._limits, self._places = limits, asyncio.Semaphore(MOST_WORKERS)
        self._idle: list[Process] = []
        self._all: set[Process] = set()
        self._turns, self._waiting = asyncio.Condition(), list[object]()
        self._trying: object = None

    async def __aenter__(self) -> Workers:
        self._idle.append(await self._start())
        return self

    async def __aexit__(self, *_: object) -> None:
        for worker in list(self._all):
            await self._end(worker)

    async def _start(self) -> Process:
        # -P keeps the files of the current folder from being imported.
        worker = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "grundy.web.worker", *map(str, self._limits)),
            stdin=PIPE,
            stdout=PIPE,
            limit=_MOST_ANSWER_BYTES,
            start_new_session=True,
        )
        self._all.add(worker)
        return worker

    async def _end(self, worker: Process) -> None:
        self._all.discard(worker)
        with contextlib.suppress(ProcessLookupError):
            worker.kill()
        await worker.communicate()

    async def ask(self, question: str, fields: dict[str, Any]) -> tuple[int, bytes]:
        """An HTTP status, and JSON. A light job need not wait for heavy ones to end."""
        line = json.dumps([question, fields]).encode() + b"\n"
        if self._places.locked():
            with contextlib.suppress(TimeoutError):
                async with self._spare():
                    return await self._run(line, _TRIAL)
        async with self._places:
            try:
                return await self._run(line, self._limits.seconds + _GRACE)
            except TimeoutError:
                return _failure(f"The time limit of {self._limits.seconds:g} s was reached.")

    @contextlib.asynccontextmanager
    async def _spare(self) -> AsyncIterator[None]:
        """The one place for a short trial. The newest job gets it first, and so waits least."""
        self._waiting.append(ticket := object())
        try:
            async with self._turns:
                await self._turns.wait_for(lambda: not self._trying and self._waiting[-1] is ticket)
                self._trying = ticket
            yield
        finally:
            self._waiting.remove(ticket)
            self._trying = None if self._trying is ticket else self._trying
            async with self._turns:
                self._turns.notify_all()

    async def _run(self, line: bytes, seconds: float) -> tuple[int, bytes]:
        self._idle = [worker for worker in self._idle if worker.returncode is None]
        worker, fit = self._idle.pop() if self._idle else await self._start(), False
        assert worker.stdin
        assert worker.stdout
        try:
            worker.stdin.write(line)
            async with asyncio.timeout(seconds):
                status, _, answer = (await worker.stdout.readline()).partition(b" ")
            fit = status in (b"200", b"400") and len(self._idle) < _MOST_IDLE
            return int(status), answer
        except ValueError:
            return _failure("The job ended with no answer, perhaps for lack of memory.")
        finally:
            if fit:
                self._idle.append(worker)
            else:
                await self._end(worker)
                if not self._idle:  # So that the next job need not wait for imports.
                    self._idle.append(await self._start())
