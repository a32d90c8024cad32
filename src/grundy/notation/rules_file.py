"""Loading a user's rules file, and finding the game in it."""

import contextlib
import inspect
import io
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from grundy.errors import InputError, RulesError
from grundy.expr import tidy
from grundy.model import inspection
from grundy.model.decorator import game
from grundy.model.game import Game
from grundy.notation.modules import Home
from grundy.notation.numbers import constant
from grundy.runtime import files
from grundy.words import cut, series, suggestion

MAX_BYTES = 10_000_000
_RULES = "grundy_rules_"


def read_bytes(path: Path) -> bytes:
    files.require_allowed(path)
    if not os.path.lexists(path):
        nearby = (str(other) for other in path.parent.glob("*.py"))
        raise InputError(f"There is no file {path}.{suggestion(str(path), nearby)}")
    return files.read_bytes(str(path), MAX_BYTES, "rules")


def _failure(filename: str, error: BaseException) -> RulesError:
    line, cause = inspection.failing_line(error, filename), inspection.summary(error)
    if isinstance(error, SyntaxError) and error.filename == filename:
        line, cause = error.lineno, f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, InputError | RulesError):
        cause = str(error)
    cause += inspection.import_hint(error)
    return RulesError(inspection.located(filename, line, cause) if line else f"{filename}: {cause}")


def _guarded(filename: str, action: Callable[[], Any]) -> Any:
    try:
        return action()
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        raise _failure(filename, error) from error


def load_module(path: Path) -> ModuleType:
    content = read_bytes(path)
    return module_of(str(path), content, path.resolve().parent)


def module_of(filename: str, content: bytes, home: Path) -> ModuleType:
    """Run a rules file as Python would import it. It may import the modules in `home`."""
    module = ModuleType(f"{_RULES}{len(sys.modules)}")
    module.__file__ = filename
    sys.modules[module.__name__] = module  # Dataclasses look their module up.
    with Home(home, Path(filename).stem) as beside:
        _guarded(filename, lambda: beside.run(module, filename, content))
    return module


def close_files() -> None:
    """Close the files that rules keep open, such as a log, before an abrupt exit."""
    for name, module in [*sys.modules.items()]:
        if not name.startswith((_RULES, inspection.BESIDE)):
            continue
        for value in [*vars(module).values()]:
            if isinstance(value, io.IOBase):
                with contextlib.suppress(OSError, ValueError):
                    value.close()


def find_game(module: ModuleType, name: str | None, arguments: str | None) -> Game:
    """The named game of a rules file, or its only one. Arguments go to a family."""
    filename = str(module.__file__)
    games, families = _contents(module)
    if not name:
        choices = families if arguments is not None or not games else games
        if len({id(choice) for choice in choices.values()}) != 1:
            raise InputError(_no_single_game(filename, list(choices)))
        name = next(iter(choices))
    if name not in vars(module):
        names = [*games, *families]
        known = f" It holds {series(names)}." if names else ""
        raise InputError(f"{filename} has no {name}.{suggestion(name, names)}{known}")
    found = vars(module)[name]
    if isinstance(found, Game):
        if arguments is not None:
            raise InputError(f"{name} in {filename} is one game, and takes no arguments.")
        return found
    if inspect.isgeneratorfunction(found) or not callable(found):
        raise InputError(f"{name} in {filename} is not a game. Put @game above its rules.")
    values = _arguments(found, f"{filename}:{name}", arguments)
    made = _guarded(filename, lambda: found(*values))
    if not isinstance(made, Game):
        raise InputError(f"{name} in {filename} must return a function that has @game above it.")
    return made


def _contents(module: ModuleType) -> tuple[dict[str, Game], dict[str, Any]]:
    """A file's games and families. Games that it only imports count if it has no others."""
    names, filename = vars(module), module.__file__
    games = {name: value for name, value in names.items() if isinstance(value, Game)}
    defined = {name: g for name, g in games.items() if inspection.filename_of(g.rules) == filename}
    families = {
        name: value
        for name, value in names.items()
        if inspect.isroutine(value)
        and inspection.filename_of(value) == filename
        and inspection.mentions(value, game)
    }
    return defined if defined or families else games, families


def _no_single_game(filename: str, names: list[str]) -> str:
    if names:
        return f"{filename} holds {series(names)}. Name one, as in {filename}:{names[0]}."
    return (
        f"{filename} holds no game. Put @game above the generator that yields the moves, after: "
        "from grundy import game"
    )


def _arguments(family: Callable[..., Any], spec: str, text: str | None) -> list[Any]:
    signature = inspect.signature(family)
    paths = [p.annotation in (Path, "Path", "pathlib.Path") for p in signature.parameters.values()]
    if text and any(paths):
        words = zip(text.split(",", len(paths) - 1), paths, strict=False)
        values = [
            x for word, path in words for x in ([_file(word)] if path else _values(tidy(word)))
        ]
    else:
        values = _values(tidy(text)) if text else []
    optional = all(p.default is not p.empty for p in signature.parameters.values())
    # takes:1,3,4 also suits a family whose one parameter is the whole set.
    attempts: list[list[Any]] = [values, [tuple(values)]] if values[1:] else [values]
    for attempt in attempts if values or optional else []:
        try:
            signature.bind(*attempt)
        except TypeError:
            continue
        return attempt
    wanted = ",".join(signature.parameters).upper()
    raise InputError(f"{spec} is a family with the parameters {signature}. Write {spec}:{wanted}.")


def _file(word: str) -> Path:
    if not (path := Path(word).expanduser()).exists():
        raise InputError(f"There is no file {cut(word)}.")
    return path


def _values(text: str) -> list[Any]:
    """Python values where the text has them, and words as strings."""
    if any(bracket in text for bracket in "([{"):
        return list(constant(f"({text.rstrip(',')},)"))
    words = [word.strip() for word in text.split(",") if word.strip()]
    named = {"True": True, "False": False, "None": None}
    return [named.get(word, word) if word[0].isalpha() else constant(word) for word in words]
