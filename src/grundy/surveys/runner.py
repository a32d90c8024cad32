"""Running a batch in a process of its own, so that a crash or an endless loop costs one game.

The same function is the task on local threads and on a cluster.
"""

import contextlib
import io
import json
import math
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from typing import NamedTuple

from grundy.errors import UnsettledError
from grundy.runtime.memory import resident_bytes
from grundy.surveys.job import Job, Task
from grundy.surveys.lines import line_of
from grundy.version import __version__

BATCH_SECONDS = 1.0
"""After this long a batch hands its other tasks back, so that results are saved and work shared."""
GRACE = 10.0
"""For a question to notice its own time limit, and to say what it has."""
_END, _MANY = b"\n\n", 50
_MOST_RESIDENT = 1_500_000_000


class Done(NamedTuple):
    lines: list[str]
    """For the first tasks of the batch."""
    seconds: float


class Runner:
    """It keeps one worker process, for one thread."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._folder, self._since, self._late = "", 0.0, False
        self._stopped = False

    def _start(self) -> subprocess.Popen[bytes]:
        self._folder = tempfile.mkdtemp(prefix="grundy-")
        # -P keeps the files of the current folder from being imported.
        process = self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "grundy.surveys.worker", self._folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"GRUNDY_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,
        )
        assert process.stdout
        if json.loads(process.stdout.readline() or "null") != __version__:
            self.close()
            raise UnsettledError("A worker process of this version of grundy did not start.")
        return process

    def stop(self) -> None:
        """From any thread. The batch at hand then ends at once."""
        self._stopped = True
        if process := self._process:
            process.kill()

    def close(self) -> int:
        process, self._process = self._process, None
        if process is None:
            return 0
        process.kill()
        for pipe in filter(None, (process.stdin, process.stdout)):
            with contextlib.suppress(OSError):
                pipe.close()
        shutil.rmtree(self._folder, ignore_errors=True)
        return process.wait()

    def run(self, job: Job, tasks: list[Task]) -> Done:
        if self._process and self._process.poll() is not None:
            self.close()
        if self._stopped:
            return Done([], 0)
        process, said, finished = self._process or self._start(), bytearray(), threading.Event()
        assert process.stdin
        assert isinstance(process.stdout, io.BufferedReader)
        began = self._since = time.monotonic()
        self._late, seconds = False, job.limits.get("time_limit", math.inf)
        threading.Thread(target=self._watch, args=(process, seconds, finished), daemon=True).start()
        try:
            with contextlib.suppress(OSError):
                pickle.dump((job, tasks), process.stdin)
                process.stdin.flush()
            while not (self._stopped or said.endswith(_END)) and (
                more := process.stdout.read1(1 << 16)
            ):
                self._since = time.monotonic()
                said += more
                if len(tasks) > _MANY and not said.endswith(_END):
                    time.sleep(0.01)  # Waking for each line would cost more than its game.
        finally:
            finished.set()
        lines = [*filter(None, said.decode().split("\n")[:-1])]
        if not said.endswith(_END):
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(1)
            fields = _failure(self.close(), seconds if self._late else None)
            lines += [line_of(job, task, fields) for task in tasks[len(lines) :][:1]]
        elif resident_bytes(process.pid) > _MOST_RESIDENT:
            self.close()
        return Done(lines, time.monotonic() - began)

    def _watch(self, process: subprocess.Popen[bytes], limit: float, done: threading.Event) -> None:
        # Loading the rules has the same limit as the question.
        while not done.wait(0.1):
            if time.monotonic() - self._since > 2 * limit + GRACE:
                self._late = True
                process.kill()


def _failure(code: int, time_limit: float | None) -> dict[str, str]:
    if time_limit:
        return {"status": "unknown", "reason": f"The time limit of {time_limit:g} s was reached."}
    cause = f"signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"exit code {code}"
    return {"status": "crashed", "reason": f"Its process ended with {cause}."}


_OWN = threading.local()


def run_on_cluster(job: Job, tasks: list[Task], version: str) -> Done:
    if version != __version__:
        raise UnsettledError(f"A worker has grundy {__version__}, and this is {version}.")
    if not hasattr(_OWN, "runner"):
        _OWN.runner = Runner()
    done: Done = _OWN.runner.run(job, tasks)
    return done
