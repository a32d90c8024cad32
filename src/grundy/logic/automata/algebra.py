"""Product, complement, projection and minimisation.

Every result is minimal, and rejects the words that write no numbers.
"""

import itertools
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from grundy.logic.automata.automaton import Automaton
from grundy.logic.automata.numeration import Numeration
from grundy.runtime.budget import Spend

S = TypeVar("S", bound=Hashable)

_MOST_SYMBOLS = 1 << 13  # Thirteen binary tracks.
_MOST_CELLS = 1 << 24  # A table of 64 MB.
_STEPS_A_CALL, _STEPS_A_ITEM, _STEPS_A_CELL = 25, 0.3, 0.02
"""Measured: for some calls of NumPy, an item that Python handles, and a cell of an array."""


class TooLargeError(Exception):
    """An automaton would have too many tracks or states."""


def _classes(rows: NDArray[Any]) -> NDArray[np.int32]:
    """A number for each row, the same for equal rows, in order of first appearance."""
    numbers: dict[bytes, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in _keys(rows)], np.int32)


def _keys(rows: NDArray[Any]) -> list[bytes]:
    rows = np.ascontiguousarray(rows)
    keys: list[bytes] = rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel().tolist()
    return keys


def _firsts(classes: NDArray[np.int32]) -> NDArray[np.intp]:
    return np.unique(classes, return_index=True)[1]


