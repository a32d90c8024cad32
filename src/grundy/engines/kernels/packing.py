"""Any packing of at most 64 items: Node Kayles, Arc Kayles, and polyominoes."""

from __future__ import annotations

from grundy.engines.kernels.couples import routine, searcher
from grundy.engines.kernels.inlining import inline
from grundy.engines.kernels.vectors import Words, lowest, ones
from grundy.engines.search.layout import IMAGES, MOVES, NEEDS, NEIGHBOURS, SYMMETRIES

_A_MOVE = 64


@inline
def _moves(rules: Words, items: int, stack: Words, out: int) -> int:
    count = 0
    for need in range(NEEDS, NEEDS + rules[MOVES]):
        stack[out + count] = items & ~rules[need + rules[MOVES]]
        count += not rules[need] & ~items
    return count


@inline
def _largest(rules: Words, items: int) -> int:
    largest = 0
    while ones(items) > ones(largest):
        reached = pending = 1 << lowest(items)
        while pending and reached != items:
            item = lowest(pending)
            new = rules[NEIGHBOURS + item] & items & ~reached
            reached, pending = reached | new, pending ^ (1 << item) | new
        largest = reached if ones(reached) > ones(largest) else largest
        items ^= reached
    return largest


@routine
def _split(rules: Words, stack: Words, source: int, count: int, main: int, rest: int) -> None:
    first_images = NEEDS + 2 * rules[MOVES]
    for i in range(count):
        items, live = stack[source + i], 0
        for need in range(NEEDS, NEEDS + rules[MOVES]):
            live |= 0 if rules[need] & ~items else rules[need]
        best = largest = _largest(rules, live)
        for images in range(first_images, first_images + IMAGES * rules[SYMMETRIES], IMAGES):
            image = 0
            for byte in range(8):
                image |= rules[images + 256 * byte + (largest >> 8 * byte & 255)]
            best = min(best, image)
        stack[main + i], stack[rest + i] = best, live ^ largest


@inline
def _score(rules: Words, stack: Words, source: int, count: int, out: int) -> None:
    for i in range(count):
        items, moves = stack[source + i], 0
        for need in range(NEEDS, NEEDS + rules[MOVES]):
            moves += not rules[need] & ~items
        stack[out + i] = _A_MOVE * moves


packing = searcher(_moves, _split, _score)
