"""The compiled engine gives what the definition gives, errors included."""

import itertools
import os
import random
import subprocess
import sys

import numpy as np
import pytest
from helpers import (
    brute_wins,
    by_definition,
    compiled,
    compiled_label,
    defined_label,
    examples,
    facts,
    load,
    or_error,
)
from hypothesis import given
from random_rules import seeds, small_game

from grundy import CycleError, RulesError, count, games, solve, table
from grundy.engines.box import Box, BoxExpression
from grundy.engines.compiled import machine
from grundy.engines.compiled.filler import Filler
from grundy.expr import Expression
from grundy.model.convention import Play
from grundy.planning.codes import Codes
from grundy.runtime.budget import Budget


def term(text, names="ab"):
    return BoxExpression(Expression(text), tuple(names))


@pytest.mark.parametrize(
    ("kind", "misere"), [("move", False), ("move", True), ("split", False), ("offer", False)]
)
@examples(4)
@given(seed=seeds)
def test_random_games(kind, misere, seed):
    rng = random.Random(seed)
    rules = load(small_game(rng, kind, risky=rng.random() < 0.4))
    for low, high in ((0, 9), (4, 7)):
        box = (range(low, high), range(low + 1, high))
        expected = or_error(lambda box=box: facts(by_definition(rules, box, misere)))
        assert or_error(lambda box=box: facts(compiled(rules, box, misere))) == expected
    for start in ((6, 0), (1, 9), (12, 5)):
        expected = or_error(lambda start=start: defined_label(rules, start, misere))
        assert or_error(lambda start=start: compiled_label(rules, start, misere)) == expected


OPERATIONS = [
    *(f"x {sign} y" for sign in ("+", "-", "*", "//", "%", ">>", "&", "|", "^", "<", "==")),
    *("x << y % 70", "x ** (y % 70)", "-x", "~x", "abs(x)", "gcd(x, y)", "isqrt(x)"),
    *("x.bit_length()", "x.bit_count()", "min(x, y)", "len(range(x % 9, -4, y))", "x // -7"),
]
EDGES = [0, 1, -1, 2, -3, 62, 63, 64, 2**31, -(2**32), 3037000499**2 - 1, 3037000499**2]
EDGES += [2**62, 2**63 - 1, -(2**63), 1 - 2**63]


def test_arithmetic_at_the_edges_of_64_bits(monkeypatch):
    # With no moves every position is P, so the sum over one position is the expression's value.
    chain = " else ".join(f"({text}) if op == {op}" for op, text in enumerate(OPERATIONS))
    text = f"sum({chain} else 0 for x, y in [(4 * a + b, 4 * c + d)])"
    summand = term(text, ["op", *"abcd"])
    rules = load("@game(signed=True)\ndef g(op, a, b, c, d):\n    yield from ()")
    handed_back = []
    settle = Filler._settle_cursor
    monkeypatch.setattr(Filler, "_settle_cursor", lambda *a: handed_back.append(1) or settle(*a))
    budget = Budget()
    dense = Filler((rules,), Play.VALUES, budget, Box((rules,), (range(1),) * 5, summand=summand))
    cases = list(itertools.product(range(len(OPERATIONS)), EDGES, EDGES))
    for op, x, y in cases:
        point = (op, *divmod(x, 4), *divmod(y, 4))
        ranges = tuple(range(coordinate, coordinate + 1) for coordinate in point)
        dense._work = None  # A new table for each point, with the one program.
        result = or_error(lambda ranges=ranges: dense._fill(ranges, None).sum)
        assert result == or_error(lambda point=point: summand(point)), (OPERATIONS[op], x, y)
    assert 0 < len(handed_back) < len(cases) / 4


@pytest.mark.slow
def test_overflow_in_the_rules_is_worked_out_by_python():
    rules = load("""
        @game
        def g(n):
            for k in (1, 2, 3):
                if k <= n and (k == 1 or n**7 % 11 < 4):
                    yield n - k
    """)
    box = (range(1200),)
    assert facts(compiled(rules, box)) == facts(by_definition(rules, box))
    result = count(rules, range(250_000))
    assert by_definition(rules, (range(250_000),)).histogram[0] == result.P
    assert "64 bits" in result.notes[0]


def test_tables_are_of_the_narrowest_type_and_widen():
    rules = load("""
        @game
        def g(n):
            if n > 5:
                yield from range(n)
            elif n:
                yield n - 1
    """)
    for size, kind in ((20, np.uint8), (250, np.uint8), (700, np.uint16)):
        census = compiled(rules, (range(size),))
        assert census.marks.dtype == kind
        assert facts(census) == facts(by_definition(rules, (range(size),)))


@pytest.mark.slow
def test_values_beyond_16_bits():
    marks = compiled(games.nim, (range(66_000),)).marks
    assert marks.dtype == np.uint32
    assert (marks == np.arange(66_000) + 2).all()


def test_a_narrow_kernel_hands_over_when_values_grow():
    rules = load("""
        @game
        def g(n):
            if n >= 4990:
                yield 45
            elif n < 46:
                yield from range(n)
    """)
    box = (range(5000),)
    assert facts(compiled(rules, box)) == facts(by_definition(rules, box))


@pytest.mark.parametrize(
    ("rules", "box"),
    [
        (games.staircase_nim, (range(3, 6), range(7), range(9))),
        (games.fibonacci_nim, (range(60), range(3))),
        (games.twenty_one, (range(-3, 4),)),
        (games.three_checkers, (range(30, 40), range(2))),
        (games.welter, (range(7),) * 3),
        (games.subtraction(range(3, 200, 7)), (range(900, 1000),)),
    ],
    ids=repr,
)
def test_moves_that_leave_the_box(rules, box):
    terms = {"filters": (term("a % 3 != 1", "a"),), "summand": term("a * a - 5", "a")}
    assert facts(compiled(rules, box, **terms)) == facts(by_definition(rules, box, **terms))


