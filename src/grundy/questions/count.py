"""From how many starts does the player to move win?"""

import builtins
import functools
import itertools
import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from grundy.engines.box import Box, Census, of_outcomes, points
from grundy.engines.checkpoint import Place
from grundy.engines.definition import BYTES_A_POSITION, LoopError
from grundy.engines.judge import Judge
from grundy.errors import InputError
from grundy.model.budget import Budget, Progress
from grundy.model.convention import Play, play_of
from grundy.model.game import Game
from grundy.model.tokens import TokenGame
from grundy.nimbers import walsh
from grundy.questions import explain_count
from grundy.questions.boxes import MAX_RANGES, MAX_SEARCHED_COPIES, make_box
from grundy.questions.corner import require_sound
from grundy.questions.heaps import Heaps
from grundy.questions.promises import require_symmetry_in
from grundy.questions.surveyor import Need, Surveyor, span_of
from grundy.results.count import Count
from grundy.words import roughly, show

MAX_DIGITS = 100_000
_MOST_TABLED_COPIES, _MOST_SUMS, _FEW_COPIES = 4, 10**6, 3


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
    with Heaps(play, checkpoint) as heaps, Budget(time_limit, memory_limit, progress) as budget:
        require_symmetry_in(box, budget)
        surveyor = Surveyor(play, budget, heaps, trust_pattern)
        if everywhere or (game.loopy and copies and copies > 1):
            tally = _with_draws(surveyor, box, everywhere, copies or 1, mod)
        elif copies is None or copies == 1:
            tally = _starts(surveyor, box, outcome_only)
        elif play is Play.VALUES:
            tally = _copies_by_values(surveyor, box, copies, mod)
        else:
            by_monoid = _copies_by_monoid(surveyor, box, copies, mod)
            tally = by_monoid or _copies_by_search(surveyor, box, copies)
        heaps.require_use()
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
        surveyor.method(),
        notes=(*surveyor.notes(), *budget.notes, *heaps.warnings()),
        status="checked" if surveyor.checked else None,
        D=reduced(tally.drawn),
    )
    if explain:
        lines = explain_count.lines(result, play, histogram, copies or 1, tally.spectrum)
        return replace(result, explanation="\n".join(lines))
    return result


def _starts(surveyor: Surveyor, box: Box, outcome_only: bool = False) -> _Tally:
    census = surveyor.census(box, need=Need.OUTCOMES if outcome_only else Need.EITHER)
    require_sound(box, census.histogram)
    counts, valued = +census.histogram, surveyor.play is Play.VALUES and census.has_values
    total, drawn = counts.total(), 0
    if census.infinite:
        drawn = counts.pop(census.infinite + 1, 0)
        del counts[census.infinite]
    return _Tally(counts[0], total, counts if valued else None, census.sum, drawn=drawn)


def _with_draws(
    surveyor: Surveyor, box: Box, everywhere: bool, copies: int, mod: int | None
) -> _Tally:
    from grundy.questions import count_draws

    game, play = box.games[0], surveyor.play
    if everywhere:
        assert isinstance(game, TokenGame)
        parts = [game.part((game.graph.label(v),)) for v in range(game.graph.order)]
    else:
        with surveyor.attempt(LoopError):
            surveyor.without_cycles(box, False, Need.VALUES)
            if play is Play.VALUES:
                return _copies_by_values(surveyor, box, copies, mod)
            return _copies_by_search(surveyor, box, copies)
        parts = [part for (part,) in count_draws.starts_in(box, surveyor.budget)]
    if mod is None:
        _require_printable(len(parts), copies)
    found, histogram, method = count_draws.outcomes(parts, copies, mod, play, surveyor.budget)
    surveyor.steps.append(method)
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


def _copies_by_values(surveyor: Surveyor, box: Box, copies: int, mod: int | None) -> _Tally:
    _refuse_early(box, copies, mod)
    census = surveyor.census(box, need=Need.VALUES)
    if mod is None:
        _require_printable(census.histogram.total(), copies)
    paired = census.has_values and copies == 2  # Two values cancel exactly when they are equal.

    def tuples(box: Box, own: Census, copies: int, mod: int | None) -> _Tally:
        histogram = +own.histogram
        total = pow(histogram.total(), copies, mod)
        if paired:
            return _Tally(builtins.sum(n * n for n in histogram.values()), total, histogram)
        if census.has_values:
            spectrum = walsh.spectrum(span_of([histogram], surveyor.budget), histogram)
        else:
            spectrum = surveyor.large.spectrum(box)
        lost = walsh.zero_sums(spectrum, copies, mod)
        return _Tally(lost, total, histogram if census.has_values else None, 0, spectrum)

    def few(corner: Box) -> Census:
        tally = tuples(corner, surveyor.census(corner), min(copies, _FEW_COPIES), None)
        return of_outcomes(tally.lost, tally.total)

    found = tuples(box, census, copies, mod)
    surveyor.steps.insert(0, "pairs of equal values" if paired else "Walsh-Hadamard transform")
    surveyor.compare(box, few, min(copies, _FEW_COPIES))
    return found


def _copies_by_monoid(surveyor: Surveyor, box: Box, copies: int, mod: int | None) -> _Tally | None:
    if not surveyor.wants_monoid(box.games[0]):
        return None
    from grundy.questions import misere_boxes

    def normal(box: Box, copies: int, mod: int | None, own: Surveyor) -> tuple[int, int]:
        return (tally := _copies_by_values(own, box, copies, mod)).lost, tally.total

    def search(judge: Judge) -> tuple[int, int]:
        return (tally := _each_sum(judge, box, copies)).lost, tally.total

    _refuse_early(box, copies, mod)
    few = copies <= MAX_SEARCHED_COPIES and box.volume <= _MOST_SUMS
    few = few and math.comb(box.volume + copies - 1, copies) <= _MOST_SUMS
    check = functools.partial(_require_printable, copies=copies if mod is None else 0)
    found = misere_boxes.copies(surveyor, box, copies, mod, normal, search if few else None, check)
    return found and _Tally(*found)


def _copies_by_search(surveyor: Surveyor, box: Box, copies: int) -> _Tally:
    """With no nim-values, every sum is searched."""
    if copies > MAX_SEARCHED_COPIES:
        raise InputError(
            f"With neither nim-values nor a quotient each sum is searched, so there may be at most "
            f"{MAX_SEARCHED_COPIES:,} copies."
        )
    width = len(box.ranges)
    if copies <= _MOST_TABLED_COPIES and copies * width <= MAX_RANGES:
        filters = (replace(f, start=i * width) for i in range(copies) for f in box.filters)
        return _starts(surveyor, Box(box.games * copies, box.ranges * copies, tuple(filters)))
    surveyor.steps.append(judge := Judge(surveyor.play, surveyor.budget))
    return _each_sum(judge, box, copies)


def _each_sum(judge: Judge, box: Box, copies: int) -> _Tally:
    judge.budget.reserve_table(box.volume, BYTES_A_POSITION)
    parts = [box.games[0].part(point) for point in points(box.ranges) if box.holds(point)]
    sums = math.comb(len(parts) + copies - 1, copies)
    judge.budget.reserve(sums * BYTES_A_POSITION, f"A search of {roughly(sums)} sums")
    lost = 0
    for chosen in itertools.combinations_with_replacement(parts, copies):
        if not judge.label(chosen):
            repeats = map(math.factorial, Counter(chosen).values())
            lost += math.factorial(copies) // math.prod(repeats)
    return _Tally(lost, len(parts) ** copies)
