"""Graphs, and what is left of one in the course of a game."""

import itertools
import re
import unicodedata
from array import array
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from grundy.errors import InputError
from grundy.words import cut, plural, show

MAX_EDGES = 10_000_000
_MOST_SHOWN = 24
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}").fullmatch
_FULL_WIDTH = re.compile(r"[\uff10-\uff19\uff21-\uff3a\uff41-\uff5a]+")


def tidy_labels(text: str) -> str:
    """One spelling for a label, whichever keyboard typed its digits, letters and accents."""
    if text.isascii():
        return text
    narrow = _FULL_WIDTH.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    return unicodedata.normalize("NFC", narrow)


class Graph:
    """Vertices are numbered as they first appear. Edges keep their order, direction and repeats."""

    def __init__(self, ends: Iterable[Hashable], others: Iterable[Hashable] = ()) -> None:
        """`ends` has the two labels of each edge, and `others` any vertices."""
        numbers: defaultdict[Hashable, int] = defaultdict(itertools.count().__next__)
        both = array("q", map(numbers.__getitem__, itertools.islice(ends, 2 * MAX_EDGES + 1)))
        if len(both) > 2 * MAX_EDGES:
            raise InputError(f"A graph has at most {MAX_EDGES:,} edges, and this has more.")
        deque(map(numbers.__getitem__, others), 0)
        numbers.default_factory = None
        self._numbers, self._labels = numbers, [*numbers]
        self.tails, self.heads = both[::2], both[1::2]
        self.order, self.size = len(self._labels), len(self.tails)
        self.symmetric = False
        """Whether its source says that each edge runs both ways."""

    def label(self, vertex: int) -> Any:
        """Text that is a plain integer counts as that integer."""
        written = self._labels[vertex]
        plain = type(written) is str and _INTEGER(written) and int(written) not in self._numbers
        return int(written) if plain else written  # type: ignore[call-overload]

    def find(self, label: Any) -> int | None:
        for spelling in (label, str(label), *([int(label)] if _INTEGER(str(label)) else [])):
            if isinstance(spelling, Hashable) and spelling in self._numbers:
                return self._numbers[spelling]
        if isinstance(label, str) and (tidied := tidy_labels(label)) != label:
            return self.find(tidied)
        return None

    def vertex(self, label: Any) -> int:
        if (found := self.find(label)) is None:
            some = ", ".join(map(self.name, range(min(self.order, 4))))
            raise InputError(f"The graph has no vertex {show(label, 40)}. It has such as {some}.")
        return found

    def name(self, vertex: int) -> str:
        text = str(self._labels[vertex])
        return cut(text if text.isprintable() else ascii(text), 40)

    def edge_name(self, edge: int) -> str:
        return f"{self.name(self.tails[edge])}-{self.name(self.heads[edge])}"

    def edges(self) -> Iterator[tuple[int, int]]:
        return zip(self.tails, self.heads, strict=True)

    @cached_property
    def around(self) -> list[int]:
        """For each vertex, the bits of itself and its neighbours."""
        masks = [1 << vertex for vertex in range(self.order)]
        for tail, head in self.edges():
            masks[tail] |= 1 << head
            masks[head] |= 1 << tail
        return masks


def members(mask: int) -> list[int]:
    """The places of its bits."""
    if mask.bit_count() * 16 > mask.bit_length():
        return [place for place, bit in enumerate(bin(mask)[:1:-1]) if bit == "1"]
    return [found.start() for found in re.finditer("1", bin(mask)[:1:-1])]


@dataclass(frozen=True, repr=False)
class Subgraph:
    """The vertices that are left, with the edges between them."""

    graph: Graph
    left: int
    last: tuple[int, ...] = field(default=(), compare=False)
    """The vertices that named the move to here."""

    def __repr__(self) -> str:
        graph, left = self.graph, self.left
        if left.bit_count() > 2 * _MOST_SHOWN:
            return f"{left.bit_count():,} vertices"
        edges = {
            (min(ends), max(ends)): graph.edge_name(edge)
            for edge, ends in enumerate(graph.edges())
            if left >> ends[0] & left >> ends[1] & 1
        }
        if len(edges) > _MOST_SHOWN:
            return f"{left.bit_count()} vertices, {plural(len(edges), 'edge')}"
        alone = (graph.name(v) for v in members(left) if all(v not in ends for ends in edges))
        return ",".join([*edges.values(), *alone]) or "nothing"

    def listed(self) -> tuple[Any, ...]:
        return tuple(map(self.graph.label, members(self.left)))


@dataclass(frozen=True, repr=False)
class Bush(Subgraph):
    """The edges that are left, all of which reach the ground."""

    def __repr__(self) -> str:
        if (count := self.left.bit_count()) > _MOST_SHOWN:
            return plural(count, "edge")
        return ",".join(map(self.graph.edge_name, members(self.left))) or "nothing"

    def listed(self) -> tuple[Any, ...]:
        graph = self.graph
        return tuple(
            (graph.label(graph.tails[edge]), graph.label(graph.heads[edge]))
            for edge in members(self.left)
        )
