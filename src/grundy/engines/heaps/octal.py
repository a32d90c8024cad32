"""Finite codes that leave at most two heaps: by a sparse space, or else quadratically."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.heaps.column import CYCLES_A_STEP, Column
from grundy.engines.heaps.layout import AHEAD, ALONE, CHECK, GUESS, Takes
from grundy.engines.heaps.space import Space, Tally
from grundy.engines.heaps.sparse import Sparse, cycles_a_heap
from grundy.engines.native import Routine
from grundy.model.code import ANY, DISTINCT, Code
from grundy.runtime.budget import Budget, cores

_CALL_CYCLES, _SHARED_CYCLES = 100_000_000, 12_000  # For Ctrl-C; and a heap worth sharing.
_NO_GUESSES = np.zeros(0, np.int64)
_RESTART_CYCLES = 3_000_000
"""What a rare heap costs the sparse method when it turns up."""
_MOST_SPARSE_BOUND = 4096  # The window grows with the values.
MOST_BOUND = 1 << 15


def first_heap(code: Code) -> int | None:
    """From where the kernels can take a code, if at all."""
    fits = code.most_parts == 2 and all(way.rule in (ANY, DISTINCT) for way in code.ways)
    return 2 * code.largest_take + 512 if fits and not code.endless else None


class Octal:
    def __init__(self, code: Code, column: Column, budget: Budget) -> None:
        self._column, self._budget, self._takes = column, budget, Takes(code)
        self._tally = Tally(code, column)
        self.sparse: Sparse | None = None
        self._review_at = self._patience = 0
        """When to choose again: at a heap in the quadratic method, or after so many rare ones."""
        self._sharing = True
        """False, until the next choice, once too many guesses of the two threads have failed."""

    @property
    def method(self) -> str:
        return "sparse-space kernel" if self.sparse else "quadratic kernel"

    def advance(self, stop: int, pause: Callable[[], None]) -> None:
        column = self._column
        if self.sparse is None and column.size >= self._review_at:
            self._review()
        if self.sparse is None:
            stop = min(stop, column.size + 1 + int(_CALL_CYCLES / self._cycles()))
            if self._sharing and self._cycles() > _SHARED_CYCLES and cores() > 1:
                self._in_two_threads(stop)
            else:
                self._quadratic(stop)
        elif not self.sparse.advance(stop, pause):
            self._quadratic(column.size + 1)
            self._patience -= 1
            if self._patience < 0 or column.bound > self.sparse.bound:
                self.sparse, self._review_at = None, 0
            else:
                self.sparse.catch_up()

    def _marked(self) -> int:
        """How many splits of each take are best marked one by one."""
        return (8 * self._column.top + self._column.size // 32) // len(self._takes.splitting)

    def _cycles(self) -> float:
        """What the quadratic method spends on a heap, roughly."""
        return 300 + len(self._takes.splitting) * (2 * self._marked() + self._column.size / 10)

    def _best(self) -> tuple[float, Space | None, Array]:
        """The cycles a heap of the better method; and its space and rare heaps, if it is sparse."""
        column, (space, count) = self._column, self._tally.best()
        cycles, quadratic = cycles_a_heap(column, count), self._cycles()
        if column.bound <= _MOST_SPARSE_BOUND and 8 * count <= column.size and cycles <= quadratic:
            if self.sparse and self.sparse.space == space and len(self.sparse.rare) == count:
                rare = self.sparse.rare
            else:
                rare = space.rare_heaps(column)
            recent = np.count_nonzero(rare > column.size * 0.75) / (column.size / 4)
            if (cycles := cycles + recent * _RESTART_CYCLES) < quadratic:
                return cycles, space, rare
        return quadratic, None, _NO_GUESSES

    def steps_a_heap(self) -> float:
        return self._best()[0] / CYCLES_A_STEP

    def has_space(self) -> bool:
        return self._column.size > 1 and self._best()[1] is not None

    def _review(self) -> None:
        column = self._column
        self._review_at, self._sharing = column.size + column.size // 4, True
        _, space, rare = self._best()
        if space:
            self.sparse = Sparse(column, self._takes, space, rare, self._budget)
            self._patience = max(8, len(rare) // 10)

    def _call(self, start: int, stop: int, mode: int, guesses: Array) -> Callable[[], int]:
        column, bound = self._column, self._column.bound
        kernel = Routine("quadratic", column.cells.itemsize).load(self._budget)
        arguments = start, stop, bound, self._marked(), *self._takes.arguments
        scratch = np.zeros(bound + 128, np.uint8), np.zeros(8, np.int64)
        return partial(kernel, column.cells, *arguments, *scratch, mode, guesses)

    def _quadratic(self, stop: int, mode: int = ALONE, guesses: Array = _NO_GUESSES) -> None:
        column, bound = self._column, self._column.bound
        column.settle(self._call(column.size, stop, mode, guesses)())
        if column.size < stop:
            column.put(bound)

    def _in_two_threads(self, stop: int) -> None:
        column = self._column
        guesses = np.zeros(AHEAD, np.int64)
        first = self._column.size
        missed = 0
        with ThreadPoolExecutor(1, "grundy kernel") as helper:
            while column.size < stop:
                start, end = column.size, min(column.size + AHEAD, stop)
                half = (end - start) // 2
                other = helper.submit(self._call(start + half, end, GUESS, guesses[half:]))
                self._call(start, start + half, GUESS, guesses)()
                other.result()
                self._quadratic(end, CHECK, guesses)
                missed += int(np.count_nonzero(guesses[: end - start] < 0))
        self._sharing = missed < 8 + 0.4 * (column.size - first)
