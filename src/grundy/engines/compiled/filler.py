"""The compiled engine: it runs a kernel, and does in Python whatever the kernel gets stuck on.

A kernel never reports an error and never guesses. At an overflow, a failing line, a cycle or a move
off the table it stops, and the user's own generator is run at that one position.
"""

import bisect
import contextlib
import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.engines.box import FIRST, MAX_RANGES, Box, Census, Point, State, mark_of
from grundy.engines.compiled import machine, slots
from grundy.engines.compiled.grid import MOST_CELLS, HashedGrid, ordered_volume, volume_of
from grundy.engines.compiled.machine import UnsuitableError
from grundy.engines.compiled.plan import make_plan
from grundy.engines.compiled.program import read_program
from grundy.engines.compiled.workspace import NEVER, Linked, Workspace, width_for
from grundy.engines.definition import BYTES_A_POSITION, cycle_error, option_label, position_label
from grundy.engines.suspicion import suspect_loop
from grundy.engines.symmetry import check_symmetry
from grundy.errors import GrundyError, MemoryLimitError
from grundy.model.convention import Play, unfolded
from grundy.model.game import Game
from grundy.model.options import Option, targets
from grundy.rules import Shape, flatten, form, integers, shape_of, unflatten
from grundy.rules.comparison import is_quick, probes
from grundy.rules.shape import encode, has_stretches
from grundy.runtime.budget import Budget
from grundy.words import plural, show

_DENSE_SHARE = 16
"""A search that reaches one cell in this many gives way to a sweep of the whole table."""
_ALWAYS_DENSE = 2**28
"""Bytes of a table that are not worth saving."""
_DEEPEST_HASHED = 2**22
"""A longer stack shows small steps, which reach too much for a hash table."""
_FARTHEST_CEILING = 2**20
_COMPARED = 24
"""Scattered cells that are compared with the generator, beside the usual probes."""
_STEPS_A_TERM = 150
"""For compiling."""
_STEPS_A_MOVE = 8
"""Of a position that the kernel hands back."""
_SYMMETRY_STEPS = 10_000
"""For spot checks of `symmetric`, after the first few."""
_WORTH_ORDERING, _MOST_ORDERED = 1_000_000, 8  # Sorting each move must repay itself.


class MisfitError(UnsuitableError):
    """A move leads to a position that has not the shape of the table."""

    def __init__(self, state: State) -> None:
        super().__init__("a move leads to a position of another kind")
        self.state = state


class FullError(MemoryLimitError):
    """Not even the positions that play reaches fit in memory."""


