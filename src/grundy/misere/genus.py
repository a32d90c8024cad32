"""Conway's genus, by a search of every sum that a position leads to."""

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grundy.misere.forest import Forest, Sum, total
from grundy.misere.tame import TAME, misere_value, tame_value
from grundy.nimbers import mex
from grundy.runtime.budget import Budget
from grundy.runtime.recursion import work_out
from grundy.words import digits


class Genus(NamedTuple):
    value: int
    """The nim-value in normal play."""
    exponents: tuple[int, ...]
    """The misère nim-values beside 0, 1, 2, ... Nim heaps of 2. The last two repeat for ever."""
    tame: bool

    def __str__(self) -> str:
        shown = [*map(digits, self.exponents)]
        long = max(self.exponents) > 9
        return f"{digits(self.value)}^" + (f"({' '.join(shown)})" if long else "".join(shown))

    def exponent(self, place: int) -> int:
        last = len(self.exponents) - 1
        return self.exponents[place if place <= last else last - (place - last) % 2]

    @property
    def kind(self) -> int | None:
        """The Nim position with this symbol, if there is one."""
        kind = 2 * self.value + (self.exponents[0] == self.value)
        return kind if (kind & 1 or kind < 4) and of_kind(kind)[:2] == self[:2] else None


def shortest(exponents: Sequence[int]) -> tuple[int, ...]:
    trimmed = [*exponents]
    while len(trimmed) > 2 and trimmed[-1] == trimmed[-3]:
        trimmed.pop()
    return tuple(trimmed)


@functools.lru_cache(4096)
def of_kind(kind: int) -> Genus:
    value = kind >> 1
    return Genus(value, shortest([misere_value(kind), value ^ 2, value]), True)


def _exponents(options: frozenset[Genus]) -> tuple[int, ...]:
    found = [mex({option.exponent(0) for option in options})]
    settled = max(len(option.exponents) for option in options)
    while len(found) <= settled or found[-1] != found[-3]:
        seen = {option.exponent(len(found)) for option in options}
        found.append(mex({*seen, found[-1], found[-1] ^ 1}))  # A heap of 2 goes to 0 or to 1.
    return shortest(found)


class _Known(NamedTuple):
    genus: Genus
    replies: frozenset[int]
    """If it is wild, the Nim positions of its tame options."""


class Genera:
    """After an interruption, it keeps what it knew."""

    def __init__(self, forest: Forest, budget: Budget) -> None:
        self._forest, self._budget = forest, budget
        self._entries: dict[Sum, _Known] = {}
        self._by_options: dict[frozenset[_Known], _Known] = {}

    def of(self, nodes: Sum) -> Genus:
        work_out(nodes, self._entries, self._settle)
        return self._entries[nodes].genus

    def kind(self, nodes: Sum) -> int | None:
        """The Nim position of a sum whose nodes are each tame."""
        product = 0
        for node in nodes:
            if (kind := self._forest.kinds[node]) is None:
                known = self._entries.get((node,))
                if not known or not known.genus.tame or (kind := known.genus.kind) is None:
                    return None
            product = TAME.times(product, kind)
        return product

    def _settle(self, state: Sum) -> Iterator[Sum]:
        entries, found = self._entries, set()
        if (kind := self.kind(state)) is not None:
            entries[state] = _Known(of_kind(kind), frozenset())
            return
        for node in set(state):
            self._budget.spend(2 * len(self._forest.options[node]))
            (rest := [*state]).remove(node)
            for option in self._forest.options[node]:
                if (after := total([*rest, *option])) not in entries:
                    yield after
                found.add(entries[after])
        if (options := frozenset(found)) not in self._by_options:
            self._by_options[options] = _entry(options)
        entries[state] = self._by_options[options]


def _entry(options: frozenset[_Known]) -> _Known:
    """A wild option does no harm if it can be answered, in normal and in misère play alike."""
    genera = frozenset(option.genus for option in options)
    kinds = frozenset(kind for genus in genera if genus.tame and (kind := genus.kind) is not None)
    if kinds and (kind := tame_value(kinds)) is not None:
        replies = [option.replies for option in options if not option.genus.tame]
        if all(
            any(x >> 1 == kind >> 1 for x in answers)
            and misere_value(kind) in map(misere_value, answers)
            for answers in replies
        ):
            return _Known(of_kind(kind), frozenset())
    return _Known(Genus(mex({genus.value for genus in genera}), _exponents(genera), False), kinds)
