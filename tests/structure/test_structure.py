"""Independent parts, rays, windows and Maximum Nim, against the definition."""

import itertools
import math
import random

import pytest
import random_structures as made
from helpers import brute_labels, by_definition, compiled, examples, facts, load, rules
from hypothesis import given
from hypothesis import strategies as st
from random_rules import seeds

from grundy import RulesError, count, games, solve
from grundy.engines.box import Box
from grundy.engines.compiled import filler
from grundy.engines.first_win import FirstWin
from grundy.list_rules.reading import piles_of
from grundy.methods.decomposition import decomposition_of
from grundy.model.convention import Play
from grundy.plan import Planner
from grundy.planning import costs
from grundy.planning.structure import Structure
from grundy.runtime.budget import Budget


@pytest.fixture
def budget():
    with Budget() as own:
        yield own


def in_parts(position, **asked):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(costs, "SMALL", 0)
        return solve(position, moves="all", **asked)


def left(solution):
    (part,) = solution.position.parts
    return sorted(part.game.key(move.to[0]) for move in solution.winning_moves)


def winning(game, start, misere=False):
    options = [*game.options(start)]
    labels = brute_labels(game, sorted(options), misere)
    return sorted({game.key(option) for option in options if not labels[option]})


@examples(25)
@given(seed=seeds)
def test_random_rules_with_independent_parts(seed):
    rng = random.Random(seed)
    width = rng.randint(2, 3)
    game = load(made.sum_of_piles(rng, width, rng.random() < 0.5, rng.random() < 0.3))
    for _ in range(3):
        start = tuple(rng.randint(0, 9) for _ in range(width))
        found = in_parts(game(*start), count_moves=True)
        assert found.method.startswith(("a sum of", "fixed parameters"))
        assert found.value == brute_labels(game, [start])[start]
        assert left(found) == winning(game, start)
        assert found.move_count == len(left(found))


_NIM = "for k in range(a): yield k, b\nfor k in range(b): yield a, k"


@pytest.mark.parametrize(
    ("body", "promises"),
    [
        (_NIM + "\nif a and b: yield a - 1, b - 1", ""),
        (_NIM.replace("range(a)", "range(min(a, b))"), ""),
        ("if a + b < 3: return\n" + _NIM, ""),
        ("for k in range(a):\n    yield k, b\n    if k == 5: return\n" + _NIM.split("\n")[1], ""),
        ("t = 0\nfor k in range(a):\n    t += 1\n    yield k, b\nif b > t: yield a, b - 1", ""),
        (_NIM.replace("yield a, k", "yield k, a"), ""),
        (_NIM.replace("yield k, b", "yield split((k, b), (0, b))"), ""),
        (_NIM.replace("yield k, b", "yield offer((k, b), (a - 1, b))"), ""),
        ("x = 12 // (a - b)\n" + _NIM, ""),
        ("while a == 5: pass\n" + _NIM, ""),
        ("t = b\nwhile t % 2 == 0: t //= 2\n" + _NIM, ""),
        (_NIM + "\nt = a\nwhile t != b: t += 1", ""),
        (_NIM, "loopy=True"),
        (_NIM, "where='a + b != 3'"),
        (_NIM.replace("range(a)", "range(1, a)"), "symmetric=True"),
    ],
)
def test_near_misses_of_a_sum(body, promises, budget):
    game = rules(body, f"@game({promises})\ndef g(a, b):")
    assert decomposition_of(game, (9, 7), (), Planner(Play.VALUES, budget)) is None


def test_only_normal_play_takes_a_sum_apart(budget):
    game = rules(_NIM, "@game(where='a + b <= 500')\ndef g(a, b):")
    assert decomposition_of(game, (9, 7), (), Planner(Play.VALUES, budget))
    assert decomposition_of(game, (9, 7), (), Planner(Play.MISERE, budget)) is None
    assert decomposition_of(games.chocolate, (9, 7), (), Planner(Play.OUTCOMES, budget)) is None


