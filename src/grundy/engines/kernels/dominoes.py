"""Cram, eight boards at a time. A board's rows lie one after another in a word."""

from __future__ import annotations

from typing import Any

from grundy.engines.kernels.couples import routine, searcher
from grundy.engines.kernels.inlining import inline
from grundy.engines.kernels.lanes import (
    backwards,
    choose,
    first_lanes,
    leading,
    population,
    trailing,
    without,
)
from grundy.engines.kernels.vectors import (
    Words,
    above,
    bits,
    least,
    load,
    lowest,
    plainly,
    store,
    unequal,
)
from grundy.engines.search.layout import (
    DARK,
    DIAGONALS,
    FIRST_COLUMN,
    NECKS,
    NOT_LAST,
    RECIPROCAL,
    WEIGHTS,
    WIDTH,
)


@inline
def _moves(rules: Words, board: int, stack: Words, out: int) -> int:
    count, step = 0, 1
    starts = board & (board >> 1) & rules[NOT_LAST] & 0x7FFFFFFFFFFFFFFF
    for _ in range(2):
        while starts:
            cell = 1 << lowest(starts)
            starts ^= cell
            stack[out + count] = board ^ cell ^ (cell << step)
            count += 1
        step = rules[WIDTH]
        starts = board & (board >> step) & ~(-1 << (64 - step))
    return count


@inline
def _links(rules: Words, cells: Any) -> Any:
    """The cells with a neighbour to the right, to the left, below and above."""
    right, down = cells & (cells >> 1) & rules[NOT_LAST], cells & (cells >> rules[WIDTH])
    return right, right << 1, down, down << rules[WIDTH]


@inline
def _leaves(right: Any, left: Any, down: Any, up: Any) -> Any:
    return without(right ^ left ^ down ^ up, (right & left) | (down & up))


@inline
def _pruned(rules: Words, cells: Any) -> Any:
    """Without lone cells, and with one leaf on each cell, since only one can ever be covered."""
    width = rules[WIDTH]
    right, left, down, up = _links(rules, cells)
    leaves = _leaves(right, left, down, up)
    stems, second = (leaves & right) << 1, (leaves & left) >> 1
    third, fourth = (leaves & down) << width, (leaves & up) >> width
    spare = (second & stems) << 1 | (third & (stems | second)) >> width
    return without(right | left | down | up, spare | (fourth & (stems | second | third)) << width)


@inline
def _flood(rules: Words, cells: Any) -> Any:
    """The component of the first cell."""
    width = rules[WIDTH]
    right, left, down, up = _links(rules, cells)
    far_down = down & (down >> width)
    reached = without(cells, cells - 1)
    while True:
        before = reached
        reached |= ((right + (reached & right)) ^ right) & cells
        reached |= (reached & left) >> 1 | (reached & down) << width
        reached |= (reached & far_down) << (2 * width) | (reached & up) >> width
        if not bits(unequal(reached, before)):
            return reached


@inline
def _least_flip(rules: Words, cells: Any, last_row: Any, last_column: Any) -> Any:
    width = rules[WIDTH]
    mirrored = cells & 0
    for column in range(width):
        mirrored = mirrored << 1 | (cells >> plainly(column)) & rules[FIRST_COLUMN]
    mirrored = mirrored >> ((last_column * -1 + (width - 1)) & 63)
    spare = ((last_row * width + last_column) ^ 63) & 63
    turned = backwards(cells) >> spare
    return least(least(cells, turned), least(mirrored, backwards(mirrored) >> spare)), turned


@inline
def _canonical(rules: Words, cells: Any) -> Any:
    width, columns, shift = rules[WIDTH], cells, rules[WIDTH]
    while shift < 64:
        columns, shift = columns | columns >> shift, 2 * shift
    columns &= (1 << width) - 1
    first_column = trailing(columns) & 63
    last_column = (leading(columns >> first_column) ^ 63) & 63
    cells = cells >> ((((trailing(cells) * rules[RECIPROCAL]) >> 16) * width + first_column) & 63)
    last_row = (((leading(cells) ^ 63) & 63) * rules[RECIPROCAL]) >> 16
    best, turned = _least_flip(rules, cells, last_row, last_column)
    # Where no domino meets its image under a half turn, the second player copies each move.
    centre = (cells >> ((last_row >> 1) * width + (last_column >> 1))) & 1
    unlike = (turned ^ cells) | without(centre, last_row & last_column)
    if bits(above(last_row, width - 1)) != 255:
        crossed = cells & rules[DIAGONALS]
        for diagonal in range(1, width):
            mask, shift = rules[DIAGONALS + plainly(diagonal)], diagonal * (width - 1)
            crossed |= (cells & mask) << shift | (cells >> shift) & mask
        other = least(best, _least_flip(rules, crossed, last_column, last_row)[0])
        best = choose(above(last_row, width - 1), best, other)
    return choose(unequal(unlike, 0), best, 0)


@routine
def _split(rules: Words, stack: Words, source: int, count: int, main: int, rest: int) -> None:
    for i in range(0, count, 8):
        cells = load(stack, source + i, 8)
        cells = _pruned(rules, first_lanes(cells, count - i))
        large = _flood(rules, cells)
        if bits(unequal(large, cells)):
            second = _flood(rules, cells ^ large)
            large = choose(above(population(second), population(large)), second, large)
        store(stack, rest + i, cells ^ large)
        store(stack, main + i, _canonical(rules, large))


@inline
def _score(rules: Words, stack: Words, source: int, count: int, out: int) -> None:
    width = rules[WIDTH]
    for i in range(0, count, 8):
        cells = load(stack, source + i, 8)
        right, left, down, up = _links(rules, cells)
        size, leaves = population(cells), _leaves(right, left, down, up)
        inner = right & left & down & up
        corners = (right ^ left) & (down ^ up)
        straight = without(right & left, down | up) | without(down & up, right | left)
        dark = population(cells & rules[DARK])
        a, b, c, d = _links(rules, cells ^ leaves)
        near, neck, squares, row = cells & 0, cells & 0, cells & 0, (1 << width) - 1
        above_line, across = cells, down
        while bits(unequal(across, 0)):  # At each line between two rows.
            near += population(above_line & row)
            crossing = least(population(across & row), cells & 0 | 7)
            thin = least(near, size - near) * ((cells & 0 | rules[NECKS]) >> (crossing << 3) & 255)
            neck = choose(above(thin, neck), thin, neck)
            squares += crossing * crossing
            above_line, across = above_line >> width, across >> width
        features = (
            population(right) + population(down),
            size,
            population(leaves),
            population(inner),
            population(right & (right >> width)),
            population(_leaves(a, b, c, d)),
            least(dark, size - dark),
            population(corners),
            population(straight),
            neck >> 3,
            squares,
        )
        score = cells & 0
        for k, feature in enumerate(features):
            score += feature * rules[WEIGHTS + k]
        store(stack, out + i, score)


dominoes = searcher(_moves, _split, _score)
