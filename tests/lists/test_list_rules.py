"""Rules and laws as they are read for any length, against Python itself."""

import contextlib

import pytest
import random_lists
from helpers import examples, load, rules
from hypothesis import given
from hypothesis import strategies as st
from random_lists import holds, list_game, small_lists, small_positions

from grundy.errors import BeyondError, NotPlainError, UndecidedError
from grundy.list_rules.reading import parts_of, rules_of
from grundy.list_rules.rules import ListRules, spec_of
from grundy.logic.formulas import conjunction, negation
from grundy.logic.lists import decide
from grundy.runtime.budget import Budget

PILES, WORD = "@game\ndef g(*piles):", "@game(alphabet='ab')\ndef g(s: str):"
READER = ListRules(spec_of(rules("yield from ()", PILES), False))


def assert_same_moves(game):
    read = ListRules(spec_of(game, False))
    for position, _ in small_positions(game):
        found = {read.spec.coordinates(x) for x in read.options(read.spec.point(position))}
        assert found == {(x,) if game.alphabet else x for x in game.rules(*position)}, position


@examples(200)
@given(st.randoms(use_true_random=False))
def test_random_rules_have_the_moves_of_their_generator(rng):
    with contextlib.suppress(NotPlainError):
        assert_same_moves(list_game(rng))


@pytest.mark.parametrize(
    ("head", "body"),
    [
        (PILES, "if piles and piles[0]: yield (piles[0] - 1, *piles[1:])"),
        (PILES, "if piles:\n    *rest, last = piles\n    yield tuple(rest)"),
        (PILES, "if any(piles): yield tuple(p - 1 for p in piles if p)"),
        (PILES, "if piles:\n    a = list(piles)\n    a.remove(max(a))\n    yield tuple(a)"),
        (PILES, "for x in product(*([p, p - 1] if p else [p] for p in piles)):\n"
                "    if x != piles: yield x"),
        (PILES, "for i, j in combinations(range(len(piles)), 2):\n"
                "    if piles[i] and piles[j]:\n        a = list(piles)\n"
                "        a[i] -= 1\n        a[j] -= 1\n        yield tuple(a)"),
        (PILES, "i = 0\nwhile i < len(piles) and not piles[i]:\n    i += 1\n"
                "if i < len(piles): yield piles[i + 1:]"),
        (PILES, "a = list(piles)\nfor i in range(len(a)):\n    if a[i]:\n        a[i] -= 1\n"
                "        yield tuple(a)\n        a[i] += 1"),
        (PILES, "a = sorted(piles)\nif len(a) > 1: yield tuple(sorted(a[1:-1] + [a[-2] // 2]))"),
        (PILES, "a = sorted(piles, reverse=True)\nif a and a[0]:\n    a[0] -= 1\n"
                "    a.sort()\n    yield tuple(a)"),
        (PILES, "a = sorted(piles)\nif len(a) > 2:\n    a.pop(1)\n    a.pop()\n    yield tuple(a)"),
        (PILES, "for x in piles:\n    a = [p for p in piles if p >= x]\n    a.remove(x)\n"
                "    yield tuple(a)"),
        (PILES, "total = 0\nfor p in piles:\n    total ^= p\nif total: yield piles[:-1]"),
        (WORD, "if s:\n    yield s[1:]\n    yield s[:-1]"),
        (WORD, "if s: yield s.lstrip(s[0])"),
        (WORD, "for c in set(s):\n    yield s.replace(c, '')"),
        (WORD, "for i, c in enumerate(s):\n    if c == 'b':\n        a = list(s)\n"
               "        a[i] = 'a'\n        yield ''.join(a)"),
    ],
)  # fmt: skip
def test_what_contestants_write_is_read(head, body):
    assert_same_moves(rules(body, head))


