"""The search for a formula of the score, in a game whose first coordinate is the turn."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from grundy.errors import BeyondError, NotPlainError, UndecidedError
from grundy.expr import Expression
from grundy.expr.substitution import substituted
from grundy.expr.syntax import MAX_LENGTH
from grundy.laws import conditions
from grundy.laws.attempts import Attempts
from grundy.laws.guess.outcomes import Guesser
from grundy.laws.guess.values import guess_values
from grundy.laws.law import Formula
from grundy.laws.moves import label_by
from grundy.laws.proof import FlawError
from grundy.laws.question import Counterexample, Findings, Fit, Question
from grundy.laws.sample import Sample
from grundy.laws.symbolic import SymbolicGame
from grundy.periods.cycle import EVIDENCE
from grundy.runtime.budget import Budget
from grundy.words import cut

_MOST_VOLUME, _STEPS_A_POSITION = 200_000, 4


class ScoreSearch:
    """The question's `where` fixes the turn, if there is one. Who wins follows from the score."""

    def __init__(self, question: Question, turn: int | None, budget: Budget) -> None:
        self._question, self._turn, self._budget = question, turn, budget
        self._where = question.where.expression.text if question.where else None
        self.findings = Findings()
        self._attempts: Attempts | None = None
        self._needed: dict[Formula, int] = {}
        """For each guess, the positions that it must fit before it is called checked."""

    def run(self) -> None:
        question, findings = self._question, self.findings
        self._read()
        if self._turn is None and not self._attempts:
            return
        sampler = question.sampler(whole=True)
        for ranges in sampler.boxes(_MOST_VOLUME):
            sample = sampler.table(ranges, self._budget)
            findings.cells = sample.marks.size
            if question.claimed and (wrong := self._mismatch(question.claimed, sample)):
                findings.counterexample = wrong
                return
            if any(self._settles(law, sample) for law in self._laws(sample)):
                return
            for law in [question.claimed] if question.claimed else [*self._needed][-1:]:
                enough = len(sample.labels) >= self._needed.setdefault(law, 1000)
                if (enough or all(sample.closed)) and not self._mismatch(law, sample):
                    asked = sum(map(self._is_asked, zip(*sample.points.tolist(), strict=True)))
                    findings.fit = Fit(law, sample.ranges, asked, sample.closed)
                    if all(sample.closed) or not self._attempts:
                        return

    def _read(self) -> None:
        question, findings = self._question, self.findings
        try:
            findings.symbolic = SymbolicGame.of(
                question.game, len(question.names), 1, False, self._budget
            )
            self._attempts = Attempts(findings.symbolic, None, self._budget)
        except NotPlainError as error:
            findings.note(f"Only plain integer rules can be proved. {error}")
        except BeyondError as error:
            findings.note(f"The rules are beyond the provers: they use {error}.")
        except (FlawError, UndecidedError) as error:
            findings.note(f"It was not shown that {str(error).removesuffix('.')}.")

    def _is_asked(self, point: tuple[int, ...]) -> bool:
        return not self._question.where or bool(self._question.where(point))

    def _mismatch(self, law: Formula, sample: Sample) -> Counterexample | None:
        said = self._question.term(Expression(law.text))
        for point, score in sample.ascending():
            self._budget.spend(_STEPS_A_POSITION)
            if self._is_asked(point) and (
                said(point) != score if law.values else bool(said(point)) != (score < 0)
            ):
                # Every position with a smaller sum lies in the box.
                reach = sum(
                    abs(x) - max(span.start, 0)
                    for x, span in zip(point[1:], sample.ranges[1:], strict=True)
                )
                open_sides = (
                    len(span) // (1 + (span.start < 0))
                    for span, shut in zip(sample.ranges, sample.closed, strict=True)
                    if not shut
                )
                return Counterexample(
                    point, score, "a table", all(reach < side for side in open_sides)
                )
        return None

    def _laws(self, sample: Sample) -> Iterator[Formula]:
        """Formulas for the score, whoever is to move."""
        symbolic, claim = self.findings.symbolic, self._question.claimed
        if claim and claim.values:
            yield claim
        guesser = Guesser(symbolic.constants if symbolic else [], self._budget.spend)
        rows = [guess_values(guesser, sample.row(0, turn)) for turn in sample.ranges[0]]
        if all(rows):
            first, last = (str(row and row.text) for row in (rows[0], rows[-1]))
            text = last if first == last else f"({first}) if {sample.names[0]} == 1 else {last}"
            yield from [Formula(text, True)] * (len(text) <= MAX_LENGTH)

    def _stated(self, law: Formula, sample: Sample) -> Formula:
        """What was asked, as it follows from a law."""
        if self._turn is None:
            return law
        score = substituted(law.text, sample.names[0], self._turn)
        if self._question.values:
            return Formula(score, True)
        row = sample.row(0, self._turn)
        test = Guesser([], self._budget.spend).test(row, row.points, row.labels < 0, len(score))
        return Formula(test.text if test else f"({score}) < 0", False)

    def _settles(self, law: Formula, sample: Sample) -> bool:
        findings, attempts, claim = self.findings, self._attempts, self._question.claimed
        if law in findings.remarks:
            return False
        stated = claim or self._stated(law, sample)
        self._needed.setdefault(stated, EVIDENCE * len(sample.labels))
        findings.remarks[law] = (
            f"`{cut(law.text, 100)}` fits a table of the scores, but was not proved."
        )
        if not (attempts and (proof := attempts.proof_of(law))):
            return False
        with contextlib.suppress(FlawError, UndecidedError):
            attempts.verify(proof)
            plain = Formula(
                f"({substituted(law.text, sample.names[0], self._turn or 1)}) < 0", False
            )
            for said in [stated] if claim or stated.values else [stated, plain]:
                follows = conditions.follows(attempts.symbolic, law, said, self._where)
                if (point := attempts.least(follows.violation)) is None:
                    findings.proof = replace(proof, claim=said, where=self._where)
                    findings.checked = attempts.verify(findings.proof)
                    return True
                if claim:
                    score = label_by(attempts.symbolic, law, point, attempts.prover)
                    findings.counterexample = Counterexample(
                        point, score, "a proved law", True, law
                    )
                    return True
        self._budget.check()
        return False
