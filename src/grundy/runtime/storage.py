"""Writing files whole or not at all, so that a failure leaves an older one as it was."""

import contextlib
import os
import re
import stat
import sys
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


def _stream(path: Path, old: os.stat_result) -> BinaryIO | None:
    """A pipe, a device, or a file that the process was handed open, is written where it stands."""
    for descriptor, text in ((1, sys.stdout), (2, sys.stderr)):
        with contextlib.suppress(OSError):
            if old.st_ino and os.path.samestat(old, os.fstat(descriptor)):
                text.flush()
                return os.fdopen(os.dup(descriptor), "wb")
    handed = re.fullmatch(r"/(dev|proc/\d+)/fd", str(path.parent.resolve()))
    return path.open("ab") if handed or not stat.S_ISREG(old.st_mode) else None


@contextlib.contextmanager
def writing(path: Path, durable: bool = False) -> Iterator[BinaryIO]:
    """Every file that grundy makes is written through this.

    A `durable` file is on the disk before it replaces the old one.
    """
    try:
        old = path.stat() if path.exists() else None
        with (old and _stream(path, old)) or _replacing(path, old, durable) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


@contextlib.contextmanager
def _replacing(path: Path, old: os.stat_result | None, durable: bool) -> Iterator[BinaryIO]:
    target = path.resolve()
    if old and not os.access(target, os.W_OK):
        raise InputError(f"Cannot write {path}: it is read-only.")
    draft = target.with_name(f".grundy-{os.getpid()}-{threading.get_native_id()}.part")
    if durable:  # It is locked, so one name will do, and killed runs leave one draft at most.
        draft = beside(target, "part")
    draft.unlink(missing_ok=True)
    try:
        draft.touch(0o600 if old else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            yield file
            file.flush()
            if durable:
                os.fsync(file.fileno())
        if old:
            if sys.platform != "win32":
                for owner in ((-1, old.st_gid), (old.st_uid, -1)):
                    with contextlib.suppress(OSError):
                        os.chown(draft, *owner)
            with contextlib.suppress(OSError):  # Some disks have no modes.
                draft.chmod(stat.S_IMODE(old.st_mode))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def beside(path: Path, purpose: str) -> Path:
    """A hidden file that belongs to another."""
    return path.with_name(f".{path.name[:200]}.grundy-{purpose}")


@contextlib.contextmanager
def locked(path: Path, rival: str) -> Iterator[None]:
    """For a file that a run reads again to resume. The lock ends with the process."""
    from filelock import FileLock, Timeout

    require_place(path)
    if path.exists() and not path.is_file():
        raise InputError(f"A run reads {path} again to resume, and that is no plain file.")
    lock = FileLock(marker := beside(path.resolve(), "lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"Another {rival} is writing {path}. Wait for it, or end it.") from None
    except OSError:  # Nothing can be replaced in such a folder.
        pass
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            marker.unlink()
        lock.release()


def write_cache(path: Path, content: bytes) -> None:
    """A cache that cannot be written only costs time."""
    with contextlib.suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with writing(path) as file:
            file.write(content)
