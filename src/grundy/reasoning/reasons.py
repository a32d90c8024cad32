"""All that can be told a person about a theorem, within a fixed amount of work."""

from dataclasses import dataclass

from grundy.certificates.theorem import Theorem
from grundy.laws.law import Formula, Law, read_law
from grundy.laws.proof import FlawError, Proof
from grundy.laws.ranking import find_ranking
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.formulas import eq
from grundy.logic.prover import Prover
from grundy.reasoning.argument import Argument
from grundy.reasoning.claim import Claim
from grundy.reasoning.domain import Domain
from grundy.reasoning.kinds import kinds_of
from grundy.reasoning.search import argument_for
from grundy.reasoning.strategy import Reply, replies_of, winning_replies
from grundy.runtime.budget import Budget

_READING_STEPS, _ARGUMENT_STEPS, _STRATEGY_STEPS = 1.5e6, 4e6, 3e6
"""What takes longer has too many cases to read."""
_LONGEST_LAW = 1200


@dataclass(frozen=True)
class Reasons:
    claim: Claim | None = None
    """None if the rules or the law are beyond the terms of an argument."""
    law: Formula | None = None
    """What the claim is. It may be a law of more positions than were asked about."""
    ranking: tuple[str, ...] = ()
    argument: Argument | None = None
    replies: tuple[Reply, ...] | None = None


def reasons_for(theorem: Theorem, budget: Budget) -> Reasons:
    if not ((symbolic := theorem.symbolic) and theorem.spec) or symbolic.scored:
        return Reasons()
    proof = theorem.on_numbers
    # The law must hold on all the positions of the induction.
    laws: list[Law | None] = [None if proof.where else proof.claim]
    ranking: tuple[str, ...] = ()
    if isinstance(proof, Proof) and proof.partial:
        return Reasons()
    if isinstance(proof, Proof):
        laws = [proof.claim if proof.confined else laws[0], proof.law]
        symbolic, ranking = proof.scope(symbolic), proof.ranking
    short = (x for x in laws if isinstance(x, Formula) and len(x.text) < _LONGEST_LAW)
    return _reasons(symbolic, law, ranking, budget) if (law := next(short, None)) else Reasons()


def _reasons(
    symbolic: SymbolicGame, law: Formula, ranking: tuple[str, ...], budget: Budget
) -> Reasons:
    claim, argument, replies = None, None, None
    with budget.trying(_READING_STEPS, OverflowError):
        ranking = ranking or find_ranking(symbolic, Prover(budget, symbolic.spec.signed)) or ()
        domain = Domain(symbolic, budget)
        claim = Claim(
            domain, kinds_of(domain, law.values), read_law(law, symbolic).term, law.values
        )
    if not claim or not ranking:
        return Reasons()
    with budget.trying(_ARGUMENT_STEPS, OverflowError, FlawError):
        argument = argument_for(claim, ranking)
    with budget.trying(_STRATEGY_STEPS, OverflowError):
        replies = replies_of(argument) if argument and not law.values else None
        if replies is None:
            outcomes = (
                Claim(claim.domain, claim.kinds, eq(claim.value, 0), False)
                if claim.value
                else claim
            )
            replies = winning_replies(outcomes)
    return Reasons(claim, law, ranking, argument, None if replies is None else tuple(replies))
