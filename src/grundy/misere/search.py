"""Misère outcomes of sums by exact search, on simplified trees and the regions of boards."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from grundy.misere.forest import Forest, Sum, total
from grundy.misere.tame import TAME
from grundy.model.game import Game, Piece
from grundy.runtime.budget import Budget
from grundy.runtime.recursion import work_out

if TYPE_CHECKING:
    from grundy.engines.search.rules import Key, Rules

SMALL_REGION = 10
"""Up to this size a region's whole tree is built, so that it merges with those that equal it."""
_STEPS_A_REGION, _STEPS_A_MOVE = 40, 1
"""Measured."""


class Regions:
    """The trees of a board's regions, which are far fewer than the boards."""

    def __init__(self, rules: Rules, forest: Forest, budget: Budget) -> None:
        self.rules, self._forest, self._budget = rules, forest, budget
        self.trees: dict[Key, Sum] = {}

    def tree(self, keys: Iterable[Key]) -> Sum:
        return total([node for key in keys for node in self._tree(key)])

    def _tree(self, start: Key) -> Sum:
        trees, stack = self.trees, [start]
        listed: dict[Key, list[Any]] = {}
        while stack:
            self._budget.spend(_STEPS_A_REGION)
            if (key := stack[-1]) in trees:
                stack.pop()
            elif key not in listed:
                listed[key] = [*self.rules.options(key)]
                stack += {part for option in listed[key] for part in option if part not in trees}
            else:
                sums = (total([x for k in option for x in trees[k]]) for option in listed.pop(key))
                trees[key] = self._forest.tree(frozenset(sums))
        return trees[start]


class MisereSearch:
    """A large region is a node too, numbered from -1 down, whose options are listed on demand."""

    method = "exact search of the sum"

    def __init__(self, forest: Forest, budget: Budget) -> None:
        self._forest, self._budget = forest, budget
        self._regions: dict[Game, Regions] = {}
        self._numbers: dict[tuple[Regions, Key], int] = {}
        self._large: list[tuple[Regions, Key, int]] = []
        self._listed: dict[int, list[Sum]] = {}
        self._wins: dict[Sum, bool] = {(): True}

    def regions(self, game: Game) -> Regions | None:
        if game.regions and game not in self._regions:
            self._regions[game] = Regions(game.regions(), self._forest, self._budget)
        return self._regions.get(game)

    def wins(self, summands: Iterable[Piece]) -> bool:
        nodes: list[int] = []
        for game, position in summands:
            if regions := self.regions(game):
                nodes += self._nodes(regions, regions.rules.parts(position))
            else:
                nodes += self._forest.add(game, position)
        work_out(start := total(nodes), self._wins, self._settle)
        return self._wins[start]

    def _nodes(self, regions: Regions, keys: Iterable[Key]) -> list[int]:
        nodes: list[int] = []
        for key in keys:
            if (size := regions.rules.size(key)) <= SMALL_REGION:
                nodes += regions.tree([key])
                continue
            if (regions, key) not in self._numbers:
                self._large.append((regions, key, size))
                self._numbers[regions, key] = -len(self._large)
            nodes.append(self._numbers[regions, key])
        return nodes

    def _options(self, node: int) -> Collection[Sum]:
        if node >= 0:
            return self._forest.options[node]
        if node not in self._listed:
            regions, key, _ = self._large[~node]
            options = (total(self._nodes(regions, left)) for left in regions.rules.options(key))
            self._listed[node] = [*dict.fromkeys(options)]
        return self._listed[node]

    def _effort(self, state: Sum) -> tuple[int, int]:
        large = [self._large[~node][2] for node in state if node < 0]
        return sum(large), sum(state[len(large) :])

    def _settle(self, state: Sum) -> Iterator[Sum]:
        wins = self._wins
        if state[0] >= 0 and (kind := self._forest.kind(state)) is not None:
            wins[state] = not TAME.lost(kind)
            return
        if self._budget.due:
            self._budget.report("Searching", len(wins))
        self._budget.spend(_STEPS_A_MOVE * sum(len(self._options(node)) for node in set(state)))
        open_ = set()
        for node in set(state):
            (rest := [*state]).remove(node)
            for option in self._options(node):
                if (known := wins.get(after := total([*rest, *option]))) is None:
                    open_.add(after)
                elif not known:
                    wins[state] = True
                    return
        for after in sorted(open_, key=self._effort):
            if after not in wins:
                yield after
            if not wins[after]:
                wins[state] = True
                return
        wins[state] = False
