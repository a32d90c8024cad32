"""From which heap on, and how often, do the values repeat?"""

import math
from collections.abc import Callable
from dataclasses import replace

from grundy.certificates.theorem import PeriodProof, Theorem
from grundy.errors import InputError, MemoryLimitError, TimeLimitError
from grundy.model.boards import require_numbers
from grundy.model.code import Code
from grundy.model.coins import CoinGame
from grundy.model.convention import Play, play_of, require_impartial
from grundy.model.game import Game, Position
from grundy.periods.cycle import find_cycle
from grundy.periods.search import PeriodSearch, likely_cycle
from grundy.periods.small import small_period
from grundy.periods.theorems import criterion_for
from grundy.plan import Planner
from grundy.planning.codes import Codes, Recognised
from grundy.planning.context import Context
from grundy.planning.costs import splits
from grundy.planning.period_results import HOPELESS_STEPS, NO_THEOREM, described, weighed
from grundy.planning.problem import Region
from grundy.planning.saved import SavedWork
from grundy.results.period import MOST_SHOWN, Period
from grundy.runtime.budget import Budget, Progress
from grundy.runtime.checkpoint import Place
from grundy.words import show


def period(
    game: Game,
    *,
    to: int | None = None,
    checkpoint: Place = None,
    misere: bool | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Period:
    """The least period and preperiod of a one-heap game's nim-values, or else of its outcomes.

    At a limit, the result says what was found by then.

    Args:
        game: a game with one coordinate.
        to: the largest heap to compute. By default, the search goes on until it has a proof.

    The other arguments are as for `solve`.
    """
    if not isinstance(game, Game):
        given = "a position" if isinstance(game, Position) else show(game)
        raise InputError(f"period takes a game, such as kayles, not {given}.")
    require_numbers(game, "A period")
    require_impartial(game, "A period")
    if not game.signature.bare or game.signature.kind(0) is str:
        raise InputError(f"A period is about one heap, and {game!r} is not a game of one number.")
    if to is not None and (type(to) is not int or to < 0):
        raise InputError(f"The last heap is a whole number from 0 on, not {show(to)}.")
    if isinstance(game, CoinGame) and not game.origin:
        shifted = period(
            game.from_one,
            to=None if to is None else to + 1,
            checkpoint=checkpoint,
            misere=misere,
            time_limit=time_limit,
            memory_limit=memory_limit,
            progress=progress,
        )
        return replace(
            shifted, to=shifted.to - 1, preperiod=shifted.preperiod and shifted.preperiod - 1
        )
    budget = Budget(time_limit, memory_limit, progress)
    play, stop = play_of([game], misere), math.inf if to is None else to + 1
    code = game.code if play is Play.VALUES and not isinstance(game, CoinGame) else None
    if code and checkpoint is None and (quick := of_small_set(game.name, code, stop)):
        return quick
    steps = budget.patience(HOPELESS_STEPS) if to is None else math.inf
    found = search = tables = limit = None
    with SavedWork(checkpoint) as saved:
        try:
            with budget:
                codes = (context := Planner(play, budget, saved)).kept(Codes)
                if found := codes.code_of(game):
                    search = PeriodSearch(codes.sequence(found.reading.code))
                    _run(search, stop, steps)
                else:
                    from grundy.planning.table_periods import TablePeriod

                    saved.require_use()
                    if (
                        play is Play.MISERE
                        and splits(game)
                        and (known := _by_quotient(game, context, stop))
                    ):
                        return known
                    (tables := TablePeriod(game, play, budget)).run(stop, steps)
        except (TimeLimitError, MemoryLimitError) as error:
            if not ((search and search.sequence.column.size) or (tables and tables.result())):
                raise
            limit = str(error)
    if found and search:
        notes = [*filter(None, [limit]), *[NO_THEOREM] * (not search.provable), *saved.warnings()]
        return _of_code(game, found, search, stop, notes)
    if not (result := tables and tables.result(limit)):
        raise TimeLimitError(f"Even the first heaps take too long. {NO_THEOREM}")
    return result


def _by_quotient(game: Game, context: Context, stop: float) -> Period | None:
    """The misère outcomes of a heap that splits repeat if its elements in the quotient do."""
    from grundy.certificates.quotient import QuotientProof
    from grundy.laws.question import Question
    from grundy.methods import heap_laws

    question = Question(game, 1, game.signature.names(1), Play.MISERE, False)
    budget = context.budget
    reply = heap_laws.by_quotient(context.problem(Region.EVERYTHING, question=question), context)
    verdict = None
    with budget.allowance(min(HOPELESS_STEPS, (budget.granted or math.inf) / 2)):
        verdict = reply.then(True) if not isinstance(reply, str) and reply.run() else None
    if not verdict:
        return None
    theorem = verdict._theorem
    if (
        not (theorem and isinstance(proof := theorem.proof, QuotientProof))
        or len(proof.values) > stop
    ):
        return None
    law = proof.outcomes()
    labels = law.window(0, law.preperiod + 2 * law.period)
    result = described(
        labels, 0, find_cycle(labels, law.period, False, budget.check), Play.MISERE, proof.least
    )
    return replace(
        result, status="proved", method=verdict.method, to=len(proof.values) - 1, _theorem=theorem
    )


def of_small_set(name: str, code: Code, stop: float) -> Period | None:
    """None unless it is a small subtraction set, proved by the heaps below `stop`."""
    if not (found := small_period(code, stop)):
        return None
    values, cycle = found
    if not (theorem := criterion_for(code, cycle, False)) or theorem.heaps > stop:
        return None
    return Period(
        "proved",
        cycle.period,
        cycle.preperiod,
        0,
        theorem.name,
        theorem.heaps - 1,
        largest_value=max(values),
        _round=tuple(values[cycle.preperiod :][: min(cycle.period, MOST_SHOWN)]),
        _theorem=Theorem(name, None, PeriodProof(code, False, cycle)),
    )


def _run(search: PeriodSearch, stop: float, steps: float) -> None:
    search.sequence.goal = None if stop == math.inf else int(stop)
    with search.sequence.budget.allowance(math.inf if search.provable else steps):
        search.run(stop)


def _of_code(
    game: Game, found: Recognised, search: PeriodSearch, stop: float, notes: list[str]
) -> Period:
    sequence, least = search.sequence, found.reading.least
    values = sequence.values[: int(min(stop, sequence.column.size))]
    play = Play.MISERE if sequence.misere else Play.VALUES
    if search.law and search.criterion:
        proof = PeriodProof(sequence.code, sequence.misere, search.law.cycle, least=least)
        return replace(
            described(
                search.law.window(0, max(len(values), least + proof.cycle.period)),
                0,
                proof.cycle,
                play,
                least,
            ),
            status="proved",
            method=search.criterion.name,
            notes=tuple(notes),
            to=search.criterion.heaps - 1,
            _theorem=Theorem(game.name, found.spec, proof),
        )
    cycle = likely_cycle(values, search.climbing, lambda: None)
    notes = [search.doubts[cycle], *notes] if cycle and cycle in search.doubts else notes
    result = described(values, 0, None if cycle in search.false else cycle, play, least)
    method = f"a table by {sequence.method}"
    result = weighed(replace(result, method=method, notes=(*notes, *sequence.notes)))
    if sequence.code.most_parts != 2 or search.climbing:
        return result
    space, count, last = sequence.rare(len(values))
    zero = not least and space.flipped != 0
    last = 0 if last is None and zero else last
    return replace(
        result, mask=space.mask, flipped=space.flipped, rare_count=count + zero, last_rare=last
    )
