"""Coin-turning games against a search of whole boards that shares no code with grundy."""

import functools
import itertools
from pathlib import Path

import pytest
from helpers import examples, load, write_rules
from hypothesis import given
from hypothesis import strategies as st

from grundy import (
    InputError,
    RulesError,
    check,
    coin_game,
    count,
    games,
    period,
    prove,
    solve,
    table,
)
from grundy.engines.coins import oracles as solvers
from grundy.engines.coins import reach
from grundy.model.turning import parse_turning

TESTS = {
    "": lambda s: True,
    "C": lambda s: s[-1] - s[0] == len(s) - 1,
    "E": lambda s: len({b - a for a, b in itertools.pairwise(s)}) < 2,
    "S": lambda s: {s[0] + s[-1] - x for x in s} == set(s),
}
ELEMENTS = st.tuples(
    st.integers(1, 4),
    st.sampled_from([0, 0, 1, 2, 4, 99]),
    st.sampled_from(["", "", "C", "E", "S"]),
    st.sampled_from([0, 0, 4, 6]),
    st.sampled_from(["", "", "", "F"]),
)
CODES = st.lists(ELEMENTS, min_size=1, max_size=2).map(tuple)


def game_of(code):
    return games.coins(
        ",".join(
            f"{least}{'+' if more == 99 else f'-{least + more}'}{spacing}{first}"
            + f"C({span})" * bool(span)
            for least, more, spacing, span, first in code
        )
    )


@functools.cache
def turns(code, n):
    """Each set of coins whose rightmost is n."""
    sets = ((*others, n) for k in range(n) for others in itertools.combinations(range(1, n), k))
    return [
        s
        for s in sets
        if any(
            least <= len(s) <= least + more
            and TESTS[spacing](s)
            and n - s[0] < (span or n)
            and (s[0] == 1 or not first)
            for least, more, spacing, span, first in code
        )
    ]


def searcher(flips):
    @functools.cache
    def value(heads):
        seen = {value(heads ^ frozenset(flip)) for head in heads for flip in flips(head)}
        return next(v for v in range(len(seen) + 1) if v not in seen)

    return value


def grid_flips(down, across, tartan, head):
    rows, columns = turns(down, head[0]), turns(across, head[1])
    if tartan:
        return [tuple(itertools.product(a, b)) for a in rows for b in columns]
    return [tuple((r, head[1]) for r in a) for a in rows] + [
        tuple((head[0], c) for c in b) for b in columns
    ]


def agree(position, heads, flips):
    value, solution = searcher(flips), solve(position, moves="all")
    assert solution.value == value(heads)
    winning = {f for head in heads for f in flips(head) if not value(heads ^ frozenset(f))}
    assert sorted(move.flip for move in solution.winning_moves) == sorted(winning)
    for move in solution.winning_moves:
        left = sorted(heads ^ frozenset(move.flip))
        assert [h if len(h) > 1 else h[0] for h in move.to] == left


@given(CODES, st.frozensets(st.integers(1, 8)))
@examples(150)
def test_rows_equal_a_search_of_whole_boards(code, heads):
    game = game_of(code)
    assert {(*own, 8) for own in game.others(8)} == set(turns(code, 8))
    agree(game(*heads), heads, functools.partial(turns, code))
    shifted = solve(games.from_zero(game)(*(h - 1 for h in heads)), moves="all")
    moves = solve(game(*heads), moves="all").winning_moves
    assert {tuple(c + 1 for c in m.flip) for m in shifted.winning_moves} == {m.flip for m in moves}


@given(CODES, CODES, st.booleans(), st.frozensets(st.tuples(st.integers(1, 3), st.integers(1, 3))))
@examples(80)
def test_grids_equal_a_search_of_whole_boards(down, across, tartan, heads):
    game = (games.tartan if tartan else games.acrostic)(game_of(down), game_of(across))
    agree(game(*heads), heads, functools.partial(grid_flips, down, across, tartan))


@given(CODES, st.booleans())
@examples(100)
def test_values_equal_the_mex_of_listed_moves(code, as_bits):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reach, "_FEW_SUMS", 0 if as_bits else 500)
        patch.setattr("grundy.engines.coins.levels._BLOCK", 2)
        game, values = game_of(code), [0]
        for n in range(1, 14):
            seen = {
                functools.reduce(int.__xor__, (values[c] for c in s[:-1]), 0)
                for s in turns(code, n)
            }
            values.append(next(v for v in itertools.count() if v not in seen))
        assert table(game, range(1, 14)).values == values[1:]


