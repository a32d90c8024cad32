"""A graph from a list of edges, as people type, save or export it."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator

from grundy.errors import InputError
from grundy.model.graphs import Graph, tidy_labels
from grundy.runtime import tables
from grundy.runtime.tables import Record, TextTable
from grundy.words import plural

_TAILS = {"from", "source", "src", "tail", "start", "parent", "origin"}
_HEADS = {"to", "target", "dst", "dest", "destination", "head", "end", "child"}
_KINDS = re.compile(
    r"(?:(?:first|second|from|to|source|target|start|end)[ _]?)?"
    r"(?:node|vertex|end(?:point)?|edge|point|state|position|item|column|col|name|person|friend"
    r"|user|player|member|student|teacher|follow(?:er|ee|ed)|sender|receiver|recipient|neighbou?r"
    r"|city|town|station|place|room|page|word|task|team|winner|loser|manager|employee|predecessor"
    r"|successor|before|after|left|right|first|second|sink)s?[ _]?(?:[12abuv]|id)?"
).fullmatch
"""Words that more likely name a column than a vertex."""
_ARROW = r"-+>|--|>|\N{RIGHTWARDS ARROW}"
_WORD = r"[A-Za-z0-9_]++"
_PLAIN = re.compile(rf"(?:(?:{_WORD}(?:,[ ]?|[ \t;]){_WORD})?\n)*+").fullmatch
_MOST_VERTICES, _ENOUGH = 10_000_000, 3
_VERTICES = re.compile(r"(?i)[\s\"]*vertices:(.*)").fullmatch
_LONE = "a line such as `vertices: 4 7..9` adds those with no edge"
_SETTLE = "Delete it if it is no edge, or else put the header `from to` above it"


def _labels(row: Record) -> list[str]:
    """Its cells, where an edge may also be written as an arrow or a pair."""
    line = re.sub(r"\s+\{.*\}$", "", row.text.strip())  # What NetworkX adds.
    if bracketed := re.fullmatch(r"[(\[]([^()\[\]]*)[)\]],?", line):
        line = bracketed[1].replace("'", '"')
    parsed = row if line == row.text.strip() else tables.row_of(row.number, line)
    cells = [*parsed.cells]
    if parsed.mark == " " and re.search(_ARROW, re.sub(r'"[^"]*"', "x", line)):
        cells = re.split(_ARROW, line.rstrip(";"))
    elif parsed.mark == " " and (cells[1:2] == ["-"] or (len(cells) == 1 == line.count("-"))):
        cells = line.split("-")
    cells = [cell.strip().strip('"').strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return [*map(_label, cells)]


def _label(cell: str) -> str:
    """A spreadsheet's 3.0 and 3E+00 are the vertex 3."""
    if re.fullmatch(r"-?\d{1,18}(\.0|(\.\d+)?[eE]\+\d\d)", cell) and not tables.spoilt(cell):
        return str(int(number)) if (number := float(cell)).is_integer() else cell
    return cell


def _columns(cells: list[str]) -> tuple[int, int] | None:
    """Those of the two ends, if these cells name them."""
    names = [cell.casefold() for cell in cells]
    tails, heads = (
        [i for i, name in enumerate(names) if name in titles] for titles in (_TAILS, _HEADS)
    )
    if tails and heads:
        return tails[0], heads[0]
    rest = [i for i, name in enumerate(names) if not tables.is_aside(name)]
    known = [i for i, name in enumerate(names) if _KINDS(name) or name in ("u", "v")]
    if len(names) > 2 == len(rest) and not any(names[i].isdecimal() for i in rest):
        return rest[0], rest[1]
    known = known if len(known) == 2 else [i for i in known if i in rest]
    return (known[0], known[1]) if len(known) == 2 else None


def _recurs(row: Record, below: list[Record]) -> bool:
    first = {*_labels(row)} - {""}
    return any(
        first.intersection(labels) for labels in map(_labels, below) if {*labels} - {""} != first
    )


def _is_header(row: Record, below: list[Record]) -> bool:
    if _VERTICES(row.text) or _columns(cells := _labels(row)) is None:
        return False
    if len(cells) > 2:
        return row.mark != " " or any(len(_labels(record)) > 2 for record in below[:1])
    if (first := cells[0].casefold()) in ("from", "source"):
        return True
    styles = _styles(below)
    if max(map(len, cells)) == 1:  # u v may well be vertices.
        return bool(styles) and all("0" in style for style in styles)
    unlike = first in _TAILS | _HEADS or styles.isdisjoint(map(_style, cells))
    return (unlike or first in ("node", "vertex")) and not _recurs(row, below)


def _is_record(row: Record, below: list[Record]) -> bool:
    alike = below and row.mark == below[0].mark and len(cells := _labels(row)) == 2
    return bool(_VERTICES(row.text) or (alike and _style(cells[0]) in _styles(below)))


def _style(label: str) -> str:
    """Such as `Aa` for a name and `a0` for v12."""
    kinds = ("0" if c.isdigit() else "A" if c.isupper() else "a" for c in label if c.isalnum())
    return "".join(dict.fromkeys(kinds)) + "." * (len(label) == 1 and not label.isdigit())


def _styles(rows: list[Record]) -> set[str]:
    return {_style(end) for row in rows if not _VERTICES(row.text) for end in _labels(row)}


