"""Surveys: patterns, resuming, isolation, and a real cluster on loopback."""

import contextlib
import csv
import json
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from helpers import STORED, load, write_rules
from hypothesis import given
from hypothesis import strategies as st

from grundy import InputError, check, coin_game, game, games, period, survey
from grundy.results.as_json import period_fields
from grundy.surveys import pools, runner
from grundy.surveys.job import Job, Task
from grundy.surveys.packing import Packer
from grundy.surveys.patterns import Names

FIXTURE = STORED / "surveys" / "1.jsonl"
TAKES = """
def takes(*allowed):
    @game
    def heap(n):
        yield from (n - k for k in allowed if k <= n)
    return heap
"""


def lines(path="out.jsonl"):
    found = [json.loads(line) for line in Path(path).read_text().splitlines()]
    by_game = {line["game"]: line for line in found}
    assert len(by_game) == len(found)
    return by_game


def wait_for(condition):
    deadline = time.monotonic() + 100
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("word", "count", "last"),
    [
        ("0.???", 512, "0.777"),
        ("?.?7", 16, "4.77"),
        ("0.{2?}?", 8, "0.{2?}7"),
        ("subtraction:subsets(1..4)", 15, "subtraction:1,2,3,4"),
        ("all-but:subsets(1..9, size=2..3)", 120, "all-but:7,8,9"),
        ("subtraction:1,{2..4},{5..6}", 6, "subtraction:1,4,6"),
        ("subtraction:1..3", 1, "subtraction:1..3"),
        ("rules/a.py:takes:1..2,3..5", 6, "rules/a.py:takes:2,5"),
        ("rules/a.py:takes:subsets(1..2,5..6)", 15, "rules/a.py:takes:1,2,5,6"),
        ("./rules/*.py:g", 2, "rules/b.py:g"),
        ("rules", 2, "rules/b.py"),
        ("@list", 10, "subtraction:1,4"),
    ],
)
def test_patterns(word, count, last, grundy):
    Path("rules").mkdir()
    Path("rules/a.py").touch()
    Path("rules/b.py").touch()
    Path("list").write_text(
        'game\r\n# Some\r\nkayles # too\r\n\r\n0.?;\r\n"subtraction:1,4",', "utf-16"
    )
    names = Names([word])
    assert (len(names), len({*names}), [*names][-1]) == (count, count, last)


@given(st.sets(st.integers(1, 30), min_size=1, max_size=6), st.none() | st.integers(0, 200))
def test_a_small_set_has_the_period_of_the_general_search(tmp_path_factory, takes, to):
    game, path = games.subtraction(takes), tmp_path_factory.getbasetemp() / "general"
    path.unlink(missing_ok=True)
    quick, general = period(game, to=to), period(game, to=to, checkpoint=path)
    assert (quick, str(quick)) == (general, str(general))


def test_each_line_is_the_answer_to_the_question(grundy):
    named = "0.?7 kayles 0.77 subtraction:7,2,4"
    result = grundy(f"survey period {named} --to 400 --out out.jsonl --csv out.csv")
    assert (result.code, "The largest proved period is 34, of 0.07." in result.out) == (0, True)
    for name, line in (found := lines()).items():
        alone = grundy(f"period {name} --to 400 --json").json
        assert all(line[field] == alone[field] for field in ("status", "period", "preperiod", "to"))
    assert [*Names(["out.csv"])] == [*Names(["0.?7", "kayles", "subtraction:7,2,4"])]
    rows = [*csv.DictReader(Path("out.csv").read_text().splitlines())]
    assert [row["game"] for row in rows] == [*Names(["0.?7", "kayles", "subtraction:7,2,4"])]
    assert [row["period"] for row in rows] == [str(found[r["game"]]["period"] or "") for r in rows]


def test_a_torn_line_is_dropped_and_only_its_game_is_run_again(grundy):
    shutil.copy(FIXTURE, "out.jsonl")
    whole, command = lines(), "survey period 0.?7 --to 100 --out out.jsonl --json"
    assert grundy(command).json["computed"] == 0
    for cut, again in ((1, 0), (30, 1), (len(FIXTURE.read_text().splitlines()[-1]) - 3, 1)):
        Path("out.jsonl").write_bytes(FIXTURE.read_bytes()[:-cut])
        assert grundy(command).json["computed"] == again
        assert {n: x["status"] for n, x in lines().items()} == {
            n: x["status"] for n, x in whole.items()
        }


def test_unsettled_games_are_run_again_only_under_higher_limits(grundy):
    shutil.copy(FIXTURE, "out.jsonl")
    before = lines()
    unsettled = {name for name, line in before.items() if line["status"] != "proved"}
    for limits in ("--to 50", "--to 100 --time-limit 5"):
        assert grundy(f"survey period 0.?7 {limits} --out out.jsonl --json").json["computed"] == 0
    assert grundy("survey period 0.?7 --to 400 --out out.jsonl --json").json["computed"] == len(
        unsettled
    )
    assert {name for name, line in lines().items() if line != before[name]} == unsettled
    assert ([*lines()], lines()["0.77"]["period"]) == ([*before], 12)
    assert [path.name for path in Path().iterdir()] == ["out.jsonl"]


