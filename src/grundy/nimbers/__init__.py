"""The arithmetic of nim-values."""

from collections.abc import Container, Iterable


def mex(values: Container[int]) -> int:
    """The minimum excludant: the least non-negative integer that is not among the values."""
    value = 0
    while value in values:
        value += 1
    return value


def nim_sum(values: Iterable[int]) -> int:
    """Binary addition without carries."""
    total = 0
    for value in values:
        total ^= value
    return total
