"""Strongly connected components, by Tarjan's algorithm."""

from __future__ import annotations

from grundy.engines.arrays import Words


def tarjan(
    order: int,
    starts: Words,
    heads: Words,
    components: Words,
    numbers: Words,
    lows: Words,
    cursors: Words,
    path: Words,
    stack: Words,
) -> int:
    """The arrays after `heads` start as zeros. A component is named by a vertex's number."""
    count = height = 0
    for root in range(order):
        depth, path[0] = (-1 if numbers[root] else 0), root
        while depth >= 0:
            vertex = path[depth]
            if not numbers[vertex]:
                count += 1
                numbers[vertex] = lows[vertex] = count
                cursors[vertex], stack[height] = starts[vertex], vertex
                height += 1
            if cursors[vertex] < starts[vertex + 1]:
                other = heads[cursors[vertex]]
                if not numbers[other]:
                    depth += 1
                    path[depth] = other
                    continue
                if not components[other]:
                    lows[vertex] = min(lows[vertex], lows[other])
                cursors[vertex] += 1
                continue
            while lows[vertex] == numbers[vertex] and not components[vertex]:
                height -= 1
                components[stack[height]] = numbers[vertex]
            depth -= 1
    return count
