"""The conditions of a box as formulas."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from grundy.engines import box as boxes
from grundy.errors import BeyondError, NotPlainError
from grundy.laws.symbolic import reading
from grundy.logic.arithmetic import linear, number
from grundy.logic.arrays import computable
from grundy.logic.formulas import FALSE, TRUE, conjunction, substitute
from grundy.logic.term import Term, variable
from grundy.rules import integers, read_expression
from grundy.rules.form import Form


def _read(rules: Form, position: tuple[Term, ...], condition: bool) -> Term:
    if (found := reading(rules, position, condition)).fails is not FALSE:
        raise BeyondError("an expression that may fail")
    return found.term


def read_term(term: boxes.BoxExpression, axes: tuple[Term, ...], condition: bool) -> Term:
    shape = integers(len(term.names))
    rules = read_expression(term.expression, shape, term.bind, {}, condition)
    return _read(rules, axes[term.start : term.start + len(shape)], condition)


@dataclass(frozen=True)
class BoxTerms:
    axes: tuple[Term, ...]
    ranges: tuple[range, ...]
    """Of the box, cut to the plain bounds of the game and of the filters."""
    condition: Term
    """The rest of the game's `where` and of the filters."""
    summand: Term | None

    @staticmethod
    def of(box: boxes.Box) -> BoxTerms | None:
        """None if an expression is beyond plain integer code."""
        axes = tuple(variable(f"x{axis:02}") for axis in range(len(box.ranges)))
        width, game = len(axes) // len(box.games), box.games[0]

        try:
            tests = [read_term(term, axes, True) for term in box.filters]
            if game.where:
                bind, constants = game.signature.bind, game.constants
                where = read_expression(game.where, integers(width), bind, constants, True)
                tests += [
                    _read(where, axes[i : i + width], True) for i in range(0, len(axes), width)
                ]
            summand = read_term(box.summand, axes, False) if box.summand else None
        except (NotPlainError, BeyondError):
            return None
        ranges = tuple(r if game.signed else range(max(r.start, 0), r.stop) for r in box.ranges)
        return BoxTerms(axes, ranges, conjunction(*tests), summand)._narrowed()

    def _narrowed(self) -> BoxTerms:
        """With the bounds on single axes moved into the ranges."""
        ranges, tests = dict(zip(self.axes, self.ranges, strict=True)), []
        for test in self.condition.args if self.condition.op == "and" else (self.condition,):
            factors, constant = linear(test.args[0]) if test.op == ">=" else ({}, 0)
            if len(factors) != 1 or (x := next(iter(factors))) not in ranges:
                tests.append(test)
            elif factors[x] > 0:
                ranges[x] = range(max(ranges[x].start, -constant), ranges[x].stop)
            else:
                ranges[x] = range(ranges[x].start, min(ranges[x].stop, constant + 1))
        return replace(self, ranges=tuple(ranges.values()), condition=conjunction(*tests))

    def _with(self, new: Mapping[Term, Term]) -> BoxTerms:
        summand = self.summand and substitute(self.summand, new)
        return replace(self, condition=substitute(self.condition, new), summand=summand)

    def fixing(self, values: Mapping[int, int]) -> BoxTerms:
        return self._with({self.axes[axis]: number(x) for axis, x in values.items()})._narrowed()

    def share(self, axes: Sequence[int], condition: Term, summand: Term) -> BoxTerms:
        """The terms of one part. Those of like parts are equal."""
        ranges, added = tuple(self.ranges[axis] for axis in axes), summand.constant != 0
        shared = BoxTerms(self.axes[: len(axes)], ranges, condition, summand if added else None)
        return shared._with({self.axes[axis]: x for axis, x in zip(axes, shared.axes, strict=True)})

    @property
    def empty(self) -> bool:
        return self.condition is FALSE or not all(self.ranges)

    @property
    def plain(self) -> bool:
        return self.condition is TRUE and not self.summand

    @property
    def computable(self) -> bool:
        return computable(self.condition) and computable(self.summand or TRUE)

    @property
    def ends(self) -> dict[str, tuple[int, int]]:
        return {x.name: (r.start, r.stop - 1) for x, r in zip(self.axes, self.ranges, strict=True)}
