"""Patterns that fit all that was computed, but have no proof."""

import contextlib
import math
import time
from collections.abc import Sequence

from grundy.errors import GrundyError
from grundy.expr import Expression
from grundy.laws import steps
from grundy.laws.law import Periodic
from grundy.laws.question import Findings, Question
from grundy.logic.formulas import choice
from grundy.logic.term import BeyondError, Term
from grundy.model.budget import Budget
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.model.inspection import largest_number
from grundy.questions.known import ByFunction, ByLaw, Known, Source
from grundy.questions.period_by_table import labels_of, least_heap, period_by_table
from grundy.rules import NotPlainError
from grundy.shortcuts.terms import read_term
from grundy.words import cut, figure, plural

_PERIOD_SECONDS = 4.0


def _ends_too_soon(game: Game, heaps: int) -> bool:
    """A table that ends before a number in the rules comes into play may show nothing of it."""
    return heaps < 2 * (game.code.largest_take if game.code else largest_number(game.rules))


def fitting_formula(question: Question, found: Findings, budget: Budget) -> Known | None:
    if (fit := found.fit) is None or fit.law in found.false:
        return None
    if not fit.whole and _ends_too_soon(question.game, fit.positions):
        return None
    law, table = fit.law, plural(fit.positions, "position")
    method = f"a table of all {table}" if fit.whole else f"a pattern, checked on {table}"
    source = Source(cut(law.text, 120), method, law.values, fit.whole)
    if found.arena:
        return ByLaw(question, budget, source, found.arena, law)
    written = question.term(Expression(law.text))

    def term(axes: Sequence[Term]) -> Term:
        try:
            own = read_term(written, tuple(axes), not law.values)
        except NotPlainError:
            raise BeyondError("more than plain integer code") from None
        return own if law.values else choice(own, 0, 1)

    def label(position: Sequence[int]) -> int:
        result = written(tuple(position))
        return int(result if law.values else not result)

    return ByFunction(question, budget, source, term, label)


def fitting_period(question: Question, budget: Budget) -> Known | None:
    """A period may be too long for a formula."""
    game, play = question.game, question.play
    if len(question.names) > 1 or not game.signature.bare or game.signed:
        return None
    with contextlib.suppress(GrundyError):
        deadline = time.monotonic() + min(_PERIOD_SECONDS, budget.seconds_left() / 2)
        found = period_by_table(game, play, math.inf, _PERIOD_SECONDS, budget, deadline)
        if found.period is None or found.preperiod is None:
            return None
        if found.status != "proved" and _ends_too_soon(game, found.to):
            return None
        start, period, saltus = least_heap(game), found.period, found.saltus or 0
        heaps = range(start, max(found.preperiod, start) + period)
        law = Periodic(start, labels_of(game, play, heaps, budget), period, play is Play.VALUES)
        rise = f" and saltus {figure(saltus)}" * bool(saltus)
        text = f"period {figure(period)}{rise} from heap {figure(found.preperiod)}"
        proved = found.status == "proved"
        method = found.method if proved else f"a pattern, checked up to heap {figure(found.to)}"

        def term(axes: Sequence[Term]) -> Term:
            return law.climbing(axes[0], saltus) if law.values else choice(law.at(axes[0]), 0, 1)

        def label(position: Sequence[int]) -> int:
            return law.label(position[0]) + saltus * max((position[0] - law.preperiod) // period, 0)

        points = steps.farther([range(start, found.to + 1)], [False])
        if proved or not steps.against_guess(question, label, law.values, points, budget):
            source = Source(text, method, law.values, proved)
            return ByFunction(question, budget, source, term, label)
    budget.check()
    return None
