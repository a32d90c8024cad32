"""A match on the page. The server keeps nothing: each job replays the steps that it is sent."""

import functools
import itertools
import re
from collections.abc import Hashable
from typing import Any

from grundy.answers.moves import Choice
from grundy.drawings.layout import Panel, panels
from grundy.errors import InputError
from grundy.model.coins import Coined
from grundy.model.convention import Play, outcome_of, play_of
from grundy.model.game import Part, Position
from grundy.model.options import Coordinates, Gain, Offer, Option, Split, targets
from grundy.playing.engine import Engine
from grundy.playing.match import Match, Step, goal_of, rules_of
from grundy.playing.reading import read_kept, read_move, verified
from grundy.results.as_json import dumps
from grundy.web.boards import marked_panels, panels_data, places, ways, without_boards
from grundy.web.messages import for_the_page
from grundy.web.request import Request
from grundy.words import cut, digits, show

_NUMBERS = r"(?:-?\d{1,10000}(?:,-?\d{1,10000})*)?"
_STEP = re.compile(rf"(\d{{1,9}}):({_NUMBERS})(=|(?=[so]))((?:[so]?{_NUMBERS})*+)")
_MOST_VALUES, _MOST_NUMBERED = 600, 50_000


def spelt(step: Step) -> str:
    """0:7=5 is a move in part 0; 0:7s2s3 a split, 0:4o1o3 an offer, and k1 keeps its second.

    Where that would not do, as on a board, 0:n4 is the fifth move that the rules give.
    """
    if not isinstance(step, Choice):
        return f"k{step}"
    spelt_out = all(type(x) is int for at in (step.component, *targets(step.option)) for x in at)
    if not spelt_out or (isinstance(step.option, Gain) and step.option in _numbered(step.part)):
        return f"{step.index}:n{_numbered(step.part).index(step.option)}"
    mark = "o" if isinstance(step.option, Offer) else "s" if isinstance(step.option, Split) else "="
    at, *named = (",".join(map(digits, c)) for c in (step.component, *targets(step.option)))
    return f"{step.index}:{at}{mark}{mark.join(named)}"


@functools.lru_cache(64)
def _numbered(part: Part) -> list[Option]:
    options = itertools.islice(part.game.options(part.coordinates), _MOST_NUMBERED)
    return [part.game.admit_option(part.coordinates, option) for option in options]


def _coordinates(text: str) -> Coordinates:
    return tuple(map(int, filter(None, text.split(","))))


def _step(match: Match, word: str) -> Step:
    turn = match.turn
    if turn.offer:
        if word in map(spelt, range(len(targets(turn.offer.option)))):
            return int(word[1:])
    elif found := re.fullmatch(r"(\d{1,9}):n(\d{1,9})", word):
        index, number = map(int, found.groups())
        for part in turn.position.parts[index : index + 1]:
            for numbered in (
                () if isinstance(part, Coined) else _numbered(part)[number : number + 1]
            ):
                return Choice(turn.position, index, part.coordinates, numbered)
    elif (found := _STEP.fullmatch(word)) and int(found[1]) < len(turn.position.parts):
        named = tuple(map(_coordinates, filter(None, re.split("[so]", found[4]))))
        option = (Offer if "o" in found[4] else Split)(named)
        plain = found[3] and len(named) == 1
        choice = Choice(
            turn.position, int(found[1]), _coordinates(found[2]), named[0] if plain else option
        )
        if allowed := verified(match.engine, choice):
            return allowed
    raise InputError(f"The step {cut(word, 40)} does not fit this game. Start again.")


