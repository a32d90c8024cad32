"""What a table would cost, and what kind a game is. A near position imports nothing heavy."""

from __future__ import annotations

import contextlib
import heapq
import itertools
import math
import operator
from collections import Counter
from collections.abc import Iterable, Sequence, Sized
from typing import TYPE_CHECKING, NamedTuple

from grundy.engines.definition import Definition
from grundy.errors import InputError, NotPlainError
from grundy.model.boards import Rectangles
from grundy.model.coins import CoinGame
from grundy.model.convention import Play
from grundy.model.game import Game, Piece
from grundy.model.grids import GridGame
from grundy.model.inspection import largest_number, mentions
from grundy.model.options import Coordinates, Option, split, targets
from grundy.planning.problem import Problem
from grundy.runtime.budget import STEPS_A_SECOND, Budget
from grundy.words import cut, plural, roughly

if TYPE_CHECKING:
    from grundy.nimbers import walsh
    from grundy.rules.form import Form

MAX_GENERA, MAX_SEARCHED_COPIES = 10**6, 1000
"""Each genus is a Python object, and each searched sum a tuple of all its copies."""
QUICK = 5e5
"""Steps that nobody waits for."""
PATIENCE = 6e7
"""Steps for a search that may never end, unless a time limit says otherwise."""
NEAR = 50_000
"""A table of fewer positions costs less than estimating it."""
SMALL = 5000
"""A box of fewer positions has no structure that is worth looking for."""
LONG = 64
"""A list of more items has no table."""
MANY_MOVES = 1000
"""From a position with so many, play is taken to reach most of its box."""
_MOVES_A_STEP, _STEPS_IN_PYTHON = 400, 5
"""Of compiled rules; and for a position of rules that do not compile."""
_COUNTED, _STEPS_AN_ASSIGNMENT = 4000, 5
"""The interpreter counts the moves of a position for so many assignments."""
_ITEMS_A_MOVE = 256
"""Copying so many items of a position takes as long as the rest of a move."""
_DEEP = 20_000
"""A search that goes deeper has met a small take, and would not end soon."""
_SUGGESTED = 3e7
"""The most steps of a question that is offered in place of one that is too large."""


class Estimate(NamedTuple):
    steps: float
    """Infinite if the table cannot fit."""
    moves: int = 0
    """From the start, as far as `MANY_MOVES`."""
    positions: int = 0


def volume_of(piece: Piece) -> int:
    """Of its whole numbers, as far as it matters."""
    return math.prod(
        abs(x) + 1 for x in heapq.nlargest(64, (x for x in piece[1] if type(x) is int))
    )


def list_length(game: Game, position: Coordinates) -> int | None:
    """Of the list, if the position has one and whole numbers beside it."""
    signature = game.signature
    if game.alphabet and len(signature.words) == 1 and not signature.starred:
        kinds = [str if name in signature.words else int for name in signature.named]
        return len(position[kinds.index(str)]) if [*map(type, position)] == kinds else None
    plain = signature.starred and not signature.words and {*map(type, position)} <= {int}
    return len(position) - len(signature.named) if plain else None


def table_cost(summands: Sequence[Piece], budget: Budget, starts: int = 1) -> Estimate:
    """Of a compiled table that holds this sum, and at least so many starts."""
    numbers = [x for _, position in summands for x in position]
    if not all(type(x) is int for x in numbers) or any(len(at) > LONG for _, at in summands):
        return Estimate(0)
    # Play may count up from a small position to a large number in the rules.
    written = max((largest_number(game.rules) for game in dict(summands)), default=0)
    sizes = itertools.accumulate((abs(x) + 1 for x in numbers), operator.mul)
    if all(size < NEAR for size in sizes) and written < NEAR and starts < NEAR:
        return Estimate(0)
    from grundy.rules import FormError

    volume, moves, passes, room = 1, 0, 1.0, budget.room()
    for game, position in summands:
        if volume > room:  # Each size takes some milliseconds, and a sum may have thousands.
            break
        try:
            if (key := (_size, game, position)) not in budget.memos:
                budget.memos[key] = _size(game, position, budget)
            size = budget.memos[key]
        except FormError:
            return Estimate(0)
        volume, moves, passes = volume * size.positions, moves + size.moves, passes + size.steps
    volume = max(volume, starts)
    return Estimate(math.inf if volume > room else volume * passes / _MOVES_A_STEP, moves, volume)


