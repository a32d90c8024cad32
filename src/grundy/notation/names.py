"""GAME on the command line: a built-in name, a name with an argument, a code, or a rules file."""

import re
from pathlib import Path
from types import ModuleType

from grundy.errors import InputError
from grundy.expr import tidy
from grundy.model.code_text import looks_like_code
from grundy.model.coins import CoinGame
from grundy.model.game import Game
from grundy.model.grids import GridGame
from grundy.notation import rules_file
from grundy.runtime import files

RULES_FILE = re.compile(
    r"(?P<path>.+?\.py)(?::(?P<name>[^\W\d]\w*)?:?(?P<arguments>.+)?)?", re.I | re.S
)
_NUMBER = re.compile(r"\d*\.\d+e\+?\d.*")


def names_a_game(word: str) -> bool:
    """Among positions, where 1.5e3 is a number."""
    code = (
        looks_like_code(word)
        and re.search("[.\N{MIDDLE DOT}]", word)
        and not _NUMBER.fullmatch(word)
    )
    if code or RULES_FILE.fullmatch(word):
        return True
    if not any(map(str.isalpha, word)):
        return False
    from grundy.notation import catalogue  # A rules file need not wait for the built-in games.

    return bool(catalogue.find(tidy(word).partition(":")[0]))


class GameFinder:
    """Finds games by name. Asked twice for a name, it gives the same game."""

    def __init__(self, from_zero: bool = False) -> None:
        """With `from_zero`, coin-turning games count their coins from 0."""
        self._from_zero, self._counted = from_zero, False
        self._games: dict[str, Game] = {}
        self._modules: dict[Path, ModuleType] = {}

    def find(self, word: str) -> Game:
        if word not in self._games:
            self._games[word] = self.counted(self._load(word))
        return self._games[word]

    def counted(self, game: Game) -> Game:
        if self._from_zero and isinstance(game, CoinGame | GridGame):
            game, self._counted = game.from_zero, True
        return game

    def require_use(self) -> None:
        if self._from_zero and not self._counted:
            raise InputError("--from-zero is for coin-turning games.")

    def _load(self, word: str) -> Game:
        if word.endswith(","):
            raise InputError(f"{word} ends in a comma. Write a game's arguments with no spaces.")
        product = re.match(r"\s*(tartan|acrostic):", word, re.I)
        if not product and (found := RULES_FILE.fullmatch(word.strip())):
            path = Path(found["path"])
            if path not in self._modules:
                self._modules[path] = rules_file.load_module(path)
            return rules_file.find_game(self._modules[path], found["name"], found["arguments"])
        from grundy.games import take_and_break
        from grundy.notation import catalogue

        name, colon, argument = tidy(word).partition(":")
        if entry := catalogue.find(name):
            argument = word.strip().partition(":")[2] or argument
            return entry.game(argument if colon else None, GameFinder().find)
        if looks_like_code(word):
            return take_and_break(word)
        if files.exists(f"{name}.py"):
            raise InputError(f"There is no game called {name}. Did you mean the file {name}.py?")
        raise catalogue.unknown_game(name)
