"""Reading codes, their moves, and the engines that need no compiler."""

import functools

import pytest
from helpers import by_definition, examples
from hypothesis import given
from hypothesis import strategies as st
from random_codes import brute_moves, codes, computed, mex_table, worth

from grundy import InputError, games, solve, table
from grundy.engines.heaps.column import Column
from grundy.model.code import TAKE, Code, Squares
from grundy.model.code_text import code_data, code_from_data, parse_code
from grundy.model.options import targets
from grundy.notation.catalogue import CATALOGUE, Family
from grundy.periods.moves import MoveFinder
from grundy.runtime.budget import Budget
from grundy.structure.codes import Reading


@pytest.mark.parametrize(
    "spellings",
    [
        ["0.77", ".77", "·77", " 0·77 ", "00.7700", "0.77[0]", "0.{0,1,2}&7;", "0. 7 7"],
        ["0.3F", "0.3f", "0.3{3,2,1,0}", "\N{FULLWIDTH DIGIT ZERO}.3F"],
        ["4!.0", "4?.0", "{2!}.0", "{2}!.", "4!.[00]"],
        ["0.[3]", "0.33[33]", "0.3![3]"],
        ["0.[37]", "0.3[73]", "0.37[3737]"],
        ["0.{0,1,2+}", "0.*", "0.{0+}"],
        ["0.V", "0.v", "0.&31;"],
        ["0.{0,1,5}", "0.&35;"],
        ["80.0", "080."],
    ],
)
def test_spellings_of_one_code(spellings):
    assert {str(parse_code(text)) for text in spellings} == {spellings[0]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1.7", "1.7 goes wrong at character 1: a move that takes nothing cannot leave nothing"),
        ("2.0", "character 1: a move that takes nothing can turn a heap of 1 into 1, so play"),
        ("020.017", "character 2: a move that adds 1 token can turn a heap of 1 into 2"),
        ("40.0", "can turn a heap of 2 into 1 and 2"),
        ("8!000.0", "adds 3 tokens can turn a heap of 5 into 1, 2 and 5"),
        ("4=00.0", "adds 2 tokens can turn a heap of 2 into 2 and 2"),
        ("*.0", "character 1"),
        ("0.7W", "character 4: 'W' is no digit"),
        ("0.7.7", "character 4: there is a second point"),
        ("0,77", "character 2: a comma"),
        ("77", "its end: it has no point"),
        (".", "it has no digit"),
        ("0.[3", "its end: the . is not closed"),
        ("0.[3]7", "character 6: the repeating tail"),
        ("0.[]", "the repeating tail holds one digit or more"),
        ("[4].0", "character 1: there is one repeating tail, after the point"),
        ("0.{2,3", "character 3: this { is not closed"),
        ("0.{2+,3}", "only the largest"),
        ("0.{2,2}", "given twice"),
        ("0.{}", "braces hold numbers"),
        ("0.{64}", "at most 63"),
        ("0.{2!}=", "not both"),
        ("0.7!!", "character 5: a digit takes one suffix"),
        ("0.&7", "like &35;"),
        ("0." + "7" * 10_000, "at most 10,000 characters"),
        (0.77, "A code is text"),
    ],
)
def test_a_bad_code_is_told_where(text, message):
    with pytest.raises(InputError, match=message):
        games.take_and_break(text)


@given(codes())
@examples(90)
def test_moves_and_values_equal_a_brute_force(sample):
    code = parse_code(sample.text)
    assert parse_code(str(code)) == code == code_from_data(code_data(code))
    for heap in range(17):
        assert sorted(code.moves(heap)) == sorted(brute_moves(sample, heap))
    values = mex_table(functools.partial(brute_moves, sample), 21)
    assert computed(code, 21) == values
    census = by_definition(games.take_and_break(sample.text), (range(14),))
    assert (census.marks - 2).tolist() == values[:14]


@given(codes(most=3, more=False, tails=False))
@examples(12)
def test_tables_of_splits_survive_growing(sample):
    code = parse_code(sample.text)
    assert computed(code, 110) == mex_table(code.moves, 110)


@given(codes(), st.integers(1, 19), st.integers(0, 12))
@examples(150)
def test_moves_of_a_value(sample, heap, value):
    code = parse_code(sample.text)
    with Budget() as budget:
        (column := Column(budget)).append(values := computed(code, 20))
        found = MoveFinder(Reading(code), lambda a, b: column.cells[a:b], None, budget).moves(
            heap, value
        )
        wanted = (parts for parts in brute_moves(sample, heap) if worth(values, parts) == value)
        assert sorted(found) == sorted(wanted)


@given(codes(most=1, more=False), st.booleans())
def test_games_that_never_split(sample, misere):
    game = games.take_and_break(sample.text)
    labels = (by_definition(game, (range(150),), misere).marks - 2).tolist()
    assert computed(game.code, 150, misere) == labels


def _declared():
    for entry in CATALOGUE.values():
        game = entry.game(entry.source.sample if isinstance(entry.source, Family) else None)
        if game.code:
            yield pytest.param(game, id=entry.name)


@pytest.mark.parametrize("game", [*_declared()])
def test_a_declared_code_has_the_moves_of_the_rules(game):
    for heap in range(bool(game.fault((0,))), 60):
        own = [tuple(n for (n,) in targets(option) if n) for option in game.options((heap,))]
        assert sorted(own) == sorted(game.code.moves(heap))


def test_values_widen_past_8_and_16_bits():
    assert computed(Code((), (TAKE,), 1), 70_000) == list(range(70_000))
    assert computed("0.AF", 400)[1:] == list(range(399))
    lasker = [0] + [n + (-1, 0, 0, 1)[n % 4] for n in range(1, 600)]
    assert computed("4.[3]", 600) == lasker
    assert table(games.lasker, range(600)).values == lasker
    assert solve(games.lasker(2**64 + 3), moves=0).value == 2**64 + 4


def test_squares():
    assert computed(Squares(), 500) == mex_table(Squares().moves, 500)


def test_codes_on_the_command_line(grundy):
    assert grundy("solve 0.77 5 + .137 7 + ·07 4 + nim 2 --json").json["value"] == 4 ^ 1 ^ 2 ^ 2
    assert grundy("solve nim 3 + 4.0 --json").json["value"] == 7
    assert grundy("solve nim 3 + 4.0 4 --json").json["value"] == 2
    assert grundy('solve "Grundy\'s game" 8 --json').json["value"] == 2
    assert grundy("solve 80.0 3 --json").json["winning_moves"] == []
    assert "Add 1 to the heap of 2, and split it into 1, 1 and 1" in grundy("solve 80.0 2").out
    assert grundy("solve 0.77 2 --json").json["winning_moves"][0]["to"] == [[0]]
