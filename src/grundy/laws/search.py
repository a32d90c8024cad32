"""The search for a law: guess from a table, try to prove, and go on with a larger table."""

import contextlib
import math
from collections.abc import Iterator

from grundy.errors import (
    BeyondError,
    InputError,
    MemoryLimitError,
    RulesError,
    UndecidedError,
    UnsettledError,
)
from grundy.expr import Expression
from grundy.laws import window, witnesses
from grundy.laws.attempts import Attempts
from grundy.laws.guesses import Guess, Guesses
from grundy.laws.law import Formula
from grundy.laws.proof import FlawError
from grundy.laws.question import Findings, Fit, Question, SettledError
from grundy.laws.sample import Sample, Sampler
from grundy.laws.symbolic import SymbolicGame
from grundy.laws.trial import Trial
from grundy.logic.automata.lowering import numeration_for
from grundy.model.convention import Play
from grundy.periods.cycle import EVIDENCE
from grundy.runtime.budget import Budget
from grundy.words import cut, show

_MOST_VOLUME = 20_000_000
"""Guessing takes some bytes for each position and coordinate."""
_MOST_COMPARED = 600_000
"""Python evaluates a law at each position before it is called checked."""
TABLE_STEPS = 1.5e7
"""For one table. A law that needs a larger one is seldom short enough to be guessed."""
_HOPELESS_STEPS = 1e7
"""For all the tables that can only raise the bound of a checked law."""
_RESTATING_STEPS, _MOST_RESTATED = 2e6, 10_000
"""Limits on looking for a formula once an automaton is proved."""
_FEW_STATES = 12
"""Beside products of unknowns, a larger automaton is slow to refute and never proved."""
_RETRIES = 3
"""With a time limit, undecided laws are tried again, each time with four times the patience."""

Stages = Iterator[int]


