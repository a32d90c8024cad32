"""The genus of positions, as far as it comes quickly."""

import contextlib
import math
from collections.abc import Sequence

from grundy.engines.box import Box, points
from grundy.errors import UnsettledError
from grundy.misere.forest import OfferError, total
from grundy.misere.genus import Genus, of_kind
from grundy.misere.tame import WildError
from grundy.model.game import Part
from grundy.planning.context import Context
from grundy.planning.costs import LONG, has_monoid, list_length
from grundy.planning.monoids import Monoids

_MOST_CELLS = 2000
"""A larger table is not printed whole, so its genera are not worth their time."""
_POSITION_STEPS, _TABLE_STEPS = 5e5, 2e6
"""For genera that were not asked for."""


def of_position(parts: Sequence[Part], context: Context, insist: bool) -> Genus | None:
    if not all(has_monoid(part.game) for part in parts):
        return None
    if not insist and any((list_length(p.game, p.coordinates) or 0) > LONG for p in parts):
        return None
    return _of_sums([parts], context, math.inf if insist else _POSITION_STEPS)[0]


def of_box(box: Box, context: Context, insist: bool) -> list[Genus | None] | None:
    """In lexicographic order."""
    if not has_monoid(box.games[0]) or (box.volume > _MOST_CELLS and not insist):
        return None
    inside = [point for point in points(box.ranges) if box.holds(point)]
    sums = [box.parts(box.state(point)) for point in inside]
    genera = _of_sums(sums, context, math.inf if insist else _TABLE_STEPS)
    found = dict(zip(inside, genera, strict=True))
    return [*map(found.get, points(box.ranges))] if any(genera) else None


def _of_sums(asked: Sequence[Sequence[Part]], context: Context, steps: float) -> list[Genus | None]:
    sums = [[(part.game, part.coordinates) for part in parts] for parts in asked]
    pieces = [*dict.fromkeys(piece for summands in sums for piece in summands)]
    monoids, found = Monoids(context), list[Genus | None]()

    def work() -> None:
        monoids.read(pieces)
        heaps = monoids.heaps(pieces)
        with contextlib.suppress(WildError):
            if heaps and all(game in heaps for game, _ in monoids.far(pieces)):
                pretension = monoids.tame(pieces)
                found.extend(of_kind(pretension.product(summands)) for summands in sums)
        for summands in sums[len(found) :]:
            if monoids.far(summands):
                raise UnsettledError(
                    "The position is too large for a search of its genus, and not known to be tame."
                )
            context.budget.spend(len(summands))
            trees = total(node for game, at in summands for node in monoids.tree(game, [at]))
            found.append(monoids.genera.of(trees))

    optional = (OfferError, UnsettledError) if steps < math.inf else ()
    with contextlib.suppress(*optional), context.budget.allowance(steps):
        work()
    return found + [None] * (len(sums) - len(found))
