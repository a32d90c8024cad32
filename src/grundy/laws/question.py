"""What is asked of a search for a law, and what it finds."""

from collections import Counter
from dataclasses import dataclass, field

from grundy.engines.box import BoxExpression, Point
from grundy.expr import Expression
from grundy.laws.law import Formula, Law, Learnt
from grundy.laws.proof import Checked, Proof
from grundy.laws.sample import Sampler
from grundy.laws.symbolic import SymbolicGame
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.periods.cycle import Periodic
from grundy.words import cut, plural, series

_KINDS = {
    Formula: ("formula", "formulas"),
    Learnt: ("automaton", "automata"),
    Periodic: ("period", "periods"),
}


@dataclass(frozen=True)
class Question:
    game: Game
    summands: int
    names: tuple[str, ...]
    play: Play
    values: bool
    """Whether a formula for the nim-value is wanted, and not one for the P-positions."""
    claim: BoxExpression | None = None
    where: BoxExpression | None = None

    @property
    def claimed(self) -> Formula | None:
        return Formula(self.claim.expression.text, self.values) if self.claim else None

    def term(self, expression: Expression) -> BoxExpression:
        signature = self.game.signature
        starred = signature.starred if self.summands == 1 else None
        return BoxExpression(
            expression, self.names, 0, (starred, len(signature.named)) if starred else None
        )

    def sampler(self, whole: bool = False) -> Sampler:
        """Of the positions that are asked about, or of all."""
        return Sampler(
            self.game, self.summands, self.names, self.play, None if whole else self.where
        )


class SettledError(Exception):
    """There is nothing more to look for."""


@dataclass(frozen=True)
class Counterexample:
    """A position where a claim is wrong."""

    position: Point
    label: int
    by: str
    least: bool
    law: Law | None = None
    """A law that is right at all its options. Without one, the position can be searched."""


@dataclass(frozen=True)
class Fit:
    """A law that is right on a box with `EVIDENCE` times the positions that it was fitted on."""

    law: Formula
    ranges: tuple[range, ...]
    positions: int
    closed: tuple[bool, ...]
    """For each axis, whether no position lies beyond the box on it."""

    @property
    def whole(self) -> bool:
        return all(self.closed)


@dataclass
class Findings:
    symbolic: SymbolicGame | None = None
    proof: Proof | None = None
    checked: tuple[Checked, ...] = ()
    counterexample: Counterexample | None = None
    fit: Fit | None = None
    notes: list[str] = field(default_factory=list)
    """What was tried, and why it gave no proof."""

    remarks: dict[Law, str] = field(default_factory=dict)
    """Why each law that was tried is not proved."""

    flawed: set[Law] = field(default_factory=set)
    """Those of them whose induction fails."""
    cells: int = 0
    """The size of the largest table."""
    false: set[Formula] = field(default_factory=set)
    """The laws that are known to fail, though perhaps in no table."""

    def refute(self, found: Counterexample | None) -> None:
        """The search goes on until a counterexample is known to be the least."""
        if found and (found.least or not self.counterexample):
            self.counterexample = found
            if found.least:
                raise SettledError

    def reject(self, law: Formula, cause: str) -> None:
        """A law that fits the tables is false beyond them."""
        self.false.add(law)
        self.flawed.add(law)
        self.remarks[law] = f"`{cut(law.text, 100)}` fits the tables, but {cause}."

    def obstacle(self) -> str | None:
        """The first of the reasons, but with no guess spelt out."""
        if not self.notes and self._best() in self.flawed:
            return "Its best guess failed the proof."
        return next(iter(self.reasons()), None)

    def _best(self) -> Law | None:
        return self.fit.law if self.fit else next(reversed(self.remarks), None)

    def reasons(self) -> tuple[str, ...]:
        """The notes, the fate of the law that fits or else of the last one, and what was tried."""
        law = self._best()
        found = [*self.notes, *([self.remarks[law]] if law in self.remarks else [])]
        kinds = Counter(_KINDS[type(law)] for law in self.remarks)
        counts = [f"{count} {kind[count > 1]}" for kind, count in kinds.items()]
        tried = [f"tables of up to {plural(self.cells, 'cell')}"] * bool(self.cells)
        tried += [f"proofs of {series(counts)}"] if counts else []
        return (*found, *([f"Tried: {', and '.join(tried)}."] if tried else []))

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