class _EdgeReader:
    def __init__(self, text: Iterator[str], name: str) -> None:
        self._name, self.vertices = name, list[str]()
        self._table = TextTable(map(tidy_labels, text), ("#", "%", "//"), _is_header, _is_record)
        header = self._table.header
        self._names = _labels(header) if header else []
        self._columns, self._width = _columns(self._names) or (0, 1), len(self._names) or 2

    def _fault(self, row: Record, cause: str) -> InputError:
        return tables.fault(self._name, row, cause)

    def _add_vertices(self, row: Record, text: str) -> None:
        for label in re.findall(r'"[^"]*"|[^\s,;"]+', text):
            if not (ends := re.fullmatch(r"([0-9]{1,18})\.\.([0-9]{1,18})", label)):
                self.vertices.append(label.strip('"'))
            elif 0 <= int(ends[2]) - int(ends[1]) < _MOST_VERTICES - len(self.vertices):
                self.vertices += map(str, range(int(ends[1]), int(ends[2]) + 1))
            else:
                raise self._fault(row, f"which is not 1 to {_MOST_VERTICES:,} vertices")

    def _edge(self, row: Record) -> list[str]:
        if named := _VERTICES(row.text):
            self._add_vertices(row, named[1])
            return []
        cells, quoted = _labels(row), row.text.lstrip().startswith('"')
        if not quoted and ("".join(cells[:1]).endswith(":") or "<-" in row.text.partition('"')[0]):
            raise self._fault(row, "but an edge is written `a b` or `a -> b`, one a line")
        header = self._table.header
        columns = self._columns if header and row.number > header.number else (0, 1)
        ends = [cells[i] for i in columns if i < len(cells) and cells[i]]
        if len(ends) < 2 or len(cells) > self._width:
            hint = f". Delete a title or a count; {_LONE}" * (len(cells) == 1)
            hint += ". For more columns, name them in a header" * (len(cells) > self._width == 2)
            named_ends = plural(len([*filter(None, cells)]), "label")
            raise self._fault(row, f"with {named_ends}, but an edge has two ends{hint}")
        for end in ends:
            numeric = re.fullmatch(r"#.*|[-\d.,]+([eE]\+\d+)?", end)
            if (
                cause := "a label is not UTF-8"
                if "\ufffd" in end
                else numeric and tables.spoilt(end)
            ):
                raise self._fault(row, f"where {cause}")
        if _columns(cells) and sorted(cells) == sorted(self._names):
            raise self._fault(row, "a second header, with another order of the columns")
        return ends

    def _ends(self) -> Iterator[list[str]]:
        plain, first = self._width == 2 and self._columns == (0, 1), "".join(self._names[:1])
        for number, block in self._table.blocks():
            if plain and _PLAIN(block) and not (first and first.casefold() in block.casefold()):
                yield block.replace(",", " ").replace(";", " ").split()  # Far quicker than rows.
            else:
                yield from map(self._edge, self._table.rows(number, block))

    def graph(self) -> Graph:
        graph = Graph(itertools.chain.from_iterable(self._ends()), self.vertices)
        if not graph.order:
            raise InputError(f"{self._name} holds no edge.")
        rows = [row for row in self._table.first if not _VERTICES(row.text)]
        if header := self._table.header:
            sure = self._width > 2 or self._names[0].casefold() in ("from", "source")
            if not sure and any(graph.find(name) is not None for name in self._names):
                raise self._fault(header, f"which may be an edge or a header. {_SETTLE}")
        elif graph.size > 1 and (doubt := _doubt(graph, rows[0], rows[1:])):
            raise self._fault(rows[0], f"which may be an edge{doubt}")
        return graph


def _doubt(graph: Graph, first: Record, below: list[Record]) -> str | None:
    """What else the first row may be: a header, or the counts that start a contest's input."""
    cells, ends = _labels(first), (graph.tails[1:], graph.heads[1:])
    if all(re.fullmatch("[0-9]{1,18}", cell) for cell in cells):
        order, size = map(int, cells)
        labels = [*map(graph.label, {*ends[0], *ends[1]} if size == graph.size - 1 else ())]
        if 0 < len(labels) <= order and all(type(x) is int and x <= order for x in labels):
            return f", or the numbers of vertices and edges. {_SETTLE}; {_LONE}"
        return None
    if any(vertex in side for vertex in (graph.tails[0], graph.heads[0]) for side in ends):
        return None
    # Neither label comes again, as is so with a header. Does anything else set the row apart?
    styles, named = _styles(below), [cell.casefold() for cell in cells]
    odd = any(_style(cell) not in styles for cell in cells) or first.mark != below[0].mark
    odd |= any(_KINDS(name) or name in _TAILS | _HEADS for name in named)
    if not odd and graph.size > _ENOUGH and all(map(str.isalpha, cells)) and len(cells[0]) > 1:
        degrees = Counter(itertools.chain(*ends))
        odd = all(degrees[tail] + degrees[head] > 2 for tail, head in zip(*ends, strict=True))
    return f" or a header. {_SETTLE}" if odd else None


def read_edges(text: Iterator[str], name: str) -> Graph:
    """`text` is in pieces of whole lines."""
    return _EdgeReader(text, name).graph()


def inline_edges(text: str) -> tuple[list[str], list[str]] | None:
    """The ends and the vertices of a-b,b-c,d; or None if the text is no such list."""
    text = tidy_labels(text)
    pieces = [re.split(rf"\s*(?:{_ARROW}|-)\s*", piece) for piece in re.split(r"\s*[,;]\s*", text)]
    labels = [label for path in pieces for label in path]
    if len(labels) == len(pieces) or not all(re.fullmatch(r"\w+", label) for label in labels):
        return None
    return [end for path in pieces for i in range(len(path) - 1) for end in path[i : i + 2]], labels
