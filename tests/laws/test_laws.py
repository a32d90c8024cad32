"""Laws that are found, how they are shown, and the questions that `prove` refuses."""

import itertools
import re

import pytest
from helpers import brute_labels, few_tables, rules, says, symbolic_of, without, write_rules

from grundy import InputError, RulesError, games, prove
from grundy.laws.conditions import play_ends
from grundy.laws.ranking import find_ranking
from grundy.logic.prover import Prover
from grundy.runtime.budget import Budget

PAIR = "@game\ndef g(a, b):"
POWERS = "k = 1\nwhile k <= n:\n  yield n - k\n  k *= {}"
UP = "for k in (1, 2, 3):\n  if n + k <= 10**18: yield n + k"
LASKER = "for k in range(n): yield k\nfor k in range(1, n // 2 + 1): yield split(k, n - k)"
SHARING = """
for k in range(min(a, b) + 1):
  if k < a and min(a, b) - k < b: yield a - k, b - min(a, b) + k
"""
FOUND = [
    (games.three_checkers, {}, "m % 2 == 0 and n % 2 == 0", "m and n are both even"),
    (games.chocolate, {}, "n & -n == m & -m", "same number of factors 2"),
    (games.wythoff, {}, "min(m, n) == (abs(m - n) + isqrt(5 * (m - n) * (m - n))) // 2", "golden"),
    (games.wythoff, {"where": "n <= 3"}, "(m, n) in [(0, 0), (1, 2), (2, 1), (5, 3)]", None),
    (games.wythoff, {"where": "m == n + 1"}, "n == 1", "n is 1"),
    (games.nim, {"piles": 3}, "a ^ b ^ c == 0", "the nim-sum of a, b and c is 0"),
    (games.twenty_one, {}, "said % 3 == 0", "said is a multiple of 3"),
    (games.lino_calvin, {}, "column in (2, 5)", "column is 2 or 5"),
    (games.subtraction(1, 2, 3), {"misere": True}, "n % 4 == 1", "remainder of 1"),
    (games.subtraction(1, 2, 3), {"values": True}, "n % 4", None),
    (games.subtraction(range(1, 301)), {}, "n % 301 == 0", "multiple of 301"),
    (games.subtraction(1, 100), {}, "n % 101 < 100 and n % 101 % 2 == 0", None),
    (games.staircase_nim, {"piles": 3, "values": True}, "a ^ c", None),
    (
        rules("yield from (n - k for k in range(100, 251) if k <= n)"),
        {"values": True},
        "n % 350 // 100",
        None,
    ),
    (games.twins, {"values": True}, "n - 1", None),
    (rules(POWERS.format(2)), {}, "n % 3 == 0", "multiple of 3"),
    (rules(POWERS.format(3)), {}, "n % 2 == 0", "n is even"),
    (rules("if n: yield from (n - 1, n // 2)"), {}, "(n & -n).bit_length() % 2 == 0", "factors 2"),
    (
        rules("for k in range(1, n // 2 + 1): yield n - k"),
        {},
        "(n + 1).bit_count() == 1",
        "power of 2",
    ),
    (
        rules("k = 6\nfor t in {1, 2, k}:\n  if t <= n: yield n - t"),
        {},
        "n % 7 in (0, 3)",
        "0 or 3",
    ),
    (
        rules("if min and max: yield min - 1, max", "@game\ndef g(min, max):"),
        {},
        "min % 2 == 0 or max == 0",
        "even",
    ),
    (rules(UP), {}, f"({10**18} - n) < 0 or ({10**18} - n) % 4 == 0", None),
    (rules(LASKER), {}, "n == 0", "n is 0"),
    (
        rules(SHARING, '@game(where="a >= 1 and b >= 1")\ndef g(a, b):'),
        {},
        "(max(a, b) + 1) % (1 << min(a, b).bit_length()) == 0",
        None,
    ),
    (
        rules("if x > 0: yield x - 1\nif x < 0: yield x + 1", "@game(signed=True)\ndef g(x):"),
        {},
        "x % 2 == 0",
        "x is even",
    ),
    (rules("if mod: yield mod - 1, μ", "@game\ndef g(mod, μ):"), {}, "mod % 2 == 0", "mod is even"),
]


@pytest.mark.slow(every=3)
@pytest.mark.parametrize(("game", "asked", "law", "words"), FOUND, ids=[case[2] for case in FOUND])
def test_the_law_that_a_person_would_write(game, asked, law, words):
    verdict = prove(game, **asked)
    assert (verdict.status, verdict.law) == ("proved", law)
    assert verdict.words is None if words is None else words in verdict.words


def test_an_automaton_where_no_formula_fits():
    verdict = prove(rules("if n: yield from (n - 1, n // 3)"))
    assert (verdict.status, verdict.law) == ("proved", None)
    assert "base 3" in verdict.method


