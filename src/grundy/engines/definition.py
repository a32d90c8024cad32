"""The solver that reads as the definition. Every faster engine is tested against it."""

from collections.abc import Callable, Sequence, Set

from grundy.engines.recursion import Call, run
from grundy.engines.symmetry import check_symmetry
from grundy.errors import CycleError, GrundyError, RulesError, UnsettledError
from grundy.model.budget import Budget
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.model.options import Coordinates, Offer, Option, Split, targets
from grundy.nimbers import mex, nim_sum
from grundy.words import elided

BYTES_A_POSITION = 120
"""About the least that a memo takes."""


def position_label(play: Play, options: Set[int]) -> int:
    """A position's label, from the labels of its options."""
    if play is Play.VALUES:
        return mex(options)
    if not options:
        return int(play is Play.MISERE)
    return int(0 in options)


def option_label(game: Game, play: Play, option: Option, labels: Sequence[int]) -> int:
    """An option's label, from the labels of the positions that it names."""
    if not isinstance(option, Offer):
        return nim_sum(labels)
    if play is Play.VALUES:
        raise RulesError(f"The rules of {game.name} make an offer: say @game(offers=True).")
    return max(labels)  # The opponent keeps an N-position if there is one.


def cycle_error(game: Game, cycle: Sequence[Coordinates]) -> GrundyError:
    """The error for positions that each lead to the next, and the last to the first."""
    path = elided([game.show(position) for position in (*cycle, cycle[0])], 12, " -> ")
    if game.loopy:
        return UnsettledError(f"Play can go round the cycle {path}, and draws are not computed.")
    return CycleError(f"The moves of {game.name} form a cycle, so play need not end: {path}")


class Definition:
    """Labels the positions of one game by memoised search."""

    def __init__(self, game: Game, play: Play, budget: Budget, pause: Callable[[], None]) -> None:
        """`pause` is called now and then, and may raise to end a search."""
        self._game, self._play, self._budget, self._pause = game, play, budget, pause
        self.labels: dict[Coordinates, int] = {}
        self.path: dict[Coordinates, Coordinates] = {}
        """The positions being searched, in order, by key."""
        self.splits = False
        """Whether a move left a sum. If so, labels mean nothing unless they are nim-values."""
        # Another spelling of a position might break `where`, which must not go unseen.
        self._key = game.key if game.symmetric and game.where is None else tuple

    def label(self, position: Coordinates) -> int:
        known = self.labels.get(self._key(position))
        if known is not None:
            return known
        try:
            return run(self._search(position))
        finally:
            self.path.clear()

    def _search(self, position: Coordinates) -> Call[int]:
        game, labels, key = self._game, self.labels, self._key
        if (name := key(position)) in self.path:
            start = list(self.path).index(name)
            raise cycle_error(game, list(self.path.values())[start:])
        self.path[name] = position
        seen = set()
        for option in game.options(position):
            if self._budget.due:
                self._pause()
            found = []
            for target in targets(option):
                try:
                    label = labels.get(key(target))
                except TypeError:  # It is not hashable, as `admit` will say.
                    label = None
                if label is None:
                    label = yield self._search(game.admit(position, target))
                found.append(label)
            if type(option) is tuple:
                seen.add(found[0])
            else:
                self.splits |= type(option) is Split
                seen.add(option_label(game, self._play, option, found))
        if game.symmetric and (len(labels) < 500 or len(labels) % 29 == 0):
            check_symmetry(game, position, self._budget)
        del self.path[name]
        labels[name] = position_label(self._play, seen)
        return labels[name]
