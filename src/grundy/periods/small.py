"""The period of a small subtraction set, in less time than the general search needs to start."""

from grundy.model.code import TAKE, Code
from grundy.periods.cycle import Cycle

_LARGEST_TAKE, _MOST_HEAPS = 48, 2000  # Beyond these, the general search is as quick.


def small_period(code: Code, stop: float) -> tuple[list[int], Cycle] | None:
    """Nim-values until a window as wide as the largest take repeats, and the least cycle."""
    width = code.largest_take
    if not 0 < width <= _LARGEST_TAKE or code.endless or any(d != TAKE for _, d in code.digits):
        return None
    options = sum([1 << (width - take) for take, _ in code.digits])
    heaps, heap, values = [0] * (len(code.digits) + 1), 1 << width, bytearray()
    """For each value the heaps that have it, as bits from `width` on."""
    while room := min(stop, _MOST_HEAPS) - len(values):
        for _ in range(int(min(room, 2 * width if not values else 8 + len(values) // 8))):
            value = 0
            while heaps[value] & options:
                value += 1
            heaps[value] |= heap
            values.append(value)
            options, heap = options + options, heap + heap
        if (start := values.rfind(values[-width:], 0, -1)) >= 0:
            period = len(values) - width - start
            while start and values[start - 1] == values[start - 1 + period]:
                start -= 1
            return [*values], Cycle(start, period)
    return None
