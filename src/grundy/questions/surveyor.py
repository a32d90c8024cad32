"""Choosing how to label a box of starts: by a table, a sweep, its parts or a law."""

from __future__ import annotations

import contextlib
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from grundy.engines.box import Box, Census
from grundy.engines.definition import LoopError
from grundy.engines.judge import Judge
from grundy.errors import RulesError
from grundy.model.boards import Rectangles
from grundy.model.budget import Budget
from grundy.model.coins import CoinGame
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.model.grids import GridGame
from grundy.model.tokens import TokenGame
from grundy.nimbers import walsh
from grundy.questions import corner
from grundy.questions.heaps import Heaps
from grundy.questions.reach import box_seconds, has_monoid, searches_in, splits
from grundy.words import roughly

if TYPE_CHECKING:
    from grundy.questions.large_boxes import LargeBoxes

Found = TypeVar("Found", bound=Census | None)

_WORTH_PARTS = 5000
_GLANCE, _QUICK = 0.1, 0.5


class Need(Enum):
    OUTCOMES = auto()
    EITHER = auto()
    """Nim-values, unless they would take long and outcomes would not."""
    VALUES = auto()


def span_of(histograms: Sequence[Counter[int]], budget: Budget) -> walsh.Span:
    span = walsh.Span(histograms)
    budget.reserve(100 * span.size, f"A transform of {roughly(span.size)} entries")
    return span


class _NoUseError(Exception):
    pass


class Surveyor:
    """For one question. A small box imports nothing heavy."""

    def __init__(self, play: Play, budget: Budget, heaps: Heaps, trust_pattern: bool) -> None:
        self.play, self.budget, self.heaps, self.trust_pattern = play, budget, heaps, trust_pattern
        self.steps: list[str | Judge] = []
        """What the answer came from."""
        self.checked = False
        """Whether a pattern is among that."""
        self._coded: dict[tuple[Game, ...], Judge] = {}
        self._verifying = True
        self._hopeful = False
        """Whether the work takes it that there is no cycle, in the parts of a box as well."""

    @cached_property
    def large(self) -> LargeBoxes:
        from grundy.questions.large_boxes import LargeBoxes

        return LargeBoxes(self)

    def method(self) -> str:
        names = (step if isinstance(step, str) else step.method() for step in self.steps)
        return "; ".join(dict.fromkeys(names))

    def notes(self) -> tuple[str, ...]:
        judges = (step for step in self.steps if isinstance(step, Judge))
        return tuple(dict.fromkeys(note for judge in judges for note in judge.notes()))

    @contextlib.contextmanager
    def attempt(self, *failures: type[Exception]) -> Iterator[None]:
        """One that fails leaves no trace in the method."""
        steps, checked = len(self.steps), self.checked
        try:
            yield
        except failures:
            self.budget.check()
            self.steps, self.checked = self.steps[:steps], checked

    def verified(self, box: Box, method: Callable[[Box], Found]) -> Found:
        """A census by a law or a shortcut, which must also be right on a corner of the box."""
        census = method(box)
        if isinstance(census, Census):
            corner.require_sound(box, census.histogram)
            self.compare(box, method)
        return census

    def compare(self, box: Box, method: corner.Method, copies: int = 1) -> None:
        """On a corner, with the definition. This leaves no trace in the method."""
        steps = [*self.steps]
        if self._verifying:
            with self.unverified():
                corner.require_agreement(box, method, self.play, self.budget, copies)
        self.steps = steps

    @contextlib.contextmanager
    def unverified(self) -> Iterator[None]:
        usual, self._verifying = self._verifying, False
        try:
            yield
        finally:
            self._verifying = usual

    def judge(self, box: Box, keep: bool) -> Judge:
        """One that knows a game's code serves all its boxes."""
        if (judge := self._coded.get(box.games)) is None:
            judge = self.heaps.judge(box, self.budget, keep)
            self._coded |= {box.games: judge} if judge.heaps else {}
        return judge

    def plainly(self, box: Box, keep: bool, judge: Judge | None = None) -> Census:
        self.steps.append(judge := judge or self.judge(box, keep))
        census = judge.census(box, keep)
        by_theory = judge.heaps or (box.games[0].closed_form and self.play is Play.VALUES)
        if by_theory and not keep and box.volume >= _WORTH_PARTS:
            corner.require_sound(box, census.histogram)
            self.compare(box, judge.census)
        return census

    def census(self, box: Box, keep: bool = False, need: Need = Need.VALUES) -> Census:
        if self._hopeful or not box.games[0].loopy:
            return self._census(box, keep, need)
        with self.attempt(LoopError):
            return self.without_cycles(box, keep, need)
        from grundy.questions import count_draws

        census, method = count_draws.census(box, self.play, self.budget, keep)
        self.steps.append(method)
        return census

    def without_cycles(self, box: Box, keep: bool, need: Need) -> Census:
        """For a loopy game. It raises `LoopError` if the box has one after all."""
        if isinstance(game := box.games[0], TokenGame):
            raise LoopError
        if box.holds(corner := tuple(span[-1] for span in box.ranges)):
            searches_in(self.play, game, box.state(corner)[0], self.budget, _GLANCE)
        self._hopeful = True
        try:
            return self._census(box, keep, need)
        finally:
            self._hopeful = False

    def wants_monoid(self, game: Game) -> bool:
        return self.play is Play.MISERE and has_monoid(game) and not self.heaps.resumable

    def _census(self, box: Box, keep: bool, need: Need) -> Census:
        game, summed = box.games[0], len(box.games) > 1 and self.play is Play.VALUES
        if self.wants_monoid(game) and (len(box.games) > 1 or splits(game)):
            from grundy.questions import misere_boxes

            if census := misere_boxes.census(self, box, keep):
                return census
        rows = isinstance(game, CoinGame) and self.play is not Play.VALUES
        if rows or isinstance(game, GridGame | Rectangles):
            return self.plainly(box, keep)
        reach = math.prod(max(abs(span[0]), abs(span[-1])) + 1 for span in box.ranges)
        free = summed and not (keep or box.filters or box.summand)
        large = len(box.ranges) > 1 and reach >= _WORTH_PARTS and (summed or not game.closed_form)
        if free or large:
            from grundy.questions.box_parts import in_parts

            # A part's table may hold an error that the filters keep out of reach.
            with self.attempt(RulesError, _NoUseError):
                if census := in_parts(self, box, keep, need):
                    return census
                raise _NoUseError
        if (seconds := box_seconds(self.play, box, self.budget)) <= _QUICK:
            return self.plainly(box, keep)
        return self.large.whole(box, keep, need, seconds)
