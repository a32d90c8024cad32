"""One heap whose options lie in a few intervals of lower heaps, which keep counts as they slide."""

from __future__ import annotations

from grundy.engines.kernels.inlining import inline
from grundy.engines.kernels.vectors import Cells, Words, lowest


@inline
def _change(
    table: Cells, start: int, stop: int, by: int, counts: Words, bits: Words, full: Words
) -> None:
    for heap in range(start, stop):
        value = table[heap]
        counts[value] += by
        word, bit = value >> 6, 1 << (value & 63)
        bits[word] = bits[word] | bit if counts[value] else bits[word] & ~bit
        bit = 1 << (word & 63)
        full[word >> 6] = full[word >> 6] | bit if bits[word] == -1 else full[word >> 6] & ~bit


def slide(
    table: Cells,
    first: int,
    stop: int,
    count: int,
    ends: Words,
    held: Words,
    counts: Words,
    bits: Words,
    full: Words,
    most: int,
    misere: int,
) -> int:
    """`ends` has a start and a stop for each heap and interval, and `held` those that are counted.

    `bits` says which values are counted, and `full` which words of that are full.
    """
    for heap in range(first, stop):
        moves = 0
        for k in range(count):
            at = 2 * ((heap - first) * count + k)
            low, high, old_low, old_high = ends[at], ends[at + 1], held[2 * k], held[2 * k + 1]
            _change(table, low, min(high, old_low), 1, counts, bits, full)
            _change(table, max(low, old_high), high, 1, counts, bits, full)
            _change(table, old_low, min(old_high, low), -1, counts, bits, full)
            _change(table, max(old_low, high), old_high, -1, counts, bits, full)
            held[2 * k], held[2 * k + 1] = low, high
            moves += high - low
        group = 0
        while full[group] == -1:
            group += 1
        word = 64 * group + lowest(~full[group])
        table[heap] = min(64 * word + lowest(~bits[word]), most) if moves or not misere else 1
    return stop
