"""The command, as it is typed."""

import csv
import importlib.metadata
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import write_rules

from grundy.notation.catalogue import CATALOGUE

TAKES = """
    @game
    def takes(n):
        for k in (1, 3, 4):
            if k <= n:
                yield n - k
"""


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        *(
            (f"nim {words}", "nim 3 4 5")
            for words in ("3,4,5", "'(3, 4, 5)'", "3, 4, 5", "'3 4 5'")
        ),
        *((f"nim {words}", "nim 3 4 5") for words in ("[3,4,5]", "3 + 4 + nim 5", "003 2**2 5.0")),
        *((f"wythoff {words}", "wythoff 3 7") for words in ("3x7", "3 x 7", "'(3,' '7)'", "3;7")),
        ("wythoff 3\N{MULTIPLICATION SIGN}7", "wythoff 3 7"),
        ("wythoff 1,002", "wythoff 1 2"),
        ("wythoff 0x7", "wythoff 0 7"),
        ("euclid 1,000 3,000", "euclid 1000 3000"),
        ("NIM 1e3 1_001 10**18+1", "nim 1000 1001 1000000000000000001"),
        ("nim \N{FULLWIDTH DIGIT THREE} \N{EN DASH}misere", "nim 3 --misere"),
        ("Turning_Turtles 't h,h'", "turning-turtles THH"),
        ("turning-turtles T H H", "turning-turtles 3,2"),
        ("'subtraction:{4, 1..2}' 9", "subtraction:1,2,4 9"),
        ("subtraction:1-3 9", "subtraction:1,2,3 9"),
        ("fibonacci-nim 17", "fibonacci-nim 17 16"),
        ("lino-calvin:5x5 2 1", "lino-calvin 2 1"),
    ],
)
def test_spellings_of_a_position(grundy, typed, clean):
    assert grundy(f"solve {typed} --json").json == grundy(f"solve {clean} --json").json != None  # noqa: E711


@pytest.mark.parametrize(
    "typed", ["1...5 2..1e1", "1 .. 5 2 .. 10", "1..5,2..10", "1..5x2..10", "1..5, 2..5*2"]
)
def test_spellings_of_ranges(grundy, typed):
    assert grundy(f"count wythoff {typed} --json").json["total"] == 45


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve nimm 3", "Did you mean nim?"),
        ("solve nim 3 + wytoff 1 2", "Did you mean wythoff?"),
        ("solve wythoff 3", "wythoff(m, n) takes 2 coordinates, but got 1"),
        ("solve wythoff 3 + nim 4", "wythoff(m, n) takes 2 coordinates"),
        ("solve nim 1,000", "ambiguous: write 1000, or 1 0"),
        ("solve nim 0x10", "ambiguous"),
        ("solve nim 10^18", "10**18"),
        ("solve nim 9**9**9", "digits"),
        ("solve nim -3", "-3 is negative"),
        ("solve nim 2.5", "not a whole number"),
        ("solve nim", "Give a position"),
        ("solve nim 3 +", "must follow"),
        ("solve twenty-one 22", "said <= 21"),
        ("solve twins HTXT", "Coin 3 of HTXT is 'X'"),
        ("solve subtraction 5", "subtraction:1,3,4"),
        ("solve subtraction:0,1 5", "above 0"),
        ("solve subtraction:1..1e9 5", "at most 100,000"),
        ("solve nim:3 5", "nothing after a colon"),
        ("solve missing.py 3", "no file missing.py"),
        ("solve nim 3 --misre", "Did you mean --misere?"),
        ("solve nim 3 --misere --normal", "not both"),
        ("solve nim 3 --moves", "needs a value"),
        ("solve nim 3 --copies 2", "solve has no option --copies"),
        ("solve nim 3 --time-limit soon", "seconds"),
        ("solve nim 3 --memory-limit lots", "500MB"),
        ("solv nim 3", "Did you mean solve?"),
        ("solve", "Name a game"),
        ("count wythoff 1..5", "takes 2 ranges"),
        ("count nim 1-10", "1..10"),
        ("count nim 5..1", "empty"),
        ("count nim -5..-1", "not negative"),
        ("count nim 1..5 --where 'n = 2'", "=="),
        ("table nim 1..5 --out t.xlsx", ".csv"),
        ("table nim 1..5 --out nowhere/t.csv", "no folder"),
        ("table wythoff 1..5 1..5 --out b.txt", "one sequence"),
        ("solve subtraction:1, 3, 4 10", "ends in a comma"),
        ("count nim 1..9 --where 'n > 3' --where 'n < 6'", "given twice"),
        ("games chess", "no game called chess"),
    ],
)
def test_bad_input_gets_one_message(grundy, line, message):
    result = grundy(line)
    assert (result.code, result.out) == (2, "")
    assert message in result.err
    assert result.err.count("\n") == 1


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("    ", "\t").encode(),
        lambda text: text.replace("    ", "\xa0" * 4).encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("cp1252"),
    ],
)
def test_rules_files_as_editors_save_them(grundy, save):
    write_rules("clean.py", TAKES + "    # misère is not asked for\n")
    Path("saved.py").write_bytes(save(Path("clean.py").read_text(encoding="utf-8")))
    result = grundy("solve saved.py 10 --json --verbose")
    assert result.json == grundy("solve clean.py 10 --json").json
    assert "plain integer code" in result.err


