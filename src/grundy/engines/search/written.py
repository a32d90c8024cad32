"""A user's rules, for the search, with the `canonical` and `components` that they supply."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from grundy.engines.definition import cycle_error, option_label
from grundy.engines.search.rules import Rules
from grundy.engines.symmetry import spot_check_symmetry
from grundy.errors import InputError, RulesError
from grundy.model import faults
from grundy.model.convention import Play
from grundy.model.fingerprint import fingerprint
from grundy.model.game import Game
from grundy.model.metering import counted
from grundy.model.options import Coordinates, Offer, targets
from grundy.nimbers import mex, nim_sum
from grundy.runtime.budget import Budget

_MOST_COUNTED = 1000  # The count only orders the options.
_CHECK_STEPS, _FIRST_STEPS, _STEPS_A_POSITION = 120, 30_000, 0.05
"""The moves that one spot check may follow, that all may at first, and what they then earn."""
_STEPS_A_COUNTED_MOVE = 3


class _TooFarError(Exception):
    pass


class UserRules(Rules):
    def __init__(self, game: Game, budget: Budget) -> None:
        game.examine()
        self._game, self._budget = game, budget
        if promises := [name for name in ("components", "canonical") if getattr(game, name)]:
            budget.note(faults.sampled(game, *promises))
        self._values: dict[Coordinates, int] = {}
        """By definition, for the spot checks."""
        self._credit, self._steps, self._expanded = float(_FIRST_STEPS), 0, 0
        self._size = functools.lru_cache(4096)(self._count)

    def identity(self) -> Any:
        digest, outside = fingerprint(self._game)
        if outside:
            raise InputError(
                f"The rules of {self._game!r} use `{outside}` as they run, so a checkpoint could "
                "not tell whether their data has changed. Read the data once, above the rules."
            )
        return digest

    def _given(self, function: Callable[..., Any], at: Coordinates, several: bool) -> list[Any]:
        game = self._game
        try:
            given = game.watched(function)(*at)
            found = [*given] if several else [given]
            positions = [(part,) if game.signature.bare else tuple(part) for part in found]
        except MemoryError:
            raise
        except Exception as error:
            raise faults.failure(game, function, at, error) from error
        for start in positions:
            if fault := game.fault(start):
                name = "components" if several else "canonical"
                shown = f"{game.show(start)} for {game.show(at)}"
                raise RulesError(f"The {name} of {game!r} gave {shown}, but {fault}.")
        return positions

    def parts(self, position: Coordinates) -> list[Coordinates]:
        game, parts = self._game, [position]
        if game.components:
            parts = self._given(game.components, position, True)
            self._spot_check("components", position, parts)
        for i, part in enumerate(parts if game.canonical else ()):
            assert game.canonical
            (parts[i],) = self._given(game.canonical, part, False)
            self._spot_check("canonical", part, parts[i : i + 1])
        return [*map(game.memo_key, parts)]

    def _leaves(self, position: Coordinates) -> Iterator[list[Coordinates]]:
        game = self._game
        for option in counted(game, position, self._budget):
            if isinstance(option, Offer):
                option_label(game, Play.VALUES, option, [])  # Refuses an offer that was hidden.
            yield [game.admit(position, target) for target in targets(option)]

    def options(self, key: Coordinates) -> Iterator[list[Coordinates]]:
        self._expanded += 1
        spot_check_symmetry(self._game, key, self._expanded, self._budget)
        return (
            [part for target in left for part in self.parts(target)] for left in self._leaves(key)
        )

    def _count(self, key: Coordinates) -> int:
        count = sum(1 for _ in itertools.islice(self._game.options(key), _MOST_COUNTED))
        self._budget.spend(count * _STEPS_A_COUNTED_MOVE)
        return count

    def size(self, key: Coordinates) -> int:
        return self._size(key)

    def cycle(self, keys: Sequence[Coordinates]) -> Exception:
        return cycle_error(self._game, keys)

    def _spot_check(self, name: str, position: Coordinates, parts: list[Coordinates]) -> None:
        self._credit += _STEPS_A_POSITION
        if parts == [position] or self._credit < 0:
            return
        self._steps, game = 0, self._game
        with contextlib.suppress(_TooFarError):
            ours, theirs = self._defined(position), nim_sum(map(self._defined, parts))
            if ours != theirs:
                given = " + ".join(map(game.show, parts)) or "nothing"
                raise RulesError(
                    f"The {name} of {game!r} turned {game.show(position)}, of nim-value {ours}, "
                    f"into {given}, of nim-value {theirs}."
                )
        self._credit -= self._steps

    def _defined(self, position: Coordinates) -> int:
        if position not in self._values:
            seen = set()
            for left in self._leaves(position):
                self._steps += 1
                if self._steps > _CHECK_STEPS:
                    raise _TooFarError
                seen.add(nim_sum(map(self._defined, left)))
            self._values[position] = mex(seen)
        return self._values[position]
