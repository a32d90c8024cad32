"""The generalised nim-values of a directed graph, after Smith and Fraenkel."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.loops.retrograde import UNKNOWN
from grundy.engines.native import Loop, zeros
from grundy.model.arrows import Arrows
from grundy.model.convention import Outcome
from grundy.runtime.budget import Budget
from grundy.words import elided, show

_RETROGRADE, _TARJAN = Loop("retrograde"), Loop("tarjan")


@dataclass(frozen=True)
class Value:
    """A nim-value; or, if `finite` is None, an infinite one with the finite values it can reach."""

    finite: int | None
    exits: frozenset[int] = frozenset()

    def __xor__(self, other: Value) -> Value:
        if self.finite is None:
            return Value(None) if other.finite is None else other ^ self
        if other.finite is None:
            return Value(None, frozenset(exit_value ^ self.finite for exit_value in other.exits))
        return Value(self.finite ^ other.finite)

    @property
    def outcome(self) -> Outcome:
        return "P" if self.finite == 0 else "N" if self.finite or 0 in self.exits else "D"

    def __str__(self) -> str:
        if self.finite is not None:
            return show(self.finite, 40)
        return f"inf({elided([show(exit_value, 40) for exit_value in sorted(self.exits)], 12)})"


class Analysis:
    def __init__(self, arrows: Arrows, budget: Budget, outcomes_only: bool = False) -> None:
        """With `outcomes_only`, every value but 0 counts as infinite."""
        budget.reserve(80 * arrows.order + 40 * arrows.size, f"A graph of {arrows.size:,} edges")
        self._arrows, order = arrows, arrows.order
        self._values, active = np.full(order, UNKNOWN), np.arange(order)
        self._levels, *scratch = zeros(4, order)
        state = *arrows.backward(), self._values, self._levels, np.diff(arrows.forward[0]), *scratch
        value, count, steps = 0, order, 0
        while count and not (value and outcomes_only):
            steps += 4 * (count + arrows.size * count // order)
            count = _RETROGRADE.ready(budget, steps)(value, count, active, *state)
            value += 1
            budget.report("Working back from the end", order - count, order)

    def value(self, vertex: int) -> Value:
        if (finite := int(self._values[vertex])) >= 0:
            return Value(finite)
        starts, heads = self._arrows.forward
        reached = self._values[heads[starts[vertex] : starts[vertex + 1]]].tolist()
        return Value(None, frozenset(value for value in reached if value >= 0))

    def level(self, vertex: int) -> int:
        """The winner can always bring the sum of these below what it was a move earlier."""
        return int(self._levels[vertex])

    def leaves_cycles(self, vertex: int, follower: int) -> bool:
        """Whether there is no way back."""
        return bool(self._components[vertex] != self._components[follower])

    @cached_property
    def _components(self) -> Array:
        arrows = self._arrows
        components, *scratch = zeros(6, arrows.order + 1)
        with Budget() as budget:
            run = _TARJAN.ready(budget, 4 * (arrows.order + arrows.size))
        run(arrows.order, *arrows.forward, components, *scratch)
        return components
