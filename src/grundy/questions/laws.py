"""A law for a game: from the cache if one is there, and otherwise from a search."""

import contextlib

from grundy.certificates import cache
from grundy.certificates.document import Certificate
from grundy.errors import MemoryLimitError, TimeLimitError, UnsettledError
from grundy.laws import steps
from grundy.laws.arena import Arena
from grundy.laws.question import Findings, Question
from grundy.laws.search import Search
from grundy.logic.term import BeyondError
from grundy.model.budget import Budget
from grundy.model.convention import Play
from grundy.rules import NotPlainError
from grundy.rules.comparison import MisreadError
from grundy.words import show


def establish(
    question: Question,
    budget: Budget,
    seconds: float,
    only_proofs: bool = False,
    glance: bool = False,
    patterns: bool = False,
) -> Findings:
    """Whatever can be found in this time. With `only_proofs`, the search ends at the first proof,
    and a guess that is not proved is checked only if `patterns` are wanted."""
    game, findings = question.game, Findings()
    game.examine()
    seconds = max(min(seconds, budget.seconds_left()), 0)
    general = question.claim is None and question.where is None

    def search(findings: Findings, budget: Budget) -> None:
        Search(question, findings, budget, glance).run(only_proofs, patterns or not only_proofs)

    try:
        with budget.portion(seconds) as part:
            try:
                width = len(question.names) // question.summands
                misere = question.play is Play.MISERE
                findings.arena = Arena.of(game, width, question.summands, misere, part)
            except NotPlainError as error:
                if not isinstance(error, MisreadError):  # The budget has a note of that.
                    findings.note(f"Only plain integer rules can be proved. {error}")
            except BeyondError as error:
                findings.note(f"The rules are beyond the provers: they use {error}.")
            except RecursionError:
                findings.note("The rules are beyond the provers: their terms nest too deeply.")
            arena = findings.arena
            if general and arena and (kept := cache.recall(arena, question.values, part)):
                (findings.proof, findings.checked), findings.cached = kept, True
            else:
                search(findings, part)
    except TimeLimitError:
        findings.note(f"The search was stopped after {round(seconds, 2):g} s.")
    except RecursionError:
        findings.note("The search was stopped, since terms nest too deeply for the provers.")
    except MemoryLimitError as error:
        findings.note(str(error))
    if (arena := findings.arena) and (proof := findings.proof):
        if point := steps.against_proof(question, arena, proof):
            budget.note(note := f"A proof was dropped: at {show(point)}, the generator breaks it.")
            findings = Findings(notes=[note])
            with contextlib.suppress(UnsettledError), budget.portion(seconds / 2) as part:
                search(findings, part)
        elif general and not findings.cached:
            cache.keep(Certificate(game.name, arena.subject, proof), question.values)
    if (fit := findings.fit) and not (fit.whole or findings.proof or findings.counterexample):
        label, points = steps.labeller(question, fit.law), steps.farther(fit.ranges, fit.closed)
        if point := steps.against_guess(question, label, fit.law.values, points, budget):
            findings.reject(fit.law, f"its induction fails at {show(point)}")
    return findings
