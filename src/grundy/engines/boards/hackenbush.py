"""Green Hackenbush of any size."""

from collections.abc import Iterator

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.native import Loop, zeros
from grundy.engines.oracle import Oracle
from grundy.model.arrows import rows_of
from grundy.model.graphs import Bush, Graph
from grundy.model.options import Option
from grundy.runtime.budget import Budget

_FUSION, _CUTS = Loop("fusion"), Loop("cuts")
_BYTES_AN_EDGE = 300  # Of all the arrays together.


def _truths(bush: Bush) -> Array:
    packed = np.frombuffer(bush.left.to_bytes(bush.graph.size // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=bush.graph.size, bitorder="little").astype(bool)


def _bush(graph: Graph, truths: Array, last: tuple[int, ...] = ()) -> Bush:
    packed = np.packbits(truths, bitorder="little").tobytes()
    return Bush(graph, int.from_bytes(packed, "little"), last)


class _Tree:
    """A depth-first search of some edges from the ground. See `loops/fusion.py`."""

    def __init__(self, graph: Graph, present: Array, budget: Budget) -> None:
        budget.reserve(graph.size * _BYTES_AN_EDGE, f"A bush of {graph.size:,} edges")
        self.graph, self._budget = graph, budget
        ends = np.column_stack([np.array(ends, np.int64) for ends in (graph.tails, graph.heads)])
        halves = np.flatnonzero(present.repeat(2))
        rows = rows_of(graph.order, ends.ravel()[halves ^ 1], halves)
        numbers = np.full(graph.order, -1)
        (vertices, cursors, *self._arrays) = zeros(7, graph.order)
        self._count = _FUSION.ready(budget, 8 * len(halves))(
            graph.vertex(0), *rows, ends.ravel(), numbers, vertices, cursors, *self._arrays
        )
        self._ends, self.value = numbers[ends], int(self._arrays[-1][0])
        self.standing = present & (self._ends[:, 0] >= 0)

    def cuts(self, value: int) -> Iterator[int]:
        """Of repeated edges, the first."""
        size, count, stems = self.graph.size, self._count, self._arrays[1]
        if value >= size or value == self.value:
            return
        others = self.standing.copy()
        others[stems[1:count]] = False
        backs = np.flatnonzero(others)
        backs = backs[np.argsort(-self._ends[backs].min(axis=1), kind="stable")]
        ends, bits = self._ends[backs], size.bit_length()
        changes, *scratch = zeros(9, size + 2)
        changes[0], good = value ^ self.value, np.zeros(size, np.int64)
        _CUTS.ready(self._budget, 2 * size * bits)(
            *(count, *self._arrays, len(backs), backs, ends.max(axis=1), ends.min(axis=1)),
            *(changes, *scratch, bits, np.zeros(1 << bits, np.int64), good),
        )
        seen = set()
        for edge in map(int, np.flatnonzero(good)):
            if (pair := frozenset(self._ends[edge].tolist())) not in seen:
                seen.add(pair)
                yield edge

    def after(self, edge: int) -> Bush:
        _, stems, stops, covers, _ = self._arrays
        left, lower = self.standing.copy(), self._ends[edge].max()
        if stems[lower] == edge and not covers[lower]:
            left &= (self._ends[:, 0] < lower) | (self._ends[:, 0] >= stops[lower])
        left[edge] = False
        return _bush(self.graph, left, (self.graph.tails[edge], self.graph.heads[edge]))


def standing(graph: Graph) -> Bush:
    """Without what does not reach the ground."""
    with Budget() as budget:
        return _bush(graph, _Tree(graph, np.ones(graph.size, bool), budget).standing)


def cut_between(bush: Bush, a: int, b: int) -> Bush | None:
    tails, heads, present = np.array(bush.graph.tails), np.array(bush.graph.heads), _truths(bush)
    found = np.flatnonzero(present & (((tails == a) & (heads == b)) | (tails == b) & (heads == a)))
    with Budget() as budget:
        return _Tree(bush.graph, present, budget).after(int(found[0])) if len(found) else None


class BushOracle(Oracle):
    method = "colon and fusion principles"

    def __init__(self, budget: Budget, path: object = None) -> None:
        self._budget = budget
        self._last: tuple[Bush, _Tree] | None = None

    def _tree(self, bush: Bush) -> _Tree:
        if self._last is None or self._last[0] != bush:
            self._last = bush, _Tree(bush.graph, _truths(bush), self._budget)
        return self._last[1]

    def label(self, *position: Bush) -> int:
        return self._tree(*position).value

    def options(self, label: int, *position: Bush) -> Iterator[Option]:
        tree = self._tree(*position)
        return ((tree.after(edge),) for edge in tree.cuts(label))

    def count(self, label: int, *position: Bush) -> int:
        return sum(1 for _ in self._tree(*position).cuts(label))
