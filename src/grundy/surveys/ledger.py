"""A survey's file, which at every moment holds at most one whole line for each game.

New lines are appended. Those that replace others gather in a second file, and go in by one rename.
An index on disk keeps memory flat.
"""

from __future__ import annotations

import contextlib
import itertools
import json
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

from grundy.errors import InputError
from grundy.runtime.storage import beside, locked, writing
from grundy.surveys.job import Job, Task
from grundy.surveys.lines import OPENING, REFUSED, UNCHANGED, VERSION, is_settled, status_of
from grundy.words import byte_size, show

MAX_LINE_BYTES = 100_000_000
Row = tuple[bytes, bytes, bool, str | None, float | None, int, str | None]
_SYNC_SECONDS = 5.0
_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE games (
    game BLOB PRIMARY KEY, rank INTEGER, status TEXT, stale INTEGER, rules TEXT, size REAL,
    place INTEGER, retry INTEGER, reached TEXT
) WITHOUT ROWID
"""
"""`rank` is its place among those asked about. `place` and `retry` are where its lines start."""


def _key(name: str) -> bytes:
    return name.encode("utf-8", "surrogatepass")


def _size(line: dict[str, Any]) -> float | None:
    """The figure of which a summary gives the largest."""
    found = line.get("order") or line.get("period")
    return float(min(found, 10**300)) if type(found) is int and line["status"] == "proved" else None


def parsed(content: bytes) -> dict[str, Any] | None:
    with contextlib.suppress(ValueError, RecursionError):
        line = json.loads(content.decode("utf-8-sig"))
        if isinstance(line, dict) and type(line.get("version")) is int:
            kinds = {"game": str, "status": str, "question": str, "options": dict, "limits": dict}
            whole = all(isinstance(line.get(name), kind) for name, kind in kinds.items())
            if line["version"] > VERSION or (
                whole
                and all(isinstance(line.get(name), str | None) for name in ("rules", "reached"))
                and all(type(x) in (int, float) for x in line["limits"].values())
            ):
                return line
    return None


def _is_torn(content: bytes, first: bool) -> bool:
    """Whether it is the start of one of our lines and no more, as a kill or a power cut leaves."""
    with contextlib.suppress(ValueError, RecursionError):
        json.loads(content)
        return False
    start = content.rstrip(b"\0")[: len(OPENING)]
    begun = OPENING.startswith(start) and (start == OPENING or not first)
    return begun and content.count(OPENING) < 2 and not content.endswith((b"\n", b"\r"))


class Ledger:
    def __init__(self, path: Path, job: Job) -> None:
        self._path, self._job, self._synced = path, job, time.monotonic()
        self._side = beside(path, "retried")
        self._index, self._stack = sqlite3.connect(""), contextlib.ExitStack()
        self._retried: BinaryIO | None = None
        self._again: set[str] = set()
        """The games under way that have a line already."""
        self.asked = self.kept = self.computed = 0

    def __enter__(self) -> Ledger:
        with self._stack, self._failing():
            self._stack.callback(self._index.close)
            self._index.executescript(_SCHEMA)
            self._stack.enter_context(locked(self._path, "survey"))
            self._file = self._opened(self._path)
            self._note(self._rows(self._file, self._path), "place")
            if self._side.exists():
                self._retried = self._opened(self._side)
                self._note(self._rows(self._retried, self._side), "retry")
                self.merge()
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(OSError, ValueError), self._stack:
            os.fsync(self._file.fileno())
            with contextlib.suppress(InputError):  # The next run merges them otherwise.
                self.merge()

    @contextlib.contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(f"Cannot write {self._path}: {cause}.") from None

    def _opened(self, path: Path) -> BinaryIO:
        return self._stack.enter_context(path.open("a+b"))

    def _rows(self, file: BinaryIO, path: Path) -> Iterator[Row]:
        """This mends the end of the file."""
        file.seek(0)
        place, number, content = 0, 0, b"\n"
        while piece := file.readline(MAX_LINE_BYTES):
            number, content = number + 1, piece
            if len(content) == MAX_LINE_BYTES:
                raise InputError(f"Line {number} of {path} is over {byte_size(MAX_LINE_BYTES)}.")
            if line := parsed(content):
                self._require_same(line)
                yield self._row(line, place)
            elif _is_torn(content, not place and path == self._path):
                file.truncate(place)
                return
            elif content.removeprefix(b"\xef\xbb\xbf").strip():
                raise InputError(
                    f"Line {number} of {path} is no result of a survey, as one line of UTF-8. "
                    "Mend or remove that line, or give another --out."
                )
            place += len(content)
        file.write(b"\n" * (not content.endswith(b"\n")))

    def _require_same(self, line: dict[str, Any]) -> None:
        if line["version"] != VERSION:
            raise InputError(
                f"{self._path} is of version {show(line['version'], 20)}. It needs a newer grundy."
            )
        if (line["question"], line["options"]) != (self._job.question, self._job.options):
            options = f" with {show(line['options'])}" if line["options"] else " with no options"
            raise InputError(
                f"{self._path} holds a survey of {show(line['question'], 20)}{options}, which is "
                "another question. Give another --out."
            )

    def _row(self, line: dict[str, Any], place: int) -> Row:
        status = status_of(line)
        stale = not is_settled(status) and self._job.raises(line["limits"])
        rules, reached = line.get("rules"), line.get("reached")
        return _key(line["game"]), _key(status), stale, rules, _size(line), place, reached

    def _note(self, rows: Iterable[Row], column: str) -> None:
        self._index.executemany(
            f"INSERT INTO games (game, status, stale, rules, size, {column}, reached) "
            "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (game) DO UPDATE "
            f"SET status = ?2, stale = ?3, rules = ?4, size = ?5, {column} = ?6, reached = ?7",
            rows,
        )

    def to_run(self, task: Task) -> Task | None:
        """None if its line stands. Each game is asked about once, however often it is named."""
        key, execute = _key(task.name), self._index.execute
        fresh = "INSERT OR IGNORE INTO games (game, rank, rules) VALUES (?, ?, ?)"
        if execute(fresh, (key, self.asked, task.rules)).rowcount:
            self.asked += 1
            return task
        known = execute("SELECT rank, stale, rules, reached FROM games WHERE game = ?", (key,))
        rank, stale, rules, reached = known.fetchone()
        if rank is not None:
            if rules != task.rules:
                raise InputError(f"Two games are called {task.name}. Give pairs of name and game.")
            return None
        execute(
            "UPDATE games SET rank = ?, rules = ? WHERE game = ?", (self.asked, task.rules, key)
        )
        self.asked += 1
        if (same := not stale and rules == task.rules) and not task.open_ended:
            self.kept += 1
            return None
        self._again.add(task.name)
        return task._replace(kept=reached if same else None)

    def add(self, texts: Iterable[str]) -> None:
        with self._failing():
            lines = []
            for text in texts:
                if (line := json.loads(text))["status"] == REFUSED:
                    raise InputError(line["reason"])
                if line["status"] == UNCHANGED:
                    self.kept += 1
                    self._again.remove(line["game"])
                else:
                    self.computed += 1
                    lines.append((line, f"{text}\n".encode()))
            self._append(self._file, "place", [x for x in lines if x[0]["game"] not in self._again])
            if better := [x for x in lines if x[0]["game"] in self._again]:
                self._retried = self._retried or self._opened(self._side)
                self._append(self._retried, "retry", better)
                self._again -= {line["game"] for line, _ in better}
            if time.monotonic() > self._synced + _SYNC_SECONDS:
                os.fsync(self._file.fileno())
                self._synced = time.monotonic()

    def _append(self, file: BinaryIO, column: str, lines: list[tuple[Any, bytes]]) -> None:
        end = file.seek(0, os.SEEK_END)
        places = itertools.accumulate((len(content) for _, content in lines), initial=end)
        file.write(b"".join(content for _, content in lines))
        file.flush()
        self._note(map(self._row, (line for line, _ in lines), places), column)

    def merge(self) -> None:
        if not (retried := self._retried):
            return
        rows = "SELECT game, place, retry FROM games WHERE coalesce(place, retry) NOT NULL"
        self._index.executescript("DROP TABLE IF EXISTS moved; CREATE TABLE moved (game, place)")
        with self._failing():
            with writing(self._path, durable=True) as merged:
                for key, place, retry in self._index.execute(f"{rows} ORDER BY place"):
                    self._index.execute("INSERT INTO moved VALUES (?, ?)", (key, merged.tell()))
                    file = self._file if retry is None else retried
                    file.seek(place if retry is None else retry)
                    merged.write(file.readline())
                self._retried = None
                for file in (self._file, retried):  # Windows replaces no file that is open.
                    file.close()
            self._file = self._opened(self._path)
            self._side.unlink()
        self._index.execute(
            "UPDATE games SET place = moved.place, retry = NULL FROM moved "
            "WHERE games.game = moved.game"
        )

    def lines(self, where: str = "rank NOT NULL ORDER BY rank") -> Iterator[dict[str, Any]]:
        """Of the games that were asked about, in that order. Nothing waits to be merged."""
        for (place,) in self._index.execute(f"SELECT place FROM games WHERE {where}"):
            self._file.seek(place)
            yield parsed(self._file.readline()) or {}

    def statuses(self) -> dict[str, int]:
        counts = "SELECT status, count(*) FROM games WHERE rank NOT NULL GROUP BY status"
        return {status.decode(): n for status, n in self._index.execute(counts)}

    def first(self, status: str, most: int) -> list[str]:
        names = "SELECT game FROM games WHERE status = ? AND rank NOT NULL ORDER BY rank LIMIT ?"
        found = self._index.execute(names, (_key(status), most))
        return [key.decode("utf-8", "surrogatepass") for (key,) in found]

    def largest(self) -> dict[str, Any] | None:
        return next(self.lines("rank + size NOT NULL ORDER BY size DESC, rank LIMIT 1"), None)

    def first_failure(self) -> dict[str, Any] | None:
        failed = "CAST(status AS TEXT) IN ('error', 'crashed')"
        return next(self.lines(f"rank NOT NULL AND {failed} ORDER BY rank LIMIT 1"), None)
