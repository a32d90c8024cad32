"""Piles from which a move takes from L to R, where those may be scalars.

The value of a pile p is then p % (L + R) // L, by the theorem in `shortcuts/blocks.py`.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from grundy.list_rules.parts import Parts
from grundy.logic.arithmetic import minus, number
from grundy.logic.formulas import conjunction, differ, disjunction, eq, exists, le, lt
from grundy.logic.prover import Prover
from grundy.logic.term import variable

SAYS = (
    "a move takes from {0} to {1}, so by the theorem on takes from a range a pile has the value {2}"
)


class TakeRange(NamedTuple):
    fewest: str
    most: str

    def value(self, pile: str) -> str:
        if self.fewest == "1":
            return f"{pile} % ({self.most} + 1)"
        return f"{pile} % ({self.fewest} + {self.most}) // {self.fewest}"

    def holds(self, parts: Parts, prover: Prover) -> bool:
        pile, *scalars = map(variable, parts.names)
        known = {"1": number(1)} | {scalar.name: scalar for scalar in scalars}
        plain = parts.name == "piles" and pile.name not in parts.domain.free
        if not (
            plain and {*self} <= known.keys() and all(len(c.leaves) == 1 for c in parts.clauses)
        ):
            return False
        (fewest, most), left = map(known.__getitem__, self), variable("left.")
        natural = conjunction(parts.domain, *(le(0, x) for x in (pile, left, *scalars)))
        moves, faults = [], [lt(fewest, 1), lt(most, fewest)]
        for clause in parts.clauses:
            chosen = [variable(choice.name) for choice in clause.choices]
            if any(
                prover.find(conjunction(natural, lt(c.low, 0))) is not None for c in clause.choices
            ):
                return False  # The prover's variables are never negative.
            moves.append(exists(chosen, conjunction(clause.guard, eq(clause.leaves[0][0], left))))
            faults.append(exists(chosen, conjunction(clause.guard, lt(clause.leaves[0][0], 0))))
        take = minus(pile, left)
        faults.append(differ(disjunction(*moves), conjunction(le(fewest, take), le(take, most))))
        return all(prover.find(conjunction(natural, fault)) is None for fault in faults)


def candidates(parts: Parts) -> Iterator[TakeRange]:
    scalars = parts.names[1:] if parts.name == "piles" else ()
    return itertools.starmap(TakeRange, itertools.product(("1", *scalars), scalars))
