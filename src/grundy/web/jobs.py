"""The questions that the page can ask. Each gives JSON."""

import math
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from grundy.api.prove import prove
from grundy.api.solve import solve
from grundy.api.table import table
from grundy.drawings.layout import panels
from grundy.errors import InputError
from grundy.model.convention import Play, play_of
from grundy.notation.catalogue import CATALOGUE
from grundy.notation.numbers import parse_ranges
from grundy.notation.positions import parse_position
from grundy.results import as_json
from grundy.web.playing import board_data, play, rules_in_words
from grundy.web.request import Request

MOST_CELLS = 1_000_000
_EXAMPLES = {
    "take_1_or_4": "Take 1 or 4",
    "wythoff": "Wythoff's game",
    "the_chocolate_bar": "The chocolate bar",
    "dominoes_on_a_strip": "Dominoes on a strip",
    "two_boxes": "Two boxes",
    "nim_with_any_number_of_piles": "Nim with any number of piles",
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


def _read(request: Request) -> str:
    game = request.game
    signature, piles = game.signature, request.get("piles", int) or 3
    if not 0 < piles < 9:
        raise InputError("The page draws from 1 to 8 piles.")
    play_ = play_of([game], request.options["misere"])
    return as_json.dumps(
        {
            "name": game.name,
            "rules": rules_in_words(game),
            "names": signature.names(len(signature.named) + piles * bool(signature.starred)),
            "starred": bool(signature.starred),
            "signed": bool(game.signed),
            "misere": play_ is Play.MISERE,
            "misere_by_rules": bool(game.misere),
            "values": play_ is Play.VALUES,
        }
    )


def _with_text(result: object, fields: str) -> str:
    return f'{fields[:-1]}, "text": {as_json.dumps(str(result))}}}'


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


def _prove(request: Request) -> str:
    more: dict[str, Any] = {"piles": request.get("piles", int), **request.options}
    values = bool(request.get("values", bool))
    result = prove(request.game, request.text("claim") or None, values=values, **more)
    # The page lists the strategy and the conditions itself.
    law = replace(result, _outline="", strategy=(), _listed=True)
    return _with_text(law, as_json.dumps(as_json.verdict_fields(result)))


JOBS: dict[str, Callable[[Request], str]] = {
    "games": _games,
    "read": _read,
    "solve": _solve,
    "table": _table,
    "prove": _prove,
    "play": play,
}
