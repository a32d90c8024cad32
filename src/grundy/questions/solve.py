"""Who wins, and by which move?"""

import itertools
from collections.abc import Callable
from typing import Literal

from grundy.engines.judge import Judge
from grundy.errors import InputError
from grundy.model.budget import Budget, Progress
from grundy.model.convention import Play, outcome_of, play_of
from grundy.model.game import Game
from grundy.model.position import Position
from grundy.questions.explain_solution import explain_solution
from grundy.questions.moves import winning_choices
from grundy.results.solution import Solution
from grundy.words import show


def solve(
    position: Position,
    *,
    misere: bool | None = None,
    moves: int | Literal["all"] = 10,
    explain: bool = False,
    outcome_only: bool = False,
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
        outcome_only: whether to leave the nim-value out.
        time_limit: in seconds; there is none by default.
        memory_limit: in bytes; half of the machine's memory by default.
        progress: called now and then during long work.
    """
    if not isinstance(position, Position):
        given = f"the game {position.name}" if isinstance(position, Game) else show(position)
        raise InputError(f"solve takes a position, such as nim(3, 4, 5), not {given}.")
    if moves != "all" and (type(moves) is not int or moves < 0):
        raise InputError(f"The number of moves is 0 or more, or all, not {show(moves)}.")
    play = play_of((part.game for part in position.parts), misere)
    with Budget(time_limit, memory_limit, progress) as budget:
        judge = Judge(play, budget)
        label = judge.label(position.parts)
        choices = winning_choices(judge, position, label)
        listed = list(choices if moves == "all" else itertools.islice(choices, min(moves, 2**62)))
        more = bool(label) and (moves == 0 or next(choices, None) is not None)
        method = judge.method()
        if play is Play.VALUES and sum(len(part.components()) for part in position.parts) > 1:
            method = f"nim-sum of the parts; {method}"
        return Solution(
            position,
            outcome_of(label),
            label if play is Play.VALUES and not outcome_only else None,
            tuple(choice.move() for choice in listed),
            more,
            play is Play.MISERE,
            method,
            explain_solution(judge, position, label) if explain else None,
            judge.notes(),
        )
