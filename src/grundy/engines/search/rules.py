"""What the pruned search needs of a game."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from grundy.engines.search import layout as at
from grundy.model.options import Coordinates

Key = Any
"""A component in canonical form. Equal keys have equal nim-values."""


class Bitboard(NamedTuple):
    """Rules for a kernel. Positions under one name share a table."""

    name: str
    kernel: str
    most_moves: int
    words: Callable[[], Sequence[int]]


class Rules:
    kernel: str | None = None

    def identity(self) -> Any:
        """JSON that differs between rules whose keys have different values."""
        raise NotImplementedError

    def parts(self, position: Coordinates) -> Sequence[Key]:
        raise NotImplementedError

    def options(self, key: Key) -> Iterable[Sequence[Key]]:
        """The parts that each move leaves."""
        raise NotImplementedError

    def size(self, key: Key) -> int:
        """Low for a key that is quickly settled."""
        raise NotImplementedError

    def bitboards(self, key: Key) -> Iterator[tuple[Bitboard, int]]:
        """The ways to write a key in one word, the best first."""
        return iter(())

    def cycle(self, keys: Sequence[Key]) -> Exception:
        """The error for keys that each lead to the next, and the last to the first."""
        raise NotImplementedError


def packing_words(
    neighbours: Sequence[int], moves: Sequence[tuple[int, int]], symmetries: Sequence[Sequence[int]]
) -> list[int]:
    """For `kernels/packing.py`. A move needs some items and takes some, each as bits."""
    words = [len(moves), len(symmetries), *neighbours, *[0] * (at.MOST_ITEMS - len(neighbours))]
    words += [need for need, _ in moves] + [take for _, take in moves]
    for symmetry in symmetries:
        for first in range(0, at.MOST_ITEMS, 8):
            images = [0]
            for item in range(first, first + 8):
                bit = 1 << symmetry[item] if item < len(symmetry) else 0
                images += [image | bit for image in images]
            words += images
    return words
