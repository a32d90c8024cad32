"""The written solution of a result. For a position or a count, that takes a search for a law."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from grundy.api.prove import question_of, verdict_on
from grundy.api.solve import solve
from grundy.documents import html, latex, text
from grundy.documents.tree import Document
from grundy.errors import InputError, RulesError
from grundy.model.game import Game
from grundy.results.count import Count
from grundy.results.solution import Solution
from grundy.results.verdict import Verdict
from grundy.results.written import LEAN
from grundy.runtime.budget import Budget, Progress
from grundy.writeups import counts, positions
from grundy.writeups.laws import account_of, reasons_of
from grundy.writeups.rules import title_of

Result = Verdict | Solution | Count
_RENDERERS = {".md": text.markdown, ".tex": latex.latex, ".html": html.page}
_LAW_STEPS = 8e6
"""For each law that a solution may rest on. One that takes longer seldom has a short argument."""
GLANCE_STEPS = 1.5e6
"""The same in a notebook, where nobody has asked for the solution."""


def _find(
    misere: bool, budget: Budget, steps: float, game: Game, piles: int | None, values: bool
) -> Verdict | None:
    """An error in the rules is none here, since it may lie where play never comes."""
    with contextlib.suppress(InputError, RulesError):
        question = question_of(game, None, values, None, piles, misere)
        verdict = verdict_on(question, budget.further(), steps)
        budget.measure()
        budget.check()
        return verdict or None
    return None


def document_of(result: Result, budget: Budget, steps: float = _LAW_STEPS) -> tuple[Document, bool]:
    """And whether a reader can check its proof."""
    if isinstance(result, Verdict):
        account, game = account_of(result, budget), reasons_of(result, budget)[0]
        name = game.name if game else result._proof("written solution").game
        return Document(title_of(name, game), account.blocks), account.by_hand
    find = partial(_find, result.misere, budget, steps)
    if isinstance(result, Count):
        if result._asked.content is None:
            raise InputError("This count was made in another process. Count again, and write that.")
        return counts.document_of(result, counts.Counted(*result._asked.content), find, budget)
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
    return positions.document_of(result, find, budget)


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
            return lean_file(result._proof("Lean file"), reasons_of(result, budget)[1], budget)
        return _RENDERERS[suffix](document_of(result, budget)[0])
