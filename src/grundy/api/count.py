"""From how many starts does the player to move win?"""

import builtins
import functools
import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from grundy.answers import explain_count
from grundy.api.boxes import MAX_RANGES, make_box
from grundy.engines.box import Box, Census, of_outcomes
from grundy.engines.definition import LoopError
from grundy.engines.oracles import Oracles
from grundy.errors import InputError
from grundy.methods.cycles import without_cycles
from grundy.model.convention import Play, play_of
from grundy.model.game import Game
from grundy.model.tokens import TokenGame
from grundy.nimbers import walsh
from grundy.plan import Planner
from grundy.planning.context import Context
from grundy.planning.copies import each_sum
from grundy.planning.corner import require_sound
from grundy.planning.costs import MAX_SEARCHED_COPIES, has_monoid, span_of
from grundy.planning.problem import Region, Want
from grundy.planning.promises import require_symmetry_in
from grundy.planning.saved import SavedWork
from grundy.results.count import Count
from grundy.runtime.budget import Budget, Progress
from grundy.runtime.checkpoint import Place
from grundy.words import show

MAX_DIGITS = 100_000
"""Of a figure. A longer one would take seconds just to print."""
_MOST_TABLED_COPIES = 4
"""With more, a table holds too many orders of each sum."""
_FEW_COPIES = 3
"""For the check on a corner."""


@dataclass(frozen=True)
class _Tally:
    """Exact figures, unless there are copies and a modulus."""

    lost: int
    total: int
    histogram: Mapping[int, int] | None = None
    sum: int = 0
    spectrum: Mapping[int, int] | None = None
    drawn: int = 0


