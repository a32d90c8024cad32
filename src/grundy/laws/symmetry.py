"""Deciding the promise `symmetric=True` from the clauses of the rules.

A swap and a rotation generate every order of the coordinates, so those two are enough.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from grundy.engines.box import Point
from grundy.laws.effects import Clause
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.arithmetic import operation, plus
from grundy.logic.formulas import choice, conjunction, disjunction, eq, exists, negation
from grundy.logic.prover import Prover
from grundy.logic.term import Model, Term, fresh

Row = Sequence[Term]


def _in_any_order(left: Row, right: Row) -> Term:
    def count(x: Term, row: Row) -> Term:
        return plus(*(choice(eq(x, other), 1, 0) for other in row))

    return conjunction(*(eq(count(x, left), count(x, right)) for x in left))


def _same_option(move: Clause, other: Clause, alike: Callable[[Row, Row], Term]) -> Term:
    """Each position is named as often by both."""
    if (move.kind == "offer") != (other.kind == "offer"):
        return disjunction()
    if move.kind == other.kind == "move":
        return alike(move.targets[0].coordinates, other.targets[0].coordinates)

    def copies(row: Row, clause: Clause) -> Term:
        named = ((alike(row, t.coordinates), operation("max", t.copies, 0)) for t in clause.targets)
        return plus(*(choice(same, count, 0) for same, count in named))

    rows = (target.coordinates for target in (*move.targets, *other.targets))
    return conjunction(*(eq(copies(row, move), copies(row, other)) for row in rows))


def _conjuncts(formula: Term) -> set[Term]:
    return {*formula.args} if formula.op == "and" else {formula}


def _mirrors(clause: Clause, other: Clause) -> bool:
    """Whether the two are the same text, but for the order of coordinates. That needs no prover."""
    if (clause.kind, len(clause.variables)) != (other.kind, len(other.variables)):
        return False
    other = other.substituted(dict(zip(other.variables, clause.variables, strict=True)))
    ours, theirs = (
        Counter((frozenset(Counter(t.coordinates).items()), t.copies) for t in each.targets)
        for each in (clause, other)
    )
    return _conjuncts(other.guard) <= _conjuncts(clause.guard) and ours == theirs


def _unmatched(clause: Clause, theirs: list[Clause], alike: Callable[[Row, Row], Term]) -> Term:
    """It has a move to which the others have none alike."""
    matches = (
        exists(c.variables, conjunction(c.guard, _same_option(clause, c, alike))) for c in theirs
    )
    return conjunction(clause.guard, *map(negation, matches))


def _broken_by(order: Sequence[int], symbolic: SymbolicGame, prover: Prover) -> Model | None:
    """A position with a move that it lacks once it is reordered."""
    turned, theirs = [symbolic.position[axis] for axis in order], list[Clause]()
    for clause in symbolic.moves:
        renamed = {x: fresh("turned", x.data[1]) for x in clause.variables}
        new = clause.substituted(dict(zip(symbolic.position, turned, strict=True)) | renamed)
        theirs.append(replace(new, variables=tuple(renamed.values())))

    def reordered(left: Row, right: Row) -> Term:
        return conjunction(*map(eq, (left[axis] for axis in order), right))

    def find(move: Clause, alike: Callable[[Row, Row], Term]) -> Model | None:
        both = conjunction(symbolic.domain, symbolic.is_position(*turned))
        return prover.find(conjunction(both, _unmatched(move, theirs, alike)))

    for move in symbolic.moves:
        if any(_mirrors(move, other) for other in theirs):
            continue
        # Most rules reorder their moves as the position is reordered, which is far easier to show.
        if find(move, reordered) is not None and (model := find(move, _in_any_order)) is not None:
            return model
    return None


def broken_at(symbolic: SymbolicGame, prover: Prover) -> Point | None:
    """A position where the promise is false, or None if it is proved. It raises as provers do."""
    axes = [*range(len(symbolic.position))]
    for order in dict.fromkeys([(1, 0, *axes[2:]), (*axes[1:], 0)]):
        if (model := _broken_by(order, symbolic, prover)) is not None:
            return tuple(model.get(x.name, 0) for x in symbolic.position)
    return None
