"""Writing files whole or not at all, so that a failure leaves an older one as it was."""

import contextlib
import os
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from grundy.errors import InputError


def cache_folder() -> Path:
    from platformdirs import user_cache_dir

    return Path(os.environ.get("GRUNDY_CACHE_DIR") or user_cache_dir("grundy"))


def require_place(path: Path) -> None:
    """Refuse, before any work, a path that cannot be written."""
    try:
        if path.is_dir() or not path.parent.is_dir():
            cause = "it is a folder" if path.is_dir() else f"there is no folder {path.parent}"
            raise InputError(f"Cannot write {path}: {cause}.")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


@contextlib.contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    target = path.resolve()
    draft = target.with_name(f".grundy-{os.getpid()}-{threading.get_native_id()}.part")
    try:
        try:
            with draft.open("wb") as file:
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def write_cache(path: Path, content: bytes) -> None:
    """A cache that cannot be written only costs time."""
    with contextlib.suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with writing(path) as file:
            file.write(content)
