"""Solvers for games of rays and windows, and for heaps with sliding takes."""

import contextlib
import functools
import itertools
import math
import operator
from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from grundy.engines import segments
from grundy.engines.arrays import Array
from grundy.engines.box import Box, Census, Point
from grundy.engines.native import Routine
from grundy.engines.oracle import Oracle
from grundy.errors import UndecidedError
from grundy.laws.intervals import Interval
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.arrays import evaluate
from grundy.logic.formulas import conjunction, disjunction, le, lt, negation
from grundy.logic.prover import Prover
from grundy.logic.term import Term
from grundy.model.convention import Play
from grundy.runtime.budget import Budget
from grundy.shortcuts.streams import Piece, census_of
from grundy.shortcuts.terms import BoxTerms

_PIECE = 1 << 17  # Keeps temporary arrays small.
_PROOF_STEPS = 1e6
"""For proving that no heap is at fault. After that, each heap is tried."""


class Sweep(Oracle):
    """Labels a box from the least position on."""

    def __init__(self, least: Point, play: Play, budget: Budget) -> None:
        self.least, self._play, self._budget = least, play, budget
        self.values = play is Play.VALUES
        self.corner: Point = least
        """How far a table should reach, once one is needed."""
        self._sizes: Point = (0,) * len(least)
        self._table: Array = np.zeros(0)

    @abstractmethod
    def steps(self, corner: Point) -> float: ...

    @abstractmethod
    def _top(self, sizes: Point) -> int: ...

    @abstractmethod
    def _rows(self, sizes: Point) -> Iterator[Array]:
        """Whole rows, or for one axis the pieces of its row."""

    @abstractmethod
    def _lines(self, position: Point) -> Iterator[tuple[Point, Point, int]]:
        """The options, as a first one, a step, and how many there are."""

    def sizes(self, corner: Point) -> Point:
        return tuple(max(x - low, 0) + 1 for x, low in zip(corner, self.least, strict=True))

    def top(self, corner: Point) -> int:
        """No label is larger."""
        return self._top(self.sizes(corner))

    def table_bytes(self, corner: Point) -> int:
        return math.prod(self.sizes(corner)) * np.min_scalar_type(self.top(corner)).itemsize

    def fits(self, corner: Point) -> bool:
        """Whether `label` can answer up to here."""
        return self.table_bytes(corner) < self._budget.room() / 2 and self.streams(corner)

    def streams(self, corner: Point) -> bool:
        """Whether `census` can."""
        return max(self.sizes(corner)) < 2**31

    def _fill(self, sizes: Point) -> Array:
        table, done = np.empty(math.prod(sizes), np.min_scalar_type(self._top(sizes))), 0
        for rows in self._rows(sizes):
            table[done : (done := done + rows.size)] = rows.ravel()
        return table.reshape(sizes)

    def _place(self, position: Point) -> Point:
        place = tuple(map(operator.sub, position, self.least))
        if any(map(operator.ge, place, self._sizes)):
            self.corner = tuple(map(max, self.corner, position))
            self._table = np.zeros(0)
            self._budget.reserve(self.table_bytes(self.corner), "The table")
            self._table, self._sizes = self._fill(sizes := self.sizes(self.corner)), sizes
        return place

    def label(self, *position: int) -> int:
        if not any(self.least):
            try:
                return int(self._table.item(position))
            except (IndexError, OverflowError, ValueError):
                pass
        place = self._place(position)
        return int(self._table.item(place))

    def _at(self, places: tuple[Array, ...]) -> Array:
        return self._table[places]

    def options(self, label: int, *position: int) -> Iterator[Point]:
        self._place(position)
        for first, step, count in self._lines(position):
            steps, starts = np.arange(count), map(operator.sub, first, self.least)
            found = self._at(tuple(x - d * steps for x, d in zip(starts, step, strict=True)))
            for k in np.flatnonzero(found == label).tolist():
                yield tuple(x - d * k for x, d in zip(first, step, strict=True))

    def _pieces(self, ranges: tuple[range, ...]) -> Iterator[Piece]:
        sizes, done = self.sizes(tuple(span.stop - 1 for span in ranges)), 0
        for rows in self._rows(sizes):
            row, column = divmod(done, sizes[-1])
            done += rows.size
            outer = np.unravel_index(np.arange(row, row + len(rows)), (1, *sizes[:-1]))[1:]
            heads = [place + low for place, low in zip(outer, self.least, strict=False)]
            inside = [(h >= r.start) & (h < r.stop) for h, r in zip(heads, ranges, strict=False)]
            kept = functools.reduce(operator.and_, inside, np.ones(len(rows), bool))
            first = self.least[-1] + column
            start = max(ranges[-1].start - first, 0)
            stop = max(min(ranges[-1].stop - first, rows.shape[1]), 0)
            if kept.any() and start < stop:
                columns = [*(head[kept, None] for head in heads), np.arange(start, stop) + first]
                yield columns, rows[kept, start:stop]

    def census(self, box: Box, keep: bool) -> Census:
        terms = BoxTerms.of(box)
        assert terms
        top = self.top(tuple(span[-1] for span in box.ranges)) if keep else None
        return census_of(self._pieces(terms.ranges), box, terms, top, self._budget)


