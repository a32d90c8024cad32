"""Counts and tables that visit no position, against those that visit each."""

import collections
import itertools
import math
import random

import pytest
import random_structures as made
from helpers import brute_labels, examples, few_tables, load, rules, says, write_rules
from hypothesis import given
from random_rules import seeds

from grundy import PatternError, UnsettledError, count, games, plan, solve, table
from grundy.planning import box_parts, costs, counting, law_oracles


def as_if_large(patch, laws=False):
    patch.setattr(costs, "SMALL", 0)
    if laws:
        patch.setattr(costs, "table_cost", lambda *_: costs.Estimate(math.inf, costs.MANY_MOVES))
        patch.setattr(costs, "NEAR", 0)
        patch.setattr(plan, "METHODS", [m for m in plan.METHODS if "sweep" not in m.name])
        for name in ("formulas", "table"):
            patch.setattr(f"grundy.methods.{name}.STEPS_A_POINT", 1e12)
        for module, name in [(counting, "FEW"), (box_parts, "_QUICKLY_VISITED")]:
            patch.setattr(module, name, 0)


def assert_counts(found, game, ranges, names, where, summand, misere=False, valued=True):
    points = [p for p in itertools.product(*ranges) if not game.fault(p)]
    labels = brute_labels(game, points, misere)
    kept = {p: label for p, label in labels.items() if says(where or "True", names, p)}
    lost = [p for p, label in kept.items() if not label]
    assert (found.P, found.total) == (len(lost), len(kept))
    assert found.sum == (summand and sum(says(summand, names, p) for p in lost))
    assert found.histogram == (collections.Counter(kept.values()) if valued else None)
    return kept


@examples(25)
@given(seed=seeds)
def test_random_sums(seed):
    rng = random.Random(seed)
    names = "abc"[: rng.randint(2, 3)]
    game = load(made.sum_of_piles(rng, len(names), rng.random() < 0.7, rng.random() < 0.2))
    ranges = [range(rng.randint(0, 2), rng.randint(5, 11)) for _ in names]
    ranges = ranges[:1] * len(names) if rng.random() < 0.7 else ranges
    where, summand = made.filters(rng, names)
    with pytest.MonkeyPatch.context() as patch:
        as_if_large(patch)
        found = count(game, *ranges, where=where, sum=summand)
        listed = table(game, *ranges, where=where).to_numpy()
    assert found.method.startswith(("a sum of", "fixed parameters"))
    kept = assert_counts(found, game, ranges, names, where, summand)
    assert listed.ravel().tolist() == [kept.get(p, -1) for p in itertools.product(*ranges)]


@pytest.mark.parametrize(
    ("game", "misere"),
    [
        (games.wythoff, False),
        (games.chocolate, False),
        (rules("for k in range(a): yield k, b\nif b: yield a, b - 1", "@game\ndef g(a, b):"), True),
    ],
    ids=["Zeckendorf", "binary", "linear"],
)
def test_counts_by_law(game, misere, monkeypatch):
    as_if_large(monkeypatch, laws=True)
    rng, names = random.Random(1), game.signature.named
    for _ in range(3):
        ranges = [range(rng.randint(0, 9), rng.randint(15, 40)) for _ in names]
        where, summand = made.filters(rng, names)
        where = where and where.replace("^", "+")
        found = count(game, *ranges, where=where, sum=summand, misere=misere)
        assert counting.PATHS in found.method
        assert_counts(found, game, ranges, names, where, summand, misere, valued=False)


@pytest.mark.parametrize("game", [games.nim, games.kayles, games.subtraction(2, 5, 7)], ids=str)
def test_sums_of_heaps_by_their_periods(game, monkeypatch):
    ranges, asked = [range(3, 230), range(200, 260)], {"where": "a + 9 < b", "sum": "a * b"}
    true = count(game, *ranges, **asked)
    as_if_large(monkeypatch, laws=True)
    found = count(game, *ranges, **asked)
    assert counting.PATHS in found.method
    assert (found.P, found.N, found.sum) == (true.P, true.N, true.sum)


@pytest.mark.slow(every=3)
@pytest.mark.parametrize("copies", [2, 3, 8])
def test_copies_of_unbounded_values(copies, monkeypatch):
    heaps, asked = range(5, 30_000), {"where": "n % 3 != 1", "copies": copies, "mod": 10**9}
    true = count(games.nim, heaps, **asked)
    as_if_large(monkeypatch, laws=True)
    monkeypatch.setattr(counting, "ONE_BY_ONE", 0)
    found = count(games.nim, heaps, **asked)
    assert found.histogram is None
    assert (found.P, found.N) == (true.P, true.N)


