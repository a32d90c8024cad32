"""One game between a person and the engine: whose turn it is, and what has happened."""

from __future__ import annotations

from dataclasses import dataclass

from grundy.answers.moves import Choice
from grundy.model.convention import Outcome, Play
from grundy.model.game import Position
from grundy.model.options import Offer
from grundy.playing.engine import Engine
from grundy.words import cut

Step = Choice | int
"""A move, or which of the positions on offer is kept."""
_VERBS = {"N": "wins", "P": "loses", "D": "draws"}
_PROSPECTS = {
    "N": "",
    "P": "Every choice loses against best play. Try: ",
    "D": "Against best play it is a draw. To keep it: ",
}


@dataclass(frozen=True)
class Turn:
    position: Position
    yours: bool
    """Whether the person is to act."""
    offer: Choice | None = None
    """The move whose positions are to be chosen from."""

    def words(self, step: Step) -> str:
        if isinstance(step, Choice):
            return step.words()
        assert self.offer
        kept = self.offer.part.after(self.offer.component, self.offer.option)[step]
        return f"Keep {cut(str(Position(kept)))}."

    def after(self, step: Step) -> Turn:
        if not isinstance(step, Choice):
            assert self.offer
            return Turn(self.offer.results()[step], self.yours)
        if isinstance(step.option, Offer):
            return Turn(self.position, not self.yours, step)
        return Turn(step.results()[0], not self.yours)


class Match:
    def __init__(self, start: Position, engine: Engine, you_start: bool) -> None:
        self.engine, self.turn = engine, Turn(start, you_start)
        self.history: list[tuple[Turn, Step]] = []

    def play(self, step: Step) -> str:
        """A step that is known to be allowed. This gives its words."""
        self.history.append((turn := self.turn, step))
        self.turn = turn.after(step)
        return turn.words(step)

    def undo(self) -> bool:
        """Back to the person's last decision, if there is one."""
        if not any(turn.yours for turn, _ in self.history):
            return False
        self.turn = self.history.pop()[0]
        while not self.turn.yours:
            self.turn = self.history.pop()[0]
        return True

    def advice(self) -> Step:
        """What the engine would do now."""
        if self.turn.offer:
            return self.engine.keep(self.turn.offer.results())
        return self.engine.choose(self.turn.position)

    def outcome(self) -> Outcome:
        """For whoever is to act."""
        positions = self.turn.offer.results() if self.turn.offer else [self.turn.position]
        return max(map(self.engine.outcome, positions), key="PDN".index)

    def hint(self) -> str:
        return _PROSPECTS[self.outcome()] + self.turn.words(self.advice())

    def why(self) -> str:
        if offer := self.turn.offer:
            verdicts = (_VERBS[self.engine.outcome(left)] for left in offer.results())
            return "\n".join(
                f"{self.turn.words(index)} The player to move there {verdict}."
                for index, verdict in enumerate(verdicts)
            )
        with self.engine.answering(self.turn.position, values=True) as (answer, _):
            return answer.explain()

    def ending(self) -> str | None:
        """Who has won, once the game is over."""
        if self.turn.offer or self.engine.menu(self.turn.position, 1).choices:
            return None
        misere, yours = self.engine.play is Play.MISERE, self.turn.yours
        stuck = "You have no move" if yours else "grundy has no move"
        rule = ", and under misère play that wins" * misere
        return f"{stuck}{rule}. {'You win' if yours == misere else 'grundy wins'}."