def test_lines_that_a_kill_left_beside_the_file_go_into_it(grundy):
    shutil.copy(FIXTURE, "out.jsonl")
    better = lines()["0.77"] | period_fields(period(games.kayles))
    Path(".out.jsonl.grundy-retried").write_text(json.dumps(better) + '\n{"version": 1, "ga')
    assert grundy("survey period 0.77 --to 100 --out out.jsonl --json").json["computed"] == 0
    assert (len(lines()), lines()["0.77"]["status"]) == (8, "proved")


def test_a_killed_survey_resumes(grundy):
    words = ["survey", "period", "subtraction:subsets(1..12)", "--out", "out.jsonl"]
    with subprocess.Popen([sys.executable, "-m", "grundy", *words]) as run:
        wait_for(lambda: Path("out.jsonl").exists() and Path("out.jsonl").stat().st_size > 9000)
        run.send_signal(signal.SIGSTOP)
        workers = psutil.Process(run.pid).children()
        assert "Another survey" in grundy("survey period nim --out out.jsonl").err
        run.kill()
    saved = Path("out.jsonl").read_text().count("\n")
    assert grundy(" ".join(map(repr, words)) + " --json").json["computed"] == 4095 - saved
    assert {*lines()} == {*Names(words[2:3])}
    wait_for(lambda: not any(w.is_running() and w.status() != "zombie" for w in workers))


@pytest.mark.parametrize(
    ("content", "words", "cause"),
    [
        (None, "quotient 0.77", "another question"),
        (None, "period 0.77 --misere", "another question"),
        ("my notes", "period 0.77", "Line 1 of out.jsonl is no result"),
        ('{"version": 1, "ga\n{"version": 1', "period 0.77", "Line 1 of out.jsonl is no result"),
        (FIXTURE.read_text().replace("\n", " "), "period 0.77", "Line 1 of out.jsonl is no result"),
        ('{"version": 2}\n', "period 0.77", "newer grundy"),
        (None, "quotient 0.77 --to 10**7", "from 0 to 1,000,000"),
        (None, "solve 0.77", "period, prove or quotient"),
        (None, "period 0.77 --claim n", "no option --claim"),
        (None, "prove 0.77 --claim 'n =='", "n =="),
        (None, "period 0.7 kales", "Did you mean kayles"),
        (None, "period *.py", "There is no file"),
        (None, "period 0.??????????", "at most 1,000,000,000 games"),
        (None, "period 0.77 --jobs 0", "number of jobs"),
        (None, "period 0.77 --csv out.jsonl", "ends in .csv"),
    ],
)
def test_a_refusal_leaves_the_file_as_it_was(content, words, cause, grundy):
    Path("out.jsonl").write_text(content := content or FIXTURE.read_text())
    result = grundy(f"survey {words} --out out.jsonl")
    assert (result.code, cause in result.err) == (2, True), result.err
    assert Path("out.jsonl").read_text() == content


def test_one_games_trouble_stops_no_other(grundy, monkeypatch):
    monkeypatch.setattr(runner, "GRACE", 2)
    write_rules("=crash.py", "import os\nos.abort()")
    write_rules("stuck.py", "print(input)\nsum(range(10**13))")
    write_rules("wrong.py", "@game\ndef g(n):\n    yield input()")
    line = "survey period =crash.py kayles stuck.py wrong.py 0.3 --time-limit 1 --out out.jsonl"
    assert grundy(f"{line} --csv out.csv").code == 0
    statuses = {name: own["status"] for name, own in lines().items()}
    assert statuses == {
        "=crash.py": "crashed",
        "stuck.py": "unknown",
        "wrong.py": "error",
        "kayles": "proved",
        "0.3": "proved",
    }
    assert "wrong.py, line 4" in lines()["wrong.py"]["reason"]
    assert Path("out.csv").read_text().splitlines()[1].startswith('"\'=crash.py"')
    write_rules("wrong.py", "@game\ndef g(n):\n    if n:\n        yield n - 1")
    line = line.replace("limit 1", "limit 0.9").replace("stuck.py", "")
    # A file that imports os may rest on anything, and has left no digest of its values.
    assert grundy(f"{line} --json").json["computed"] == 2


