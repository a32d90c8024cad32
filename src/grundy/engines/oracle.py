"""What every way of computing gives: the labels of a game's positions, and the moves to them."""

from __future__ import annotations

import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from grundy.engines.box import Box, Census, State, survey
from grundy.model.game import ClosedForm, Game
from grundy.model.options import Coordinates, Option
from grundy.runtime.budget import Budget

if TYPE_CHECKING:
    from grundy.logic.term import Term
    from grundy.runtime.checkpoint import Sealed


class Oracle(ABC):
    """A table, a search, a period, a law or a theorem of one game.

    Without nim-values it may be of a sum, whose coordinates are then given in one row.
    """

    _budget: Budget
    values = True
    """Whether the labels are nim-values. If not, they are 0 for P and 1 for N."""
    proved = True
    """False for a pattern."""
    splits = False
    """Whether a move may leave a sum, which outcomes alone do not settle."""
    legal = False
    """Whether its options are proved to be positions, so that they need no check."""
    kind: Literal["definition", "engine", "formula", "law"] = "engine"
    """An explanation lists the options of more positions for the earlier kinds."""
    checkpoint: Sealed | None = None

    @property
    @abstractmethod
    def method(self) -> str: ...

    @abstractmethod
    def label(self, *position: Any) -> int: ...

    @abstractmethod
    def options(self, label: int, *position: Any) -> Iterable[Option | None]:
        """Those that have this label. None stands for some that were left out."""

    def count(self, label: int, *position: Any) -> int | None:
        """The number of those options, where it need not list them."""
        return None

    def label_sum(self, games: tuple[Game, ...], state: State) -> int:
        """Without nim-values, also of the sums that a move leaves."""
        return self.label(*itertools.chain(*state))

    def census(self, box: Box, keep: bool) -> Census:
        """Label every position in a box. With `keep`, the labels are kept."""
        census = survey(box, lambda state: self.label_sum(box.games, state), self._budget, keep)
        census.has_values = self.values
        return census

    def term(self, axes: Sequence[Term]) -> Term | None:
        """The label, if it has a formula. This may raise `BeyondError`."""
        return None

    def source(self) -> str:
        """What a value is "by", in an explanation."""
        return f"the {self.method}"

    def reason(self, position: Coordinates) -> str:
        """Why a position is won or lost, where there are only outcomes."""
        verdict = (
            "Some move leaves the opponent a loss, so the player to move wins."
            if self.label(*position)
            else "Every move leaves the opponent a win, so the player to move loses."
        )
        return f"The outcomes were found by {self.method}.\n{verdict}"

    def notes(self) -> list[str]:
        return []

    def save(self) -> None:
        """To the checkpoint, if it keeps one."""
        return


class Declared(Oracle):
    """The closed form of a built-in game."""

    kind = "formula"

    def __init__(self, form: ClosedForm, budget: Budget) -> None:
        self._form, self._budget = form, budget

    @property
    def method(self) -> str:
        return f"closed form ({self._form.name})"

    def source(self) -> str:
        return f"a {self.method}"

    def label(self, *position: Any) -> int:
        return self._form.value(*position)

    def options(self, label: int, *position: Any) -> Iterable[Option | None]:
        return self._form.options(label, *position)
