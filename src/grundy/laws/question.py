"""What is asked of a search for a law, and what it finds."""

from dataclasses import dataclass, field
from typing import Any

from grundy.engines.box import Point, Term
from grundy.laws.arena import Arena
from grundy.laws.law import Law
from grundy.laws.proof import Checked, Proof
from grundy.model.convention import Play
from grundy.model.game import Game


@dataclass(frozen=True)
class Question:
    game: Game
    summands: int
    names: tuple[str, ...]
    play: Play
    values: bool
    """Whether a formula for the nim-value is wanted, and not one for the P-positions."""
    claim: Term | None = None
    where: Term | None = None

    def term(self, expression: Any) -> Term:
        signature = self.game.signature
        starred = signature.starred if self.summands == 1 else None
        return Term(expression, self.names, 0, (starred, len(signature.named)) if starred else None)


@dataclass(frozen=True)
class Counterexample:
    """The least position where a claim is wrong."""

    position: Point
    label: int
    by: str
    law: Law | None = None
    """A law that is right at all its options. Without one, the position is small enough to search."""


@dataclass(frozen=True)
class Fit:
    """A law that is right on a whole box."""

    text: str | None
    """None for an automaton."""
    ranges: tuple[range, ...]
    positions: int
    whole: bool
    """Whether no position lies outside the box."""


@dataclass
class Findings:
    arena: Arena | None = None
    proof: Proof | None = None
    checked: tuple[Checked, ...] = ()
    counterexample: Counterexample | None = None
    fit: Fit | None = None
    cached: bool = False
    notes: list[str] = field(default_factory=list)
    """What was tried, and why it gave no proof."""

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
