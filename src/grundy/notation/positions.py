"""POSITION on the command line, and sums of them."""

import functools
import re
from collections.abc import Iterator
from typing import Any

from grundy.errors import InputError, NotPlainError
from grundy.expr import tidy
from grundy.model.boards import BoardGame
from grundy.model.coins import CoinGame
from grundy.model.game import Game, Part, Position
from grundy.model.grids import GridGame
from grundy.model.options import Coordinates
from grundy.model.with_turn import WithTurn
from grundy.notation.boards import names_a_file, parse_board, parse_coins
from grundy.notation.names import GameFinder, names_a_game
from grundy.notation.numbers import GROUPED, constant, integer
from grundy.runtime import files
from grundy.runtime.budget import check_limits
from grundy.words import cut, show

_BETWEEN = re.compile(r"\s*[,;xX\N{MULTIPLICATION SIGN}]\s*|\s+")
_PLAIN = re.compile(r"-?(0|[1-9][0-9]{0,17})")
_MOST_READINGS, _MOST_BYTES = 256, 200_000_000


def words_in(name: str) -> list[str]:
    """Of a file that holds one position, or of the standard input."""
    source, name = files.opened_or_piped(name)
    with source as file:
        text = "".join(files.decoded(files.pieces(file, name, _MOST_BYTES, "a position"), name))
    return text.split()


def parse_position(name: str | Game, words: list[str], from_zero: bool = False) -> Position:
    """A sum, from the words of `GAME POSITION [+ [GAME] POSITION]...`."""
    finder = GameFinder(from_zero)
    game = name if isinstance(name, Game) else finder.find(name)
    parts, start = list[Part](), 0
    while True:
        pluses = (i for i in range(start, len(words)) if words[i] == "+")
        end = next((i for i in pluses if _is_complete(game, words[start:i])), len(words))
        parts += _summand(game, words[start:end]).parts
        if end == len(words):
            finder.require_use()
            return Position(tuple(parts))
        if (start := end + 1) == len(words):
            raise InputError("A position must follow the last +.")
        if _starts_with_game(game, words[start : start + 2]):
            game, start = finder.find(words[start]), start + 1


def _is_complete(game: Game, words: list[str]) -> bool:
    """Whether a + after these words ends the position, and is not a coordinate itself."""
    needed = len(game.signature.named) - len(game.signature.defaults)
    if len(words) >= max(needed, 1) or takes_integers(game):
        return True
    return any(len(reading) >= needed for reading in _readings(game, words) if reading)


def _starts_with_game(current: Game, words: list[str]) -> bool:
    if takes_integers(current):
        picture = isinstance(current, CoinGame | GridGame) and (
            not re.search(r"[^HTht\s,/]{2}", words[0]) or names_a_file(words[0])
        )
        if words[0][:1].isdigit() and words[1:2] in ([], ["+"]):  # 4.0 alone is a heap.
            return False
        return names_a_game(words[0]) or (not picture and bool(re.match(r"[^\W\d]+", words[0])))
    return names_a_game(words[0]) and len(words) > 1


@functools.lru_cache(64)
def takes_integers(game: Game) -> bool:
    """Whether the game is annotated as one of integers, or reads as one."""
    if isinstance(game, BoardGame):
        return False
    signature = game.signature
    count = len(signature.named) + 2 * bool(signature.starred)
    kinds = {signature.kind(index) for index in range(count)}
    if kinds == {int} or str in kinds:
        return kinds == {int}
    from grundy.rules import form, integers, read_game

    try:
        rules = read_game(
            WithTurn.of(game) if game.turns else game, integers(count + bool(game.turns))
        )
    except NotPlainError:
        return False
    # Rules that unpack a tuple read as well, as rules that fail at once.
    return any(isinstance(statement, form.Yield) for statement in form.walk(rules.body))


