"""The games of a question that get solvers of their own, and the checkpoint that one may keep.

For a small question, this imports nothing heavy.
"""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, cast

from grundy.engines.box import Box
from grundy.engines.checkpoint import Place, path_of
from grundy.engines.judge import Judge, Specialist
from grundy.errors import GrundyError, InputError, TimeLimitError
from grundy.model.boards import Rectangles
from grundy.model.budget import Budget
from grundy.model.code import Code
from grundy.model.coins import CoinGame, Row
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.model.grids import GridGame
from grundy.model.options import Coordinates
from grundy.model.position import Part
from grundy.model.storage import locked
from grundy.model.turning import Spanned

if TYPE_CHECKING:
    from grundy.engines.boards.own import OwnSolver
    from grundy.engines.heaps.sequence import NimSequence
    from grundy.laws.arena import Arena
    from grundy.laws.proof import Checked
    from grundy.laws.subject import Subject
    from grundy.periods.solver import HeapSolver
    from grundy.structure.codes import Reading

SEARCH_SECONDS = 60.0
_DECLARED_WORK, _RECOGNISED_WORK = 20_000, 200_000
"""The moves that a search by definition may try, in the time that this route takes to start."""
_SMALL = 120
_LARGEST_TAKE = 10**7
"""Beyond this, a law is quicker than a window."""
_LONG_RANGE = 10**6
_GUESS_SECONDS, _PROOF_SECONDS = 1.0, 10.0


class Recognised(NamedTuple):
    """A game's code, with the proof that its rules amount to it unless the game declares it."""

    reading: Reading
    arena: Arena | None = None
    steps: tuple[Checked, ...] = ()

    @property
    def subject(self) -> Subject | None:
        return self.arena.subject if self.arena else None


def _guess(game: Game, budget: Budget) -> Reading | None:
    from grundy.rules import NotPlainError, integers, read_game
    from grundy.structure.codes import Reading, guess_code

    if game.code:
        coins = isinstance(game, CoinGame)
        return Reading(game.code, int(coins), coins=coins)
    if not game.signature.bare or game.signed or game.offers or isinstance(game, CoinGame):
        return None
    with contextlib.suppress(NotPlainError, GrundyError), budget.portion(_GUESS_SECONDS) as part:
        return guess_code(read_game(game, integers(1)), int(bool(game.fault((0,)))), part)
    budget.check()
    return None


def _proved(game: Game, guess: Reading, misere: bool, budget: Budget) -> Recognised | None:
    if game.code:
        return Recognised(guess)
    if (key := (Recognised, game, misere)) not in budget.memos:
        budget.memos[key] = _recognised(game, guess, misere, budget)
    return cast(Recognised | None, budget.memos[key])


def _recognised(game: Game, guess: Reading, misere: bool, budget: Budget) -> Recognised | None:
    from grundy.laws.arena import Arena
    from grundy.laws.recognition import recognise
    from grundy.logic.prover import Prover
    from grundy.logic.term import BeyondError
    from grundy.rules import NotPlainError

    failures = (BeyondError, NotPlainError, RecursionError, TimeLimitError)
    with contextlib.suppress(*failures), budget.portion(_PROOF_SECONDS) as part:
        arena = Arena.of(game, 1, 1, misere, part)
        if found := recognise(arena, Prover(part, False, _PROOF_SECONDS / 3), guess):
            return Recognised(found[0], arena, found[1])
    budget.check()
    return None


def _heaps_in(game: Game, coordinates: Coordinates) -> Iterator[tuple[Game, int]]:
    """A coin game may rest on others, which are asked about these coins."""
    if isinstance(game, GridGame):
        for own, coin in zip((game.down, game.across), coordinates, strict=True):
            yield from _heaps_in(own, (coin,)) if game.tartan else ()
    elif isinstance(game, CoinGame):
        yield from [(game.from_one, coordinates[0] + 1 - game.origin)] * bool(game.from_one.code)
    elif game.signature.bare and not game.engine and type(coordinates[0]) is int:
        yield game, coordinates[0]


def asked_heaps(parts: Iterable[Part]) -> Iterator[tuple[Game, int]]:
    for part in parts:
        for component in part.components()[-1:] if isinstance(part, Row) else part.components():
            yield from _heaps_in(part.game, component)


def _is_large(code: Code, heap: int, work: int) -> bool:
    if isinstance(code, Spanned):
        return heap > _SMALL
    most = work // max(heap, 1)
    return not most or next(itertools.islice(code.moves(heap), most, None), None) is not None


def _code(
    game: Game, budget: Budget, heap: int | None, misere: bool, wanted: Callable[[Reading], bool]
) -> Recognised | None:
    """None too if a search would be quicker than a proof of the code, up to this heap."""
    top = None if game.code else heap
    if (top is not None and top < _SMALL) or not (guess := _guess(game, budget)):
        return None
    if not wanted(guess) or (top is not None and not _is_large(guess.code, top, _RECOGNISED_WORK)):
        return None
    return _proved(game, guess, misere, budget)


def code_in_sums(game: Game, budget: Budget, heap: int | None) -> Recognised | None:
    """For misère play."""
    return _code(game, budget, heap, True, lambda guess: not guess.coins)


