"""The oracle that any rules can have: the search by definition, and then a compiled table.

The search starts at once, so it goes first. If it has not finished in about the work that compiled
code takes to get ready, the compiled engine takes over where it can. That work depends on the
cache, so it is not counted.
"""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from grundy.engines.box import FIRST, STEPS_A_POINT, Box, Census, State, mark_of, points, survey
from grundy.engines.definition import BYTES_A_POSITION, Definition, option_label, position_label
from grundy.engines.first_win import FirstWin, SplitError
from grundy.engines.oracle import Oracle
from grundy.engines.sums import SumSearch
from grundy.engines.suspicion import LONG, suspect_loop
from grundy.errors import MemoryLimitError, NotPlainError
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.model.metering import counted
from grundy.model.options import Coordinates, Option, Split, targets
from grundy.runtime.budget import Budget, OutOfWork

if TYPE_CHECKING:
    from grundy.engines.compiled.filler import Filler
    from grundy.rules import Shape

T = TypeVar("T")

_GLANCE = 3e4
"""Steps of search before the rules are even read."""
_FIRST_POINTS, _FIRST_STEPS = 6, 4e3
"""Of a box that is too large for the search."""
_FARTHEST = 2_000_000
"""How deep or wide a search goes once a table for the same question was too large."""
_STEPS_AN_OPTION = 5
"""For looking its value up."""
_PRUNED_STEPS, _WORTH_LISTING = 4e4, 4e5
"""Of a pruned search: before it is compiled, and while it goes on past a first winning move."""
_FEW = 2
"""Parts of a split."""
_SAMPLED, _MOST_MISFITS = 500, 4
"""Positions of the search that show what a set or a string may hold; and tries at that."""
_MANY_SYMMETRIC = 6
"""From here on, the orders of the coordinates cost a table more than compiling gains."""


class _WorthCompilingError(Exception):
    """The search by definition has had its turn."""


