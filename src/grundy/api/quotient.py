"""What replaces the nim-sum under misère play?"""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from grundy.certificates.quotient import Listing, QuotientProof
from grundy.certificates.theorem import Theorem
from grundy.engines.arrays import Array
from grundy.errors import InputError, MemoryLimitError, TimeLimitError
from grundy.misere.builder import Builder
from grundy.misere.forest import Forest, OfferError
from grundy.misere.heaps import THEOREM, Run, heaps_needed, may_repeat
from grundy.misere.joint import Joint
from grundy.misere.monoid import Monoid
from grundy.model.boards import BoardGame
from grundy.model.convention import require_impartial
from grundy.model.game import Game, Part, Piece, Position
from grundy.model.options import Coordinates, targets
from grundy.planning.codes import Recognised, code_in_sums
from grundy.planning.period_results import HOPELESS_STEPS, NO_THEOREM
from grundy.planning.promises import require_symmetry
from grundy.results.quotient import Quotient
from grundy.runtime.budget import Budget, Progress
from grundy.words import figure, show

MAX_HEAP = 10**6
"""Each heap takes a pass over its splits, so more would take hours."""
_METHOD = "a monoid that is verified for all sums"


def quotient(
    game: Game | Position,
    *,
    to: int | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Quotient:
    """The misère quotient of a one-heap game, or of a position's parts and all that they lead to.

    At a limit, a heap game gives the last partial quotient that was verified, and `notes` says so.

    Args:
        game: a game with one coordinate, or a position.
        to: the largest heap. By default, the work goes on until the whole game is proved.

    The other arguments are as for `solve`.
    """
    if not isinstance(game, Game | Position):
        raise InputError(f"quotient takes a game or a position, not {show(game)}.")
    require_heap(to)
    budget = Budget(time_limit, memory_limit, progress)
    parts = game.parts if isinstance(game, Position) else game.root and (game.part(game.root),)
    for summand in [game] if isinstance(game, Game) else [part.game for part in game.parts]:
        require_impartial(summand, "A quotient")
        if summand.offers:
            raise OfferError(summand)
    if parts:
        if to is not None:
            raise InputError("--to is for a game of one heap, with no positions given.")
        with budget:
            require_symmetry(((part.game, part.coordinates) for part in parts), budget)
            result = _of_positions(parts, budget, isinstance(game, Game))
            return replace(result, notes=tuple(budget.notes))
    assert isinstance(game, Game)
    if not _is_of_heaps(game):
        raise InputError(
            f"{game!r} is not a game of one heap. Give positions after it, for the quotient of "
            "those and all that they lead to."
        )
    return _of_heaps(game, to, budget, budget.patience(HOPELESS_STEPS))


def require_heap(to: int | None) -> None:
    if to is not None and (type(to) is not int or not 0 <= to <= MAX_HEAP):
        raise InputError(f"The last heap is from 0 to {MAX_HEAP:,}, not {show(to, 40)}.")


def _is_of_heaps(game: Game) -> bool:
    numbers = game.signature.bare and game.signature.kind(0) is not str
    return numbers and not isinstance(game, BoardGame) and type(game.part((1,))) is Part


def _result(certificate: Theorem, to_heap: int | None) -> Quotient:
    assert isinstance(certificate.proof, QuotientProof)
    monoid, cycle = certificate.proof.monoid, certificate.proof.cycle
    lost = tuple(monoid.name(x) for x in range(monoid.order) if monoid.lost(x))
    return Quotient(
        "proved",
        bool(cycle),
        to_heap,
        monoid.order,
        len(lost),
        tuple(monoid.presentation.generators),
        tuple(f"{left} = {right}" for left, right in monoid.presentation.relations()),
        lost,
        {},
        cycle.period if cycle else None,
        cycle.preperiod if cycle else None,
        _METHOD + f", and {THEOREM}" * bool(cycle),
        _theorem=certificate,
    )


def _of_heaps(game: Game, to: int | None, budget: Budget, patience: float) -> Quotient:
    work, notes = None, list[str]()
    try:
        with budget:
            found = code_in_sums(game, budget, None)
            heaps = work = _Coded(game, found, budget) if found else _Trees(game, budget)
            steps, done = math.inf if to is not None or heaps.may_repeat else patience, False
            with budget.allowance(steps):
                done = heaps.run(MAX_HEAP if to is None else to)
            if not done:
                raise TimeLimitError(NO_THEOREM)
    except (TimeLimitError, MemoryLimitError) as error:
        if work is None or work.last < 0:
            raise
        notes.append(f"The work stopped at heap {figure(work.last + 1)}. {error}")
    result = work.result(to)
    if to is None and not (result.complete or notes):
        notes.append(f"The work stopped at the limit of {MAX_HEAP:,} heaps.")
    return replace(result, notes=() if result.complete else tuple(notes))


class _Coded:
    def __init__(self, game: Game, found: Recognised, budget: Budget) -> None:
        self._game, self._found, self._code = game, found, found.reading.code
        self._builder, self.may_repeat = Builder(budget), may_repeat(self._code)
        self._run = Run(self._code, self._builder, budget)

    @property
    def last(self) -> int:
        return len(self._builder.values) - 1

    def run(self, last: int) -> bool:
        self._run.extend(last)
        return True

    def result(self, to: int | None) -> Quotient:
        monoid, values, cycle = self._builder.monoid, self._builder.values, self._run.cycle
        if cycle:
            values = values[: heaps_needed(self._code, cycle)]
        last = to if cycle and to is not None else len(values) - 1
        proof = QuotientProof(monoid, values, self._code, cycle)
        shown = self._run.sequence().window(0, last + 1) if cycle else values
        words = [*enumerate(map(monoid.name, shown.tolist()))][self._found.reading.least :]
        result = _result(Theorem(self._game.name, self._found.spec, proof), last)
        return replace(result, pretension=dict(words))


class _Reached(NamedTuple):
    """What was verified at some point."""

    monoid: Monoid
    values: Array
    """By the builder's numbers."""
    counts: Mapping[Game, int]
    """How many of each game's positions in the forest it covers."""


class _Listed:
    """Positions by the rules themselves."""

    def __init__(self, budget: Budget) -> None:
        self._forest, self._budget = (forest := Forest(budget)), budget
        self._joint = Joint(forest, budget)
        self._reached = _Reached(self._joint.builder.monoid, np.zeros(1, int), {})

    def add(self, game: Game, position: Coordinates) -> None:
        self._forest.add(game, position)
        known, counts = self._forest.positions[game], self._reached.counts
        new = itertools.islice(reversed(known.values()), len(known) - counts.get(game, 0))
        self._joint.cover(new, {})
        builder = self._joint.builder
        self._reached = _Reached(builder.monoid, builder.values, {**counts, game: len(known)})

    @property
    def monoid(self) -> Monoid:
        return self._reached.monoid

    def _positions(self) -> Iterator[Piece]:
        for game, count in self._reached.counts.items():
            yield from ((game, at) for at in itertools.islice(self._forest.positions[game], count))

    def value(self, game: Game, position: Coordinates) -> int:
        monoid, values, _ = self._reached
        product = 0
        for node in self._forest.find(game, position) or ():
            product = monoid.times(product, values[self._joint.numbers[node]])
        return product

    def words(self) -> dict[Position, str]:
        """The largest come first."""
        name = self._reached.monoid.name
        pieces = reversed([*self._positions()])
        return {Position((game.part(at),)): name(self.value(game, at)) for game, at in pieces}

    def result(self, name: str, to_heap: int | None) -> Quotient:
        pieces = [*self._positions()]
        values = np.array([0, *itertools.starmap(self.value, pieces)])
        proof = QuotientProof(self._reached.monoid, values, lambda: self._listing(pieces))
        return _result(Theorem(name, None, proof), to_heap)

    def _listing(self, pieces: list[Piece]) -> Listing:
        numbers, key = {piece: n for n, piece in enumerate(pieces, 1)}, self._forest.key

        def options(game: Game, at: Coordinates) -> tuple[tuple[int, ...], ...]:
            sums = ([numbers[game, key(game, t)] for t in targets(o)] for o in game.options(at))
            return tuple(dict.fromkeys(tuple(sorted(nodes)) for nodes in sums))

        return tuple((str(game.part(at)), options(game, at)) for game, at in pieces)


class _Trees:
    """The heaps of a game that has no code."""

    may_repeat = False

    def __init__(self, game: Game, budget: Budget) -> None:
        self._game, self._budget, self._listed, self.last = game, budget, _Listed(budget), -1

    def run(self, last: int) -> bool:
        for heap in range(self.last + 1, last + 1):
            self._budget.report("Misère quotient", heap, None, "heap")
            self._budget.spend(1)
            if not self._game.fault((heap,)):
                self._listed.add(self._game, (heap,))
            self.last = heap
        return True

    def result(self, to: int | None) -> Quotient:
        game, result = self._game, self._listed.result(self._game.name, self.last)
        name = self._listed.monoid.name
        heaps = (heap for heap in range(self.last + 1) if not game.fault((heap,)))
        return replace(result, pretension={n: name(self._listed.value(game, (n,))) for n in heaps})


def _of_positions(parts: Sequence[Part], budget: Budget, complete: bool) -> Quotient:
    listed, wholes = _Listed(budget), [*dict.fromkeys(part.whole() for part in parts)]
    for part in wholes:
        listed.add(part.game, part.coordinates)
    name = " + ".join(dict.fromkeys(part.game.name for part in parts))
    asked = {
        Position((part,)): listed.monoid.name(listed.value(whole.game, whole.coordinates))
        for part in parts
        for whole in [part.whole()]
    }
    below = {} if any(part != part.whole() for part in parts) else listed.words()
    return replace(listed.result(name, None), complete=complete, pretension=asked | below)
