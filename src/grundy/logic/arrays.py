"""Terms on NumPy arrays, exactly: in 64 bits where they are sure to fit, and else in Python's."""

import functools
import math
import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from grundy.errors import BeyondError
from grundy.logic.term import MEANINGS, Term, digit_count, subterms

_DIRECT: dict[str, Callable[..., Any]] = {
    **{op: MEANINGS[op] for op in ("*", "&", "|", "^", ">=", "==", "abs")},
    "//": lambda a, b: a // np.where(b == 0, 1, b),
    "%": lambda a, b: a % np.where(b == 0, 1, b),
    "min": np.minimum,
    "max": np.maximum,
    "gcd": np.gcd,
    "if": np.where,
    "not": np.logical_not,
    "and": lambda *parts: functools.reduce(np.logical_and, parts, True),
    "or": lambda *parts: functools.reduce(np.logical_or, parts, False),
}
_TESTS = ("member", "power", "fibonacci")
_WORD = 2**62
_FEW = 64  # Members that are quicker to compare one by one.


def magnitude(term: Term, sizes: Mapping[str, int]) -> int:
    """A bound on the size of a term and of all in it, from those of its variables."""

    @functools.cache
    def of(term: Term) -> int:
        args = [*map(of, term.args)]
        match term.op:
            case "var":
                return sizes[term.name]
            case "sum":
                return abs(int(term.data[1])) + sum(
                    abs(int(c)) * max(x, 1) for c, x in zip(term.data[0], args, strict=True)
                )
            case "*":
                return math.prod(max(x, 1) for x in args)
            case "lookup":
                return max([*args, *(abs(int(x)) for x in term.data)])
            case "**" | "exists" | "holds":
                raise BeyondError("a power or a loop")
            case "above":
                return (args[0] + 1) * int(term.data)
            case "&" | "|" | "^" | "shift":
                return 2 * max(args) + 2
        return max([1, *args])

    return of(term)


def evaluate(term: Term, columns: Mapping[str, Any]) -> Any:
    """The columns broadcast. Raises `BeyondError` for a term with a quantifier or a power."""
    sizes = {name: int(np.max(np.abs(columns[name]), initial=0)) for name in term.free}
    kind = np.int64 if magnitude(term, sizes) < _WORD else object

    @functools.cache
    def of(term: Term) -> Any:
        if term.op == "var":
            return np.array(columns[term.name], kind, ndmin=1, copy=None)
        return applied(term, [*map(of, term.args)], kind)

    return of(term)


def applied(term: Term, args: list[Any], kind: Any) -> Any:
    """A term's operator, on the values of its arguments."""
    if term.op == "sum":
        return sum(map(operator.mul, term.data[0], args), np.array([term.data[1]], kind))
    if term.op == "lookup":
        return np.array(term.data, kind)[(args[0] % len(term.data)).astype(np.int64)]
    if term.op in _DIRECT:
        return _DIRECT[term.op](*args)
    if term.op == "member" and len(term.data) <= _FEW:
        return _DIRECT["or"](*(args[0] == member for member in term.data))
    if term.op == "bit_count" and kind is not object:
        return np.bitwise_count(args[0]).astype(kind)
    if term.op in ("digits", "above", "power") and kind is not object:
        powers = np.array([term.data**i for i in range(digit_count(_WORD, term.data))], kind)
        length = np.searchsorted(powers, abs(args[0]), "right")
        if term.op == "power":
            return args[0] == powers[length - 1]
        return length if term.op == "digits" else term.data**length
    data = () if term.data is None else (term.data,)
    each = np.frompyfunc(lambda x: MEANINGS[term.op](x, *data), 1, 1)
    return np.asarray(each(args[0])).astype(bool if term.op in _TESTS else kind)


def computable(term: Term) -> bool:
    return not any(inner.op in ("**", "exists", "holds") for inner in subterms(term))