@pytest.mark.slow
def test_a_statement_that_is_not_inductive_follows_from_the_whole_law():
    """Whinihan, Fibonacci Nim, Fibonacci Quarterly 1 (1963)."""
    claim = "isqrt(5*n*n + 4)**2 == 5*n*n + 4 or isqrt(5*n*n - 4)**2 == 5*n*n - 4"
    verdict = prove(games.fibonacci_nim, claim, where="limit == n - 1")
    assert (verdict.status, verdict.words) == ("proved", "n is a Fibonacci number")
    assert "Zeckendorf" in verdict.method
    wrong = prove(games.fibonacci_nim, f"({claim}) and n < 10**20", where="limit == n - 1")
    assert wrong.counterexample == (135301852344706746049, 135301852344706746048)


@pytest.mark.slow
def test_splits_are_judged_by_values_where_cancelling_does_not_decide():
    """Dawson's Kayles, with period 34: Guy and Smith (1956)."""
    with without("period"):
        verdict = prove(rules("for left in range(n - 1): yield split(left, n - 2 - left)"))
    assert verdict.law == "n in (0, 1, 15, 35) or n % 34 in (5, 9, 21, 25, 29)"
    assert any("no move keeps the value" in condition for condition, _ in verdict.conditions)


@pytest.mark.slow
@pytest.mark.parametrize("values", [False, True])
def test_a_long_period(values):
    game = games.subtraction(6, 24, 73, 97)
    verdict = prove(game, values=values)
    assert verdict.status == "proved"
    assert int(re.search(r"period ([\d,]+)", verdict.method)[1].replace(",", "")) > 2000
    law = compile(verdict.law, "law", "eval")
    for (n,), label in brute_labels(game, [(n,) for n in range(60_000)]).items():
        assert says(law, "n", [n]) == (label if values else label == 0)


@pytest.mark.slow
def test_a_claim_about_a_long_period_is_compared_heap_by_heap():
    game, law = games.subtraction(1, 3000), "n % 3001 < 3000 and n % 3001 % 2 == 0"
    assert prove(game, law).status == "proved"
    assert prove(game, "n % 3001 % 2 == 0").counterexample == (3000,)
    assert prove(game, "n % 3001 % 2 == 0", where="n % 3001 < 3000").status == "proved"
    assert prove(game, f"{law} and n // 7 % 9000 != 8000").counterexample == (56000,)


@pytest.mark.parametrize(
    "body",
    [
        "if a >= 2: yield a - 2, b + 5\nif b >= 3: yield a + 1, b - 3",
        "if a: yield a - 1, 2 * b\nif b: yield a, b - 1",
        "if a < b: yield a + 1, b",
        "if a + b < 30: yield from ((a + 1, b), (a, b + 1))",
    ],
    ids=["weights", "lexicographic", "a chase", "up to a target"],
)
def test_rankings(body):
    game = rules(body, PAIR)
    symbolic, prover = symbolic_of(game), Prover(Budget(), False)
    ranking = find_ranking(symbolic, prover)
    assert prover.find(play_ends(symbolic, ranking).violation) is None
    for position in itertools.product(range(12), repeat=2):
        ranks = [says(rank, "ab", position) for rank in ranking]
        assert all([says(r, "ab", to) for r in ranking] < ranks for to in game.options(position))


KING = """
for k in range(a): yield k, b
for k in range(b): yield a, k
if a and b: yield a - 1, b - 1
"""
GIVE = """
for k in range(1, a // 2 + 1): yield a - 2 * k, b + k
for k in range(1, b // 2 + 1): yield a + k, b - 2 * k
"""


@pytest.mark.parametrize(
    ("game", "misere"),
    [
        (games.three_checkers, False),
        (games.subtraction(2, 5, 7), False),
        (games.subtraction(2, 5, 7), True),
        (rules("for k in range(1, min(n, 9) + 1): yield n - k"), False),
        (rules(KING, PAIR), False),
        (rules(GIVE, PAIR), False),
    ],
)
def test_the_strategy_wins(game, misere):
    verdict = prove(game, misere=misere)
    cases = [
        re.fullmatch(r"(?:(?:else )?if (.*)|otherwise|always), move to (.*)", s)
        for s in verdict.strategy[misere:]
    ]
    box = itertools.product(
        range(200 if len(verdict.names) == 1 else 25), repeat=len(verdict.names)
    )
    labels = brute_labels(game, sorted(box, key=sum), misere)
    for position in (
        p for p, label in labels.items() if label and any(True for _ in game.options(p))
    ):
        move = next(case[2] for case in cases if says(case[1] or "True", verdict.names, position))
        target = says(move, verdict.names, position)
        target = target if isinstance(target, tuple) else (target,)
        assert target in set(game.options(position))
        assert says(verdict.law, verdict.names, target)


