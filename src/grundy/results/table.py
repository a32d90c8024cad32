"""The answer to `table`."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.engines.box import FIRST, Point
from grundy.model.displayed import Displayed
from grundy.model.game import Game
from grundy.results import table_files, table_text
from grundy.results.marks import Marks
from grundy.results.status import Status, caveats
from grundy.words import full_repr


@dataclass(frozen=True, eq=False)
class Table(Displayed):
    """The nim-values or outcomes of a box of positions."""

    names: tuple[str, ...]
    ranges: tuple[range, ...]
    misere: bool
    method: str
    _marks: Marks = field(repr=False)
    _game: Game = field(repr=False)
    notes: tuple[str, ...] = field(default=(), repr=False)
    """What kept the work off the compiled path."""
    status: Status = None

    @property
    def values(self) -> list[Any] | None:
        """Lists nested in coordinate order, with None for no finite value; or just None."""
        return _nested(self._marks.array, self._marks.value) if self._marks.has_values else None

    @property
    def outcomes(self) -> list[Any]:
        """As `values`, with "N" where the player to move wins, "P" or, for a draw, "D"."""
        return _nested(self._marks.array, self._marks.outcome)

    @property
    def scores(self) -> list[Any] | None:
        """In a game for points: as `values`, with the score of the player to move."""
        if (scores := self._marks.scores) is None:
            return None
        return [*np.where(self._marks.array >= FIRST, scores.astype(object), None).tolist()]  # type: ignore[call-overload]

    @property
    def genus(self) -> list[Any] | None:
        """Under misère play: as `values`, with symbols such as "4^146" where they were found."""
        return None if self._marks.genus is None else [*self._marks.genus.tolist()]

    @property
    def tame(self) -> list[Any] | None:
        """As `genus`, with True for a tame position and False for a wild one."""
        return None if self._marks.tame is None else [*self._marks.tame.tolist()]

    def p_positions(self) -> Iterator[Point]:
        """The coordinates of each position from which the player to move loses, in order."""
        return (point for point, _ in self._marks.labelled(only_p=True))

    def to_numpy(self) -> NDArray[np.signedinteger[Any]]:
        """The values, or else 0 for P and 1 for N, with -1 outside the game.

        A draw is -2, and a win with no finite value is -3.
        """
        return self._marks.signed()

    def save(self, path: str | os.PathLike[str], *, only_p: bool = False) -> None:
        """Write a .csv, a NumPy .npy, or an OEIS b-file (.txt), as the path's ending says."""
        table_files.save(self._marks, Path(path), only_p)

    __repr__ = full_repr

    def __str__(self) -> str:
        grid = table_text.lines(self._marks, self.misere)
        return "\n".join([*grid, *caveats(self.status, self.method, self.notes)])


def _nested(marks: NDArray[Any], show: Callable[[int], object]) -> list[Any]:
    if marks.ndim > 1:
        return [_nested(row, show) for row in marks]
    return [show(mark - FIRST) if mark >= FIRST else None for mark in marks.tolist()]
