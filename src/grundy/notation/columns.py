"""Which columns of a table hold a game's positions."""

import re

from grundy.errors import InputError
from grundy.model.boards import BoardGame, SquaresGame
from grundy.model.game import Game
from grundy.runtime import tables
from grundy.runtime.tables import Record
from grundy.words import plural, series

_NUMBER = re.compile(r"[-+(\[]*\d").match
_HEAPS = {"", "heap", "pile", "size", "stones"}
"""The stems of names that surely stand for a heap."""


def is_numeric(cell: str) -> bool:
    """Whether it is meant as a number, even if it is none."""
    return bool(_NUMBER(cell) or tables.SHEET_ERROR.match(cell))


def coordinate_names(game: Game) -> tuple[str, ...]:
    return ("rows", "columns") if isinstance(game, SquaresGame) else game.signature.named


def _any_number(game: Game) -> bool:
    return not isinstance(game, BoardGame) and (game.signature.bare or bool(game.signature.starred))


def _stem(name: str) -> str:
    """`pile` for pile 1, pile_a and piles, and nothing for a letter."""
    return re.sub(r"^[a-z]\d*$|[\W_]*\d+$|[\W_]+[a-z]$|(?<=heap|pile)s$", "", name)


def _by_name(game: Game, header: Record) -> list[int]:
    """The columns of the named coordinates, unless one that has no default is missing."""
    names, places = tables.names_of(header), list[int]()
    for name in coordinate_names(game):
        if name in header.cells or name.casefold() in names:
            exact = name in header.cells
            places.append(header.cells.index(name) if exact else names.index(name.casefold()))
        else:
            break
    enough = len(places) >= len(coordinate_names(game)) - len(game.signature.defaults)
    return places if enough and len({*places}) == len(places) else []


def names_coordinates(game: Game, row: Record, below: list[Record]) -> bool:
    """A sentence that happens to hold the names does not."""
    places, width = _by_name(game, row), len(below[0].cells) if below else 0
    spaced = row.mark == " " and len(row.cells) > len(places)
    if not places or any(map(is_numeric, row.cells)):
        return False
    return not (spaced and (max(places) >= width or _any_number(game)))


def names_columns(row: Record) -> bool:
    """Whether its cells, which are no position, are names of a kind that is known here."""
    names = tables.names_of(row)
    stems = [_stem(name) for name in names if not tables.is_aside(name)]
    alike = len({*stems}) == 1 < len(stems)
    known = alike or (row.mark != " " and 0 < len(stems) < len(names))
    return known and not any(map(is_numeric, names))


def of_text(rows: list[Record]) -> set[int]:
    """The columns that have words, and no number."""
    cells = [(place, cell) for row in rows for place, cell in enumerate(row.cells) if cell]
    return {place for place, _ in cells} - {place for place, cell in cells if is_numeric(cell)}


def chosen(game: Game, header: Record, rows: list[Record], integers: bool) -> list[int]:
    """In the order of the coordinates. Raises `InputError`, with half a sentence, if in doubt."""
    names, named = tables.names_of(header), _by_name(game, header)
    if named and not (_any_number(game) and integers):
        return named
    known = [name.casefold() for name in coordinate_names(game)]
    heaps, text = _HEAPS | {*map(_stem, known)}, of_text(rows) if integers else set()
    rest = [
        place
        for place, name in enumerate(names)
        if name in known
        or not (tables.is_aside(name) or (place in text and _stem(name) not in heaps))
    ]
    if not rest:
        raise InputError(f"where no column has positions. Name theirs {series(known) or 'a, b, c'}")
    if not _any_number(game):
        moved = any(names[p] in known and known.index(names[p]) != i for i, p in enumerate(rest))
        least = len(known) - len(game.signature.defaults)
        if moved or not (len(rest) == 1 or least <= len(rest) <= len(known)):
            needed = plural(len(known), "coordinate")
            raise InputError(f"but {game.name} has {needed}. Name their columns {series(known)}")
        return rest
    first = (named or rest[: len(known)]) if game.signature.starred else []
    piles = [place for place in rest if place not in first]
    stems = [_stem(names[place]) for place in piles]
    if len({*stems}) > 1 and (heaps.intersection(stems) or len({*stems}) < len(stems)):
        odd = min(piles, key=lambda p: (_stem(names[p]) in heaps, stems.count(_stem(names[p]))))
        raise InputError(
            f"where the column {header.cells[odd]!r} may or may not be part of the position. "
            "Delete it if it is not, or else name the heaps a, b, c and so on"
        )
    lettered = {names[p] for p in piles} == {
        *game.signature.names(len(first) + len(piles))[len(first) :]
    }
    if lettered or (len({*stems}) == 1 and all(names[p][-1:].isdigit() for p in piles)):
        piles.sort(key=lambda place: (len(names[place]), names[place]))
    return first + piles
