"""Loops and lines of play that never end are named, and those that are only long are not."""

import pytest
from helpers import rules

from grundy import RulesError, count, prove, solve


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("k = 1\nwhile k <= n:\n    yield n - k", "this loop does not end at n = 1"),
        ("k = 1\nwhile k <= n:\n    k = 3 - k if n > 1 else k\nif n: yield 0", "this loop"),
        ("for k in range(1, n + 1):\n    yield n + k", "play does not end from n = 1"),
        ("if n: yield 2 * n", "play does not end"),
        ("if n: yield n + (1 if n % 3 else 4)", "play does not end"),
    ],
)
def test_endless_rules(body, said):
    game = rules(body)
    for ask in (lambda: solve(game(1)), lambda: count(game, range(10**6)), lambda: prove(game)):
        with pytest.raises(RulesError, match=said):
            ask()


@pytest.mark.parametrize(
    "body",
    [
        "if n < 3000: yield n + 1",
        "if n != 3000: yield n + 1",
        "if n % 3001 != 3000: yield n + 1",
        "if n * n < 9 * 10**6: yield n + 1",
        "k = 0\nwhile n == 1 and k < 5000:\n    k += 1\n    yield 0",
    ],
)
def test_long_rules(body):
    assert solve(rules(body)(1)).outcome == "N"
