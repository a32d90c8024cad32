"""A row of coins whose moves have a bounded span, as a nim-sequence."""

from collections.abc import Callable

from grundy.engines.coins.reach import Coded, mex_of
from grundy.engines.heaps.column import Column
from grundy.errors import MemoryLimitError
from grundy.model.turning import Turning
from grundy.runtime.budget import Budget

_STEPS_A_COIN = 60
"""For a short span."""


class Coins:
    method = "nim-sums of the coins to the left"

    def __init__(self, turning: Turning, column: Column, budget: Budget) -> None:
        self._column, self._reach = column, Coded(turning, lambda n: column.cells.item(n), budget)

    def steps_a_heap(self) -> float:
        return _STEPS_A_COIN

    def advance(self, stop: int, pause: Callable[[], None]) -> None:
        coin = self._column.size
        value = mex_of(self._reach.sets(coin)) if coin else 0
        if value >> 62:
            raise MemoryLimitError(f"The value of coin {coin} is too large for a table.")
        self._column.put(value)
