"""Finite commutative monoids with a P-portion, and their presentations."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grundy.engines.arrays import Array
from grundy.misere.diagrams import MAX_ORDER, QuotientTooLargeError
from grundy.model.signature import letters

Word = tuple[int, ...]
"""Generators by their places, ascending and with repeats."""


def least_words(one: int, count: int, times: Callable[[int, int], int]) -> dict[int, Word]:
    """All that `count` generators make, each by its least word. Later generators weigh more."""
    words: dict[int, Word] = {one: ()}
    for generator in range(count):
        for element in (found := [*words]):
            if (product := times(element, generator)) not in words:
                words[product] = (*words[element], generator)
                found.append(product)
                if len(found) > MAX_ORDER:
                    raise QuotientTooLargeError
    return words


@dataclass(frozen=True, eq=False)
class Monoid:
    """Its elements are numbers, and 0 is the identity."""

    table: Array
    p_portion: Array
    """A flag for each element."""

    @staticmethod
    def generated(
        words: dict[int, Word], times: Callable[[int, int], int], lost: Callable[[int], bool]
    ) -> Monoid:
        """From `least_words`, in whose order the elements are numbered."""
        numbers = {element: number for number, element in enumerate(words)}
        by_word = {word: number for number, word in enumerate(words.values())}
        actions = {
            generator: np.array([numbers[times(element, generator)] for element in words])
            for generator in {word[-1] for word in by_word if word}
        }
        table = np.empty((len(words), len(words)), np.uint16)
        for word, number in by_word.items():
            table[number] = (
                actions[word[-1]][table[by_word[word[:-1]]]] if word else range(len(words))
            )
        return Monoid(table, np.array([*map(lost, words)]))

    @property
    def order(self) -> int:
        return len(self.table)

    def times(self, x: int, y: int) -> int:
        return int(self.table[x, y])

    def products(self, xs: Array, ys: Array) -> Array:
        return np.asarray(self.table[xs, ys])

    def lost(self, x: int) -> bool:
        return bool(self.p_portion[x])

    def losses(self, xs: Array) -> Array:
        return np.asarray(self.p_portion[xs])

    def name(self, x: int) -> str:
        return self.presentation.names[x]

    def words(self, generators: Sequence[int]) -> dict[int, Word]:
        rows = [self.table[x].tolist() for x in generators]
        return least_words(0, len(rows), lambda x, generator: rows[generator][x])

    def generators(self, elements: Iterable[int]) -> list[int]:
        """Some of these that make all the others, and of which none can be spared."""
        chosen, made = list[int](), {0}
        for element in elements:
            if element not in made:
                chosen.append(element)
                made = {*self.words(chosen)}
        for element in chosen[:-1]:
            if element in self.words(others := [x for x in chosen if x != element]):
                chosen = others
        return chosen

    @cached_property
    def presentation(self) -> Presentation:
        return Presentation(self)


class Presentation:
    """Its relations rewrite every word to the least one for its element, in any order."""

    def __init__(self, monoid: Monoid) -> None:
        self._monoid, self._elements = monoid, monoid.generators(range(monoid.order))
        self.generators = letters(len(self._elements))
        self._words = monoid.words(self._elements)
        self.names = {element: self._text(word) for element, word in self._words.items()}

    def _text(self, word: Word) -> str:
        powers = ((self.generators[g], len([*run])) for g, run in itertools.groupby(word))
        joint = " " * (len(self.generators) > 26)
        return joint.join(name + f"^{power}" * (power > 1) for name, power in powers) or "1"

    def relations(self) -> Iterator[tuple[str, str]]:
        least, found = {*self._words.values()}, {}
        for element, word in self._words.items():
            for generator in range(word[-1] if word else 0, len(self._elements)):
                longer = (*word, generator)
                factors = (longer[:i] + longer[i + 1 :] for i in range(len(word)))
                if longer not in least and all(factor in least for factor in factors):
                    found[longer] = self._monoid.times(element, self._elements[generator])
        for word in sorted(found, key=lambda word: word[::-1]):
            yield self._text(word), self.names[found[word]]
