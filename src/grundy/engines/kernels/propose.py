"""The sparse-space method, first half: each heap gets the least common value that it lacks.

A split has a common value only if one part is rare, so just the rare heaps are tried. Common values
are numbered from 0, in a way that respects XOR. Plane p has a byte for each heap, in which bit i
says that the heap has the number 8p + i. So one load from a plane, shifted by a rare heap's size,
holds that heap's splits for a whole block of heaps and eight values.

A rare heap is given by its `lag`, the distance from the heap that is split to its other part, and
its value. A subtraction game is the case in which all values are common and each take is a lag.
"""

from __future__ import annotations

from typing import Any

from grundy.engines.heaps.layout import BLOCK, NEAR, STEP
from grundy.engines.kernels.inlining import inline
from grundy.engines.kernels.vectors import (
    Bytes,
    Cells,
    Words,
    as_words,
    join,
    load,
    lowest,
    permute,
    plainly,
    store,
    zeros,
)

_EVEN = 0x00FF00FF00FF00FF


@inline
def _far(
    source: Bytes,
    at: int,
    plane: int,
    planes: int,
    lags: Words,
    groups: Words,
    count: int,
    out: Bytes,
) -> None:
    """A group is the rare heaps of one number, and is given by that and by where its lags end."""
    begin = 0
    for group in range(count):
        number, end = groups[2 * group], groups[2 * group + 1]
        target = plane ^ (number >> 3)
        if target < planes:
            found = load(source, at - lags[begin], BLOCK)
            for i in range(begin + 1, end):
                plainly(i)
                found |= load(source, at - lags[i], BLOCK)
            place = target * BLOCK
            store(out, place, load(out, place, BLOCK) | permute(found, number))
        begin = end


@inline
def _mark_late(table: Cells, first: int, least: int, late: Words, count: int, hits: Bytes) -> None:
    """For 64 heaps, in a row for each value. It reads one cell where planes have many bytes."""
    for k in range(count):
        start, value = first - late[2 * k], late[2 * k + 1]
        if start >= least:
            for i in range(64):
                hits[64 * (table[start + i] ^ value) + i] = 1
        else:
            for i in range(least - start, 64):
                hits[64 * (table[start + i] ^ value) + i] = 1


@inline
def _gather_late(
    hits: Bytes, bound: int, numbers: Words, this: int, other: int, out: Bytes, at: int
) -> None:
    """From the rows into the planes. `own` and `other` are the halves of `numbers`, by parity."""
    for value in range(bound):
        even, odd = numbers[this + value], numbers[other + value]
        number, lanes = max(even, odd), (~even >> 63) & _EVEN | (~odd >> 63) & ~_EVEN
        if lanes:
            place = (number >> 3) * BLOCK + at
            marked = (as_words(load(hits, 64 * value, 64)) & lanes) << (number & 7)
            store(out, place, as_words(load(out, place, 64)) | marked)
        store(hits, 64 * value, zeros(64))


@inline
def _four_planes(out: Bytes, place: int) -> Any:
    low = join(load(out, place, STEP), load(out, place + BLOCK, STEP))
    return join(low, join(load(out, place + 2 * BLOCK, STEP), load(out, place + 3 * BLOCK, STEP)))