def count(
    game: Game,
    *ranges: range | int,
    where: str | None = None,
    sum: str | None = None,
    copies: int | None = None,
    mod: int | None = None,
    piles: int | None = None,
    misere: bool | None = None,
    explain: bool = False,
    outcome_only: bool = False,
    trust_pattern: bool = False,
    checkpoint: Place = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Count:
    """How many of a box's positions are won, and how many lost, by the player to move.

    Args:
        sum: an expression to add up over the P-positions.
        copies: count the ordered tuples of this many positions of the box, played as a sum.
        mod: reduce the figures modulo this.

    With no range, a game of `digraph` counts all its vertices.
    The other arguments are as for `table` and `solve`.
    """
    everywhere = isinstance(game, TokenGame) and not ranges
    if everywhere and (where, sum, piles) != (None, None, None):
        raise InputError(f"With no range, every vertex of {game.name} is counted, as it is.")
    box, _ = make_box(game, ranges, piles, where, sum, everywhere)
    for name, number in (("number of copies", copies), ("modulus", mod)):
        if number is not None and (type(number) is not int or number < 1):
            raise InputError(f"The {name} must be a whole number above 0, not {show(number)}.")
    if copies is not None and sum is not None:
        raise InputError("A sum over the P-positions does not combine with copies.")
    if copies is not None and len(box.games) > 1:
        raise InputError(f"With copies, {game!r} takes one range.")
    play = play_of([game], misere)
    with SavedWork(checkpoint) as saved, Budget(time_limit, memory_limit, progress) as budget:
        require_symmetry_in(box, budget)
        context = Planner(play, budget, saved, trust_pattern)
        with context.explaining():
            if everywhere or (game.loopy and copies and copies > 1):
                tally = _with_draws(context, box, everywhere, copies or 1, mod)
            elif copies is None or copies == 1:
                tally = _starts(context, box, outcome_only)
            elif play is Play.VALUES:
                tally = _copies_by_values(context, box, copies, mod)
            else:
                tally = _copies_by_monoid(context, box, copies, mod) or _copies_by_search(
                    context, box, copies
                )
        saved.require_use()
    if not everywhere and (mod is None or (copies or 1) == 1):
        won = tally.total - tally.lost - tally.drawn
        require_sound(box, Counter(dict(enumerate((tally.lost, won, tally.drawn)))), copies or 1)

    def reduced(number: int) -> int:
        return number if mod is None else number % mod

    histogram = None if tally.histogram is None else dict(sorted(tally.histogram.items()))
    result = Count(
        reduced(tally.lost),
        reduced(tally.total - tally.lost - tally.drawn),
        reduced(tally.total),
        None if outcome_only else histogram,
        None if sum is None else reduced(tally.sum),
        mod,
        play is Play.MISERE,
        context.method(),
        notes=context.notes(),
        status=None if context.proved else "checked",
        D=reduced(tally.drawn),
    )
    if explain:
        lines = explain_count.lines(result, play, histogram, copies or 1, tally.spectrum)
        return replace(result, explanation="\n".join(lines))
    return result


def _starts(context: Context, box: Box, outcome_only: bool = False) -> _Tally:
    census = context.census(box, want=Want.OUTCOME if outcome_only else Want.EITHER)
    require_sound(box, census.histogram)
    counts, valued = +census.histogram, context.play is Play.VALUES and census.has_values
    total, drawn = counts.total(), 0
    if census.infinite:
        drawn = counts.pop(census.infinite + 1, 0)
        del counts[census.infinite]
    return _Tally(counts[0], total, counts if valued else None, census.sum, drawn=drawn)


def _with_draws(
    context: Context, box: Box, everywhere: bool, copies: int, mod: int | None
) -> _Tally:
    from grundy.planning import draws

    game, play = box.games[0], context.play
    if everywhere:
        assert isinstance(game, TokenGame)
        parts = [game.part((game.graph.label(v),)) for v in range(game.graph.order)]
    else:
        with context.attempt(LoopError):
            problem = context.of_box(
                Region.BOX, box, want=Want.VALUE if play is Play.VALUES else Want.OUTCOME
            )
            without_cycles(problem, context, [*problem.pieces])
            if play is Play.VALUES:
                return _copies_by_values(context, box, copies, mod)
            return _copies_by_search(context, box, copies)
        parts = [part for (part,) in draws.starts_in(box, context.budget)]
    if mod is None:
        _require_printable(len(parts), copies)
    found, histogram, method = draws.outcomes(parts, copies, mod, play, context.budget)
    context.sources.append(method)
    total = pow(len(parts), copies, mod)
    return _Tally(found["P"], total, histogram, drawn=total - found["P"] - found["N"])


def _require_printable(positions: int, copies: int) -> None:
    if positions > 1 and min(copies, 10 * MAX_DIGITS) * math.log10(positions) > MAX_DIGITS:
        raise InputError(
            f"With {show(copies, 40)} copies the figures have more than {MAX_DIGITS:,} digits. "
            "Ask for them modulo some number."
        )


def _refuse_early(box: Box, copies: int, mod: int | None) -> None:
    """Where the number of positions is known before any work."""
    if mod is None and not box.filters and not box.games[0].where and box.ranges[0].start >= 0:
        _require_printable(box.volume, copies)


def _copies_by_values(context: Context, box: Box, copies: int, mod: int | None) -> _Tally:
    _refuse_early(box, copies, mod)
    census = context.census(box, want=Want.VALUE)
    if mod is None:
        _require_printable(census.histogram.total(), copies)
    paired = census.has_values and copies == 2  # Two values cancel exactly when they are equal.

    def tuples(box: Box, counted: Census, copies: int, mod: int | None) -> _Tally:
        histogram = +counted.histogram
        total = pow(histogram.total(), copies, mod)
        if paired:
            return _Tally(builtins.sum(n * n for n in histogram.values()), total, histogram)
        if census.has_values:
            spectrum = walsh.spectrum(span_of([histogram], context.budget), histogram)
        else:
            from grundy.planning.counting import Counting

            spectrum = context.kept(Counting).spectrum(box)
        lost = walsh.zero_sums(spectrum, copies, mod)
        return _Tally(lost, total, histogram if census.has_values else None, 0, spectrum)

    def few(corner: Box) -> Census:
        tally = tuples(corner, context.census(corner), min(copies, _FEW_COPIES), None)
        return of_outcomes(tally.lost, tally.total)

    found = tuples(box, census, copies, mod)
    context.sources.insert(0, "pairs of equal values" if paired else "Walsh-Hadamard transform")
    context.compare(box, few, min(copies, _FEW_COPIES))
    return found


def _copies_by_monoid(context: Context, box: Box, copies: int, mod: int | None) -> _Tally | None:
    if context.play is Play.MISERE and has_monoid(box.games[0]):
        _refuse_early(box, copies, mod)
    found = context.answer(context.of_box(Region.COPIES, box, copies=copies))
    if found is None or isinstance(found, tuple):
        return _Tally(*found) if found else None
    from grundy.planning import misere_boxes

    def normal(box: Box, copies: int, mod: int | None, other: Context) -> tuple[int, int]:
        return (tally := _copies_by_values(other, box, copies, mod)).lost, tally.total

    check = functools.partial(_require_printable, copies=copies if mod is None else 0)
    return _Tally(*misere_boxes.copies(context, box, copies, mod, normal, check, found))


def _copies_by_search(context: Context, box: Box, copies: int) -> _Tally:
    """With no nim-values, every sum is searched."""
    if copies > MAX_SEARCHED_COPIES:
        raise InputError(
            f"With neither nim-values nor a quotient each sum is searched, so there may be at most "
            f"{MAX_SEARCHED_COPIES:,} copies."
        )
    width = len(box.ranges)
    if copies <= _MOST_TABLED_COPIES and copies * width <= MAX_RANGES:
        filters = (replace(f, start=i * width) for i in range(copies) for f in box.filters)
        return _starts(context, Box(box.games * copies, box.ranges * copies, tuple(filters)))
    context.sources.append(oracles := Oracles(context.play, context.budget))
    return _Tally(*each_sum(oracles, box, copies))
