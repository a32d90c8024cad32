"""Piles that neither move together nor look at each other."""

import itertools
from collections.abc import Iterable, Iterator

from grundy.list_rules import sequences
from grundy.list_rules.conditions import ListCondition
from grundy.list_rules.parts import START, NotPartsError, Part, PartMove, Parts
from grundy.list_rules.rules import ListRules, MoveKind, Point, code
from grundy.logic.arithmetic import linear, plus
from grundy.logic.formulas import (
    FALSE,
    TRUE,
    choice,
    conjunction,
    disjunction,
    eq,
    le,
    negation,
    substitute,
)
from grundy.logic.lists.folds import LENGTH, PLACE, at, conjuncts, is_place, item
from grundy.logic.term import Term, variable

_OTHER = variable("other.")
_MOST_UNSURE = 3
"""Of the piles that a move may or may not leave."""


class Piles(Parts):
    name = "piles"

    def __init__(self, rules: ListRules) -> None:
        super().__init__(rules)
        if rules.spec.alphabet:
            raise NotPartsError
        self.names = (self.unused("p", "n", "x"), *rules.spec.scalars)
        self._pile, self.conditions = variable(self.names[0]), []
        self.clauses = [clause for kind in rules.kinds for clause in self._clauses(kind)]
        tests = [*map(self._of_each_pile, conjuncts(rules.domain))]
        self.domain = conjunction(*filter(None, tests))
        self.where_is_of_each = all(tests)
        """Whether any piles that are positions of the part make a position together."""

    def _of_each_pile(self, test: Term) -> Term | None:
        """What a part of `where` says of one pile and the scalars."""
        if test in (le(0, scalar) for scalar in self.rules.position.scalars):
            return TRUE
        for found in linear(test.args[0])[0] if test.op == ">=" else ():
            if (
                found.op == "fold"
                and test is le(found, 0)
                and found.data == "max"
                and found.bounds == (0, 1)
            ):
                wrong = conjunction(found.args[0], le(1, found.args[1]))
                test = negation(substitute(wrong, {item(PLACE): self._pile}))
        return test if test.free <= {*self.names} else None

    def _clauses(self, kind: MoveKind) -> Iterator[PartMove]:
        places = [variable(chosen.name) for chosen in kind.choices if chosen.kind != "number"]
        if (
            len(places) != 1
            or "array" in (c.kind for c in kind.choices)
            or kind.target.scalars != self.rules.position.scalars
        ):
            raise NotPartsError
        (place,), segments = places, kind.target.items.segments
        flow, known = (
            self.rules.flow(is_place(place)),
            {*self.names, *(c.name for c in kind.choices)} - {place.name},
        )

        def alone(term: Term) -> Term:
            if not (term := substitute(term, {item(place): self._pile})).free <= known:
                raise NotPartsError
            return term

        runs = [
            (at(sequences.has(p), _OTHER), at(code(p.value), _OTHER)) for p in segments if p.places
        ]
        once = eq(plus(*(choice(has, 1, 0) for has, _ in runs)), 1)
        same = (disjunction(negation(has), eq(value, item(_OTHER))) for has, value in runs)
        other = conjunction(is_place(place), is_place(_OTHER), negation(eq(place, _OTHER)))
        self.conditions.append(
            ListCondition(
                "a move leaves all the piles but one as they were",
                conjunction(other, negation(conjunction(once, *same))),
            )
        )
        left = [
            (flow.decided(at(sequences.has(p), place)), at(code(p.value), place)) for p in segments
        ]
        left = [(alone(has), alone(value)) for has, value in left if has is not FALSE]
        guard = alone(flow.decided(kind.guard))
        numbers = [
            c._replace(low=alone(c.low), high=alone(c.high))
            for c in kind.choices
            if c.kind == "number"
        ]
        whole = tuple(variable(c.name) if c.kind == "number" else START for c in kind.choices)
        if sum(has is not TRUE for has, _ in left) > _MOST_UNSURE:
            raise NotPartsError
        for kept in itertools.product(
            *([has] if has is TRUE else [has, negation(has)] for has, _ in left)
        ):
            leaves = [
                (x, *self.rules.position.scalars)
                for (has, x), test in zip(left, kept, strict=True)
                if test is has
            ]
            if (test := conjunction(guard, *kept)) is not FALSE:
                yield PartMove(kind, (*numbers,), test, (*leaves,), whole)

    def in_place(self) -> Iterator[ListCondition]:
        """That a move changes one pile, and leaves each where it was."""
        for kind in self.rules.kinds:
            (place,) = (variable(chosen.name) for chosen in kind.choices if chosen.kind == "place")
            flow, items = self.rules.flow(is_place(place)), kind.target.items
            kept = (
                FALSE if items.order else eq(code(sequences.at(flow, items, _OTHER)), item(_OTHER))
            )
            holds = conjunction(
                eq(sequences.length(flow, items), LENGTH), disjunction(eq(place, _OTHER), kept)
            )
            yield ListCondition(
                "a move leaves each pile where it was",
                conjunction(is_place(place), is_place(_OTHER), negation(holds)),
            )

    def of(self, point: Point) -> Iterable[tuple[int, Part]]:
        return enumerate(zip(point[-1], *map(itertools.repeat, point[:-1]), strict=False))

    def loop(self) -> str:
        return f"for {self.names[0]} in {self.rules.spec.list_name}"

    @property
    def words(self) -> str:
        return "piles"
