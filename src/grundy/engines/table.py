"""The oracle that any rules can have: the search by definition, and then a compiled table.

The search starts at once, so it goes first. If it has not finished in about the work that compiled
code takes to get ready, the compiled engine takes over where it can. That work depends on the
cache, so it is not counted.
"""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from grundy.engines.box import STEPS_A_POINT, Box, Census, State, survey
from grundy.engines.definition import BYTES_A_POSITION, Definition
from grundy.engines.oracle import Oracle
from grundy.engines.sums import SumSearch
from grundy.errors import MemoryLimitError
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.model.metering import counted
from grundy.model.options import Option, targets
from grundy.nimbers import nim_sum
from grundy.runtime.budget import Budget, OutOfWork

if TYPE_CHECKING:
    from grundy.engines.compiled.dense import Dense

T = TypeVar("T")

_GLANCE = 3e4
"""Steps of search before the rules are even read."""
_FARTHEST = 2_000_000
"""How deep or wide a search goes once a table for the same question was too large."""
_STEPS_AN_OPTION = 5
"""For looking its value up."""
_MANY_SYMMETRIC = 6
"""From here on, the orders of the coordinates cost a table more than compiling gains."""


class _WorthCompilingError(Exception):
    """The search by definition has had its turn."""


class TableOracle(Oracle):
    """Labels sums of one position from each game. With nim-values, there is just one game."""

    kind = "definition"

    def __init__(self, games: tuple[Game, ...], play: Play, budget: Budget) -> None:
        self._games, self._play, self._budget = games, play, budget
        self.values = play is Play.VALUES
        self._definitions = {
            game: Definition(game, play, budget, self._spend, budget.memos) for game in games
        }
        self._sums = SumSearch(play is Play.MISERE, self._spend)
        self._dense: Dense | None = None
        self._compiled = False
        self._allowance: float | None = _GLANCE
        """The steps that the search may take in all; None once there is no other engine."""
        self._spent = 0.0
        self._refusal: MemoryLimitError | None = None
        self._surveying = False
        self._why_not: str | None = None

    @property
    def method(self) -> str:
        if self._compiled:
            return "compiled table"
        return "exact search of the sum" if self._searches_sums() else "search by definition"

    def notes(self) -> list[str]:
        """What kept the work off the compiled path."""
        if self._dense and self._compiled:
            return self._dense.notes()
        return [f"Not compiled: {self._why_not}"] if self._why_not else []

    def label(self, *position: Any) -> int:
        return self._label((position,))

    def options(self, label: int, *position: Any) -> Iterator[Option]:
        (game,) = self._games
        for option in counted(game, position, self._budget):
            self._budget.spend(_STEPS_AN_OPTION)
            named = (game.admit(position, target) for target in targets(option))
            if nim_sum(self._label((target,)) for target in named) == label:
                yield option

    def _label(self, state: State) -> int:
        if self._dense and not self._dense.fits(state):  # Another number of piles.
            self._start_again()
        return self._answer(lambda: self._search(state), lambda dense: dense.label(state), state)

    def _start_again(self) -> None:
        self._dense, self._compiled, self._allowance, self._spent = None, False, _GLANCE, 0

    def label_sum(self, games: tuple[Game, ...], state: State) -> int:
        if games == self._games:
            return self._label(state)
        self._allowance = None
        return self._search(state, games)

    def census(self, box: Box, keep: bool) -> Census:
        if self._dense and self._dense.box != box:  # Its kernel has the filters built in.
            self._start_again()
        shared = math.factorial(len(box.ranges)) if box.games[0].symmetric and not keep else 1
        self._budget.reserve_table(box.volume // shared, 1)

        def search() -> Census:
            if self._allowance and box.volume * STEPS_A_POINT > self._allowance:
                raise _WorthCompilingError
            if not box.filters and not any(game.where or game.symmetric for game in box.games):
                if self._refusal and box.volume * BYTES_A_POSITION > self._budget.room():
                    raise self._refusal
                self._budget.reserve_table(box.volume, BYTES_A_POSITION)
            self._surveying = True
            return survey(box, self._search, self._budget, keep, self._spend)

        return self._answer(search, lambda dense: dense.census(keep), box)

    def _answer(self, search: Callable[[], T], fill: Callable[[Dense], T], asked: Box | State) -> T:
        while True:
            if self._dense and self._compiled:
                from grundy.engines.compiled.machine import UnsuitableError

                try:
                    return fill(self._dense)
                except OutOfWork:
                    self._start_again()  # The kernel may be anywhere.
                    raise
                except (UnsuitableError, MemoryLimitError) as error:
                    self._give_up(error)
                    if self._refusal and not isinstance(asked, Box):
                        self._require_few_moves(asked)
            for definition in self._definitions.values():
                definition.limited = self._allowance is not None
            with contextlib.suppress(_WorthCompilingError):
                return search()
            if self._dense:
                self._compiled, self._allowance = True, None
            else:
                self._prepare(asked)

    def _prepare(self, asked: Box | State) -> None:
        from grundy.engines.compiled.dense import Dense
        from grundy.engines.compiled.machine import UnsuitableError

        try:
            if not isinstance(asked, Box) and self._many_symmetric(asked):
                raise UnsuitableError("a table would hold every order of many like coordinates")
            self._dense = Dense(self._games, self._play, self._budget, asked)
            self._allowance = self._dense.start_up_steps()
        except UnsuitableError as error:
            self._give_up(error)

    def _many_symmetric(self, state: State) -> bool:
        return any(
            (game.symmetric and game.where is None and len(position) >= _MANY_SYMMETRIC)
            or self._games.count(game) >= _MANY_SYMMETRIC
            for game, position in zip(self._games, state, strict=True)
        )

    def _give_up(self, error: Exception) -> None:
        self._budget.check()
        self._dense, self._compiled, self._allowance = None, False, None
        self._why_not = str(error)
        if isinstance(error, MemoryLimitError):
            self._refusal = MemoryLimitError(str(error))  # Without the frames that hold the table.

    def _require_few_moves(self, state: State) -> None:
        for game, position in zip(self._games, state, strict=True):
            for count, _ in enumerate(counted(game, position, self._budget)):
                self._budget.spend(1)
                if count == _FARTHEST:
                    raise MemoryLimitError(
                        f"{self._refusal} With over {_FARTHEST:,} moves from one position, a "
                        "search with no table was not tried."
                    )

    def _searches_sums(self) -> bool:
        splits = any(definition.splits for definition in self._definitions.values())
        return self._play is not Play.VALUES and (len(self._games) > 1 or splits)

    def _search(self, state: State, games: tuple[Game, ...] | None = None) -> int:
        summands = list(zip(self._games if games is None else games, state, strict=True))
        # Also for a sum: its search skips moves, and so could miss an error or a cycle.
        labels = [self._definitions[game].label(position) for game, position in summands]
        return self._sums.label(summands) if self._searches_sums() else labels[0]

    def _spend(self, steps: float) -> None:
        if self._budget.due:
            self._report()
        if self._allowance is None:
            self._budget.spend(steps)
            if self._refusal and any(len(d.path) > _FARTHEST for d in self._definitions.values()):
                raise MemoryLimitError(
                    f"{self._refusal} A search with no table found no end within "
                    f"{_FARTHEST:,} moves."
                )
            return
        self._spent += steps
        if self._spent > self._allowance:
            raise _WorthCompilingError

    def _report(self) -> None:
        if self._surveying:
            self._budget.check()
        else:
            done = sum(len(d.labels) + len(d.path) for d in self._definitions.values())
            self._budget.report("Searching", done + len(self._sums.wins))
