"""Many positions at once, which share their tables and laws."""

import contextlib
import functools
import math
import operator
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple

from grundy.answers.solvers import MISFITS, Solver
from grundy.api.solve import Asked, solution
from grundy.errors import GrundyError, PatternError
from grundy.model.convention import Play, outcome_of
from grundy.model.game import Game, Position
from grundy.model.options import Coordinates
from grundy.nimbers import nim_sum
from grundy.planning.context import Context
from grundy.results.solution import Brief, Solution

Start = Coordinates | Position
"""Coordinates are whole numbers from 0 on. For a game of one coordinate, they are a sum."""
Result = Brief | Solution | GrundyError
_MOST_AXES = 64
"""That count towards a position's size, which only has to order the lines."""
_MOST_SOLVERS, _MOST_BRIEFS = 32, 4096
"""Those that are remembered, so that a long batch takes flat memory."""


class _Shared(NamedTuple):
    extremes: list[Start]
    solver: Solver | None
    quickly: Callable[[Any], Brief | None] | None


class Batch:
    def __init__(self, game: Game, asked: Asked, context: Context) -> None:
        asked.check()
        self._game, self._asked, self._context = game, asked, context
        self._play, self._budget = context.play, context.budget
        self._brief = not (asked.moves or asked.explain or asked.count_moves)
        self._valued = self._play is Play.VALUES and not asked.outcome_only
        self.methods: dict[str, None] = {}
        self._solvers: dict[Hashable, _Shared] = {}
        self._done = 0

    def _position(self, start: Start) -> Position:
        position = start if isinstance(start, Position) else self._game(*start)
        if self._game.turns and len(position.parts) == 1:
            return position.played(self._game.player, self._game.misere)
        return (
            position.played(None, None) if any(p.game.turns for p in position.parts) else position
        )

    def _kind(self, start: Start) -> Hashable:
        """Equal for starts that one solver can serve. It raises `InputError` for no position."""
        game, values = self._game, self._play is Play.VALUES
        if isinstance(start, Position):
            kinds = [(p.game, len(c)) for p in start.parts for c in p.components()]
            return frozenset(kinds) if values else tuple(kinds)
        if game.where or not (game.signature.bare or game.signature.takes(len(start))):
            parts = zip(start) if game.signature.bare else [start]
            if any(map(game.fault, parts)):
                return self._kind(game(*start))
        return 1 if values and game.signature.bare else len(start)

    def solve(self, starts: Mapping[int, Start], results: dict[int, Result]) -> None:
        """`results` is filled under the same keys, so that it outlasts a limit.

        A long batch comes in several calls, which share their solvers where they can.
        """
        groups: dict[Hashable, dict[int, Start]] = defaultdict(dict)
        for key, start in starts.items():
            try:
                plain = isinstance(kind := self._kind(start), int)
                groups[kind][key] = start if plain else self._position(start)
            except GrundyError as error:
                results[key] = error
        for kind, group in groups.items():
            self._solve_alike(group, kind, results)
        self._done += len(starts)

    def _solver(self, starts: list[Start], extremes: list[Start], kind: Hashable) -> _Shared:
        """The largest start chooses the solver for all, unless an earlier one will serve."""
        plain, old = isinstance(kind, int), self._solvers.get(kind)
        if old and not (self._game.loopy or (self._game.symmetric and not self._game.classic)):
            if self._serves(old.extremes, extremes, plain):
                return old
            extremes = self._extremes([*extremes, *old.extremes], plain)
        positions = [*map(self._position, extremes)]
        company = [
            (p.game, c) for position in positions for p in position.parts for c in p.components()
        ]
        solver = quickly = None
        with contextlib.suppress(GrundyError):  # Each line is then left to give its own.
            all_of = map(self._position, starts)
            solver = self._asked.solver(self._context, max(positions, key=_size), company, all_of)
            quickly = self._quick(solver, positions[0]) if plain and self._brief else None
        if len(self._solvers) >= _MOST_SOLVERS:
            self._solvers.clear()
        self._solvers[kind] = shared = _Shared(extremes, solver, quickly)
        return shared

    def _serves(self, old: list[Any], new: list[Any], plain: bool) -> bool:
        """Whether a solver for the old extremes suits the new, if its tables grow a little."""
        if not plain:
            return _size(new[0]) <= _size(old[0])
        if self._game.signature.bare:
            return bool(max(new[0]) <= max(old[0]) * 5 // 4)
        # A coordinate that never varied may have been written into the solver as a parameter.
        axes = zip(zip(*old, strict=True), zip(*new, strict=True), strict=True)
        return all(max(b) <= max(a) * 5 // 4 and (len({*a}) > 1 or {*b} == {*a}) for a, b in axes)

    def _solve_alike(
        self, group: dict[int, Start], kind: Hashable, results: dict[int, Result]
    ) -> None:
        extremes = self._extremes(starts := [*group.values()], isinstance(kind, int))
        _, solver, quickly = self._solver(starts, extremes, kind)
        with contextlib.suppress(GrundyError):
            if quickly:
                quickly(extremes[0])  # A table then grows once, and not line by line.
        too_far: tuple[int, PatternError] | None = None
        """The least size that has failed for want of a law, which takes seconds to find out."""
        for key, start in group.items():
            if self._budget.due:
                self._budget.report("Solving", self._done + len(results))
            if too_far and _size(self._position(start)) >= too_far[0]:
                results[key] = too_far[1]
                continue
            try:
                results[key] = (quickly and quickly(start)) or self._slowly(start, solver)
            except GrundyError as error:
                self._budget.check()
                results[key] = error
                if isinstance(error, PatternError):
                    too_far = _size(self._position(start)), error
        if solver and quickly:
            self.methods[solver.method()] = None

    def _extremes(self, starts: list[Any], plain: bool) -> list[Start]:
        """The largest start, and those with the least and the most on each axis."""
        if not plain:
            return [max(starts, key=_size)]
        if self._game.signature.bare:
            return [max(starts, key=max)]
        if len(starts) <= 2 * len(starts[0]):
            return starts
        axes = [operator.itemgetter(axis) for axis in range(len(starts[0]))]
        ends = (end(starts, key=axis) for axis in axes for end in (min, max))
        return [*dict.fromkeys([max(starts, key=sum), *ends])]

    def _slowly(self, start: Start, solver: Solver | None) -> Brief | Solution:
        position, answer = self._position(start), None
        with contextlib.suppress(*MISFITS):
            answer = solver.answer(position) if solver else None
        if not (solver and answer):
            answer, solver = self._asked.settle(self._context, position)
        found = solution(position, answer, solver, self._asked)
        self.methods[found.method] = None
        return (
            Brief(found.outcome, found.value, found.status, found.score, found._players)
            if self._brief
            else found
        )

    def _quick(self, solver: Solver, sample: Position) -> Callable[[Any], Brief | None] | None:
        """With no moves to list, a label is all there is to find."""
        values, bare = solver.values, self._game.signature.bare
        label = solver.labeller(self._game, len(sample.parts[0].coordinates))
        if label is None or (len(sample.parts) > 1 and not values):
            return None

        @functools.lru_cache(_MOST_BRIEFS)
        def brief(label_there: int) -> Brief:
            known = self._valued and (values or not label_there)
            return Brief(outcome_of(label_there), label_there if known else None, solver.status)

        def quickly(start: Coordinates) -> Brief | None:
            try:
                if not bare or len(start) == 1:
                    return brief(label(*start))
                return brief(nim_sum(map(label, start))) if values else None
            except MISFITS:
                return None

        return quickly


def _size(position: Position) -> int:
    return max(
        (
            math.prod(abs(x) + 1 if type(x) is int else len(repr(x)) for x in at[:_MOST_AXES])
            for part in position.parts
            for at in part.components()
        ),
        default=0,
    )
