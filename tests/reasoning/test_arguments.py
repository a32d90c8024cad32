"""Arguments, strategies and lemmas, against brute force. A corrupted argument is refused."""

import itertools
import math
from dataclasses import replace

import pytest
from helpers import brute_labels, examples, few_tables, load, rules, symbolic_of
from hypothesis import given
from hypothesis import strategies as st
from olympiad import SOURCES, argument_of, proved
from random_laws import condition, small_game

from grundy import games, nim_sum, prove
from grundy.laws.proof import FlawError
from grundy.logic.arithmetic import number, plus
from grundy.logic.term import value, variable
from grundy.model.options import Offer, targets
from grundy.reasoning import lemmas
from grundy.reasoning.argument import verify
from grundy.reasoning.cases import cases_of
from grundy.reasoning.domain import Domain
from grundy.reasoning.functions import as_python, named, spelt
from grundy.reasoning.literals import Literal, any_of
from grundy.runtime.budget import Budget

PAIR = rules("if a: yield a - 1, b", "@game\ndef g(a, b):")


def assert_replies_win(game, verdict):
    names, misere = verdict.names, verdict.misere
    box = itertools.product(range((70, 13, 7, 5)[len(names) - 1]), repeat=len(names))
    positions = sorted((p for p in box if not game.fault(p)), key=sum)
    labels = brute_labels(game, positions, misere)
    for position in (p for p in positions if labels[p] and any(True for _ in game.options(p))):
        known = {"isqrt": math.isqrt, **dict(zip(names, position, strict=True))}
        to = next(eval(r["to"], known) for r in verdict.replies if eval(r["when"], known))
        left = sorted(map(tuple, to))
        options = [x for x in game.options(position) if sorted(targets(x)) == left]
        assert options, (position, left)
        after = [brute_labels(game, [p], misere)[p] if p not in labels else labels[p] for p in left]
        assert not (max if isinstance(options[0], Offer) else nim_sum)(after or [int(misere)])


@pytest.mark.slow(every=3)
@pytest.mark.parametrize("name", SOURCES)
def test_each_kind_of_game_has_an_argument_and_replies_that_win(name):
    game, verdict = proved(name)
    assert argument_of(verdict)
    assert 0 < len(verdict.replies) <= 10
    assert_replies_win(game, verdict)


@pytest.mark.slow
@examples(40)
@given(st.randoms(use_true_random=False), st.sampled_from([1, 1, 2]))
def test_the_replies_of_random_games_win(rng, width):
    game = load(small_game(rng, width))
    with few_tables(2):
        verdict = prove(game)
    if verdict.replies:
        assert_replies_win(game, verdict)


def test_a_law_for_values_has_the_mex_induction_and_replies():
    game = games.subtraction(1, 2, 3)
    verdict = prove(game, values=True)
    assert "No move keeps the value." in str(verdict)
    assert_replies_win(game, verdict)


def with_row(argument, half, **changes):
    old = getattr(argument, half)
    index = next((i for i, row in enumerate(old.rows) if row.steps), 0)
    rows = [*old.rows]
    rows[index] = replace(rows[index], **{k: change(rows[index]) for k, change in changes.items()})
    return replace(argument, **{half: replace(old, rows=tuple(rows))})


def without_row(argument, half):
    old = getattr(argument, half)
    return replace(argument, **{half: replace(old, rows=old.rows[1:])})


def denied(row):
    first, *rest = row.shown
    return (replace(first, facts=(~first.facts[0], *first.facts[1:])), *rest)


def one_more(row):
    return replace(row.ply, values=tuple(plus(x, 1) for x in row.ply.values))


def asymmetric(argument):
    return replace(argument, inward=replace(argument.inward, symmetric=False))


CORRUPTIONS = {
    "a case of the moves out is missing": lambda a: without_row(a, "outward"),
    "a case of the moves in is missing": lambda a: without_row(a, "inward"),
    "a fact is false": lambda a: with_row(a, "outward", shown=denied),
    "no fact is given": lambda a: with_row(a, "outward", shown=lambda _: ()),
    "a cold case is missing": lambda a: replace(a, cold=a.cold[1:]),
    "an end is missing": lambda a: replace(a, ends=()),
    "play need not end": lambda a: replace(a, ranking=("0",)),
}
SPECIAL = [
    ("pairing", lambda a: with_row(a, "inward", ply=one_more)),
    ("pairing", lambda a: with_row(a, "inward", limits=lambda _: ())),
    ("pairing", lambda a: with_row(a, "outward", limits=lambda _: ())),
    ("pairing", lambda a: replace(a, answers=((a.answers[0][0],) * 2,))),
    ("offer", lambda a: with_row(a, "outward", steps=lambda _: ())),
    ("offer", lambda a: with_row(a, "inward", steps=lambda row: row.steps[:-1])),
    ("offer", lambda a: with_row(a, "inward", case=lambda _: ())),
    ("nim", lambda a: replace(a, inward=replace(a.inward, steps=()))),
    ("nim", asymmetric),
    ("split", lambda a: with_row(a, "inward", ply=one_more)),
    ("powers", lambda a: replace(a, outward=replace(a.outward, steps=()))),
]


