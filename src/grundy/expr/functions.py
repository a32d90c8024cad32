"""The operators and functions of expressions, each refusing results too large to compute."""

import ast
import functools
import math
import operator
import re
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import Any

from grundy.nimbers import nim_sum

MAX_DIGITS = 10_000
_MAX_BITS = math.ceil(MAX_DIGITS * math.log2(10)) + 1
_MAX_ITEMS = 100_000


def _require_bits(bits: float) -> None:
    if bits > _MAX_BITS:
        raise OverflowError(f"the number would have more than {MAX_DIGITS:,} digits")


longest_given = ContextVar("the items of the longest list or word that is asked about", default=0)


def _require_items(items: int) -> None:
    if items > _MAX_ITEMS and items > (most := max(_MAX_ITEMS, 4 * longest_given.get())):
        raise OverflowError(f"the sequence would have more than {most:,} items")


def _power(base: int, exponent: int, modulus: int | None = None) -> int:
    if modulus is not None:
        return pow(base, exponent, modulus)
    if exponent < 0:
        raise ValueError("a negative power is not a whole number")
    if abs(base) > 1:
        _require_bits(min(exponent, 2 * _MAX_BITS) * math.log2(abs(base)))
    result: int = base**exponent
    return result


def _shift_left(value: int, places: int) -> int:
    _require_bits(operator.index(value).bit_length() + places if value else 0)
    return value << places


def _multiply(left: Any, right: Any) -> Any:
    if isinstance(left, int) and isinstance(right, int):
        _require_bits(left.bit_length() + right.bit_length() - 1)
    elif isinstance(left, int):
        _require_items(left * len(right))
    elif isinstance(right, int):
        _require_items(len(left) * right)
    return left * right


def _add(left: Any, right: Any) -> Any:
    if type(left) is not int and isinstance(left, str | tuple | list):
        _require_items(len(left) + len(right))
    return left + right


def _remainder(left: int, right: int) -> int:
    return operator.index(left) % right  # On a string, % would format.


def _range(*bounds: int) -> range:
    span = range(*bounds)
    _require_items((span.stop - span.start) // span.step)
    return span


def _replace(word: str, old: str, new: str, count: int = -1, /) -> str:
    _require_items(len(word) + word.count(old) * (len(new) - len(old)))
    return word.replace(old, new, count)


def _join(joint: str, parts: Iterable[str], /) -> str:
    parts = [*parts]
    _require_items(sum(map(len, parts)) + len(joint) * len(parts))
    return joint.join(parts)


def _text(number: int | str, /) -> str:
    return number if isinstance(number, str) else str(operator.index(number))


def _fullmatch(pattern: str, word: str, /) -> bool:
    try:
        return re.fullmatch(pattern, word) is not None
    except re.error as error:
        raise ValueError(f"the pattern is faulty, with {error}") from None


def method(owner: object, name: str) -> Callable[..., Any]:
    guarded = _GUARDED_METHODS.get(name) if isinstance(owner, str) else None
    return functools.partial(guarded, owner) if guarded else getattr(owner, name)


_FUNCTIONS: list[Callable[..., Any]] = [
    *(abs, all, any, bin, bool, chr, divmod, enumerate, filter, frozenset, int, len, list, map),
    *(max, min, next, ord, pow, range, reversed, set, sorted, str, sum, tuple, zip),
    *(math.gcd, math.isqrt, nim_sum, re.fullmatch),
]
FUNCTIONS = {function.__name__: function for function in _FUNCTIONS}
GUARDED_FUNCTIONS: dict[str, Callable[..., Any]] = FUNCTIONS | {
    "fullmatch": _fullmatch,
    "pow": _power,
    "range": _range,
    "str": _text,
}
_GUARDED_METHODS: dict[str, Callable[..., Any]] = {"join": _join, "replace": _replace}
METHODS = frozenset(
    """bit_count bit_length count index find rfind rindex startswith endswith strip lstrip rstrip
    split rsplit partition rpartition removeprefix removesuffix replace join lower upper swapcase
    isdigit isalpha islower isupper isdisjoint issubset issuperset union intersection difference
    """.split()  # noqa: SIM905
)
"""None of them changes its owner, or can make a long sequence from short ones unguarded."""

UNARY: dict[type[ast.AST], Callable[[Any], Any]] = {
    ast.Invert: lambda value: -1 - value,
    ast.Not: operator.not_,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
BINARY: dict[type[ast.AST], Callable[[Any, Any], Any]] = {
    ast.Add: _add,
    ast.Sub: operator.sub,
    ast.Mult: _multiply,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: _remainder,
    ast.Pow: _power,
    ast.LShift: _shift_left,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
