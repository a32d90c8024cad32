"""Sums of several copies of a box: from the histogram of its nim-values, or else one by one."""

import math

from grundy.engines.box import MAX_RANGES
from grundy.model.convention import Play
from grundy.planning import copies
from grundy.planning.context import Context
from grundy.planning.problem import Problem, Proposal, Reply

_MOST_TABLED = 4
"""With more copies, a table holds too many orders of each sum."""


def propose(problem: Problem, context: Context) -> Reply:
    box, count = problem.box, problem.copies
    assert box
    if problem.play is Play.VALUES:
        return Proposal(lambda: copies.by_values(context, box, count, problem.mod))

    def run() -> copies.Figures:
        copies.require_searchable(count)
        if count <= _MOST_TABLED and count * len(box.ranges) <= MAX_RANGES:
            return copies.of_starts(context, box.repeated(count))
        context.sources.append(problem.oracles)
        return copies.by_search(problem.oracles, box, count)

    return Proposal(run, math.inf)
