"""A table as text: a labelled grid, or a list of its P-positions."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from grundy.engines.box import FIRST
from grundy.results.marks import Marks
from grundy.results.status import subject
from grundy.words import digits, figure, plural

WIDTH = 100
_MOST_DRAWN = 12_000
_MOST_LISTED = 50
_NATURES = {True: "", False: "w", None: "?"}


def lines(marks: Marks, misere: bool, width: int = WIDTH) -> Iterator[str]:
    lost, total = marks.tally()
    summary = (
        f"{subject(marks.player, misere)} loses from {figure(lost)} of {plural(total, 'position')}"
    )
    if marks.array.size <= _MOST_DRAWN:
        yield from _grids(marks, width)
        scored = marks.scores is not None
        mark = (
            "where the score is negative"
            if scored
            else f"marked {'[0]' if marks.has_values else 'P'}"
        )
        yield f"{summary}, {mark}."
        if draws := marks.draws():
            yield (
                f"Play is drawn from {figure(draws)}, {'where it is 0' if scored else 'marked D'}."
            )
        yield from _about_genus(marks)
        if marks.has_values and marks.infinite and marks.infinite + FIRST in marks.array:
            yield "N marks a win with no finite nim-value."
        return
    yield f"{summary}. The table is too large to draw."
    if draws := marks.draws():
        yield f"Play is drawn from {figure(draws)}."
    if lost:
        which = f"first {_MOST_LISTED} " if lost > _MOST_LISTED else ""
        yield f"The {which}P-positions ({', '.join(marks.names)}):"
        yield from itertools.islice(p_lines(marks), _MOST_LISTED)


def p_lines(marks: Marks) -> Iterator[str]:
    """A line for each P-position, written as `solve` takes it."""
    return (" ".join(map(digits, point)) for point, _ in marks.labelled(only_p=True))


def _cell(mark: int, marks: Marks) -> str:
    if mark < FIRST:
        return ""
    if marks.has_values:
        return "[0]" if mark == FIRST else f"{marks.text(mark - FIRST)} "
    return marks.outcome(mark - FIRST).replace("N", ".")


def _genus_cell(mark: int, genus: str | None, tame: bool | None) -> str:
    return "" if mark < FIRST else f"{genus or ''}{_NATURES[tame]}"


def _about_genus(marks: Marks) -> Iterator[str]:
    kinds = set() if marks.tame is None else {*marks.tame[marks.array >= FIRST]}
    yield from ["All are tame."] * (kinds == {True})
    yield from ["A genus with w is wild, and the others are tame."] * (False in kinds)
    yield from ["? marks a genus that takes longer to find, which --genus allows."] * (
        None in kinds
    )


def _grids(marks: Marks, width: int) -> Iterator[str]:
    """The last two coordinates that vary make a grid; the others head one grid each."""
    varying = [axis for axis, span in enumerate(marks.ranges) if len(span) > 1]
    drawn = varying[-2:] or [len(marks.ranges) - 1]
    heads = [axis for axis in range(len(marks.ranges)) if axis not in drawn]
    pad = " " if marks.has_values else ""
    cells = np.frompyfunc(lambda mark: _cell(mark, marks), 1, 1)(marks.array)
    sheets = {"value" if marks.has_values else "outcome": cells}
    if marks.scores is not None:
        shown = np.frompyfunc(lambda mark, score: digits(int(score)) * (mark >= FIRST), 2, 1)
        sheets = {"score": shown(marks.array, marks.scores)}
    if marks.genus is not None and marks.tame is not None:
        sheets["genus"] = np.frompyfunc(_genus_cell, 3, 1)(marks.array, marks.genus, marks.tame)

    for places in itertools.product(*(range(len(marks.ranges[axis])) for axis in heads)):
        fixed = dict(zip(heads, places, strict=True))
        layer = tuple(fixed.get(a, slice(None)) for a in range(marks.array.ndim))
        if heads:
            if marks.array[layer].max() < FIRST:
                continue
            yield ", ".join(
                f"{marks.names[a]} = {digits(marks.ranges[a][i])}" for a, i in fixed.items()
            )
        corner = " \\ ".join(marks.names[axis] for axis in drawn)
        top = corner, [digits(number) + pad for number in marks.ranges[drawn[-1]]]
        named = [(name, sheet[layer].tolist()) for name, sheet in sheets.items()]
        if len(drawn) == 1:
            yield from _wrapped([top, *named], width)
            continue
        for _, rows in named:
            sides = map(digits, marks.ranges[drawn[0]])
            yield from _wrapped([top, *zip(sides, rows, strict=True)], width)


def _wrapped(rows: Sequence[tuple[str, list[str]]], width: int) -> Iterator[str]:
    """Labelled rows under the first of them, in as many blocks as the width calls for."""
    margin = max(len(label) for label, _ in rows)
    size = max(len(cell) for _, cells in rows for cell in cells) + 1
    count, fit = len(rows[0][1]), max(1, (width - margin - 2) // size)
    fit = count if count <= fit else fit - fit % 5 or fit
    for start in range(0, count, fit):
        for index, (label, cells) in enumerate(rows):
            block = "".join(cell.rjust(size) for cell in cells[start : start + fit])
            yield f"{label:>{margin}} |{block}".rstrip()
            if index == 0:
                yield "-" * (margin + 1) + "+" + "-" * len(block)
        yield ""
