"""One game between a person and the engine: whose turn it is, and what has happened."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass

from grundy.answers.moves import Choice
from grundy.model.convention import Outcome, Play, outcome_of, sign_label
from grundy.model.game import Game, Position
from grundy.model.options import Gain, Offer, Result
from grundy.playing.engine import Engine
from grundy.words import cut, plural, show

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
        keeps = isinstance(step.option, Gain) and step.option.again
        return Turn(step.results()[0], self.yours == keeps)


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
        if self.engine.play is Play.SCORES:
            return self.turn.words(self.advice())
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

    def totals(self) -> dict[bool, int]:
        """The points so far, by whether they are the person's."""
        totals = {True: 0, False: 0}
        scored = [
            (turn.yours, step.option) for turn, step in self.history if isinstance(step, Choice)
        ]
        for yours, option in [*scored, (self.turn.yours, self._stated())]:
            totals[yours] += option.points or 0 if isinstance(option, Gain) else 0
        return totals

    def standing(self) -> str | None:
        """In a game with players or points: who the person is, and the totals."""
        if not (game := self._game()) or not (game.players or game.scored):
            return None
        you, totals = (
            (game if self.turn.yours != bool(self.turn.offer) else game.opponent).player,
            self.totals(),
        )
        points = f"You have {plural(totals[True], 'point')}, and grundy has {show(totals[False])}."
        return " ".join([*[f"You are {you}."] * bool(you), *[points] * game.scored])

    def _game(self) -> Game | None:
        return next((part.game for part in self.turn.position.parts if part.game.turns), None)

    def _stated(self) -> Result | Gain | None:
        game = self._game()
        return game.ending(self.turn.position.parts[0].coordinates) if game else None

    def result(self) -> Outcome:
        """For the person, once the game is over."""
        if (game := self._game()) and game.scored:
            return outcome_of(sign_label((totals := self.totals())[True] - totals[False]))
        stated, stuck = self._stated(), 1 if self.engine.play is Play.MISERE else -1
        worth = stated.value if isinstance(stated, Result) else stuck
        return outcome_of(sign_label(worth if self.turn.yours else -worth))

    def ending(self) -> str | None:
        """Who has won, once the game is over."""
        if self.turn.offer or self.engine.menu(self.turn.position, 1).choices:
            return None
        verdict = {"N": "You win.", "P": "grundy wins.", "D": "It is a draw."}[self.result()]
        if (game := self._game()) and (game.scored or self._stated()):
            return " ".join(
                filter(
                    None, ["The game is over.", self.standing() if game.scored else None, verdict]
                )
            )
        stuck = "You have no move" if self.turn.yours else "grundy has no move"
        rule = ", and under misère play that wins" * (self.engine.play is Play.MISERE)
        return f"{stuck}{rule}. {verdict}"


def rules_of(game: Game, play: Play) -> str:
    return game.in_words(play is Play.MISERE).replace("`", "")


def goal_of(games: Collection[Game], play: Play) -> str:
    """The sentence that ends the rules."""
    game = next((game for game in games if game.turns), None)
    if play is Play.SCORES:
        return "Whoever has more points at the end wins."
    opening = "Otherwise, whoever" if game and game.turns and game.turns.ends else "Whoever"
    naming = (g for g in games if not g.classic and re.search(r"\b(win|los)", g.in_words()))
    declared = {bool(next(iter(g.variants.values())).misere) for g in naming}
    if declared - {play is Play.MISERE}:
        kind = "misère" if play is Play.MISERE else "normal"
        opening = f"Play is {kind}, whatever the rules say: {opening[0].lower()}{opening[1:]}"
    endless = f" Endless play wins for {game.endless}." if game and game.endless else ""
    return f"{opening} cannot move {'wins' if play is Play.MISERE else 'loses'}.{endless}"
