"""Small positions of a game on a list, with their outcomes by definition."""

import itertools
import random
from collections.abc import Callable, Iterator

from grundy.engines.definition import Definition
from grundy.list_laws.features import values
from grundy.list_rules.comparison import positions, shapes, size
from grundy.list_rules.rules import ListSpec, Point
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.model.metering import metered
from grundy.model.options import targets
from grundy.runtime.budget import Budget

_DRAWN, _STEPS_A_SHAPE = 60, 4e4
"""For each shape at the first level. Each later one has more of both."""
_MOST_COMPARED, _STEPS_A_GUESS, _STEPS_A_STEP = 12_000, 4, 1e4
_USUAL_STEPS_A_MOVE = 2.5
_BEYOND = [(1, 300), (2, 70), (3, 35), (5, 17), (8, 9), (13, 4), (20, 3), (33, 2)]


class ListSample:
    def __init__(self, game: Game, spec: ListSpec, play: Play, budget: Budget) -> None:
        self.game, self.spec, self._budget = game, spec, budget
        self._weight = 1.0
        # Without the promise of symmetry, on which no proof is to rest.
        self._search = Definition(
            game, play, budget, lambda steps: budget.spend(steps * self._weight)
        )
        self._search.key = tuple
        self.lost: dict[Point, bool] = {}
        """For each position that was drawn, whether the player to move loses."""
        self._levels: set[int] = set()

    def grow(self, level: int) -> None:
        for shape in shapes(self.spec, level) if level not in self._levels else ():
            points = positions(
                self.game, self.spec, hash((level, *shape)), _DRAWN * 2**level, [shape]
            )
            with self._budget.allowance(_STEPS_A_SHAPE * 4**level):
                self._weigh(max(points, key=size, default=None))
                for point in sorted(points, key=size):
                    self.lost[point] = not self.label(point)
                continue
            if self.spec.alphabet:  # Longer words would only be harder.
                break
        self._levels.add(level)

    def _weigh(self, point: Point | None) -> None:
        """The search prices the first moves of a position, and the later ones may be far dearer."""
        if point:
            before = self._budget.spent
            moves = sum(
                1 for _ in metered(self.game, self.spec.coordinates(point), self._budget.spend)
            )
            self._weight = max(
                1, (self._budget.spent - before) / (moves + 10) / _USUAL_STEPS_A_MOVE
            )

    def label(self, point: Point) -> int:
        return self._search.label(self.spec.coordinates(point))

    @property
    def count(self) -> int:
        return min(len(self._search.labels), _MOST_COMPARED * 2 ** max(self._levels, default=0))

    def points(self) -> Iterator[tuple[Point, bool]]:
        """The latest `count` that the search has passed through, with whether each is lost."""
        latest = [*itertools.islice(reversed(self._search.labels.items()), self.count)]
        return ((self.spec.point(position), not label) for position, label in latest)

    def examples(self, most: int) -> dict[Point, bool]:
        """Those that were drawn. Lost positions are rare, so the search supplies more."""
        rng = random.Random(0)
        found = dict(rng.sample([*self.lost.items()], min(len(self.lost), most * 2 // 3)))
        lost = [point for point, is_lost in self.points() if is_lost]
        return found | dict.fromkeys(rng.sample(lost, min(len(lost), most // 3)), True)

    def fault(self, template: str) -> Point | None:
        """Where a guess is wrong."""
        for point, lost in itertools.chain(self.lost.items(), self.points()):
            self._budget.spend(_STEPS_A_GUESS)
            if bool(values(self.spec, [template], point)[0]) != lost:
                return point
        return None

    def against(self, lost: Callable[[Point], bool]) -> Point | None:
        """A position beyond the table at which a law fails one step of its induction."""
        game, spec, budget = self.game, self.spec, self._budget
        for point in positions(game, spec, 3, 12, _BEYOND):
            with budget.allowance(_STEPS_A_STEP):
                position = spec.coordinates(point)
                options = [*metered(game, position, budget.spend)]
                if all(type(option) is tuple for option in options):
                    wins = any(
                        lost(spec.point(game.admit(position, x))) for (x,) in map(targets, options)
                    )
                    if lost(point) == (wins or (spec.misere and not options)):
                        return point
        return None
