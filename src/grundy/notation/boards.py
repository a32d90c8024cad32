"""The positions of games with coins, boards or graphs: a picture, a file, or numbers."""

import re

from grundy.errors import InputError
from grundy.expr import tidy
from grundy.model.boards import BoardGame, SquaresGame
from grundy.model.coins import CoinGame
from grundy.model.game import Position
from grundy.model.grids import GridGame
from grundy.model.tokens import TokenGame
from grundy.notation.numbers import integer
from grundy.runtime import files
from grundy.words import cut

MAX_BYTES = 20_000_000
_BITS = re.compile(r"\s*[01]{2,}(?:[\r\n]+[01]{2,})++\s*").fullmatch


def is_picture(word: str) -> bool:
    return bool(re.fullmatch(r"[HTht\s,;/]+", word))


def names_a_file(word: str) -> bool:
    """A picture or a number is never taken for one."""
    named = re.search(r"^@|^\.*/|\.[A-Za-z]\w*$", word) and not is_picture(word)
    return bool(named) or bool(
        re.match(r"[^\W\d]", word) and not is_picture(word) and files.exists(word)
    )


def parse_coins(game: CoinGame | GridGame, words: list[str]) -> Position | None:
    """None for the places of a row's heads, which are read as any other coordinates are."""
    filed = len(words) == 1 and names_a_file(words[0])
    text = (
        files.read_text(words[0].removeprefix("@"), MAX_BYTES, "coins")
        if filed
        else " ".join(words)
    )
    if re.match(r"[\s,;/\"']*([^\W\d]|[#`])", text):
        pieces = [] if re.search(r"[/\r\n]", text.strip()) else re.split(r"[\s,;]+", text)
        if isinstance(game, GridGame) and sum(len(piece) > 1 for piece in pieces) > 1:
            raise InputError(f"{cut(text, 60)} may be one row or several. Put / between rows.")
        return game(text)
    if odd := re.search(r"(?<![\w.*+-])0[01]+\b", text) or _BITS(text):
        raise InputError(
            f"{cut(odd[0].split()[0], 40)} may be a place or a picture. Write a picture with H and "
            "T, and places with no leading 0 and with a space or a comma between them."
        )
    if not filed and isinstance(game, CoinGame):
        return None
    groups = re.findall(r"[(\[]([\d\s,]*,[\d\s,]*)[)\]]", text)
    if isinstance(game, GridGame) and any(len(re.findall(r"\d+", group)) != 2 for group in groups):
        raise InputError("Each head of a grid is a row and a column.")
    return game(*map(integer, filter(None, re.split(r"[\s,;()\[\]\"]+", text))))


def _filed_squares(words: list[str]) -> str | None:
    """The text of the file that they name, if they do. In a picture, x is a square."""
    word = words[0]
    lettered = re.search("[A-WYZa-wyz]", word)
    named = word.startswith("@") or (lettered and re.search(r"\w\.[A-Za-z]\w+$", word))
    if len(words) == 1 and (named or (lettered and files.exists(word))):
        return files.read_text(word.removeprefix("@"), MAX_BYTES, "squares")
    return None


def parse_board(game: BoardGame, words: list[str]) -> Position:
    if isinstance(game, TokenGame):
        known = game.graph.find
        pieces = (
            [word] if known(word) is not None else re.split(r"[,;\s]+", word) for word in words
        )
        return game(*(x for piece in pieces for x in piece if x))
    if game.root:  # A number of such boards, or their pictures.
        if len(words) == 1 and re.match(r"[-+]?\d", tidy(words[0])) and not names_a_file(words[0]):
            return game(integer(words[0]))
        return game(*([text] if (text := _filed_squares(words)) is not None else words))
    if not isinstance(game, SquaresGame):
        inline = len(words) > 1 and not any(map(files.exists, words))
        return game(*([re.sub(r"(?<=\w) (?=\w)", ",", " ".join(words))] if inline else words))
    if (text := _filed_squares(words)) is not None:
        return game(text)
    text = tidy(" ".join(words)).strip("()[] ")
    sides = re.split(r"\s*[,;xX\N{MULTIPLICATION SIGN}]\s*|\s+", text)
    if "/" in text or not re.match(r"[-+]?\d", text) or len(sides) > 2:
        return game(*words)
    if len(sides) != 2:
        raise InputError(
            f"{game.name} takes rows and columns, as in 4 5, or a board with / between its rows, "
            f"as in {game.sample}; not {cut(text, 60)}."
        )
    return game(*map(integer, sides))
