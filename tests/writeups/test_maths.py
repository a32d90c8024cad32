"""What is printed means what was checked: mathematics is read back, and evaluated."""

import itertools
import re

import pytest
from helpers import examples, rules, symbolic_of
from hypothesis import assume, given
from hypothesis import strategies as st
from random_laws import condition, number

from grundy.documents.text import flat
from grundy.logic.formulas import substitute
from grundy.logic.term import subterms, value
from grundy.reasoning.literals import case_of
from grundy.writeups.maths import Maths

PAIR = symbolic_of(rules("if a: yield a - 1, b", "@game\ndef g(a, b):"))
SIGNS = {
    "\N{MINUS SIGN}": "-",
    "·": "*",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    " = ": " == ",
    " mod ": " % ",
}
SIGNS |= {"⌊": "(", "⌋": ")", "/": "//"}
LIST = r"(-?\d+(?:(?:, | or )-?\d+)*)"
PHRASES = [
    (
        rf"(.*) (≡|≢) {LIST} \(mod (\d+)\)",
        lambda x, sign, xs, m: f"({x}) % {m} {'not ' * (sign == '≢')}in [{xs}]",
    ),
    (r"(.*) is (even|odd)", lambda x, word: f"({x}) % 2 == {int(word == 'odd')}"),
    (rf"(.*) is (not )?{LIST}", lambda x, denied, xs: f"({x}) {denied or ''}in [{xs}]"),
]


def read(text):
    for sign, python in SIGNS.items():
        text = text.replace(sign, python)
    for pattern, spell in PHRASES:
        if found := re.fullmatch(pattern, text):
            text = re.sub(r"\[.*\]", lambda xs: xs[0].replace(" or", ","), spell(*found.groups()))
    text = re.sub(r"(?<![\w)|])\|(?! )", "abs(", re.sub(r"(\d)(?=[a-z(]|\|[\w(-])", r"\1*", text))
    return text.replace("|", ")")


def plain(*terms):
    return {t.op for t in subterms(*terms)} <= {
        "var",
        "sum",
        "%",
        "//",
        "min",
        "max",
        ">=",
        "==",
        "not",
        "and",
        "member",
    }


@pytest.mark.slow
@examples(600)
@given(st.randoms(use_true_random=False))
def test_a_case_at_a_target_reads_back_as_its_formula(rng):
    formula = PAIR.read(condition(rng, ["a", "b"], "linear", 1), True).term
    target = [PAIR.read(number(rng, ["a", "b"], "linear", 1), False).term for _ in range(2)]
    assume(plain(formula, *target) and formula.free and (case := case_of(formula)))
    phrases = Maths(PAIR.position).at(PAIR.position, target).phrases(case)
    assume(not any(re.search("both|anything|no value", flat(phrase)) for phrase in phrases))
    meant = substitute(formula, dict(zip(PAIR.position, target, strict=True)))
    for a, b in itertools.product([0, 1, 2, 3, 8, 71], repeat=2):
        model = {"a": a, "b": b}
        assert all(eval(read(flat(phrase)), model) for phrase in phrases) == value(meant, model)
