"""The solver that reads as the definition. Every faster engine is tested against it."""

import math
from collections.abc import Generator, Iterable, Iterator, Sequence, Set
from functools import partial
from itertools import chain, islice, pairwise
from typing import Any

from grundy.engines.suspicion import LONG, suspect_loop, suspect_play
from grundy.engines.symmetry import spot_check_symmetry
from grundy.errors import CycleError, GrundyError, RulesError, UnsettledError
from grundy.model import faults
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.model.metering import Pricing
from grundy.model.options import Coordinates, Gain, Offer, Option, Sift, Split, targets
from grundy.nimbers import mex, nim_sum
from grundy.runtime.budget import Budget, Spend
from grundy.words import elided

BYTES_A_POSITION = 120
"""About the least that a memo takes."""
_FEW, _DEEP = 5, 1000
"""So many moves are taken at once, from this depth on."""
_WORTH_A_MEMO = 20_000
"""Positions. A smaller game tree does no harm, even if none of its positions are equal."""
_MOST_SHOWN = 12
"""Positions of a cycle."""
_STEPS_A_POSITION, LOT = 2.5, 256
"""Work is counted for each position, and for each lot of this many moves."""


class LoopError(UnsettledError):
    """A loopy game has a cycle, so that only a retrograde analysis can take it."""


def position_label(play: Play, options: Set[int]) -> int:
    """A position's label, from the labels of its options."""
    if play is Play.VALUES:
        return mex(options)
    if play is Play.SCORES:
        return max(options, default=0)
    if not options:
        return int(play is Play.MISERE)
    return int(0 in options)


def option_label(game: Game, play: Play, option: Option, labels: Sequence[int]) -> int:
    """An option's label, from the labels of the positions that it names. With points, it is
    the score of the player who takes it."""
    if type(option) is Gain:
        return (option.points or 0) + (sum(labels) if option.again else -sum(labels))
    if not isinstance(option, Offer):
        return nim_sum(labels)
    if play is Play.VALUES:
        raise RulesError(
            f"{game!r} makes an offer that its code does not show: say @game(offers=True)."
        )
    return max(labels)  # The opponent keeps an N-position if there is one.


def cycle_error(game: Game, cycle: Iterable[Coordinates]) -> GrundyError:
    """The error for positions that each lead to the next, and the last to the first."""
    cycle = [*islice(cycle, _MOST_SHOWN + 1)]
    shown = [game.show(position) for position in cycle[:_MOST_SHOWN]]
    path = elided([*shown, shown[0]], _MOST_SHOWN, " -> ")
    if game.loopy:
        return LoopError(
            f"Play can go round the cycle {path}. Laws, periods and quotients need it to end."
        )
    if game.encoded and game.encoded.scored:
        remark = f"is on a cycle, and a game that is played for points must end: {path}."
        return CycleError(faults.about_move(game, cycle[0], cycle[1 % len(cycle)], remark))
    if len(cycle) == 1:
        remark = "changes nothing, so play can go round that cycle for ever. Leave such a move out"
        more = "Only if a pass is meant, write @game(loopy=True)."
        return CycleError(faults.about_move(game, cycle[0], cycle[0], f"{remark}. {more}"))
    ways = "is a draw, write @game(loopy=True)"
    if game.encoded and (players := game.encoded.players):
        ways += f"; if it wins for {players[1]}, write endless={players[1]!r}"
    return CycleError(
        f"The moves of {game!r} form a cycle, so play need not end: {path}. If endless play {ways}."
    )


