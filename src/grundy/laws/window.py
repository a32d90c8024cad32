"""Proof by a repeating window, for one heap and a finite set of takes.

Past some heap, a heap's label depends only on the few below it. So a periodic law that is right
up to there, and then for one whole period, is right for ever.
"""

import functools
import itertools
import math
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.engines.definition import position_label
from grundy.laws.conditions import Condition, some_move
from grundy.laws.effects import Clause
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.arithmetic import minus, plus
from grundy.logic.formulas import conjunction, differ, disjunction, eq, le, lt, substitute
from grundy.logic.prover import Prover
from grundy.logic.term import Term, fresh, subterms
from grundy.model.convention import Play
from grundy.model.options import targets
from grundy.periods.cycle import Periodic
from grundy.rules import interpret
from grundy.runtime.budget import Budget
from grundy.words import figure

_FEW_HEAPS = 5000  # So many are checked one by one.
_MOST_CHANGES = 500  # Each takes a call of the prover.
_LARGEST_TAKE = 10**8  # The check holds a table of that length.
_STEPS_A_RUN, _CELLS_A_STEP = 100, 3000
"""Measured, for checking the heaps that have the same takes."""


@dataclass(frozen=True)
class Window:
    threshold: int
    """From this heap on, the takes depend only on the heap's remainder."""
    modulus: int


def one_heap(symbolic: SymbolicGame) -> bool:
    """Whether each move leaves a fixed number of heaps, and more than one only in normal play."""
    fixed = all(t.copies.constant == 1 for c in symbolic.moves for t in c.targets)
    normal = not (symbolic.spec.misere or symbolic.has("offer"))
    return (
        fixed
        and (normal or not splits(symbolic))
        and len(symbolic.position) == 1
        and not symbolic.spec.signed
    )


def splits(symbolic: SymbolicGame) -> bool:
    """If so, the window is one of nim-values."""
    return any(len(clause.targets) > 1 for clause in symbolic.moves)


def likely_window(symbolic: SymbolicGame) -> Window | None:
    """The window that the rules have, if they have one. `takes_repeat` decides."""
    if not one_heap(symbolic):
        return None
    heap = symbolic.position[0].name
    moduli = (
        t.args[1].constant or 1
        for t in subterms(*symbolic.terms())
        if t.op == "%" and heap in t.free
    )
    window = Window(max([symbolic.largest, *symbolic.constants]) + 2, math.lcm(*moduli))
    return window if window.threshold < _LARGEST_TAKE and window.modulus < _FEW_HEAPS else None


def _takes_change(symbolic: SymbolicGame, window: Window) -> Term:
    """The moves from a heap are not those from the heap one modulus larger, shifted."""
    (heap,) = symbolic.position
    takes = [fresh("take") for _ in range(max([1, *(len(c.targets) for c in symbolic.moves)]))]

    def taking(clause: Clause) -> Term:
        # How far each part lies below the heap. One that is not there counts as 0.
        below = (minus(heap, target.coordinates[0]) for target in clause.targets)
        return conjunction(*itertools.starmap(eq, itertools.zip_longest(below, takes, fillvalue=0)))

    now = some_move(symbolic, taking)
    later = substitute(now, {heap: plus(heap, window.modulus)})
    return conjunction(symbolic.domain, *(le(0, take) for take in takes), differ(now, later))


def takes_repeat(symbolic: SymbolicGame, window: Window, start: int) -> Iterator[Condition]:
    (heap,) = symbolic.position
    gaps = conjunction(le(0, heap), differ(symbolic.domain, le(start, heap)))
    yield Condition(f"the heaps are {start}, {start + 1}, {start + 2}, ...", gaps)
    far = le(window.threshold, heap)
    ways = [conjunction(far, _takes_change(symbolic, window))]
    for step, target in symbolic.steps():
        take = minus(heap, target.coordinates[0])
        ways.append(
            conjunction(
                step, disjunction(le(take, 0), conjunction(far, lt(window.threshold, take)))
            )
        )
    alike = (
        "are the same" if window.modulus == 1 else f"depend only on {heap.name} % {window.modulus}"
    )
    says = f"each move takes something, and from {figure(window.threshold)} on the takes {alike}"
    yield Condition(says, disjunction(*ways))


def reach(law: Periodic, window: Window) -> int:
    """Beyond this heap, the induction step is that of a smaller one."""
    return max(law.preperiod + window.threshold, law.start) + math.lcm(law.period, window.modulus)


def _changes(symbolic: SymbolicGame, window: Window, prover: Prover, start: int) -> Sequence[int]:
    """Heaps that include all those after which the takes change."""
    if window.threshold - start > _FEW_HEAPS:
        found = prover.values(_takes_change(symbolic, window), symbolic.position, {})
        if len(heaps := list(itertools.islice(found, _MOST_CHANGES))) < _MOST_CHANGES:
            return sorted(heap for (heap,) in heaps)
    return range(start, window.threshold)


def first_fault(
    symbolic: SymbolicGame, law: Periodic, window: Window, prover: Prover, budget: Budget
) -> int | None:
    """A heap whose label is not the one that the labels of its options give."""
    misere, start, stop, step = symbolic.spec.misere, law.start, reach(law, window), window.modulus
    play = Play.VALUES if law.values else Play.MISERE if misere else Play.OUTCOMES
    budget.reserve_table(stop - start, 8 * law.labels.itemsize)
    labels, changes = law.first(stop - start), _changes(symbolic, window, prover, start)
    for first in range(start, start + step):
        for last in (*(heap for heap in changes if (heap - first) % step == 0), stop - 1):
            budget.spend(_STEPS_A_RUN)
            # The heaps of this run all have the same takes.
            run = labels[first - start : last - start + 1 : step]
            rows = [
                functools.reduce(
                    operator.xor, (labels[n - start :: step][: len(run)] for (n,) in named)
                )
                if named
                else np.full(len(run), int(misere))
                for named in map(targets, interpret(symbolic.form, [first]))
            ]
            if len(run) == 1:
                wrong = run != position_label(play, {int(row[0]) for row in rows})
            else:
                wrong = run != _labels(play, rows, len(run), budget)
            if wrong.any():
                return first + int(wrong.argmax()) * step
            first = last + step
    return None


def _labels(play: Play, options: list[NDArray[Any]], count: int, budget: Budget) -> NDArray[Any]:
    """As `position_label`, for many positions at once."""
    labels = np.full(
        count, int(play is Play.MISERE and not options), np.min_scalar_type(len(options) + 1)
    )
    for wanted in range(len(options) if play is Play.VALUES else 1):
        found = np.zeros(count, bool)
        for row in options:
            budget.spend(2 + count / _CELLS_A_STEP)
            found |= row == wanted
        if not (found := found & (labels == wanted)).any():
            break
        labels += found
    return labels
