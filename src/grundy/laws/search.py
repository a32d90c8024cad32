"""The search for a law: guess from a table, try to prove, and go on with a larger table."""

import contextlib
import itertools
import math
import time
from collections.abc import Iterator

from grundy.errors import InputError, MemoryLimitError, RulesError, TimeLimitError, UnsettledError
from grundy.expr import Expression
from grundy.laws import window, witnesses
from grundy.laws.arena import Arena
from grundy.laws.attempts import Attempts
from grundy.laws.guesses import Guess, Guesses
from grundy.laws.law import Formula
from grundy.laws.proof import FlawError
from grundy.laws.question import Findings, Fit, Question, SettledError
from grundy.laws.sample import Sample, Sampler
from grundy.laws.trial import Trial
from grundy.logic.automata.lowering import numeration_for
from grundy.logic.prover import UndecidedError
from grundy.logic.term import BeyondError
from grundy.model.budget import Budget
from grundy.model.convention import Play
from grundy.periods.cycle import EVIDENCE
from grundy.words import cut, show

_MOST_VOLUME = 20_000_000
_MOST_COMPARED = 600_000
"""Python evaluates a law at each position before it is called checked."""
_HOPELESS_SECONDS = 10.0
"""How long to spend on tables that can only raise the bound of a checked law."""
_RESTATING_SECONDS = 2.0
_MOST_RESTATED = 10_000
"""Limits on looking for a formula once an automaton is proved."""


