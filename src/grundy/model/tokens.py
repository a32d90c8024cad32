"""Tokens on a directed graph, each of which is one summand."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from grundy.errors import InputError
from grundy.model.boards import BoardGame
from grundy.model.game import Position
from grundy.model.graphs import Graph
from grundy.model.options import Coordinates


class TokenGame(BoardGame):
    """Slide one token along an edge. Tokens may share a vertex. Endless play is a draw."""

    spelling, coordinate = "vertex...", "vertex"

    def __init__(self, name: str, graph: Graph) -> None:
        super().__init__(name, loopy=True, signed=True)
        self.graph = graph
        self.analysis: Any = None
        """That of the whole graph, once it is made."""

    def __call__(self, *vertices: Any) -> Position:
        if not vertices:
            raise InputError(f"Name the vertices of {self.name} that hold a token.")
        return Position(tuple(self.part((self.board(vertex),)) for vertex in vertices))

    def board(self, *given: Any) -> Any:
        return self.graph.label(self.graph.vertex(*given))

    def fault(self, coordinates: Coordinates) -> str | None:
        return "it is no vertex" if self.graph.find(*coordinates) is None else None

    @property
    def numbered(self) -> bool:
        return any(type(self.graph.label(v)) is int for v in range(self.graph.order))

    @cached_property
    def arrows(self) -> Any:
        from grundy.model.arrows import Arrows

        tails, heads = self.graph.tails, self.graph.heads
        both = (tails + heads, heads + tails) if self.graph.symmetric else (tails, heads)
        return Arrows(self.graph.order, *both)

    def moves(self, board: Any) -> Iterator[Any]:
        return map(self.graph.label, self.arrows.followers(self.graph.vertex(board)))

    def _name(self, vertex: Any) -> str:
        return self.graph.name(self.graph.vertex(vertex))

    def words(self, before: Any, after: Any) -> str:
        return f"Move the token from {self._name(before)} to {self._name(after)}"

    def typed(self, board: Any, text: str) -> Any:
        graph, here = self.graph, self.graph.vertex(board)
        words = re.sub(r"(?i)^(move\s+)?(the\s+token\s+)?(from\s+|to\s+)?", "", text.strip())
        for spelling in (text.strip(), words, words.removesuffix(".")):
            cuts = re.finditer(r"\s*(-*>|-|,|\sto\s|\s)\s*", spelling)
            for rest in (
                spelling,
                *(spelling[c.end() :] for c in cuts if graph.find(spelling[: c.start()]) == here),
            ):
                if (to := graph.find(rest)) is not None:
                    if to not in self.arrows.followers(here):
                        raise InputError(
                            f"No edge leads from {graph.name(here)} to {graph.name(to)}."
                        )
                    return graph.label(to)
        raise InputError("Name a token's vertex and the one that it moves to, as in: from a to b.")
