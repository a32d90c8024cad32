"""The Sprague-Grundy theorem: each game of a sum gets its own plan."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from grundy.answers.solvers import ByLabels, ByOutcomes, Solver
from grundy.engines.oracle import Oracle
from grundy.model.coins import Row
from grundy.model.convention import Play
from grundy.model.game import Game, Part, Piece
from grundy.planning import costs
from grundy.planning.context import Context
from grundy.planning.problem import Problem, Proposal, Region, Reply, Want

_FEW = 8
"""So many of the largest positions of a game stand for all."""


def propose(problem: Problem, context: Context) -> Reply:
    if problem.play is not Play.VALUES:
        return "there are no nim-values"
    return Proposal(lambda: _solver(problem, context), final=True)


def plan_parts(problem: Problem, context: Context, parts: Iterable[Part]) -> dict[Piece, Oracle]:
    """Fills in the problem's oracles, and gives those that have only outcomes, by their pieces."""
    kinds: dict[tuple[Game, int], dict[Piece, None]] = defaultdict(dict)
    for part in parts:
        for at in part.components()[-1:] if isinstance(part, Row) else part.components():
            kinds[part.game, len(at)][part.game, at] = None
    far = {}
    for kind, pieces in kinds.items():
        largest = heapq.nlargest(_FEW, pieces, costs.volume_of)
        oracle = context.answer(replace(problem, region=Region.PART, pieces=largest, position=None))
        if oracle.values:
            problem.oracles.given |= {} if oracle.kind == "definition" else {kind: oracle}
            continue
        for piece in pieces:
            many = len(pieces) > _FEW and costs.volume_of(piece) > costs.NEAR
            if (
                piece == largest[0]
                or many
                or costs.table_cost([piece], context.budget).steps > costs.QUICK
            ):
                far[piece] = oracle
    return far


def _solver(problem: Problem, context: Context) -> Solver:
    position, oracles = problem.position, problem.oracles
    assert position
    if far := plan_parts(problem, context, position.parts):
        if problem.alone:
            return ByOutcomes(oracles, next(iter(far.values())))
        from grundy.answers.dropping import Dropping

        rows = any(isinstance(part, Row) and len(part.components()) > 1 for part in position.parts)
        if not rows and (solver := Dropping(oracles, far, position)).answer(position):
            return solver
        lacking = [part for part in position.parts if any(part.game is game for game, _ in far)]
        plan_parts(replace(problem, want=Want.VALUE), context, lacking)
    return ByLabels(oracles)
