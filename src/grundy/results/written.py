"""What the results that have a written solution have in common."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from grundy.errors import InputError
from grundy.model.displayed import Displayed
from grundy.runtime.storage import require_place, writing
from grundy.words import series, show

FORMATS = (".md", ".tex", ".html")
LEAN = ".lean"


class InProcess:
    """Games and terms that a result needs for writing. They cannot go to another process."""

    def __init__(self, content: Any = None) -> None:
        self.content = content

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return InProcess, ()

    def __deepcopy__(self, _: object) -> "InProcess":
        return self


def format_of(path: Path, lean: bool) -> str:
    """This refuses what can be refused before any work."""
    known, suffix = (*FORMATS, *[LEAN] * lean), path.suffix.lower()
    if suffix == LEAN and not lean:
        raise InputError("A Lean file proves a law, so only prove writes one.")
    if suffix not in known:
        raise InputError(
            f"A solution goes in a {series(known, 'or')} file, not in {path.name or path}."
        )
    require_place(path)
    return suffix


def save(path: Path, text: str) -> None:
    with writing(path) as file:
        file.write(text.encode(errors="backslashreplace"))


@dataclass(frozen=True)
class Writable(Displayed):
    _asked: InProcess = field(default=InProcess(), repr=False, compare=False, kw_only=True)
    _compose: ClassVar[Callable[[Any, str], str]]
    """From a result and a suffix to the text. The package sets it, as it does `_render`."""
    _has_lean: ClassVar[bool] = False

    def write(self, path: str | os.PathLike[str]) -> None:
        """Save the written solution. The suffix picks the format: .md, .tex, .html or .lean."""
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"write takes the path of a file, not {show(path, 40)}.")
        save(place := Path(path), Writable._compose(self, format_of(place, self._has_lean)))
