"""Who wins a subtraction game with very many takes, by a sieve from each lost heap upwards."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grundy.engines.box import FIRST, Box, Census, of_outcomes
from grundy.engines.oracle import Oracle
from grundy.model.options import Option
from grundy.rules import form
from grundy.rules.form import Expr, Form, Op
from grundy.runtime.budget import Budget

BYTES_A_STEP = 20_000
_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def takes_of(rules: Form) -> list[int] | None:
    """If the rules go through a constant list, and take each number that is at most the heap."""
    (heap,), values = rules.parameters, dict[Expr, Expr]()

    def plain(expr: Expr) -> Expr:
        """With the variables written out, and the heap on the right of a comparison."""
        if not isinstance(expr := values.get(expr, expr), Op):
            return expr
        args = (*map(plain, expr.args),)
        flip = expr.name in _FLIPPED and args[0] == heap
        return (
            Op(_FLIPPED[expr.name], args[::-1], "bool") if flip else Op(expr.name, args, expr.type)
        )

    def rest(body: form.Body) -> form.Body:
        while body and isinstance(first := body[0], form.Assign):
            values[first.var], body = plain(first.value), body[1:]
        return body

    body, label = rules.body, None
    if len(body) == 1 and isinstance(block := body[0], form.Block):
        body, label = block.body, block.label
    match body:
        case [form.For(counter, form.Const(0), form.Const(count), form.Const(1), inner)]:
            inner = rest(inner)
        case _:
            return None
    match inner:
        case [form.If(test, [form.Exit(left)], []), move] if left == label:
            sign, ordered = ">", True
        case [form.If(test, [move], [])]:
            sign, ordered = "<=", False
        case _:
            return None
    if not (isinstance(move, form.Yield) and move.kind == "move"):
        return None
    match plain(test), plain(move.targets[0].coordinates[0]):
        case Op(name, (form.Lookup(table, index) as take, bound)), Op("-", difference):
            fits = (name, index, bound, difference) == (sign, counter, heap, (heap, take))
            takes = [*table[:count]]
            return (
                takes
                if fits and min(takes) > 0 and not (ordered and takes != sorted(takes))
                else None
            )
    return None


class Sieve(Oracle):
    method, values = "a sieve from the lost heaps", False

    def __init__(self, takes: list[int], misere: bool, budget: Budget) -> None:
        self._takes, self._misere, self._budget = sorted({*takes}), misere, budget
        self._won = np.zeros(0, np.uint8)

    def _reach(self, heap: int) -> None:
        if heap < len(self._won):
            return
        size, budget = max(heap + 1, 2 * len(self._won)) // 8 + 1, self._budget
        budget.reserve_table(8 * size, 4)
        row = np.zeros(8 * size + 8, np.uint8)
        row[[take for take in self._takes if take < 8 * size]] = 1
        # The takes as bits, at each of the places that a heap can have in its byte.
        shifted = [
            np.packbits(np.roll(row, bit)[: 8 * size], bitorder="little") for bit in range(8)
        ]
        row[:] = 0
        row[: self._takes[0] * self._misere] = 1
        won = np.packbits(row[: 8 * size], bitorder="little")
        marks, reach = won.data, min(self._takes[-1] // 8 + 2, size)
        for place in range(size):
            for bit in range(8) if marks[place] < 255 else ():
                if not marks[place] >> bit & 1:
                    later = won[place : place + reach]
                    later |= shifted[bit][: len(later)]
                    budget.spend(2 + len(later) / BYTES_A_STEP)
        self._won = np.unpackbits(won, bitorder="little")

    def label(self, *position: Any) -> int:
        self._reach(position[0])
        return int(self._won[position[0]])

    def options(self, label: int, *position: Any) -> Iterator[Option]:
        left = (position[0] - take for take in self._takes if take <= position[0])
        return ((heap,) for heap in left if self.label(heap) == label)

    def census(self, box: Box, keep: bool) -> Census:
        (span,) = box.ranges
        self._reach(span[-1])
        if box.filters or box.summand or span.start < 0:
            return super().census(box, keep)
        labels = self._won[span.start : span.stop]
        census = of_outcomes(len(labels) - int(labels.sum()), len(labels))
        census.marks = labels + FIRST if keep else None
        return census
