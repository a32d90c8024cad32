"""Proof by a repeating window, for one heap and a finite set of takes.

Past some heap, a heap's label depends only on the few below it. So a periodic law that is right
up to there, and then for one whole period, is right for ever.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.engines.definition import position_label
from grundy.laws.arena import Arena
from grundy.laws.conditions import Condition, some_move
from grundy.laws.effects import Clause
from grundy.laws.law import Periodic
from grundy.logic.arithmetic import minus, plus
from grundy.logic.formulas import (
    FALSE,
    conjunction,
    differ,
    disjunction,
    eq,
    le,
    lt,
    negation,
    substitute,
)
from grundy.logic.term import Term, fresh, subterms
from grundy.model.budget import Budget
from grundy.model.convention import Play
from grundy.model.options import targets
from grundy.rules import interpret
from grundy.words import figure


@dataclass(frozen=True)
class Window:
    threshold: int
    """From this heap on, the takes depend only on the heap's remainder."""
    modulus: int


def likely_window(arena: Arena) -> Window | None:
    """The window that the rules have, if they have one. `takes_repeat` decides."""
    if len(arena.position) > 1 or arena.subject.signed:
        return None
    if any([t.copies.constant for t in clause.targets] not in ([], [1]) for clause in arena.moves):
        return None
    heap = arena.position[0].name
    moduli = (
        t.args[1].constant or 1 for t in subterms(*arena.terms()) if t.op == "%" and heap in t.free
    )
    return Window(max(arena.constants, default=0) + 2, math.lcm(*moduli))


def takes_repeat(arena: Arena, window: Window, start: int) -> Iterator[Condition]:
    (heap,), take = arena.position, fresh("take")
    natural, far = le(0, heap), le(window.threshold, heap)
    gaps = conjunction(natural, differ(arena.domain, le(start, heap)))
    yield Condition(f"the heaps are {start}, {start + 1}, {start + 2}, ...", gaps)

    def leaves(clause: Clause) -> Term:
        return eq(clause.targets[0].coordinates[0], minus(heap, take)) if clause.targets else FALSE

    def too_large(clause: Clause) -> Term:
        if not clause.targets:
            return conjunction(far, clause.guard)
        left = clause.targets[0].coordinates[0]
        return conjunction(far, clause.guard, lt(left, minus(heap, window.threshold)))

    now = some_move(arena, leaves)
    later = substitute(now, {heap: plus(heap, window.modulus)})
    changes = (conjunction(a, negation(b)) for a, b in ((now, later), (later, now)))
    ways = [conjunction(far, le(1, take), change) for change in changes]
    ways += [
        conjunction(arena.domain, step, le(heap, t.coordinates[0])) for step, t in arena.steps()
    ]
    alike = (
        "are the same" if window.modulus == 1 else f"depend only on {heap.name} % {window.modulus}"
    )
    says = f"each move takes something, and from {figure(window.threshold)} on the takes {alike}"
    yield Condition(says, disjunction(*map(too_large, arena.moves), *ways))


def reach(law: Periodic, window: Window) -> int:
    """Beyond this heap, the induction step is that of a smaller one."""
    return max(law.preperiod + window.threshold, law.start) + math.lcm(law.period, window.modulus)


def first_fault(arena: Arena, law: Periodic, window: Window, budget: Budget) -> int | None:
    """The least heap whose label is not the one that the labels of its options give."""
    misere, start, stop = arena.subject.misere, law.start, reach(law, window)
    play = Play.VALUES if law.values else Play.MISERE if misere else Play.OFFERS
    budget.reserve_table(stop - start, 8 * law.labels.itemsize)
    labels = law.first(stop - start)

    def left(heap: int) -> Iterator[int | None]:
        for option in interpret(arena.form, [heap]):
            yield next((target[0] for target in targets(option)), None)

    first = max(start, window.threshold)
    for heap in range(start, first):
        if budget.due:
            budget.check()
        options = {int(misere) if to is None else int(labels[to - start]) for to in left(heap)}
        if position_label(play, options) != labels[heap - start]:
            return heap
    faults = []
    for heap in range(first, first + window.modulus):
        own = labels[heap - start :: window.modulus]
        rows = [labels[(to or 0) - start :: window.modulus][: len(own)] for to in left(heap)]
        if len(wrong := np.flatnonzero(own != _labels(play, rows, len(own), budget))):
            faults.append(heap + int(wrong[0]) * window.modulus)
    return min(faults, default=None)


def _labels(play: Play, options: list[NDArray[Any]], count: int, budget: Budget) -> NDArray[Any]:
    """As `position_label`, for many positions at once."""
    labels = np.full(
        count, int(play is Play.MISERE and not options), np.min_scalar_type(len(options) + 1)
    )
    for wanted in range(len(options) if play is Play.VALUES else 1):
        found = np.zeros(count, bool)
        for row in options:
            budget.check()
            found |= row == wanted
        if not (found := found & (labels == wanted)).any():
            break
        labels += found
    return labels