def test_rules_that_are_not_read_are_refused_with_their_line():
    game = rules("if piles:\n    yield tuple(sorted(piles, key=abs))[1:]", PILES)
    with pytest.raises(NotPlainError, match=r"call sorted .* in `yield"), Budget() as budget:
        rules_of(game, False, budget)


def test_a_reading_that_differs_from_the_generator_is_not_used(monkeypatch):
    game = rules("if piles: yield piles[1:]", PILES)
    monkeypatch.setattr(ListRules, "options", lambda _, point: iter([(point[-1][:-1],)]))
    with pytest.raises(NotPlainError, match="generator"), Budget() as budget:
        rules_of(game, False, budget)


@pytest.mark.parametrize(
    ("test", "left", "kind"),
    [
        ("p", "(p - 1,)", "piles"),
        ("p > 1", "(1, p - 1)", "piles"),
        ("p and i", "(p - 1,)", None),
        ("p and len(piles) < 30", "(p - 1,)", None),
        ("p and sum(piles) != 1000", "(p - 1,)", None),
        ("p", "(p - 1 - (p > 1 and piles[0] == 77),)", None),
    ],
)
def test_only_independent_piles_are_parts(test, left, kind):
    body = f"for i, p in enumerate(piles):\n    if {test}: yield piles[:i] + {left} + piles[i + 1:]"
    with Budget() as budget:
        found = parts_of(ListRules(spec_of(rules(body, PILES), False)), budget)
    assert (found and found[0].name) == kind


@examples(200)
@given(st.randoms(use_true_random=False))
def test_random_laws_are_read_as_python_evaluates_them(rng):
    text = rng.choice([random_lists.law, random_lists.number])(rng)
    with contextlib.suppress(BeyondError):
        evaluate = READER.function(READER.read(text, test=False).term)
        for piles in small_lists(4, 3)[::3]:
            assert evaluate(piles)[0] == holds(text, piles=piles), (text, piles)


def has_no_model(premise, conclusion):
    terms = READER.read(premise).term, negation(READER.read(conclusion).term)
    with contextlib.suppress(UndecidedError), Budget() as budget:
        return decide.find(conjunction(*terms), None, budget, 2e5) is None
    return False


@examples(160)
@given(st.randoms(use_true_random=False))
def test_what_the_prover_shows_of_all_lists_holds_of_small_ones(rng):
    premise, conclusion = random_lists.law(rng, 2), random_lists.law(rng)
    with contextlib.suppress(BeyondError):
        if has_no_model(premise, conclusion):
            text = f"({premise}) and not ({conclusion})"
            assert not [x for x in small_lists(4, 4) if holds(text, piles=x)], text


@pytest.mark.parametrize(
    ("premise", "conclusion", "follows"),
    [
        ("nim_sum(piles) == 0", "sum(piles) % 2 == 0", True),
        ("sum(piles) % 2 == 0", "nim_sum(piles) == 0", False),
        ("all(p % 3 == 0 for p in piles)", "sum(piles) % 3 == 0", True),
        ("all(piles)", "sum(piles) >= len(piles)", True),
        ("all(piles)", "sum(piles) > len(piles) or len(piles) < 1000", False),
        ("True", "sum(piles) == sum(piles[::2]) + sum(piles[1::2])", True),
        ("True", "nim_sum(piles) == nim_sum(p % 1024 for p in piles)", False),
        ("len(piles) > 0", "min(piles) <= piles[-1] <= max(piles)", True),
    ],
)
def test_the_prover_on_known_facts(premise, conclusion, follows):
    assert has_no_model(premise, conclusion) == follows


def test_a_helper_and_a_constant_of_a_family_are_read():
    source = """
    def lowered(piles, i, k):
        return piles[:i] + (piles[i] - k,) + piles[i + 1:]
    def g(takes):
        @game
        def inner(*piles):
            yield from (lowered(piles, i, k) for i, p in enumerate(piles) for k in takes if k <= p)
        return inner
    """
    assert_same_moves(load(source)((1, 3)))
