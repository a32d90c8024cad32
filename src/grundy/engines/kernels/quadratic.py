"""Games with no sparse space, in which any split in two may matter.

The first splits of a heap are marked one by one, which shows most of its options' values. The rest
are compared, 64 at a time, with just the four least values that are still missing.
"""

from __future__ import annotations

from grundy.engines.heaps.layout import AHEAD, CHECK, GUESS
from grundy.engines.kernels.inlining import inline
from grundy.engines.kernels.vectors import (
    Bytes,
    Cells,
    Words,
    bits,
    equal,
    least,
    pairs,
    store,
    zeros,
)

_AIMS = 4


@inline
def _mark(table: Cells, tokens: int, first: int, last: int, seen: Bytes) -> None:
    while first + 3 <= last:
        rest = tokens - first
        a, b = table[first] ^ table[rest], table[first + 1] ^ table[rest - 1]
        c, d = table[first + 2] ^ table[rest - 2], table[first + 3] ^ table[rest - 3]
        seen[a] = seen[b] = seen[c] = seen[d] = 1
        first += 4
    for part in range(first, last + 1):
        seen[table[part] ^ table[tokens - part]] = 1


@inline
def _has_zero(
    table: Cells, heap: int, first: int, takes: Words, distinct: Words, count: int
) -> bool:
    for k in range(count):
        tokens = heap - takes[k]
        for part in range(first, (tokens - distinct[k]) // 2 + 1):
            if table[part] == table[tokens - part]:
                return True
    return False


@inline
def _least_missing(
    table: Cells,
    heap: int,
    takes: Words,
    count: int,
    first: int,
    bound: int,
    seen: Bytes,
    work: Words,
) -> int:
    """Go round and round the splits from `first` on. A value that lasts a round is missing."""
    round_ = 0
    for k in range(count):
        round_ += max(((heap - takes[k]) // 2 - first) // 64 + 1, 0)
    aims = value = steps = k = 0
    part = first
    while True:
        # `work` holds the aims, ascending, and then the step at which each has had its round.
        while aims < _AIMS:
            while value < bound and seen[value]:
                value += 1
            work[aims], work[_AIMS + aims] = value, steps + round_
            aims, value = aims + 1, value + 1
        a = work[0]
        if a >= bound or steps >= work[_AIMS]:
            return int(a)
        while part > (heap - takes[k]) // 2:
            k, part = (k + 1 if k + 1 < count else 0), first
        b = work[1] if work[1] < bound else a
        c = work[2] if work[2] < bound else a
        d = work[3] if work[3] < bound else a
        tokens, began = heap - takes[k], part
        last = min(tokens // 2, part + 64 * (work[_AIMS] - steps - 1))
        while True:
            found = pairs(table, tokens, part)
            part += 64
            nearest = least(least(found ^ a, found ^ b), least(found ^ c, found ^ d))
            if bits(equal(nearest, 0)) or part > last:
                break
        steps += (part - began) // 64
        aims = 0
        for i in range(_AIMS):
            work[aims], work[_AIMS + aims] = work[i], work[_AIMS + i]
            aims += work[i] >= bound or not bits(equal(found, work[i]))


@inline
def _is_near(
    table: Cells, heap: int, value: int, takes: Words, count: int, singles: Words, single_count: int
) -> bool:
    """Whether a move that the guesses left out has this value."""
    found = 0
    for k in range(single_count):
        found |= table[heap - singles[k]] == value
    for k in range(count):
        for part in range(1, AHEAD, 64):
            found |= bits(equal(pairs(table, heap - takes[k], part), value))
    return found != 0


def quadratic(
    table: Cells,
    start: int,
    stop: int,
    bound: int,
    marked: int,
    takes: Words,
    distinct: Words,
    count: int,
    singles: Words,
    single_count: int,
    seen: Bytes,
    work: Words,
    mode: int,
    guesses: Words,
) -> int:
    """Fill the table, up to `stop` or the first heap whose value is `bound`, which is returned.

    `takes` split the rest, into unequal parts where `distinct` is 1, and `singles` leave one heap.
    `marked` splits of each take go one by one. Every take leaves 512 tokens or more.

    In the mode `GUESS`, it leaves out the moves that could touch the last `AHEAD` heaps, and fills
    `guesses` in place of the table. So two threads can share that many heaps. In the mode `CHECK`,
    a guess stands unless one of those moves has its value; a guess that does not becomes -1.
    """
    first = AHEAD + 1 if mode == GUESS else 1
    for heap in range(start, stop):
        if mode == CHECK:
            value = guesses[heap - start]
            if value < bound and not _is_near(
                table, heap, value, takes, count, singles, single_count
            ):
                table[heap] = value
                continue
            guesses[heap - start] = -1
        for place in range(0, bound + 1, 64):
            store(seen, place, zeros(64))
        for k in range(0 if mode == GUESS else single_count):
            seen[table[heap - singles[k]]] = 1
        wary = False
        for k in range(count):
            tokens = heap - takes[k]
            _mark(table, tokens, first, min(first + marked - 1, (tokens - distinct[k]) // 2), seen)
            wary |= distinct[k] != 0
        value = 0
        if wary and not seen[0]:  # The vectors would count the split into equal halves.
            seen[0] = _has_zero(table, heap, first, takes, distinct, count)
        if seen[0] or not wary:
            value = _least_missing(table, heap, takes, count, first + marked, bound, seen, work)
        if mode == GUESS:
            guesses[heap - start] = value
        elif value >= bound:
            return heap
        else:
            table[heap] = value
    return stop
