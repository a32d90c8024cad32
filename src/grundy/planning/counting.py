"""Counting a box that is too large to visit, from a term or a stream of its labels."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from grundy.engines.arrays import Array
from grundy.engines.box import Box, Census, of_outcomes
from grundy.engines.oracle import Oracle
from grundy.errors import MemoryLimitError, UndecidedError
from grundy.logic.formulas import conjunction, eq
from grundy.logic.prover import Prover
from grundy.logic.term import Term
from grundy.periods.cycle import Periodic
from grundy.periods.terms import term_of
from grundy.planning.context import Context, Found
from grundy.planning.problem import Region, Want
from grundy.shortcuts import lawful, streams
from grundy.shortcuts.convolution import Tallies
from grundy.shortcuts.paths import tally
from grundy.shortcuts.terms import BoxTerms
from grundy.words import roughly

BEYOND = (UndecidedError, RecursionError)
ONE_BY_ONE, FEW = 20_000_000, 20_000
"""The most positions that Python visits, and those that it visits before an automaton is made."""
STREAMED = 10**8
"""NumPy visits so many heaps sooner than the automaton of a long period is made."""
_AUTOMATON_STEPS = 3e7
"""For the automaton of a count."""
PATHS = "paths through an automaton"


def _too_many(box: Box) -> MemoryLimitError:
    positions = roughly(box.volume)
    return MemoryLimitError(f"The {positions} positions have too many values to count their sums.")


class Counting:
    def __init__(self, context: Context) -> None:
        self._context, self._play, self._budget = context, context.play, context.budget
        self.prover = Prover(self._budget, False, _AUTOMATON_STEPS)

    def verified(self, box: Box, method: Callable[[Box, BoxTerms], Found]) -> Found:
        """As the context's, for a box whose conditions have terms."""

        def with_terms(box: Box) -> Found:
            terms = BoxTerms.of(box)
            assert terms
            return method(box, terms)

        return self._context.verified(box, with_terms)

    def from_lost(self, box: Box, terms: BoxTerms, lost: Iterator[streams.Piece]) -> Census | None:
        """From the P-positions alone, if the others can be counted without a visit."""
        try:
            total, _ = tally(self.prover, terms.condition, terms.ends)
        except BEYOND:
            return None
        census = streams.census_of(lost, box, terms, None, self._budget)
        return of_outcomes(census.histogram[0], total, census.sum)

    def streamed(
        self,
        box: Box,
        terms: BoxTerms,
        window: Callable[[int, int], Array],
        top: Callable[[int], int] | None,
    ) -> Census:
        """Of one heap, whose labels come by the window. With their `top`, they are kept."""

        def method(box: Box, terms: BoxTerms) -> Census:
            pieces = streams.heap_pieces(span := terms.ranges[0], window)
            return streams.census_of(pieces, box, terms, top and top(span.stop), self._budget)

        self._budget.reserve_table(max(terms.ranges[0].stop - terms.ranges[0].start, 0) // 1000, 1)
        return self.verified(box, method)

    def by_cycle(self, box: Box, labels: Periodic, keep: bool, values: bool) -> Census | None:
        """For one heap whose labels repeat with no saltus. None if the filters are not plain.

        With `values`, the labels are elements of a monoid, which the caller has to check.
        """
        if not ((terms := BoxTerms.of(box)) and terms.computable):
            return None
        span = terms.ranges[0]
        if terms.empty and not keep:
            return Census()
        with self._context.unverified() if values else contextlib.nullcontext():
            if span.stop - span.start > max(STREAMED, len(labels.table)) and not keep:
                with self._context.attempt(*BEYOND):
                    return self.by_term(box, term_of(labels, terms.axes[0]), values)
            top = (lambda _: int(labels.table.max())) if keep else None
            return self.streamed(box, terms, labels.window, top)

    def by_term(self, box: Box, label: Term, values: bool) -> Census:
        """It may raise one of `BEYOND`."""

        def by_paths(_: Box, terms: BoxTerms) -> Census:
            nonlocal values
            with contextlib.suppress(*BEYOND):
                if values and (found := lawful.tallies(self.prover, terms, label)):
                    return Census(found.counts, found.weights.get(0, 0))
            values = False  # The corner has few values, but is to be counted as the box was.
            return lawful.census(self.prover, terms, eq(label, 0))

        self._context.sources.append(PATHS)
        return self.verified(box, by_paths)

    def having(self, box: Box, values: Iterable[int]) -> Counter[int]:
        """How many positions have each of a few values, where there are too many to list."""
        with self._context.attempt(*BEYOND):
            if (terms := BoxTerms.of(box)) and (label := self.label(box, terms.axes, True)):
                having = {x: conjunction(terms.condition, eq(label, x)) for x in values}
                return Counter(
                    {x: tally(self.prover, formula, terms.ends)[0] for x, formula in having.items()}
                )
        raise _too_many(box)

    def label(self, box: Box, axes: Sequence[Term], values: bool) -> Term | None:
        """As a term, for a part of a sum."""
        context, want = self._context, Want.VALUE if values else Want.OUTCOME
        oracle: Oracle | None = context.answer(context.of_box(Region.FORMULA, box, want=want))
        with contextlib.suppress(*BEYOND):
            if oracle and (term := oracle.term(axes)):
                context.sources.append(oracle)
                return term
        return None

    def tallies(self, box: Box, terms: BoxTerms) -> Tallies | None:
        with self._context.attempt(*BEYOND):
            label = self.label(box, terms.axes, True)
            self._context.sources.append(PATHS)
            return lawful.tallies(self.prover, terms, label) if label else None
        return None

    def of_sum(self, box: Box, labels: Sequence[Term], fixed: dict[int, int]) -> Census | None:
        """Who wins, from the labels of the parts. Some axes have a `fixed` coordinate."""

        def by_paths(_: Box, terms: BoxTerms) -> Census:
            return lawful.census(self.prover, terms.fixing(fixed), lawful.cancel(labels))

        with self._context.attempt(*BEYOND):
            self._context.sources.append(PATHS)
            return self.verified(box, by_paths)
        return None

    def spectrum(self, box: Box) -> dict[int, int]:
        """As `walsh.spectrum`, for values that are too many to list."""
        with self._context.attempt(*BEYOND):
            if (terms := BoxTerms.of(box)) and (label := self.label(box, terms.axes, True)):
                return lawful.spectrum(self.prover, terms, label)
        raise _too_many(box)

    def by_law(self, law: Oracle, box: Box, keep: bool) -> Census | None:
        context, terms = self._context, BoxTerms.of(box)
        context.sources.append(law)
        if terms and not keep and box.volume > FEW:
            with context.attempt(*BEYOND):
                if label := law.term(terms.axes):
                    return self.by_term(box, label, law.values)
        if box.volume <= ONE_BY_ONE:
            return context.verified(box, lambda part: law.census(part, keep))
        context.obstacles.append(
            "A law was found, but its positions cannot be counted by an automaton."
        )
        return None