class LawSearch:
    """Fills in `findings` as it goes, so that they outlast a limit."""

    def __init__(
        self, question: Question, findings: Findings, budget: Budget, persistent: bool = False
    ) -> None:
        """A `persistent` one leaves it to the time limit to end its tables and its proofs."""
        self._question, self._findings, self._budget = question, findings, budget
        self._has_values, self._persistent = question.play is Play.VALUES, persistent
        self._where = question.where.expression.text if question.where else None
        self._asked = question.sampler()
        self._guesses = Guesses(findings.symbolic, budget.spend)
        self._guess: Guess | None = None
        self._needed = 0
        """The positions that the guess must fit before it is called checked."""
        self._for_tables = math.inf
        """The steps that all further tables may take."""

    def stages(self, patterns: bool = True) -> Stages:
        """Pauses where it can go on later, and says how many tables of guesses it is done with.

        Without `patterns`, it ends once nothing can be proved.
        """
        with contextlib.suppress(SettledError):
            trial = self._prepare(self._findings.symbolic) if self._findings.symbolic else None
            claim = self._question.claimed
            if trial:
                self._asked.targets = trial.attempts.targets()
            if trial and claim and not trial.apart:
                with trial.attempts.prover.hasty(True):  # A true claim may need no table.
                    trial.law(claim, hasty=True)
            if trial and trial.attempts.window and not trial.apart:
                yield from self._by_window(trial)
            if trial or patterns:
                yield from self._search(trial)
            for _ in range(_RETRIES if trial and self._persistent else 0):
                yield 0
                if trial and not (self._findings.proof or trial.hopeless):
                    trial.retry()

    def _prepare(self, symbolic: SymbolicGame) -> Trial | None:
        note = self._findings.note
        self._budget.report("Reading the rules", 0)
        try:
            attempts = Attempts(symbolic, self._where, self._budget)
            with contextlib.suppress(UndecidedError), attempts.prover.hasty(True):
                if attempts.prover.find(symbolic.confined(self._where).domain) is None:
                    raise self._no_positions()
            return Trial(self._question, self._findings, attempts, self._budget)
        except FlawError as flaw:
            if flaw.violation is None:
                note("No quantity was found that every move lowers, so play may not end.")
                return None
            position = tuple(flaw.model.get(name, 0) for name in self._question.names)
            if not self._where:
                witnesses.raise_fault(self._question, symbolic, position, self._budget)
                note(f"At {show(position)}, the generator goes beyond what the provers read.")
            else:
                note(f"At {show(position)}, it is false that {flaw.says}.")
        except BeyondError as error:
            note(f"The rules are beyond the provers: they use {error}.")
        except UndecidedError:
            note("The provers ran out of time on the rules.")
        return None

    def _no_positions(self) -> InputError:
        condition = self._question.game.where
        return InputError(
            f"No position meets `{cut(self._where or (condition.text if condition else ''))}`."
        )

    def _samples(self, sampler: Sampler, most: float = _MOST_VOLUME) -> Iterator[Sample]:
        symbolic, budget, spent = self._findings.symbolic, self._budget, 0.0
        # A search of sums, or of piles that multiply, may cost exponential time.
        gentle = symbolic is None or (symbolic.has("split") and not self._has_values)
        for done, ranges in enumerate(sampler.boxes(most, gentle)):
            steps = min(self._for_tables, math.inf if self._persistent else TABLE_STEPS)
            if 3 * spent > steps:  # The next is larger by at least that.
                return
            before, sample, cause = budget.spent, None, "It takes too long."
            try:
                with budget.allowance(steps):
                    sample = sampler.table(ranges, budget)
            except MemoryLimitError as error:
                budget.check()
                cause = str(error)
            if sample is None:
                if not done:
                    self._findings.note(f"Even the smallest table was not finished. {cause}")
                return
            self._for_tables -= (spent := budget.spent - before)
            self._findings.cells = max(self._findings.cells, sample.marks.size)
            self._budget.report("Guessing and proving", 0)
            yield sample

    def _by_window(self, trial: Trial) -> Stages:
        """Such a game has a period, so no guess is needed: only a table that shows it."""
        claim = self._question.claimed
        for sample in self._samples(self._asked, math.inf):
            if claim:
                self._compare(claim, sample)
                trial.claim(claim, self._asked, hasty=True)
            if trial.hopeless:
                return
            if period := self._guesses.period(
                sample, self._question.values or window.splits(trial.attempts.symbolic)
            ):
                trial.period(period, sample)
            yield 0
        self._findings.note("The game has a period, but it is too long for the limits.")
        raise SettledError

    def _search(self, trial: Trial | None) -> Stages:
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
            elif guess and not findings.proof:
                self._compare(guess.law, sample)
            yield done
            if trial and not trial.hopeless:
                self._prove(trial, sample, whole, learn=done > 0)
            yield done + 1
            if findings.proof:
                if positions > _MOST_RESTATED:
                    break
                self._for_tables = min(self._for_tables, _RESTATING_STEPS)
            elif not trial or trial.hopeless:
                awaited = guess and positions < self._needed <= _MOST_COMPARED
                if positions > _MOST_COMPARED / (1 if awaited or self._persistent else 8):
                    break
                if not self._persistent:
                    self._for_tables = min(self._for_tables, self._budget.share(_HOPELESS_STEPS, 5))
        if trial and claim and not trial.apart and not findings.proof:
            trial.claim(claim, self._asked)
        if trial and trial.apart and not trial.hopeless:
            findings.note("No law of the whole game was proved, and no invariant of these starts.")

    def _prove(self, trial: Trial, sample: Sample, whole: Iterator[Sample], learn: bool) -> None:
        claim = self._question.claimed
        trial.goal = claim or (self._guess.law if self._guess else None)
        if self._findings.proof:
            trial.restate()
        elif trial.apart:
            if evidence := self._next_whole(whole):
                self._discover(trial, evidence, learn, formulas=True)
                if trial.goal and not (trial.goal.values or self._findings.proof):
                    trial.starts(self._guesses.invariants(evidence, trial.goal, self._where))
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
        symbolic, values = trial.attempts.symbolic, self._question.values
        parts = symbolic.has("split") or (symbolic.has_products and symbolic.is_sum)
        by_values = not values and self._has_values and parts
        for kind in [values] * formulas + [True] * by_values:
            if (
                trial.attempts.window
                and (kind or not window.splits(symbolic))
                and (period := self._guesses.period(sample, kind))
            ):
                trial.period(period, sample)
            elif guess := self._guesses.formula(sample, kind, self._has_values):
                trial.guess(guess, sample)
        if not values and (learn or all(sample.closed)):
            with contextlib.suppress(BeyondError):
                for law in self._guesses.automata(sample, numeration_for(*symbolic.terms())):
                    small = law.automaton.size <= _FEW_STATES or not symbolic.has_products
                    if small and not self._findings.proof:
                        trial.automaton(law)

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
