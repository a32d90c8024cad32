"""The decision procedures, against Python's own arithmetic."""

import itertools
import math
import random

import pytest
from helpers import examples, load, symbolic_of
from hypothesis import assume, given
from random_laws import condition, number
from random_rules import seeds

from grundy.logic.arithmetic import minus, operation, plus, times
from grundy.logic.automata.algebra import TooLargeError
from grundy.logic.automata.decide import Automata
from grundy.logic.automata.numeration import BINARY, ZECKENDORF, Numeration
from grundy.logic.formulas import choice, conjunction, eq, exists, le, negation, property_of
from grundy.logic.prover import Prover
from grundy.logic.python import python
from grundy.logic.smt import Linear
from grundy.logic.term import value, variable
from grundy.runtime.budget import Budget

ARENA = symbolic_of(load("@game\ndef g(a, b):\n    yield from ()"))
A, B = ARENA.position
KINDS = {
    "linear": [BINARY, ZECKENDORF, *map(Numeration, [(3,), (2, 1), (2, 2), (1, 1, 1)])],
    "binary": [BINARY],
    "golden": [ZECKENDORF],
}


def truth(text, a, b):
    return eval(text, {"isqrt": math.isqrt, "a": a, "b": b})


def points(rng):
    far = [
        (rng.getrandbits(rng.randint(1, 70)), rng.getrandbits(rng.randint(1, 70)))
        for _ in range(20)
    ]
    return [*itertools.product(range(14), repeat=2), *far, *((a, a + 1) for a, _ in far)]


def automaton_of(formula, numeration):
    try:
        return Automata(numeration, Budget()).automaton(formula, 5e5)
    except (TimeoutError, TooLargeError):
        assume(False)


@pytest.mark.parametrize("kind", KINDS)
@examples(50)
@given(seed=seeds)
def test_terms_and_automata_mean_what_python_means(kind, seed):
    rng = random.Random(seed)
    text = condition(rng, ["a", "b"], kind)
    formula = ARENA.read(text, True).term
    automaton = automaton_of(formula, rng.choice(KINDS[kind]))
    for a, b in points(rng):
        model = {"a": a, "b": b}
        assert value(formula, model) == automaton.accepts(model) == truth(text, a, b), (text, a, b)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
@examples(30)
@given(seed=seeds)
def test_projection_finds_witnesses_longer_than_the_other_tracks(kind, seed):
    rng = random.Random(seed)
    text = f"{condition(rng, ['a', 'b'], kind, 1)} and a + 9 <= b <= 3 * a + 20"
    automaton = automaton_of(exists([B], ARENA.read(text, True).term), rng.choice(KINDS[kind]))
    for a in range(30):
        assert automaton.accepts({"a": a}) == any(truth(text, a, b) for b in range(120)), (text, a)


@examples(100)
@given(seeds)
def test_z3_and_the_printer_mean_what_python_means(seed):
    rng = random.Random(seed)
    text = number(rng, ["a", "b"], "linear")
    term, z3 = ARENA.read(text, False).term, Linear(Budget())
    for a, b in [(rng.randint(-30, 30), rng.randint(-30, 30)) for _ in range(3)]:
        result = variable("result")
        model = z3.find(conjunction(eq(A, a), eq(B, b), eq(result, term)), 3e7)
        assert model["result"] == truth(python(term), a, b) == truth(text, a, b), (text, a, b)


@pytest.mark.parametrize("kind", KINDS)
@examples(20)
@given(seed=seeds)
def test_the_least_model_and_all_models(kind, seed):
    rng = random.Random(seed)
    text = f"{condition(rng, ['a', 'b'], kind, 1)} and 0 <= a <= 12 and 0 <= b <= 12"
    formula, prover = ARENA.read(text, True).term, Prover(Budget(), signed=False)
    models = [(a, b) for a in range(13) for b in range(13) if truth(text, a, b)]
    least = prover.least(formula, [plus(A, B), A, B])
    assert (least and (least["a"], least["b"])) == min(
        models, key=lambda m: (sum(m), m), default=None
    )
    found = sorted(b for (b,) in prover.values(formula, [B], {"a": 5}))
    assert found == [b for a, b in models if a == 5]


@pytest.mark.parametrize("numeration", [BINARY, Numeration((3,)), ZECKENDORF], ids=str)
def test_sentences_of_arithmetic(numeration):
    def holds(formula):
        """For all a."""
        return Automata(numeration, Budget()).find(negation(formula), 3e7) is None

    c = variable("c")
    coins = exists([B, c], eq(A, plus(times(3, B), times(5, c))))
    assert not holds(coins)
    assert holds(negation(conjunction(le(8, A), negation(coins))))
    assert not holds(negation(conjunction(le(7, A), negation(coins))))
    assert holds(exists([B], eq(B, plus(A, 10**30))))
    assert not holds(exists([B], eq(B, minus(A, 1))))


def test_automata_are_minimal():
    nim = eq(operation("^", A, B), variable("c"))
    assert Automata(BINARY, Budget()).automaton(nim, 3e7).size == 2
    sevens = eq(operation("%", A, 7), 3)
    assert Automata(BINARY, Budget()).automaton(sevens, 3e7).size == 7


def test_powers_and_digits_in_base_three():
    power = variable("p", 3)
    digit = operation("%", operation("//", A, power), 3)
    has_a_two = exists([power], conjunction(property_of("power", power, 3), eq(digit, 2)))
    automaton = Automata(Numeration((3,)), Budget()).automaton(has_a_two, 3e7)
    for a in range(250):
        assert automaton.accepts({"a": a}) == (2 in Numeration((3,)).write(a))


def test_a_negated_membership_leaves_an_inner_one_as_it_is():
    inner = choice(property_of("member", A, frozenset({1, 2, 5})), A, B)
    formula = negation(property_of("member", inner, frozenset({0, 1, 7})))
    assert python(formula) == "(a if a in (1, 2, 5) else b) not in (0, 1, 7)"


RECURRENCES = [(10,), (1, 1), (2, 1), (3, 1), (3, 2), (1, 1, 1), (2, 2, 1)]


@pytest.mark.parametrize("numeration", [*map(Numeration, RECURRENCES)], ids=str)
def test_the_words_of_a_numeration_write_each_number_once(numeration):
    def is_word(word):
        state = 0
        for digit in word:
            if (state := numeration.follow(state, digit)) is None:
                return False
        return numeration.ends(state)

    words = [*filter(is_word, itertools.product(range(numeration.base), repeat=4))]
    assert [*map(numeration.read, words)] == [*range(len(words))]
    assert [([0] * 4 + numeration.write(n))[-4:] for n in range(len(words))] == [*map(list, words)]


@pytest.mark.parametrize(
    "root", ["2 * a * a", "a * a // 2", "13 * a * a", "20 * a * a", "5 * a * a // 4", "10 * a * a"]
)
def test_multiples_of_square_roots(root):
    formula = ARENA.read(f"b == isqrt({root})", True).term
    automaton = Prover(Budget(), False).automata(formula).automaton(formula, 3e7)
    for a in (*range(60), 10**20 + 7, 3**50):
        b = truth(f"isqrt({root})", a, 0)
        assert [x["b"] for x in automaton.completions({"a": a})] == [b]
