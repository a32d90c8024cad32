"""A file of rows as people and spreadsheets save it: titles, a header, comments and cells.

Batches, edge lists and the lists of surveys are all read through this, a piece at a time.
"""

import contextlib
import csv
import itertools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from grundy.errors import InputError
from grundy.words import cut

SHEET_ERROR = re.compile(r"#(?:[A-Z/0]+[!?]|N/A)")
_MOST_ABOVE, _SAMPLE = 12, 60
_WHOLE = r"""\"[^"]*+"|[(\[](?:[^()\[\]]|[(\[][^()\[\]]*+[)\]])*+[)\]]"""
"""Quotes keep a cell whole, and so do brackets."""
_RECORD = re.compile(r'(?m)^(?!#)(?:(?<![^,;\t\n])"(?:[^"]|"")*+"(?=[,;\t\n])|.)++')
_FLOAT = re.compile(r"(?<![\w.])\d++(?:\.(\d++))?(?:[eE](\+?)(\d{1,4})\b)?")
_EMPTY = re.compile(r'[\s,;"]*|"?sep=.*|```.*').fullmatch
_UNITS = re.compile(r"[-=:]*|[(\[]\D*[)\]]")
_ASIDE = re.compile(
    r"|unnamed:? ?\d+|#|n[or]\.?|(?:\w+[ _])?id|i(?:nde|d)x"
    r"|(?:row|line|case|test)(?:[ _]?(?:no\.?|number|#))?"
    r"|name|label|notes?|comments?|remarks?|description|date|weight"
    r"|(?:nim.?)?value|grundy|outcome|genus|tame|winner|result|answer|expected"
)
"""The names of columns that number the rows, or say something about them."""


class Record(NamedTuple):
    number: int
    text: str
    mark: str
    """What sets its cells apart; a space stands for any white space."""
    cells: list[str]


def row_of(number: int, text: str, mark: str | None = None) -> Record:
    plain = not ('"' in text or "(" in text or "[" in text)
    if mark is None:
        bare = (text if plain else re.sub(_WHOLE, "x", text)).strip(";")
        mark = next((candidate for candidate in "\t;," if candidate in bare), " ")
    if mark == " ":
        line = text.rstrip(";")
        cells = line.split() if plain else re.findall(rf"(?:{_WHOLE}|\S)+", line)
        cells = cells if plain else [re.sub(r'^"(.*)"$', r"\1", cell) for cell in cells]
    elif plain or '"' in text:
        cells = text.split(mark)
        with contextlib.suppress(csv.Error):
            cells = (
                cells if plain else next(csv.reader([text], delimiter=mark, skipinitialspace=True))
            )
    else:
        cells = re.findall(rf"((?:{_WHOLE}|[^{mark}])*+){mark}", text + mark)
    return Record(number, text, mark, [cell.strip() for cell in cells])


def names_of(row: Record) -> list[str]:
    """Its cells as the names of columns, less any empty ones at the end."""
    names = [cell.casefold() for cell in row.cells]
    while names and not names[-1]:
        names.pop()
    return names


def is_aside(name: str) -> bool:
    return bool(_ASIDE.fullmatch(name))


def spoilt(text: str) -> str | None:
    """What a spreadsheet has made of a number in this text, if it has lost digits or failed."""
    if error := SHEET_ERROR.search(text):
        return f"{error[0]} is an error of a spreadsheet"
    for found in _FLOAT.finditer(text) if re.search(r"\d[.eE]", text) else ():
        fraction, plus, power = found.groups("")
        printed = power and (plus or len(fraction) > 3) and len(fraction) < int(power)
        if printed or ((plus or (fraction and not power)) and float(found[0]) >= 2**53):
            return (
                f"{cut(found[0], 40)} may have been rounded, as a spreadsheet does. Write all its "
                "digits, from a column that is formatted as text"
            )
    return None


