"""Choosing how to solve a position. For a small one, this imports nothing heavy."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from grundy.engines.definition import LoopError
from grundy.engines.judge import Judge, Specialist
from grundy.model.budget import Budget
from grundy.model.coins import Coined
from grundy.model.convention import Play
from grundy.model.game import ClosedForm, Game, Piece
from grundy.model.grids import has_own_solver
from grundy.model.options import Coordinates
from grundy.model.position import Part, Position
from grundy.model.tokens import TokenGame
from grundy.questions.boards import Pruning, wants_pruning
from grundy.questions.heaps import SEARCH_SECONDS, Heaps, asked_heaps
from grundy.questions.moves import Answer
from grundy.questions.outcomes import Searched, Swept
from grundy.questions.reach import (
    has_monoid,
    is_compiled,
    searches_in,
    splits,
    table_seconds,
    volume_of,
)
from grundy.questions.routes import ByJudge, ByOutcomes, MayLoop, Route

if TYPE_CHECKING:
    from grundy.engines.boards.own import OwnSolver
    from grundy.questions.finder import LawFinder
    from grundy.questions.scales import Scales
    from grundy.questions.structure import Structure
    from grundy.shortcuts.sweeps import Sweep

_WORTH_PARTS = 5000
"""The positions of a box from which on a sum in disguise is looked for."""
_WORTH_A_SWEEP, _WORTH_A_LAW = 0.5, 3.0
"""The seconds that a table must be expected to take before these are looked for."""
_BESIDE_A_PERIOD = 5.0
"""The seconds for a law, before the search for a period goes on."""
_PATIENCE = 60.0
"""The nim-value is left out rather than wait this long for its table."""
_FEW = 8
_GLANCE, _FIRST_WIN = 0.1, 0.5


class Wish(NamedTuple):
    outcome_only: bool = False
    one_move: bool = False
    """Whether a single winning move will do."""
    trust_pattern: bool = False


def settle(
    position: Position, play: Play, budget: Budget, outcome_only: bool, heaps: Heaps
) -> tuple[Answer, Judge]:
    """Unless the answer has a method of its own, the judge knows all the labels below it."""
    answer, route = Settler(play, budget, heaps, Wish(outcome_only)).settle(position)
    return answer, route.judge


def _whole_numbers(coordinates: Coordinates) -> bool:
    return all(type(x) is int for x in coordinates)


class Settler:
    """`company` is other positions that the same route should serve."""

    def __init__(self, play: Play, budget: Budget, heaps: Heaps, wish: Wish) -> None:
        self._play, self._budget, self._heaps, self._wish = play, budget, heaps, wish

    @cached_property
    def _structure(self) -> Structure:
        from grundy.questions.structure import Structure

        return Structure(self._budget)

    @cached_property
    def _finder(self) -> LawFinder:
        from grundy.questions.finder import LawFinder

        return LawFinder(self._play, self._budget, self._wish.trust_pattern)

    @cached_property
    def _scales(self) -> Scales:
        from grundy.questions.scales import Scales

        return Scales(self._budget)

    def route(
        self, position: Position, company: Sequence[Piece] = (), all_of: Iterable[Position] = ()
    ) -> Route:
        """`all_of` is every position to be asked about, which only cycles and symmetry need."""
        if any(part.game.symmetric and not part.game.classic for part in position.parts):
            from grundy.questions.promises import require_symmetry

            all_of = [*all_of]
            parts = (part for own in (position, *all_of) for part in own.parts)
            require_symmetry(((part.game, part.coordinates) for part in parts), self._budget)
        if not any(part.game.loopy for part in position.parts):
            found = self._by_monoid(position) or self._in_parts(position, company)
            return found or self._route(position, company)

        def usual() -> Route:
            for part in filter(lambda part: part.game.loopy, position.parts):
                if isinstance(part.game, TokenGame):
                    raise LoopError
                searches_in(self._play, part.game, part.coordinates, self._budget, _GLANCE)
            return self._route(position, company)

        def loopy() -> Route:
            from grundy.questions.draws import WithDraws

            return WithDraws(self._play, self._budget, self._heaps, [position, *all_of])

        return MayLoop(usual, loopy)

    def settle(self, position: Position) -> tuple[Answer, Route]:
        answer = (route := self.route(position)).answer(position)
        assert answer
        return answer, route

    def _by_monoid(self, position: Position) -> Route | None:
        games = [part.game for part in position.parts]
        if self._play is not Play.MISERE or self._heaps.resumable or not games:
            return None
        if not (all(map(has_monoid, games)) and (len(games) > 1 or splits(games[0]))):
            return None
        from grundy.questions.by_monoid import route_for

        return route_for(position, self._scales)

    def _in_parts(self, position: Position, company: Sequence[Piece]) -> Route | None:
        large = {
            (part.game, len(own)): own
            for part in position.parts
            if not (isinstance(part, Coined) or part.game.closed_form)
            and not (part.game.canonical or part.game.components)
            and len(own := part.coordinates) > 1
            and _whole_numbers(own)
            and volume_of((part.game, own)) >= _WORTH_PARTS
        }
        if not large:
            return None
        from grundy.questions.disguises import InParts, disguise_of, expanded

        pieces, found = [*((p.game, p.coordinates) for p in position.parts), *company], {}
        for (game, width), own in large.items():
            alike = [c for other, c in pieces if other is game and len(c) == width]
            varying = [i for i, axis in enumerate(zip(*alike, strict=True)) if len(set(axis)) > 1]
            if all(map(_whole_numbers, alike)) and (
                disguise := disguise_of(game, self._play, own, varying, self._budget)
            ):
                found[game, width] = disguise
        if not found:
            return None
        others = [
            (part, tuple([c[axis] for axis in axes]))
            for game, c in company
            if (game, len(c)) in found
            for part, axes in found[game, len(c)].parts
        ]
        return InParts(self._route(expanded(position, found)[0], others), found)

    def _route(self, position: Position, company: Sequence[Piece]) -> Route:
        play, budget, values = self._play, self._budget, self._play is Play.VALUES
        parts = [p for p in position.parts if not (values and p.game.closed_form)]
        alone = sum(len(part.components()) for part in position.parts) == 1
        boards = self._boards(parts) if values else {}
        if alone and self._wish.outcome_only and (route := self._outcome_of(boards)):
            return route
        parts = [part for part in parts if part.game not in boards]
        solvers = self._heaps.solvers(asked_heaps(parts) if values or alone else [], budget)
        parts = [p for p in parts if not (values and has_own_solver(p.game))]
        pieces = [(part.game, c) for part in parts for c in part.components()]
        # With no period in sight, the rules may yet have a law for who wins.
        tops = dict(sorted((p for p in pieces if p[0] in solvers), key=lambda p: p[1]))
        reached = {game for game, (top,) in tops.items() if not solvers[game].out_of_reach(top)}
        pending = [
            (game, c)
            for game, c in dict.fromkeys(pieces)
            if game not in solvers or (game not in reached and solvers[game].out_of_reach(c[0]))
        ]
        coined = any(isinstance(part, Coined) for part in position.parts)
        if values or not pending:
            needed = self._seconds(pending)
        else:  # Without nim-values, a row is not the sum of its heads.
            needed = {} if coined else dict.fromkeys(pieces, table_seconds(play, pieces, budget))
        specialists: dict[Game, Specialist] = {**boards, **solvers}
        formulas: dict[tuple[Game, int], ClosedForm] = {}
        judge = Judge(play, budget, lambda g, w: formulas.get((g, w), g.closed_form), specialists)

        slow = [p for p, s in needed.items() if s > _WORTH_A_SWEEP and p[0] not in solvers]
        for game, width in dict.fromkeys((g, len(c)) for g, c in slow if values and not coined):
            alike = [p for p in needed if p[0] is game and len(p[1]) == width]
            piece, others = max(alike, key=needed.__getitem__), [*alike, *company]
            if formula := self._structure.recurrence(*piece, others):
                formulas[game, width] = formula
                needed |= dict.fromkeys(alike, 0)
            elif sweep := self._sweep(piece, play, others, needed[piece]):
                formulas[game, width] = sweep.formula()
                needed |= {p: min(needed[p], sweep.seconds(sweep.corner)) for p in alike}

        single = pending[0] if alone and pending and not (coined or solvers) else None
        seconds, bits = max(needed.values(), default=0), None
        if single and seconds > _WORTH_A_SWEEP:
            kind = Play.OFFERS if values else play
            bits = self._sweep(single, kind, company, seconds)
        bits_seconds = bits.seconds(bits.corner) if bits else math.inf
        by_bits = bits and ByOutcomes(Judge(play, budget), Swept(bits))
        no_value = self._wish.outcome_only or not values
        if by_bits and no_value and bits_seconds <= _WORTH_A_LAW:
            return by_bits
        hasty = single if self._wish.outcome_only and self._wish.one_move else None
        hasty = None if hasty and hasty[0].loopy else hasty  # It could miss a cycle.
        if hasty and not formulas and (route := self._first_win(hasty, seconds)):
            return route

        far = [piece for piece, own in needed.items() if own > _WORTH_A_LAW]
        if not far:
            return ByJudge(judge)
        from grundy.questions import far as by_laws

        finder, insist = self._finder, seconds < min(_PATIENCE, budget.seconds_left())
        least = seconds if insist and not no_value else min(seconds, bits_seconds)
        finder.allow(least, _BESIDE_A_PERIOD if solvers else SEARCH_SECONDS)
        if values:
            route = by_laws.in_parts(finder, judge, position, far, no_value, insist)
        else:
            route = by_laws.whole(finder, judge, position)
        if route:
            return route
        with finder.without_law():
            if by_bits and (no_value or not insist):
                return by_bits
            if (
                hasty
                and not insist
                and (search := Searched(hasty[0], play, budget)).settles(hasty[1], math.inf)
            ):
                return ByOutcomes(Judge(play, budget), search)
        return ByJudge(judge, guard=finder.without_law)

    def _boards(self, parts: list[Part]) -> dict[Game, OwnSolver]:
        budget, resumable = self._budget, self._heaps.resumable
        games = dict[Game, None]()
        for part in parts:
            if part.game in games or part.game.engine or wants_pruning(part, budget, resumable):
                games[part.game] = None
        return self._heaps.own(games, budget)

    def _outcome_of(self, boards: dict[Game, OwnSolver]) -> Route | None:
        for solver in boards.values():
            from grundy.engines.search.solver import SearchSolver

            if isinstance(solver, SearchSolver):
                known = Pruning(solver, self._wish.one_move)
                return ByOutcomes(Judge(self._play, self._budget, heaps=boards), known)
        return None

    def _seconds(self, pieces: list[Piece]) -> dict[Piece, float]:
        """Among many, the largest of each kind stands for the rest."""
        if len(pieces) <= _FEW:
            return {piece: table_seconds(self._play, [piece], self._budget) for piece in pieces}
        largest = {(game, len(c)): (game, c) for game, c in sorted(pieces, key=volume_of)}
        seconds = {k: table_seconds(self._play, [p], self._budget) for k, p in largest.items()}
        return {p: seconds[p[0], len(p[1])] if volume_of(p) > _WORTH_PARTS else 0 for p in pieces}

    def _sweep(
        self,
        piece: Piece,
        play: Play,
        company: Sequence[Piece],
        rival: float,
    ) -> Sweep | None:
        """One that fits, and takes fewer seconds than its rival."""
        game, own = piece
        if (sweep := self._structure.sweep(game, len(own), play)) is None:
            return None
        alike = [own, *(c for other, c in company if other is game and len(c) == len(own))]
        sweep.corner = tuple(map(max, zip(*alike, strict=True)))
        return sweep if sweep.seconds(sweep.corner) < rival and sweep.fits(sweep.corner) else None

    def _first_win(self, piece: Piece, seconds: float) -> Route | None:
        """A search that ends at once is done in full, so that its list of moves is whole."""
        compiled = is_compiled(*piece)
        if (compiled and seconds <= _WORTH_A_SWEEP) or searches_in(
            self._play, *piece, self._budget, _GLANCE
        ):
            return None
        search = Searched(piece[0], self._play, self._budget)
        patient = not compiled and volume_of(piece) < 10**7
        if search.settles(piece[1], math.inf if patient else _FIRST_WIN):
            return ByOutcomes(Judge(self._play, self._budget), search)
        return None
