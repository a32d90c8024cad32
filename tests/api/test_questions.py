"""`solve`, `table` and `count` against a brute force."""

import copy
import dataclasses
import itertools
import pickle
import random

import numpy as np
import pytest
from helpers import brute_moves, brute_wins, examples, load
from hypothesis import given
from hypothesis import strategies as st
from random_rules import seeds, small_game

import grundy
from grundy import InputError, count, game, games, offer, solve, split, table
from grundy.games import chocolate, lino_calvin, nim, subtraction, wythoff


@game
def kayles(n):
    for taken in (1, 2):
        for left in range(n - taken + 1):
            yield split(left, n - taken - left)


@game
def vanish(n):
    yield split()
    if n:
        yield split(n - 1, n // 2, 0)


def state_of(position):
    return [(part.game, part.coordinates) for part in position.parts]


def assert_solved(position, misere):
    state = state_of(position)
    solution = solve(position, misere=misere, moves="all", explain=True)
    assert solution.outcome == "NP"[not brute_wins(state, misere)]
    assert (solution.value is None) == (misere or any(g.offers for g, _ in state))

    def key(index, choices):
        rest = len(state) - index - 1
        left = (p for choice in choices for _, p in choice[index : len(choice) - rest])
        return index, len(choices) > 1, tuple(sorted(left))

    expected = {
        key(index, choices)
        for index, choices in brute_moves(state)
        if not any(brute_wins(after, misere) for after in choices)
    }
    found = [(m.part, m.to is None, m.offer or m.to) for m in solution.winning_moves]
    assert sorted(found) == sorted(expected)


summands = st.one_of(
    st.builds(nim, st.integers(0, 4)),
    st.builds(kayles, st.integers(0, 5)),
    st.builds(vanish, st.integers(0, 3)),
    st.builds(wythoff, st.integers(0, 3), st.integers(0, 2)),
    st.builds(chocolate, st.integers(1, 4), st.integers(1, 3)),
)


@examples(200)
@given(st.lists(summands, min_size=1, max_size=3), st.booleans())
def test_sums_of_different_games(parts, misere):
    assert_solved(sum(parts), misere)


@examples(40)
@given(seeds, st.sampled_from(["move", "split", "offer"]), st.booleans())
def test_random_games_beside_a_heap(seed, kind, misere):
    rules = load(small_game(random.Random(seed), kind))
    assert_solved(rules(2, 1) + nim(2), misere)


def test_misere_sums_are_not_xored():
    assert [solve(nim(*[1] * k), misere=True).outcome for k in (1, 2, 3)] == ["P", "N", "P"]
    assert solve(nim(2, 2), misere=True).outcome == "P"


def test_a_sum_of_conventions_needs_one_chosen():
    misere_heap = game(misere=True)(nim.rules)
    with pytest.raises(InputError, match="misère"):
        solve(misere_heap(1) + nim(1))
    assert solve(misere_heap(1) + nim(1), misere=False).outcome == "P"
    assert solve(misere_heap(1) + nim(1), misere=True).outcome == "N"


def test_moves_are_limited_and_merged():
    assert [len(solve(nim(7, 7, 7), moves=k).winning_moves) for k in (0, 2, 9)] == [0, 2, 3]
    assert [solve(nim(7, 7, 7), moves=k).more_moves for k in (0, 2, 3)] == [True, True, False]
    assert [m.to for m in solve(kayles(2)).winning_moves] == [((0,), (0,))]
    mirrored = game(symmetric=True)(wythoff.rules)
    assert [m.to for m in solve(mirrored(2, 2)).winning_moves] == [((1, 2),), ((0, 0),)]


def test_positions_and_results_are_immutable_values():
    assert nim(3) + chocolate(4, 8) == nim(3) + chocolate(4, 8)
    assert len({nim(1, 2), nim(1) + nim(2), nim(2)}) == 2
    assert repr(nim(3) + chocolate(4, 8)) == "nim(3) + chocolate(4, 8)"
    assert nim(np.int64(3)) == nim(3) == copy.deepcopy(nim(3))
    assert subtraction(1, 2)(3) == subtraction([2, 1])(3)
    solution = solve(nim(3) + games.twins("HTH") + kayles(4))
    assert pickle.loads(pickle.dumps(solution)) == solution
    with pytest.raises(dataclasses.FrozenInstanceError):
        solve(nim(3)).outcome = "P"


def test_numpy_integers_in_rules_do_not_overflow():
    @game
    def rules(n):
        if n > 1 and n**40 % 7:
            yield np.int64(n - 1)

    assert solve(rules(13)).winning_moves == ()
    assert type(solve(rules(12)).winning_moves[0].to[0][0]) is int


def test_a_flag_reaches_the_rules_as_it_was_yielded():
    @game
    def one_pass(n, passed):
        if n:
            yield n - 1, passed
        if passed is not True:
            yield n, True

    assert [solve(one_pass(n, False)).outcome for n in range(3)] == ["N", "P", "N"]


def test_a_user_describes_moves():
    @game(describe=lambda n, pieces: f"Cut {n} into {' and '.join(map(str, pieces))}")
    def cut(n):
        for k in range(1, n):
            yield offer(k, n - k)

    assert str(solve(cut(2))) == "The player to move wins. Cut 2 into 1 and 1."


@pytest.mark.parametrize(
    "source",
    [
        "@game\ndef g(n):\n if n > 9: yield offer(0, 1)",
        "choose = offer\n@game\ndef g(n):\n if n > 9: yield choose(0, 1)",
        "import grundy\n@game\ndef g(n):\n if n > 9: yield grundy.offer(0, 1)",
        "@game\ndef g(n):\n if n > 9: yield late()\n@cache\ndef late(): return offer(0, 1)",
        "@game\ndef g(n):\n from grundy import offer as o\n if n > 9: yield o(0, 1)",
        "@game(offers=True)\ndef g(n):\n yield from ()",
    ],
)
def test_a_game_with_offers_has_no_values_anywhere(source):
    assert solve(load(source)(0)).value is None


def test_a_variable_called_offer_is_no_offer():
    assert solve(load("@game\ndef g(n):\n for offer in range(n): yield offer")(4)).value == 4


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("copies", [1, 2, 3, 5])
@pytest.mark.parametrize("rules", [kayles, subtraction(1, 3), games.twins], ids=repr)
def test_copies(rules, copies, misere):
    heaps = [1, 2, 4]
    wins = [
        brute_wins([(rules, (n,)) for n in chosen], misere)
        if rules is not games.twins
        else brute_wins([(rules.rows, (1 << n - 1,)) for n in chosen], misere)
        for chosen in itertools.product(heaps, repeat=copies)
    ]
    result = count(rules, range(1, 5), where="n != 3", copies=copies, misere=misere, explain=True)
    assert (result.N, result.P, result.total) == (sum(wins), wins.count(False), len(wins))


@given(st.integers(1, 40), st.integers(1, 64) | st.just(10**9), st.integers(0, 10**18))
def test_any_modulus_and_any_values(copies, mod, start):
    values = range(start, start + 5)
    sums = {0: 1}
    for _ in range(copies):
        sums = {
            total: sum(sums.get(total ^ value, 0) for value in values)
            for total in {old ^ value for old in sums for value in values}
        }
    lost = sums.get(0, 0)
    assert lost == count(nim, values, copies=copies).P
    result = count(nim, values, copies=copies, mod=mod)
    assert (lost % mod, (5**copies - lost) % mod) == (result.P, result.N)


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("where", [None, "a <= c"])
def test_several_ranges_of_one_coordinate_are_a_sum(misere, where):
    ranges = range(5), range(2, 4), range(6)
    lost = [
        (a, b, c)
        for a, b, c in itertools.product(*ranges)
        if (not where or a <= c) and not brute_wins([(kayles, (n,)) for n in (a, b, c)], misere)
    ]
    assert len(lost) == count(kayles, *ranges, where=where, misere=misere).P
    assert count(kayles, *ranges, where=where, sum="a * c", misere=misere).sum == sum(
        a * c for a, _, c in lost
    )
    assert list(table(kayles, *ranges, where=where, misere=misere).p_positions()) == lost


def test_a_box_with_no_positions_counts_nothing():
    for copies in (None, 2, 3):
        assert count(lino_calvin, 9, 9, copies=copies, explain=True).total == 0


def test_tables_hold_none_outside_the_game():
    result = table(lino_calvin, range(2), range(4, 7))
    assert result.values == [[None] * 3, [1, 0, None]]
    assert result.outcomes == [[None] * 3, ["N", "P", None]]
    assert result.to_numpy().tolist() == [[-1] * 3, [1, 0, -1]]
    assert table(chocolate, 2, range(1, 3)).values is None
    assert table(nim, range(10**30, 10**30 + 2)).values == [10**30, 10**30 + 1]


def test_piles_name_and_repeat_a_range():
    by_name = count(games.same_nim, range(5), piles=3, where="a < b and sum(piles) > 3", sum="c")
    spelt = count(games.same_nim, *[range(5)] * 3, where="a < b and a + b + c > 3", sum="c")
    assert by_name == spelt
    assert by_name.total == 43


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: solve(nim), "takes a position"),
        (lambda: solve(nim(3), moves=-1), "number of moves"),
        (lambda: solve(nim(3), time_limit=0), "time limit"),
        (lambda: wythoff(1, 2, 3), r"wythoff\(m, n\) takes 2"),
        (lambda: nim(2.5), "whole numbers"),
        (lambda: table(nim(3), 3), "Give a game"),
        (lambda: table(nim, range(0, 9, 2)), "step of 1"),
        (lambda: table(nim, "0..3"), "range or a whole number"),
        (lambda: table(wythoff, 3, piles=2), "piles do not apply"),
        (lambda: count(nim, 3, copies=2, sum="n"), "does not combine"),
        (lambda: count(nim, 3, 4, copies=2), "one range"),
        (lambda: count(nim, range(9), copies=10**9), "100,000 digits"),
        (lambda: count(nim, 3, mod=0), "modulus"),
        (lambda: count(nim, 3, where="m > 1"), "unknown name m"),
        (lambda: count(nim, 0, sum="(n, n)"), "not a whole number"),
    ],
)
def test_bad_questions(ask, message):
    with pytest.raises(InputError, match=message):
        ask()


def test_every_public_name_exists():
    assert all(getattr(grundy, name) for name in dir(grundy))
