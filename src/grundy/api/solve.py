"""Who wins, and by which move?"""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from grundy.answers.moves import Answer, listed_count
from grundy.answers.solvers import Solver, method_of
from grundy.errors import InputError, RulesError, UnsettledError
from grundy.model.convention import Play, outcome_of, play_of
from grundy.model.game import Game, Part, Piece, Position
from grundy.plan import Planner
from grundy.planning.context import Context
from grundy.planning.costs import require_genus, searches_in
from grundy.planning.problem import Want
from grundy.planning.saved import SavedWork
from grundy.results.solution import Solution
from grundy.runtime.budget import Budget, Progress
from grundy.runtime.checkpoint import Place
from grundy.words import show

_GLANCE = 3e4


class Asked(NamedTuple):
    """What a solution is to hold."""

    moves: int | Literal["all"]
    explain: bool
    outcome_only: bool
    count_moves: bool

    def check(self) -> None:
        if self.moves != "all" and (type(self.moves) is not int or self.moves < 0):
            raise InputError(f"The number of moves is 0 or more, or all, not {show(self.moves)}.")

    def solver(
        self,
        context: Context,
        position: Position,
        company: Sequence[Piece] = (),
        others: Iterable[Position] = (),
    ) -> Solver:
        want = Want.OUTCOME if self.outcome_only else Want.EITHER
        one_move = not (self.moves == "all" or self.explain or self.count_moves)
        solver = context.solver(position, want, one_move, company, others)
        context.saved.require_use()
        return solver

    def settle(self, context: Context, position: Position) -> tuple[Answer, Solver]:
        with context.explaining():
            answer = (solver := self.solver(context, position)).answer(position)
        assert answer
        return answer, solver


def solve(
    position: Position,
    *,
    misere: bool | None = None,
    first: str | None = None,
    moves: int | Literal["all"] = 10,
    explain: bool = False,
    outcome_only: bool = False,
    count_moves: bool = False,
    genus: bool = False,
    trust_pattern: bool = False,
    checkpoint: Place = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Solution:
    """Who wins from a position, and by which moves.

    Args:
        position: a game called with coordinates, or a sum of such: `nim(3) + wythoff(2, 5)`.
        misere: whether the player who cannot move wins; by default, as the games say.
        first: in a game with players, the name of the one to move; by default, the first.
        moves: how many winning moves to list.
        explain: whether to give the reason, in `explanation`.
        outcome_only: whether to leave the nim-value out. A long search then stops at the first
            winning move.
        count_moves: whether to count all the winning moves, in `move_count`.
        genus: under misère play, whether to find the genus however long that takes.
        trust_pattern: whether a pattern with no proof may answer, where nothing else can.
        checkpoint: a file in which a take-and-break game or a search saves its work, to resume.
        time_limit: in seconds; there is none by default.
        memory_limit: in bytes; half of the machine's memory by default.
        progress: called now and then during long work.
    """
    if not isinstance(position, Position):
        given = f"the game {position.name}" if isinstance(position, Game) else show(position)
        raise InputError(f"solve takes a position, such as nim(3, 4, 5), not {given}.")
    asked = Asked(moves, explain, outcome_only, count_moves)
    asked.check()
    position = position.played(first, misere)
    play = play_of((p.game for p in position.parts), misere)
    if genus:
        require_genus((part.game for part in position.parts), play, outcome_only)
    with SavedWork(checkpoint) as saved, Budget(time_limit, memory_limit, progress) as budget:
        context = Planner(play, budget, saved, trust_pattern)
        result = solution(position, *asked.settle(context, position), asked)
        if first is None and position.parts and position.parts[0].game.players:
            result = replace(result, _whoever=_holds_for_the_other(result, context))
        if play is Play.MISERE and not outcome_only:
            from grundy.api import genera

            if found := genera.of_position(position.parts, context, genus):
                result = replace(result, genus=str(found), tame=found.tame)
    return replace(result, notes=(*result.notes, *context.notes()))


def _holds_for_the_other(result: Solution, context: Context) -> bool:
    """Whether the result is the same if the other player starts, where that is quick to see."""
    from grundy.model.with_turn import WithTurn

    (part,), budget = result.position.parts, context.budget
    other = Part(part.game.opponent, part.coordinates)
    forms = {WithTurn.of(other.game, side) for side in (1, 2)}
    with contextlib.suppress(RulesError, UnsettledError), context.unverified():
        pieces = ((form, form.lifted(other).coordinates) for form in forms)
        if all(searches_in(context.play, piece, budget, _GLANCE) for piece in pieces):
            found = context.solver(position := Position((other,))).answer(position)
            assert found
            same_score = found.score is None or -found.score == result.score
            return same_score and outcome_of(found.label) + result.outcome in ("NP", "PN", "DD")
    budget.check()
    return False


def solution(position: Position, answer: Answer, solver: Solver, asked: Asked) -> Solution:
    oracles, label, moves = solver.oracles, answer.label, asked.moves
    oracles.incomplete = False
    most = None if moves == "all" else min(moves, 2**62)
    drawing = tuple(choice.move() for choice in itertools.islice(answer.drawing, most))
    won, choices = outcome_of(label) == "N" or answer.score is not None, answer.choices
    listed = list(itertools.islice(choices, most))
    another = won and moves != 0 and not answer.partial and next(choices, None) is not None
    unsure = answer.partial or (oracles.incomplete and not another)
    more = won and (moves == 0 or unsure or another)
    count = None
    if asked.count_moves:
        count = len(listed) if not more else None if unsure else answer.count()
        if count is None and not unsure:
            count = len(listed) + another + listed_count(oracles, choices)
        if answer.partial or oracles.incomplete:
            raise UnsettledError(
                "The player to move wins, but not all the winning moves can be found, so they "
                "were not counted."
            )
    wanted = oracles.play is Play.VALUES and not asked.outcome_only
    return Solution(
        position,
        outcome_of(label),
        label if wanted and answer.exact else None,
        tuple(choice.move() for choice in listed),
        more,
        oracles.play is Play.MISERE,
        method_of(answer, oracles, position),
        answer.explain() if asked.explain else None,
        solver.notes(),
        count,
        solver.status,
        drawing,
        wanted and not answer.exact and not answer.cyclic,
        unsure,
        score=answer.score,
    )
