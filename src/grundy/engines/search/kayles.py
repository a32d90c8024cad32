"""Node Kayles and Arc Kayles, for the search.

A key is a connected graph, as text, and the bits of the vertices that are left of it. A piece of a
graph too large for a kernel is numbered afresh, so that like pieces often get one key.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from grundy.engines.search import layout as at
from grundy.engines.search.rules import Bitboard, Rules, packing_words
from grundy.model.graphs import Graph, members
from grundy.model.options import Coordinates

Piece = tuple[str, int]
Links = Sequence[int]
"""For each vertex, the bits of its neighbours, and its own if it has a loop."""

_MOST_SYMMETRIES, _MOST_TRIES = 96, 20_000  # Each symmetry is applied to every key.


@functools.lru_cache(256)
def _links(frame: str) -> Links:
    return [sum(1 << int(v) for v in around.split()) for around in frame.split(",")]


def _components(links: Links, left: int) -> Iterator[int]:
    while left:
        reached = pending = left & -left
        while pending and reached != left:
            vertex = pending.bit_length() - 1
            new = links[vertex] & left & ~reached
            reached, pending = reached | new, pending ^ 1 << vertex | new
        left ^= reached
        yield reached


def _framed(links: Links, left: int) -> tuple[str, list[int]]:
    """A connected piece and its vertices, breadth first from one of least degree."""
    around = {vertex: members(links[vertex] & left) for vertex in members(left)}

    def degree(vertex: int) -> int:
        return len(around[vertex])

    numbers = {(first := min(around, key=degree)): 0}
    for vertex in (order := [first]):
        for other in sorted(around[vertex], key=degree):
            if other not in numbers:
                numbers[other] = len(order)
                order.append(other)
    rows = (" ".join(map(str, sorted(numbers[v] for v in around[vertex]))) for vertex in order)
    return ",".join(rows), order


def automorphisms(links: Links) -> Iterator[list[int]]:
    """Some of them, without the identity. Each vertex has a neighbour before it, but the first."""
    order, tries = len(links), itertools.count()
    kinds = [
        (around >> v & 1, sorted(links[u].bit_count() for u in members(around)))
        for v, around in enumerate(links)
    ]

    def extended(images: list[int], used: int) -> Iterator[list[int]]:
        if (vertex := len(images)) == order:
            yield images
            return
        earlier = [images[v] for v in members(links[vertex]) if v < vertex]
        wanted = sum(1 << image for image in earlier)
        for image in members(links[earlier[0]] & ~used) if earlier else range(order):
            fits = kinds[image] == kinds[vertex] and links[image] & used == wanted
            if fits and next(tries) < _MOST_TRIES:
                yield from extended([*images, image], used | 1 << image)

    others = (image for image in extended([], 0) if image != [*range(order)])
    return itertools.islice(others, _MOST_SYMMETRIES)


class Kayles(Rules):
    kernel = "packing"

    def __init__(self, arcs: bool) -> None:
        self._arcs = arcs
        self._frames: dict[Graph, list[tuple[str, list[int]]]] = {}

    def identity(self) -> Any:
        return "arcs" if self._arcs else "nodes"

    def _moves(self, links: Links, left: int) -> Iterator[tuple[int, int]]:
        """What each needs, and what it takes."""
        for vertex in members(left):
            if not self._arcs:
                yield 1 << vertex, links[vertex] | 1 << vertex
                continue
            for other in members(links[vertex] & left & ((2 << vertex) - 1)):
                yield (ends := 1 << vertex | 1 << other), ends

    def _split(self, frame: str, left: int) -> list[Piece]:
        pieces, links = [], _links(frame)
        for piece in _components(links, left):
            if len(links) > at.MOST_ITEMS or piece.bit_count() < 3:
                pieces.append((_framed(links, piece)[0], (1 << piece.bit_count()) - 1))
            else:
                pieces.append((frame, piece))
        return pieces

    def parts(self, position: Coordinates) -> list[Piece]:
        graph, left = position[0].graph, position[0].left
        if graph not in self._frames:
            loops = {tail for tail, head in graph.edges() if tail == head and self._arcs}
            links = [around ^ (v not in loops) << v for v, around in enumerate(graph.around)]
            pieces = _components(links, (1 << graph.order) - 1)
            self._frames[graph] = [_framed(links, piece) for piece in pieces]
        return [
            piece
            for frame, order in self._frames[graph]
            for piece in self._split(frame, sum((left >> v & 1) << i for i, v in enumerate(order)))
        ]

    def options(self, key: Piece) -> Iterator[list[Piece]]:
        frame, left = key
        return (self._split(frame, left & ~take) for _, take in self._moves(_links(frame), left))

    def size(self, key: Piece) -> int:
        return key[1].bit_count()

    def bitboards(self, key: Piece) -> Iterator[tuple[Bitboard, int]]:
        frame, left = key
        if frame.count(",") < at.MOST_ITEMS:
            links = _links(frame)
            moves = [*self._moves(links, (1 << len(links)) - 1)]

            def words() -> list[int]:
                return packing_words(links, moves, [*automorphisms(links)])

            yield Bitboard(frame, "packing", len(moves), words), left
