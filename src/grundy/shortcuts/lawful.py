"""A census from a term for the labels, at any size."""

import random
from collections import Counter
from collections.abc import Sequence
from functools import partial, reduce

from grundy.engines.box import Census, of_outcomes
from grundy.errors import BeyondError
from grundy.logic.arithmetic import operation
from grundy.logic.automata.counting import walsh_entries
from grundy.logic.automata.numeration import BINARY
from grundy.logic.formulas import conjunction, eq
from grundy.logic.prover import Prover
from grundy.logic.term import Term, fresh, value
from grundy.shortcuts.convolution import Tallies
from grundy.shortcuts.paths import automaton_of, tally
from grundy.shortcuts.terms import BoxTerms

_MOST_VALUES, _SAMPLES = 300, 20  # Each value takes an automaton.


def census(prover: Prover, terms: BoxTerms, lost: Term) -> Census:
    """Of outcomes. Like all here, it may raise `BeyondError` or `UndecidedError`."""
    total, _ = tally(prover, terms.condition, terms.ends)
    count, added = tally(prover, conjunction(terms.condition, lost), terms.ends, terms.summand)
    return of_outcomes(count, total, added)


def _seems_bounded(terms: BoxTerms, label: Term) -> bool:
    """Only a guess, which spares a search for values that are too many."""
    rng = random.Random(0)
    points = [{x: rng.randint(*ends) for x, ends in terms.ends.items()} for _ in range(_SAMPLES)]
    return all(value(label, point) < _MOST_VALUES for point in points)


def tallies(prover: Prover, terms: BoxTerms, label: Term) -> Tallies | None:
    """None if the values are too many."""
    if terms.empty or not _seems_bounded(terms, label):
        return Tallies(Counter()) if terms.empty else None
    left, _ = tally(prover, terms.condition, terms.ends)
    counts, weights = Counter[int](), dict[int, int]()
    for nim_value in range(_MOST_VALUES):
        if counts.total() == left:
            return Tallies(+counts, {v: weights[v] for v in +counts})
        having = conjunction(terms.condition, eq(label, nim_value))
        counts[nim_value], weights[nim_value] = tally(prover, having, terms.ends, terms.summand)
    return None


def spectrum(prover: Prover, terms: BoxTerms, label: Term) -> dict[int, int]:
    """As `walsh.spectrum`, for values that are too many to list."""
    track = fresh("value")
    automaton = automaton_of(prover, conjunction(terms.condition, eq(label, track)), terms.ends)
    if automaton.numeration != BINARY:
        raise BeyondError("nim-sums of values that are not written in binary")
    return walsh_entries(automaton, terms.ends, track.name, prover.budget.check)


def cancel(labels: Sequence[Term]) -> Term:
    """That their nim-sum is 0. Two are just compared, which any numeration can do."""
    rest = reduce(partial(operation, "^"), labels[1:]) if len(labels) > 1 else 0
    return eq(labels[0], rest)
