"""What the system allows a process, and a last line of defence for its memory."""

import contextlib
import mmap
import os
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path, PurePosixPath

from grundy.words import byte_size

_HEADROOM = 500_000_000
"""For memory that libraries map and hardly touch."""
_PROCESS, _CGROUPS = Path("/proc/self"), Path("/sys/fs/cgroup")
_fences: list[int] = []


def resident_bytes(pid: int | None = None) -> int:
    """Of this process by default, and 0 of one that has ended."""
    if sys.platform == "linux" and pid is None:  # Beside a busy thread, an import takes a second.
        with contextlib.suppress(OSError):
            return _mapped(1)
    import psutil

    with contextlib.suppress(*() if pid is None else (psutil.Error,)):
        return psutil.Process(pid).memory_info().rss
    return 0


def _container_limits() -> Iterator[int]:
    """Those of the process's control group, and of each group above it, in version 2 or 1."""
    groups = ["0::/", "0:memory:/"]
    with contextlib.suppress(OSError):
        groups += (_PROCESS / "cgroup").read_text("utf-8", "replace").splitlines()
    for _, controllers, place in (group.split(":", 2) for group in groups):
        if not controllers or "memory" in controllers.split(","):
            root = _CGROUPS / ("memory" if controllers else "")
            name = "memory.limit_in_bytes" if controllers else "memory.max"
            for folder in ((innermost := PurePosixPath(place.lstrip("/"))), *innermost.parents):
                with contextlib.suppress(OSError, ValueError):  # "max" is no limit.
                    yield int((root / folder / name).read_bytes())


@cache
def default_memory_limit() -> int:
    """Half of the machine's memory, or of the container's."""
    if sys.platform == "linux":  # A small question should not wait for psutil.
        return min([os.sysconf("SC_PHYS_PAGES") * mmap.PAGESIZE, *_container_limits()]) // 2
    import psutil

    return psutil.virtual_memory().total // 2


def _mapped(field: int) -> int:
    return int((_PROCESS / "statm").read_bytes().split()[field]) * mmap.PAGESIZE


def refusal(limit: int) -> str:
    """Which limit was hit when the system refused memory: the one that has the least room."""
    rooms: list[tuple[int, str]] = []
    if sys.platform == "linux":
        import resource

        for kind, field, flag in ((resource.RLIMIT_DATA, 5, "-d"), (resource.RLIMIT_AS, 0, "-v")):
            if (most := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                name = f"The system's memory limit of {byte_size(most)} (ulimit {flag})"
                name = f"The memory limit of {byte_size(limit)}" if most in _fences else name
                with contextlib.suppress(OSError):
                    rooms.append((most - _mapped(field), name))
    return f"{min(rooms)[1]} was reached." if rooms else "The system has no more memory to give."


@contextlib.contextmanager
def fenced(limit: int | None) -> Iterator[None]:
    """Have the system refuse memory well past the limit.

    One call such as `list(range(10**9))` can fill the machine before any check gets to run.
    """
    if sys.platform != "linux":
        yield
        return
    import resource

    before = soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    fences = len(_fences)
    with contextlib.suppress(OSError, OverflowError, ValueError):
        most = _mapped(5) + (limit or default_memory_limit()) + _HEADROOM
        if soft == resource.RLIM_INFINITY or most < soft:
            resource.setrlimit(resource.RLIMIT_DATA, (most, hard))
            _fences.append(most)
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)
        del _fences[fences:]
