"""Stopping a thread that never looks at its budget, at a point where that does no harm."""

import signal
import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

_TIDYING = ("__del__", "__exit__")


class Stop(BaseException):
    """Thrown into rules that never hand control back, past any `except Exception` of theirs."""


def _stack(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def depth() -> int:
    """Of the stack, up to the caller's caller."""
    return sum(1 for _ in _stack(sys._getframe(2)))


def is_delicate(thread: int, outer_frames: int) -> bool:
    """Whether it is tidying up or importing. NumPy, if cut short, cannot be imported again."""
    frames = [*_stack(sys._current_frames().get(thread))][:-outer_frames]
    return any(
        frame.f_code.co_name in _TIDYING or frame.f_code.co_filename.startswith("<frozen importlib")
        for frame in frames
    )


class _Hush:
    """Python reports a `Stop` that lands in a callback of the garbage collector, and drops it.

    Another follows, so there is nothing to report.
    """

    def __init__(self, hook: Callable[[Any], object]) -> None:
        self._hook = hook

    def __call__(self, event: Any) -> None:
        if not isinstance(event.exc_value, Stop):
            self._hook(event)


def _wake(*_: object) -> None:
    """Running this is enough for a `Stop` to land."""


def stop_in_system_calls() -> None:
    """For a program that owns its signals: a limit then also ends a wait for input."""
    if sys.platform != "win32":
        signal.signal(signal.SIGURG, _wake)


def stop(thread: int) -> None:
    import ctypes

    if not isinstance(sys.unraisablehook, _Hush):
        sys.unraisablehook = _Hush(sys.unraisablehook)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Stop))
    if sys.platform != "win32" and signal.getsignal(signal.SIGURG) is _wake:
        signal.pthread_kill(thread, signal.SIGURG)
