"""The generalised value of any sum."""

import functools
import operator
from collections.abc import Iterable, Sequence

from grundy.engines.draws.analysis import Value
from grundy.engines.draws.graphs import GameGraph, SplitsError, SumGraph, TokenGraph
from grundy.engines.oracles import Oracles
from grundy.model.convention import Play
from grundy.model.game import Game, Part
from grundy.model.tokens import TokenGame


class LoopySums:
    """Each loopy game has a graph, and the oracles value the other parts. Where nim-values do not
    add, one graph holds the `whole` sums."""

    def __init__(self, oracles: Oracles, starts: Iterable[Sequence[Part]]) -> None:
        """`starts` can be gone through twice, and saves working a graph out again for each."""
        self.oracles = oracles
        self._graphs: dict[Game, GameGraph | TokenGraph] = {}
        self.whole: SumGraph | None = None
        if oracles.play is Play.VALUES:
            try:
                for parts in starts:
                    for part in filter(lambda part: part.game.loopy, parts):
                        self.graph(part.game).vertex(part.coordinates)
                for graph in self._graphs.values():
                    _ = graph.analysis
                return
            except SplitsError:
                self._graphs.clear()
        self.whole = SumGraph(oracles.play is Play.MISERE, oracles.budget)
        for parts in starts:
            self.whole.vertex(parts)

    @property
    def method(self) -> str:
        if self.whole:
            return "retrograde analysis"
        return "retrograde analysis with generalised nim-values"

    def graph(self, game: Game) -> GameGraph | TokenGraph:
        if game not in self._graphs:
            budget = self.oracles.budget
            self._graphs[game] = (
                TokenGraph(game, budget) if isinstance(game, TokenGame) else GameGraph(game, budget)
            )
        return self._graphs[game]

    def part_value(self, part: Part) -> Value:
        if not part.game.loopy:
            return Value(self.oracles.label([part]))
        vertex = (graph := self.graph(part.game)).vertex(part.coordinates)
        return graph.analysis.value(vertex)

    def value(self, *choices: Sequence[Part]) -> Value:
        """Of one sum, or of the offer of several. A whole sum's says only what its outcome is."""
        if self.whole:
            vertex = self.whole.vertex(*choices)
            return self.whole.analysis.value(vertex)
        return functools.reduce(operator.xor, map(self.part_value, choices[0]), Value(0))
