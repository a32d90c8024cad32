"""Unequal players, stated results and scores."""

import io
import itertools
import json
from pathlib import Path

import pytest
import random_turns as made
from helpers import STORED, examples, few_tables, load, says, write_rules
from hypothesis import given
from hypothesis import strategies as st

from grundy import GrundyError, check, count, games, plot, prove, solve, table
from grundy.engines.alpha_beta import AlphaBeta
from grundy.engines.box import Box
from grundy.engines.compiled.filler import Filler
from grundy.engines.definition import Definition
from grundy.engines.first_win import FirstWin
from grundy.model.convention import play_of
from grundy.model.with_turn import WithTurn
from grundy.runtime.budget import Budget

SIDE = 7
STARTS = [*itertools.product(range(SIDE), repeat=2)]
UNEQUAL = """
@game(players=("Alice", "Bob"))
def g(player, n):
    if n == 13:
        return WIN
    for k in (1, 2) if player == "Alice" else (1, 3):
        if k <= n:
            yield n - k
"""
KEEP = "@game\ndef g(n):\n for k in (1, 2):\n  if k <= n: yield gain(k, n - k)"
any_game = st.one_of(made.games(), made.games(scored=True))


def sides(game):
    return enumerate(game.players or [None])


def _agrees(game, worth, loopy=False):
    for mover, first in sides(game):
        wanted = [made.outcome(worth(mover, at)) for at in STARTS]
        found = table(game, range(SIDE), range(SIDE), first=first)
        assert [*itertools.chain(*found.outcomes)] == wanted
        counted = count(game, range(SIDE), range(SIDE), first=first, sum="a + 1")
        assert [*map(wanted.count, "NPD")] == [counted.N, counted.P, counted.D]
        assert counted.sum == sum(
            at[0] + 1 for at, x in zip(STARTS, wanted, strict=True) if x == "P"
        )
        if game.scored:
            assert [*itertools.chain(*found.scores)] == [worth(mover, at) for at in STARTS]
        for at in STARTS[::5]:
            result, best = (
                solve(game(*at), first=first, moves="all", explain=True),
                worth(mover, at),
            )
            assert (result.outcome, result.score) == (
                made.outcome(best),
                best if game.scored else None,
            )
            winner = {"N": mover, "P": 1 - mover}.get(result.outcome)
            assert result.winner == (None if winner is None or not first else game.players[winner])
            good = {
                (to, who == mover)
                for points, who, to in made.plies(game, mover, at)[0]
                if points + worth(who, to) * (1 if who == mover else -1) == best
                and (game.scored or best >= 0)
            }
            listed = {(m.to[0], bool(m.again)) for m in result.winning_moves + result.drawing_moves}
            # With cycles, a move that keeps the win but gets no nearer is left out.
            assert (listed <= good and bool(listed) == bool(good)) if loopy else listed == good


@given(any_game)
@examples(60)
def test_every_question_agrees_with_minimax(game):
    _agrees(game, made.minimax(game))


@given(made.games(cycles=True))
@examples(50)
def test_endless_play_agrees_with_iteration(game):
    _agrees(game, made.with_cycles(game, SIDE), loopy=True)


@given(any_game, st.booleans(), st.booleans())
@examples(25)
def test_every_engine_agrees_with_the_definition(game, hashed, pruned):
    form, play = WithTurn.of(game), play_of([game], None)
    starts = [(turn, a + 9, b + 5) for turn in (1, form.encoded.sides) for a, b in STARTS[::4]]
    with Budget() as budget, pytest.MonkeyPatch.context() as patch:
        wanted = [*map(Definition(form, play, budget).label, starts)]
        search = AlphaBeta(form, budget) if game.scored else FirstWin(form, play, budget)
        assert [search.label(*at) if game.scored else search.label(at) for at in starts] == wanted
        patch.setattr(Filler, "_prefers_hashing", lambda *_: hashed)
        filler = Filler((form,), play, budget, (starts[0],), pruned=pruned and not game.scored)
        assert [filler.label((at,)) for at in starts] == wanted
        assert not filler.notes()


@given(made.games(scored=True))
@examples(20)
def test_alpha_beta_lists_the_best_moves(game):
    form, worth = WithTurn.of(game), made.minimax(game)
    with Budget() as budget:
        search = AlphaBeta(form, budget)
        found = {x.positions[0][1:] for x in search.options(search.label(1, 9, 8), 1, 9, 8)}
    moves = made.plies(game, 0, (9, 8))[0]
    assert found == {
        to for n, who, to in moves if n + worth(who, to) * (-1) ** who == worth(0, (9, 8))
    }


@pytest.mark.slow
@given(any_game, st.booleans())
@examples(30)
def test_a_proved_law_is_right(game, values):
    worth, values = made.minimax(game), values and game.scored
    for mover, first in sides(game):
        with few_tables(2):
            verdict = prove(game, first=first, values=values, time_limit=4)
        for at in itertools.product(range(0, 45, 2), range(25)) if verdict and verdict.law else ():
            said, true = says(verdict.law, "ab", at), worth(mover, at)
            assert said == true if values else bool(said) == (true < 0)


