"""The routes and their guards, and rules that are read but never run."""

import asyncio
import http.client
import itertools
import json
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import serving
from helpers import HEADER, by_definition, compiled, facts, load

from grundy import RulesError, check, prove, solve
from grundy.rules.unrun import game_of_text
from grundy.web import jobs, pool
from grundy.web.messages import for_the_page
from grundy.web.pool import Workers
from grundy.web.worker import answer

pytestmark = pytest.mark.xdist_group("server")
EXAMPLES = sorted((Path(jobs.__file__).parent / "examples").iterdir())


@pytest.fixture(scope="module")
def send():
    with serving.server("--time-limit=2") as (address, _):

        def request(path, body=None, **headers):
            connection = http.client.HTTPConnection(urlsplit(address).netloc)
            headers = {"Content-Type": "application/json"} | headers
            connection.request("GET" if body is None else "POST", path, body, headers)
            with connection.getresponse() as response:
                response.text = response.read().decode()
            connection.close()
            return response

        yield request


def ask(question, **fields):
    status, text = answer(question, fields, 30, 10**9)
    return status, json.loads(text)


def test_guards(send):
    nim = '{"game": "nim", "position": "3"}'
    assert "default-src 'none'" in send("/").headers["Content-Security-Policy"]
    assert json.loads(send("/api/solve", nim).text)["value"] == 3
    assert send("/", Host="example.test").status == 403
    assert send("/api/solve", nim, Origin="http://example.test").status == 403
    assert send("/api/solve", nim, Origin="null").status == 403
    assert send("/api/solve", nim, **{"Content-Type": "text/plain"}).status == 415
    assert send("/api/solve", " " * 260_000).status == 413
    assert [send("/api/solve", body).status for body in ("[]", "{", "[" * 9000)] == [400] * 3
    assert [send(p).status for p in ("/static/../server.py", "/static/..%2Fpool.py")] == [404] * 2


def test_a_job_ends_at_its_limit_and_the_next_one_runs(send):
    endless = {"rules": "@game\ndef g(n):\n while n: n += 1\n yield 0", "position": "1"}
    assert "time limit" in send("/api/solve", json.dumps(endless)).text
    assert send("/api/solve", '{"game": "nim", "position": "3"}').status == 200


def test_routes_answer_as_the_commands_do(grundy):
    solved = ask("solve", game="wythoff", position="3 4 + nim 2")[1]
    assert solved.pop("text") == grundy("solve wythoff 3 4 + nim 2").out.strip()
    assert solved == grundy("solve wythoff 3 4 + nim 2 --json").json
    assert ask("table", game="kayles", ranges="0..9")[1] == grundy("table kayles 0..9 --json").json
    assert ask("solve", game="nim", position="2**53+1")[1]["value"] == str(2**53 + 1)


@pytest.mark.parametrize(
    "fields",
    [
        {"game": "own.py", "position": "1"},
        {"game": "tartan:own.py,twins", "position": "H"},
        {"game": "nim", "position": "1 + own.py 1"},
        {"game": "ruler", "position": "@own.py"},
    ],
)
def test_the_page_opens_no_file(grundy, fields):
    Path("own.py").write_text("open('ran', 'w')")
    status, said = ask("play", **fields)
    assert (status, "does not open files" in said["error"], Path("ran").exists()) == (
        400,
        True,
        False,
    )


@pytest.mark.parametrize(
    "steps", ["0:3=3", "0:4=1", "1:3=1", "k0", "0:3o1o2", "0:3s1s1", "0:3=", "x"]
)
def test_steps_that_do_not_fit_are_refused(steps):
    assert ask("play", game="nim", position="3", steps=steps)[0] == 400


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_unrun_rules_equal_those_that_python_runs(path):
    unrun = game_of_text(path.read_text())
    run = load(path.read_text(), unrun.name)
    width = len(unrun.signature.named) or 3
    for start in [("IIXIII",)] if unrun.alphabet else itertools.product((1, 4, 7), repeat=width):
        assert [*unrun.options(start)] == [*run.options(start)]


