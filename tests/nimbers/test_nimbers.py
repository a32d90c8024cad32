"""The field of nimbers, against its axioms and its definition."""

import pickle

import numpy as np
import pytest
from helpers import examples
from hypothesis import given
from hypothesis import strategies as st

from grundy import InputError, Nimber, mex, nim_product, nim_sum
from grundy.engines.compiled import machine
from grundy.nimbers.factors import lowering

LARGE = st.integers(0, 2**200 - 1) | st.integers(2**199, 2**200 - 1)
WORDS = st.integers(0, 2**64 - 1)


def test_products_below_32_are_the_mex():
    table = {}
    for a in range(32):
        for b in range(32):
            options = {table[x, b] ^ table[a, y] ^ table[x, y] for x in range(a) for y in range(b)}
            table[a, b] = min(set(range(257)) - options)
            assert nim_product(a, b) == table[a, b]


@given(LARGE, LARGE, LARGE)
@examples(40)
def test_field_axioms(a, b, c):
    a, b, c = map(Nimber, (a, b, c))
    assert (a * b) * c == a * (b * c)
    assert a * b == b * a
    assert a * (b + c) == a * b + a * c
    assert (a + a, a * 1, a * 0, a - b) == (0, a, 0, a + b)
    assert a.sqrt() ** 2 == a
    assert a**3 == a * a * a
    if b:
        assert (b * b.inverse(), a / b * b, b**-2 * b * b) == (1, a, 1)


def test_a_nimber_is_a_plain_value():
    five = Nimber(5)
    assert (str(five), repr(five), int(five), 3 * five, 1 / Nimber(4)) == (
        "*5",
        "Nimber(5)",
        5,
        15,
        15,
    )
    assert {five, Nimber(np.uint8(5)), pickle.loads(pickle.dumps(five))} == {five}
    assert sorted([Nimber(7), five]) == [5, 7]
    assert (Nimber(0) ** 0, Nimber(2) ** (3 * 10**30 + 1)) == (1, 2)
    assert (mex(x for x in (3, 0, 1)), mex([]), nim_sum([3, 4, 5])) == (2, 0, 2)
    with pytest.raises(ZeroDivisionError):
        five / 0
    with pytest.raises(InputError, match="not -1"):
        five + -1
    with pytest.raises(TypeError):
        five * 1.5


@pytest.mark.parametrize("carryless", [True, False])
def test_arrays(carryless, monkeypatch):
    monkeypatch.setattr(machine, "start_up_steps", lambda source: 0)
    if not carryless:
        monkeypatch.setattr(machine, "has_carryless", lambda: False)
    a, b = np.random.default_rng(1).integers(0, 2**64, (2, 20_000), np.uint64)
    a[:3], b[:3] = (0, 1, 2**64 - 1), 2**64 - 1
    found = nim_product(a, b)
    assert found[2] == 11290409524105353207  # From Library Checker's nim_product_64.
    for i in (*range(100), *range(19_900, 20_000)):
        assert found[i] == nim_product(int(a[i]), int(b[i]))
    assert (nim_product(a[::-2, None], b[:3]) == nim_product(a[::-2], 2**64 - 1)[:, None]).all()


def test_other_arrays():
    assert nim_product([2**63, 2], np.arange(1, 3)).tolist() == [2**63, 3]
    assert nim_product(np.zeros(0, np.uint64), 3).shape == (0,)
    for bad in (np.array([-1]), np.array([1.0]), [2**64], np.ones(3, int)):
        with pytest.raises(InputError):
            nim_product(bad, np.ones(2, int))


@given(st.integers(1, 40) | WORDS.filter(bool), st.integers(1, 40) | LARGE.filter(bool), st.data())
@examples(150)
def test_every_lower_product_is_reached_by_lowering_both_factors(a, b, data):
    value = nim_product(a, b)
    change = value ^ data.draw(st.integers(0, value - 1))
    x, y = lowering(a, b, change)
    assert (a ^ x < a, b ^ y < b, nim_product(x, y)) == (True, True, change)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("3141 * 5926", 14994),
        ("*5 * *4 + *1", 3),
        ("5 \N{CIRCLED TIMES} 4", 2),
        ("2 ** (1 + 1)", 3),
        ("4 ** -1 - inverse(4)", 0),
        ("sqrt(3)", 2),
        ("int(2**32) * 2", 2**33),
        ("-(1e3)", 1000),
    ],
)
def test_the_command(grundy, text, value):
    assert grundy(f'nimber "{text}" --json').json == {"value": value}
    assert grundy(f'nimber "{text}"').out == f"*{value}\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 / 0", "zero"),
        ("0 ** -1", "zero"),
        ("2 ^ 3", "+ (the nim-sum)"),
        ("x", "Cannot use `x`"),
        ("2 *", "Cannot read"),
    ],
)
def test_bad_expressions(grundy, text, message):
    said = grundy(f'nimber "{text}"')
    assert (said.code, message in said.err) == (2, True)


def test_a_nimber_is_padded_as_its_text():
    assert f"{Nimber(3):>4}" == "  *3"
