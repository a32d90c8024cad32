"""Keeping the files that a run writes apart from each other, and from all that it reads.

Python's audit hook sees every file that is opened, so a data file that the rules read is kept too.
"""

import contextlib
import functools
import itertools
import os
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from grundy.errors import InputError

RESUMED = ("--checkpoint", "survey --out")
"""A run reads these to go on from them, and they refuse what is not their own."""


class OverwriteError(BaseException):
    """It passes any `except Exception` in the rules, on its way to being an `InputError`."""


_guarded: list[tuple[os.stat_result, str]] = []
"""The files that are about to be replaced, each with its option."""


def _audit(event: str, details: tuple[Any, ...]) -> None:
    if event == "open" and _guarded and not isinstance(name := details[0], int):
        reads = not details[2] & os.O_WRONLY
        with contextlib.suppress(OSError, ValueError):
            opened = os.stat(name)  # noqa: PTH116  # It may be bytes.
            for guarded, option in _guarded if reads else ():
                if os.path.samestat(guarded, opened):
                    raise OverwriteError(
                        f"{os.fsdecode(name)} is read by this run, so {option} may not replace it. "
                        "Choose another name."
                    )


@functools.cache
def _listen() -> None:
    sys.addaudithook(_audit)


def _is_same(first: Path, second: Path) -> bool:
    with contextlib.suppress(OSError, ValueError):
        return first.samefile(second)
    return len({os.path.normcase(os.path.realpath(path)) for path in (first, second)}) == 1


def _is_stream(path: Path) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)  # noqa: PTH110, PTH113


@contextlib.contextmanager
def apart_from_input(outputs: Mapping[str, Path]) -> Iterator[None]:
    """By their options. Raises `InputError` as soon as one of the files is opened to be read."""
    files = {option: path for option, path in outputs.items() if not _is_stream(path)}
    for (first, path_one), (second, other) in itertools.combinations(files.items(), 2):
        if _is_same(path_one, other):
            raise InputError(f"Give {first} and {second} a file each; both name {path_one}.")
    before = len(_guarded)
    for option, path in files.items():
        with contextlib.suppress(OSError, ValueError):
            # Some file systems give every file the number 0.
            if option not in RESUMED and (status := path.stat()).st_ino:
                _guarded.append((status, option))
                _listen()
    try:
        yield
    except OverwriteError as error:
        raise InputError(str(error)) from None
    finally:
        del _guarded[before:]
