"""The reason for a solution, as a student would write it out."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

from grundy.answers.moves import all_choices, distinct, winning_choices
from grundy.engines.oracle import Oracle
from grundy.engines.oracles import Oracles
from grundy.model.coins import Coined, CoinGame
from grundy.model.convention import Play
from grundy.model.game import Game, Position
from grundy.model.grids import GridGame
from grundy.model.options import Coordinates, Offer
from grundy.nimbers import nim_sum
from grundy.results.columns import aligned
from grundy.words import cut, elided, figure, plural, runs, show

_MOST_ROWS = 12  # Fits a screen beside the rest.
_MOST_COINS = 200  # A farther head may have more moves than can be listed.
_MOST_BITS = 20  # Fits a line.
_MOST_OPTIONS, _MOST_SEARCHED = 20_000, 50  # Each is a look-up; or on a board, a search.


@dataclass(frozen=True)
class _Term:
    """One component of a sum."""

    name: str
    index: int
    game: Game
    coordinates: Coordinates
    value: int
    oracle: Oracle


def explain_solution(oracles: Oracles, position: Position, label: int) -> str:
    if oracles.play is not Play.VALUES:
        return "\n".join(_by_outcomes(oracles, position, label))
    terms = []
    for index, part in enumerate(position.parts):
        for component in part.components():
            name = (
                f"the head at {part.game.show(component)}"
                if isinstance(part, Coined)
                else str(part)
            )
            value = oracles.value(part.game, component)
            oracle = oracles.of(part.game, len(component))
            terms.append(_Term(cut(name, 60), index, part.game, component, value, oracle))
    if not terms:
        return "There is no head, and so no move."
    if len(terms) == 1:
        return "\n".join(_by_mex(oracles, position, terms[0]))
    return "\n".join(_by_nim_sum(oracles, position, terms, label))


def _runs(values: set[int]) -> str:
    """0..4, 6, 7"""
    pieces = []
    for group in runs(values):
        run = [*map(show, group)]
        pieces += [f"{run[0]}..{run[-1]}"] if len(run) > 3 else run
    return elided(pieces, _MOST_ROWS)


def _is_board(term: _Term) -> bool:
    game, numbers = term.game, all(type(x) is int for x in term.coordinates)
    return bool(
        term.oracle.kind != "definition" and (game.canonical or game.components or not numbers)
    )


def _options(oracles: Oracles, position: Position, term: _Term) -> list[tuple[str, int]] | None:
    """Each option with its value, unless a closed form spared us from listing so many."""
    coins = isinstance(term.game, CoinGame | GridGame)
    most, kind = _MOST_COINS if coins else _MOST_OPTIONS, term.oracle.kind
    if _is_board(term):  # Each value takes a search.
        more = next(
            itertools.islice(term.game.options(term.coordinates), _MOST_SEARCHED, None), None
        )
        if more is not None:
            return None
    elif kind == "law" or (
        (kind == "engine" or (coins and kind == "formula")) and math.prod(term.coordinates) > most
    ):
        return None
    options = term.game.options(term.coordinates)
    choices = distinct(oracles, position, term.index, term.coordinates, options)
    listed = list(itertools.islice(choices, None if kind == "definition" else _MOST_OPTIONS + 1))
    if kind != "definition" and len(listed) > _MOST_OPTIONS:
        return None
    return [
        (term.game.show_option(c.option), oracles.option_value(term.game, c.component, c.option))
        for c in listed
    ]


def _mex(term: _Term, options: list[tuple[str, int]] | None) -> str:
    if options is None:
        return f"{show(term.value, 40)}, by {term.oracle.source()}"
    return f"mex{{{_runs({value for _, value in options})}}} = {term.value}"


def _shortened(rows: list[list[str]], marked: int, noun: str) -> Iterator[str]:
    """The first rows, and the marked one wherever it is."""
    places = list(range(min(len(rows), _MOST_ROWS)))
    if marked >= _MOST_ROWS:
        places[-1] = marked
    yield from (f"  {line}" for line in aligned([rows[i] for i in places], "<" * len(rows[0])))
    if len(rows) > len(places):
        yield f"  ... and {plural(len(rows) - len(places), f'more {noun}')}"


def _by_mex(oracles: Oracles, position: Position, term: _Term) -> Iterator[str]:
    options = _options(oracles, position, term)
    if options == []:
        yield f"There is no move from {term.name}, so its value is mex{{}} = 0."
        return
    if options:
        yield f"The options of {term.name}, and their values:"
        rows = [[cut(text, 60), f"value {value}"] for text, value in options]
        zero = next((i for i, (_, value) in enumerate(options) if not value), 0)
        yield from _shortened(rows, zero, "option")
        yield f"The least value that is missing is {_mex(term, options)}."
    else:
        yield f"The value of {term.name} is {_mex(term, options)}."
    if term.value:
        yield "That is not 0, so some option has value 0, and moving there wins."
    else:
        yield "No option has value 0, so every move leaves the opponent a win."


def _by_nim_sum(
    oracles: Oracles, position: Position, terms: list[_Term], total: int
) -> Iterator[str]:
    choice = next(
        (
            choice
            for choice in winning_choices(oracles, position, total)
            if (value := oracles.value(choice.part.game, choice.component)) ^ total < value
        ),
        None,
    )
    spot = choice and (choice.index, choice.component)
    played = next((t for t in terms if (t.index, t.coordinates) == spot), None)
    shown = terms[:_MOST_ROWS]
    if played and played not in shown:
        shown[-1] = played
    yield "The value of each part is the mex of its options' values, the least that is missing:"
    rows = [[term.name, _mex(term, _options(oracles, position, term))] for term in shown]
    yield from (f"  {line}" for line in aligned(rows, "<<"))
    if len(terms) > len(shown):
        yield f"  ... and {plural(len(terms) - len(shown), 'more part')}"
    yield ""
    yield "The value of the sum is their nim-sum, which adds in binary with no carries:"
    yield from _binary(shown, terms, total)
    yield ""
    if not (choice and played):
        yield "Every column has an even number of ones, and any move makes some column odd."
        return
    bit, goal = show(1 << (total.bit_length() - 1), 40), show(played.value ^ total, 40)
    yield f"The highest odd column is the bit worth {bit}, and {played.name} has a 1 there."
    yield (
        f"So it can go down to the value {show(played.value, 40)} xor {show(total, 40)} = {goal}, "
        "which makes every column even:"
    )
    yield f"  {choice.move()}"


def _binary(shown: list[_Term], terms: list[_Term], total: int) -> Iterator[str]:
    named = [(term.name, term.value) for term in shown]
    if others := len(terms) - len(shown):
        rest = total ^ nim_sum(term.value for term in shown)
        named.append((f"the other {figure(others)}", rest))
    width = max(1, *(value.bit_length() for _, value in named))
    # Of long numbers, show the columns from just above the one that decides.
    top = min(width, max(total.bit_length() + 2, _MOST_BITS))
    places = range(top - 1, max(top - _MOST_BITS, 0) - 1, -1)

    def row(name: str, value: int) -> list[str]:
        bits = " ".join(str(value >> place & 1) for place in places)
        return [name, show(value, 24), "... " * (top < width) + bits + " ..." * (places[-1] > 0)]

    *body, last = aligned([row(*pair) for pair in (*named, ("nim-sum", total))], "<><")
    yield from (f"  {line}" for line in (*body, "-" * len(last), last))
    if total:
        behind = 2 * (total.bit_length() - 1 - places[-1]) + len(" ...") * (places[-1] > 0)
        yield "^".rjust(len(last) + 2 - behind)


def _by_outcomes(oracles: Oracles, position: Position, label: int) -> Iterator[str]:
    misere = oracles.play is Play.MISERE
    moves = [(choice, choice.winning_reply(oracles)) for choice in all_choices(oracles, position)]
    if not moves:
        yield f"There is no move, and whoever cannot move {'wins' if misere else 'loses'}."
        return
    cause = "Under misère play" if misere else "With offers"
    yield f"{cause} there are no nim-values, so each move is followed to the end:"
    first_win = next((i for i, (_, reply) in enumerate(moves) if reply is None), 0)
    rows = [["", ""]] * len(moves)
    for i in {*range(min(len(moves), _MOST_ROWS)), first_win}:
        choice, reply = moves[i]
        verdict = "the opponent loses" if reply is None else "the opponent wins"
        if isinstance(choice.option, Offer) and reply is None:
            verdict += ", whichever they keep"
        elif isinstance(choice.option, Offer) and reply is not None:
            kept = choice.part.game.show(choice.option.positions[reply])
            verdict += f" by keeping {cut(kept, 60)}"
        rows[i] = [cut(choice.move().text, 100), verdict]
    yield from _shortened(rows, first_win, "move")
    if label:
        yield "Some move leaves the opponent a loss, so the player to move wins."
    else:
        yield "Every move leaves the opponent a win, so the player to move loses."