@pytest.mark.slow
def test_project_euler():
    """The answers that Project Euler publishes for problems 301, 310, 509 and 325."""
    heaps = [range(1, k * 2**30 + 1) for k in (1, 2, 3)]
    assert count(games.nim, *heaps, where="b == 2 * a and c == 3 * a").P == 2178309
    assert (
        count(games.subtract_a_square, *[range(100_001)] * 3, where="a <= b <= c").P
        == 2586528661783
    )
    divisors = rules("for d in range(1, n):\n    if n % d == 0: yield n - d")
    piles = [range(1, 123456787654322)] * 3
    assert count(divisors, *piles, mod=1234567890).N == 151725678
    asked = {"where": "a < b", "sum": "a + b", "mod": 7**10}
    assert count(games.euclid, *[range(1, 10**16 + 1)] * 2, **asked).sum == 54672965


def test_a_filter_keeps_an_error_in_a_part_out_of_reach(monkeypatch):
    as_if_large(monkeypatch)
    body = "if a > 1: yield a - 2 + 0 // (a - 7), b\nfor k in range(b): yield a, k"
    game, ranges = rules(body, "@game\ndef g(a, b):"), [range(12), range(4)]
    assert count(game, *ranges, where="a % 2 == 0").P == 6


def test_a_small_table_far_out():
    far = range(10**18, 10**18 + 3)
    assert table(games.chocolate, far, far).outcomes == [[*"PNN"], [*"NPN"], [*"NNP"]]


@pytest.mark.parametrize(
    "position",
    [
        games.kayles(700),
        games.kayles(701) + games.kayles(333),
        games.dawsons_kayles(900),
        games.chocolate(300, 7),
        games.chocolate(130, 300),
    ],
    ids=str,
)
def test_moves_are_counted_without_a_list(position, monkeypatch):
    true = len(solve(position, moves="all").winning_moves)
    monkeypatch.setattr(costs, "table_cost", lambda *_: costs.Estimate(math.inf, costs.MANY_MOVES))
    monkeypatch.setattr(law_oracles, "_FEW", 0)
    for module in ("answers.moves", "api.solve"):
        monkeypatch.setattr(f"grundy.{module}.listed_count", None)
    assert solve(position, moves=0, count_moves=True).move_count == true


def test_moves_that_are_not_all_known_are_not_counted():
    with pytest.raises(UnsettledError, match="not counted"):
        solve(games.wythoff(10**18, 5) + games.nim(4, 4), count_moves=True, outcome_only=True)


_OPAQUE = "for k in eval('(1, 3, 4)'):\n    if k <= n: yield n - k"


@pytest.mark.slow
def test_a_pattern_answers_only_when_trusted(grundy):
    write_rules("r.py", "@game\ndef g(n):\n    " + _OPAQUE.replace("\n", "\n    "))
    with few_tables(7):
        for line in ("solve r.py 7*10**17", "count r.py 1..7*10**17", "table r.py 7*10**17"):
            stopped = grundy(f"{line} --json")
            assert (stopped.code, stopped.json["status"]) == (3, "checked")
            assert "n % 7 in (0, 2)" in stopped.err
            assert "--trust-pattern" in stopped.err
            assert "checked, not proved" in grundy(f"{line} --trust-pattern").out
        solved = grundy("solve r.py 7*10**17 --trust-pattern --json")
        assert (solved.code, solved.json["outcome"], solved.json["status"]) == (0, "P", "checked")
        assert grundy("count r.py 1..7*10**17 --trust-pattern --json").json["P"] == 2 * 10**17
        assert "status" not in grundy("solve r.py 70 --trust-pattern --json").json


def test_a_period_is_a_pattern_too(monkeypatch):
    monkeypatch.setattr("grundy.planning.hunts.fitting_formula", lambda *_: None)
    monkeypatch.setattr("grundy.planning.patterns._PERIOD_STEPS", 5e5)
    game = rules(_OPAQUE)
    with few_tables(1):
        with pytest.raises(PatternError, match="period 7"):
            solve(game(10**18))
        found = solve(game(7 * 10**17 + 5), trust_pattern=True)
    assert (found.value, found.status) == (3, "checked")
    assert [move.to for move in found.winning_moves] == [((7 * 10**17 + 2,),)]
