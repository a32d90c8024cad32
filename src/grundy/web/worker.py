"""A worker: for each line of JSON that names a question, a line with a status and the answer."""

import contextlib
import json
import os
import queue
import re
import signal
import sys
import threading
import traceback
from typing import Any

from grundy.errors import GrundyError, UnsettledError
from grundy.rules.unrun import FILENAME
from grundy.runtime import files
from grundy.runtime.memory import fenced
from grundy.web.jobs import JOBS
from grundy.web.messages import for_the_page
from grundy.web.request import Request

_EXACT = 2**53


def _exact(text: str) -> str:
    """JSON in which the integers that JavaScript would round are strings."""
    if not re.search(r"\d{16}", text):
        return text
    return json.dumps(json.loads(text, parse_int=lambda t: t if abs(int(t)) >= _EXACT else int(t)))


def answer(question: str, fields: dict[str, Any], seconds: float, size: int) -> tuple[int, str]:
    token = files.ALLOWED.set(False)
    try:
        return 200, _exact(JOBS[question](Request(fields, seconds, size)))
    except MemoryError:
        return 422, json.dumps({"error": "The memory limit was reached."})
    except GrundyError as error:
        line = re.search(rf"(?:^| ){FILENAME}, line (\d+):", str(error))
        status = 422 if isinstance(error, UnsettledError) else 400
        return status, json.dumps(
            {"error": for_the_page(str(error)), "line": line and int(line[1])}
        )
    finally:
        files.ALLOWED.reset(token)


def _listen(lines: queue.Queue[str]) -> None:
    """Also in the middle of a job, the worker ends with its server."""
    for line in sys.stdin:
        lines.put(line)
    os._exit(0)


def main() -> None:
    seconds, size, lines = float(sys.argv[1]), int(sys.argv[2]), queue.Queue[str]()
    sys.set_int_max_str_digits(0)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows sends Ctrl-C to a whole console.
    threading.Thread(target=_listen, args=(lines,), daemon=True).start()
    while True:
        question, fields = json.loads(lines.get())
        try:
            with contextlib.redirect_stdout(sys.stderr), fenced(size):
                status, text = answer(question, fields, seconds, size)
        except Exception:
            traceback.print_exc()
            status, text = 500, json.dumps({"error": "grundy failed. Its terminal has the cause."})
        print(status, text, flush=True)


if __name__ == "__main__":
    main()
