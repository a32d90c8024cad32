"""A table of remainders: the argument for a law about finitely many classes of positions."""

import itertools
import math
from collections.abc import Sequence

from grundy.logic.arithmetic import minus, remainder
from grundy.logic.formulas import conjunction, negation
from grundy.logic.term import Term
from grundy.reasoning.argument import Branch, Half, Shown
from grundy.reasoning.claim import Claim
from grundy.reasoning.examples import Examples, Mask
from grundy.reasoning.kinds import Kind, Ply
from grundy.reasoning.lemmas import REMAINDERS, Instance, remainders_of_powers
from grundy.reasoning.literals import Case, Literal, all_of, any_of
from grundy.reasoning.strategy import candidates

_MOST_CLASSES = 48
_MOST_CELLS = 120  # Of the table of moves from cold classes.
_NARROW = 6  # Values of a coordinate that is a class by itself.
_MOST_EXCEPTIONS = 3


def takes(claim: Claim, ply: Ply, classes: Sequence[Term]) -> list[Term]:
    """What a move takes from each coordinate that counts by its remainder."""
    rows = zip(claim.position, ply.targets[0], classes, strict=True)
    return [minus(x, to) for x, to, term in rows if term is not x]


def _classes(claim: Claim, cold: Sequence[Case]) -> dict[Term, range] | None:
    """For each coordinate, itself or a remainder, with the values that that has."""
    literals, found = [x for case in cold for x in case], {}
    for x in claim.position:
        own = [literal for literal in literals if x.name in literal.term.free]
        low, high = claim.domain.bounds(x)
        plain = all(x.modulus and x.term.args[0].op in ("var", "sum") for x in own)
        if low is not None and high is not None and high - low < _NARROW:
            found[x] = range(low, high + 1)
        elif own and plain:
            modulus = math.lcm(*(literal.modulus for literal in own))
            found[remainder(x, modulus)] = range(modulus)
        else:
            return None
    periods = [len(values) for term, values in found.items() if term.op == "%"]
    few = math.prod(map(len, found.values())) <= _MOST_CLASSES
    return found if few and max(periods, default=0) > 2 else None


class ClassTable:
    def __init__(self, claim: Claim, cold: tuple[Case, ...], classes: dict[Term, range]) -> None:
        self._claim, self._cold, self._terms = claim, cold, tuple(classes)
        every = itertools.product(*classes.values())
        cases = [tuple(map(Literal.among, classes, zip(values))) for values in every]
        self._examples = claim.examples.some([*map(all_of, cases)], 60)
        self._cases = [case for case in cases if self._examples.mask(all_of(case))]

    @staticmethod
    def of(claim: Claim, cold: tuple[Case, ...]) -> "ClassTable | None":
        plain = not claim.value and all(kind.form == "move" for kind in claim.kinds)
        classes = _classes(claim, cold) if plain else None
        return ClassTable(claim, cold, classes) if classes else None

    def _is_cold(self, case: Case) -> bool:
        return bool(self._examples.mask(conjunction(all_of(case), any_of(self._cold))))

    def _class_after(self, ply: Ply, examples: Examples, mask: Mask) -> Case | None:
        there = examples.at(self._claim.position, ply.targets[0])
        seen = [there.seen(term, mask) for term in self._terms]
        return tuple(map(Literal.among, self._terms, seen)) if {*map(len, seen)} == {1} else None

    def _amounts(self, kind: Kind) -> list[tuple[Case, tuple[Instance, ...]]] | None:
        """The classes of a kind's variable. It has none, or is a power that is taken."""
        amounts = takes(self._claim, Ply(kind, kind.variables), self._terms)
        if not kind.variables:
            return [((), ())]
        tests = [t for x in kind.limits if 1 in x for t in x.term.args[:1] if t.op == "scaled"]
        if not (tests and (*amounts,) == tests[0].args == kind.variables):
            return None
        modulus = next(term.args[1].constant or 1 for term in self._terms if term.op == "%")
        step = Instance(REMAINDERS, (*tests[0].data, modulus), kind.variables)
        rests = sorted(remainders_of_powers(*step.data))
        return [((Literal.among(remainder(amounts[0], modulus), [x]),), (step,)) for x in rests]

    def outward(self) -> Half | None:
        rows, steps = [], list[Instance]()
        for kind in self._claim.kinds:
            if (amounts := self._amounts(kind)) is None:
                return None
            ply, examples = Ply(kind, kind.variables), self._examples.extended(kind.variables, 300)
            examples = examples.where(kind.guard)
            for (amount, reasons), case in itertools.product(
                amounts, filter(self._is_cold, self._cases)
            ):
                if mask := examples.mask(all_of((*case, *amount))):
                    if not (after := self._class_after(ply, examples, mask)):
                        return None
                    if any(
                        take.free - {k.name for k in kind.variables}
                        for take in takes(self._claim, ply, self._terms)
                    ):
                        return None
                    rows.append(
                        Branch(case, amount, ply, kind.limits, (Shown(ply.targets[0], after),))
                    )
                    steps += reasons
        return (
            Half((*rows,), steps=(*dict.fromkeys(steps),), classes=self._terms)
            if 0 < len(rows) <= _MOST_CELLS
            else None
        )

    def inward(self, ends: Sequence[Case]) -> Half | None:
        claim, examples = self._claim, self._examples
        moves = [
            ply
            for ply in candidates(claim, [x for c in self._cold for x in c])
            if not any(x.free for x in ply.values)
        ]
        wins = {
            ply: examples.mask(
                conjunction(ply.clause.guard, claim.at(any_of(self._cold), ply.targets[0]))
            )
            for ply in moves
        }
        steady = [ply for ply in moves if not any(x.free for x in takes(claim, ply, self._terms))]
        steady.sort(
            key=lambda ply: sum(abs(x.constant or 0) for x in takes(claim, ply, self._terms))
        )
        rows, exceptions = [], []
        for case in itertools.filterfalse(self._is_cold, self._cases):
            if not (mask := examples.mask(conjunction(all_of(case), negation(any_of(ends))))):
                continue
            best = max(steady, key=lambda ply: (wins[ply] & mask).bit_count(), default=None)
            if not best or not (after := self._class_after(best, examples, mask & wins[best])):
                return None
            others = examples.models(examples.mask(all_of(case)) & ~wins[best], 20)
            points = [
                *dict.fromkeys(tuple(model[x.name] for x in claim.position) for model in others)
            ]
            axes = [i for i, term in enumerate(self._terms) if term.op == "%"]
            if points and (len(axes) > 1 or len(points) > _MOST_EXCEPTIONS):
                return None
            apart = (
                [~Literal.among(claim.position[axes[0]], (p[axes[0]] for p in points))]
                if points
                else []
            )
            rows.append(
                Branch(
                    (), (*case, *apart), best, best.kind.limits, (Shown(best.targets[0], after),)
                )
            )
            for point in points:
                exact = tuple(map(Literal.among, claim.position, zip(point)))
                if here := mask & examples.mask(all_of(exact)):
                    if not (ply := next((ply for ply in moves if wins[ply] & here), None)):
                        return None
                    shown = Shown(ply.targets[0], self._class_after(ply, examples, here) or ())
                    exceptions.append(Branch((), exact, ply, ply.kind.limits, (shown,)))
        return (
            Half((*rows, *exceptions), classes=self._terms)
            if len(exceptions) <= _MOST_EXCEPTIONS
            else None
        )
