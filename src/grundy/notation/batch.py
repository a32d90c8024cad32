"""A file of positions, one a line, as people and spreadsheets save it."""

import itertools
import re
from collections.abc import Iterator

from grundy.errors import InputError
from grundy.model.boards import BoardGame
from grundy.model.coins import CoinGame
from grundy.model.game import Game, Position
from grundy.model.grids import GridGame
from grundy.model.options import Coordinates
from grundy.notation import columns
from grundy.notation.numbers import GROUPED
from grundy.notation.positions import parse_position, takes_integers
from grundy.runtime import tables
from grundy.runtime.tables import Record, TextTable
from grundy.words import cut, series, show

_MARKS = str.maketrans(",;\t", "   ")
_PLAIN = re.compile(r"[0-9][0-9 \t]{0,4000}").fullmatch
_SHORT = re.compile(r"(?:0|[1-9][0-9]{0,17})(?:[,;\t](?:0|[1-9][0-9]{0,17}))*+").fullmatch
_BETWEEN, _THOUSANDS = ";\t", r"[1-9]\d{0,2}(?: \d{3})+"
_SPACED = re.compile(
    rf"[{_BETWEEN}]{_THOUSANDS}(?![ \d])|^{_THOUSANDS}[{_BETWEEN}](?=\d)"
    r"|(?<!\d)[1-9]\d{0,2} 0\d\d(?!\d)"
)
"""Such as 1 618 in a cell of its own, and 1 000 anywhere."""
_MOST_TITLES, _LONGEST_NUMBER = 5, 10_000

Entry = Coordinates | Position | InputError
"""Plain whole numbers are left as they are, and have yet to be checked."""


