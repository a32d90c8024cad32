"""The engine as an opponent, moves as people type them, and the terminal."""

import functools
import io
import itertools
import random

import pytest
from helpers import brute_moves, rules, write_rules

from grundy import InputError, solve
from grundy.answers.moves import Choice
from grundy.drawings.layout import panels
from grundy.games.graphs import GraphGame
from grundy.model.convention import play_of
from grundy.model.options import Split, targets
from grundy.model.tokens import TokenGame
from grundy.notation.catalogue import CATALOGUE
from grundy.notation.positions import parse_position
from grundy.playing import remoteness
from grundy.playing.engine import Engine
from grundy.playing.match import Match
from grundy.playing.reading import read_move, verified
from grundy.web.playing import _step, spelt


def position_of(text):
    name, *words = text.split()
    return parse_position(name, words)


def engine_for(position, misere=None):
    return Engine(play_of((part.game for part in position.parts), misere))


def steps(match):
    offer = match.turn.offer
    return (
        range(len(targets(offer.option)))
        if offer
        else match.engine.menu(match.turn.position).choices
    )


NOT_WON_BY_A_MOVE = {
    "noughts-and-crosses": "It is a draw.",
    "coins-in-a-row": "grundy wins.",
    "dots-and-boxes": "grundy wins.",
}


@pytest.mark.parametrize(("name", "ending"), NOT_WON_BY_A_MOVE.items())
def test_the_engine_gets_its_due_where_points_or_lines_decide(name, ending):
    start, draw = position_of(CATALOGUE[name].start), random.Random(name)
    engine = engine_for(start)
    for perfect in (True, False):
        match = Match(start, engine, you_start=False)
        while not match.ending():
            chance = match.turn.yours and not perfect
            match.play(draw.choice(steps(match)) if chance else match.advice())
        assert match.ending().endswith(ending if perfect else (ending, "grundy wins."))


@pytest.mark.slow(every=13)
@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("name", [name for name in CATALOGUE if name not in NOT_WON_BY_A_MOVE])
def test_the_engine_beats_random_and_perfect_opponents(name, misere, monkeypatch):
    start, draw = position_of(CATALOGUE[name].start), random.Random(name)
    engine, lost = engine_for(start, misere), solve(start, misere=misere, moves=0).outcome == "P"
    for perfect in (True, False):
        # The random games are played as if the position were too large for remoteness.
        monkeypatch.setattr(remoteness, "_MOST_STEPS", 20_000 * perfect)
        match = Match(start, engine, you_start=lost)
        while not match.ending():
            assert match.outcome() == "NP"[match.turn.yours]
            chance = match.turn.yours and not perfect
            match.play(draw.choice(steps(match)) if chance else match.advice())
        assert match.ending().endswith("grundy wins.")


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("text", ["nim 2 3 4", "kayles 8", "wythoff 3 5", "chocolate 3 7"])
def test_the_winner_hurries_and_the_loser_stalls(text, misere):
    @functools.cache
    def score(state):
        """100 less the moves to a win, or the moves to a loss less 100."""
        replies = [max(map(score, choices)) for _, choices in brute_moves(state)]
        reply = min(replies, default=-101 if misere else 101)
        return -reply + (1 if reply > 0 else -1)

    start = position_of(text)
    match = Match(start, engine_for(start, misere), True)
    while not match.ending():
        match.play(match.advice())
    length = sum(isinstance(step, Choice) for _, step in match.history)
    assert length == 100 - abs(score(tuple((p.game, p.coordinates) for p in start.parts)))


