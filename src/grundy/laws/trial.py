"""Putting laws to the provers, and settling the question with the first that holds."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from grundy.errors import BeyondError, UndecidedError
from grundy.laws import refinement, witnesses
from grundy.laws.attempts import Attempts
from grundy.laws.guesses import Guess, formula_of
from grundy.laws.invariants import invariant_for
from grundy.laws.law import Formula, Law, Learnt
from grundy.laws.proof import FlawError, Proof
from grundy.laws.question import Findings, Question, SettledError
from grundy.laws.sample import Sample, Sampler
from grundy.logic.term import Model
from grundy.periods.cycle import Periodic
from grundy.runtime.budget import Budget
from grundy.words import cut

_MOST_REPAIRS = 6  # A guess that needs more is wrong in kind.
_LIKELY_STATES = 16
_WIDE_WINDOW = 128  # Beyond this, induction on a formula may be quicker.


def _name(law: Law) -> str:
    if isinstance(law, Formula):
        return f"`{cut(law.text, 100)}`"
    return "a periodic law" if isinstance(law, Periodic) else "an automaton"


class Trial:
    """Its methods raise `SettledError` once the findings hold a proof or a refutation."""

    def __init__(
        self, question: Question, findings: Findings, attempts: Attempts, budget: Budget
    ) -> None:
        self._question, self._findings, self._budget = question, findings, budget
        self.attempts = attempts
        self.goal: Formula | None = question.claimed
        """What to show from any law that is proved: the claim, or the shortest guess."""
        self.hopeless = False
        """Whether a law was proved and the claim is beyond the provers all the same."""
        self.apart = question.where is not None and not attempts.confined
        """Whether moves leave the positions asked about, so that a law for all is needed."""
        self._tried: set[object] = set()
        self._seen: set[Formula] = set()
        self._flaws: dict[Law, Model] = {}
        self._undecided: dict[Law, object] = {}

    def restate(self) -> None:
        """Try the latest goal on the law that was proved with no short formula."""
        if self.goal and self._findings.proof:
            self._conclude(replace(self._findings.proof, claim=None))

    def retry(self) -> None:
        """Give the provers longer at the last law that they left undecided."""
        if self._undecided:
            law, key = self._undecided.popitem()
            self._tried.discard(key)
            self.attempts.prover.patience *= 4
            self.law(law)

    def claim(self, claim: Formula, sampler: Sampler, hasty: bool = False) -> None:
        """Try a claim as an induction hypothesis. If that fails, look for a counterexample."""
        with self.attempts.prover.hasty(hasty):
            self.law(claim, hasty)
        if (flaw := self._flaws.pop(claim, None)) is not None:
            near = tuple(flaw.get(name, 0) for name in self._question.names)
            found = witnesses.from_induction(
                self._question, self.attempts, sampler, near, self._budget
            )
            self._findings.refute(found)

    def guess(self, guess: Guess, sample: Sample) -> None:
        """Try a guess. If it fails only far beyond the table, mend it there and try again."""
        law = guess.law
        # A long formula is seldom right at first sight, and can keep the provers busy for long.
        doubtful = not guess.plain and law not in self._seen and not all(sample.closed)
        self._seen.add(law)
        farthest = sum(max(-span.start, span.stop) for span in sample.ranges)
        with self.attempts.prover.hasty(doubtful), contextlib.suppress(UndecidedError):
            for _ in range(_MOST_REPAIRS):
                mended = self.law(law, doubtful) and refinement.mended(
                    self.attempts, law, farthest, self._budget
                )
                if not mended:
                    return
                law = mended

    def period(self, law: Periodic, sample: Sample) -> None:
        """Try a period by a window. For large takes, induction on a formula may be quicker."""
        threshold = self.attempts.window.threshold if self.attempts.window else 0
        if threshold > _WIDE_WINDOW and (formula := formula_of(self._question.names[0], law)):
            with self.attempts.prover.hasty(True):
                self.law(formula)
        if threshold <= max(_WIDE_WINDOW, sample.ranges[0].stop):
            self.law(law)

    def automaton(self, law: Learnt) -> None:
        """A small one that fits a table is likely to be right, and so worth a longer wait."""
        prover = self.attempts.prover
        likely = law.automaton.size <= _LIKELY_STATES and not law.automaton.numeration.positional
        with prover.patient(prover.patience * (3 if likely else 1)):
            self.law(law)

    def starts(self, cases: list[str]) -> None:
        """Try to show the goal by an invariant that is made of some of these cases."""
        attempts, where = self.attempts, self._question.where
        assert self.goal
        assert where
        if (key := (self.goal, *cases)) in self._tried:
            return
        self._tried.add(key)
        with attempts.prover.hasty(True):
            text = invariant_for(
                attempts.symbolic, self.goal, where.expression.text, cases, attempts.prover
            )
        if text and (proof := attempts.proof_of(Formula(text, False))):
            full = replace(proof, claim=self.goal, partial=True)
            with contextlib.suppress(UndecidedError):
                self._findings.checked, self._findings.proof = attempts.verify(full), full
                raise SettledError

    def law(self, law: Law, hasty: bool = False) -> bool:
        """Try a law once, and say whether its induction was shown to fail."""
        key = (law.labels.tobytes(), law.period, law.values) if isinstance(law, Periodic) else law
        if key in self._tried:
            return False
        self._tried.add(key)
        self._undecided.pop(law, None)
        remarks = self._findings.remarks
        try:
            if proof := self.attempts.proof_of(law):
                self.attempts.verify(proof)
                self._conclude(proof)
        except FlawError as flaw:
            remarks[law] = f"The induction for {_name(law)} fails. {self._flaw(flaw)}"
            self._flaws[law] = flaw.model
            self._findings.flawed.add(law)
            if isinstance(law, Formula) and self.attempts.judges(law) and not self.apart:
                self._findings.false.add(law)
                remarks[law] += " So it is false somewhere."
            return True
        except BeyondError as error:
            remarks[law] = (
                f"The provers cannot read the rules with {_name(law)}: that takes {error}."
            )
        except UndecidedError:
            if hasty:
                self._tried.remove(key)
            self._undecided[law] = key
            remarks[law] = f"The provers ran out of time or room on {_name(law)}."
        return False

    def _flaw(self, flaw: FlawError) -> str:
        known = flaw.place(self._question.names)
        place = f" at {known}" if known else ""
        return f"It needs that {flaw.says}, which is not shown{place}."

    def _statements(self, law: Law) -> Iterator[Formula | None]:
        """What to say once a law is proved: the best first, and None for the law itself."""
        if self._question.claim:
            yield None if law == self.goal else self.goal
            return
        formula = formula_of(self._question.names[0], law) if isinstance(law, Periodic) else law
        if isinstance(formula, Formula) and formula.values and not self._question.values:
            formula = Formula(f"({formula.text}) == 0", False)
        if self.goal and (
            not isinstance(formula, Formula) or len(self.goal.text) < len(formula.text)
        ):
            yield self.goal
        if isinstance(formula, Formula) and formula != law:
            yield formula
        if law.values == self._question.values:
            yield None

    def _conclude(self, proof: Proof) -> None:
        findings, attempts, claimed = self._findings, self.attempts, self._question.claim
        for statement in self._statements(proof.law):
            try:
                full = replace(proof, claim=statement)
                findings.checked = attempts.verify(full)
                findings.proof = full
                # An automaton, or a law of more than was asked, may yet give way to a formula.
                if claimed or statement is self.goal is not None:
                    raise SettledError
                if not self.apart and not isinstance(proof.law, Learnt):
                    raise SettledError
                return
            except FlawError as flaw:
                if claimed and flaw.violation and (position := attempts.least(flaw.violation)):
                    findings.refute(
                        witnesses.from_law(self._question, attempts, proof.law, position)
                    )
            except UndecidedError as error:
                if claimed:
                    cause = (
                        f"it takes {error}" if isinstance(error, BeyondError) else "time ran out"
                    )
                    findings.note(
                        f"The true law is {_name(proof.law)}. "
                        f"The claim was not matched with it: {cause}."
                    )
                    self.hopeless = True
