"""Boards and graphs: a game's own engine, or for a user's rules the pruned search."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from grundy.engines.definition import Definition
from grundy.engines.oracle import Oracle
from grundy.errors import NotPlainError
from grundy.model.boards import Rectangles
from grundy.model.coins import CoinGame
from grundy.model.convention import Play
from grundy.model.game import Game, Piece
from grundy.model.grids import GridGame
from grundy.model.options import Option
from grundy.planning.context import Context
from grundy.planning.costs import splits
from grundy.planning.problem import Problem, Proposal, Reply, Want
from grundy.runtime.budget import Budget

if TYPE_CHECKING:
    from grundy.engines.search.oracle import SearchOracle

IN_FULL = 100_000
"""A game of so few positions is searched in full, which finds any error or cycle in its rules."""
_UNSPLIT = 30
"""So many times as many, where no move splits, since pruning then seldom repays its overhead."""
_FEW, _DEEP = 1000, 20_000
"""Positions after which the rules are read, to see if they compile; and a depth of mere chains."""


def propose(problem: Problem, context: Context) -> Reply:
    game, boards = problem.game, isinstance(problem.game, Rectangles)
    game = game.game if isinstance(game, Rectangles) else game
    if problem.play is not Play.VALUES:
        return (
            Proposal(lambda: context.plainly(problem), final=True)
            if boards
            else "there are no nim-values"
        )
    made, budget, saved = context.kept(_made), context.budget, context.saved
    wanted = (
        wants_pruning(piece, budget, saved.resumable, problem.alone and problem.one_move)
        for piece in problem.pieces
    )
    if not (boards or (not problem.box and (game in made or game.engine or any(wanted)))):
        return "the positions are whole numbers, or few"
    if game not in made:
        made[game] = _oracle(game, context)

    def run() -> object:
        from grundy.engines.search.oracle import SearchOracle

        oracle, outcome = made[game], problem.alone and problem.want is Want.OUTCOME
        if outcome and not boards and isinstance(oracle, SearchOracle):
            return _Outcomes(oracle, problem.one_move)
        problem.oracles.given[game] = oracle
        return context.plainly(problem)

    return Proposal(run, final=True)


def _made(context: Context) -> dict[Game, Oracle]:
    return {}


def _oracle(game: Game, context: Context) -> Oracle:
    budget, path = context.budget, context.saved.path
    if game.engine:
        oracle: Oracle = game.engine(budget, path)
    else:
        from grundy.engines.search.oracle import SearchOracle
        from grundy.engines.search.written import UserRules

        oracle = SearchOracle(game, UserRules(game, budget), budget, path)
    if oracle.checkpoint:
        context.saved.keep(oracle)
    return oracle


class _EnoughError(Exception):
    pass


def wants_pruning(piece: Piece, budget: Budget, resumable: bool, outcome: bool) -> bool:
    """For a user's game. Whole numbers have tables and laws, unless the game asks for it."""
    game, at = piece
    if game.engine or game.loopy or game.closed_form or isinstance(game, CoinGame | GridGame):
        return False
    if game.canonical or game.components:
        return True
    if all(type(x) is int for x in at):
        return False
    if resumable or (outcome and not splits(game)):
        return resumable
    compiled: bool | None = None
    most = IN_FULL * (1 if splits(game) else _UNSPLIT)

    def spend(steps: float) -> None:
        nonlocal compiled
        count = len(search.labels)
        if budget.due:
            budget.report("Searching", count)
        budget.spend(steps)
        if compiled is None and count + len(search.path) > _FEW:
            from grundy.rules.read import shape_for

            compiled = False
            with contextlib.suppress(NotPlainError):
                compiled = bool(shape_for(game, at, [*search.labels], budget))
        if compiled or count > most or len(search.path) > _DEEP:
            raise _EnoughError

    search = Definition(game, Play.VALUES, budget, spend, budget.memos)
    with contextlib.suppress(_EnoughError):
        search.label(at)
        return False
    if wanted := not compiled and len(search.labels) > most:
        search.labels.clear()
    return wanted


class _Outcomes(Oracle):
    values = False

    def __init__(self, oracle: SearchOracle, one_move: bool) -> None:
        self._oracle, self._one_move = oracle, one_move

    @property
    def method(self) -> str:
        return self._oracle.method

    def label(self, *position: Any) -> int:
        return int(not self._oracle.has_value(0, position))

    def options(self, label: int, *position: Any) -> Iterator[Option | None]:
        for option in self._oracle.options(0, *position):
            yield option
            if self._one_move:
                yield None  # There may be others.
                return

    def notes(self) -> list[str]:
        return self._oracle.notes()