@inline
def _in_turn(
    table: Cells,
    first: int,
    end: int,
    known: int,
    words: int,
    sets: Any,
    moves: Any,
    source: Bytes,
    at: int,
    stride: int,
    latest: Words,
) -> int:
    """The moves that depend on the last few heaps, and then the mex, heap by heap."""
    rows, marks, ring, ring_mask, bound, turning, numbers, values, limit = sets
    near, near_count, repeats, repeat_count, singles, single_count = moves
    for heap in range(first, end):
        side, number = (heap & turning) * bound, limit
        for word in range(words - 1, -1, -1):
            row, this = rows[word * STEP + heap - first], 2 * word * bound + side
            for k in range(0, 2 * near_count, 2 * NEAR):
                plainly(k)
                for i in range(0, 2 * NEAR, 2):
                    row |= marks[this + (table[heap - near[k + i]] ^ near[k + i + 1])]
            if repeat_count:
                ring[(heap & ring_mask) * words + word] = row
                for k in range(repeat_count):
                    plainly(k)
                    row |= ring[((heap - repeats[k]) & ring_mask) * words + word]
            for k in range(single_count):
                plainly(k)
                row |= marks[this + table[heap - singles[k]]]
            number = number if row == -1 else 64 * word + lowest(~row)
        if known and heap < known:
            number = numbers[side + table[heap]]
            if number < 0:
                continue
        elif number >= limit:
            return heap
        else:
            table[heap] = values[side + number]
        source[(number >> 3) * stride + at + heap - first] = 1 << (number & 7)
        latest[number >> 3] = heap
    return end


def propose(
    table: Cells,
    start: int,
    known: int,
    stop: int,
    least: int,
    window: int,
    source: Bytes,
    stride: int,
    planes: int,
    latest: Words,
    bound: int,
    turning: int,
    numbers: Words,
    values: Words,
    limit: int,
    marks: Words,
    words: int,
    near: Words,
    near_count: int,
    middle: Words,
    middle_count: int,
    far: Words,
    groups: Words,
    group_count: int,
    late: Words,
    late_count: int,
    hits: Bytes,
    repeats: Words,
    repeat_count: int,
    singles: Words,
    single_count: int,
    out: Bytes,
    rows: Words,
    ring: Words,
    ring_mask: int,
) -> int:
    """Fill the table from `known`, up to `stop` or the first heap whose number reaches `limit`.

    `Layout` describes the arguments. Heaps from `start` on are gone over to fill the ring.
    """
    origin = start - window
    for plane in range(planes):
        latest[plane] = origin - 1
        for place in range(plane * stride, plane * stride + window, BLOCK):
            store(source, place, zeros(BLOCK))
    for heap in range(max(origin, least), start):
        number = numbers[(heap & turning) * bound + table[heap]]
        if number >= 0:
            source[(number >> 3) * stride + heap - origin] = 1 << (number & 7)
            latest[number >> 3] = heap

    for block in range(start, stop, BLOCK):
        for plane in range(8 * words):
            store(out, plane * BLOCK, zeros(BLOCK))
        for plane in range(planes):
            at = plane * stride + block - origin
            store(source, at, zeros(BLOCK))
            if latest[plane] >= block - window:
                _far(source, at, plane, planes, far, groups, group_count, out)
        for first in range(block, block + BLOCK if late_count else 0, 64):
            _mark_late(table, first, least, late, late_count, hits)
            this, other = (first & turning) * bound, (~first & turning) * bound
            _gather_late(hits, bound, numbers, this, other, out, first - block)

        for first in range(block, block + BLOCK, STEP):
            for plane in range(planes):
                if latest[plane] >= first - BLOCK:
                    at = plane * stride + first - origin
                    for k in range(middle_count):
                        plainly(k)
                        number = middle[2 * k + 1]
                        place = (plane ^ (number >> 3)) * BLOCK + first - block
                        found = permute(load(source, at - middle[2 * k], STEP), number)
                        store(out, place, load(out, place, STEP) | found)
            for word in range(words):
                place = 8 * word * BLOCK + first - block
                both = join(_four_planes(out, place), _four_planes(out, place + 4 * BLOCK))
                store(rows, word * STEP, both)

            end, at = min(first + STEP, stop), first - origin
            sets = rows, marks, ring, ring_mask, bound, turning, numbers, values, limit
            moves = near, near_count, repeats, repeat_count, singles, single_count
            if words == 1 and first >= known:  # With these fixed, the loop fits the registers.
                reached = _in_turn(table, first, end, 0, 1, sets, moves, source, at, stride, latest)
            else:
                reached = _in_turn(
                    table, first, end, known, words, sets, moves, source, at, stride, latest
                )
            if reached < end:
                return int(reached)
    return stop
