"""No file is lost to an output, and tables are read as they were meant."""

import io
import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import write_rules

from grundy import InputError, count, games, period, survey
from grundy.runtime import files, memory
from grundy.surveys.patterns import _LIST, Names

COMMAND = [sys.executable, "-m", "grundy"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs pipes, modes or signals")


@pytest.mark.parametrize(
    "line",
    [
        "table digraph:edges.csv 1..4 --out edges.csv",
        "table digraph:edges.csv 1..4 --out hard.csv",
        "table r.py 0..9 --out takes.txt",
        "prove r.py --certificate takes.txt",
        "prove r.py --smtlib soft.svg",
        "solve r.py 3 --plot soft.svg",
        "quotient r.py --certificate soft.svg",
        "table 0.07 0..99 --checkpoint run.npy --out run.npy",
        "prove nim --certificate new --dot ./new",
        "survey period games.csv --out new.jsonl --csv games.csv",
        "survey period csv_rules.py --out new.jsonl --csv edges.csv",
    ],
)
def test_an_output_replaces_no_input(grundy, line):
    Path("edges.csv").write_text("1,2\n2,3\n3,4\n4,9\n")
    Path("takes.txt").write_text("1 2")
    Path("games.csv").write_text("game\nkayles\n")
    for name, data in (("r.py", "takes.txt"), ("csv_rules.py", "edges.csv")):
        read = f"try: open({data!r}).close()\nexcept Exception: pass\n"
        write_rules(name, read + "@game\ndef g(n):\n if n: yield n - 1")
    Path("soft.svg").symlink_to("r.py")
    Path("hard.csv").hardlink_to("edges.csv")
    grundy("table 0.07 0..50 --checkpoint run.npy")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    said = grundy(line)
    assert (said.code, "may not replace" in said.err or "a file each" in said.err) == (2, True)
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize(
    "content",
    [b'{"version": "1.2.3", "name": "mine"}', b'{"version": 1, "game": "go"}', b"{", b"\0" * 99],
)
def test_a_survey_leaves_another_file_alone(grundy, content):
    Path("package.json").write_bytes(content)
    assert grundy("survey period 0.07 --out package.json").code == 2
    assert Path("package.json").read_bytes() == content


@posix
def test_a_file_keeps_its_mode_and_a_link_its_target(grundy):
    (path := Path("values.csv")).write_text("old")
    path.chmod(0o640)
    Path("link.csv").symlink_to(path)
    assert grundy("table nim 0..1 --out link.csv").code == 0
    assert (stat.S_IMODE(path.stat().st_mode), Path("link.csv").is_symlink()) == (0o640, True)
    assert path.read_text().endswith("1,1,N\n")


@posix
def test_a_named_pipe_is_written_and_stays_one(grundy):
    os.mkfifo("pipe.npy")
    with os.fdopen(os.open("pipe.npy", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        assert grundy("table wythoff 0..3 0..5 --list --out pipe.npy").code == 0
        assert np.load(io.BytesIO(reader.read())).tolist() == [[0, 0], [1, 2], [2, 1], [3, 5]]
    assert "no plain file" in grundy("period 0.07 --checkpoint pipe.npy").err
    assert Path("pipe.npy").is_fifo()


@posix
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/{}"])
def test_a_log_behind_a_descriptor_is_added_to(tmp_path, name):
    (path := tmp_path / "log").write_text("earlier\n")
    with path.open("a") as log:
        line = [*COMMAND, "period", "0.07", "--certificate", name.format(log.fileno())]
        out = log if "stdout" in name else subprocess.DEVNULL
        subprocess.run(line, stdout=out, pass_fds=[log.fileno()], check=True)
    assert path.read_text().startswith("earlier\n")
    assert path.read_text().endswith('"\n}\n')


def test_a_second_run_on_a_checkpoint_is_refused(tmp_path):
    class EnoughError(Exception):
        pass

    def rival(_):
        with pytest.raises(InputError, match="Another run is writing"):
            period(games.officers, to=50, checkpoint=tmp_path / "alias")
        raise EnoughError

    (tmp_path / "alias").symlink_to("run")
    with pytest.raises(EnoughError):
        period(games.officers, checkpoint=tmp_path / "run", progress=rival)
    assert period(games.officers, to=50, checkpoint=tmp_path / "run").to == 50
    assert sorted(path.name for path in tmp_path.iterdir()) == ["alias", "run"]


@posix
@pytest.mark.parametrize("sign", ["SIGTERM", "SIGHUP"])
def test_a_run_that_is_told_to_end_saves_first(tmp_path, sign):
    source = "import time\n@game\ndef g(row: str):\n if row == 'slow':\n  yield 'xx'\n"
    source += "  print(flush=True)\n  while row: time.sleep(0.01)\n elif row: yield row[1:]"
    write_rules(tmp_path / "r.py", source)
    with subprocess.Popen(
        [*COMMAND, "solve", "r.py", "slow", "--checkpoint", "run"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as run:
        run.stderr.readline()
        for _ in range(2):  # As `timeout` does.
            run.send_signal(getattr(signal, sign))
    assert (run.returncode, b"grundy checkpoint" in (tmp_path / "run").read_bytes()) == (130, True)


def test_a_survey_replaces_no_file_that_it_has_open(grundy, monkeypatch):
    """Windows would refuse."""
    opened, real_open, real_replace = [], Path.open, Path.replace

    def replace(self, target):
        assert all(
            file.closed for file in opened if Path(file.name).name in (self.name, target.name)
        )
        return real_replace(self, target)

    monkeypatch.setattr(
        Path, "open", lambda *a, **k: opened.append(real_open(*a, **k)) or opened[-1]
    )
    monkeypatch.setattr(Path, "replace", replace)
    for to in (20, 400):
        found = survey("period", "0.07", out="out.jsonl", to=to, jobs=1)
    assert [line["period"] for line in found.results()] == [34]


def test_a_list_may_lie_on_a_drive():
    words = "C:/list.txt", r"d:\games\list.csv", "digraph:edges.csv", "r.py:tree:edges.txt"
    assert [bool(_LIST(word)) for word in words] == [True, True, False, False]


# Reading


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_text_is_the_same_in_each_encoding_and_in_any_pieces(encoding, end, monkeypatch, tmp_path):
    monkeypatch.setattr(files, "_PIECE", 7)
    monkeypatch.setattr(files, "_FIRST_PIECE", 64 if "\n" in end else 999)
    text = "€ £\nZoë,José\n" * 9
    (tmp_path / "in").write_bytes(text.replace("\n", end).encode(encoding))
    assert files.read_text(str(tmp_path / "in"), 999, "words") == text


def test_a_rules_file_may_declare_its_encoding(grundy):
    source = (
        "# coding: cp1251\nfrom grundy import game\n@game\ndef g(s: str):\n if s == 'я': yield ''"
    )
    Path("r.py").write_bytes(source.encode("cp1251"))
    assert grundy("solve r.py я --json").json["outcome"] == "N"


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("ann,bob\nbob,cy\n", 3),
        ("ann,bob\ncy,dan\n", 4),
        ("Ann Bob\nCy Dan\nDan Eve\n", 5),
        ("s t\nt 1\n1 2\n", 4),
        ("start,end\nend,x\n", 3),
        ("room1,room2\nroom2,room3\n", 3),
        ("Person,Friend\nann,bob\nbob,cy\n", 3),
        ("My graph\n\nfrom,to\n-,-\na,b\n", 2),
        (",Actor,Film\n0,ann,up\n1,bob,up\n", 3),
        ("# source target\n1.0 2\n2E+00 3\n", 3),
        ("s t\n1 2\n2 3\n", None),
        ("tutor,pupil\nann,bob\nbob,cy\ncy,dan\n", None),
        ("person,friend\nann,bob\n", None),
        ("Actor,Film\nann,up\n", None),
        ("room1,room2\nroom3,room4\n", None),
        ("My graph\na,b\n", None),
    ],
)
def test_the_first_row_of_an_edge_list(text, order, tmp_path):
    (path := tmp_path / "g.csv").write_text(text)
    if order:
        assert count(games.digraph(path)).total == order
    else:
        with pytest.raises(InputError, match=r"line 1.*may be an edge or a header.*`from to`"):
            games.digraph(path)


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "ISO-8859-7", "UTF-16"])
def test_graphml_is_read_in_its_own_encoding_with_or_without_a_namespace(encoding, tmp_path):
    first, second = b"\xe9 \xe8".decode("latin-1" if "UTF" in encoding else encoding).split()
    text = f'<?xml version="1.0" encoding="{encoding}"?><graphml{{}}><graph edgedefault="directed">'
    text += f'<node id="{first}"/><node id="{second}"/></graph></graphml>'
    for space in (' xmlns="http://graphml.graphdrawing.org/xmlns"', *[""] * ("ISO" in encoding)):
        (path := tmp_path / "g.graphml").write_bytes(text.format(space).encode(encoding))
        graph = games.digraph(path).graph
        assert [*map(graph.label, range(graph.order))] == [first, second]


def test_a_label_is_not_spelt_out_into_neighbours():
    with pytest.raises(InputError, match=r"as in \['mid'\]"):
        games.digraph({"start": "mid"})


@pytest.mark.parametrize(
    "text",
    [
        "Games, round 2\nsubtraction:1,3,4\nkayles\n",
        'Round 2\nid,note,Game\n1,"a\nb","subtraction:1,3,4"\n2,,kayles\n',
        "game;period\nsubtraction:1,3,4;7\nkayles;12\n",
    ],
)
def test_lists_of_games(text, grundy):
    Path("list.txt").write_text(text)
    assert [*Names(["list.txt"])] == ["subtraction:1,3,4", "kayles"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("game,period\nsubtraction:1,3\n", "line 2.*in quotes"), ("kales\nnim\n", "line 1.*kayles")],
)
def test_a_list_of_games_that_is_in_doubt(text, cause, grundy):
    Path("list.txt").write_text(text)
    with pytest.raises(InputError, match=cause):
        Names(["list.txt"])