class TableOracle(Oracle):
    """Labels sums of one position from each game. With nim-values, there is just one game."""

    kind = "definition"

    def __init__(
        self, games: tuple[Game, ...], play: Play, budget: Budget, pruned: bool = False
    ) -> None:
        """If `pruned`, it finds outcomes, and stops at each position's first winning move."""
        self._games, self._play, self._budget, self._pruned = games, play, budget, pruned
        self.values, search = play is Play.VALUES and not pruned, FirstWin if pruned else Definition
        self._definitions = {g: search(g, play, budget, self._spend, budget.memos) for g in games}
        self._sums = SumSearch(play is Play.MISERE, self._spend)
        self._filler: Filler | None = None
        self._compiled = False
        self._allowance: float | None = _GLANCE
        """The steps that the search may take in all; None once there is no other engine."""
        self._spent = self._effort = 0.0
        """The steps of the search towards its allowance, and in all."""
        self._refusal: MemoryLimitError | None = None
        self._surveying = False
        self._why_not: str | None = None
        self._misfits: list[Coordinates] = []
        """Positions that were found not to have the shape of a table."""

    @property
    def method(self) -> str:
        if self._pruned:
            return f"{'compiled ' * self._compiled}search to the first winning move"
        if self._compiled:
            return "compiled table"
        return "exact search of the sum" if self._searches_sums() else "search by definition"

    def notes(self) -> list[str]:
        """What kept the work off the compiled path."""
        if self._filler and self._compiled:
            return self._filler.notes()
        return [f"Not compiled: {self._why_not}"] if self._why_not else []

    def label(self, *position: Any) -> int:
        return self._label((position,))

    def options(self, label: int, *position: Any) -> Iterator[Option | None]:
        found = False
        for option in counted(self._games[0], position, self._budget):
            if found and self._pruned and self._searched() > _WORTH_LISTING:
                yield None  # There may be others.
                return
            self._budget.spend(_STEPS_AN_OPTION)
            try:
                wanted = self._option_label(position, option) == label
            except SplitError:  # It lies beyond the first winning move.
                yield None
                return
            if wanted:
                found = True
                yield option

    def _searched(self) -> float:
        """In steps, roughly."""
        return self._effort + (self._filler.searched if self._filler else 0)

    def _option_label(self, position: Coordinates, option: Option) -> int:
        (game,) = self._games
        if self._pruned and type(option) is Split and len(option.positions) != 1:
            if option.positions:
                raise SplitError
            return int(self._play is Play.MISERE)
        labels = [self._label((game.admit(position, target),)) for target in targets(option)]
        return option_label(game, self._play, option, labels)

    def _label(self, state: State) -> int:
        filler = self._filler
        if filler and not filler.fits(state) and not any(map(_is_coded, filler.shapes)):
            self._start_again()  # Another number of piles.

        def fill(filler: Filler) -> int:
            return filler.label(state) if filler.fits(state) else self._by_options(filler, state)

        return self._answer(lambda: self._search(state), fill, state)

    def _by_options(self, filler: Filler, state: State) -> int:
        """For a start of another kind than the rest, such as a tuple that becomes a set."""
        (game,), (position,), seen = self._games, state, set[int]()
        for option in counted(game, position, self._budget):
            labels = [filler.label((game.admit(position, target),)) for target in targets(option)]
            seen.add(option_label(game, self._play, option, labels))
            if self._pruned and 0 in seen:
                break
        return position_label(self._labelling, seen)

    @property
    def _labelling(self) -> Play:
        return Play.OUTCOMES if self._pruned and self._play is Play.VALUES else self._play

    def _start_again(self) -> None:
        self._filler, self._compiled, self._allowance, self._spent = None, False, _GLANCE, 0

    def label_sum(self, games: tuple[Game, ...], state: State) -> int:
        if games == self._games:
            return self._label(state)
        self._allowance = None
        return self._search(state, games)

    def census(self, box: Box, keep: bool) -> Census:
        """With points, the marks are folded scores, and nothing else is to be used."""
        if self._filler and self._filler.box != box:  # Its kernel has the filters built in.
            self._start_again()
        shared = math.factorial(len(box.ranges)) if box.games[0].symmetric and not keep else 1
        self._budget.reserve_table(box.volume // shared, 1)

        def label(state: State) -> int:
            return mark_of(self._play, self._search(state)) - FIRST

        def search() -> Census:
            if self._allowance and box.volume * STEPS_A_POINT > self._allowance:
                if self._allowance == _GLANCE:  # Only the search sees that rules never end.
                    self._spent = max(self._spent, _GLANCE - _FIRST_STEPS)
                    for point in filter(box.holds, islice(points(box.ranges), _FIRST_POINTS)):
                        label(box.state(point))
                raise _WorthCompilingError
            if not box.filters and not any(game.where or game.symmetric for game in box.games):
                if self._refusal and box.volume * BYTES_A_POSITION > self._budget.room():
                    raise self._refusal
                self._budget.reserve_table(box.volume, BYTES_A_POSITION)
            self._surveying = True
            return survey(box, label, self._budget, keep, self._spend)

        census = self._answer(search, lambda filler: filler.census(keep), box)
        census.has_values = not self._pruned
        return census

    def _answer(
        self, search: Callable[[], T], fill: Callable[[Filler], T], asked: Box | State
    ) -> T:
        while True:
            if self._filler and self._compiled:
                from grundy.engines.compiled.filler import FullError, MisfitError
                from grundy.engines.compiled.machine import UnsuitableError

                try:
                    return fill(self._filler)
                except (OutOfWork, FullError):
                    self._start_again()  # The kernel may be anywhere.
                    raise
                except (UnsuitableError, MemoryLimitError) as error:
                    self._give_up(error)
                    if isinstance(error, MisfitError) and len(self._misfits) < _MOST_MISFITS:
                        self._misfits += error.state
                        self._start_again()
                    if self._refusal and not isinstance(asked, Box):
                        self._require_few_moves(asked)
            for definition in self._definitions.values():
                definition.limited = self._allowance is not None
            with contextlib.suppress(_WorthCompilingError):
                return search()
            if self._filler:
                self._compiled, self._allowance = True, None
            else:
                self._prepare(asked)

    def _prepare(self, asked: Box | State) -> None:
        """Rules that cannot be read are found out before NumPy is imported."""
        try:
            if not isinstance(asked, Box) and self._many_symmetric(asked):
                raise NotPlainError("a table would hold every order of many like coordinates")
            state, shapes = self._shapes(asked)
        except NotPlainError as error:
            self._give_up(error)
            return
        from grundy.engines.compiled.filler import Filler
        from grundy.engines.compiled.machine import UnsuitableError

        try:
            start = asked if isinstance(asked, Box) else state
            self._filler = Filler(
                self._games, self._labelling, self._budget, start, shapes, self._pruned
            )
            # Which errors a pruned search meets must not depend on the cache.
            self._allowance = _PRUNED_STEPS if self._pruned else self._filler.start_up_steps()
        except UnsuitableError as error:
            self._give_up(error)

    def _shapes(self, asked: Box | State) -> tuple[State, tuple[Shape, ...]]:
        """For each game, and a state that has them."""
        from grundy.rules.read import shape_for

        if isinstance(asked, Box) or len(asked) > 1:
            state = asked.state((0,) * len(asked.ranges)) if isinstance(asked, Box) else asked
            pairs = zip(self._games, state, strict=True)
            return state, tuple(shape_for(game, at, [], self._budget)[1] for game, at in pairs)
        labels = self._definitions[game := self._games[0]].labels
        first = islice(counted(game, asked[0], self._budget), _SAMPLED * (not _is_flat(asked[0])))
        near = [
            game.admit(asked[0], target) for option in first for target in targets(option)[:_FEW]
        ]
        met = [
            *self._misfits,
            *near,
            *islice(labels, _SAMPLED),
            *islice(reversed(labels), _SAMPLED),
        ]
        position, shape = shape_for(game, asked[0], met, self._budget)
        return (position,), (shape,)

    def _many_symmetric(self, state: State) -> bool:
        return any(
            (game.symmetric and game.where is None and len(position) >= _MANY_SYMMETRIC)
            or self._games.count(game) >= _MANY_SYMMETRIC
            for game, position in zip(self._games, state, strict=True)
        )

    def _give_up(self, error: Exception) -> None:
        self._budget.check()
        self._filler, self._compiled, self._allowance = None, False, None
        self._why_not = str(error)
        if isinstance(error, MemoryLimitError):
            self._refusal = MemoryLimitError(str(error))  # Without the frames that hold the table.

    def _require_few_moves(self, state: State) -> None:
        for game, position in zip(self._games, state, strict=True):
            for count, _ in enumerate(counted(game, position, self._budget)):
                self._budget.spend(1)
                if count == LONG:
                    suspect_loop(game, position, self._budget)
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
        self._effort += steps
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


def _is_flat(position: Coordinates) -> bool:
    return {*map(type, position)} <= {int}


def _is_coded(shape: Shape) -> bool:
    return any(not isinstance(inner, tuple | None) for inner in shape)
