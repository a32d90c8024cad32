"""Faults that the questions once had."""

from unittest import mock

import pytest
from helpers import load, rules

from grundy import InputError, TimeLimitError, game, games, period, prove, solve, table
from grundy.laws.question import Question
from grundy.model.convention import Play
from grundy.planning import costs
from grundy.planning.patterns import fitting_period
from grundy.runtime.budget import Budget

ONE_PIN = """
if n == 1:
    yield split()
else:
    yield n - 1
for left in range(1, n - 1):
    yield split(left, n - 1 - left)
"""


def test_a_misere_sum_of_many_heaps_is_not_sized_heap_by_heap():
    with mock.patch.object(costs, "_size", wraps=costs._size) as sized:
        assert solve(games.nim(*[1] * 301), misere=True).outcome == "P"
    assert sized.call_count < 64


def test_a_missing_heap_of_0_does_not_repeat_with_the_period():
    game = rules(ONE_PIN, '@game(where="n >= 1")\ndef g(n):')
    found = table(game, range(1000), misere=True, outcome_only=True)
    assert found.outcomes == [None, *("NP"[n % 2] for n in range(1, 1000))]


def test_no_pattern_is_trusted_from_a_table_that_ends_before_the_largest_take(monkeypatch):
    monkeypatch.setattr("grundy.planning.patterns._PERIOD_STEPS", 1e5)
    question = Question(games.subtraction(10**12), 1, ("n",), Play.MISERE, False, None, None)
    with Budget() as budget:
        assert fitting_period(question, budget) is None


def test_the_moves_of_huge_piles_of_moores_nim_come_one_by_one():
    game = games.moore(2)
    assert next(game.options((10**12, 10**12))) == (0, 10**12)
    assert [*game._lazily((2, 0, 3, 1))] == [*game.rules(2, 0, 3, 1)]


def test_only_a_proof_is_true():
    assert prove(games.subtraction(1, 2), "n % 3 == 0")
    assert not prove(games.subtraction(1, 2), "n % 4 == 0")


@pytest.mark.parametrize("odd", [{"misere": "False"}, {"progress": True}])
def test_an_argument_of_the_wrong_kind_is_refused(odd):
    with pytest.raises(InputError, match=next(iter(odd))):
        solve(games.nim(1), **odd)


def test_a_move_that_is_not_described_gets_the_usual_words():
    heap = game(describe=lambda before, after: None)(lambda n: range(n))
    assert solve(heap(2)).winning_moves[0].text == "Move from 2 to 0."


def test_a_time_limit_is_named_as_it_was_given():
    with pytest.raises(TimeLimitError, match=r"limit of 0\.5 s"):
        period(load("@game\ndef g(n):\n while n > 3: abs(n)\n if n: yield 0"), time_limit=0.5)
