"""What the user wrote is neither changed nor ignored."""

import shutil
import sys
from pathlib import Path

import pytest
from helpers import STORED, load, rules, write_rules

from grundy import InputError, RulesError, count, game, games, period, prove, solve, survey, table
from grundy.rules.unrun import game_of_text

TAKE = "@game\ndef g(n):\n    for k in TAKES:\n        if k <= n:\n            yield n - k\n"


@pytest.mark.parametrize("value", ["True", "0", "[]", "n"])
@pytest.mark.parametrize(
    "ask", [lambda g: solve(g(9)), lambda g: count(g, range(10**6)), prove, period]
)
def test_a_value_that_a_generator_returns_is_an_error_on_its_line(value, ask):
    game = rules(f"if n == 0: return\nif n == 3: return {value}\nyield n - 1")
    with pytest.raises(RulesError, match="returns a value") as caught:
        ask(game)
    assert str(caught.value).endswith(f"if n == 3: return {value}")


ENDS = "def ends(n):\n if n == 2: return True\n if n: yield n - 1\n"


@pytest.mark.parametrize(
    "source",
    [
        f"{ENDS}@game\ndef g(n): yield from ends(n)",
        f"{ENDS}@game\ndef g(n): return [k for k in ends(n)]",
        f"{ENDS}ALL = [ends]\n@game\ndef g(n):\n for own in ALL: yield from own(n)",
        f"{ENDS}from functools import partial\ng = game(lambda n: partial(ends, n)())",
        "from grundy import coin_game\n@coin_game\ndef g(n):\n if n == 2: return True\n yield 1",
    ],
)
def test_so_is_one_in_a_helper(source):
    with pytest.raises(RulesError, match="if n == 2: return True"):
        solve(load(source)(2))


def test_a_return_is_no_error_where_it_is_used_or_out_of_reach():
    used = load(f"{ENDS}@game\ndef g(n):\n if (yield from ends(n)): yield 0")
    assert solve(used(3)).value == 0
    assert solve(rules("if n > 5: return 1\nif not n: return None\nyield n - 1")(5)).value == 1
    with pytest.raises(RulesError, match=r"line 3:.*returns a value"):
        prove(game_of_text("@game\ndef g(n):\n if n > 10**9: return 1\n if n: yield n - 1"))


@pytest.mark.parametrize(
    ("move", "start", "advice"),
    [
        ("int(n / 2)", 10**18 + 2, "`n / 2`.*`n // 2`"),
        ("math.ceil(n / 3) - 1", 2**53, "`n // 3`"),
        ("int(math.sqrt(n)) - 1", (2**26 + 1) ** 2 - 1, r"`math.isqrt\(n\)`"),
        ("int(n**0.5) - 1", 10**18, r"`math.isqrt\(n\)`"),
        ("int(math.log2(n))", 2**49 - 1, r"`n.bit_length\(\) - 1`"),
        ("int(n * 0.5)", 2**53 + 1, "`n \\* 0.5`"),
        ("root(5 * n * n) // 3", 10**8, r"`math.isqrt\(x\)`"),
        ("cached(n)", 10**18, "whole numbers"),
        ("Own().third(n)", 10**18, "`x // 3`"),
    ],
)
def test_a_float_is_refused_from_where_it_may_be_rounded(move, start, advice):
    helpers = "def root(x): return int(math.sqrt(x))\n@cache\ndef cached(x): return int(x / 2)\n"
    helpers += "class Own:\n def __cut(self, x): return int(x / 3)\n"
    helpers += " def third(self, x): return self.__cut(x)\n"
    game = load(f"{helpers}@game\ndef g(n):\n if n: yield {move}")
    with pytest.raises(RulesError, match=f"line \\d+: .*{advice}"):
        solve(game(start))
    assert [*game.options((999,))] == [*zip(game.rules(999))]


def test_floats_inside_a_position_and_floats_that_stay_small():
    for move in ("n / 2", "n * 1.0 // 2"):
        with pytest.raises(RulesError, match="floats"):
            solve(rules(f"n, m = pair\nif n: yield {move}, m", "@game\ndef g(pair):")((10**18, 0)))
    with pytest.raises(InputError, match="may be rounded"):
        rules("yield from ()")(((2.0**60, 0), 1))
    assert solve(rules("for k in [20]:\n  if n: yield n >> int(k / 2)")(2**59)).value == 0


def test_rules_with_no_source_are_watched_too():
    exec("def half(n):\n if n == 5: return 1\n if n: yield int(n / 2)", names := {})
    for start, cause in ((10**18, "floats"), (10, "returns a value")):
        with pytest.raises(RulesError, match=cause):
            solve(game(names["half"])(start))


