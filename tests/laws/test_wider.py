"""Laws with parameters, divisors, other numerations and polynomials, and laws of the starts."""

import functools
import itertools
import json

import pytest
from helpers import STORED, brute_labels, few_tables, rules, says

from grundy import check, count, games, prove, solve
from grundy.certificates.document import digest

ONE, PARAMETER = "@game\ndef g(n):", "@game(where='k >= 2')\ndef g(n, k):"
TWO = "@game\ndef g(x, y):"
NIM = "for i in range(x): yield i, y\nfor j in range(y): yield x, j\n"
BOTH = (
    NIM
    + "for i in range(1, x + 1):\n    for j in range(1, y + 1):\n        if {}: yield x - i, y - j"
)
GAMES = {
    "up to k": (PARAMETER, "for j in range(1, min(n, k) + 1): yield n - j, k"),
    "prime powers": (
        ONE,
        "if n: yield n - 1\nfor p in range(2, n + 1):\n"
        "    if all(p % d for d in range(2, p)):\n        q = p\n"
        "        while q <= n:\n            yield n - q\n            q *= p",
    ),
    "palindromes": (ONE, "for k in range(1, n + 1):\n    if str(k) == str(k)[::-1]: yield n - k"),
    "1, 2 or k": (PARAMETER, "for j in (1, 2, k):\n    if j <= n: yield n - j, k"),
    "coprime": (ONE, "for k in range(1, n + 1):\n    if gcd(k, n) == 1: yield n - k"),
    "powers of k": (PARAMETER, "q = 1\nwhile q <= n:\n    yield n - q, k\n    q *= k"),
    "2-Wythoff": (TWO, BOTH.format("abs(i - j) < 2")),
    "no multiple of k": (PARAMETER, "for j in range(1, n + 1):\n    if j % k: yield n - j, k"),
    "triangular": (ONE, "for k in range(1, n + 1):\n    if k * (k + 1) <= 2 * n: yield n - k"),
    "proper divisors": (ONE, "for d in range(2, n):\n    if n % d == 0: yield n - d"),
}
MIRROR = rules(
    "for k in range(1, min(a, most) + 1): yield a - k, b, 2 * k\n"
    "for k in range(1, min(b, most) + 1): yield a, b - k, 2 * k",
    "@game\ndef g(a, b, most):",
)
STARTS = "most >= a and most >= b"


@functools.cache
def game_of(name):
    return rules(GAMES[name][1], GAMES[name][0])


@pytest.mark.slow(every=3)
@pytest.mark.parametrize("name", GAMES)
def test_the_law_is_found_and_its_certificate_holds(name, tmp_path):
    verdict = prove(game := game_of(name))
    assert verdict.status == "proved"
    box = itertools.product(
        range(200 if len(verdict.names) == 1 else 26), repeat=len(verdict.names)
    )
    labels = brute_labels(game, [position for position in box if not game.fault(position)])
    assert all(says(verdict.law, verdict.names, p) == (not x) for p, x in labels.items())
    (path := tmp_path / "proof.json").write_text(verdict.certificate())
    assert check(path).status == "proved"


@pytest.mark.parametrize(
    ("name", "claim"),
    [
        ("up to k", "n % (k + 1) == 0 or n == 10**6 * k"),
        ("up to k", "n % (k + 1) == 0 and n // (k + 1) != 77777"),
        ("prime powers", "n % 6 == 0 and n != 6 * 10**9"),
        ("palindromes", "n % 10 == 0 or n == 10**12 + 1"),
        pytest.param(
            "triangular",
            "isqrt(8 * n + 9) ** 2 == 8 * n + 9 and n < 10**15",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_a_claim_that_fails_only_far_out_is_not_proved(name, claim):
    with few_tables(1):
        assert prove(game_of(name), claim).status != "proved"


@pytest.mark.slow
def test_far_positions_and_counts():
    answer = solve(game_of("1, 2 or k")(10**18, 3 * 10**8), outcome_only=True)
    rest = 10**18 % (3 * 10**8 + 1)
    assert (answer.outcome == "P") == (rest % 3 == 0)
    assert count(game_of("palindromes"), range(10**18), outcome_only=True).P == 10**17
    move = solve(game_of("prime powers")(10**18), outcome_only=True, moves=1).winning_moves[0]
    assert move.to[0][0] % 6 == 0


@pytest.mark.slow
def test_a_numeration_is_chosen_by_the_growth_of_the_table():
    verdict = prove(rules(BOTH.format("max(i, j) <= 2 * min(i, j)"), TWO))
    assert (verdict.status, "1, 3, 8, 22" in verdict.method) == ("proved", True)


@pytest.mark.slow
def test_euclids_game():
    law = "min(a, b) == 0 or (a != b and max(a, b) <= (min(a, b) + isqrt(5 * min(a, b)**2)) // 2)"
    assert prove(games.euclid, law).status == "proved"
    assert prove(games.euclid, law.replace("a != b", "True")).status == "refuted"


def test_a_nim_sum_of_lengths_is_proved_term_by_term():
    body = "".join(
        f"for d in range(1, {x}):\n    if {x} % d == 0: yield {to}\n"
        for x, to in (("a", "a - d, b"), ("b", "a, b - d"))
    )
    game = rules(body, "@game(where='a >= 1 and b >= 1')\ndef g(a, b):")
    value = "((a & -a).bit_length() - 1) ^ ((b & -b).bit_length() - 1)"
    assert prove(game, value, values=True).status == "proved"
    assert prove(game, value.replace("b & -b", "b"), values=True).status == "refuted"


def test_the_starts_have_a_law_though_the_game_has_none():
    verdict = prove(MIRROR, where=STARTS)
    assert (verdict.status, verdict.law) == ("proved", "a == b")
    assert "after each reply" in verdict.strategy[0]


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("", "", "proved"),
        ('"partial": true', '"partial": false', "rejected"),
        (STARTS, "most >= a", "rejected"),
        ("b - k, 2 * k", "b - k, k - (k == 50)", "rejected"),
        ('"misere": false', '"misere": true', "rejected"),
    ],
)
def test_the_certificate_of_an_invariant(old, new, status, tmp_path):
    data = json.loads((STORED / "certificates" / "1-invariant.json").read_text())
    del data["sha256"]
    text = json.dumps(data)
    assert old in text
    data = json.loads(text.replace(old, new))
    (path := tmp_path / "proof.json").write_text(json.dumps(data | {"sha256": digest(data)}))
    assert check(path).status == status
