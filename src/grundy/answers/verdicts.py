"""From a verified proof to the verdict that shows it."""

import contextlib
import itertools
from dataclasses import replace

from grundy.certificates.quotient import QuotientProof
from grundy.certificates.theorem import ListProof, PeriodProof, SumOfParts, Theorem
from grundy.errors import BeyondError
from grundy.expr import Expression
from grundy.laws.guess.periodic import spelt_out
from grundy.laws.law import Formula, Law, Learnt, read_law
from grundy.laws.proof import Checked, Proof
from grundy.laws.question import Counterexample, Question
from grundy.laws.symbolic import SymbolicGame
from grundy.laws.wording import in_words
from grundy.list_laws.regular import Regular
from grundy.list_rules.conditions import PROVER
from grundy.logic.formulas import conjunction
from grundy.logic.term import value
from grundy.misere.heaps import THEOREM
from grundy.model.code import Code
from grundy.model.convention import outcome_of
from grundy.model.move import Move
from grundy.periods.cycle import Periodic
from grundy.periods.theorems import criterion_for
from grundy.results.verdict import Verdict
from grundy.words import figure, plural, provers, show

_TRIED, _SHOWN = 5000, 14
"""Positions that are put to an automaton, and the P-positions of them that fill a line."""


def method_of(proof: Proof, checked: tuple[Checked, ...]) -> str:
    if isinstance(law := proof.law, Periodic):
        return f"a repeating window: period {figure(law.period)} from {figure(law.preperiod)}"
    if isinstance(law, Learnt):
        states = plural(law.automaton.size, "state")
        return f"induction on an automaton of {states} in {law.automaton.numeration}"
    return (
        f"{'an invariant' if proof.partial else 'induction'}, checked by "
        f"{provers(step.by for step in checked)}"
    )


def text_of(symbolic: SymbolicGame, law: Law) -> str | None:
    if isinstance(law, Periodic):
        return spelt_out(symbolic.spec.names[0], law)
    return law.text if isinstance(law, Formula) else None


def words_for(text: str | None, values: bool) -> str | None:
    return in_words(Expression(text).tree) if text and not values and len(text) < 300 else None


def _first_positions(symbolic: SymbolicGame, proof: Proof) -> tuple[str, ...]:
    """Something to look at, where the law is an automaton."""
    asked = symbolic.confined(proof.where).domain
    law, names = conjunction(asked, read_law(proof.law, symbolic).term), symbolic.spec.names
    side = round(_TRIED ** (1 / len(names)))
    points = sorted(itertools.product(range(side), repeat=len(names)), key=sum)
    with contextlib.suppress(BeyondError):
        lost = (p for p in points if value(law, dict(zip(names, p, strict=True))))
        if shown := [show(p if len(p) > 1 else p[0]) for p in itertools.islice(lost, _SHOWN)]:
            return (f"Some small P-positions: {', '.join(shown)}.",)
    return ()


def proved(theorem: Theorem) -> Verdict:
    """Of a theorem that has been verified."""
    proof, symbolic = theorem.proof, theorem.symbolic
    if isinstance(proof, ListProof):
        return _on_lists(theorem, proof)
    stated = proof.claim or (proof.law if isinstance(proof, Proof) else None)
    text = text_of(symbolic, stated) if symbolic and stated else None
    verdict = Verdict(
        "proved",
        "",
        text,
        symbolic.spec.names if symbolic else (),
        bool(stated and stated.values),
        symbolic.spec.misere if symbolic else True,
        proof.where,
        words_for(text, bool(stated and stated.values)),
        conditions=tuple((step.says, step.by) for step in theorem.steps),
        _theorem=theorem,
        _scored=bool(symbolic and symbolic.scored),
    )
    if isinstance(proof, PeriodProof):
        return _by_period(verdict, proof)
    if isinstance(proof, QuotientProof):
        return _by_quotient(verdict, proof)
    assert symbolic
    *conditions, (says, by) = verdict.conditions
    if proof.claim and not (proof.partial or isinstance(proof.law, Periodic)):
        source = text_of(symbolic, proof.law) or "the automaton"
        kind = "score" if symbolic.scored else "nim-value" if proof.law.values else "law"
        says += f", from the {kind} of this induction: {source}"
    return replace(
        verdict,
        method=method_of(proof, theorem.steps),
        conditions=(*conditions, (says, by)),
        notes=() if text else _first_positions(symbolic, proof),
    )


def method_on_lists(theorem: Theorem) -> str:
    assert isinstance(theorem.proof, ListProof)
    match theorem.proof.argument:
        case Regular(automaton):
            return f"induction on an automaton of {plural(len(automaton.table), 'state')}"
        case SumOfParts():
            return "a sum of parts, with a proved formula for the nim-value of each"
    return f"induction for any length, checked by {PROVER}"


def _on_lists(theorem: Theorem, proof: ListProof) -> Verdict:
    return Verdict(
        "proved",
        method_on_lists(theorem),
        proof.claim or proof.law,
        proof.rules.spec.names,
        proof.values,
        proof.rules.spec.misere,
        proof.where,
        conditions=tuple((step.says, step.by) for step in theorem.steps),
        _theorem=theorem,
        _any_length=True,
    )


def _by_period(verdict: Verdict, proof: PeriodProof) -> Verdict:
    criterion = criterion_for(proof.code, proof.cycle, proof.misere)
    assert criterion
    verdict = replace(verdict, method=f"{criterion.name}: {proof.cycle}")
    labels = "misère outcomes" if proof.misere else "nim-values"
    if proof.claim:
        return verdict
    return replace(verdict, values=not proof.misere, _statement=f"The {labels} have {proof.cycle}.")


def _by_quotient(verdict: Verdict, proof: QuotientProof) -> Verdict:
    last, monoid = len(proof.values) - 1, proof.monoid
    if proof.claim:
        method = f"a misère quotient of order {figure(monoid.order)}, and {THEOREM}"
        return replace(verdict, method=method)
    scope = "the whole game" if proof.cycle else f"the heaps up to {figure(last)}"
    scope = scope if isinstance(proof.moves, Code) else plural(last, "position")
    lost = figure(int(monoid.p_portion.sum()))
    sizes = f"order {figure(monoid.order)}, and a P-portion of {lost}"
    return replace(
        verdict,
        method=f"a misère quotient of {scope}, with {sizes}",
        names=(),
        _statement=f"The misère quotient of {scope} has {sizes}.",
    )


def refuted(
    blank: Verdict, question: Question, found: Counterexample, move: Move | None
) -> Verdict:
    return replace(
        blank,
        status="refuted",
        method=f"{'the least' if found.least else 'a'} counterexample, from {found.by}",
        _least=found.least,
        _claimed=show(question.claim(found.position)) if question.claim else "",
        counterexample=found.position,
        outcome=outcome_of(found.label),
        value=found.label if question.values else None,
        winning_move=move,
    )
