"""One question about each of many games."""

import contextlib
import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from grundy.errors import InputError
from grundy.model.game import Game
from grundy.results.columns import aligned
from grundy.runtime.budget import Progress, cores
from grundy.runtime.outputs import apart_from_input
from grundy.runtime.storage import require_place
from grundy.surveys import export, pools
from grundy.surveys.job import Job
from grundy.surveys.ledger import Ledger, parsed
from grundy.surveys.packing import Packer
from grundy.surveys.patterns import Names
from grundy.words import cut, figure, plural, show

MAX_JOBS = 1024
_EXAMPLES = 4
_ORDER = ("proved", "refuted", "partial", "checked", "unknown", "error", "crashed")
Place = str | os.PathLike[str]


@dataclass(frozen=True)
class Survey:
    """A summary of the games that were asked about. Their results are in the file."""

    question: str
    path: Path
    total: int
    computed: int
    """How many of them this run has computed. The others were in the file."""
    statuses: Mapping[str, int]
    """How many games have each. A quotient that is not complete counts as "partial"."""
    _examples: Mapping[str, list[str]] = field(repr=False)
    _largest: Mapping[str, Any] | None = field(repr=False)
    _notes: tuple[str, ...] = field(repr=False)

    def results(self) -> Iterator[dict[str, Any]]:
        """Each line of the file, also those of games that only an earlier run named."""
        with self.path.open("rb") as file:
            yield from filter(None, map(parsed, file))

    def __str__(self) -> str:
        rows = [["status", "games", "the first"]]
        for status, count in self.statuses.items():
            names = [cut(name, 40) for name in self._examples[status]]
            names = names[: sum(n <= 70 for n in itertools.accumulate(map(len, names)))]
            rows.append([status, figure(count), "  ".join(names + ["..."] * (count > len(names)))])
        lines = [*aligned(rows, "<><"), ""]
        lines += ["A partial quotient holds for the heaps up to its to_heap."] * (
            "partial" in self.statuses
        )
        if best := self._largest:
            name = "order" if "order" in best else "period"
            lines.append(f"The largest proved {name} is {figure(best[name])}, of {best['game']}.")
        kept = self.total - self.computed
        were = f" {figure(kept)} {'was' if kept == 1 else 'were'} there already." * bool(kept)
        last = f"The results of {plural(self.total, 'game')} are in {self.path}.{were}"
        return "\n".join([*lines, *self._notes, last])


def survey(
    question: str,
    games: str | Iterable[Game | str | tuple[str, Game]] | Mapping[str, Game],
    *,
    out: Place,
    csv: Place | None = None,
    certificates: Place | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Callable[[Progress], object] | None = None,
    **options: Any,
) -> Survey:
    """Ask `period`, `prove` or `quotient` of each game, and keep the results in a file.

    Args:
        question: the name of one of those three.
        games: any iterable of games, of names and patterns, or of pairs of a name and a game.
        out: a file with a line of JSON for each game. The same call goes on from what it holds.
        csv: a file for the results as a table.
        certificates: a folder for the certificates of the games that are proved.
        jobs: how many local processes to run; one for each core by default.
        scheduler: the address of a Dask scheduler, whose workers then run the games.
        time_limit: in seconds, for each game. Without `to` it is 10 by default, or 60 for `prove`.
        memory_limit: in bytes, for each game.
        options: those of the question, such as `to` or `misere`.
    """
    job = Job.of(question, options, time_limit, memory_limit, certificates is not None)
    if jobs is not None and (type(jobs) is not int or not 1 <= jobs <= MAX_JOBS):
        raise InputError(f"The number of jobs is from 1 to {MAX_JOBS:,}, not {show(jobs, 40)}.")
    if jobs and scheduler is not None:
        raise InputError("--jobs is for local processes. A cluster runs as many as it has threads.")
    path, table, folder = _places(out, csv, certificates)
    outputs = {"survey --out": path, **({"--csv": table} if table else {})}
    with apart_from_input(outputs), contextlib.ExitStack() as stack:
        items, total = _items(games)
        if table and scheduler is None:
            job = replace(job, table=table.resolve())
        ledger = stack.enter_context(Ledger(path, job))

        def report() -> None:
            if progress:
                stage = "Surveying" if pool.width() else "Waiting for a worker"
                progress(Progress(stage, ledger.kept + ledger.computed, total, "game"))

        tasks = filter(None, map(ledger.to_run, map(Packer().task, items)))
        pool = (
            pools.Local(job, jobs or cores())
            if scheduler is None
            else pools.Cluster(job, scheduler)
        )
        with contextlib.closing(pool):
            for lines in pools.results(pool, tasks, report):
                ledger.add(export.with_certificate_saved(x, folder) if folder else x for x in lines)
                report()
        ledger.merge()
        if table:
            export.write_csv(table, question, ledger.lines())
        counts = ledger.statuses()
        statuses = {status: counts[status] for status in (*_ORDER, *counts) if status in counts}
        examples = {status: ledger.first(status, _EXAMPLES) for status in statuses}
        largest, notes = ledger.largest(), tuple(_notes(ledger, folder is not None))
        return Survey(
            question, path, ledger.asked, ledger.computed, statuses, examples, largest, notes
        )


def _notes(ledger: Ledger, certificates: bool) -> Iterator[str]:
    if line := ledger.first_failure():
        reason = cut(str(line.get("reason", line["status"])).partition("\n")[0], 300)
        yield f"The first failure is that of {cut(line['game'], 40)}: {reason}"
    if certificates and ledger.kept:
        yield "Games that were in the file got no new certificate. For theirs, give another --out."


def _places(out: Place, *others: Place | None) -> tuple[Path, Path | None, Path | None]:
    if odd := [x for x in (out or 0, *others) if not isinstance(x, str | os.PathLike | None)]:
        raise InputError(f"A survey writes to paths, not to {show(odd[0] or out, 40)}.")
    path, (table, folder) = Path(out), (None if other is None else Path(other) for other in others)
    if path.suffix.lower() in (".csv", ".py"):
        raise InputError(f"--out takes a .jsonl file, not {path}. --csv writes a table beside it.")
    if table and table.suffix.lower() != ".csv":
        raise InputError(f"--csv takes a file of its own that ends in .csv, not {table}.")
    for output in filter(None, (path, table)):
        require_place(output)
    try:
        if folder:
            folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    return path, table, folder


def _items(games: Any) -> tuple[Iterable[Any], int | None]:
    """The games, and how many they are if that is known."""
    games = [games] if isinstance(games, str | Game | os.PathLike) else games
    games = games.items() if isinstance(games, Mapping) else games
    if not isinstance(games, Iterable):
        raise InputError(f"A survey takes an iterable of games, not {show(games, 60)}.")
    if isinstance(games, list | tuple) and all(isinstance(x, str | os.PathLike) for x in games):
        if not (names := Names(map(os.fspath, games))):
            raise InputError("There is no game to survey.")
        return names, len(names)
    spelt = (Names([os.fspath(x)]) if isinstance(x, str | os.PathLike) else [x] for x in games)
    return itertools.chain.from_iterable(spelt), len(games) if isinstance(games, Sized) else None
