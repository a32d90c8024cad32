"""One round of the algorithm for Smith's generalised nim-values, after Fraenkel and Yesha."""

from __future__ import annotations

from grundy.engines.arrays import Words

UNKNOWN, INFINITE = -1, -2


def retrograde(
    value: int,
    count: int,
    active: Words,
    starts: Words,
    sources: Words,
    values: Words,
    levels: Words,
    unsettled: Words,
    waiting: Words,
    covered: Words,
    queue: Words,
) -> int:
    """Give `value` to each of the `active` vertices that has it, and count those still active.

    A vertex is covered if it has a follower of this value. One that is not gets the value once
    all its followers without a finite value are covered. `levels` records the order.
    """
    head, tail, mark = 0, 0, value + 1
    for i in range(count):
        vertex = active[i]
        waiting[vertex] = unsettled[vertex]
        if not waiting[vertex]:
            values[vertex], levels[vertex], queue[tail] = value, value << 32, vertex
            tail += 1
    while head < tail:
        vertex = queue[head]
        head += 1
        for edge in range(starts[vertex], starts[vertex + 1]):
            before = sources[edge]
            unsettled[before] -= 1
            if values[before] >= 0 or covered[before] == mark:
                continue
            covered[before] = mark
            for other in range(starts[before], starts[before + 1]):
                source = sources[other]
                waiting[source] -= 1
                if not waiting[source] and values[source] == UNKNOWN and covered[source] != mark:
                    values[source], levels[source], queue[tail] = value, levels[vertex] + 1, source
                    tail += 1
    kept = 0
    for i in range(count):
        vertex = active[i]
        if values[vertex] == UNKNOWN and covered[vertex] == mark:
            active[kept] = vertex
            kept += 1
        elif values[vertex] == UNKNOWN:
            values[vertex] = INFINITE
    return kept