@pytest.mark.parametrize(
    ("source", "position", "words"),
    [
        (
            "@game\ndef g(n):\n yield 9 // (n - 5) * 0 + n - 1",
            "7",
            ["line 4", "position 5", "Zero"],
        ),
        ("@game\ndef g(n):\n yield n - 5", "7", ["line 4", "from 2 to -3"]),
        ("@game(where='n > 0')\ndef g(n):\n yield n - 1", "3", ["from 1 to 0", "n > 0"]),
        ("@game\ndef g(n):\n yield (n + 1) % 3", "0", ["cycle", "0 -> 1 -> 2 -> 0"]),
        ("@game\ndef g(n):\n yield split(n, 0)", "1 --misere", ["cycle"]),
        ("@game\ndef g(a, b):\n yield a", "1 1", ["line 4", "tuple"]),
        ("@game\ndef g(a, b):\n yield a, b, 0", "1 1", ["line 4", "(a, b)"]),
        ("@game\ndef g(p):\n yield [1]", "1", ["line 4", "hashable"]),
        ("@game\ndef g(n):\n yield offer()", "1", ["line 4", "offer()"]),
        ("@game\ndef g(n):\n yield [offer][0](split(0))", "1", ["not each other"]),
        ("@game\ndef g(n):\n yield globals()['offer'](0) if n else split()", "1", ["offers=True"]),
        ("@game\ndef g(n):\n print", "1", ["must yield"]),
        ("@game\ndef g(n):\n raise SystemExit\n yield", "1", ["SystemExit"]),
        ("@game\ndef g(n)\n yield", "1", ["line 3", "SyntaxError"]),
        ("M = map(int, '12')\n@game\ndef g(n):\n yield from (0 for k in M if k <= n)", "0", ["M"]),
        ("import functools\n@game\n@functools.cache\ndef g(n):\n yield 0", "1", ["cached"]),
        ("M = [0]\n@game\ndef g(n):\n if n and M: yield M.pop()", "1", ["asked again"]),
        ("@game\ndef g(s):\n return s[1:]", "abc", ["must yield"]),
        ("@game\ndef g(n):\n if n > 1:\n  yield 1, n - 1", "3", ["line 5", "split(p, q)"]),
        ("@game\ndef g(n):\n yield g(n - 1)", "3", ["line 4", "not a call of the game"]),
        ("@game\ndef g(n):\n yield split(k for k in ())", "3", ["line 4", "spread it"]),
        ("@game\ndef g(n):\n if n > 1: yield n / 2\n if n: yield n - 1", "3", ["with //"]),
        ("@game\ndef g(s):\n yield from s[1:]", "110", ["s: str"]),
        ("import absent_module", "1", ["line 2", "absent_module"]),
        ("@game(misère=True)\ndef g(n):\n yield", "1", ["line 2", "no option misère"]),
        ("@game(where='k > 0')\ndef g(n):\n yield", "1", ["unknown name k"]),
        ("def g(n):\n yield 0", "1", ["Put @game"]),
        ("@game\ndef g(n):\n yield\n@game\ndef h(n):\n yield", "1", ["g and h", "bad.py:g"]),
        ("@game(symmetric=True)\ndef g(a, b):\n if a: yield a - 1, b", "2 2", ["symmetric"]),
        ("@game(describe=len)\ndef g(n):\n if n: yield 0", "1", ["TypeError"]),
        ("@game\ndef g(a, b):\n if a: yield a - 1, b", "x 2", ["x is not a whole number"]),
    ],
)
def test_bad_rules_are_shown_with_their_place(grundy, source, position, words):
    write_rules("bad.py", source)
    result = grundy(f"solve bad.py {position}")
    assert result.code == 2
    for word in words:
        assert word in result.err


