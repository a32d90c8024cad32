"""Games on graphs: Node Kayles, Arc Kayles, Green Hackenbush, and tokens on a digraph."""

import re
from collections.abc import Iterator
from typing import Any, ClassVar

from grundy.errors import InputError
from grundy.model.boards import BoardGame
from grundy.model.game import Game
from grundy.model.graph_sources import graph_of
from grundy.model.graphs import Bush, Graph, Subgraph, members
from grundy.model.tokens import TokenGame
from grundy.words import cut

MAX_VERTICES, MAX_EDGES = 5000, 200_000
_MOST_LISTED = 10_000


class GraphGame(BoardGame):
    spelling = "graph"
    verb: ClassVar[str]
    ends: ClassVar[int]
    """How many vertices name a move."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.engine, self.regions = self._engine, self._regions

    def _regions(self) -> Any:
        from grundy.engines.search.kayles import Kayles

        return Kayles(arcs=self.ends == 2)

    def _engine(self, *arguments: Any) -> Any:
        from grundy.engines.search.oracle import SearchOracle

        return SearchOracle(self, self._regions(), *arguments)

    def _graph(self, given: tuple[Any, ...]) -> Graph:
        if len(given) != 1:
            raise InputError(f"{self.name} takes one graph: a file, or edges such as a-b,b-c.")
        return graph_of(given[0])

    def board(self, *given: Any) -> Subgraph:
        graph = self._graph(given)
        if graph.order > MAX_VERTICES or graph.size > MAX_EDGES:
            raise InputError(
                f"{self.name} takes at most {MAX_VERTICES:,} vertices and {MAX_EDGES:,} edges, "
                f"not {graph.order:,} and {graph.size:,}."
            )
        return Subgraph(graph, (1 << graph.order) - 1)

    def touched(self, before: Subgraph, after: Subgraph) -> dict[str, Any]:
        to = ((after.listed(),),) if after.left.bit_count() <= _MOST_LISTED else None
        return {"to": to, "vertices": tuple(map(after.graph.label, after.last))}

    def words(self, before: Subgraph, after: Subgraph) -> str:
        noun = "the edge" if self.ends == 2 else "vertex"
        return f"{self.verb} {noun} {'-'.join(map(after.graph.name, after.last))}"

    def _after(self, board: Any, named: list[int]) -> Subgraph | None:
        return next((after for after in self.moves(board) if {*after.last} == {*named}), None)

    def typed(self, board: Subgraph, text: str) -> Subgraph:
        words = r"(?i)^(take|cut|remove|pick)?\s*(the\s+)?((vertex|node|edge)\s+)?"
        graph, text = board.graph, text.strip()
        for spelling in (text, re.sub(words, "", text), re.sub(words, "", text).removesuffix(".")):
            cuts = (
                re.finditer(r"\s*(-+>?|,|\s(to|and)\s|\s)\s*", spelling) if self.ends == 2 else ()
            )
            ways = [(spelling[: at.start()], spelling[at.end() :]) for at in cuts]
            for labels in ways if self.ends == 2 else [(spelling,)]:
                named = [vertex for x in labels if (vertex := graph.find(x)) is not None]
                if len(named) == self.ends:
                    if after := self._after(board, named):
                        return after
                    noun = "edge" if self.ends == 2 else "vertex"
                    raise InputError(f"No {noun} {'-'.join(map(graph.name, named))} is left.")
        example = self.words(board, next(self.moves(board), board))
        raise InputError(f"`{cut(text, 60)}` is not a move here. A move reads like: {example}.")


class NodeKayles(GraphGame):
    """Take a vertex of a graph, and with it all its neighbours."""

    verb, ends = "Take", 1

    def moves(self, board: Subgraph) -> Iterator[Subgraph]:
        for vertex in members(board.left):
            yield Subgraph(board.graph, board.left & ~board.graph.around[vertex], (vertex,))


class ArcKayles(GraphGame):
    """Take an edge of a graph, with its two ends and every edge that meets them."""

    verb, ends = "Take", 2

    def moves(self, board: Subgraph) -> Iterator[Subgraph]:
        for tail, head in board.graph.edges():
            if board.left >> tail & board.left >> head & 1:
                yield Subgraph(board.graph, board.left & ~(1 << tail | 1 << head), (tail, head))


class GreenHackenbush(GraphGame):
    """Cut an edge of a graph. Whatever no longer reaches the ground, vertex 0, falls away."""

    verb, ends = "Cut", 2

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.regions = None

    def _engine(self, *arguments: Any) -> Any:
        from grundy.engines.boards.hackenbush import BushOracle

        return BushOracle(*arguments)

    def board(self, *given: Any) -> Bush:
        from grundy.engines.boards.hackenbush import standing

        if (graph := self._graph(given)).find(0) is None:
            raise InputError("The ground of Green Hackenbush is vertex 0, and the graph has none.")
        return standing(graph)

    def moves(self, board: Bush) -> Iterator[Bush]:
        """Of repeated edges, the first is cut."""
        graph, firsts = board.graph, dict[frozenset[int], int]()
        around: dict[int, list[tuple[int, int]]] = {}
        for edge in members(board.left):
            tail, head = graph.tails[edge], graph.heads[edge]
            firsts.setdefault(frozenset((tail, head)), edge)
            around.setdefault(tail, []).append((edge, head))
            around.setdefault(head, []).append((edge, tail))
        for gone in firsts.values():
            pending, left = [graph.vertex(0)], bytearray(b"0" * graph.size)
            reached = {*pending}
            while pending:
                for edge, other in around[pending.pop()]:
                    if edge != gone:
                        left[~edge] = ord("1")
                        pending += {other} - reached
                        reached.add(other)
            yield Bush(graph, int(left, 2), (graph.tails[gone], graph.heads[gone]))

    def _after(self, board: Bush, named: list[int]) -> Bush | None:
        from grundy.engines.boards.hackenbush import cut_between

        return cut_between(board, *named)


node_kayles: Game = NodeKayles("node-kayles")
arc_kayles: Game = ArcKayles("arc-kayles")
green_hackenbush: Game = GreenHackenbush("green-hackenbush")


def digraph(graph: Any) -> Game:
    """Slide one token along an edge of a directed graph, which may have cycles. Endless play is a
    draw."""
    name = f"digraph:{cut(graph, 60)}" if isinstance(graph, str) else "digraph"
    return TokenGame(name, graph_of(graph))
