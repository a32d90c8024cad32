"""A kernel with the memory that it works on: the table, the stack, and its other state."""

import itertools
from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from grundy.engines.box import FIRST, Point
from grundy.engines.compiled import machine, slots
from grundy.engines.compiled.grid import CellGrid, HashedGrid, OrderedGrid
from grundy.engines.compiled.machine import UnsuitableError
from grundy.engines.compiled.plan import Plan
from grundy.engines.compiled.program import Program
from grundy.model.convention import Play
from grundy.runtime.budget import Budget

NEVER = 2**62
FUEL_A_STEP = 400
"""A unit of a kernel's fuel is about one move."""
_SMALL_STACK = 4096
"""Cells that the stack holds at first."""
_FIRST_BITS = 16
"""Of the number of slots in a new hash table."""
_FUEL, _MOST_FUEL = 2**21, 2**28
"""For a call of the kernel, so that Ctrl-C is prompt; and for one position that needs more."""
_FREE_FUEL = 2**24
"""Not counted, like the search in Python that a cached kernel cuts short."""


def width_for(program: Program) -> int:
    """The bytes of a cell in a new dense table."""
    return 8 if program.play is Play.SCORES else 1


class Linked:
    """A program as the source of a kernel. LLVM's builder is imported only to make one."""

    by_numba = False

    def __init__(self, program: Program) -> None:
        self._program, self.digest = program, program.digest

    def build(self) -> tuple[str, str]:
        from grundy.engines.compiled.linking import build

        return build(self._program)


