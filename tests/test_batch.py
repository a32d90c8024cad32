"""`solve --batch`."""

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
