"""From oracles to the answer at a whole position. A solver serves all that are like its first."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable

from grundy.answers.explain_solution import explain_solution
from grundy.answers.moves import Answer, Choice, count_winning, once_each, winning_choices
from grundy.engines.definition import LoopError
from grundy.engines.first_win import SplitError
from grundy.engines.oracle import Oracle
from grundy.engines.oracles import Oracles
from grundy.errors import BeyondError, MemoryLimitError
from grundy.model.convention import Play
from grundy.model.game import Game, Part, Position
from grundy.model.options import Offer, Option, targets
from grundy.results.status import Status

MISFITS = BeyondError, MemoryLimitError, SplitError
"""By these a solver shows that a position needs one of its own."""


class Solver(ABC):
    oracles: Oracles

    @property
    def status(self) -> Status:
        """It is `checked` if it rests on a pattern."""
        return None if all(oracle.proved for oracle in self.oracles.given.values()) else "checked"

    def method(self) -> str:
        return self.oracles.method

    def notes(self) -> tuple[str, ...]:
        return self.oracles.notes()

    @abstractmethod
    def answer(self, position: Position) -> Answer | None:
        """None if this position needs another solver."""

    def labeller(self, game: Game, width: int) -> Callable[..., int] | None:
        """From a part's coordinates to its label, quickly."""
        return None

    @property
    def values(self) -> bool:
        """Whether those labels are nim-values."""
        return False


class ByLabels(Solver):
    """For oracles that label every position that a move leaves."""

    def __init__(self, oracles: Oracles) -> None:
        self.oracles = oracles

    def answer(self, position: Position) -> Answer | None:
        oracles = self.oracles
        label = oracles.label(position.parts)
        return Answer(
            label,
            winning_choices(oracles, position, label),
            "",
            lambda: explain_solution(oracles, position, label),
            exact=True,
            count=lambda: count_winning(oracles, position, label),
        )

    def labeller(self, game: Game, width: int) -> Callable[..., int]:
        if self.oracles.play is not Play.VALUES:
            return lambda *position: self.oracles.label([Part(game, position)])
        return self.oracles.of(game, width).label

    @property
    def values(self) -> bool:
        return self.oracles.play is Play.VALUES


class MayLoop(Solver):
    """For loopy games: the usual solver, until that meets a cycle."""

    def __init__(self, usual: Callable[[], Solver], loopy: Callable[[], Solver]) -> None:
        self._make_loopy = loopy
        try:
            self._follow(usual())
        except LoopError:
            self._follow(loopy())

    def _follow(self, solver: Solver) -> None:
        self._solver, self.oracles = solver, solver.oracles

    def method(self) -> str:
        return self._solver.method()

    @property
    def status(self) -> Status:
        return self._solver.status

    def answer(self, position: Position) -> Answer | None:
        try:
            return self._solver.answer(position)
        except LoopError:
            self._follow(self._make_loopy())
            return self._solver.answer(position)


class ByOutcomes(Solver):
    """For an oracle that says only who wins one game, or its sums of some length."""

    def __init__(self, oracles: Oracles, oracle: Oracle, parts: int = 1) -> None:
        self.oracles, self._oracle, self._parts = oracles, oracle, parts

    @property
    def status(self) -> Status:
        return None if self._oracle.proved else "checked"

    def notes(self) -> tuple[str, ...]:
        return (*self._oracle.notes(),)

    def answer(self, position: Position) -> Answer | None:
        oracle, parts = self._oracle, [c for part in position.parts for c in part.components()]
        if len(parts) != self._parts:
            return None
        point = tuple(x for part in parts for x in part)
        label = oracle.label(*point)
        options = self.oracles.listed(oracle.options(0, *point) if label else ())
        return Answer(
            label,
            once_each(choice_of(position, option) for option in options),
            oracle.method,
            functools.partial(oracle.reason, point),
            exact=not label,
            partial=bool(label) and oracle.splits,
            count=lambda: oracle.count(0, *point),
        )

    def labeller(self, game: Game, width: int) -> Callable[..., int]:
        return self._oracle.label

    def method(self) -> str:
        return self._oracle.method


def choice_of(position: Position, option: Option) -> Choice:
    """An option of a whole sum, written as one row of coordinates, as a move in one part."""
    parts = [part.components()[0] for part in position.parts]
    if len(parts) == 1:
        return Choice(position, 0, parts[0], option)
    width = len(parts[0])
    rows = [[t[i * width : (i + 1) * width] for t in targets(option)] for i in range(len(parts))]
    index = next(i for i, part in enumerate(parts) if rows[i][0] != part)
    move = Offer(tuple(rows[index])) if isinstance(option, Offer) else rows[index][0]
    return Choice(position, index, parts[index], move)


def method_of(answer: Answer, oracles: Oracles, position: Position) -> str:
    summed = oracles.play is Play.VALUES and sum(len(p.components()) for p in position.parts) > 1
    return answer.method or "nim-sum of the parts; " * summed + oracles.method