@pytest.mark.slow(every=4)
@pytest.mark.parametrize("points", [10**17, 2**61, 10**30, 10**400])
def test_scores_are_exact_at_any_size(points):
    game = load(f"@game\ndef g(n):\n if n: yield gain({points}, again(n - 1))")
    assert solve(game(70_000), moves=0).score == 70_000 * points
    assert table(game, range(30)).scores == [n * points for n in range(30)]


def test_an_interval_game_compiles_with_its_data():
    row = [n * n * 7919 % 10007 for n in range(700)]
    best = [0] * len(row) + [0]
    for length in range(1, len(row) + 1):
        best = [
            max(row[i] - best[i + 1], row[i + length - 1] - best[i]) for i in range(len(best) - 1)
        ]
    result = solve(games.coins_in_a_row(*row)(0, 0), moves=0)
    assert (result.score, result.method) == (best[0], "compiled table")


def test_a_table_of_scores_is_folded_in_the_kernel():
    form = WithTurn.of(load(KEEP))
    with Budget() as budget:
        box = Box((form,), (range(1, 2), range(5)))
        marks = Filler((form,), play_of([form], None), budget, box).census(True).marks
    assert (marks - 2).tolist() == [[0, 2, 4, 2, 0]]


def test_the_classics_have_their_published_results():
    assert solve(games.noughts_and_crosses()).outcome == "D"
    assert solve(games.noughts_and_crosses("XO./.../...")).winner == "X"
    # Breuker, Uiterwijk and van den Herik, "Solving 8x8 Domineering" (2000).
    winners = {(2, 2): "NN", (2, 4): "PN", (3, 3): "NN", (3, 4): "PN", (4, 4): "NN", (5, 5): "PP"}
    for sides_, outcomes in winners.items():
        game = games.domineering(*sides_)
        assert (
            "".join(solve(game(), first=who, moves=0).outcome for who in game.players) == outcomes
        )
    # David Wilson's analysis of dots and boxes.
    scores = {(1, 1): -1, (1, 2): 0, (1, 3): -1, (2, 2): 2, (2, 3): -2}
    assert {size: solve(games.dots_and_boxes(*size)(), moves=0).score for size in scores} == scores
    assert solve(games.coins_in_a_row(8, 15, 3, 7)()).score == 22 - 11


@pytest.mark.parametrize(
    ("source", "words", "message"),
    [
        (
            "def g(n):\n if n: yield n - 1\n return WIN",
            "1",
            "line 5: at 1, the rules return WIN after a yield",
        ),
        (
            "def g(n):\n if not n: return WIN\n yield gain(1, n - 1)",
            "3",
            "line 4: the rules use both gain and WIN",
        ),
        (
            "def g(n):\n if n: yield gain(n / 2, n - 1)",
            "3",
            "line 4: g(n) failed at position 3 with TypeError: points are whole numbers, not 1.5",
        ),
        ("def g(n):\n yield gain(1, 1 - n)", "1", "line 4: the move from 1 to 0 is on a cycle"),
        ("def g(n):\n if n: yield gain(1, n - 1)", "3 4", "cannot be played in a sum"),
        ("def g(n):\n if n: yield gain(1, n - 1)", "3 + nim 4", "cannot be played in a sum"),
        ("def g(n):\n if n: yield gain(1, n - 1)", "3 --misere", "no misère form"),
        ("def g(n):\n if n: yield gain(1, n - 1)", "3 --first Bob", "has no players"),
        ("def g(n):\n if not n: return LOSE\n yield split(0, n - 1)", "3", "line 5: g(n) failed"),
        ("def g(n):\n if not n: return True\n yield n - 1", "3", "write `return WIN`"),
        (
            "def g(n):\n yield WIN",
            "3",
            "line 4: g(n) failed at position 3 with TypeError: WIN ends",
        ),
        ("def g(n):\n yield gain(3)", "3", "write `return gain(3)`"),
        (
            "def g(n):\n if n: return gain(3, n - 1)\n yield 0",
            "3",
            "a move is yielded, not returned",
        ),
        (
            "def g(n):\n yield from h(n)\ndef h(n):\n if n: return WIN\n yield 0",
            "3",
            "line 6: a generator returns",
        ),
    ],
)
def test_each_misuse_gets_one_message(grundy, source, words, message):
    write_rules("g.py", f"@game\n{source}")
    result = grundy(f"solve g.py {words}")
    assert (result.code, result.out) == (2, "")
    assert message in result.err


@pytest.mark.parametrize(
    "options",
    ["players='AB'", "players=('A', 'A')", "endless='A'", "players=('A', 'B'), endless='C'"],
)
def test_players_are_two_names(options):
    with pytest.raises(GrundyError, match=r"players|endless"):
        load(f"@game({options})\ndef g(player, n):\n yield n - 1")


