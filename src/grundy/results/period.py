"""The answer to `period`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from grundy.results.proved import Provable
from grundy.words import cut, elided, figure, full_repr, plural

MOST_SHOWN = 60


@dataclass(frozen=True)
class Period(Provable):
    """g(n + period) = g(n) + saltus for every heap n from the preperiod on, both the least such."""

    status: Literal["proved", "checked", "unknown"]
    period: int | None
    preperiod: int | None
    saltus: int | None
    method: str
    to: int
    """The largest heap that was computed."""
    misere: bool = False
    largest_value: int | None = None
    """Among the heaps that were computed. It is None where there are only outcomes."""
    mask: int | None = None
    """For a game that splits in two: a value is rare if it has an even number of these bits."""
    flipped: int | None = None
    """If not None, heaps of this parity have a rare value if that number is odd."""
    rare_count: int | None = None
    """How many heaps have a rare value, heap 0 included."""
    last_rare: int | None = None
    notes: tuple[str, ...] = field(default=(), repr=False)
    """Why there is no proof."""
    _round: tuple[int, ...] = field(default=(), repr=False)
    """The first labels from the preperiod on."""

    __repr__ = full_repr

    def __str__(self) -> str:
        return "\n".join([*self._verdict(), *self._figures(), *self.notes])

    def _verdict(self) -> Iterator[str]:
        outcomes = self.largest_value is None
        subject = ("misère outcomes" if self.misere else "outcomes") if outcomes else "nim-values"
        if self.period is None or self.preperiod is None:
            yield f"Unknown. The {subject} up to heap {figure(self.to)} establish no period."
            return
        opening = (
            "Proved."
            if self.status == "proved"
            else f"Checked up to heap {figure(self.to)}, but not proved."
        )
        rise = f" and saltus {figure(self.saltus)}" if self.saltus else ""
        cycle = f"period {figure(self.period)}{rise} from heap {figure(self.preperiod)}"
        yield f"{opening} The {subject} have {cycle}:"
        shown = ["PN"[label] if outcomes else str(label) for label in self._round]
        yield "    " + (elided(shown, MOST_SHOWN, " ") + " ..." * (len(shown) < self.period))
        if self.saltus:
            yield f"Each round is {figure(self.saltus)} higher than the one before."
        if self.status == "proved":
            yield f"The proof is by {self.method}, from the heaps up to {figure(self.to)}."

    def _figures(self) -> Iterator[str]:
        if self.status == "proved" or self.largest_value is None:
            return
        yield f"The largest value is {cut(figure(self.largest_value), 80)}."
        if self.mask is not None and self.rare_count is not None:
            parity = {None: "", 0: ", reversed on even heaps", 1: ", reversed on odd heaps"}
            last = "" if self.last_rare is None else f"; the last is heap {figure(self.last_rare)}"
            verb = "has" if self.rare_count == 1 else "have"
            yield (
                f"Under the mask {self.mask:#b}{parity[self.flipped]}, "
                f"{plural(self.rare_count, 'heap')} {verb} a rare value{last}."
            )
