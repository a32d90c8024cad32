"""Solving a game as the sum of its independent parts, and telling its moves as the rules do."""

import functools
import operator
from collections.abc import Callable, Mapping
from dataclasses import replace

from grundy.answers.moves import Answer, Choice, count_winning, once_each
from grundy.answers.solvers import ByLabels, Solver, method_of
from grundy.model.game import Game, Part, Position
from grundy.model.options import Coordinates
from grundy.results.status import Status
from grundy.structure.parts import Decomposition, placed

Decompositions = Mapping[tuple[Game, int], Decomposition]
_Origin = tuple[int, tuple[int, ...] | None]
"""A part of the position that was asked about, and the axes that were taken from it."""


def expanded(position: Position, decompositions: Decompositions) -> tuple[Position, list[_Origin]]:
    parts: list[Part] = []
    origins: list[_Origin] = []
    for index, part in enumerate(position.parts):
        if (found := decompositions.get((part.game, len(part.coordinates)))) is None:
            parts.append(part)
            origins.append((index, None))
        for game, axes in found.parts if found else ():
            parts.append(Part(game, tuple(part.coordinates[axis] for axis in axes)))
            origins.append((index, axes))
    return Position(tuple(parts)), origins


class InParts(Solver):
    def __init__(self, inner: Solver, decompositions: Decompositions) -> None:
        self._inner, self._decompositions = inner, decompositions
        self.oracles = inner.oracles
        self._kinds = ", ".join(dict.fromkeys(found.method for found in decompositions.values()))

    def method(self) -> str:
        return f"{self._kinds}; {self._inner.method()}"

    @property
    def status(self) -> Status:
        return self._inner.status

    def _suits(self, game: Game, position: Coordinates) -> bool:
        found = self._decompositions.get((game, len(position)))
        return not found or all(position[axis] == x for axis, x in found.fixed.items())

    def answer(self, position: Position) -> Answer | None:
        if not all(self._suits(part.game, part.coordinates) for part in position.parts):
            return None
        parts, origins = expanded(position, self._decompositions)
        if (answer := self._inner.answer(parts)) is None:
            return None

        def lifted(choice: Choice) -> Choice:
            index, axes = origins[choice.index]
            if axes is None:
                return replace(choice, position=position, index=index)
            assert isinstance(choice.option, tuple)
            whole = position.parts[index].coordinates
            return Choice(position, index, whole, placed(whole, axes, choice.option))

        def count() -> int | None:
            if not isinstance(self._inner, ByLabels) or not self.values:
                return answer.count()
            # Under `symmetric`, moves in equal piles are one move.
            places = (
                (part, origin[0] if position.parts[origin[0]].game.symmetric else origin)
                for part, origin in zip(parts.parts, origins, strict=True)
            )
            unlike = Position(tuple(part for part, _ in dict.fromkeys(places)))
            return count_winning(self.oracles, unlike, answer.label)

        method = f"{self._kinds}; {method_of(answer, self.oracles, parts)}"
        preface = "The parts of this position neither move together nor look at each other:"
        if len(parts.parts) == len(position.parts):
            preface = "No move changes the other coordinates, which leaves:"
        return replace(
            answer,
            choices=once_each(map(lifted, answer.choices)),
            method=method,
            explain=lambda: f"{preface}\n  {parts}\n{answer.explain()}",
            count=count,
        )

    def labeller(self, game: Game, width: int) -> Callable[..., int] | None:
        if (found := self._decompositions.get((game, width))) is None:
            return self._inner.labeller(game, width)
        labellers = [(self._inner.labeller(part, len(axes)), axes) for part, axes in found.parts]
        known = [(label, axes) for label, axes in labellers if label]
        if len(known) < len(labellers) or (len(known) > 1 and not self.values):
            return None
        return lambda *position: functools.reduce(
            operator.xor, [label(*[position[axis] for axis in axes]) for label, axes in known]
        )

    @property
    def values(self) -> bool:
        return self._inner.values
