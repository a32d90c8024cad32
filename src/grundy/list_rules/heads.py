"""Rows of coins, in which the last coin that a move turns goes from heads to tails.

By the coin-turning theorem, such a row is the sum of the rows that have one of its heads each.
"""

from collections.abc import Iterable, Sequence

from grundy.list_rules import sequences
from grundy.list_rules.conditions import ListCondition
from grundy.list_rules.parts import NotPartsError, Part, PartMove, Parts
from grundy.list_rules.rules import ListRules, MoveKind, Point, code
from grundy.logic.arithmetic import minus, number, plus
from grundy.logic.formulas import conjunction, differ, disjunction, eq, le, lt, negation, substitute
from grundy.logic.lists.folds import ITEMS, LENGTH, conjuncts, is_place, item
from grundy.logic.term import variable

_INDEX = variable("index.")
_FARTHEST = 4
"""From a place that a move chooses to one that it turns."""


class Heads(Parts):
    name = "heads"

    def __init__(self, rules: ListRules, points: Sequence[Point]) -> None:
        super().__init__(rules)
        if len(rules.spec.alphabet) != 2 or rules.spec.scalars or not rules.kinds:
            raise NotPartsError
        self.names, self.conditions = (self.unused("i", "n"),), []
        self._heads: set[int] = set()
        self.clauses = [self._clause(kind, points) for kind in rules.kinds]

    def _turned(self, kind: MoveKind, points: Sequence[Point]) -> list[tuple[int, int]]:
        """The coins that each move from here turns, as a choice and an offset, the last first."""
        moves = [(p[-1], way, kind.after(p, way)[-1]) for p in points for way in kind.ways(p)]
        if not moves or any(len(word) != len(made) for word, _, made in moves):
            raise NotPartsError
        changes = [
            {k for k, pair in enumerate(zip(word, made, strict=True)) if pair[0] != pair[1]}
            for word, _, made in moves
        ]
        tries = [
            (c, k)
            for k in sorted(range(-_FARTHEST, _FARTHEST + 1), key=abs)
            for c in range(len(kind.choices))
        ]
        found: dict[tuple[int, ...], tuple[int, int]] = {}
        for c, k in tries:
            places = tuple(way[c] + k for _, way, _ in moves)
            if all(map(set.__contains__, changes, places)):
                found.setdefault(places, (c, k))
        last = tuple(max(change, default=-1) for change in changes)
        if last not in found:
            raise NotPartsError
        self._heads |= {word[place] for (word, _, _), place in zip(moves, last, strict=True)}
        if len(self._heads) > 1:
            raise NotPartsError
        return [found.pop(last), *found.values()]

    def _clause(self, kind: MoveKind, points: Sequence[Point]) -> PartMove:
        if any(chosen.kind == "array" for chosen in kind.choices):
            raise NotPartsError
        turned, chosen = self._turned(kind, points), [variable(c.name) for c in kind.choices]
        last, *others = places = [plus(chosen[c], k) for c, k in turned]
        (head,), flow = self._heads, self.rules.flow(self.rules.domain, kind.guard)
        free = conjunction(
            *(x for x in conjuncts(kind.guard) if x.free.isdisjoint((ITEMS, LENGTH.name)))
        )
        apart = [negation(eq(a, b)) for k, a in enumerate(others) for b in others[:k]]
        earlier = (conjunction(le(0, x), lt(x, last)) for x in others)
        guard = conjunction(
            free,
            *earlier,
            *apart,
            *(conjunction(le(0, x), le(x, plus(last, _FARTHEST))) for x in chosen),
        )
        target = kind.target.items
        changed = negation(eq(code(sequences.at(flow, target, _INDEX)), item(_INDEX)))
        wrong = disjunction(
            negation(eq(sequences.length(flow, target), LENGTH)),
            conjunction(
                is_place(_INDEX), differ(changed, disjunction(*(eq(_INDEX, x) for x in places)))
            ),
        )
        self.conditions += [
            ListCondition(
                "a move is legal just when the last coin that it turns shows heads",
                differ(kind.guard, conjunction(guard, is_place(last), eq(item(last), head))),
            ),
            ListCondition(
                "a move turns over the coins that it chooses, and no others",
                conjunction(kind.guard, wrong),
            ),
        ]
        part, (own, offset) = variable(self.names[0]), turned[0]
        given = {chosen[own]: minus(part, offset)}
        reach = {c: 1 - k for c, k in turned[1:]}
        numbers = (
            c._replace(
                low=number(0), high=plus(part, reach.get(index, _FARTHEST + 2) - 1), kind="number"
            )
            for index, c in enumerate(kind.choices)
            if index != own
        )
        leaves = tuple((substitute(x, given),) for x in others)
        return PartMove(
            kind,
            (*numbers,),
            substitute(guard, given),
            leaves,
            tuple(substitute(x, given) for x in chosen),
        )

    def of(self, point: Point) -> Iterable[tuple[int, Part]]:
        return (
            (place, (place,)) for place, letter in enumerate(point[-1]) if letter in self._heads
        )

    def loop(self) -> str:
        spec, c = self.rules.spec, self.unused("c", "d")
        return (
            f"for {self.names[0]}, {c} in enumerate({spec.list_name}) if {c} == "
            f"{spec.alphabet[min(self._heads)]!r}"
        )

    @property
    def words(self) -> str:
        return f"places that show {self.rules.spec.alphabet[min(self._heads)]!r}"
