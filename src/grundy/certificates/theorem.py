"""What is proved about a game, with its evidence. Making one needs no prover."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from grundy.model.code import Code
from grundy.periods.cycle import Cycle

if TYPE_CHECKING:
    from grundy.certificates.quotient import QuotientProof
    from grundy.laws.law import Formula
    from grundy.laws.proof import Checked, Proof
    from grundy.laws.spec import GameSpec
    from grundy.laws.symbolic import SymbolicGame
    from grundy.list_laws.induction import ListInduction
    from grundy.list_laws.regular import Regular
    from grundy.list_laws.takes import TakeRange
    from grundy.list_rules.rules import ListRules


@dataclass(frozen=True)
class PeriodProof:
    """The values are not in it, since a checker must compute them anyway."""

    code: Code
    misere: bool
    cycle: Cycle
    claim: Formula | None = None
    """What follows from the cycle, on the heaps that meet `where`."""
    where: str | None = None
    least: int = 0
    """The least heap: 1 in a row of coins."""


@dataclass(frozen=True)
class SumOfParts:
    """The list is a sum of parts, whose kind is read from the rules again."""

    value: Theorem | TakeRange
    """For the nim-value of one part."""


@dataclass(frozen=True)
class ListProof:
    """Of a law for any number of piles, or for every word."""

    rules: ListRules
    argument: ListInduction | SumOfParts | Regular
    claim: str | None = None
    """What follows from the law, on the positions that meet `where`."""
    where: str | None = None
    values: bool = False
    """Whether the law, or the claim, is a formula for the nim-value."""
    law: str | None = field(default=None, compare=False)
    """As the checker derived it. An automaton may have none."""


@dataclass(frozen=True)
class Theorem:
    """A law, a period or a quotient. Its certificate holds the first three fields."""

    game: str
    spec: GameSpec | None
    """The rules. A game that is declared by its code, or whose moves are listed, has none.
    A proof about lists has its own."""
    proof: Proof | PeriodProof | QuotientProof | ListProof
    steps: tuple[Checked, ...] = field(default=(), compare=False)
    """Each condition of the proof, with what checked it."""
    symbolic: SymbolicGame | None = field(default=None, compare=False)
    """The terms in which its law is read, if it states one."""

    @property
    def on_numbers(self) -> Proof | PeriodProof | QuotientProof:
        assert not isinstance(self.proof, ListProof)
        return self.proof

    @property
    def on_lists(self) -> ListProof:
        assert isinstance(self.proof, ListProof)
        return self.proof


def legend_of(theorem: Theorem | None) -> str:
    """What the first coordinate means, if it is the turn."""
    proof = theorem and theorem.proof
    spec = proof.rules.spec if isinstance(proof, ListProof) else theorem and theorem.spec
    return spec.turns.legend(spec.names[0]) if spec and spec.turns else ""
