"""Chomp, by a table of all the staircases within a given one. Their ranks index it."""

import itertools
import operator
from collections.abc import Iterator, Sequence

import numpy as np

from grundy.engines.heaps.checkpoint import ColumnCheckpoint
from grundy.engines.heaps.column import Column
from grundy.engines.native import Loop, zeros
from grundy.engines.oracle import Oracle
from grundy.errors import InputError
from grundy.model.game import Game
from grundy.model.options import Option
from grundy.runtime.budget import Budget
from grundy.runtime.checkpoint import Place

_BITES_A_CALL = 20_000_000  # Keeps Ctrl-C prompt.


def _transposed(rows: Sequence[int]) -> list[int]:
    return [sum(length > column for length in rows) for column in range(rows[0])]


class _Staircases:
    def __init__(self, bound: Sequence[int], budget: Budget) -> None:
        self.bound, self.column, self._budget = bound, Column(budget), budget
        self._weights: list[list[int]] = []
        # For each length of a row, the ways to choose that row shorter, and those above it.
        shorter, ways = [0] * (bound[0] + 2), [1] * (bound[0] + 1)
        for length in bound:
            above, shorter = shorter, [0, *itertools.accumulate(ways[: length + 1])]
            self._weights.append([*map(operator.sub, shorter[:-1], above)])
            ways = [shorter[-1] - before for before in shorter]
        self.size = shorter[-1]
        self.column.admit(sum(bound) - 1)
        budget.reserve_table(self.size, self.column.cells.itemsize)

    def holds(self, rows: Sequence[int]) -> bool:
        return len(rows) <= len(self.bound) and all(map(operator.le, rows, self.bound))

    def value(self, rows: Sequence[int]) -> int:
        return int(self.column.cells[sum(map(operator.getitem, self._weights, rows))])

    def _unranked(self, rank: int) -> list[int]:
        rows = [0] * (len(self.bound) + 1)
        for i in reversed(range(len(self.bound))):
            # The first staircase with this row has all the rows above it as long.
            sums = [sum(column) for column in zip(*self._weights[: i + 1], strict=False)]
            rows[i] = max(x for x in range(rows[i + 1], self.bound[i] + 1) if sums[x] <= rank)
            rank -= self._weights[i][rows[i]]
        return rows

    def fill(self, checkpoint: ColumnCheckpoint | None) -> None:
        column, bound, squares = self.column, self.bound, sum(self.bound)
        if checkpoint:
            checkpoint.load(column)
        column.reserve(self.size)
        column.settle(max(column.size, 1))
        if column.size >= self.size:
            return
        weights = np.zeros((len(bound), bound[0] + 1), np.int64)
        for row, counts in zip(weights, self._weights, strict=True):
            row[: len(counts)] = counts
        state = np.array(bound), weights.ravel(), np.array(self._unranked(column.size))
        scratch = zeros(3, squares + 1)
        run = Loop("staircases", column.cells.itemsize).ready(self._budget, self.size * squares)
        while column.size < self.size:
            stop = min(self.size, column.size + _BITES_A_CALL // squares)
            column.settle(run(column.cells, column.size, stop, len(bound), *state, *scratch))
            if checkpoint:
                checkpoint.save_if_due(column)
            self._budget.report("Filling the table", stop, self.size)


class StaircaseOracle(Oracle):
    method = "table of staircases"

    def __init__(self, game: Game, budget: Budget, path: Place = None) -> None:
        self._game, self._budget, self._path = game, budget, path
        self._tables: list[_Staircases] = []
        self._saved: tuple[ColumnCheckpoint, Column] | None = None
        if path is not None:
            self.checkpoint = ColumnCheckpoint(path, game.name, {})

    def label(self, *position: str) -> int:
        rows = [*map(int, position[0].split("/"))]
        for table in self._tables:
            if table.holds(rows):
                return table.value(rows)
            if table.holds(turned := _transposed(rows)):
                return table.value(turned)
        rows = rows if len(rows) <= rows[0] else _transposed(rows)
        table, checkpoint = _Staircases(rows, self._budget), None
        if self._path is not None:
            if self._saved:
                raise InputError("A checkpoint holds one bar of Chomp, and this sum has several.")
            name = f"chomp {'/'.join(map(str, rows))}"
            checkpoint = self.checkpoint = ColumnCheckpoint(self._path, name, {"staircase": rows})
            self._saved = checkpoint, table.column
        table.fill(checkpoint)
        self._tables = [*(other for other in self._tables if not table.holds(other.bound)), table]
        return table.value(rows)

    def options(self, label: int, *position: str) -> Iterator[Option]:
        self.label(*position)
        return ((left,) for left in self._game.rules(*position) if self.label(left) == label)

    def save(self) -> None:
        if self._saved:
            self._saved[0].save(self._saved[1])
