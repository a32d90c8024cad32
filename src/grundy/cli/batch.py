"""`solve --batch`: a line of output for each position in a file."""

import contextlib
import functools
import math
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from typing import Any, TextIO

from grundy.api.batch import Batch, Result
from grundy.api.solve import Asked
from grundy.cli.running import working
from grundy.errors import GrundyError, InputError, PatternError, UnsettledError
from grundy.model.convention import play_of
from grundy.model.faults import Caveat
from grundy.notation.batch import Entry, Lines
from grundy.notation.names import GameFinder
from grundy.plan import Planner
from grundy.planning.saved import SavedWork
from grundy.results import as_json
from grundy.results.solution import Brief, row
from grundy.runtime import files
from grundy.runtime.budget import Budget
from grundy.words import cut

_MOST_LINES, _MOST_CHARACTERS = 20_000, 1 << 19
"""About so much is held at a time."""


def _chunks(lines: Lines) -> Iterator[dict[int, Entry]]:
    chunk, size = dict[int, Entry](), 0
    try:
        for entries, characters in lines:
            chunk |= entries
            if len(chunk) >= _MOST_LINES or (size := size + characters) >= _MOST_CHARACTERS:
                yield chunk
                chunk, size = {}, 0
    except InputError:
        yield chunk
        raise
    yield chunk


class _Answers:
    """Prints them as they come. A line that failed keeps its place among the others."""

    def __init__(self, out: TextIO, json: bool) -> None:
        self._out, self._json = out, json
        self.last = 0
        """The number of the last line that was printed."""
        self.first_left: int | None = None
        self.failures = Counter[type[GrundyError]]()
        self.too_far: PatternError | None = None

    @contextlib.contextmanager
    def of(self, entries: dict[int, Entry]) -> Iterator[dict[int, Result]]:
        """They are printed on the way out, where no limit cuts in."""
        results: dict[int, Result] = {n: x for n, x in entries.items() if isinstance(x, InputError)}
        try:
            yield results
        finally:
            self._print([(number, results.get(number)) for number in entries])

    def _print(self, answers: list[tuple[int, Result | None]]) -> None:
        brief, texts = functools.cache(as_json.entry_json if self._json else row), list[str]()
        for line, result in answers:
            if type(result) is Brief:
                text = brief(result)
            elif result is None or isinstance(result, GrundyError):
                text = self._failed(line, result)
            else:
                text = as_json.entry_json(result) if self._json else row(result)
            if self._json:
                opening = ", " if self.last else '{"results": ['
                text = f'{opening}{{"line": {line}, {text[1:]}'
            texts.append(text)
            self.last = line
        self._out.write("".join(texts) if self._json else "\n".join([*texts, ""]))
        self._out.flush()

    def _failed(self, line: int, error: GrundyError | None) -> str:
        if error is None:
            self.first_left = self.first_left or line
        elif isinstance(error, PatternError):
            self.too_far = self.too_far or error
        else:
            print(f"grundy: Line {line}: {error}", file=sys.stderr)
        self.failures[type(error) if error else UnsettledError] += 1
        return as_json.dumps({"error": str(error or "Not settled.")}) if self._json else "?"

    def close(self, fields: dict[str, Any]) -> None:
        if self._json and self.last:
            print("], " + as_json.dumps(fields)[1:], file=self._out, flush=True)


def solve_batch(asked: Namespace, shared: dict[str, Any]) -> int:
    if len(asked.words) > 1:
        raise InputError(
            f"With --batch the positions come from the file, not {cut(asked.words[1], 40)}."
        )
    if asked.plot is not None or asked.explain or asked.genus:
        raise InputError("--plot, --explain and --genus are for one position, not for --batch.")
    answers, fields = _Answers(sys.stdout, asked.json), dict[str, Any]()
    with working(asked) as progress:
        try:
            _solve(
                asked,
                shared,
                Budget(asked.time_limit, asked.memory_limit, progress),
                answers,
                fields,
            )
        except UnsettledError as limit:
            if not answers.last:
                raise
            first = answers.first_left or answers.last + 1
            print(f"grundy: Not settled from line {first} on. {limit}", file=sys.stderr)
            answers.failures[UnsettledError] += 1
            fields |= {"status": "unknown", "reason": str(limit)}
        finally:
            answers.close(fields)
    if answers.too_far:
        count = answers.failures[PatternError]
        print(f"grundy: Not settled on {count:,} of the lines. {answers.too_far}", file=sys.stderr)
    return min(
        (3 if issubclass(kind, UnsettledError) else 2 for kind in answers.failures), default=0
    )


def _solve(
    asked: Namespace,
    shared: dict[str, Any],
    budget: Budget,
    answers: _Answers,
    fields: dict[str, Any],
) -> None:
    """`fields` gets what the JSON has after its results, also if a limit ends the work."""
    with Budget(asked.time_limit, asked.memory_limit):
        game = (finder := GameFinder(asked.from_zero)).find(asked.words[0])
        finder.require_use()
        game = game.played(asked.first, shared["misere"])
    request = Asked(asked.moves or 0, False, asked.outcome_only, asked.count_moves)
    saved, notes = SavedWork(asked.checkpoint), list[str]()
    play = play_of([game], shared["misere"])
    batch = Batch(game, request, Planner(play, budget, saved, asked.trust_pattern))
    source, name = files.opened_or_piped(asked.batch)
    try:
        with saved, budget, source as file:
            text = files.decoded(files.pieces(file, name, math.inf, "positions"), name)
            notes += (lines := Lines(game, text, name, asked.from_zero)).notes
            for entries in _chunks(lines):
                with answers.of(entries) as results:
                    starts = {n: x for n, x in entries.items() if not isinstance(x, InputError)}
                    batch.solve(starts, results)
        if not answers.last:
            raise InputError(f"{cut(name)} holds no position of {game!r}.")
    finally:
        fields["method"] = ", ".join(batch.methods)
        fields |= {"notes": told} if (told := [*notes, *budget.notes, *saved.warnings()]) else {}
        said = [note for note in budget.notes if asked.verbose or isinstance(note, Caveat)]
        said += (f"Method: {method}." for method in batch.methods if asked.verbose)
        for note in (*notes, *saved.warnings(), *said) if answers.last else ():
            print(note, file=sys.stderr)
