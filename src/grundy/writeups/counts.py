"""The written solution of a count: worked out from the law, or from a printed table."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from grundy.documents.tree import (
    Block,
    Document,
    Line,
    Paragraph,
    Said,
    Tabular,
    joined,
    line,
    listed,
    say,
    styled,
)
from grundy.engines.box import Box
from grundy.model.boards import Rectangles
from grundy.model.coins import CoinGame
from grundy.model.convention import Play, play_of
from grundy.results.count import Count
from grundy.runtime.budget import Budget
from grundy.writeups import rules, tables
from grundy.writeups.enumeration import cold_starts
from grundy.writeups.maths import MINUS, name, related, sign
from grundy.writeups.sources import (
    Finder,
    Grounds,
    best,
    by_computer,
    from_law,
    from_table,
    require_same,
)

_MOST_COPIES, _MOST_VALUES = 8, 16  # The table of their nim-sums is printed.
_MOST_LISTED, _MOST_TRIED = 60, 20_000


@dataclass(frozen=True)
class Counted:
    """What was asked."""

    box: Box
    names: tuple[str, ...]
    copies: int


def document_of(
    result: Count, asked: Counted, find: Finder, budget: Budget
) -> tuple[Document, bool]:
    """And whether a reader can check it."""
    box, game = asked.box, asked.box.games[0]
    play, source = play_of([game], result.misere), None
    usable = (
        box.ranges and result.status is None and not game.loopy and not isinstance(game, Rectangles)
    )
    if (
        usable
        and (asked.copies == 1 or play is Play.VALUES)
        and not (isinstance(game, CoinGame) and result.misere)
    ):
        fixed = len(game.signature.named) if game.signature.starred else 0
        piles = len(box.ranges) - fixed if game.signature.starred or len(box.games) > 1 else None
        law = partial(from_law, find, game, piles, asked.copies > 1, budget)
        table = partial(from_table, game, play, _starts(box), asked.copies > 1, budget)
        small = [table] * (len(box.games) == 1 and box.volume <= _MOST_TRIED)
        source = best(law, *small) if asked.copies == 1 else best(*small, law)
    working = source and (_of_starts if asked.copies == 1 else _of_copies)(
        result, asked, source, budget
    )
    stated = source.rules if source else [*rules.in_words(game, None, result.misere)]
    ending = working or [by_computer(result.method, result.status is None)]
    blocks = [*stated, *question(result, asked), *(source.blocks if source else ()), *ending]
    return Document(rules.title_of(game.name, game), blocks), bool(
        source and source.by_hand and working
    )


def _starts(box: Box) -> Iterator[tuple[int, ...]]:
    game = box.games[0]
    for start in itertools.product(*box.ranges):
        if not any(map(game.fault, box.state(start))) and all(test(start) for test in box.filters):
            yield start


def question(result: Count, asked: Counted, who: str = "the first player") -> Iterator[Block]:
    limits = [
        related(name(x), "=", span[0])
        if span.stop - span.start == 1
        else related(span[0], "≤", name(x), "≤", span[-1])
        for x, span in zip(asked.names, asked.box.ranges, strict=False)
    ]
    limits += (styled("code", test.expression.text) for test in asked.box.filters)
    where = say(" with {}", listed(limits)) if limits else ()
    if asked.copies > 1:
        starts = say(
            "A start is an ordered list of {} positions, each{}. A move is made in one of them. "
            "From how many starts",
            asked.copies,
            where or " a vertex",
        )
    else:
        starts = say("From how many starts{}", where)
    yield Paragraph(line(starts, f" does {who} win?"), "Question.")
    modulo = say(" These figures are modulo {}.", result.mod) if result.mod else ()
    draws = say(", and draws from {}", result.D) if result.D else ()
    total = (
        say(
            " The sum of {} over the lost starts is {}.",
            styled("code", asked.box.summand.expression.text),
            result.sum,
        )
        if asked.box.summand and result.sum is not None
        else ()
    )
    yield Paragraph(
        say(
            "{} wins from {} of the {} starts, and loses from {}{}.{}{}",
            who[0].upper() + who[1:],
            result.N,
            result.total,
            result.P,
            draws,
            total,
            modulo,
        ),
        "Answer.",
    )


def _conclusion(result: Count, total: int, lost: int) -> Line:
    reduced = [x % result.mod if result.mod else x for x in (total, lost)]
    require_same(reduced, [result.total, result.P])
    text = say(
        "So the first player wins from {} starts.", related(total, MINUS, lost, "=", total - lost)
    )
    return line(
        text, " The sum over the lost starts was added up by computer." * (result.sum is not None)
    )


def _of_starts(
    result: Count, asked: Counted, source: Grounds, budget: Budget
) -> list[Block] | None:
    box = asked.box
    if (
        source.verdict
        and source.law
        and (found := cold_starts(source.verdict, source.law, box, budget))
    ):
        blocks, total, lost = found
        first, *rest = blocks
        assert isinstance(first, Paragraph)
        return [
            Paragraph(first.text, "The count."),
            *rest,
            Paragraph(_conclusion(result, total, lost)),
        ]
    if box.volume > _MOST_TRIED:
        return None
    starts = [*_starts(box)]
    cold = [start for start in starts if not source.label(start)]
    if source.law and len(cold) > _MOST_LISTED:
        return None
    which = say(": {}", listed(map(tables.spelt, cold))) if 0 < len(cold) <= _MOST_LISTED else ()
    text = say(
        f"Of the {{}} starts, the {'law' if source.law else 'table'} gives {{}} as lost{{}}. ",
        len(starts),
        len(cold),
        which,
    )
    return [Paragraph(line(text, _conclusion(result, len(starts), len(cold))), "The count.")]


def _of_copies(result: Count, asked: Counted, source: Grounds, _: Budget) -> list[Block] | None:
    if asked.box.volume > _MOST_TRIED or asked.copies > _MOST_COPIES:
        return None
    counts = Counter(map(source.label, _starts(asked.box)))
    if not counts or max(counts) >= _MOST_VALUES:
        return None
    theorem = (
        "The Sprague-Grundy theorem says that the nim-value of a sum is the nim-sum of the "
        "values of its parts, which is their sum in binary with no carries. So a start is lost "
        "exactly when that nim-sum is 0. "
    )
    size, values = counts.total(), sorted(counts)
    total = related(line(size, styled("raised", str(asked.copies))), "=", size**asked.copies)
    if asked.copies == 2:
        lost = sum(count * count for count in counts.values())
        squares = joined((line(counts[x], styled("raised", "2")) for x in values), sign(" + "))
        table = Tabular.of(
            [["nim-value", *values], ["positions", *map(counts.__getitem__, values)]]
        )
        opening = "For two parts, that is when their values are equal."
        closing = say("Of the {} starts, {} are lost. ", total, related(squares, "=", lost))
    else:
        rows = [*itertools.accumulate([counts] * asked.copies, _added)]
        values, lost = sorted({x for row in rows for x in row}), rows[-1][0]
        body: Iterator[list[Said]] = (
            [say(f"{{}} part{'s' * (i > 1)}", i), *(row[x] for x in values)]
            for i, row in enumerate(rows, 1)
        )
        table = Tabular.of([["nim-sum", *values], *body])
        opening = (
            "The table counts the lists with each nim-sum. To get an entry, add the products of "
            "an entry in the row above and one in the first row whose two values have that "
            "nim-sum."
        )
        closing = say("Of the {} starts, {} are lost. ", total, lost)
    return [
        Paragraph(line(theorem, opening), "The count."),
        table,
        Paragraph(line(closing, _conclusion(result, size**asked.copies, lost))),
    ]


def _added(first: Counter[int], second: Counter[int]) -> Counter[int]:
    total = Counter[int]()
    for (a, ways), (b, more) in itertools.product(first.items(), second.items()):
        total[a ^ b] += ways * more
    return total
