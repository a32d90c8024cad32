"""A position that is a sum of parts, though its rules do not say so; and boxes of sums."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from grundy.answers.solvers import Solver
from grundy.engines.box import Census
from grundy.errors import RulesError
from grundy.model.boards import Rectangles
from grundy.model.coins import Coined, CoinGame
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.model.grids import GridGame
from grundy.model.options import Coordinates
from grundy.planning import costs
from grundy.planning.context import Context
from grundy.planning.problem import Problem, Proposal, Reply

if TYPE_CHECKING:
    from grundy.structure.parts import Decomposition


_SMALL = "the position is small, or has one coordinate or very many"
_LARGEST_FIXED = 10**6
"""No table shows the effect of a larger parameter, but a law may speak of it by name."""
_WHOLE = "the coordinates move together, or look at each other"


def propose(problem: Problem, context: Context) -> Reply:
    return _for_box(problem, context) if problem.box else _for_position(problem, context)


def decomposition_of(
    game: Game, around: Coordinates, varying: Sequence[int], context: Context
) -> Decomposition | None:
    """Without nim-values, only parameters can be taken out."""
    from grundy.structure.parts import decompose

    game.examine()
    found = decompose(game, around, varying, context.budget)
    if found is None or (context.play is not Play.VALUES and len(found.parts) > 1):
        return None
    if len(found.parts) == 1 and max(map(abs, found.fixed.values()), default=0) > _LARGEST_FIXED:
        return None
    if found.coupled:
        from grundy.planning.structure import Structure

        return found if context.kept(Structure).keeps_where(game, len(around)) else None
    return found


def _whole_numbers(coordinates: Coordinates) -> bool:
    return all(type(x) is int for x in coordinates)


def _for_position(problem: Problem, context: Context) -> Reply:
    position = problem.position
    assert position
    large = {
        (part.game, len(at)): at
        for part in position.parts
        if not (isinstance(part, Coined) or part.game.closed_form)
        and not (part.game.canonical or part.game.components)
        and 1 < len(at := part.coordinates) <= costs.LONG  # The methods for lists take more.
        and _whole_numbers(at)
        and costs.volume_of((part.game, at)) >= costs.SMALL
    }
    pieces, found = [*((p.game, p.coordinates) for p in position.parts), *problem.company], {}
    for (game, width), around in large.items():
        alike = [at for other, at in pieces if other is game and len(at) == width]
        varying = [i for i, axis in enumerate(zip(*alike, strict=True)) if len(set(axis)) > 1]
        if all(map(_whole_numbers, alike)) and (
            parts := decomposition_of(game, around, varying, context)
        ):
            found[game, width] = parts
    if not found:
        return _WHOLE if large else _SMALL

    def run() -> Solver:
        from grundy.answers.parts import InParts, expanded

        company = [
            (part, tuple([at[axis] for axis in axes]))
            for game, at in problem.company
            if (game, len(at)) in found
            for part, axes in found[game, len(at)].parts
        ]
        inner = context.solver(
            expanded(position, found)[0], problem.want, problem.one_move, company
        )
        return InParts(inner, found)

    return Proposal(run, final=True)


def _for_box(problem: Problem, context: Context) -> Reply:
    box, game, found = problem.box, problem.game, None
    assert box
    rows = isinstance(game, CoinGame) and problem.play is not Play.VALUES
    if rows or isinstance(game, GridGame | Rectangles):
        return _WHOLE
    large = math.prod(abs(x) + 1 for _, at in problem.pieces for x in at) >= costs.SMALL
    if problem.summed and problem.play is not Play.VALUES:
        return "a sum needs nim-values"
    if problem.summed:
        if not large and (problem.keep or box.filters or box.summand):
            return "the box is small"
    elif not large or problem.width == 1 or game.closed_form:
        return "the box is small, or has one coordinate"
    elif not (
        found := decomposition_of(game, tuple(span.start for span in box.ranges), (), context)
    ):
        return _WHOLE

    def run() -> Census | None:
        from grundy.planning.box_parts import in_parts

        # A part's table may hold an error that the filters keep out of reach.
        with context.attempt(RulesError):
            return in_parts(context, box, problem.keep, problem.want, found)
        return None

    return Proposal(run, final=True)
