"""Take-and-break games: the nim-sequence of the code, and beyond that its period."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from grundy.engines.box import Census
from grundy.model.convention import Play
from grundy.planning import costs
from grundy.planning.codes import Codes, heaps_in
from grundy.planning.context import Context
from grundy.planning.problem import Problem, Proposal, Region, Reply

if TYPE_CHECKING:
    from grundy.periods.oracle import HeapOracle


_GLANCE = 2e6
"""Steps that show most periods, and otherwise what a heap costs."""
_LONG_RANGE = 10**6
"""Only at counting more heaps than this is a period quicker than a closed form."""


def propose(problem: Problem, context: Context) -> Reply:
    game, box, values = problem.game, problem.box, problem.play is Play.VALUES
    filtered = bool(box and (box.filters or box.summand)) and problem.region is Region.BOX
    counted = box and problem.alone and box.volume > _LONG_RANGE and not (problem.keep or filtered)
    if values and game.closed_form and not counted:
        return "a closed form is as quick"
    if problem.summed and not values:
        return "a sum needs nim-values"
    tops = dict(
        sorted(
            (heap for piece in problem.pieces for heap in heaps_in(*piece)),
            key=lambda heap: heap[1],
        )
    )
    found = {
        g: oracle
        for g, top in tops.items()
        if (oracle := context.kept(Codes).oracle(g, top, filtered))
    }
    if not found:
        return "the heaps are small, or the rules have no code"
    if (oracle := found.get(game)) and problem.region is Region.FORMULA:
        return _period(oracle, math.inf, context, lambda: oracle)
    if problem.region is Region.FORMULA:
        return "it is the code of another game"

    def run() -> object:
        problem.oracles.given.update(found.items())
        return _census(oracle, problem, context) if oracle and box else context.plainly(problem)

    if not oracle or problem.summed:
        return Proposal(run, final=True)
    stop = tops[game] + 1
    with context.budget.allowance(_GLANCE):
        if oracle.approach(stop):
            return Proposal(run, final=True)
    if not oracle.fits(stop):
        return _period(oracle, stop, context, run)
    cost = oracle.sequence.steps_to(stop)
    return Proposal(run, cost, final=cost <= costs.PATIENCE, sure=not oracle.search.provable)


def _period(
    oracle: HeapOracle, stop: float, context: Context, result: Callable[[], object]
) -> Proposal:
    return Proposal(
        lambda: oracle.approach(stop),
        context.budget.patience(costs.PATIENCE),
        turn=_GLANCE,
        then=lambda _: result(),
        failure=lambda: oracle.too_far(int(stop)),
    )


def _census(oracle: HeapOracle, problem: Problem, context: Context) -> object:
    box, keep = problem.box, problem.keep
    assert box
    if problem.summed or not (box.filters or box.summand) or box.volume <= costs.NEAR:
        return context.plainly(problem)
    from grundy.planning.counting import BEYOND, STREAMED, Counting
    from grundy.shortcuts.terms import BoxTerms

    if not ((terms := BoxTerms.of(box)) and terms.computable):
        return context.plainly(problem)
    counting = context.kept(Counting)
    context.sources.append(oracle)
    if terms.empty and not keep:
        return Census()
    if box.volume > STREAMED and not keep:
        with context.budget.allowance(_GLANCE):
            oracle.approach(math.inf)
        with context.attempt(*BEYOND):
            if label := oracle.term(terms.axes):
                return counting.by_term(box, label, oracle.values)
    return counting.streamed(box, terms, oracle.window, oracle.top if keep else None)
