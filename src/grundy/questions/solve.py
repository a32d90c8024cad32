"""Who wins, and by which move?"""

import itertools
from collections.abc import Callable
from dataclasses import replace
from typing import Literal, NamedTuple

from grundy.engines.checkpoint import Place
from grundy.errors import InputError, UnsettledError
from grundy.model.budget import Budget, Progress
from grundy.model.convention import Play, outcome_of, play_of
from grundy.model.game import Game
from grundy.model.position import Position
from grundy.questions.heaps import Heaps
from grundy.questions.moves import Answer, listed_count
from grundy.questions.reach import require_genus
from grundy.questions.routes import Route, method_of
from grundy.questions.settling import Settler, Wish
from grundy.results.solution import Solution
from grundy.words import show


class Request(NamedTuple):
    """What a solution is to hold."""

    moves: int | Literal["all"]
    explain: bool
    outcome_only: bool
    count_moves: bool

    def wish(self, trust_pattern: bool) -> Wish:
        if self.moves != "all" and (type(self.moves) is not int or self.moves < 0):
            raise InputError(f"The number of moves is 0 or more, or all, not {show(self.moves)}.")
        one_move = not (self.moves == "all" or self.explain or self.count_moves)
        return Wish(self.outcome_only, one_move, trust_pattern)


def solve(
    position: Position,
    *,
    misere: bool | None = None,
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
    request = Request(moves, explain, outcome_only, count_moves)
    wish, play = request.wish(trust_pattern), play_of((p.game for p in position.parts), misere)
    if genus:
        require_genus((part.game for part in position.parts), play, outcome_only)
    with Heaps(play, checkpoint) as heaps, Budget(time_limit, memory_limit, progress) as budget:
        result = solution(position, *Settler(play, budget, heaps, wish).settle(position), request)
        if play is Play.MISERE and not outcome_only:
            from grundy.questions import genera

            if found := genera.of_position(position.parts, budget, genus):
                result = replace(result, genus=str(found), tame=found.tame)
    return replace(result, notes=(*result.notes, *budget.notes, *heaps.warnings()))


def solution(position: Position, answer: Answer, route: Route, request: Request) -> Solution:
    judge, label, moves = route.judge, answer.label, request.moves
    judge.incomplete = False
    most = None if moves == "all" else min(moves, 2**62)
    drawing = tuple(choice.move() for choice in itertools.islice(answer.drawing, most))
    won, choices = outcome_of(label) == "N", answer.choices
    listed = list(itertools.islice(choices, most))
    another = won and moves != 0 and not answer.partial and next(choices, None) is not None
    unsure = answer.partial or (judge.incomplete and not another)
    more = won and (moves == 0 or unsure or another)
    count = None
    if request.count_moves:
        count = len(listed) if not more else None if unsure else answer.count()
        if count is None and not unsure:
            count = len(listed) + another + listed_count(judge, choices)
        if answer.partial or judge.incomplete:
            raise UnsettledError(
                "The player to move wins, but not all the winning moves can be found, so they "
                "were not counted."
            )
    wanted = judge.play is Play.VALUES and not request.outcome_only
    return Solution(
        position,
        outcome_of(label),
        label if wanted and answer.exact else None,
        tuple(choice.move() for choice in listed),
        more,
        judge.play is Play.MISERE,
        method_of(answer, judge, position),
        answer.explain() if request.explain else None,
        judge.notes(),
        count,
        route.status,
        drawing,
        wanted and not answer.exact and not answer.cyclic,
        unsure,
    )
