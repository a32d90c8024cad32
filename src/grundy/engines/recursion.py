"""Recursion on a stack of our own, so that its depth is limited only by memory."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")

Call = Generator["Call[T]", T, T]
"""A function call that yields the calls it depends on, and is sent their results."""


def run(call: "Call[T]") -> T:
    stack = [call]
    result = None
    while True:
        try:
            stack.append(stack[-1].send(result))  # type: ignore[arg-type]
            result = None
        except StopIteration as returned:
            stack.pop()
            result = returned.value
            if not stack:
                return result  # type: ignore[no-any-return]
