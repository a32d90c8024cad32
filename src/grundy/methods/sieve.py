"""Who wins where the rules take from one heap the numbers of a long list."""

import contextlib

from grundy.errors import NotPlainError
from grundy.model.convention import Play
from grundy.planning.context import Context
from grundy.planning.problem import Problem, Proposal, Reply, Want

_LOST_SHARE = 0.2
"""Of the heaps, as a guess."""


def propose(problem: Problem, context: Context) -> Reply:
    game, at = problem.pieces[0]
    plain = [*map(type, at)] == [int] and not (game.where or game.signed or game.classic)
    if problem.want is Want.VALUE or not (problem.alone and plain):
        return "it finds only who wins, with one heap of any size"
    from grundy.rules import integers, read_game
    from grundy.rules.comparison import require_same
    from grundy.shortcuts.sieve import BYTES_A_STEP, Sieve, takes_of

    takes, budget = None, context.budget
    with contextlib.suppress(NotPlainError):
        if found := takes_of(rules := read_game(game, integers(1))):
            require_same(game, integers(1), rules, budget)
            takes = found
    if not takes:
        return "the rules do not take the numbers of a list"
    sieve = Sieve(takes, problem.play is Play.MISERE, budget)

    def run() -> object:
        if not (box := problem.box):
            return sieve
        context.sources.append(sieve)
        return context.verified(box, lambda part: sieve.census(part, problem.keep))

    heaps = min(at[0], 10**30)
    cost = _LOST_SHARE * heaps * (2 + min(heaps, max(takes)) / 16 / BYTES_A_STEP)
    return Proposal(run, cost, values=problem.play is not Play.VALUES)
