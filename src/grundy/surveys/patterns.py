"""GAMES on the command line: patterns, globs and lists, spelt out one name at a time."""

import contextlib
import glob
import itertools
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from grundy.errors import InputError
from grundy.expr import tidy
from grundy.model.code_text import looks_like_code
from grundy.notation.names import RULES_FILE, GameFinder
from grundy.notation.numbers import number_set, parse_range
from grundy.runtime import files, tables
from grundy.runtime.tables import Record, TextTable
from grundy.words import cut

MAX_GAMES, MAX_LIST_BYTES = 10**9, 100_000_000
_MOST_CHOSEN_FROM = 1000
_VARYING = re.compile(r"subsets\(([^()]*)\)|\{([^{},]+\.\.[^{},]+)\}", re.I)
_COLUMN = re.compile(r"(game|code|rule|file)s?|names?").fullmatch
_LIST = re.compile(r"(?is)@.*|(?:[a-z]:)?[^:]+\.(txt|csv)").fullmatch
"""It may start with a drive, but `digraph:edges.csv` is a game."""


class Choices(NamedTuple):
    size: int
    texts: Callable[[], Iterable[str]]


def _listed(texts: Sequence[str]) -> Choices:
    return Choices(len(texts), lambda: texts)


def _each(span: range) -> Choices:
    return Choices(span.stop - span.start, lambda: map(str, span))


def _joined(pieces: Sequence[Choices]) -> Choices:
    """As `itertools.product`, which would first list every piece."""
    if len(pieces) == 1:
        return pieces[0]
    left, right = _joined(pieces[: len(pieces) // 2]), _joined(pieces[len(pieces) // 2 :])
    return Choices(
        left.size * right.size, lambda: (a + b for a in left.texts() for b in right.texts())
    )


def _subsets(text: str) -> Choices:
    among, *size = re.split(r",\s*size\s*=", text, maxsplit=1)
    numbers = [*map(str, sorted({*number_set(among)}))]
    if len(numbers) > _MOST_CHOSEN_FROM:
        raise InputError(f"subsets takes at most {_MOST_CHOSEN_FROM:,} numbers.")
    wanted = parse_range(size[0]) if size else range(len(numbers) + 1)
    sizes = [k for k in range(1, len(numbers) + 1) if k in wanted]
    return Choices(
        sum(math.comb(len(numbers), k) for k in sizes),
        lambda: (",".join(chosen) for k in sizes for chosen in itertools.combinations(numbers, k)),
    )


def _arguments(text: str) -> list[Choices]:
    pieces, done = [], 0
    for found in _VARYING.finditer(text):
        pieces.append(_listed([text[done : found.start()]]))
        pieces.append(_each(parse_range(found[2])) if found[2] else _subsets(found[1]))
        done = found.end()
    return [*pieces, _listed([text[done:]])]


def _codes(text: str) -> list[Choices]:
    """Before the point, 0 and 4 are the only octal digits with which play ends."""
    pieces, digits = [], "04"
    for piece in re.split(r"(\{[^{}]*\}|[?.])", text.replace("\N{MIDDLE DOT}", ".")):
        digits = "01234567" if piece == "." else digits
        pieces.append(_listed(digits if piece == "?" else [piece]))
    return pieces


def _paths(pattern: str) -> Choices:
    if files.exists(pattern):
        return _listed([str(Path(pattern))])
    if not (found := [*filter(files.exists, sorted(glob.glob(pattern, recursive=True)))]):  # noqa: PTH207
        raise InputError(f"There is no file {cut(pattern)}.")
    return _listed([str(Path(path)) for path in found])


def _pattern(word: str) -> Choices:
    if files.is_folder(word):
        return _paths(str(Path(glob.escape(word), "*.py")))
    if found := RULES_FILE.fullmatch(word):
        rest = tidy(word[len(found["path"]) :])
        rest = re.sub(r"(?<=[:,])(-?\d+\.\.-?\d+)(?=,[^()]*$|$)", r"{\1}", rest)
        return _joined([_paths(found["path"]), *_arguments(rest)])
    word = tidy(word)
    choices = _joined(_codes(word) if looks_like_code(word.replace("?", "0")) else _arguments(word))
    for first in itertools.islice(choices.texts(), 1):
        GameFinder().find(first)  # A slip in the name would spoil them all.
    return choices


def _is_game(text: str) -> bool:
    with contextlib.suppress(InputError):
        return bool(text and _pattern(text))
    return False


def _is_header(row: Record, _: list[Record]) -> bool:
    names = tables.names_of(row)
    worded = not any(re.search(r"\s\d|^\d", name) for name in names if not tables.is_aside(name))
    return worded and any(map(_COLUMN, names)) and (row.mark != " " or len(names) == 1)


def _whole(row: Record) -> str:
    return row.text.strip().strip(",;\t\"' ")


def _is_title(row: Record) -> bool:
    """One word is more likely a mistyped game."""
    words = re.findall(r"[^\s,;]+", row.text)
    return len(words) > 1 and not any(":" in word[:-1] or _is_game(word) for word in words[:1])


def _cell(row: Record, header: Record) -> str:
    """Under a header of several columns."""
    names = tables.names_of(header)
    column = min((i for i, x in enumerate(names) if _COLUMN(x)), key=lambda i: "name" in names[i])
    cell, after = [*row.cells, *[""] * (column + 2)][column : column + 2]
    cut_short = row.mark == "," and ":" in cell and f"{cell},{after}" in row.text
    if len(tables.names_of(row)) > len(names) or (cut_short and after[:1].isdigit()):
        raise InputError(f"a comma may or may not end the game {cut(cell, 60)}. Put it in quotes.")
    return cell


def _lines(name: str) -> Iterator[Choices]:
    with files.opened(name) as file:
        text = files.decoded(files.pieces(file, name, MAX_LIST_BYTES, "games"), name)
        table = TextTable(text, ("#",), _is_header, lambda row, _: _is_game(_whole(row)))
        header = table.header if table.header and len(tables.names_of(table.header)) > 1 else None
        if not table.header:
            table.pass_over(*itertools.takewhile(_is_title, table.first[:-1]))
        for row in itertools.chain.from_iterable(itertools.starmap(table.rows, table.blocks())):
            try:
                word = _cell(row, header) if header and row.number > header.number else _whole(row)
                # A survey's own CSV has an apostrophe before what a spreadsheet would change.
                word = re.sub(r"\s#.*", "", word).strip("' ")
                yield from [_pattern(word)] if word else ()
            except InputError as error:
                raise InputError(f"{name}, line {row.number}: {error}") from None


def _word(word: str) -> Iterator[Choices]:
    return _lines(word.removeprefix("@")) if _LIST(word) else iter([_pattern(word.strip())])


class Names:
    """All the words are checked at once, and no list of the games is made."""

    def __init__(self, words: Iterable[str]) -> None:
        self._patterns = [choices for word in words for choices in _word(word)]
        if (size := sum(choices.size for choices in self._patterns)) > MAX_GAMES:
            raise InputError(f"A survey has at most {MAX_GAMES:,} games, and these are more.")
        self._size = size

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[str]:
        return itertools.chain.from_iterable(choices.texts() for choices in self._patterns)
