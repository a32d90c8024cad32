"""Driving the compiled search: its table, which grows while memory allows, and its threads."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.native import Routine
from grundy.engines.search import layout as at
from grundy.engines.search.rules import Bitboard
from grundy.runtime.budget import Budget, cores

_FUEL, _MOST_THREADS = 30_000, 8
_FIRST_BUCKETS, _LARGE, _PIECE = 1 << 10, 1 << 22, 1 << 18
_LINE = 8 * at.BUCKET
_UNASKED_BYTES = 1 << 31
"""A table grows past this only under a memory limit that was asked for."""
REFILE = Routine("refile", 4)


def _buckets(count: int) -> Array:
    words = np.zeros(at.BUCKET * (count + 1), np.uint64)
    start = -words.ctypes.data % _LINE // 8
    return words[start : start + at.BUCKET * count].reshape(count, at.BUCKET)


def _entries(buckets: Array) -> Array:
    return buckets.view(np.uint32)[:, at.ENTRIES : at.VERSION]


class Compiled:
    def __init__(self, board: Bitboard, budget: Budget, most_keys: int | None = None) -> None:
        most_buckets = 1 << 32 if budget.has_memory_limit else _UNASKED_BYTES // _LINE
        most_buckets = most_buckets if most_keys is None else most_keys // at.SLOTS + 1
        self._budget, self._most = budget, most_buckets
        self._search, self._refile = Routine(board.kernel, 4).load(budget), REFILE.load(budget)
        self._rules = np.array(board.words(), np.uint64)
        self._table, self._keys = _buckets(min(_FIRST_BUCKETS, most_buckets)), 0
        self._row, self._nodes = board.most_moves + 16, 0
        self._root = at.HEADER + at.ROWS * self._row
        self._options = self._root + at.FRAME * at.MOST_FRAMES
        size = self._options + at.OPTION * self._row * (at.MOST_ITEMS + 2)
        self._threads = [np.zeros(size, np.int64) for _ in range(min(cores(), _MOST_THREADS))]
        self._shared = np.zeros(at.BUSY + at.BUSY_SLOTS, np.int64)

    def has_value(self, position: int, value: int, pause: Callable[[int], None]) -> bool:
        """`pause` is told now and then how many more positions were searched, and may raise."""
        if value > position.bit_count():
            return False
        first, *others = self._threads
        self._shared[:] = 0
        for thread in self._threads:
            thread[at.DEPTH], thread[at.ANSWER], thread[at.ROW_LENGTH] = 0, at.OPEN, self._row
            root, option = thread[self._root :][: at.FRAME], thread[self._options :][: at.OPTION]
            root[:], option[at.WANTED] = 0, value
            root.view(np.uint64)[at.KEY], root[at.CHOSEN] = position, 1
            root[[at.FIRST, at.NEXT, at.END]] = self._options + np.array([0, 0, at.OPTION])
        helpers: list[Array] = []
        with ThreadPoolExecutor(len(self._threads), "grundy search") as pool:
            while True:
                self._shared[at.STOP] = 0
                running = [pool.submit(self._run, thread) for thread in helpers]
                self._run(first)
                wait(running)
                before = self._nodes
                self._nodes = sum(int(thread[at.NODES]) for thread in self._threads)
                for thread in self._threads:
                    self._keys, thread[at.ADDED] = self._keys + int(thread[at.ADDED]), 0
                pause(self._nodes - before)
                self._grow()
                for thread in self._threads:
                    if thread[at.ANSWER] != at.OPEN:
                        return bool(thread[at.ANSWER])
                helpers = others

    def _run(self, thread: Array) -> None:
        table = self._table
        self._search(self._rules, table, table, len(table), self._shared, thread, _FUEL)

    def _grow(self) -> None:
        size = len(self._table)
        if 3 * size > self._keys or size >= self._most:
            return
        wanted = min(self._most, max(size * (2 if size >= _LARGE else 4), self._keys // 2))
        # The old table is still there while the new one fills.
        if (wanted := min(wanted, int(0.9 * self._budget.room()) // _LINE)) < 1.3 * size:
            self._most = size
            return
        larger = _buckets(wanted)
        self._keys = self._enter(self._table, larger)
        self._table = larger

    def _enter(self, source: Array, table: Array) -> int:
        added = 0
        for start in range(0, len(source), _PIECE):
            piece = source[start : start + _PIECE]
            added += self._refile(piece, piece, len(piece), table, table, len(table))
            self._budget.check()
        return added

    def dearest(self, count: int) -> list[tuple[int, int]]:
        """At most so many keys and entries, of those that took the most work."""
        pieces = [self._table[i : i + _PIECE] for i in range(0, len(self._table), _PIECE)]
        tally = sum(
            np.bincount((_entries(piece) >> at.WORK_SHIFT).ravel(), minlength=256)
            for piece in pieces
        )
        least = max(1, int(np.argmax(np.cumsum(np.asarray(tally)[::-1])[::-1] <= count)))
        found: list[tuple[int, int]] = []
        for piece in pieces:
            places = np.nonzero(_entries(piece) >= least << at.WORK_SHIFT)
            found += zip(piece[places].tolist(), _entries(piece)[places].tolist(), strict=True)
        return found

    def learn(self, pairs: Sequence[Sequence[int]]) -> None:
        """What `dearest` gave."""
        source = _buckets(len(pairs))
        source[:, 0], _entries(source)[:, 0] = np.array(pairs, np.uint64).reshape(-1, 2).T
        self._keys += len(pairs)
        self._grow()
        self._enter(source, self._table)
