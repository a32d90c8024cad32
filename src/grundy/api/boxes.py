"""Checking the ranges and expressions of a question about many starts."""

import math
import operator
from collections.abc import Sequence

from grundy.engines.box import MAX_RANGES, Box, BoxExpression
from grundy.errors import InputError
from grundy.expr import Expression
from grundy.model.boards import BoardGame, Rectangles, SquaresGame, require_squares
from grundy.model.game import Game
from grundy.model.signature import letters
from grundy.model.tokens import TokenGame
from grundy.words import figure, plural, show


def make_box(
    game: Game,
    spans: Sequence[range | int],
    piles: int | None,
    where: str | None,
    summand: str | None = None,
    everywhere: bool = False,
    most: int = MAX_RANGES,
) -> tuple[Box, tuple[str, ...]]:
    """The box that was asked for, and the names of its coordinates.

    With `everywhere` there are no ranges, and the caller lists the starts.
    """
    if not isinstance(game, Game):
        raise InputError(f"Give a game and then its ranges, not {show(game)}.")
    if isinstance(game, SquaresGame):
        game = game.rectangles
    elif isinstance(game, BoardGame) and not game.loopy:
        raise InputError(
            f"{game.name} is played on {game.played_on}, and ranges hold numbers. Use solve."
        )
    signature = game.signature
    if signature.words:
        raise InputError(f"{game!r} takes text, and ranges hold whole numbers. Use solve.")
    if piles is not None:
        spans = _for_piles(game, spans, piles, most)
    named = signature.named[len(signature.named) - len(signature.defaults) :]
    for name, default in zip(named, signature.defaults, strict=True):
        if not hasattr(default, "__index__"):
            raise InputError(
                f"{name} is a coordinate of {game!r}, and its default {show(default, 40)} is no "
                f"whole number, so only solve and play take this game. If no move changes {name}, "
                f"put `*,` before it among the parameters, and leave it out of each move."
            )
    if 0 < (missing := len(signature.named) - len(spans)) <= len(signature.defaults) and spans:
        spans = [*spans, *signature.defaults[-missing:]]
    summed = signature.bare and len(spans) > 1
    if not spans and signature.starred:
        raise InputError(f"{game!r} takes a range for each pile.")
    if not (summed or everywhere):
        game.require_count(len(spans), "range")
    if len(spans) > most + len(signature.named) * (most > MAX_RANGES):
        raise InputError(f"A box has at most {figure(most)} ranges, not {len(spans)}.")
    names = letters(len(spans)) if summed else signature.names(len(spans))
    starred = (signature.starred, len(signature.named)) if signature.starred else None

    def term(text: str) -> BoxExpression:
        if not isinstance(text, str):
            raise InputError(f'An expression is text, such as "a < b", not {show(text)}.')
        expression = Expression(text)
        expression.require_names([*names, *(starred or ())[:1]])
        return BoxExpression(expression, names, 0, starred)

    if isinstance(game, TokenGame) and spans and not game.numbered:
        raise InputError(f"The vertices of {game.name} are not numbers, so no range holds them.")
    if isinstance(game, Rectangles):
        require_squares(math.prod(max(_range(game, span)[-1], 0) for span in spans))
    return Box(
        (game,) * (len(spans) if summed else 1),
        tuple(_range(game, span) for span in spans),
        () if where is None else (term(where),),
        None if summand is None else term(summand),
    ), names


def _for_piles(
    game: Game, spans: Sequence[range | int], piles: int, most: int
) -> Sequence[range | int]:
    if not (game.signature.starred or game.signature.bare):
        raise InputError(f"{game!r} has a fixed number of coordinates, so piles do not apply.")
    if type(piles) is not int or not 1 <= piles <= most:
        raise InputError(f"The number of piles is from 1 to {figure(most)}, not {show(piles)}.")
    fixed = len(game.signature.named) if game.signature.starred else 0
    if len(spans) not in (fixed + 1, fixed + piles):
        raise InputError(f"For {plural(piles, 'pile')}, give one range for all, or one for each.")
    return [*spans, *[spans[-1]] * (fixed + piles - len(spans))]


def _range(game: Game, span: range | int) -> range:
    if not isinstance(span, range):
        try:
            span = range(number := operator.index(span), number + 1)
        except TypeError:
            raise InputError(f"Give a range or a whole number, not {show(span)}.") from None
    if span.step != 1 or not span:
        raise InputError(f"{span} must have a step of 1 and not be empty. Filter with `where`.")
    if span.stop <= 0 and not game.signed:
        raise InputError(f"The coordinates of {game!r} are not negative, as {show(span[-1])} is.")
    return span
