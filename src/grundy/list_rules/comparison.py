"""Small positions of a game on a list, and a comparison there of its reading with its generator."""

import random

from grundy.errors import InputError, NotPlainError
from grundy.list_rules.rules import ListRules, ListSpec, Point
from grundy.model.game import Game
from grundy.model.metering import metered
from grundy.runtime.budget import Budget
from grundy.words import show

_PILES = ((1, 14), (2, 9), (3, 6), (4, 4), (5, 3), (6, 2))
"""Lengths, each with its largest pile at the first level."""
_COMPARED, _STEPS_A_POSITION, _STEPS_A_MOVE = 130, 1500, 5


def size(point: Point, word: bool = False) -> tuple[int, int, Point]:
    """The order of counterexamples: the shortest, then the least by sum, then the first."""
    return len(point[-1]), sum(point[:-1]) + (0 if word else sum(point[-1])), point


def is_position(game: Game, spec: ListSpec, point: Point) -> bool:
    try:
        return game.fault(spec.coordinates(point)) is None
    except InputError:  # As where `where` takes the least of no piles.
        return False


def drawn(spec: ListSpec, rng: random.Random, length: int, top: int) -> Point:
    """Often with few different items, since laws turn on repeats, zeros and ones."""
    top = len(spec.alphabet) - 1 if spec.alphabet else top
    pool = (
        [*range(min(top, 40) + 1)]
        if top <= 40
        else [rng.randint(0, top) for _ in range(length + 1)]
    )
    if rng.random() < 0.4:
        pool = rng.choices(pool, k=3)
    elif rng.random() < 0.3 and not spec.alphabet:
        pool = pool[1:] or pool
    items = (
        rng.sample(pool, length)
        if rng.random() < 0.2 and length <= len(pool)
        else rng.choices(pool, k=length)
    )
    if spec.where and rng.random() < 0.3:  # Few rows would rise by chance.
        items.sort()
    scalars = [rng.randint(0, max(4, min(top, 9))) for _ in spec.scalars]
    if spec.turns:
        scalars[0] = rng.choice([*spec.turns.span, *[1, spec.turns.sides] * 3])
    return (*scalars, (*items,))


def shapes(spec: ListSpec, level: int) -> list[tuple[int, int]]:
    """Lengths, each with a largest item."""
    if spec.alphabet:
        return [(length, 0) for length in range(9 + 3 * level)]
    longer = [(7 + k, 2) for k in range(level)]
    return [(0, 0), *((length, top + top * level // 2) for length, top in _PILES), *longer]


def positions(
    game: Game | None, spec: ListSpec, seed: int, each: int, sizes: list[tuple[int, int]]
) -> list[Point]:
    rng = random.Random(seed)
    found = (drawn(spec, rng, *shape) for shape in sizes for _ in range(each))
    return [point for point in dict.fromkeys(found) if not game or is_position(game, spec, point)]


def require_same(game: Game, rules: ListRules, budget: Budget) -> None:
    """Raises `NotPlainError` unless the kinds of move give the generator's moves, on a sample."""
    spec, _ = rules.spec, rules.kinds
    sizes = [*shapes(spec, 0), (7, 1), (12, 3), (2, 40), (1, 130), (21, 1)]
    for point in positions(game, spec, 0, _COMPARED // len(sizes), sizes):
        position = spec.coordinates(point)
        with budget.allowance(_STEPS_A_POSITION):
            moves = {*metered(game, position, budget.spend)}
            budget.spend(_STEPS_A_MOVE * len(moves))
            if moves != {spec.coordinates(target) for target in rules.options(point)}:
                raise NotPlainError(
                    f"At {show(position)}, the generator gives other moves than were read in its "
                    "source."
                )
