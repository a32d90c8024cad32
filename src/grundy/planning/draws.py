"""Tables and counts of games in which play may go on for ever."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence

from grundy.engines.box import Box, Census, State, points, survey
from grundy.engines.definition import BYTES_A_POSITION
from grundy.engines.draws.analysis import Value
from grundy.engines.draws.sums import LoopySums
from grundy.engines.oracles import Oracles
from grundy.errors import InputError
from grundy.model.convention import Play
from grundy.model.game import Part
from grundy.nimbers import walsh
from grundy.planning.costs import MAX_SEARCHED_COPIES
from grundy.runtime.budget import Budget
from grundy.words import roughly


def starts_in(box: Box, budget: Budget) -> list[list[Part]]:
    budget.reserve_table(box.volume, 3 * BYTES_A_POSITION)
    return [_parts(box, box.state(point)) for point in points(box.ranges) if box.holds(point)]


def _parts(box: Box, state: State) -> list[Part]:
    return [game.part(at) for game, at in zip(box.games, state, strict=True)]


def census(box: Box, play: Play, budget: Budget, keep: bool) -> tuple[Census, str]:
    """And its method."""
    sums = LoopySums(Oracles(play, budget), starts := starts_in(box, budget))
    top = max((sums.value(parts).finite or 0 for parts in starts), default=0)

    def label(state: State) -> int:
        value = sums.value(_parts(box, state))
        return top + 1 + (value.outcome == "D") if value.finite is None else value.finite

    found = survey(box, label, budget, keep)
    found.infinite, found.has_values = top + 1, not sums.whole
    return found, sums.method


def outcomes(
    parts: Sequence[Part], copies: int, mod: int | None, play: Play, budget: Budget
) -> tuple[Counter[str], Counter[int] | None, str]:
    """How many tuples of these are P and N, how many parts have each finite value, and how."""
    sums = LoopySums(Oracles(play, budget), [[part] for part in parts])
    if sums.whole:
        if copies > MAX_SEARCHED_COPIES:
            raise InputError(
                f"Each sum is searched here, so give at most {MAX_SEARCHED_COPIES:,} copies."
            )
        count = math.comb(len(parts) + copies - 1, copies)
        budget.reserve(count * 3 * BYTES_A_POSITION, f"A search of {roughly(count)} sums")
        chosen = [*itertools.combinations_with_replacement(parts, copies)]
        sums, found = LoopySums(sums.oracles, chosen), Counter[str]()
        for parts_chosen in chosen:
            repeats = math.prod(map(math.factorial, Counter(parts_chosen).values()))
            found[sums.value(parts_chosen).outcome] += math.factorial(copies) // repeats
        return found, None, sums.method
    values = Counter(_values(sums, parts))
    finite = Counter({v.finite: n for v, n in values.items() if v.finite is not None})
    exits = Counter[int]()
    for value, count in values.items():
        exits.update(dict.fromkeys(value.exits, count))
    # A sum with one infinite part is won if that part has an exit to the nim-sum of the others.
    span = walsh.Span([finite, exits])
    pairs = [*zip(span.transform(finite).tolist(), span.transform(exits).tolist(), strict=True)]
    wide = mod and mod * span.size
    lost = sum(pow(entry, copies, wide) for entry, _ in pairs) // span.size
    exited = sum(pow(entry, copies - 1, wide) * other for entry, other in pairs) // span.size
    won = pow(finite.total(), copies, mod) - lost + copies * exited
    return Counter(P=lost, N=won), finite, sums.method


def _values(sums: LoopySums, parts: Sequence[Part]) -> Iterator[Value]:
    for done, part in enumerate(parts):
        if sums.oracles.budget.due:
            sums.oracles.budget.report("Counting", done, len(parts))
        yield sums.part_value(part)
