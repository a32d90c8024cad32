"""The catalogue against its definitions and against published laws."""

import functools
import itertools
import math
import re

import pytest
from helpers import defined_label

from grundy import InputError, count, games, solve, table
from grundy.model.options import targets
from grundy.nimbers import nim_sum
from grundy.notation.catalogue import CATALOGUE


def lost(rules, *ranges):
    return set(table(rules, *ranges).p_positions())


def where(law, *ranges):
    return {point for point in itertools.product(*ranges) if law(*point)}


@pytest.mark.parametrize(
    ("rules", "ranges"),
    [
        (games.nim, [range(12)]),
        (games.turning_turtles, [range(1, 12)]),
        (games.twins, [range(1, 12)]),
        (games.staircase_nim, [range(3)] * 4),
        (games.staircase_nim, [range(4)] * 3),
        (games.welter, [range(7)] * 3),
        (games.welter, [range(6), range(3, 7), range(2), range(7, 9)]),
    ],
    ids=repr,
)
def test_closed_forms_equal_the_definition(rules, ranges):
    value = functools.cache(functools.partial(defined_label, rules))
    for position in itertools.product(*ranges):
        if rules.fault(position):
            continue
        assert rules.closed_form.value(*position) == value(position)
        options = [(nim_sum(map(value, targets(o))), o) for o in rules.options(position)]
        for wanted in range(20):
            found = list(rules.closed_form.options(wanted, *position))
            assert found == [option for label, option in options if label == wanted]


def test_lino_calvin():
    assert count(games.lino_calvin, range(1, 6), range(1, 6), copies=2).N == 448
    assert table(games.lino_calvin_on(1, 4), 1, range(1, 6)).values == [[0, 2, 1, 0, None]]


def test_same_nim():
    assert count(games.same_nim, 30, 30, range(1, 31), range(1, 31)).N == 870
    assert solve(games.same_nim(0, 1, 2, 4)).outcome == "P"


def test_three_checkers():
    box = range(20), range(20)
    assert lost(games.three_checkers, *box) == where(lambda m, n: m % 2 == n % 2 == 0, *box)
    assert "right checker" in solve(games.three_checkers(1, 8)).winning_moves[0].text


def test_chocolate():
    box = range(1, 25), range(1, 25)
    assert lost(games.chocolate, *box) == where(lambda n, m: n & -n == m & -m, *box)


def test_twenty_one():
    assert lost(games.twenty_one, range(30)) == {(said,) for said in range(0, 22, 3)}


def test_wythoff():
    # Wythoff (1907): the pairs (floor(k * phi), floor(k * phi) + k).
    pairs = [(a := (k + math.isqrt(5 * k * k)) // 2, a + k) for k in range(12)]
    assert lost(games.wythoff, range(29), range(29)) == {*pairs, *(pair[::-1] for pair in pairs)}


def test_fibonacci_nim():
    # Whinihan (1963): the first player loses exactly on Fibonacci numbers.
    losing = [n for n in range(1, 40) if solve(games.fibonacci_nim(n)).outcome == "P"]
    assert losing == [1, 2, 3, 5, 8, 13, 21, 34]


def test_euclid():
    # Cole and Davie (1969): unequal piles lose exactly when their ratio is below the golden one.
    box = range(1, 30), range(1, 30)
    law = lambda a, b: a != b and abs(a * a - b * b) < a * b  # noqa: E731
    assert lost(games.euclid, *box) == where(law, *box)


@pytest.mark.parametrize("k", [1, 2, 3])
def test_moore(k):
    # Moore (1910): every binary column adds up to a multiple of k + 1.
    def law(*piles):
        return all(sum(p >> bit & 1 for p in piles) % (k + 1) == 0 for bit in range(3))

    box = [range(5)] * 4
    assert lost(games.moore(k), *box) == where(law, *box)


def other_coins(name, n):
    if name == "subtraction-coins:1,2,3":
        return [{n - s} - {0} for s in (1, 2, 3) if s <= n]
    return [{coin} for coin in range(1, n)] + [set()] * (name == "turning-turtles")


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize(
    "rules", [games.turning_turtles, games.twins, games.subtraction_coins(1, 2, 3)], ids=repr
)
def test_rows_of_coins_equal_a_search_of_whole_rows(rules, misere):
    def flips(heads):
        return [frozenset({n} | others) for n in heads for others in other_coins(rules.name, n)]

    @functools.cache
    def wins(heads):
        return any(not wins(heads ^ flip) for flip in flips(heads)) if flips(heads) else misere

    for picture in map("".join, itertools.product("HT", repeat=6)):
        heads = frozenset(place for place, coin in enumerate(picture, 1) if coin == "H")
        solution = solve(rules(picture), misere=misere, moves="all", explain=True)
        assert (solution.outcome == "N") == wins(heads)
        expected = [tuple(sorted(flip)) for flip in flips(heads) if not wins(heads ^ flip)]
        assert sorted(move.flip for move in solution.winning_moves) == sorted(expected)
        for move in solution.winning_moves:
            assert move.to == tuple((head,) for head in sorted(heads ^ set(move.flip)))


def test_a_row_is_a_picture_or_its_heads():
    assert games.twins("th t,H") == games.twins(4, 2)
    with pytest.raises(InputError, match="twice"):
        games.twins(2, 2)
    with pytest.raises(InputError, match="1,000"):
        solve(games.twins(10**9), misere=True)


@pytest.mark.slow
@pytest.mark.parametrize("entry", CATALOGUE.values(), ids=CATALOGUE)
@pytest.mark.parametrize("flags", ["", "--misere --verbose", "--json"])
def test_every_example_in_the_catalogue_runs(grundy, entry, flags):
    result = grundy(f"{entry.example.removeprefix('grundy ')} {flags}")
    if "--misere" in flags and entry.name in ("coins-in-a-row", "dots-and-boxes"):
        assert result.code == 2
        assert "played for points" in result.err
    else:
        assert result.code == 0
        assert result.json["method"] if result.json else re.search("to move|starts", result.out)
    assert entry.rules.endswith(".")
