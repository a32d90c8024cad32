"""One question, batch or move of a match: its limits, and what its methods have learnt."""

from __future__ import annotations

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Self, TypeVar, cast

from grundy.answers.solvers import ByLabels, ByOutcomes, Solver
from grundy.engines.box import Box, Census
from grundy.engines.oracle import Oracle
from grundy.engines.oracles import Oracles
from grundy.errors import MemoryLimitError, PatternError, TimeLimitError
from grundy.model.convention import Play
from grundy.model.game import Piece, Position
from grundy.planning import corner, costs
from grundy.planning.problem import Problem, Region, Want
from grundy.planning.saved import SavedWork
from grundy.runtime.budget import Budget

T = TypeVar("T")
Found = TypeVar("Found", bound=Census | None)


class Context(ABC):
    def __init__(
        self,
        play: Play,
        budget: Budget,
        saved: SavedWork | None = None,
        trust_pattern: bool = False,
    ) -> None:
        self.play, self.budget, self.trust_pattern = play, budget, trust_pattern
        self.saved = saved or SavedWork()
        self.sources: list[str | Oracle | Oracles] = []
        """What a census came from."""
        self.obstacles: list[str] = []
        """Why no method was quick, for the message at a limit."""
        self.too_far: Problem | None = None
        """One for which no method was sure to be quick."""
        self.pattern: PatternError | None = None
        """The offer of a pattern that was not trusted."""
        self.acyclic = False
        """Whether the work takes it that a loopy game has no cycle."""
        self.checking = False
        """Whether the work is a check on another answer, and so needs no check or plan itself."""
        self._kept: dict[object, Any] = {}

    @abstractmethod
    def answer(self, problem: Problem) -> Any:
        """The result of the best method, or None if none has one."""

    def kept(self, make: Callable[[Context], T]) -> T:
        """The one that all the methods of this question share."""
        if make not in self._kept:
            self._kept[make] = make(self)
        return cast(T, self._kept[make])

    def in_normal_play(self) -> Self:
        return type(self)(Play.VALUES, self.budget)

    def problem(self, region: Region, **fields: Any) -> Problem:
        return Problem(region, Oracles(self.play, self.budget), **fields)

    def solver(
        self,
        position: Position,
        want: Want = Want.EITHER,
        one_move: bool = False,
        company: Sequence[Piece] = (),
        others: Iterable[Position] = (),
    ) -> Solver:
        """The arguments are as in `Problem`."""
        if any(p.game.symmetric and not (p.game.classic or p.game.turns) for p in position.parts):
            from grundy.planning.promises import require_symmetry

            others = [*others]
            parts = (part for each in (position, *others) for part in each.parts)
            require_symmetry(((part.game, part.coordinates) for part in parts), self.budget)
        summed = self.play is not Play.VALUES
        pieces = [(p.game, at) for p in position.parts if summed for at in p.components()]
        problem = self.problem(
            Region.POSITION | Region.PART if summed else Region.POSITION,
            want=Want.OUTCOME if summed else want,
            pieces=pieces,
            company=company,
            alone=sum(len(part.components()) for part in position.parts) == 1,
            # Without nim-values, only the caller's wish for less says that errors may be skipped.
            one_move=one_move
            and (want is Want.OUTCOME or bool(position.parts[:1] and position.parts[0].game.turns)),
            position=position,
            others=others,
        )
        solver: Solver = (
            ByLabels(problem.oracles) if summed and not pieces else self.settle(problem)
        )
        return solver

    def settle(self, problem: Problem) -> Any:
        """As `answer`, but the oracle of a whole position is made its solver."""
        found = self.answer(problem)
        if isinstance(found, Oracle) and problem.position:
            return ByOutcomes(problem.oracles, found, len(problem.pieces))
        return found

    def of_box(self, region: Region, box: Box, **fields: Any) -> Problem:
        far = tuple(max(span[0], span[-1], key=abs) for span in box.ranges)
        pieces = [*zip(box.games, box.state(far), strict=True)]
        return self.problem(region, pieces=pieces, alone=len(pieces) == 1, box=box, **fields)

    def census(self, box: Box, keep: bool = False, want: Want = Want.VALUE) -> Census:
        want = want if self.play is Play.VALUES else Want.OUTCOME
        return cast(Census, self.answer(self.of_box(Region.BOX, box, keep=keep, want=want)))

    def method(self) -> str:
        names = (source if isinstance(source, str) else source.method for source in self.sources)
        return "; ".join(dict.fromkeys(names))

    def notes(self) -> tuple[str, ...]:
        found = (source for source in self.sources if not isinstance(source, str))
        notes = [note for source in found for note in source.notes()]
        return (*dict.fromkeys(notes), *self.budget.notes, *self.saved.warnings())

    @property
    def proved(self) -> bool:
        """Whether no pattern is among the sources."""
        return all(source.proved for source in self.sources if isinstance(source, Oracle))

    @contextlib.contextmanager
    def attempt(self, *failures: type[Exception]) -> Iterator[None]:
        """One that fails leaves no trace in the sources."""
        count = len(self.sources)
        try:
            yield
        except failures:
            self.budget.check()
            del self.sources[count:]

    @contextlib.contextmanager
    def explaining(self) -> Iterator[None]:
        """A limit that is reached within says why no method was quick."""
        try:
            yield
        except (MemoryLimitError, TimeLimitError) as error:
            near = costs.nearest(self.too_far, self.budget.overtime()) if self.too_far else None
            told = " ".join(dict.fromkeys(filter(None, [str(error), *self.obstacles, near])))
            raise self.pattern or type(error)(told) from None
        finally:
            self.obstacles, self.pattern, self.too_far = [], None, None

    def verified(self, box: Box, method: Callable[[Box], Found]) -> Found:
        """A census by a law or a shortcut, which must also be right on a corner of the box."""
        census = method(box)
        if isinstance(census, Census):
            corner.require_sound(box, census.histogram)
            self.compare(box, method)
        return census

    def compare(self, box: Box, method: corner.Method, copies: int = 1) -> None:
        """On a corner, with the definition. This leaves no trace in the sources."""
        count = len(self.sources)
        if not self.checking:
            with self.unverified():
                corner.require_agreement(box, method, self.play, self.budget, copies)
        del self.sources[count:]

    @contextlib.contextmanager
    def unverified(self) -> Iterator[None]:
        usual, self.checking = self.checking, True
        try:
            yield
        finally:
            self.checking = usual

    def plainly(self, problem: Problem) -> Census | Oracle | Solver:
        """The result that the problem's oracles give as they are."""
        box, oracles = problem.box, problem.oracles
        if box is None:
            return (
                ByLabels(oracles) if problem.position else oracles.of(problem.game, problem.width)
            )
        self.sources.append(oracles)
        census = oracles.census(box, problem.keep)
        by_theory = oracles.given or (problem.game.closed_form and self.play is Play.VALUES)
        if by_theory and not problem.keep and box.volume >= corner.WORTH_CHECKING:
            corner.require_sound(box, census.histogram)
            self.compare(box, oracles.census)
        return census
