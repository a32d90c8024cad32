"""Long runs resume, and a checkpoint is never lost or misread."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import STORED, examples
from hypothesis import given
from hypothesis import strategies as st
from random_codes import codes, computed

from grundy import InputError, games, period, table
from grundy.engines.heaps.checkpoint import Checkpoint
from grundy.engines.heaps.sequence import NimSequence
from grundy.model.code_text import parse_code
from grundy.runtime import checkpoint
from grundy.runtime.budget import Budget

FIXTURES = STORED / "checkpoints"


def saved(path, text, misere=False):
    with Budget() as budget:
        code = parse_code(text)
        return NimSequence(code, budget, misere, Checkpoint(path, code, misere)).values.tolist()


@pytest.mark.parametrize(
    ("name", "text", "heaps"), [("1-officers", "0.6", 301), ("1-wide", "0.7F", 601)]
)
def test_released_checkpoints_open(name, text, heaps):
    assert saved(FIXTURES / name, text) == computed(text, heaps)


@given(codes(most=3), st.integers(1, 70))
@examples(30)
def test_resuming_gives_the_same_values(tmp_path_factory, sample, first):
    path, code = tmp_path_factory.mktemp("run") / "saved", parse_code(sample.text)
    for stop in (first, 90):
        with Budget() as budget:
            sequence = NimSequence(code, budget, False, Checkpoint(path, code, False))
            sequence.extend(stop)
            sequence.checkpoint.save(sequence.column)
    assert saved(path, sample.text) == computed(code, 90)


@pytest.mark.slow
def test_the_same_command_resumes(grundy):
    def period(words):
        """Without the method, since the kernel is chosen by the clock."""
        return grundy(f"period 0.6 {words} --json").json | {"method": None}

    whole = period("--to 60000")
    grundy("solve officers 30000 --checkpoint run")
    assert len(saved("run", "0.6")) == 30_001
    assert period("--to 60000 --checkpoint run") == whole
    before = Path("run").read_bytes()
    assert period("--to 999 --checkpoint run") == period("--to 999")
    assert Path("run").read_bytes() == before


def _damaged():
    good = (FIXTURES / "1-officers").read_bytes()
    flipped = good[:-100] + bytes([good[-100] ^ 1]) + good[-99:]
    yield flipped, "checksum"
    yield good[:-1], "length"
    yield good + b"\n", "length"
    yield good.replace(b"\n", b"\r\n", 1), "checksum"
    yield good.replace(b'"heaps": 301', b'"heaps": 1e30'), "damaged"
    yield good.replace(b'"version": 1', b'"version": 2'), "newer grundy"
    yield (FIXTURES / "1-wide").read_bytes(), "another game: '0.7F'"
    yield b"", "no checkpoint"
    yield b"from grundy import game\n", "no checkpoint"


@pytest.mark.parametrize(
    ("content", "message"), [*_damaged()], ids=lambda x: x if isinstance(x, str) else ""
)
def test_a_bad_file_is_refused_and_left(grundy, content, message):
    Path("run").write_bytes(content)
    said = grundy("period 0.6 --to 1000 --checkpoint run")
    assert (said.code, message in said.err) == (2, True)
    assert Path("run").read_bytes() == content


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve wythoff 3 4 --checkpoint run", "of a take-and-break game"),
        ("period kayles --misere --checkpoint run", "never split"),
        ("solve kayles 3 + officers 4 --checkpoint run", "one game"),
        ("period 0.6 --checkpoint .", "it is a folder"),
        ("period 0.6 --checkpoint no/run", "no folder"),
        ("period 0.77 --checkpoint run --certificate run", "a file each"),
    ],
)
def test_bad_use(grundy, line, message):
    said = grundy(line)
    assert (said.code, message in said.err) == (2, True)
    assert not Path("run").exists()


def test_misere_outcomes_are_another_game(tmp_path):
    period(games.subtraction(1, 2), misere=True, checkpoint=tmp_path / "run")
    assert saved(tmp_path / "run", "0.33", True)[:5] == [1, 0, 1, 1, 0]
    with pytest.raises(InputError, match="another game"):
        period(games.subtraction(1, 2), checkpoint=tmp_path / "run")


def test_a_full_disk_costs_neither_the_answer_nor_the_last_save(grundy, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    shutil.copy(FIXTURES / "1-officers", "run")
    monkeypatch.setattr(os, "fsync", full)
    monkeypatch.setattr(checkpoint, "INTERVAL", 0)
    said = grundy("solve officers 900 --checkpoint run --json")
    assert (said.code, said.json["value"]) == (0, computed("0.6", 901)[-1])
    assert "No space left on device. The checkpoint holds 301 heaps." in said.err
    assert [path.name for path in Path().iterdir()] == ["run"]
    assert len(saved("run", "0.6")) == 301


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")
@pytest.mark.parametrize("sign", ["SIGKILL", "SIGINT"])
def test_a_stopped_run_resumes(tmp_path, sign):
    path, started = tmp_path / "run", tmp_path / "started"
    script = (
        "import pathlib, sys; from grundy.cli.main import main\n"
        "from grundy.runtime import checkpoint; from grundy.engines.heaps import checkpoint as c\n"
        f"checkpoint.INTERVAL = {0 if sign == 'SIGKILL' else 1000}\n"
        "due = c.Checkpoint.save_if_due\n"
        "def watch(self, column):\n"
        "    due(self, column)\n"
        f"    if column.size > 100_000: pathlib.Path({str(started)!r}).touch()\n"
        "c.Checkpoint.save_if_due = watch; main()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, "period", "0.6", "--checkpoint", path],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        while not started.exists() and run.poll() is None:
            time.sleep(0.01)
        run.send_signal(getattr(signal, sign))
    assert run.returncode == {"SIGKILL": -9, "SIGINT": 130}[sign]
    assert len(saved(path, "0.6")) > (100_000 if sign == "SIGINT" else 0)
    span = range(150_000)
    assert table(games.officers, span, checkpoint=path).values == table(games.officers, span).values
