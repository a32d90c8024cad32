"""Deterministic automata on several tracks of digits, and the words that they accept."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grundy.logic.automata.numeration import Numeration

Model = Mapping[str, int]

Table = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Automaton:
    """A set of tuples of whole numbers. It starts in state 0, and leading zeros change nothing."""

    numeration: Numeration
    tracks: tuple[str, ...]
    table: Table
    """The next state, by state and symbol. A symbol is a digit of each track, the first highest."""
    accepting: NDArray[np.bool_]

    @property
    def size(self) -> int:
        return len(self.table)

    def symbols(self) -> list[tuple[int, ...]]:
        return list(itertools.product(range(self.numeration.base), repeat=len(self.tracks)))

    def on(self, tracks: tuple[str, ...], names: Sequence[str] | None = None) -> Automaton:
        """The same test on more tracks. `names` are those that stand for its own, in order."""
        base = self.numeration.base
        symbols = np.arange(base ** len(tracks))
        kept = np.zeros_like(symbols)
        for name in self.tracks if names is None else names:
            kept = kept * base + symbols // base ** (len(tracks) - 1 - tracks.index(name)) % base
        return Automaton(self.numeration, tracks, self.table[:, kept], self.accepting)

    def _columns(self, model: Model, names: Sequence[str]) -> list[tuple[int, ...]]:
        words = [self.numeration.write(model[name]) for name in names]
        length = max(map(len, words), default=0)
        return list(zip(*([0] * (length - len(word)) + word for word in words), strict=True))

    def _by_digits(self) -> Table:
        return self.table.reshape(self.size, *[self.numeration.base] * len(self.tracks))

    def accepts(self, model: Model) -> bool:
        state, table = 0, self._by_digits()
        for column in self._columns(model, self.tracks):
            state = table[(state, *column)]
        return bool(self.accepting[state])

    def _read(self, word: Sequence[tuple[int, ...]], names: Sequence[str]) -> dict[str, int]:
        return {n: self.numeration.read(column[i] for column in word) for i, n in enumerate(names)}

    def example(self) -> Model | None:
        """A tuple in the set with as few digits as any, or None if it is empty."""
        symbols = self.symbols()
        paths: dict[int, tuple[int, int]] = {0: (0, 0)}
        for state in (queue := [0]):
            if self.accepting[state]:
                word = []
                while state:
                    state, symbol = paths[state]
                    word.append(symbols[symbol])
                return self._read(word[::-1], self.tracks)
            for symbol, following in enumerate(self.table[state].tolist()):
                if following not in paths:
                    paths[following] = state, symbol
                    queue.append(following)
        return None

    def completions(self, fixed: Model) -> Iterator[Model]:
        """The values of the other tracks that go with these, if they are finitely many."""
        given = [name for name in self.tracks if name in fixed]
        others = [name for name in self.tracks if name not in fixed]
        order = [0, *(1 + self.tracks.index(name) for name in (*given, *others))]
        table = np.moveaxis(self._by_digits().transpose(order), 0, len(given))
        # An answer longer than this would go round a cycle, and so be one of infinitely many.
        columns = [(0,) * len(given)] * self.size + self._columns(fixed, given)
        steps = {c: table[c].reshape(self.size, -1) for c in set(columns)}
        hopeful: list[Any] = [self.accepting]
        for column in reversed(columns):
            hopeful.append(hopeful[-1][steps[column]].any(axis=1))
        hopeful.reverse()
        symbols = list(itertools.product(range(self.numeration.base), repeat=len(others)))
        word: list[tuple[int, ...]] = []
        pending = [(0, 0, 0)] if hopeful[0][0] else []
        while pending:
            depth, state, symbol = pending.pop()
            word[max(depth - 1, 0) :] = [symbols[symbol]] if depth else []
            if depth == len(columns):
                yield self._read(word, others)
                continue
            row = steps[columns[depth]][state]
            ways = np.flatnonzero(hopeful[depth + 1][row])[::-1].tolist()
            pending += [(depth + 1, int(row[way]), way) for way in ways]

    def dot(self) -> str:
        """As Graphviz DOT, without the state from which nothing is accepted."""
        dead = ~self.accepting & (self.table == np.arange(self.size)[:, None]).all(axis=1)
        dead[0] = False
        title = f"{', '.join(self.tracks)} in {self.numeration}, highest digits first"
        lines = ["digraph law {", "  rankdir=LR;", f'  label="{title}";', "  start [shape=point];"]
        lines.append("  start -> 0;")
        for state in np.flatnonzero(~dead).tolist():
            lines.append(f"  {state} [shape={'double' * bool(self.accepting[state])}circle];")
            edges: dict[int, list[str]] = {}
            for symbol, target in zip(self.symbols(), self.table[state].tolist(), strict=True):
                if not dead[target]:
                    edges.setdefault(target, []).append(" ".join(map(str, symbol)))
            for target, labels in edges.items():
                label = "\\n".join(labels)
                lines.append(f'  {state} -> {target} [label="{label}"];')
        return "\n".join([*lines, "}", ""])