class Rays(Sweep):
    def __init__(self, game: segments.Segments, play: Play, budget: Budget) -> None:
        super().__init__(game.least, play, budget)
        self._game = game

    @property
    def method(self) -> str:
        return f"a running set for each line ({self._game})"

    def streams(self, corner: Point) -> bool:
        sizes = self.sizes(corner)
        lines = math.prod(sizes[1:]) * sum(segment.step[0] + 1 for segment in self._game.segments)
        return super().streams(corner) and lines * self._top(sizes) / 16 < self._budget.room()

    def _top(self, sizes: Point) -> int:
        return self._game.top(sizes) if self._play is Play.VALUES else 1

    def steps(self, corner: Point) -> float:
        cells = min(math.prod(sizes := self.sizes(corner)), 10**30)
        return cells * len(self._game.segments) * (6 + min(self._top(sizes), 10**9) / 400) * 1e-3

    def _rows(self, sizes: Point) -> Iterator[Array]:
        misere = self._play is Play.MISERE
        return segments.labels(self._game, sizes, self._top(sizes), misere, self._budget)

    def _lines(self, position: Point) -> Iterator[tuple[Point, Point, int]]:
        room = [*map(operator.sub, position, self.least)]
        for segment in self._game.segments:
            yield (
                tuple(map(operator.sub, position, segment.offset)),
                segment.step,
                segment.reach(room),
            )


