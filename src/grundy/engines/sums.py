"""Exact search of sums that have no nim-values: under misère play, or with `offer`."""

from collections.abc import Callable, Iterable, Iterator

from grundy.model.game import Game, Piece
from grundy.model.options import Coordinates, Offer, Option, targets
from grundy.runtime.budget import Spend
from grundy.runtime.recursion import work_out

Sum = tuple[int, ...]
"""The numbers of the summands that still have a move, sorted."""
_STEPS_A_MOVE = 1.2
"""Measured."""


class Summands:
    """Numbers the positions that have a move, and lists what each move leaves."""

    def __init__(self, options: Callable[[Game, Coordinates, int], Iterable[Option]]) -> None:
        """`options` gives those of a position, checked. It is told the position's number."""
        self._options = options
        self._numbers: dict[Piece, Sum] = {}
        self._pieces: list[Piece] = []
        self._moves: dict[int, list[tuple[Sum, ...]]] = {}

    def sum(self, pieces: Iterable[Piece]) -> Sum:
        numbers: list[int] = []
        for game, position in pieces:
            if (key := (game, game.memo_key(position))) not in self._numbers:
                alive = next(game.options(position), None) is not None
                self._numbers[key] = (len(self._pieces),) * alive
                self._pieces.append((game, position))
            numbers += self._numbers[key]
        return tuple(sorted(numbers))

    def moves(self, state: Sum) -> Iterator[list[Sum]]:
        """For each move, the sums among which the opponent chooses."""
        for place, number in enumerate(state):
            if not place or number != state[place - 1]:
                rest = state[:place] + state[place + 1 :]
                for choices in self._left_by(number):
                    yield [tuple(sorted(rest + choice)) for choice in choices]

    def _left_by(self, number: int) -> list[tuple[Sum, ...]]:
        if number not in self._moves:
            (game, position), moves = self._pieces[number], []
            for option in self._options(game, position, number):
                parts = [(game, target) for target in targets(option)]
                sums = [[part] for part in parts] if isinstance(option, Offer) else [parts]
                moves.append(tuple(map(self.sum, sums)))
            self._moves[number] = [*dict.fromkeys(moves)]
        return self._moves[number]


class SumSearch:
    """Outcomes of sums, whose summands must be known to have no errors or cycles below them."""

    def __init__(self, misere: bool, spend: Spend) -> None:
        self._spend, self._summands = spend, Summands(self._options)
        self.wins: dict[Sum, bool] = {(): misere}

    def _options(self, game: Game, position: Coordinates, _: int) -> Iterator[Option]:
        for option in game.options(position):
            self._spend(_STEPS_A_MOVE)
            yield game.admit_option(position, option)

    def label(self, summands: Iterable[tuple[Game, Coordinates]]) -> int:
        start = self._summands.sum(summands)
        work_out(start, self.wins, self._settle)
        return int(self.wins[start])

    def _settle(self, state: Sum) -> Iterator[Sum]:
        """Find a sum's outcome, yielding each sum whose outcome must be found first."""
        for choices in self._summands.moves(state):
            self._spend(_STEPS_A_MOVE)
            for after in choices:
                if after not in self.wins:
                    yield after
                if self.wins[after]:
                    break
            else:  # Whatever the opponent keeps, they lose.
                self.wins[state] = True
                return
        self.wins[state] = False
