"""What the rules of one question's games have been shown to amount to."""

import functools

from grundy.engines.segments import Segments
from grundy.laws import conditions, segments
from grundy.laws.intervals import intervals
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.arithmetic import linear
from grundy.logic.prover import Prover
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.planning.context import Context
from grundy.shortcuts.sweeps import RayBits, Rays, Sliding, Sweep
from grundy.shortcuts.takes import TakesOracle

_STEPS = 4e6
"""For each proof of a structure. They are small formulas, which mostly take a fortieth."""
_MOST_INTERVALS = 32
"""Of takes. With more, a compiled table is as quick as their sliding counts."""


class Structure:
    def __init__(self, context: Context) -> None:
        self._budget = context.budget
        self.symbolic = functools.cache(self._symbolic)
        self.takes = functools.cache(self._takes)
        self._segments = functools.cache(self._recognised)

    def _symbolic(self, game: Game, width: int) -> SymbolicGame | None:
        game.examine()
        with (budget := self._budget).trying(_STEPS):
            return SymbolicGame.of(game, width, 1, False, budget)
        return None

    def keeps_where(self, game: Game, width: int) -> bool:
        """Whether it is proved that no move leaves the game."""
        if symbolic := self.symbolic(game, width):
            with (budget := self._budget).trying(_STEPS):
                staying = [*conditions.rules_hold(symbolic)][-1]
                return Prover(budget, game.signed, _STEPS / 2).find(staying.violation) is None
        return False

    def _takes(self, game: Game, width: int) -> TakesOracle | None:
        symbolic = None if game.symmetric and width > 1 else self.symbolic(game, width)
        return TakesOracle.of(symbolic, self._budget) if symbolic else None

    def _recognised(self, game: Game, width: int) -> Segments | None:
        if symbolic := self.symbolic(game, width):
            with (budget := self._budget).trying(_STEPS):
                found = segments.recognise(symbolic, Prover(budget, False, _STEPS / 2))
                # A false promise is left to the engines that name it.
                return found if found and (not game.symmetric or found.symmetric) else None
        return None

    def sweep(self, game: Game, width: int, play: Play) -> Sweep | None:
        """Unless `play` is for values, its labels are outcomes."""
        if width > 1:
            found = self._segments(game, width)
            bits = found and play is not Play.VALUES and found.for_bits()
            return (RayBits if bits else Rays)(found, play, self._budget) if found else None
        if not (symbolic := self.symbolic(game, 1)) or not (ranges := intervals(symbolic)):
            return None
        if len(ranges[1]) > _MOST_INTERVALS or all(low is high for _, low, high in ranges[1]):
            return None
        tests = symbolic.domain.args if symbolic.domain.op == "and" else (symbolic.domain,)
        bounds = (linear(test.args[0]) for test in tests if test.op == ">=")
        least = max(
            (-c for factors, c in bounds if factors == {symbolic.position[0]: 1}), default=0
        )
        return Sliding(symbolic, ranges[1], least, play, self._budget) if least < 2**40 else None
