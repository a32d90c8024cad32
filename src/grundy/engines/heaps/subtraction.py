"""Games that never split a heap."""

from collections.abc import Callable

import numpy as np

from grundy.engines.heaps.column import CYCLES_A_STEP, Column
from grundy.engines.heaps.layout import Layout, words
from grundy.engines.heaps.space import Space
from grundy.engines.native import Routine
from grundy.model.code import TAKE, Code, Way
from grundy.runtime.budget import Budget
from grundy.words import runs

_STEPS_A_CALL = 40_000  # Keeps Ctrl-C prompt, as the next does.
_BYTES_A_CALL = 400_000_000
MOST_BOUND = 2048
FIRST_HEAP = 64


def fits_runs(code: Code) -> bool:
    return code.most_parts < 2 and len(code.tail) < 2


def fits_planes(code: Code) -> bool:
    return not code.tail and all(digit == TAKE for _, digit in code.digits)


def _takes(code: Code, column: Column) -> list[int]:
    """Those that count soon. An endless code's are one run, so a few stand for all."""
    last = code.tail_start + 1 if code.tail else 2 * column.size + FIRST_HEAP
    return [take for take, digit in code.takes(last) if Way(1) in digit]


class Runs:
    """Counts the options of each value. A run of takes gains one option a heap, and loses one."""

    method = "sliding counts"

    def __init__(self, code: Code, column: Column, misere: bool) -> None:
        self._code, self._column, self._misere = code, column, misere
        self._horizon = 0

    def _plan(self, horizon: int) -> None:
        takes = [*self._code.takes(horizon)]
        self._runs = [(run[0], run[-1] + 1) for run in runs(t for t, d in takes if Way(1) in d)]
        self._clearing = {take for take, digit in takes if Way(0) in digit}
        column, self._horizon = self._column, horizon
        counts = np.zeros(column.top + 3, np.int64)
        for low, high in self._runs:  # The options of the last settled heap.
            found = np.bincount(
                column.cells[max(column.size - high, 1) : max(column.size - low, 1)].astype(np.intp)
            )
            counts[: len(found)] += found
        self._counts = counts.tolist()
        self._least = 1
        """No lower value is missing, except perhaps 0, which leaving nothing has too."""

    def steps_a_heap(self) -> float:
        count = sum(1 for _ in runs(_takes(self._code, self._column)))
        return (1500 + 700 * count) / CYCLES_A_STEP

    def advance(self, stop: int, pause: Callable[[], None]) -> None:
        column = self._column
        if column.size >= self._horizon:
            self._plan(2 * column.size + 64)
        stop = min(stop, self._horizon, column.size + 1 + _STEPS_A_CALL // (len(self._runs) + 2))
        counts, least, label = self._counts, self._least, column.cells.item
        for heap in range(column.size, stop):
            for low, high in self._runs:
                if low >= heap:
                    break
                counts[label(heap - low)] += 1
                if high < heap:
                    counts[lost := label(heap - high)] -= 1
                    if 0 < lost < least and not counts[lost]:
                        least = lost
            while counts[least]:
                least += 1
            clears = heap in self._clearing
            if self._misere:
                value = int(bool(counts[0]) or not (counts[1] or clears))
            else:
                value = least if counts[0] or clears else 0
            if value > column.top:
                counts += [0] * (value + 2 - len(counts))
                column.admit(value)
                label = column.cells.item
            column.put(value)
        self._least = least


class Planes:
    """Sets of options as bits, for 256 heaps at once: `propose`, with every value common."""

    method = "bit planes"

    def __init__(self, code: Code, column: Column, budget: Budget) -> None:
        self._code, self._column, self._budget = code, column, budget
        self._horizon = self._top = self._run = 0

    def steps_a_heap(self) -> float:
        takes = len(_takes(self._code, self._column))
        return (30 + takes * (1 + self._column.top / 8) / 20) / CYCLES_A_STEP

    def advance(self, stop: int, pause: Callable[[], None]) -> None:
        column = self._column
        if column.size >= self._horizon:
            self._horizon, self._top = column.size * 5 // 4, max(self._top, column.top)
            column.admit(self._top)
            takes = words(take for take, _ in self._code.takes(self._horizon))
            self._layout = Layout(Space(0), self._top, takes, 0 * takes, takes[:0], takes[:0])
            self._run = min(
                self._layout.run, 256 + _BYTES_A_CALL // ((len(takes) + 1) * (self._top // 8 + 2))
            )
        stop = min(stop, self._horizon, column.size + self._run)
        kernel = Routine("propose", column.cells.itemsize).load(self._budget)
        column.settle(
            kernel(column.cells, column.size, column.size, stop, 0, *self._layout.arguments)
        )
        if column.size < stop:
            self._horizon, self._top = 0, column.top + 1
