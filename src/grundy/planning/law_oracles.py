"""Oracles that need no table: a proved law, or a pattern that has held so far."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from grundy.engines.oracle import Oracle
from grundy.errors import BeyondError, UndecidedError, UnsettledError
from grundy.laws.law import Law, read_law
from grundy.laws.moves import label_by, likely_options, option_formulas, options_labelled
from grundy.laws.question import Question
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.automata.counting import Ends
from grundy.logic.closures import closure
from grundy.logic.formulas import choice, substitute
from grundy.logic.prover import Prover
from grundy.logic.term import Term, fresh
from grundy.model.convention import Play
from grundy.model.metering import metered
from grundy.model.options import Coordinates, Offer, Option, targets
from grundy.nimbers import nim_sum
from grundy.periods.cycle import Periodic
from grundy.runtime.budget import Budget
from grundy.shortcuts.paths import tally
from grundy.words import show

_SCAN_STEPS, _STEPS_AN_OPTION = 2e6, 8
"""For trying the moves one by one where no prover can search them, and for each."""
_FEW = 12
"""Fewer moves are counted by listing them."""


Label = Callable[[Sequence[int]], int]
TermOf = Callable[[Sequence[Term]], Term]


class Origin(NamedTuple):
    text: str
    method: str
    values: bool
    """If not, it says only who wins."""
    proved: bool


class LawOracle(Oracle):
    """Of one game, or of its sums of some length. Its moves are found by running the rules."""

    splits, kind, method = True, "law", ""

    def __init__(
        self, question: Question, budget: Budget, origin: Origin, label: Label, term: TermOf
    ) -> None:
        self._label, self._term = label, term
        self._game, self._names, self._play = question.game, question.names, question.play
        self._alone, self._budget = question.summands == 1, budget
        self.text, self.method, self.values, self.proved = origin

    def label(self, *position: int) -> int:
        return self._label(position)

    def term(self, axes: Sequence[Term]) -> Term:
        return self._term(axes)

    def options(self, label: int, *position: int) -> Iterator[Option | None]:
        found, complete = self._scanned(label, position) if self._alone else ([], False)
        yield from [*found, *[None] * (not complete)]

    def source(self) -> str:
        return (
            f"a proved law ({self.text})"
            if self.proved
            else f"the pattern {self.text}, which is not proved"
        )

    def reason(self, position: Coordinates) -> str:
        here = ", ".join(f"{n} = {show(x, 60)}" for n, x in zip(self._names, position, strict=True))
        holds, fate = ("does not hold", "wins") if self.label(*position) else ("holds", "loses")
        kind = "a proved law" if self.proved else "a pattern that is not proved"
        return (
            f"The P-positions are given by {kind}: {self.text}\n"
            f"At {here}, it {holds}, so the player to move {fate}."
        )

    def _has(self, label: int, position: Coordinates, option: Option) -> bool:
        """By a law for outcomes, whether the option is surely P."""
        labels = [self.label(*self._game.admit(position, target)) for target in targets(option)]
        if self.values:
            return nim_sum(labels) == label
        sure = self._play is not Play.MISERE or isinstance(option, Offer) or len(labels) == 1
        return sure and not any(labels)

    def _scanned(self, label: int, position: Coordinates) -> tuple[list[Option], bool]:
        """Among the first options that the rules give, and whether those were all."""
        found: list[Option] = []
        with self._budget.trying(_SCAN_STEPS, UnsettledError):
            for option in metered(self._game, position, self._budget.spend):
                self._budget.spend(_STEPS_AN_OPTION)
                found += [option] * self._has(label, position, option)
            return found, True
        return found, False


class ByLaw(LawOracle):
    """A law about rules that the provers can read."""

    def __init__(
        self, question: Question, budget: Budget, origin: Origin, symbolic: SymbolicGame, law: Law
    ) -> None:
        super().__init__(question, budget, origin, self._labelled, self._stated)
        self._symbolic, self._law = symbolic, law
        self._prover = Prover(budget, symbolic.spec.signed)
        self.splits = symbolic.has("split")
        self._decided = cache(lambda position: label_by(symbolic, law, position, self._prover))

    def _stated(self, axes: Sequence[Term]) -> Term:
        stated = read_law(self._law, self._symbolic).term
        stated = stated if self.values else choice(stated, 0, 1)
        return substitute(stated, dict(zip(self._symbolic.position, axes, strict=True)))

    @cached_property
    def _closure(self) -> Label:
        if isinstance(law := self._law, Periodic):
            return lambda position: law.label(position[0])
        return closure(self.term(self._symbolic.position), self._names)

    def _labelled(self, position: Sequence[int]) -> int:
        try:
            return self._closure(position)
        except BeyondError:  # A loop in the law.
            return self._decided(position)

    def options(self, label: int, *position: int) -> Iterator[Option | None]:
        try:
            yield from options_labelled(self._symbolic, self._prover, self._law, position, label)
        except UndecidedError:
            if not self._alone:
                raise
            sampled = likely_options(self._symbolic, self._law, position, self._budget.spend)
            yield from (option for option in sampled if self._has(label, position, option))
            yield from super().options(label, *position)

    def count(self, label: int, *position: int) -> int | None:
        if sum(1 for _ in itertools.islice(self.options(label, *position), _FEW)) < _FEW:
            return None
        symmetric, wanted = bool(self._game.symmetric) and len(position) > 1, fresh("wanted")
        fixed = dict(zip(self._names, position, strict=True))
        fixed |= {wanted.name: label} if self.values else {}
        with contextlib.suppress(UndecidedError):
            total = 0
            for to, formula in option_formulas(self._symbolic, self._law, wanted, symmetric):
                ends: dict[str, Ends] = {x.name: (0, None) for x in to}
                ends |= {name: (x, x) for name, x in fixed.items()}
                total += tally(self._prover, formula, ends)[0]
            return total if self._alone or not symmetric else None
        return None
