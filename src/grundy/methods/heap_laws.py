"""The law of a take-and-break game, or a verdict on a claim, from a proved period."""

import math
from collections.abc import Iterable
from dataclasses import replace

from grundy.answers import verdicts
from grundy.certificates import quotient
from grundy.certificates.quotient import QuotientProof
from grundy.certificates.theorem import PeriodProof, Theorem
from grundy.errors import UnsettledError
from grundy.expr.syntax import MAX_LENGTH
from grundy.laws.attempts import PATIENCE
from grundy.laws.by_period import Consequences, bare_heap, steps_of
from grundy.laws.law import Formula
from grundy.laws.proof import Checked, FlawError
from grundy.laws.question import Counterexample, Question
from grundy.logic.prover import Prover
from grundy.misere.builder import Builder
from grundy.misere.diagrams import QuotientTooLargeError
from grundy.misere.heaps import Run, heaps_needed, may_repeat
from grundy.model.convention import Play
from grundy.periods.cycle import Periodic
from grundy.periods.oracle import HeapOracle
from grundy.periods.theorems import provable
from grundy.planning import costs
from grundy.planning.codes import Codes, Recognised, code_in_sums
from grundy.planning.context import Context
from grundy.planning.problem import Problem, Proposal, Reply
from grundy.results.verdict import Verdict
from grundy.words import figure

_TURN = 3e5
"""Enough for a short period, before the search for a law begins."""
_COMPARED = 20_000
"""Heaps at which a claim is evaluated before any proof."""

Finding = Verdict | Counterexample | None


def by_period(problem: Problem, context: Context) -> Reply:
    question, codes = problem.question, context.kept(Codes)
    assert question
    if question.summands > 1 or question.game.closed_form:
        return "it is for one heap that has no closed form"
    # A window, in the search for a law, serves subtraction better.
    found = codes.code_of(question.game, wanted=lambda code: code.most_parts != 1 or code.endless)
    if not found:
        return "the rules have no code that needs a periodicity theorem of this kind of play"
    code, misere = found.reading.code, problem.play is Play.MISERE
    if not provable(code, misere):
        context.obstacles.append("No theorem here proves a period of this game.")
        return "no theorem covers this code"
    oracle = HeapOracle(found.reading, codes.sequence(code))

    def run() -> bool:
        try:
            return oracle.approach(math.inf)
        finally:
            if not oracle.search.law:
                last = figure(oracle.sequence.column.size - 1)
                context.obstacles[:] = [f"No period was proved by heap {last}."]

    def then(_: object) -> Finding:
        law, criterion = oracle.search.law, oracle.search.criterion
        assert law
        assert criterion
        proof = PeriodProof(code, misere, law.cycle, least=found.reading.least)
        return _finding(question, found, law, proof, steps_of(law.cycle, criterion), context)

    return Proposal(run, math.inf, _TURN, then)


def by_quotient(problem: Problem, context: Context) -> Reply:
    question, budget = problem.question, context.budget
    assert question
    if problem.play is not Play.MISERE or question.summands > 1 or not costs.splits(question.game):
        return "it is for one heap that splits, under misère play"
    if not (found := code_in_sums(question.game, budget, None)) or not may_repeat(
        found.reading.code
    ):
        return "the rules have no code that the periodicity theorem covers"
    heaps = Run(found.reading.code, builder := Builder(budget), budget)

    def run() -> bool:
        try:
            heaps.extend()
        except QuotientTooLargeError as error:
            context.obstacles.append(str(error))
        return heaps.cycle is not None

    def then(_: object) -> Finding:
        assert heaps.cycle
        values = heaps.values[: heaps_needed(heaps.code, heaps.cycle)]
        proof = QuotientProof(
            builder.monoid, values, heaps.code, heaps.cycle, least=found.reading.least
        )
        steps = [Checked(*step) for step in quotient.verify(proof, budget)]
        return _finding(question, found, proof.outcomes(), proof, steps, context)

    return Proposal(run, math.inf, _TURN, then)


def _finding(
    question: Question,
    found: Recognised,
    law: Periodic,
    proof: PeriodProof | QuotientProof,
    steps: Iterable[Checked],
    context: Context,
) -> Finding:
    least, budget, misere = found.reading.least, context.budget, question.play is Play.MISERE
    if (heap := _first_mismatch(question, law, least)) is not None:
        return Counterexample((heap,), law.label(heap), "a table", True)
    symbolic, claimed = found.symbolic or bare_heap(misere, least), question.claimed
    where = question.where.expression.text if question.where else None
    known = Consequences(law, least, symbolic, Prover(budget, False, PATIENCE), budget)
    try:
        steps = (*found.steps, *steps, *([known.decide(claimed, where)] if claimed else []))
    except FlawError as flaw:
        heap = flaw.model.get(question.names[0], 0)
        return Counterexample((heap,), law.label(heap), "a proved period", True)
    except UnsettledError:
        budget.check()
        context.obstacles[:] = [
            f"The game has {law.cycle}, but the claim was not matched with that."
        ]
        return None
    text = claimed.text if claimed else known.text(question.values)
    # A law too long for a prover to read again is saved as the period that it spells out.
    short = text and (claimed or len(text) < MAX_LENGTH / 5)
    claim = Formula(text, question.values) if text and short else None
    proof = replace(proof, claim=claim, where=where if claimed else None)
    verdict = verdicts.proved(Theorem(question.game.name, found.spec, proof, steps, symbolic))
    if text is None:
        return verdict
    return replace(
        verdict,
        law=text,
        words=verdicts.words_for(text, question.values),
        names=symbolic.spec.names,
        values=question.values,
        where=where,
        _statement="",
    )


def _first_mismatch(question: Question, law: Periodic, least: int) -> int | None:
    for heap, label in enumerate(law.table[least:_COMPARED].tolist(), least):
        if question.claim and (question.where is None or question.where((heap,))):
            given = question.claim((heap,))
            if given != label if question.values else bool(given) == bool(label):
                return heap
    return None
