"""Positions, tables, solutions and proofs as HTML, which suits a light notebook or a dark one."""

import base64
import contextlib
import struct
import zlib
from collections.abc import Iterable, Iterator
from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.drawings.layout import panels
from grundy.engines.box import FIRST
from grundy.errors import GrundyError
from grundy.model.board import Board, Shape
from grundy.model.game import Position
from grundy.pictures import palette
from grundy.pictures.palette import INK, LOST, PAPER, WON
from grundy.results.count import Count
from grundy.results.marks import Marks
from grundy.results.solution import Solution
from grundy.results.status import subject as mover
from grundy.results.table import Table
from grundy.results.verdict import Verdict
from grundy.runtime.budget import Budget
from grundy.words import cut, figure, show

_UNIT, _MOST_COLUMNS, _MOST_WRITTEN, _MOST_PIXELS = 26, 32, 1100, 2_000_000
_DISCS = {"token": WON, "piece": WON, "head": LOST, "tail": "#c9d1df"}
_STROKES = {"dot": "h0", "across": "m-1 0h2", "down": "m0 -1v2"}
_SQUARES = {
    "square": "#8883",
    "filled": "#8889",
    "covered": WON,
    "cross": "#8883",
    "chocolate": "#7a4a2b",
    "poison": INK,
}


def _tag(name: str, content: str, style: str = "") -> str:
    """The content is HTML."""
    attribute = f' style="{style}"' if style else ""
    return f"<{name}{attribute}>{content}</{name}>"


def _shape(shape: Shape) -> Iterator[str]:
    x, y, kind = shape.x, shape.y, shape.kind
    if kind in _DISCS:
        yield f'<circle cx="{x + 0.5}" cy="{y + 0.5}" r="0.4" fill="{_DISCS[kind]}"/>'
    elif kind in _STROKES:
        path = f"M{x + 0.5} {y + 0.5}{_STROKES[kind]}"
        yield f'<path d="{path}" stroke="{WON}" stroke-width="0.3" stroke-linecap="round"/>'
    elif kind in _SQUARES:
        size = 'width="0.92" height="0.92" rx="0.12"'
        yield f'<rect x="{x + 0.04}" y="{y + 0.04}" {size} fill="{_SQUARES[kind]}"/>'
    if shape.text:
        ink = {"piece": PAPER, "head": INK, "tail": INK}.get(kind, "currentColor")
        place = 'x="-0.2" text-anchor="end"' if x < 0 else f'x="{x + 0.5}" text-anchor="middle"'
        yield f'<text {place} y="{y + 0.66}" fill="{ink}">{escape(shape.text)}</text>'


def _svg(board: Board) -> str:
    left = max((0.4 + 0.27 * len(s.text) for s in board.shapes if s.x < 0), default=0)
    width = left + max((s.x + s.width for s in board.shapes), default=0)
    height = max((s.y + s.height for s in board.shapes), default=0)
    return (
        f'<svg viewBox="{-left} 0 {width} {height}" width="{width * _UNIT:.0f}" font-size="0.45" '
        f'style="max-width:100%">{"".join(p for s in board.shapes for p in _shape(s))}</svg>'
    )


def _position(position: Position) -> str:
    shown = (
        _tag("div", _tag("div", _tag("code", escape(title))) + (_svg(board) if board else ""))
        for _, title, board in panels(position)
    )
    return _tag("div", "".join(shown), "display:flex;flex-wrap:wrap;gap:1.5em")


def _prose(text: str) -> str:
    """The first sentence in bold. Indented lines are laws, lists and tables."""
    first, dot, rest = escape(text).partition(".")
    lines = (_tag("b", first + dot) + rest).split("\n")
    mono = "font-family:monospace;white-space:pre-wrap"
    return "".join(_tag("div", line or "&nbsp;", mono * line.startswith("  ")) for line in lines)


