"""`solve --batch`."""

import csv
import io
import random
from pathlib import Path

import pytest
from helpers import write_rules

_CLEAN = "3 5\n4 4\n10 6\n"
_ANSWERS = "P\t0\nN\t7\nP\t0\n"


@pytest.mark.parametrize(
    "content",
    [
        _CLEAN.encode(),
        b"\xef\xbb\xbfm,n\r\n3,5\r\n4,4\r\n10,6",
        b"Tests for round 2\n\nfirst;second\n3;5\n\n4; 4\n;\n10;6;\n",
        b"3\t5\r4\t4\r10\t6\r",
        b'"m","n"\n"3","5"\n"4","4"\n"10","6"\n',
        b"# made by a script\n(3, 5)\n  4 x 4  \n1e1 2*3\n",
        b"sep=;\n3.0;5.0\n04;4\n10;6\n",
        _CLEAN.encode("utf-16"),
    ],
)
def test_files_as_people_save_them(grundy, content):
    Path("in.csv").write_bytes(content)
    result = grundy("solve wythoff --batch in.csv")
    assert (result.code, result.out) == (0, _ANSWERS)
    assert result.err.count("was passed over") == 2 * content.startswith(b"Tests")


def test_a_bad_line_loses_no_other(grundy, monkeypatch):
    lines = b"3 5\n4 four\n\n1 2 3\n-1 2\n4 4\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines)))
    result = grundy("solve wythoff --batch -")
    assert (result.code, result.out) == (2, "P\t0\n?\n?\n?\nN\t7\n")
    assert [line.split(":")[1] for line in result.err.splitlines()] == [
        " Line 2",
        " Line 4",
        " Line 5",
    ]


def test_a_title_that_may_be_a_slip_is_named(grundy):
    Path("in").write_text("THX\nTHH\n")
    result = grundy("solve mock-turtles --batch in")
    assert (result.out, result.err) == ("N\t6\n", "Line 1, 'THX', was passed over as a title.\n")


def test_a_comment_may_follow_a_position(grundy):
    Path("in").write_text("1 2 # lost\n1 3\t# won, by 1 move\n")
    assert grundy("solve wythoff --batch in").out == "P\t0\nN\t4\n"


def test_a_mistyped_first_line_is_no_heading(grundy):
    Path("in").write_text("l0 6\n3 5\n")
    assert grundy("solve wythoff --batch in").out == "?\nP\t0\n"


def test_thousands_are_not_guessed(grundy):
    Path("in").write_text("1,200\n1,2,4\n")
    result = grundy("solve nim --batch in")
    assert result.out == "?\nN\t7\n"
    assert "ambiguous" in result.err


_RULES = """
@game(where="k >= 1")
def strange(n, k):
    for d in range(1, n // k + 1):
        yield n - d, k

@game
def piles(*p):
    for i, x in enumerate(p):
        for k in (1, 3, 4):
            if k <= x:
                yield p[:i] + (x - k,) + p[i + 1:]
"""


@pytest.mark.slow(every=3)
@pytest.mark.parametrize(
    ("game", "widths", "top", "flags"),
    [
        ("kayles", (1, 2, 3), 10**18, ""),
        ("kayles", (1, 2), 12, "--misere"),
        ("wythoff", (2,), 900, ""),
        ("wythoff", (2,), 900, "--moves 2 --count-moves"),
        ("chocolate", (2,), 10**12, ""),
        ("r.py:strange", (2,), 10**6, ""),
        ("r.py:piles", (2, 6), 10**17, ""),
    ],
)
def test_each_line_is_as_solve_says(grundy, game, widths, top, flags):
    write_rules("r.py", _RULES)
    rng = random.Random(0)
    rows = [[rng.randint(1, top >> rng.choice([0, 2])) for _ in range(k)] for k in widths * 2]
    lines = [" ".join(map(str, row)) for row in rows]
    Path("in").write_text("\n".join(lines))
    results = grundy(f"solve {game} --batch in {flags} --json").json["results"]
    assert [result.pop("line") for result in results] == [*range(1, len(lines) + 1)]
    for line, result in zip(lines, results, strict=True):
        alone = grundy(f"solve {game} {line} {flags} --json").json
        assert result == {name: alone[name] for name in result}


def test_lines_of_text_and_sums(grundy):
    Path("in").write_text("coins\nTHH\nHHT + nim 3\n")
    assert grundy("solve turning-turtles --batch in").out == "N\t1\nP\t0\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [("--batch none", "Cannot read"), ("3 --batch in", "from the file"), ("--batch in", "no posi")],
)
def test_refusals(grundy, words, message):
    Path("in").write_text("just a title\n")
    result = grundy(f"solve nim {words}")
    assert (result.code, result.out) == (2, "")
    assert message in result.err


def test_an_error_of_a_spreadsheet_is_no_comment(grundy):
    Path("in.txt").write_text("3\n# note\n#DIV/0!\n4\n")
    assert grundy("solve nim --batch in.txt").out == "N\t3\n?\nN\t4\n"


