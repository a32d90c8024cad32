"""What is the law for all sizes?"""

import contextlib
from collections.abc import Callable
from dataclasses import replace

from grundy.answers import verdicts
from grundy.answers.solvers import choice_of
from grundy.api import beyond
from grundy.api.boxes import make_box
from grundy.api.prove_lists import ListQuestion, verdict_on_lists
from grundy.errors import (
    InputError,
    MemoryLimitError,
    TimeLimitError,
    UndecidedError,
    UnsettledError,
)
from grundy.expr import Expression
from grundy.laws.proof import Proof
from grundy.laws.question import Counterexample, Findings, Question
from grundy.list_rules.rules import list_name
from grundy.model.boards import require_numbers
from grundy.model.convention import Play, play_of
from grundy.model.game import Game, Position, no_sum
from grundy.model.move import Move
from grundy.plan import Planner
from grundy.planning.costs import PATIENCE
from grundy.planning.hunts import Hunt, Hunts
from grundy.planning.law_oracles import ByLaw, Origin
from grundy.planning.problem import Region, Want
from grundy.planning.promises import decide_symmetry
from grundy.reasoning.restating import restated
from grundy.results.verdict import Verdict
from grundy.runtime.budget import Budget, Progress
from grundy.words import plural, show
from grundy.writeups import lists
from grundy.writeups.outline import outlined


def prove(
    game: Game,
    claim: str | None = None,
    *,
    values: bool = False,
    where: str | None = None,
    piles: int | None = None,
    misere: bool | None = None,
    first: str | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Verdict:
    """Find the law of a game's P-positions and prove it, or decide a claim.

    Args:
        game: the game.
        claim: an expression in the coordinates that is said to be true just on the P-positions.
        values: whether the law, or the claim, is a formula for the nim-value, or for the score.
        where: the law is asked only about the positions that meet this expression.
        piles: how many piles a `*piles` game has (by default, any number), or how
             many heaps of a one-heap game are summed.
        time_limit: in seconds. After it, the verdict says what was found by then. With none, the
            search ends after about a minute's work.

    The other arguments are as for `solve`.
    """
    budget = Budget(time_limit, memory_limit, progress)
    game = game.played(first, misere) if isinstance(game, Game) else game
    return decided(game, claim, values, where, piles, misere, budget, budget.patience(PATIENCE))


def decided(
    game: Game,
    claim: str | None,
    values: bool,
    where: str | None,
    piles: int | None,
    misere: bool | None,
    budget: Budget,
    steps: float,
) -> Verdict:
    if not isinstance(game, Game):
        given = "a position" if isinstance(game, Position) else show(game)
        raise InputError(f"prove takes a game, such as wythoff, not {given}.")
    require_numbers(game, "A law")
    play = play_of([game], misere)
    if values and play not in (Play.VALUES, Play.SCORES):
        cause = "under misère play" if play is Play.MISERE else "with offers"
        cause = "with players, results or `again`" if game.turns else cause
        raise InputError(f"There are no nim-values {cause}. Ask without --values for who wins.")
    if game.turns:
        from grundy.api import prove_turns

        if piles is not None and not game.signature.starred:
            raise InputError(no_sum(game))
        form, start = prove_turns.start_of(game, claim, where)
        if not game.scored:
            found = decided(form, claim, False, start, piles, None, budget, steps)
        elif piles is None and list_name(game):
            note = "In a game for points, a law is sought only for a fixed number of whole numbers."
            return Verdict(
                "unknown", "none", notes=(note + " --piles K fixes it." * (not game.alphabet),)
            )
        else:
            question = question_of(form, claim, values, start, piles, play)
            found = prove_turns.on_scores(question, game.turn, budget, steps)
        return prove_turns.lowered(found, game, where, budget)
    if piles is None and list_name(game):
        said, asked = (None if text is None else Expression(text) for text in (claim, where))
        return verdict_on_lists(ListQuestion(game, play, said, asked, values), budget, steps)
    return verdict_on(question_of(game, claim, values, where, piles, play), budget, steps)


def verdict_on(question: Question, budget: Budget, steps: float) -> Verdict:
    game, context = question.game, Planner(question.play, budget)
    hunt, found = context.kept(Hunts).hunt(question, patterns=True, best=True), None
    try:
        with budget, budget.allowance(steps):
            decide_symmetry(game, len(question.names) // question.summands, budget)
            found = context.answer(context.problem(Region.EVERYTHING, question=question))
        if not found and budget.spent > PATIENCE and budget.granted is None:
            hunt.findings.note("The search was stopped. --time-limit allows a longer one.")
    except (TimeLimitError, MemoryLimitError) as limit:
        hunt.findings.note(str(limit))
    with budget.overtime() as after:
        hunt.accept()
        hunt.try_far(after)
        hunt.findings.notes[:0] = context.obstacles
        verdict = found if isinstance(found, Verdict) else _verdict(hunt, found, after)
        if verdict:
            verdict = (lists.outlined if verdict._any_length else outlined)(verdict, game, after)
    # An induction reads the rules themselves, and rests on no promise.
    notes = () if verdict.conditions else budget.notes
    return replace(verdict, notes=(*dict.fromkeys((*verdict.notes, *notes)),))


def _verdict(hunt: Hunt, found: object, budget: Budget) -> Verdict:
    question, findings, theorem = hunt.question, hunt.findings, hunt.theorem
    blank = Verdict(
        "unknown",
        "none",
        names=question.names,
        values=question.values,
        misere=question.play is Play.MISERE,
        where=question.where.expression.text if question.where else None,
        _claimed=question.claim.expression.text if question.claim else "",
    )
    if wrong := found if isinstance(found, Counterexample) else findings.counterexample:
        return verdicts.refuted(
            blank, question, wrong, _winning_move(question, findings, wrong, budget)
        )
    if theorem and theorem.symbolic and isinstance(theorem.proof, Proof):
        return verdicts.proved(theorem if question.claim else restated(theorem, budget))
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
        method = f"a table of all {plural(fit.positions, 'position')}"
        return replace(blank, status="proved", method=method, _whole=fit.ranges)
    method = f"a table of {plural(fit.positions, 'position')}"
    return replace(
        blank, status="checked", method=method, bound=fit.ranges, notes=findings.reasons()
    )


def question_of(
    game: Game,
    claim: str | None,
    values: bool,
    where: str | None,
    piles: int | None,
    play: Play,
) -> Question:
    signature = game.signature
    if signature.words:
        raise InputError(
            f"{game!r} takes text. A law is about one word over some letters, as in "
            '@game(alphabet="01"), and takes no --piles.'
        )
    spans = [1] * (len(signature.named) + bool(signature.starred))
    box, names = make_box(game, spans, piles, where, claim)
    return Question(
        game, len(box.games), names, play, values, box.summand, next(iter(box.filters), None)
    )


def _winning_move(
    question: Question, findings: Findings, found: Counterexample, budget: Budget
) -> Move | None:
    if not found.label:
        return None
    position = beyond.position_of(question, found.position)
    if found.law and findings.symbolic:
        origin = Origin("", "", found.law.values, False)
        oracle = ByLaw(question, budget, origin, findings.symbolic, found.law)
        with contextlib.suppress(UndecidedError):
            options = (x for x in oracle.options(0, *found.position) if x is not None)
            return next((choice_of(position, option).move() for option in options), None)
        return None
    (context := Planner(question.play, budget)).checking = True
    with contextlib.suppress(UnsettledError), budget.allowance(PATIENCE):
        answer = context.solver(position, Want.OUTCOME).answer(position)
        return next((choice.move() for choice in answer.choices), None) if answer else None
    return None
