"""What is the law for any number of piles, or for every word?"""

import contextlib
import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from grundy.answers import verdicts
from grundy.certificates import checker
from grundy.certificates.document import RejectedError
from grundy.certificates.theorem import ListProof, Theorem
from grundy.errors import (
    BeyondError,
    MemoryLimitError,
    TimeLimitError,
    UndecidedError,
    UnsettledError,
)
from grundy.expr import Expression
from grundy.list_laws import induction, patterns
from grundy.list_laws.refutation import Least, far_points, shrunk
from grundy.list_laws.regular import Regular
from grundy.list_rules.comparison import is_position, size
from grundy.list_rules.rules import ListRules, Point
from grundy.logic.term import Term
from grundy.model.convention import Play, outcome_of
from grundy.model.game import Game
from grundy.model.move import Move
from grundy.plan import Planner
from grundy.planning.costs import PATIENCE
from grundy.planning.list_hunts import ListHunts
from grundy.planning.problem import Region, Want
from grundy.results.verdict import Verdict
from grundy.runtime.budget import Budget
from grundy.words import plural, show
from grundy.writeups.lists import outlined

_BESIDE_A_COUNTEREXAMPLE, _FAR_STEPS, _SETTLING_STEPS = 1.5e7, 4e6, 2e4
_CHECKED = 1000
"""Positions at which a claim must be right to count as checked."""


class ListQuestion(NamedTuple):
    game: Game
    play: Play
    claim: Expression | None = None
    where: Expression | None = None
    values: bool = False


def _text(expression: Expression | None) -> str | None:
    return expression.text if expression else None


