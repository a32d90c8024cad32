"""The built-in games by name."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from grundy import games
from grundy.errors import InputError
from grundy.expr import tidy
from grundy.model.game import Game
from grundy.notation.numbers import integer, number_set
from grundy.words import cut, suggestion


@dataclass(frozen=True)
class Family:
    make: Callable[..., Game]
    read: Callable[[str], list[Any]]
    """From the text after the colon to the arguments of `make`."""
    placeholder: str
    sample: str
    optional: bool = False
    """Whether the sample is also what the name means alone."""
    verbatim: bool = False
    """Whether the text may be a path, of which no character is to be tidied."""


@dataclass(frozen=True)
class Entry:
    name: str
    source: Game | Family
    group: str
    start: str
    """A game and a position to play from."""

    @property
    def example(self) -> str:
        return f"grundy solve {self.start}"

    @property
    def usage(self) -> str:
        if isinstance(self.source, Game):
            return repr(self.source)
        argument = f":{self.source.placeholder}"
        coordinates = repr(game := self.game(self.source.sample))[len(game.name) + 1 : -1]
        return f"{self.name}{f'[{argument}]' if self.source.optional else argument}({coordinates})"

    @property
    def rules(self) -> str:
        documented = self.source if isinstance(self.source, Game) else self.source.make
        return " ".join(inspect.cleandoc(documented.__doc__ or "").replace("`", "").split())

    def game(self, argument: str | None, find: Callable[[str], Game] | None = None) -> Game:
        """`find` gives the games that a product names. By default they are of the catalogue."""
        family = self.source
        if isinstance(family, Game):
            if argument is not None:
                raise InputError(f"{self.name} takes nothing after a colon. Try: {self.example}")
            return family
        if not argument and not family.optional:
            raise InputError(f"{self.name} needs an argument, as in {self.name}:{family.sample}.")
        text = argument or family.sample
        arguments = family.read(text if family.verbatim else tidy(text))
        named = find or (lambda name: CATALOGUE[name].game(None))
        return family.make(*(map(named, arguments) if family.read is _two_games else arguments))


def _size(text: str) -> list[int]:
    sides = re.split(r"[xX,\N{MULTIPLICATION SIGN}]", text)
    if len(sides) != 2:
        raise InputError(f"A grid's size is ROWSxCOLUMNS, as in 4x6, not {text}.")
    return [*map(integer, sides)]


def _two_games(text: str) -> list[str]:
    names = re.split(r",\s*(?=[^\d\s]|[^,]*\.py)", text)
    if len(names) != 2:
        raise InputError(
            f"A product is of two games, as in twins,ruler or coins:1,3,ruler; not {cut(text)}."
        )
    return names


def _values(text: str) -> list[int]:
    return [*map(integer, text.split(","))]


def _shapes(text: str) -> list[str]:
    return text.split(",")


_LOOPY = "a-b-c-a,c-d-e,b-e,a-d"
_ROWS = (
    games.mock_turtles,
    games.moebius,
    games.mogul,
    games.moidores,
    games.motley,
    games.triplets,
    games.ruler,
    games.mock_turtle_fives,
    games.triplet_fives,
    games.ruler_fives,
    games.turnips,
    games.grunt,
    games.sym,
    games.sympler,
)
# In each group: a game or a family, and a position.
_GROUPS: dict[str, list[tuple[Game | Family, str]]] = {
    "Pieces and bars": [
        (Family(games.lino_calvin_on, _size, "RxC", "5x5", optional=True), "lino-calvin 5 3 + 3 1"),
        (games.three_checkers, "three-checkers 3 8"),
        (games.chocolate, "chocolate 4x8"),
        (games.twenty_one, "twenty-one 1"),
        (games.welter, "welter 1 4 6 11"),
    ],
    "Heaps": [
        (games.nim, "nim 3 4 5"),
        (Family(games.subtraction, number_set, "S", "1,3,4"), "subtraction:1,3,4 12 10"),
        (Family(games.all_but, number_set, "S", "2,3,7"), "all-but:2,3,7 8 13"),
        (games.subtract_a_square, "subtract-a-square 19"),
        (games.fibonacci_nim, "fibonacci-nim 17"),
        (games.kayles, "kayles 5 9 12"),
        (games.dawsons_chess, "dawsons-chess 13"),
        (games.dawsons_kayles, "dawsons-kayles 14"),
        (games.officers, "officers 7 12"),
        (games.grundys_game, "grundys-game 15"),
        (games.lasker, "lasker 3 4 9"),
        (games.treblecross, "treblecross 17"),
    ],
    "Piles": [
        (games.same_nim, "same-nim 3 3 5 8"),
        (games.wythoff, "wythoff 10 15"),
        (games.euclid, "euclid 19 7"),
        (Family(games.moore, lambda text: [integer(text)], "K", "2"), "moore:2 3 5 7"),
        (games.staircase_nim, "staircase-nim 3 1 4 1 5"),
    ],
    "Boards and graphs": [
        (games.cram, "cram 4 5"),
        (games.chomp, "chomp 4 7"),
        (Family(games.placement, _shapes, "SHAPES", "L3"), "placement:L3 4 5"),
        (games.notakto, "notakto 3"),
        (games.node_kayles, "node-kayles a-b-c-d-e-f,b-e,f-g"),
        (games.arc_kayles, "arc-kayles a-b-c-d-e-f,b-e,f-g"),
        (games.green_hackenbush, "green-hackenbush 0-1-2-3-1,3-4-5,0-6-7"),
        (
            Family(games.digraph, lambda text: [text], "FILE", _LOOPY, verbatim=True),
            f"digraph:{_LOOPY} b c",
        ),
    ],
    "Players and points": [
        (games.noughts_and_crosses, "noughts-and-crosses .../.../..."),
        (Family(games.domineering, _size, "RxC", "4x4"), "domineering:4x4 0"),
        (
            Family(games.coins_in_a_row, _values, "VALUES", "8,15,3,7"),
            "coins-in-a-row:8,15,3,7 0 0",
        ),
        (Family(games.dots_and_boxes, _size, "RxC", "2x2"), "dots-and-boxes:2x2 0"),
    ],
    "Turning coins": [
        (games.turning_turtles, "turning-turtles THTTHHTTTH"),
        (games.twins, "twins THTTHTH"),
        *((game, f"{game.name} THHTHTTHH") for game in _ROWS),
        (Family(games.coins, lambda text: [text], "CODE", "2-4S"), "coins:2-4S THTTHTHH"),
        (
            Family(games.subtraction_coins, number_set, "S", "1,2,3"),
            "subtraction-coins:1,2,3 THTTHHTH",
        ),
        (games.turning_corners, "turning-corners TTTT/THTT/TTTH/HTHT"),
        (games.rugs, "rugs TTHT/THTT/HTTH"),
        (Family(games.tartan, _two_games, "A,B", "twins,ruler"), "tartan:twins,ruler HTT/TTH/THT"),
        (Family(games.acrostic, _two_games, "A,B", "twins,ruler"), "acrostic:twins,ruler HTT/TTH"),
    ],
}
CATALOGUE = {
    (name := re.split("[: ]", start)[0]): Entry(name, source, group, start)
    for group, members in _GROUPS.items()
    for source, start in members
}


def _letters(name: str) -> str:
    return re.sub(r"[-_\s'\N{RIGHT SINGLE QUOTATION MARK}]", "", name.lower())


def find(name: str) -> Entry | None:
    return CATALOGUE.get(name) or next(
        (entry for entry in CATALOGUE.values() if _letters(entry.name) == _letters(name)), None
    )


def unknown_game(name: str) -> InputError:
    nearest = suggestion(name.lower().replace("_", "-"), CATALOGUE)
    return InputError(
        f"There is no game called {name}.{nearest} `grundy games` lists the built-in games, and "
        "the name of a rules file ends in .py."
    )