def test_the_least_counterexample_may_lie_outside_the_first_table():
    game = rules("if a: yield a - 1, b", PAIR)
    verdict = prove(game, "a % 2 == 0 and (a, b) not in [(30, 30), (0, 50)]")
    assert (verdict.counterexample, verdict.outcome, verdict.winning_move) == ((0, 50), "P", None)


def test_a_refuted_formula_for_values():
    near = prove(games.subtraction(1, 2, 3), "n % 5", values=True)
    assert (near.counterexample, near.value) == ((4,), 0)
    far = prove(games.nim, "min(n, 10**25)", values=True)
    assert (far.counterexample, far.value) == ((10**25 + 1,), 10**25 + 1)


@pytest.mark.slow(every=2)
@pytest.mark.parametrize(
    ("game", "law", "why"),
    [
        (rules("for c in repr(n):\n  if c != '0': yield n - int(c)"), "n % 10 == 0", "call repr"),
        (
            rules("for k in (1, 3):\n  if k <= n and pow(2, n, 3): yield n - k"),
            "n % 2 == 0",
            "pow",
        ),
    ],
)
def test_rules_beyond_the_provers_get_a_checked_guess(game, law, why, monkeypatch):
    monkeypatch.setattr("grundy.laws.search._MOST_COMPARED", 4000)
    verdict = prove(game)
    assert verdict.status == "checked"
    assert law in verdict.law
    assert why in verdict.notes[0]
    labels = brute_labels(game, sorted(itertools.product(*verdict.bound), key=sum))
    assert all(says(verdict.law, verdict.names, p) == (label == 0) for p, label in labels.items())
    with pytest.raises(InputError, match="nothing was proved"):
        verdict.certificate()


def test_finitely_many_positions_are_proved_by_their_table():
    game = rules("for d in range(1, n):\n  if gcd(n, d) == int(repr(d)): yield n - d")
    verdict = prove(game, "n % 2 == 1", where="3 <= n and 2 * n <= 601")
    assert (verdict.status, verdict.method) == ("proved", "a table of all 298 positions")
    assert prove(game, "n % 2 == 1 and n != 299", where="1 <= n < 300").counterexample == (299,)


def test_an_error_outside_where_does_not_surface():
    game = rules("assert b != 5\nif a: yield a - 1, b", PAIR)
    assert prove(game, where="b < 5").law == "a % 2 == 0"
    with pytest.raises(RulesError, match="AssertionError"):
        prove(game)


def test_no_closed_form_is_used(monkeypatch):
    monkeypatch.setattr(games.nim, "closed_form", games.twins.closed_form)
    assert prove(games.nim, values=True).law == "n"


def test_statuses_and_exit_codes(grundy):
    proved = grundy("prove subtraction:1,2 --json")
    assert (proved.code, proved.json["law"], proved.json["counterexample"]) == (
        0,
        "n % 3 == 0",
        None,
    )
    refuted = grundy("prove chocolate --claim 'n == m' --json")
    assert (refuted.code, refuted.json["status"], refuted.json["law"]) == (1, "refuted", None)
    assert (refuted.json["counterexample"], refuted.json["outcome"]) == ([1, 3], "P")
    with few_tables(9):
        write_rules("r.py", "@game\ndef g(n):\n    if n: yield eval('n - 1')")
        checked = grundy("prove r.py --json --certificate proof.json")
    assert (checked.code, checked.json["status"]) == (3, "checked")
    assert checked.json["bound"][0][1] >= 20
    assert "No file was written" in checked.err


def test_a_search_stops_at_its_time_limit_and_says_so(grundy):
    write_rules("up.py", "@game\ndef g(n):\n    yield int(repr(n)) + 1")
    result = grundy("prove up.py --time-limit 0.3 --json")
    assert (result.code, result.json["status"], result.json["law"]) == (3, "unknown", None)
    assert "The time limit of 0.3 s was reached." in result.json["notes"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("wythoff --piles 2", "fixed number"),
        ("wythoff 1..5", "just a game"),
        ("wythoff --claim x==0", "unknown name x"),
        ("wythoff --claim m==n*5**0.5", "write isqrt(x)"),
        ("wythoff --claim m==math.isqrt(n)", "no `math.`"),
        ("wythoff --claim m=n", "write =="),
        ("wythoff --claim m%n==0", "at m = 0, n = 0"),
        ("wythoff --where m<0", "No position meets"),
        ("nim --values --claim (n,)", "no nim-value"),
        ("chocolate --values", "no nim-values with offers"),
        ("nim --values --misere", "no nim-values under"),
        ("nim --certificate missing/proof.json", "no folder"),
        ("nim --certificate words.py", "Python file"),
        ("nim --certificate x --dot x", "a file each"),
        ("words.py", "takes text"),
    ],
)
def test_bad_input(grundy, line, message):
    write_rules("words.py", "@game\ndef g(word: str):\n    yield word[1:]")
    result = grundy(f"prove {line}")
    assert (result.code, result.out) == (2, "")
    assert message in result.err