class Lines:
    """The positions in a file, a piece at a time."""

    def __init__(self, game: Game, text: Iterator[str], name: str, from_zero: bool) -> None:
        self._game, self._name, self._from_zero = game, cut(name), from_zero
        self._integers = takes_integers(game)
        self._plain = self._integers and not isinstance(game, CoinGame | GridGame)
        self._any_number = game.signature.bare or bool(game.signature.starred)
        self.notes: list[str] = []
        """On what was passed over, and might have been meant."""
        self._columns: list[int] | None = None
        self._width = self._start = 0
        """Of the table whose columns those are: how many it has, and the line of its header."""
        self._table = table = TextTable(
            text, ("#",) * self._plain, self._is_header, self._is_record
        )
        titles = [] if table.header else self._titles()
        rows = [row for row in table.first if row not in titles]
        if titles and rows and self._may_be_header(titles[-1], rows[0]):
            table.header = titles[-1]
        table.pass_over(*titles)
        for row in titles:
            kind = "header" if row is table.header else "title"
            self.notes.append(
                f"Line {row.number}, {show(row.text, 60)}, was passed over as a {kind}."
            )
        if not (header := table.header):
            self._drop_text(rows)
        elif len(tables.names_of(header)) > 1:
            try:
                self._follow(header, [row for row in rows if row.number > header.number])
            except InputError as cause:
                raise tables.fault(self._name, header, str(cause)) from None

    def _is_record(self, row: Record, _: object = None) -> bool:
        try:
            entry = self._read(row)
            return isinstance(entry, Position) or bool(self._game(*entry))
        except InputError:
            return False

    def _is_header(self, row: Record, below: list[Record]) -> bool:
        if columns.names_coordinates(self._game, row, below):
            return True
        return columns.names_columns(row) and not self._is_record(row)

    def _titles(self) -> list[Record]:
        """With no header to go by, they are the first lines that do not look like positions."""

        def is_title(row: Record) -> bool:
            cells, rest = [*filter(None, row.cells)], self._table.first[_MOST_TITLES:]
            if not cells or columns.is_numeric(cells[0]) or self._is_record(row):
                return False
            if row.mark != " " and any(map(columns.is_numeric, cells)):
                last = (rest or self._table.first)[-1]
                return last.mark != row.mark or columns.is_numeric(last.cells[0])
            worded = re.search(r"[^\W\d]{3}(?!\w*\()|[^\x00-\x7f]", cells[0])
            return bool(worded) or not re.search(r"\d", row.text)

        return [*itertools.takewhile(is_title, self._table.first[:_MOST_TITLES])]

    def _may_be_header(self, row: Record, below: Record) -> bool:
        alike = row.mark == below.mark != " " and len(tables.names_of(row)) == len(below.cells)
        return alike and not any(map(columns.is_numeric, row.cells))

    def _follow(self, header: Record, rows: list[Record]) -> None:
        names = tables.names_of(header)
        chosen = columns.chosen(self._game, header, rows, self._plain)
        # A last column of text may hold the mark between cells.
        loose = len(names) - 1 in columns.of_text(rows).difference(chosen)
        self._columns, self._width, self._start = chosen, 0 if loose else len(names), header.number
        known = {name.casefold() for name in columns.coordinate_names(self._game)}
        if len(chosen) < len(names) and not known.issuperset(names[place] for place in chosen):
            taken = series(repr(header.cells[place]) for place in chosen) if chosen else "none"
            self.notes.append(
                f"Of the columns in line {header.number}, {taken} gave the positions."
            )

    def _drop_text(self, rows: list[Record]) -> None:
        """With no header, a column is text if every one of several rows is no position with it."""
        if self._plain and len(rows) > 1 and len({(r.mark, len(r.cells)) for r in rows}) == 1:
            text, width = columns.of_text(rows), len(rows[0].cells)
            if (
                rows[0].mark != " "
                and 0 < len(text) < width
                and not any(map(self._is_record, rows))
            ):
                self._columns, self._width = sorted({*range(width)} - text), width
                places = series(place + 1 for place in sorted(text))
                self.notes.append(f"Text was passed over in column {places}.")

    def _read(self, row: Record) -> Coordinates | Position:
        text, cells = row.text.strip(), [*filter(None, row.cells)]
        if self._columns is not None and row.number > self._start:
            if self._width and any(row.cells[self._width :]):
                raise InputError(f"It has {len(row.cells)} cells, and its table {self._width}.")
            cells = [row.cells[i] if i < len(row.cells) else "" for i in self._columns]
            cells = [*itertools.dropwhile("".__eq__, reversed(cells))][::-1]
            if "" in cells and not self._game.signature.bare:
                raise InputError("A cell of the position is empty.")
            row = row._replace(mark="\t")
            text = "\t".join(cells := [*filter(None, cells)])
        if self._integers:
            self._require_exact(text, cells if row.mark in _BETWEEN else [])
        if self._plain:
            words = text.translate(_MARKS).split()
            if "," in text and self._grouped(text, words):
                cells = re.split(r"[\s;]+", text.strip(";"))
            elif "".join(words).isdecimal() and max(map(len, words)) < _LONGEST_NUMBER:
                return tuple(map(int, words))
        elif isinstance(self._game, BoardGame) and '"' not in text:
            cells = text.strip(",;\t").split()
        if row.mark != " " and '"' not in row.text:
            cells = [word for cell in cells for word in tables.row_of(0, cell, " ").cells]
        return parse_position(self._game, cells, self._from_zero)

    def _require_exact(self, text: str, cells: list[str]) -> None:
        if spaced := _SPACED.search(re.sub(r"[^\S\t]", " ", text)):
            number = spaced[0].strip(_BETWEEN)
            raise InputError(f"{number} may be one number or several. Write it with no space.")
        if cause := tables.spoilt(text):
            raise InputError(f"{cause}.")
        for cell in cells if len(cells) > 1 else ():
            if re.fullmatch(r"\d+,\d+", cell) and not GROUPED.fullmatch(cell):
                raise InputError(f"{cut(cell, 40)} may be a fraction or two numbers.")

    def _grouped(self, text: str, words: list[str]) -> bool:
        """Whether commas may set thousands apart. `parse_position` then knows what is ambiguous."""
        if not self._any_number and self._game.signature.takes(len(words)):
            return False
        return any("," in piece and GROUPED.fullmatch(piece) for piece in re.split(r"[\s;]+", text))

    def _quick(self, line: str) -> Coordinates | None:
        """Most lines are plain numbers, and need none of the care of `_read`."""
        if self._columns is None:
            if _PLAIN(line) and " 0" not in line and ("\t" not in line or " " not in line):
                return tuple(map(int, line.split()))
            if _SHORT(line) and not (
                "," in line and (self._any_number or ";" in line or "\t" in line)
            ):
                return tuple(map(int, line.translate(_MARKS).split()))
        elif (header := self._table.header) and header.mark != " ":
            cells = line.split(header.mark)
            if len(cells) == self._width and '"' not in line:
                chosen = [cells[place] for place in self._columns]
                if all(map(str.isdecimal, chosen)) and len(line) < _LONGEST_NUMBER:
                    return tuple(map(int, chosen))
        return None

    def __iter__(self) -> Iterator[tuple[dict[int, Entry], int]]:
        """Some entries by the numbers of their lines, and how many characters they took."""
        for first, block in self._table.blocks():
            entries: dict[int, Entry] = {}
            for number, line in enumerate(block.split("\n"), first):
                if self._plain and number > self._start and (quick := self._quick(line)):
                    entries[number] = quick
                elif row := self._table.row(number, line):
                    if self._is_late_header(row):
                        yield entries, 0
                        cause = "a header below the top, which may reorder the columns"
                        raise tables.fault(self._name, row, f"{cause}. Split the file there")
                    entries[number] = self._entry(row)
            yield entries, len(block)

    def _is_late_header(self, row: Record) -> bool:
        named = len(row.cells) > 1 and columns.names_coordinates(self._game, row, [])
        return named and not self._is_record(row)

    def _entry(self, row: Record) -> Entry:
        try:
            return self._read(row)
        except InputError as error:
            return error.with_traceback(None)