def is_legal(game, flip):
    *others, head = flip
    (element,) = game.turning.elements
    return (
        element.least <= len(flip) <= (element.most or head)
        and TESTS[element.spacing](flip)
        and (head - flip[0] < (element.span or head) and (flip[0] == 1 or not element.first))
        and len(set(others)) == len(others)
    )


ROWS = {
    **dict.fromkeys(("mock_turtles", "turning_turtles", "triplet_fives", "ruler_fives"), 10**30),
    **dict.fromkeys(("motley", "triplets", "turnips", "grunt"), 200),
    "ruler": 3000,
    "moebius": 60,
    "sym": 28,
}


@pytest.mark.slow(every=3)
@pytest.mark.parametrize(("name", "top"), ROWS.items())
@given(data=st.data())
@examples(12)
def test_moves_in_long_rows_are_legal_and_win(name, top, data):
    game, heads = (
        getattr(games, name),
        data.draw(st.sets(st.integers(1, top), min_size=1, max_size=6)),
    )
    solution = solve(game(*heads), moves=4)
    assert bool(solution.winning_moves) == bool(solution.value)
    for move in solution.winning_moves:
        assert is_legal(game, move.flip)
        assert move.flip[-1] in heads
        assert solve(game(*heads.symmetric_difference(move.flip))).value == 0


@pytest.mark.parametrize(
    ("down", "across"),
    [("twins", "twins"), ("mock_turtles", "turning_turtles"), ("moebius", "moebius")],
)
@given(data=st.data())
@examples(15)
def test_moves_by_the_tartan_theorem(down, across, data):
    top = st.integers(1, 30 if down == "moebius" else 10**20)
    heads = data.draw(st.sets(st.tuples(top, top), min_size=1, max_size=3))
    game = games.tartan(getattr(games, down), getattr(games, across))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(solvers, "_MOST_TRIED", 0)
        solution = solve(game(*heads), moves=3)
    assert bool(solution.winning_moves) == bool(solution.value)
    for move in solution.winning_moves:
        rows, columns = (sorted({cell[axis] for cell in move.flip}) for axis in (0, 1))
        assert move.flip == tuple(itertools.product(rows, columns))
        assert (
            is_legal(game.down, rows),
            is_legal(game.across, columns),
            move.flip[-1] in heads,
        ) == (True,) * 3
        assert solve(game(*heads.symmetric_difference(move.flip)), moves=0).value == 0


@pytest.mark.parametrize("game", [games.mock_turtles, games.ruler], ids=repr)
def test_closed_forms_equal_the_computed_values(game, monkeypatch):
    wanted = table(game, range(1, 600)).values
    monkeypatch.setattr(game, "closed_form", None)
    assert table(game, range(1, 600)).values == wanted


def test_large_values():
    assert solve(games.moidores(64), moves=0).value == 43_959_485
    assert table(games.motley, range(999, 1001)).values == [2**998, 2**999]
    assert solve(games.ruler(2**70)).winning_moves[0].flip == (2**70,)
    long = solve(games.ruler(2**70) + games.nim(2**69))
    assert (long.outcome, long.winning_moves, long.more_moves) == ("N", (), True)
    assert "too long" in str(long)
    assert prove(games.motley, values=True).status == "unknown"


def test_an_acrostic_is_not_the_nim_sum():
    # A lone head has the value 1 in each row, and so it has in the grid, where 1 ^ 1 would be 0.
    assert solve(games.acrostic(games.ruler, games.ruler)("H")).value == 1


@given(st.frozensets(st.tuples(st.integers(1, 3), st.integers(1, 3))))
@examples(15)
def test_misere_grids(heads):
    code = ((1, 99, "C", 0, ""),)

    @functools.cache
    def wins(heads):
        after = [heads ^ frozenset(f) for head in heads for f in grid_flips(code, code, True, head)]
        return not after or not all(map(wins, after))

    assert solve(games.rugs(*heads), misere=True).outcome == "PN"[wins(heads)]


def test_bounded_spans_have_proved_periods(tmp_path):
    found = period(games.mock_turtle_fives)
    assert (found.status, found.period, found.preperiod) == ("proved", 5, 1)
    assert period(games.from_zero(games.ruler_fives)).preperiod == 0
    assert period(games.subtraction_coins(1, 3, 4)).period == 7
    assert count(games.triplet_fives, range(1, 5 * 10**20 + 1)).P == 2 * 10**20
    assert count(games.from_zero(games.triplet_fives), range(5 * 10**20 + 1)).P == 2 * 10**20 + 1
    assert period(games.turnips, to=200).status != "proved"
    verdict = prove(games.ruler_fives, "(4, 1, 2, 1)[n % 4]", values=True)
    for proof in (found, verdict):
        (path := tmp_path / "c.json").write_text(proof.certificate())
        assert check(path).status == "proved"