def _png(image: NDArray[np.uint8]) -> str:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    height, width = image.shape[:2]
    rows = np.pad(image.reshape(height, -1), ((0, 0), (1, 0))).tobytes()
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    content = (
        b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")
    )
    return (
        f'<img alt="A heat map" src="data:image/png;base64,{base64.b64encode(content).decode()}" '
        f'style="width:{width * max(1, 520 // max(width, height))}px;image-rendering:pixelated">'
    )


def _grid(
    cells: NDArray[Any], marks: Marks, corner: str, rows: Iterable[str], columns: Iterable[str]
) -> str:
    scores = iter(() if marks.scores is None else marks.scores[marks.array >= FIRST].tolist())

    def heading(text: str) -> str:
        return _tag("th", escape(text), "padding:2px 6px;text-align:center")

    def cell(mark: int, colour: list[int]) -> str:
        text = "" if mark < FIRST else cut(str(next(scores, marks.text(mark - FIRST))), 20)
        style = f"background:#{bytes(colour).hex()};color:{INK if colour[1] > 140 else PAPER}"
        return _tag("td", text, f"{style};padding:2px 6px;text-align:center")

    lines = ["".join(map(heading, [corner, *columns]))]
    colours = palette.pixels(cells, marks).tolist()
    for name, labels, shades in zip(rows, cells.tolist(), colours, strict=True):
        lines.append(heading(name) + "".join(map(cell, labels, shades)))
    return _tag("table", "".join(_tag("tr", line) for line in lines), "border-collapse:collapse")


def _table(table: Table) -> str:
    marks = table._marks.array
    axes = [axis for axis, size in enumerate(marks.shape) if size > 1] or [0]
    if len(axes) > 2 or marks.size > _MOST_PIXELS:
        return _tag("pre", escape(str(table)))
    name, span = table.names[axes[-1]], table.ranges[axes[-1]]
    if len(axes) == 2:
        plane, corner = marks.reshape(-1, len(span)), f"{table.names[axes[0]]} \\ {name}"
        rows: Iterable[int] = table.ranges[axes[0]]
        columns: Iterable[str] = map(show, span)
        layout = f"{table.names[axes[0]]} runs down and {name} across"
    else:
        width = min(len(span), 20 if len(span) <= _MOST_WRITTEN else 500)
        plane = np.pad(marks.reshape(-1), (0, -len(span) % width)).reshape(-1, width)
        corner, rows, columns = name, span[::width], (f"+{k}" for k in range(width))
        layout = f"{name} runs across, in rows of {width}"
    lost, total = map(figure, table._marks.tally())
    caption = f"{mover(table._marks.player)} loses from {lost} of {total} positions, in amber."
    caption += " Draws are grey." * bool(table._marks.draws())
    if plane.size <= _MOST_WRITTEN and plane.shape[1] <= _MOST_COLUMNS:
        return _grid(plane, table._marks, corner, map(show, rows), columns) + _tag(
            "div", escape(caption)
        )
    return _png(palette.pixels(plane, table._marks)) + _tag(
        "div", escape(f"{caption} Here {layout}.")
    )


def _solution(result: Solution | Count | Verdict) -> str:
    """The written solution. A position or a count shows it only if a reader can check it."""
    from grundy.api.writing import GLANCE_STEPS, document_of
    from grundy.documents.html import fragment

    with contextlib.suppress(GrundyError), Budget() as budget:
        document, by_hand = document_of(result, budget, GLANCE_STEPS)
        if by_hand or isinstance(result, Verdict):
            return fragment(document.blocks)
    return ""


def html_of(subject: Position | Table | Solution | Count | Verdict) -> str:
    if isinstance(subject, Position):
        return _position(subject)
    if isinstance(subject, Table):
        return _tag("div", _table(subject))
    drawn = _position(subject.position) if isinstance(subject, Solution) else ""
    sure = subject.status in (None, "proved")
    edge = f"border-left:4px {'solid ' + WON if sure else 'dashed ' + LOST};padding-left:1em"
    text, solution = str(subject), _solution(subject) if sure else ""
    if isinstance(subject, Verdict) and solution and not subject._listed:
        text = text.partition("\n\n")[0]  # The rest is the short form of the solution.
    return _tag("div", drawn + _prose(text) + solution, edge)
