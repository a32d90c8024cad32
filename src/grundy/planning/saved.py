"""The checkpoint of one question."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Protocol

from grundy.errors import InputError
from grundy.runtime.checkpoint import Place, Sealed, path_of
from grundy.runtime.storage import locked


class Saving(Protocol):
    @property
    def checkpoint(self) -> Sealed | None: ...
    def save(self) -> None: ...


class SavedWork:
    """Leaving the `with` block saves. It goes outside the budget's, so that no limit cuts that."""

    def __init__(self, path: Place = None) -> None:
        self.path = path
        self._engine: Saving | None = None
        self._lock = contextlib.ExitStack()

    def __enter__(self) -> SavedWork:
        if self.path is not None:
            self._lock.enter_context(locked(path_of(self.path), "run"))
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: object) -> None:
        with self._lock:
            if self._engine:
                self._engine.save()
        for failure in self.warnings() if error else ():
            assert error
            error.add_note(failure)

    @property
    def resumable(self) -> bool:
        return self.path is not None

    def warnings(self) -> Iterator[str]:
        if self._engine and self._engine.checkpoint and self._engine.checkpoint.failure:
            yield self._engine.checkpoint.failure

    def keep(self, engine: Saving) -> None:
        if self._engine:
            self._engine = None
            raise InputError("A checkpoint holds one game, and this sum has several.")
        self._engine = engine

    def require_use(self) -> None:
        if self.resumable and not self._engine:
            raise InputError(
                "A checkpoint is for the nim-values of a take-and-break game, such as 0.6, or of "
                "a board that is searched; or under misère play for one heap that is never split."
            )
