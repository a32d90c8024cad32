"""A table as a file: CSV, NumPy's .npy, or an OEIS b-file."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np

from grundy.errors import InputError
from grundy.results.marks import PIECE, Marks
from grundy.runtime.storage import require_place, writing
from grundy.words import digits

_FORMATS = {".csv": "csv", ".npy": "npy", ".txt": "b-file", ".b": "b-file"}


def format_of(path: Path, ranges: Sequence[range]) -> str:
    """The format that a path asks for. This refuses what can be refused before any work."""
    if (name := _FORMATS.get(path.suffix.lower())) is None:
        raise InputError(
            f"Cannot tell the format of {path}: end it in .csv, .npy or .txt (b-file)."
        )
    if name == "b-file" and sum(span.stop - span.start > 1 for span in ranges) > 1:
        raise InputError("A b-file holds one sequence, so only one coordinate may vary.")
    require_place(path)
    return name


def save(marks: Marks, path: Path, only_p: bool) -> None:
    name = format_of(path, marks.ranges)
    with writing(path) as file:
        if name == "npy":
            _write_npy(marks, file, only_p)
        else:
            _write_lines(file, (_csv if name == "csv" else _b_file)(marks, only_p))


def _write_lines(file: BinaryIO, lines: Iterable[str]) -> None:
    lines = iter(lines)
    while batch := list(itertools.islice(lines, PIECE)):
        file.write(("\n".join(batch) + "\n").encode())


def _csv(marks: Marks, only_p: bool) -> Iterator[str]:
    # Names are identifiers and no cell holds a comma or starts a formula, so nothing is quoted.
    more = [] if marks.genus is None else ["genus", "tame"]
    figure = ["value"] * marks.has_values + ["score"] * (marks.scores is not None)
    yield ",".join([*marks.names, *figure, "outcome", *more])
    for point, label in marks.labelled(only_p):
        value = ["" if marks.value(label) is None else digits(label)] * marks.has_values
        value += [] if marks.scores is None else [digits(marks.score(point))]
        if marks.genus is not None and marks.tame is not None:
            at = tuple(x - span.start for x, span in zip(point, marks.ranges, strict=True))
            more = [marks.genus[at] or "", {True: "yes", False: "no", None: ""}[marks.tame[at]]]
        yield ",".join([*map(digits, point), *value, marks.outcome(label), *more])


def _b_file(marks: Marks, only_p: bool) -> Iterator[str]:
    axis = max(range(len(marks.ranges)), key=lambda axis: len(marks.ranges[axis]))
    expected = None
    for index, (point, label) in enumerate(marks.labelled(only_p), 1):
        if only_p:
            yield f"{index} {digits(point[axis])}"
            continue
        if expected not in (None, point[axis]):
            raise InputError(f"A b-file has no gaps, but {expected} is not in the table.")
        expected = point[axis] + 1
        if marks.scores is not None:
            yield f"{digits(point[axis])} {digits(marks.score(point))}"
            continue
        if marks.outcome(label) == "D" or (marks.has_values and marks.value(label) is None):
            raise InputError(f"A b-file holds numbers, but {point[axis]} has no finite value.")
        yield f"{digits(point[axis])} {digits(label) if marks.has_values else min(label, 1)}"


def _write_npy(marks: Marks, file: BinaryIO, only_p: bool) -> None:
    if only_p:
        if any(max(-span.start, span.stop) > 2**63 for span in marks.ranges):
            raise InputError("The coordinates do not fit in 64 bits. Use a .csv file.")
        points = (point for point, _ in marks.labelled(only_p=True))
        rows = np.fromiter(points, np.dtype((np.int64, (len(marks.ranges),))))
        kind, shape, pieces = rows.dtype, rows.shape, iter([rows])
    else:
        kind, shape, pieces = marks.signed_type(), marks.array.shape, marks.signed_pieces()
    # Not by `np.save`, which cannot write to a pipe.
    header = {"descr": kind.str, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    for piece in pieces:
        file.write(piece.tobytes())
