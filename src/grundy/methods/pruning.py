"""Boards and graphs: a game's own engine, or for a user's rules the pruned search."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, cast

from grundy.engines.definition import Definition
from grundy.engines.oracle import Oracle
from grundy.errors import NotPlainError
from grundy.model.boards import Rectangles
from grundy.model.coins import CoinGame
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.model.grids import GridGame
from grundy.model.options import Option
from grundy.planning.context import Context
from grundy.planning.costs import splits
from grundy.planning.problem import Problem, Proposal, Reply, Want

if TYPE_CHECKING:
    from grundy.engines.search.oracle import SearchOracle

FIRST_TURN, _LONGER = 2e6, 30
"""The steps of the search in full, which finds any fault; and how much longer its turns are."""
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
    made = context.kept(_made)

    def pruned() -> Oracle:
        if game not in made:
            made[game] = _oracle(game, context)
        return made[game]

    if not boards:
        numbers = all(type(x) is int for _, at in problem.pieces for x in at)
        odd = game.loopy or game.closed_form or isinstance(game, CoinGame | GridGame)
        if problem.box or (not game.engine and (odd or (numbers and not _is_declared(game)))):
            return "the positions are whole numbers"
        unsplit = problem.alone and problem.one_move and not splits(game)
        chosen = game in made or _is_declared(game) or context.saved.resumable
        if not chosen and (unsplit or not _outruns(problem, context, pruned)):
            made.pop(game, None)
            return "another search is quicker"

    def run() -> object:
        from grundy.engines.search.oracle import SearchOracle

        oracle, outcome = pruned(), _only_outcome(problem)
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


def _is_declared(game: Game) -> bool:
    return bool(game.engine or game.canonical or game.components)


class _EnoughError(Exception):
    pass


def _outruns(problem: Problem, context: Context, pruned: Callable[[], Oracle]) -> bool:
    """Whether the pruned search ends before the search in full, which has the longer turns.

    Pruning may spare nearly all the positions, or none, and it takes far longer over each.
    """
    budget, (game, at), is_read = context.budget, problem.pieces[0], False

    def spend(steps: float) -> None:
        nonlocal is_read
        if budget.due:
            budget.report("Searching", len(search.labels))
        budget.spend(steps)
        if not is_read and len(search.labels) + len(search.path) > _FEW:
            from grundy.rules.read import shape_for

            is_read = True
            with contextlib.suppress(NotPlainError):
                shape_for(game, at, [*search.labels], budget)
                raise _EnoughError
        if len(search.path) > _DEEP:
            raise _EnoughError

    search, turn = Definition(game, Play.VALUES, budget, spend, budget.memos), FIRST_TURN
    with contextlib.suppress(_EnoughError):
        while True:
            with budget.allowance(turn, turn=True):
                search.label(at)
                return False
            with budget.allowance(turn / _LONGER, turn=True):
                (_Outcomes(pruned(), True) if _only_outcome(problem) else pruned()).label(*at)
                search.labels.clear()
                return True
            turn *= 2
    return False


def _only_outcome(problem: Problem) -> bool:
    return problem.alone and problem.want is Want.OUTCOME


class _Outcomes(Oracle):
    values = False

    def __init__(self, oracle: Oracle, one_move: bool) -> None:
        self._oracle, self._one_move = cast("SearchOracle", oracle), one_move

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