def test_a_while_loop_that_a_move_needs_stays_in_its_part():
    body = "t = 1\nwhile 2 * t <= a: t *= 2\nif a: yield a - t, b\nfor k in range(b): yield a, k"
    game = rules(body, "@game\ndef g(a, b):")
    found = in_parts(game(11, 3))
    assert found.method.startswith("a sum of 2 independent parts")
    assert found.value == brute_labels(game, [(11, 3)])[11, 3]


def test_an_error_in_a_part_shows_the_whole_position_and_only_within_reach():
    body = "if a > 1: yield a - 2 + 0 // (a - 7), b\nfor k in range(b): yield a, k"
    game = rules(body, "@game\ndef g(a, b):")
    assert in_parts(game(10, 3)).value == 2
    with pytest.raises(RulesError, match=r"(?s)\(7, 3\).*ZeroDivision|ZeroDivision.*\(7, 3\)"):
        in_parts(game(11, 3))


_EACH = "for i, x in enumerate(p):\n    for k in range(x):\n        "
_MOVE = "yield p[:i] + (k,) + p[i + 1:]"


@pytest.mark.parametrize(
    ("body", "alike"),
    [
        (_EACH + _MOVE, True),
        (_EACH + "yield *p[:i], k, *p[i + 1:]", True),
        (_EACH + "q = list(p); q[i] -= k + 1; yield tuple(q)", True),
        (f"for i in range(len(p)):\n    for k in range(p[i]):\n        {_MOVE}", True),
        (_EACH + f"if i < 9: {_MOVE}", False),
        (_EACH + f"if len(p) < 9: {_MOVE}", False),
        (_EACH + f"if k != p[0]: {_MOVE}", False),
        (_EACH + "q = list(p); q[i] = k; q[-1] //= 2; yield tuple(q)", False),
        (_EACH + f"{_MOVE}\n    if x == 99: break", False),
        (_EACH + f"{_MOVE}\n    if x == 99: return", False),
        (_EACH + f"if x == 99: t = 1\n        if x != 98 or t: {_MOVE}", False),
        (f"t = 0\n{_EACH}t += 1\n        if t < 999: {_MOVE}", False),
    ],
)
def test_many_piles_are_read_from_the_source(body, alike, budget):
    game = rules(body, "@game\ndef g(*p):")
    found = decomposition_of(game, (5,) * 2000, (), Planner(Play.VALUES, budget)) if alike else None
    assert len(found.parts) == 2000 if alike else not piles_of(game, budget)
    if alike:
        assert solve(game(*range(10**18, 10**18 + 7)), moves=1).value == 10**18 + 7


def check_sweep(game, ranges, rng, budget):
    corner, structure = tuple(span[-1] for span in ranges), Structure(Planner(Play.VALUES, budget))
    for play in Play:
        misere = play is Play.MISERE
        sweep = structure.sweep(game, len(ranges), play)
        assert sweep.streams(corner)
        true = by_definition(game, ranges, misere)
        found = sweep.census(Box((game,), ranges), True)
        top = None if play is Play.VALUES else 3
        assert found.marks.clip(1, top).tolist() == true.marks.clip(1, top).tolist()
        start = tuple(rng.randint(3, x) for x in corner)
        assert sorted({*sweep.options(0, *start)}) == winning(game, start, misere)


@pytest.mark.parametrize(("width", "sizes"), [(2, (11, 70)), (2, (70, 9)), (3, (7, 9, 8))])
@examples(3)
@given(seed=seeds)
def test_random_rays(width, sizes, seed):
    rng = random.Random(seed)
    with Budget() as budget:
        check_sweep(load(made.rays(rng, width)), tuple(map(range, sizes)), rng, budget)


@examples(10)
@given(seed=seeds)
def test_random_windows(seed):
    rng = random.Random(seed)
    with Budget() as budget:
        check_sweep(load(made.windows(rng)), (range(rng.randint(0, 3), 200),), rng, budget)


