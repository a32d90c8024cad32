"""The written solution of one position: who wins from it, and by which first move."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from grundy.documents.tree import (
    Block,
    Document,
    Line,
    Paragraph,
    Tabular,
    joined,
    line,
    say,
    styled,
)
from grundy.model.coins import CoinGame, Row
from grundy.model.convention import Play, play_of
from grundy.model.game import Game, Part, Piece
from grundy.model.move import Move
from grundy.model.options import Coordinates
from grundy.nimbers import nim_sum
from grundy.results.solution import Solution
from grundy.runtime.budget import Budget
from grundy.words import cut, series
from grundy.writeups import rules, tables
from grundy.writeups.maths import related, sign
from grundy.writeups.sources import (
    Finder,
    Grounds,
    best,
    by_computer,
    from_law,
    from_table,
    require_same,
)

_MOST_PIECES = 40  # Their values are printed.
_MOST_PILES = 4  # Of a sum that needs one law for all of them.
_A_ROW = 8


def document_of(result: Solution, find: Finder, budget: Budget) -> tuple[Document, bool]:
    """And whether a reader can check it."""
    parts = result.position.parts
    games = [*dict.fromkeys(part.game for part in parts)]
    play = play_of(games, result.misere)
    pieces = [
        (part.game, c) for part in parts if type(part) in (Part, Row) for c in part.components()
    ]
    usable = all(type(part) in (Part, Row) and not part.game.loopy for part in parts)
    sources: dict[tuple[Game, int], Grounds] = {}
    working: list[Block] = []
    if usable and result.status is None and 0 < len(pieces) <= _MOST_PIECES:
        coins = any(isinstance(game, CoinGame) for game in games)
        if play is Play.VALUES and (len(pieces) > 1 or coins):
            sources = _values(pieces, find, budget)
            working = [*_by_nim_sum(result, pieces, sources)] if sources else []
        elif not coins and len(games) == 1 and (source := _outcomes(pieces, play, find, budget)):
            sources, working = {(games[0], 0): source}, [*_by_outcome(result, pieces, source)]
    stated = [x for s in sources.values() for x in s.rules] or [
        x for g in games for x in rules.in_words(g, None, result.misere)
    ]
    title = series(rules.title_of(game.name, game) for game in games)
    if len(sources) > 1:
        reasons = [
            x
            for (game, _), s in sources.items()
            for x in (Paragraph((), f"{rules.title_of(game.name, game)}."), *s.rules, *s.blocks)
        ]
        stated = []
    else:
        reasons = [x for source in sources.values() for x in source.blocks]
    ending = working or [by_computer(result.method, result.status is None)]
    by_hand = bool(sources) and all(source.by_hand for source in sources.values())
    return Document(title, [*stated, *question(result), *reasons, *ending]), by_hand


def question(result: Solution) -> Iterator[Block]:
    start = styled("code", cut(str(result.position), 400))
    summed = " A move is made in one of the parts." * (len(result.position.parts) > 1)
    yield Paragraph(say(f"Who wins from {{}}?{summed}", start), "Question.")
    verdicts = {"N": "The first player wins.", "P": "The second player wins.", "D": "It is a draw."}
    moves = (*result.winning_moves, *result.drawing_moves)
    yield Paragraph(
        line(verdicts[result.outcome], *(f" {cut(move.text, 600)}" for move in moves[:1])),
        "Answer.",
    )


def _is_numeric(positions: Sequence[Coordinates]) -> bool:
    return all(type(x) is int for position in positions for x in position)


def _outcomes(pieces: Sequence[Piece], play: Play, find: Finder, budget: Budget) -> Grounds | None:
    (game, start), positions = pieces[0], [position for _, position in pieces]
    if len(pieces) > 1:
        fits = game.signature.bare and len(pieces) <= _MOST_PILES and _is_numeric(positions)
        return from_law(find, game, len(pieces), False, budget) if fits else None
    law = partial(from_law, find, game, _piles(game, start), False, budget)
    return best(
        *[law] * _is_numeric(positions), partial(from_table, game, play, positions, False, budget)
    )


def _piles(game: Game, position: Coordinates) -> int | None:
    return len(position) - len(game.signature.named) if game.signature.starred else None


def _values(
    pieces: Sequence[Piece], find: Finder, budget: Budget
) -> dict[tuple[Game, int], Grounds]:
    """For each game and number of coordinates. Nothing, unless all have one."""
    groups: dict[tuple[Game, int], list[Coordinates]] = {}
    for game, position in pieces:
        groups.setdefault((game, len(position)), []).append(position)
    sources = {}
    for (game, width), positions in groups.items():
        law = partial(from_law, find, game, _piles(game, positions[0]), True, budget)
        table = partial(from_table, game, Play.VALUES, positions, True, budget)
        if not (source := best(*[law] * _is_numeric(positions), table)):
            return {}
        sources[game, width] = source
    return sources


def _by_outcome(result: Solution, pieces: Sequence[Piece], source: Grounds) -> Iterator[Block]:
    def verdict(position: Coordinates) -> Line:
        working, lost = source.working(position), not source.label(position)
        return line(
            tables.spelt(position),
            f" is {'lost' if lost else 'won'} for the player to move",
            say(", as {}", working) if working else (),
        )

    start = tuple(x for _, position in pieces for x in position)
    require_same(not source.label(start), result.outcome == "P")
    by = "law" if source.law else "table"
    sentences = [say(f"By the {by}, {{}}.", verdict(start))]
    for move in result.winning_moves[:1]:
        left = [*(move.offer or move.to or ())]
        if len(pieces) > 1:
            left = [(*start[: move.part], *part, *start[move.part + 1 :]) for part in left]
        sentences.append(line(f"This move wins. {move.text}"))
        if len(pieces) > 1 and len(left) != 1 and not move.offer:
            continue
        labels = [*map(source.label, left)]
        if not any(labels):
            sentences += (
                say("The position {}.", verdict(position)) for position in dict.fromkeys(left)
            )
        elif len(left) == 2 and left[0] == left[1]:
            sentences.append(line("The two pieces are equal, so copying the opponent wins."))
        elif not source.law:
            sentences.append(say("The values of the pieces have the nim-sum {}.", _sum(labels)))
        else:  # A law of outcomes does not show why this one wins.
            sentences[-1] = line(f"The computer finds that this move wins. {move.text}")
    if result.outcome == "N" and not result.winning_moves and not result.more_moves:
        sentences.append(line("There is no move left to make."))
    yield Paragraph(joined(sentences, " "), "This position.")


def _sum(values: Sequence[int]) -> Line:
    return (
        related(joined(values, sign(" ⊕ ")), "=", nim_sum(values))
        if len(values) > 1
        else line(nim_sum(values))
    )


def _by_nim_sum(
    result: Solution, pieces: Sequence[Piece], sources: dict[tuple[Game, int], Grounds]
) -> Iterator[Block]:
    def value_of(game: Game, position: Coordinates) -> int:
        return sources[game, len(position)].label(position)

    values = [value_of(*piece) for piece in pieces]
    require_same(not nim_sum(values), result.outcome == "P")
    coins = " Each head is a part." * any(isinstance(game, CoinGame) for game, _ in pieces)
    theorem = (
        "The Sprague-Grundy theorem says that the nim-value of a sum is the nim-sum of the "
        "values of its parts: their sum in binary with no carries, written {}. The player to "
        f"move loses exactly when that is 0.{coins}"
    )
    yield Paragraph(say(theorem, sign("⊕")), "This position.")
    several = len({game for game, _ in pieces}) > 1
    heads = [line(f"{game.name} " * several, tables.spelt(position)) for game, position in pieces]
    width = _A_ROW // 2 if several else _A_ROW
    for start in range(0, len(pieces), width):
        yield Tabular.of(
            [["part", *heads[start : start + width]], ["nim-value", *values[start : start + width]]]
        )
    sentences = [
        say(
            f"The nim-sum is {{}}, so the first player {'wins' if nim_sum(values) else 'loses'}.",
            _sum(values),
        )
    ]
    for move in result.winning_moves[:1]:
        sentences += _to_zero(result, move, nim_sum(values), value_of)
    yield Paragraph(joined(sentences, " "))


def _to_zero(
    result: Solution, move: Move, total: int, value_of: Callable[[Game, Coordinates], int]
) -> Iterator[Line]:
    parts = result.position.parts
    game, after = parts[move.part].game, list[int]()
    old = value_of(game, (max(move.flip),) if move.flip else parts[move.part].coordinates)
    if old ^ total < old:
        yield say(
            "The highest bit of {} is also set in {}, and {} is smaller, so some move in that "
            "part reaches it.",
            total,
            old,
            _sum([old, total]),
        )
    yield line(move.text)
    for index, part in enumerate(parts):
        left = move.to or () if index == move.part else part.components()
        if any(len(position) != len(part.components()[0]) for position in left):
            return
        after += (value_of(part.game, position) for position in left)
    require_same(nim_sum(after), 0)
    yield say("The opponent then faces the nim-sum {}, and loses.", _sum(after))
