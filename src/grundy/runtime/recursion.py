"""Recursion on a stack of generators, which may go deeper than Python's own."""

from collections.abc import Callable, Container, Iterator
from typing import TypeVar

T = TypeVar("T")


def work_out(start: T, known: Container[T], settle: Callable[[T], Iterator[T]]) -> None:
    """`settle` puts one state into `known`, and yields each other that must be there first."""
    stack = [] if start in known else [settle(start)]
    while stack:
        if (needed := next(stack[-1], None)) is None:
            stack.pop()
        else:
            stack.append(settle(needed))
