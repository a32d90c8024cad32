"""Nim-products of integers and of NumPy arrays."""

import contextlib
import itertools
from functools import cache
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from grundy.engines.arrays import Array
from grundy.engines.compiled import machine
from grundy.engines.compiled.machine import UnsuitableError
from grundy.engines.native import Routine
from grundy.errors import InputError
from grundy.nimbers.field import natural, product
from grundy.nimbers.span import Basis
from grundy.runtime.budget import Budget

_PIECE = 1 << 14  # Its temporary arrays stay in the cache.
_PORTABLE_STEPS = 0.15
"""What a product costs without the kernel."""


@overload
def nim_product(a: NDArray[Any], b: NDArray[Any] | int) -> NDArray[np.uint64]: ...
@overload
def nim_product(a: int, b: NDArray[Any]) -> NDArray[np.uint64]: ...
@overload
def nim_product(a: int, b: int) -> int: ...
def nim_product(a: Any, b: Any) -> Any:
    """Of two integers of any size; or item by item, for arrays of integers below 2**64."""
    if all(isinstance(x, SupportsIndex) and not getattr(x, "ndim", 0) for x in (a, b)):
        return product(natural(a), natural(b))
    try:
        both = np.broadcast_arrays(_unsigned(a), _unsigned(b))
    except ValueError:
        raise InputError(f"The shapes {np.shape(a)} and {np.shape(b)} do not fit.") from None
    left, right = (np.ascontiguousarray(x).ravel() for x in both)
    out, kernel = np.empty(len(left), np.uint64), Routine("multiply")
    if len(left) > 1000 and machine.has_carryless():
        with contextlib.suppress(UnsuitableError):
            if len(left) * _PORTABLE_STEPS * 4 > machine.start_up_steps(kernel) / 8:
                kernel.load(Budget())(left, right, out, len(out), *_bases())
                return out.reshape(both[0].shape)
    for first in range(0, len(out), _PIECE):
        piece = slice(first, first + _PIECE)
        out[piece] = _by_halves(left[piece], right[piece], 64)
    return out.reshape(both[0].shape)


def _unsigned(values: Any) -> Array:
    # NumPy would read a list with a number from 2**63 on as floats.
    array = values if isinstance(values, np.ndarray) else np.array(values, object)
    if array.dtype == object:
        fits = all(natural(item) >> 64 == 0 for item in array.flat)
    else:
        fits = array.dtype.kind in "ub" or (array.dtype.kind == "i" and array.min(initial=0) >= 0)
    if not fits:
        raise InputError("An array of nimbers holds whole numbers from 0 to 2**64 - 1.")
    return array.astype(np.uint64, copy=False)


def _spanned(images: list[int]) -> Array:
    """The table of a linear map, from the images of the bits."""
    table = np.zeros(1, np.uint64)
    for image in images:
        table = np.concatenate([table, table ^ np.uint64(image)])
    return table


@cache
def _bytes() -> Array:
    rows = [_spanned([product(1 << i, 1 << j) for j in range(8)]) for i in range(8)]
    table = np.zeros((1, 256), np.uint64)
    for row in rows:
        table = np.concatenate([table, table ^ row])
    return table.ravel()


def _by_halves(a: Any, b: Any, width: int) -> Any:
    """Karatsuba's method, down to a table of bytes. It runs on any processor."""
    if width == 8:
        return _bytes().take((a << 8 | b).view(np.int64))
    half = width // 2
    a1, a0, b1, b0 = a >> half, a & (1 << half) - 1, b >> half, b & (1 << half) - 1
    low = _by_halves(a0, b0, half)
    high = _by_halves(a0 ^ a1, b0 ^ b1, half) ^ low
    return high << half | low ^ _times_top(_by_halves(a1, b1, half), half)


@cache
def _tops(width: int) -> list[Array]:
    images = [product(1 << bit, 1 << (width - 1)) for bit in range(width)]
    return [_spanned(images[first : first + 8]) for first in range(0, width, 8)]


def _times_top(a: Array, width: int) -> Any:
    parts = (table.take((a >> 8 * k & 255).view(np.int64)) for k, table in enumerate(_tops(width)))
    return np.bitwise_xor.reduce([*parts])


@cache
def _bases() -> tuple[Array, Array]:
    """Tables to and from polynomials in 2**32, whose powers span the field of 64 bits."""
    powers = [*itertools.accumulate([1 << 32] * 127, product, initial=1)]
    span = Basis(powers[:64])
    images = [span.solve(1 << bit) or 0 for bit in range(64)]
    tables = ([_spanned(x[i : i + 8]) for i in range(0, len(x), 8)] for x in (images, powers))
    into, back = map(np.concatenate, tables)
    return into, back
