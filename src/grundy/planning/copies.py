"""The figures of a count, and those for sums of several copies of a box."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from grundy.engines.box import Box, Census, of_outcomes, points
from grundy.engines.definition import BYTES_A_POSITION
from grundy.engines.oracles import Oracles
from grundy.errors import InputError
from grundy.model.convention import Play
from grundy.model.game import Part
from grundy.nimbers import walsh
from grundy.planning import costs
from grundy.planning.context import Context
from grundy.planning.corner import require_sound
from grundy.planning.problem import Want
from grundy.runtime.budget import Budget
from grundy.words import roughly, show

MAX_DIGITS = 100_000
"""Of a figure. A longer one would take seconds just to print."""
_FEW = 3
"""Copies for the check on a corner."""


class Figures(NamedTuple):
    """They are exact, unless there are copies and a modulus."""

    lost: int
    total: int
    histogram: Mapping[int, int] | None = None
    sum: int = 0
    spectrum: Mapping[int, int] | None = None
    drawn: int = 0


def of_starts(context: Context, box: Box, want: Want = Want.EITHER) -> Figures:
    census = context.census(box, want=want)
    require_sound(box, census.histogram)
    counts, valued = +census.histogram, context.play is Play.VALUES and census.has_values
    total, drawn = counts.total(), 0
    if census.infinite:
        drawn = counts.pop(census.infinite + 1, 0)
        del counts[census.infinite]
    return Figures(counts[0], total, counts if valued else None, census.sum, drawn=drawn)


def require_printable(positions: int, copies: int, mod: int | None, noun: str = "copies") -> None:
    digits = min(copies, 10 * MAX_DIGITS) * math.log10(max(positions, 1))
    if mod is None and digits > MAX_DIGITS:
        raise InputError(
            f"With {show(copies, 40)} {noun} the figures have more than {MAX_DIGITS:,} digits. "
            "Ask for them modulo some number."
        )


def by_values(context: Context, box: Box, copies: int, mod: int | None) -> Figures:
    census = context.census(box, want=Want.VALUE)
    require_printable(census.histogram.total(), copies, mod)
    paired = census.has_values and copies == 2  # Two values cancel exactly when they are equal.

    def tuples(box: Box, counted: Census, copies: int, mod: int | None) -> Figures:
        histogram = +counted.histogram
        total = pow(histogram.total(), copies, mod)
        if paired:
            return Figures(sum(n * n for n in histogram.values()), total, histogram)
        if census.has_values:
            spectrum = walsh.spectrum(costs.span_of([histogram], context.budget), histogram)
        else:
            from grundy.planning.counting import Counting

            spectrum = context.kept(Counting).spectrum(box)
        lost = walsh.zero_sums(spectrum, copies, mod)
        return Figures(lost, total, histogram if census.has_values else None, 0, spectrum)

    def few(corner: Box) -> Census:
        return of_outcomes(*tuples(corner, context.census(corner), min(copies, _FEW), None)[:2])

    found = tuples(box, census, copies, mod)
    context.sources.insert(0, "pairs of equal values" if paired else "Walsh-Hadamard transform")
    context.compare(box, few, min(copies, _FEW))
    return found


def require_searchable(copies: int) -> None:
    if copies > costs.MAX_SEARCHED_COPIES:
        raise InputError(
            "With neither nim-values nor a quotient each sum is searched, so there may be at most "
            f"{costs.MAX_SEARCHED_COPIES:,} copies."
        )


def sums_of(
    parts: Sequence[Part], copies: int, budget: Budget
) -> Iterator[tuple[tuple[Part, ...], int]]:
    """Each sum of so many of the parts, with the number of its orders."""
    require_searchable(copies)
    sums = math.comb(len(parts) + copies - 1, copies)
    budget.reserve(3 * sums * BYTES_A_POSITION, f"A search of {roughly(sums)} sums")
    for chosen in itertools.combinations_with_replacement(parts, copies):
        budget.spend(copies)
        repeats = math.prod(map(math.factorial, Counter(chosen).values()))
        yield chosen, math.factorial(copies) // repeats


def starts_in(box: Box, budget: Budget) -> list[list[Part]]:
    budget.reserve_table(box.volume, 3 * BYTES_A_POSITION)
    return [box.parts(box.state(point)) for point in points(box.ranges) if box.holds(point)]


def by_search(oracles: Oracles, box: Box, copies: int) -> Figures:
    parts = [part for (part,) in starts_in(box, oracles.budget)]
    sums = sums_of(parts, copies, oracles.budget)
    lost = sum(orders for chosen, orders in sums if not oracles.label(chosen))
    return Figures(lost, len(parts) ** copies)