class Search:
    """Fills in `findings` as it goes, so that they outlast a time limit."""

    def __init__(
        self, question: Question, findings: Findings, budget: Budget, glance: bool = False
    ) -> None:
        """A `glance` looks at the two smallest tables only, unless the game must have a period."""
        self._question, self._findings, self._budget = question, findings, budget
        self._rounds = 2 if glance else None
        self._has_values = question.play is Play.VALUES
        self._where = question.where.expression.text if question.where else None
        self._asked = question.sampler()
        self._guesses = Guesses(findings.arena.constants if findings.arena else [], budget.check)
        self._guess: Guess | None = None
        self._needed = 0
        """The positions that the guess must fit before it is called checked."""
        self._give_up = math.inf

    def run(self, only_proofs: bool = False, patterns: bool = True) -> None:
        with contextlib.suppress(SettledError):
            trial = self._prepare(self._findings.arena) if self._findings.arena else None
            claim = self._question.claimed
            if trial:
                self._asked.targets = trial.attempts.targets()
            if trial and claim and not trial.apart:
                with trial.attempts.prover.hasty(True):  # A true claim may need no table.
                    trial.law(claim, hasty=True)
            if trial and trial.attempts.window and not trial.apart:
                self._by_window(trial)
            if trial or patterns:
                self._search(trial, only_proofs, patterns)

    def _prepare(self, arena: Arena) -> Trial | None:
        note = self._findings.note
        self._budget.report("Reading the rules", 0)
        try:
            attempts = Attempts(arena, self._where, self._budget)
            with contextlib.suppress(BeyondError, UndecidedError), attempts.prover.hasty(True):
                if attempts.prover.find(arena.confined(self._where).domain) is None:
                    raise self._no_positions()
            return Trial(self._question, self._findings, attempts, self._budget)
        except FlawError as flaw:
            if flaw.violation is None:
                note("No quantity was found that every move lowers, so play may not end.")
                return None
            position = tuple(flaw.model.get(name, 0) for name in self._question.names)
            if not self._where:
                witnesses.raise_fault(self._question, arena, position, self._budget)
                note(f"At {show(position)}, the generator goes beyond what the provers read.")
            else:
                note(f"At {show(position)}, it is false that {flaw.says}.")
        except BeyondError as error:
            note(f"The rules are beyond the provers: they use {error}.")
        except UndecidedError:
            note("The provers ran out of time on the rules.")
        return None

    def _no_positions(self) -> InputError:
        own = self._question.game.where
        return InputError(f"No position meets `{cut(self._where or (own.text if own else ''))}`.")

    def _samples(self, sampler: Sampler, most: float = _MOST_VOLUME) -> Iterator[Sample]:
        arena, spent = self._findings.arena, 0.0
        # A search of sums, or of piles that multiply, may cost exponential time.
        gentle = arena is None or (arena.has("split") and not self._has_values)
        for done, ranges in enumerate(itertools.islice(sampler.boxes(most, gentle), self._rounds)):
            left = min(self._budget.seconds_left() * 0.6, self._give_up - time.monotonic())
            if done and (left < 0 or (spent > 2 and 2 * spent > left)):
                return
            started = time.monotonic()
            try:
                with self._budget.portion(
                    left if done else max(left / 2, _HOPELESS_SECONDS)
                ) as part:
                    sample = sampler.table(ranges, part)
            except (TimeLimitError, MemoryLimitError) as error:
                if not done:
                    cause = error if isinstance(error, MemoryLimitError) else "Time ran out."
                    self._findings.note(f"Even the smallest table was not finished. {cause}")
                return
            spent = time.monotonic() - started
            self._findings.cells = max(self._findings.cells, sample.marks.size)
            self._budget.report("Guessing and proving", 0)
            yield sample

    def _by_window(self, trial: Trial) -> None:
        """Such a game has a period, so no guess is needed: only a table that shows it."""
        claim, self._rounds = self._question.claimed, None
        for sample in self._samples(self._asked, math.inf):
            if claim:
                self._compare(claim, sample)
                trial.claim(claim, self._asked, hasty=True)
            if trial.hopeless:
                return
            if period := self._guesses.period(
                sample, self._question.values or window.splits(trial.attempts.arena)
            ):
                trial.period(period, sample)
        self._findings.note("The game has a period, but it is too long for the limits.")
        raise SettledError

    def _search(self, trial: Trial | None, only_proofs: bool, patterns: bool) -> None:
        question, claim, findings = self._question, self._question.claimed, self._findings
        everywhere = question.sampler(whole=True)
        everywhere.targets = self._asked.targets
        whole = self._samples(everywhere)
        for done, sample in enumerate(self._samples(self._asked)):
            positions = len(sample.labels)
            if all(sample.closed) and not positions:
                raise self._no_positions()
            guess = self._guess if not claim and self._refresh(sample) else None
            if claim:
                self._compare(claim, sample)
            elif guess and not (only_proofs or findings.proof):
                self._compare(guess.law, sample)
            if trial and not trial.hopeless:
                self._prove(trial, sample, whole, learn=done > 0)
            if findings.proof and only_proofs:
                return
            if guess and only_proofs and patterns:
                self._compare(guess.law, sample)
            if findings.proof or not trial or trial.hopeless:
                awaited = guess and positions < self._needed <= _MOST_COMPARED
                most = _MOST_COMPARED / (1 if awaited else 8)
                if positions > (_MOST_RESTATED if findings.proof else most):
                    break
                seconds = max(_HOPELESS_SECONDS, self._budget.seconds_left() / 6)
                seconds = _RESTATING_SECONDS if findings.proof else seconds
                self._give_up = min(self._give_up, time.monotonic() + seconds)
        if trial and claim and not trial.apart and not findings.proof:
            trial.claim(claim, self._asked)
        if trial and trial.apart and not trial.hopeless:
            findings.note("It would follow from a law of the whole game, but none was proved.")

    def _prove(self, trial: Trial, sample: Sample, whole: Iterator[Sample], learn: bool) -> None:
        claim = self._question.claimed
        trial.wish = claim or (self._guess.law if self._guess else None)
        if self._findings.proof:
            trial.restate()
        elif trial.apart:
            if evidence := self._next_whole(whole):
                self._discover(trial, evidence, learn, formulas=True)
        else:
            if claim:
                trial.claim(claim, self._asked)
            elif self._guess:
                trial.guess(self._guess, sample)
            self._discover(trial, sample, learn, formulas=bool(claim))

    def _next_whole(self, samples: Iterator[Sample]) -> Sample | None:
        """These positions were not asked about, so an error among them only stops the proof."""
        try:
            return next(samples, None)
        except (RulesError, UnsettledError) as error:
            self._budget.check()
            self._findings.note(f"The whole game has no table. {error}")
            return None

    def _refresh(self, sample: Sample) -> bool:
        """Keep the guess if it still fits, or make another. Say whether it is more than a list."""
        if self._guess and self._guess.fits(sample):
            return True
        self._findings.fit, self._needed = None, EVIDENCE * len(sample.labels)
        self._guess = self._guesses.formula(sample, self._question.values, self._has_values)
        return bool(self._guess and (self._guess.plain or all(sample.closed)))

    def _discover(self, trial: Trial, sample: Sample, learn: bool, formulas: bool) -> None:
        """Try the other laws of the whole game that a table suggests."""
        arena, values = trial.attempts.arena, self._question.values
        by_values = not values and self._has_values and arena.has("split")
        for kind in [values] * formulas + [True] * by_values:
            if (
                trial.attempts.window
                and (kind or not window.splits(arena))
                and (period := self._guesses.period(sample, kind))
            ):
                trial.period(period, sample)
            elif guess := self._guesses.formula(sample, kind, self._has_values):
                trial.guess(guess, sample)
        if not values and (learn or all(sample.closed)):
            with contextlib.suppress(BeyondError):
                for law in self._guesses.automata(sample, numeration_for(*arena.terms())):
                    if not self._findings.proof:
                        trial.law(law)

    def _compare(self, law: Formula, sample: Sample) -> None:
        """Evaluate a law in Python at each position. A claim that fails is refuted."""
        if not (self._needed <= len(sample.labels) <= _MOST_COMPARED or all(sample.closed)):
            return
        question, findings = self._question, self._findings
        term = question.term(Expression(law.text))
        found = witnesses.first_mismatch(question, term, sample, self._budget)
        if found is None:
            findings.fit = Fit(law, sample.ranges, len(sample.labels), sample.closed)
        elif question.claim:
            findings.refute(found)
            findings.refute(
                witnesses.least_by_table(question, self._asked, sample, found, self._budget)
            )
