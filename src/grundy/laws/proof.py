"""A proof, and its verification. Whatever is called proved by induction has passed `verify`."""

from collections.abc import Sequence
from dataclasses import dataclass

from grundy.laws import agreement, conditions, window
from grundy.laws.conditions import Condition
from grundy.laws.invariants import Invariant
from grundy.laws.law import Formula, Law
from grundy.laws.symbolic import SymbolicGame
from grundy.laws.window import Window
from grundy.logic.formulas import eq
from grundy.logic.prover import Prover
from grundy.logic.term import Model, Term
from grundy.periods.cycle import Periodic
from grundy.runtime.budget import Budget
from grundy.words import figure, show

_WINDOW = "a repeating window"


@dataclass(frozen=True)
class Proof:
    law: Law
    """What the induction proves."""
    ranking: tuple[str, ...] = ()
    window: Window | None = None
    """A periodic law has this in place of a ranking."""
    claim: Formula | None = None
    """What follows from the law, on the positions that meet `where`."""
    where: str | None = None
    confined: bool = False
    """Whether moves keep `where` true, so that the induction is on those positions alone."""
    partial: bool = False
    """Whether the law is only an invariant: it holds at some P-positions, enough for the claim."""

    def scope(self, symbolic: SymbolicGame) -> SymbolicGame:
        """The positions that the induction is on."""
        return symbolic.confined(self.where) if self.confined else symbolic


@dataclass(frozen=True)
class Checked:
    says: str
    by: str


class FlawError(Exception):
    """A condition of a proof fails."""

    def __init__(self, says: str, model: Model, violation: Term | None = None) -> None:
        super().__init__(says)
        self.says, self.model, self.violation = says, model, violation

    def place(self, names: Sequence[str]) -> str:
        """The coordinates where it fails, as far as they are known."""
        return ", ".join(f"{n} = {show(self.model[n])}" for n in names if n in self.model)


def _heaps_to_match(symbolic: SymbolicGame, proof: Proof) -> range | None:
    if proof.window and proof.claim and isinstance(proof.law, Periodic):
        return agreement.heaps_to_match(symbolic, proof.law, proof.claim, proof.where)
    return None


def conditions_of(symbolic: SymbolicGame, proof: Proof) -> list[Condition]:
    """All that the decision procedures must show."""
    symbolic = proof.scope(symbolic)
    found = list(conditions.rules_hold(symbolic))
    if proof.partial:
        if not (isinstance(proof.law, Formula) and proof.claim) or proof.claim.values:
            raise FlawError("an invariant is a formula, and shows who wins", {})
        kept = Invariant(symbolic, proof.law.text).conditions(proof.claim, proof.where)
        return [*found, conditions.play_ends(symbolic, proof.ranking), *kept]
    if proof.window and isinstance(proof.law, Periodic):
        if not window.one_heap(symbolic) or (
            symbolic.spec.misere if proof.law.values else window.splits(symbolic)
        ):
            raise FlawError("the game is played on one heap, by taking from it", {})
        found += window.takes_repeat(symbolic, proof.window, proof.law.start)
    else:
        found.append(conditions.play_ends(symbolic, proof.ranking))
        found += conditions.law_holds(symbolic, proof.law)
    if proof.claim and _heaps_to_match(symbolic, proof) is None:
        found.append(conditions.follows(symbolic, proof.law, proof.claim, proof.where))
    return found


def check(condition: Condition, prover: Prover) -> Checked:
    if (model := prover.find_warily(condition.violation)) is not None:
        raise FlawError(condition.says, model, condition.violation)
    return Checked(condition.says, prover.used)


def verify(
    symbolic: SymbolicGame, proof: Proof, prover: Prover, budget: Budget
) -> tuple[Checked, ...]:
    """Raises `FlawError` if the proof is wrong, and other errors if that cannot be decided."""
    checked = [check(condition, prover) for condition in conditions_of(symbolic, proof)]
    if proof.window and isinstance(law := proof.law, Periodic):
        last = figure(window.reach(law, proof.window) - 1)
        period = f"period {figure(law.period)} from {figure(law.preperiod)}"
        says = f"{period} is right up to {last}, after which the steps repeat"
        inner = proof.scope(symbolic)
        if (heap := window.first_fault(inner, law, proof.window, prover, budget)) is not None:
            raise FlawError(says, {symbolic.spec.names[0]: heap})
        heaps = _heaps_to_match(symbolic, proof)
        checked.insert(len(checked) - bool(proof.claim and not heaps), Checked(says, _WINDOW))
        if proof.claim and heaps:
            says = f"the formula agrees up to {figure(heaps[-1])}, after which both repeat"
            heap = agreement.first_difference(
                symbolic, law, proof.claim, proof.where, heaps, budget
            )
            if heap is not None:
                raise FlawError(
                    says, {symbolic.spec.names[0]: heap}, eq(symbolic.position[0], heap)
                )
            checked.append(Checked(says, _WINDOW))
    return tuple(checked)
