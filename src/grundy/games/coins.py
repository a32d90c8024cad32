"""Coin-turning games. Coins count from 1, and the rightmost coin turned goes to tails."""

from collections.abc import Iterable, Iterator

from grundy.games._declare import classic, take_set
from grundy.model.coins import CoinGame
from grundy.model.game import ClosedForm
from grundy.model.options import Split

Coins = tuple[int, ...]


def _turtle_of_value(value: int, n: int) -> Iterator[Split]:
    if value < n:
        yield Split(((value,),) if value else ())


def _twin_of_value(value: int, n: int) -> Iterator[Split]:
    if value < n - 1:
        yield Split(((value + 1,),))


@classic(closed_form=ClosedForm("a head at n is a Nim heap of n", lambda n: n, _turtle_of_value))
@CoinGame
def turning_turtles(n: int) -> Iterator[Coins]:
    """In a row of coins, turn a head to tails and, if you like, turn any one coin to its left."""
    yield ()
    for coin in range(1, n):
        yield (coin,)


@classic(
    closed_form=ClosedForm("a head at n is a Nim heap of n - 1", lambda n: n - 1, _twin_of_value)
)
@CoinGame
def twins(n: int) -> Iterator[Coins]:
    """In a row of coins, turn a head to tails, and turn one coin to its left."""
    for coin in range(1, n):
        yield (coin,)


def subtraction_coins(*distances: int | Iterable[int]) -> CoinGame:
    """In a row of coins, turn a head to tails, and turn the coin that is s places to its left.

    The distance s is in the set S. Where it leads to place 0, no second coin is turned.
    """
    allowed = take_set(distances)

    @classic(*allowed)
    @CoinGame
    def subtraction_coins(n: int) -> Iterator[Coins]:
        for distance in allowed:
            if distance < n:
                yield (n - distance,)
            elif distance == n:
                yield ()

    return subtraction_coins