class RayBits(Rays):
    """Outcomes, at a bit for each position. `lost` streams them, with no table."""

    def __init__(self, game: segments.Segments, play: Play, budget: Budget) -> None:
        super().__init__(game, play, budget)
        self._near: dict[Point, list[Point]] = {}

    @property
    def method(self) -> str:
        return f"a bit for each line ({self._game})"

    def steps(self, corner: Point) -> float:
        *outer, length = self.sizes(corner)
        return min(math.prod(outer) * (length + 640), 10**30) * len(self._game.segments) * 8e-5

    def table_bytes(self, corner: Point) -> int:
        *outer, length = self.sizes(corner)
        return math.prod(outer) * (length + 63) // 8

    def _bits(self, sizes: Point) -> Iterator[Array]:
        return segments.lost_rows(self._game, sizes, self._play is Play.MISERE, self._budget)

    def _rows(self, sizes: Point) -> Iterator[Array]:
        for rows in self._bits(sizes):
            for piece in np.array_split(rows, min(32, len(rows))):
                bits = np.unpackbits(piece.view(np.uint8), 1, sizes[-1], "little")
                yield bits ^ 1

    def _fill(self, sizes: Point) -> Array:
        table, done = np.empty((math.prod(sizes[:-1]), -(-sizes[-1] // 64)), np.int64), 0
        for rows in self._bits(sizes):
            table[done : (done := done + len(rows))] = rows
        return table.reshape(*sizes[:-1], -1)

    def fits(self, corner: Point) -> bool:
        return self.streams(corner)

    def _streamed(self, position: Point) -> list[Point] | None:
        """With no room for a table: the P-positions among this one and its options."""
        if position in self._near or self._table.size or super().fits(self.corner):
            return self._near.get(position)
        found: list[Point] = []
        for columns, _ in self.lost(tuple(range(x + 1) for x in position)):
            takes = np.array(position)[:, None] - columns
            near = ~takes.any(axis=0)
            for segment in self._game.segments:
                beyond = takes - np.array(segment.offset)[:, None]
                step = np.array(segment.step)[:, None]
                count = beyond[step.argmax()] // max(step.max(), 1)
                within = (count >= 0) & (count < (segment.length or math.inf))
                near |= within & (beyond == count * step).all(axis=0)
            found += zip(*(column[near].tolist() for column in columns), strict=True)
        return self._near.setdefault(position, found)

    def options(self, label: int, *position: int) -> Iterator[Point]:
        near = self._streamed(position)
        return super().options(label, *position) if near is None else iter(near)

    def label(self, *position: int) -> int:
        if (near := self._streamed(position)) is not None:
            return int(position not in near)
        *outer, column = self._place(position)
        return int(~self._table.item(*outer, column >> 6) >> (column & 63) & 1)

    def _at(self, places: tuple[Array, ...]) -> Array:
        *outer, column = places
        return np.asarray(~self._table[*outer, column >> 6] >> (column & 63) & 1)

    def lost(self, ranges: tuple[range, ...]) -> Iterator[Piece]:
        """Just the P-positions, which are few where there are rays."""
        sizes, done = self.sizes(tuple(span.stop - 1 for span in ranges)), 0
        for rows in self._bits(sizes):
            for places in np.array_split(found := np.flatnonzero(rows), len(found) // 2**14 + 1):
                bits = np.unpackbits(rows.ravel()[places].view(np.uint8), bitorder="little")
                word, bit = np.divmod(np.flatnonzero(bits.view(bool)), 64)
                row, word = np.divmod(places[word], rows.shape[1])
                offsets = (*np.unravel_index(row + done, sizes[:-1]), 64 * word + bit)
                columns = [*map(operator.add, offsets, self.least)]
                inside = (
                    (c >= r.start) & (c < r.stop) for c, r in zip(columns, ranges, strict=True)
                )
                if (kept := functools.reduce(operator.and_, inside)).any():
                    yield [c[kept] for c in columns], np.zeros(np.count_nonzero(kept), np.uint8)
            done += len(rows)


class Sliding(Sweep):
    method = "sliding counts of the options' values"

    def __init__(
        self,
        symbolic: SymbolicGame,
        intervals: list[Interval],
        least: int,
        play: Play,
        budget: Budget,
    ) -> None:
        super().__init__((least,), play, budget)
        self._symbolic, self._intervals = symbolic, intervals

    def steps(self, corner: Point) -> float:
        size = min(self.sizes(corner)[0], 10**30)
        return size * (len(self._intervals) * 0.12 + self._top((size,)) * 3e-8)

    def _top(self, sizes: Point) -> int:
        return max(sizes[0] - 1, 1) if self._play is Play.VALUES else 1

    def streams(self, corner: Point) -> bool:
        """Not if a heap fails or leaves the game. Other engines know whether play gets there."""
        (size,), (least,) = self.sizes(corner), self.least
        if size > min(2**32, self._budget.room() / 8):
            return False
        failing = disjunction(*(clause.guard for clause in self._symbolic.failures))
        faults = [failing, negation(self._symbolic.domain)]
        for guard, low, high in self._intervals:
            outside = disjunction(lt(low, least), le(self._symbolic.position[0], high))
            faults.append(conjunction(guard, le(low, high), outside))
        fault = conjunction(le(least, self._symbolic.position[0]), disjunction(*faults))
        with contextlib.suppress(UndecidedError):
            if Prover(self._budget, False, _PROOF_STEPS).find(fault) is None:
                return True
        for first in range(least, least + size, _PIECE):
            self._budget.check()
            if self._column(fault, np.arange(first, min(first + _PIECE, least + size))).any():
                return False
        return True

    def _column(self, term: Term, heaps: Array) -> Array:
        return np.broadcast_to(
            evaluate(term, {self._symbolic.position[0].name: heaps}), heaps.shape
        )

    def _ends(self, heaps: Array) -> Array:
        """For each heap and interval, its start and stop as places in the table."""
        (least,), ends = self.least, np.zeros((len(heaps), len(self._intervals), 2), np.int64)
        for k, interval in enumerate(self._intervals):
            guard, low, high = (self._column(term, heaps) for term in interval)
            some = guard & (low <= high)
            ends[some, k, 0], ends[some, k, 1] = low[some] - least, high[some] + 1 - least
        return ends

    def _rows(self, sizes: Point) -> Iterator[Array]:
        (size,), top, count = sizes, self._top(sizes), len(self._intervals)
        self._budget.reserve(4 * size + top, "A table with its counts")
        table, kernel = np.zeros(size, np.uint32), Routine("slide", 4).require(self._budget)
        lengths = 2 * count, top + 2, top // 64 + 2, top // 4096 + 2
        state = [np.zeros(length, np.int64) for length in lengths]
        for first in range(0, size, _PIECE // count + 1):
            stop = min(first + _PIECE // count + 1, size)
            ends = self._ends(np.arange(first, stop) + self.least[0])
            # Intervals that jump about cost as much as their moves, so calls are cut by that.
            work = np.abs(np.diff(ends, axis=0, prepend=ends[:1])).sum(axis=(1, 2)).cumsum() >> 24
            cuts = [0, *(np.flatnonzero(np.diff(work)) + 1).tolist(), stop - first]
            for low, high in itertools.pairwise(cuts):
                self._budget.report("Sweeping", first + low, size)
                arguments = first + low, first + high, count, ends[low:], *state
                kernel(table, *arguments, top, int(self._play is Play.MISERE))
            yield table[None, first:stop]

    def _lines(self, position: Point) -> Iterator[tuple[Point, Point, int]]:
        for start, stop in self._ends(np.array(position))[0].tolist():
            yield (self.least[0] + stop - 1,), (1,), stop - start
