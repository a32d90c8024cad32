"""Boards as the page gets them, with what only the moves so far can show."""

import itertools
import re
from collections.abc import Hashable, Iterator
from typing import Any

from grundy.answers.moves import Choice
from grundy.drawings.layout import Panel, panels
from grundy.model.board import Board, Shape
from grundy.model.game import Position
from grundy.model.options import targets
from grundy.playing.match import Match

_BOARD_LEFT = re.compile(r", leaving (?:'[#.X/]+'|[\d/]+)(?=\.$)", re.M)


def _shape_data(shape: Shape) -> dict[str, Any]:
    box = shape.x, shape.y, shape.width, shape.height
    return {"kind": shape.kind, "box": box, "text": shape.text, "name": shape.name}


def board_data(board: Board) -> dict[str, Any]:
    shapes = [
        _shape_data(s)
        | ({"word": ",".join(map(str, s.key))} if board.verb and isinstance(s.key, tuple) else {})
        for s in board.shapes
    ]
    return {"shapes": shapes, "prompt": board.prompt, "verb": board.verb, "ordered": board.ordered}


def without_boards(text: str) -> str:
    """A move needs no text for the board that it leaves, since that is drawn."""
    return _BOARD_LEFT.sub("", text)


def places(board: Board | None) -> dict[Hashable, int]:
    shapes = board.shapes if board else []
    return {shape.key: place for place, shape in enumerate(shapes) if shape.key is not None}


def ways(shown: list[Panel], known: list[dict[Hashable, int]], choice: Choice) -> dict[str, Any]:
    """The panel of a move, and each way to click it, as places among the shapes."""
    number, (indices, _, board) = next(p for p in enumerate(shown) if choice.index in p[1].indices)
    found = board.clicks(indices.index(choice.index), choice.option) if board else ()
    if board and board.verb:
        found = [[choice.component, *targets(choice.option)]]
    clicks = (tuple(dict.fromkeys(known[number][key] for key in way)) for way in found)
    return {"panel": number, "ways": [*map(list, dict.fromkeys(clicks))]}


def panels_data(position: Position, shown: list[Panel]) -> list[dict[str, Any]]:
    return [
        {
            "title": title,
            "game": position.parts[indices[0]].game.name,
            "part": indices[0] + 1,
            "parts": len(indices),
            "board": board and board_data(board),
        }
        for indices, title, board in shown
    ]


def _tiles(match: Match, panel: Panel) -> Iterator[Shape]:
    """A position says which squares are covered, but not by which pieces."""
    parts = match.turn.position.parts
    for turn, step in match.history:
        same = len(turn.position.parts) == len(parts)
        if same and isinstance(step, Choice) and [step.index] == panel.indices:
            (before,) = panels(Position((step.part,)))
            board = before.board
            keys = [*next(iter(board.clicks(0, step.option)))] if board else []
            cells = [(s.x, s.y) for s in board.shapes if s.key in keys] if board else []
            for (x, y), (u, v) in itertools.combinations(sorted(cells), 2):
                if abs(u - x) + abs(v - y) == 1:
                    yield Shape("tile", x, y, width=u - x + 1, height=v - y + 1)


def _changes(before: Board, after: Board) -> Iterator[Shape]:
    """Shapes that are new, and places from which one has gone."""
    old, new = (
        {(s.x, s.y): s for s in board.shapes if s.kind not in ("label", "line")}
        for board in (before, after)
    )
    for place in sorted(old.keys() | new.keys()):
        if place not in old or place not in new or old[place].kind != new[place].kind:
            yield Shape("moved", *place)


def marked_panels(match: Match, shown: list[Panel]) -> list[dict[str, Any]]:
    """With the pieces that were placed, and a mark on what grundy's last move changed."""
    data, earlier = panels_data(match.turn.position, shown), list[Panel]()
    own = [*itertools.takewhile(lambda entry: not entry[0].yours, reversed(match.history))]
    if own and all(isinstance(step, Choice) for _, step in own):
        earlier = [*panels(own[-1][0].position)]
    for number, (panel, fields) in enumerate(zip(shown, data, strict=True)):
        if panel.board:
            marks = [*_tiles(match, panel)] if panel.board.tiled else []
            if len(earlier) == len(shown) and (before := earlier[number].board):
                marks += _changes(before, panel.board)
            fields["board"]["shapes"] += map(_shape_data, marks)
    return data
