"""Rules whose moves are rays, windows and single steps: guessed at one position, proved for all."""

import itertools
import operator
from collections.abc import Iterator

from grundy.engines.box import Point
from grundy.engines.segments import Segment, Segments
from grundy.laws.conditions import some_move
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.arithmetic import linear, minus, plus, times
from grundy.logic.formulas import conjunction, differ, disjunction, eq, exists, le, lt, negation
from grundy.logic.prover import Prover
from grundy.logic.term import Term, fresh
from grundy.model.options import targets
from grundy.rules import FormError, interpret

_MOST_MOVES, _MOST_SEGMENTS, _LARGEST = 100_000, 100, 2000  # Python lists the sample.
_SHORTEST = 6
"""Fewer moves in a line stay single steps."""


def _steps(symbolic: SymbolicGame) -> list[Point]:
    """The directions of the loops, and small multiples for those that skip passes."""
    found = {
        tuple(abs(linear(x)[0].get(counter, 0)) for x in clause.targets[0].coordinates)
        for clause in symbolic.moves
        for counter in clause.variables
    }
    return [tuple(k * d for d in step) for k in range(1, 7) for step in sorted(found) if any(step)]


def _guess(takes: set[Point], room: Point, steps: list[Point]) -> Iterator[Segment]:
    for rays_only, step in itertools.product((True, False), steps):
        for first in sorted(t for t in takes if tuple(map(operator.sub, t, step)) not in takes):
            ray = Segment(first, step, None)
            length = next(k for k in itertools.count() if ray.take(k) not in takes)
            whole = length == ray.reach(room)
            if length >= _SHORTEST and whole == rays_only:
                takes.difference_update(map(ray.take, range(length)))
                yield ray if whole else Segment(first, step, length)
    yield from (Segment(take, (0,) * len(take), 1) for take in sorted(takes))


def _extended(segment: Segment, takes: set[Point]) -> Segment:
    """Backwards, over moves that another segment has as well."""
    while segment.length is None and segment.take(-1) in takes:
        segment = segment._replace(offset=segment.take(-1))
    return segment


def _holds(segment: Segment, symbolic: SymbolicGame, to: list[Term], count: Term) -> Term:
    rows = zip(symbolic.position, to, segment.offset, segment.step, strict=True)
    there = (eq(minus(x, y), plus(offset, times(step, count))) for x, y, offset, step in rows)
    return conjunction(
        le(0, count), *there, *([lt(count, segment.length)] if segment.length else [])
    )


def recognise(symbolic: SymbolicGame, prover: Prover) -> Segments | None:
    """It may raise what the prover does."""
    plain = not symbolic.spec.signed and all(clause.kind == "move" for clause in symbolic.moves)
    if not plain or not (steps := _steps(symbolic)) or symbolic.largest > _LARGEST:
        return None
    corner = prover.least(symbolic.domain, symbolic.position) or {}
    least = tuple(corner.get(x.name, 0) for x in symbolic.position)
    side = 2 * symbolic.largest + 12 * max(map(max, steps)) + 20
    room = tuple(side + 7 * axis for axis in range(len(least)))
    sample = tuple(map(operator.add, least, room))
    try:
        options = [*itertools.islice(interpret(symbolic.form, sample), _MOST_MOVES)]
    except FormError:
        return None
    takes = {tuple(map(operator.sub, sample, targets(option)[0])) for option in options}
    if not takes or len(options) == _MOST_MOVES or any(min(t) < 0 or not any(t) for t in takes):
        return None
    found = tuple(_extended(segment, takes) for segment in _guess(set(takes), room, steps))
    if len(found) > _MOST_SEGMENTS or all(segment.length == 1 for segment in found):
        return None

    to, count = [fresh("to") for _ in least], fresh("count")
    inside = conjunction(*map(le, least, to))
    natural = conjunction(*(le(0, x) for x in symbolic.position))
    faults = [
        conjunction(
            natural, differ(symbolic.domain, conjunction(*map(le, least, symbolic.position)))
        )
    ]
    faults += [conjunction(symbolic.domain, clause.guard) for clause in symbolic.failures]
    faults += [
        conjunction(s, negation(symbolic.is_position(*t.coordinates))) for s, t in symbolic.steps()
    ]
    for step, target in symbolic.steps():
        there = [*target.coordinates]
        known = disjunction(
            *(exists([count], _holds(segment, symbolic, there, count)) for segment in found)
        )
        faults.append(conjunction(step, negation(known)))
    made = some_move(symbolic, lambda c: conjunction(*map(eq, c.targets[0].coordinates, to)))
    faults += [
        conjunction(symbolic.domain, inside, _holds(segment, symbolic, to, count), negation(made))
        for segment in found
    ]
    return (
        None if any(prover.find(fault) is not None for fault in faults) else Segments(least, found)
    )
