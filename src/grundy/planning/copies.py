"""Sums of copies with neither nim-values nor a monoid."""

import itertools
import math
from collections import Counter

from grundy.engines.box import Box, points
from grundy.engines.definition import BYTES_A_POSITION
from grundy.engines.oracles import Oracles
from grundy.words import roughly


def each_sum(oracles: Oracles, box: Box, copies: int) -> tuple[int, int]:
    """The lost tuples, and all."""
    oracles.budget.reserve_table(box.volume, BYTES_A_POSITION)
    parts = [box.games[0].part(point) for point in points(box.ranges) if box.holds(point)]
    sums = math.comb(len(parts) + copies - 1, copies)
    oracles.budget.reserve(sums * BYTES_A_POSITION, f"A search of {roughly(sums)} sums")
    lost = 0
    for chosen in itertools.combinations_with_replacement(parts, copies):
        oracles.budget.spend(copies)
        if not oracles.label(chosen):
            repeats = map(math.factorial, Counter(chosen).values())
            lost += math.factorial(copies) // math.prod(repeats)
    return lost, len(parts) ** copies
