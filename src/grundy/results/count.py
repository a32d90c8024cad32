"""The answer to `count`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grundy.results.status import Status, caveats, subject
from grundy.results.written import Writable
from grundy.words import figure, full_repr, plural


@dataclass(frozen=True)
class Count(Writable):
    """How many starts are won and lost."""

    P: int
    """The starts from which the player to move loses."""
    N: int
    """The starts from which the player to move wins."""
    total: int
    histogram: Mapping[int, int] | None = field(hash=False)
    """How many positions of one copy have each finite nim-value; None with no values."""
    sum: int | None
    """The sum that was asked for, over the P-positions."""
    mod: int | None
    """The modulus that reduces P, N, D, total and sum."""
    misere: bool
    method: str
    explanation: str | None = field(default=None, repr=False)
    notes: tuple[str, ...] = field(default=(), repr=False)
    """What kept the work off the compiled path."""
    status: Status = None
    D: int = 0
    """The starts that are draws."""
    _player: str | None = field(default=None, repr=False, kw_only=True)

    __repr__ = full_repr

    def __str__(self) -> str:
        player = subject(self._player, self.misere)
        won, lost = figure(self.N), figure(self.P)
        if self.mod is None:
            starts = plural(self.total, "start")
            text = f"{player} wins from {won} of {starts}, and loses from {lost}."
        else:
            text = (
                f"{player} wins from {won} and loses from {lost} starts, modulo {figure(self.mod)}."
            )
        if self.D:
            modulo = "" if self.mod is None else f", modulo {figure(self.mod)}"
            text += f"\nPlay is drawn from {figure(self.D)}{modulo}."
        if self.sum is not None:
            modulo = "" if self.mod is None else f", modulo {figure(self.mod)}"
            text += f"\nThe sum over the losing starts is {figure(self.sum)}{modulo}."
        text = "\n".join([text, *caveats(self.status, self.method, self.notes)])
        return f"{text}\n\n{self.explanation}" if self.explanation else text
