"""Trying to prove laws of one game. What all their proofs share is worked out once."""

from collections.abc import Sequence
from dataclasses import replace

from grundy.laws import conditions, window
from grundy.laws.arena import Arena
from grundy.laws.law import Formula, Law, Periodic
from grundy.laws.proof import Checked, FlawError, Proof, check, verify
from grundy.laws.ranking import find_ranking
from grundy.logic.arithmetic import operation, plus
from grundy.logic.formulas import disjunction
from grundy.logic.prover import Prover, UndecidedError
from grundy.logic.term import BeyondError, Term
from grundy.model.budget import Budget

_PATIENCE = 6.0


class Attempts:
    """Raises `FlawError` if the rules are faulty, and `BeyondError` if no law could be proved."""

    def __init__(self, whole: Arena, where: str | None, budget: Budget) -> None:
        self._whole, self._where, self._budget = whole, where, budget
        patience = max(_PATIENCE, budget.seconds_left() / 10)
        self.prover = Prover(budget, whole.subject.signed, patience)
        self.confined = where is not None and self._keeps(whole.confined(where))
        self.arena = whole.confined(where) if where and self.confined else whole
        for condition in conditions.rules_hold(self.arena):
            check(condition, self.prover)
        if (ranking := find_ranking(self.arena, self.prover)) is None:
            raise FlawError("play ends", {})
        self.ranking = ranking

    def _keeps(self, arena: Arena) -> bool:
        try:
            return all(self.prover.find(c.violation) is None for c in conditions.rules_hold(arena))
        except (BeyondError, UndecidedError):
            return False

    def _window(self, law: Periodic) -> window.Window | None:
        if (likely := window.likely_window(self.arena)) is None:
            return None
        try:
            for condition in window.takes_repeat(self.arena, likely, law.start):
                check(condition, self.prover)
        except (FlawError, BeyondError, UndecidedError):
            return None
        return likely

    def proof_of(self, law: Law) -> Proof | None:
        """What a proof would consist of. A periodic law has one only by a window."""
        proof = Proof(law, self.ranking, where=self._where, confined=self.confined)
        if not isinstance(law, Periodic):
            return proof
        found = self._window(law)
        return found and replace(proof, ranking=(), window=found)

    def verify(self, proof: Proof) -> tuple[Checked, ...]:
        return verify(self._whole, proof, self.prover, self._budget)

    def least(self, formula: Term) -> tuple[int, ...] | None:
        """The least position that meets a formula, by the sum of sizes and then in order."""
        position = self.arena.position
        sizes = [operation("abs", x) for x in position] if self._whole.subject.signed else position
        model = self.prover.least(formula, [plus(*sizes), *position[:-1], position[-1]])
        return None if model is None else tuple(model[x.name] for x in position)

    def first_flaw(self, claim: Formula) -> tuple[Sequence[int] | None, bool]:
        """Where the induction first fails, and whether that must be the least counterexample.

        It is if each move lowers the sum and each option can be judged: the claim is then right
        at all the options there.
        """
        ways = disjunction(*(c.violation for c in conditions.law_holds(self.arena, claim)))
        by_sum = conditions.play_ends(self.arena, [" + ".join(self._whole.subject.names)])
        judged = claim.values or not self.arena.has("split")
        sure = judged and not self._whole.subject.signed
        return self.least(ways), sure and self.prover.find(by_sum.violation) is None
