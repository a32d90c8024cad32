"""The field of nimbers. Those below 2**w, for w a power of two, are a field of their own.

With F = 2**(w/2), each is a * F + b for smaller a and b, and F * F = F + F/2.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import cache, total_ordering
from typing import SupportsIndex

from grundy.errors import InputError
from grundy.words import digits, show


def width_of(*values: int) -> int:
    """Of the least field that holds them all."""
    return 1 << max(max(values).bit_length() - 1, 0).bit_length()


def _by_halves(a: int, b: int, width: int, times: Callable[[int, int, int], int]) -> int:
    half = width // 2
    (a1, a0), (b1, b0) = divmod(a, 1 << half), divmod(b, 1 << half)
    low = times(a0, b0, half)
    high = times(a0 ^ a1, b0 ^ b1, half) ^ low
    return high << half | low ^ times(times(a1, b1, half), 1 << (half - 1), half)


@cache
def _small(a: int, b: int, width: int) -> int:
    return a * b if min(a, b) < 2 else _by_halves(a, b, width, _small)


def _product(a: int, b: int, width: int) -> int:
    if a < 2 or b < 2:
        return a * b
    return _small(a, b, width) if width <= 8 else _by_halves(a, b, width, _product)


def product(a: int, b: int) -> int:
    return _product(a, b, width_of(a, b))


def inverse(a: int) -> int:
    """By the conjugate, whose product with a lies in the field of half the width."""
    if a < 2:
        return 1 // a
    conjugate = a ^ a >> width_of(a) // 2
    return product(conjugate, inverse(product(a, conjugate)))


def square_root(a: int) -> int:
    if a < 2:
        return a
    half = width_of(a) // 2
    high, low = divmod(a, 1 << half)
    return square_root(high) << half | square_root(product(high, 1 << (half - 1)) ^ low)


def power(a: int, exponent: int) -> int:
    if not a:
        return int(not exponent)
    result = 1
    for bit in f"{exponent % ((1 << width_of(a)) - 1):b}":
        result = product(product(result, result), a if bit == "1" else 1)
    return result


def natural(value: SupportsIndex) -> int:
    try:
        if (number := operator.index(value)) >= 0:
            return number
    except TypeError:
        pass
    raise InputError(f"A nimber is a whole number from 0 on, not {show(value, 40)}.")


class ZeroNimberError(InputError, ZeroDivisionError):
    """Either class catches it."""


def _operator(function: Callable[[int, int], int]) -> Callable[[Nimber, Nimber | int], Nimber]:
    def apply(nimber: Nimber, other: Nimber | int) -> Nimber:
        if not isinstance(other, SupportsIndex) or getattr(other, "shape", None):
            return NotImplemented  # type: ignore[no-any-return]
        return Nimber(function(nimber.value, natural(other)))

    return apply


@total_ordering
class Nimber:
    """The value of a Nim heap, as an element of a field. An `int` beside one is a nimber too."""

    __slots__ = ("_value",)

    def __init__(self, value: SupportsIndex = 0) -> None:
        self._value = natural(value)

    @property
    def value(self) -> int:
        return self._value

    def __index__(self) -> int:
        return self._value

    def __bool__(self) -> bool:
        return bool(self._value)

    def __str__(self) -> str:
        return f"*{digits(self._value)}"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __repr__(self) -> str:
        return f"Nimber({digits(self._value)})"

    def __hash__(self) -> int:
        return hash(self._value)

    def __eq__(self, other: object) -> bool:
        return self._value == (other._value if isinstance(other, Nimber) else other)

    def __lt__(self, other: Nimber | int) -> bool:
        return self._value < (other._value if isinstance(other, Nimber) else other)

    def __neg__(self) -> Nimber:
        return self

    __pos__ = __neg__
    __add__ = __radd__ = __sub__ = __rsub__ = _operator(operator.xor)
    __xor__ = __rxor__ = __add__
    __mul__ = __rmul__ = _operator(product)
    __truediv__ = _operator(lambda a, b: product(a, Nimber(b).inverse().value))
    __rtruediv__ = _operator(lambda a, b: product(b, Nimber(a).inverse().value))

    def __pow__(self, exponent: int) -> Nimber:
        """The exponent is an ordinary integer."""
        if not isinstance(exponent, int):
            return NotImplemented
        base = self.inverse() if exponent < 0 else self
        return Nimber(power(base._value, abs(exponent)))

    def inverse(self) -> Nimber:
        if not self._value:
            raise ZeroNimberError("Cannot divide by zero: the nimber 0 has no inverse.")
        return Nimber(inverse(self._value))

    def sqrt(self) -> Nimber:
        """Each nimber has exactly one."""
        return Nimber(square_root(self._value))
