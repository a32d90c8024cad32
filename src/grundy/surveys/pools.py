"""Where batches run: on threads that each keep a process, or on the workers of Dask."""

import collections
import concurrent.futures
import contextlib
import itertools
import queue
import time
from collections.abc import Callable, Iterator
from typing import Any, Protocol

from grundy.errors import GrundyError, InputError, UnsettledError
from grundy.model import inspection
from grundy.runtime.extras import require_extra
from grundy.surveys.job import Job, Task
from grundy.surveys.lines import line_of
from grundy.surveys.runner import Done, Runner, run_on_cluster
from grundy.version import __version__
from grundy.words import cut

_AIM_SECONDS, _MOST_TASKS, _MOST_BYTES = 0.2, 1000, 2_000_000
_CONNECT_SECONDS = 10


class Pool(Protocol):
    def width(self) -> int:
        """How many batches can run at once."""

    def submit(self, tasks: list[Task]) -> Any: ...
    def result(self, future: Any, tasks: list[Task]) -> Done: ...
    def close(self) -> None: ...


class Local:
    def __init__(self, job: Job, jobs: int) -> None:
        self._job, self._runners = job, [Runner() for _ in range(jobs)]
        self._idle, self._threads = [*self._runners], concurrent.futures.ThreadPoolExecutor(jobs)

    def width(self) -> int:
        return len(self._runners)

    def _run(self, tasks: list[Task]) -> Done:
        runner = self._idle.pop()
        try:
            return runner.run(self._job, tasks)
        finally:
            self._idle.append(runner)

    def submit(self, tasks: list[Task]) -> Any:
        return self._threads.submit(self._run, tasks)

    def result(self, future: concurrent.futures.Future[Done], tasks: list[Task]) -> Done:
        return future.result()

    def close(self) -> None:
        for runner in self._runners:
            runner.stop()
        self._threads.shutdown(cancel_futures=True)
        for runner in self._runners:
            runner.close()


class Cluster:
    def __init__(self, job: Job, address: str) -> None:
        require_extra("cluster", "distributed")
        from distributed import Client

        self._job, self._address, self._width, self._asked = job, cut(address), 0, 0.0
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot reach a Dask scheduler at {self._address}: {error}") from None

    def _lost(self) -> UnsettledError:
        return UnsettledError(
            f"The scheduler at {self._address} was lost. The same command resumes the survey."
        )

    def width(self) -> int:
        if time.monotonic() > self._asked + 1:
            try:
                self._width, self._asked = sum(self._client.nthreads().values()), time.monotonic()
            except Exception:
                raise self._lost() from None
        return self._width

    def submit(self, tasks: list[Task]) -> Any:
        try:
            return self._client.submit(_Call(self._job, tasks, __version__), pure=False)
        except Exception:
            raise self._lost() from None

    def result(self, future: Any, tasks: list[Task]) -> Done:
        from distributed import KilledWorker

        try:
            done: Done = future.result()
        except KilledWorker:
            fields = {"status": "crashed", "reason": "Each worker that it was given to died."}
            return Done([line_of(self._job, tasks[0], fields)] * (len(tasks) == 1), _AIM_SECONDS)
        except GrundyError:
            raise
        except concurrent.futures.CancelledError:
            raise self._lost() from None
        except Exception as error:
            raise UnsettledError(
                f"A worker failed, and each needs grundy installed: {inspection.summary(error)}"
            ) from None
        future.release()
        return done

    def close(self) -> None:
        with contextlib.suppress(Exception):
            self._client.close(_CONNECT_SECONDS)


class _Call:
    """One opaque object, since Dask would look through arguments for tasks of its own."""

    def __init__(self, job: Job, tasks: list[Task], version: str) -> None:
        self._arguments, self.__name__ = (job, tasks, version), "grundy"

    def __call__(self) -> Done:
        return run_on_cluster(*self._arguments)


def results(pool: Pool, tasks: Iterator[Task], idle: Callable[[], None]) -> Iterator[list[str]]:
    """The lines of each batch as it ends. At most two batches a thread are under way."""
    flying: dict[Any, list[Task]] = {}
    ended, returned, size = queue.SimpleQueue[Any](), collections.deque[Task](), 1

    def next_batch() -> list[Task]:
        again = (returned.popleft() for _ in range(len(returned)))
        batch, weight = [], 0
        for task in itertools.islice(itertools.chain(again, tasks), size):
            batch.append(task)
            if (weight := weight + len(task.pickled or b"")) > _MOST_BYTES:
                break
        return batch

    while True:
        while len(flying) < 2 * max(pool.width(), 1) and (batch := next_batch()):
            flying[future := pool.submit(batch)] = batch
            future.add_done_callback(ended.put)
        if not flying:
            return
        try:
            future = ended.get(timeout=0.2)
        except queue.Empty:
            idle()
            continue
        lines, seconds = pool.result(future, batch := flying.pop(future))
        returned += batch[len(lines) :]
        fitting = int(len(lines) * _AIM_SECONDS / max(seconds, 1e-6))
        size = max(min(fitting, 2 * size, _MOST_TASKS), 1)
        yield lines
