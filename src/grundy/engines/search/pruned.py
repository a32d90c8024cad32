"""The search that asks whether a position has a given nim-value, and stops as soon as it knows.

It follows Lemoine and Viennot, "Nimbers are inevitable": of a sum, all parts but the largest get
their values, and the largest is asked for just one. The bounds from the table and from the number
of options are after Beling and Rogalski, "On pruning search trees of impartial games".
"""

from collections.abc import Callable, Generator, Iterable, Sequence
from typing import TypeVar

from grundy.engines.search.rules import Key, Rules
from grundy.runtime.budget import Budget, Spend

T = TypeVar("T")
Search = Generator[tuple[Key, int | None], int, T]
"""It yields a key with the value in question, or None for its value, and is sent what is known."""
_FEWEST = 1024
"""Entries that a table may always have."""
_STEPS_A_MOVE = 8
"""Most of it goes to finding the parts that the move leaves."""


class Transpositions:
    """What is known of a key is ~value, or else the bits of the values that it does not have."""

    def __init__(self, capacity: int | None = None) -> None:
        self.capacity = capacity
        self.entries: dict[Key, tuple[int, int]] = {}
        """What is known, and the bit length of the work that it took."""

    def known(self, key: Key) -> int:
        return self.entries.get(key, (0, 0))[0]

    def file(self, key: Key, known: int, work: int) -> None:
        if self.capacity is not None and len(self.entries) >= self.capacity:
            self.entries = dict(self.dearest(self.capacity // 2))
        self.entries[key] = known, max(work.bit_length(), self.entries.get(key, (0, 0))[1])

    def dearest(self, count: int) -> list[tuple[Key, tuple[int, int]]]:
        """Of equally dear ones, the latest."""
        entries = self.entries
        keys = sorted(entries, key=lambda key: entries[key][1])[max(len(entries) - count, 0) :]
        return [(key, entries[key]) for key in keys]

    def fit(self, budget: Budget) -> None:
        """Stop growing while there is still room to sort the entries."""
        if self.capacity is None and 2 * budget.room() < budget.memory_limit:
            self.capacity = max(len(self.entries), _FEWEST)


def _settles(known: int, asked: int | None) -> bool:
    return known < 0 or (asked is not None and bool(known >> asked & 1))


class Pruned:
    def __init__(self, rules: Rules, table: Transpositions, spend: Spend) -> None:
        """`spend` may raise to end a search."""
        self._rules, self._table, self._spend = rules, table, spend
        self.shortcut: Callable[[Key, int | None], int | None] = lambda key, asked: None
        """A faster search for some keys, which says what it came to know."""
        self.searched = 0

    def value(self, parts: Iterable[Key]) -> int:
        rest, total = self._reduced(parts)
        return total ^ self._run(self._value(rest))

    def has_value(self, parts: Iterable[Key], value: int) -> bool:
        rest, total = self._reduced(parts)
        return self._run(self._has(sorted(rest, key=self._rules.size), value ^ total))

    def _run(self, root: Search[T]) -> T:
        """On a stack of its own, which no depth of play overflows."""
        path: dict[Key, Search[int]] = {}
        reply: int | None = None
        while True:
            search = next(reversed(path.values())) if path else root
            try:
                key, asked = next(search) if reply is None else search.send(reply)
            except StopIteration as end:
                if not path:
                    return end.value  # type: ignore[no-any-return]
                reply = end.value
                path.popitem()
                continue
            if _settles(reply := self._table.known(key), asked):
                continue
            if key in path:
                raise self._rules.cycle([*path][[*path].index(key) :])
            path[key], reply = self._settle(key, asked, reply), None

    def _reduced(self, parts: Iterable[Key]) -> tuple[list[Key], int]:
        """The parts of unknown value, less equal pairs; and the nim-sum of the others."""
        rest, total = dict[Key, None](), 0
        for part in parts:
            if (known := self._table.known(part)) < 0:
                total ^= ~known
            elif part in rest:
                del rest[part]
            else:
                rest[part] = None
        return [*rest], total

    def _value(self, parts: Iterable[Key]) -> Search[int]:
        total = 0
        for part in parts:
            total ^= ~(yield part, None)
        return total

    def _has(self, parts: Sequence[Key], value: int) -> Search[bool]:
        if not parts:
            return not value
        value ^= yield from self._value(parts[:-1])
        return (yield parts[-1], value) == ~value

    def _settle(self, key: Key, asked: int | None, known: int) -> Search[int]:
        begun = self.searched
        self.searched += 1
        if (found := self.shortcut(key, asked)) is None:
            found = yield from self._by_options(key, asked, known)
        self._table.file(key, found if found < 0 else found | known, self.searched - begun)
        return found

    def _by_options(self, key: Key, asked: int | None, known: int) -> Search[int]:
        options: dict[tuple[tuple[Key, ...], int], None] = {}
        seen = set()
        for parts in self._rules.options(key):
            self._spend(_STEPS_A_MOVE)
            rest, total = self._reduced(parts)
            if rest:
                options[tuple(rest), total] = None
            elif total == asked:
                return known | 1 << asked
            else:
                seen.add(total)
                known |= 1 << total
        if asked is not None and asked - sum(value < asked for value in seen) > len(options):
            return known  # Too few options for so large a mex.
        size, ordered = self._rules.size, []
        for parts, total in options:
            sized = sorted(((size(part), part) for part in parts), key=lambda pair: pair[0])
            cost = 3 * sized[-1][0] + sum(part_size for part_size, _ in sized)
            ordered.append((cost, [part for _, part in sized], total))
        ordered.sort(key=lambda option: option[0])

        def reaches(value: int) -> Search[bool]:
            for _, parts, total in ordered:
                if (yield from self._has(parts, value ^ total)):
                    return True
            return False

        if asked is not None and (yield from reaches(asked)):
            return known | 1 << asked
        value = 0
        while value != asked and (known >> value & 1 or (yield from reaches(value))):
            value += 1
        return ~value
