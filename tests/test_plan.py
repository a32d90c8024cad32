"""The planner: its choices, its repeatability, and that all questions agree."""

import itertools
import json
import math
import random
import re
from unittest import mock

import pytest
from helpers import (
    brute_labels,
    brute_wins,
    by_laws,
    examples,
    few_tables,
    load,
    rules,
    says,
    without,
    write_rules,
)
from hypothesis import assume, given
from hypothesis import strategies as st
from random_laws import small_game

from grundy import TimeLimitError, check, count, game, games, period, plan, prove, solve, table
from grundy.certificates.document import digest
from grundy.engines.compiled import machine
from grundy.model.convention import Play
from grundy.model.metering import metered
from grundy.planning import costs
from grundy.planning.problem import Proposal, Region, Want
from grundy.runtime.budget import Budget


def planned(budget, *replies, want=Want.VALUE):
    """The result of a plan whose methods reply so."""
    methods = [
        mock.Mock(regions=Region.PART, overhead=0, propose=lambda *_, r=r: r) for r in replies
    ]
    with mock.patch.object(plan, "METHODS", methods):
        context = plan.Planner(Play.VALUES, budget)
        return context.answer(context.problem(Region.PART, want=want, pieces=[(games.nim, (5,))]))


def searching(budget, steps, result):
    """A search that keeps its work."""
    left = [steps]

    def run():
        while left[0] > 0:
            budget.spend(1000)
            left[0] -= 1000
        return result

    return Proposal(run, math.inf, turn=1e4)


def test_the_cheapest_answers_and_the_next_stands_in_for_it():
    dear, cheap = Proposal(lambda: "dear", 900), Proposal(lambda: "cheap", 500)
    assert planned(Budget(), dear, "it does not apply", cheap) == "cheap"
    assert planned(Budget(), dear, Proposal(lambda: None, 5)) == "dear"
    assert planned(Budget(), "it does not apply") is None


@pytest.mark.parametrize(("cost", "chosen"), [(1e7, "values"), (1e9, "outcomes")])
def test_nim_values_are_worth_some_wait(cost, chosen):
    replies = Proposal(lambda: "outcomes", 5, values=False), Proposal(lambda: "values", cost)
    assert planned(Budget(), *replies, want=Want.EITHER) == chosen


def test_a_hopeless_search_holds_up_a_known_cost_by_half_of_it():
    table_, budget = Proposal(lambda: "table", 2e6), Budget()
    assert planned(budget, table_, searching(budget, math.inf, "never")) == "table"
    assert budget.spent == pytest.approx(1e6, abs=2000)


@pytest.mark.parametrize("steps", [3e3, 1e5, 4e6])
def test_a_hopeless_search_holds_up_another_by_a_constant_factor(steps):
    budget = Budget()
    assert (
        planned(budget, searching(budget, math.inf, "never"), searching(budget, steps, "found"))
        == "found"
    )
    assert steps < budget.spent < 3 * steps + 2e4


def test_an_allowance_ends_only_its_own_block():
    budget, reached = Budget(), []
    with budget.allowance(100):
        with budget.allowance(10):
            budget.spend(50)
            reached.append("inner")
        reached.append("outer")
        with budget.allowance(1000):
            budget.spend(500)
        reached.append("past the outer")
    assert (reached, budget.spent) == (["outer"], 101)


@pytest.mark.parametrize("guard", ["except Exception: pass", "except BaseException: break"])
def test_an_allowance_ends_rules_that_never_yield(guard):
    game, budget, moves = (
        rules(f"while n:\n try: n += abs(1) + abs(2)\n {guard}\nyield 0"),
        Budget(),
        [],
    )
    with budget.allowance(1e4):
        moves += metered(game, (1,), budget.spend)
    assert (moves, budget.spent) == ([], 10_001)


def test_the_plan_is_shown(grundy):
    told = grundy("solve chocolate 10**30 2*10**30 --verbose").err
    assert re.match(r"Plan for chocolate\(", told)
    for line in (
        "tame sums: does not apply, since play is not misère",
        "table: more memory",
        "law: answers after",
    ):
        assert f"  {line}" in told
    assert "Plan" not in grundy("solve chocolate 10**30 2*10**30").err


_PRIMES = """
PRIMES = [p for p in range(2, 10**5) if all(p % d for d in range(2, int(p**0.5) + 1))]
@game
def prime(n):
    for p in PRIMES:
        if p > n:
            break
        yield n - p
"""


def test_a_quick_table_waits_for_no_law(grundy):
    write_rules("prime.py", _PRIMES)
    with mock.patch("grundy.planning.hunts.Hunt.run", side_effect=AssertionError):
        assert grundy("count prime.py 0..10**5 --json").json["method"] == "compiled table"


def test_what_cannot_be_finished_is_refused_with_a_question_that_can():
    game = rules("for k in range(1, n + 1):\n    if k * k % (n // 3 + 7) < n % 5 + 2: yield n - k")
    with pytest.raises(TimeLimitError, match=r"would take about \d+ (day|year)s") as refusal:
        table(game, range(10**8))
    top = int(re.search(r"reaches 0\.\.(\d+) in", str(refusal.value))[1])
    assert 10**4 <= top <= 10**5
    with without("law", "pattern"), pytest.raises(TimeLimitError, match="limit is far less"):
        table(game, range(10**6), time_limit=5)


