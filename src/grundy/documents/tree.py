"""A document: blocks of lines, in which every piece is text of a known kind, and never markup."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from grundy.words import digits

Style = Literal["text", "strong", "emphasis", "code", "name", "word", "number", "sign", "raised"]
MATHS = frozenset({"name", "word", "number", "sign", "raised"})
"""A variable, a function's name, a number, any other symbols with their spaces, and an exponent."""


class Piece(NamedTuple):
    style: Style
    text: str


Line = tuple[Piece, ...]
Said = Line | str | int


def styled(style: Style, text: str) -> Line:
    return (Piece(style, text),)


def line(*parts: Said) -> Line:
    """Strings are plain text."""
    pieces: list[Piece] = []
    for part in parts:
        if isinstance(part, tuple):
            pieces += part
        elif isinstance(part, int):
            pieces += [Piece("sign", "\N{MINUS SIGN}")] * (part < 0)
            pieces.append(Piece("number", digits(abs(part))))
        elif part:
            pieces.append(Piece("text", part))
    return tuple(pieces)


def say(template: str, *parts: Said) -> Line:
    """With a part for each `{}`."""
    first, *texts = template.split("{}")
    return line(first, *(said for pair in zip(parts, texts, strict=True) for said in pair))


def joined(parts: Iterable[Said], between: Said, last: Said | None = None) -> Line:
    """As `words.series`: `last` stands before the last part, if it is given."""
    items = [*parts]
    joints = [between] * max(len(items) - 2, 0) + [between if last is None else last]
    return line(*items[:1], *(x for pair in zip(joints, items[1:], strict=False) for x in pair))


def listed(parts: Iterable[Said], word: str = "and") -> Line:
    return joined(parts, ", ", f" {word} ")


def runs(text: Line) -> Iterator[tuple[bool, list[Piece]]]:
    """Each stretch of mathematics, and each of anything else."""
    for maths, pieces in itertools.groupby(text, lambda piece: piece.style in MATHS):
        yield maths, [*pieces]


@dataclass(frozen=True)
class Paragraph:
    text: Line
    heading: str = ""
    """It is set in bold, and the text runs on from it."""


@dataclass(frozen=True)
class Items:
    items: tuple[Line, ...]


@dataclass(frozen=True)
class Tabular:
    rows: tuple[tuple[Line, ...], ...]
    """The first is the head."""
    prose: bool = False
    """Whether the cells are phrases, which may wrap. Otherwise they are centred."""

    @staticmethod
    def of(rows: Iterable[Iterable[Said]], prose: bool = False) -> "Tabular":
        return Tabular(tuple(tuple(map(line, row)) for row in rows), prose)


@dataclass(frozen=True)
class Verbatim:
    text: str


Block = Paragraph | Items | Tabular | Verbatim


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]
