"""Every built-in game with every command, in both conventions: it works, or says why it cannot."""

import io
from unittest import mock

import pytest

from grundy.cli.arguments import GRAMMAR
from grundy.model.boards import BoardGame, SquaresGame
from grundy.model.coins import CoinGame
from grundy.model.grids import GridGame
from grundy.notation.catalogue import CATALOGUE
from grundy.notation.names import GameFinder
from grundy.playing import remoteness

WITH_NO_GAME = {"check", "serve", "nimber", "completion"}
SMALLER = {
    "three-checkers": "2 3",
    "cram": "2 3",
    "placement": "2 3",
    "chomp": "2 3",
    "noughts-and-crosses": "XO./.X./O..",
    "domineering": "255",
    "dots-and-boxes": "63",
    "staircase-nim": "1 2 1",
}


def lines(name):
    """For each command: its words, and the reason for which it is to be refused, if any."""
    word, start = CATALOGUE[name].start.split(" ", 1)
    game = GameFinder().find(word)
    start = "HT/TH" if isinstance(game, GridGame) else SMALLER.get(name, start)
    start = "THHTH" if isinstance(game, CoinGame) else start
    board, signature = isinstance(game, BoardGame), game.signature
    width = 2 if isinstance(game, SquaresGame) or signature.starred else len(signature.named)
    no_box = (signature.words or (board and not isinstance(game, SquaresGame))) and "range"
    no_law = (board and "is played on a board") or (signature.words and "takes text")
    partial = game.turns and "needs an impartial game"
    no_sums = partial or (game.offers and "makes offers") or (game.loopy and "cycle")
    no_heap = (board or not signature.bare or isinstance(game, CoinGame)) and "Give positions"
    piles = " --piles 2" * bool(signature.starred)
    return {
        "games": (word, None),
        "solve": (f"{word} {start} --explain", None),
        "play": (f"{word} {start} --second", None),
        "table": (word + " 1..3" * width, no_box),
        "count": (word + " 1..3" * width, no_box),
        "period": (f"{word} --to 8", partial or no_law or (not signature.bare and "one heap")),
        "prove": (f"{word}{piles} --claim False --time-limit 0.3", no_law),
        "quotient": (
            word + " --to 4" * (not game.root),
            not game.root and (((game.offers or partial) and no_sums) or no_heap),
        ),
        "quotient ": (f"{word} {start}", no_sums),
    }


@pytest.mark.slow(every=5)
@pytest.mark.parametrize("name", CATALOGUE)
def test_each_command_works_or_says_why_not(name, grundy, monkeypatch):
    monkeypatch.setattr(remoteness, "_MOST_STEPS", 500)
    table, scored = lines(name), GameFinder().find(CATALOGUE[name].start.split()[0]).scored
    assert {*map(str.strip, table), "survey", *WITH_NO_GAME} == {*GRAMMAR}
    for command, (words, refusal) in table.items():
        options = GRAMMAR[command.strip()][3].split()
        for convention in [flag for flag in ("--normal", "--misere") if flag in options] or [""]:
            with mock.patch("sys.stdin", io.StringIO("hint\n")):
                result = grundy(line := f"{command} {words} {convention} --json")
            if scored and convention == "--misere" and not refusal:
                assert (result.code, "played for points" in result.err) == (2, True), line
            elif refusal:  # Whether a loopy game has a cycle shows only in the course of the work.
                assert (result.code, refusal in result.err) == (2 + (refusal == "cycle"), True), (
                    line,
                    result.err,
                )
            else:
                codes = {"period": (0, 3), "prove": (0, 1, 3)}.get(command, (0,))
                assert (result.code in codes, bool(result.json)) == (True, True), (line, result.err)


@pytest.mark.slow(every=3)
@pytest.mark.parametrize("words", ["period --normal", "period --misere", "quotient"])
def test_a_survey_takes_every_game(words, grundy):
    names = " ".join(entry.start.split()[0] for entry in CATALOGUE.values())
    found = grundy(f"survey {words} {names} --to 6 --out out.jsonl --jobs 1 --json").json
    refused = sum(bool(lines(name)[words.split()[0]][1]) for name in CATALOGUE)
    assert (found["total"], "crashed" in found["statuses"]) == (len(CATALOGUE), False)
    assert found["statuses"]["error"] == refused + (words == "quotient")  # Notakto has no heaps.
