"""The pruned search as an oracle: in Python at first, and compiled if that takes long."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from grundy.engines.oracle import Oracle
from grundy.engines.search.checkpoint import MOST_SAVED, SearchCheckpoint, Words, require_plain
from grundy.engines.search.pruned import Pruned, Transpositions
from grundy.engines.search.rules import Key, Rules
from grundy.model.game import Game
from grundy.model.options import Coordinates, Option, targets
from grundy.runtime.budget import Budget
from grundy.runtime.checkpoint import Place

if TYPE_CHECKING:
    from grundy.engines.search.compiled import Compiled

T = TypeVar("T")
_GLANCE = 5e4
"""Steps of search before a kernel is looked for."""
_SLOW_TO_COMPILE = 3
"""These kernels take some times longer than most."""
_WORTH_A_TABLE, _MOST_TABLES = 14, 4  # A smaller key is quicker in Python; tables are large.


class _KernelDueError(Exception):
    """Python has had its turn."""


class SearchOracle(Oracle):
    method = "pruned search"

    def __init__(
        self,
        game: Game,
        rules: Rules,
        budget: Budget,
        path: Place = None,
        capacity: int | None = None,
    ) -> None:
        """`capacity` bounds the entries of each table, which otherwise only memory does."""
        self._game, self._rules, self._budget, self._capacity = game, rules, budget, capacity
        self.table = Transpositions(capacity)
        self._search = Pruned(rules, self.table, self._spend)
        self._tables: dict[str, Compiled] = {}
        self._allowance = _GLANCE if rules.kernel else None
        self._spent, self._why_not = 0.0, ""
        self._saved: SearchCheckpoint | None = None
        self._stored: Words = {}
        if path is not None:
            self.checkpoint = self._saved = SearchCheckpoint(path, game.name, rules.identity())
            self._stored = self._saved.load(self.table)

    def _parts(self, *positions: Coordinates) -> list[Key]:
        parts = [part for position in positions for part in self._rules.parts(position)]
        if self._saved:
            require_plain(tuple(parts))
        return parts

    def label(self, *position: Any) -> int:
        parts = self._parts(position)
        return self._answer(lambda: self._search.value(parts))

    def has_value(self, value: int, *positions: Coordinates) -> bool:
        """Of their sum."""
        parts = self._parts(*positions)
        return self._answer(lambda: self._search.has_value(parts, value))

    def options(self, label: int, *position: Any) -> Iterator[Option]:
        for option in self._game.options(position):
            if self.has_value(label, *targets(self._game.admit_option(position, option))):
                yield option

    def _answer(self, search: Callable[[], T]) -> T:
        while True:
            try:
                return search()
            except _KernelDueError:
                self._wait_or_compile()

    def _wait_or_compile(self) -> None:
        from grundy.engines.compiled.machine import NUMBA_STEPS, start_up_steps
        from grundy.engines.native import Routine

        assert self._rules.kernel
        steps = start_up_steps(Routine(self._rules.kernel, 4))
        self._allowance = steps * (_SLOW_TO_COMPILE if steps == NUMBA_STEPS else 1)
        if self._stored or self._spent > self._allowance:
            self.use_kernel()

    def use_kernel(self) -> None:
        self._allowance, self._search.shortcut = None, self._by_kernel

    def _table_for(self, key: Key) -> tuple[Compiled, int] | None:
        """One that is there already, if the key fits it."""
        from grundy.engines.compiled.machine import UnsuitableError
        from grundy.engines.search.compiled import Compiled

        ways = [*self._rules.bitboards(key)]
        if way := next((fitting for fitting in ways if fitting[0].name in self._tables), None):
            table = self._tables.pop(way[0].name)
        elif not ways or self._why_not or self._rules.size(key) < _WORTH_A_TABLE:
            return None
        else:
            try:
                table = Compiled((way := ways[0])[0], self._budget, self._capacity)
            except UnsuitableError as error:
                self._why_not = str(error)
                return None
            table.learn(self._stored.get(way[0].name, ()))
            self._stored.pop(way[0].name, None)
            self.method = "compiled pruned search"
            if len(self._tables) >= _MOST_TABLES:
                del self._tables[next(iter(self._tables))]
        self._tables[way[0].name] = table  # Last, as the latest used.
        return table, way[1]

    def _by_kernel(self, key: Key, asked: int | None) -> int | None:
        if (found := self._table_for(key)) is None:
            return None
        table, word = found
        if asked is None:
            return ~next(v for v in itertools.count() if table.has_value(word, v, self._advance))
        if asked > word.bit_count():
            return 0
        return ~asked if table.has_value(word, asked, self._advance) else 1 << asked

    def _advance(self, searched: int) -> None:
        self._search.searched += searched
        self._spend(searched)

    def _spend(self, steps: float) -> None:
        """With a kernel none is counted, since the cache decides when that takes over."""
        if self._budget.due:
            self._budget.report("Searching", self._search.searched)
            self.table.fit(self._budget)
            if self._saved and self._saved.due:
                self.save()
        self._budget.spend(0 if self._rules.kernel else steps)
        self._spent += steps
        if self._allowance and self._spent > self._allowance:
            raise _KernelDueError

    def save(self) -> None:
        if self._saved and self._search.searched:
            words = {name: table.dearest(MOST_SAVED) for name, table in self._tables.items()}
            self._saved.save(self.table, words | self._stored)

    def notes(self) -> list[str]:
        return [f"Not compiled: {self._why_not}"] * bool(self._why_not)
