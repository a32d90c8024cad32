"""Laws for words that an automaton decides, where the moves are local rewrites.

The automaton is learnt by Angluin's method. Its question whether the automaton is right is the
proof: a search through a product of automata finds a word at which the induction fails, if any.
"""

import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from grundy.errors import UndecidedError
from grundy.list_rules.rewriting import EDGE, Rewrite, Word
from grundy.runtime.budget import Budget

State = TypeVar("State", bound=Hashable)
_MOST_STATES, _LONGEST = 64, 200
_STEPS_A_WORD, _STEPS_A_STATE = 6, 12


@dataclass(frozen=True)
class Dfa:
    """It starts in state 0, and accepts the words at which the player to move loses."""

    table: tuple[tuple[int, ...], ...]
    accepting: frozenset[int]

    def run(self, word: Sequence[int], state: int = 0) -> int:
        for letter in word:
            state = self.table[state][letter]
        return state

    def accepts(self, word: Sequence[int]) -> bool:
        return self.run(word) in self.accepting


@dataclass(frozen=True)
class Regular:
    automaton: Dfa
    ranking: tuple[str, ...]


def shortest(
    start: State,
    step: Callable[[State, int], State],
    wanted: Callable[[State], bool],
    letters: int,
    budget: Budget,
) -> Word | None:
    """The first of the shortest words that lead to a wanted state."""
    words: dict[State, Word] = {start: ()}
    for state in (queue := [start]):
        if wanted(state):
            return words[state]
        budget.spend(_STEPS_A_STATE * letters)
        for letter in range(letters):
            if (following := step(state, letter)) not in words:
                words[following] = (*words[state], letter)
                queue.append(following)
    return None


_Pending = tuple[Word, int, bool]
"""A move under way: the letters yet to see, the state after it, and whether it ends the word."""


def flaw(law: Dfa, rewrites: Sequence[Rewrite], misere: bool, budget: Budget) -> Word | None:
    """A word that is accepted though a move leads to an accepted word, or the reverse."""
    rules = []
    for left, old, new, right in rewrites:
        before, after = (tuple(x for x in side if x != EDGE) for side in (left[::-1], right))
        rules.append((EDGE in left, before + old + after, before + new + after, EDGE in right))

    def begun(state: int, first: bool) -> set[_Pending]:
        budget.spend(len(rules))
        return {
            (old, law.run(new, state), last)
            for at_start, old, new, last in rules
            if first or not at_start
        }

    def step(both: tuple[int, frozenset[_Pending]], letter: int) -> tuple[int, frozenset[_Pending]]:
        state, moves = law.table[both[0]][letter], both[1]
        seen = {(old[1:], after, last) for old, after, last in moves if old[:1] == (letter,)}
        done = {
            ((), law.table[after][letter], False) for old, after, last in moves if not (old or last)
        }
        return state, frozenset(seen | done | begun(state, False))

    def wrong(both: tuple[int, frozenset[_Pending]]) -> bool:
        options = [after in law.accepting for old, after, _ in both[1] if not old]
        return (both[0] in law.accepting) != (not any(options) and bool(options or not misere))

    return shortest((0, frozenset(begun(0, True))), step, wrong, len(law.table[0]), budget)


def options(rewrites: Sequence[Rewrite], word: Word) -> Iterator[Word]:
    return (r.made(word, k) for k in range(len(word) + 1) for r in rewrites if r.fits(word, k))


class Learner:
    def __init__(
        self, rewrites: Sequence[Rewrite], letters: int, misere: bool, budget: Budget
    ) -> None:
        self._rewrites, self._letters, self._misere, self._budget = (
            rewrites,
            letters,
            misere,
            budget,
        )
        self._lost: dict[Word, bool] = {}
        self._suffixes: list[Word] = [()]

    def _is_lost(self, word: Word, depth: int = 0) -> bool:
        if word not in self._lost:
            if depth > _LONGEST:
                raise UndecidedError("play goes on too long")
            self._budget.spend(_STEPS_A_WORD + len(word) * len(self._rewrites) / 2)
            moves = [*options(self._rewrites, word)]
            self._lost[word] = not any(self._is_lost(x, depth + 1) for x in moves) and bool(
                moves or not self._misere
            )
        return self._lost[word]

    def _hypothesis(self) -> Dfa:
        def row(word: Word) -> tuple[bool, ...]:
            return tuple(self._is_lost(word + suffix) for suffix in self._suffixes)

        words, table = list[Word]([()]), list[tuple[int, ...]]()
        states = {row(()): 0}
        for word in words:
            for letter in range(self._letters):
                if states.setdefault(row((*word, letter)), len(states)) == len(words):
                    words.append((*word, letter))
            table.append(tuple(states[row((*word, letter))] for letter in range(self._letters)))
            if len(words) > _MOST_STATES:
                raise UndecidedError("the automaton keeps growing")
        return Dfa((*table,), frozenset(state for answers, state in states.items() if answers[0]))

    def learn(self) -> Dfa:
        """It keeps its work if an allowance ends it."""
        while (
            word := flaw(law := self._hypothesis(), self._rewrites, self._misere, self._budget)
        ) is not None:
            tries = itertools.chain([word], options(self._rewrites, word))
            word = next(x for x in tries if law.accepts(x) != self._is_lost(x))
            self._suffixes += [word[k:] for k in range(len(word)) if word[k:] not in self._suffixes]
        return law


def winning(law: Dfa, rewrites: Sequence[Rewrite], word: Word) -> Iterator[Word]:
    """The accepted words one move away, each found in time that is linear in the length."""
    before = [
        *itertools.accumulate(word, lambda state, letter: law.table[state][letter], initial=0)
    ]
    earlier: dict[tuple[frozenset[int], int], frozenset[int]] = {}
    good = [law.accepting]
    for letter in reversed(word):
        if (key := (good[-1], letter)) not in earlier:
            earlier[key] = frozenset(
                k for k, row in enumerate(law.table) if row[letter] in good[-1]
            )
        good.append(earlier[key])
    for start, rewrite in itertools.product(range(len(word) + 1), rewrites):
        if (
            rewrite.fits(word, start)
            and law.run(rewrite.new, before[start]) in good[len(word) - start - len(rewrite.old)]
        ):
            yield rewrite.made(word, start)
