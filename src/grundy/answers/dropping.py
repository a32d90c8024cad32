"""Sums in which the far parts have only outcomes."""

from collections.abc import Iterator, Mapping

from grundy.answers.moves import Answer, Choice, distinct
from grundy.answers.solvers import Solver
from grundy.engines.oracle import Oracle
from grundy.engines.oracles import Oracles
from grundy.model.game import Piece, Position
from grundy.nimbers import nim_sum
from grundy.results.status import Status
from grundy.words import show


class Dropping(Solver):
    """P-parts drop out. One N-part of unknown value still wins beside a sum of value 0."""

    def __init__(self, oracles: Oracles, far: Mapping[Piece, Oracle], position: Position) -> None:
        self.oracles, self._far, self._position = oracles, far, position

    @property
    def status(self) -> Status:
        return super().status if all(law.proved for law in self._far.values()) else "checked"

    def answer(self, position: Position) -> Answer | None:
        if position != self._position:
            return None
        oracles, far = self.oracles, self._far
        pieces = [(i, p.game, c) for i, p in enumerate(position.parts) for c in p.components()]
        by_law = [(i, far[game, at], at) for i, game, at in pieces if (game, at) in far]
        others = [(i, game, at) for i, game, at in pieces if (game, at) not in far]
        winning = [(i, law, at) for i, law, at in by_law if law.label(*at)]
        rest = nim_sum(oracles.value(game, at) for _, game, at in others)
        if len(winning) + bool(rest) > 1:
            return None

        def choices() -> Iterator[Choice]:
            for index, law, at in winning:
                yield from distinct(
                    oracles, position, index, at, oracles.listed(law.options(0, *at))
                )
            for index, game, at in others if rest else ():
                options = oracles.options_of_value(game, at, rest ^ oracles.value(game, at))
                yield from distinct(oracles, position, index, at, options)

        def explain() -> str:
            lines = [law.reason(at) for _, law, at in by_law]
            lines += [f"The other parts have the nim-sum {show(rest)}."] * bool(others)
            lines.append(
                "A part that is lost for the player to move has the value 0, and drops out."
            )
            return "\n".join(lines)

        methods = [
            *dict.fromkeys(law.method for _, law, _ in by_law),
            *[oracles.method] * bool(others),
        ]
        label = rest or len(winning)
        return Answer(label, choices(), ", ".join(methods), explain, not winning, bool(label))
