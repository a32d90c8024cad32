"""The nim-values of Chomp's staircases, in the order of their ranks."""

from __future__ import annotations

from grundy.engines.arrays import Cells, Words


def staircases(
    table: Cells,
    first: int,
    stop: int,
    height: int,
    bound: Words,
    weights: Words,
    rows: Words,
    starts: Words,
    steps: Words,
    seen: Words,
) -> int:
    """`rows` is the staircase of rank `first`, then a 0. A rank is a sum of a weight for each row.

    `steps` has what each bite takes off the rank, from the last row up, so that the next
    staircase shares all but the end of it.
    """
    changed = height - 1
    for rank in range(first, stop):
        for i in range(changed, -1, -1):
            below, under, offset = rows[i + 1], starts[i + 1], i * (bound[0] + 1)
            start, top = under + below, weights[offset + rows[i]]
            starts[i] = start
            for j in range(rows[i]):
                steps[start + j] = (
                    top - weights[offset + j] + (steps[under + j] if j < below else 0)
                )
        last = starts[0] + rows[0] - 1
        steps[starts[0]] = steps[last]  # In place of the bite of the poison.
        for k in range(last):
            seen[table[rank - steps[k]]] = rank
        value = 0
        while seen[value] == rank:
            value += 1
        table[rank] = value
        changed = 0
        while changed < height - 1 and rows[changed] == bound[changed]:
            changed += 1
        length = rows[changed] + 1
        for i in range(changed + 1):
            rows[i] = length
    return stop
