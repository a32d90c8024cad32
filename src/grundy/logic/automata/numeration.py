"""Ways of writing whole numbers: base k, and Zeckendorf's sums of Fibonacci numbers."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

Pair = tuple[int, int]
"""The value of some digits, and in Zeckendorf numeration their value one place lower."""


@dataclass(frozen=True)
class Numeration:
    """Digits are read from the most significant one, after any number of zeros."""

    base: int
    """How many digits there are."""
    fibonacci: bool = False
    """Whether the places weigh 1, 2, 3, 5, ..., with no two ones side by side."""

    def __str__(self) -> str:
        return "Zeckendorf numeration" if self.fibonacci else f"base {self.base}"

    def push(self, so_far: Pair, digit: int) -> Pair:
        """The value with a digit appended. The digit may be any integer."""
        high, low = so_far
        return (
            (high + low + digit, high + digit) if self.fibonacci else (high * self.base + digit, 0)
        )

    def read(self, word: Iterable[int]) -> int:
        return reduce(self.push, word, (0, 0))[0]

    def write(self, number: int) -> list[int]:
        """The digits, with no leading zero."""
        weights, weight = [], self.push((0, 0), 1)
        while weight[0] <= number:
            weights.append(weight[0])
            weight = self.push(weight, 0)
        word = []
        for place in reversed(weights):
            digit, number = divmod(number, place)
            word.append(digit)
        return word


BINARY = Numeration(2)
ZECKENDORF = Numeration(2, fibonacci=True)