def test_wrapped_rules_may_state_a_result():
    source = """
    import functools
    def logged(rules):
        @functools.wraps(rules)
        def wrapper(*args):
            return rules(*args)
        return wrapper
    @game
    @logged
    def g(n):
        if n == 0:
            return WIN
        yield n - 1
    """
    assert table(load(source), range(4)).outcomes == ["N", "P", "N", "P"]


def test_the_command_names_the_players(grundy):
    write_rules("g.py", UNEQUAL)
    assert grundy("solve g.py 20").out.startswith("Alice wins, whoever starts. A winning move for")
    assert grundy("solve g.py 3 --first bob").out.startswith("Bob wins if Bob starts.")
    assert grundy("solve g.py 10**18 --first Bob --json").json["winner"] == "Alice"
    assert "Alice or Bob, not 'Eve'" in grundy("solve g.py 3 --first Eve").err
    assert grundy("count g.py 0..10**12 --first Bob --json").json["N"] == 3
    assert "Bob, to move, loses from 2 of 4" in grundy("table g.py 0..3 --first Bob").out
    Path("starts.txt").write_text("3\n4\n")
    results = grundy("solve g.py --batch starts.txt --first Bob --json").json["results"]
    assert [entry["winner"] for entry in results] == ["Bob", "Alice"]
    assert all(grundy(f"{command} g.py").code == 2 for command in ("period", "quotient"))


def test_a_line_of_best_play_has_both_totals():
    lines = solve(games.coins_in_a_row(8, 15, 3, 7)(), explain=True).explanation.splitlines()
    assert lines[2].split()[-2:] == ["7", "0"]
    assert lines[-1].endswith("the first player has 22, and the second player has 11.")


def test_laws_are_about_the_starting_player(tmp_path):
    game = load(UNEQUAL)
    verdict = prove(game, first="Bob")
    assert (verdict.status, verdict.names) == ("proved", ("n",))
    assert [n for n in range(99) if not says(verdict.law, "n", [n])] == [1, 3, 13]
    assert prove(game, "n == 0").status == "proved"
    wrong = prove(game, "n in (0, 10**9)")
    assert (wrong.status, wrong.counterexample, wrong.outcome) == ("refuted", (10**9,), "N")
    for name, result in (("law", verdict), ("far", solve(game(10**9))), ("near", solve(game(5)))):
        result.write(tmp_path / f"{name}.md")
        assert "Bob" in (tmp_path / f"{name}.md").read_text()


def test_a_law_of_scores():
    game = load(KEEP)
    verdict = prove(game, values=True)
    assert [says(verdict.law, "n", [n]) for n in range(8)] == [0, 1, 2, 1] * 2
    assert solve(game(10**30 + 2)).score == 2
    wrong = prove(game, "min(n % 4, 4 - n % 4) + (n == 10**6)", values=True)
    assert (wrong.status, wrong.counterexample, wrong.value) == ("refuted", (10**6,), 0)


@pytest.mark.parametrize("name", ["1-players.json", "1-scores.json"])
def test_a_certificate_is_tied_to_its_turns(tmp_path, name):
    from grundy.certificates.document import digest

    path = STORED / "certificates" / name
    assert check(path).status == "proved"
    data = json.loads(path.read_text())
    del data["sha256"]
    turns = data["subject"]["turns"]
    turns |= {"players": turns["players"][::-1]} if turns["players"] else {"scored": False}
    (tmp_path / name).write_text(json.dumps(data | {"sha256": digest(data)}))
    assert check(tmp_path / name).status == "rejected"


@pytest.mark.slow
def test_a_law_for_every_word_with_players():
    source = """
    @game(players=("Ann", "Ben"), alphabet="AB")
    def g(player, s: str):
        for i in range(len(s) - 1):
            if s[i] == s[i + 1] == player[0]:
                yield s[:i] + s[i + 1 :]
    """
    assert prove(load(source)).status == "proved"
    assert solve(load(source)("AAB" * 3000 + "BB" * 1499), outcome_only=True).winner == "Ann"


def test_playing_keeps_the_score(grundy, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("a\n" * 9))
    played = grundy("play dots-and-boxes:1x2 --second --json")
    assert played.json["winner"] in ("grundy", None)
    assert "and move again" in played.err
    assert "The game is over. You have" in played.err
    assert "You are O." in grundy("play noughts-and-crosses --second").out


def test_pictures_show_scores_and_players(tmp_path):
    game = load(KEEP)
    for subject in (table(game, range(9)), solve(game(4)), solve(load(UNEQUAL)(4))):
        plot(subject, tmp_path / "picture.svg")
    assert "Bob: 3" in (tmp_path / "picture.svg").read_text()
    assert ">11</td>" in table(games.coins_in_a_row(8, 15, 3, 7), range(3), range(3))._repr_html_()
    table(game, range(3)).save(tmp_path / "scores.csv")
    assert (tmp_path / "scores.csv").read_text().split() == [
        "n,score,outcome",
        "0,0,D",
        "1,1,N",
        "2,2,N",
    ]
