"""Patterns that fit all that was computed, but have no proof."""

import contextlib
import math
from collections.abc import Sequence

from grundy.errors import BeyondError, GrundyError, MemoryLimitError, NotPlainError
from grundy.expr import Expression
from grundy.laws import steps
from grundy.laws.question import Findings, Question
from grundy.logic.formulas import choice
from grundy.logic.term import Term
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.model.inspection import largest_number
from grundy.periods.cycle import Cycle, Periodic
from grundy.periods.terms import label_term
from grundy.planning.law_oracles import ByLaw, LawOracle, Origin
from grundy.planning.table_periods import TablePeriod, labels_of, least_heap
from grundy.runtime.budget import Budget
from grundy.shortcuts.terms import read_term
from grundy.words import cut, figure, plural

_PERIOD_STEPS = 4e6
"""For the tables in which a period is sought."""


def _ends_too_soon(game: Game, heaps: int) -> bool:
    """A table that ends before a number in the rules comes into play may show nothing of it."""
    return heaps < 2 * (game.code.largest_take if game.code else largest_number(game.rules))


def fitting_formula(question: Question, found: Findings, budget: Budget) -> LawOracle | None:
    if (fit := found.fit) is None or fit.law in found.false:
        return None
    if not fit.whole and _ends_too_soon(question.game, fit.positions):
        return None
    law, table = fit.law, plural(fit.positions, "position")
    method = f"a table of all {table}" if fit.whole else f"a pattern, checked on {table}"
    origin = Origin(cut(law.text, 120), method, law.values, fit.whole)
    if found.symbolic:
        return ByLaw(question, budget, origin, found.symbolic, law)
    written = question.term(Expression(law.text))

    def term(axes: Sequence[Term]) -> Term:
        try:
            read = read_term(written, tuple(axes), not law.values)
        except NotPlainError:
            raise BeyondError("more than plain integer code") from None
        return read if law.values else choice(read, 0, 1)

    def label(position: Sequence[int]) -> int:
        result = written(tuple(position))
        return int(result if law.values else not result)

    return LawOracle(question, budget, origin, label, term)


def fitting_period(question: Question, budget: Budget) -> LawOracle | None:
    """A period may be too long for a formula."""
    game, play = question.game, question.play
    if len(question.names) > 1 or not game.signature.bare or game.signed:
        return None
    with contextlib.suppress(GrundyError):
        tables = TablePeriod(game, play, budget)
        with budget.trying(budget.share(_PERIOD_STEPS, 4), MemoryLimitError):
            tables.run(math.inf, math.inf)
        if not (found := tables.result()) or found.period is None or found.preperiod is None:
            return None
        if found.status != "proved" and _ends_too_soon(game, found.to):
            return None
        start, period, saltus = least_heap(game), found.period, found.saltus or 0
        heaps = range(start, max(found.preperiod, start) + period)
        cycle = Cycle(heaps.stop - period, period, saltus)
        law = Periodic(cycle, labels_of(game, play, heaps, budget), start, play is Play.VALUES)
        text = str(Cycle(found.preperiod, period, saltus))
        proved = found.status == "proved"
        method = found.method if proved else f"a pattern, checked up to heap {figure(found.to)}"

        def term(axes: Sequence[Term]) -> Term:
            return label_term(law, axes[0])

        def label(position: Sequence[int]) -> int:
            return law.label(position[0])

        points = steps.farther([range(start, found.to + 1)], [False])
        if proved or not steps.against_guess(question, label, law.values, points, budget):
            origin = Origin(text, method, law.values, proved)
            return LawOracle(question, budget, origin, label, term)
    budget.check()
    return None
