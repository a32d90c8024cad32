"""Calling the kernels, each of which is compiled once for a width of table."""

from __future__ import annotations

import contextlib
import ctypes
import hashlib
import importlib
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.compiled import machine
from grundy.engines.compiled.machine import UnsuitableError
from grundy.errors import MemoryLimitError
from grundy.runtime.budget import Budget

Call = Callable[..., int]

_PASSES_A_STEP = 4
"""Of a loop in Python."""


@cache
def _digest(routine: Routine) -> str:
    here = Path(__file__).parent
    files = [
        *sorted(here.glob("*/layout.py")),
        *sorted(here.glob("loops/*.py")),
        here / "native.py",
        *sorted(here.glob("kernels/*.py")),
    ]
    return hashlib.sha256(
        b"".join([repr(routine).encode(), *map(Path.read_bytes, files)])
    ).hexdigest()


@dataclass(frozen=True)
class Routine:
    """The function in `kernels/` that has its module's name."""

    name: str
    cell_bytes: int = 1
    _folder: ClassVar[str] = "kernels"
    by_numba: ClassVar[bool] = True

    @property
    def digest(self) -> str:
        return _digest(self)

    def _function(self) -> Any:
        module = importlib.import_module(f"grundy.engines.{self._folder}.{self.name}")
        return getattr(module, self.name)

    def build(self) -> tuple[str, str]:
        from numba import cfunc, types

        function = self._function()
        items = {"Cells": types.Integer(f"uint{8 * self.cell_bytes}"), "Bytes": types.uint8}
        items["Words"] = types.int64
        kinds = [
            types.int64 if p.annotation == "int" else types.CPointer(items[p.annotation])
            for p in inspect.signature(function).parameters.values()
        ]
        compiled = cfunc(types.int64(*kinds), error_model="numpy")(function)
        return compiled.inspect_llvm(), compiled.native_name

    def require(self, budget: Budget) -> Call:
        """As `load`, for work that has no slower way."""
        try:
            return self.load(budget)
        except UnsuitableError as error:
            raise MemoryLimitError(f"This needs a kernel, but {error}.") from None

    def load(self, budget: Budget) -> Call:
        """A function of integers and arrays. It lets other threads run."""
        kernel = machine.load(self, budget)

        def call(*arguments: int | Array) -> int:
            words = [a if isinstance(a, int) else a.ctypes.data for a in arguments]
            return int(_prototype(len(words))(kernel.address)(*words))

        return call


class Loop(Routine):
    """One in `loops/`, which is plain Python too."""

    _folder = "loops"

    def ready(self, budget: Budget, passes: int) -> Call:
        """Compiled, if so many passes are worth the wait."""
        if passes > machine.start_up_steps(self) * _PASSES_A_STEP:
            with contextlib.suppress(UnsuitableError):
                return self.load(budget)
        function = self._function()
        return lambda *given: function(*(a if isinstance(a, int) else a.data for a in given))


def zeros(count: int, length: int) -> list[Array]:
    return [np.zeros(length, np.int64) for _ in range(count)]


@cache
def _prototype(count: int) -> Any:
    return ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * count)
