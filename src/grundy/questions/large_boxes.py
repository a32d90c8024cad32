"""Boxes that are too large for the plain engines, or that have a much quicker way."""

from __future__ import annotations

import contextlib
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from grundy.engines.box import Box, Census, of_outcomes, survey
from grundy.engines.judge import Judge
from grundy.engines.native import Array
from grundy.errors import MemoryLimitError
from grundy.logic.formulas import conjunction, eq
from grundy.logic.prover import Prover, UndecidedError
from grundy.logic.term import BeyondError, Term
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.periods.cycle import Repeating
from grundy.periods.solver import HeapSolver
from grundy.questions.finder import LawFinder
from grundy.questions.known import Known
from grundy.questions.structure import Structure
from grundy.questions.surveyor import Found, Need, Surveyor
from grundy.shortcuts import lawful, streams
from grundy.shortcuts.blocks import Blocks
from grundy.shortcuts.convolution import Tallies
from grundy.shortcuts.paths import tally
from grundy.shortcuts.sweeps import RayBits, Sweep
from grundy.shortcuts.takes import Theorem
from grundy.shortcuts.terms import BoxTerms
from grundy.words import roughly

BEYOND = (BeyondError, UndecidedError, RecursionError)
WORTH_A_LAW = 10.0
"""A table has the values too, so it is preferred for longer than by `solve`."""
_PATIENCE = 60.0
_MOST_VALUES = 1_000_000
"""A histogram that may have more entries is left out."""
_ONE_BY_ONE, _FEW = 20_000_000, 20_000
_AUTOMATON_SECONDS = 30.0
PATHS = "paths through an automaton"


def _too_many(box: Box) -> MemoryLimitError:
    positions = roughly(box.volume)
    return MemoryLimitError(f"The {positions} positions have too many values to count their sums.")


