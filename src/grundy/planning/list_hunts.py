"""The searches for a law of any length that one question makes."""

import itertools
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from grundy.certificates import cache, checker
from grundy.certificates.document import RejectedError
from grundy.certificates.theorem import ListProof, SumOfParts, Theorem
from grundy.errors import BeyondError, NotPlainError, UndecidedError
from grundy.expr import Expression
from grundy.expr.syntax import MAX_LENGTH
from grundy.list_laws import tallies
from grundy.list_laws.features import spelling
from grundy.list_laws.guess import guesses
from grundy.list_laws.induction import ListInduction
from grundy.list_laws.regular import Regular
from grundy.list_laws.sample import ListSample
from grundy.list_laws.search import Inductions
from grundy.list_rules.comparison import is_position
from grundy.list_rules.parts import Parts
from grundy.list_rules.reading import agreed_parts, rules_of
from grundy.list_rules.rules import ListRules, Point, spec_of
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.planning.context import Context
from grundy.words import cut, show

LEVELS = 4
_FITTED, _EVIDENCE, _REFITS, _PROOFS = 300, 16, 4, 2
"""Examples to fit at first; how many times as many must then agree; and the tries at each level."""


class ListFit(NamedTuple):
    """A law with no proof."""

    law: str
    positions: int


class ListHunt:
    def __init__(self, game: Game, context: Context) -> None:
        self.game, self._budget = game, context.budget
        self.spec = spec_of(game, context.play is Play.MISERE)
        self.sample = ListSample(game, self.spec, context.play, context.budget)
        self.notes: list[str] = []
        """Why there is no proof."""
        self.fit: ListFit | None = None
        self.cached = False
        self._tried: set[str] = set()
        self._stages: Iterator[Theorem | None] | None = None
        self._theorem: Theorem | None = None

    def note(self, text: str) -> None:
        self.notes += [text] * (text not in self.notes)

    @cached_property
    def rules(self) -> ListRules | None:
        try:
            return rules_of(self.game, self.spec.misere, self._budget)
        except NotPlainError as error:
            self.note(f"These rules cannot be read for lists of any length. {error}")
            return None

    @cached_property
    def parts(self) -> Parts | None:
        return agreed_parts(self.game, self.rules, self._budget) if self.rules else None

    @cached_property
    def _filled(self) -> bool:
        """Whether no position has an empty list, as far as small scalars show."""
        scalars = itertools.islice(itertools.product(range(5), repeat=len(self.spec.scalars)), 200)
        return not any(is_position(self.game, self.spec, (*row, ())) for row in scalars)

    @cached_property
    def inductions(self) -> Inductions:
        assert self.rules
        return Inductions(self.game, self.rules, self._filled, self._budget)

    def outcomes(self, law: str) -> Callable[[Point], bool]:
        """Whether the player to move loses, by a law as Python evaluates it."""
        expression, constants = Expression(law), self.game.constants
        price = 2 + len(law) / 40

        def lost(point: Point) -> bool:
            self._budget.spend(price * (1 + len(point[-1]) / 4))
            return bool(expression(constants | self.spec.bind(point)))

        return lost

    def verified(self, argument: ListInduction | SumOfParts | Regular) -> Theorem | None:
        """By the checker, and then against the outcomes that the generator gives."""
        assert self.rules
        try:
            theorem = checker.check(
                Theorem(self.game.name, None, ListProof(self.rules, argument)), self._budget
            )
        except (RejectedError, UndecidedError) as error:
            self._budget.check()
            self.note(f"A proof was dropped, since {error}.")
            return None
        self.sample.grow(0)
        lost = self.lost_by(theorem)
        if wrong := next(
            (p for p, is_lost in self.sample.lost.items() if lost(p) != is_lost), None
        ):
            self._budget.note(
                f"A proof was dropped: at {show(self.spec.coordinates(wrong))}, the generator "
                "breaks it."
            )
            return None
        return theorem

    def lost_by(self, theorem: Theorem) -> Callable[[Point], bool]:
        proof = theorem.on_lists
        if isinstance(argument := proof.argument, Regular):
            return lambda point: argument.automaton.accepts(point[-1])
        assert proof.law
        return self.outcomes(proof.law)

    @cached_property
    def _by_tallies(self) -> list[str]:
        return [*filter(self._is_short, tallies.guesses(self.sample, self._budget))]

    def _is_short(self, template: str) -> bool:
        return len(template.format(**spelling(self.spec))) <= MAX_LENGTH

    def _guesses(self, examples: dict[Point, bool]) -> list[str]:
        """With turns, there is a law for each."""
        if not (turns := self.spec.turns):
            return guesses(self.spec, examples, self._filled, self._budget)
        laws = [[str(not turns.misere)]] * turns.ends
        for turn in turns.span[turns.ends :]:
            own = {point: lost for point, lost in examples.items() if point[0] == turn}
            laws.append(guesses(self.spec, own, self._filled, self._budget) if own else [])
            if not laws[-1]:
                return []
        ranks = range(max(map(len, laws)))
        rows = ([found[min(rank, len(found) - 1)] for found in laws] for rank in ranks)
        return [tallies.by_cases("{s0}", turns.span, row) for row in rows]

    def _fitting(self, level: int) -> list[str]:
        """The laws that are right on all that has been computed, the simplest first."""
        self.sample.grow(level)
        sides = self.spec.turns.sides if self.spec.turns else 1
        examples = self.sample.examples(_FITTED * 2**level * sides)
        for _ in range(_REFITS):
            templates = self._guesses(examples) or [*self._by_tallies]
            laws = [template.format(**spelling(self.spec)) for template in templates]
            faults = [self.sample.fault(template) for template in templates]
            if (
                right := [law for law, fault in zip(laws, faults, strict=True) if fault is None]
            ) or not laws:
                enough = self.sample.count >= _EVIDENCE * len(examples)
                self.fit = ListFit(right[0], self.sample.count) if right and enough else None
                return right
            examples |= {point: not self.sample.label(point) for point in filter(None, faults)}
        return []

    def prove(self, law: str) -> Theorem | None:
        if not self.rules or law in self._tried:
            return None
        try:
            found = self.verified(self.inductions.prove(law))
        except UndecidedError as error:
            self._budget.check()
            if len(self._tried) == 0:
                reason = (
                    f"no prover reads {error}" if isinstance(error, BeyondError) else str(error)
                )
                self.note(f"`{cut(law, 100)}` fits the table, but {reason.removesuffix('.')}.")
            found = None
        self._tried.add(law)
        return found

    def _all_stages(self) -> Iterator[Theorem | None]:
        kept = self.rules and cache.recall_for_lists(self.game.name, self.rules, self._budget)
        if kept:
            for work, _ in kept[1][:-1]:
                self._budget.spend(work)
                yield None
            self._budget.spend(kept[1][-1][0])
            self.cached = True
            yield kept[0]
        history: cache.History = []
        for level in range(LEVELS):
            before = self._budget.spent
            laws = self._fitting(level)
            theorem = next(filter(None, map(self.prove, laws[:_PROOFS])), None)
            history.append((self._budget.spent - before, level))
            if theorem:
                cache.keep(theorem, False, history)
            yield theorem
            if self.fit and (level or not self.rules):
                return

    def by_induction(self) -> Theorem | None:
        """It goes on from where it stopped."""
        self._stages = self._stages or self._all_stages()
        while not self._theorem:
            self._budget.spend(0)
            with self._budget.uninterrupted():
                stage = next(self._stages, self)
            if isinstance(stage, ListHunt):
                break
            self._theorem = stage
        return self._theorem

    def trusted(self) -> ListFit | None:
        """The fit, unless one step of its induction fails beyond the table."""
        if self.fit and (point := self.sample.against(self.outcomes(self.fit.law))):
            self.notes = [
                f"`{cut(self.fit.law, 100)}` fits the table, but its induction fails at "
                f"{show(self.spec.coordinates(point))}."
            ]
            self.fit = None
        return self.fit


class ListHunts:
    def __init__(self, context: Context) -> None:
        self._context, self._hunts = context, dict[Game, ListHunt]()

    def of(self, game: Game) -> ListHunt:
        if game not in self._hunts:
            self._hunts[game] = ListHunt(game, self._context)
        return self._hunts[game]