class Heaps:
    """Those of one question. Leaving the `with` block saves the checkpoint.

    It goes outside the budget's block, so that no limit cuts that short.
    """

    def __init__(self, play: Play, checkpoint: Place = None) -> None:
        self._play, self._path = play, checkpoint
        self._saved: NimSequence | OwnSolver | None = None
        self._own: dict[Game, OwnSolver] = {}
        self._sequences: dict[Code, NimSequence] = {}
        self._lock = contextlib.ExitStack()

    def __enter__(self) -> Heaps:
        if self._path is not None:
            self._lock.enter_context(locked(path_of(self._path), "run"))
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: object) -> None:
        with self._lock:
            if self._saved:
                self._saved.save()
        for failure in self.warnings() if error else ():
            assert error
            error.add_note(failure)

    @property
    def resumable(self) -> bool:
        return self._path is not None

    def warnings(self) -> Iterator[str]:
        if self._saved and self._saved.checkpoint and self._saved.checkpoint.failure:
            yield self._saved.checkpoint.failure

    def own(self, games: Iterable[Game], budget: Budget) -> dict[Game, OwnSolver]:
        """Each game's engine, or for a user's rules the pruned search."""
        for game in (games := dict.fromkeys(games)):
            if game in self._own:
                continue
            if game.engine:
                solver = game.engine(budget, self._path)
            else:
                from grundy.engines.search.solver import SearchSolver
                from grundy.engines.search.written import Written

                solver = SearchSolver(game, Written(game, budget), budget, self._path)
            if solver.checkpoint:
                self._keep(solver)
            self._own[game] = solver
        return {game: self._own[game] for game in games}

    def specialists(
        self, parts: Iterable[Part], heaps: Iterable[tuple[Game, int]], budget: Budget
    ) -> dict[Game, Specialist]:
        own = self.own((part.game for part in parts if part.game.engine), budget)
        return {**own, **self.solvers(heaps, budget)}

    def _keep(self, solver: NimSequence | OwnSolver) -> None:
        if self._saved:
            raise InputError("A checkpoint holds one game, and this sum has several.")
        self._saved = solver

    def code_of(
        self,
        game: Game,
        budget: Budget,
        heap: int | None = None,
        wanted: Callable[[Code], bool] = lambda _: True,
    ) -> Recognised | None:
        """None too if the search by definition would be quicker, up to this heap."""
        heap = None if self._path is not None else heap
        small = heap is not None and game.code and not _is_large(game.code, heap, _DECLARED_WORK)
        misere = self._play is Play.MISERE

        def serves(guess: Reading) -> bool:
            sums = guess.coins or guess.code.most_parts > 1
            return wanted(guess.code) and not (misere and sums)

        if small or self._play is Play.OFFERS:
            return None
        return _code(game, budget, heap, misere, serves)

    def sequence(self, code: Code, budget: Budget) -> NimSequence:
        from grundy.engines.heaps.checkpoint import Checkpoint
        from grundy.engines.heaps.sequence import NimSequence

        misere = self._play is Play.MISERE
        if self._path is None:
            return NimSequence(code, budget, misere)
        if code not in self._sequences:
            kept = NimSequence(code, budget, misere, Checkpoint(self._path, code, misere))
            self._keep(self._sequences.setdefault(code, kept))
        return self._sequences[code]

    def judge(self, box: Box, budget: Budget, keep: bool) -> Judge:
        """For a box. A closed form is as good as a period, except at counting a long range."""
        game, top = box.games[0], max(span[-1] for span in box.ranges)
        if isinstance(game, Rectangles):
            own = self.own([game.game] * (self._play is Play.VALUES), budget)
            self.require_use()
            return Judge(self._play, budget, heaps=own)
        filtered = bool(box.filters or box.summand)
        formula = game.closed_form and self._play is Play.VALUES
        plain = formula and (keep or filtered or len(box.games) > 1 or box.volume <= _LONG_RANGE)
        corner = tuple(span[-1] for span in box.ranges) if isinstance(game, GridGame) else (top,)
        asked = [] if plain else [*_heaps_in(game, corner)] * len(box.games)
        return Judge(self._play, budget, heaps=self.solvers(asked, budget, filtered))

    def require_use(self) -> None:
        if self._path is not None and not self._saved:
            raise InputError(
                "A checkpoint is for the nim-values of a take-and-break game, such as 0.6, or of "
                "a board that is searched; or under misère play for one heap that is never split."
            )

    def solvers(
        self, heaps: Iterable[tuple[Game, int]], budget: Budget, filtered: bool = False
    ) -> dict[Game, HeapSolver]:
        """For the heaps asked about. The compiled engine is quicker at `filtered` boxes."""
        heaps, solvers = list(heaps), {}
        misere, needed = self._play is Play.MISERE, self._path is not None

        def wanted(code: Code) -> bool:
            if code.most_parts > 1 or code.endless or isinstance(code, Spanned):
                return not misere
            return needed or not (filtered or min(code.largest_take, heap) > _LARGEST_TAKE)

        for game, heap in dict(sorted(heaps, key=lambda pair: pair[1])).items():
            if not (misere and len(heaps) > 1) and (
                found := self.code_of(game, budget, heap, wanted)
            ):
                from grundy.periods.solver import HeapSolver

                left, sequence = budget.seconds_left(), self.sequence(found.reading.code, budget)
                solvers[game] = HeapSolver(
                    found.reading, sequence, SEARCH_SECONDS if left == math.inf else left
                )
        self.require_use()
        return solvers
