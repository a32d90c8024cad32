"""The questions that the page can ask. Each gives JSON."""

import itertools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from grundy.api.batch import Batch
from grundy.api.solve import Asked, solve
from grundy.api.table import table
from grundy.drawings.layout import panels
from grundy.errors import GrundyError, InputError
from grundy.model.boards import BoardGame
from grundy.model.convention import Play, play_of
from grundy.model.game import Game
from grundy.model.grids import GridGame
from grundy.notation.catalogue import CATALOGUE
from grundy.notation.numbers import parse_ranges
from grundy.notation.positions import parse_position
from grundy.plan import Planner
from grundy.playing.match import goal_of, rules_of
from grundy.results import as_json
from grundy.runtime.budget import Budget
from grundy.web.boards import board_data
from grundy.web.messages import for_the_page
from grundy.web.playing import play
from grundy.web.request import Request
from grundy.web.solutions import proved, written

MOST_CELLS, _MOST_WORDS = 1_000_000, 20_000
_EXAMPLES = {
    "take_1_or_4": "Take 1 or 4",
    "wythoff": "Wythoff's game",
    "the_chocolate_bar": "The chocolate bar",
    "dominoes_on_a_strip": "Dominoes on a strip",
    "two_boxes": "Two boxes",
    "nim_with_any_number_of_piles": "Nim with any number of piles",
    "bowling_pins": "Bowling pins, as a word",
    "unequal_players": "Unequal players",
    "stones_for_points": "Stones for points",
}
"""The files in `examples/`, with their titles, in the order of the menu."""


def _games(request: Request) -> str:
    games = []
    for entry in CATALOGUE.values():
        name, *words = entry.start.split()
        board = next(panels(parse_position(name, words))).board
        about = {"name": entry.name, "rules": entry.rules, "group": entry.group, "game": name}
        games.append(about | {"position": " ".join(words), "board": board and board_data(board)})
    files = {
        title: Path(__file__).parent / "examples" / f"{name}.txt"
        for name, title in _EXAMPLES.items()
    }
    examples = [{"name": title, "rules": path.read_text("utf-8")} for title, path in files.items()]
    return as_json.dumps({"games": games, "examples": examples})


def _map_of(game: Game) -> str | None:
    """What the cells of its heat map are, if it has one."""
    if game.signature.words or isinstance(game, BoardGame | GridGame):
        return "words" if game.alphabet and game.signature.bare else None
    return "numbers"


def _read(request: Request) -> str:
    game = request.game.played(request.options["first"], request.options["misere"])
    signature, piles = game.signature, request.get("piles", int) or 3
    if not 0 < piles < 9:
        raise InputError("The page draws from 1 to 8 piles.")
    play_ = play_of([game], request.options["misere"])
    return as_json.dumps(
        {
            "name": game.name,
            "signature": str(signature),
            "rules": " ".join([rules_of(game, play_), goal_of([request.game], play_)]),
            "names": signature.names(len(signature.named) + piles * bool(signature.starred)),
            "starred": signature.starred,
            "signed": bool(game.signed),
            "map": _map_of(game),
            "alphabet": game.alphabet,
            "players": game.players,
            "player": game.player,
            "misere": play_ is Play.MISERE,
            "misere_by_rules": bool(request.game.misere),
            "values": {Play.VALUES: "nim-value", Play.SCORES: "score"}.get(play_),
        }
    )


def _with_text(result: object, fields: str) -> str:
    return f'{fields[:-1]}, "text": {as_json.dumps(for_the_page(str(result)))}}}'


def _solve(request: Request) -> str:
    explain = bool(request.get("explain", bool))
    result = solve(request.position(), explain=explain, moves=4, **request.options)
    return _with_text(result, as_json.solution_json(result))


def _table(request: Request) -> str:
    ranges = parse_ranges(request.text("ranges").split())
    if math.prod(span.stop - span.start for span in ranges) > MOST_CELLS:
        raise InputError(f"The page draws at most {MOST_CELLS:,} positions at once.")
    result = table(request.game, *ranges, **request.options)
    return "".join(as_json.table_json(result, result._marks, False))


def _words(request: Request) -> str:
    """As a table, for all the words of one length in the order of the alphabet."""
    options, length = request.options, request.get("length", int) or 1
    game = request.game.played(options["first"], options["misere"])
    if _map_of(game) != "words" or not game.alphabet:
        raise InputError(f"{game!r} is not a game on the words of an alphabet.")
    if not 0 < length < 99 or len(game.alphabet) ** length > _MOST_WORDS:
        raise InputError(f"The page draws at most {_MOST_WORDS:,} words at once.")
    words = map("".join, itertools.product(game.alphabet, repeat=length))
    starts = dict(enumerate(words))
    results: dict[int, Any] = {}
    with Budget(request.seconds, request.size) as budget:
        planner = Planner(play_of([game], options["misere"]), budget)
        valid = {key: game(word) for key, word in starts.items() if not game.fault((word,))}
        Batch(game, Asked(0, False, False, False), planner).solve(valid, results)
    for result in results.values():
        if isinstance(result, GrundyError):
            raise result
    fields = {
        "outcomes": "outcome",
        "scores" if game.scored else "values": "score" if game.scored else "value",
    }
    return as_json.dumps(
        {
            name: [getattr(results.get(key), own, None) for key in starts]
            for name, own in fields.items()
        }
    )


JOBS: dict[str, Callable[[Request], str]] = {
    "games": _games,
    "read": _read,
    "solve": _solve,
    "table": _table,
    "words": _words,
    "prove": proved,
    "write": written,
    "play": play,
}
