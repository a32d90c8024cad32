"""Rules that once gave a false proof, or a crash after a true one."""

import pytest
from helpers import rules, symbolic_of

from grundy import prove
from grundy.errors import BeyondError

# Both take 1 or 2. The search has a constant length when k is 0, and not when k is 1.
OWN_COUNTER = """
for k in range(2):
    for i in range(k * n + 2):
        if i > k: break
    else: continue
    if i <= n: yield n - i
"""
INNER_COUNTER = """
def take(k):
    for _ in range(k * n + 1):
        for i in range(3):
            if i > k: return i
    raise ValueError
for k in range(2):
    if (i := take(k)) <= n: yield n - i
"""


@pytest.mark.parametrize("body", [OWN_COUNTER, INNER_COUNTER], ids=["own", "inner"])
def test_a_counter_does_not_keep_its_value_from_an_earlier_run_of_its_loop(body):
    game = rules(body)
    assert prove(game, claim="n % 2 == 0").status == "refuted"
    assert prove(game, claim="n % 3 == 0").status == "proved"


def test_a_loop_is_not_taken_to_end_at_a_bound_that_moves():
    endless = "k, m = 0, n\nwhile k < m:\n  k += 1\n  m += k\nif n: yield n - 1"
    with pytest.raises(BeyondError, match="a loop whose variables"):
        symbolic_of(rules(endless))


def test_a_loop_that_breaks_does_not_crash_the_strategy():
    game = rules("for k in range(1, n + 1):\n  if k % 3 == 0: break\n  yield n - k")
    assert prove(game, claim="n % 3 == 0").status == "proved"
