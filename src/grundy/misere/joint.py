"""One quotient for some trees of a forest and the heaps of some codes."""

import functools
from collections.abc import Iterable, Mapping

from grundy.misere.builder import Builder
from grundy.misere.forest import Forest, Sum
from grundy.misere.heaps import Run
from grundy.misere.rows import STEPS_A_GAME, listed
from grundy.model.code import Code
from grundy.runtime.budget import Budget


class Joint:
    """After an interruption, it keeps what it knew."""

    def __init__(self, forest: Forest, budget: Budget) -> None:
        self._forest, self._budget = forest, budget
        self.builder = Builder(budget)
        self.runs: dict[Code, Run] = {}
        self.numbers: dict[int, int] = {}
        """Each node's number among the builder's games."""

    def cover(self, trees: Iterable[Sum], heaps: Mapping[Code, int]) -> None:
        """Take in these trees, and each code up to its heap."""
        options, numbers = self._forest.options, self.numbers
        pending = [*(new := {node for tree in trees for node in tree if node not in numbers})]
        for node in pending:
            below = {x for option in options[node] for x in option if x not in numbers} - new
            new |= below
            pending += below
        for node in sorted(new):
            self._budget.spend(STEPS_A_GAME + len(options[node]))
            number = len(self.builder.values)
            self.builder.add(listed([numbers[x] for x in option] for option in options[node]))
            numbers[node] = number
        for code in heaps.keys() - self.runs.keys():
            self.runs[code] = Run(code, self.builder, self._budget)
        # One code may refine the monoid, and so undo the period of another.
        while short := [code for code, top in heaps.items() if not self.runs[code].reaches(top)]:
            self.runs[short[0]].extend(heaps[short[0]])

    def value(self, tree: Sum) -> int:
        values = (int(self.builder.values[self.numbers[node]]) for node in tree)
        return functools.reduce(self.builder.monoid.times, values, 0)
