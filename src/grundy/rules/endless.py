"""Two common slips that would end only at a limit: an endless loop, and endless play.

Both are proved on the typed form, so rules that are only long are never blamed.
"""

import contextlib
import math
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from grundy.errors import EndlessError, NotPlainError
from grundy.model import faults, inspection
from grundy.model.game import Game
from grundy.model.options import Coordinates, targets
from grundy.rules.comparison import compared
from grundy.rules.form import Form
from grundy.rules.interpreter import FormError, Metered, OutOfStepsError, RepeatError, interpret
from grundy.rules.shape import integers
from grundy.runtime.budget import Budget
from grundy.words import series, show

_STEPS, _LONGEST_ROUND = 3000, 6


def _form(game: Game, position: Coordinates, budget: Budget) -> Form | None:
    if (key := (_form, game, len(position))) not in budget.facts:
        budget.facts[key] = None
        with contextlib.suppress(NotPlainError):
            budget.facts[key] = compared(game, integers(len(position)), budget)
    found: Form | None = budget.facts[key]
    return found


def _named(game: Game, position: Coordinates) -> str:
    if game.signature.starred or game.encoded:
        return game.show(position)
    return series(f"{n} = {show(x)}" for n, x in zip(game.signature.named, position, strict=True))


def require_end_of_moves(game: Game, position: Coordinates, budget: Budget) -> None:
    """A loop never ends if it comes round to the same values of all its variables."""
    if {*map(type, position)} != {int}:
        return
    if rules := _form(game, position, budget):
        try:
            with contextlib.suppress(OutOfStepsError, FormError):
                for _ in interpret(rules, position, Metered(_STEPS, cycles=True)):
                    pass
        except RepeatError as error:
            cause = (
                f"this loop does not end at {_named(game, position)}: it comes round to the same "
                "values again. Change in its body what its test looks at."
            )
            place = inspection.filename_of(game.rules), error.args[0]
            raise EndlessError(inspection.located(*place, cause)) from None


class _Ray:
    """The numbers start + slope * t, for every t >= 0 at once.

    An operation whose result is no such ray, or a test that depends on t, raises `TypeError`.
    """

    def __init__(self, start: int, slope: int) -> None:
        self.start, self.slope = start, slope

    def __add__(self, other: Any) -> Any:
        start, slope = _parts(other)
        return _ray(self.start + start, self.slope + slope)

    def __mul__(self, other: Any) -> Any:
        return _ray(self.start * (factor := operator.index(other)), self.slope * factor)

    def __divmod__(self, other: Any) -> tuple[Any, int]:
        if self.slope % operator.index(other):
            raise TypeError
        return _ray(self.start // other, self.slope // other), self.start % other

    def _sign(self, other: Any) -> int:
        start, slope = _parts(self - other)
        if slope and start * slope <= 0:
            raise TypeError
        return start

    __radd__, __rmul__ = __add__, __mul__
    __sub__: Callable[..., Any] = lambda self, other: self + other * -1
    __rsub__: Callable[..., Any] = lambda self, other: self * -1 + other
    __floordiv__: Callable[..., Any] = lambda self, other: divmod(self, other)[0]
    __mod__: Callable[..., Any] = lambda self, other: divmod(self, other)[1]
    __lt__: Callable[..., Any] = lambda self, other: self._sign(other) < 0
    __le__: Callable[..., Any] = lambda self, other: self._sign(other) <= 0
    __gt__: Callable[..., Any] = lambda self, other: self._sign(other) > 0
    __ge__: Callable[..., Any] = lambda self, other: self._sign(other) >= 0
    __eq__: Callable[..., Any] = lambda self, other: self._sign(other) == 0
    __bool__: Callable[..., Any] = lambda self: self._sign(0) != 0
    bit_length: Callable[..., Any] = lambda self: self.start.bit_length()


def _ray(start: int, slope: int) -> Any:
    return _Ray(start, slope) if slope else start


def _parts(number: Any) -> tuple[int, int]:
    return (number.start, number.slope) if isinstance(number, _Ray) else (number, 0)


def _is_along(vector: Sequence[int], direction: Sequence[int]) -> bool:
    """Whether it is a whole multiple, and not a negative one."""
    times = next(x // d for x, d in zip(vector, direction, strict=True) if d)
    return times >= 0 and [*vector] == [times * d for d in direction]


def _stays(rules: Form, path: Sequence[Coordinates], direction: Sequence[int]) -> bool:
    """Whether these moves lead from each point of a ray to a point of it again."""
    point = tuple(map(_ray, path[0], direction))
    with contextlib.suppress(TypeError, OutOfStepsError, FormError, StopIteration):
        for after in path[1:]:
            options = interpret(rules, point, Metered(_STEPS))
            reached = (target for option in options for target in targets(option))
            point = next(at for at in reached if tuple(_parts(x)[0] for x in at) == after)
        moved = [*map(operator.sub, path[-1], path[0])]
        return _is_along(moved, direction) and _is_along([_parts(x)[1] for x in point], direction)
    return False


def _rays(game: Game, path: Sequence[Coordinates]) -> Iterator[tuple[int, list[int]]]:
    """A number of moves that may repeat, and their direction."""
    for count in range(1, _LONGEST_ROUND + 1):
        moved = [*map(operator.sub, path[-1], path[-1 - count])]
        if any(moved) and (game.signed or min(moved) >= 0):
            yield count, moved
            yield count, [x // math.gcd(*moved) for x in moved]


def require_end_of_play(game: Game, path: Sequence[Coordinates], budget: Budget) -> None:
    """`path` is a long line of play."""
    last = path[-1 - _LONGEST_ROUND :]
    if {type(x) for at in last for x in at} != {int} or len({*map(len, last)}) > 1:
        return
    if not (rays := [*_rays(game, last)]) or not (rules := _form(game, path[-1], budget)):
        return
    if any(_stays(rules, last[-1 - count :], direction) for count, direction in rays):
        remark = (
            f"is one of an endless line, so play does not end from {_named(game, path[0])}. "
            "A move should bring the end nearer, as n - k does; or else bound it with an `if`."
        )
        raise EndlessError(faults.about_move(game, path[0], path[1], remark))