class _Memo:
    def __init__(self) -> None:
        self.labels: dict[Coordinates, int] = {}
        self.splits, self.trusted = False, _WORTH_A_MEMO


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
        assert not game.turns, "The turn must be made a coordinate first."
        game.examine()
        self._game, self._play, self._budget = game, play, budget
        self._spend, self._price = spend or budget.spend, Pricing(game, play is Play.VALUES)
        self.limited = False
        """Whether `spend` has a limit, beside any allowance."""
        kept = {} if memos is None else memos
        self._memo: _Memo = kept.setdefault((game, play, type(self)), _Memo())
        self.labels: dict[Coordinates, int] = self._memo.labels
        self.path: dict[Coordinates, Coordinates] = {}
        """The positions on the stack, by their keys."""
        self.key = game.memo_key

    @property
    def splits(self) -> bool:
        """Whether a move left a sum. If so, labels mean nothing unless they are nim-values."""
        return self._memo.splits

    def label(self, position: Coordinates) -> int:
        if (key := self.key(position)) not in self.labels:
            try:
                self._search(position)
            except RulesError as error:
                error.args = ("\n".join([str(error), *self._likely_cause()]),)
                raise
            finally:
                self.path.clear()
        return self.labels[key]

    def _search(self, start: Coordinates) -> None:
        admit, key_of, path, settle = self._game.admit, self.key, self.path, self._settle
        path[key_of(start)], stack = start, [(start, settle(start))]
        while stack:
            position, waiting = stack[-1]
            if (target := next(waiting, None)) is None:
                stack.pop()
                path.popitem()
            elif (key := key_of(target := admit(position, target))) in path:
                raise cycle_error(self._game, [*path.values()][[*path].index(key) :])
            else:
                path[key] = target
                if len(path) == LONG:
                    suspect_play(self._game, path.values(), self._budget)
                stack.append((target, settle(target)))

    def _settle(self, position: Coordinates) -> Iterator[Coordinates]:
        """Label a position, yielding each one that must be labelled first."""
        labels, key, seen, paid = self.labels, self.key, list[int](), 0
        sift = partial(self._unlabelled, seen) if key is tuple else iter
        for option in self._options(position, sift):
            if type(option) is not tuple:
                seen.append((yield from self._compound(option)))
            else:
                try:
                    label = labels.get(option if key is tuple else key(option))
                except TypeError:  # If it is not hashable, `admit` will say so.
                    label = None
                if label is None:
                    yield option
                    label = labels[key(option)]
                seen.append(label)
            if len(seen) >= paid + LOT:
                self._pay(position, len(seen) - paid, len(seen))
                paid = len(seen)
        if len(labels) < 50 or self._game.symmetric:
            self._spot_check(position, len(seen))
        labels[key(position)] = position_label(self._play, {*seen})
        self._spend((len(seen) - paid) * self._price.move)

    def _pay(self, position: Coordinates, moves: int, in_all: int) -> None:
        if in_all > LONG:
            suspect_loop(self._game, position, self._budget)
        self._spend(moves * self._price.move)

    def _unlabelled(self, seen: list[int], moves: Iterable[Any]) -> Iterator[Any]:
        """Most moves lead to labelled positions. Those go to `seen` with no further work."""
        labels, bare, left = self.labels, self._game.signature.bare, LOT
        for move in moves:
            try:
                if type(move) is not Split:
                    label = labels.get((move,) if bare else move)
                elif self._memo.splits:
                    label = 0
                    for part in move.positions:
                        label ^= labels[(part,) if bare else part]
                else:
                    label = None
            except (KeyError, TypeError):
                label = None
            if label is None or not (left := left - 1):  # Now and then, so that limits are heeded.
                left = LOT
                yield move
            else:
                seen.append(label)

    def _options(self, position: Coordinates, sift: Sift = iter) -> Iterator[Option]:
        self._spend(_STEPS_A_POSITION + self._price.move)
        if len(self.labels) > self._memo.trusted:
            self._memo.trusted *= 2
            faults.require_equality(self._game, position, self._game.options)
        options = self._price.options(position, self._spend, self._is_limited, sift)
        if self._price.slow:
            suspect_loop(self._game, position, self._budget)
        if len(self.path) > _DEEP:  # A generator that has ended takes no room on the stack.
            first = tuple(islice(options, _FEW))
            return iter(first) if len(first) < _FEW else chain(first, options)
        return options

    def _is_limited(self) -> bool:
        return self.limited or self._budget.steps_left < math.inf

    def _compound(self, option: Option) -> Generator[Coordinates, None, int]:
        labels, key, found, total = self.labels, self.key, [], 0
        for target in targets(option):
            try:
                label = labels.get(key(target))
            except TypeError:
                label = None
            if label is None:
                yield target
                label = labels[key(target)]
            found.append(label)
            total ^= label
        if type(option) is not Split:
            return option_label(self._game, self._play, option, found)
        self._memo.splits = True
        return total

    def _likely_cause(self) -> list[str]:
        """The first move on the path that turns an integer into something else."""
        for before, after in pairwise(islice(self.path.values(), 10_000)):
            if remark := faults.change_of_type(self._game, before, after):
                return [f"The cause may be at {remark}"]
        return []

    def _spot_check(self, position: Coordinates, moves: int) -> None:
        """Check the promises that rules make, at the first positions and now and then."""
        game, done = self._game, len(self.labels)
        spot_check_symmetry(game, position, done, self._budget)
        if done < 3 or (len(self.path) == 1 and done < 50):
            again = islice(game.options(position, self._play is Play.VALUES), moves + 1)
            if sum(1 for _ in again) != moves:
                place = game.show(position)
                raise RulesError(f"{game!r} gave other moves at {place} when it was asked again.")
