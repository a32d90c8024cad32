"""Whether a move is allowed, also where there are far too many to list."""

import contextlib
import itertools
from collections.abc import Iterator

from grundy.errors import BeyondError, MemoryLimitError, NotPlainError, UnsettledError
from grundy.model.coins import CoinGame
from grundy.model.game import Game
from grundy.model.grids import GridGame
from grundy.model.metering import metered
from grundy.model.options import Coordinates, Gain, Offer, Option, Split, targets
from grundy.runtime.budget import Budget

_SMALL = 3000
_GLANCE = 3e5
"""Steps for listing the moves of a far position, so that a match never seems to hang."""


def is_small(coordinates: Coordinates) -> bool:
    """Whether rules can be trusted to come up with their moves soon."""
    return all(abs(x) <= _SMALL for x in coordinates if type(x) is int)


def _by_prover(game: Game, at: Coordinates, wanted: Option | None, budget: Budget) -> list[Option]:
    """One move that is as wanted, or none. Rules beyond it raise `UnsettledError`."""
    from grundy.laws.moves import options_like
    from grundy.laws.symbolic import SymbolicGame
    from grundy.logic.prover import Prover

    try:
        if all(type(x) is int for x in at):
            symbolic = SymbolicGame.of(game, len(at), 1, False, budget)
            found = options_like(symbolic, Prover(budget, bool(game.signed)), at, wanted)
            return [*itertools.islice(found, 1)]
    except (BeyondError, NotPlainError):
        pass
    raise UnsettledError


def some_options(
    game: Game, at: Coordinates, most: int, budget: Budget
) -> tuple[list[Option], bool]:
    """The first moves, of which there is one unless there are none; and whether those are all."""
    found: list[Option] = []
    if not is_small(at):
        with contextlib.suppress(MemoryLimitError), budget.allowance(_GLANCE):
            for option in itertools.islice(metered(game, at, budget.spend), most + 1):
                found.append(option)
                if len(targets(option)) > _SMALL:
                    return found, False
            return found[:most], len(found) <= most
        budget.check()
        with contextlib.suppress(UnsettledError):
            found = found or _by_prover(game, at, None, budget)
            return found[:most], not found
    found = [*itertools.islice(game.options(at), most + 1)]
    return found[:most], len(found) <= most


def _spellings(game: Game, at: Coordinates, wanted: Option, budget: Budget) -> Iterator[Option]:
    """Options, among which is the wanted one if that is allowed."""
    named = targets(wanted)
    if isinstance(game, GridGame):
        lines = [sorted({cell[axis] for cell in named} - {at[axis]}) for axis in (0, 1)]
        moves = [
            allowed(side, (n,), Split(tuple(zip(coins))), budget) is not None
            for side, n, coins in zip((game.down, game.across), at, lines, strict=True)
        ]
        along = any(moves[axis] and not lines[1 - axis] for axis in (0, 1))
        whole = len(named) + 1 == (len(lines[0]) + 1) * (len(lines[1]) + 1)
        yield from [wanted] * (whole and (all(moves) if game.tartan else along))
    elif isinstance(game, CoinGame) and (turning := game.from_one.turning):
        yield from [wanted] * turning.allows([c + 1 - game.origin for (c,) in (*sorted(named), at)])
    elif game.code and not isinstance(game, CoinGame):
        parts = sorted(heap for (heap,) in named if heap)
        if not isinstance(wanted, Offer) and game.code.allows(at[0], parts):
            yield Split(tuple(zip(parts))) if len(parts) > 1 else (sum(parts),)
    else:
        listed, complete = some_options(game, at, _SMALL, budget)
        yield from listed
        if not complete:
            try:
                yield from _by_prover(game, at, wanted, budget)
            except UnsettledError:
                budget.check()
                yield from game.options(at)


def allowed(game: Game, at: Coordinates, wanted: Option, budget: Budget) -> Option | None:
    """The rules' own spelling of a move, if they have it."""
    named = targets(wanted)
    if any(map(game.fault, named)):
        return None
    coins = isinstance(game, CoinGame | GridGame)
    if coins and (len({at, *named}) <= len(named) or not isinstance(wanted, Split)):
        return None
    key, same = game.option_key(wanted), None
    for option in _spellings(game, at, wanted, budget):
        if budget.due:
            budget.check()
        scored = isinstance(wanted, Gain) and option != wanted
        if (
            targets(option) == named
            and isinstance(option, Offer) == isinstance(wanted, Offer)
            and not scored
        ):
            return game.admit_option(at, option)
        if same is None and game.option_key(option) == key:
            same = game.admit_option(at, option)
            if not game.symmetric:
                break
    return same
