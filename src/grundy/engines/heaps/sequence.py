"""A code's nim-sequence, extended on demand by the method that suits it."""

import copy
import math
from collections.abc import Callable
from typing import Protocol

from grundy.engines.arrays import Array
from grundy.engines.compiled import machine
from grundy.engines.compiled.machine import UnsuitableError
from grundy.engines.heaps import octal, subtraction
from grundy.engines.heaps.checkpoint import Checkpoint
from grundy.engines.heaps.column import Column
from grundy.engines.heaps.general import General
from grundy.engines.heaps.space import Space, Tally
from grundy.engines.heaps.spanned import Coins
from grundy.engines.native import Routine
from grundy.model.code import Code, Squares
from grundy.model.turning import Spanned
from grundy.runtime.budget import Budget

_GLANCE = 2e4
"""Steps in Python before a kernel is looked for, and between two such looks."""
_STRETCH_SHARE, _SHORTEST_STRETCH = 4, 64
"""A stretch adds a quarter to the table."""


class HeapEngine(Protocol):
    @property
    def method(self) -> str: ...

    def steps_a_heap(self) -> float:
        """Roughly, from the code and the values so far alone."""

    def advance(self, stop: int, pause: Callable[[], None]) -> None:
        """Settle more heaps, for which there is room. Work that takes long calls `pause`."""


class NimSequence:
    """Under misère play, for a code that never splits, it holds 0 for P and 1 for N.

    Each stretch of heaps is paid for in advance, at the price of the best engine. So the work that
    is counted does not depend on when a kernel takes over.
    """

    def __init__(
        self, code: Code, budget: Budget, misere: bool = False, checkpoint: Checkpoint | None = None
    ) -> None:
        self.code, self.misere, self.budget, self.checkpoint = code, misere, budget, checkpoint
        self.column = Column(budget)
        if checkpoint:
            checkpoint.load(self.column)
        self._engine = self._python = self._plain()
        self._kernel = self._compiled()
        self._patience: float | None = _GLANCE if self._kernel else None
        """The steps in Python after which a kernel is worth its wait; None once that is decided."""
        self._in_python = self._price = self._python_price = 0.0
        self._paid = self.column.size
        self.notes: list[str] = []
        self.goal: int | None = None
        """How many heaps progress is measured against."""

    @property
    def values(self) -> Array:
        return self.column.values

    @property
    def method(self) -> str:
        return self._engine.method

    def _plain(self) -> HeapEngine:
        if isinstance(self.code, Spanned):
            return Coins(self.code.turning, self.column, self.budget)
        if subtraction.fits_runs(self.code):
            return subtraction.Runs(self.code, self.column, self.misere)
        return General(self.code, self.column, self.budget, self.misere)

    def _compiled(self) -> HeapEngine | None:
        code = self.code
        if isinstance(self._python, subtraction.Runs):
            fits = subtraction.fits_planes(code) and not self.misere
            return subtraction.Planes(code, self.column, self.budget) if fits else None
        return octal.Octal(code, self.column, self.budget) if octal.first_heap(code) else None

    def _kernel_fits(self) -> bool:
        planes = isinstance(self._kernel, subtraction.Planes)
        first = subtraction.FIRST_HEAP if planes else octal.first_heap(self.code) or 0
        most = subtraction.MOST_BOUND if planes else octal.MOST_BOUND
        return self.column.size >= first and self.column.bound <= most

    def save(self) -> None:
        if self.checkpoint:
            self.checkpoint.save(self.column)

    def extend(self, stop: int) -> None:
        """Settle the heaps below `stop`."""
        column = self.column
        while column.size < stop:
            self.pause()
            if column.size >= self._paid:
                self._pay()
            step, before = min(stop, self._paid), column.size
            if self._patience is not None:
                step = min(step, before + 1 + int(_GLANCE / self._python_price))
            column.reserve(step)
            try:
                self._engine.advance(step, self.pause)
                if self._engine is self._kernel and not self._kernel_fits():
                    raise UnsuitableError("the values are too large for the kernel")
            except UnsuitableError as error:
                self.notes.append(f"Not compiled: {error}.")
                self._engine, self._patience = self._plain(), None
            self._in_python += (column.size - before) * self._python_price
            if self._patience is not None and self._in_python > self._patience:
                self._consider_kernel()

    def _pay(self) -> None:
        size = self.column.size
        self._price = self._python_price = self._python.steps_a_heap()
        if self._kernel and self._kernel_fits():
            self._price = min(self._price, self._kernel.steps_a_heap())
        heaps = size // _STRETCH_SHARE + _SHORTEST_STRETCH
        self.budget.spend(heaps * self._price)
        self._paid = size + heaps

    def steps_to(self, stop: int) -> float:
        """Roughly. Unless the price has stopped rising, it grows with the heaps."""
        size = max(self.column.size, 1)
        sparse = isinstance(self._kernel, octal.Octal) and self._kernel.has_space()
        steady = self.code.most_parts < 2 or sparse
        heaps, power = min(stop, 10**30), 0.5 if isinstance(self.code, Squares) else 1.0 - steady
        return max(heaps - size, 0) * self._price * math.pow(heaps / size, power) / (1 + power)

    def _consider_kernel(self) -> None:
        name = "propose" if isinstance(self._kernel, subtraction.Planes) else "quadratic"
        # These kernels serve every game, so they are worth compiling sooner than others.
        self._patience = machine.start_up_steps(Routine(name, self.column.cells.itemsize)) / 3
        if self._in_python < self._patience:
            return
        if self._kernel and self._price < self._python_price and self._kernel_fits():
            self._engine, self._patience = self._kernel, None
        else:
            self._patience = self._in_python + _GLANCE

    def pause(self) -> None:
        self.budget.check()
        if self.checkpoint:
            self.checkpoint.save_if_due(self.column)
        failed = self.checkpoint and self.checkpoint.failure
        stage = "Computing heaps" + " (the checkpoint cannot be saved)" * bool(failed)
        self.budget.report(stage, self.column.size, self.goal, "heap")

    def rare(self, stop: int) -> tuple[Space, int, int | None]:
        """Among the heaps from 1 to below `stop`: the best space, its rare heaps, and the last."""
        sparse = self._engine.sparse if isinstance(self._engine, octal.Octal) else None
        if sparse and stop == self.column.size:
            space, heaps = sparse.space, sparse.rare
            return space, len(heaps), int(heaps[-1]) if len(heaps) else None
        first = copy.copy(self.column)
        first.size = stop
        space, count = Tally(self.code, first).best()
        return space, count, space.last_rare(first)
