"""Games on several piles that are not sums of their piles."""

from collections.abc import Iterable, Iterator
from itertools import combinations, product

from grundy.drawings import heaps
from grundy.engines.box import points
from grundy.games._declare import Pair, Piles, classic, positive
from grundy.model.decorator import game
from grundy.model.game import ClosedForm, Game, Rules
from grundy.nimbers import nim_sum
from grundy.words import digits, series, show


def _take(before: Piles, after: Piles) -> str:
    pairs = zip(before, after, strict=True)
    takes = [f"{digits(a - b)} from the pile of {digits(a)}" for a, b in pairs if a != b]
    return f"Take {series(takes)}, leaving {show(after)}"


@classic(drawing=heaps.piles)
@game(symmetric=True, describe=_take)
def same_nim(*piles: int) -> Iterator[Piles]:
    """Take any number from one pile, so that afterwards some two piles are equal.

    Two empty piles count as equal.
    """
    for i, pile in enumerate(piles):
        for left in range(pile):
            after = (*piles[:i], left, *piles[i + 1 :])
            if len(set(after)) < len(after):
                yield after


@classic(drawing=heaps.piles)
@game(describe=_take)
def wythoff(m: int, n: int) -> Iterator[Pair]:
    """Take any number from one of two piles, or the same number from both."""
    for take in range(1, m + 1):
        yield m - take, n
    for take in range(1, n + 1):
        yield m, n - take
    for take in range(1, min(m, n) + 1):
        yield m - take, n - take


@classic(drawing=heaps.piles)
@game(describe=_take)
def euclid(a: int, b: int) -> Iterator[Pair]:
    """Take a multiple of the smaller pile from the larger one. Whoever empties a pile wins."""
    if a > 0 and b > 0:
        for times in range(1, a // b + 1):
            yield a - times * b, b
        for times in range(1, b // a + 1):
            yield a, b - times * a


class _Moore(Game):
    """Its rules use `product`, which the reader knows, but which would first list a huge range."""

    def __init__(self, rules: Rules, k: int) -> None:
        super().__init__(rules, symmetric=True, describe=_take)
        self._k = k

    def _moves(self, position: Piles, paired: bool = False) -> Iterable[Piles]:
        return self._lazily(position) if max(position, default=0) > 10**5 else self.rules(*position)

    def _lazily(self, piles: Piles) -> Iterator[Piles]:
        for count in range(1, min(self._k, len(piles)) + 1):
            for chosen in combinations(range(len(piles)), count):
                ranges = (range(n) if i in chosen else range(n, n + 1) for i, n in enumerate(piles))
                yield from points(tuple(ranges))


def moore(k: int) -> Game:
    """Take any numbers from at least one pile and at most K piles."""
    positive([k], "The number of piles that a move may take from")

    @classic(
        k, drawing=heaps.piles, words=f"Take any numbers from at least 1 pile and at most {k}."
    )
    @lambda rules: _Moore(rules, k)
    def moore(*piles: int) -> Iterator[Piles]:
        for count in range(1, min(k, len(piles)) + 1):
            for chosen in combinations(range(len(piles)), count):
                for lefts in product(*[range(piles[i]) for i in chosen]):
                    after = list(piles)
                    for i, left in zip(chosen, lefts, strict=True):
                        after[i] = left
                    yield tuple(after)

    return moore


def _lowered(steps: Piles, i: int, coins: int) -> Piles:
    after = list(steps)
    after[i] -= coins
    if i > 0:
        after[i - 1] += coins
    return tuple(after)


def _odd_steps(*steps: int) -> int:
    return nim_sum(steps[::2])


def _stairs_of_value(value: int, *steps: int) -> Iterator[Piles]:
    change = value ^ _odd_steps(*steps)
    for i, coins in enumerate(steps):
        odd = i - i % 2
        gain = (steps[odd] ^ change) - steps[odd]
        if 0 < (moved := -gain if i == odd else gain) <= coins:
            yield _lowered(steps, i, moved)


def _move_down(before: Piles, after: Piles) -> str:
    i = next(i for i in range(len(before)) if after[i] < before[i])
    below = f"step {i}" if i else "the ground"
    return f"Move {digits(before[i] - after[i])} from step {i + 1} down to {below}"


@classic(
    closed_form=ClosedForm("the nim-sum of the odd steps", _odd_steps, _stairs_of_value),
    drawing=heaps.stairs,
)
@game(describe=_move_down)
def staircase_nim(*steps: int) -> Iterator[Piles]:
    """Coins lie on steps, listed from step 1 up. Move any number from one step to the step below.

    Coins that reach the ground are out of play.
    """
    for i, coins in enumerate(steps):
        for moved in range(1, coins + 1):
            yield _lowered(steps, i, moved)
