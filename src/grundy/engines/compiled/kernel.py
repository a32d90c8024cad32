"""The kernel: it sweeps a box, and searches depth first for whatever the sweep lacks.

This code is never run as Python; `translation.py` compiles it. All of its state is in one array
(see `slots`), so that it can return to Python at any time and be called again.
"""

from collections.abc import Callable, Mapping
from typing import Any

from grundy.engines.box import FIRST
from grundy.engines.compiled import slots
from grundy.engines.compiled.program import Program
from grundy.engines.compiled.slots import (
    CELL,
    DEPTH,
    DONE,
    FUEL,
    LEFT,
    MODE,
    OPEN,
    PAUSED,
    SPECULATE,
    STUCK,
    WAITING,
)
from grundy.engines.compiled.translation import Intrinsic, pointer_to
from grundy.model.convention import Play

octets, halves, quads, words = map(pointer_to, (8, 16, 32, 64))
_SPREAD = slots.SPREAD - 2**64


def slot_of(s: Any, cell: int) -> Any:
    """The address of a cell's key in the hash table, or of the free slot where that would go."""
    table, last = words(s[slots.TABLE]), s[slots.LAST_SLOT]
    slot = (cell + 1) * _SPREAD >> s[slots.SHIFT] & last
    while table[2 * slot] != cell + 1 and table[2 * slot] != 0:
        slot = slot + 1 & last
    return s[slots.TABLE] + 16 * slot


def hashed_mark(s: Any, cell: int) -> Any:
    return words(slot_of(s, cell))[1]


