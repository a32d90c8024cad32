"""A fault that is planted in the reader, an engine or a shortcut gives no wrong answer."""

import ast
import itertools
import json
import pkgutil
import random
from math import isqrt
from pathlib import Path

import pytest
from helpers import brute_labels, examples, few_tables, load, rules, symbolic_of, write_rules
from hypothesis import assume, given
from random_rules import dressed_program, seeds

from grundy import RulesError, UnsettledError, check, count, games, period, prove, solve, table
from grundy.certificates import document
from grundy.engines.compiled import filler
from grundy.errors import NotPlainError
from grundy.laws import symbolic as symbolic
from grundy.laws import symmetry
from grundy.logic.prover import Prover
from grundy.planning import promises
from grundy.rules import integers, operators
from grundy.rules.comparison import compared
from grundy.runtime.budget import Budget

TAKE_TWO = "for k in (1, 2):\n  if k <= n: yield n - k\n"
PAIR = "@game\ndef g(a, b):"


def misread(monkeypatch, sign, meaning):
    monkeypatch.setitem(operators._SIGNS, sign, meaning)


@examples(20)
@given(seeds)
def test_a_form_that_is_right_passes(seed):
    try:
        with Budget() as budget:
            compared(load(dressed_program(random.Random(seed))), integers(2), budget)
    except NotPlainError:
        assert not budget.notes
        assume(False)


@pytest.mark.parametrize(
    "body",
    [
        "if n > 2: yield n - 1",
        "if n > 777: yield n - 1",
        "for k in range(n): yield k\nif n > 300: yield 1",
        "if n > 10**15 + 7: yield n - 1",
        "if n.bit_length() > 20: yield n - 1",
    ],
)
def test_a_misreading_is_found_wherever_it_shows(body, monkeypatch):
    misread(monkeypatch, ast.Gt, ">=")
    with Budget() as budget, pytest.raises(NotPlainError, match="other moves"):
        compared(rules(body), integers(1), budget)
    assert "The generator was used" in budget.notes[0]


@pytest.mark.parametrize(
    "body",
    [
        "unused = 7**n\nif n: yield n - 1",
        "return [k for k in range(n)]",
        "for k, _ in product(range(n), range(2)):\n  yield k\n  break",
        "yield split(*[0] * n)",
        "while n > 50: pass\nyield 0",
        "k = 2\nfor _ in range(n): k *= k\nyield k % 2",
    ],
)
def test_the_generator_is_not_run_where_it_would_not_end(body):
    with Budget(30) as budget:
        assert compared(rules(body), integers(1), budget).body


def test_misread_rules_are_answered_by_the_generator(monkeypatch):
    misread(monkeypatch, ast.LtE, "<")
    game = rules(TAKE_TWO)
    counted = count(game, range(60_000))
    assert (counted.P, counted.method) == (20_000, "search by definition")
    with few_tables(2):
        verdict = prove(game, "n % 3 == 1 or n == 0")
    assert (verdict.status, verdict.counterexample) == ("refuted", (1,))
    assert all("The generator was used" in " ".join(x.notes) for x in (counted, verdict))


def test_parts_that_are_wrong_are_not_used(monkeypatch):
    monkeypatch.setattr("grundy.structure.writing.Writer._table", lambda *_: "(1, 1, 1)")
    body = "if a > 2: yield a - T[a % 3], b\nif b: yield a, b - 1"
    game = load(f"T = [1, 2, 3] * 9\n{PAIR}\n " + body.replace("\n", "\n "))
    found = solve(game(90, 90))
    assert "parts that were read" in " ".join(found.notes)
    assert found.value == brute_labels(game, itertools.product(range(91), repeat=2))[90, 90]


def test_a_table_that_is_wrong_is_not_used(monkeypatch):
    other = rules("if n: yield n - 1")
    real = filler.read_program
    monkeypatch.setattr(filler, "read_program", lambda _, *rest: real((other,), *rest))
    found = table(
        rules("for k in (1, 2):\n  if k <= n + n % 1: yield n - k + 0 * n**2"),
        range(250_000),
        where="n >= 0",
    )
    assert found.values[:6] == [0, 1, 2, 0, 1, 2]
    assert "the table differs from the generator" in found.notes[0]


def test_a_proof_of_other_moves_is_dropped(monkeypatch):
    real = symbolic.merged
    monkeypatch.setattr(symbolic, "merged", lambda moves, position: real(moves[:1], position))
    with few_tables(2):
        verdict = prove(rules("if a: yield a - 1, b\nif b: yield a, b - 1", PAIR), "a % 2 == 0")
    assert (verdict.status, verdict.counterexample) == ("refuted", (0, 1))
    assert any("A proof was dropped" in note for note in verdict.notes)


