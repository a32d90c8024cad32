"""Misère sums, by the product of their parts in a monoid."""

import itertools
from collections.abc import Iterator

from grundy.answers.explain_product import explain_product
from grundy.answers.moves import Answer, Choice, distinct, listed_count
from grundy.answers.solvers import ByLabels, Solver
from grundy.engines.oracles import Oracles
from grundy.misere.pretension import Pretension
from grundy.model.game import Piece, Position


def _pieces(position: Position) -> list[Piece]:
    return [(part.game, part.coordinates) for part in position.parts]


class ByMonoid(Solver):
    def __init__(self, oracles: Oracles, position: Position, pretension: Pretension) -> None:
        self.oracles, self._position, self._pretension = oracles, position, pretension

    def answer(self, position: Position) -> Answer | None:
        pretension, oracles, pieces = self._pretension, self.oracles, _pieces(position)
        if position is not self._position and not all(
            game in pretension.elements and pretension.elements[game].covers(at)
            for game, at in pieces
        ):
            return None
        monoid = pretension.monoid
        values = [pretension.elements[game].value(at) for game, at in pieces]
        before = [*itertools.accumulate(values, monoid.times, initial=0)]
        after = [*itertools.accumulate(reversed(values), monoid.times, initial=0)][::-1]
        rests = [*map(monoid.times, before, after[1:])]
        label = int(not monoid.lost(before[-1]))

        def in_part(index: int) -> Iterator[Choice]:
            game, at = pieces[index]
            options = self.oracles.listed(pretension.elements[game].winning(at, rests[index]))
            return distinct(oracles, position, index, at, options)

        def choices() -> Iterator[Choice]:
            return itertools.chain.from_iterable(map(in_part, range(len(pieces) * label)))

        def count() -> int:
            known = (pretension.elements[g].count(at, rests[i]) for i, (g, at) in enumerate(pieces))
            return sum(
                listed_count(oracles, in_part(i)) if n is None else n for i, n in enumerate(known)
            )

        def explain() -> str:
            return explain_product(pretension, position, values, rests, next(choices(), None))

        return Answer(label, choices(), pretension.method, explain, count=count)


class BySearch(ByLabels):
    """For the one position at which a search was quicker than a monoid."""

    def __init__(self, oracles: Oracles, position: Position) -> None:
        super().__init__(oracles)
        self._position = position

    def answer(self, position: Position) -> Answer | None:
        return super().answer(position) if position is self._position else None
