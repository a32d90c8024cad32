"""From a law that fits a sample to its proof by induction."""

import contextlib
import itertools
from functools import cached_property

from grundy.errors import UndecidedError
from grundy.list_laws import induction, strategy
from grundy.list_laws.induction import ListInduction, ListReply
from grundy.list_rules.comparison import positions, shapes, size
from grundy.list_rules.conditions import require, rules_hold
from grundy.list_rules.rules import ListRules, Point
from grundy.model.game import Game
from grundy.runtime.budget import Budget

_EACH, _RANKINGS = 25, 3
_LARGER = [(1, 30), (2, 20), (3, 12), (4, 9), (5, 9), (6, 7), (7, 3), (8, 5), (9, 2), (12, 2)]
"""Lengths and largest piles. No search is needed there, since the law says who wins."""


class Inductions:
    """Each call raises `UndecidedError`, with the reason, if it has no proof."""

    def __init__(self, game: Game, rules: ListRules, filled: bool, budget: Budget) -> None:
        self._game, self._rules, self._filled, self._budget = game, rules, filled, budget

    @cached_property
    def _points(self) -> list[Point]:
        spec = self._rules.spec
        return sorted(positions(self._game, spec, 1, _EACH, [*shapes(spec, 0), *_LARGER]), key=size)

    @cached_property
    def ranking(self) -> tuple[str, ...]:
        rules, budget = self._rules, self._budget
        require(rules, rules_hold(rules), budget)
        small = [point for point in self._points if len(point[-1]) <= 6][::3]
        for ranking in itertools.islice(strategy.rankings(rules, small, budget), _RANKINGS):
            with contextlib.suppress(UndecidedError):
                require(rules, induction.ends(rules, ranking), budget)
                return ranking
        raise UndecidedError("it was not shown that play ends")

    def _has_move(self, point: Point) -> bool:
        self._budget.spend(20)
        return any(True for kind in self._rules.kinds for _ in kind.ways(point))

    def prove(self, law: str) -> ListInduction:
        rules, budget, misere = self._rules, self._budget, self._rules.spec.misere
        is_lost = rules.function(rules.read(law).term)
        ranking = self.ranking
        require(rules, induction.none_joins(rules, law), budget)
        lost = [point for point in self._points if is_lost(*point)[0]]
        won = [p for p in self._points if not is_lost(*p)[0] and (not misere or self._has_move(p))]
        moves = strategy.replies(rules, law, lost, self._filled, budget, False) if misere else {}

        def checked(replies: tuple[ListReply, ...]) -> ListInduction:
            proof = ListInduction(law, ranking, replies, (*moves,))
            require(rules, induction.replies_win(rules, proof), budget)
            return proof

        with contextlib.suppress(UndecidedError):
            if plain := strategy.by_classes(rules, law):
                return checked(plain)
        served = strategy.replies(rules, law, won, self._filled, budget)
        with contextlib.suppress(UndecidedError):
            return checked(strategy.with_tests(rules, served, won, self._filled, budget))
        return checked((*served,))