def kernel_for(program: Program, rules: Mapping[str, Intrinsic]) -> Callable[[Any], Any]:
    """Each of the `rules` goes from the state and a cell to a result or a code."""
    wide, ordered, hashed, pruned = program.wide, program.ordered, program.hashed, program.pruned
    scores, axes = program.play is Play.SCORES, len(program.unsigned)
    low, size, stride, point, cursor, axis, begin, end, step = (
        slots.run(which, axes) for which in range(slots.RUNS)
    )
    cursor_inside, cursor_wanted = rules["cursor_inside"], rules["cursor_wanted"]
    cursor_add, cursor_mark = rules["cursor_add"], rules["cursor_mark"]
    point_inside, point_mark = rules["point_inside"], rules["point_mark"]
    cursor_cell, load, cost = rules["cursor_cell"], rules["load"], program.fuel

    def store(s: Any, cell: int, mark: int) -> None:
        address = s[slots.TABLE] + cell
        if hashed:
            entry = words(slot_of(s, cell))
            s[slots.FREE] -= entry[0] == 0
            entry[0], entry[1] = cell + 1, mark
        elif scores:
            words(address)[0] = mark
        elif not wide or s[slots.WIDTH] == 1:
            octets(address)[0] = mark
        elif s[slots.WIDTH] == 2:
            halves(address)[0] = mark
        else:
            quads(address)[0] = mark

    def take_over(s: Any) -> None:
        """The entries of an earlier hash table."""
        old = words(s[slots.OLD])
        for i in range(s[slots.OLD_SLOTS]):
            if old[2 * i + 1]:
                store(s, old[2 * i] - 1, old[2 * i + 1])

    def forget_options(s: Any) -> None:
        if wide:
            s[slots.STAMP] += 1
            if s[slots.STAMP] > 255:
                s[slots.STAMP] = 1
                seen = octets(s[slots.SEEN])
                for i in range(s[slots.SEEN_SIZE]):
                    seen[i] = 0

    def rank(x: int, i: int) -> int:
        result = x
        for k in range(1, i + 1):
            result = result * (x + k) // (k + 1)
        return result

    def locate(s: Any, cell: int) -> None:
        """Set the point to that of a cell."""
        rest = cell // s[slots.WIDTH] if ordered else 0
        for i in range(axes - 1, -1, -1):
            if ordered:
                x, above = 0, s[size + i]
                while above - x > 1:
                    middle = (x + above) // 2
                    if rank(middle, i) <= rest:
                        x = middle
                    else:
                        above = middle
                s[point + i], rest = x, rest - rank(x, i)
            else:
                s[point + i] = s[low + i] + cell // s[stride + i] % s[size + i]

    def descend(s: Any) -> Any:
        """Settle every cell on the stack."""
        stack = words(s[slots.STACK])
        while s[DEPTH] > 0:
            depth = s[DEPTH]
            cell = stack[depth - 1]
            mark = load(s, cell)
            if mark >= FIRST:
                s[DEPTH] -= 1
                if pruned and mark == FIRST:
                    # A move to this cell wins, so the other moves from below can wait.
                    while s[DEPTH] > 1 and load(s, stack[s[DEPTH] - 1]) != OPEN:
                        s[DEPTH] -= 1
                continue
            if s[FUEL] < cost + 8:
                return PAUSED
            if s[slots.DESCENDED] >= s[slots.PATIENCE]:
                return slots.CROWDED
            if hashed and s[slots.FREE] <= 0:
                return slots.FULL
            s[FUEL] -= cost + 8
            locate(s, cell)
            if mark != OPEN:
                member = point_inside(s, cell)
                if member != 1:
                    return PAUSED if member == PAUSED else STUCK
                store(s, cell, OPEN)
            forget_options(s)
            mark = point_mark(s, cell)
            if mark == WAITING:
                # With the earliest option on top, each is settled before the next needs it.
                i, j = depth, s[DEPTH] - 1
                if pruned or (stack[j] - stack[i]) * s[step + axes - 1] > 0:
                    while i < j:
                        stack[i], stack[j] = stack[j], stack[i]
                        i, j = i + 1, j - 1
                continue
            s[DEPTH] = depth
            if mark < FIRST or mark > s[slots.TOP]:
                return mark if mark < FIRST else slots.OVERFLOW
            store(s, cell, mark)
            s[slots.DESCENDED] += 1
        return DONE

    def advance(s: Any) -> None:
        s[LEFT] -= 1
        for i in range(axes):
            k = s[axis + i]
            if s[cursor + k] != s[end + i]:
                s[cursor + k] += s[step + i]
                s[CELL] += s[step + i] * s[stride + k]
                break
            s[cursor + k] = s[begin + i]
            s[CELL] += (s[begin + i] - s[end + i]) * s[stride + k]

    def sweep(s: Any) -> Any:
        """Settle and count the points from the cursor on."""
        speculating = s[MODE] == SPECULATE
        counts, kept = words(s[slots.COUNTS]), s[slots.KEPT]
        if s[MODE] == slots.SKIP_ONE:
            s[MODE] = slots.ASKED
            advance(s)
        while s[LEFT] > 0:
            if s[FUEL] < cost:
                return PAUSED
            if hashed and s[slots.FREE] <= 0:
                return slots.FULL
            s[FUEL] -= cost
            if ordered:
                s[CELL] = cursor_cell(s, 0)
            cell = s[CELL]
            code = cursor_inside(s, cell)
            if code == 1 and not speculating:
                code = cursor_wanted(s, cell)
            if code == 1:
                code = load(s, cell)
                if code < FIRST:
                    forget_options(s)
                    code = cursor_mark(s, cell)
                    if code > s[slots.TOP]:
                        return slots.OVERFLOW
                    if code >= FIRST:
                        store(s, cell, code)
                    elif code != PAUSED and not speculating:
                        words(s[slots.STACK])[0] = cell
                        s[DEPTH] = 1
                        return WAITING
                if code >= FIRST and not speculating:
                    failure = cursor_add(s, cell) if code == FIRST else 0
                    if failure:
                        return failure
                    if not scores:
                        counts[code] += 1
                    if kept:
                        octets(kept)[s[LEFT] - 1] = 1
            if code == PAUSED or (code == STUCK and not speculating):
                return code
            advance(s)
        return DONE

    def kernel(s: Any) -> Any:
        if hashed and s[slots.OLD]:
            take_over(s)
            return DONE
        code = WAITING
        while code == WAITING:
            code = descend(s)
            if code == DONE:
                code = sweep(s)
        return code

    return kernel
