"""Whether a monoid gives the true outcome of every sum of some games.

It does if no move leads from the P-portion into it, and every other sum with a move has one that
does. The *gap* of a sum holds the elements z for which z times the sum is not in the P-portion, and
no move in the sum makes it so. A sum fails just if its gap holds 1. The gap of a longer sum follows
from the gaps and values of its parts, so there are finitely many cases, and only the largest count.
"""

from collections.abc import Iterable

import numpy as np

from grundy.engines.arrays import Array
from grundy.misere.monoid import Monoid
from grundy.runtime.budget import Budget

Gaps = dict[int, list[int]]
"""By value, the gaps that lie within no other. A set of elements is an integer's bits."""
_MOST_REMEMBERED = 200_000
_STEPS_A_GAP = 2
"""Measured."""


def _bits(flags: Array) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _note(gaps: Gaps, value: int, gap: int) -> bool:
    """Whether it is new."""
    known = gaps.setdefault(value, [])
    for other in known:
        if gap | other == other:
            return False
    known[:] = [*(other for other in known if gap | other != gap), gap]
    return True


class Verifier:
    """The monoid is commutative, and its identity is not in the P-portion."""

    def __init__(self, monoid: Monoid, budget: Budget) -> None:
        self._monoid, self._budget = monoid, budget
        self._losing = [_bits(monoid.p_portion[row]) for row in monoid.table]
        self._everything = (1 << monoid.order) - 1
        self._games: Gaps = {}
        self._quotients: dict[tuple[int, int], int] = {}
        self._masks = [0] * monoid.order
        """For each element, a submonoid that holds it and all before it."""
        top, first = 0, 0
        for x, row in enumerate(monoid.table):
            if (top := max(top, int(row[: x + 1].max()))) <= x:
                self._masks[first : x + 1] = [(2 << x) - 1] * (x + 1 - first)
                first = x + 1

    def winning(self, options: Iterable[int]) -> int:
        """The company in which a game with options of these values has a winning move."""
        found = 0
        for option in options:
            found |= self._losing[option]
        return found

    def gap(self, value: int, winning: int) -> int | None:
        """None if a move leads from the P-portion into it."""
        lost = self._losing[value]
        return None if lost & winning else self._everything & ~(lost | winning)

    def assume(self, value: int, gap: int) -> None:
        if gap:
            _note(self._games, value, gap)

    def holds(self) -> bool:
        """For all sums of the games that were assumed."""
        return self._never_stuck({}, True)

    def is_covered(self, value: int, gap: int) -> bool:
        """Whether such a game adds no case: the mex interpolation principle."""
        return not gap or any(gap | other == other for other in self._games.get(value, ()))

    def admits(self, value: int, gap: int) -> bool:
        """For all sums that hold such a game, beside those that were assumed."""
        sums = {value: [gap]}
        return self._add_copies(sums, value, gap, self._everything) and self._never_stuck(
            sums, False
        )

    def _never_stuck(self, sums: Gaps, alone_too: bool) -> bool:
        # The games still to come lie in ever smaller submonoids, outside which a gap is of no use.
        mask = self._everything
        for value in sorted(self._games, reverse=True):
            if mask != self._masks[value]:
                mask, wider, sums = self._masks[value], sums, {}
                for total, gaps in wider.items():
                    for gap in {gap & mask for gap in gaps} - {0}:
                        _note(sums, total, gap)
            for gap in self._games[value]:
                if alone_too and gap & mask:
                    _note(sums, value, gap & mask)
                if not self._add_copies(sums, value, gap, mask):
                    return False
        return True

    def _add_copies(self, sums: Gaps, value: int, gap: int, mask: int) -> bool:
        """False as soon as a sum fails."""
        pending = [(total, total_gap) for total, gaps in sums.items() for total_gap in gaps]
        for total, total_gap in pending:
            self._budget.spend(_STEPS_A_GAP)
            if total_gap & 1:
                return False
            if (both := self._over(gap, total) & mask) and (
                both := both & self._over(total_gap, value)
            ):
                product = self._monoid.times(total, value)
                pending += [(product, both)] * _note(sums, product, both)
        return True

    def _over(self, elements: int, x: int) -> int:
        """Those whose product with x is among these."""
        if (found := self._quotients.get((elements, x))) is None:
            if len(self._quotients) > _MOST_REMEMBERED:
                self._quotients.clear()
            packed = np.frombuffer(
                elements.to_bytes(self._monoid.order // 8 + 1, "little"), np.uint8
            )
            flags = np.unpackbits(packed, bitorder="little").take(self._monoid.table[x])
            found = self._quotients[elements, x] = _bits(flags)
        return found
