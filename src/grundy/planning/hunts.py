"""The searches for laws that one question makes, from the cache where that has the law."""

import math
from collections.abc import Iterator

from grundy.answers import verdicts
from grundy.certificates import cache
from grundy.certificates.theorem import Theorem
from grundy.errors import BeyondError, GrundyError, MemoryLimitError, NotPlainError
from grundy.laws import steps
from grundy.laws.proof import Proof
from grundy.laws.question import Findings, Question
from grundy.laws.search import TABLE_STEPS, LawSearch
from grundy.laws.symbolic import SymbolicGame
from grundy.model.convention import Play
from grundy.planning.context import Context
from grundy.planning.law_oracles import ByLaw, LawOracle, Origin
from grundy.planning.patterns import fitting_formula, fitting_period
from grundy.rules.comparison import MisreadError
from grundy.runtime.budget import Budget
from grundy.words import cut, show

_READING_STEPS = 3e4
"""For turning the rules into formulas, and comparing those with the generator."""


class Hunt:
    """One search, which goes on from where it stopped. Every question takes the same stages."""

    def __init__(self, question: Question, budget: Budget, patterns: bool, best: bool) -> None:
        """Without `patterns`, it ends once nothing can be proved. For the `best` form of a law it
        goes on after the first proof, and reads no cache, which holds only that."""
        self.question, self._budget, self._patterns, self._best = question, budget, patterns, best
        self.findings = Findings()
        self.theorem: Theorem | None = None
        self.spent, self.cut_short = 0.0, False
        self._tables: float = 0
        self._cached = False
        self._stages = self._all_stages()

    def run(self, tables: float = math.inf) -> Theorem | None:
        """Until there is a proof, or so many tables have given none."""
        budget = self._budget
        while self._tables < tables and (self._best or not self.theorem) and not self.cut_short:
            budget.spend(0)
            before, self.cut_short = budget.spent, True
            try:
                with budget.uninterrupted():
                    self._tables = next(self._stages, math.inf)
                self.cut_short = False
            except RecursionError:
                self.findings.note(
                    "The search was stopped, since terms nest too deeply for the provers."
                )
            except MemoryLimitError as error:
                budget.check()
                self.findings.note(str(error))
            finally:
                self.spent += budget.spent - before
        return self.theorem

    def _read(self) -> None:
        question, findings = self.question, self.findings
        question.game.examine()
        self._budget.spend(_READING_STEPS)
        try:
            width, misere = len(question.names) // question.summands, question.play is Play.MISERE
            findings.symbolic = SymbolicGame.of(
                question.game, width, question.summands, misere, self._budget
            )
        except NotPlainError as error:
            if not isinstance(error, MisreadError):  # The budget has a note of that.
                findings.note(f"Only plain integer rules can be proved. {error}")
        except BeyondError as error:
            findings.note(f"The rules are beyond the provers: they use {error}.")
        except RecursionError:
            findings.note("The rules are beyond the provers: their terms nest too deeply.")

    def _all_stages(self) -> Iterator[int]:
        self._read()
        question, budget, symbolic = self.question, self._budget, self.findings.symbolic
        general = symbolic if question.claim is None and question.where is None else None
        if general and not self._best:
            if kept := cache.recall(question.game.name, general, question.values, budget):
                yield from self._replay(*kept)
            if self.theorem:
                return
        persistent = self._best and budget.granted is not None
        history: cache.History = []
        stages = LawSearch(question, self.findings, budget, persistent).stages(self._patterns)
        while True:
            before, first = budget.spent, not self.theorem
            done = next(stages, None)
            history.append((budget.spent - before, done or 0))
            if not self.accept():
                stages, done = LawSearch(question, self.findings, budget).stages(self._patterns), 0
            # A persistent search takes other stages only once its tables are large.
            usual = not persistent or 3 * sum(work for work, _ in history) < TABLE_STEPS
            if general and first and usual and self.theorem:
                cache.keep(self.theorem, question.values, history)
            if done is None:
                return
            yield done

    def _replay(self, theorem: Theorem, history: cache.History) -> Iterator[int]:
        for work, done in history[:-1]:
            self._budget.spend(work)
            yield done
        self._budget.spend(history[-1][0])
        assert isinstance(theorem.proof, Proof)
        self.findings.proof = theorem.proof
        self.findings.checked = theorem.steps
        self._cached = True
        self.accept()

    def accept(self) -> bool:
        """Make a theorem of the latest proof. Say False if the generator breaks it."""
        symbolic, proof = self.findings.symbolic, self.findings.proof
        if symbolic and proof and not (self.theorem and self.theorem.proof is proof):
            if point := steps.against_proof(self.question, symbolic, proof):
                note = f"A proof was dropped: at {show(point)}, the generator breaks it."
                self._budget.note(note)
                self.findings, self.theorem = Findings(notes=[note]), None
                return False
            name = self.question.game.name
            self.theorem = Theorem(name, symbolic.spec, proof, self.findings.checked, symbolic)
        return True

    def try_far(self, budget: Budget) -> None:
        """Reject a guess whose induction fails far beyond its tables."""
        question, findings = self.question, self.findings
        if (fit := findings.fit) and not (fit.whole or findings.proof or findings.counterexample):
            label, points = steps.labeller(question, fit.law), steps.farther(fit.ranges, fit.closed)
            if point := steps.against_guess(question, label, fit.law.values, points, budget):
                findings.reject(fit.law, f"its induction fails at {show(point)}")

    def oracle(self) -> ByLaw | None:
        theorem = self.theorem
        if not (theorem and theorem.symbolic and isinstance(proof := theorem.proof, Proof)):
            return None
        text = verdicts.text_of(theorem.symbolic, proof.claim or proof.law) or "an automaton"
        kind = "proved law from the cache, verified again" if self._cached else "proved law"
        method = f"{kind} ({verdicts.method_of(proof, theorem.steps)})"
        origin = Origin(cut(text, 120), method, proof.law.values, True)
        return ByLaw(self.question, self._budget, origin, theorem.symbolic, proof.law)


