"""From how many starts does the player to move win?"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from grundy.answers import explain_count
from grundy.api.boxes import make_box
from grundy.engines.box import MAX_RANGES, Box
from grundy.errors import InputError
from grundy.model.convention import Play, play_of
from grundy.model.game import Game
from grundy.model.tokens import TokenGame
from grundy.plan import Planner
from grundy.planning.context import Context
from grundy.planning.copies import Figures, of_starts, require_printable
from grundy.planning.corner import require_sound
from grundy.planning.problem import Region, Want
from grundy.planning.promises import require_symmetry_in
from grundy.planning.saved import SavedWork
from grundy.results.count import Count
from grundy.results.written import InProcess
from grundy.runtime.budget import Budget, Progress
from grundy.runtime.checkpoint import Place
from grundy.words import show

MAX_PILES = 100_000


def count(
    game: Game,
    *ranges: range | int,
    where: str | None = None,
    sum: str | None = None,
    copies: int | None = None,
    mod: int | None = None,
    piles: int | None = None,
    misere: bool | None = None,
    first: str | None = None,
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
    game = game.played(first, misere) if isinstance(game, Game) else game
    everywhere = isinstance(game, TokenGame) and not ranges
    if everywhere and (where, sum, piles) != (None, None, None):
        raise InputError(f"With no range, every vertex of {game.name} is counted, as it is.")
    many = (
        isinstance(game, Game)
        and game.signature.starred
        and not game.turns
        and (sum, copies) == (None, None)
    )
    box, names = make_box(
        game, ranges, piles, where, sum, everywhere, MAX_PILES if many else MAX_RANGES
    )
    long = len(box.ranges) > MAX_RANGES
    for name, number in (("number of copies", copies), ("modulus", mod)):
        if number is not None and (type(number) is not int or number < 1):
            raise InputError(f"The {name} must be a whole number above 0, not {show(number)}.")
    if copies is not None and sum is not None:
        raise InputError("A sum over the P-positions does not combine with copies.")
    if copies is not None and len(box.games) > 1:
        raise InputError(f"With copies, {game!r} takes one range.")
    play = play_of([game], misere)
    with SavedWork(checkpoint) as saved, Budget(time_limit, memory_limit, progress) as budget:
        if not long:  # A law for any length rests on no promise.
            require_symmetry_in(box, budget)
        context = Planner(play, budget, saved, trust_pattern)
        with context.explaining():
            tally = _figures(context, box, everywhere, copies or 1, mod, outcome_only)
        saved.require_use()
    if not everywhere and (mod is None or ((copies or 1) == 1 and not long)):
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
        _player=game.player,
        _asked=InProcess((box, names, copies or 1)),
    )
    if explain:
        lines = explain_count.lines(result, play, histogram, copies or 1, tally.spectrum)
        return replace(result, explanation="\n".join(lines))
    return result


def _figures(
    context: Context, box: Box, everywhere: bool, copies: int, mod: int | None, outcome_only: bool
) -> Figures:
    game = box.games[0]
    if everywhere:
        from grundy.planning import draws

        assert isinstance(game, TokenGame)
        parts = [game.part((game.graph.label(v),)) for v in range(game.graph.order)]
        return draws.of_copies(context, parts, copies, mod)
    if len(box.ranges) > MAX_RANGES:
        require_printable(max(box.sizes), len(box.ranges), mod, "piles")
        counted: Figures = context.answer(context.of_box(Region.ARRAYS, box, mod=mod))
        return counted
    if copies == 1:
        return of_starts(context, box, Want.OUTCOME if outcome_only else Want.EITHER)
    if not box.filters and not game.where and box.ranges[0].start >= 0:
        require_printable(box.volume, copies, mod)
    found: Figures = context.answer(context.of_box(Region.COPIES, box, copies=copies, mod=mod))
    return found