@pytest.mark.parametrize("name", CATALOGUE)
def test_each_move_can_be_typed_clicked_and_linked(name):
    start = position_of(CATALOGUE[name].start)
    match, (panel, *_) = Match(start, engine := engine_for(start), True), panels(start)
    choices = engine.menu(start).choices
    for choice in choices[:: len(choices) // 8 + 1]:
        assert read_move(engine, start, choice.words()).key() == choice.key()
        assert _step(match, spelt(choice)).results() == choice.results()
    if isinstance(start.parts[0].game, GraphGame | TokenGame):
        return
    keys = {shape.key for shape in panel.board.shapes}
    for choice in () if panel.board.verb else choices:
        ways = [set(way) for way in panel.board.clicks(choice.index, choice.option)]
        assert ways
        assert all(way and way <= keys for way in ways)


@pytest.mark.slow(every=4)
@pytest.mark.parametrize(
    "text",
    [
        "0.F6 7",
        "4!.[3] 6",
        "{3=,4?}.1 8",
        "subtract-a-square 6",
        "coins:2-3E,4FS,1C(2) 6",
        "acrostic:twins,ruler 3,2",
        "rugs 2,3",
    ],
)
def test_legality_without_listing_equals_the_list(text):
    start = position_of(text)
    engine, (at,), game = engine_for(start), start.parts[0].components(), start.parts[0].game
    legal = {game.option_key(choice.option) for choice in engine.menu(start).choices}
    cells = [*itertools.product(*(range(1, x + 2) for x in at))]
    for size in range(6):
        for named in itertools.combinations_with_replacement(cells, size):
            option = Split(named) if named or game.where else (0,)
            found = verified(engine, Choice(start, 0, at, option))
            assert bool(found) == (game.option_key(option) in legal), named


@pytest.mark.parametrize(
    ("text", "typed", "left"),
    [
        ("nim 3 4 5", " Take 2 from 3. ", "nim 1 4 5"),
        ("nim 3 4 5", "remove 5", "nim 3 4 0"),
        ("nim 3 4 5", "4 -> 1", "nim 3 1 5"),
        ("nim 3 3", "part 2: 1", "nim 3 2"),
        ("nim 10**30", "take 10**29", "nim 9*10**29"),
        ("kayles 10**9", "take 2 leaving 499999999 and 499999999", "kayles 499999999 499999999"),
        ("grundys-game 9", "split 9 into 2 and 7", "grundys-game 2 7"),
        ("wythoff 5 8", "(3, 6)", "wythoff 3 6"),
        ("wythoff 10**18 10**9", "take 10**8 from both", "wythoff 10**18-10**8 9*10**8"),
        ("twenty-one 4", "6", "twenty-one 6"),
        ("chocolate 4 8", "break 4x3", "chocolate 4 3"),
        ("ruler TTTTH", "flip 2..5", "ruler THHHT"),
        ("twins THH", "htH", "twins HTH"),
        ("turning-corners TT/TH", "1,1 1,2 2,1 2,2", "turning-corners HH/HT"),
    ],
)
def test_moves_as_people_type_them(text, typed, left):
    start = position_of(text)
    assert position_of(left) in read_move(engine_for(start), start, typed).results()


@pytest.mark.parametrize(
    ("text", "typed", "why"),
    [
        ("nim 3 4", "take 2", "fits 2 moves"),
        ("nim 3 4", "take 5", "more than the"),
        ("nim 3 4", "take 0", "passing"),
        ("nim 3 4", "take 1 from 7", "no such move from 7"),
        ("nim 3 4", "part 3 take 1", "no part 3"),
        ("nim 3 4", "<b>", "not a move here"),
        ("wythoff 10**18 10**18", "5 6", "no move from"),
        ("welter 1 4", "1 1", "breaks where"),
        ("twins THH", "turn 1", "must be a head"),
        ("twins THH", "turn 3", "may not be turned"),
    ],
)
def test_an_illegal_move_says_why(text, typed, why):
    start = position_of(text)
    with pytest.raises(InputError, match=why):
        read_move(engine_for(start), start, typed)


def test_a_far_position_with_rare_moves():
    game = rules("for k in range(n):\n    if k > 10**15:\n        yield k")
    assert Match(game(10**16), engine_for(game(1)), True).ending() is None
    assert Match(game(10**15), engine_for(game(1)), True).ending().endswith("grundy wins.")


@pytest.fixture
def typing(grundy, monkeypatch):
    def play(line, *answers):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{a}\r\n" for a in answers)))
        return grundy(f"play {line}")

    return play


def test_a_whole_game_in_the_terminal(typing):
    said = typing(
        "nim 1 2", "undo", "nonsense", "", "hint", "why", "b", "undo", "take 1 from 2", "a"
    )
    for words in ("  2  o o", "nothing to take back", "not a move", "nim-sum", "You win."):
        assert words in said.out
    assert said.code == 0


def test_who_starts_and_the_end_of_input(typing):
    assert typing("nim 2 --json", "pass").json["winner"] == "grundy"
    assert typing("nim 1 --second --misere --json").json["winner"] == "you"
    left = typing("chocolate 2 3 --second --json", "b")
    assert (left.code, left.json["winner"]) == (0, None)
    assert [move["player"] for move in left.json["moves"]] == ["grundy", "you"]


def test_a_game_of_text(typing):
    write_rules("word.py", "@game\ndef g(w: str):\n    yield from {w[1:], w[:-1]} if w else ()")
    assert "You: Move from 'abc' to 'bc'." in typing("word.py abc", "to bc").out
    assert "You have no move" in typing("nim 0").out
