"""The decorator for the helpers of Numba's kernels."""

from collections.abc import Callable
from typing import Any

from numba import njit


def inline(function: Callable[..., Any]) -> Callable[..., Any]:
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    inlined: Callable[..., Any] = njit(function, error_model="numpy", forceinline=True, **options)
    return inlined
