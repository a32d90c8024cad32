"""A game with `Turns`, as one whose first coordinate is the turn. Engines and provers see this."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from grundy.expr import Expression
from grundy.model.game import Game, Part
from grundy.model.options import Coordinates, Gain, Offer, Option, Result, Sift, rebuilt, targets
from grundy.model.turns import OVER, Turns


class WithTurn(Game):
    """Without points, it is impartial: whoever cannot move loses, or under misère play wins."""

    encoded: Turns

    def __init__(self, game: Game, turns: Turns) -> None:
        assert game.turns
        super().__init__(game.rules, signed=game.signed, misere=game.misere, loopy=game.loopy)
        self.game, self.encoded = game, turns
        self.name, self.__doc__, self.classic = game.name, game.__doc__, game.classic
        self.signature, self.alphabet = game.signature.with_turn(), game.alphabet
        self.turn_name, span = self.signature.named[0], turns.span
        bounds = f"{span[0]} <= {self.turn_name} <= {span[-1]}"
        self.where = Expression(f"{bounds} and ({game.where.text})" if game.where else bounds)
        self._enclosing = game._enclosing
        self._movers = [game.moved_by(turn) for turn in range(1, turns.sides + 1)]
        vars(self).update(turns=None, offers=game.offers)

    @staticmethod
    def of(game: Game, draws_to: int = 1) -> "WithTurn":
        """A stated draw is a win for the player with this turn."""
        assert game.turns
        turns = replace(game.turns, draws_to=game.turns.draws_to and draws_to, misere=game.misere)
        if turns not in game.variants:
            game.variants[turns] = WithTurn(game.moved_by(1), turns)
        found = game.variants[turns]
        assert isinstance(found, WithTurn)
        return found

    def __repr__(self) -> str:
        return repr(self.game)

    def in_words(self, misere: bool | None = None) -> str:
        return self.game.in_words(misere)

    def __reduce__(self) -> Any:
        return WithTurn.of, (self.game, self.encoded.draws_to)

    def examine(self) -> None:
        super().examine()
        self.game.examine()

    def lifted(self, part: Part) -> Part:
        return Part(self, (part.game.turn, *part.coordinates))

    def lowered(self, option: Option) -> Option | None:
        """As the user's game has it. None stands for a stated result."""
        named = targets(option)
        if not named or named[0][0] == OVER:
            return None
        if isinstance(option, tuple):
            waits = option[0] > self.encoded.sides
            return Gain((option[1:],), None, True) if waits else option[1:]
        return rebuilt(option, tuple(target[1:] for target in named))

    def _mover(self, turn: int) -> Game:
        return self._movers[(turn - 1) % len(self._movers)]

    def show(self, coordinates: Coordinates) -> str:
        shown, player = self.game.show(coordinates[1:]), self._mover(coordinates[0]).player
        return f"{shown} with {player} to move" if player else shown

    def admit(self, origin: Coordinates, target: Coordinates) -> Coordinates:
        at = target[1:]
        admitted = self._mover(origin[0]).admit(origin[1:], at)
        return target if admitted is at else (target[0], *admitted)

    def line_of(self, origin: Coordinates, target: Coordinates) -> int | None:
        return self._mover(origin[0]).line_of(origin[1:], target[1:])

    def options(
        self, position: Coordinates, paired: bool = False, sift: Sift = iter
    ) -> Iterator[Option]:
        turn, at, turns = position[0], position[1:], self.encoded
        if not 0 < turn <= len(self._movers):
            if turn != OVER:
                yield (turn - len(self._movers), *at)
            return
        other, same = turns.after(turn, False), turns.after(turn, True)
        for ply in self._movers[turn - 1].plies(at):
            if type(ply) is tuple:
                yield Gain(((other, *ply),), 0, False) if turns.scored else (other, *ply)
            elif type(ply) is Gain:
                left = [(same if ply.again else other, *target) for target in ply.positions]
                yield Gain((*left,), ply.points or 0, ply.again) if turns.scored else left[0]
            elif type(ply) is not Result:
                yield Offer(tuple((other, *target) for target in targets(ply)))
            elif turns.closes(turn, ply.value):
                yield (OVER, *at)
