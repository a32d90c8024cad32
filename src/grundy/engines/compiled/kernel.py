"""The kernel, in Numba: it sweeps a box, and searches depth first for whatever the sweep lacks.

It calls the rules by name, and `linking.py` joins them in. All of its state is in one array (see
`slots`), so that it can return to Python at any time and be called again.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import cfunc, njit, types
from numba.core import cgutils
from numba.extending import intrinsic

from grundy.engines.box import FIRST
from grundy.engines.compiled import slots, visit
from grundy.engines.compiled.arithmetic import BYTE, Value
from grundy.engines.compiled.emitter import PREFIX, STRETCH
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

Function = Callable[..., Any]
_STATE = types.CPointer(types.int64)


def inline(function: Function) -> Function:
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    inlined: Function = njit(function, error_model="numpy", forceinline=True, **options)
    return inlined


def _pointer_to(item: Any) -> Function:
    def typer(context: Any, address: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Value:
            return builder.inttoptr(args[0], context.get_value_type(signature.return_type))

        return types.CPointer(item)(types.int64), emit

    cast: Function = intrinsic(typer)
    return cast


def _of_cell(write: Callable[[Any, Value, Value], Value]) -> Function:
    """An intrinsic from the state and a cell to an integer."""

    def typer(context: Any, state: Any, cell: Any) -> Any:
        signature = types.int64(_STATE, types.int64)
        return signature, lambda context, builder, signature, args: write(builder, *args)

    made: Function = intrinsic(typer)
    return made


def _of_rules(stretch: str) -> Function:
    # Numba links what it compiles, though that copy is never called.
    binding.add_symbol(name := PREFIX + stretch, 1)

    def call(builder: Any, state: Value, cell: Value) -> Value:
        return builder.call(
            cgutils.get_or_insert_function(builder.module, STRETCH, name), [state, cell]
        )

    return _of_cell(call)


def build(wide: bool, ordered: bool, axes: int) -> tuple[str, str]:
    """The LLVM module for all programs of this shape, and the name of the C function in it."""
    low, size, stride, point, cursor, axis, begin, end, step = (
        slots.run(which, axes) for which in range(slots.RUNS)
    )
    words, octets, halves, quads = map(
        _pointer_to, (types.int64, types.uint8, types.uint16, types.uint32)
    )

    def read_mark(builder: Any, s: Value, cell: Value) -> Value:
        def get(slot: int) -> Value:
            return builder.load(builder.gep(s, [ir.Constant(cell.type, slot)]))

        address = builder.gep(builder.inttoptr(get(slots.TABLE), BYTE.as_pointer()), [cell])
        return visit.load_mark(builder, address, get(slots.MASK) if wide else None)

    load = _of_cell(read_mark)
    cursor_inside = _of_rules("cursor_inside")
    cursor_wanted = _of_rules("cursor_wanted")
    cursor_add = _of_rules("cursor_add")
    cursor_mark = _of_rules("cursor_mark")
    cursor_cell = _of_rules("cursor_cell")
    point_inside = _of_rules("point_inside")
    point_mark = _of_rules("point_mark")
    cost_of_pass = _of_rules("cost_of_pass")

    @inline
    def store(s: Any, cell: int, mark: int) -> None:
        address = s[slots.TABLE] + cell
        if not wide or s[slots.WIDTH] == 1:
            octets(address)[0] = mark
        elif s[slots.WIDTH] == 2:
            halves(address)[0] = mark
        else:
            quads(address)[0] = mark

    @inline
    def forget_options(s: Any) -> None:
        if wide:
            s[slots.STAMP] += 1
            if s[slots.STAMP] > 255:
                s[slots.STAMP] = 1
                seen = octets(s[slots.SEEN])
                for i in range(s[slots.SEEN_SIZE]):
                    seen[i] = 0

    @inline
    def rank(x: int, i: int) -> int:
        result = x
        for k in range(1, i + 1):
            result = result * (x + k) // (k + 1)
        return result

    @inline
    def locate(s: Any, cell: int) -> None:
        """Set the point to that of a cell."""
        rest = cell // s[slots.WIDTH] if ordered else 0
        for i in range(axes - 1, -1, -1):
            if ordered:
                x, above = 0, s[size + i]
                while above - x > 1:
                    middle = (x + above) // 2
                    x, above = (middle, above) if rank(middle, i) <= rest else (x, middle)
                s[point + i], rest = x, rest - rank(x, i)
            else:
                s[point + i] = s[low + i] + cell // s[stride + i] % s[size + i]

    @inline
    def descend(s: Any) -> Any:
        """Settle every cell on the stack."""
        stack, cost = words(s[slots.STACK]), cost_of_pass(s, 0)
        while s[DEPTH] > 0:
            depth = s[DEPTH]
            cell = stack[depth - 1]
            mark = load(s, cell)
            if mark >= FIRST:
                s[DEPTH] -= 1
                continue
            if s[FUEL] < cost + 8:
                return PAUSED
            if s[slots.DESCENDED] >= s[slots.PATIENCE]:
                return slots.CROWDED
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
                if (stack[j] - stack[i]) * s[step + axes - 1] > 0:
                    while i < j:
                        stack[i], stack[j] = stack[j], stack[i]
                        i, j = i + 1, j - 1
                continue
            s[DEPTH] = depth
            if not FIRST <= mark <= s[slots.TOP]:
                return mark if mark < FIRST else slots.OVERFLOW
            store(s, cell, mark)
            s[slots.DESCENDED] += 1
        return DONE

    @inline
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

    @inline
    def sweep(s: Any) -> Any:
        """Settle and count the points from the cursor on."""
        speculating, cost = s[MODE] == SPECULATE, cost_of_pass(s, 0)
        counts, kept = words(s[slots.COUNTS]), s[slots.KEPT]
        if s[MODE] == slots.SKIP_ONE:
            s[MODE] = slots.ASKED
            advance(s)
        while s[LEFT] > 0:
            if s[FUEL] < cost:
                return PAUSED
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
                    counts[code] += 1
                    if kept:
                        octets(kept)[s[LEFT] - 1] = 1
            if code == PAUSED or (code == STUCK and not speculating):
                return code
            advance(s)
        return DONE

    def kernel(s: Any) -> Any:
        code = WAITING
        while code == WAITING:
            code = descend(s)
            if code == DONE:
                code = sweep(s)
        return code

    compiled = cfunc(types.int64(_STATE), error_model="numpy")(kernel)
    return compiled.inspect_llvm(), compiled.native_name
