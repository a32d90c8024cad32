"""The take-and-break codes of a question's games. A small question imports nothing heavy."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple, cast

from grundy.errors import GrundyError
from grundy.model.code import Code
from grundy.model.coins import CoinGame
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.model.grids import GridGame
from grundy.model.options import Coordinates
from grundy.model.turning import Spanned
from grundy.planning.context import Context
from grundy.runtime.budget import Budget

if TYPE_CHECKING:
    from grundy.engines.heaps.sequence import NimSequence
    from grundy.laws.proof import Checked
    from grundy.laws.spec import GameSpec
    from grundy.laws.symbolic import SymbolicGame
    from grundy.periods.oracle import HeapOracle
    from grundy.structure.codes import Reading

_DECLARED_WORK, _RECOGNISED_WORK = 20_000, 200_000
"""The moves that a search by definition may try, in the time that a nim-sequence takes to start."""
_SMALL = 120
"""Below this heap, even the search of a game that splits is quick."""
_LARGEST_TAKE = 10**7
"""Beyond this, a law is quicker than a window."""
_GUESS_STEPS, _PROOF_STEPS = 1e6, 1e7
"""For reading a code from a few heaps, and for proving it. Most take a twentieth of that."""


class Recognised(NamedTuple):
    """A game's code, with the proof that its rules amount to it unless the game declares it."""

    reading: Reading
    symbolic: SymbolicGame | None = None
    steps: tuple[Checked, ...] = ()

    @property
    def spec(self) -> GameSpec | None:
        return self.symbolic.spec if self.symbolic else None


def _guess(game: Game, budget: Budget) -> Reading | None:
    from grundy.rules import integers, read_game
    from grundy.structure.codes import Reading, guess_code

    if game.code:
        coins = isinstance(game, CoinGame)
        return Reading(game.code, int(coins), coins=coins)
    if not game.signature.bare or game.signed or game.offers or isinstance(game, CoinGame):
        return None
    with budget.trying(_GUESS_STEPS, GrundyError):
        return guess_code(read_game(game, integers(1)), int(bool(game.fault((0,)))), budget)
    return None


def _proved(game: Game, guess: Reading, misere: bool, budget: Budget) -> Recognised | None:
    if game.code:
        return Recognised(guess)
    if (key := (Recognised, game, misere)) not in budget.memos:
        budget.memos[key] = _recognised(game, guess, misere, budget)
    return cast(Recognised | None, budget.memos[key])


def _recognised(game: Game, guess: Reading, misere: bool, budget: Budget) -> Recognised | None:
    from grundy.laws.recognition import recognise
    from grundy.laws.symbolic import SymbolicGame
    from grundy.logic.prover import Prover

    with budget.trying(_PROOF_STEPS):
        symbolic = SymbolicGame.of(game, 1, 1, misere, budget)
        if found := recognise(symbolic, Prover(budget, False, _PROOF_STEPS / 3), guess):
            return Recognised(found[0], symbolic, found[1])
    return None


def heaps_in(game: Game, coordinates: Coordinates) -> Iterator[tuple[Game, int]]:
    """A coin game may rest on others, which are asked about these coins."""
    if isinstance(game, GridGame):
        for row, coin in zip((game.down, game.across), coordinates, strict=True):
            yield from heaps_in(row, (coin,)) if game.tartan else ()
    elif isinstance(game, CoinGame):
        yield from [(game.from_one, coordinates[0] + 1 - game.origin)] * bool(game.from_one.code)
    elif game.signature.bare and not game.engine and type(coordinates[0]) is int:
        yield game, coordinates[0]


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


class Codes:
    """The nim-sequences of one question."""

    def __init__(self, context: Context) -> None:
        self._play, self._budget, self._saved = context.play, context.budget, context.saved
        self._sequences: dict[Code, NimSequence] = {}
        self.oracles: dict[Game, HeapOracle] = {}

    def code_of(
        self, game: Game, heap: int | None = None, wanted: Callable[[Code], bool] = lambda _: True
    ) -> Recognised | None:
        """None too if the search by definition would be quicker, up to this heap."""
        heap = None if self._saved.resumable else heap
        small = heap is not None and game.code and not _is_large(game.code, heap, _DECLARED_WORK)
        misere = self._play is Play.MISERE

        def serves(guess: Reading) -> bool:
            sums = guess.coins or guess.code.most_parts > 1
            return wanted(guess.code) and not (misere and sums)

        if small or self._play is Play.OUTCOMES:
            return None
        return _code(game, self._budget, heap, misere, serves)

    def sequence(self, code: Code) -> NimSequence:
        from grundy.engines.heaps.checkpoint import Checkpoint
        from grundy.engines.heaps.sequence import NimSequence

        if code not in self._sequences:
            misere, path = self._play is Play.MISERE, self._saved.path
            checkpoint = None if path is None else Checkpoint(path, code, misere)
            sequence = NimSequence(code, self._budget, misere, checkpoint)
            if checkpoint:
                self._saved.keep(sequence)
            self._sequences[code] = sequence
        return self._sequences[code]

    def oracle(self, game: Game, heap: int, filtered: bool = False) -> HeapOracle | None:
        """For the heaps up to this one. The compiled engine is quicker at `filtered` boxes."""

        def wanted(code: Code) -> bool:
            if code.most_parts > 1 or code.endless or isinstance(code, Spanned):
                return self._play is not Play.MISERE
            wide = min(code.largest_take, heap) > _LARGEST_TAKE
            return self._saved.resumable or not (filtered or wide)

        if game not in self.oracles and (found := self.code_of(game, heap, wanted)):
            from grundy.periods.oracle import HeapOracle

            self.oracles[game] = HeapOracle(found.reading, self.sequence(found.reading.code))
        return self.oracles.get(game)
