"""Coin-turning games. Coins count from 1, and the rightmost coin turned goes to tails."""

from collections.abc import Iterable, Iterator
from weakref import WeakValueDictionary

from grundy.errors import InputError
from grundy.games._declare import classic, one_of, take_set
from grundy.model.code import TAKE, Code
from grundy.model.coins import MAX_TURNED, CoinGame
from grundy.model.game import ClosedForm, Game
from grundy.model.grids import GridGame
from grundy.model.options import Split
from grundy.model.turning import Coins, Spanned, Turning, parse_turning
from grundy.words import show

_WIDEST = 60
"""Within this span values fit a table's cells, as they do if the number of coins is small."""


def _turtle_of_value(value: int, n: int) -> list[Split]:
    return [Split(((value,),) if value else ())] if value < n else []


def _twin_of_value(value: int, n: int) -> list[Split]:
    return [Split(((value + 1,),))] if value < n - 1 else []


def _odious(n: int) -> int:
    return 2 * n - 1 - (n - 1).bit_count() % 2


def _mock_turtles_of_value(value: int, n: int) -> Iterator[Split]:
    """One coin has an odious value, and two have an evil one. Either way, all but the last bit
    of it come from the places, counted from 0."""
    places = value >> 1
    if not value or value.bit_count() % 2:
        yield from [Split(((places + 1,),) if value else ())] * (not value or places < n - 1)
        return
    top = 1 << (places.bit_length() - 1)
    for start in range(top, n - 1, 2 * top):
        for right in range(start, min(start + top, n - 1)):
            yield Split((((right ^ places) + 1,), (right + 1,)))


def _ruler_of_value(value: int, n: int) -> list[Split | None]:
    """The values of the first m coins add up to the Gray code of m."""
    kept, shift = value ^ (n - 1) ^ (n - 1) >> 1, 1
    while kept >> shift:
        kept, shift = kept ^ kept >> shift, 2 * shift
    if kept >= n:
        return []
    return [Split(tuple(zip(range(kept + 1, n)))) if n - kept <= MAX_TURNED else None]


_CLOSED_FORMS = {
    "1-2": ClosedForm("a head at n is a Nim heap of n", lambda n: n, _turtle_of_value),
    "2": ClosedForm("a head at n is a Nim heap of n - 1", lambda n: n - 1, _twin_of_value),
    "1-3": ClosedForm("a head at n has the nth odious number", _odious, _mock_turtles_of_value),
    "1+C": ClosedForm("a head at n has the lowest set bit of n", lambda n: n & -n, _ruler_of_value),
}
_members: WeakValueDictionary[Turning, CoinGame] = WeakValueDictionary()


def _member(game: CoinGame, code: str) -> CoinGame:
    game.name, game.turning = game.name.replace("_", "-"), (turning := parse_turning(code))
    game.closed_form = _CLOSED_FORMS.get(str(turning))
    narrow = all(
        e.spacing == "C" or (e.span or 1) <= _WIDEST or 0 < e.most < 8 for e in turning.elements
    )
    game.code = Spanned(turning=turning) if turning.span and narrow else None
    return _members.setdefault(turning, game)


def _named(name: str, code: str, rules: str) -> CoinGame:
    turning = parse_turning(code)

    def others(n: int) -> Iterator[Coins]:
        yield from turning.patterns(n)

    others.__name__ = others.__qualname__ = name
    others.__doc__ = f"In a row of coins, turn a head to tails, and {rules}."
    return _member(CoinGame(others), code)


def coins(code: str) -> CoinGame:
    """In a row of coins, turn a set that CODE allows, whose rightmost goes from heads to tails.

    CODE is a count (3, 1-3 or 3+), then any of C (consecutive), C(n) (within a span of n), E
    (equally spaced), S (symmetric) and F (with the first coin). Commas join alternatives.
    """
    if not isinstance(code, str):
        raise InputError(f'A turning code is text, such as "1-3", not {show(code)}.')
    return _named(f"coins:{parse_turning(code)}", code, f"others as the code {code} allows")


@lambda others: _member(CoinGame(others), "1-2")
def turning_turtles(n: int) -> Iterator[Coins]:
    """In a row of coins, turn a head to tails and, if you like, turn any one coin to its left."""
    yield ()
    for coin in range(1, n):
        yield (coin,)


