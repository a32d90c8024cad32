"""The file from which a long run resumes: a line of JSON, a body, and the SHA-256 of both."""

import hashlib
import json
import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, BinaryIO

from grundy.errors import InputError
from grundy.runtime.storage import writing
from grundy.words import cut, show

FORMAT, VERSION = "grundy checkpoint", 1
INTERVAL = 30.0
"""Seconds between saves, unless saving would then take more than a twentieth of the time."""
SEAL = hashlib.sha256().digest_size
_LONGEST_HEADER = 1 << 26

Place = str | os.PathLike[str] | None


def path_of(place: Place) -> Path:
    if not isinstance(place, str | os.PathLike):
        raise InputError(f"A checkpoint is the path of a file, not {show(place, 40)}.")
    return Path(place)


class Sealed:
    def __init__(self, path: Place, game: str, about: dict[str, Any]) -> None:
        """A file is of this game if its header has the fields in `about`."""
        self.path, self._game, self._about = path_of(path), game, about
        self._due = time.monotonic() + INTERVAL
        self.failure: str | None = None
        """Why the last save failed."""

    @property
    def due(self) -> bool:
        return time.monotonic() > self._due

    def refusal(self, cause: str) -> InputError:
        return InputError(f"{self.path} {cause}. It was left as it is; name another checkpoint.")

    def read(self, body: Callable[[BinaryIO, dict[str, Any], int, Any], None]) -> None:
        """If the file is there, `body` gets it, the header, the body's length, and the hash."""
        try:
            with self.path.open("rb") as file:
                header = self._header(line := file.readline(_LONGEST_HEADER))
                seal = hashlib.sha256(line)
                body(file, header, os.fstat(file.fileno()).st_size - len(line) - SEAL, seal)
                if file.read() != seal.digest():
                    raise self.refusal("is damaged, since its checksum is wrong")
        except FileNotFoundError:
            pass
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}.") from None

    def _header(self, line: bytes) -> dict[str, Any]:
        try:
            header = json.loads(line)
        except (ValueError, RecursionError):
            header = None
        if not isinstance(header, dict) or header.get("format") != FORMAT:
            raise self.refusal("is damaged, or is no checkpoint of grundy's")
        if header.get("version") != VERSION:
            raise self.refusal(
                f"is of version {show(header.get('version'), 20)}, and needs a newer grundy"
            )
        if {name: header.get(name) for name in self._about} != self._about:
            if header.get("game") == self._game:
                raise self.refusal("is damaged, or was made before the rules were changed")
            raise self.refusal(f"is about another game: {cut(ascii(header.get('game')), 80)}")
        return header

    def write(self, fields: dict[str, Any], body: Iterable[Any], held: str) -> bool:
        """A save that fails leaves the last one, which has `held`, and does not stop the run."""
        began = time.monotonic()
        header = {"format": FORMAT, "version": VERSION, "game": self._game, **self._about}
        seal = hashlib.sha256(line := json.dumps(header | fields).encode() + b"\n")
        try:
            with writing(self.path, durable=True) as file:
                file.write(line)
                for data in body:
                    seal.update(data)
                    file.write(data)
                file.write(seal.digest())
            self.failure = None
        except InputError as error:
            self.failure = f"{error} The checkpoint holds {held}."
        self._due = (now := time.monotonic()) + max(INTERVAL, 20 * (now - began))
        return self.failure is None
