"""Messages about faults in a user's rules, which show the file, the line and the position."""

import collections
import inspect
import itertools
import re
from collections.abc import Callable, Iterable
from typing import Any, Protocol

from grundy.errors import RulesError
from grundy.model import inspection
from grundy.model.options import Coordinates, Option, targets
from grundy.model.signature import Signature
from grundy.words import series, show

RETURNED = (
    "a generator returns a value, which is no move and no result. Yield each move. To end the "
    "game, write `return WIN`, `return LOSE` or `return DRAW` in the rules themselves; a bare "
    "`return` leaves the player with no move"
)


class Faulty(Protocol):
    """What a message needs of a game."""

    name: str
    signature: Signature
    rules: Any

    def show(self, coordinates: Coordinates) -> str: ...
    def line_of(self, origin: Coordinates, target: Coordinates) -> int | None: ...


class Caveat(str):
    """A note that is printed with the answer, and not only on request."""

    __slots__ = ()


def sampled(game: Faulty, *promises: str) -> Caveat:
    return Caveat(
        f"This answer rests on a promise that was only spot-checked: {series(promises)}, in "
        f"{game.name}."
    )


class LocatedError(RulesError):
    """Its message already names the line."""


def failure(
    game: Faulty,
    code: Callable[..., Any],
    position: Coordinates,
    error: BaseException,
    moves: object = None,
) -> RulesError:
    """The error for an exception in a game's code, or in what its generator `moves` yielded."""
    if isinstance(error, LocatedError):
        return error
    filename = inspection.filename_of(code)
    message = f"{game!r} failed at position {game.show(position)} with {inspection.summary(error)}"
    message += inspection.import_hint(error)
    if game.signature.bare and re.search("'int'.* (not iter|no len|not subscr)", str(error)):
        name = game.signature.named[0]
        message += f'. If a position is text, annotate `{name}: str`; type a tuple as "(1, 2)"'
    if game.signature.defaults and "all its coordinates" in str(error):
        name = game.signature.named[-len(game.signature.defaults)]
        message += f". If no move changes {name}, put `*,` before it among the parameters"
    line = inspection.failing_line(error, filename) or _line_of(moves) or _line_of(code)
    if line is None and inspect.isfunction(code):
        line = code.__code__.co_firstlineno
    return RulesError(inspection.located(filename, line, message))


def about_move(game: Faulty, origin: Coordinates, target: Coordinates, remark: str) -> str:
    """A remark about a move, placed at the line that yields it."""
    message = f"the move from {game.show(origin)} to {game.show(target)} {remark}"
    line = game.line_of(origin, target)
    return inspection.located(inspection.filename_of(game.rules), line, message)


def line_among(options: Iterable[Option], moves: Iterable[Any], target: Coordinates) -> int | None:
    """Of the first move that names the target. The `moves` are the options as they are yielded."""
    waiting = iter(moves)
    for option, _ in zip(options, waiting, strict=False):
        if _text(target) in map(_text, targets(option)):
            return _line_of(waiting)
    return None


def last_line(moves: Iterable[Any]) -> int | None:
    """The line at which a fresh generator ends."""
    frame = getattr(moves, "gi_frame", None)
    collections.deque(moves, 0)
    return getattr(frame, "f_lineno", None) or _line_of(moves)


def change_of_type(game: Faulty, origin: Coordinates, target: Coordinates) -> str | None:
    """A remark on a move that turns an integer into something else, which is often a slip."""
    for old, new in zip(origin, target, strict=False):
        if type(old) is int and not isinstance(new, int):
            hints = {tuple: "for a sum, yield split(p, q)", float: "divide with //"}
            kind = "None" if new is None else f"a {type(new).__name__}"
            remark = "; ".join(
                filter(None, [f"turns an integer into {kind}", hints.get(type(new))])
            )
            return about_move(game, origin, target, f"{remark}.")
    return None


def require_equality(
    game: Faulty, position: Coordinates, options: Callable[[Coordinates], Iterable[Option]]
) -> None:
    """New objects that equal only themselves would each be searched again."""
    for first, again in itertools.islice(
        zip(options(position), options(position), strict=False), 5
    ):
        for old, new in zip(_leaves(targets(first)), _leaves(targets(again)), strict=False):
            if old is not new and type(old).__eq__ is object.__eq__:
                raise RulesError(
                    f"The positions of {game.name} hold a {type(old).__name__}, and that class has "
                    "no __eq__, so the same position would be searched again and again. Make it a "
                    "@dataclass(frozen=True), or use a tuple."
                )


def _leaves(value: object) -> Iterable[object]:
    return [leaf for x in value for leaf in _leaves(x)] if type(value) is tuple else [value]


def _text(position: Coordinates) -> str:
    return re.sub(r" at 0x\w+", "", show(position))


def _line_of(moves: object) -> int | None:
    """The line at which a generator waits."""
    return getattr(getattr(moves, "gi_frame", None), "f_lineno", getattr(moves, "line", None))