class Algebra:
    def __init__(self, numeration: Numeration, spend: Spend) -> None:
        self.numeration, self._spend = numeration, spend
        self._canonical: dict[int, Automaton] = {}

    def _allow(self, states: int, symbols: int) -> None:
        if symbols > _MOST_SYMBOLS or states * symbols > _MOST_CELLS:
            raise TooLargeError

    def explore(
        self,
        tracks: Sequence[str],
        start: S,
        step: Callable[[S, Any], S],
        accept: Callable[[S], object],
        letter: Callable[[tuple[int, ...]], Hashable] = tuple,
    ) -> Automaton:
        """The automaton of a step function, which is told the `letter` of each symbol."""
        self._allow(1, self.numeration.base ** len(tracks))
        symbols = itertools.product(range(self.numeration.base), repeat=len(tracks))
        letters: dict[Hashable, int] = {}
        columns = [letters.setdefault(letter(symbol), len(letters)) for symbol in symbols]
        numbers, states, rows = {start: 0}, [start], []
        for state in states:
            self._allow(len(states), len(columns))
            self._spend(2 * _STEPS_A_ITEM * len(letters))
            for following in (row := [step(state, each) for each in letters]):
                if following not in numbers:
                    numbers[following] = len(states)
                    states.append(following)
            rows.append([numbers[following] for following in row])
        accepting = np.array([bool(accept(state)) for state in states])
        made = Automaton(self.numeration, tuple(tracks), np.array(rows, np.int32), accepting)
        made = self._minimal(made)
        return self.tidy(
            Automaton(made.numeration, made.tracks, made.table[:, columns], made.accepting)
        )

    def tidy(self, automaton: Automaton) -> Automaton:
        """Any automaton, made to reject the words that write no numbers, and minimal."""
        count = len(automaton.tracks)
        if self.numeration.positional:
            return self._minimal(automaton)
        if count not in self._canonical:
            self._canonical[count] = self._all_numbers(automaton.tracks)
        return self._minimal(self._product(automaton, self._canonical[count], np.logical_and))

    def _all_numbers(self, tracks: tuple[str, ...]) -> Automaton:
        """A state has that of each track as its digits. The last is for words that are spoilt."""
        numeration, size = self.numeration, len(self.numeration.recurrence)
        self._allow(spoilt := size ** len(tracks), numeration.base ** len(tracks))
        rows = ([numeration.follow(x, d) for d in range(numeration.base)] for x in range(size))
        one = np.array([[spoilt if x is None else x for x in row] for row in rows], np.int32)
        table, accepting = np.zeros((1, 1), np.int32), np.ones(1, bool)
        for _ in tracks:
            table = np.minimum(size * table[:, None, :, None] + one[None, :, None, :], spoilt)
            table = table.reshape(len(table) * size, -1)
            accepting = np.outer(accepting, [*map(numeration.ends, range(size))]).ravel()
        table = np.vstack([table, np.full_like(table[0], spoilt)])
        return Automaton(numeration, tracks, table, np.append(accepting, False))

    def complement(self, automaton: Automaton) -> Automaton:
        flipped = Automaton(
            self.numeration, automaton.tracks, automaton.table, ~automaton.accepting
        )
        return flipped if self.numeration.positional else self.tidy(flipped)

    def combine(self, op: str, left: Automaton, right: Automaton) -> Automaton:
        """The intersection for "and", and the union for "or"."""
        tracks = tuple(sorted({*left.tracks, *right.tracks}))
        self._allow(max(left.size, right.size), self.numeration.base ** len(tracks))
        join = np.logical_and if op == "and" else np.logical_or
        both = self._product(left.on(tracks), right.on(tracks), join)
        return self._minimal(both) if op == "and" else self.tidy(both)

    def _product(self, left: Automaton, right: Automaton, join: np.ufunc) -> Automaton:
        numbers, rows = {0: 0}, []
        pending = [0]
        batch = max(1, (1 << 18) // left.table.shape[1])
        while pending:
            self._allow(len(numbers), left.table.shape[1])
            a, b = np.divmod(np.array(pending[:batch]), right.size)
            del pending[:batch]
            pairs = left.table[a].astype(np.int64) * right.size + right.table[b]
            distinct, places = np.unique(pairs, return_inverse=True)
            self._spend(_STEPS_A_CALL + _STEPS_A_ITEM * len(distinct) + _STEPS_A_CELL * pairs.size)
            for pair in (found := distinct.tolist()):
                if pair not in numbers:
                    numbers[pair] = len(numbers)
                    pending.append(pair)
            rows.append(
                np.array([numbers[p] for p in found], np.int32)[places.reshape(pairs.shape)]
            )
        a, b = np.divmod(np.array(list(numbers)), right.size)
        accepting = join(left.accepting[a], right.accepting[b])
        return Automaton(self.numeration, left.tracks, np.vstack(rows), accepting)

    def project(self, automaton: Automaton, track: str) -> Automaton:
        """The tuples that some value of this track completes. It is the subset construction."""
        if track not in automaton.tracks:
            return automaton
        base, size, place = self.numeration.base, automaton.size, automaton.tracks.index(track)
        apart = automaton.table.reshape(size, base**place, base, -1).transpose(1, 3, 0, 2)
        table: NDArray[np.int32] = apart.reshape(-1, size, base)
        columns = _classes(table.reshape(len(table), -1))
        table = table[_firsts(columns)]
        # The hidden number may be longer than the others, which then have more leading zeros.
        start = np.zeros(size, bool)
        start[0] = True
        while not start[reached := table[0][start]].all():
            start[reached] = True
        subsets = _keys(np.packbits(start)[None])
        numbers, rows, accepting = {subsets[0]: 0}, [], []
        letters = np.arange(len(table))[:, None]
        for subset in subsets:
            self._allow(len(subsets), max(len(columns), size // 32))
            members = np.flatnonzero(np.unpackbits(np.frombuffer(subset, np.uint8)))
            cells = size / 50 + len(members) * base
            self._spend(_STEPS_A_CALL + len(table) * (_STEPS_A_ITEM + _STEPS_A_CELL / 2 * cells))
            following = np.zeros((len(table), size), bool)
            following[letters, table[:, members].reshape(len(table), -1)] = True
            for key in (keys := _keys(np.packbits(following, axis=1))):
                if key not in numbers:
                    numbers[key] = len(subsets)
                    subsets.append(key)
            rows.append([numbers[key] for key in keys])
            accepting.append(automaton.accepting[members].any())
        tracks = tuple(name for name in automaton.tracks if name != track)
        table = np.array(rows, np.int32)[:, columns]
        return self._minimal(Automaton(self.numeration, tracks, table, np.array(accepting)))

    def _minimal(self, automaton: Automaton) -> Automaton:
        """Moore's refinement. State 0 stays first, since classes are numbered as they appear."""
        table = automaton.table
        if table.shape[1] > 8:
            table = table[:, _firsts(_classes(table.T))]
        classes = _classes(automaton.accepting[:, None])
        while True:
            self._spend(_STEPS_A_CALL + _STEPS_A_ITEM * len(table) + _STEPS_A_CELL / 2 * table.size)
            finer = _classes(np.column_stack([classes, classes[table]]))
            if finer.max() == classes.max():
                break
            classes = finer
        kept = _firsts(classes)
        table = classes[automaton.table[kept]]
        return Automaton(self.numeration, automaton.tracks, table, automaton.accepting[kept])
