"""A period as a term, for the provers."""

import numpy as np

from grundy.engines.arrays import Array
from grundy.logic.arithmetic import minus, operation, plus, quotient, remainder, times
from grundy.logic.formulas import choice, either, lt, property_of
from grundy.logic.term import Term
from grundy.periods.cycle import Periodic


def term_of(law: Periodic, heap: Term) -> Term:
    """The nim-value; or if there are none, the formula that the heap is lost."""

    def among(labels: Array, index: Term) -> Term:
        if law.values:
            return operation("lookup", index, data=tuple(labels.tolist()))
        return property_of("member", index, frozenset(np.flatnonzero(labels == 0).tolist()))

    term = among(law.by_remainder, remainder(heap, law.period))
    if law.cycle.saltus:
        rounds = quotient(minus(heap, law.preperiod), law.period)
        term = plus(term, times(law.cycle.saltus, rounds))
    if len(law.head):
        early = among(law.head, minus(heap, law.start))
        term = (choice if law.values else either)(lt(heap, law.preperiod), early, term)
    return term


def label_term(law: Periodic, heap: Term) -> Term:
    return term_of(law, heap) if law.values else choice(term_of(law, heap), 0, 1)
