"""The process that runs a survey's rules: for each task of a batch, one line of JSON."""

import contextlib
import gc
import itertools
import json
import math
import os
import pickle
import queue
import re
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO

import grundy
from grundy.api.period import of_small_set, period
from grundy.api.quotient import quotient
from grundy.errors import GrundyError, UnsettledError
from grundy.model import inspection
from grundy.model.code import TAKE, Code
from grundy.model.fingerprint import fingerprint
from grundy.model.game import Game
from grundy.notation import rules_file
from grundy.notation.names import RULES_FILE, GameFinder
from grundy.results import as_json
from grundy.results.period import Period
from grundy.runtime.budget import Budget
from grundy.runtime.memory import default_memory_limit, fenced, refusal
from grundy.runtime.outputs import OverwriteError, apart_from_input
from grundy.surveys.job import Job, Task
from grundy.surveys.lines import REFUSED, UNCHANGED, line_of
from grundy.surveys.runner import BATCH_SECONDS

_SMALL_SET = re.compile(r"subtraction:([1-9][0-9]?,)*[1-9][0-9]?").fullmatch
_QUESTIONS: dict[str, tuple[Callable[..., Any], Callable[[Any], dict[str, Any]]]] = {
    "period": (period, as_json.period_fields),
    "prove": (lambda *given, **named: grundy.prove(*given, **named), as_json.verdict_fields),
    "quotient": (quotient, as_json.quotient_fields),
}
"""Only a survey that proves should wait for the provers' imports."""


class _GameLoader:
    """It keeps the last rules file, whose family may have many more games to come."""

    def __init__(self) -> None:
        self._last: tuple[tuple[str, str | None], ModuleType] | None = None

    def game(self, task: Task, job: Job) -> Game:
        finder = GameFinder(job.options.get("from_zero", False))
        if not (task.files or task.pickled):
            return finder.find(task.name)
        with Budget(job.limits.get("time_limit"), job.limits.get("memory_limit")):
            if task.pickled:
                from grundy.surveys.packing import unpickled

                return finder.counted(unpickled(task.pickled))
            found = RULES_FILE.fullmatch(task.name)
            assert found
            module = self._module(found["path"], task)
            return finder.counted(rules_file.find_game(module, found["name"], found["arguments"]))

    def _module(self, path: str, task: Task) -> ModuleType:
        if not self._last or self._last[0] != (path, task.rules):
            self._last = None
            folder = Path(tempfile.mkdtemp(dir=sys.argv[1]) if task.files[1:] else sys.argv[1])
            for name, content in task.files[1:]:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            self._last = (path, task.rules), rules_file.module_of(path, task.files[0][1], folder)
        return self._last[1]


def _quickly(job: Job, task: Task) -> Period | None:
    """Making the game of a small subtraction set takes longer than finding its period."""
    if job.question != "period" or job.options or task.rules or not _SMALL_SET(task.name):
        return None
    takes = sorted({*map(int, task.name.partition(":")[2].split(","))})
    code = Code(tuple(zip(takes, itertools.repeat(TAKE))))
    return of_small_set(task.name, code, job.limits.get("to", math.inf) + 1)


def _answer(job: Job, task: Task, loader: _GameLoader, fields: dict[str, Any]) -> None:
    ask, fields_of = _QUESTIONS[job.question]
    if (result := _quickly(job, task)) is None:
        game = loader.game(task, job)
        if task.open_ended and not (found := fingerprint(game)).outside:
            fields["reached"] = found.digest[:16]
            if fields["reached"] == task.kept:
                fields["status"] = UNCHANGED
                return
        options = {name: x for name, x in job.options.items() if name != "from_zero"}
        result = ask(game, **options, **job.limits)
    fields |= fields_of(result)
    if job.certificates:
        with contextlib.suppress(grundy.InputError):  # Not every result has one.
            fields["certificate"] = result.certificate()


def _fields(job: Job, task: Task, loader: _GameLoader) -> dict[str, Any]:
    fields: dict[str, Any] = {"status": None}
    try:
        _answer(job, task, loader, fields)
    except OverwriteError as error:
        return {"status": REFUSED, "reason": str(error)}
    except UnsettledError as error:
        return fields | {"status": "unknown", "reason": str(error)}
    except MemoryError:
        limit = job.limits.get("memory_limit") or default_memory_limit()
        return fields | {"status": "unknown", "reason": refusal(limit)}
    except GrundyError as error:
        return fields | {"status": "error", "reason": str(error)}
    except Exception as error:
        return fields | {"status": "crashed", "reason": inspection.summary(error)}
    return fields


def _listen(source: BinaryIO, batches: queue.Queue[tuple[Job, list[Task]]]) -> None:
    """Also in the middle of a game, the worker ends with its runner."""
    try:
        while True:
            batches.put(pickle.load(source))
    finally:
        _leave()


def _leave() -> None:
    shutil.rmtree(sys.argv[1], ignore_errors=True)
    os._exit(0)


def main() -> None:
    # Rules may print, or ask for input.
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.set_int_max_str_digits(0)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows sends Ctrl-C to a whole console.
    batches, loader = queue.Queue[tuple[Job, list[Task]]](), _GameLoader()
    threading.Thread(target=_listen, args=(source, batches), daemon=True).start()

    def say(line: str) -> None:
        try:
            sink.write(f"{line}\n".encode())
            sink.flush()
        except BrokenPipeError:
            _leave()

    gc.freeze()  # The collector would walk all the modules again and again.
    say(json.dumps(grundy.__version__))
    while True:
        job, tasks = batches.get()
        deadline = time.monotonic() + BATCH_SECONDS
        with (
            fenced(job.limits.get("memory_limit")),
            apart_from_input({"--csv": job.table} if job.table else {}),
        ):
            for task in tasks:
                say(line_of(job, task, _fields(job, task, loader)))
                if time.monotonic() > deadline:
                    break
        say("")


if __name__ == "__main__":
    main()