# Limits


def test_a_limit_holds_while_a_graph_is_read(grundy):
    Path("g.txt").write_text("".join(f"v{n} v{n + 1}\n" for n in range(200_000)) + "bad\n")
    said = grundy("solve digraph:g.txt v1 --time-limit 0.001")
    assert (said.code, "time limit" in said.err) == (3, True)


@posix
def test_a_time_limit_ends_a_wait_for_input():
    line = [*COMMAND, "solve", "nim", "--batch", "-", "--time-limit", "0.1"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        assert run.wait(100) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux is asked")
def test_a_ulimit_is_named_as_the_limit_that_was_hit(tmp_path):
    write_rules(tmp_path / "hog.py", "@game\ndef g(n):\n yield len(bytes(4 * 10**9))")
    line = ["sh", "-c", 'ulimit -v 2000000; exec "$@"', "sh", *COMMAND, "solve", "hog.py", "1"]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, "2 GB (ulimit -v)" in done.stderr) == (3, True)


@pytest.mark.parametrize(
    ("group", "limits"),
    [
        ("0::/jobs/7/step", {"jobs/7/memory.max": "900", "jobs/7/step/memory.max": "max"}),
        ("4:cpu,memory:/jobs/7", {"memory/jobs/7/memory.limit_in_bytes": "900"}),
        ("0::/elsewhere", {"memory.max": "900\n"}),
    ],
)
def test_the_limit_of_any_control_group_above_counts(group, limits, tmp_path, monkeypatch):
    for name, text in (limits | {"cgroup": group}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(memory, "_PROCESS", tmp_path)
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
    assert min(memory._container_limits()) == 900


@pytest.mark.parametrize(("last", "code"), [("n - 1", 0), ("1 // 0", 2)])
def test_a_log_that_the_rules_leave_open_is_written(tmp_path, last, code):
    (tmp_path / "r.py").write_text(
        "from grundy import game\nLOG = open('log.txt', 'w')\n@game\ndef g(n):\n"
        f"    print(n, file=LOG)\n    if n: yield n - 1 if n > 2 else {last}\n"
    )
    done = subprocess.run([*COMMAND, "solve", "r.py", "5"], cwd=tmp_path, capture_output=True)
    assert done.returncode == code
    assert {*(tmp_path / "log.txt").read_text().split()} >= {*"5432"}
