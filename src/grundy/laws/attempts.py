"""Trying to prove laws of one game. What all their proofs share is worked out once."""

from collections.abc import Sequence
from dataclasses import replace

from grundy.errors import UndecidedError
from grundy.laws import conditions, window
from grundy.laws.law import Formula, Law
from grundy.laws.proof import Checked, FlawError, Proof, verify
from grundy.laws.ranking import find_ranking
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.arithmetic import minus, operation, plus
from grundy.logic.formulas import conjunction, disjunction, eq, lt
from grundy.logic.prover import Prover
from grundy.logic.python import python
from grundy.logic.term import Term, value
from grundy.periods.cycle import Periodic
from grundy.runtime.budget import Budget

PATIENCE = 6e6
"""Steps for a procedure at one formula. Few that take longer end at all."""
_NEAR_TARGET = 100  # A table from 0 holds a lower target.


class Attempts:
    """Raises `FlawError` if the rules are faulty, and `BeyondError` if no law could be proved."""

    def __init__(self, whole: SymbolicGame, where: str | None, budget: Budget) -> None:
        self._whole, self._where, self._budget = whole, where, budget
        self.prover = Prover(budget, whole.spec.signed, PATIENCE)
        narrower = whole.confined(where)
        self.confined = where is not None and self._hold(narrower)
        self.symbolic = narrower if self.confined else whole
        for condition in conditions.rules_hold(self.symbolic):
            if (position := self.least(condition.violation)) is not None:
                model = dict(zip(whole.spec.names, position, strict=True))
                raise FlawError(condition.says, model, condition.violation)
        if (ranking := find_ranking(self.symbolic, self.prover)) is None:
            raise FlawError("play ends", {})
        self._ranking = ranking
        likely = window.likely_window(self.symbolic)
        least = None if likely is None else self.least(self.symbolic.domain)
        fits = likely and least and self._hold(self.symbolic, likely, least[0])
        self.window = likely if fits else None
        self._verified: dict[Proof, tuple[Checked, ...]] = {}

    def _hold(
        self, symbolic: SymbolicGame, likely: window.Window | None = None, start: int = 0
    ) -> bool:
        asked = (
            window.takes_repeat(symbolic, likely, start)
            if likely
            else conditions.rules_hold(symbolic)
        )
        try:
            return all(self.prover.find(condition.violation) is None for condition in asked)
        except UndecidedError:
            return False

    def targets(self) -> dict[int, int]:
        """The axes on which play counts up to a far number, and that number."""
        top = self.symbolic.largest
        rising = (
            i
            for i, x in enumerate(self.symbolic.position)
            if python(minus(top, x)) in self._ranking
        )
        return dict.fromkeys(rising, top) if top > _NEAR_TARGET else {}

    def proof_of(self, law: Law) -> Proof | None:
        """What a proof would consist of. A periodic law has one only by a window."""
        proof = Proof(law, self._ranking, where=self._where, confined=self.confined)
        if not isinstance(law, Periodic):
            return proof
        return replace(proof, ranking=(), window=self.window) if self.window else None

    def verify(self, proof: Proof) -> tuple[Checked, ...]:
        if proof not in self._verified:
            self._verified[proof] = verify(self._whole, proof, self.prover, self._budget)
        return self._verified[proof]

    def least(self, formula: Term, first: Sequence[Term] = ()) -> tuple[int, ...] | None:
        """The least position that meets a formula, by the sum of sizes and then in order."""
        position = self.symbolic.position
        sizes = [operation("abs", x) for x in position] if self._whole.spec.signed else position
        model = self.prover.least(formula, [*first, plus(*sizes), *position])
        return None if model is None else tuple(model[x.name] for x in position)

    def _flaws(self, law: Formula) -> Term:
        return disjunction(*(c.violation for c in conditions.law_holds(self.symbolic, law)))

    def first_flaw(self, law: Formula) -> tuple[int, ...] | None:
        """The least position where the induction fails."""
        return self.least(self._flaws(law))

    def judges(self, law: Formula) -> bool:
        """Whether a law that is right at a position's options settles that position."""
        return law.values or not self.symbolic.has("split")

    def lowers_sum(self) -> bool:
        by_sum = conditions.play_ends(self.symbolic, [" + ".join(self._whole.spec.names)])
        return not self._whole.spec.signed and self.prover.find(by_sum.violation) is None

    def lowest_flaw(self, law: Formula) -> tuple[int, ...] | None:
        """A position where the induction fails, though it fails at none that play can reach."""
        ranks = [self.symbolic.read(text, False).term for text in self._ranking]
        flaws = self._flaws(law)
        if (position := self.least(flaws, [operation("max", rank, 0) for rank in ranks])) is None:
            return None
        model = dict(zip(self._whole.spec.names, position, strict=True))
        lower = disjunction()
        for rank in reversed(ranks):
            lower = disjunction(
                lt(rank, here := value(rank, model)), conjunction(eq(rank, here), lower)
            )
        return position if self.prover.find(conjunction(flaws, lower)) is None else None
