"""A user's rules get a code only if they have exactly its moves."""

import pytest
from helpers import by_definition, examples, load
from hypothesis import given
from random_codes import codes

from grundy import RulesError, count, games, period, solve
from grundy.model.convention import Play
from grundy.model.options import targets
from grundy.plan import Planner
from grundy.planning.codes import Codes
from grundy.runtime.budget import Budget


def rules(body, promises=""):
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    return load(f"@game({promises})\ndef g(n):\n{lines}")


def code_of(game):
    with Budget() as budget:
        found = Codes(Planner(Play.VALUES, budget)).code_of(game)
    return found and str(found.reading.code)


KAYLES = "for k in (1, 2):\n    for a in range(n - k + 1):\n        yield split(a, n - k - a)"
CODES = [
    (KAYLES, "", "0.77"),
    ("for i in range(n):\n    yield split(max(i - 1, 0), max(n - i - 2, 0))", "", "0.137"),
    (
        "for a in range(1, n):\n    if 2 * a > n:\n        yield split(a, n - a)",
        "where='n >= 1'",
        "4!.0",
    ),
    (
        "for k in range(1, n + 1):\n    if k not in (2, 3, 7):\n        yield n - k",
        "",
        "0.3003330[3]",
    ),
    ("for k in range(1, n + 1, 2):\n    yield n - k", "", "0.[30]"),
    ("yield from range(n)\nfor a in range(1, n):\n    yield split(a, n - a)", "", "4.[3]"),
    ("for k in (1, 4, 9):\n    if k < n:\n        yield n - k", "", "0.200200002"),
    (
        "if n > 2 and n % 2:\n    yield split(n // 2, n // 2)\nif n == 2:\n    yield split()",
        "",
        "0.4=1",
    ),
    (
        "for a in range(1, n):\n    for b in range(1, n - 2 - a):\n"
        "        yield split(a, b, n - 2 - a - b)",
        "",
        "0.08",
    ),
]
NEAR_MISSES = [
    KAYLES.replace("        yield", "        if n * n != 4000 * 4000 + 0 * a: yield"),
    KAYLES.replace("        yield", "        if a != 40 * 40 * 2: yield"),
    KAYLES.replace("        yield", "        if n % 1000 != 999: yield"),
    KAYLES.replace("        yield", "        if n != 3: yield"),
    KAYLES + "\nif n == 5:\n    yield 1",
    KAYLES + "\nif n >> 40:\n    yield 7",
    KAYLES + "\nif n >> 40:\n    raise ValueError",
    "for k in range(1, n // 2 + 1):\n    yield n - k",
    "for k in (1, 2):\n    yield n - k",
]


@pytest.mark.slow(every=3)
@pytest.mark.parametrize(("body", "promises", "wanted"), CODES)
def test_codes(body, promises, wanted):
    game = rules(body, promises)
    assert code_of(game) == wanted
    span = range(3, 130 if wanted == "0.08" else 700)
    assert count(game, span).histogram == +by_definition(game, (span,)).histogram


@pytest.mark.parametrize("body", NEAR_MISSES)
def test_near_misses(body):
    assert code_of(rules(body)) is None


@given(codes(most=2, rules=("", "!"), more=False, tails=False))
@examples(15)
def test_random_octal_rules(sample):
    built_in = games.take_and_break(sample.text)
    assert code_of(type(built_in)(built_in.rules)) == str(built_in.code)


@pytest.mark.slow
@pytest.mark.parametrize("body", [KAYLES, CODES[1][0], CODES[5][0]])
def test_moves_are_spelt_as_the_rules_yield_them(body):
    game, heap = rules(body), 801
    values = (by_definition(game, (range(heap + 1),)).marks - 2).tolist()
    for value in range(values[heap] if values[heap] < 9 else 3):
        solution = solve(game(heap) + games.nim(value), moves="all")
        assert "take-and-break" in solution.method
        wanted = set()
        for option in game.options((heap,)):
            heaps = [n for (n,) in targets(option)]
            if values[heaps[0]] ^ (values[heaps[1]] if heaps[1:] else 0) == value:
                wanted.add(tuple(sorted(targets(option))))
        assert sorted(m.to for m in solution.winning_moves if not m.part) == sorted(wanted)


def test_the_least_heap_bounds_the_preperiod():
    game = rules("if n > 1:\n    yield n - 1", "where='n >= 1'")
    assert (period(game).preperiod, count(game, range(10**9)).total) == (1, 10**9 - 1)


def test_an_error_in_the_rules_still_surfaces():
    with pytest.raises(RulesError, match="leaves the game"):
        solve(rules(NEAR_MISSES[-1])(200_000))