def test_a_wrapper_has_its_own_names_also_in_a_certificate(tmp_path):
    game = load("""
        from functools import wraps
        most = 3
        def moves(n, unused=0):
            yield from range(max(n - most, 0), n)
        def at_most(most):
            @wraps(moves)
            def filtered(heap):
                yield from (left for left in moves(heap) if heap - left <= most)
            return filtered
        g = game(at_most(2))
    """)
    (tmp_path / "proof").write_text((verdict := prove(game)).certificate())
    assert verdict.law == check(tmp_path / "proof").law == "heap % 3 == 0"


def test_state_that_carries_from_pile_to_pile_keeps_them_together():
    body = "for i, p in enumerate(piles):\n  for k in range(1, min(p, most) + 1):\n"
    body += "    yield piles[:i] + (p - k,) + piles[i + 1:]\n  most = 2"
    found = solve(rules(body, "@game\ndef g(*piles, most=1):")(2, 5, 5, 5, 5, 5))
    assert found.value == 2 % 2 ^ 5 % 3


@pytest.mark.parametrize("loop", ["for k in reversed(range(n)): yield k", "if range(n): yield 0"])
def test_long_ranges_are_no_fault(loop):
    assert prove(rules(loop)).law == "n == 0"


@pytest.mark.parametrize(
    ("body", "true", "edit"),
    [
        (
            "for k in range(1, sum({1, 3, 0})):",
            "for k in range(1, sum({1, 3, 0, 1}) + 1):",
            {"sets": [{"set": [1, 1, 3, 0]}]},
        ),
        (
            "for k in list({1, 2, 3})[:1]:",
            "for k in list({1, 2, 3})[2:]:",
            {"sets": [{"set": [3, 2, 1]}]},
        ),
        ("for k in range(1, most):", "for k in range(1, most + 1):", {"defaults": {"most": 4}}),
    ],
    ids=["a repeated item", "another order", "another default"],
)
def test_a_certificate_is_about_the_source_that_it_shows(body, true, edit, tmp_path):
    def proof(loop):
        game = rules(f"{loop}\n  if k <= n: yield n - k", "@game\ndef g(n, *, most=3):")
        return json.loads(prove(game).certificate())

    data, shown = proof(true), proof(body)["subject"]["rules"]
    shown["functions"][0] |= edit
    data["subject"]["rules"] = shown
    del data["sha256"]
    (tmp_path / "proof").write_text(json.dumps(data | {"sha256": document.digest(data)}))
    assert check(tmp_path / "proof").status == "rejected"


# Counts


def test_a_golden_filter_on_one_axis_counts_each_start_once():
    rows = sum(isqrt(5 * m * m) < 100 for m in range(1, 3001))
    box = range(1, 3001), range(1, 3001)
    found = count(games.wythoff, *box, where="isqrt(5*m*m) < 100", outcome_only=True)
    assert (found.total, found.P) == (rows * 3000, rows)


@pytest.mark.slow
def test_misere_copies_with_too_many_values_to_list():
    """A heap n acts as the Nim heap n % 512, and each of those occurs 2**21 times."""
    pairs = sum(a != b if max(a, b) < 2 else a == b for a in range(512) for b in range(512))
    game = games.subtraction(range(1, 512))
    found = count(game, range(2**30 + 1), where="n > 0", copies=2, misere=True)
    assert (found.P, found.total) == (pairs * 2**42, 2**60)


def off_by_one(real):
    return lambda *given: tuple(x + 1 for x in real(*given))


FAR = range(1, 2**40)
MISCOUNTS = {
    "paths": (
        "grundy.shortcuts.lawful.tally",
        off_by_one,
        lambda: count(games.chocolate, FAR, FAR),
    ),
    "a period": (
        "grundy.periods.cycle.Periodic.histogram",
        lambda real: lambda self, start, stop: real(self, start + 1, stop + 1),
        lambda: count(games.kayles, range(10**18)),
    ),
    "a convolution": (
        "grundy.planning.box_parts.convolve",
        lambda real: lambda span, groups, tallies, x: real(span, groups[1:], tallies[1:], x),
        lambda: count(games.kayles, *[range(1, 900)] * 3, where="a > 1"),
    ),
    "copies": (
        "grundy.nimbers.walsh.zero_sums",
        lambda real: lambda spectrum, copies, mod: real(spectrum, copies - 1, mod),
        lambda: count(games.kayles, range(1, 999), copies=50, mod=997),
    ),
    "a monoid": (
        "grundy.planning.misere_boxes._fickle_surplus",
        lambda real: lambda *given: real(*given) + 1,
        lambda: count(games.subtraction(1, 2, 3), range(10**9), copies=9, mod=997, misere=True),
    ),
}


@pytest.mark.parametrize("name", MISCOUNTS)
def test_a_shortcut_that_miscounts_gives_an_error(name, monkeypatch):
    target, spoil, ask = MISCOUNTS[name]
    assert ask().total
    monkeypatch.setattr(target, spoil(pkgutil.resolve_name(target)))
    with pytest.raises(UnsettledError, match="failed its own check"):
        ask()


