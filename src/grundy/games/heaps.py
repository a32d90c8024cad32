"""Games on one heap."""

from collections.abc import Iterable, Iterator

from grundy.drawings import heaps, squares
from grundy.games._declare import Pair, classic, one_of, take_set
from grundy.model.code import TAKE, Code
from grundy.model.decorator import game
from grundy.model.game import ClosedForm, Game
from grundy.model.options import Coordinates
from grundy.words import digits, series


def _take(before: int, after: int) -> str:
    return f"Take {digits(before - after)} from the heap of {digits(before)}"


def _smaller_heap(value: int, n: int) -> list[tuple[int]]:
    return [(value,)] if value < n else []


@classic(
    closed_form=ClosedForm("a Nim heap's value is its size", lambda n: n, _smaller_heap),
    code=Code((), (TAKE,), 1),
)
@game(describe=_take)
def nim(n: int) -> Iterator[int]:
    """Take any number of tokens from one heap."""
    for take in range(1, n + 1):
        yield n - take


def subtraction(*takes: int | Iterable[int]) -> Game:
    """Take from one heap a number of tokens that is in the set S."""
    allowed = take_set(takes)

    @classic(
        *allowed,
        code=Code(tuple((take, TAKE) for take in allowed)),
        words=f"Take {one_of(allowed)} from one heap.",
    )
    @game(describe=_take)
    def subtraction(n: int) -> Iterator[int]:
        for take in allowed:
            if take > n:
                break
            yield n - take

    return subtraction


@classic(drawing=squares.counting_to(21))
@game(where="said <= 21", describe=lambda said, to: f"Say {series(range(said + 1, to + 1))}")
def twenty_one(said: int) -> Iterator[int]:
    """Count up from the last number said, by one or two numbers. Whoever says 21 wins."""
    for step in (1, 2):
        if said + step <= 21:
            yield said + step


class _FreshHeap(Game):
    def complete(self, coordinates: Coordinates) -> Coordinates:
        if len(coordinates) == 1:
            return coordinates[0], max(coordinates[0] - 1, 0)
        return coordinates


@classic(drawing=heaps.limited)
@lambda rules: _FreshHeap(rules, describe=lambda before, after: _take(before[0], after[0]))
def fibonacci_nim(n: int, limit: int) -> Iterator[Pair]:
    """Take from 1 to `limit` tokens; the next limit is twice what was taken.

    With no limit given, the first move may take all but one.
    """
    for take in range(1, min(n, limit) + 1):
        yield n - take, 2 * take