def _unbroken(block: str) -> str:
    """A cell in quotes may hold line breaks. Its row becomes one line, and the others empty."""

    def joined(row: re.Match[str]) -> str:
        return row[0].replace("\n", " ") + "\n" * row[0].count("\n")

    broken = '"' in block and any(line.count('"') % 2 for line in block.split("\n"))
    return _RECORD.sub(joined, block) if broken else block


def fault(name: str, row: Record, cause: str) -> InputError:
    return InputError(f"{name}, line {row.number}, is {cut(row.text.strip(), 60)!r}, {cause}.")


class TextTable:
    """Reads the top of a file. `blocks` and `rows` then give the records."""

    def __init__(
        self,
        text: Iterator[str],
        comments: tuple[str, ...],
        is_header: Callable[[Record, list[Record]], bool],
        is_record: Callable[[Record, list[Record]], bool],
    ) -> None:
        """`text` is in pieces of whole lines. Each test gets a row, and some of those below it.

        A header is one whose names the reader knows. The rows above it are titles, unless they
        are surely records.
        """
        self._comments, self._text, self._read = comments, map(_unbroken, text), list[str]()
        self.header: Record | None = None
        self._passed: set[int] = set()
        top = [*itertools.islice(self._top(), _SAMPLE)]
        for place, (row, remark) in enumerate(top[:_MOST_ABOVE]):
            below = [record for record, comment in top[place + 1 :] if not comment]
            fits = not remark or (below and len(names_of(row)) == len(names_of(below[0])))
            if fits and is_header(row, below):
                self.header = row
            elif not remark and self.header and is_record(row, below):
                break
        rows = [row for row, remark in top if not remark]
        if header := self.header:
            below = [row for row in rows if row.number > header.number]
            above = [row for row in rows if row.number < header.number]
            records = [row for row in above if is_record(row, below) and not is_header(row, below)]
            self.pass_over(header, *(row for row in above if row not in records))
            if below and len(header.cells) > 1 and all(map(_UNITS.fullmatch, below[0].cells)):
                self.pass_over(below[0])
        self.first = [row for row in rows if row.number not in self._passed]
        """A sample of the rows, from the top."""

    def _top(self) -> Iterator[tuple[Record, bool]]:
        """With whether each is a comment, which may hold the header."""
        number = 0
        for block in self._text:
            self._read.append(block)
            for line in block.split("\n")[:-1]:
                if row := self.row(number := number + 1, line):
                    yield row, False
                elif line.lstrip().startswith("#") and number <= _MOST_ABOVE:
                    yield row_of(number, line.lstrip()[1:].lstrip(" ")), True

    def pass_over(self, *rows: Record) -> None:
        self._passed.update(row.number for row in rows)

    def row(self, number: int, line: str) -> Record | None:
        """None for an empty line, a comment, a title, or the header, which joined files repeat."""
        bare, header = line.strip(), self.header
        comment = bare.startswith(self._comments) and not SHEET_ERROR.match(bare)
        if comment or number in self._passed or _EMPTY(bare):
            return None
        if self._comments and "#" in line:
            line = re.sub(r'\s#\s[^"]*$', "", line)
        named_mark = (
            header and header.mark != " " and header.mark in line and number > header.number
        )
        row = row_of(number, line.strip(" "), header.mark if header and named_mark else None)
        return None if header and names_of(row) == names_of(header) else row

    def blocks(self) -> Iterator[tuple[int, str]]:
        """Whole lines, with the number of the first. Those that were passed over are empty."""
        number, last = 1, max(self._passed, default=0)
        for block in itertools.chain(self._read, self._text):
            count = block.count("\n")
            if number <= last:
                lines = enumerate(block.split("\n"), number)
                block = "\n".join("" if n in self._passed else line for n, line in lines)
            yield number, block
            number += count

    def rows(self, number: int, block: str) -> Iterator[Record]:
        lines = enumerate(block.split("\n"), number)
        return filter(None, itertools.starmap(self.row, lines))
