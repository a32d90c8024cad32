"""The lemmas on products hold of small numbers, and only what has no model is refuted."""

import contextlib
import itertools
import random

from helpers import examples
from hypothesis import given
from random_rules import seeds

from grundy.errors import UndecidedError
from grundy.logic.arithmetic import minus, number, operation, plus, times
from grundy.logic.formulas import conjunction, disjunction, eq, exists, le, negation
from grundy.logic.nonlinear import decide
from grundy.logic.nonlinear.coarse import coarsened
from grundy.logic.nonlinear.facts import Relaxation
from grundy.logic.prover import Prover
from grundy.logic.term import make, value, variable
from grundy.runtime.budget import Budget

X, Y, K = map(variable, "xyk")
POINTS = [{"x": x, "y": y} for x, y in itertools.product(range(14), repeat=2)]


def term(rng, names, depth=1):
    """No divisor is 0, as none is wherever rules do not fail."""
    a, b, c = (
        term(rng, names, depth - 1) if depth and rng.random() < 0.2 else rng.choice(names)
        for _ in range(3)
    )
    top, size = rng.choice([a, minus(a, c), plus(a, 2), plus(a, c)]), operation("abs", b)
    divisor = rng.choice([plus(size, 1), plus(size, 1), minus(-1, size), plus(Y, 1)])
    exponent = operation("min", size, 4)
    return rng.choice(
        [
            operation("//", top, divisor),
            operation("%", top, divisor),
            operation("%", top, divisor),
            times(top, rng.choice([b, top, plus(b, 1)])),
            operation("gcd", top, rng.choice([b, 6])),
            operation("isqrt", plus(times(rng.choice([1, 8]), size), 1)),
            make("**", (rng.choice([Y, number(3), top]), exponent)),
            operation("digits", top, data=3),
            operation("//", plus(X, 1), operation("&", plus(X, 1), minus(-1, X))),
        ]
    )


def atom(rng, names):
    left = term(rng, names)
    left = operation("%", left, rng.choice([2, 3, 6, 8])) if rng.random() < 0.3 else left
    right = rng.choice([0, 0, 1, rng.choice(names), term(rng, names, 0)])
    return rng.choice([eq(left, right), le(left, right), negation(eq(left, right))])


@examples(150)
@given(seed=seeds)
def test_the_true_values_meet_every_lemma(seed):
    rng = random.Random(seed)
    atoms = [atom(rng, [X, Y]) for _ in range(3)]
    for point in rng.sample(POINTS, 6):
        true = conjunction(*(x if value(x, point) else negation(x) for x in atoms))
        relaxed = Relaxation(true, decide.is_hard, False)
        for name, meaning in relaxed.values.items():
            point = point | {name.name: int(value(meaning, point))}
        assert value(relaxed.formula, point)
        assert all(value(p, point) == value(times(a, b), point) for p, a, b in relaxed.products)


@examples(200)
@given(seed=seeds)
def test_a_formula_implies_its_coarse_form(seed):
    rng = random.Random(seed)
    divides = eq(operation("%", rng.choice([X, minus(X, Y)]), plus(Y, 1)), 0)
    formula = rng.choice([atom(rng, [X, Y]), divides, negation(divides)])
    coarse = coarsened(formula, lambda t: decide.is_hard(t) and t.op != "&", rng.random() < 0.7)
    assert all(value(coarse, point) for point in POINTS if value(formula, point))


@examples(100)
@given(seed=seeds)
def test_the_prover_agrees_with_small_numbers(seed):
    rng = random.Random(seed)
    bound = rng.choice([le(K, X), le(times(plus(Y, 1), plus(K, 1)), X)])
    plain, body = atom(rng, [X, Y]), conjunction(bound, atom(rng, [X, Y, K]))
    sign, (join, holds) = rng.random() < 0.3, rng.choice([(conjunction, all), (disjunction, any)])
    formula = join(plain, exists([K], body) if sign else negation(exists([K], body)))

    def is_true(at):
        some = any(value(body, at | {"k": k}) for k in range(at["x"] + 1))
        return holds([value(plain, at), some == sign])

    # Past the examples that the prover draws, so that only its lemmas can decide.
    shift = rng.choice([0, 400])
    far = [{"x": at["x"] + shift, "y": at["y"]} for at in POINTS]
    with contextlib.suppress(UndecidedError), Budget() as budget:
        model = Prover(budget, False, 3e5).find(conjunction(le(shift, X), le(0, Y), formula))
        assert is_true(model) if model else not any(map(is_true, far))
