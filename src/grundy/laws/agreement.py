"""Matching a formula with a long period, heap by heap, as far as both take to repeat."""

import math
from dataclasses import dataclass

from grundy.expr import Expression
from grundy.laws.law import Formula, read_law
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.term import Term
from grundy.periods.cycle import Periodic
from grundy.runtime.budget import Budget

_SHORT = 2000
"""Up to here, the provers take a period as a formula."""
_MOST_HEAPS = 10**8  # Python evaluates the claim at each.


@dataclass(frozen=True)
class _Shape:
    """From `start` on, a term gains `rise` whenever the heap gains `period`."""

    start: int
    period: int
    rise: int


def _shape(term: Term) -> _Shape | None:
    if term.op == "var":
        return _Shape(0, 1, 1)
    parts = [shape for shape in map(_shape, term.args) if shape]
    if len(parts) < len(term.args) or term.op in ("exists", "holds"):
        return None
    start, period = max((p.start for p in parts), default=0), math.lcm(*(p.period for p in parts))
    rises = [part.rise * period // part.period for part in parts]
    if term.op == "sum":
        return _Shape(
            start, period, sum(c * rise for c, rise in zip(term.data[0], rises, strict=True))
        )
    if not any(rises):
        return _Shape(start, period, 0)
    if term.op in ("//", "%") and (by := term.args[1].constant):
        times = by // math.gcd(rises[0], by)
        return _Shape(start, period * times, rises[0] * times // by if term.op == "//" else 0)
    inner = term.args[0]
    if term.op in (">=", "==") and all(
        x.op == "var" for x in (inner.args if inner.op == "sum" else [inner])
    ):
        return _Shape(abs(inner.data[1]) + 1 if inner.op == "sum" else 1, 1, 0)
    if term.op == "member" and inner.op == "var":
        return _Shape(max(*term.data, 0) + 1, 1, 0)
    return None


def heaps_to_match(
    symbolic: SymbolicGame, law: Periodic, claim: Formula, where: str | None
) -> range | None:
    """The heaps that decide whether they agree. None if this is work for the provers."""
    if len(law.labels) <= _SHORT or (claim.values and not law.values):
        return None
    readings = [read_law(claim, symbolic), *([symbolic.read(where, True)] if where else [])]
    shapes = [_shape(term) for reading in readings for term in (reading.term, reading.fails)]
    steady = [shape for shape in shapes if shape and not shape.rise]
    if len(steady) < len(shapes):
        return None
    start = max(law.preperiod, *(shape.start for shape in steady))
    stop = start + math.lcm(law.period, *(shape.period for shape in steady))
    return range(law.start, stop) if stop - law.start <= _MOST_HEAPS else None


def first_difference(
    symbolic: SymbolicGame,
    law: Periodic,
    claim: Formula,
    where: str | None,
    heaps: range,
    budget: Budget,
) -> int | None:
    claimed, asked = Expression(claim.text), Expression(where or "True")
    budget.reserve_table(len(heaps), 10)
    for heap, label in zip(heaps, law.first(len(heaps)).tolist(), strict=True):
        if budget.due:
            budget.report("Comparing", heap - heaps.start, len(heaps))
        budget.spend(2)
        names = symbolic.spec.bind([heap])
        if where is None or asked(names):
            given = claimed(names)
            if given != label if claim.values else bool(given) == bool(label):
                return heap
    return None
