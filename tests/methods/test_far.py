"""`solve` by proved laws."""

import random

import pytest
from helpers import by_laws, examples, few_tables, load, rules
from hypothesis import assume, example, given
from hypothesis import strategies as st
from random_laws import small_game
from random_rules import seeds

from grundy import PatternError, games, solve
from grundy.planning.costs import splits


def by_law(position, **asked):
    """As if the position were far out."""
    with by_laws():
        return solve(position, moves="all", **asked)


def assert_as_by_search(position, found, **asked):
    true = solve(position, moves="all", **asked)
    assert found.outcome == true.outcome
    # Only the value of a position that wins may be left out, and the answer then says so.
    if found.value != true.value:
        assert (found.value, found.outcome) == (None, "N")
        assert "nim-value is beyond" in str(found) or asked.get("outcome_only")

    def left(solution):
        parts = solution.position.parts
        return {
            (m.part, tuple(sorted(map(parts[m.part].game.key, m.to or m.offer or ()))))
            for m in solution.winning_moves
        }

    # A law lists every move, unless it has only outcomes and a move may leave a sum.
    sums = len(position.parts) > 1 or splits(position.parts[0].game)
    assert left(found) == left(true) if not sums else left(found) <= left(true)
    assert found.more_moves or left(found) == left(true)
    assert bool(found.winning_moves) == bool(true.winning_moves)


@pytest.mark.slow(every=2)
@pytest.mark.parametrize("width", [1, 2])
@examples(5)
@given(seed=seeds)
def test_random_games(width, seed):
    rng = random.Random(seed)
    game = load(small_game(rng, width))
    for _ in range(3):
        position = game(*(rng.randint(0, 60) for _ in range(width)))
        with few_tables(1):
            found = by_law(position)
        assume("proved law" in found.method)
        assert_as_by_search(position, found)


@pytest.mark.slow(every=3)
@pytest.mark.parametrize(
    ("position", "asked"),
    [
        (games.chocolate(12, 40), {}),
        (games.wythoff(20, 27), {"outcome_only": True}),
        (games.wythoff(3, 5) + games.nim(3), {}),
        (games.wythoff(9, 5) + games.nim(3, 3), {}),
        (games.subtraction(1, 3, 4)(40, 27) + games.nim(2), {}),
        (games.subtraction_coins(1, 2, 3)(3, 9, 13), {}),
        (games.three_checkers(5, 9), {"misere": True}),
        (games.same_nim(7, 7, 9, 3), {"outcome_only": True}),
        (games.fibonacci_nim(54), {"outcome_only": True}),
    ],
    ids=repr,
)
def test_classics(position, asked):
    found = by_law(position, explain=True, **asked)
    assert "proved law" in found.method
    assert "proved law" in found.explanation
    assert_as_by_search(position, found, **asked)


@examples(6)
@given(st.lists(st.lists(st.integers(1, 4), max_size=3).map(tuple), min_size=2, max_size=4))
@example([(), (1,), (1, 2)])
def test_splits_into_heaps_near_by(moves):
    lines = (f"if n > {max([0, *own])}: yield split(*[n - k for k in {own}])" for own in moves)
    game = rules("\n".join(lines))
    for heap in (40, 41, 42):
        position = game(heap, 5)
        with few_tables(1):
            found = by_law(position)
        assume("proved law" in found.method)
        assert_as_by_search(position, found)


def test_a_far_coin_turns_with_two_neighbours():
    game = load(
        "from grundy import coin_game\n@coin_game\ndef g(n):\n yield ()\n"
        " if n > 1: yield (n - 1,)\n if n > 2: yield n - 1, n - 2"
    )
    near, far = (solve(game(n, 5), count_moves=True) for n in (1000, 10**18))
    assert (far.value, far.move_count) == (near.value, near.move_count) == (3, 2)


def test_a_bar_of_sixty_digits(grundy):
    answer = grundy("solve chocolate 10**30 2*10**30 --json").json
    assert (answer["outcome"], answer["more_moves"]) == ("N", True)
    assert answer["winning_moves"][0]["offer"] == [[10**30, 2**30], [10**30, 2 * 10**30 - 2**30]]
    assert grundy("solve chocolate 10**30 3*10**30 --json").json["outcome"] == "P"


def test_a_value_that_is_out_of_reach_is_said_to_be():
    won = solve(games.wythoff(10**18, 2 * 10**18))
    assert (won.outcome, won.value) == ("N", None)
    assert "beyond the limits" in str(won)
    lost = solve(games.wythoff(*won.winning_moves[0].to[0]))
    assert (lost.outcome, lost.value) == ("P", 0)


def test_a_checked_law_answers_nothing():
    with few_tables(7), pytest.raises(PatternError, match="a % 2 == 0"):
        solve(load("@game\ndef g(a):\n if a: yield int(repr(a - 1))")(10**18))


@pytest.mark.parametrize("target", ["10**18", "top"])
def test_counting_up_from_a_small_start(target):
    moves = f"((n + k, top) for k in (1, 2, 3) if n + k <= {target})"
    game = load(f"@game\ndef g(n, top):\n    yield from {moves}")
    top = 10**18 * (target == "top")
    assert [move.to for move in solve(game(1, top), outcome_only=True).winning_moves] == [
        ((4, top),)
    ]


def test_an_error_that_is_out_of_reach_stops_only_the_law():
    game = load("@game\ndef g(n):\n    assert n != 5\n    if n > 10:\n        yield n - 2")
    found = by_law(game(100))
    assert (found.outcome, found.method) == ("N", "search by definition")


def test_a_far_position_that_reaches_few_needs_no_law():
    game = load("@game\ndef g(n):\n    if n:\n        yield from (n // 2, n // 3, n // 5, n // 7)")
    assert solve(game(10**18)).method == "search by definition"