def _summand(game: Game, words: list[str]) -> Position:
    if not words and 0 < len(game.signature.defaults) == len(game.signature.named):
        return Position((game.part(game.start(())),))
    if not words:
        raise InputError(f"Give a position of {game!r}.")
    if isinstance(game, CoinGame | GridGame) and (coins := parse_coins(game, words)):
        return coins
    if isinstance(game, BoardGame):
        return parse_board(game, words)
    fitting, errors = {}, []
    for coordinates in _readings(game, words):
        try:
            fitting[coordinates] = _position(game, coordinates)
        except InputError as error:
            errors.append((not game.signature.takes(len(coordinates)), error))
    if len(fitting) > 1:
        first, second = (" ".join(map(show, reading)) for reading in list(fitting)[:2])
        raise InputError(f"{cut(' '.join(words))} is ambiguous: write {first}, or {second}.")
    if not fitting:
        raise min(errors, key=lambda entry: entry[0])[1]
    return next(iter(fitting.values()))


def _position(game: Game, coordinates: Coordinates) -> Position:
    odd = [coordinate for coordinate in coordinates if not isinstance(coordinate, int)]
    if odd and takes_integers(game):
        raise InputError(f"{game!r} takes whole numbers, not {show(odd[0])}.")
    return game(*coordinates)


def _readings(game: Game, words: list[str]) -> list[Coordinates]:
    """Every list of coordinates that the words could spell."""
    readings: list[list[Any]] = [[]]
    if not game.signature.words:
        if all(map(_PLAIN.fullmatch, words)):
            return [(*map(int, words),)]
        words = list(_rejoined(game, words))
    for word in words:
        check_limits()
        for before in [*readings]:
            text = game.signature.kind(len(before)) is str
            first, *others = [(word,)] if text else _spell(game, word)
            readings += ([*before, *other] for other in others)
            before += first
        if len(readings) > _MOST_READINGS:
            raise InputError(f"{cut(word)} is ambiguous. Write numbers with no commas in them.")
    return [*map(tuple, readings)]


def _depth(word: str) -> int:
    return sum(map(word.count, "([")) - sum(map(word.count, ")]"))


def _rejoined(game: Game, words: list[str]) -> Iterator[str]:
    """Undo the shell's splitting of `(3, 5)`, `3, 5` and `3 x 5`."""
    pending = iter(range(len(words)))
    for start in pending:
        word = words[start]
        if re.fullmatch(r"[(\[]+[-\d][^()\[\]]*", word):
            joined, depth = [word], _depth(word)
            for index in pending:
                joined.append(words[index])
                if not (depth := depth + _depth(words[index])):
                    break
            word = " ".join(joined)
        if re.fullmatch(r"-?\d[\w*+-]*[,;]", word):
            yield word[:-1]
        elif not (0 < start < len(words) - 1 and _BETWEEN.fullmatch(word) and takes_integers(game)):
            yield word


def _spell(game: Game, word: str) -> list[Coordinates]:
    """The coordinates that one word could stand for."""
    text = tidy(word)
    if _PLAIN.fullmatch(text):
        return [(int(text),)]
    if re.fullmatch(r"0\d+", text) and not takes_integers(game):
        return [(word,)]
    several = _several(text)
    try:
        whole = integer(text) if GROUPED.fullmatch(text) else constant(text)
    except InputError:
        if several:
            return [several]
        if takes_integers(game):
            raise
        return [(word,)]
    if type(whole) is int:
        # 1,000 and 0x10 are each one number or two; "2 -1" is only a subtraction.
        both = several and (GROUPED.fullmatch(text) or text[:2].lower() == "0x")
        return [(whole,), several] if both else [(whole,)]
    if not isinstance(whole, tuple | list):
        return [(word,)]
    value, signature = _frozen(whole), game.signature
    if not all(type(item) is int for item in value):
        return [(value,)] if text[0] in "([" else [value]
    if text[0] not in "([" or signature.starred or signature.kind(0) is int:
        return [value]
    return [(value,)] if signature.bare or len(value) < 2 else [value, (value,)]


def _several(text: str) -> Coordinates:
    """The integers in 3,4,5 or 100x102, or nothing."""
    pieces = _BETWEEN.split(text.strip("()[]{}") if text[:1] in "([{" else text)
    try:
        return tuple(map(integer, pieces)) if len(pieces) > 1 else ()
    except InputError:
        return ()


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, tuple | list) else value