def test_values_past_a_block_of_words(budget):
    ranges = range(3), range(1200)
    found = Structure(Planner(Play.VALUES, budget)).sweep(games.wythoff, 2, Play.VALUES)
    assert facts(found.census(Box((games.wythoff,), ranges), True)) == facts(
        compiled(games.wythoff, ranges)
    )


def test_outcomes_stream_where_no_table_fits(budget, monkeypatch):
    sweep = Structure(Planner(Play.VALUES, budget)).sweep(games.wythoff, 2, Play.OUTCOMES)
    monkeypatch.setattr(type(sweep), "table_bytes", lambda *_: math.inf)
    for start in [(12, 20), (20, 27), (0, 0), (15, 15)]:
        moves = winning(games.wythoff, start)
        assert sweep.label(*start) == bool(moves)
        assert not moves or sorted(sweep.options(0, *start)) == moves


_DIAGONAL = "\nfor k in range(1, min(a, b) + 1):\n    if {}: yield a - k, b - k"


@pytest.mark.parametrize(
    "body",
    [
        _NIM + _DIAGONAL.format("a != 777"),
        _NIM + _DIAGONAL.format("a + b > 2"),
        _NIM + _DIAGONAL.format("k <= a // 2"),
        _NIM + _DIAGONAL.format("k & (k - 1)"),
        _NIM + _DIAGONAL.format("1 // (a - 500) < 2"),
        _NIM + "\nif a > 1: yield a - 2, b + 1",
        _NIM + "\nif a == 1: yield a - 2, b",
    ],
)
def test_near_misses_of_rays(body, budget):
    assert (
        Structure(Planner(Play.VALUES, budget)).sweep(
            rules(body, "@game\ndef g(a, b):"), 2, Play.VALUES
        )
        is None
    )


def test_a_window_that_leaves_the_game_is_not_swept(budget):
    game = rules("for k in range(1, n // 2 + 1):\n    yield n - k\nif n == 50: yield -1")
    sweep = Structure(Planner(Play.VALUES, budget)).sweep(game, 1, Play.VALUES)
    assert sweep.streams((49,))
    assert not sweep.streams((50,))


@examples(15)
@given(seed=seeds)
def test_random_maximum_nim(seed):
    rng = random.Random(seed)
    game = rules(f"for k in range(1, {made.limit(rng)} + 1):\n    yield n - k")
    labels = brute_labels(game, [(n,) for n in range(250)])
    with Budget() as budget:
        found = Structure(Planner(Play.VALUES, budget)).takes(game, 1)
        assert {start: found.label(*start) for start in labels} == labels
        assert [*found.theorem(()).lost(249)] == [n for (n,) in labels if not labels[n,]]
        for n, wanted in itertools.product(rng.sample(range(250), 12), range(12)):
            true = [option for option in game.options((n,)) if labels[option] == wanted]
            assert [*found.options(wanted, n)] == true


@pytest.mark.parametrize(
    "takes",
    [
        "range(2, n // 2 + 1)",
        "range(200, min(n, 900) + 1 + (n == 10**9))",
        "range(200 - (n == 300), min(n, 900) + 1)",
        "range(200, min(n + 1, 900) + 1)",
        "range(200, min(n - 1, 900) + 1)",
        "range(200, min(n, 900 + n // 10**70) + 1)",
        "range(1, n // 4 * 2 + 1)",
        "range(1, min(n, 30 - n) + 1)",
        "range(1, n // 2 + 1 + (n == 10**9))",
        "range(1, n // 2 + 2)",
        "range(1, (n // 2 if n > 9 else 0) + 1)",
        "range(1, n // 2 + 1, 2)",
    ],
)
def test_near_misses_of_maximum_nim(takes, budget):
    game = rules(f"for k in {takes}:\n    yield n - k")
    takes = Structure(Planner(Play.VALUES, budget)).takes(game, 1)
    assert takes is None or takes.theorem(()) is None


