"""Outcomes by a search that stops at a position's first winning move."""

import contextlib
import math
from collections.abc import Iterator
from typing import Any

from grundy.engines.definition import cycle_error, option_label
from grundy.engines.oracle import Oracle
from grundy.engines.symmetry import spot_check_symmetry
from grundy.errors import UnsettledError
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.model.metering import Pricing
from grundy.model.options import Coordinates, Option, Split, targets
from grundy.runtime.budget import Budget

_STEPS_A_MOVE, _STEPS_A_POSITION = 1.5, 12
"""Measured, beside the generator's."""


class SplitError(UnsettledError):
    """The outcomes of parts do not give that of their sum."""


class FirstWin(Oracle):
    """It meets no error in what it skips. After an interruption, it keeps what it knew."""

    method, values = "search to the first winning move", False

    def __init__(self, game: Game, play: Play, budget: Budget) -> None:
        game.examine()
        self._game, self._play, self._budget, self._price = game, play, budget, Pricing(game)
        self._wins: dict[Coordinates, bool] = {}
        self.moves: dict[Coordinates, Option] = {}
        """A winning move of each position that was asked about."""
        self._key = game.memo_key

    def settles(self, position: Coordinates) -> bool:
        with contextlib.suppress(SplitError):
            self.wins(position)
            return True
        return False

    def label(self, *position: Any) -> int:
        return int(self.wins(position))

    def options(self, label: int, *position: Any) -> Iterator[Option | None]:
        if (move := self.moves.get(position)) is not None:
            yield from (move, None)

    def wins(self, start: Coordinates) -> bool:
        path = {self._key(start): self._settle(start, True)}
        while path:
            if (needed := next(next(reversed(path.values())), None)) is None:
                path.popitem()
            elif (key := self._key(needed)) in path:
                raise cycle_error(self._game, list(path)[list(path).index(key) :])
            else:
                path[key] = self._settle(needed, False)
        return self._wins[self._key(start)]

    def _settle(self, position: Coordinates, asked: bool) -> Iterator[Coordinates]:
        """Yields each position that must be settled first."""
        game, wins, key, stuck = self._game, self._wins, self._key, True
        spot_check_symmetry(game, position, len(wins), budget := self._budget)
        budget.spend(_STEPS_A_POSITION)
        for option in self._price.options(position, budget.spend, budget.steps_left < math.inf):
            if budget.due:
                budget.report("Searching", len(wins))
            budget.spend(_STEPS_A_MOVE + self._price.move)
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
