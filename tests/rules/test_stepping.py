"""Loops that skip passes give the same moves, in the same order, with the same errors."""

import itertools
import random

from helpers import by_definition, compiled, examples, facts, or_error, rules
from hypothesis import given
from random_rules import seeds

from grundy import count
from grundy.rules import integers, interpret, read_game
from grundy.rules.stepping import stepped

TESTS = [
    *("a % k == 0", "not (a + b) % k", "(a - 30) % k == 0 and k != b", "k % b == 0", "k % 3 == b"),
    *("(a - k) % 4 == 1", "(k + b) % (b - 2) == 1", "(k + a) % k == 0", "k % (k - k + 2) == 1"),
]


@examples(60)
@given(seeds)
def test_random_filters(seed):
    rng = random.Random(seed)
    span = rng.choice(["1, a + 1", "2, a", "b, a", "a // 2", "b - 3, a + 9", "3, a // 3"])
    action = rng.choice(
        ["yield k, b", "b += 1; yield k, b", "yield k, b; break", "a -= 1; yield a, k"]
    )
    game = rules(
        f"for k in range({span}):\n    if {rng.choice(TESTS)}: {action}",
        "@game(signed=True)\ndef g(a, b):",
    )
    plain = read_game(game, integers(2))
    quick = stepped(plain)
    for at in itertools.product(range(-2, 66), range(-2, 6)):
        found, wanted = (or_error(lambda f=f, at=at: [*interpret(f, at)]) for f in (quick, plain))
        assert found == wanted, at


def test_divisors_and_steps_compile():
    for test in ("n % k == 0", "k % 7 == 3"):
        game = rules(f"for k in range(2, n):\n    if {test}: yield n - k")
        assert stepped(form := read_game(game, integers(1))) != form
        assert facts(compiled(game, (range(400),))) == facts(by_definition(game, (range(400),)))


def test_a_table_of_divisors_takes_the_work_of_their_roots():
    """The value of n is the number of its prime factors."""
    game = rules("for k in range(2, n + 1):\n    if n % k == 0: yield n // k")
    assert count(game, range(1, 2 * 10**5)).histogram[1] == 17_984
