"""A game: its rules, its positions and the promises made in `@game`."""

from __future__ import annotations

import inspect
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from types import FunctionType, GeneratorType
from typing import Any, cast

from grundy.errors import InputError, RulesError
from grundy.expr import Expression
from grundy.model import changes, faults, inspection, watching
from grundy.model.code import Code
from grundy.model.displayed import Displayed
from grundy.model.move import Move
from grundy.model.options import Coordinates, Offer, Option, Split, in_order, offer, targets
from grundy.model.signature import Signature
from grundy.words import full_repr, plural, show

Rules = Callable[..., Iterable[Any]]
Describer = Callable[[Any, Any], str | None]
_MANY = 100
"""With more coordinates, it pays to look at them all at once."""


@dataclass(frozen=True)
class ClosedForm:
    """A classical formula for a game's nim-values, which spares the search in normal play."""

    name: str
    value: Callable[..., int]
    """From coordinates to their nim-value."""
    options: Callable[..., Iterable[Option | None]]
    """From a value and coordinates to the options that have it. None stands for some left out."""


class Game:
    """An impartial game, made by `@game`. Call it with coordinates to get a position."""

    def __init__(
        self,
        rules: Rules,
        *,
        where: str | None = None,
        alphabet: str | None = None,
        misere: bool = False,
        symmetric: bool = False,
        signed: bool = False,
        loopy: bool = False,
        offers: bool = False,
        describe: Describer | None = None,
        canonical: Callable[..., Any] | None = None,
        components: Rules | None = None,
    ) -> None:
        if isinstance(rules, Game) or not callable(rules):
            raise RulesError('@game goes above a function, with named options: @game(where="...").')
        if where is not None and not isinstance(where, str):
            raise RulesError('where takes text, as in @game(where="n >= 1").')
        for name, given in (("canonical", canonical), ("components", components)):
            if given is not None and not callable(given):
                raise RulesError(f"{name} takes a function with the parameters of the rules.")
        self.rules, self.canonical, self.components = rules, canonical, components
        self._take_name_of(rules)
        self.signature = Signature(rules)
        self.where = None if where is None else Expression(where)
        self.alphabet = _letters(alphabet, self.signature)
        self.misere = misere
        self.symmetric = symmetric
        self.signed = signed
        self.loopy = loopy
        self.describe = describe
        self.closed_form: ClosedForm | None = None
        self.code: Code | None = None
        self.drawing: Callable[..., Any] | None = None
        """From some parts to their `Board`."""
        self.engine: Callable[..., Any] | None = None
        """From a budget and a checkpoint's path to an oracle for this game alone."""
        self.regions: Callable[[], Any] | None = None
        """Makes `Rules` for the search, if those only turn and split positions."""
        self.root: Coordinates | None = None
        """A position that leads to all the others."""
        self.classic = False
        """Whether it is built in, so that grundy's own tests cover its promises."""
        self.arguments = ""
        """Those of a built-in family."""
        self._offers = offers
        free = self.where and self.where.names.difference(self.signature.bind(self.signature.named))
        self._enclosing = inspection.enclosing(rules, free) if free else {}
        self._watched: dict[int, Callable[..., Any]] = {}

    def _take_name_of(self, function: Callable[..., Any]) -> None:
        self.name: str = getattr(function, "__name__", "game")
        self._qualified_name: str = getattr(function, "__qualname__", self.name)
        self.__module__, self.__doc__ = function.__module__, inspect.getdoc(function)

    @property
    def word(self) -> str:
        """Its name, with no argument left out."""
        return self.name.partition(":")[0] + f":{self.arguments}" if self.arguments else self.name

    def __repr__(self) -> str:
        return f"{self.name}({self.signature})"

    def __dir__(self) -> list[str]:
        """What completion offers is what is public."""
        return [name for name in super().__dir__() if name[0] == "_" or name in ("name", "rules")]

    def __reduce__(self) -> str:
        return self._qualified_name  # Copied and pickled by name, as functions are.

    def __call__(self, *coordinates: Any) -> Position:
        """A position. A one-coordinate game takes several, and gives their sum."""
        starts = [(c,) for c in coordinates] if self.signature.bare else []
        parts = (Part(self, self.start(start)) for start in starts or [coordinates])
        return Position(tuple(parts))

    @cached_property
    def offers(self) -> bool:
        """Whether the rules use `offer`, so that positions have outcomes but no nim-values."""
        if self._offers or self.code:
            return self._offers
        return inspection.mentions(self.rules, cast(FunctionType, offer))

    @cached_property
    def _lookups(self) -> dict[str, Callable[[], Any]]:
        if self.where is None:
            return {}
        parameters = list(self.signature.bind(self.signature.named))
        self.where.require_names(parameters, inspection.environment(self.rules) | self._enclosing)
        names = self.where.names.difference(parameters, self._enclosing)
        return {name: inspection.lookup(self.rules, name) for name in names}

    @property
    def constants(self) -> dict[str, Any]:
        """The globals and closure variables that `where` uses, as they are now."""
        if not self._lookups:
            return self._enclosing
        return self._enclosing | {name: look() for name, look in self._lookups.items()}

    def examine(self) -> None:
        """Before an engine starts, since the helpers may have changed since the last question."""
        if cause := inspection.used_up(self.rules):
            raise RulesError(f"{self!r} would get its moves only once from {cause}.")
        self._watched.clear()
        vars(self).pop("_lookups", None)

    def watched(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """One of the game's functions, as it is to be run."""
        if (found := self._watched.get(id(function))) is None:
            found = self._watched[id(function)] = watching.watched(function)
        return found

    def __getstate__(self) -> dict[str, Any]:
        """Without what only this process can use."""
        kept = {name: value for name, value in vars(self).items() if name != "_lookups"}
        return kept | {"_watched": {}}

    def part(self, coordinates: Coordinates) -> Part:
        """The summand that stands at these coordinates, which must be a position."""
        return Part(self, coordinates)

    def complete(self, coordinates: Coordinates) -> Coordinates:
        """A start with the coordinates that may be left out filled in."""
        missing = len(self.signature.named) - len(coordinates)
        if 0 < missing <= len(self.signature.defaults):
            return coordinates + self.signature.defaults[-missing:]
        return coordinates

    def start(self, coordinates: Coordinates) -> Coordinates:
        """The coordinates that a user gave, checked."""
        plain = _all_integers(coordinates)
        coordinates = tuple(coordinates if plain else map(_plain, coordinates))
        for index, coordinate in enumerate(() if plain else coordinates):
            whole = isinstance(coordinate, int) or _may_be_rounded(coordinate)  # See `fault`.
            if self.signature.kind(index) is int and not whole:
                raise InputError(f"{self!r} takes whole numbers, not {show(coordinate)}.")
        coordinates = self.complete(coordinates)
        self.require_count(len(coordinates), "coordinate")
        if fault := self.fault(coordinates):
            raise InputError(f"{self.show(coordinates)} is not a position of {self!r}: {fault}.")
        return coordinates

    def require_count(self, count: int, noun: str) -> None:
        if not self.signature.takes(count):
            least = "at least " if self.signature.starred else ""
            needed = plural(len(self.signature.named), noun)
            raise InputError(f"{self!r} takes {least}{needed}, but got {count}.")

    def fault(self, coordinates: Coordinates) -> str | None:
        """Why these coordinates are not a position, if they are not."""
        if not self.signature.takes(len(coordinates)):
            return f"it does not have the coordinates ({self.signature})"
        many = len(coordinates) > _MANY and _all_integers(coordinates)
        for coordinate in [min(coordinates)] if many else coordinates:
            if isinstance(coordinate, (int, float)):
                if coordinate < 0 and not self.signed:
                    return f"{show(coordinate)} is negative"
                if _may_be_rounded(coordinate):
                    return f"the float {coordinate} may be rounded; use integers, and // to divide"
            elif isinstance(coordinate, str):
                if self.alphabet and (foreign := coordinate.strip(self.alphabet)):
                    return f"{foreign[0]!r} is not in the alphabet {self.alphabet!r}"
            elif isinstance(coordinate, Position):
                return "yield coordinates, not a call of the game; for a sum, yield split(p, q)"
            elif isinstance(coordinate, GeneratorType):
                return "a generator is no coordinate; make it a tuple, or spread it with *"
            elif not _hashable(coordinate):
                return "a coordinate must be hashable, such as a tuple in place of a list"
            elif type(coordinate) in (tuple, frozenset) and (inner := _rounded_in(coordinate)):
                return f"the float {inner} may be rounded; use integers, and // to divide"
        if self.where and not self.where(self.constants | self.signature.bind(coordinates)):
            return f"it breaks where={self.where.text!r}"
        return None

    def show(self, coordinates: Coordinates) -> str:
        """A position as the rules write it."""
        return show(self._as_written(coordinates))

    def _as_written(self, coordinates: Coordinates) -> Any:
        return coordinates[0] if self.signature.bare and len(coordinates) == 1 else coordinates

    def show_option(self, option: Option) -> str:
        if isinstance(option, tuple):
            return self.show(option)
        shown = [self.show(target) for target in option]
        if isinstance(option, Offer):
            return "the choice of " + " or ".join(shown)
        return " + ".join(shown) or "nothing"

    def key(self, coordinates: Coordinates) -> Coordinates:
        """One spelling for all the coordinates that `symmetric` makes the same position."""
        return in_order(coordinates) if self.symmetric else coordinates

    @property
    def memo_key(self) -> Callable[[Coordinates], Coordinates]:
        """As `key`, unless another spelling might break `where`, which must not go unseen."""
        return in_order if self.symmetric and self.where is None else tuple

    def option_key(self, option: Option) -> Hashable:
        """Equal for options that leave the same positions."""
        return isinstance(option, Offer), in_order(map(self.key, targets(option)))

    def options(self, position: Coordinates) -> Iterator[Option]:
        """Where the moves from a position lead. `admit` checks a target."""
        bare, moves = self.signature.bare, None
        try:
            for move in (moves := self._moves(position)):
                if type(move) is Split or type(move) is Offer:
                    yield self._compound(move)
                elif bare:
                    yield (move,)
                else:
                    yield move if type(move) is tuple else _coordinates(move)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            raise faults.failure(self, self.rules, position, error, moves) from error

    def _moves(self, position: Coordinates) -> Iterable[Any]:
        moves: Iterable[Any] = self.watched(self.rules)(*position)
        if isinstance(moves, str) or not hasattr(moves, "__iter__"):
            raise TypeError(f"the rules must yield each move, but returned {show(moves)}")
        return moves

    def _compound(self, move: Split | Offer) -> Split | Offer:
        positions = move.positions
        if not positions and type(move) is Offer:
            raise ValueError("offer() needs a position to choose")
        for position in positions:
            if type(position) is Split or type(position) is Offer:
                raise TypeError("split and offer take positions, not each other")
        if self.signature.bare:
            return type(move)(tuple([(position,) for position in positions]))
        return type(move)(tuple(map(_coordinates, positions)))

    def admit(self, origin: Coordinates, target: Coordinates) -> Coordinates:
        """The target of a move with plain integers in it, or an error if it is no position."""
        for coordinate in target:
            if type(coordinate) is not str and (type(coordinate) is not int or coordinate < 0):
                break
        else:
            if len(target) == len(origin) and self.where is None and not self.alphabet:
                return target
        plain = tuple(map(_plain, target))
        if (fault := self.fault(plain)) is None:
            return plain
        raise RulesError(faults.about_move(self, origin, target, f"leaves the game: {fault}."))

    def admit_option(self, origin: Coordinates, option: Option) -> Option:
        admitted = tuple(self.admit(origin, target) for target in targets(option))
        return admitted[0] if isinstance(option, tuple) else type(option)(admitted)

    def move_text(self, origin: Coordinates, option: Option) -> str:
        """A move in the game's own terms, as a sentence without its full stop."""
        if self.describe:
            written = [self._as_written(target) for target in targets(option)]
            after = written[0] if isinstance(option, tuple) else type(option)(tuple(written))
            try:
                if (text := self.describe(self._as_written(origin), after)) is not None:
                    return str(text).removesuffix(".")
            except Exception as error:
                raise faults.failure(self, self.describe, origin, error) from error
        if isinstance(option, Offer):
            return f"From {self.show(origin)}, offer {self.show_option(option)}"
        change = isinstance(option, tuple) and changes.in_words(self.signature, origin, option)
        return change or f"Move from {self.show(origin)} to {self.show_option(option)}"


@dataclass(frozen=True)
class Part:
    """One summand of a position."""

    game: Game
    coordinates: Coordinates

    __repr__ = full_repr

    def __str__(self) -> str:
        return f"{self.game.name}({', '.join(map(show, self.coordinates))})"

    def components(self) -> tuple[Coordinates, ...]:
        """The positions of `game` whose sum this part equals in normal play."""
        return (self.coordinates,)

    @property
    def searchable(self) -> bool:
        """Whether `whole` will take it."""
        return True

    def whole(self) -> Part:
        """This part as a single position, for a search that cannot take it apart."""
        return self

    def after(self, component: Coordinates, option: Option) -> list[tuple[Part, ...]]:
        """What a move leaves of this part: one sum, or one for each choice in an offer."""
        parts = tuple(type(self)(self.game, target) for target in targets(option))
        return [(part,) for part in parts] if isinstance(option, Offer) else [parts]

    def move(self, index: int, component: Coordinates, option: Option) -> Move:
        text = self.game.move_text(component, option) + "."
        if isinstance(option, Offer):
            return Move(text, index, offer=in_order(option))
        return Move(text, index, to=in_order(option) if isinstance(option, Split) else (option,))


@dataclass(frozen=True, repr=False)
class Position(Displayed):
    """A position of one game, or a sum of such. Make one by calling a game, and add them with +."""

    parts: tuple[Part, ...]

    def __repr__(self) -> str:
        return " + ".join(map(str, self.parts))

    @cached_property
    def of_one_game(self) -> bool:
        return len({part.game for part in self.parts}) == 1

    @cached_property
    def all_different(self) -> bool:
        return len({*self.parts}) == len(self.parts)

    def __add__(self, other: Position) -> Position:
        if not isinstance(other, Position):
            return NotImplemented
        return Position(self.parts + other.parts)

    def __radd__(self, other: int) -> Position:
        # The built-in sum() starts from 0.
        return self if other == 0 else NotImplemented


Piece = tuple[Game, Coordinates]
"""One position of one game, as a summand."""


def _all_integers(coordinates: Coordinates) -> bool:
    return {*map(type, coordinates)} == {int}


def _letters(alphabet: object, signature: Signature) -> str:
    if alphabet is None:
        return ""
    if not isinstance(alphabet, str) or not alphabet or len({*alphabet}) < len(alphabet):
        raise RulesError('alphabet takes each letter once, as in @game(alphabet="01").')
    if not signature.words:
        raise RulesError("With an alphabet, annotate the word: def rules(s: str).")
    return alphabet


def _coordinates(move: Any) -> Coordinates:
    if not isinstance(move, (tuple, list)):
        raise TypeError(f"a position is a tuple of all its coordinates, not {show(move)}")
    return tuple(move)


def _may_be_rounded(number: object) -> bool:
    """Infinity stands for no integer."""
    return isinstance(number, float) and number.is_integer() and abs(number) >= watching.EXACT


def _rounded_in(items: Iterable[Any]) -> float | None:
    if {*map(type, items)}.isdisjoint((float, tuple, frozenset)):
        return None
    inner = (_rounded_in(x) if type(x) in (tuple, frozenset) else x for x in items)
    return next(filter(_may_be_rounded, inner), None)


def _plain(coordinate: Any) -> Any:
    """3.0 and NumPy's integers as `int`, which they equal and which cannot overflow."""
    kind = type(coordinate)
    if kind is float and coordinate.is_integer() and not _may_be_rounded(coordinate):
        return int(coordinate)
    if kind.__module__ == "numpy" and "int" in kind.__name__:
        return operator.index(coordinate)
    return coordinate


def _hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True
