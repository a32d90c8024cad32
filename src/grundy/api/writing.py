"""The written solution of a result. For a position or a count, that takes a search for a law."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from grundy.answers import verdicts
from grundy.api import writing_turns
from grundy.api.prove import decided
from grundy.api.solve import solve
from grundy.certificates import checker
from grundy.certificates.theorem import Theorem, legend_of
from grundy.documents import html, latex, text
from grundy.documents.tree import Document
from grundy.errors import InputError, RulesError, UnsettledError
from grundy.laws.spec import spec_of
from grundy.model.game import Game
from grundy.planning.costs import list_length
from grundy.results.count import Count
from grundy.results.solution import Solution
from grundy.results.verdict import Verdict
from grundy.results.written import LEAN
from grundy.runtime.budget import Budget, Progress
from grundy.writeups import counts, positions, turns
from grundy.writeups.laws import Account, account_of, reasons_of
from grundy.writeups.list_accounts import account_for_lists, at_position
from grundy.writeups.outline import outlined
from grundy.writeups.rules import title_of
from grundy.writeups.sources import Finder

Result = Verdict | Solution | Count
_RENDERERS = {".md": text.markdown, ".tex": latex.latex, ".html": html.page}
_FEW_PILES = 4
_LAW_STEPS = 8e6
"""For each law that a solution may rest on. One that takes longer seldom has a short argument."""
GLANCE_STEPS = 1.5e6
"""The same in a notebook, where nobody has asked for the solution."""


def _find(
    misere: bool, budget: Budget, steps: float, game: Game, piles: int | None, values: bool
) -> Verdict | None:
    """An error in the rules is none here, since it may lie where play never comes."""
    with contextlib.suppress(InputError, RulesError):
        verdict = decided(game, None, values, None, piles, misere, budget.further(), steps)
        budget.measure()
        budget.check()
        return verdict or None
    return None


def _for_lists(verdict: Verdict, budget: Budget, heading: str = "Answer.") -> Account:
    def part(theorem: Theorem, game: Game) -> Verdict:
        checked = checker.check(
            replace(
                theorem, spec=spec_of(game, len(game.signature.named), 1, False), symbolic=None
            ),
            budget,
        )
        return outlined(verdicts.proved(checked), game, budget)

    return account_for_lists(verdict, part, budget, heading)


def _of_list(result: Solution, find: Finder, budget: Budget) -> tuple[Document, bool] | None:
    """One position, of more piles than a law of their own is written for, or a word."""
    (part, *others), moves = result.position.parts, result.winning_moves
    length = None if others or result.status else list_length(part.game, part.coordinates)
    if length is None or (length <= _FEW_PILES and not part.game.alphabet):
        return None
    if not (verdict := find(part.game, None, False)) or not verdict._theorem:
        return None
    proof = verdict._theorem.on_lists
    account, spec = _for_lists(verdict, budget, "Law."), proof.rules.spec
    after = spec.point(moves[0].to[0]) if moves and moves[0].to else None
    blocks = [
        *account.rules,
        *positions.question(result),
        *account.answer,
        *account.proof,
        *at_position(verdict, spec.point(part.coordinates), after),
    ]
    return Document(title_of(part.game.name, part.game), blocks), account.by_hand


def _account(verdict: Verdict, budget: Budget, heading: str = "Answer.") -> Account:
    inner = verdict._with_turn or verdict
    account = (_for_lists if inner._any_length else account_of)(inner, budget, heading)
    legend = verdict._legend or legend_of(inner._theorem)
    return turns.with_legend(account, verdict, legend, heading) if legend else account


def document_of(result: Result, budget: Budget, steps: float = _LAW_STEPS) -> tuple[Document, bool]:
    """And whether a reader can check its proof."""
    if isinstance(result, Verdict):
        account = _account(result, budget)
        game = reasons_of(result, budget)[0]
        name = game.name if game else result._proof("written solution").game
        return Document(title_of(name, game), account.blocks), account.by_hand
    find = partial(_find, result.misere, budget, steps)
    if isinstance(result, Count):
        if result._asked.content is None:
            raise InputError("This count was made in another process. Count again, and write that.")
        if (asked := counts.Counted(*result._asked.content)).box.games[0].turns:
            return writing_turns.of_count(result, asked, find, _account, budget)
        return counts.document_of(result, asked, find, budget)
    if result.more_moves and not result.winning_moves and not result._unsure:
        again = solve(
            result.position,
            misere=result.misere,
            moves=1,
            outcome_only=True,
            trust_pattern=bool(result.status),
            time_limit=budget.limit_left(),
        )
        result = replace(result, winning_moves=again.winning_moves)
    if any(part.game.turns for part in result.position.parts):
        return writing_turns.of_position(result, find, _account, budget)
    return _of_list(result, find, budget) or positions.document_of(result, find, budget)


def text_of(
    result: Result,
    suffix: str,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> str:
    if isinstance(result, Verdict) and not result:
        raise InputError("There is no solution to write, since nothing was proved.")
    with Budget(time_limit, memory_limit, progress) as budget:
        if suffix == LEAN:
            from grundy.lean.export import lean_file

            assert isinstance(result, Verdict)
            if result._any_length:
                raise UnsettledError(
                    "No Lean file was written, since Lean proofs are for a fixed number of "
                    "piles. --certificate saves a proof that `grundy check` verifies."
                )
            return lean_file(result._proof("Lean file"), reasons_of(result, budget)[1], budget)
        return _RENDERERS[suffix](document_of(result, budget)[0])