@examples(25)
@given(st.integers(2, 9), st.integers(0, 20) | st.none(), st.integers(0, 2), st.booleans())
def test_random_takes_from_a_range(fewest, more, least, by_test):
    top = f"n - {least}" if more is None else f"min(n - {least}, b)"
    body = f"for k in range(a, {top} + 1):\n    yield n - k, a, b"
    if by_test and more:
        body = f"for m in range(n - b, n - a + 1):\n  if m >= {least}: yield m, a, b"
    game = rules(body, f"@game(where='n >= {least}')\ndef g(n, a, b):")
    ends = (fewest, fewest + (more or 0))
    labels = brute_labels(game, [(n, *ends) for n in range(least, 90)])
    with Budget() as budget:
        found = Structure(Planner(Play.VALUES, budget)).takes(game, 3)
        assert {start: found.label(*start) for start in labels} == labels
        for start, wanted in itertools.product(labels, range(13)):
            true = sorted(option for option in game.options(start) if labels[option] == wanted)
            assert sorted(found.options(wanted, *start)) == true
            assert found.count(wanted, *start) == len(true)
        for below, (n, *_) in enumerate(labels):
            assert found.theorem(ends).lost_below(n) == [*labels.values()][:below].count(0)


def test_takes_in_the_millions():
    body = "for k in range(low, min(n, high) + 1):\n    yield n - k, low, high"
    game, (low, high) = rules(body, "@game\ndef g(n, low, high):"), (3141592, 5926535)
    found = solve(game(10**18, low, high) + game(10**9, 2, 10**8), count_moves=True, moves=1)
    assert found.value == 10**18 % (low + high) // low ^ 10**9 % (10**8 + 2) // 2
    (move,) = found.winning_moves
    assert solve(game(10**18, low, high) + game(*move.to[0])).outcome == "P"
    assert found.move_count == 2  # Each value has a block of two heaps in the second part.
    one = rules(f"for k in range({low}, min(n, {high}) + 1):\n    yield n - k")
    assert 10**9 * low == count(one, range(10**9 * (low + high))).P


def test_strange_nim():
    game = rules("for d in range(1, n // k + 1):\n    yield n - d, k", "@game\ndef g(n, k):")
    assert solve(game(5, 2) + game(3, 3)).outcome == "P"
    far = solve(game(10**9 + 1, 1000))
    assert "Maximum Nim" in far.method
    assert solve(game(*far.winning_moves[0].to[0])).outcome == "P"


@pytest.mark.parametrize("misere", [False, True])
def test_a_symmetric_table_holds_one_order(misere, monkeypatch):
    monkeypatch.setattr(filler, "_WORTH_ORDERING", 0)
    game, ranges = games.same_nim, (range(2, 9), range(11), range(1, 10))
    with Budget() as budget:
        box = Box((game,), ranges)
        engine = filler.Filler((game,), Play.MISERE if misere else Play.VALUES, budget, box)
        assert facts(engine.census(True)) == facts(by_definition(game, ranges, misere))
        assert engine._work.grid.volume < box.volume / 2


@pytest.mark.parametrize("game", [games.chocolate, games.wythoff, games.same_nim])
@pytest.mark.parametrize("misere", [False, True])
def test_the_first_winning_move(game, misere, budget):
    play = Play.MISERE if misere else Play.OUTCOMES
    starts, search = [*itertools.product(range(1, 12), repeat=2)], FirstWin(game, play, budget)
    for start, label in reversed(brute_labels(game, starts, misere).items()):
        assert search.label(start) == bool(label)


def test_outcome_only_stops_at_the_first_winning_move():
    body = "if s:\n    yield ''\n    for c in 'ab' * (len(s) < 99): yield s + c"
    found = solve(rules(body, "@game\ndef g(s: str):")("a"), outcome_only=True)
    assert ([m.to for m in found.winning_moves], found.more_moves) == ([(("",),)], False)


def test_a_far_position_that_reaches_few_builds_no_table():
    game = rules("for d in (2, 3):\n    if n: yield n // d")
    found = solve(game(10**30))
    assert (found.value, found.method) == (
        brute_labels(game, [(10**30,)])[10**30,],
        "search by definition",
    )
