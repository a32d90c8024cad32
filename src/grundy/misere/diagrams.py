"""The P-positions among all sums of finitely many games, computed exactly.

A set of sums of the games 1 to k is a sequence, by the number of copies of game k, of sets of sums
of the games below. If the quotient is finite, each such sequence ends in a loop. Equal sets are one
node, as in a binary decision diagram, so the shifts of the P-positions are the quotient's elements.
"""

from collections.abc import Sequence
from math import lcm

from grundy.errors import MemoryLimitError
from grundy.runtime.budget import Budget

MAX_ORDER, MAX_GAMES, MAX_POWER = 4200, 200, 100
Options = frozenset[tuple[int, ...]]
"""Each is a sum of games below, by their numbers."""
_NONE, _ALL = 0, 1
_STEPS_A_NODE = 12
"""Measured, with the unions and shifts that lead to it."""


class QuotientTooLargeError(MemoryLimitError):
    def __init__(self, limit: str = f"{MAX_ORDER:,} elements") -> None:
        super().__init__(f"The quotient passes the limit of {limit}, and may be infinite.")


class _Level:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.movers: dict[int, int] = {}
        self.kernels: dict[int, int] = {}
        self.found: set[int] = set()


class Diagrams:
    """After an interruption, it keeps what it knew."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._nodes: list[tuple[int, tuple[int, ...], int]] = [(0, (_NONE,), 0), (0, (_ALL,), 0)]
        """The game, the sequence, and where its loop starts. The constants serve every game."""
        self._numbers: dict[tuple[int, tuple[int, ...], int], int] = {}
        self._unions: dict[tuple[int, int], int] = {}
        self._shifts: dict[tuple[int, int], int] = {}
        self._levels = [_Level(frozenset())]

    def lost(self, games: Sequence[Options]) -> int:
        """The P-positions of these games, which are numbered from 1 and each have a move."""
        if len(games) > MAX_GAMES:
            raise QuotientTooLargeError(f"{MAX_GAMES} generators")
        empty = _ALL
        for number, options in enumerate(games, 1):
            if number == len(self._levels) or self._levels[number].options != options:
                self._levels[number:] = [_Level(options)]
            empty = self._node(number, [empty, _NONE], 1)
        return self._kernel(empty, len(games))  # Whoever has no move wins.

    def holds_empty_sum(self, node: int) -> bool:
        while node > _ALL:
            node = self._nodes[node][1][0]
        return node == _ALL

    def shift(self, node: int, game: int) -> int:
        """The sums that are in the set once a copy of this game is added."""
        if node <= _ALL:
            return node
        if (found := self._shifts.get((node, game))) is None:
            top, row, start = self._nodes[node]
            shifted = [*row[1:], row[start]] if top == game else [self.shift(x, game) for x in row]
            found = self._shifts[node, game] = self._node(top, shifted, start)
        return found

    def _node(self, game: int, row: list[int], start: int) -> int:
        loop = len(row) - start
        for size in range(1, loop // 2 + 1):
            if not loop % size and row[start:-size] == row[start + size :]:
                del row[start + size :]
                break
        while start and row[start - 1] == row[-1]:
            start -= 1
            row.pop()
        if len(row) == 1 and row[0] <= _ALL:
            return row[0]
        if (found := self._numbers.get(key := (game, tuple(row), start))) is None:
            self._budget.spend(_STEPS_A_NODE)
            self._nodes.append(key)
            found = self._numbers[key] = len(self._nodes) - 1
        return found

    def _union(self, a: int, b: int) -> int:
        if a > b:
            a, b = b, a
        if a <= _ALL or a == b:
            return a or b
        if (found := self._unions.get((a, b))) is None:
            (game, left, start), (_, right, other) = self._nodes[a], self._nodes[b]
            if start != other or len(left) != len(right):
                size = max(start, other) + lcm(len(left) - start, len(right) - other)
                left, right = _unrolled(left, start, size), _unrolled(right, other, size)
            row = [*map(self._union, left, right)]
            found = self._unions[a, b] = self._node(game, row, max(start, other))
        return found

    def _movers(self, node: int, game: int) -> int:
        """The sums that reach the set by a move in one more copy of this game."""
        level = self._levels[game]
        if (found := level.movers.get(node)) is None:
            shifts, found = set(), _NONE
            for option in level.options:
                shifted = node
                for part in option:
                    shifted = self.shift(shifted, part)
                shifts.add(shifted)
            for shifted in sorted(shifts):
                found = self._union(found, shifted)
            level.movers[node] = found
        return found

    def _kernel(self, won: int, game: int) -> int:
        """The P-positions of the games up to this one, if a move elsewhere wins those in `won`."""
        if won == _ALL or not game:
            return _NONE if won else _ALL
        level = self._levels[game]
        if (found := level.kernels.get(won)) is None:
            _, given, start = self._nodes[won]
            row, place, movers = list[int](), 0, _NONE
            seen: dict[tuple[int, int], int] = {}
            while (place, movers) not in seen:
                self._budget.spend(_STEPS_A_NODE)
                seen[place, movers] = len(row)
                row.append(self._kernel(self._union(given[place], movers), game - 1))
                level.found.add(row[-1])
                if len(level.found) > MAX_ORDER:  # Each belongs to another element.
                    raise QuotientTooLargeError
                if len(row) > MAX_POWER:
                    raise QuotientTooLargeError(f"{MAX_POWER} powers of one element")
                movers = self._movers(row[-1], game)
                place = place + 1 if place + 1 < len(given) else start
            found = level.kernels[won] = self._node(game, row, seen[place, movers])
        return found


def _unrolled(row: tuple[int, ...], start: int, size: int) -> tuple[int, ...]:
    return (row + row[start:] * (size // (len(row) - start)))[:size]
