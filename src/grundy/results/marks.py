"""The contents of a table, read a piece at a time so that nothing needs a second copy."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.engines.box import FIRST, Point
from grundy.errors import InputError
from grundy.model.convention import Outcome, outcome_of
from grundy.words import digits

PIECE = 2**16


@dataclass(frozen=True, eq=False)
class Marks:
    names: tuple[str, ...]
    ranges: tuple[range, ...]
    array: NDArray[Any]
    has_values: bool
    infinite: int | None = None
    """As in a `Census`."""
    genus: NDArray[Any] | None = None
    """Of the same shape, with a symbol or None in each cell."""
    tame: NDArray[Any] | None = None
    scores: NDArray[Any] | None = None
    player: str | None = None
    """The name of the one to move."""

    def score(self, point: Point) -> int:
        assert self.scores is not None
        return int(self.scores[tuple(x - r.start for x, r in zip(point, self.ranges, strict=True))])

    def outcome(self, label: int) -> Outcome:
        return "D" if self.infinite and label > self.infinite else outcome_of(label)

    def value(self, label: int) -> int | None:
        return label if self.has_values and not (self.infinite and label >= self.infinite) else None

    def text(self, label: int) -> str:
        """The value, or else the outcome."""
        return self.outcome(label) if self.value(label) is None else digits(label)

    def top(self) -> int:
        """The largest value."""
        return self.infinite - 1 if self.infinite else max(int(self.array.max()) - FIRST, 0)

    def draws(self) -> int:
        return int((self.array > self.infinite + FIRST).sum()) if self.infinite else 0

    def pieces(self) -> Iterator[tuple[int, NDArray[Any]]]:
        """Runs of marks in lexicographic order, each with the place where it starts."""
        flat = self.array.reshape(-1) if self.array.flags.c_contiguous else self.array.flat
        return ((start, flat[start : start + PIECE]) for start in range(0, self.array.size, PIECE))

    def labelled(self, only_p: bool = False) -> Iterator[tuple[Point, int]]:
        """Each position with its label."""
        for start, piece in self.pieces():
            (places,) = np.nonzero(piece == FIRST if only_p else piece >= FIRST)
            offsets = np.unravel_index(places + start, self.array.shape)
            axes = (
                map(r.__getitem__, o.tolist()) for r, o in zip(self.ranges, offsets, strict=True)
            )
            yield from zip(zip(*axes, strict=True), (piece[places] - FIRST).tolist(), strict=True)

    def tally(self) -> tuple[int, int]:
        """How many P-positions there are, and how many positions."""
        counts = [((p == FIRST).sum(), (p >= FIRST).sum()) for _, p in self.pieces()]
        return sum(int(lost) for lost, _ in counts), sum(int(total) for _, total in counts)

    def signed_type(self) -> np.dtype[Any]:
        """The narrowest type for the labels and the negative codes."""
        top = self.top() if self.has_values else 1
        if top >= 2**63:
            raise InputError("The values do not fit in 64 bits, as NumPy needs. Use a .csv file.")
        return np.min_scalar_type(-top - 1)

    def signed_pieces(self) -> Iterator[NDArray[Any]]:
        kind = self.signed_type()
        for _, piece in self.pieces():
            labels = np.maximum(piece, FIRST) - FIRST
            labels = (labels if self.has_values else labels > 0).astype(kind)
            labels[piece < FIRST] = -1
            if self.infinite:
                labels[piece == self.infinite + FIRST] = -3 if self.has_values else 1
                labels[piece > self.infinite + FIRST] = -2
            yield labels

    def signed(self) -> NDArray[Any]:
        return np.concatenate([*self.signed_pieces()]).reshape(self.array.shape)