def test_signed_coordinates_and_tuples():
    signed = load("""
        @game(signed=True)
        def g(x, y):
            if x > -40:
                yield x - 3, -y
            if abs(y) > 1:
                yield x, int(y > 0) - y // 2
    """)
    box = (range(-5, 6), range(-9, 9))
    assert facts(compiled(signed, box)) == facts(by_definition(signed, box))
    nested = load("""
        @game
        def g(used):
            for i, times in enumerate(used):
                if times < 4 and sum((j + 1) * t for j, t in enumerate(used)) + i < 15:
                    yield used[:i] + (times + 1,) + used[i + 1:]
    """)
    start = ((0, -1, 0, 1),)
    assert compiled_label(nested, start) == defined_label(nested, start)


def test_misere_sums_and_sums_of_offers_fill_one_table():
    for rules, ranges in ((games.nim, (range(6),) * 3), (games.chocolate, (range(1, 5),) * 4)):
        width = len(rules.signature.named)
        marks = compiled(rules, ranges, misere=True, copies=len(ranges) // width).marks
        for point, mark in zip(itertools.product(*ranges), marks.flat, strict=True):
            state = [(rules, point[i : i + width]) for i in range(0, len(point), width)]
            assert mark - 2 == brute_wins(state, misere=True)


TRAPPED = """
    @game(where="n != 70")
    def g(n):
        if n == 51:
            yield {trap}
        if n >= 2 and n != 72:
            yield n - 2
"""


@pytest.mark.slow(every=5)
@pytest.mark.parametrize(
    ("trap", "error"),
    [
        ("1 // (n - 51)", RulesError),
        ("-1", RulesError),
        ("70", RulesError),
        ("n + 100", CycleError),
        ("n", CycleError),
    ],
)
def test_errors_are_the_same_and_surface_only_where_reached(trap, error):
    rules = load(TRAPPED.format(trap=trap))
    assert compiled_label(rules, (200_000,)) == defined_label(rules, (200_000,))
    evens = {"filters": (term("n % 2 == 0", "n"),)}
    box = (range(300),)
    assert facts(compiled(rules, box, **evens)) == facts(by_definition(rules, box, **evens))
    with pytest.raises(error) as defined:
        defined_label(rules, (200_001,))
    with pytest.raises(error) as fast:
        compiled_label(rules, (200_001,))
    assert str(fast.value) == str(defined.value)


def test_an_endless_loop_out_of_reach_is_never_waited_for():
    rules = load("""
        @game
        def g(n):
            while n == 7:
                pass
            if n >= 2:
                yield n - 2
    """)
    assert compiled_label(rules, (200_002,)) == 100_001 % 2


def test_a_false_symmetry_is_caught_in_a_table():
    rules = load("""
        @game(symmetric=True)
        def g(a, b):
            for k in range(a):
                yield k, b
    """)
    with pytest.raises(RulesError, match="symmetric"):
        compiled(rules, (range(30), range(30)))


def test_large_questions_take_the_compiled_path_and_small_ones_do_not(monkeypatch):
    monkeypatch.setattr(Codes, "code_of", lambda *args: None)
    rules = games.subtraction(1, 3, 4)
    assert solve(rules(30)).method == "search by definition"
    solution = solve(rules(7 * 10**6 + 1) + rules(7 * 10**6 + 7), moves="all")
    assert "compiled table" in solution.method
    # The values repeat 0, 1, 0, 1, 2, 3, 2.
    assert solution.value == 1
    assert [(move.part, move.to[0][0] - 7 * 10**6) for move in solution.winning_moves] == [
        (0, 0),
        (1, 3),
    ]
    assert table(rules, range(700_000)).values == [0, 1, 0, 1, 2, 3, 2] * 100_000


def test_changed_constants_are_compiled_afresh():
    rules = load("TAKES = [1, 2]\n@game\ndef g(n):\n yield from (n - k for k in TAKES if k <= n)")
    assert count(rules, range(1_200_000)).P == 400_000
    rules.rules.__globals__["TAKES"].append(3)
    assert count(rules, range(1_200_000)).P == 300_000


PROBE = """
import sys
import grundy
for side in (range(300), range(600)):  # A table of the rules, then a sweep that Numba compiles.
    print(grundy.count(grundy.games.wythoff, side, side).P, "numba" in sys.modules, end=" ")
"""


@pytest.mark.slow
def test_the_cache_spares_numba_and_damage_only_costs_time(tmp_path):
    def probe(folder):
        environment = os.environ | {"GRUNDY_CACHE_DIR": str(folder)}
        return subprocess.check_output([sys.executable, "-c", PROBE], env=environment, text=True)

    cold, warm = "229 False 459 True ", "229 False 459 False "
    assert (probe(tmp_path), probe(tmp_path)) == (cold, warm)
    for stored in (tmp_path / "kernels").iterdir():
        stored.write_bytes(stored.read_bytes()[:-9] + b"123456789")
    assert (probe(tmp_path), probe(tmp_path)) == (cold, warm)
    assert probe(stored) == cold  # A file, where nothing can be written.


@pytest.mark.slow
def test_a_failing_compiler_leaves_the_search_by_definition(monkeypatch):
    monkeypatch.setattr(machine, "_compile", lambda program: 1 / 0)
    monkeypatch.setattr(Codes, "code_of", lambda *args: None)
    result = count(games.subtraction(1, 2, 3, 4, 5), range(240_000))
    assert (result.P, result.method) == (40_000, "search by definition")
    assert "compiler failed" in result.notes[0]
