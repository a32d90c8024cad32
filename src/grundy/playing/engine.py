"""The opponent: it wins where it can, soon, and otherwise makes the game last."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from grundy.answers.moves import Answer, Choice
from grundy.engines.oracles import Oracles
from grundy.errors import UnsettledError
from grundy.model.convention import Outcome, Play, outcome_of
from grundy.model.game import Position
from grundy.model.options import Coordinates, targets
from grundy.plan import Planner
from grundy.planning.problem import Want
from grundy.playing.legality import some_options
from grundy.playing.remoteness import Fate, Remoteness, best
from grundy.runtime.budget import Budget, Progress

MOST_LISTED = 1000
_MOST_WINNING, _FEW_WINNING = 200, 5  # Compared for the quickest win.


class Menu(NamedTuple):
    choices: list[Choice]
    """As the rules give them, so that several may leave the same position."""
    complete: bool


def _size(coordinates: Coordinates) -> int:
    """About how much is left to play with."""
    return sum(abs(x) if type(x) is int else len(repr(x)) for x in coordinates)


def _growth(choice: Choice) -> int:
    return sum(map(_size, targets(choice.option))) - _size(choice.component)


class Engine:
    """The limits hold for each thing that it is asked."""

    def __init__(
        self,
        play: Play,
        time_limit: float | None = None,
        memory_limit: int | None = None,
        progress: Callable[[Progress], object] | None = None,
    ) -> None:
        self.play, self._limits = play, (time_limit, memory_limit, progress)
        self._remoteness = Remoteness(play is Play.MISERE)

    def budget(self) -> Budget:
        return Budget(*self._limits)

    @contextmanager
    def answering(
        self, position: Position, values: bool = False
    ) -> Iterator[tuple[Answer, Oracles]]:
        """Unless the answer has a method of its own, the oracles know all the labels below it."""
        with self.budget() as budget, (context := Planner(self.play, budget)).explaining():
            pruned = any(part.game.turns for part in position.parts)
            solver = context.solver(position, Want.EITHER if values else Want.OUTCOME, pruned)
            answer = solver.answer(position)
            assert answer
            yield answer, solver.oracles

    def outcome(self, position: Position) -> Outcome:
        if not position.parts:
            return "N" if self.play is Play.MISERE else "P"
        with self.answering(position) as (answer, _):
            return outcome_of(answer.label)

    def menu(self, position: Position, most: int = MOST_LISTED) -> Menu:
        """The first moves in each component, which share the room."""
        places = [(i, at) for i, part in enumerate(position.parts) for at in part.components()]
        choices, complete, share = list[Choice](), True, max(most // max(len(places), 1), 1)
        with self.budget() as budget:
            for done, (index, at) in enumerate(places):
                if len(choices) >= most:
                    return Menu(choices, False)
                game = position.parts[index].game
                room = max(share, (most - len(choices)) // (len(places) - done))
                options, all_there = some_options(game, at, room, budget)
                choices += (Choice(position, index, at, game.admit_option(at, o)) for o in options)
                complete &= all_there
        return Menu(choices, complete)

    def good(self, position: Position) -> list[Choice] | None:
        """Some moves that win, or else that draw; None if the position is lost."""
        with self.answering(position) as (answer, _):
            # A law's moves cost a call of the prover each, and a board's a search.
            most = _FEW_WINNING if answer.method else _MOST_WINNING
            moves = itertools.chain(answer.choices, answer.drawing)
            return (
                [*itertools.islice(moves, most)]
                if answer.label or answer.score is not None
                else None
            )

    def _fates(self, positions: Sequence[Position]) -> list[Fate] | None:
        if any(
            part.game.loopy or part.game.turns for position in positions for part in position.parts
        ):
            return None
        with self.budget() as budget:
            return self._remoteness.fates((position.parts for position in positions), budget)

    def choose(self, position: Position) -> Choice:
        """The position has a move."""
        winning, menu = self.good(position), self.menu(position)
        choices = menu.choices if winning is None else winning
        if not choices:
            raise UnsettledError("The winning moves here are too long to write out.")
        if len(choices) > 1 and menu.complete and self._fates([position]):
            return min(menu.choices, key=lambda c: best(self._fates(c.results()) or ()).merit)
        return (max if winning is None else min)(choices, key=_growth)

    def keep(self, offered: Sequence[Position]) -> int:
        """Which position to take, with the turn."""
        outcomes = [*map(self.outcome, offered)]
        if fates := self._fates(offered):
            return fates.index(best(fates))

        def merit(index: int) -> tuple[int, ...]:
            position, rank = offered[index], "PDN".index(outcomes[index])
            size = sum(_size(at) for part in position.parts for at in part.components())
            if outcomes[index] != "N" or not position.parts:
                return rank, 0, size
            with self.answering(position) as (answer, _):
                return rank, -answer.distance(), -size

        return max(range(len(offered)), key=merit)