def work_of(question):
    """What a question gives, and the steps that it counts."""
    budgets, real = [], Budget.__enter__
    with mock.patch.object(Budget, "__enter__", lambda self: budgets.append(self) or real(self)):
        result = question()
    return result, budgets[0].spent


@pytest.mark.parametrize(
    "question",
    [
        lambda: period(games.officers, to=30_000),
        lambda: table(games.chocolate, range(1, 90), range(1, 90)).outcomes,
    ],
    ids=["heaps", "table"],
)
def test_work_is_the_same_whenever_a_kernel_takes_over(question):
    found = []
    for steps in (1e3, 1e12):
        with mock.patch.object(machine, "start_up_steps", return_value=steps):
            result, work = work_of(question)
        found.append((getattr(result, "largest_value", result), work))
    assert found[0] == found[1]


def test_a_law_from_the_cache_costs_the_work_of_its_search():
    def ask():
        return solve(games.three_checkers(10**20, 10**20 + 1), moves=3)

    (cold, work), (warm, same) = work_of(ask), work_of(ask)
    assert ("cache" in cold.method, "cache" in warm.method) == (False, True)
    assert (cold.winning_moves, work) == (warm.winning_moves, pytest.approx(same, rel=0.05))


@pytest.mark.parametrize("code", ["0.77", "0.75", "0.152", "0.15"])
def test_prove_and_period_know_the_misere_quotient(code, tmp_path):
    game = games.take_and_break(code)
    verdict = prove(game, misere=True)
    assert (verdict.status, "misère quotient" in verdict.method) == ("proved", True)
    for heap in range(17):
        assert says(verdict.law, "n", [heap]) != brute_wins([(game, (heap,))], True)
    for heap in (500, 10**18 + 7):
        assert says(verdict.law, "n", [heap]) == (solve(game(heap), misere=True).outcome == "P")
    (path := tmp_path / "proof.json").write_text(verdict.certificate())
    assert check(path).law == verdict.law
    assert period(game, misere=True).status == "proved"


def test_misere_kayles():
    """Sibert and Conway, Mathematical Kayles (1992)."""
    assert prove(games.kayles, misere=True).law == "n in (1, 4, 9, 12, 20)"
    wrong = prove(games.kayles, "n in (1, 4, 9, 12, 20, 10**9)", misere=True)
    assert (wrong.counterexample, wrong.outcome) == ((10**9,), "N")
    assert wrong.winning_move


def test_a_false_law_beside_a_true_quotient_is_rejected(tmp_path):
    data = json.loads(prove(games.kayles, misere=True).certificate())
    data["claim"]["text"] = "n in (1, 4, 9, 12)"
    del data["sha256"]
    (path := tmp_path / "forged.json").write_text(json.dumps(data | {"sha256": digest(data)}))
    assert "at n = 20" in check(path).method


@pytest.mark.slow(every=2)
@pytest.mark.parametrize("width", [1, 2])
@examples(12)
@given(seed=st.integers(0, 2**32))
def test_all_questions_agree(width, seed):
    rng = random.Random(seed)
    game, box = load(small_game(rng, width)), [range(14)] * width
    points = [point for point in itertools.product(*box) if not game.fault(point)]
    lost = [point for point, label in brute_labels(game, points, game.misere).items() if not label]
    tabled, counted = table(game, *box), count(game, *box)
    assert [*tabled.p_positions()] == lost
    assert (counted.P, counted.total) == (len(lost), len(points))
    for point in rng.sample(points, 4):
        assert (solve(game(*point)).outcome == "P") == (point in lost)
    with few_tables(1):
        verdict = prove(game)
        assume(verdict.status == "proved" and verdict.law)
        assert [point for point in points if says(verdict.law, verdict.names, point)] == lost
        far = tuple(rng.randrange(10**12) for _ in box)
        with without("pattern", "first winning move"):
            outcome = solve(game(*far), moves=0, outcome_only=True).outcome
        assert (outcome == "P") == says(verdict.law, verdict.names, far)
        with by_laws():
            assert len(lost) == count(game, *box, outcome_only=True).P


def test_a_long_line_of_play_is_told_from_a_wide_game():
    chain = rules("if n: yield n - 1")
    bits = rules("for i in range(40):\n    if n >> i & 1: yield n ^ 1 << i")
    assert costs.is_deep(Play.VALUES, (chain, (10**18,)), Budget())
    assert not costs.is_deep(Play.VALUES, (chain, (500,)), Budget())
    assert not costs.is_deep(Play.VALUES, (bits, (2**40 - 1,)), Budget())


def test_a_glance_at_a_long_position_sees_few_others():
    seen = []

    @game
    def shorter(*piles):
        seen.append(len(piles))
        yield from [piles[1:]] * bool(piles)

    assert costs.searches_in(Play.VALUES, (shorter, (1,) * 200), Budget(), 3e4)
    seen.clear()
    assert not costs.searches_in(Play.VALUES, (shorter, (1,) * 100_000), Budget(), 3e4)
    assert 0 < len(seen) < 100
