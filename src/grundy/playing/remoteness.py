"""How long play lasts if the winner hurries and the loser stalls: Smith's remoteness."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from grundy.model.game import Part, Piece
from grundy.model.options import Offer, targets
from grundy.playing.legality import is_small
from grundy.runtime.budget import Budget
from grundy.runtime.recursion import work_out

Sum = tuple[int, ...]
_MOST_STEPS = 120_000


class Fate(NamedTuple):
    """For the player to move."""

    wins: bool
    moves: int

    @property
    def merit(self) -> tuple[bool, int]:
        return self.wins, -self.moves if self.wins else self.moves


class _TooLongToPlayError(Exception):
    pass


class Remoteness:
    """Each question gets a fixed number of steps, and keeps what earlier ones have learnt."""

    def __init__(self, misere: bool) -> None:
        self._misere, self._steps = misere, 0
        self._fates: dict[Sum, Fate] = {}
        self._numbers: dict[Piece, int] = {}
        self._summands: list[Piece] = []
        self._moves: dict[int, list[list[Sum]]] = {}

    def fates(self, sums: Iterable[Iterable[Part]], budget: Budget) -> list[Fate] | None:
        """None if the search is too large. The rules are known to have no cycle here."""
        self._steps = 0
        try:
            return [self._fate(self._sum(map(self._whole, parts)), budget) for parts in sums]
        except _TooLongToPlayError:
            return None

    def _whole(self, part: Part) -> Piece:
        if not all(map(is_small, part.components())) or not part.searchable:
            raise _TooLongToPlayError
        return (whole := part.whole()).game, whole.coordinates

    def _sum(self, summands: Iterable[Piece]) -> Sum:
        numbers = []
        for game, at in summands:
            numbers.append(self._numbers.setdefault((game, game.key(at)), len(self._summands)))
            if numbers[-1] == len(self._summands):
                self._summands.append((game, at))
        return tuple(sorted(numbers))

    def _step(self, cost: int) -> None:
        self._steps += cost
        if self._steps > _MOST_STEPS:
            raise _TooLongToPlayError

    def _options(self, summand: int) -> list[list[Sum]]:
        if summand not in self._moves:
            (game, at), moves = self._summands[summand], []
            for option in game.options(at):
                self._step(3)
                parts = [(game, game.admit(at, target)) for target in targets(option)]
                sums = [[part] for part in parts] if isinstance(option, Offer) else [parts]
                moves.append([*map(self._sum, sums)])
            self._moves[summand] = moves
        return self._moves[summand]

    def _fate(self, start: Sum, budget: Budget) -> Fate:
        work_out(start, self._fates, lambda state: self._settle(state, budget))
        return self._fates[start]

    def _settle(self, state: Sum, budget: Budget) -> Iterator[Sum]:
        replies = []
        for summand in set(state):
            if budget.due:
                budget.check()
            (rest := [*state]).remove(summand)
            for choices in self._options(summand):
                self._step(1 + len(state) // 8)
                sums = [tuple(sorted([*rest, *choice])) for choice in choices]
                yield from (after for after in sums if after not in self._fates)
                replies.append(best(self._fates[after] for after in sums))
        if replies:
            worst = min(replies, key=lambda fate: fate.merit)
            self._fates[state] = Fate(not worst.wins, worst.moves + 1)
        else:
            self._fates[state] = Fate(self._misere, 0)


def best(fates: Iterable[Fate]) -> Fate:
    return max(fates, key=lambda fate: fate.merit)