class Workspace:
    def __init__(
        self, program: Program, plan: Plan, ranges: tuple[range, ...], budget: Budget
    ) -> None:
        self.program, self._plan, self._budget = program, plan, budget
        self._width = width_for(program)
        self.grid = self._new_grid(ranges, _FIRST_BITS)
        self._kernel = machine.load(Linked(program), budget)
        self._axes = len(ranges)
        self._array = np.zeros(slots.run(slots.RUNS, self._axes), np.int64)
        self._address = self._array.ctypes.data
        self.state = self._array.data.cast("B").cast("q")
        self._constants = np.fromiter(itertools.chain(*program.tables), np.int64)
        self.state[slots.CONSTANTS] = self._constants.ctypes.data
        self.state[slots.PATIENCE] = NEVER
        self._fuel, self._free = _FUEL, _FREE_FUEL
        self._counts = np.zeros(0, np.int64)
        self._allow_marks(FIRST + 127 if program.wide else slots.NARROW_TOP)
        if program.play is Play.SCORES:
            self.state[slots.TOP] = slots.SCORE_TOP
        self.state[slots.FREE] = self._allowed()
        self._stack = np.zeros(0, np.int64)
        self.resize_stack(_SMALL_STACK)
        self.aim(ranges, slots.ASKED)

    def _new_grid(self, ranges: tuple[range, ...], bits: int) -> CellGrid:
        if self.program.hashed:
            return HashedGrid(ranges, self._plan.order, bits, self._budget)
        kind = OrderedGrid if self.program.ordered else CellGrid
        return kind(ranges, self._plan.order, self._width, self._budget)

    def _allowed(self) -> int:
        """Entries of a hash table. At five eighths full, a search for one is still short."""
        return 5 * len(self.grid.entries) // 8 if isinstance(self.grid, HashedGrid) else 0

    def _set_run(self, which: int, values: list[int]) -> None:
        start = slots.run(which, self._axes)
        self._array[start : start + self._axes] = values

    def call(self) -> int:
        """Run the kernel for a moment. `STUCK` also means that one position takes too long."""
        state = self.state
        before = state[slots.LEFT], state[slots.DEPTH], state[slots.DESCENDED]
        state[slots.FUEL] = self._fuel
        if isinstance(grid := self.grid, HashedGrid):
            state[slots.FREE], grid.written = state[slots.FREE] - grid.written, 0
        code: int = self._kernel.call(self._address)
        burnt = self._fuel - max(state[slots.FUEL], 0)
        self._budget.spend(max(burnt - self._free, 0) / FUEL_A_STEP)
        self._free = max(self._free - burnt, 0)
        after = state[slots.LEFT], state[slots.DEPTH], state[slots.DESCENDED]
        if code != slots.PAUSED or before != after:
            self._fuel = min(self._fuel, _MOST_FUEL // 8)
        elif self._fuel < _MOST_FUEL:
            self._fuel *= 2
        else:
            return slots.STUCK
        return code

    # The sweep

    def aim(self, ranges: tuple[range, ...], mode: int) -> None:
        """Put the cursor at the start of a box within the table."""
        steps, inner_first = self._plan.steps, self._plan.order[::-1]
        ends = [(r[0], r[-1])[::step] for r, step in zip(ranges, steps, strict=True)]
        self._set_run(slots.AXIS, list(inner_first))
        self._set_run(slots.BEGIN, [ends[axis][0] for axis in inner_first])
        self._set_run(slots.END, [ends[axis][1] for axis in inner_first])
        self._set_run(slots.STEP, [steps[axis] for axis in inner_first])
        self._set_run(slots.CURSOR, [begin for begin, _ in ends])
        self.state[slots.LEFT] = int(np.prod([len(span) for span in ranges]))
        self.state[slots.MODE] = mode
        self._describe_grid()

    def cursor(self) -> Point:
        start = slots.run(slots.CURSOR, self._axes)
        return tuple(self.state[start : start + self._axes])

    def save_sweep(self) -> NDArray[np.int64]:
        return self._array.copy()

    def resume_sweep(self, saved: NDArray[np.int64]) -> None:
        for part in (slots.LEFT, slots.MODE, slice(slots.run(slots.CURSOR, self._axes), None)):
            self._array[part] = saved[part]
        self._describe_grid()

    def take_counts(self) -> Counter[int]:
        """How many points of each label the kernel has counted since the last time."""
        (marks,) = self._counts.nonzero()
        counts = dict(zip((marks - FIRST).tolist(), self._counts[marks].tolist(), strict=True))
        self._counts[marks] = 0
        return Counter(counts)

    # The table

    def _describe_grid(self) -> None:
        grid, state = self.grid, self.state
        state[slots.TABLE], state[slots.WIDTH] = grid.address, grid.width
        state[slots.MASK] = 256 ** min(grid.width, 4) - 1
        if isinstance(grid, HashedGrid):
            state[slots.LAST_SLOT], state[slots.SHIFT] = 2**grid.bits - 1, 64 - grid.bits
        state[slots.CELL] = grid.find(self.cursor()) or 0
        self._set_run(slots.LOW, [span.start for span in grid.ranges])
        self._set_run(slots.SIZE, [len(span) for span in grid.ranges])
        self._set_run(slots.STRIDE, grid.strides)

    def move_to(self, ranges: tuple[range, ...], more_bits: int = 0) -> None:
        """Change to a larger table. If its cells differ, the search starts again at the cursor."""
        old, state = self.grid, self.state
        grid = self._new_grid(ranges, getattr(old, "bits", 0) + more_bits)
        if not more_bits:
            self.abandon_stack()
        self.grid = grid
        self._describe_grid()
        if isinstance(old, HashedGrid) and isinstance(grid, HashedGrid):
            old.rekey(grid, self._budget)
            state[slots.OLD], state[slots.OLD_SLOTS] = old.address, len(old.entries)
            state[slots.FREE] = self._allowed()
            self._kernel.call(self._address)
            state[slots.OLD] = 0
        else:
            grid.copy_from(old, self._budget)

    def change_kind(self, ranges: tuple[range, ...]) -> None:
        """From a dense table to a hashed one, or back. The marks are found again."""
        self.program = replace(self.program, hashed=not self.program.hashed)
        self.grid = self._new_grid(ranges, _FIRST_BITS)
        self._kernel = machine.load(Linked(self.program), self._budget)
        self.state[slots.DEPTH], self.state[slots.FREE] = 0, self._allowed()
        self.resize_stack(_SMALL_STACK)
        self._describe_grid()

    @property
    def dense_bytes(self) -> int:
        """For each cell."""
        return self._width

    def widen(self) -> None:
        """Make room for larger marks."""
        top = self.state[slots.TOP]
        if self.program.play is Play.SCORES:
            raise UnsuitableError("a score is beyond 60 bits")
        if not self.program.wide:
            self.program = replace(self.program, wide=True)
            self._kernel = machine.load(Linked(self.program), self._budget)
        if top == 256**self._width - 1:
            if self._width == 4:
                raise UnsuitableError("a nim-value is beyond 32 bits")
            self._width *= 2
            if not self.program.hashed:
                self.move_to(self.grid.ranges)
        self._allow_marks(min(2 * top, 256**self._width - 1))

    def _allow_marks(self, top: int) -> None:
        self._budget.reserve(10 * top, "A count of each nim-value")
        self._counts = np.pad(self._counts, (0, top + 1 - len(self._counts)))
        # A nim-sum is less than twice its largest term, and the mex reads eight bytes at a time.
        self._seen = np.zeros(2 * top + 16, np.uint8)
        state = self.state
        state[slots.TOP], state[slots.COUNTS] = top, self._counts.ctypes.data
        state[slots.SEEN], state[slots.SEEN_SIZE] = self._seen.ctypes.data, len(self._seen)

    # The stack

    def stack(self) -> NDArray[np.int64]:
        return self._stack[: self.state[slots.DEPTH]]

    def path(self) -> NDArray[np.int64]:
        """The open cells, from the first to the deepest."""
        stack = self.stack()
        opened = stack[self.grid.marks_at(stack) == slots.OPEN][::-1]
        # A cell that was pushed twice was opened from its higher place.
        highest = np.sort(np.unique(opened, return_index=True)[1])
        return np.asarray(opened[highest][::-1])

    def push(self, cells: list[int]) -> None:
        depth = self.state[slots.DEPTH]
        if depth + len(cells) > len(self._stack):
            self.resize_stack(2 * (depth + len(cells)))
        self._stack[depth : depth + len(cells)] = cells
        self.state[slots.DEPTH] += len(cells)

    def resize_stack(self, capacity: int) -> None:
        self._budget.reserve(8 * capacity, "The stack of the search")
        stack = np.empty(capacity, np.int64)
        stack[: self.state[slots.DEPTH]] = self.stack()
        self._stack = stack
        self.state[slots.STACK], self.state[slots.CAPACITY] = stack.ctypes.data, capacity

    def abandon_stack(self) -> None:
        for start in range(0, self.state[slots.DEPTH], 2**16):
            cells = self.stack()[start : start + 2**16]
            self.grid.clear(cells[self.grid.marks_at(cells) == slots.OPEN])
            self._budget.check()
        self.state[slots.DEPTH] = 0
        self.resize_stack(_SMALL_STACK)