@pytest.mark.parametrize("line", ["1 618;5", "5\t1\N{NO-BREAK SPACE}618", "1 000"])
def test_thousands_set_apart_by_spaces_are_not_read_as_two_heaps(line, grundy, tmp_path):
    (tmp_path / "heaps.txt").write_text(f"1 618 0\n{line}\n", "utf-8")
    result = grundy("solve nim --batch heaps.txt")
    assert (result.out, "one number or several" in result.err) == ("N\t619\n?\n", True)


@pytest.mark.parametrize(
    ("game", "text", "answers"),
    [
        ("r.py:strange", "k,n\n1,5\n", "N5"),
        ("r.py:strange", "Homework 3\n# K N\n1 5\n", "N5"),
        ("r.py:strange", 'Sheet,2026\n,note,k,n\n0,"two\nlines",1,5\n1,,9,5\n', "N5 P0"),
        ("r.py:strange", "5,1,first\n5,9,second\n", "N5 P0"),
        ("r.py:strange", "n,k\n,1\n5,1,7\n", "? ?"),
        ("nim", ",a,b\n7,1,1\n", "P0"),
        ("nim", "Name;ID;Pile 1;Pile 2\nAnn;7;1;1\nBob;8;2;\n", "P0 N2"),
        ("nim", "Test cases\n3 4\n", "N7"),
        ("nim", "heaps\n3 4 7\n", "P0"),
        ("nim", "pow(2,10)\n0\n", "N1024 P0"),
        ("nim", "l2\n3\n", "? N3"),
        ("nim", "#N/A\n3\n", "? N3"),
        ("nim", "1.23457E+14\n1e+18\n9007199254740992.0\n1e2\n3.00e+00\n", "? ? ? N100 N3"),
        ("nim", "2,5;3\n", "?"),
        ("staircase-nim", "b,a\n0,1\n", "N1"),
        ("fibonacci-nim", "8\n9 2\n", "P0 N1"),
        ("turning-turtles", "1 200\t201\n", "?"),
        ("turning-turtles", "id,coins\n7,THH\n", "N1"),
    ],
)
def test_columns_and_cells(grundy, game, text, answers):
    write_rules("r.py", _RULES)
    Path("in").write_text(text)
    assert grundy(f"solve {game} --batch in").out.replace("\t", "").split() == answers.split()


@pytest.mark.parametrize(
    ("game", "text"),
    [
        ("nim", "student,a,b\n1,1,1\n"),
        ("nim", "round,heap\n1,0\n"),
        ("wythoff", "x,y,z\n1,2,3\n"),
        ("wythoff", "n,x\n1,2\n"),
        ("wythoff", "id,note\n1,2\n"),
    ],
)
def test_columns_that_are_in_doubt_are_refused(grundy, game, text):
    Path("in").write_text(text)
    said = grundy(f"solve {game} --batch in")
    assert (said.code, said.out, "line 1" in said.err) == (2, "", True)


@pytest.mark.parametrize(
    ("game", "ranges", "flags"),
    [
        ("wythoff", "0..2 1..3", ""),
        ("nim", "0..2 0..2", ""),
        ("kayles", "0..5", "--misere"),
        ("staircase-nim", "0..1 0..2", "--outcome-only"),
        ("cram", "1..2 1..3", ""),
    ],
)
def test_the_csv_of_a_table_is_a_batch(grundy, game, ranges, flags):
    grundy(f"table {game} {ranges} {flags} --out t.csv")
    wanted = [row["outcome"] for row in csv.DictReader(Path("t.csv").read_text().splitlines())]
    said = grundy(f"solve {game} --batch t.csv {flags}")
    assert (said.code, [line[0] for line in said.out.splitlines()]) == (0, wanted)


@pytest.fixture
def short_chunks(monkeypatch):
    monkeypatch.setattr("grundy.runtime.files._PIECE", 16)
    monkeypatch.setattr("grundy.cli.batch._MOST_LINES", 3)


@pytest.mark.usefixtures("short_chunks")
def test_later_lines_do_not_inherit_the_parameters_of_earlier_ones(grundy):
    source = "@game\ndef g(a, b, k):\n if a >= k > 0: yield a - k, b, k\n if b: yield a, b - 1, k"
    write_rules("r.py", source)
    rows = [(900 - i, 800 - i, k) for k in (7, 5, 6) for i in range(8)]
    Path("in").write_text("".join(f"{a} {b} {k}\n" for a, b, k in rows))
    values = [line["value"] for line in grundy("solve r.py --batch in --json").json["results"]]
    assert values == [a // k % 2 ^ b % 2 for a, b, k in rows]


@pytest.mark.usefixtures("short_chunks")
def test_a_limit_keeps_the_answers_so_far_and_reads_no_further(grundy):
    write_rules("r.py", "@game\ndef g(n):\n while n >= 99: n += 1\n if 0 < n < 9: yield n - 1")
    Path("in").write_text("1\n" * 40 + "99\n" + "2\n" * 999)
    said = grundy("solve r.py --batch in --time-limit 2 --json")
    assert (said.code, said.json["status"], "from line 41 on" in said.err) == (3, "unknown", True)
    assert [line.get("outcome") for line in said.json["results"][:41]] == ["N"] * 40 + [None]
    assert len(said.json["results"]) < 99
