"""The interpreter of typed rules gives what Python gives, and reaches nothing outside them."""

import random

import pytest
from helpers import examples, load, or_error
from hypothesis import given
from random_rules import any_program, seeds

from grundy import RulesError
from grundy.rules.unrun import game_of_text

IMPORTS = (
    "import math\nfrom math import *\nfrom itertools import *\nfrom collections import Counter\n"
)


def assert_same(text, positions):
    typed, run = game_of_text(IMPORTS + text), load("from collections import Counter\n" + text)
    for at in positions:
        found, wanted = (or_error(lambda g=g, at=at: [*g.plies(at)]) for g in (typed, run))
        assert found == wanted, at


@examples(150)
@given(seeds)
def test_random_programs(seed):
    rng = random.Random(seed)
    assert_same(any_program(rng), [(rng.randint(-4, 12), rng.randint(-4, 12)) for _ in range(8)])


@pytest.mark.parametrize(
    "body",
    [
        "a, *b, c = range(n + 1)\nyield a, tuple(b), c",
        "x = 5\nyield sum(x for x in range(n)), x, [y := x + k for k in (1, 2)][0], y",
        "q = p = [n]\np += [1]\nq[0] -= 1\ndel q[-1:]\nyield tuple(p)",
        "d = {k: k * k for k in range(n) if k % 2}\nyield d.get(3), max(d, key=d.get)",
        "for k in range(n):\n if k == 3: break\n if k: continue\n yield k\nelse:\n yield 9",
        "def f(k, by=n, *more, last=2):\n return f(k - 1) + by if k else last\nyield f(3), f(0, "
        "last=7)",
        "fs = [lambda: k for k in range(n)]\nyield tuple(f() for f in fs)",
        "yield 0 < n < 4 != n + 2, n is None, n and 'a' or '', ''.join(sorted(str(n * 37)))",
        "if n > 2: m = 1\nyield m",
        "yield Counter('abca'[:n]).most_common(1)[0]",
        "assert n\nif n == 2: raise ValueError('no')\nwhile (n := n - 2) > 0: yield n",
        "if n == 3: return LOSE\nyield again(n - 1)",
    ],
)
def test_the_corners_of_python(body):
    lines = "".join(f" {line}\n" for line in body.splitlines())
    assert_same(f"@game\ndef g(n):\n{lines}", zip(range(6)))


@pytest.mark.parametrize(
    "move",
    [
        "n.__class__",
        "'{0.real}'.format(n)",
        "(k for k in ()).gi_frame",
        "str.join('', [])",
        "split(1).positions",
        "math.__loader__",
        "math.copy()",
        "WIN.values()",
        "getattr(n, 'real')",
        "f'{n}'",
        "'%s' % n",
    ],
)
def test_nothing_outside_the_rules_can_be_reached(move):
    with pytest.raises(RulesError, match="line 4"):
        [*game_of_text(f"import math\n@game\ndef g(n):\n yield {move}").options((1,))]