def test_the_library_takes_any_iterable(grundy):
    family = load(TAKES, "takes")
    mixed = (
        family(1, 4),
        games.subtraction(range(1, 15)),
        ("mine", family(2)),
        "subtraction:{1..2}",
        games.nim,
    )
    found = survey(
        "prove", iter(mixed), out="out.jsonl", certificates="proofs", values=True, jobs=1
    )
    results = {line["game"]: line for line in found.results()}
    assert (found.total, results["mine"]["status"]) == (6, "proved")
    assert results["subtraction:" + ",".join(map(str, range(1, 15)))]["law"] == "n % 15"
    own = results["heap[allowed=(1, 4)]"]
    assert check(Path("proofs", own["certificate"])).law == own["law"]
    assert not survey("prove", [family(1, 4)], out="out.jsonl", values=True).computed
    with pytest.raises(InputError, match="Two games are called"):
        survey("prove", [("mine", family(2)), ("mine", family(3))], out="out.jsonl", values=True)


def _by_table(held, takes):
    @game
    def heap(n):
        yield from (n - k for k in takes(held) if k <= n)

    return heap


def _by_default(k):
    return game(lambda n, *, most=k: range(max(n - most, 0), n))


_LAMBDAS = lambda _: (1, 2), lambda _: (1, 3)


@pytest.mark.parametrize(
    "pair",
    [
        lambda: [_by_table({1: 0, k: 0}, list) for k in (2, 3)],
        lambda: [_by_table(np.array([1, k]), list) for k in (2, 3)],
        lambda: [_by_table(None, takes) for takes in _LAMBDAS],
        lambda: [_by_default(2), _by_default(1)],
        lambda: [games.subtraction(1, 2), games.subtraction(1, 3)],
        lambda: [coin_game(_by_default(k).rules) for k in (2, 1)],
        lambda: [games.from_zero(games.coins(text)) for text in ("1-2", "1-3")],
        lambda: [games.mock_turtles, games.from_zero(games.mock_turtles)],
    ],
)
def test_two_games_are_never_taken_for_one(pair):
    first, second = (Packer().task(("mine", own)).rules for own in pair())
    assert second != first == Packer().task(("mine", pair()[0])).rules


def test_a_name_that_passes_to_another_game_is_run_again(grundy):
    for takes, wanted in (((1, 2), 3), ((1, 2, 3), 4)):
        found = survey("period", {"mine": games.subtraction(*takes)}, out="out.jsonl")
        assert [line["period"] for line in found.results()] == [wanted]


def test_the_summary_says_why_games_failed(grundy):
    out = grundy("survey prove subtraction:1 --claim 'm % 2' --out out.jsonl").out
    assert re.search(r"The first failure is that of subtraction:1: .*\bm\b", out)


def test_tiny_tasks_are_batched_and_few_are_under_way():
    class Instant(pools.Local):
        def _run(self, tasks):
            sizes.append(len(tasks))
            return runner.Done([task.name for task in tasks[:700]], 1e-3)

    sizes, drawn, done = [], [], []
    tasks = (drawn.append(n) or Task(str(n)) for n in range(30_000))
    with contextlib.closing(Instant(Job("period", {}, {}), 2)) as pool:
        for names in pools.results(pool, tasks, None):
            done += map(int, names)
            assert len(drawn) - len(done) <= 4000
    assert (sorted(done), len(sizes) < 100) == (drawn, True)


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_local_results(grundy):
    Path("home").mkdir()
    Path("home/helper.py").write_text(
        "import time\ndef slowly(k):\n    time.sleep(0.1)\n    return k"
    )
    body = "from helper import slowly\nfrom grundy.games import take_and_break\n"
    write_rules(
        "home/family.py", body + "def own(k):\n    return take_and_break(f'0.{slowly(k):o}')"
    )
    words = "survey period home/family.py:own:1..40 'subtraction:subsets(1..6)' --to 300"
    assert grundy(f"{words} --out local.jsonl").code == 0
    Path("elsewhere").mkdir()
    dask = [sys.executable, "-m", "dask"]
    shared = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
    shared += ["--scheduler-file", "scheduler.json"]
    with contextlib.ExitStack() as stack:

        def start(*line, **more):
            process = stack.enter_context(subprocess.Popen(line, stderr=subprocess.DEVNULL, **more))
            stack.callback(process.kill)
            return process

        start(*dask, "scheduler", "--port", "0", *shared, cwd="elsewhere")
        own = [*dask, "worker", "--nthreads", "1", "--no-nanny", "--local-directory", ".", *shared]
        workers = [psutil.Process(start(*own, cwd="elsewhere").pid) for _ in range(2)]
        wait_for((path := Path("elsewhere/scheduler.json")).exists)
        wait_for(lambda: path.read_text().endswith("}"))
        address, killed = json.loads(path.read_text())["address"], []

        def kill_one(progress):
            if not killed and progress.done > 4 and all(own.children() for own in workers):
                workers[0].kill()
                killed.append(progress.done)

        names = ["home/family.py:own:1..40", "subtraction:subsets(1..6)"]
        survey("period", names, to=300, out="out.jsonl", scheduler=address, progress=kill_one)
    assert killed[0] < 103
    assert lines() == lines("local.jsonl")
    assert {line["status"] for line in lines().values()} <= {"proved", "checked", "unknown"}