@lambda others: _member(CoinGame(others), "2")
def twins(n: int) -> Iterator[Coins]:
    """In a row of coins, turn a head to tails, and turn one coin to its left."""
    for coin in range(1, n):
        yield (coin,)


@lambda others: _member(CoinGame(others), "1-3")
def mock_turtles(n: int) -> Iterator[Coins]:
    """In a row of coins, turn a head to tails, and up to two coins to its left."""
    yield ()
    for right in range(1, n):
        yield (right,)
        for left in range(1, right):
            yield left, right


moebius = _named("moebius", "1-5", "up to four coins to its left")
mogul = _named("mogul", "1-7", "up to six coins to its left")
moidores = _named("moidores", "1-9", "up to eight coins to its left")
motley = _named("motley", "1+", "any coins to its left")
triplets = _named("triplets", "3", "exactly two coins to its left")
ruler = _named("ruler", "1+C", "any run of coins that ends there")
mock_turtle_fives = _named("mock_turtle_fives", "1-3C(5)", "up to two of the four coins before it")
triplet_fives = _named("triplet_fives", "3C(5)", "exactly two of the four coins before it")
ruler_fives = _named("ruler_fives", "1-5C", "a run of up to four coins just before it")
turnips = _named("turnips", "3E", "two coins to its left, all three equally spaced")
grunt = _named("grunt", "4FS", "the first coin and two more, all four symmetric")
sym = _named("sym", "1+S", "any coins to its left that make a symmetric set with it")
sympler = _named("sympler", "1+FS", "coins that make a symmetric set with it and the first")


def subtraction_coins(*distances: int | Iterable[int]) -> CoinGame:
    """In a row of coins, turn a head to tails, and turn the coin that is s places to its left.

    The distance s is in the set S. Where it leads to place 0, no second coin is turned.
    """
    allowed = take_set(distances)

    @classic(
        *allowed,
        code=Code(tuple((distance, TAKE) for distance in allowed)),
        words="In a row of coins, turn a head to tails, and turn the coin that is "
        f"{one_of(allowed)} places to its left. Where that leads to place 0, no second coin "
        "is turned.",
    )
    @CoinGame
    def subtraction_coins(n: int) -> Iterator[Coins]:
        for distance in allowed:
            if distance < n:
                yield (n - distance,)
            elif distance == n:
                yield ()

    return subtraction_coins


_products: WeakValueDictionary[tuple[Game, Game, bool], GridGame] = WeakValueDictionary()


def _product(down: Game, across: Game, tartan: bool) -> GridGame:
    if not (isinstance(down, CoinGame) and isinstance(across, CoinGame)):
        other = across if isinstance(down, CoinGame) else down
        raise InputError(f"A product is of two games on rows of coins, and {other!r} is not one.")
    if down.origin != across.origin:
        raise InputError("In a product, both games count from 0 or both from 1.")
    return _products.setdefault((down, across, tartan), GridGame(down, across, tartan))


def tartan(down: Game, across: Game) -> GridGame:
    """In a grid of coins, turn those where the rows of a move of A cross the columns of one of B.

    The last coin, at the bottom right, goes from heads to tails.
    """
    return _product(down, across, True)


def acrostic(down: Game, across: Game) -> GridGame:
    """In a grid of coins, make a move of A within one column, or a move of B within one row."""
    return _product(down, across, False)


def _square(name: str, game: CoinGame, rules: str) -> GridGame:
    grid = tartan(game, game)
    grid.name, grid._qualified_name, grid.__module__ = name.replace("_", "-"), name, __name__
    grid.__doc__ = f"In a grid of coins, turn {rules}, whose bottom right goes from heads to tails."
    return grid


turning_corners = _square("turning_corners", twins, "the four corners of a rectangle")
rugs = _square("rugs", ruler, "a whole rectangle")


def from_zero(game: Game) -> Game:
    """A coin-turning game with its coins, rows and columns counted from 0."""
    if not isinstance(game, CoinGame | GridGame):
        raise InputError(f"Counting from 0 is for coin-turning games, and {game!r} is not one.")
    return game.from_zero if game.origin else game