def test_where_sees_its_constants_as_they_are():
    family = "def of(LIMIT):\n return game(where='n <= LIMIT')(lambda n: range(n))\n"
    own = load(f"LIMIT = 5\n{family}@game(where='n <= LIMIT')\ndef g(n): yield from range(n)")
    assert count(own, range(20)).total == 6
    own.rules.__globals__["LIMIT"] = 10
    assert count(own, range(20)).total == 11
    assert count(own.rules.__globals__["of"](2), range(20)).total == 3


def test_a_default_that_is_no_number_is_not_blamed():
    own = rules(
        "for k in takes:\n  if k <= n: yield n - k, takes", "@game\ndef g(n, takes=(1, 4)):"
    )
    assert solve(own(7)).outcome == "P"
    for ask in (prove, lambda g: table(g, range(9))):
        with pytest.raises(InputError, match=r"put `\*,` before it"):
            ask(own)


@pytest.mark.parametrize(
    "source",
    [
        "from helper import TAKES\n" + TAKE,
        "from pack.inner import TAKES\n" + TAKE,
        "import importlib\nTAKES = importlib.import_module('helper').TAKES\n" + TAKE,
        "import os, sys\nsys.path.insert(0, os.path.dirname(__file__) + '/pack')\n"
        "from inner import TAKES\n" + TAKE,
        TAKE.replace("(n):", "(n):\n    from helper import TAKES"),
    ],
)
def test_each_rules_file_gets_the_helpers_beside_it(grundy, source):
    for folder, takes in (("a", (1,)), ("b", (1, 2, 3))):
        Path(folder, "pack").mkdir(parents=True)
        Path(folder, "helper.py").write_text(f"TAKES = {takes}\n")
        Path(folder, "pack", "inner.py").write_text("from helper import TAKES\n")
        Path(folder, "math.py").write_text("1 / 0")
        write_rules(f"{folder}/rules.py", "import math\n" + source)
    assert grundy("solve a/rules.py 3 + b/rules.py 3 --json").json["value"] == 1 ^ 3


READ = "[int(word) for word in Path('takes.txt').read_text().split()]"


@pytest.mark.parametrize(
    ("source", "again"),
    [
        (f"TAKES = {READ}\n{TAKE}", 0),
        ("from helper import TAKES\n" + TAKE, 0),
        (TAKE.replace("TAKES", READ), 1),
    ],
    ids=["above the rules", "in a helper", "as they run"],
)
def test_a_survey_follows_the_data_that_rules_read(grundy, source, again):
    Path("helper.py").write_text(f"from pathlib import Path\nTAKES = {READ}\n")
    write_rules("r.py", "from pathlib import Path\n" + source)
    for takes, computed, wanted in (("1 2", 1, 3), ("1 2", again, 3), ("1 2 3", 1, 4)):
        Path("takes.txt").write_text(takes)
        found = survey("period", "r.py", out="out.jsonl", to=200, jobs=1)
        assert (found.computed, [x["period"] for x in found.results()]) == (computed, [wanted])


def test_a_released_survey_of_a_rules_file_is_kept(grundy):
    for name in ("1-rules.jsonl", "takes.txt"):
        shutil.copy(STORED / "surveys" / name, name.replace(".txt", ".py"))
    found = survey("period", "takes.py", out="1-rules.jsonl", to=200)
    assert (found.computed, [x["period"] for x in found.results()]) == (0, [5])


ROWS = "@game\ndef g(row: str):\n for k in {}:\n  if k <= len(row): yield row[k:]\n"


@pytest.mark.parametrize(
    "takes",
    ["settings.TAKES", "getattr(settings, 'TAKES')", "vars(settings)['TAKES']", "of(settings)"],
)
def test_a_checkpoint_follows_the_modules_that_rules_reach(grundy, takes):
    write_rules("r.py", "import settings\nof = lambda own: own.TAKES\n" + ROWS.format(takes))
    line = f"solve r.py {'x' * 15} --checkpoint run --json"
    Path("settings.py").write_text("TAKES = (1, 2)\n")
    assert [grundy(line).json["outcome"] for _ in range(2)] == ["P", "P"]
    Path("settings.py").write_text("TAKES = (1, 3)\n")
    assert "before the rules were changed" in grundy(line).err


def test_rules_that_read_as_they_run_get_no_checkpoint(grundy):
    write_rules("r.py", "from pathlib import Path\n" + ROWS.format(READ))
    Path("takes.txt").write_text("1 2")
    said = grundy("solve r.py xxx --checkpoint run")
    assert (said.code, "`read_text`" in said.err, Path("run").exists()) == (2, True, False)


def test_results_with_very_long_numbers_have_a_repr():
    long, limit = 10**5000, sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(4300)
    try:
        found = solve(games.nim(long, 1))
        results = (
            found,
            found.position.parts,
            table(games.nim, long),
            count(games.nim, range(9), copies=5000),
        )
        assert all(len(repr(result)) > 4300 for result in results)
    finally:
        sys.set_int_max_str_digits(limit)
