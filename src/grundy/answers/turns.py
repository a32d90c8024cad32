"""Solving a game with players, results or points, by its form with the turn as a coordinate."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import replace

from grundy.answers.explain_line import best_line
from grundy.answers.moves import Answer, Choice, all_choices, once_each
from grundy.answers.solvers import MISFITS, Solver
from grundy.engines.oracle import Oracle
from grundy.engines.oracles import Oracles
from grundy.model.convention import DRAWN, sign_label
from grundy.model.game import Position
from grundy.model.options import Result
from grundy.model.with_turn import WithTurn
from grundy.results.status import Status


class ByScores(Solver):
    """For a position that has the turn as a coordinate already. Its best moves are its choices."""

    def __init__(self, oracles: Oracles, oracle: Oracle) -> None:
        self.oracles, self._oracle = oracles, oracle

    def method(self) -> str:
        return self._oracle.method

    def notes(self) -> tuple[str, ...]:
        return (*self._oracle.notes(),)

    def answer(self, position: Position) -> Answer:
        score = self._oracle.label(*(at := position.parts[0].coordinates))
        options = self.oracles.listed(self._oracle.options(score, *at))
        choices = once_each(Choice(position, 0, at, option) for option in options)
        return Answer(sign_label(score), choices, self.method(), str, score=score)


class ByTurns(Solver):
    """Where there are draws, it asks twice: can the player to move win, and can they avoid a
    loss?"""

    def __init__(self, oracles: Oracles, solver_for: Callable[[Position], Solver]) -> None:
        self.oracles, self._solver_for = oracles, solver_for
        self._solvers: dict[WithTurn, Solver] = {}

    @property
    def status(self) -> Status:
        return next(filter(None, (solver.status for solver in self._solvers.values())), None)

    def method(self) -> str:
        methods = dict.fromkeys(solver.method() for solver in self._solvers.values())
        return ", ".join(methods) or "the result that the rules state"

    def notes(self) -> tuple[str, ...]:
        return (*dict.fromkeys(x for solver in self._solvers.values() for x in solver.notes()),)

    def answer(self, position: Position) -> Answer:
        found = self._unexplained(position)
        return replace(found, explain=lambda: best_line(position, self._unexplained, self.oracles))

    def _unexplained(self, position: Position) -> Answer:
        game, at = position.parts[0].game, position.parts[0].coordinates
        assert game.turns
        if (end := game.ending(at)) is not None:
            worth = end.value if isinstance(end, Result) else end.points or 0
            score = worth if game.scored else None
            return Answer(sign_label(worth), iter(()), self.method(), str, score=score)
        endless = game.endless is not None and game.endless == game.player
        winning = self._attained(position, WithTurn.of(game, 3 - game.turn), endless)
        if winning.label > 0 or game.scored:
            return winning
        if not (game.turns.draws_to or (winning.cyclic and game.endless is None)):
            return winning
        form = WithTurn.of(game, game.turn)
        holding = self._attained(position, form, endless or game.endless is None)
        if not holding.label:
            return holding
        return Answer(DRAWN, iter(()), self.method(), str, drawing=holding.choices)

    def _asked(self, form: WithTurn, position: Position) -> Answer:
        with contextlib.suppress(*MISFITS):
            if form in self._solvers and (answer := self._solvers[form].answer(position)):
                return answer
        self._solvers[form] = self._solver_for(position)
        answer = self._solvers[form].answer(position)
        assert answer
        return answer

    def _attained(self, position: Position, form: WithTurn, endless: bool) -> Answer:
        """Whether the player to move wins this form, if `endless` play is as good as that."""
        lifted = Position((form.lifted(position.parts[0]),))
        answer = self._asked(form, lifted)
        solver, choices = self._solvers[form], answer.choices

        def unpunished(choice: Choice) -> bool:
            return all(self._asked(form, left).label <= 0 for left in choice.results())

        def lowered() -> Iterator[Choice]:
            solver.oracles.incomplete = False
            for choice in choices:
                if (option := form.lowered(choice.option)) is not None:
                    yield Choice(position, 0, position.parts[0].coordinates, option)
            self.oracles.incomplete |= solver.oracles.incomplete

        label = answer.label
        if answer.cyclic:
            label = int(label > 0 or (label == DRAWN and endless))
            if endless and label:
                choices = filter(unpunished, all_choices(solver.oracles, lifted))
        return replace(
            answer,
            label=label,
            choices=lowered(),
            method=self.method(),
            exact=False,
            drawing=iter(()),
        )
