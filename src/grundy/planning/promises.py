"""The promise `symmetric=True`, before an answer rests on it. A small question needs no prover."""

import contextlib
import itertools
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from grundy.engines.box import Box, points
from grundy.engines.symmetry import check_symmetry
from grundy.errors import InputError, NotPlainError, RulesError, UnsettledError
from grundy.model import faults
from grundy.model.game import Game, Piece
from grundy.model.options import Coordinates, targets
from grundy.planning.costs import LONG, is_compiled
from grundy.runtime.budget import Budget
from grundy.words import show

if TYPE_CHECKING:
    from grundy.rules.form import Form

_MOST_MOVES, _MOST_ORDERED = 10_000, 6
"""With more moves or more coordinates, trying every order is slower than the prover."""
_STEPS = 5e6
"""For the proof. After that, the answer says that the promise was only sampled."""


_PROVED: WeakKeyDictionary[Game, dict[object, float]] = WeakKeyDictionary()
"""The steps of each proof, by the typed form and the constants that it was about."""


def require_symmetry(pieces: Iterable[Piece], budget: Budget) -> None:
    """For questions about these positions. Raises `RulesError` where the promise is false."""
    starts: dict[tuple[Game, int], list[Coordinates]] = {}
    for game, position in pieces:
        if _is_promised(game, len(position)):
            starts.setdefault((game, len(position)), []).append(position)
    for (game, width), positions in starts.items():
        if (decide_symmetry, game, width) in budget.facts:
            continue
        if not (_is_typed(game, positions[0]) and _holds_below(game, positions)):
            provable = width <= LONG and all(type(x) is int for x in positions[0])
            decide_symmetry(game, width, budget, provable)


def require_symmetry_in(box: Box, budget: Budget) -> None:
    game = box.games[0]
    if not _is_promised(game, width := len(box.ranges) // len(box.games)):
        return
    if box.volume > _MOST_MOVES:
        decide_symmetry(game, width, budget)
    else:
        require_symmetry(
            ((game, p) for point in points(box.ranges) for p in box.state(point)), budget
        )


def _is_promised(game: Game, width: int) -> bool:
    used = bool(game.symmetric) and not (game.classic or game.turns)
    return used and (width > 1 or bool(game.signature.starred))


def _is_typed(game: Game, position: Coordinates) -> bool:
    return len(position) <= _MOST_ORDERED and is_compiled(game, position)


def _holds_below(game: Game, starts: list[Coordinates]) -> bool:
    """Whether play reaches few positions, and each has the same moves in every order."""
    from grundy.rules import flatten

    left, seen = _MOST_MOVES, {*map(game.key, starts)}
    for key in (pending := [*seen]):
        if math.prod(abs(x) + 1 for x in flatten(key)) > _MOST_MOVES:
            return False
        found = set()
        for order in {*itertools.permutations(key)}:
            if game.fault(order):
                continue
            try:
                options = [*itertools.islice(game.options(order), left)]
            except RulesError:  # Play may never come there.
                return False
            if (left := left - len(options) - 1) < 0:
                return False
            found.add(frozenset(map(game.option_key, options)))
            fresh = {game.key(target) for option in options for target in targets(option)} - seen
            seen |= fresh
            pending += fresh
        if len(found) > 1:
            return False
    return True


def decide_symmetry(game: Game, width: int, budget: Budget, integers: bool = True) -> None:
    """For all positions of a width. Where that cannot be done, the answer gets a caveat."""
    if not _is_promised(game, width) or (key := (decide_symmetry, game, width)) in budget.facts:
        return
    budget.facts[key] = integers and _is_proved(game, width, budget)
    if not budget.facts[key]:
        budget.note(faults.sampled(game, "symmetric=True"))


def _is_proved(game: Game, width: int, budget: Budget) -> bool:
    from grundy.list_rules.reading import piles_of
    from grundy.rules import integers, read_game

    if (
        width > _MOST_ORDERED
        and not (game.signature.named or game.where)
        and piles_of(game, budget)
    ):
        return True
    if width > LONG:
        return False
    try:
        rules = read_game(game, integers(width))
    except NotPlainError:
        return False
    # A program may ask about thousands of positions. Each question still counts the same work.
    known, key = _PROVED.setdefault(game, {}), (rules, show(game.constants, 10**6))
    if key in known:
        budget.count(known[key])
        return True
    before = budget.spent
    if proved := _is_provable(game, width, rules, budget):
        known[key] = budget.spent - before
    return proved


def _is_provable(game: Game, width: int, rules: "Form", budget: Budget) -> bool:
    from grundy.rules.comparison import is_quick, probes

    for point in probes(game, width, rules):  # These need no prover, which may not read the rules.
        turns = (point, point[1::-1] + point[2:], point[1:] + point[:1])
        if all(is_quick(rules, turned) for turned in turns):
            with contextlib.suppress(InputError):  # `where` may not take such a point.
                if not game.fault(point):
                    check_symmetry(game, point, budget)
    from grundy.laws import symmetry
    from grundy.laws.symbolic import SymbolicGame
    from grundy.logic.prover import Prover

    position = None
    with budget.trying(budget.share(_STEPS, 3), UnsettledError):
        symbolic = SymbolicGame.of(game, width, 1, False, budget)
        prover = Prover(budget, game.signed, _STEPS)
        if width < 2 or (position := symmetry.broken_at(symbolic, prover)) is None:
            return True
        check_symmetry(game, position, budget)  # Its message names the move.
    if position:
        raise RulesError(
            f"{game!r} promises symmetric=True, but {game.show(position)} has a move that the same "
            "numbers lack in another order."
        )
    return False
