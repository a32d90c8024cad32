import ast
import contextlib
import math

import pytest
from helpers import examples
from hypothesis import given
from hypothesis import strategies as st

from grundy import InputError
from grundy.expr import Expression

NAMES = {"a": 7, "b": -3, "row": (4, 0, 4), "word": "abba"}


@pytest.mark.parametrize(
    "text",
    [
        "a // b + a % b - (a ^ b | 2) << 1",
        "b < a <= 7 != b",
        "0 < b < 1 // 0",
        "a and b or 1 // 0",
        "not a if b else ~b",
        "a in (1, 7) and b not in {3} and [a] != [b]",
        "isqrt(a) + gcd(a, 14) + max(row) + len(set(row)) + pow(a, 99, 5)",
        "(a & -a).bit_length() + b.bit_count() + word.count('b')",
        "all(x % 2 == 0 for x in row) and word == word[::-1]",
        "[i * x for i, x in enumerate(row) if x for _ in range(2)]",
    ],
)
def test_expressions_mean_what_python_means(text):
    assert Expression(text)(NAMES) == eval(text, {"isqrt": math.isqrt, "gcd": math.gcd, **NAMES})


def test_exponents_are_exact_and_typography_is_forgiven():
    assert Expression("1e30 + 2.5e1")({}) == 10**30 + 25
    assert Expression("\N{MINUS SIGN}3 \N{LESS-THAN OR EQUAL TO}\xa0b")(NAMES) is True


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("9**9**9", "10,000 digits"),
        ("1 << 10**12", "10,000 digits"),
        ("10**9000 * 10**9000", "10,000 digits"),
        ("1e999999999", "10,000 digits"),
        ("(1,) * 10**12", "items"),
        ("sum(range(10**18))", "items"),
        ("'%999999999d' % 1", "integer"),
        ("2 ** -1", "negative power"),
        ("a / 2", "//"),
        ("a = 2", "=="),
        ("a && b", "and"),
        ("2a", r"\*"),
        ("1.000", "whole number"),
        ("a // (b + 3)", "at a = 7, b = -3"),
        ("open('x')", "open is not one of"),
        ("a.real", "not allowed"),
        ("(lambda: 1).__globals__", "not allowed"),
        ("-" * 3000 + "1", "nested too deeply"),
        ("1" * 5000, "longer than"),
        ("", "empty"),
    ],
)
def test_what_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        Expression(text)(NAMES)


@examples(500)
@given(
    st.lists(
        st.sampled_from([*"ab19e.,()[]+-*%<>=^ :'\\\0", "row", "**", " if ", "max("]), max_size=6
    )
)
def test_text_is_refused_by_our_error_or_means_what_it_does_in_python(pieces):
    try:
        expression = Expression(text := "".join(pieces))
        expression.require_names(list(NAMES))
        found = expression(NAMES)
    except InputError:
        return
    assert found == eval(ast.unparse(expression.tree), dict(NAMES))
    with contextlib.suppress(SyntaxError, NameError):  # We take some spellings that Python lacks.
        assert found == eval(text, dict(NAMES))
