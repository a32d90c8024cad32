"""Python's operators, on numbers, letters and sequences."""

import ast

from grundy.list_rules import sequences
from grundy.list_rules.flow import ListFlow
from grundy.list_rules.iteration import listed
from grundy.list_rules.values import (
    NONE,
    Dictionary,
    Letter,
    ListItems,
    ListRange,
    Order,
    Value,
    integer,
    merged,
    unsupported,
)
from grundy.logic.arithmetic import minus, number, operation, plus, raised, times
from grundy.logic.formulas import FALSE, TRUE, choice, eq, le, lt, negation
from grundy.logic.smtlib import FORMULAS
from grundy.logic.term import Term
from grundy.rules.values import UnsupportedError

_NAMES = {
    ast.Mult: "*",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
}


def truth(flow: ListFlow, value: Value) -> Term:
    match flow.read(value):
        case Term() as term:
            return term if term.op in FORMULAS else _nonzero(term)
        case Letter():
            return TRUE
        case ListRange(start, stop, step):
            return lt(start, stop) if step > 0 else lt(stop, start)
        case ListItems() as seq if seq.kind in (tuple, list, str, set):
            return sequences.filled(flow, seq)
    if value == NONE:
        return FALSE
    raise unsupported("test", flow.read(value))


def _nonzero(term: Term) -> Term:
    return le(1, term) if term.bounds[0] == 0 else negation(eq(term, 0))


def made(flow: ListFlow, seq: ListItems) -> Value:
    """A new sequence, as the kind of value that Python gives."""
    items = seq.items
    if seq.kind is str and items and len(items) == 1:
        return items[0]
    return flow.box(seq) if seq.kind is list else seq


def by_letter(flow: ListFlow, letter: Letter, numbers: list[int]) -> Term:
    """One of these numbers, which are in the order of the letters."""
    if len({value - code for code, value in enumerate(numbers)}) == 1:
        return plus(letter.code, numbers[0])
    found = number(numbers[-1])
    for code, value in enumerate(numbers[:-1]):
        found = choice(eq(letter.code, code), value, found)
    return found


def unary(op: ast.unaryop, value: Value) -> Term:
    term = integer(value)
    return (
        term if isinstance(op, ast.UAdd) else minus(-1 if isinstance(op, ast.Invert) else 0, term)
    )


def binary(flow: ListFlow, op: ast.operator, left: Value, right: Value) -> Value:
    if isinstance(left, Term) and isinstance(right, Term):
        return arithmetic(flow, type(op), integer(left), integer(right))
    if isinstance(left, ListRange) or isinstance(right, ListRange):
        raise unsupported("compute with", ListRange(number(0), number(0)))
    if isinstance(op, ast.Mult):
        seq, count = (right, left) if isinstance(left, Term) else (left, right)
        return made(
            flow, sequences.repeated(flow, sequences.ordered(flow, seq, "repeat"), integer(count))
        )
    a, b = (sequences.sequence(flow, value, "compute with") for value in (left, right))
    if not isinstance(op, ast.Add) or a.kind is not b.kind or a.kind not in (tuple, list, str):
        raise unsupported("compute with", a)
    order: Order = "set" if "set" in (a.order, b.order) else "any" if a.order or b.order else ""
    return made(flow, ListItems(a.segments + b.segments, a.kind, order))


def arithmetic(flow: ListFlow, op: type, a: Term, b: Term) -> Term:
    if op in (ast.Add, ast.Sub):
        return plus(a, b) if op is ast.Add else minus(a, b)
    if op in (ast.FloorDiv, ast.Mod):
        flow.require(negation(eq(b, 0)), "there is a division by 0")
    if op in _NAMES:
        return operation(_NAMES[op], a, b)
    if op not in (ast.Pow, ast.LShift, ast.RShift):
        raise UnsupportedError("use an operator that is not one of whole numbers")
    flow.require(le(0, b), "a power or a shift is negative")
    if op is ast.Pow:
        return raised(a, b)
    return (
        times(a, raised(number(2), b))
        if op is ast.LShift
        else operation("//", a, raised(number(2), b))
    )


def compare(flow: ListFlow, op: ast.cmpop, left: Value, right: Value) -> Term:
    match op:
        case ast.Is() | ast.IsNot() if NONE in (left, right):
            holds = TRUE if left == right else FALSE
            return holds if isinstance(op, ast.Is) else negation(holds)
        case ast.Eq() | ast.NotEq():
            holds = sequences.equal(flow, left, right)
            return holds if isinstance(op, ast.Eq) else negation(holds)
        case ast.In() | ast.NotIn():
            holds = sequences.contains(
                flow, right if isinstance(right, ListRange) else listed(flow, right), left
            )
            return holds if isinstance(op, ast.In) else negation(holds)
        case ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE():
            if isinstance(left, Letter) and isinstance(right, Letter):
                left, right = (by_letter(flow, x, [*map(ord, flow.letters)]) for x in (left, right))
            sides = integer(left), integer(right)
            test = lt if isinstance(op, ast.Lt | ast.Gt) else le
            return test(*sides) if isinstance(op, ast.Lt | ast.LtE) else test(*sides[::-1])
    raise UnsupportedError("use `is`")


def looked_up(flow: ListFlow, table: Dictionary, key: Value, default: Value | None) -> Value:
    found = default
    if default is None:
        flow.require(sequences.contains(flow, table.keys, key), "a key is missing")
    for entry, value in zip(table.keys.segments, table.values.segments, strict=True):
        if entry.places:
            raise unsupported("look up in", table)
        test = sequences.some(ListItems((entry,)), lambda other: sequences.equal(flow, other, key))
        found = value.value if found is None else merged(test, value.value, found)
    return found or NONE


def subscript(flow: ListFlow, owner: Value, index: Value) -> Value:
    if isinstance(owner, Dictionary):
        return looked_up(flow, owner, index, owner.default)
    seq = sequences.sequence(flow, owner, "take an item of")
    if seq.kind not in (tuple, list, str):
        raise unsupported("take an item of", seq)
    return sequences.subscript(flow, seq, integer(index))
