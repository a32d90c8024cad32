"""Many values of the variables at once. Arguments are guessed on these, and then checked."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from grundy.errors import BeyondError
from grundy.logic.arrays import applied
from grundy.logic.term import Model, Term
from grundy.reasoning.functions import spelt_once
from grundy.runtime.budget import Spend

Mask = int
"""A set of examples, with a bit for each."""
LARGEST = 2**40
"""With larger numbers, sums and multiples might not fit in 64 bits."""
_DRAWN = 40_000
_STEPS_A_TERM, _EXAMPLES_A_STEP = 8, 300
"""Measured, for one operator on all the examples."""


class Examples:
    def __init__(self, columns: Mapping[str, Any], spend: Spend, kind: Any = np.int64) -> None:
        self.columns, self._spend, self._kind = dict(columns), spend, kind
        self.count = len(next(iter(self.columns.values())))
        self.every: Mask = (1 << self.count) - 1
        self._known: dict[Term, Any] = {}
        self._masks: dict[Term, Mask] = {}

    @staticmethod
    def drawn(names: Sequence[str], marks: Sequence[int], signed: bool, spend: Spend) -> Examples:
        """A box of small numbers, and scattered ones near the `marks`."""
        kind = object if max(marks, default=0) > LARGEST else np.int64
        total = _DRAWN // 20 if kind is object else _DRAWN
        side = min(int((total * 3 / 4) ** (1 / len(names))), 700)
        box = np.indices([side] * len(names)).reshape(len(names), -1) if side > 1 else None
        rng, shape = np.random.default_rng(0), (len(names), min(total // 4, 1500 * len(names)))
        spread = rng.integers(0, rng.choice([4, 12, 70, 300], shape))
        near = np.array([0, 0, *marks], kind)[rng.integers(0, len(marks) + 2, shape)]
        rows = np.where(near > 0, near - spread, spread)
        if signed:
            rows = rows * rng.choice([1, -1], shape)
        if box is not None:
            rows = np.hstack([(box - signed * (side // 2)).astype(kind), rows])
        return Examples(dict(zip(names, rows, strict=True)), spend, kind)

    def values(self, term: Term) -> Any:
        if term.op == "var":
            return self.columns[term.name]
        if term not in self._known:
            if term.op in ("exists", "holds", "**"):
                raise BeyondError("a loop or a power in an argument")
            if (plain := spelt_once(term)) is not term:
                found = self.values(plain)
            else:
                slowness = 30 if self._kind is object else 1
                self._spend(_STEPS_A_TERM + slowness * self.count / _EXAMPLES_A_STEP)
                found = applied(term, [*map(self.values, term.args)], self._kind)
            self._known[term] = found if term.free else np.broadcast_to(found, self.count)
        return self._known[term]

    def mask(self, formula: Term) -> Mask:
        if formula not in self._masks:
            flags = np.packbits(self.values(formula).astype(bool), bitorder="little")
            self._masks[formula] = int.from_bytes(flags.tobytes(), "little")
        return self._masks[formula]

    def places(self, mask: Mask) -> Any:
        packed = np.frombuffer(mask.to_bytes(self.count // 8 + 1, "little"), np.uint8)
        return np.flatnonzero(np.unpackbits(packed, bitorder="little"))

    def seen(self, term: Term, mask: Mask) -> list[int]:
        """The values that a term takes, ascending."""
        found: list[int] = np.unique(self.values(term)[self.places(mask)]).tolist()
        return found

    def _with(self, columns: Mapping[str, Any]) -> Examples:
        return Examples(columns, self._spend, self._kind)

    def only(self, places: Any) -> Examples:
        return self._with({name: column[places] for name, column in self.columns.items()})

    def where(self, formula: Term) -> Examples:
        return self.only(self.places(self.mask(formula)))

    def at(self, variables: Sequence[Term], terms: Sequence[Term]) -> Examples:
        """Each example with these variables set to these terms."""
        new = {x.name: self.values(term) for x, term in zip(variables, terms, strict=True)}
        return self._with(self.columns | new)

    def plus(self, models: Sequence[Model]) -> Examples:
        more = {name: [model.get(name, 0) for model in models] for name in self.columns}
        large = any(abs(x) > LARGEST for column in more.values() for x in column)
        kind = object if large else self._kind
        joined = {n: np.concatenate([c, np.array(more[n], kind)]) for n, c in self.columns.items()}
        return Examples(joined, self._spend, kind)

    def some(self, formulas: Sequence[Term], count: int) -> Examples:
        """About so many for each formula, half of them its smallest. Small ones come first."""
        rng, sizes = np.random.default_rng(0), np.abs([*self.columns.values()]).sum(axis=0)
        chosen = [np.zeros(0, np.intp)]
        for formula in formulas:
            places = self.places(self.mask(formula))
            chosen.append(places[np.argsort(sizes[places], kind="stable")[: count // 2]])
            chosen.append(rng.permutation(places)[: count // 2])
        places = np.unique(np.concatenate(chosen))
        return self.only(places[np.argsort(sizes[places], kind="stable")])

    def extended(self, variables: Sequence[Term], reach: int) -> Examples:
        """Each example many times, with values for more variables up to its size and `reach`."""
        if not variables or not self.count:
            return self._with(self.columns | {x.name: np.zeros(0, int) for x in variables})
        rng, total = np.random.default_rng(0), _DRAWN // (20 if self._kind is object else 1)
        many = self.only(np.arange(total) % self.count)
        sizes = np.maximum.reduce([abs(column) for column in many.columns.values()])
        for x in variables:
            tops = np.choose(rng.integers(0, 4, total), [5, min(reach, LARGEST), sizes, sizes]) + 1
            many.columns[x.name] = tops * rng.integers(0, 1 << 16, total) >> 16
        if self._kind is object:
            return many
        keys = sum(c * int(rng.integers(1 << 61)) for c in many.columns.values())
        return many.only(np.unique(keys, return_index=True)[1])

    def models(self, mask: Mask, most: int) -> list[dict[str, int]]:
        places = self.places(mask)[:most].tolist()
        return [{name: int(column[i]) for name, column in self.columns.items()} for i in places]