class Hunts:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._hunts: dict[tuple[Question, bool], Hunt] = {}
        self._oracles: dict[Question, ByLaw] = {}
        self._failures: dict[Question, str] = {}

    def hunt(self, question: Question, patterns: bool, best: bool = False) -> Hunt:
        """One that an allowance has cut short begins again if it can now get much further."""
        hunt, budget = self._hunts.get((question, patterns)), self._context.budget
        if not hunt or (hunt.cut_short and 2 * hunt.spent < budget.steps_left < math.inf):
            hunt = self._hunts[question, patterns] = Hunt(question, budget, patterns, best)
        return hunt

    def law(self, question: Question, patterns: bool, tables: float = math.inf) -> ByLaw | None:
        """An error in the rules is no error here, since it may lie where play never comes."""
        if question not in self._oracles and question not in self._failures:
            hunt = self.hunt(question, patterns)
            try:
                hunt.run(tables)
            except GrundyError as error:
                self._context.budget.check()
                self._failures[question] = f"That needs rules that work everywhere, but: {error}"
            if oracle := hunt.oracle():
                self._oracles[question] = oracle
        return self._oracles.get(question)

    def proved(self, question: Question) -> ByLaw | None:
        return self._oracles.get(question)

    def obstacle(self, question: Question, patterns: bool) -> str | None:
        """Why there is no law. A guess is not named, since it may be about a part of the game."""
        hunt = self._hunts.get((question, patterns))
        return self._failures.get(question) or (hunt.findings.obstacle() if hunt else None)

    def pattern(self, question: Question) -> LawOracle | None:
        """What fits all the tables of a search that has ended with no proof."""
        if question in self._failures or not (hunt := self._hunts.get((question, True))):
            return None
        hunt.try_far(budget := self._context.budget)
        return fitting_formula(question, hunt.findings, budget) or fitting_period(question, budget)
