"""Facts about multiples may refute only what has no model."""

import itertools
import random

import pytest
from helpers import examples
from hypothesis import assume, given, reject
from random_rules import seeds

from grundy import games, prove
from grundy.errors import UndecidedError
from grundy.logic.arithmetic import minus, operation, plus, times
from grundy.logic.formulas import conjunction, disjunction, eq, exists, le, negation
from grundy.logic.nonlinear import relaxed
from grundy.logic.prover import Prover
from grundy.logic.term import value, variable
from grundy.runtime.budget import Budget

X, Y, K = map(variable, "xyk")


def atom(rng, names):
    """Each divisor is at least 1, as it is wherever rules do not fail."""
    a, b, c = (rng.choice(names) for _ in range(3))
    top, divisor = rng.choice([a, minus(a, c), plus(a, 2)]), plus(b, 1)
    whole, rest = (operation(op, top, divisor) for op in ("//", "%"))
    term = rng.choice([whole, rest, times(divisor, plus(whole, 1)), times(X, rng.choice(names))])
    other = rng.choice([0, 0, 1, c, minus(c, 2), operation("&", c, 3)])
    return rng.choice([eq(term, other), le(term, other), negation(eq(term, other))])


@examples(60)
@given(seed=seeds)
def test_a_model_survives_the_relaxation(seed):
    rng = random.Random(seed)
    plain, inner = atom(rng, [X, Y]), atom(rng, [X, Y, K])
    bound = rng.choice([le(K, X), le(times(plus(Y, 1), plus(K, 1)), X)])
    body, sign = conjunction(bound, inner), rng.random() < 0.5
    loop = exists([K], body) if sign else negation(exists([K], body))
    join, holds = rng.choice([(conjunction, all), (disjunction, any)])
    weaker = relaxed(join(plain, loop))
    points = [{"x": x, "y": y} for x, y in itertools.product(range(13), repeat=2)]
    true = [
        at
        for at in points
        if holds([value(plain, at), any(value(body, at | {"k": k}) for k in range(13)) == sign])
    ]
    assume(true)
    with Budget() as budget:
        prover = Prover(budget, False, 3e5)
        for at in rng.sample(true, min(len(true), 3)):
            try:
                model = prover.find(conjunction(weaker, eq(X, at["x"]), eq(Y, at["y"])))
            except UndecidedError:
                reject()  # Hypothesis fails if that leaves few examples.
            assert model is not None


@pytest.mark.slow
def test_euclids_game():
    law = "min(a, b) == 0 or (a != b and max(a, b) <= (min(a, b) + isqrt(5 * min(a, b)**2)) // 2)"
    assert prove(games.euclid, law).status == "proved"
    assert prove(games.euclid, law.replace("a != b", "True")).status == "refuted"
