"""Positions as game trees, with equal trees as one node.

Only what holds beside every other game is simplified: 1 + 1 = 0, an odd Nim heap is the even one
below it plus 1, and options that are Nim heaps, 0 or 1 among them, make the heap of their mex.
"""

import functools
import itertools
from collections.abc import Iterable

from grundy.engines.definition import Definition
from grundy.errors import InputError
from grundy.misere.tame import FICKLE_ZERO, TAME, tame_value
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.model.options import Coordinates, Offer, targets
from grundy.nimbers import mex
from grundy.runtime.budget import Budget

Sum = tuple[int, ...]
"""Nodes, ascending."""
ONE = 0
"""The node of the Nim heap of 1."""


class OfferError(InputError):
    def __init__(self, game: Game) -> None:
        super().__init__(f"{game!r} makes offers, and the theory of misère sums has none.")


def total(nodes: Iterable[int]) -> Sum:
    ordered = sorted(nodes)
    if (pairs := ordered.count(ONE) & ~1) > 0:
        del ordered[(first := ordered.index(ONE)) : first + pairs]
    return tuple(ordered)


class Forest:
    """A node's options hold only earlier nodes. After an interruption, it keeps what it knew."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self.options: list[frozenset[Sum]] = []
        self.kinds: list[int | None] = []
        """The Nim position of each node that is tame, along with all that it leads to."""
        self._trees: dict[frozenset[Sum], Sum] = {frozenset(): ()}
        self._sizes: dict[Sum, int] = {(): 0}
        self._heaps: list[Sum] = [()]
        self._searches: dict[Game, Definition] = {}
        self.positions: dict[Game, dict[Coordinates, Sum]] = {}
        """Each after all those that it leads to."""

    def key(self, game: Game, position: Coordinates) -> Coordinates:
        """Its spelling in `positions`."""
        return self._searches[game].key(position)

    def find(self, game: Game, position: Coordinates) -> Sum | None:
        known = self.positions.get(game)
        return None if known is None else known.get(self.key(game, position))

    def add(self, game: Game, position: Coordinates) -> Sum:
        """This raises the error of any position that it leads to."""
        if (found := self.find(game, position)) is not None:
            return found
        budget = self._budget
        if game not in self._searches:
            self._searches[game] = Definition(game, Play.MISERE, budget)
        search, known = self._searches[game], self.positions.setdefault(game, {})
        search.label(position)
        key = search.key
        for at in [*itertools.islice(reversed(search.labels), len(search.labels) - len(known))][
            ::-1
        ]:
            options = set()
            for option in game.options(at):
                if budget.due:
                    budget.report("Searching", len(known))
                budget.spend(1)
                if isinstance(option, tuple):
                    options.add(known[key(option)])
                elif isinstance(option, Offer):
                    raise OfferError(game)
                else:
                    options.add(total(x for target in targets(option) for x in known[key(target)]))
            known[at] = self.tree(frozenset(options))
        return known[key(position)]

    def kind(self, nodes: Sum) -> int | None:
        kinds = [self.kinds[node] for node in nodes]
        return None if None in kinds else functools.reduce(TAME.times, kinds, FICKLE_ZERO)

    def tree(self, options: frozenset[Sum]) -> Sum:
        if (found := self._trees.get(options)) is None:
            sizes = {self._sizes.get(option, -1) for option in options}
            found = self.heap(mex(sizes)) if min(sizes) in (0, 1) else self._node(options)
            self._trees[options] = found
        return found

    def heap(self, size: int) -> Sum:
        while (last := len(self._heaps)) <= size:
            odd = last % 2 and last > 1
            made = (ONE, *self._heaps[-1]) if odd else self._node(frozenset(self._heaps))
            self._sizes[made] = last
            self._heaps.append(made)
        return self._heaps[size]

    def _node(self, options: frozenset[Sum]) -> Sum:
        kinds = {self.kind(option) for option in options}
        tame = {kind for kind in kinds if kind is not None}
        self.kinds.append(tame_value(tame) if tame == kinds else None)
        self.options.append(options)
        return (len(self.options) - 1,)