# Promises


def symmetric(body, head="a, b"):
    return rules(body, f"@game(symmetric=True)\ndef g({head}):")


STEPS = "if a: yield a - 1, b\nif b: yield a, b - 1\n"
DIVISORS = "for k in range(1, a):\n  if a % k == 0: yield k, b\n"
DIVISORS += "for k in range(1, b):\n  if b % k == 0: yield a, k\n"


@pytest.mark.parametrize(
    "ask",
    [
        lambda g: solve(g(700, 0) + g(0, 700)),
        lambda g: count(g, range(701), range(701)),
        lambda g: table(g, range(690, 701), 0),
        prove,
    ],
)
@pytest.mark.parametrize("odd", ["(a, b) == (700, 0)", "3 * a - b == 2100 and b < 1"])
def test_a_false_symmetry_is_an_error_wherever_it_fails(ask, odd):
    with pytest.raises(RulesError, match="promises symmetric=True, but"):
        ask(symmetric(f"{STEPS}if {odd}: yield 698, 0"))


@pytest.mark.parametrize(
    "body",
    [
        STEPS,
        DIVISORS,
        "if a != b: yield min(a, b), max(a, b) - 1",
        "for k in range(1, a): yield split((k, b), (a - k, b))\n"
        "for k in range(1, b): yield split((a, b - k), (a, k))",
    ],
)
def test_a_true_symmetry_is_proved(body):
    with Budget() as budget:
        promises.decide_symmetry(symmetric(body), 2, budget)
    assert ([*budget.facts.values()][-1], budget.notes) == (True, [])


@examples(12)
@given(seeds)
def test_symmetry_is_decided_as_brute_force_would(seed):
    rng = random.Random(seed)
    takes = {(rng.randint(0, 3), rng.randint(1, 3), rng.randint(0, 4)) for _ in range(2)}
    lines = [
        f"if {x} >= {i} and {y} >= {j} + {more}: yield {move}"
        for i, j, more in takes
        for x, y, move in (("a", "b", f"a - {i}, b - {j}"), ("b", "a", f"b - {i}, a - {j}"))
    ]
    game = symmetric("\n".join(rng.sample(lines, len(lines) - rng.randint(0, 1))))

    def moves(position):
        return {(*sorted(own),) for own in game.options(position)}

    holds = all(moves(p) == moves(p[::-1]) for p in itertools.product(range(12), repeat=2))
    with Budget() as budget:
        assert (symmetry.broken_at(symbolic_of(game), Prover(budget, False)) is None) == holds


def test_an_answer_on_a_sampled_promise_says_so(grundy):
    write_rules(
        "r.py",
        """
        @game(symmetric=True)
        def words(a: str, b: str):
            yield from [(a[1:], b)] * bool(a) + [(a, b[1:])] * bool(b)

        @game(canonical=lambda row: min(row, row[::-1]))
        def row(row: str):
            yield from {row[1:], row[:-1]} - {row}
        """,
    )
    for words, promise in (("words xx y", "symmetric=True"), ("row xyz", "canonical")):
        assert f"only spot-checked: {promise}" in grundy(f"solve r.py:{words}").out
        assert promise in grundy(f"solve r.py:{words} --json").json["notes"][0]
    Path("in").write_text("xx y\n")
    assert "spot-checked" in grundy("solve r.py:words --batch in").err


# Checked laws


OPAQUE = "for k in (1, 2):\n  if k <= n: yield int(repr(n - k))\n"


@pytest.mark.slow
def test_a_law_is_checked_on_sixteen_times_the_table_that_it_was_fitted_on():
    game = rules(OPAQUE)
    with few_tables(4):
        assert prove(game).status == "unknown"
    with few_tables(7):
        verdict = prove(game)
    assert (verdict.status, verdict.law) == ("checked", "n % 3 == 0")
    assert len(verdict.bound[0]) >= 16 * 16


def test_a_law_that_fails_far_beyond_its_table_is_not_checked():
    game = rules(OPAQUE + "if len(repr(n)) > 9: yield n - 3")
    with few_tables(7):
        verdict = prove(game)
    assert (verdict.status, verdict.law) == ("unknown", None)
    assert any("induction fails at" in note for note in verdict.notes)


def test_a_claim_is_refuted_by_what_solve_knows_beyond_the_table(monkeypatch):
    """The single rows that lose are 1, 4, 9, 12 and 20 (Sibert and Conway)."""
    with few_tables(1):
        verdict = prove(games.kayles, "n in (1, 4, 9, 12)", misere=True)
    assert (verdict.status, verdict.counterexample, verdict.outcome) == ("refuted", (20,), "P")


def test_a_period_is_checked_on_sixteen_times_its_first_round():
    game = rules(OPAQUE)
    assert [period(game, to=to).status for to in (46, 47)] == ["unknown", "checked"]
