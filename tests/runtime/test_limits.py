"""Limits, progress and interruption. These check how a run ends, never how long it takes."""

import gc
import importlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
import weakref
from unittest import mock

import pytest
from helpers import load, write_rules

from grundy import MemoryLimitError, TimeLimitError, count, game, games, solve, table
from grundy.cli import running
from grundy.engines import table as tables
from grundy.planning import costs
from grundy.runtime.budget import Budget

COMMAND = [sys.executable, "-m", "grundy"]
ENDLESS = {
    "rising": "yield n + 1 + (n ^ 5) % 2",
    "spinning": "while n: n += 1\n yield 0",
    "stubborn": "while n:\n  try: sum(x for x in range(999))\n  except Exception: pass\n yield 0",
    "gushing": "while n and (n := n + 1): yield 0",
}


_SLOW = (
    "@game\ndef g(a, b):\n for k in range(a):\n"
    "  if (a * k + b * k * k) % 97 < 2: yield k, b * k % (b + 1)"
)


def _long_table(**limits):
    """With no structure to find."""
    with mock.patch("grundy.planning.costs.table_cost", return_value=costs.Estimate(0)):
        return count(games.wythoff, range(20_000), range(20_000), **limits)


@pytest.mark.parametrize("body", ENDLESS.values(), ids=ENDLESS)
def test_the_time_limit_ends_any_rules(body):
    with pytest.raises(TimeLimitError):
        solve(load(f"@game\ndef g(n):\n {body}")(1), time_limit=0.2)


def _spin(seconds):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


def test_a_limit_that_strikes_in_the_garbage_collector_is_silent_and_strikes_again(monkeypatch):
    reported, struck = [], []
    monkeypatch.setattr(sys, "unraisablehook", reported.append)

    def callback(phase, info):
        if not struck and threading.current_thread() is threading.main_thread():
            struck.append(phase)
            _spin(600)

    def collect():
        gc.callbacks.append(callback)
        try:
            gc.collect(0)
        finally:
            gc.callbacks.remove(callback)
        _spin(600)

    with pytest.raises(TimeLimitError), Budget(0.05):
        collect()
    assert (struck, reported) == (["start"], [])
    watched = weakref.ref(kept := set(), lambda _: 1 / 0)
    del kept
    assert (watched(), [type(event.exc_value) for event in reported]) == (None, [ZeroDivisionError])


def test_a_limit_lets_an_import_end(tmp_path, monkeypatch):
    source = "import time\nfor _ in range(80): time.sleep(0.01)\nwhole = True"
    (tmp_path / "slow_to_import.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)

    def work():
        importlib.import_module("slow_to_import")
        _spin(600)

    with pytest.raises(TimeLimitError), Budget(0.05):
        work()
    assert sys.modules.pop("slow_to_import").whole


def test_a_limit_ends_an_import_that_never_would(tmp_path, monkeypatch):
    (tmp_path / "endless_to_import.py").write_text("while True: abs(0)")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("grundy.runtime.budget._PATIENCE", 0.4)
    with pytest.raises(TimeLimitError), Budget(0.05):
        importlib.import_module("endless_to_import")


def test_ctrl_c_in_a_finaliser_is_not_lost(tmp_path):
    source = (
        "import signal\nclass Note:\n def __del__(self): signal.raise_signal(signal.SIGINT)\n"
        "@game\ndef g(n):\n Note()\n while n: abs(n)\n yield 0"
    )
    write_rules(tmp_path / "late.py", source)
    done = subprocess.run(
        [*COMMAND, "solve", str(tmp_path / "late.py"), "1", "--time-limit", "60"],
        capture_output=True,
        check=False,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert (done.returncode, done.stderr) == (130, b"")


def test_the_time_limit_ends_compiled_code():
    with pytest.raises(TimeLimitError):
        _long_table(time_limit=3)


@pytest.mark.parametrize(
    "source",
    [
        "@game\ndef g(n):\n yield n + 1 + (n ^ 5) % 2",
        "@game\ndef g(n):\n yield str(n) + 'x' * 99",
        "@game\ndef g(n):\n yield len(list(range(10**9)))",
    ],
)
def test_the_memory_limit_ends_the_process_with_exit_3(tmp_path, source):
    write_rules(tmp_path / "hog.py", source)
    line = ["solve", str(tmp_path / "hog.py"), "1", "--memory-limit", "100MB", "--json"]
    done = subprocess.run(COMMAND + line, capture_output=True, text=True, check=False)
    assert (done.returncode, json.loads(done.stdout)["status"]) == (3, "unknown")
    assert "100 MB" in done.stderr


def test_a_table_too_large_is_refused():
    with pytest.raises(MemoryLimitError, match="needs 100 TB"):
        table(games.wythoff, range(10**7), range(10**7))
    with pytest.raises(MemoryLimitError, match="needs 3 GB"):
        table(games.subtraction(1), range(3 * 10**9), where="n > 1", memory_limit=10**9)


def test_a_far_position_is_searched_if_it_reaches_little_and_refused_if_not(monkeypatch):
    @game
    def halve(n):
        if n:
            yield from (n // 2, n // 3, n // 5, n // 7)

    assert solve(halve(10**15)).method == "search by definition"
    monkeypatch.setattr(tables, "_FARTHEST", 50_000)
    monkeypatch.setattr("grundy.planning.hunts.Hunts.law", lambda *_: None)
    with pytest.raises(MemoryLimitError, match="no end within 50,000 moves"):
        solve(load("@game\ndef g(n):\n if n: yield n - 1 - (n % 7 == 3)")(10**18))
    with pytest.raises(MemoryLimitError, match="over 50,000 moves from one position"):
        solve(games.wythoff(10**30, 5))


@pytest.mark.slow
def test_a_chain_far_past_the_recursion_limit():
    @game
    def chain(word):
        if number := int(word):
            yield str(number - 1)

    assert solve(chain("200001")).value == 1


def test_progress_is_reported_and_nothing_is_printed(capsys):
    class EnoughError(Exception):
        pass

    def stop_once_moving(report):
        if report.stage == "Filling the table" and 0 < report.done < report.total == 4 * 10**8:
            raise EnoughError

    with pytest.raises(EnoughError):
        _long_table(progress=stop_once_moving)
    assert capsys.readouterr() == ("", "")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_a_bar_and_ctrl_c_stops_compiled_code(tmp_path):
    write_rules(tmp_path / "slow.py", _SLOW)
    reader, terminal = os.openpty()
    line = [
        *COMMAND,
        "count",
        str(tmp_path / "slow.py"),
        "0..3000",
        "0..400",
        "--time-limit",
        "60",
    ]
    environment = os.environ | {"TERM": "xterm", "TTY_COMPATIBLE": "1", "TTY_INTERACTIVE": "1"}
    with subprocess.Popen(
        line,
        stderr=terminal,
        env=environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while b"Filling the table" not in shown:
            shown += os.read(reader, 4096)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    os.close(reader)


def test_the_answer_goes_to_standard_output_after_a_progress_bar(grundy, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr(running, "_QUIET_SECONDS", 0)
    write_rules("slow.py", "import time\n@game\ndef g(n):\n time.sleep(0.05)\n if n: yield n - 1")
    result = grundy("solve slow.py 9")
    assert "Searching" in result.err
    assert result.out.startswith("The player to move wins.")


def test_a_small_question_imports_nothing_heavy():
    code = (
        "import sys; from grundy.cli.main import run; run('solve nim 3 4 5'.split());"
        "print(*{'numba', 'llvmlite', 'numpy', 'z3', 'rich'} & set(sys.modules), end='.')"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("\n.")
