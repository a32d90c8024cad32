"""Nim-values where the moves are segments: an offset, and then steps in one direction.

The options of a segment at p are those at p - step, with one more and perhaps one less. So a set of
values travels along each line. Cells are numbered in lexicographic order, in which a step is a
fixed distance, and a ring of that many sets holds one for each line.
"""

from __future__ import annotations

from grundy.engines.kernels.inlining import inline
from grundy.engines.kernels.layout import (
    BACK,
    BLOCK,
    COUNTS,
    FIELDS,
    FROM,
    GONE,
    RING,
    SETS,
    SLOT,
    STEP,
)
from grundy.engines.kernels.vectors import Cells, Words, bits, load, lowest, plainly, unequal


@inline
def begin_row(row: int, axes: int, sizes: Words, count: int, shifts: Words, plan: Words) -> None:
    """For the offset, the step and the end of each segment: from which column on they fit."""
    for k in range(3 * count):
        least, rest = shifts[k * axes + axes - 1], row
        for axis in range(axes - 2, -1, -1):
            if rest % sizes[axis] < shifts[k * axes + axis]:
                least = sizes[axes - 1]
            rest //= sizes[axis]
        plan[k // 3 * FIELDS + FROM + k % 3] = least


def rays(
    table: Cells,
    mask: int,
    first: int,
    stop: int,
    axes: int,
    sizes: Words,
    count: int,
    shifts: Words,
    plan: Words,
    words: int,
    sets: Words,
    counts: Words,
    most: int,
    misere: int,
    singles: Words,
) -> int:
    """Fill some rows of the table, which is a ring. `Segments` describes the arguments.

    A set is the number of its words that are full, and then its words. Labels are cut to `most`.
    """
    length = sizes[axes - 1]
    for row in range(first, stop):
        begin_row(row, axes, sizes, count, shifts, plan)
        for column in range(length):
            cell, start, active, moves = row * length + column, 0, 0, 0
            for k in range(count):
                at = plainly(k) * FIELDS
                inside = column >= plan[at + FROM]
                moves += inside
                label = table[(cell - plan[at + BACK]) & mask] if inside else 0
                if not plan[at + RING]:
                    singles[label >> 6] |= inside << (label & 63)
                    continue
                slot = plan[at + SLOT] = (
                    plan[at + SLOT] + 1 if plan[at + SLOT] + 1 < plan[at + RING] else 0
                )
                line, tally = plan[at + SETS] + slot * (words + 1), plan[at + COUNTS]
                tally += slot * (most + 1) if tally >= 0 else 0
                if column < plan[at + FROM + STEP]:
                    for word in range(words + 1):
                        sets[line + word] = 0
                    for value in range(most + 1 if tally >= 0 else 0):
                        counts[tally + value] = 0
                if inside:
                    sets[line + 1 + (label >> 6)] |= 1 << (label & 63)
                    if tally >= 0:
                        counts[tally + label] += 1
                if column >= plan[at + FROM + 2]:
                    old = table[(cell - plan[at + GONE]) & mask]
                    counts[tally + old] -= 1
                    if not counts[tally + old]:
                        sets[line + 1 + (old >> 6)] &= ~(1 << (old & 63))
                        sets[line] = min(sets[line], old >> 6)
                while sets[line + 1 + sets[line]] == -1:
                    sets[line] += 1
                start = max(start, sets[line])
                singles[words + BLOCK + active] = line + 1
                active += 1
            while True:
                block = load(singles, start, BLOCK)
                for k in range(active):
                    block |= load(sets, singles[words + BLOCK + plainly(k)] + start, BLOCK)
                open_words = bits(unequal(block, -1))
                if open_words:
                    break
                start += BLOCK
            start += lowest(open_words)
            seen = singles[start]
            for k in range(active):
                seen |= sets[singles[words + BLOCK + plainly(k)] + start]
            value = 64 * start + lowest(~seen)
            table[cell & mask] = min(value, most) if moves or not misere else 1
            for k in range(count if active < count else 0):
                singles[table[(cell - plan[k * FIELDS + BACK]) & mask] >> 6] = 0
    return stop
