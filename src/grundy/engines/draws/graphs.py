"""The graph of all that play can reach: in one game, or in a whole sum."""

import functools
from array import array
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from grundy.engines.definition import option_label
from grundy.engines.draws.analysis import Analysis
from grundy.engines.sums import Sum, Summands
from grundy.engines.symmetry import spot_check_symmetry
from grundy.model.arrows import Arrows
from grundy.model.convention import Play
from grundy.model.game import Game, Part
from grundy.model.metering import counted
from grundy.model.options import Coordinates, Offer, Option, targets
from grundy.model.tokens import TokenGame
from grundy.runtime.budget import Budget


class SplitsError(Exception):
    """A move leaves several parts, for which generalised values have no rule."""


def _options(game: Game, at: Coordinates, count: int, budget: Budget) -> Iterator[Option]:
    spot_check_symmetry(game, at, count, budget)
    for option in counted(game, at, budget):
        budget.spend(2)
        yield (game.admit(at, option) if type(option) is tuple else game.admit_option(at, option))


class _Explored:
    """Vertices are numbered as they are met."""

    outcomes_only = False

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._numbers: dict[Hashable, int] = {}
        self._states: list[Any] = []
        self._tails, self._heads, self._done = array("q"), array("q"), 0
        self._analysis: Analysis | None = None

    def _number(self, state: Hashable) -> int:
        if (number := self._numbers.setdefault(state, len(self._states))) == len(self._states):
            self._states.append(state)
            self._analysis = None
        return number

    def _followers(self, state: Any) -> Iterable[Hashable]:
        raise NotImplementedError

    @property
    def analysis(self) -> Analysis:
        """Of all that the vertices so far can reach."""
        if self._analysis is None:
            while self._done < len(self._states):
                if self._budget.due:
                    self._budget.report("Searching", self._done)
                heads = {*map(self._number, self._followers(self._states[self._done]))}
                self._heads.extend(heads)
                self._tails.extend([self._done] * len(heads))
                self._done += 1
            arrows = Arrows(self._done, self._tails, self._heads)
            self._analysis = Analysis(arrows, self._budget, self.outcomes_only)
        return self._analysis


class GameGraph(_Explored):
    def __init__(self, game: Game, budget: Budget) -> None:
        super().__init__(budget)
        game.examine()
        self._game = game

    def vertex(self, *left: Coordinates) -> int:
        """Of one position, or of none."""
        return self._number(self._game.memo_key(left[0]) if left else None)

    def _followers(self, state: Coordinates | None) -> Iterator[Hashable]:
        game = self._game
        for option in () if state is None else _options(game, state, self._done, self._budget):
            if isinstance(option, Offer):
                option_label(game, Play.VALUES, option, [])  # Refuses an offer that was hidden.
            if len(left := targets(option)) > 1:
                raise SplitsError
            yield game.memo_key(left[0]) if left else None


class TokenGraph:
    def __init__(self, game: TokenGame, budget: Budget) -> None:
        self._graph = game.graph
        self.analysis: Analysis = game.analysis or Analysis(game.arrows, budget)
        game.analysis = self.analysis

    def vertex(self, *left: Coordinates) -> int:
        return self._graph.vertex(*left[0])


class SumGraph(_Explored):
    """Whole sums, under any convention.

    An offer is a vertex where the opponent chooses, then one that hands the turn back. Under misère
    play, whoever has no move is given a last one.
    """

    outcomes_only = True

    def __init__(self, misere: bool, budget: Budget) -> None:
        super().__init__(budget)
        self._misere = misere
        self._summands = Summands(functools.partial(_options, budget=budget))

    def vertex(self, *choices: Sequence[Part]) -> int:
        """Of one sum, or of the offer of several."""
        pieces = ([((w := p.whole()).game, w.coordinates) for p in choice] for choice in choices)
        return self._number(_state([*map(self._summands.sum, pieces)]))

    def _followers(self, state: Any) -> Iterator[Hashable]:
        if isinstance(state, frozenset):
            yield from ((None, at) for at in state)
        elif state == ():
            yield from [frozenset()] * self._misere
        elif state[0] is None:
            yield state[1]
        else:
            yield from map(_state, self._summands.moves(state))


def _state(sums: Sequence[Sum]) -> Hashable:
    return sums[0] if len({*sums}) == 1 else frozenset(sums)
