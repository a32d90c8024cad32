"""Outcomes where the moves are rays and single steps, a row of bits at a time.

Each ray keeps a ring of rows, whose bits say that it holds a P-position.
"""

from __future__ import annotations

from grundy.engines.kernels.inlining import inline
from grundy.engines.kernels.layout import BACK, FIELDS, FROM, RING, SETS, STEP
from grundy.engines.kernels.rays import begin_row
from grundy.engines.kernels.vectors import Words, lowest


@inline
def _add(target: Words, to: int, source: Words, start: int, words: int, shift: int) -> None:
    """From the top down, so that a row may be added to itself."""
    whole, bits = shift >> 6, shift & 63
    for word in range(words - 1, whole, -1):
        high, low = source[start + word - whole], source[start + word - whole - 1]
        target[to + word] |= high << bits | (low >> 1 & ~(-1 << 63)) >> (63 - bits)
    if whole < words:
        target[to + whole] |= source[start] << bits


def ray_bits(
    lost: Words,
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
    misere: int,
    won: Words,
) -> int:
    """Fill some rows of `lost`, which is a ring of rows. Here distances in `plan` count rows.

    A ray within the row has the `RING` -1. `won` has room for two rows.
    """
    length = sizes[axes - 1]
    for row in range(first, stop):
        begin_row(row, axes, sizes, count, shifts, plan)
        here, stuck = (row & mask) * words, length
        for word in range(words):
            won[word] = lost[here + word] = 0
        for k in range(count):
            at = k * FIELDS
            shift, source = plan[at + FROM], ((row - plan[at + BACK]) & mask) * words
            stuck, step = min(stuck, shift), plan[at + FROM + STEP]
            for word in range(words):
                won[words + word] = 0
            if shift < length and plan[at + BACK]:
                _add(won, words, lost, source, words, shift)
            if plan[at + RING] > 0:
                line = plan[at + SETS] + row % plan[at + RING] * words
                if step < length:
                    _add(won, words, sets, line, words, step)
                for word in range(words):
                    sets[line + word] = won[words + word]
            while plan[at + RING] < 0 and plan[at + BACK] and step < length:
                _add(won, words, won, words, words, step)
                step *= 2
            for word in range(words):
                won[word] |= won[words + word]
        for column in range(stuck if misere else 0):
            won[column >> 6] |= 1 << (column & 63)
        for word in range(words):
            while won[word] != -1:
                column = 64 * word + lowest(~won[word])
                if column >= length:
                    break
                won[word] |= 1 << (column & 63)
                lost[here + word] |= 1 << (column & 63)
                _block(won, column, length, words, count, plan)
    return stop


@inline
def _block(won: Words, column: int, length: int, words: int, count: int, plan: Words) -> None:
    """Mark the cells of the row that have a move to this one."""
    for k in range(count):
        at = k * FIELDS
        start = column + plan[at + FROM]
        if not plan[at + BACK] and start < length:
            step = plan[at + FROM + STEP] if plan[at + RING] else length
            if step == 1:
                won[start >> 6] |= -1 << (start & 63)
                for word in range((start >> 6) + 1, words):
                    won[word] = -1
            else:
                for place in range(start, length, max(step, 1)):
                    won[place >> 6] |= 1 << (place & 63)
