"""Loopy games: the usual methods until they meet a cycle, and then the graph of positions."""

import functools
from dataclasses import replace
from typing import Any

from grundy.answers.solvers import MayLoop, Solver
from grundy.engines.definition import LoopError
from grundy.engines.oracles import Oracles
from grundy.methods import nim_sum
from grundy.model.convention import Play
from grundy.model.game import Piece
from grundy.model.tokens import TokenGame
from grundy.planning import costs
from grundy.planning.context import Context
from grundy.planning.problem import Problem, Proposal, Region, Reply, Want

_GLANCE = 1e5
"""Steps of search that mostly show a cycle, before anything dearer is tried in vain."""


def propose(problem: Problem, context: Context) -> Reply:
    whole = problem.position
    pieces = [(part.game, part.coordinates) for part in whole.parts] if whole else problem.pieces
    if not (loopy := [piece for piece in pieces if piece[0].loopy]):
        return "play always ends"
    if context.acyclic:
        return "no cycle has been met"
    if whole:
        usual = functools.partial(_without_cycles, problem, context, loopy)
        return Proposal(lambda: MayLoop(usual, lambda: _solver(problem, context)), final=True)
    return Proposal(lambda: _of_box(problem, context), final=True)


def _without_cycles(problem: Problem, context: Context, loopy: list[Piece]) -> Any:
    """Raises `LoopError` if there is one after all."""
    for game, position in loopy:
        if isinstance(game, TokenGame):
            raise LoopError
        if not problem.box or problem.box.holds(sum((at for _, at in problem.pieces), ())):
            costs.searches_in(problem.play, (game, position), context.budget, _GLANCE)
    context.acyclic = True
    try:
        return context.settle(problem)
    finally:
        context.acyclic = False


def _solver(problem: Problem, context: Context) -> Solver:
    from grundy.answers.draws import WithDraws

    assert problem.position
    starts, oracles = [problem.position, *problem.others], Oracles(problem.play, context.budget)
    ending = [part for start in starts for part in start.parts if not part.game.loopy]
    if problem.play is Play.VALUES:
        nim_sum.plan_parts(
            replace(problem, oracles=oracles, want=Want.VALUE, alone=False), context, ending
        )
    return WithDraws(oracles, starts)


def _of_box(problem: Problem, context: Context) -> object:
    box = problem.box
    assert box
    with context.attempt(LoopError):
        return _without_cycles(problem, context, [problem.pieces[0]])
    from grundy.planning import copies, draws

    if problem.region is Region.COPIES:
        parts = [part for (part,) in copies.starts_in(box, context.budget)]
        return draws.of_copies(context, parts, problem.copies, problem.mod)
    found, method = draws.census(box, problem.play, context.budget, problem.keep)
    context.sources.append(method)
    return found
