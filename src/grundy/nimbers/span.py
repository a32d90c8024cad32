"""The nim-sums of all subsets of some values, as a basis over GF(2)."""

from collections.abc import Iterable


class Basis:
    """A subset is a number with a bit for each value, in the order of adding."""

    def __init__(self, values: Iterable[int] = ()) -> None:
        self.values: list[int] = []
        self.kernel: list[int] = []
        """A basis of the subsets whose nim-sum is 0."""
        self._basis: dict[int, tuple[int, int]] = {}
        """By its length in bits: a nim-sum, and its subset."""
        self.whole = 0
        """Every number of this many bits is a nim-sum."""
        for value in values:
            self.add(value)

    def _reduced(self, value: int, subset: int = 0) -> tuple[int, int]:
        while found := self._basis.get(value.bit_length()):
            value, subset = value ^ found[0], subset ^ found[1]
        return value, subset

    def add(self, value: int) -> None:
        rest, subset = self._reduced(value, 1 << len(self.values))
        self.values.append(value)
        if rest:
            self._basis[rest.bit_length()] = rest, subset
        else:
            self.kernel.append(subset)
        while self.whole + 1 in self._basis:
            self.whole += 1

    def solve(self, value: int) -> int | None:
        """A subset with this nim-sum."""
        rest, subset = self._reduced(value)
        return None if rest else subset