OWN = """
from grundy import coin_game
@coin_game
def g(n):
    yield ()
    for a in range(max(1, n - 4), n):
        yield (a,)
        for b in range(a + 1, n):
            yield a, b
"""


def test_a_users_game():
    game = load(OWN)
    assert table(game, range(1, 40)).values == table(games.mock_turtle_fives, range(1, 40)).values
    assert (period(game).status, period(game).period) == ("proved", 5)
    assert solve(game(10**20, 3)).winning_moves[0].flip[-1] == 10**20
    assert solve(games.tartan(game, games.twins)((4, 3))).value == 9
    loose = coin_game(lambda n: [{n}, *range(1, n)])
    assert table(loose, range(1, 9)).values == list(range(1, 9))


@pytest.mark.parametrize("move", ["(n + 1,)", "(1, 1)", "(0,)", "('a',)"])
@pytest.mark.parametrize("coin", [3, 60_000])
def test_bad_rules(move, coin):
    body = f"yield {move} if n == {coin} else (n - 1,) * (n > 1)"
    game = load(f"from grundy import coin_game\n@coin_game\ndef g(n):\n  {body}")
    with pytest.raises(RulesError):
        solve(game(coin))


@pytest.mark.parametrize(
    "text", ["", "0", "3-1", "C", "3X", "3C(2)", "3C(", "1-3,", "2C(4)C(5)", "1-9999999"]
)
def test_bad_codes(text):
    with pytest.raises(InputError, match="goes wrong at"):
        parse_turning(text)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("coins:1-2 th,h", "turning-turtles 2 3"),
        ("'coins:1-3c(5)' THHTH", "mock-turtle-fives THHTH"),
        ("rugs 'h t t / t t h'", "rugs 1,1 2,3"),
        ("rugs (1,1) (2, 3)", "tartan:ruler,coins:1+C HTT/TTH"),
        ("tartan:coins:1,2,twins 2 2", "tartan:coins:2,1,coins:2 TT/TH"),
        ("twins TH + rugs H/T + TH", "twins 2 + rugs 1 1 + 1 2"),
    ],
)
def test_spellings(grundy, typed, clean):
    one, other = (grundy(f"solve {line} --json").json for line in (typed, clean))
    assert one["value"] == other["value"]
    assert [m["flip"] for m in one["winning_moves"]] == [m["flip"] for m in other["winning_moves"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files(grundy, encoding):
    Path("grid.txt").write_text("h, T, t\r\n\r\nT, T, H\r\n", encoding, newline="")
    Path("heads").write_text("1\n6\n", encoding)
    assert grundy("solve rugs grid.txt").out == grundy("solve rugs HTT/TTH").out
    assert (
        grundy("solve ruler grid.txt").out
        == grundy("solve ruler HTTTTH").out
        == grundy("solve ruler heads").out
    )


def test_from_zero(grundy):
    assert grundy("table turning-corners 0..2 2 --from-zero --json").json["values"] == [
        [0],
        [2],
        [3],
    ]
    assert grundy("solve twins 0 5 --from-zero").out.startswith(
        "The player to move wins. Turn coins 0 and 5"
    )
    assert grundy("solve rugs H --from-zero --json").json["winning_moves"][0]["flip"] == [[0, 0]]
    assert grundy("prove twins --values --from-zero --json").json["law"] == "n"
    write_rules("own.py", OWN)
    assert grundy("table acrostic:own.py,twins 0..2 0 --from-zero --json").json["values"] == [
        [1],
        [2],
        [4],
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve rugs HTT/TH", "Row 2 has 2 coins, but row 1 has 3"),
        ("solve rugs HTT/TXH", "row 2, column 2 is 'X'"),
        ("solve rugs HTT TTH", "one row or several"),
        ("solve rugs 1 2 3", "a row and a column for each head"),
        ("solve rugs 1,2 1,2", "named twice"),
        ("solve rugs 0,2", "not a position"),
        ("solve ruler HT/TH", "Coin 3 of HT/TH is '/'"),
        ("solve ruler row.txt", "Cannot read row.txt"),
        ("solve tartan:nim,ruler H", "nim(n) is not one"),
        ("solve tartan:ruler H", "of two games"),
        ("solve nim 3 --from-zero", "for coin-turning games"),
    ],
)
def test_bad_input(grundy, line, message):
    said = grundy(line)
    assert (said.code, message in said.err) == (2, True)
