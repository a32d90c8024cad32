"""The sparse-space method, second half: every rare value below a heap's own must be an option's.

A witness for a rare value r is a small heap whose value, with one of the most frequent values c,
makes r. It serves each heap whose other part has the value c, and a row of bits for c shows 504 of
those at once. What the witnesses leave open is looked for among all the splits.
"""

from __future__ import annotations

from grundy.engines.heaps.layout import BATCH, SPAN
from grundy.engines.kernels.inlining import inline
from grundy.engines.kernels.vectors import (
    Bytes,
    Cells,
    Words,
    above,
    as_words,
    bits,
    equal,
    following,
    largest,
    load,
    lowest,
    ones,
    pairs,
    plainly,
    store,
    unequal,
)

_SKIP = 128
_WORDS, _BYTES = 8, 64
"""A vector has room for a block, and for the shift of up to 7 bits that a batch shares."""


@inline
def _search(table: Cells, heap: int, value: int, takes: Words, distinct: Words, count: int) -> int:
    """How many steps it took to find a split of this value, or 0. The takes ascend."""
    steps = ((heap - takes[0]) // 2 + 63) // 64
    for step in range(steps):
        # The smallest heaps have small values, so somewhat larger ones go first.
        first = 1 + 64 * (step ^ _SKIP if step < 2 * _SKIP <= steps else step)
        for k in range(count):
            tokens = heap - takes[k]
            if first <= tokens // 2:
                found = bits(equal(pairs(table, tokens, first), value))
                if distinct[k] and not tokens & 1 and tokens // 2 - first < 64:
                    found &= ~(1 << (tokens // 2 - first))
                if found:
                    return step * count + 1
    return 0


def confirm(
    table: Cells,
    start: int,
    stop: int,
    fuel: int,
    bound: int,
    rare: Words,
    frequent: Words,
    frequent_count: int,
    rows: Words,
    row_bytes: Bytes,
    stride: int,
    window: int,
    witnesses: Words,
    begins: Words,
    enough: Words,
    takes: Words,
    distinct: Words,
    count: int,
    singles: Words,
    single_count: int,
    needs: Words,
) -> int:
    """The heap at which the fuel ran out, or `stop`; or minus the first heap that is wrong.

    `Witnesses` describes the arguments. `row_bytes` is `rows` again.
    """
    origin, filled = start - window, 0
    for block in range(start, stop, SPAN):
        if fuel <= 0:
            return block
        while 64 * filled < block + 64 * _WORDS - origin:
            heaps = load(table, origin + 64 * filled, 64)
            for slot in range(frequent_count):
                rows[slot * stride + filled] = bits(equal(heaps, frequent[slot]))
            filled += 1
        top, wrong = min(largest(load(table, block, 512)), bound), stop
        for word in range(_WORDS):
            heaps = load(table, block + 64 * word, 64)
            inside = (1 << SPAN % 64) - 1 if word == _WORDS - 1 else -1
            for value in range(top):
                lanes = rare[(start & 1) * bound + value] & inside
                if lanes:
                    needs[value * _WORDS + word] = bits(above(heaps, value)) & lanes

        for value in range(top):
            if not rare[value]:
                continue
            need = load(needs, value * _WORDS, _WORDS)
            for batch in range(begins[value], begins[value + 1], BATCH):
                if ones(bits(unequal(need, 0))) <= enough[value]:
                    break
                at, shift = (block - origin) >> 3, witnesses[batch] & 7
                served = load(row_bytes, at + (witnesses[batch] >> 3), _BYTES)
                for i in range(batch + 1, batch + BATCH):
                    served |= load(row_bytes, at + (witnesses[i] >> 3), _BYTES)
                served_words = as_words(served)
                need &= (served_words >> shift | following(served_words) << 1 << (63 - shift)) ^ -1
                fuel -= BATCH
            words = bits(unequal(need, 0))
            store(needs, value * _WORDS, need)
            while words:
                word = lowest(words)
                words &= words - 1
                left = needs[value * _WORDS + word]
                while left and block + 64 * word + lowest(left) < wrong:
                    heap = block + 64 * word + lowest(left)
                    left &= left - 1
                    steps = 0
                    for k in range(single_count):
                        plainly(k)
                        steps += table[heap - singles[k]] == value
                    steps = steps or _search(table, heap, value, takes, distinct, count)
                    fuel -= steps
                    wrong = wrong if steps else heap
        if wrong < stop:
            return -wrong
    return stop
