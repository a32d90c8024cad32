"""The typed form beside the live generator. No answer rests on a form that has not passed this.

The positions are a sample, so this is a second line of defence and no proof of the reader.
"""

import contextlib
import itertools
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from grundy.errors import InputError, NotPlainError, RulesError
from grundy.model import inspection
from grundy.model.game import Game
from grundy.model.options import Coordinates, Gain, Option, rebuilt, targets
from grundy.rules import form
from grundy.rules.form import Form
from grundy.rules.interpreter import LINE, FormError, Metered, OutOfStepsError, interpret
from grundy.rules.read import read_game
from grundy.rules.shape import Coding, Shape, encode, flatten, has_stretches, unflatten
from grundy.runtime.budget import Budget

Point = tuple[int, ...]

_FIRST_STEPS, _MORE_STEPS = 60, 4000
"""For each position, and then in all for the smallest of those that need more."""
_SMALL, _MOST_CONSTANTS, _MOST_AXES, _MOST_CODED = 24, 16, 4, 40
_LARGE = (1000, 10**6 + 3, 2**31, 2**53 + 1, 2**64, 10**30)


class MisreadError(NotPlainError):
    """The typed form is not what the generator does."""


def probes(game: Game, size: int, rules: Form | None = None) -> list[Point]:
    """Small points, points around each number in the rules, and large ones. They never vary."""
    rng, written = random.Random(0), inspection.numbers(game.rules)
    for part in form.expressions(rules.body if rules else ()):
        written.update([part.value] if isinstance(part, form.Const) else getattr(part, "table", ()))
    constants = sorted({abs(number) for number in written if abs(number) > 2})
    constants = constants[:: -(len(constants) // _MOST_CONSTANTS + 1)]

    def small(top: int) -> list[int]:
        return [rng.randint(-top if game.signed else 0, top) for _ in range(size)]

    found = [[n] * size for n in range(_SMALL if size == 1 else 3)]
    found += (small(2 + trial // 3) for trial in range(_SMALL))
    for number in (*constants, *_LARGE):
        for near in (number - 1, number, number + 1) if number in constants else (number,):
            for axis in rng.sample(range(size), min(size, _MOST_AXES)):
                others = small(3) if near != number else [0] * size
                found += [[*others[:axis], near, *others[axis + 1 :]]]
        found += [[number] * size, [rng.choice([number, *constants, 1]) for _ in range(size)]]
        found += [[-number] * size] * bool(game.signed)
    if game.encoded:
        found = [[rng.choice([1, game.encoded.sides, *game.encoded.span]), *p[1:]] for p in found]
    return [*dict.fromkeys(map(tuple, found))]


def _dry_run(rules: Form, point: Sequence[int], variables: Metered) -> tuple[int, bool]:
    """How many moves Python gives within some steps, and whether it then ends."""
    count = 0
    with contextlib.suppress(OutOfStepsError, FormError):
        for _ in interpret(Form(rules.parameters, rules.unpruned), point, variables):
            count += 1
        return count, True
    return count, False


def is_quick(rules: Form, point: Sequence[int], steps: int = 3 * _FIRST_STEPS) -> bool:
    """Whether the generator can be run at a point, which may be far out, and ends with no error."""
    return _dry_run(rules, point, Metered(steps))[1]


def _point(shape: Shape, position: Coordinates) -> tuple[Any, ...]:
    """A whole float equals its integer."""
    return encode(shape, position) or (*flatten(position),)


def _flat(options: Iterable[Option], shape: Shape) -> Iterator[object]:
    try:
        for option in options:
            named = sorted(_point(shape, target) for target in targets(option))
            yield type(option), *named, isinstance(option, Gain) and (option.points, option.again)
    except (RulesError, TypeError):  # The second, if positions cannot be sorted.
        yield None


def _decoded(option: Option, shape: Shape) -> Option:
    named = tuple(unflatten(shape, iter(target)) for target in targets(option))
    return named[0] if isinstance(option, tuple) else rebuilt(option, named)


def _is_position(game: Game, coordinates: Coordinates) -> bool:
    with contextlib.suppress(InputError):
        return game.fault(coordinates) is None
    return False


def _coded(shape: Shape, points: list[Point]) -> Iterator[Point]:
    """Where a number stands for a set or a string, any is drawn."""
    rng, leaves = random.Random(0), [*flatten(shape)]
    for point in points[:_MOST_CODED]:
        drawn = (
            x if leaf is None else rng.randrange(leaf.few)
            for x, leaf in zip(point, leaves, strict=True)
        )
        yield encode(shape, unflatten(shape, drawn)) or ()


def _difference(game: Game, shape: Shape, rules: Form, budget: Budget) -> str | None:
    points = probes(game, len(rules.parameters), rules)
    if any(isinstance(inner, Coding) for inner in shape):
        points = [*dict.fromkeys(_coded(shape, points))]
    first = _FIRST_STEPS + sum(1 for _ in form.walk(rules.body))
    unfinished, left = [], _MORE_STEPS

    def differs(point: Point, variables: Metered) -> str | None:
        budget.check()
        count, ends = _dry_run(rules, point, variables)
        if not ends:
            unfinished.append(point)
            if not rules.lazy:
                return None
        position, lines = unflatten(shape, iter(point)), dict[str, int]()
        typed_moves = interpret(rules, point, lines)
        if has_stretches(shape):  # The form may give any of the codes of a position.
            typed_moves = (_decoded(option, shape) for option in typed_moves)
        both = (
            _flat(game.options(position), shape),
            _flat(typed_moves, shape * has_stretches(shape)),
        )
        live, typed = ([*itertools.islice(moves, count + ends)] for moves in both)
        same = live == typed if rules.lazy else Counter(live) == Counter(typed)
        if same or not _is_position(game, position):
            return None
        return inspection.located(
            inspection.filename_of(game.rules),
            lines.get(LINE),
            f"at {game.show(position)}, the generator gives other moves than grundy read in it",
        )

    for point in points:
        if found := differs(point, Metered(first)):
            return found
    for point in sorted(unfinished, key=lambda point: sum(map(abs, point))):
        if found := differs(point, variables := Metered(left)):
            return found
        if (left := variables.steps) < first:
            break
    return None


def require_same(game: Game, shape: Shape, rules: Form, budget: Budget) -> None:
    """Raises `MisreadError` at a difference, so that the generator answers, and notes it."""
    if isinstance(game.rules, inspection.Unrun) and not game.rules.filename:  # Made from a form.
        return
    if (key := (require_same, game, shape, repr(rules))) not in budget.facts:
        budget.facts[key] = _difference(game, shape, rules, budget)
    if difference := budget.facts[key]:
        budget.note(f"The generator was used in place of its typed form: {difference}")
        raise MisreadError(difference)


def compared(game: Game, shape: Shape, budget: Budget) -> Form:
    """As `read_game`, for a form that an answer will rest on."""
    rules = budget.facts.pop((read_game, game, shape), None) or read_game(game, shape)
    require_same(game, shape, rules, budget)
    return rules