class Filler:
    """Labels a box, or states of one shape, by filling a table."""

    def __init__(
        self,
        games: tuple[Game, ...],
        play: Play,
        budget: Budget,
        asked: Box | State,
        shapes: tuple[Shape, ...] = (),
        pruned: bool = False,
    ) -> None:
        """If `pruned`, the labels are outcomes, and moves after a winning one may be skipped."""
        start = asked.state((0,) * len(asked.ranges)) if isinstance(asked, Box) else asked
        self.shapes = shapes = shapes or tuple(shape_of(position) or () for position in start)
        self._games, self._play, self._budget = games, play, budget
        self._by_python = self._moves_run = 0
        self.box = asked if isinstance(asked, Box) else None
        ranges = asked.ranges if isinstance(asked, Box) else _around(self._point(asked))
        if not 0 < len(ranges) <= MAX_RANGES:
            raise UnsuitableError(f"a table has 1 to {MAX_RANGES} coordinates")
        program = read_program(games, shapes, play, self.box, budget)
        self._plan = make_plan(ranges, self._wanted, self._neighbours)
        wide = self._plan.many_moves and play is Play.VALUES
        ordered = self._gains_by_order(ranges)
        self._program = replace(program, wide=wide, ordered=ordered, pruned=pruned)
        self._work: Workspace | None = None
        self._swept = self._crowded = False
        """Whether the whole table has been swept; and whether play is known to reach much of it."""
        self._checked_at: int | None = None
        hashed = self._prefers_hashing(self._needed(ranges), width_for(program))
        self._program = replace(self._program, hashed=hashed)

    def _needed(self, ranges: tuple[range, ...]) -> tuple[range, ...]:
        """The box that play from these is likely to stay in."""
        found, plan = [], self._plan
        for axis, (span, leaf) in enumerate(zip(ranges, flatten(self.shapes), strict=True)):
            # Moves that lower a coordinate mostly go on down to zero.
            start = min(span.start, 0) if plan.falls[axis] or leaf else span.start
            top = (
                leaf.count
                if leaf
                else self._ceiling(ranges, axis)
                if plan.rises[axis]
                else span.stop
            )
            found.append(range(start, max(span.stop, top)))
        return (*found,)

    def _ceiling(self, ranges: tuple[range, ...], axis: int) -> int:
        """Where `where` stops a coordinate that rises, if it does. Growing there would
        overshoot."""
        corner = [span[-1] for span in ranges]

        def is_outside(x: int) -> bool:
            with contextlib.suppress(GrundyError):
                state = self._state((*corner[:axis], x, *corner[axis + 1 :]))
                return any(map(Game.fault, self._games, state))
            return True

        tried = range(corner[axis], corner[axis] + _FARTHEST_CEILING)
        if self._work or not any(game.where for game in self._games) or not is_outside(tried[-1]):
            return ranges[axis].stop
        return tried[bisect.bisect(tried, False, key=is_outside)]

    def _prefers_hashing(self, ranges: tuple[range, ...], width: int) -> bool:
        """A large table starts as a hash table, since play may reach little of it."""
        volume, asked = volume_of(ranges), self.box.volume if self.box else 1
        crowded = self._crowded or (self._plan.crowded and not has_stretches(self.shapes))
        if crowded or self._program.ordered or volume > MOST_CELLS:
            return False
        large = volume * width > min(_ALWAYS_DENSE, self._budget.room())
        return large and volume > _DENSE_SHARE * asked

    def _gains_by_order(self, ranges: tuple[range, ...]) -> bool:
        """Another spelling of a position might break `where`, which must not go unseen."""
        game, flat = self._games[0], self.shapes == (integers(len(ranges)),)
        if not (flat and game.symmetric) or game.where or game.signed:
            return False
        whole = math.prod(span.stop for span in ranges)
        plain = len(ranges) <= _MOST_ORDERED and min(span.start for span in ranges) >= 0
        return plain and whole > max(_WORTH_ORDERING, 1.5 * ordered_volume(ranges))

    @property
    def searched(self) -> int:
        """Positions that the kernel has settled from its stack."""
        return self._work.state[slots.DESCENDED] if self._work else 0

    def start_up_steps(self) -> float:
        size = sum(1 for _ in form.expressions(self._program.statements))
        return machine.start_up_steps(Linked(self._program), _STEPS_A_TERM * size)

    def notes(self) -> list[str]:
        if not self._by_python:
            return []
        count = plural(self._by_python, "position")
        return [f"Python worked out {count} with numbers beyond 64 bits or very long loops."]

    def fits(self, state: State) -> bool:
        return encode(self.shapes, state) is not None

    def label(self, state: State) -> int:
        point = self._point(state)
        if self._mark(point) < FIRST:
            self._fill(_around(point), None)
        return self._label_of(self._mark(point))

    def _mark(self, point: Point) -> int:
        cell = self._work.grid.find(point) if self._work else None
        return self._work.grid[cell] if self._work and cell is not None else slots.UNKNOWN

    def _label_of(self, mark: int) -> int:
        return int(unfolded(mark - FIRST)) if self._play is Play.SCORES else mark - FIRST

    def census(self, keep: bool) -> Census:
        assert self.box
        box, kept = self.box, None
        if keep and (box.filters or self._program.ordered):
            self._budget.reserve_table(box.volume, 2)
            kept = np.zeros(box.volume, np.uint8)
        census = self._fill(box.ranges, kept)
        if keep and self._work:
            census.marks = self._work.grid.view(box.ranges)
            if kept is not None:
                census.marks *= self._arranged(kept, box)
            if self._work.grid.volume > 2 * box.volume:
                census.marks = census.marks.copy()
        return census

    def _arranged(self, kept: NDArray[np.uint8], box: Box) -> NDArray[Any]:
        """Flags that are in the reverse of sweep order, as an array over the box."""
        order = self._plan.order
        nested = kept[::-1].reshape([box.sizes[axis] for axis in order])
        flips = tuple(slice(None, None, step) for step in self._plan.steps)
        return nested.transpose(np.argsort(order))[flips]

    # Points and states

    def _point(self, state: State) -> Point:
        if (point := encode(self.shapes, state)) is None:
            raise MisfitError(state)
        return point

    def _state(self, point: Point) -> State:
        return unflatten(self.shapes, iter(point))

    def _wanted(self, point: Point) -> bool:
        return self.box is None or self.box.holds(point)

    def _options(self, point: Point) -> Iterator[tuple[int, Option, list[Point]]]:
        """Each move by the user's own rules: its summand, its option and the points it names."""
        state = self._state(point)
        for index, (game, position) in enumerate(zip(self._games, state, strict=True)):
            before, after = state[:index], state[index + 1 :]
            for option in game.options(position, self._play is Play.VALUES):
                if self._budget.due:
                    self._budget.check()
                self._moves_run += 1
                admitted = (game.admit(position, target) for target in targets(option))
                yield index, option, [self._point((*before, t, *after)) for t in admitted]

    def _neighbours(self, point: Point) -> Iterator[Point]:
        return (target for _, _, named in self._options(point) for target in named)

    # Running the kernel

    def _fill(self, ranges: tuple[range, ...], kept: NDArray[np.uint8] | None) -> Census:
        fresh, needed = self._work is None, self._needed(ranges)
        if self._work is None:
            self._work = Workspace(self._program, self._plan, needed, self._budget)
        work, census = self._work, Census()
        if work.state[slots.DEPTH]:  # An error ended the last search, and this may not reach it.
            work.abandon_stack()
        self._cover(work, needed)
        work.aim(ranges, slots.ASKED)
        state, total = work.state, work.state[slots.LEFT]
        state[slots.KEPT] = 0 if kept is None else kept.ctypes.data
        if fresh:
            state[slots.PATIENCE] = max(work.grid.volume // _DENSE_SHARE, total)
        while (code := work.call()) != slots.DONE:
            census.sum += state[slots.SUM]
            state[slots.SUM] = 0
            if code == slots.OVERFLOW:
                work.widen()
            elif code == slots.FULL:
                self._enlarge(work)
            elif code == slots.CROWDED:
                self._make_room(work)
            elif code == slots.STUCK and state[slots.DEPTH]:
                self._settle_top(work)
            elif code == slots.STUCK:
                self._settle_cursor(work, census, kept)
            if self._budget.due and total > 1:
                self._budget.report("Filling the table", total - state[slots.LEFT], total)
            elif self._budget.due:
                self._budget.report("Searching", state[slots.DESCENDED] + state[slots.DEPTH])
        census.sum += state[slots.SUM]
        state[slots.SUM] = 0
        census.histogram += work.take_counts()
        if fresh:
            self._spot_check(work, ranges)
            self._compare(work)
        return census

    def _make_dense(self, work: Workspace) -> None:
        work.change_kind(work.grid.ranges)
        self._crowded, work.state[slots.PATIENCE] = True, 0

    def _enlarge(self, work: Workspace) -> None:
        """A hash table, until a dense one would not be much larger."""
        assert isinstance(work.grid, HashedGrid)
        dense = work.grid.volume * work.dense_bytes
        if dense <= min(_DENSE_SHARE // 2 * work.grid.entries.nbytes, self._budget.room()):
            self._make_dense(work)
            return
        try:
            work.move_to(
                work.grid.ranges, 2 if work.grid.entries.nbytes < _ALWAYS_DENSE // 4 else 1
            )
        except MemoryLimitError as error:
            raise FullError(str(error)) from None

    def _make_room(self, work: Workspace) -> None:
        state = work.state
        if work.program.hashed and state[slots.CAPACITY] >= _DEEPEST_HASHED:
            self._make_dense(work)
            return
        impatient = state[slots.DESCENDED] >= state[slots.PATIENCE]
        deep = state[slots.CAPACITY] * _DENSE_SHARE >= work.grid.volume
        if not (self._swept or work.program.hashed) and (impatient or deep):
            self._speculate(work)
        elif impatient:
            state[slots.PATIENCE] = NEVER
        else:
            work.resize_stack(2 * state[slots.CAPACITY])

    def _speculate(self, work: Workspace) -> None:
        """Sweep the whole table, which needs no stack and is quicker than a search.

        The question may not reach all of it, so what goes wrong is left for the search to meet.
        """
        self._swept = True
        work.abandon_stack()
        saved = work.save_sweep()
        work.aim(work.grid.ranges, slots.SPECULATE)
        while (code := work.call()) not in (slots.DONE, slots.STUCK):
            if code == slots.OVERFLOW:
                work.widen()
            total = math.prod(map(len, work.grid.ranges))
            self._budget.report("Filling the table", total - work.state[slots.LEFT], total)
        work.resume_sweep(saved)

    def _cover(self, work: Workspace, needed: tuple[range, ...]) -> None:
        """Grow the table to hold a box, with some to spare if memory allows."""
        for share in (0.5 if work.program.hashed else 2, 16):
            ranges = tuple(map(_grown, work.grid.ranges, needed, [share] * len(needed)))
            if ranges == work.grid.ranges:
                return
            self._crowded |= self._swept and 8 * work.grid.volume * work.dense_bytes > _ALWAYS_DENSE
            try:
                if not work.program.hashed and self._prefers_hashing(ranges, work.dense_bytes):
                    work.change_kind(ranges)
                else:
                    work.move_to(ranges)
            except (MemoryLimitError, UnsuitableError):
                if share == 16:
                    raise
            else:
                self._swept = False
                work.state[slots.PATIENCE] = NEVER
                return

    # Where the kernel is stuck

    def _settle_cursor(
        self, work: Workspace, census: Census, kept: NDArray[np.uint8] | None
    ) -> None:
        point, cell = work.cursor(), work.state[slots.CELL]
        if self._wanted(point):
            if work.grid[cell] < FIRST:
                work.push([cell])
                self._settle_top(work)
                return
            census.record(self.box or Box((), ()), point, work.grid[cell] - FIRST)
            if kept is not None:
                kept[work.state[slots.LEFT] - 1] = 1
        work.state[slots.MODE] = slots.SKIP_ONE

    def _settle_top(self, work: Workspace) -> None:
        """Run the user's rules at the top of the stack: raise their error, or get it unstuck."""
        grid = work.grid
        cell = int(work.stack()[-1])
        point = grid.point(cell)
        if grid[cell] != slots.OPEN and any(map(Game.fault, self._games, self._state(point))):
            cell = int(work.path()[-1])  # The move that led here is at fault.
            point = grid.point(cell)
        grid[cell] = slots.OPEN
        seen, waiting, before = set(), [], self._moves_run
        low = high = point
        for game, position in zip(self._games, self._state(point), strict=True):
            suspect_loop(game, position, self._budget)
        for index, option, named in self._options(point):
            labels = []
            for target in named:
                if (other := grid.find(target)) is None:
                    low, high = tuple(map(min, low, target)), tuple(map(max, high, target))
                elif (mark := grid[other]) == slots.OPEN:
                    raise self._cycle(work, other, index)
                elif mark == slots.UNKNOWN:
                    waiting.append(other)
                else:
                    labels.append(self._label_of(mark))
            if len(labels) == len(named):
                seen.add(option_label(self._games[index], self._play, option, labels))
            if work.program.pruned and (0 in seen or waiting or low != high):
                break
        self._budget.spend(_STEPS_A_MOVE * (self._moves_run - before + 4))
        if low != high:
            self._cover(work, tuple(range(a, b + 1) for a, b in zip(low, high, strict=True)))
        elif waiting:
            work.push(sorted(set(waiting), reverse=True))
        elif (mark := mark_of(self._play, position_label(self._play, seen))) > work.state[
            slots.TOP
        ]:
            work.widen()
        else:
            grid[cell] = mark
            self._by_python += 1
            if self._by_python % 1024 == 0:
                self._check_worthwhile(work)

    def _cycle(self, work: Workspace, cell: int, index: int) -> GrundyError:
        """The error for a move, in one summand, back to a cell on the path."""
        path = work.path()
        cells = path[np.flatnonzero(path == cell)[0] :]
        states = (self._state(work.grid.point(int(cell))) for cell in cells)
        walk = (position for position, _ in itertools.groupby(state[index] for state in states))
        return cycle_error(self._games[index], walk)

    def _check_worthwhile(self, work: Workspace) -> None:
        """A position handed back costs several times what it does in a search by definition."""
        to_go = work.state[slots.LEFT] - work.state[slots.DESCENDED]
        mostly = self._checked_at is not None and self._checked_at - to_go < 4 * 1024
        self._checked_at = to_go
        if mostly and 2 * BYTES_A_POSITION * work.grid.volume < self._budget.room():
            raise UnsuitableError("most positions need numbers beyond 64 bits")

    def _compare(self, work: Workspace) -> None:
        """At some of the table's positions, the generator must give the label that is there."""
        grid, forms = work.grid, [placed.form for placed in self._program.moves]

        usual = (
            () if any(flatten(self.shapes)) else probes(self._games[0], len(grid.ranges), forms[0])
        )
        for point in (*usual, *map(grid.point, grid.scattered(_COMPARED))):
            if (
                self._mark(point) < FIRST
                or encode(self.shapes, state := self._state(point)) != point
            ):
                continue
            parts = (encode(shape, at) or () for shape, at in zip(self.shapes, state, strict=True))
            if all(map(is_quick, forms, parts)) and not self._agrees(point):
                raise UnsuitableError(f"at {show(point)}, the table differs from the generator")

    def _agrees(self, point: Point) -> bool:
        seen = set()
        for index, option, named in self._options(point):
            if min(marks := [*map(self._mark, named)], default=FIRST) >= FIRST:
                labels = [*map(self._label_of, marks)]
                seen.add(option_label(self._games[index], self._play, option, labels))
            elif has_stretches(self.shapes):  # The table may have it under another code.
                return True
            elif not (self._program.pruned and self._mark(point) > FIRST):
                return False
        return position_label(self._play, seen) == self._label_of(self._mark(point))

    def _spot_check(self, work: Workspace, ranges: tuple[range, ...]) -> None:
        """Check `symmetric` at a corner and at scattered positions, for a moment."""
        if not any(game.symmetric for game in self._games):
            return
        grid, end = work.grid, self._budget.spent + _SYMMETRY_STEPS
        corner = grid.find(tuple(span[-1] for span in ranges)) or 0
        for tried, cell in enumerate((corner, *grid.scattered(500))):
            if grid[cell] >= FIRST:
                for game, position in zip(self._games, self._state(grid.point(cell)), strict=True):
                    if game.symmetric:
                        check_symmetry(game, position, self._budget)
            if tried >= 3 and self._budget.spent > end:
                break


def _around(point: Point) -> tuple[range, ...]:
    return tuple(range(coordinate, coordinate + 1) for coordinate in point)


def _grown(span: range, needed: range, share: float) -> range:
    spare = int(len(span) / share) + 1
    start, stop = span.start, span.stop
    if needed.start < start:
        start = min(needed.start, start - spare)
        start = max(start, 0) if needed.start >= 0 else start
    if needed.stop > stop:
        stop = max(needed.stop, stop + spare)
    return range(start, stop)
