"""The search for a law: guess from a table, try to prove, and go on with a larger table."""

import contextlib
import itertools
import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grundy.errors import InputError, MemoryLimitError, RulesError, TimeLimitError, UnsettledError
from grundy.expr import Expression
from grundy.laws import witnesses
from grundy.laws.arena import Arena
from grundy.laws.attempts import Attempts
from grundy.laws.guesses import Guess, Guesses, formula_of
from grundy.laws.law import Formula, Law, Periodic
from grundy.laws.proof import FlawError, Proof
from grundy.laws.question import Counterexample, Findings, Fit, Question
from grundy.laws.sample import Sample, Sampler
from grundy.logic.automata.lowering import numeration_for
from grundy.logic.prover import UndecidedError
from grundy.logic.term import BeyondError
from grundy.model.budget import Budget
from grundy.model.convention import Play
from grundy.words import cut, figure, show

_MOST_COMPARED = 300_000
"""Python evaluates a law at each position before it is called checked."""
_HOPELESS_SECONDS = 10.0
"""How long to spend on tables that can only raise the bound of a checked law."""
_PLAIN_COST = 25
"""A formula no longer than this is no mere list of a table's P-positions."""


class _DoneError(Exception):
    """The question is settled."""


class Search:
    """Fills in `findings` as it goes, so that they outlast a time limit."""

    def __init__(
        self, question: Question, findings: Findings, budget: Budget, glance: bool = False
    ) -> None:
        """A `glance` looks at the two smallest tables only."""
        self._question, self._findings, self._budget = question, findings, budget
        self._rounds = 2 if glance else None
        self._has_values = question.play is Play.VALUES
        self._claim = question.claim and Formula(question.claim.expression.text, question.values)
        self._where = question.where.expression.text if question.where else None
        self._asked = Sampler(
            question.game, question.summands, question.names, question.play, question.where
        )
        self._guesses = Guesses(findings.arena.constants if findings.arena else [], budget.check)
        self._attempts: Attempts | None = None
        self._tried: set[object] = set()
        self._guess: Guess | None = None
        self._fresh: Guess | None = None
        """The guess, while it has met no table but the one that it came from."""
        self._give_up = math.inf

    def run(self, only_proofs: bool = False) -> None:
        with contextlib.suppress(_DoneError):
            if self._findings.arena:
                self._prepare(self._findings.arena)
            if self._attempts or not only_proofs:
                self._search()

    def _prepare(self, arena: Arena) -> None:
        note = self._findings.note
        self._budget.report("Reading the rules", 0)
        try:
            self._attempts = Attempts(arena, self._where, self._budget)
        except FlawError as flaw:
            if not flaw.model:
                note("No quantity was found that every move lowers, so play may not end.")
                return
            position = tuple(flaw.model.get(name, 0) for name in self._question.names)
            if not self._where:
                witnesses.raise_fault(self._question, arena, position, self._budget)
            note(f"At {show(position)}, it is false that {flaw.says}.")
        except BeyondError as error:
            note(f"The rules are beyond the provers: they use {error}.")
        except UndecidedError:
            note("The provers ran out of time on the rules.")

    def _samples(self, sampler: Sampler) -> Iterator[Sample]:
        spent = 0.0
        for done, ranges in enumerate(itertools.islice(sampler.boxes(), self._rounds)):
            left = min(self._budget.seconds_left() * 0.6, self._give_up - time.monotonic())
            if done and spent > 2 and 2 * spent > left:
                return
            started = time.monotonic()
            try:
                with self._budget.portion(
                    left if done else max(left / 2, _HOPELESS_SECONDS)
                ) as part:
                    sample = sampler.table(ranges, part)
            except (TimeLimitError, MemoryLimitError):
                if not done:
                    self._findings.note("Even the smallest table could not be finished.")
                return
            spent = time.monotonic() - started
            yield sample

    def _search(self) -> None:
        question, attempts = self._question, self._attempts
        apart = attempts is not None and self._where is not None and not attempts.confined
        whole = self._samples(
            Sampler(question.game, question.summands, question.names, question.play)
        )
        if not attempts:
            self._give_up = time.monotonic() + max(
                _HOPELESS_SECONDS, self._budget.seconds_left() / 6
            )
        largest = None
        for done, sample in enumerate(self._samples(self._asked)):
            self._budget.report("Guessing and proving", 0)
            largest = sample
            if all(sample.closed) and not len(sample.labels):
                raise InputError(
                    f"No position meets `{cut(self._where or str(question.game.where and question.game.where.text))}`."
                )
            if self._claim:
                self._compare(self._claim.text, sample)
                if not done and not apart:
                    self._try_claim(self._claim)
            else:
                self._refresh(sample, prove=not apart)
            try:
                if self._attempts and (evidence := next(whole, None) if apart else sample):
                    self._discover(
                        evidence, done or all(evidence.closed), own=apart or bool(self._claim)
                    )
            except (RulesError, UnsettledError) as error:
                if not apart or isinstance(error, (TimeLimitError, MemoryLimitError)):
                    raise
                self._findings.note(
                    f"Outside `{cut(self._where or '')}`, the game has no table: {error}"
                )
            if (
                not self._claim
                and self._guess
                and (
                    self._guess.column.cost <= _PLAIN_COST
                    or self._guess is not self._fresh
                    or all(sample.closed)
                )
            ):
                self._compare(self._guess.column.text, sample)
            if not self._attempts and len(sample.labels) > _MOST_COMPARED / 4:
                break
        if largest and not self._claim and not self._findings.fit:
            kinds = "formula" if question.values or not attempts else "formula or automaton"
            self._findings.note(
                f"No {kinds} fits the table of {figure(len(largest.labels))} positions."
            )

    def _refresh(self, sample: Sample, prove: bool) -> None:
        """Keep the guess if it still fits, and otherwise make another."""
        self._fresh = None
        if self._guess and not self._guess.fits(sample):
            self._guess, self._findings.fit = None, None
        if prove and (period := self._guesses.period(sample, self._question.values)):
            self._try(period)
        if not self._guess:
            self._guess = self._fresh = self._guesses.formula(
                sample, self._question.values, self._has_values
            )
        if prove and self._guess:
            self._try(self._guess.law)

    def _discover(self, sample: Sample, learn: object, own: bool) -> None:
        """Look for a law of the whole game. With `own`, the search for a formula is still to do."""
        assert self._findings.arena
        values = self._question.values
        kinds = [values] * own + [True] * (
            not values and self._has_values and self._findings.arena.has("split")
        )
        for kind in kinds:
            if period := self._guesses.period(sample, kind):
                self._try(period)
            if guess := self._guesses.formula(sample, kind, self._has_values):
                self._try(guess.law)
        if learn and not values:
            with contextlib.suppress(BeyondError):
                for law in self._guesses.automata(
                    sample, numeration_for(*self._findings.arena.terms())
                ):
                    self._try(law)

    def _compare(self, text: str, sample: Sample) -> None:
        """Evaluate a law in Python at each position. A claim that fails is refuted."""
        if len(sample.labels) > _MOST_COMPARED and not all(sample.closed):
            return
        found = witnesses.first_mismatch(self._question, Expression(text), sample, self._budget)
        if found is None:
            self._findings.fit = Fit(text, sample.ranges, len(sample.labels), all(sample.closed))
        elif self._claim:
            self._refute(
                witnesses.least_by_table(self._question, self._asked, sample, found, self._budget)
            )

    def _refute(self, counterexample: Counterexample | None) -> None:
        if counterexample:
            self._findings.counterexample, self._findings.fit = counterexample, None
            raise _DoneError

    def _try_claim(self, claim: Formula) -> None:
        flaw = self._try(claim)
        if flaw and self._attempts:
            with contextlib.suppress(BeyondError, UndecidedError):
                self._refute(
                    witnesses.from_induction(
                        self._question, self._attempts, self._asked, claim, self._budget
                    )
                )

    def _try(self, law: Law) -> FlawError | None:
        """End the search if a law is proved and settles the question."""
        key = (
            (law.start, law.labels.tobytes(), law.period, law.values)
            if isinstance(law, Periodic)
            else law
        )
        if not self._attempts or key in self._tried:
            return None
        self._tried.add(key)
        name = f"`{cut(law.text, 80)}`" if isinstance(law, Formula) else "an automaton"
        telling = law == self._claim or (self._guess is not None and law == self._guess.law)
        try:
            if proof := self._attempts.proof_of(law):
                self._attempts.verify(proof)
                self._conclude(self._attempts, proof)
        except FlawError as flaw:
            if telling:
                self._findings.note(_failure(name, flaw, self._question.names))
            return flaw
        except BeyondError as error:
            if telling:
                self._findings.note(f"No prover reads {name} with these rules: that takes {error}.")
        except UndecidedError:
            self._findings.note(f"The provers ran out of time on {name}.")
        return None

    def _statements(self, law: Law) -> Iterator[Formula | None]:
        """What to say, once a law is proved: the best first, and None for the law itself."""
        if self._claim:
            yield None if law == self._claim else self._claim
            return
        own = formula_of(self._question.names[0], law) if isinstance(law, Periodic) else law
        if isinstance(own, Formula) and own.values and not self._question.values:
            own = Formula(f"({own.text}) == 0", False)
        if self._guess and self._guess.law != law:
            if not isinstance(own, Formula) or len(self._guess.law.text) < len(own.text):
                yield self._guess.law
        if isinstance(own, Formula) and own != law:
            yield own
        if law.values == self._question.values:
            yield None

    def _conclude(self, attempts: Attempts, proof: Proof) -> None:
        findings = self._findings
        for statement in self._statements(proof.law):
            try:
                full = replace(proof, claim=statement)
                findings.checked, findings.proof = attempts.verify(full), full
                raise _DoneError
            except FlawError as flaw:
                if (
                    self._claim
                    and flaw.condition
                    and (position := attempts.least(flaw.condition.violation))
                ):
                    self._refute(witnesses.from_law(self._question, attempts, proof.law, position))
            except (BeyondError, UndecidedError) as error:
                if self._claim:
                    known = (
                        f"`{cut(proof.law.text, 80)}`"
                        if isinstance(proof.law, Formula)
                        else "A law"
                    )
                    cause = (
                        f"that takes {error}" if isinstance(error, BeyondError) else "time ran out"
                    )
                    findings.note(
                        f"{known} was proved, but not that the claim agrees with it: {cause}."
                    )
                    self._attempts = None
                    self._give_up = time.monotonic() + _HOPELESS_SECONDS


def _failure(name: str, flaw: FlawError, names: Sequence[str]) -> str:
    place = ", ".join(f"{x} = {show(flaw.model[x])}" for x in names if x in flaw.model)
    return f"The induction for {name} fails{f' at {place}' if place else ''}: it needs that {flaw.says}."