class _TooDeepError(Exception):
    pass


def search(play: Play, piece: Piece, budget: Budget, deepest: int = _DEEP) -> bool:
    """Search by definition, and say whether that ended before it went deep. The work is kept."""
    items = sum(len(x) if isinstance(x, Sized) else 1 for x in piece[1])
    weight = max(1, items / _ITEMS_A_MOVE)

    def spend(steps: float) -> None:
        budget.spend(steps * weight)
        if len(definition.path) > deepest:
            raise _TooDeepError

    with contextlib.suppress(_TooDeepError):
        (definition := Definition(piece[0], play, budget, spend, budget.memos)).label(piece[1])
        return True
    return False


def searches_in(play: Play, piece: Piece, budget: Budget, steps: float) -> bool:
    with budget.allowance(steps):
        return search(play, piece, budget)
    return False


def is_deep(play: Play, piece: Piece, budget: Budget) -> bool:
    """Whether the first line of play runs to thousands of moves."""
    with budget.allowance(_DEEP):
        return not search(play, piece, budget, _DEEP // 10)
    return False


def in_words(steps: float) -> str:
    if steps == math.inf:
        return "more memory than there is, unless play reaches little of it"
    rounded = int(float(f"{steps:.1e}"))
    return "next to no work" if steps < 1000 else f"about {roughly(rounded)} steps"


def duration(steps: float) -> str:
    seconds = steps / STEPS_A_SECOND
    units = ("year", 3.15e7), ("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1)
    unit, size = next((unit for unit in units if seconds >= 2 * unit[1]), units[-1])
    return f"about {plural(max(int(float(f'{seconds / size:.0e}')), 1), unit)}"


def nearest(problem: Problem, budget: Budget) -> str | None:
    """A smaller question that a table answers soon: no number in it is above some power of ten."""
    game, box = problem.game, problem.box
    pieces = problem.pieces if problem.summed else problem.pieces[:1]
    if not all(type(x) is int and x >= 0 for _, position in pieces for x in position):
        return None
    for top in (10**digits for digits in range(12, 0, -1)):
        near = [(g, tuple(min(x, top) for x in position)) for g, position in pieces]
        cost = table_cost(near, budget)
        steps = cost.steps if is_compiled(*near[0]) else cost.positions * _STEPS_IN_PYTHON
        if steps <= _SUGGESTED and near != [*pieces] and cost.steps < math.inf:
            numbers = [x for _, position in near for x in position]
            if box:
                lows = (span.start if span.start <= top else 0 for span in box.ranges)
                place = " ".join(f"{low}..{x}" for low, x in zip(lows, numbers, strict=True))
            else:
                place = " ".join(map(str, numbers))
            return f"A table of {game.name} reaches {cut(place, 80)} in {duration(steps)}."
    return None


def has_monoid(game: Game) -> bool:
    """Whether the theory of misère sums covers it."""
    odd = game.loopy or game.offers or game.turns or game.encoded
    return not (odd or isinstance(game, CoinGame | GridGame))


def require_genus(games: Iterable[Game], play: Play, outcome_only: bool, cells: int = 1) -> None:
    if play is not Play.MISERE or outcome_only:
        raise InputError("--genus goes with misère play, and not with --outcome-only.")
    if odd := [game.name for game in games if not has_monoid(game)]:
        raise InputError(
            f"{odd[0]} has coins, offers, cycles or players, so no genus is found for it."
        )
    if cells > MAX_GENERA:
        raise InputError(
            f"A table of genera has at most {MAX_GENERA:,} cells, not {roughly(cells)}."
        )


def splits(game: Game) -> bool:
    """Whether its positions fall into sums, as far as that can be seen."""
    if isinstance(game, Rectangles):
        return splits(game.game)
    if game.code:
        return game.code.most_parts > 1
    return bool(game.regions or game.root) or mentions(game.rules, split)


def is_compiled(game: Game, position: Coordinates) -> bool:
    from grundy.rules import read_game, shape_of

    with contextlib.suppress(NotPlainError):
        return (shape := shape_of(position)) is not None and bool(read_game(game, shape))
    return False


def _size(game: Game, position: Coordinates, budget: Budget) -> Estimate:
    """Its `steps` are the passes of loops at this one position."""
    from grundy.rules import form, integers, read_game
    from grundy.rules.stepping import stepped

    sizes = [abs(x) for x in position]
    whole = math.prod(size + 1 for size in sizes)
    try:
        rules = stepped(read_game(game, integers(len(position))))
    except NotPlainError:
        return Estimate(1, 1, whole)
    options, passes = _options(rules, position, budget)
    if passes is None:
        fits = whole <= budget.room()
        return Estimate(_extrapolated(rules, position, budget) if fits else 1, len(options), whole)
    top = max(
        [*sizes, *(e.value for e in form.expressions(rules.body) if isinstance(e, form.Const))]
    )
    volume, named = 1, [target for option in options for target in targets(option)]
    for axis, x in enumerate(position):
        if any(target[axis] < x for target in named):
            volume *= sizes[axis] + 1
        elif any(target[axis] > x for target in named):
            volume *= abs(top - x) + 1
    return Estimate(passes, len(options), volume)


def _options(
    rules: Form, position: Coordinates, budget: Budget
) -> tuple[list[Option], float | None]:
    """The first, and if those are all, their passes. Unlike `product`, this takes no memory."""
    from grundy.rules import interpret
    from grundy.rules.interpreter import Metered, OutOfStepsError

    meter = Metered(_COUNTED, max((abs(x).bit_length() for x in position), default=0))
    options, passes = list[Option](), None
    with contextlib.suppress(OutOfStepsError):
        options.extend(itertools.islice(interpret(rules, position, meter), MANY_MOVES))
        if len(options) < MANY_MOVES:
            # Most passes assign a counter, and most moves note their line.
            passes = max(len(options), (_COUNTED - meter.steps) / 2)
    budget.spend(_STEPS_AN_ASSIGNMENT * (_COUNTED - meter.steps))
    return options, passes


def _extrapolated(rules: Form, position: Coordinates, budget: Budget) -> float:
    """The passes at a position with many, as a power of its size that two smaller ones fit."""
    from grundy.rules import FormError

    top, found = max(map(abs, position), default=0), list[tuple[int, float]]()
    with contextlib.suppress(FormError):
        for size in (size for size in (4**k for k in range(1, 6)) if size < top < 2**62):
            if (
                passes := _options(rules, tuple(x * size // top for x in position), budget)[1]
            ) is None:
                break
            found.append((size, max(passes, 1)))
    if len(found) < 2:
        return max(MANY_MOVES, min(top, 2**62))
    (_, fewer), (size, passes) = found[-2:]
    return max(
        MANY_MOVES, passes * (top / size) ** min(math.log(passes / fewer, 4), len(position) + 1)
    )


def span_of(histograms: Sequence[Counter[int]], budget: Budget) -> walsh.Span:
    """For a Walsh-Hadamard transform, if there is room for it."""
    from grundy.nimbers import walsh

    span = walsh.Span(histograms)
    budget.reserve(100 * span.size, f"A transform of {roughly(span.size)} entries")
    return span
