"""Take-and-break codes: how many tokens a move takes, and how it splits the rest."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from grundy.words import cut

ANY, DISTINCT, UNEQUAL, EQUAL = "", "!", "?", "="
"""What is asked of the parts: nothing, no two equal, not all equal, or all equal."""
NUMERALS = "0123456789ABCDEFGHIJKLMNOPQRSTUV"
_LONGEST_WRITTEN = 60


class Way(NamedTuple):
    """Leave this many heaps, none of them empty."""

    count: int  # type: ignore[assignment]
    rule: str = ANY
    more: bool = False
    """Whether any larger number will do too."""

    def counts(self, tokens: int) -> range:
        """How many parts there can be in a split of this many tokens."""
        most = (math.isqrt(8 * tokens + 1) - 1) // 2 if self.rule == DISTINCT else tokens
        return range(self.count, (most if self.more else min(most, self.count)) + 1)

    def splits(self, tokens: int) -> Iterator[tuple[int, ...]]:
        """Each split once, with its parts ascending."""
        for count in self.counts(tokens):
            if self.rule == EQUAL:
                yield from [(tokens // count,) * count] * (tokens % count == 0)
            else:
                found = _ascending(tokens, count, 1, int(self.rule == DISTINCT))
                yield from (p for p in found if self.rule != UNEQUAL or p[0] < p[-1])


def _ascending(tokens: int, count: int, least: int, gap: int) -> Iterator[tuple[int, ...]]:
    if count < 2:
        yield from [(tokens,) * count] * (tokens >= least if count else not tokens)
        return
    for first in range(least, (tokens - gap * count * (count - 1) // 2) // count + 1):
        for rest in _ascending(tokens - first, count - 1, first + gap, gap):
            yield (first, *rest)


Digit = tuple[Way, ...]
"""The ways to leave what one take does not remove, by ascending count."""


def digit_of(ways: Iterable[Way]) -> Digit:
    """The one spelling of these ways, of which only the last may have `more`."""
    found = []
    for count, rule, more in sorted(ways):
        while more and count < 2:
            found.append(Way(count))
            count += 1
        if count < 2:
            rule = ANY
        elif (count, rule, more) == (2, UNEQUAL, False):
            rule = DISTINCT
        found.append(Way(count, rule, more))
    return tuple(found)


def numeral(number: int, rule: str = ANY) -> Digit:
    """The digit whose bit k allows k parts."""
    return digit_of(Way(k, rule) for k in range(number.bit_length()) if number >> k & 1)


TAKE = numeral(3)
"""The digit of a subtraction game."""


def digit_text(digit: Digit) -> str:
    rules = {way.rule for way in digit if way.count > 1}
    number = sum(1 << way.count for way in digit)
    if len(rules) < 2 and number < len(NUMERALS) and not any(way.more for way in digit):
        return NUMERALS[number] + "".join(rules)
    return "{" + ",".join(f"{way.count}{way.rule}{'+' * way.more}" for way in digit) + "}"


@dataclass(frozen=True)
class Code:
    """No move leaves a heap as large as the one that it came from, and heap 0 has no move."""

    digits: tuple[tuple[int, Digit], ...]
    """Each take before the tail whose digit is not 0, ascending. A negative take adds tokens."""
    tail: tuple[Digit, ...] = ()
    """Digits that repeat for ever."""
    tail_start: int = 0

    @staticmethod
    def of(digits: Mapping[int, Digit], tail: Iterable[Digit] = (), start: int = 0) -> Code:
        """The one spelling of a code, with the shortest and earliest tail."""
        cycle, listed = tuple(tail), dict(digits)
        if not any(cycle):
            cycle, start = (), 0
        sizes = (k for k in range(1, len(cycle)) if cycle == cycle[k:] + cycle[:k])
        cycle = cycle[: next(sizes, len(cycle))]
        while start > 1 and listed.get(start - 1, ()) == cycle[-1]:
            listed.pop(start := start - 1, None)
            cycle = cycle[-1:] + cycle[:-1]
        return Code(tuple(sorted(pair for pair in listed.items() if pair[1])), cycle, start)

    def __str__(self) -> str:
        if self.largest_take > _LONGEST_WRITTEN:
            takes = ", ".join(f"{t}: {digit_text(d)}" for t, d in self.digits[:_LONGEST_WRITTEN])
            tail = f", then [{''.join(map(digit_text, self.tail))}]" * bool(self.tail)
            return f"with the digits {cut(takes, _LONGEST_WRITTEN)}{tail}"
        before = "".join(digit_text(self.digit(take)) for take in range(-self.most_added, 1))
        after = "".join(digit_text(self.digit(take)) for take in range(1, self.largest_take + 1))
        tail = f"[{''.join(map(digit_text, self.tail))}]" if self.tail else ""
        return f"{before}.{after + tail or 0}"

    @property
    def endless(self) -> bool:
        """Whether takes have no upper bound."""
        return bool(self.tail)

    @property
    def largest_take(self) -> int:
        """Before the tail, if there is one."""
        return max(self.tail_start - 1, self.digits[-1][0] if self.digits else 0, 0)

    @property
    def most_added(self) -> int:
        return max(-self.digits[0][0], 0) if self.digits else 0

    def digit(self, take: int) -> Digit:
        if self.tail and take >= self.tail_start:
            return self.tail[(take - self.tail_start) % len(self.tail)]
        return self._by_take.get(take, ())

    @cached_property
    def _by_take(self) -> dict[int, Digit]:
        return dict(self.digits)

    @cached_property
    def ways(self) -> frozenset[Way]:
        distinct = {digit for _, digit in self.digits}.union(self.tail)
        return frozenset(way for digit in distinct for way in digit)

    @cached_property
    def most_parts(self) -> float:
        return max((math.inf if way.more else way.count for way in self.ways), default=0)

    def takes(self, heap: int) -> Iterator[tuple[int, Digit]]:
        """The takes that a heap is large enough for, ascending, with their digits."""
        if heap > 0:
            yield from itertools.takewhile(lambda pair: pair[0] <= heap, self.digits)
            repeating = zip(range(self.tail_start, heap + 1), itertools.cycle(self.tail))
            yield from (pair for pair in repeating if pair[1])

    def allows(self, heap: int, parts: Sequence[int]) -> bool:
        """Whether a move leaves just these heaps, none of them empty."""
        kinds = len(set(parts))
        fits = {ANY: True, DISTINCT: kinds == len(parts), UNEQUAL: kinds > 1, EQUAL: kinds < 2}
        return heap > 0 and any(
            fits[way.rule] and (len(parts) == way.count or (way.more and len(parts) > way.count))
            for way in self.digit(heap - sum(parts))
        )

    def moves(self, heap: int) -> Iterator[tuple[int, ...]]:
        """The heaps that each move leaves."""
        for take, digit in self.takes(heap):
            for way in digit:
                yield from way.splits(heap - take)


@dataclass(frozen=True)
class Squares(Code):
    """Subtract a square, whose digits neither end nor repeat."""

    digits: tuple[tuple[int, Digit], ...] = ((1, TAKE),)

    def __str__(self) -> str:
        return "0.3003000030000003..."

    @property
    def endless(self) -> bool:
        return True

    def allows(self, heap: int, parts: Sequence[int]) -> bool:
        take = heap - sum(parts)
        return len(parts) < 2 and take > 0 and math.isqrt(take) ** 2 == take

    def takes(self, heap: int) -> Iterator[tuple[int, Digit]]:
        return ((root * root, TAKE) for root in range(1, math.isqrt(max(heap, 0)) + 1))