class LargeBoxes:
    def __init__(self, surveyor: Surveyor) -> None:
        self._surveyor, self._play, self._budget = surveyor, surveyor.play, surveyor.budget
        self._structure = Structure(self._budget)
        self.finder = LawFinder(self._play, self._budget, surveyor.trust_pattern)
        self.prover = Prover(self._budget, False, _AUTOMATON_SECONDS)

    def _judge(self, box: Box) -> Judge:
        return self._surveyor.judge(Box(box.games, box.ranges), False)

    def whole(self, box: Box, keep: bool, need: Need, seconds: float) -> Census:
        """`seconds` is about what the plain engines would take."""
        values = need is Need.VALUES
        surveyor, terms, judge = self._surveyor, BoxTerms.of(box), self._judge(box)
        game, corner = box.games[0], tuple(span[-1] for span in box.ranges)
        if terms and terms.empty and not keep:
            surveyor.steps.append("no position meets the conditions")
            return Census()
        if isinstance(solver := judge.heaps.get(game), HeapSolver) and len(corner) == 1:
            reachable = not solver.out_of_reach(corner[0])
            if reachable and (census := self._by_code(box, terms, keep, judge, solver)):
                return census
        elif judge.heaps:
            return surveyor.plainly(box, keep, judge)
        sweep = bits = None
        if terms and len(box.games) == 1 and terms.computable and not (judge.heaps or terms.empty):
            if sweep := self._sweep(game, corner, self._play, seconds):
                seconds = sweep.seconds(corner)
            if self._play is Play.VALUES and not values:
                bits = self._sweep(game, corner, Play.OFFERS, seconds)
        quick = bits.seconds(corner) if bits else math.inf
        patience = 0 if need is Need.OUTCOMES else _PATIENCE if keep else WORTH_A_LAW
        if sweep and not keep and sweep.top(corner) > _MOST_VALUES:
            patience = 0
        if seconds > WORTH_A_LAW and quick > WORTH_A_LAW:
            if census := self._by_recurrence(box, terms, keep, values):
                return census
            self.finder.allow(min(seconds, quick))
            insist = values or seconds < patience
            if census := self._by_law(box, terms, keep, insist):
                return census
        with self.finder.without_law():
            chosen = bits if bits and seconds > patience else sweep
            if not (chosen and terms):
                return surveyor.plainly(box, keep)
            surveyor.steps.append(chosen.method)

            def swept(box: Box, terms: BoxTerms) -> Census:
                census = None
                if isinstance(chosen, RayBits) and not keep:
                    census = self._from_lost(box, terms, chosen.lost(terms.ranges))
                census = census or chosen.census(box, keep)
                census.has_values = chosen is sweep
                return census

            return self.verified(box, swept)

    def verified(self, box: Box, method: Callable[[Box, BoxTerms], Found]) -> Found:
        """As the surveyor's, for a box whose conditions have terms."""

        def with_terms(box: Box) -> Found:
            terms = BoxTerms.of(box)
            assert terms
            return method(box, terms)

        return self._surveyor.verified(box, with_terms)

    def _sweep(self, game: Game, corner: tuple[int, ...], play: Play, rival: float) -> Sweep | None:
        sweep = self._structure.sweep(game, len(corner), play)
        return sweep if sweep and sweep.seconds(corner) < rival and sweep.streams(corner) else None

    def _from_lost(self, box: Box, terms: BoxTerms, lost: Iterator[streams.Piece]) -> Census | None:
        """From the P-positions alone, if the others can be counted without a visit."""
        try:
            total, _ = tally(self.prover, terms.condition, terms.ends)
        except BEYOND:
            return None
        census = streams.census_of(lost, box, terms, None, self._budget)
        return of_outcomes(census.histogram[0], total, census.sum)

    def _recurrence(self, box: Box) -> Theorem | None:
        if self._play is not Play.VALUES or len(box.ranges) > 1:
            return None
        found = self._structure.takes(box.games[0], 1)
        return found.theorem(()) if found else None

    def _by_recurrence(
        self, box: Box, terms: BoxTerms | None, keep: bool, values: bool
    ) -> Census | None:
        if (recurrence := self._recurrence(box)) is None:
            return None
        budget, verified = self._budget, self._surveyor.verified

        def one_by_one(box: Box) -> Census:
            return survey(box, lambda state: recurrence.value(state[0][0]), budget, keep)

        def in_blocks(_: Box, terms: BoxTerms) -> Census:
            assert isinstance(recurrence, Blocks)
            span = terms.ranges[0]
            lost = recurrence.lost_below(span.stop) - recurrence.lost_below(span.start)
            return of_outcomes(lost, span.stop - span.start)

        def from_lost(box: Box, terms: BoxTerms) -> Census | None:
            assert not isinstance(recurrence, Blocks)
            if not recurrence.few_lost((span := terms.ranges[0])[-1], _ONE_BY_ONE):
                return None
            heaps = (heap for heap in recurrence.lost(span[-1]) if heap in span)
            return self._from_lost(box, terms, streams.lost_pieces(heaps))

        census = None
        if box.volume <= _FEW or (keep and box.volume <= _ONE_BY_ONE):
            census = verified(box, one_by_one)
        elif keep or values or not terms or terms.empty:
            pass
        elif isinstance(recurrence, Blocks):
            census = self.verified(box, in_blocks) if terms.plain else None
        elif terms.computable:
            census = self.verified(box, from_lost)
        self._surveyor.steps += [recurrence.method] * bool(census)
        return census

    def _by_code(
        self, box: Box, terms: BoxTerms | None, keep: bool, judge: Judge, solver: HeapSolver
    ) -> Census | None:
        if not (box.filters or box.summand) or box.volume <= _FEW:
            return self._surveyor.plainly(box, keep, judge)
        if not (terms and terms.computable):
            return self._surveyor.plainly(box, keep, judge)
        if box.volume > 5 * _ONE_BY_ONE and not keep and (label := self.period(box, terms.axes[0])):
            with self._surveyor.attempt(*BEYOND):
                return self.by_term(box, label, self._play is Play.VALUES)
        self._surveyor.steps.append(judge)
        return self._streamed(box, terms, solver.window, solver.top if keep else None)

    def _streamed(
        self,
        box: Box,
        terms: BoxTerms,
        window: Callable[[int, int], Array],
        top: Callable[[int], int] | None,
    ) -> Census:
        """Of one heap, whose labels come by the window. With their `top`, they are kept."""

        def streamed(box: Box, terms: BoxTerms) -> Census:
            pieces = streams.heap_pieces(span := terms.ranges[0], window)
            return streams.census_of(pieces, box, terms, top and top(span.stop), self._budget)

        self._budget.reserve_table(max(terms.ranges[0].stop - terms.ranges[0].start, 0) // 1000, 1)
        return self.verified(box, streamed)

    def by_cycle(self, box: Box, labels: Repeating, keep: bool, values: bool) -> Census | None:
        """For one heap whose labels repeat with no saltus. None if the filters are not plain.

        With `values`, the labels are elements of a monoid, which the caller has to check.
        """
        if not ((terms := BoxTerms.of(box)) and terms.computable):
            return None
        span = terms.ranges[0]
        if terms.empty and not keep:
            return Census()
        with self._surveyor.unverified() if values else contextlib.nullcontext():
            if span.stop - span.start > max(5 * _ONE_BY_ONE, len(labels.table)) and not keep:
                with self._surveyor.attempt(*BEYOND):
                    return self.by_term(box, lawful.term_of(labels, terms.axes[0]), values)
            top = (lambda _: int(labels.table.max())) if keep else None
            return self._streamed(box, terms, labels.window, top)

    def period(self, box: Box, heap: Term) -> Term | None:
        """The label of one heap, if its game has a code with a proved period."""
        judge = self._judge(box)
        if not isinstance(solver := judge.heaps.get(box.games[0]), HeapSolver):
            return None
        if solver.out_of_reach(max(box.ranges[0][-1], 2**62)) or not (law := solver.search.law):
            return None
        self._surveyor.steps.append(judge)
        return lawful.term_of(law, heap)

    def by_term(self, box: Box, label: Term, values: bool) -> Census:
        """It may raise one of `BEYOND`."""

        def by_paths(_: Box, terms: BoxTerms) -> Census:
            nonlocal values
            with contextlib.suppress(*BEYOND):
                if values and (found := lawful.tallies(self.prover, terms, label)):
                    return Census(found.counts, found.weights.get(0, 0))
            values = False  # The corner has few values, but is to be counted as the box was.
            return lawful.census(self.prover, terms, eq(label, 0))

        self._surveyor.steps.append(PATHS)
        return self.verified(box, by_paths)

    def having(self, box: Box, values: Iterable[int]) -> Counter[int]:
        """How many positions have each of a few values, where there are too many to list."""
        with self._surveyor.attempt(*BEYOND):
            if (terms := BoxTerms.of(box)) and (label := self.label(box, terms.axes, True)):
                having = {x: conjunction(terms.condition, eq(label, x)) for x in values}
                return Counter(
                    {x: tally(self.prover, own, terms.ends)[0] for x, own in having.items()}
                )
        raise _too_many(box)

    def label(self, box: Box, axes: Sequence[Term], values: bool) -> Term | None:
        """As a term, for a part of a sum."""
        if len(axes) == 1 and (label := self.period(box, axes[0])):
            return label
        self.finder.allow(math.inf)
        with contextlib.suppress(*BEYOND):
            return known.term(axes) if (known := self.law(box, values)) else None
        return None

    def tallies(self, box: Box, terms: BoxTerms) -> Tallies | None:
        with self._surveyor.attempt(*BEYOND):
            label = self.label(box, terms.axes, True)
            self._surveyor.steps.append(PATHS)
            return lawful.tallies(self.prover, terms, label) if label else None
        return None

    def of_sum(self, box: Box, labels: Sequence[Term], fixed: dict[int, int]) -> Census | None:
        """Who wins, from the labels of the parts. Some axes have a `fixed` coordinate."""

        def by_paths(_: Box, terms: BoxTerms) -> Census:
            return lawful.census(self.prover, terms.fixing(fixed), lawful.cancel(labels))

        with self._surveyor.attempt(*BEYOND):
            self._surveyor.steps.append(PATHS)
            return self.verified(box, by_paths)
        return None

    def spectrum(self, box: Box) -> dict[int, int]:
        """As `walsh.spectrum`, for values that are too many to list."""
        with self._surveyor.attempt(*BEYOND):
            if (terms := BoxTerms.of(box)) and (label := self.label(box, terms.axes, True)):
                return lawful.spectrum(self.prover, terms, label)
        raise _too_many(box)

    def law(self, box: Box, values: bool, glance: bool = False) -> Known | None:
        game, summands = box.games[0], len(box.games)
        known = self.finder.law(game, len(box.ranges) // summands, summands, values, glance)
        if known:
            self._surveyor.steps.append(known.method)
            self._surveyor.checked |= not known.proved
        return known

    def _by_law(self, box: Box, terms: BoxTerms | None, keep: bool, values: bool) -> Census | None:
        if box.volume > _ONE_BY_ONE and (keep or not terms):
            return None
        values &= self._play is Play.VALUES
        with self._surveyor.attempt(*BEYOND):
            known = self.law(box, values)
            if known and keep and self._play is Play.VALUES and not known.values:
                known = self.law(box, True, glance=True) or known
            if known is None:
                return None
            if terms and not keep and box.volume > _FEW:
                with self._surveyor.attempt(*BEYOND if box.volume <= _ONE_BY_ONE else ()):
                    return self.by_term(box, known.term(terms.axes), known.values)

            def label(state: tuple[tuple[int, ...], ...]) -> int:
                return known.label(*(x for part in state for x in part))

            def one_by_one(box: Box) -> Census:
                return replace(survey(box, label, self._budget, keep), has_values=known.values)

            return self._surveyor.verified(box, one_by_one)
        self.finder.note("A law was found, but its positions cannot be counted by an automaton.")
        return None
