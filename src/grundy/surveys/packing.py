"""Games as tasks that hold their own rules, so that a worker needs no shared disk."""

import ast
import contextlib
import functools
import hashlib
import inspect
import io
import linecache
import marshal
import pickle
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from grundy.errors import InputError, UnsettledError
from grundy.model import inspection
from grundy.model.fingerprint import PURE, fingerprint, may_read
from grundy.model.game import Game
from grundy.notation.modules import source_of
from grundy.notation.names import RULES_FILE, GameFinder
from grundy.notation.rules_file import read_bytes
from grundy.surveys.job import Task
from grundy.words import show

_PLAIN = (int, float, str, tuple, list, dict, set, frozenset, range)


def _digest(*contents: bytes) -> str:
    """Saving a file with other line ends does not change it."""
    joined = b"\0".join(content.replace(b"\r\n", b"\n") for content in contents)
    return hashlib.sha256(joined).hexdigest()[:16]


def _nodes(filename: str, content: bytes) -> list[ast.AST]:
    with (
        contextlib.suppress(SyntaxError, ValueError, RecursionError, InputError),
        warnings.catch_warnings(action="ignore"),
    ):
        return [*ast.walk(ast.parse(source_of(filename, content)))]
    return []


def _imports(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]


def _names(nodes: list[ast.AST]) -> set[str]:
    found = (getattr(node, field, None) for node in nodes for field in ("id", "attr", "name"))
    return {name for name in found if isinstance(name, str)}


class Packer:
    def __init__(self) -> None:
        self._of_file = functools.lru_cache(4)(self._read)

    def task(self, game: Any) -> Task:
        """From a name, a game, or a pair of a label and a game."""
        if isinstance(game, str):
            found = RULES_FILE.fullmatch(game)
            return Task(game, *self._of_file(found["path"])) if found else Task(game)
        if isinstance(game, Game):
            return Task(game.word) if _is_built_in(game) else _pickled(_label(game), game)
        if type(game) is tuple and len(game) == 2 and all(map(isinstance, game, (str, Game))):
            return _pickled(*game)
        raise InputError(f"A survey takes games or their names, not {show(game, 60)}.")

    def _read(self, name: str) -> tuple[str, tuple[tuple[str, bytes], ...], None, bool]:
        path, open_ended = Path(name), False
        contents = {path.name: read_bytes(path)}
        for pending_name in (pending := [path.name]):
            nodes = _nodes(str(path.parent / pending_name), contents[pending_name])
            open_ended |= may_read(_names(nodes))
            for module in _imports(nodes):
                package = sorted(path.parent.glob(f"{module}/**/*.py"))
                helpers = [*path.parent.glob(f"{module}.py"), *package * (module != "grundy")]
                open_ended |= not (helpers or module in PURE)
                for helper in helpers:
                    if (place := helper.relative_to(path.parent).as_posix()) not in contents:
                        contents[place] = read_bytes(helper)
                        pending.append(place)
        return _digest(*contents.values()), tuple(contents.items()), None, open_ended


def _is_built_in(game: Game) -> bool:
    if type(game) is Game and not str(game.__module__).startswith("grundy.games"):
        return False
    with contextlib.suppress(InputError):
        return not RULES_FILE.fullmatch(game.word) and GameFinder().find(game.word) is game
    return False


def _label(game: Game) -> str:
    """The games of a family differ in their closures, or in their keywords' defaults."""
    rules = inspect.unwrap(game.rules)
    free = rules.__code__.co_freevars if isinstance(rules, FunctionType) else ()
    seen = {name: x for name, x in inspection.environment(rules).items() if name in free}
    seen |= getattr(rules, "__kwdefaults__", None) or {}
    shown = [f"{name}={x!r}" for name, x in sorted(seen.items()) if isinstance(x, _PLAIN)]
    return game.name + f"[{', '.join(shown)}]" * bool(shown)


def _is_users(module: ModuleType | None) -> bool:
    """Whether it is the user's, and not one that a worker has installed."""
    if not (file := getattr(module, "__file__", None)) or not module:
        return False
    return not inspection.is_installed(file) and module.__name__ != "__main__"


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """The user's games and modules go by value, and with the source that the reader needs."""

    def __init__(self, file: io.BytesIO, stack: contextlib.ExitStack) -> None:
        super().__init__(file)
        self.sources: dict[str, list[str]] = {}
        self._stack = stack

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, FunctionType | type | ModuleType):
            module = thing if isinstance(thing, ModuleType) else sys.modules.get(thing.__module__)
            known = cloudpickle.list_registry_pickle_by_value()
            if module and _is_users(module) and module.__name__ not in known:
                cloudpickle.register_pickle_by_value(module)
                self._stack.callback(cloudpickle.unregister_pickle_by_value, module)
        if isinstance(thing, CodeType):
            self.sources[thing.co_filename] = linecache.getlines(thing.co_filename)
            return marshal.loads, (marshal.dumps(thing),)  # cloudpickle would drop its file's name.
        if type(thing) is inspection.CACHED and not thing.__module__.startswith("grundy."):
            return functools.cache, (thing.__wrapped__,)
        if isinstance(thing, Game):
            if _is_built_in(thing):
                return _built_in, (thing.word,)
            return object.__new__, (type(thing),), thing.__getstate__()
        return super().reducer_override(thing)


def _built_in(word: str) -> Game:
    return GameFinder().find(word)


def _pickled(name: str, game: Game) -> Task:
    with io.BytesIO() as file, contextlib.ExitStack() as stack:
        try:
            (pickler := _Pickler(file, stack)).dump(game)
        except (pickle.PicklingError, TypeError, RecursionError) as error:
            raise InputError(f"{name} cannot be sent to a worker: {error}.") from None
        content = pickle.dumps((sys.version_info[:2], pickler.sources, file.getvalue()))
    essence, outside = (game.word, None) if _is_built_in(game) else fingerprint(game)
    return Task(name, _digest(essence.encode()), (), content, bool(outside))


def unpickled(content: bytes) -> Game:
    version, sources, game = pickle.loads(content)
    if version != sys.version_info[:2]:
        raise UnsettledError("A worker has another version of Python. Send rules files to it.")
    for filename, lines in sources.items():
        linecache.cache[filename] = (sum(map(len, lines)), None, lines, filename)
    found: Game = pickle.loads(game)
    return found
