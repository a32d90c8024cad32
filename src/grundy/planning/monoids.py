"""Monoids for misère sums: that of tame games, or a quotient; and the exact search beside them."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from grundy.engines.box import State
from grundy.engines.oracle import Oracle
from grundy.engines.oracles import Oracles
from grundy.misere import tame
from grundy.misere.diagrams import QuotientTooLargeError
from grundy.misere.forest import Forest, Sum, total
from grundy.misere.genus import Genera
from grundy.misere.heaps import THEOREM, Run
from grundy.misere.joint import Joint
from grundy.misere.monoid import Monoid
from grundy.misere.pretension import Algebra, ByValues, Elements, HeapElements, Pretension
from grundy.misere.rows import Tamer
from grundy.misere.search import MisereSearch
from grundy.misere.tame import TAME, WildError
from grundy.model.code import Code
from grundy.model.convention import Play
from grundy.model.game import Game, Piece
from grundy.model.options import Coordinates, Option, targets
from grundy.periods.cycle import Periodic
from grundy.planning import costs
from grundy.planning.codes import Codes, code_in_sums
from grundy.planning.context import Context
from grundy.planning.costs import splits, volume_of
from grundy.runtime.budget import Budget
from grundy.structure.codes import Reading
from grundy.words import figure

T = TypeVar("T")

_NEAR_STEPS, _NEAR_SEARCH = 1e5, 5e6
"""A tree is built if its compiled table, or else its search in Python, takes no more than this."""
_NEAR_HEAP = 2000
"""The trees of heaps that split take quadratic work."""
_MOST_FICKLE = 200
"""Heaps that are looked at before all larger ones are shown to be firm."""
_MOST_KEPT = 16
"""Entries of `_COMPLETE`, each of which may take megabytes."""
_COMPLETE: dict[Code, tuple[Monoid, Periodic]] = {}
"""Whole quotients, which every move of a match would otherwise compute again."""


class _Searched(Oracle):
    """For every sum, by exact search."""

    method, values = MisereSearch.method, False

    def __init__(self, game: Game, search: MisereSearch, budget: Budget) -> None:
        self._game, self._search, self._budget = game, search, budget

    def label(self, *position: Any) -> int:
        return self.label_sum((self._game,), (position,))

    def label_sum(self, games: tuple[Game, ...], state: State) -> int:
        return int(self._search.wins(zip(games, state, strict=True)))

    def options(self, label: int, *position: Any) -> Iterator[Option]:
        for option in self._game.options(position):
            if self.label_sum((self._game,) * len(left := targets(option)), left) == label:
                yield option


class Monoids:
    """For one question. Each method may be interrupted, and goes on from there when called again.

    Of a game with a code, the largest heap stands for all below it.
    """

    def __init__(self, context: Context) -> None:
        self.budget, self._normal_play = (budget := context.budget), context.in_normal_play()
        self.forest = Forest(budget)
        self.search, self.genera = MisereSearch(self.forest, budget), Genera(self.forest, budget)
        self._joint: Joint | None = None
        self.refusal: QuotientTooLargeError | None = None
        self._readings: dict[Game, Reading] = {}
        self._tamers: dict[Code, Run] = {}
        self._normal: dict[Game, Oracles] = {}

    def oracles(self, game: Game) -> Oracles:
        oracles = Oracles(Play.MISERE, self.budget)
        oracles.given[game] = _Searched(game, self.search, self.budget)
        return oracles

    def read(self, pieces: Iterable[Piece]) -> None:
        """Learn the codes of these games, where that pays."""
        for game, top in _tops(p for p in pieces if p[0] not in self._readings).items():
            if found := code_in_sums(game, self.budget, top):
                self._readings[game] = found.reading

    def reading(self, game: Game) -> Reading | None:
        return self._readings.get(game)

    def is_near(self, piece: Piece) -> bool:
        """Whether its whole tree can be built."""
        if (reading := self.reading(piece[0])) and (reading.code.endless or splits(piece[0])):
            return bool(piece[1][0] <= _NEAR_HEAP)
        cost = costs.table_cost([piece], self.budget)
        if cost.steps <= _NEAR_STEPS or cost.moves >= costs.MANY_MOVES:
            return cost.steps <= _NEAR_STEPS
        steps = min(cost.steps / 2, _NEAR_SEARCH)
        return cost.steps > 10 * _NEAR_STEPS and costs.searches_in(
            Play.MISERE, piece, self.budget, steps
        )

    def tree(self, game: Game, positions: Iterable[Coordinates]) -> Sum:
        if regions := self.search.regions(game):
            return regions.tree(key for at in positions for key in regions.rules.parts(at))
        return total(node for at in positions for node in self.forest.add(game, at))

    def normal(self, game: Game, top: int) -> Oracles:
        """For the nim-values of a game with a code."""
        oracles = self._normal.setdefault(game, Oracles(Play.VALUES, self.budget))
        if not game.closed_form and (found := self._normal_play.kept(Codes).oracle(game, top)):
            oracles.given[game] = found
        return oracles

    def heaps(self, pieces: Sequence[Piece]) -> dict[Game, int]:
        return _tops(piece for piece in pieces if piece[0] in self._readings)

    def codes(self, pieces: Sequence[Piece]) -> dict[Code, int]:
        return _largest((self._readings[g].code, top) for g, top in self.heaps(pieces).items())

    def far(self, pieces: Sequence[Piece]) -> list[Piece]:
        return [piece for piece in widest(pieces) if not self.is_near(piece)]

    def _of_trees(
        self, game: Game, monoid: Algebra, value: Callable[[Sum], int | None]
    ) -> Elements:
        return Elements(
            game, monoid, self.budget, lambda positions: value(self.tree(game, positions))
        )

    def _tame_heaps(self, game: Game, top: int) -> Elements:
        code = (reading := self._readings[game]).code
        if tame.is_subtraction(code) and not code.tail:
            return ByValues(game, self.normal(game, top), reading, None)
        run = self._tamers.setdefault(code, Run(code, Tamer(), self.budget))
        if tame.takes_almost_all(code) and code.most_parts < math.inf and top > _MOST_FICKLE:
            run.extend(code.tail_start + _MOST_FICKLE)
            if small := tame.before_firm(run.values.tolist(), code.tail_start):
                return ByValues(game, self.normal(game, top), reading, small)
        run.extend(top)
        return HeapElements(game, TAME, self.budget, reading, run.sequence())

    def tame(self, pieces: Sequence[Piece], reversible: bool = False) -> Pretension:
        """With `reversible`, a tame position may have wild options that can be answered."""

        def kind(tree: Sum) -> int | None:
            if not reversible:
                return self.forest.kind(tree)
            return genus.kind if (genus := self.genera.of(tree)).tame else None

        elements = {}
        for game, top in self.heaps(pieces).items():
            try:
                elements[game] = self._tame_heaps(game, top)
            except WildError:
                if not (reversible and self.is_near((game, (top,)))):
                    raise
        for game, position in (trees := [piece for piece in pieces if piece[0] not in elements]):
            if kind(self.tree(game, [position])) is None:
                raise WildError
        elements |= {game: self._of_trees(game, TAME, kind) for game, _ in trees}
        return Pretension(TAME, elements, "tame positions, which add as those of Nim do")

    def quotient(self, pieces: Sequence[Piece]) -> Pretension:
        heaps, codes = self.heaps(pieces), self.codes(pieces)
        others = [piece for piece in pieces if piece[0] not in heaps]
        only = next(iter(codes)) if len(codes) == 1 and not others else None
        if only in _COMPLETE and codes[only] >= len(_COMPLETE[only][1].table):
            monoid, values, elements = _COMPLETE[only][0], {only: _COMPLETE[only][1]}, {}
        else:
            joint = self._covering(others, codes)
            monoid, values = joint.builder.monoid, {c: joint.runs[c].sequence() for c in codes}
            elements = {game: self._of_trees(game, monoid, joint.value) for game, _ in others}
            if only and joint.runs[only].cycle and len(joint.runs) == 1 and not joint.numbers:
                if len(_COMPLETE) >= _MOST_KEPT:
                    _COMPLETE.clear()
                _COMPLETE[only] = monoid, values[only]
        for game in heaps:
            reading = self._readings[game]
            elements[game] = HeapElements(game, monoid, self.budget, reading, values[reading.code])
        far = any(top >= len(values[code].table) for code, top in codes.items())
        method = f"a misère quotient of order {figure(monoid.order)}" + f", and {THEOREM}" * far
        return Pretension(monoid, elements, method)

    def _covering(self, pieces: Sequence[Piece], codes: dict[Code, int]) -> Joint:
        if self.refusal:
            raise self.refusal
        for game, position in pieces:
            self.tree(game, [position])
        trees: list[Sum] = []
        for game in dict(pieces):
            regions = self.search.regions(game)
            trees += (regions.trees if regions else self.forest.positions[game]).values()
        self._joint = self._joint or Joint(self.forest, self.budget)
        try:
            self._joint.cover(trees, codes)
        except QuotientTooLargeError as error:
            self._joint, self.refusal = None, error
            raise
        return self._joint


def _largest(pairs: Iterable[tuple[T, int]]) -> dict[T, int]:
    tops: dict[T, int] = {}
    for key, top in pairs:
        tops[key] = max(tops.get(key, 0), top)
    return tops


def _tops(pieces: Iterable[Piece]) -> dict[Game, int]:
    return _largest((g, at[0]) for g, at in pieces if g.signature.bare and type(at[0]) is int)


def widest(pieces: Sequence[Piece]) -> list[Piece]:
    """The largest position of each game."""
    return [*dict(sorted(pieces, key=volume_of)).items()]
