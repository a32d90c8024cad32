"""Formulas on small numbers, roughly. This only guides the search, so nothing rests on it."""

import functools
import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from grundy.errors import BeyondError
from grundy.logic.arrays import applied
from grundy.logic.nonlinear.quantifiers import inlined
from grundy.logic.term import Term, subterms
from grundy.runtime.budget import Spend

Rows = Mapping[str, Any]
"""A column of values for each variable."""
_DRAWN, _SIZES, _LARGEST = 12_000, (3, 7, 15, 40), 150
_MOST_CELLS, _CELLS_A_STEP, _STEPS_A_TERM = 2_000_000, 250, 6
_SLACK = 12
"""How far past the free variables a bound one is tried."""


def drawn(formula: Term) -> Rows:
    rng = np.random.default_rng(0)
    constants = (abs(t.data[1]) for t in subterms(formula) if t.op == "sum")
    top = min(max([_SIZES[-1], *(2 * c for c in constants)]), _LARGEST)
    sizes = np.array([*_SIZES, top]) + 1
    return {name: rng.integers(0, rng.choice(sizes, _DRAWN)) for name in sorted(formula.free)}


def count(rows: Rows) -> int:
    return max(map(len, rows.values()), default=1)


def taken(rows: Rows, places: Any) -> Rows:
    return {name: column[places] for name, column in rows.items()}


def _depth(term: Term, names: frozenset[str]) -> int:
    """The most of these variables that are free in one part."""
    return max(len(inner.free & names) for inner in subterms(term))


def _bound_names(terms: Iterable[Term]) -> list[str]:
    return sorted({name for t in subterms(*terms) if t.op == "exists" for name in t.data})


def reach(rows: Rows) -> int:
    return _SLACK + max((int(column.max(initial=0)) for column in rows.values()), default=0)


def affordable(rows: Rows, *formulas: Term) -> Rows:
    """The first rows, as many as leave room for trying each value of the bound variables."""
    names = frozenset(_bound_names(formulas))
    depth = max(_depth(formula, names) for formula in formulas)
    if depth > 1 and rows:
        largest = np.max([*rows.values()], axis=0)
        rows = taken(rows, largest <= max(np.median(largest), _SIZES[-2]) if len(largest) else [])
    return taken(rows, slice(max(_MOST_CELLS // reach(rows) ** depth, 1)))


def table(term: Term, rows: Rows, spend: Spend, names: tuple[str, ...] = ()) -> Any:
    """Its values, with an axis for the rows and one for the small values of each of `names`."""
    term = inlined(term)
    axes = [*names, *(name for name in _bound_names([term]) if name not in names)]
    side = reach(rows)

    def along(axis: int, values: Any) -> Any:
        return values.reshape([-1 if k == axis else 1 for k in range(len(axes) + 1)])

    @functools.cache
    def of(term: Term) -> Any:
        if term.op == "var":
            bound = term.name in axes
            return (
                along(axes.index(term.name) + 1, np.arange(side))
                if bound
                else along(0, rows[term.name])
            )
        args = [*map(of, term.args)]
        cells = math.prod(np.broadcast_shapes(*map(np.shape, args)))
        if term.op == "holds" or cells > 8 * _MOST_CELLS:
            raise BeyondError("an automaton, or many loops")
        spend(_STEPS_A_TERM + cells * len(args) / _CELLS_A_STEP)
        match term.op:
            case "exists":
                return args[0].any(tuple(axes.index(name) + 1 for name in term.data), keepdims=True)
            case "**":
                power = np.float_power(args[0], np.clip(args[1], 0, 99))
                return np.clip(power, -(2.0**40), 2.0**40).round().astype(np.int64) * (args[1] >= 0)
            case "isqrt":
                return np.sqrt(np.maximum(args[0], 0)).astype(np.int64)
        found = np.asarray(applied(term, args, np.int64))
        return found if args else along(0, found)

    try:
        with np.errstate(all="ignore"):
            found = of(term)
    except OverflowError:
        raise BeyondError("a number of more than 64 bits") from None
    shape = (count(rows), *[side] * len(names))
    return np.broadcast_to(found.reshape(found.shape[: len(shape)]), shape)
