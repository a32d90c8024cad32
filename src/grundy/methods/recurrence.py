"""Takes from one range, by the recurrence or the closed form that fits them."""

from collections.abc import Callable

from grundy.engines.box import STEPS_A_POINT, Box, Census, of_outcomes
from grundy.model.coins import CoinGame
from grundy.model.convention import Play
from grundy.planning import costs
from grundy.planning.context import Context
from grundy.planning.counting import FEW, ONE_BY_ONE, Counting
from grundy.planning.problem import Problem, Proposal, Reply, Want
from grundy.planning.structure import Structure
from grundy.shortcuts import streams
from grundy.shortcuts.blocks import Blocks
from grundy.shortcuts.takes import TakeLaw
from grundy.shortcuts.terms import BoxTerms

_STEPS_A_VALUE = 4 * STEPS_A_POINT
"""A recurrence takes some hops for each."""


def propose(problem: Problem, context: Context) -> Reply:
    game, box = problem.game, problem.box
    if (
        problem.play is not Play.VALUES
        or isinstance(game, CoinGame)
        or (box and len(box.ranges) > 1)
    ):
        return "it gives the nim-values of one heap"
    if (oracle := context.kept(Structure).takes(game, problem.width)) is None:
        return "the takes are not one range"
    laws = [
        oracle.theorem(fixed) for fixed in dict.fromkeys(map(oracle.parameters, problem.alike()))
    ]
    if (law := laws[0]) is None or None in laws:
        return "no theorem fits the range of takes"
    if not box:
        return Proposal(lambda: oracle, final=True)

    def run(count: Callable[[Box], Census | None]) -> Census | None:
        context.sources.append(oracle)
        return context.verified(box, count)

    if box.volume <= FEW or (problem.keep and box.volume <= ONE_BY_ONE):
        return Proposal(
            lambda: run(lambda part: oracle.census(part, problem.keep)), box.volume * _STEPS_A_VALUE
        )
    if problem.keep or problem.want is Want.VALUE:
        return "there are too many values to list"
    if not (terms := BoxTerms.of(box)) or terms.empty or not terms.computable:
        return "the conditions are not plain"
    if not (
        terms.plain if isinstance(law, Blocks) else law.few_lost(terms.ranges[0][-1], ONE_BY_ONE)
    ):
        return "the P-positions are too many to visit"
    return Proposal(
        lambda: run(lambda part: _outcomes(law, part, context)), costs.QUICK, values=False
    )


def _outcomes(law: TakeLaw, box: Box, context: Context) -> Census | None:
    terms = BoxTerms.of(box)
    assert terms
    if isinstance(law, Blocks):
        (span,) = terms.ranges
        return of_outcomes(
            law.lost_below(span.stop) - law.lost_below(span.start), span.stop - span.start
        )
    heaps = (heap for heap in law.lost(terms.ranges[0][-1]) if heap in terms.ranges[0])
    return context.kept(Counting).from_lost(box, terms, streams.lost_pieces(heaps))
