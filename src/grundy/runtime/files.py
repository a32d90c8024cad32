"""Files that a game or a position names. What comes from a web page may name none."""

import codecs
import contextlib
import io
import itertools
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from grundy.errors import InputError
from grundy.runtime.budget import check_limits
from grundy.words import byte_size, cut

ALLOWED = ContextVar("whether words may name files", default=True)
_FIRST_PIECE, _PIECE, _LONGEST_LINE = 1 << 22, 1 << 15, 200_000_000


def require_allowed(name: object) -> None:
    if not ALLOWED.get():
        raise InputError(
            f"This page does not open files such as {cut(str(name), 60)}. Use the command line."
        )


def exists(word: str) -> bool:
    try:
        return ALLOWED.get() and Path(word).is_file()
    except (OSError, ValueError):
        return False


def is_folder(word: str) -> bool:
    try:
        return bool(word) and ALLOWED.get() and Path(word).is_dir()
    except (OSError, ValueError):
        return False


def encoding_of(content: bytes, name: str, declared: Iterable[str] = ()) -> str:
    """The first that fits, of any that are declared and those that the manual names."""
    from charset_normalizer import from_bytes

    # With a sample of one character, it does not guess by style, which lists of numbers lack.
    among = [*declared, "utf_8", "utf_16", "cp1252"]
    found = from_bytes(
        content, 1, 1, threshold=100, cp_isolation=among, preemptive_behaviour=bool(declared)
    ).best()
    if found is None:
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252.")
    return found.encoding


@contextlib.contextmanager
def opened(name: str) -> Iterator[BinaryIO]:
    require_allowed(name)
    try:
        file = Path(name).open("rb")  # noqa: SIM115
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {cut(name)}: {getattr(error, 'strerror', error)}.") from None
    with file:
        yield file


def opened_or_piped(name: str) -> tuple[AbstractContextManager[BinaryIO], str]:
    """With its name in messages. `-` stands for the standard input."""
    if name == "-":
        return contextlib.nullcontext(sys.stdin.buffer), "The standard input"
    return opened(name), name


def pieces(file: BinaryIO, name: str, most_bytes: float, what: str) -> Iterator[bytes]:
    """Under the limits of the question. The first is the longest."""
    size, done = _FIRST_PIECE, 0
    try:
        with contextlib.suppress(io.UnsupportedOperation):
            done = os.fstat(file.fileno()).st_size
        done *= done > most_bytes  # Such a file is refused unread.
        while done <= most_bytes and (piece := file.read(size)):
            check_limits()
            size, done = _PIECE, done + len(piece)
            yield piece
    except OSError as error:
        raise InputError(f"Cannot read {cut(name)}: {error.strerror}.") from None
    if done > most_bytes:
        most = byte_size(int(most_bytes))
        raise InputError(f"A file with {what} has at most {most}; {cut(name)} has more.")


def decoded(content: Iterator[bytes], name: str) -> Iterator[str]:
    """In pieces of whole lines, each of which ends in a line feed."""
    first = next(content, b"")
    # A sample that ends at a line's end, on an even byte, cuts no character.
    sample = first if len(first) < _FIRST_PIECE else first[: first.rfind(b"\n") + 1 & ~1]
    decoder = codecs.getincrementaldecoder(encoding_of(sample, cut(name)))("replace")
    decode, begun, empty = io.IncrementalNewlineDecoder(decoder, True).decode, list[str](), True
    parts = (first[start : start + _PIECE] for start in range(0, len(first), _PIECE))
    for piece in itertools.chain(parts, content):
        check_limits()
        whole, end, rest = decode(piece).replace("\ufeff", "").rpartition("\n")
        empty = empty and not (whole.strip() or rest.strip())
        if end:
            yield "".join([*begun, whole, end])
            begun.clear()
        begun.append(rest)
        if len(begun) * _PIECE > _LONGEST_LINE:
            raise InputError(f"{cut(name)} has a line of over {byte_size(_LONGEST_LINE)}.")
    if empty:
        raise InputError(f"{cut(name)} is empty.")
    if last := "".join([*begun, decode(b"", True)]).removesuffix("\n"):
        yield last + "\n"


def read_bytes(name: str, most_bytes: int, what: str) -> bytes:
    with opened(name) as file:
        return b"".join(pieces(file, name, most_bytes, what))


def read_text(name: str, most_bytes: int, what: str) -> str:
    with opened(name) as file:
        return "".join(decoded(pieces(file, name, most_bytes, what), name))