def test_a_cycle_in_a_loopy_game_is_no_error(grundy):
    write_rules("loop.py", "@game(loopy=True)\ndef g(n):\n if n > 2: yield n\n if n: yield n - 1")
    assert grundy("solve loop.py 2 --json").json["outcome"] == "P"
    assert grundy("solve loop.py 3 --json").json["outcome"] == "N"
    assert grundy("solve loop.py 4 --json").json["outcome"] == "D"


def test_functions_and_families_in_a_file(grundy):
    write_rules(
        "many.py",
        """
        def takes(*allowed):
            @game(where="n <= LIMIT")
            def rules(n):
                yield from (n - k for k in allowed if k <= n)
            return rules

        def from_set(allowed):
            return takes(*allowed)

        LIMIT = 99
        pair = takes(1, 2)
        """,
    )
    expected = grundy("table subtraction:1,3,4 0..20 --json").json["values"]
    for name in ("takes:1,3,4", "from_set:1,3,4", "from_set:[1,3,4]"):
        assert grundy(f"table many.py:{name} 0..20 --json").json["values"] == expected
    assert grundy("solve many.py 5 + many.py:pair 5 --json").json["outcome"] == "P"
    assert "takes:ALLOWED" in grundy("solve many.py:takes 5").err
    assert "Did you mean takes?" in grundy("solve many.py:take:1 5").err
    assert "n <= LIMIT" in grundy("solve many.py 100").err


def test_coordinates_that_are_not_integers(grundy):
    write_rules("word.py", "@game\ndef g(word):\n if len(word) > 1: yield word[1:]")
    write_rules("bits.py", "@game\ndef g(word: str):\n if word: yield word[1:]")
    write_rules("pair.py", "@game\ndef g(p):\n a, b = p\n if a: yield a - 1, b")
    write_rules("sets.py", "@game\ndef g(p):\n if len(p) > 1: yield frozenset(sorted(p)[1:])")

    def moves(line):
        return [(m["part"], m["to"]) for m in grundy(f"solve --json {line}").json["winning_moves"]]

    assert moves("word.py + + --+- + a") == [(1, [["-+-"]])]
    assert moves("word.py -- --ab") == [(0, [["-ab"]])]
    assert moves("word.py 0110") == [(0, [["110"]])]
    assert moves("bits.py 1,0") == [(0, [[",0"]])]
    assert moves("pair.py '(1, 7)'") == [(0, [[[0, 7]]])]
    assert moves("sets.py '(1, 7)'") == [(0, [[[7]]])]


