"""Reading Python's operators."""

import ast

from grundy.rules import numerals, sequences, subsets
from grundy.rules.flow import Flow
from grundy.rules.form import Const, Expr
from grundy.rules.scalars import ZERO, apply, boolean, negation, number
from grundy.rules.values import (
    LONGEST_UNROLLED,
    NONE,
    Bits,
    Mutable,
    Numeral,
    Repeated,
    Seq,
    UnsupportedError,
    Value,
)

_SIGNS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
# What the right operand must be, against 0, and what Python does otherwise.
_GUARDS = {
    "//": ("!=", "division by zero"),
    "%": ("!=", "division by zero"),
    "**": (">=", "a negative power is not an integer"),
    "<<": (">=", "negative shift count"),
    ">>": (">=", "negative shift count"),
}


def arithmetic(flow: Flow, sign: str, left: Value, right: Value) -> Expr:
    left, right = number(left), number(right)
    if sign in _GUARDS:
        test, reason = _GUARDS[sign]
        right = flow.bind(right)
        flow.require(apply(test, right, ZERO), reason)
    return apply(sign, left, right)


def binary(flow: Flow, operator: ast.operator, left: Value, right: Value) -> Value:
    if (sign := _SIGNS.get(type(operator))) is None:
        raise UnsupportedError("divide with /" if isinstance(operator, ast.Div) else "use @")
    if sign == "*" and isinstance(left, Expr) != isinstance(right, Expr):
        row, times = (right, left) if isinstance(left, Expr) else (left, right)
        row, times = sequences.ordered(flow, row, "multiply"), number(times)
        if isinstance(times, Const) and times.value <= LONGEST_UNROLLED:
            return sequences.rebuilt(flow, row.items * max(times.value, 0), row.kind)
        return Repeated(row.items, flow.bind(times))
    if sign == "+" and (like := next((x for x in (left, right) if isinstance(x, Numeral)), None)):
        return numerals.joined(flow, *(sequences.as_numeral(flow, x, like) for x in (left, right)))
    if sign in "-&|^" and (subsets.is_bits(left) or subsets.is_bits(right)):
        return of_sets(flow, sign, left, right)
    if sign == "+" and not isinstance(left, Expr):
        left, right = sequences.ordered(flow, left, "add"), sequences.ordered(flow, right, "add")
        if left.kind is not right.kind:
            raise UnsupportedError("add a tuple and a list")
        return sequences.rebuilt(flow, left.items + right.items, left.kind)
    return arithmetic(flow, sign, left, right)


def of_sets(flow: Flow, sign: str, left: Value, right: Value) -> Value:
    first = sequences.set_mask(flow, left, sign != "&")
    second = sequences.set_mask(flow, right, sign in "|^")
    if sign == "-":
        sign, second = "&", apply("^", second, Const((1 << len(flow.universe)) - 1))
    return flow.settle(Seq((apply(sign, first, second),), Bits))


def in_place(flow: Flow, operator: ast.operator, left: Value, right: Value) -> Value:
    """`left += right` and its kin, which change a list where it stands."""
    if isinstance(left, Mutable) and isinstance(operator, ast.Add):
        more = sequences.items_of(flow, right)
        flow.change(left, sequences.items_of(flow, left) + more)
        return left
    if not isinstance(left, Expr) and not (
        sequences.is_text(left) or getattr(left, "kind", None) is tuple
    ):
        raise UnsupportedError("change a sequence in place")
    return binary(flow, operator, left, right)


def unary(flow: Flow, operator: ast.unaryop, operand: Value) -> Expr:
    if isinstance(operator, ast.Not):
        return negation(sequences.truth(flow, operand))
    if isinstance(operator, ast.UAdd):
        return number(operand)
    return apply("-", ZERO if isinstance(operator, ast.USub) else Const(-1), operand)


def comparison(flow: Flow, operator: ast.cmpop, left: Value, right: Value) -> Expr:
    match operator:
        case ast.Eq() | ast.NotEq():
            test = sequences.equal(flow, left, right)
        case ast.In() | ast.NotIn():
            test = sequences.contains(flow, right, left)
        case ast.Is() | ast.IsNot():
            if right is not NONE or not (left is NONE or isinstance(left, Expr | Seq | Mutable)):
                raise UnsupportedError("use `is` on something that is only sometimes None")
            test = boolean(left is NONE)
        case _:
            return sequences.compare(flow, _SIGNS[type(operator)], left, right)
    return negation(test) if isinstance(operator, ast.NotEq | ast.NotIn | ast.IsNot) else test