@pytest.mark.parametrize("corruption", CORRUPTIONS)
@pytest.mark.parametrize("name", ["remainders", "king", "offer", "split"])
def test_a_corrupted_argument_is_refused(name, corruption):
    argument = argument_of(proved(name)[1])
    verify(argument)
    with pytest.raises(FlawError):
        verify(CORRUPTIONS[corruption](argument))


@pytest.mark.parametrize(("name", "corrupt"), SPECIAL)
def test_a_corrupted_reason_is_refused(name, corrupt):
    with pytest.raises(FlawError):
        verify(corrupt(argument_of(proved(name)[1])))


def data_for(lemma):
    if lemma is lemmas.SAME:
        return [("low", None), ("scaled", (3, 2)), ("digits", 2)]
    if lemma is lemmas.REMAINDERS:
        return [(1, 4, 5), (3, 2, 12), (1, 2, 7)]
    scales = [(1, 2), (3, 2), (1, 3), (2, 4)]
    return {"high": scales, "scaled": scales, "digits": [2, 3]}.get(lemma.function, [None])


@pytest.mark.parametrize("name", lemmas.LEMMAS)
def test_each_lemma_is_true_and_applies_somewhere(name):
    lemma = lemmas.LEMMAS[name]
    count = 3 if lemma.function == "nim" else lemma.arity
    letters = tuple(map(variable, "abc"[:count]))
    for data in data_for(lemma):
        instance, used = lemmas.Instance(lemma, data, letters), 0
        for numbers in itertools.product(range(-2, (300, 40, 14)[count - 1]), repeat=count):
            if value(instance.premise, model := dict(zip("abc", numbers, strict=False))):
                assert value(instance.conclusion, model), numbers
                used += 1
        assert used or name == "scaled_first"


IDIOMS = [
    "a & -a == b & -b",
    "a & (a - 1) == 0",
    "a & (a + 1) != 0 or b.bit_count() == 1",
    "a + 1 == 3 * ((a + 1) & -(a + 1))",
    "(a & -a).bit_length() % 2 == 0",
    "a.bit_length() < b.bit_length()",
    "a ^ b ^ (a + b) == b ^ a",
    "1 << a.bit_length() > b",
]


@pytest.mark.parametrize("text", IDIOMS)
def test_functions_mean_what_their_idioms_do(text):
    term = named(symbolic_of(PAIR).read(text, True).term)
    assert "&" not in {inner.op for inner in (term, *term.args)}
    for a, b in itertools.product(range(50), range(20)):
        model = {"a": a, "b": b}
        found = value(term, model), value(spelt(term), model), eval(as_python(term), model)
        assert {*map(bool, found)} == {eval(text, model)}


@examples(40)
@given(st.randoms(use_true_random=False))
def test_cases_mean_what_their_formula_does(rng):
    text, symbolic = condition(rng, ["a", "b"], "linear", 1), symbolic_of(PAIR)
    with Budget() as budget, budget.trying(1e6):
        cases = any_of(cases_of(symbolic.read(text, True).term, Domain(symbolic, budget)))
        for a, b in itertools.product([*range(12), 71, 333], repeat=2):
            assert bool(value(cases, model := {"a": a, "b": b})) == bool(eval(text, model))


SETS = st.sets(st.integers(-5, 5))


@given(SETS, SETS, st.integers(-7, 7))
def test_literals_are_sets(first, second, x):
    a, b = (Literal.among(variable("x"), members) for members in (first, second))
    for literal, holds in ((a | b, x in first | second), (a & ~b, x in first - second)):
        assert (x in literal) == holds == value(literal.substituted({a.term: number(x)}), {})


@pytest.mark.parametrize(
    ("name", "law"),
    [
        ("half", "n + 1 == 3 * ((n + 1) & -(n + 1))"),
        (
            "king",
            "(min(x, y) != 0 and x % 2 == 0 and y % 2 == 0) or (min(x, y) == 0 and (x + y) % 2 "
            "== 1)",
        ),
    ],
)
def test_laws_are_restated_as_a_person_would(name, law):
    assert proved(name)[1].law == law


def test_misere_nim_is_stated_by_its_two_cases():
    assert prove(games.nim, piles=3, misere=True).law == (
        "(max(a, b, c) <= 1 and (a + b + c) % 2 == 1) or (max(a, b, c) > 1 and a ^ b ^ c == 0)"
    )


def test_a_trick_gives_way_to_cases_and_its_certificate_holds(tmp_path):
    from grundy import check

    verdict = proved("pass")[1]
    assert "^" not in verdict.law
    assert verdict.law.startswith("(passes == 0 and x == y) or")
    (tmp_path / "proof.json").write_text(verdict.certificate())
    assert check(tmp_path / "proof.json").law == verdict.law
