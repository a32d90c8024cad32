"""What the rules of one question's games have been shown to amount to."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator, Sequence

from grundy.engines.box import Point
from grundy.engines.segments import Segments
from grundy.errors import TimeLimitError
from grundy.laws import conditions, segments
from grundy.laws.arena import Arena
from grundy.laws.intervals import intervals
from grundy.logic.arithmetic import linear
from grundy.logic.prover import Prover, UndecidedError
from grundy.logic.term import BeyondError
from grundy.model.budget import Budget
from grundy.model.convention import Play
from grundy.model.game import ClosedForm, Game
from grundy.rules import NotPlainError
from grundy.shortcuts.sweeps import RayBits, Rays, Sliding, Sweep
from grundy.shortcuts.takes import Takes

_SECONDS = 4.0
_MOST_INTERVALS = 32


class Structure:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self.arena = functools.cache(self._arena)
        self.takes = functools.cache(self._takes)
        self._segments = functools.cache(self._recognised)

    @contextlib.contextmanager
    def _trying(self) -> Iterator[Budget]:
        failures = (BeyondError, NotPlainError, RecursionError, TimeLimitError, UndecidedError)
        with contextlib.suppress(*failures), self._budget.portion(_SECONDS) as part:
            yield part
        self._budget.check()

    def _arena(self, game: Game, width: int) -> Arena | None:
        game.examine()
        with self._trying() as budget:
            return Arena.of(game, width, 1, False, budget)
        return None

    def keeps_where(self, game: Game, width: int) -> bool:
        """Whether it is proved that no move leaves the game."""
        if arena := self.arena(game, width):
            with self._trying() as budget:
                staying = [*conditions.rules_hold(arena)][-1]
                return Prover(budget, game.signed, _SECONDS / 2).find(staying.violation) is None
        return False

    def _takes(self, game: Game, width: int) -> Takes | None:
        arena = None if game.symmetric and width > 1 else self.arena(game, width)
        return Takes.of(arena, self._budget) if arena else None

    def recurrence(
        self, game: Game, position: Point, company: Sequence[tuple[Game, Point]]
    ) -> ClosedForm | None:
        """For a position, and those in its company that are of the same game."""
        if (found := self.takes(game, len(position))) is None:
            return None
        alike = (c for other, c in company if other is game and len(c) == len(position))
        methods = set()
        for parameters in {*map(found.parameters, (position, *alike))}:
            if (theorem := found.theorem(parameters)) is None:
                return None
            methods.add(theorem.method)
        return ClosedForm(
            ", ".join(sorted(methods)), found.value, found.options, None, True, found.count
        )

    def _recognised(self, game: Game, width: int) -> Segments | None:
        if arena := self.arena(game, width):
            with self._trying() as budget:
                found = segments.recognise(arena, Prover(budget, False, _SECONDS / 2))
                # A false promise is left to the engines that name it.
                return found if found and (not game.symmetric or found.symmetric) else None
        return None

    def sweep(self, game: Game, width: int, play: Play) -> Sweep | None:
        """Unless `play` is for values, its labels are outcomes."""
        if width > 1:
            found = self._segments(game, width)
            bits = found and play is not Play.VALUES and found.for_bits()
            return (RayBits if bits else Rays)(found, play, self._budget) if found else None
        if not (arena := self.arena(game, 1)) or not (own := intervals(arena)):
            return None
        if len(own[1]) > _MOST_INTERVALS or all(low is high for _, low, high in own[1]):
            return None
        tests = arena.domain.args if arena.domain.op == "and" else (arena.domain,)
        bounds = (linear(test.args[0]) for test in tests if test.op == ">=")
        least = max((-c for factors, c in bounds if factors == {arena.position[0]: 1}), default=0)
        return Sliding(arena, own[1], least, play, self._budget) if least < 2**40 else None
