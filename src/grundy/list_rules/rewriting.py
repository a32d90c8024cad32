"""Rules on a word that rewrite a few neighbouring letters, as a table of such rewrites.

The table is made by trying the moves on the shortest words. That the rules always follow it is
then a condition to prove.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from grundy.list_rules import sequences
from grundy.list_rules.conditions import ListCondition
from grundy.list_rules.rules import ListRules, MoveKind, Point, code
from grundy.list_rules.values import Letter, ListSegment
from grundy.logic.arithmetic import minus, number, plus
from grundy.logic.formulas import conjunction, differ, disjunction, eq, le, lt, negation
from grundy.logic.lists.folds import LENGTH, is_place, item
from grundy.logic.term import Term, variable
from grundy.runtime.budget import Budget

EDGE = -1
"""In a context, the end of the word."""
Word = tuple[int, ...]
_WIDEST, _FARTHEST, _MOST_TRIED, _MOST_RULES = 5, 2, 6000, 500
_STEPS_A_TRY = 10


class Rewrite(NamedTuple):
    """Between these contexts, `old` may become `new`. Each context is read away from it."""

    left: Word
    old: Word
    new: Word
    right: Word

    def fits(self, word: Word, start: int) -> bool:
        stop = start + len(self.old)
        if start < 0 or stop > len(word) or word[start:stop] != self.old:
            return False
        before = (*word[max(start - len(self.left), 0) : start][::-1], EDGE)
        after = (*word[stop : stop + len(self.right)], EDGE)
        return before[: len(self.left)] == self.left and after[: len(self.right)] == self.right

    def made(self, word: Word, start: int) -> Word:
        return word[:start] + self.new + word[start + len(self.old) :]

    def match(self, start: Term) -> Term:
        cells = [*enumerate(self.old + self.right), *((-1 - k, x) for k, x in enumerate(self.left))]
        tests = [le(0, start), le(plus(start, len(self.old)), LENGTH)]
        for offset, letter in cells:
            place = plus(start, offset)
            edge = eq(place, -1 if offset < 0 else LENGTH)
            tests.append(
                edge if letter == EDGE else conjunction(is_place(place), eq(item(place), letter))
            )
        return conjunction(*tests)


class RewriteTable(NamedTuple):
    """The rewrites of one kind of move."""

    kind: MoveKind
    start: Term
    """Where they begin: at its one choice and a constant, or at an end of the word."""
    rewrites: tuple[Rewrite, ...]

    @property
    def offset(self) -> int:
        return minus(self.start, _origin(self.kind, self.start)).constant or 0

    def chosen(self, start: int) -> tuple[int, ...]:
        return (start - self.offset,) * len(self.kind.choices)

    def starts(self, word: Word) -> Iterable[int]:
        if self.kind.choices:
            return range(len(word) + 1)
        return [self.offset + len(word) * (LENGTH.name in self.start.free)]

    def predicts(self, points: Sequence[Point]) -> bool:
        for point in points:
            word = point[-1]
            found = {
                r.made(word, k) for k in self.starts(word) for r in self.rewrites if r.fits(word, k)
            }
            if found != {self.kind.after(point, way)[-1] for way in self.kind.ways(point)}:
                return False
        return True

    def conditions(self, rules: ListRules) -> Iterator[ListCondition]:
        kind, start, says = self.kind, self.start, "each move rewrites a few neighbouring letters"
        yield ListCondition(
            says, differ(kind.guard, disjunction(*(r.match(start) for r in self.rewrites)))
        )
        flow, index = rules.flow(rules.domain, kind.guard), variable("index.")
        count = sequences.length(flow, kind.target.items)
        letter = code(sequences.at(flow, kind.target.items, index))
        for new, width in dict.fromkeys((r.new, len(r.old)) for r in self.rewrites):
            segments = tuple(ListSegment(Letter(number(x))) for x in new)
            wanted = sequences.spliced(
                flow, rules.position.items, start, plus(start, width), segments
            )
            same = eq(letter, code(sequences.at(flow, wanted, index)))
            wrong = disjunction(
                negation(eq(count, plus(LENGTH, len(new) - width))),
                conjunction(le(0, index), lt(index, count), negation(same)),
            )
            mine = (r.match(start) for r in self.rewrites if (r.new, len(r.old)) == (new, width))
            yield ListCondition(says, conjunction(kind.guard, disjunction(*mine), wrong))


def _origin(kind: MoveKind, start: Term) -> Term:
    return variable(kind.choices[0].name) if kind.choices else LENGTH if start.free else number(0)


def contexts(
    letters: int, reach: int, goes_on: Callable[[int], bool] = lambda _: True
) -> list[Word]:
    """Each runs for so many letters, or to the edge, or to a letter at which it does not go on."""
    if not reach:
        return [()]
    further = contexts(letters, reach - 1, goes_on)
    return [
        (EDGE,),
        *((x, *rest) for x in range(letters) for rest in (further if goes_on(x) else [()])),
    ]


def _tried(table: RewriteTable, olds: Iterable[Word], around: list[Word]) -> RewriteTable | None:
    kind, found = table.kind, []
    for old, left, right in itertools.product(olds, around, around):
        before, after = (tuple(x for x in side if x != EDGE) for side in (left[::-1], right))
        word = before + old + after
        if len(before) in table.starts(word) and kind.allows(
            (word,), way := table.chosen(len(before))
        ):
            (made,) = kind.after((word,), way)
            found.append(Rewrite(left, old, made[len(before) : len(made) - len(after)], right))
    return table._replace(rewrites=(*found,)) if len(found) <= _MOST_RULES else None


def _windows(kind: MoveKind, points: Sequence[Point]) -> Iterator[tuple[Term, int]]:
    """Starts and widths outside which no move from these points changes anything."""
    moves = [(p[-1], way, kind.after(p, way)[-1]) for p in points for way in kind.ways(p)]
    for width in range(_WIDEST + 1):
        if kind.choices:
            starts = [plus(variable(kind.choices[0].name), -k) for k in range(width + 1)]
        else:
            starts = [number(0), minus(LENGTH, width)]
        for start in starts:
            table = RewriteTable(kind, start, ())
            places = (
                (word, way[0] + table.offset if way else next(iter(table.starts(word))), made)
                for word, way, made in moves
            )
            if all(
                0 <= k <= len(word) - width <= len(made)
                and made[:k] == word[:k]
                and made[len(made) - len(word) + k + width :] == word[k + width :]
                for word, k, made in places
            ):
                yield start, width


def table_of(
    rules: ListRules,
    kind: MoveKind,
    points: Sequence[Point],
    budget: Budget,
    live: int | None = None,
) -> RewriteTable | None:
    """With a `live` letter, only runs of that are rewritten, and a context ends at any other."""
    letters = len(rules.spec.alphabet)
    if rules.spec.scalars or len(kind.choices) > 1 or any(c.kind == "array" for c in kind.choices):
        return None
    for start, width in itertools.islice(_windows(kind, points), 3):
        for reach in range(_FARTHEST + 1 + (live is not None)):
            around = contexts(letters, reach, lambda x: live in (None, x))
            count = (letters**width if live is None else 1) * len(around) ** 2
            if count > _MOST_TRIED or (live is not None and not width):
                break
            budget.spend(_STEPS_A_TRY * (count + 20 * len(points)))
            olds = itertools.product(range(letters) if live is None else [live], repeat=width)
            if (table := _tried(RewriteTable(kind, start, ()), olds, around)) and table.predicts(
                points
            ):
                return table
    return None
