"""A move as a person types it: in the game's own words, or by where it leads."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from grundy.answers.moves import Choice
from grundy.errors import InputError
from grundy.expr import tidy
from grundy.model import pictures
from grundy.model.boards import BoardGame, BoardPart
from grundy.model.coins import MAX_TURNED, Coined, Row
from grundy.model.game import Part, Position
from grundy.model.grids import Grid
from grundy.model.options import Coordinates, Offer, Option, Split, targets
from grundy.notation.boards import is_picture
from grundy.notation.numbers import integer
from grundy.playing.engine import Engine
from grundy.playing.legality import allowed
from grundy.words import cut, figure, series, show

Token = int | str
MAX_LENGTH = 100_000
_TOKEN = re.compile(
    r"(?P<number>(?<![\w*])-?\d+(?:_\d+)*(?:(?:e|\*\*|\*|[-+](?<=\d.)(?=\d))\d+)*|\d+)"
    r"|x(?=\s*\d)|(?P<word>[^\W\d]+|[^\w\s.,;:()\[\]'\"+\N{MULTIPLICATION SIGN}])"
)
_FILLERS = {"the", "a", "of", "and", "token", "tokens", "coin", "coins", "heap", "pile", "please"}
_SYNONYMS = {"remove": "take", "flip": "turn", "each": "both", "all": "both", "leave": "leaving"}
_MOST_SHOWN = 6


def _tokens(text: str) -> list[Token]:
    found: list[Token] = []
    for match in _TOKEN.finditer(re.sub(r"->|=>|\N{RIGHTWARDS ARROW}", " to ", text).lower()):
        if match["number"]:
            found.append(integer(match["number"]))
        elif (word := match["word"]) and word not in _FILLERS:
            found.append(_SYNONYMS.get(word, word))
    return found


def _numbers(tokens: Iterable[Token]) -> list[int]:
    return [token for token in tokens if isinstance(token, int)]


def _fit(typed: list[Token], words: list[Token]) -> int | None:
    """How many of a move's numbers are left unsaid. A typed number must be the move's next."""
    rest = iter(words)
    for token in typed:
        wanted = (t for t in rest if t == token or isinstance(t, int) & isinstance(token, int))
        if next(wanted, None) != token:
            return None
    return len(_numbers(words)) - len(_numbers(typed))


def _by_words(typed: list[Token], choices: list[Choice]) -> list[Choice]:
    fits = [(_fit(typed, _tokens(choice.plain_words())), choice) for choice in choices]
    exact = [choice for fit, choice in fits if fit == 0]
    return exact or [choice for fit, choice in fits if fit is not None]


def _after(typed: list[Token], *words: str) -> list[int] | None:
    """The numbers that follow the first of these words."""
    place = next((i for i, token in enumerate(typed) if token in words), None)
    if place is None:
        return None
    ends = (i for i in range(place + 1, len(typed)) if isinstance(typed[i], str))
    return _numbers(typed[place : next(ends, len(typed))])


def _leading_to(part: Part, numbers: list[int]) -> Iterator[Option]:
    at, width = part.coordinates, len(part.coordinates)
    if not width or len(numbers) % width:
        yield from [tuple(numbers)] * bool(part.game.signature.starred)
        return
    named = [tuple(numbers[i : i + width]) for i in range(0, len(numbers), width)]
    if part.game.offers and len(named) == 1:  # One piece names a break.
        other = tuple(x if x == after else x - after for x, after in zip(at, named[0], strict=True))
        yield Offer((named[0], other))
    yield named[0] if len(named) == 1 else (Offer if part.game.offers else Split)(tuple(named))


def _taking(part: Part, typed: list[Token], take: int) -> Iterator[Option]:
    at, source, left = part.coordinates, _after(typed, "from"), _after(typed, "leaving")
    if "both" in typed:
        yield tuple(x - take for x in at)
    elif left and len(at) == 1:
        yield from _leading_to(part, left) if sum(left) + take == at[0] else ()
    else:
        for i, x in enumerate(at):
            if not source or source == [x]:
                yield (*at[:i], x - take, *at[i + 1 :])


def _in_heaps(part: Part, typed: list[Token]) -> Iterator[Option]:
    """What the words could mean, allowed or not."""
    numbers, at = _numbers(typed), part.coordinates
    if isinstance(part, BoardPart) or not all(type(x) is int for x in at):
        return
    if "to" in typed and isinstance(typed[0], int):
        typed = ["from", *typed]
    if part.game.code and len(numbers) == len(typed):
        typed = ["take", numbers[0], "from", *numbers[1:]]
    if (take := _after(typed, "take")) and typed.count("from") < 2:
        yield from _taking(part, typed, take[0]) if len(take) == 1 else ()
    elif typed[:1] == ["break"] and len(numbers) == len(typed) - 1 and numbers != [*at]:
        yield from _leading_to(part, numbers)
    elif _after(typed, "from", "split", "break") in (None, [], [*at]):
        to = _after(typed, "to", "into", "leaving", "offer", "say")
        if to := to or (numbers if len(numbers) == len(typed) else None):
            yield from _leading_to(part, to)


def _turned(part: Coined, text: str, typed: list[Token]) -> list[Coordinates]:
    if is_picture(text):
        assert isinstance(part, Row | Grid)
        rows = pictures.grid_of(text, part.game.origin)
        drawn = part.game("/".join(rows)).parts[0].components()
        return sorted(set(drawn).symmetric_difference(part.components()))
    if "leaving" in typed:
        typed = typed[: typed.index("leaving")]
    spread: list[Token] = []
    for token in typed:
        if spread[-1:] == ["to"] and isinstance(token, int) and _numbers(spread[-2:]):
            spread.pop()
            spread += range(first := _numbers(spread)[-1] + 1, min(token, first + MAX_TURNED))
        spread.append(token)
    if isinstance(part, Row):
        return sorted(zip(_numbers(spread)))
    rows_, columns = _after(spread, "row", "rows"), _after(spread, "column", "columns")
    if rows_ and columns and len(rows_) * len(columns) <= MAX_TURNED:
        return sorted((row, column) for row in rows_ for column in columns)
    if len(numbers := _numbers(typed)) % 2:
        raise InputError("Give a row and a column for each coin, as in: turn 1,1 1,3.")
    return sorted(zip(numbers[::2], numbers[1::2], strict=True))


def _intents(position: Position, index: int, text: str, typed: list[Token]) -> list[Choice]:
    part = position.parts[index]
    if not isinstance(part, Coined):
        return [Choice(position, index, part.coordinates, o) for o in _in_heaps(part, typed)]
    if "take" in typed or not (flip := _turned(part, text, typed)):
        return []
    return [Choice(position, index, flip[-1], Split(tuple(flip[:-1])))]


def _objection(choice: Choice) -> str:
    game, at, named = choice.part.game, choice.component, targets(choice.option)
    rules = re.sub(r" (Whoever|The code is) .*", "", game.in_words())
    if isinstance(choice.part, Coined):
        if len({at, *named}) <= len(named):
            return "A coin is named twice."
        if at not in choice.part.components():
            return f"The last coin that turns must be a head, and {game.show(at)} is not."
        return f"Those coins may not be turned together. {rules}"
    for target in named:
        short = [x for x, new in zip(at, target, strict=False) if type(new) is int and new < 0]
        if short and not game.signed:
            return f"That would take more than the {show(short[0])} that are there."
        if fault := game.fault(target):
            return f"{game.show(target)} is not a position: {fault}."
    if named == (at,):
        return "That changes nothing, and passing is not a move."
    return f"There is no move from {game.show(at)} to {game.show_option(choice.option)}. {rules}"


def verified(engine: Engine, choice: Choice) -> Choice | None:
    if choice.component not in choice.part.components():
        return None
    with engine.budget() as budget:
        option = allowed(choice.part.game, choice.component, choice.option, budget)
    return (
        None if option is None else Choice(choice.position, choice.index, choice.component, option)
    )


def distinct(choices: Iterable[Choice]) -> list[Choice]:
    """One of each set of moves that leave the same position."""
    kept: dict[Any, Choice] = {}
    for choice in choices:
        kept.setdefault(choice.key(), choice)
    return list(kept.values())


def _several(found: list[Choice]) -> InputError:
    shown = "".join(f"\n  {choice.words()}" for choice in found[:_MOST_SHOWN])
    more = "\n  ..." * (len(found) > _MOST_SHOWN)
    return InputError(f"That fits {figure(len(found))} moves. Say more of one:{shown}{more}")


def _on_boards(position: Position, indices: list[int], text: str) -> Choice:
    found, errors = [], []
    for index in indices:
        part = position.parts[index]
        assert isinstance(part, BoardPart)
        try:
            after = part.game.typed(part.coordinates[0], text)
            found.append(Choice(position, index, part.coordinates, (after,)))
        except InputError as error:
            errors.append(error)
    if len(found := distinct(found)) > 1:
        raise _several(found)
    if not found:
        raise min(errors, key=lambda error: "as in" in str(error))
    return found[0]


def read_move(engine: Engine, position: Position, text: str) -> Choice:
    """Raises `InputError`, which says why, unless the text names just one move."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"A move has at most {MAX_LENGTH:,} characters.")
    text, indices = tidy(text), range(len(position.parts))
    if named := re.match(
        r"(?i)(?:[io]n )?(?:part|board) ?(\d{1,9})\b(?:, [^ ]+\(.*\):)?[\s:,]*", text
    ):
        if not 1 <= (number := int(named[1])) <= len(indices):
            raise InputError(f"There is no part {number}; the last is part {len(indices)}.")
        text, indices = text[named.end() :], range(number - 1, number)
    boards = [i for i in indices if isinstance(position.parts[i].game, BoardGame)]
    try:
        if boards:
            return _on_boards(position, boards, text)
    except InputError:
        if len(boards) == len(indices):
            raise
    typed = _tokens(re.sub(r"(?<=\d)\.\.(?=\d)", " to ", text))
    menu = engine.menu(position)
    listed = [
        c for c in menu.choices if c.index in indices and not isinstance(c.part, Coined | BoardPart)
    ]
    found = _by_words(typed, listed) if typed else []
    bare = len(_numbers(typed)) == len(typed)
    meant = [c for i in indices for c in _intents(position, i, text, typed)] if typed else []
    legal = [*filter(None, (verified(engine, choice) for choice in meant))]
    # Bare numbers are a position, except for one heap whose moves have words: "take 3".
    if legal and (bare or not menu.complete or len(distinct(found)) != 1):
        found = legal
    elif bare:
        found = [c for c in found if c.part.game.describe and len(c.component) != len(typed) > 0]
    if len(found := distinct(found)) == 1:
        return found[0]
    if found:
        raise _several(found)
    if meant:
        raise InputError(min(map(_objection, meant), key=lambda why: "no move" not in why).strip())
    if source := _after(typed, "from"):
        raise InputError(f"There is no such move from {series(map(show, source))}.")
    example = f" A move reads like: {menu.choices[0].words()}" if menu.choices else ""
    raise InputError(f"`{cut(text, 60)}` is not a move here.{example}")


def read_kept(offer: Choice, text: str) -> int:
    """Which of the positions on offer the text names."""
    game, named = offer.part.game, targets(offer.option)
    typed = [t for t in _tokens(text[:MAX_LENGTH]) if t not in ("keep", *_tokens(game.name))]
    for index, target in enumerate(named):
        if typed == _tokens(game.show(target)):
            return index
    raise InputError(f"Keep one of these first: {series(map(game.show, named), 'or')}.")
