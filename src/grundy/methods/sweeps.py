"""Rays and sliding takes, whose options' labels are kept up from one position to the next."""

from grundy.engines.box import Box, Census
from grundy.model.coins import CoinGame
from grundy.model.convention import Play
from grundy.periods.oracle import MOST_VALUES
from grundy.planning import costs
from grundy.planning.codes import Codes
from grundy.planning.context import Context
from grundy.planning.counting import Counting
from grundy.planning.problem import Problem, Proposal, Reply, Want
from grundy.planning.structure import Structure
from grundy.shortcuts.sweeps import RayBits, Sweep
from grundy.shortcuts.terms import BoxTerms


def for_labels(problem: Problem, context: Context) -> Reply:
    return _propose(problem, context, problem.play)


def for_outcomes(problem: Problem, context: Context) -> Reply:
    if problem.play is not Play.VALUES:
        return "with no nim-values, every sweep is one of outcomes"
    if problem.want is Want.VALUE or not problem.alone:
        return "nim-values are wanted"
    return _propose(problem, context, Play.OUTCOMES)


def _propose(problem: Problem, context: Context, play: Play) -> Reply:
    game, box = problem.game, problem.box
    if problem.summed or isinstance(game, CoinGame) or game in context.kept(Codes).oracles:
        return "it suits neither sums, nor coins, nor the heaps of a code"
    if box and not ((terms := BoxTerms.of(box)) and terms.computable and not terms.empty):
        return "the conditions are not plain"
    if (sweep := context.kept(Structure).sweep(game, problem.width, play)) is None:
        return "the moves are neither rays nor a few ranges of takes"
    corner = (
        tuple(span[-1] for span in box.ranges)
        if box
        else tuple(map(max, zip(*problem.alike(), strict=True)))
    )
    cost, sweep.corner = sweep.steps(corner), corner
    if cost >= problem.rival and (problem.want is not Want.EITHER or play is not problem.play):
        return f"it would take {costs.in_words(cost)}"
    if not (sweep.streams(corner) if box else sweep.fits(corner)):
        return "it has no room, or some position is at fault"
    # A count leaves out a histogram of so many values, if outcomes come quicker.
    listed = (
        not box or problem.keep or problem.want is Want.VALUE or sweep.top(corner) <= MOST_VALUES
    )
    valued = play is problem.play and listed
    if not box:
        return Proposal(lambda: sweep, cost, values=valued, sure=True)
    return Proposal(
        lambda: _census(sweep, box, problem.keep, context), cost, values=valued, sure=True
    )


def _census(sweep: Sweep, box: Box, keep: bool, context: Context) -> Census:
    counting = context.kept(Counting)
    context.sources.append(sweep)

    def swept(box: Box, terms: BoxTerms) -> Census:
        census = None
        if isinstance(sweep, RayBits) and not keep:
            census = counting.from_lost(box, terms, sweep.lost(terms.ranges))
        census = census or sweep.census(box, keep)
        census.has_values = sweep.values
        return census

    return counting.verified(box, swept)
