"""Exact search of sums that have no nim-values: under misère play, or with `offer`."""

from collections.abc import Iterable, Iterator

from grundy.model.game import Game
from grundy.model.options import Coordinates, Offer, targets
from grundy.runtime.budget import Spend
from grundy.runtime.recursion import work_out

Sum = tuple[int, ...]
"""The numbers of the summands that still have a move, sorted."""
_STEPS_A_MOVE = 1.2
"""Measured."""


class SumSearch:
    """Outcomes of sums, whose summands must be known to have no errors or cycles below them."""

    def __init__(self, misere: bool, spend: Spend) -> None:
        self._spend = spend
        self.wins: dict[Sum, bool] = {(): misere}
        self._numbers: dict[tuple[Game, Coordinates], Sum] = {}
        self._summands: list[tuple[Game, Coordinates]] = []
        self._moves: dict[int, list[tuple[Sum, ...]]] = {}

    def label(self, summands: Iterable[tuple[Game, Coordinates]]) -> int:
        start = self._sum(summands)
        work_out(start, self.wins, self._settle)
        return int(self.wins[start])

    def _settle(self, state: Sum) -> Iterator[Sum]:
        """Find a sum's outcome, yielding each sum whose outcome must be found first."""
        for place, summand in enumerate(state):
            if place and summand == state[place - 1]:
                continue
            rest = state[:place] + state[place + 1 :]
            for choices in self._options(summand):
                self._spend(_STEPS_A_MOVE)
                for choice in choices:
                    if (after := tuple(sorted(rest + choice))) not in self.wins:
                        yield after
                    if self.wins[after]:
                        break
                else:  # Whatever the opponent keeps, they lose.
                    self.wins[state] = True
                    return
        self.wins[state] = False

    def _sum(self, summands: Iterable[tuple[Game, Coordinates]]) -> Sum:
        numbers: list[int] = []
        for game, position in summands:
            key = game, game.key(position)
            if key not in self._numbers:
                alive = next(game.options(position), None) is not None
                self._numbers[key] = (len(self._summands),) if alive else ()
                self._summands.append((game, position))
            numbers += self._numbers[key]
        return tuple(sorted(numbers))

    def _options(self, summand: int) -> list[tuple[Sum, ...]]:
        """For each move in a summand, the sums that the opponent may find in its place."""
        if summand not in self._moves:
            game, position = self._summands[summand]
            moves = []
            for option in game.options(position):
                self._spend(_STEPS_A_MOVE)
                parts = [(game, game.admit(position, target)) for target in targets(option)]
                sums = [[part] for part in parts] if isinstance(option, Offer) else [parts]
                moves.append(tuple(map(self._sum, sums)))
            self._moves[summand] = list(dict.fromkeys(moves))
        return self._moves[summand]
