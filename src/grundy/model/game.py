"""A game: its rules, its positions and the promises made in `@game`."""

from __future__ import annotations

import inspect
import operator
import re
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from types import GeneratorType
from typing import Any

from grundy.errors import InputError, RulesError
from grundy.expr import Expression
from grundy.model import changes, faults, inspection, watching
from grundy.model.code import Code
from grundy.model.displayed import Displayed
from grundy.model.move import Move
from grundy.model.options import (
    Coordinates,
    Gain,
    Offer,
    Option,
    Result,
    Sift,
    Split,
    in_order,
    is_end,
    offer,
    rebuilt,
    targets,
)
from grundy.model.signature import Signature
from grundy.model.turns import Turns, named_players, turns_of
from grundy.words import full_repr, plural, show

Rules = Callable[..., Iterable[Any]]
Describer = Callable[[Any, Any], str | None]
NO_SUMS = (
    "a game with players, results, points or `again` has no nim-values, so it takes no split and "
    "no sum. Make all the parts coordinates of one position"
)
_UNSEEN = "which their code does not show. Write it by its name, in the rules or in a helper"
_SPECIAL = frozenset({Split, Offer, Gain, Result})
_MANY = 16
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
    """A game, made by `@game`. Call it with coordinates to get a position."""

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
        players: tuple[str, str] | None = None,
        endless: str | None = None,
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
        self.players, self.endless = named_players(players, endless), endless
        self.turn = 1
        """That of the player to move: 1 for the first of the `players`, and 2 for the second."""
        self.variants: dict[object, Game] = {(1, bool(misere)): self}
        """The same rules with the other player to move, and the like. They all share this."""
        self.encoded: Turns | None = None
        """The meaning of the first coordinate, if that is the turn."""
        self.signature = Signature(rules, bool(self.players))
        self.where = None if where is None else Expression(where)
        self.alphabet = _letters(alphabet, self.signature)
        self.misere = misere
        self.symmetric = symmetric
        self.signed = signed
        self.loopy = loopy or endless is not None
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
        self._watched: dict[object, Callable[..., Any]] = {}

    def _take_name_of(self, function: Callable[..., Any]) -> None:
        self.name: str = getattr(function, "__name__", "game")
        self._qualified_name: str = getattr(function, "__qualname__", self.name)
        self.__module__, self.__doc__ = function.__module__, inspect.getdoc(function)

    @property
    def word(self) -> str:
        """Its name, with no argument left out."""
        return self.name.partition(":")[0] + f":{self.arguments}" if self.arguments else self.name

    def in_words(self, misere: bool | None = None) -> str:
        """Its docstring. That of a built-in game names the winner as the convention has it."""
        text = " ".join((self.__doc__ or "").split())
        if self.classic and misere not in (None, bool(next(iter(self.variants.values())).misere)):
            return re.sub(
                r"\b(wins|loses)\b", lambda x: "loses" if x[0] == "wins" else "wins", text
            )
        return text

    def __repr__(self) -> str:
        return f"{self.name}({self.signature})"

    def __dir__(self) -> list[str]:
        """What completion offers is what is public."""
        return [name for name in super().__dir__() if name[0] == "_" or name in ("name", "rules")]

    def __reduce__(self) -> Any:
        """Copied and pickled by name, as functions are."""
        first = next(iter(self.variants.values()))
        usual = (first.turn, first.misere) == (self.turn, self.misere)
        return self._qualified_name if usual else (first.moved_by, (self.turn, self.misere))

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
        return inspection.mentions(self.rules, offer)

    @cached_property
    def turns(self) -> Turns | None:
        """If the players differ, or the rules state results, keep a score or use `again`."""
        if not self.players and (self.code or self.closed_form or self.engine):
            return None
        return turns_of(self.rules, self.players, self.loopy)

    @property
    def scored(self) -> bool:
        return bool(self.turns and self.turns.scored)

    @property
    def player(self) -> str | None:
        """The name of the player to move."""
        return self.players[self.turn - 1] if self.players else None

    @property
    def opponent(self) -> Game:
        """This game once the turn has passed."""
        return self.moved_by(3 - self.turn) if self.players else self

    def moved_by(self, turn: int, misere: bool | None = None) -> Game:
        key = turn if self.players else 1, bool(self.misere if misere is None else misere)
        if key not in self.variants:
            self.variants[key] = variant = object.__new__(type(self))
            vars(variant).update(vars(self), turn=key[0], misere=key[1])
        return self.variants[key]

    def played(self, first: str | None, misere: bool | None) -> Game:
        """As a question has it: with this player to move, and under this convention."""
        if first is not None and not self.players:
            raise InputError(f"{self!r} has no players to choose from: both have the same moves.")
        if not self.turns:
            return self
        if self.scored and (self.misere if misere is None else misere):
            raise InputError(f"{self!r} is played for points, so it has no misère form.")
        near = [x for x in self.players if x.casefold() == str(first).strip().casefold()]
        if first is not None and first not in self.players and len(near) != 1:
            names = " or ".join(self.players)
            raise InputError(f"The first player is {names}, not {show(first, 40)}.")
        name = self.player if first is None else first if first in self.players else near[0]
        return self.moved_by(self.players.index(name) + 1 if name else 1, misere)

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

    def watched(self, function: Callable[..., Any], paired: bool = False) -> Callable[..., Any]:
        """One of the game's functions, as it is to be run."""
        if (found := self._watched.get(key := (id(function), paired))) is None:
            ends = function is self.rules and bool(self.turns)
            found = self._watched[key] = watching.watched(function, ends, paired)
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
        if isinstance(option, Gain) and (option.points or option.again):
            return option.points, option.again, *map(self.key, option)
        return isinstance(option, Offer), in_order(map(self.key, targets(option)))

    def options(
        self, position: Coordinates, paired: bool = False, sift: Sift = iter
    ) -> Iterator[Option]:
        """Where the moves from a position lead. `admit` checks a target.

        If `paired`, a split may lack pairs of equal parts, which cancel in a nim-value.
        `sift` sees the moves as the rules yield them, and may drop those that it needs no more.
        """
        if self.turns:
            yield from (ply for ply in self.plies(position) if not is_end(ply))  # type: ignore[misc]
            return
        bare, moves = self.signature.bare, None
        try:
            for move in sift(moves := self._moves(position, paired)):
                if type(move) in _SPECIAL:
                    yield self._compound(move)
                elif bare:
                    yield (move,)
                else:
                    yield move if type(move) is tuple else _coordinates(move)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            raise faults.failure(self, self.rules, position, error, moves) from error

    def plies(self, position: Coordinates) -> Iterator[Option | Result]:
        """With `turns`: the options; or else what ends the game, if the rules return that."""
        bare, moves, moved = self.signature.bare, None, False
        try:
            moves = iter(self._moves(position))
            while True:
                try:
                    move = next(moves)
                except StopIteration as stop:
                    if stop.value is not None:
                        yield self._ending(position, stop.value, moved)
                    return
                moved = True
                if type(move) in _SPECIAL:
                    yield self._compound(move)
                else:
                    yield (move,) if bare else _coordinates(move)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            raise faults.failure(self, self.rules, position, error, moves) from error

    def ending(self, position: Coordinates) -> Result | Gain | None:
        """What the rules return at a position, if that ends the game."""
        first = next(self.plies(position), None) if self.turns else None
        return first if isinstance(first, Result | Gain) and is_end(first) else None

    def _ending(self, position: Coordinates, value: object, moved: bool) -> Result | Gain:
        assert self.turns
        if not (isinstance(value, Result | Gain) and is_end(value)):
            cause = "a move is yielded, not returned" if type(value) is Gain else faults.RETURNED
        elif moved:
            cause = (
                f"at {self.show(position)}, the rules return {value!r} after a yield. A game ends "
                "only where there is no move, so test for the end before the first yield"
            )
        elif not self.turns.shows(value):
            cause = f"the rules return {value!r}, {_UNSEEN}"
        else:
            return value
        place = inspection.filename_of(self.rules), faults.last_line(self._moves(position))
        raise faults.LocatedError(inspection.located(*place, f"{cause}."))

    def _moves(self, position: Coordinates, paired: bool = False) -> Iterable[Any]:
        if (rules := self._watched.get(paired)) is None:
            rules = self._watched[paired] = self.watched(self.rules, paired)
        moves: Iterable[Any] = rules(self.player, *position) if self.players else rules(*position)
        if type(moves) is GeneratorType:
            return moves
        if isinstance(moves, Result | Gain) and self.turns:
            return _returning(moves)
        if isinstance(moves, str) or not hasattr(moves, "__iter__"):
            raise TypeError(f"the rules must yield each move, but returned {show(moves)}")
        return moves

    def _compound(self, move: Split | Offer | Gain | Result) -> Option:
        if isinstance(move, Result) or (type(move) is Gain and not move.positions):
            raise TypeError(f"{move!r} ends the game, so write `return {move!r}`")
        positions = move.positions
        if type(move) is Gain:
            if not (self.turns and self.turns.shows(move)):
                raise TypeError(f"the rules yield {move!r}, {_UNSEEN}")
        elif self.turns and (type(move) is Split or self.turns.scored):
            raise TypeError(NO_SUMS if type(move) is Split else "offer does not go with gain")
        elif not positions and type(move) is Offer:
            raise ValueError("offer() needs a position to choose")
        if not _SPECIAL.isdisjoint(map(type, positions)):
            raise TypeError("split, offer, gain and again take positions, not each other")
        named = (*(zip(positions) if self.signature.bare else map(_coordinates, positions)),)
        return Split(named) if type(move) is Split else rebuilt(move, named)

    def line_of(self, origin: Coordinates, target: Coordinates) -> int | None:
        """Of the rules, where they yield this move."""
        return faults.line_among(self.options(origin), self._moves(origin), target)

    def admit(self, origin: Coordinates, target: Coordinates) -> Coordinates:
        """The target of a move with plain integers in it, or an error if it is no position."""
        many = len(target) > _MANY and _all_integers(target)
        for coordinate in (min(target),) if many else target:
            if type(coordinate) is not str and (type(coordinate) is not int or coordinate < 0):
                plain = tuple(map(_plain, target))
                break
        else:
            fits = len(target) == len(origin) or self.signature.takes(len(target))
            if fits and self.where is None and not self.alphabet:
                return target
            plain = target
        if (fault := self.fault(plain)) is None:
            return plain
        if not self.signature.takes(len(plain)):
            fault += f". Yield them all, as in `yield {self.signature}`"
        raise RulesError(faults.about_move(self, origin, target, f"leaves the game: {fault}."))

    def admit_option(self, origin: Coordinates, option: Option) -> Option:
        admitted = tuple(self.admit(origin, target) for target in targets(option))
        return admitted[0] if isinstance(option, tuple) else rebuilt(option, admitted)

    def move_text(self, origin: Coordinates, option: Option) -> str:
        """A move in the game's own terms, as a sentence without its full stop."""
        if isinstance(option, Gain):
            scoring = f", scoring {show(option.points)}" * bool(option.points)
            return self.move_text(origin, *option) + scoring + ", and move again" * option.again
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
        game = self.game if isinstance(option, Gain) and option.again else self.game.opponent
        parts = tuple(type(self)(game, target) for target in targets(option))
        return [(part,) for part in parts] if isinstance(option, Offer) else [parts]

    def move(self, index: int, component: Coordinates, option: Option) -> Move:
        text = self.game.move_text(component, option) + "."
        if isinstance(option, Gain):
            points = option.points or (0 if self.game.scored else None)
            return Move(text, index, option.positions, points=points, again=option.again or None)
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

    def played(self, first: str | None, misere: bool | None) -> Position:
        """As `Game.played`."""
        games = {game: game.played(first, misere) for game in {part.game for part in self.parts}}
        if not any(game.turns for game in games):
            return self
        if len(self.parts) > 1:
            raise InputError(no_sum(next(game for game in games if game.turns)))
        return Position(tuple(Part(games[part.game], part.coordinates) for part in self.parts))

    def __add__(self, other: Position) -> Position:
        if not isinstance(other, Position):
            return NotImplemented
        return Position(self.parts + other.parts)

    def __radd__(self, other: int) -> Position:
        # The built-in sum() starts from 0.
        return self if other == 0 else NotImplemented


Piece = tuple[Game, Coordinates]
"""One position of one game, as a summand."""


def no_sum(game: Game) -> str:
    return f"{game!r} cannot be played in a sum, since {NO_SUMS}."


def _returning(value: object) -> Generator[Any, None, object]:
    yield from ()
    return value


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
        raise TypeError(
            f"a position is a tuple of all its coordinates, not {show(move)}. Yield also those "
            "that stay, as in `yield a - 1, b`"
        )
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
