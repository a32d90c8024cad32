"""The law of a game with players, results or points, from that of its form `WithTurn`."""

import ast
import contextlib
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from grundy.answers import verdicts
from grundy.certificates.theorem import Theorem
from grundy.errors import InputError, MemoryLimitError, TimeLimitError, UnsettledError
from grundy.expr import Expression
from grundy.expr.substitution import substituted
from grundy.laws.question import Question
from grundy.laws.scores import ScoreSearch
from grundy.model.convention import outcome_of, play_of, sign_label
from grundy.model.game import Game
from grundy.model.turns import OVER
from grundy.model.with_turn import WithTurn
from grundy.plan import Planner
from grundy.planning.problem import Want
from grundy.reasoning.reasons import Reasons
from grundy.results.verdict import Verdict
from grundy.results.written import InProcess
from grundy.runtime.budget import Budget
from grundy.words import plural

_SETTLING_STEPS = 2e6


def start_of(game: Game, claim: str | None, where: str | None) -> tuple[WithTurn, str]:
    """The form in which the starting player loses just where they do in the game, and a condition
    that they are to move."""
    form = WithTurn.of(game, game.turn)
    for text in filter(lambda text: isinstance(text, str), (claim, where)):
        if form.turn_name in Expression(str(text)).names:
            raise InputError(f"{form.turn_name} is no coordinate. --first says who starts.")
    start = f"{form.turn_name} == {game.turn}"
    return form, start if where is None else f"{start} and ({Expression(where).text})"


def on_scores(question: Question, turn: int, budget: Budget, steps: float) -> Verdict:
    search = ScoreSearch(question, turn, budget)
    findings = search.findings
    try:
        with budget, budget.allowance(steps):
            search.run()
    except (TimeLimitError, MemoryLimitError) as limit:
        findings.note(str(limit))
    claimed = question.claim.expression.text if question.claim else ""
    blank = Verdict("unknown", "none", None, question.names, question.values, _claimed=claimed)
    if wrong := findings.counterexample:
        refuted = verdicts.refuted(blank, question, wrong, None)
        return replace(refuted, outcome=outcome_of(sign_label(wrong.label)), value=wrong.label)
    if (proof := findings.proof) and (symbolic := findings.symbolic) and findings.checked:
        verdict = verdicts.proved(
            Theorem(question.game.name, symbolic.spec, proof, findings.checked, symbolic)
        )
        return replace(verdict, _asked=InProcess((question.game, Reasons())))
    if not (fit := findings.fit):
        return replace(blank, notes=findings.reasons())
    table = f"a table of {'all ' * fit.whole}{plural(fit.positions, 'position')}"
    blank = replace(blank, law=fit.law.text, method=table)
    if fit.whole:
        return replace(blank, status="proved", _asked=InProcess((question.game, Reasons())))
    return replace(blank, status="checked", bound=fit.ranges, notes=findings.reasons())


def lowered(verdict: Verdict, game: Game, where: str | None, budget: Budget) -> Verdict:
    """Without the turn. The written solution keeps it."""
    name = verdict.names[0]

    def starting(text: str) -> str:
        return substituted(text, name, game.turn)

    law = verdict.law and starting(verdict.law)
    if law and not verdict._claimed and (fixed := re.fullmatch(r"(\w+) == (\d{1,9})", where or "")):
        law = substituted(law, fixed[1], int(fixed[2])) if verdict._any_length else law
    found = replace(
        verdict,
        names=verdict.names[1:],
        law=law,
        words=None if verdict._any_length else verdicts.words_for(law, verdict.values),
        where=where and Expression(where).text,
        counterexample=verdict.counterexample and verdict.counterexample[1:],
        bound=verdict.bound and verdict.bound[1:],
        replies=(*_replies(verdict, starting),),
        winning_move=None,
        _player=game.player,
        _scored=game.scored,
        _legend=WithTurn.of(game, game.turn).encoded.legend(name),
        _with_turn=verdict,
    )
    if found.counterexample is None:
        return found
    *named, last = found.counterexample
    position = game(*named, *(last if verdict._any_length and not game.alphabet else [last]))
    with (
        budget.overtime() as after,
        contextlib.suppress(UnsettledError),
        after.allowance(_SETTLING_STEPS),
    ):
        (context := Planner(play_of([game], None), after)).checking = True
        if answer := context.solver(position, Want.OUTCOME, True).answer(position):
            move = next((choice.move() for choice in answer.choices), None)
            return replace(found, outcome=outcome_of(answer.label), winning_move=move)
    # The form does not tell a win from a draw.
    unsure = game.turns and game.turns.draws_to and found.outcome == "N"
    return replace(found, outcome=None) if unsure else found


def _replies(verdict: Verdict, starting: Callable[[str], str]) -> Iterator[dict[str, str]]:
    for reply in () if verdict._any_length else verdict.replies:
        targets = ast.parse(reply["to"], mode="eval").body
        assert isinstance(targets, ast.List)
        rows = [row.elts for row in targets.elts if isinstance(row, ast.List)]
        ends = any(starting(ast.unparse(row[0])) == str(OVER) for row in rows)
        if (when := starting(reply["when"])) != "False" and not ends:
            to = ", ".join(
                f"[{', '.join(starting(ast.unparse(x)) for x in row[1:])}]" for row in rows
            )
            yield {"when": when, "to": f"[{to}]"}