def test_what_rules_print_stays_out_of_the_answer(grundy):
    write_rules("noisy.py", "print('hi')\n@game\ndef g(n):\n print(n)\n if n: yield n - 1")
    result = grundy("solve noisy.py 1 --json --verbose")
    assert result.json["value"] == 1
    assert "noisy.py, line 5: the rules call print" in result.err


def test_json_fields(grundy):
    assert grundy("solve chocolate 1 2 --json").json["winning_moves"] == [
        {"text": "Break the 1x2 bar into 1x1 and 1x1.", "part": 0, "offer": [[1, 1], [1, 1]]}
    ]
    assert grundy("solve nim 3 --outcome-only --json").json["value"] is None
    counted = grundy("count nim 0..3 0..1 --sum a+b+5 --mod 5 --json").json
    assert [counted[name] for name in ("P", "N", "total", "sum")] == [2, 1, 3, 2]
    assert counted["histogram"] == {"0": 2, "1": 2, "2": 2, "3": 2}
    assert "histogram" not in grundy("count nim 0..3 --misere --json").json
    tabled = grundy("table chocolate 0..1 1..2 --list --json").json
    assert (tabled["values"], tabled["outcomes"]) == (None, [[None, None], ["P", "N"]])
    assert tabled["p_positions"] == [[1, 1]]
    assert [entry["name"] for entry in grundy("games --json").json["games"]] == list(CATALOGUE)


def test_long_output_is_cut(grundy):
    for line in (
        "solve nim 10**400 10**399 --explain",
        "solve nim " + " ".join(map(str, range(1, 61))) + " --explain --moves 1",
        "solve wythoff 40 41 --explain",
        "solve nim 30 31 --misere --explain",
        "count nim 0..999 --copies 3 --explain",
        "table nim 0..20000",
    ):
        assert 3 <= len(grundy(line).out.splitlines()) <= 60


def test_table_files(grundy):
    box = "table lino-calvin 0..1 4..5"
    grundy(f"{box} --out t.csv")
    rows = list(csv.reader(Path("t.csv").read_text().splitlines()))
    assert rows == [["row", "column", "value", "outcome"], list("141N"), list("150P")]
    grundy(f"{box} --out t.npy")
    assert np.load("t.npy").tolist() == [[-1, -1], [1, 0]]
    grundy(f"{box} --list --out p.npy")
    assert np.load("p.npy").tolist() == [[1, 5]]
    grundy("table nim 126..129 --out wide.npy")
    assert np.load("wide.npy").tolist() == [126, 127, 128, 129]
    grundy("table subtraction:1,2 2..4 --out b.txt")
    assert Path("b.txt").read_text() == "2 2\n3 0\n4 1\n"
    grundy("table subtraction:1,2 2..7 --list --out b.txt")
    assert Path("b.txt").read_text() == "1 3\n2 6\n"


def test_a_failed_write_leaves_the_old_file(grundy):
    Path("b.txt").write_text("old")
    assert "gaps" in grundy("table nim 0..5 --where 'n != 2' --out b.txt").err
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("b.txt", "old")]


def test_help(grundy):
    assert "solve" in grundy("").out
    assert "--copies K" in grundy("count --help").out


def test_a_caret_that_looks_like_a_power_gets_a_note(grundy):
    result = grundy("count nim 0..3 --where n^2 --json")
    assert (result.json["total"], "n**2" in result.err) == (3, True)


def test_the_version(grundy):
    assert grundy("--version").out == f"grundy {importlib.metadata.version('grundy')}\n"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("qu", "quotient"),
        ("solve wyt", "wythoff"),
        ("survey p", "period prove"),
        ("count --co", "--copies"),
    ],
)
def test_completion_in_bash(typed, offered, grundy):
    call = f"COMP_WORDS=(grundy {typed}); COMP_CWORD={len(typed.split())}; _grundy"
    script = f"{grundy('completion bash').out}{call}; echo ${{COMPREPLY[@]}}"
    assert subprocess.check_output(["bash", "-c", script], text=True).strip() == offered
