"""Heat maps, values against heaps, and move graphs, by Matplotlib."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from grundy.engines.box import FIRST
from grundy.errors import InputError
from grundy.model.convention import Play, play_of
from grundy.model.game import Position
from grundy.pictures import palette
from grundy.pictures.graph import move_graph
from grundy.pictures.palette import DRAWN, INK, LOST, PAPER, WON
from grundy.results.solution import Solution
from grundy.results.table import Table
from grundy.runtime.extras import require_extra
from grundy.runtime.storage import require_place, writing
from grundy.words import cut, show

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_PANELS, MOST_CELLS = 16, 25_000_000
_MOST_NUMBERED, _MOST_DOTS = 26, 5000
_LOSES, _WINS = "the player to move loses", "the player to move wins"


def format_of(path: Path) -> str:
    require_extra("plot", "matplotlib")
    if path.suffix.lower() not in (".png", ".svg"):
        raise InputError(f"Cannot tell the format of {path}: end it in .png or .svg.")
    require_place(path)
    return path.suffix.lower()[1:]


def require_shape(ranges: Sequence[range]) -> list[int]:
    """The axes that vary."""
    sizes = [span.stop - span.start for span in ranges]
    axes = [axis for axis, size in enumerate(sizes) if size > 1]
    if math.prod(sizes[axis] for axis in axes[:-2]) > MOST_PANELS:
        raise InputError(
            f"A plot shows the last two ranges, with at most {MOST_PANELS} panels for the others."
        )
    if math.prod(sizes) > MOST_CELLS:
        raise InputError(f"A plot has at most {MOST_CELLS:,} positions.")
    return axes


def plot(
    subject: Table | Position | Solution, path: str | os.PathLike[str] | None = None
) -> Figure:
    """Draw a table, or the move graph of a small position. A `path` ends in .png or .svg."""
    require_extra("plot", "matplotlib")
    kind = None if path is None else format_of(Path(path))
    import matplotlib
    from matplotlib.figure import Figure

    # Names are text, also where they hold dollar signs.
    style = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}
    with matplotlib.rc_context(style):  # type: ignore[arg-type]
        figure = Figure(figsize=(8, 6), dpi=150, layout="constrained")
        if isinstance(subject, Table):
            _table(figure, subject)
        elif isinstance(subject, Solution):
            _graph(figure, subject.position, subject.misere)
        elif isinstance(subject, Position):
            _graph(figure, subject, None)
        else:
            raise InputError(f"plot takes a table, a position or a solution, not {show(subject)}.")
        if path is not None:
            with writing(Path(path)) as file:
                figure.savefig(file, format=kind)
    return figure


def _table(figure: Figure, table: Table) -> None:
    if not (axes := require_shape(table.ranges)):
        _graph(figure, table._game(*(span.start for span in table.ranges)), table.misere)
        return
    fixed = [f"{n} = {show(r.start, 30)}" for n, r in zip(table.names, table.ranges, strict=True)]
    rest = [text for axis, text in enumerate(fixed) if axis not in axes]
    rest += [f"{table._game.player} to move"] * bool(table._game.player)
    figure.suptitle(", ".join([cut(table._game.name, 60), *rest, *["misère"] * table.misere]))
    (_against_heap if len(axes) == 1 else _heat_maps)(figure, table, axes)


def _scale(axis: Any, name: str, span: range) -> None:
    """Places count from the start of the range, which may be too large for a float."""
    from matplotlib.ticker import MaxNLocator

    far = abs(span.start) > 10**7
    first = 0 if far else span.start
    ticks = MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]).tick_values(
        first, first + len(span) - 1
    )
    ticks = [int(tick) for tick in ticks if 0 <= tick - first < len(span)]
    axis.set_ticks([tick - first for tick in ticks], [f"{tick:,}" for tick in ticks])
    axis.set_label_text(f"{name} - {show(span.start, 30)}" if far else name)


def _legend(figure: Figure, entries: dict[str, str], *more: Any) -> None:
    from matplotlib.patches import Patch

    handles = [*(Patch(color=colour, label=text) for text, colour in entries.items()), *more]
    figure.legend(handles=handles, loc="outside lower center", ncols=3, frameon=False)


def _against_heap(figure: Figure, table: Table, axes: list[int]) -> None:
    marks, values = table._marks.array.reshape(-1), table._marks.has_values
    (places,) = np.nonzero(marks >= FIRST)
    labels = marks[places] - FIRST if values else marks[places] > FIRST
    if infinite := table._marks.infinite:
        values, labels = False, np.digitize(marks[places] - FIRST, [1, infinite + 1])
    if (scores := table._marks.scores) is not None:
        _scores_against_heap(figure, table, axes[0], places, scores.reshape(-1)[places])
        return
    huge = int(labels.max(initial=0)) > 2**53
    heights = np.array([int(x).bit_length() for x in labels]) if huge else labels
    figure.set_size_inches(9, 4.5 if values else 2.6)
    pane, size = figure.subplots(), min(6.0, max(1.3, 60 / math.sqrt(len(marks))))
    drawn = (heights == 2) & bool(infinite)
    for chosen, colour in ((heights > 0, WON), (heights == 0, LOST), (drawn, DRAWN)):
        (dots,) = pane.plot(places[chosen], heights[chosen], "o", c=colour, ms=size, mew=0)
        dots.set_rasterized(len(marks) > _MOST_DOTS)
    _scale(pane.xaxis, table.names[axes[0]], table.ranges[axes[0]])
    pane.grid(axis="y", alpha=0.25)
    if values:
        pane.set_ylabel("bits in the nim-value" if huge else "nim-value")
        pane.locator_params(axis="y", integer=True)
    else:
        pane.set_yticks(range(len(names := "PND" if infinite else "PN")), names)
        pane.set_ylim(-0.5, len(names) - 0.5)
    _legend(figure, {_LOSES: LOST, _WINS: WON} | _draws(table))


def _scores_against_heap(figure: Figure, table: Table, axis: int, places: Any, scores: Any) -> None:
    figure.set_size_inches(9, 4.5)
    pane, size = figure.subplots(), min(6.0, max(1.3, 60 / math.sqrt(len(places) + 1)))
    if max(map(abs, scores), default=0) > 10**300:
        raise InputError("The scores are too large to plot.")
    for chosen, colour in ((scores > 0, WON), (scores < 0, LOST), (scores == 0, DRAWN)):
        (dots,) = pane.plot(
            places[chosen], scores[chosen].astype(float), "o", c=colour, ms=size, mew=0
        )
        dots.set_rasterized(len(places) > _MOST_DOTS)
    _scale(pane.xaxis, table.names[axis], table.ranges[axis])
    pane.grid(axis="y", alpha=0.25)
    pane.set_ylabel("score of the player to move")
    pane.locator_params(axis="y", integer=True)
    _legend(figure, {_LOSES: LOST, _WINS: WON} | _draws(table))


def _draws(table: Table) -> dict[str, str]:
    return {"a draw": DRAWN} if table._marks.draws() else {}


def _heat_maps(figure: Figure, table: Table, axes: list[int]) -> None:
    *outer, down, across = axes
    spans, values = table.ranges, table._marks.has_values
    marks = table._marks.array.reshape(-1, len(spans[down]), len(spans[across]))
    images, columns = palette.pixels(marks, table._marks), math.ceil(math.sqrt(len(marks)))
    side = max(marks.shape[1:])
    figure.set_size_inches(8 if len(marks) == 1 else 10, 7 if len(marks) == 1 else 9)
    figure.set_dpi(min(max(150, side * columns / 5), 600))  # So that no cell is lost.
    panes = figure.subplots(-(-len(marks) // columns), columns, squeeze=False).ravel()
    for pane in panes[len(marks) :]:
        pane.remove()
    for index, (pane, image) in enumerate(zip(panes, images, strict=False)):
        square = side <= 4 * min(marks.shape[1:])
        pane.imshow(image, interpolation="none", aspect="equal" if square else "auto")
        _scale(pane.yaxis, table.names[down], spans[down])
        _scale(pane.xaxis, table.names[across], spans[across])
        if outer:
            places = zip(
                outer, np.unravel_index(index, [len(spans[a]) for a in outer]), strict=True
            )
            pane.set_title(
                ", ".join(f"{table.names[a]} = {show(spans[a][i], 20)}" for a, i in places)
            )
        scores = table._marks.scores
        figures = marks if scores is None else scores.reshape(marks.shape)
        numbered = (values or scores is not None) and int(abs(figures).max()) < 1000
        if numbered and side * columns <= _MOST_NUMBERED:
            for y, x in np.argwhere(marks[index] >= FIRST):
                ink = INK if image[y, x, 1] > 140 else PAPER
                text = table._marks.text(int(marks[index, y, x]) - FIRST)
                text = text if scores is None else str(figures[index, y, x])
                pane.text(x, y, text, c=ink, ha="center", va="center", size=8)
    if values and 1 < (top := table._marks.top()) < 2**53:
        from matplotlib.cm import ScalarMappable
        from matplotlib.colors import LinearSegmentedColormap, Normalize
        from matplotlib.ticker import MaxNLocator

        ramp = ScalarMappable(
            Normalize(1, top), LinearSegmentedColormap.from_list("", palette.RAMP)
        )
        ticks = MaxNLocator(integer=True)
        figure.colorbar(ramp, ax=panes[: len(marks)], label="nim-value", shrink=0.7, ticks=ticks)
    _legend(figure, {_LOSES: LOST} | ({} if values else {_WINS: WON}) | _draws(table))


def _graph(figure: Figure, start: Position, misere: bool | None) -> None:
    from matplotlib.lines import Line2D
    from matplotlib.patches import FancyArrowPatch

    start = start.played(None, misere)
    play = play_of((part.game for part in start.parts), misere)
    nodes = move_graph(start, play)
    top, reach = nodes[-1].height, max(abs(node.x) for node in nodes)
    step = 0.5 + 0.085 * max(7, *(len(node.text) for node in nodes))
    figure.set_size_inches(max(7, step * (2 * reach + 2)), 2 + min(0.85 * top, 60))
    figure.suptitle(cut(str(start), 80) + ", misère" * (play is Play.MISERE))
    pane, boxes = figure.subplots(), {}
    pane.set(xlim=(-reach - 1, reach + 1), ylim=(-0.5, top + 0.5))
    pane.axis("off")
    for node in nodes:
        text = node.text + f"\nvalue {node.label}" * (play is Play.VALUES)
        text += f"\nscore {node.score}" * (node.score is not None)
        colour = DRAWN if node.label < 0 else WON if node.label else LOST
        frame = {"boxstyle": "round,pad=0.35" if text else "circle", "linewidth": 0}
        boxes[node] = pane.text(
            *(node.x, node.height, text or " "),
            ha="center",
            va="center",
            size=9 if text else 4,
            zorder=4,
            color=PAPER if node.label > 0 else INK,
            bbox=frame | {"facecolor": colour},
        ).get_bbox_patch()
    for node, option in [(origin, option) for origin in nodes for option in origin.options]:
        wins = bool(node.text) and not option.label if node.best is None else option in node.best
        # An arrow that skips a layer bends round what lies between.
        bend = 0.25 * (node.height - option.height > 1) * (1 if node.x + option.x > 0 else -1)
        arrow = FancyArrowPatch(
            *((node.x, node.height), (option.x, option.height)),
            patchA=boxes[node],
            patchB=boxes[option],
            mutation_scale=10,
            arrowstyle="-|>",
            connectionstyle=f"arc3,rad={-bend}",
            color=INK if wins else "#b4bccb",
            linewidth=1.5 if wins else 0.7,
            linestyle="-" if node.text else ":",
            zorder=3 if wins else 2,
        )
        pane.add_patch(arrow)
    figure.draw_without_rendering()  # The arrows end at the boxes, which now have their sizes.
    draws = {"a draw": DRAWN} if any(node.label < 0 for node in nodes) else {}
    kind = "a best move" if draws or play is Play.SCORES else "a winning move"
    _legend(figure, {_LOSES: LOST, _WINS: WON} | draws, Line2D([], [], color=INK, label=kind))
