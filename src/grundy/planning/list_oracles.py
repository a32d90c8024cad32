"""Oracles for long lists, each of which takes a few passes along the list for an answer."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from grundy.answers.verdicts import method_on_lists
from grundy.certificates.theorem import Theorem
from grundy.engines.oracle import Oracle
from grundy.errors import UnsettledError
from grundy.list_laws import induction, regular
from grundy.list_laws.induction import ListInduction
from grundy.list_laws.regular import Regular
from grundy.list_rules.parts import START, Part, Parts
from grundy.list_rules.reading import tables_of
from grundy.list_rules.rewriting import Rewrite
from grundy.list_rules.rules import ListRules, ListSpec, MoveKind, Point
from grundy.logic.formulas import TRUE
from grundy.logic.lists.folds import fold
from grundy.logic.term import value
from grundy.model.game import Game
from grundy.model.metering import metered
from grundy.model.options import Coordinates, Option, targets
from grundy.nimbers import nim_sum
from grundy.planning.list_hunts import ListHunt
from grundy.runtime.budget import Budget
from grundy.words import cut

_FEWEST_SCANNED = 50
_SCAN_STEPS, _STEPS_AN_ITEM = 5e5, 0.8
"""For trying moves one by one, to list more than the strategy gives; and for each item passed."""


class ListOracle(Oracle):
    """A law that says who wins. Its moves are found by running the rules, as far as that goes."""

    values, kind, method = False, "law", ""

    def __init__(
        self,
        game: Game,
        spec: ListSpec,
        law: str,
        lost: Callable[[Point], bool],
        method: str,
        budget: Budget,
        proved: bool = True,
    ) -> None:
        self._game, self._spec, self._law, self._lost, self._budget = (
            game,
            spec,
            cut(law, 300),
            lost,
            budget,
        )
        self.method, self.proved = method, proved

    def label(self, *position: Any) -> int:
        return int(not self._lost(self._spec.point(position)))

    def _replies(self, point: Point) -> Iterable[Point]:
        return ()

    def options(self, label: int, *position: Any) -> Iterator[Option | None]:
        point = self._spec.point(position)
        yield from map(self._spec.coordinates, self._replies(point))
        found, complete = [], False
        if _STEPS_AN_ITEM * len(point[-1]) * _FEWEST_SCANNED > _SCAN_STEPS:
            yield None
            return
        with self._budget.trying(_SCAN_STEPS, UnsettledError):
            for option in metered(self._game, position, self._budget.spend):
                self._budget.spend(5 + _STEPS_AN_ITEM * len(point[-1]))
                found += [option] * all(
                    not self.label(*self._game.admit(position, x)) for x in targets(option)
                )
            complete = True
        yield from (*found, *[None] * (not complete))

    def source(self) -> str:
        return (
            f"a proved law ({self._law})"
            if self.proved
            else f"the pattern {self._law}, which is not proved"
        )

    def reason(self, position: Coordinates) -> str:
        holds, fate = ("does not hold", "wins") if self.label(*position) else ("holds", "loses")
        kind = "a proved law" if self.proved else "a pattern that is not proved"
        return (
            f"The P-positions are given by {kind}: {self._law}\nHere it {holds}, so the player "
            f"to move {fate}."
        )


class ByInduction(ListOracle):
    def __init__(
        self, game: Game, rules: ListRules, proof: ListInduction, method: str, budget: Budget
    ) -> None:
        lost = rules.function(rules.read(proof.law, given=rules.domain).term)
        super().__init__(
            game, rules.spec, proof.law, lambda point: bool(lost(*point)[0]), method, budget
        )
        self._rules, self._proof = rules, proof

    def _replies(self, point: Point) -> Iterator[Point]:
        for reply in self._proof.replies:
            kind, terms = induction.made(self._rules, reply)
            arrays = (
                fold("list", TRUE, x) if c.kind == "array" else x
                for c, x in zip(kind.choices, terms, strict=True)
            )
            chosen = self._rules.function(*arrays)(*point)
            natural = all(min(x, default=0) >= 0 for x in chosen if type(x) is list)
            if (
                natural
                and kind.allows(point, chosen)
                and self._lost(after := kind.after(point, chosen))
            ):
                yield after
                return


class ByAutomaton(ListOracle):
    def __init__(
        self,
        game: Game,
        spec: ListSpec,
        law: regular.Dfa,
        text: str,
        rewrites: list[Rewrite],
        method: str,
        budget: Budget,
    ) -> None:
        super().__init__(game, spec, text, lambda point: law.accepts(point[-1]), method, budget)
        self._automaton, self._rewrites = law, rewrites

    def options(self, label: int, *position: Any) -> Iterator[Option | None]:
        for word in regular.winning(
            self._automaton, self._rewrites, self._spec.point(position)[-1]
        ):
            self._budget.spend(_STEPS_AN_ITEM * len(word))
            yield self._spec.coordinates((word,))


class ByParts(Oracle):
    """The nim-sum of the parts. The scalars are written into a part's rules."""

    kind, legal = "law", True

    def __init__(
        self, name: str, parts: Parts, plan: Callable[[Game, list[Part]], Oracle], budget: Budget
    ) -> None:
        self._parts, self._plan, self._budget = parts, plan, budget
        self._name, self._spec = name, parts.rules.spec
        self._inner: dict[Point, Oracle] = {}
        self._last: tuple[Coordinates, Point, list[tuple[int, Part]], dict[Part, int]] | None = None

    @property
    def method(self) -> str:
        methods = dict.fromkeys(oracle.method for oracle in self._inner.values())
        return "; ".join([f"a sum of its {self._parts.words}", *methods])

    def notes(self) -> list[str]:
        return [note for oracle in self._inner.values() for note in oracle.notes()]

    def _read(self, position: Coordinates) -> tuple[Point, list[tuple[int, Part]], dict[Part, int]]:
        """The point, its parts without the scalars, and their values."""
        if not self._last or self._last[0] != position:
            point = self._spec.point(position)
            parts, scalars, values = [*self._parts.of(point[-1:])], point[:-1], {}
            if distinct := [*dict.fromkeys([part for _, part in parts])]:
                if scalars not in self._inner:
                    game = self._parts.game(dict(zip(self._spec.scalars, scalars, strict=True)))
                    game.name = f"{self._name}-part"
                    self._inner[scalars] = self._plan(game, distinct)
                    self.proved &= self._inner[scalars].proved
                label = self._inner[scalars].label
                label(*max(distinct))  # A table then grows once.
                values = dict(zip(distinct, itertools.starmap(label, distinct), strict=True))
            self._last = position, point, parts, values
        return self._last[1:]

    def label(self, *position: Any) -> int:
        _, parts, values = self._read(position)
        return nim_sum([values[part] for _, part in parts])

    def options(self, label: int, *position: Any) -> Iterator[Option | None]:
        change = label ^ self.label(*position)
        point, parts, values = self._read(position)
        for start, part in parts:
            inner = self._inner[point[:-1]]
            self._budget.spend(1)
            for option in inner.options(values[part] ^ change, *part):
                if option is None:
                    yield None
                    continue
                for kind, chosen in self._ways(point, start, part, option):
                    self._budget.spend(_STEPS_AN_ITEM * len(point[-1]))
                    yield self._spec.coordinates(kind.after(point, chosen))

    def _ways(
        self, point: Point, start: int, part: Part, option: Option
    ) -> Iterator[tuple[MoveKind, list[int]]]:
        """The moves of the whole list that make this move of a part."""
        known = dict(zip(self._parts.names, (*part, *point[:-1]), strict=True)) | {
            START.name: start
        }
        for clause in self._parts.clauses:
            for chosen in self._parts.choices_for(clause, known, targets(option), self._budget):
                yield clause.kind, [value(term, known | chosen) for term in clause.whole]


def oracle_of(hunt: ListHunt, theorem: Theorem, budget: Budget) -> Oracle:
    proof = theorem.on_lists
    kind = "proved law from the cache, verified again" if hunt.cached else "proved law"
    game, rules, method = hunt.game, proof.rules, f"{kind} ({method_on_lists(theorem)})"
    if isinstance(proof.argument, ListInduction):
        return ByInduction(game, rules, proof.argument, method, budget)
    text = proof.law or "an automaton"
    if isinstance(proof.argument, Regular) and (found := tables_of(rules, budget)):
        rewrites = [rewrite for table in found[0] for rewrite in table.rewrites]
        return ByAutomaton(
            game, rules.spec, proof.argument.automaton, text, rewrites, method, budget
        )
    return ListOracle(game, rules.spec, text, hunt.lost_by(theorem), method, budget)