class _Inquiry:
    def __init__(self, question: ListQuestion, budget: Budget) -> None:
        self._question, self._budget = question, budget
        self._context = Planner(question.play, budget)
        self._hunt = self._context.kept(ListHunts).of(question.game)
        self._spec, self._word = self._hunt.spec, bool(question.game.alphabet)
        self._theorem: Theorem | None = None
        self._label: Callable[[Point], int] | None = None
        """By the law. A label is a nim-value only if those are asked for."""
        self._wrong: Point | None = None
        self._least, self._agreed = False, set[Point]()
        self._faults: dict[Point, tuple[int, object]] = {}
        """The label at each counterexample, and what the claim gives there."""
        for expression in filter(None, (question.claim, question.where)):
            expression.require_names(self._spec.names, question.game.constants)

    def _evaluate(self, expression: Expression, point: Point) -> object:
        self._budget.spend((2 + len(expression.text) / 40) * (1 + len(point[-1]) / 4))
        return expression(self._question.game.constants | self._spec.bind(point))

    def _true_label(self, point: Point) -> int:
        label = self._label(point) if self._label else self._hunt.sample.label(point)
        return label if self._question.values else int(bool(label))

    def _is_wrong(self, point: Point) -> bool:
        game, _, claim, where, values = self._question
        assert claim
        if not is_position(game, self._spec, point) or (where and not self._evaluate(where, point)):
            return False
        said, label = self._evaluate(claim, point), self._true_label(point)
        if label == (said if values else int(not said)):
            self._agreed.add(point)
            return False
        self._faults[point] = label, said
        return True

    def _is_plainly_wrong(self, point: Point) -> bool:
        """With no law, a position may be too large to settle."""
        with self._budget.allowance(math.inf if self._label else _SETTLING_STEPS):
            return self._is_wrong(point)
        return False

    def _find_law(self, steps: float) -> None:
        game, _, claim, where, values = self._question
        guess = claim.text if claim and not (where or values or self._wrong) else None
        want = Want.VALUE if values else Want.OUTCOME
        with self._budget.allowance(steps):
            problem = self._context.problem(
                Region.ANY_LENGTH, pieces=[(game, ())], want=want, guess=guess
            )
            self._theorem = self._context.answer(problem)
        if not self._theorem and self._budget.spent >= PATIENCE and self._budget.granted is None:
            self._hunt.note("The search was stopped. --time-limit allows a longer one.")
        if self._theorem and isinstance(proof := self._theorem.proof, ListProof):
            lost = self._hunt.lost_by(self._theorem)
            value = Expression(str(proof.law).removesuffix(" == 0")) if values else None
            self._label = (
                (lambda p: int(str(self._evaluate(value, p))))
                if value
                else lambda p: int(not lost(p))
            )

    def _stated(self) -> Theorem | None:
        """The theorem, with what was asked as its claim."""
        _, _, claim, where, values = self._question
        if not (self._theorem and isinstance(proof := self._theorem.proof, ListProof)):
            return None
        asked = replace(proof, claim=_text(claim), where=_text(where), values=values)
        with contextlib.suppress(RejectedError, UndecidedError):
            return (
                self._theorem
                if asked == proof
                else checker.check(replace(self._theorem, proof=asked), self._budget)
            )
        self._budget.check()
        return None

    def _differs(self) -> Term | None:
        _, _, claim, where, values = self._question
        with contextlib.suppress(UndecidedError):
            if (
                claim
                and self._theorem
                and isinstance(proof := self._theorem.proof, ListProof)
                and proof.law
            ):
                law = proof.law.removesuffix(" == 0") if values else proof.law
                return next(
                    induction.agrees(proof.rules, law, claim.text, _text(where), values)
                ).violation
        return None

    def _search(self, claim: Expression) -> None:
        proof = self._theorem and self._theorem.proof
        if isinstance(proof, ListProof) and isinstance(proof.argument, Regular):
            with contextlib.suppress(BeyondError):
                spec, law = self._spec, proof.argument.automaton
                word = patterns.difference(
                    law, claim.text, spec.alphabet, spec.list_name, self._budget
                )
                if word is not None and self._is_wrong((word,)):
                    self._wrong, self._least = (word,), True
                    return
        with self._budget.allowance(_FAR_STEPS * (3 if self._label else 1)):
            self._wrong = self._wrong or next(
                filter(self._is_plainly_wrong, far_points(self._spec, claim)), None
            )

    def run(self, steps: float) -> Theorem | None:
        claim, sample = self._question.claim, self._hunt.sample
        if claim:
            sample.grow(0)
            self._wrong = next(
                filter(self._is_wrong, sorted(sample.lost, key=lambda p: size(p, self._word))), None
            )
            if self._wrong and self._word and not self._spec.scalars:
                self._wrong, self._least = Least(
                    ListRules(self._spec), self._is_wrong, None, self._budget
                ).of(self._wrong)
                if self._least:
                    return None
        self._find_law(_BESIDE_A_COUNTEREXAMPLE if self._wrong else steps)
        if not self._wrong and (stated := self._stated()):
            return stated
        if not claim:
            self._hunt.trusted()
            return None
        self._search(claim)
        if not self._wrong:
            self._wrong = next((p for p, _ in sample.points() if self._is_wrong(p)), None)
        whole = not (self._question.values or self._question.where)
        if whole and not self._wrong and (own := self._hunt.prove(claim.text)):
            return own
        if self._wrong and not self._least:
            with self._budget.allowance(_FAR_STEPS):
                for smaller in shrunk(self._wrong, self._is_plainly_wrong, self._word):
                    self._wrong = smaller
            least = Least(
                self._hunt.rules or ListRules(self._spec),
                self._is_wrong,
                self._differs(),
                self._budget,
            )
            self._wrong, self._least = least.of(self._wrong)
        return None

    def _winning_move(self, point: Point, budget: Budget) -> Move | None:
        position = self._question.game(*self._spec.coordinates(point))
        (context := Planner(self._question.play, budget)).checking = True
        with contextlib.suppress(UnsettledError), budget.allowance(PATIENCE):
            answer = context.solver(position, Want.OUTCOME, True).answer(position)
            return next((choice.move() for choice in answer.choices), None) if answer else None
        return None

    def verdict(self, budget: Budget) -> Verdict:
        """Of what was found, where that is no proof."""
        _, play, claim, where, values = self._question
        hunt, misere = self._hunt, play is Play.MISERE
        blank = Verdict(
            "unknown",
            "none",
            None,
            self._spec.names,
            values,
            misere,
            _text(where),
            _claimed=claim.text if claim else "",
            _any_length=True,
        )
        if claim and (point := self._wrong):
            (label, said), named = self._faults[point], self._spec.bind(point)
            return replace(
                blank,
                status="refuted",
                method=f"{'the least' if self._least else 'a'} counterexample, from "
                f"{'a proved law' if self._label else 'a table'}",
                counterexample=tuple(map(named.__getitem__, self._spec.names)),
                outcome=outcome_of(label),
                value=label if values else None,
                winning_move=self._winning_move(point, budget) if label else None,
                _least=self._least,
                _claimed=show(said),
            )
        if self._theorem and isinstance(proof := self._theorem.proof, ListProof):
            law = f"`{proof.law}`" if proof.law else "an automaton"
            hunt.notes = [
                f"The law is proved to be {law}, but the claim was not shown to say the same."
            ]
        if claim and len(self._agreed) >= _CHECKED:
            return replace(
                blank,
                status="checked",
                law=claim.text,
                method=f"a table of {plural(len(self._agreed), 'position')}",
                notes=(*hunt.notes,),
            )
        if not claim and (fit := hunt.fit):
            return replace(
                blank,
                status="checked",
                law=fit.law,
                method=f"a table of {plural(fit.positions, 'position')}",
                notes=(*hunt.notes,),
            )
        if values and not hunt.parts:
            hunt.note("Nim-values for any length are found only where the list is a sum of parts.")
        return replace(
            blank,
            notes=(*hunt.notes, f"Tried: a table of {plural(hunt.sample.count, 'position')}."),
        )


def verdict_on_lists(question: ListQuestion, budget: Budget, steps: float) -> Verdict:
    inquiry, theorem, limits = _Inquiry(question, budget), None, list[str]()
    try:
        with budget:
            theorem = inquiry.run(steps)
    except (TimeLimitError, MemoryLimitError) as limit:
        limits.append(str(limit))
    with budget.overtime() as after:
        verdict = (
            outlined(verdicts.proved(theorem), question.game, after)
            if theorem
            else inquiry.verdict(after)
        )
    return replace(verdict, notes=(*limits, *verdict.notes, *budget.notes))
