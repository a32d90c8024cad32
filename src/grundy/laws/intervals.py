"""Rules that lower one heap into intervals of heaps, whose ends are terms."""

from functools import partial, reduce
from typing import NamedTuple

from grundy.laws.effects import Clause
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.arithmetic import from_linear, linear, minus, number, operation, plus, quotient
from grundy.logic.arrays import computable
from grundy.logic.formulas import conjunction
from grundy.logic.term import Term


class Interval(NamedTuple):
    """Where the guard holds, the heap can become any from `low` to `high`, which may be none."""

    guard: Term
    low: Term
    high: Term


def _interval(clause: Clause, axis: int) -> Interval | None:
    to = clause.targets[0].coordinates[axis]
    if not clause.variables:
        return Interval(clause.guard, to, to)
    (counter, *others), (coefficients, constant) = clause.variables, linear(to)
    sign, start = coefficients.pop(counter, 0), from_linear(coefficients, constant)
    if others or abs(sign) != 1 or counter.name in start.free:
        return None
    guards, firsts, lasts = [], [number(0)], []
    for part in clause.guard.args if clause.guard.op == "and" else (clause.guard,):
        if counter.name not in part.free:
            guards.append(part)
            continue
        coefficients, constant = linear(part.args[0]) if part.op == ">=" else ({}, 0)
        factor, rest = coefficients.pop(counter, 0), from_linear(coefficients, constant)
        if not factor or counter.name in rest.free:
            return None
        if factor > 0:
            firsts.append(minus(0, quotient(rest, factor)))
        else:
            lasts.append(quotient(rest, -factor))
    if not lasts:
        return None
    first = reduce(partial(operation, "max"), firsts)
    last = reduce(partial(operation, "min"), lasts)
    ends = (
        (plus(start, first), plus(start, last))
        if sign > 0
        else (minus(start, last), minus(start, first))
    )
    return Interval(conjunction(*guards), *ends)


def intervals(symbolic: SymbolicGame) -> tuple[int, list[Interval]] | None:
    """The one axis that moves change, and their intervals."""
    if any(clause.kind != "move" for clause in symbolic.moves) or symbolic.spec.signed:
        return None
    axes = {
        axis
        for clause in symbolic.moves
        for axis, x in enumerate(clause.targets[0].coordinates)
        if x is not symbolic.position[axis]
    }
    if len(axes) != 1:
        return None
    axis, found = axes.pop(), []
    for clause in symbolic.moves:
        if (interval := _interval(clause, axis)) is None or not all(map(computable, interval)):
            return None
        found.append(interval)
    plain = all(computable(c.guard) and not c.variables for c in symbolic.failures)
    return (axis, found) if plain and computable(symbolic.domain) else None
