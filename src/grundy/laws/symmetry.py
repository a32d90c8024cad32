"""Deciding the promise `symmetric=True` from the clauses of the rules.

A swap and a rotation generate every order of the coordinates, so those two are enough.
"""

from collections.abc import Callable, Sequence

from grundy.engines.box import Point
from grundy.laws.arena import Arena
from grundy.laws.effects import Clause
from grundy.logic.arithmetic import operation, plus
from grundy.logic.formulas import choice, conjunction, disjunction, eq, exists, negation
from grundy.logic.prover import Prover
from grundy.logic.term import Term, fresh

Row = Sequence[Term]


def _in_any_order(left: Row, right: Row) -> Term:
    def count(x: Term, row: Row) -> Term:
        return plus(*(choice(eq(x, other), 1, 0) for other in row))

    return conjunction(*(eq(count(x, left), count(x, right)) for x in left))


def _same_option(own: Clause, other: Clause, alike: Callable[[Row, Row], Term]) -> Term:
    """Each position is named as often by both."""
    if (own.kind == "offer") != (other.kind == "offer"):
        return disjunction()
    if own.kind == other.kind == "move":
        return alike(own.targets[0].coordinates, other.targets[0].coordinates)

    def copies(row: Row, clause: Clause) -> Term:
        named = ((alike(row, t.coordinates), operation("max", t.copies, 0)) for t in clause.targets)
        return plus(*(choice(same, count, 0) for same, count in named))

    rows = (target.coordinates for target in (*own.targets, *other.targets))
    return conjunction(*(eq(copies(row, own), copies(row, other)) for row in rows))


def _unmatched(arena: Arena, order: Sequence[int], alike: Callable[[Row, Row], Term]) -> list[Term]:
    """For each clause: it has a move to which the reordered position has none alike."""
    turned = [arena.position[axis] for axis in order]
    theirs = []
    for clause in arena.moves:
        renamed = {x: fresh("turned", x.data[1]) for x in clause.variables}
        new = clause.substituted(dict(zip(arena.position, turned, strict=True)) | renamed)
        theirs.append((new, [*renamed.values()]))
    return [
        conjunction(
            arena.domain,
            arena.is_position(*turned),
            own.guard,
            *(
                negation(exists(names, conjunction(other.guard, _same_option(own, other, alike))))
                for other, names in theirs
            ),
        )
        for own in arena.moves
    ]


def broken_at(arena: Arena, prover: Prover) -> Point | None:
    """A position where the promise is false, or None if it is proved. It raises as provers do."""
    axes = [*range(len(arena.position))]
    for order in dict.fromkeys([(1, 0, *axes[2:]), (*axes[1:], 0)]):

        def reordered(left: Row, right: Row, order: Sequence[int] = order) -> Term:
            return conjunction(*map(eq, (left[axis] for axis in order), right))

        # Most rules reorder their moves as the position is reordered, which is far easier to show.
        both = _unmatched(arena, order, reordered), _unmatched(arena, order, _in_any_order)
        for strictly, loosely in zip(*both, strict=True):
            if prover.find(strictly) is not None and (model := prover.find(loosely)) is not None:
                return tuple(model.get(x.name, 0) for x in arena.position)
    return None
