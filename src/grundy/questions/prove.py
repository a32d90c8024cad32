"""What is the law for all sizes?"""

import math
import time
from collections.abc import Callable
from dataclasses import replace

from grundy.certificates.document import Certificate
from grundy.engines.judge import Judge
from grundy.errors import InputError
from grundy.laws.moves import options_labelled
from grundy.laws.question import Counterexample, Findings, Question
from grundy.logic.prover import Prover
from grundy.model.boards import require_numbers
from grundy.model.budget import Budget, Progress
from grundy.model.convention import Play, play_of
from grundy.model.game import Game
from grundy.model.position import Move, Position
from grundy.questions import beyond, verdicts
from grundy.questions.boxes import make_box
from grundy.questions.heaps import SEARCH_SECONDS
from grundy.questions.laws import establish
from grundy.questions.moves import winning_choices
from grundy.questions.promises import decide_symmetry
from grundy.questions.prove_by_period import ByPeriod
from grundy.questions.routes import choice_of
from grundy.results.verdict import Verdict
from grundy.words import plural, show

_FEW_HEAPS = 4096


def prove(
    game: Game,
    claim: str | None = None,
    *,
    values: bool = False,
    where: str | None = None,
    piles: int | None = None,
    misere: bool | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Verdict:
    """Find the law of a game's P-positions and prove it, or decide a claim.

    Args:
        game: the game.
        claim: an expression in the coordinates that is said to be true just on the P-positions.
        values: whether the law, or the claim, is a formula for the nim-value.
        where: the law is asked only about the positions that meet this expression.
        piles: how many piles a `*piles` game has, or how many heaps of a one-heap game are summed.
        time_limit: in seconds, 60 by default. After it, the verdict says what was found by then.

    The other arguments are as for `solve`.
    """
    question = _question(game, claim, values, where, piles, misere)
    left = Budget(time_limit, memory_limit).seconds_left()
    with Budget(None, memory_limit, progress) as budget:
        decide_symmetry(game, len(question.names) // question.summands, budget)
        verdict = _verdict(question, SEARCH_SECONDS if time_limit is None else left, budget)
    # An induction reads the rules themselves, and rests on no promise.
    notes = () if verdict.conditions else budget.notes
    return replace(verdict, notes=(*dict.fromkeys((*verdict.notes, *notes)),))


def _verdict(question: Question, seconds: float, budget: Budget) -> Verdict:
    blank = Verdict(
        "unknown",
        "none",
        names=question.names,
        values=question.values,
        misere=question.play is Play.MISERE,
        where=question.where.expression.text if question.where else None,
        _claimed=question.claim.expression.text if question.claim else "",
    )
    deadline, periods = time.monotonic() + seconds, ByPeriod.of(question, budget, seconds)
    if periods and (verdict := periods.verdict(blank, seconds / 4, _FEW_HEAPS)) is not None:
        return verdict
    # Who wins may have a law though the values have no period, so both searches get a turn.
    share = seconds / 4 if periods and periods.hopeful else deadline - time.monotonic()
    findings = establish(question, budget, share)
    if periods and not (findings.proof or findings.counterexample):
        verdict = periods.verdict(blank, deadline - time.monotonic(), math.inf)
        if verdict is not None:
            return verdict
        findings.notes[:0] = filter(None, [periods.note])
    if found := findings.counterexample:
        move = _winning_move(question, findings, found, budget)
        return verdicts.refuted(blank, question, found, move)
    if findings.arena and findings.proof:
        certificate = Certificate(question.game.name, findings.arena.subject, findings.proof)
        verdict = verdicts.proved(findings.arena, certificate, findings.checked)
        return replace(verdict, strategy=verdicts.cases_of(findings.arena, findings.proof, budget))
    return _without_proof(question, findings, blank, budget)


def _without_proof(
    question: Question, findings: Findings, blank: Verdict, budget: Budget
) -> Verdict:
    fit = findings.fit
    if fit and not fit.whole and (failure := beyond.first_failure(question, fit, budget)):
        if question.claim:
            return verdicts.refuted(blank, question, *failure)
        findings.reject(fit.law, f"it is false at {show(failure[0].position)}")
    if fit is None or fit.law in findings.false:
        return replace(blank, notes=findings.reasons())
    blank = replace(blank, law=fit.law.text, words=verdicts.words_for(fit.law.text, blank.values))
    if fit.whole:
        return replace(
            blank, status="proved", method=f"a table of all {plural(fit.positions, 'position')}"
        )
    method = f"a table of {plural(fit.positions, 'position')}"
    return replace(
        blank, status="checked", method=method, bound=fit.ranges, notes=findings.reasons()
    )


def _question(
    game: Game,
    claim: str | None,
    values: bool,
    where: str | None,
    piles: int | None,
    misere: bool | None,
) -> Question:
    if not isinstance(game, Game):
        given = "a position" if isinstance(game, Position) else show(game)
        raise InputError(f"prove takes a game, such as wythoff, not {given}.")
    require_numbers(game, "A law")
    signature = game.signature
    if signature.starred and piles is None:
        raise InputError(f"Say how many piles {game!r} has, as in --piles 3 (in Python, piles=3).")
    if str in map(signature.kind, range(len(signature.named) + 1)):
        raise InputError(f"{game!r} takes text, and laws are about whole numbers.")
    spans = [1] * (len(signature.named) + bool(signature.starred))
    box, names = make_box(game, spans, piles, where, claim)
    play = play_of([game], misere)
    if values and play is not Play.VALUES:
        cause = "under misère play" if play is Play.MISERE else "with offers"
        raise InputError(f"There are no nim-values {cause}. Ask without --values for who wins.")
    return Question(
        game, len(box.games), names, play, values, box.summand, next(iter(box.filters), None)
    )


def _winning_move(
    question: Question, findings: Findings, found: Counterexample, budget: Budget
) -> Move | None:
    if not found.label:
        return None
    position = beyond.position_of(question, found.position)
    if found.law and findings.arena:
        prover = Prover(budget, findings.arena.subject.signed)
        options = options_labelled(findings.arena, prover, found.law, found.position, 0)
        choices = (choice_of(position, option) for option in options)
        return next((choice.move() for choice in choices), None)
    judge = Judge(question.play, budget, lambda *_: None)
    winning = winning_choices(judge, position, judge.label(position.parts))
    return next((choice.move() for choice in winning), None)
