"""Checking a proof about any number of piles, or about every word."""

from collections.abc import Callable
from dataclasses import replace

from grundy.certificates.document import RejectedError
from grundy.certificates.theorem import ListProof, PeriodProof, SumOfParts, Theorem
from grundy.laws.guess.periodic import spelt_out
from grundy.laws.law import Formula
from grundy.laws.proof import Checked, Proof
from grundy.laws.spec import spec_of
from grundy.list_laws import induction, patterns, regular, takes
from grundy.list_laws.induction import ListInduction
from grundy.list_laws.regular import Regular
from grundy.list_rules.conditions import PROVER, require, rules_hold
from grundy.list_rules.reading import parts_of, tables_of
from grundy.list_rules.rules import ListRules
from grundy.logic.prover import Prover
from grundy.periods.cycle import Periodic
from grundy.runtime.budget import Budget
from grundy.words import show

Checker = Callable[[Theorem], Theorem]
"""For a theorem about whole numbers."""
_THEOREMS = {"heads": "the coin-turning theorem"}


def _by(prover: str, conditions: list[str]) -> list[Checked]:
    return [Checked(says, prover) for says in conditions]


def value_of_part(theorem: Theorem) -> str | None:
    """The formula for the nim-value that a theorem proves at all positions."""
    proof = theorem.proof
    if not isinstance(proof, Proof | PeriodProof) or proof.where or not theorem.spec:
        return None
    law = proof.claim or (proof.law if isinstance(proof, Proof) else None)
    if not (law and law.values) or (isinstance(proof, Proof) and (proof.confined or proof.partial)):
        return None
    if isinstance(law, Periodic):
        return spelt_out(theorem.spec.names[0], law)
    return law.text if isinstance(law, Formula) else None


def _in_parts(
    rules: ListRules, argument: SumOfParts, budget: Budget, checker: Checker
) -> tuple[str, list[Checked]]:
    if not (found := parts_of(rules, budget)):
        raise RejectedError("its rules are not shown to make a sum of parts")
    parts, steps = found[0], _by(PROVER, found[1])
    if isinstance(inner := argument.value, Theorem):
        # Of the part as it is read here, whatever rules the certificate gives for it.
        spec = spec_of(parts.game(), len(parts.names), 1, False)
        inner = checker(replace(inner, spec=spec, symbolic=None))
        if (value := value_of_part(inner)) is None:
            raise RejectedError("it has no formula for the nim-value of a part")
        steps += (Checked(f"for one part, {step.says}", step.by) for step in inner.steps)
    elif inner.holds(parts, prover := Prover(budget, False)):
        steps.append(
            Checked(takes.SAYS.format(*inner, value := inner.value(parts.names[0])), prover.used)
        )
    else:
        raise RejectedError("its moves are not those takes")
    theorem = _THEOREMS.get(parts.name, "the Sprague-Grundy theorem")
    steps.append(Checked(f"the nim-value is the nim-sum of those of the {parts.words}", theorem))
    return parts.value(value), steps


def _regular(rules: ListRules, argument: Regular, budget: Budget) -> list[Checked]:
    if not (found := tables_of(rules, budget)):
        raise RejectedError("its moves are not shown to be local rewrites")
    rewrites = [rewrite for table in found[0] for rewrite in table.rewrites]
    if (word := regular.flaw(argument.automaton, rewrites, rules.spec.misere, budget)) is not None:
        raise RejectedError(f"its induction fails at {show(rules.spec.coordinates((word,))[0])}")
    conditions = require(
        rules, [*rules_hold(rules), *induction.ends(rules, argument.ranking)], budget
    )
    says = "the automaton accepts a word just when no move leads to one that it accepts"
    says += ", and the word has a move" * rules.spec.misere
    return [*_by(PROVER, [*found[1], *conditions]), Checked(says, "a product of automata")]


def _claim_follows(proof: ListProof, law: str | None, budget: Budget) -> list[Checked]:
    rules, spec, claim = proof.rules, proof.rules.spec, proof.claim
    if claim is None or claim == law:
        return []
    if isinstance(proof.argument, Regular) and "fullmatch" in claim:
        if (
            patterns.difference(
                proof.argument.automaton, claim, spec.alphabet, spec.list_name, budget
            )
            is not None
        ):
            raise RejectedError("the claim differs from its automaton")
        return [Checked("the claim accepts the same words", "a product of automata")]
    if law is None:
        raise RejectedError("its claim is no pattern")
    return _by(
        PROVER,
        require(rules, induction.agrees(rules, law, claim, proof.where, proof.values), budget),
    )


def check(theorem: Theorem, proof: ListProof, budget: Budget, checker: Checker) -> Theorem:
    rules, argument = proof.rules, proof.argument
    law: str | None
    if isinstance(argument, SumOfParts):
        law, steps = _in_parts(rules, argument, budget, checker)
        law += "" if proof.values else " == 0"
    elif proof.values:
        raise RejectedError("it proves who wins, and no nim-values")
    elif isinstance(argument, ListInduction):
        law, steps = argument.law, _by(PROVER, induction.verify(rules, argument, budget))
    else:
        steps = _regular(rules, argument, budget)
        law = patterns.text_of(argument.automaton, rules.spec.alphabet, rules.spec.list_name)
    steps += _claim_follows(proof, law, budget)
    return replace(theorem, proof=replace(proof, law=law), steps=(*dict.fromkeys(steps),))
