"""Ways of writing whole numbers, in which the weights of the places follow a recurrence.

Base k has the recurrence (k,), Zeckendorf's numeration (1, 1), and Tribonacci's (1, 1, 1). As the
coefficients never rise, the weights grow like the powers of a Pisot number (Brauer, 1951), and so
automata can add (Frougny, *Representations of numbers and finite automata*, 1992).
"""

import functools
import itertools
import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

Prefix = tuple[int, ...]
"""The value of some digits, and their values with one more zero after them each time."""
_NAMES = {(1, 1): "Zeckendorf", (2, 1): "Pell", (1, 1, 1): "Tribonacci"}


@dataclass(frozen=True)
class Numeration:
    """Digits are read from the most significant one, after any number of zeros."""

    recurrence: tuple[int, ...]
    """Each weight is the sum of those before it, the nearest first, times these."""

    def __post_init__(self) -> None:
        falling = all(map(operator.ge, self.recurrence, (*self.recurrence[1:], 1)))
        if not falling or sum(self.recurrence) < 2:
            raise ValueError("a numeration needs coefficients from 1 on that never rise")

    def __str__(self) -> str:
        if self.positional:
            return f"base {self.base}"
        if name := _NAMES.get(self.recurrence):
            return f"{name} numeration"
        return f"the numeration {', '.join(map(str, itertools.islice(self.weights(), 4)))}, ..."

    @property
    def positional(self) -> bool:
        return len(self.recurrence) == 1

    @property
    def base(self) -> int:
        """How many digits there are."""
        return self.recurrence[0] + (not self.positional)

    @property
    def zero(self) -> Prefix:
        return (0,) * len(self.recurrence)

    def follow(self, state: int, digit: int) -> int | None:
        """Parry's automaton of the words that write numbers. It starts in state 0."""
        following = (state + 1) % len(self.recurrence)
        most = self.recurrence[state] - (not following)
        return 0 if digit < most else following if digit == most else None

    def ends(self, state: int) -> bool:
        """With (a, 1), the last digit is below a. That is Ostrowski's system: 1, a, a*a + 1, ..."""
        return not state or self.recurrence[0] == 1 or self.recurrence[1:] != (1,)

    def completions(self) -> Iterator[tuple[int, ...]]:
        """For each length, how many words of it lead from each state to an end."""
        states = range(len(self.recurrence))
        rows = [[self.follow(state, digit) for digit in range(self.base)] for state in states]
        counts = tuple(int(self.ends(state)) for state in states)
        while True:
            yield counts
            counts = tuple(sum(counts[x] for x in row if x is not None) for row in rows)

    @functools.cached_property
    def one(self) -> Prefix:
        """The first weights."""
        if self.positional:
            return (1,)
        return tuple(row[0] for row in itertools.islice(self.completions(), len(self.recurrence)))

    def weights(self) -> Iterator[int]:
        weight = self.one
        while True:
            yield weight[0]
            weight = self.push(weight, 0)

    @functools.cached_property
    def growth(self) -> float:
        a, b = itertools.islice(self.weights(), 30, 32)
        return b / a

    def push(self, so_far: Prefix, digit: int) -> Prefix:
        """With a digit appended. The digit may be any integer."""
        shifted = (*so_far[1:], sum(map(operator.mul, self.recurrence, reversed(so_far))))
        return tuple([x + digit * weight for x, weight in zip(shifted, self.one, strict=True)])

    def read(self, word: Iterable[int]) -> int:
        return sum(map(operator.mul, reversed([*word]), self.weights()))

    def write(self, number: int) -> list[int]:
        """The digits, with no leading zero."""
        word = []
        for weight in reversed([*itertools.takewhile(number.__ge__, self.weights())]):
            digit, number = divmod(number, weight)
            word.append(digit)
        return word


BINARY, ZECKENDORF = Numeration((2,)), Numeration((1, 1))
