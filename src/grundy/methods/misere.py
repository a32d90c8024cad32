"""Misère sums: as those of Nim, by a quotient, or by exact search. None can tell its cost."""

from __future__ import annotations

import contextlib
import functools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from grundy.errors import MemoryLimitError, TimeLimitError, UnsettledError
from grundy.model.boards import Rectangles
from grundy.model.convention import Play
from grundy.model.game import Piece
from grundy.planning import costs
from grundy.planning.context import Context
from grundy.planning.problem import Problem, Proposal, Region, Reply

if TYPE_CHECKING:
    from grundy.misere.pretension import Pretension
    from grundy.planning.monoids import Monoids


_FIRST_TURN = 2.5e5
"""Enough for a small sum by any of the three."""
_MOST_SUMS = 10**6
"""Of copies, each of which is searched in Python."""


@dataclass
class _Summands:
    """What the three methods share about one problem."""

    monoids: Monoids
    pieces: list[Piece]
    """Those that a monoid must cover."""
    far: bool
    """Whether some heap is too large for its tree."""
    tabled: bool
    """Whether a compiled table or a law could answer too."""
    wild: bool = False


def _sums(context: Context) -> dict[object, _Summands | str]:
    return {}


def _sum_of(problem: Problem, context: Context) -> _Summands | str:
    whole = problem.position
    games = [part.game for part in whole.parts] if whole else [game for game, _ in problem.pieces]
    if problem.play is not Play.MISERE or context.saved.resumable:
        return "play is not misère" if problem.play is not Play.MISERE else "it keeps no checkpoint"
    if not all(map(costs.has_monoid, games)):
        return "coins, offers and cycles have no monoid"
    if len(games) * problem.copies == 1 and not costs.splits(games[0]):
        return "there is no sum"
    if isinstance(games[0], Rectangles):
        return "the boards are searched"
    known = context.kept(_sums)
    if problem.oracles not in known:  # Each problem has its own.
        known.clear()
        known[problem.oracles] = _read(problem, context)
    return known[problem.oracles]


def _read(problem: Problem, context: Context) -> _Summands | str:
    from grundy.planning import misere_boxes
    from grundy.planning.monoids import Monoids, widest

    monoids, whole = context.kept(Monoids), problem.position
    pieces = [(part.game, part.coordinates) for part in whole.parts] if whole else None
    if not (pieces := misere_boxes.pieces_in(problem.box, monoids) if problem.box else pieces):
        return "the box has too many positions, or none"
    monoids.read(pieces)
    far = monoids.far(pieces)
    if not monoids.heaps(pieces).keys() >= dict(far).keys():
        return "a part is too large for its tree"
    tabled = all(
        not costs.splits(game) and costs.is_compiled(game, at) for game, at in widest(pieces)
    )
    return _Summands(monoids, pieces, bool(far), tabled)


def _proposal(
    found: _Summands, context: Context, run: Callable[[], object], **more: Any
) -> Proposal:
    from grundy.misere.diagrams import QuotientTooLargeError
    from grundy.misere.forest import OfferError
    from grundy.misere.tame import WildError

    def attempt() -> object:
        with contextlib.suppress(OfferError, QuotientTooLargeError, WildError):
            return run()
        return None

    most = context.budget.patience(costs.PATIENCE) if found.far else math.inf
    return Proposal(attempt, costs.PATIENCE / 2 if found.tabled else most, _FIRST_TURN, **more)


def _by_monoid(
    found: _Summands, problem: Problem, context: Context, pretension: Pretension
) -> object:
    from grundy.answers.products import ByMonoid
    from grundy.planning import misere_boxes

    if problem.position:
        return ByMonoid(found.monoids.oracles(problem.game), problem.position, pretension)
    return misere_boxes.answer(problem, context, found.pieces, pretension)


def by_tameness(problem: Problem, context: Context) -> Reply:
    if isinstance(found := _sum_of(problem, context), str):
        return found
    from grundy.misere.forest import OfferError
    from grundy.misere.tame import WildError

    def run() -> Pretension:
        if not found.wild:
            with contextlib.suppress(WildError, OfferError):
                return found.monoids.tame(found.pieces)
            found.wild = True
            context.budget.end_turn()  # A quotient is likelier than wild options that do no harm.
        return found.monoids.tame(found.pieces, reversible=True)

    return _proposal(
        found, context, run, then=functools.partial(_by_monoid, found, problem, context)
    )


def by_quotient(problem: Problem, context: Context) -> Reply:
    if isinstance(found := _sum_of(problem, context), str):
        return found

    def run() -> Pretension | None:
        if not found.wild:
            context.budget.end_turn()  # Tame games may have no finite quotient.
        return found.monoids.quotient(found.pieces)

    def failure() -> UnsettledError:
        start = "The heaps are too large to search under misère play"
        if refusal := found.monoids.refusal:
            return MemoryLimitError(f"{start}, and the game is wild. {refusal}")
        return TimeLimitError(
            f"{start}, and no period of the quotient was proved. --time-limit allows more."
        )

    last = not found.tabled and (found.far or not _few_sums(problem))
    then = functools.partial(_by_monoid, found, problem, context)
    return _proposal(
        found, context, run, then=then, final=last, failure=failure if last and found.far else None
    )


def _few_sums(problem: Problem) -> bool:
    box, count = problem.box, problem.copies
    if not box or count == 1:
        return True
    few = count <= costs.MAX_SEARCHED_COPIES and box.volume <= _MOST_SUMS
    return few and math.comb(box.volume + count - 1, count) <= _MOST_SUMS


def by_search(problem: Problem, context: Context) -> Reply:
    box, misere = problem.box, problem.play is Play.MISERE and not context.saved.resumable
    boards = problem.region is Region.BOX and isinstance(problem.game, Rectangles)
    if misere and boards and costs.splits(problem.game):
        from grundy.planning.monoids import Monoids

        searched = replace(problem, oracles=context.kept(Monoids).oracles(problem.game))
        return Proposal(lambda: context.plainly(searched), final=True)
    if isinstance(found := _sum_of(problem, context), str):
        return found
    if found.far or not _few_sums(problem):
        return "the heaps are too large, or the sums too many"
    from grundy.answers.products import BySearch
    from grundy.planning import copies

    oracles = found.monoids.oracles(problem.game)

    def run() -> object:
        if problem.position:
            found.monoids.search.wins(found.pieces)
            return BySearch(oracles, problem.position)
        assert box
        context.sources.append(oracles)
        if problem.region is Region.COPIES:
            return copies.by_search(oracles, box, problem.copies)
        return oracles.census(box, problem.keep)

    return _proposal(found, context, run, final=not found.tabled)