def _analysis(
    match: Match, shown: list[Panel], choices: list[Choice]
) -> tuple[dict[str, Any], list[Choice], list[dict[str, Any]]]:
    """Of the position; the moves, with some winning ones added; and of each of those."""
    position = match.turn.position
    with match.engine.answering(position, values=True) as (answer, oracles):
        listed = {choice.key() for choice in choices}
        winning = [*itertools.islice(answer.choices, 5 if answer.method else 50)]
        choices = [c for c in winning if c.key() not in listed] + choices
        keys, valued = {c.key() for c in winning}, oracles.play is Play.VALUES and not answer.method
        notes: list[dict[str, Any]] = [{"wins": choice.key() in keys} for choice in choices]
        badges = []
        for note, c in zip(notes, choices[:_MOST_VALUES] if valued else (), strict=False):
            left = answer.label ^ oracles.value(c.part.game, c.component)
            left ^= oracles.option_value(c.part.game, c.component, c.option)
            note |= {"value": show(left, 24), "wins": not left}
        for number, (indices, _, board) in enumerate(shown if valued else ()):
            known = places(board)
            for key, (index, component) in board.anchors.items() if board else ():
                part = position.parts[indices[index]]
                value = oracles.value(part.game, part.components()[component])
                badges.append({"panel": number, "shape": known[key], "value": show(value, 12)})
        total = show(answer.label, 40) if valued else None
        outcome = outcome_of(answer.label)
        verdict: dict[str, Any] = {"wins": outcome == "N", "draws": outcome == "D"}
        verdict |= {"score": None if answer.score is None else show(answer.score, 40)}
        return verdict | {"value": total, "badges": badges}, choices, notes


def _moves(match: Match, shown: list[Panel], analysed: bool) -> dict[str, Any]:
    menu = match.engine.menu(match.turn.position)
    analysis, choices, notes = None, menu.choices, [dict[str, Any]()] * len(menu.choices)
    if analysed:
        analysis, choices, notes = _analysis(match, shown, choices)
    known, first = [places(panel.board) for panel in shown], dict[Hashable, Choice]()
    moves = [
        {
            "step": spelt(c),
            "text": without_boards(c.words()),
            "repeat": first.setdefault(c.key(), c) is not c,
        }
        | ways(shown, known, c)
        | note
        for c, note in zip(choices, notes, strict=True)
    ]
    return {"moves": moves, "complete": menu.complete, "analysis": analysis}


def _offered(match: Match, offer: Choice, analysed: bool) -> list[dict[str, Any]]:
    pieces = zip(offer.part.after(offer.component, offer.option), offer.results(), strict=True)
    return [
        {
            "step": spelt(index),
            "text": match.turn.words(index),
            "panels": panels_data(Position(parts), [*panels(Position(parts))]),
            "wins": analysed and match.engine.outcome(result) == "N",
        }
        for index, (parts, result) in enumerate(pieces)
    ]


def play(request: Request) -> str:
    start = request.position()
    games = dict.fromkeys(part.game for part in start.parts)
    convention = play_of(games, request.options["misere"])
    start = start.played(request.options["first"], request.options["misere"])
    engine = Engine(convention, request.seconds, request.size)
    match = Match(start, engine, not request.get("second", bool))
    for word in request.text("steps").split():
        match.play(_step(match, word))
    if (typed := request.text("typed")) and match.turn.yours:
        offer = match.turn.offer
        match.play(
            read_kept(offer, typed) if offer else read_move(engine, match.turn.position, typed)
        )
    while request.get("reply", bool) and not match.turn.yours and not match.ending():
        match.play(match.advice())
    turn, ending, analysed = match.turn, match.ending(), bool(request.get("analysis", bool))
    shown, conventions = [*panels(turn.position)], {bool(game.misere) for game in games}
    fields: dict[str, Any] = {
        "name": " + ".join(game.name for game in games),
        "game": request.words[0],
        "position": request.words[1],
        "rules": [{"name": game.name, "text": rules_of(game, convention)} for game in games],
        "goal": goal_of(games, convention),
        "players": next(iter(games)).players,
        "standing": None if ending else match.standing(),
        "misere": convention is Play.MISERE,
        "misere_by_rules": conventions.pop() if len(conventions) == 1 else None,
        "log": [
            {"yours": t.yours, "step": spelt(s), "text": without_boards(t.words(s))}
            for t, s in match.history
        ],
        "yours": turn.yours,
        "ending": ending,
        "panels": marked_panels(match, shown),
    }
    if turn.yours and not ending:
        if turn.offer:
            fields["offered"] = _offered(match, turn.offer, analysed)
            rest = Position(
                tuple(p for i, p in enumerate(turn.position.parts) if i != turn.offer.index)
            )
            fields["others"] = panels_data(rest, [*panels(rest)])
        else:
            fields |= _moves(match, shown, analysed)
        asked = {"hint": match.hint, "why": match.why}.get(request.text("ask"))
        fields["said"] = asked and for_the_page(without_boards(asked()))
    return dumps(fields)
