"""The process: errors as one message, and exit codes."""

import contextlib
import gc
import io
import os
import signal
import sys
import threading
from collections.abc import Sequence
from typing import Any

from grundy.cli.arguments import parse
from grundy.cli.commands import COMMANDS, outputs_of
from grundy.errors import GrundyError, UnsettledError
from grundy.notation.rules_file import close_files
from grundy.plan import telling
from grundy.runtime.memory import default_memory_limit, refusal
from grundy.runtime.outputs import apart_from_input
from grundy.runtime.stopping import stop_in_system_calls

BAD_INPUT, UNSETTLED, INTERRUPTED, PIPE_CLOSED = 2, 3, 130, 141


def run(arguments: Sequence[str]) -> int:
    """Run a command line, and return its exit code."""
    try:
        asked, code = parse(arguments), None
        if isinstance(asked, str):
            print(asked, end="")
        else:
            verbose = getattr(asked, "verbose", False) and asked.command != "play"
            with apart_from_input(outputs_of(asked)), telling(_say if verbose else None):
                code = COMMANDS[asked.command](asked)
        sys.stdout.flush()
    except UnsettledError as error:
        return _fail(
            " ".join([f"Not settled. {error}", *getattr(error, "__notes__", ())]), UNSETTLED
        )
    except GrundyError as error:
        return _fail(str(error), BAD_INPUT)
    except KeyboardInterrupt as error:
        for note in getattr(error, "__notes__", ()):
            _fail(note, INTERRUPTED)
        return INTERRUPTED
    except MemoryError:
        return _fail(f"Not settled. {refusal(default_memory_limit())}", UNSETTLED)
    except BrokenPipeError:
        return PIPE_CLOSED
    except OSError as error:
        return _fail(f"Cannot write the answer: {error.strerror}.", BAD_INPUT)
    return code or 0


def _say(line: str) -> None:
    print(line, file=sys.stderr)


def _fail(message: str, code: int) -> int:
    print(f"grundy: {message}", file=sys.stderr)
    return code


def _terminate(number: int, _: object) -> None:
    """As Ctrl-C, but only once: `timeout` sends two, and the second would cut a save short."""
    signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt


def _unraisable(event: Any) -> None:
    """Python drops a Ctrl-C that lands in a finaliser, so it is sent again."""
    if isinstance(event.exc_value, KeyboardInterrupt):
        signal.signal(signal.SIGTERM, _terminate)
        threading.Timer(0.01, signal.raise_signal, [signal.SIGTERM]).start()
    else:
        sys.__unraisablehook__(event)


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Unused, and slow to start.
    sys.set_int_max_str_digits(0)
    gc.set_threshold(100_000)  # The collector would walk a search's memo again and again.
    gc.freeze()  # Nor need it walk what has been imported.
    sys.unraisablehook = _unraisable
    stop_in_system_calls()
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) is signal.SIG_DFL:  # Under `nohup`, it stays ignored.
            signal.signal(number, _terminate)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if code := run(sys.argv[1:]):
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(OSError):
                stream.flush()
        close_files()
        os._exit(code)  # Python would wait for the compiler, and free a large memo piece by piece.
