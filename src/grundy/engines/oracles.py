"""The oracles of a question's games, and the labels of sums that they give together."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from grundy.engines.box import Box, Census, survey
from grundy.engines.oracle import Declared, Oracle
from grundy.engines.table import TableOracle
from grundy.model.boards import Rectangles
from grundy.model.coins import CoinGame
from grundy.model.convention import Play
from grundy.model.game import Game, Part
from grundy.model.grids import GridGame
from grundy.model.options import Coordinates, Option, targets
from grundy.nimbers import nim_sum
from grundy.runtime.budget import Budget


class Oracles:
    """With nim-values there is one for each game; without them, one for the whole sum."""

    def __init__(self, play: Play, budget: Budget, declared: bool = True) -> None:
        """Unless `declared`, no closed form is used."""
        self.play, self.budget, self._declared = play, budget, declared
        self.given: dict[Game | tuple[Game, int], Oracle] = {}
        """By game, or by game and number of coordinates. The other games get a table."""
        self._used: dict[Oracle, None] = {}
        self._usual: dict[Game | None, Oracle] = {}
        self.incomplete = False
        """Whether moves were left out of those that were asked for."""

    def of(self, game: Game, width: int) -> Oracle:
        """For nim-values."""
        oracle = self.given.get((game, width)) or self.given.get(game) or self._usual.get(game)
        oracle = oracle or self._usual.setdefault(game, self._usual_for(game))
        self._used[oracle] = None
        return oracle

    def _usual_for(self, game: Game) -> Oracle:
        if game.closed_form and self._declared:
            return Declared(game.closed_form, self.budget)
        if isinstance(game, CoinGame | GridGame):
            from grundy.engines.coins.oracles import oracle_for

            if found := oracle_for(game, self):
                return found
        return TableOracle((game,), self.play, self.budget)

    def _of_sum(self, games: tuple[Game, ...]) -> Oracle:
        if not self._used:
            given = next(iter(self.given.values()), None)
            self._used[given or TableOracle(games, self.play, self.budget)] = None
        return next(iter(self._used))

    def value(self, game: Game, position: Coordinates) -> int:
        return self.of(game, len(position)).label(*position)

    def option_value(self, game: Game, origin: Coordinates, option: Option) -> int:
        return nim_sum(self.value(game, game.admit(origin, target)) for target in targets(option))

    def options_of_value(self, game: Game, position: Coordinates, value: int) -> Iterator[Option]:
        yield from self.listed(self.of(game, len(position)).options(value, *position))

    def listed(self, options: Iterable[Option | None]) -> Iterator[Option]:
        for option in options:
            if option is None:
                self.incomplete = True
            else:
                yield option

    def values(self, part: Part) -> Iterator[int]:
        """Of its components, of which a row may have a million."""
        if not (components := part.components()):
            return iter(())
        oracle = self.of(part.game, len(components[-1]))
        oracle.label(*components[-1])  # A table then grows once.
        return itertools.starmap(oracle.label, components)

    def label(self, parts: Sequence[Part]) -> int:
        if self.play is Play.VALUES:
            return nim_sum(nim_sum(self.values(part)) for part in parts)
        wholes = [part.whole() for part in parts]
        games = tuple(whole.game for whole in wholes)
        return self._of_sum(games).label_sum(games, tuple(whole.coordinates for whole in wholes))

    def census(self, box: Box, keep: bool = False) -> Census:
        """Label every position in a box. With `keep`, the labels are kept."""
        game, values = box.games[0], self.play is Play.VALUES
        if isinstance(game, Rectangles):
            if self.given and box.holds(corner := tuple(span[-1] for span in box.ranges)):
                self.label([game.part(corner)])  # Its table serves the smaller boards.
        elif values and len(box.games) == 1:
            return self.of(game, len(box.ranges)).census(box, keep)
        elif not values and not isinstance(game, CoinGame | GridGame):
            return self._of_sum(box.games).census(box, keep)

        return survey(box, lambda state: self.label(box.parts(state)), self.budget, keep)

    @property
    def method(self) -> str:
        methods = dict.fromkeys(oracle.method for oracle in self._used)
        return ", ".join(methods) or "search by definition"

    def notes(self) -> tuple[str, ...]:
        return tuple(note for oracle in self._used for note in oracle.notes())
