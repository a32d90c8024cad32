"""Outcomes by a search that stops at a position's first winning move."""

from collections.abc import Iterator

from grundy.engines.definition import cycle_error, option_label
from grundy.engines.symmetry import spot_check_symmetry
from grundy.errors import UnsettledError
from grundy.model.budget import Budget
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.model.options import Coordinates, Option, Split, targets


class SplitError(UnsettledError):
    """The outcomes of parts do not give that of their sum."""


class FirstWin:
    """It meets no error in what it skips. After an interruption, it keeps what it knew."""

    method = "search to the first winning move"

    def __init__(self, game: Game, play: Play) -> None:
        game.examine()
        self._game, self._play = game, play
        self._wins: dict[Coordinates, bool] = {}
        self.moves: dict[Coordinates, Option] = {}
        """A winning move of each position that was asked about."""
        self._key = game.key if game.symmetric and game.where is None else tuple

    def wins(self, start: Coordinates, budget: Budget) -> bool:
        path = {self._key(start): self._settle(start, budget, True)}
        while path:
            if (needed := next(next(reversed(path.values())), None)) is None:
                path.popitem()
            elif (key := self._key(needed)) in path:
                raise cycle_error(self._game, list(path)[list(path).index(key) :])
            else:
                path[key] = self._settle(needed, budget, False)
        return self._wins[self._key(start)]

    def _settle(self, position: Coordinates, budget: Budget, asked: bool) -> Iterator[Coordinates]:
        """Yields each position that must be settled first."""
        game, wins, key, stuck = self._game, self._wins, self._key, True
        spot_check_symmetry(game, position, len(wins), budget)
        for option in game.options(position):
            if budget.due:
                budget.report("Searching", len(wins))
            named, stuck = [game.admit(position, target) for target in targets(option)], False
            if isinstance(option, Split) and len(named) > 1:
                raise SplitError
            if not isinstance(option, tuple | Split):
                option_label(game, self._play, option, [0])  # Refuses an offer that was hidden.
            for target in named:
                if key(target) not in wins:
                    yield target
                if wins[key(target)]:
                    break
            else:
                if named or self._play is not Play.MISERE:
                    wins[key(position)] = True
                    self.moves.update({position: option} if asked else {})
                    return
        wins[key(position)] = stuck and self._play is Play.MISERE
