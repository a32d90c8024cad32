"""Running a rules file, and the modules beside it, which no other rules file gets in their place.

They are imported as the members of a package that is the file's own.
"""

from __future__ import annotations

import builtins
import io
import itertools
import linecache
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar

from grundy.model.inspection import BESIDE, is_installed
from grundy.runtime import files

_serials = itertools.count()


def source_of(filename: str, content: bytes) -> str:
    from charset_normalizer.utils import any_specified_encoding

    comments = b"\n".join(line for line in content.splitlines()[:2] if line.startswith(b"#"))
    declared = [*filter(None, [any_specified_encoding(comments)])]
    text = content.decode(files.encoding_of(content, filename, declared)).lstrip("\ufeff")
    # Text pasted from a web page is often indented with no-break spaces.
    lines = [
        line[: len(line) - len(line.lstrip("\xa0 \t"))].replace("\xa0", " ")
        + line.lstrip("\xa0 \t")
        for line in io.StringIO(text, newline=None)
    ]
    linecache.cache[filename] = (len(text), None, lines, filename)
    return "".join(lines)


class Home:
    """While its block lasts, the folder is on `sys.path` too, as for a script."""

    _all: ClassVar[dict[str, Home]] = {}

    def __init__(self, folder: Path, module_name: str) -> None:
        """`own` is the name of the rules file, which hides no installed package."""
        self._folder, self._module_name, self._before = str(folder), module_name, [*sys.path]
        self._package = ModuleType(f"{BESIDE}{next(_serials)}")
        self._package.__path__, self._loading = [self._folder], False
        self._builtins = vars(builtins) | {"__import__": self._import}
        self._found: dict[str, bool] = {}
        sys.modules[self._package.__name__] = self._package
        Home._all[self._package.__name__] = self
        if _FINDER not in sys.meta_path:
            sys.meta_path.insert(0, _FINDER)

    def __enter__(self) -> Home:
        self._loading, self._modules = True, {*sys.modules}
        sys.path.append(self._folder)
        return self

    def __exit__(self, *_: object) -> None:
        """What came by the path, as through `importlib`, is not left for the next rules file."""
        self._follow_path()
        self._loading, folders = False, [*self._package.__path__]
        sys.path[:] = [entry for entry in sys.path if entry in self._before or entry not in folders]
        for name in sys.modules.keys() - self._modules:
            if not name.startswith(BESIDE) and self._has(name.partition(".")[0]):
                del sys.modules[name]

    def _follow_path(self) -> None:
        """The file may add folders of its own."""
        added = [
            entry
            for entry in sys.path
            if entry not in self._before and not is_installed(str(entry))
        ]
        if (folders := [*dict.fromkeys([*added, self._folder])]) != self._package.__path__:
            self._package.__path__, self._found = folders, {}

    def _has(self, name: str) -> bool:
        if name not in self._found:
            hidden = name in sys.stdlib_module_names or name in ("grundy", self._module_name)
            spec = None if hidden else PathFinder.find_spec(name, self._package.__path__)
            # A folder with no __init__.py gives way to a package that is installed.
            other = spec and not spec.origin and find_spec(name)
            self._found[name] = bool(spec and not (other and other.origin))
        return self._found[name]

    def _import(
        self, name: str, scope: Any = None, _: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        if self._loading:
            self._follow_path()
        top, package = name.partition(".")[0], self._package.__name__
        if level or not self._has(top):
            return __import__(name, scope, None, fromlist, level)
        module = __import__(f"{package}.{name}", None, None, fromlist or ["__name__"])
        return module if fromlist else sys.modules[f"{package}.{top}"]

    def run(self, module: ModuleType, filename: str, content: bytes) -> None:
        """From the source, since bytecode on the disk may outlive a quick edit."""
        vars(module)["__builtins__"] = self._builtins
        exec(
            compile(source_of(filename, content), filename, "exec", dont_inherit=True), vars(module)
        )


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        Home._all[self.name.partition(".")[0]].run(module, self.path, self.get_data(self.path))


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(BESIDE) else None
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.origin)
        return spec


_FINDER = _Finder()
