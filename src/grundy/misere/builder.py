"""A misère quotient, kept up as games are added one by one.

Most games act as some sum of earlier ones, which the verifier shows. Only the others, and the
first few, go into the diagrams, with the rest written as such sums.
"""

import contextlib
import functools
from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np

from grundy.engines.arrays import Array
from grundy.misere.diagrams import Diagrams, Options
from grundy.misere.monoid import Monoid, Word, least_words
from grundy.misere.rows import Moves, Tamer, Values, listed, option_values
from grundy.misere.tame import TAME, WildError
from grundy.misere.verification import Verifier
from grundy.runtime.budget import Budget

_ALWAYS_EXACT = 32  # Early games are the ones that later ones tell apart.
_MOST_REWRITES = 3  # A game that was guessed wrongly so often goes into the diagrams.
_PRODUCTS_A_STEP = 50
"""In making a multiplication table."""


class Stage:
    """A monoid, with values that are verified for all sums of the games so far."""

    def __init__(self, monoid: Monoid, words: list[Word], budget: Budget) -> None:
        self.monoid, self.values, self._budget = monoid, Values(), budget
        self.words = words
        """Each element as a sum of games."""
        self._known: dict[frozenset[int], int] = {frozenset(): 0}

    @functools.cached_property
    def verifier(self) -> Verifier:
        return Verifier(self.monoid, self._budget)

    def value_for(self, options: frozenset[int], candidates: Iterable[int]) -> int | None:
        """At most one element fits a game with such options, as the monoid is reduced."""
        if options not in self._known:
            verifier = self.verifier
            winning = verifier.winning(options)
            gaps = ((x, verifier.gap(x, winning)) for x in candidates)
            fitting = [(x, gap) for x, gap in gaps if gap is not None and not gap & 1]
            fitting.sort(key=lambda pair: (not verifier.is_covered(*pair), pair[1].bit_count()))
            for x, gap in fitting:
                if verifier.is_covered(x, gap) or verifier.admits(x, gap):
                    verifier.assume(x, gap)
                    self._known[options] = x
                    break
        return self._known.get(options)


class Builder:
    """An interrupted `add` leaves the quotient as it was, and may be called again."""

    def __init__(self, budget: Budget) -> None:
        self._budget, self._diagrams = budget, Diagrams(budget)
        self._moves: list[Moves] = [listed([])]
        self._exact: set[int] = set()
        """The games that go into the diagrams."""
        self._words: dict[int, Word] = {0: ()}
        """What each of the others is thought to act as."""
        self._rewrites: Counter[int] = Counter()
        self._tame: Tamer | None = Tamer()
        self._kinds = {0: 0}
        """While all is tame, the element for each Nim position."""
        self.stage = Stage(Monoid(np.zeros((1, 1), np.uint16), np.array([False])), [()], budget)

    @property
    def monoid(self) -> Monoid:
        return self.stage.monoid

    @property
    def values(self) -> Array:
        return self.stage.values.array

    def add(self, moves: Moves) -> None:
        """Its number is the length of `values` before."""
        stage, number = self.stage, self.stage.values.count
        self._moves[number:] = [moves]
        if self._tame:
            with contextlib.suppress(WildError):
                return self._add_tame(self._tame, number)
            self._exact.add(number)
            self._tame = None
        if number not in self._exact:
            options = option_values(stage.monoid, self.values, moves)
            if (value := stage.value_for(options, range(stage.monoid.order))) is not None:
                self._words[number] = stage.words[value]
                return stage.values.append(value)
        self._exact.update({number}, range(1, min(number, _ALWAYS_EXACT)))
        while (better := self._rebuilt()) is None:
            pass
        self.stage = better
        return None

    def _add_tame(self, tamer: Tamer, number: int) -> None:
        """While all games are tame, a theorem gives the monoid: it is that of Nim."""
        if len(tamer.values) == number:
            tamer.add(self._moves[number])
        if (kind := int(tamer.values[number])) in self._kinds:
            self._words[number] = self.stage.words[self._kinds[kind]]
            return self.stage.values.append(self._kinds[kind])
        games = sorted({*self._exact, number})
        kinds = tamer.values[games].tolist()

        def times(x: int, generator: int) -> int:
            return int(TAME.times(x, kinds[generator]))

        words = least_words(0, len(games), times)
        stage = self._stage(words, games, times, TAME.lost)
        numbers = {kind: element for element, kind in enumerate(words)}
        for kind in tamer.values[1:].tolist():
            stage.values.append(numbers[kind])
        self._exact.add(number)
        self._kinds, self.stage = numbers, stage
        return None

    def _stage(
        self,
        words: dict[int, Word],
        games: list[int],
        times: Callable[[int, int], int],
        lost: Callable[[int], bool],
    ) -> Stage:
        self._budget.reserve(2 * len(words) ** 2, "The multiplication table")
        self._budget.spend(len(words) * (len(games) + len(words) / _PRODUCTS_A_STEP))
        sums = [tuple(games[generator] for generator in word) for word in words.values()]
        return Stage(Monoid.generated(words, times, lost), sums, self._budget)

    def _rebuilt(self) -> Stage | None:
        """None if that proved some guess wrong, and mended it."""
        levels: dict[Options, int] = {}
        sums: dict[int, Word] = {}
        """Each game as a sum of levels."""
        games = []
        for number, moves in enumerate(self._moves):
            if number not in self._exact:
                sums[number] = tuple(level for game in self._words[number] for level in sums[game])
                continue
            rows = (row for array in moves() for row in array.tolist())
            options = frozenset(
                tuple(sorted(x for game in row for x in sums[game])) for row in rows
            )
            if options and options not in levels:
                games.append(number)
                levels[options] = len(games)
            sums[number] = (levels[options],) if options else ()
        diagrams = self._diagrams
        root = diagrams.lost([*levels])

        def times(node: int, generator: int) -> int:
            return diagrams.shift(node, generator + 1)

        words = least_words(root, len(levels), times)
        stage = self._stage(words, games, times, diagrams.holds_empty_sum)
        numbers = {node: number for number, node in enumerate(words)}

        def value(word: Word) -> int:
            return numbers[functools.reduce(diagrams.shift, word, root)]

        for options, level in levels.items():
            gap = stage.verifier.gap(value((level,)), stage.verifier.winning(map(value, options)))
            assert gap is not None
            stage.verifier.assume(value((level,)), gap)
        return stage if self._confirm(stage, [value(word) for word in sums.values()]) else None

    def _confirm(self, stage: Stage, guesses: list[int]) -> bool:
        right, made = True, 1
        """So many elements are sums of the games before the one at hand."""
        for number, guess in enumerate(guesses[1:], 1):
            if number in self._exact:
                stage.values.append(guess)
                continue
            while made < len(stage.words) and stage.words[made][-1] < number:
                made += 1
            options = option_values(stage.monoid, stage.values.array, self._moves[number])
            if (value := stage.value_for(options, range(made))) is None:
                self._exact.update([number] * right)
                return False
            if value != guess:
                right, self._words[number] = False, stage.words[value]
                self._rewrites[number] += 1
                self._exact.update([number] * (self._rewrites[number] > _MOST_REWRITES))
            stage.values.append(value)
        return right