def test_unrun_rules_with_helpers_compile_and_prove(tmp_path):
    game = game_of_text(
        "import math\nMOST = 2\nTAKES = [k * k for k in range(1, MOST + 1)]\n"
        "def fits(n, k, least=0):\n return n - k >= math.gcd(least, 0)\n"
        "@game(where='n >= MOST - 2')\ndef g(n):\n yield from (n - k for k in TAKES if fits(n, k))"
    )
    assert facts(compiled(game, (range(50),))) == facts(by_definition(game, (range(50),)))
    (path := tmp_path / "c.json").write_text(prove(game).certificate())
    assert check(path).law == "n % 5 in (0, 2)"
    assert solve(game(10**30 + 4)).value == 2


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("open('ran', 'w')", 1),
        ("X = open('ran', 'w')", 1),
        ("\nimport os", 2),
        (HEADER, 2),
        ("@open('ran', 'w')\ndef g(n): yield 0", 1),
        ("@game(where=open('ran', 'w'))\ndef g(n): yield 0", 1),
        ("@game\ndef g(n=open('ran', 'w')): yield 0", 2),
        ("@game\ndef g(n):\n open(1)\n yield 0", 3),
        ("@game\ndef g(n):\n yield game.__globals__", 3),
        ("@game\ndef g(*n):\n import grundy\n yield 0", 3),
        ("@game\ndef g(*n):\n yield exec(1)", 3),
        ("@game\ndef g(n):\n break", 3),
        ("@game\ndef g(n):\n\n yield 1 // (n - 1)", 4),
        ("\n@game(wher='n')\ndef g(n): yield 0", 2),
    ],
)
def test_what_is_not_read_is_not_run(grundy, text, line):
    status, said = ask("solve", rules=text, position="1")
    assert (status, said["line"], Path("ran").exists()) == (400, line, False)


def test_the_text_holds_one_game():
    with pytest.raises(RulesError, match="Put @game above one"):
        game_of_text("def g(n): yield 0")


def test_a_missing_extra_is_named(grundy, monkeypatch):
    monkeypatch.setattr("grundy.runtime.extras.find_spec", lambda name: None)
    assert '".[web]"' in grundy("serve").err
    assert '".[plot]"' in grundy("table nim 0..3 --plot a.png").err


@pytest.mark.parametrize(
    ("body", "line", "advice"),
    [
        ("if n: return n - 1", 3, "Write `yield n - 1`"),
        ("if n and not g(n - 1): yield 0", 3, "call themselves"),
        ("yield n / 2", 3, "Write `n // 2`"),
        ("yield isqrt(n)", 3, "from math import isqrt"),
        ("for k in (0, 1):\n  if k <= n: yield n - k", 4, "changes nothing"),
        ("k = 1\n while k <= n: pass\n if n: yield 0", 4, "this loop does not end at n = 1"),
    ],
)
def test_a_slip_gets_its_line_and_what_to_change(body, line, advice):
    status, said = ask("table", rules=f"@game\ndef g(n):\n {body}", ranges="0..399")
    assert (status >= 400, said["line"], advice in said["error"]) == (True, line, True)


def test_the_page_names_no_option_of_the_command():
    said = ask("prove", game="chocolate", values=True)[1]["error"]
    assert "Untick “for the nim-value”" in said
    assert (
        for_the_page("It is long. Try --moves 0. Move to '--x--'.")
        == "It is long. Move to '--x--'."
    )


@pytest.mark.parametrize(
    ("game", "misere", "words"),
    [
        ("subtraction:1,3,4", False, "Take 1, 3 or 4"),
        ("all-but:2,7", False, "not 2 or 7"),
        ("moore:2", False, "at most 2"),
        ("subtraction-coins:1,3", False, "1 or 3 places"),
        ("tartan:twins,ruler", False, "ruler: In a row"),
        ("acrostic:twins,ruler", False, "a move of twins within one column"),
        ("chocolate", True, "1x1 wins"),
        ("euclid", True, "empties a pile loses"),
        ("notakto", False, "the last one wins"),
    ],
)
def test_the_rules_have_their_numbers_and_follow_the_convention(game, misere, words):
    assert words in ask("play", game=game, misere=misere)[1]["rules"][0]["text"]


def test_a_light_job_does_not_wait_behind_heavy_ones():
    class Slow(Workers):
        async def _run(self, line, seconds):
            async with asyncio.timeout(0.01 if seconds == pool._TRIAL else None):
                await (asyncio.Event().wait() if b"heavy" in line else asyncio.sleep(0))
            return 200, line

    async def scene():
        workers = Slow(pool.Limits(60, 10**9))
        heavy = [asyncio.ensure_future(workers.ask("heavy", {})) for _ in range(30)]
        await asyncio.sleep(0)
        answered = await workers.ask("light", {})
        waiting = len(workers._waiting)
        for job in heavy:
            job.cancel()
        return answered[0], waiting > 20

    assert asyncio.run(scene()) == (200, True)
