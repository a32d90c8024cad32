"""The operators and functions of expressions, each refusing results too large to compute."""

import ast
import math
import operator
from collections.abc import Callable
from typing import Any

MAX_DIGITS = 10_000
_MAX_BITS = math.ceil(MAX_DIGITS * math.log2(10)) + 1
_MAX_ITEMS = 100_000


def _require_bits(bits: float) -> None:
    if bits > _MAX_BITS:
        raise OverflowError(f"the number would have more than {MAX_DIGITS:,} digits")


def _require_items(items: int) -> None:
    if items > _MAX_ITEMS:
        raise OverflowError(f"the sequence would have more than {_MAX_ITEMS:,} items")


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


def _remainder(left: int, right: int) -> int:
    return operator.index(left) % right  # On a string, % would format.


def _range(*bounds: int) -> range:
    span = range(*bounds)
    _require_items((span.stop - span.start) // span.step)
    return span


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "all": all,
    "any": any,
    "bool": bool,
    "divmod": divmod,
    "enumerate": enumerate,
    "gcd": math.gcd,
    "int": int,
    "isqrt": math.isqrt,
    "len": len,
    "list": list,
    "max": max,
    "min": min,
    "pow": pow,
    "range": range,
    "set": set,
    "sorted": sorted,
    "sum": sum,
    "tuple": tuple,
    "zip": zip,
}
GUARDED_FUNCTIONS: dict[str, Callable[..., Any]] = {**FUNCTIONS, "pow": _power, "range": _range}
METHODS = frozenset({"bit_count", "bit_length", "count"})

UNARY: dict[type[ast.AST], Callable[[Any], Any]] = {
    ast.Invert: lambda value: -1 - value,
    ast.Not: operator.not_,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
BINARY: dict[type[ast.AST], Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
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
