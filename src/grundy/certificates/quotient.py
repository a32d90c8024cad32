"""The certificate of a misère quotient, and its checker."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from grundy.engines.arrays import Array
from grundy.misere.heaps import THEOREM, moves_of, proves
from grundy.misere.monoid import Monoid
from grundy.misere.rows import Moves, listed, option_values
from grundy.misere.verification import Verifier
from grundy.model.code import Code
from grundy.periods.cycle import Cycle, Periodic
from grundy.runtime.budget import Budget
from grundy.words import figure

if TYPE_CHECKING:
    from grundy.laws.law import Formula

Listing = tuple[tuple[str, tuple[tuple[int, ...], ...]], ...]
"""Each position's name and options. An option is a sum of earlier positions, counted from 1."""


class FalseQuotientError(Exception):
    """The message says what is false."""


@dataclass(frozen=True, eq=False)
class QuotientProof:
    monoid: Monoid
    values: Array
    """By heap, or by the listed position's number. Number 0 has no move."""
    moves: Code | Callable[[], Listing]
    """A listing is made only when it is to be saved."""
    cycle: Cycle | None = None
    claim: Formula | None = None
    """What follows for single heaps that meet `where`."""
    where: str | None = None
    least: int = 0

    def outcomes(self) -> Periodic:
        """Of single heaps, if there is a cycle."""
        assert self.cycle
        return Periodic(self.cycle, (~self.monoid.p_portion[self.values]).view(np.uint8))


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise FalseQuotientError(otherwise)


def _moves(proof: QuotientProof, budget: Budget) -> Iterator[tuple[str, Moves]]:
    if isinstance(code := proof.moves, Code):
        heaps = np.arange(len(proof.values))
        return ((f"heap {n}", moves_of(code, n, heaps, budget)) for n in range(1, len(heaps)))
    return ((name, listed(options)) for name, options in code())


def verify(proof: QuotientProof, budget: Budget) -> Iterator[tuple[str, str]]:
    """Each step, with what checked it. Every number in the proof is known to be an element."""
    monoid, values = proof.monoid, proof.values
    table, elements = monoid.table, np.arange(monoid.order)
    _require((table[0] == elements).all(), "its first element is no identity")
    _require((table == table.T).all(), "its table is not commutative")
    generators = monoid.generators(dict.fromkeys(values.tolist()))
    _require(len(monoid.words(generators)) == monoid.order, "some element belongs to no sum")
    for x in generators:  # Light's test: what associates for the generators does so for all.
        budget.check()
        _require((table[table[x]] == table[:, table[x]]).all(), "its table is not associative")
    yield f"the {figure(monoid.order)} elements make a commutative monoid", "the table"
    _require(not monoid.lost(0), "it calls a position with no move a loss")
    _require(not values[0], "a position with no move is not its identity")
    verifier = Verifier(monoid, budget)
    for value, (name, moves) in zip(values[1:].tolist(), _moves(proof, budget), strict=True):
        budget.check()
        if not (options := option_values(monoid, values, moves)):
            _require(not value, f"{name} has no move, but is not its identity")
            continue
        gap = verifier.gap(value, verifier.winning(options))
        _require(gap is not None, f"a move in {name} leads from its P-portion into it")
        verifier.assume(value, gap or 0)
    yield "no move in any sum leads from the P-portion into it", "the table"
    _require(verifier.holds(), "some sum outside its P-portion has no move into it")
    yield "from every other sum with a move, some move does", "a fixed point"
    outcomes = {np.packbits(monoid.p_portion[row]).tobytes() for row in table}
    _require(len(outcomes) == monoid.order, "two of its elements act alike in every sum")
    yield "some sum tells any two elements apart", "the table"
    if proof.cycle:
        holds = isinstance(proof.moves, Code) and proves(proof.moves, values, proof.cycle)
        _require(holds, f"its heaps do not prove {proof.cycle}")
        yield f"the pretension has {proof.cycle}", THEOREM
