"""The solver that reads as the definition. Every faster engine is tested against it."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import Any

from grundy.engines.symmetry import spot_check_symmetry
from grundy.errors import CycleError, GrundyError, RulesError, UnsettledError
from grundy.model import faults
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.model.metering import Pricing
from grundy.model.options import Coordinates, Offer, Option, Split, targets
from grundy.nimbers import mex, nim_sum
from grundy.runtime.budget import Budget, Spend
from grundy.words import elided

BYTES_A_POSITION = 120
"""About the least that a memo takes."""
_FEW = 5
"""Moves that are taken at once. A generator that has no more then takes no room on the stack."""
_MOST_SHOWN = 12
"""Positions of a cycle."""
_STEPS_A_POSITION, _LOT = 2.5, 256
"""Work is counted for each position, and for each lot of this many moves."""


class LoopError(UnsettledError):
    """A loopy game has a cycle, so that only a retrograde analysis can take it."""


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
        raise RulesError(
            f"{game!r} makes an offer that its code does not show: say @game(offers=True)."
        )
    return max(labels)  # The opponent keeps an N-position if there is one.


def cycle_error(game: Game, cycle: Iterable[Coordinates]) -> GrundyError:
    """The error for positions that each lead to the next, and the last to the first."""
    shown = [game.show(position) for position in itertools.islice(cycle, _MOST_SHOWN)]
    path = elided([*shown, shown[0]], _MOST_SHOWN, " -> ")
    if game.loopy:
        return LoopError(
            f"Play can go round the cycle {path}. Laws, periods and quotients need it to end."
        )
    return CycleError(
        f"The moves of {game!r} form a cycle, so play need not end: {path}. "
        "If endless play is a draw, write @game(loopy=True)."
    )


class _Frame:
    """A position that is being searched."""

    __slots__ = ("options", "position", "seen", "waiting")

    def __init__(self, position: Coordinates, options: Iterator[Option]) -> None:
        self.position = position
        first = tuple(itertools.islice(options, _FEW))
        self.options = iter(first) if len(first) < _FEW else itertools.chain(first, options)
        self.seen: list[int] = []
        """The labels of the options so far."""
        self.waiting: Option | None = None
        """The option that needs the position above this one on the stack."""


class _Memo:
    def __init__(self) -> None:
        self.labels: dict[Coordinates, int] = {}
        self.splits = False


class Definition:
    """Labels the positions of one game by memoised search, on a stack of its own."""

    def __init__(
        self,
        game: Game,
        play: Play,
        budget: Budget,
        spend: Spend | None = None,
        memos: dict[Any, Any] | None = None,
    ) -> None:
        """`spend` stands in for the budget's, and may raise to end a search. Searches with the same
        `memos` go on from each other's work."""
        game.examine()
        self._game, self._play, self._budget = game, play, budget
        self._spend, self._price = spend or budget.spend, Pricing(game)
        self.limited = False
        """Whether `spend` has a limit, beside any allowance."""
        self._memo: _Memo = ({} if memos is None else memos).setdefault((game, play), _Memo())
        self.labels: dict[Coordinates, int] = self._memo.labels
        self.path: dict[Coordinates, _Frame] = {}
        """The stack, by the positions' keys."""
        self.key = game.memo_key

    @property
    def splits(self) -> bool:
        """Whether a move left a sum. If so, labels mean nothing unless they are nim-values."""
        return self._memo.splits

    def label(self, position: Coordinates) -> int:
        key = self.key(position)
        if key not in self.labels:
            try:
                self._search(position)
            except RulesError as error:
                error.args = ("\n".join([str(error), *self._likely_cause()]),)
                raise
            finally:
                self.path.clear()
        return self.labels[key]

    def _likely_cause(self) -> list[str]:
        """The first move on the path that turns an integer into something else."""
        for frame in itertools.islice(self.path.values(), 10_000):
            for target in () if frame.waiting is None else targets(frame.waiting):
                remark = faults.change_of_type(self._game, frame.position, target)
                if remark and not self._game.fault(target):
                    return [f"The cause may be at {remark}"]
        return []

    def _spot_check(self, frame: _Frame) -> None:
        """Check the promises that rules make, at the first positions and now and then."""
        game, done = self._game, len(self.labels)
        spot_check_symmetry(game, frame.position, done, self._budget)
        if done < 3 or (len(self.path) == 1 and done < 50):
            again = itertools.islice(game.options(frame.position), len(frame.seen) + 1)
            if sum(1 for _ in again) != len(frame.seen):
                place = game.show(frame.position)
                raise RulesError(f"{game!r} gave other moves at {place} when it was asked again.")

    def _open(self, position: Coordinates) -> _Frame:
        self._spend(_STEPS_A_POSITION + self._price.move)
        limited = self.limited or self._budget.steps_left < math.inf
        return _Frame(position, self._price.options(position, self._spend, limited))

    def _search(self, start: Coordinates) -> None:
        game, labels, path = self._game, self.labels, self.path
        path[self.key(start)] = self._open(start)
        while path:
            key, frame = next(reversed(path.items()))
            if (target := self._next_unlabelled(frame)) is None:
                if game.symmetric or len(labels) < 50:
                    self._spot_check(frame)
                labels[key] = position_label(self._play, set(frame.seen))
                path.popitem()
                self._spend(len(frame.seen) % _LOT * self._price.move)
                continue
            target = game.admit(frame.position, target)
            if (key := self.key(target)) in path:
                cycle = list(path.values())[list(path).index(key) :]
                raise cycle_error(game, (frame.position for frame in cycle))
            path[key] = self._open(target)

    def _next_unlabelled(self, frame: _Frame) -> Coordinates | None:
        """Note the labels of a frame's options, up to one that names a position with none."""
        labels, key, seen, note = self.labels, self.key, frame.seen, frame.seen.append
        waiting = () if frame.waiting is None else (frame.waiting,)
        for option in itertools.chain(waiting, frame.options):
            if len(seen) % _LOT == _LOT - 1:
                self._spend(_LOT * self._price.move)
            try:
                if type(option) is tuple:
                    target = option
                    note(labels[key(option)])
                    continue
                found = []
                for target in targets(option):
                    found.append(labels[key(target)])
            except (KeyError, TypeError):  # If it is not hashable, `admit` will say so.
                frame.waiting = option
                return target
            self._memo.splits |= type(option) is Split
            note(option_label(self._game, self._play, option, found))
        return None
