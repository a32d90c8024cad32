"""Reading what rules do with tuples, lists, sets and ranges: loops, indexing, comparison."""

import sys
from collections.abc import Sequence

from grundy.rules import form
from grundy.rules.flow import Flow
from grundy.rules.form import FALSE, Const, Expr
from grundy.rules.scalars import (
    ONE,
    ZERO,
    apply,
    boolean,
    conditional,
    conjunction,
    disjunction,
    negation,
    nonzero,
    number,
)
from grundy.rules.source import lift
from grundy.rules.values import (
    LONGEST_UNROLLED,
    Bag,
    Constants,
    Mutable,
    Range,
    Seq,
    Static,
    Stream,
    UnsupportedError,
    Value,
    Visitor,
    unsupported,
)

_SHORT_LOOP = 12


def contents(flow: Flow, value: Value) -> Value:
    """A list's items as they are at this point; any other value as it is."""
    if isinstance(value, Mutable):
        if value not in flow.state:
            raise UnsupportedError("use a list that only some paths make")
        return flow.state[value]
    return value


def constant(value: Value, use: str) -> int:
    if not isinstance(expr := number(value), Const):
        raise UnsupportedError(f"use {use} that depends on the position")
    return expr.value


def _known(value: Value) -> Sequence[int] | None:
    """The items of a table or a constant range, if they are few enough to write out."""
    match value:
        case Constants(items) if len(items) <= LONGEST_UNROLLED:
            return items
        case Range(Const(start), Const(stop), Const(step)):
            span = range(start, stop, step)
            return None if span[LONGEST_UNROLLED:] else span
    return None


def items_of(flow: Flow, value: Value) -> tuple[Value, ...]:
    """The items of anything whose length is the same at every position."""
    value = contents(flow, value)
    if isinstance(value, Seq):
        return value.items
    if (known := _known(value)) is not None:
        return tuple(map(Const, known))
    if isinstance(value, Range | Constants):
        raise UnsupportedError("build a sequence that is long, or whose length varies")
    if not isinstance(value, Stream):
        raise unsupported("take the items of", value)
    slot = object()
    flow.state[slot] = Seq(())

    def append(item: Value) -> None:
        so_far = flow.state[slot]
        if isinstance(so_far, Seq):
            flow.state[slot] = Seq((*so_far.items, flow.settle(item)))
        if not isinstance(so_far, Seq) or len(so_far.items) >= LONGEST_UNROLLED:
            raise UnsupportedError("build a sequence that is long, or whose length varies")

    value.each(append)
    return items_of(flow, flow.state.pop(slot))


def each(flow: Flow, value: Value, visit: Visitor) -> None:
    """Read a loop over a value, whose body `visit` reads."""
    match value:
        case Stream():
            value.each(visit)
        case Mutable():
            place = 0  # Python sees changes to a list as it loops over it.
            while place < len(items := items_of(flow, value)):
                flow.step()
                visit(items[place])
                place += 1
        case Seq(items):
            for item in items:
                flow.step()
                visit(item)
        case Range() | Constants():
            _loop(flow, value, visit)
        case Static(dict() as mapping) if type(mapping) is dict:
            each(flow, lift(tuple(mapping)), visit)
        case _:
            raise unsupported("loop over", value)


def _loop(flow: Flow, value: Range | Constants, visit: Visitor) -> None:
    known = _known(value)
    span = value if isinstance(value, Range) else Range(ZERO, Const(len(value.items)), ONE)

    def rolled() -> None:
        var = flow.variable("i")
        item = var if isinstance(value, Range) else form.Lookup(value.items, var)
        with flow.may_unroll(known is not None and len(known) <= _SHORT_LOOP):
            flow.loop(
                lambda: visit(item),
                lambda body: form.For(var, span.start, span.stop, span.step, body),
            )

    def unrolled() -> None:
        each(flow, Seq(items_of(flow, value)), visit)

    if known is None:
        rolled()
    elif len(known) < 2:
        unrolled()
    else:
        flow.attempt(rolled, unrolled)


def size_of(flow: Flow, span: Range) -> Expr:
    """Only `len` fails on a very long range."""
    start, step = flow.bind(span.start), flow.bind(span.step)
    if step in (ONE, Const(-1)):
        count = apply("-", *((span.stop, start) if step == ONE else (start, span.stop)))
    else:
        count = apply("-", ZERO, apply("//", apply("-", start, span.stop), step))
    return flow.bind(apply("max", count, ZERO))


def length(flow: Flow, value: Value) -> Expr:
    match value := contents(flow, value):
        case Seq(items) | Constants(items):
            return Const(len(items))
        case Bag(members):
            total: Expr = ZERO
            for place, member in enumerate(members):
                new = negation(contains(flow, Seq(members[:place]), member))
                total = flow.bind(apply("+", total, new))
            return total
        case Range():
            count = size_of(flow, value)
            flow.require(apply("<=", count, Const(sys.maxsize)), "the range is too long for len")
            return count
    raise unsupported("take the length of", value)


def truth(flow: Flow, value: Value) -> Expr:
    match value := contents(flow, value):
        case Seq(items) | Constants(items) | Bag(items):
            return boolean(bool(items))
        case Range():
            return nonzero(size_of(flow, value))
        case Static(None):
            return FALSE
    if not isinstance(value, Expr):
        raise unsupported("test", value)
    return nonzero(value)


def _place(flow: Flow, index: Value, size: int) -> Expr:
    """An index, checked and counted from the front."""
    place = flow.bind(number(index))
    inside = conjunction(apply("<=", Const(-size), place), apply("<", place, Const(size)))
    flow.require(inside if size else FALSE, "the index is out of range")
    return flow.bind(conditional(apply("<", place, ZERO), apply("+", place, Const(size)), place))


def _prefer_constant(flow: Flow, place: Expr) -> None:
    if flow.unrollable and not isinstance(place, Const):
        raise UnsupportedError("index with a loop's counter")  # The loop is then written out.


def select(flow: Flow, test: Expr, then: Value, otherwise: Value) -> Value:
    """One of two values that are both computed already."""
    if isinstance(test, Const):
        return then if test.value else otherwise
    if isinstance(then, Expr) and isinstance(otherwise, Expr):
        return flow.bind(conditional(test, then, otherwise))
    return flow.choose(test, lambda: then, lambda: otherwise)


def get_item(flow: Flow, sequence: Value, index: Value) -> Value:
    match sequence := contents(flow, sequence):
        case Constants(table, kind) if kind is not frozenset:
            place = _place(flow, index, len(table))
            return (
                Const(table[place.value]) if isinstance(place, Const) else form.Lookup(table, place)
            )
        case Seq(items, kind) if kind is not frozenset:
            place = _place(flow, index, len(items))
            _prefer_constant(flow, place)
            return _pick(flow, place, [(Const(i), item) for i, item in enumerate(items)])
        case Static(dict() as mapping) if type(mapping) is dict:
            key = flow.settle(index)
            flow.require(contains(flow, sequence, key), "the key is missing")
            keys, values = (items_of(flow, lift(tuple(v))) for v in (mapping, mapping.values()))
            return _pick(flow, key, list(zip(keys, values, strict=True)))
    raise unsupported("index", sequence)


def _pick(flow: Flow, key: Value, cases: list[tuple[Value, Value]]) -> Value:
    chosen = cases[-1][1]
    for other, value in cases[-2::-1]:
        chosen = select(flow, equal(flow, key, other), value, chosen)
    return chosen


def set_item(flow: Flow, sequence: Value, index: Value, value: Value) -> None:
    if not isinstance(sequence, Mutable):
        raise unsupported("change", sequence)
    items, value = items_of(flow, sequence), flow.settle(value)
    place = _place(flow, index, len(items))
    _prefer_constant(flow, place)
    changed = [select(flow, apply("==", place, Const(i)), value, x) for i, x in enumerate(items)]
    flow.change(sequence, changed)


def rebuilt(flow: Flow, items: Sequence[Value], kind: type) -> Value:
    """A new tuple or list."""
    if len(items) > LONGEST_UNROLLED:
        raise UnsupportedError("build a sequence that is long, or whose length varies")
    return flow.new_list(items) if kind is list else flow.settle(Seq(tuple(items)))


def ordered(flow: Flow, value: Value, action: str) -> Seq:
    """A tuple or list, with its items at hand."""
    value = contents(flow, value)
    if not isinstance(value, Seq | Constants) or value.kind not in (tuple, list):
        raise unsupported(action, value)
    return Seq(items_of(flow, value), value.kind)


def equal(flow: Flow, left: Value, right: Value) -> Expr:
    if isinstance(left, Expr) and isinstance(right, Expr):
        return apply("==", left, right)
    first, second = ordered(flow, left, "compare"), ordered(flow, right, "compare")
    if first.kind is not second.kind or len(first.items) != len(second.items):
        return FALSE
    return conjunction(*(equal(flow, a, b) for a, b in zip(first.items, second.items, strict=True)))


def compare(flow: Flow, sign: str, left: Value, right: Value) -> Expr:
    """`<`, `<=`, `>` or `>=`, on numbers or, as in a dictionary, on sequences."""
    if isinstance(left, Expr) and isinstance(right, Expr):
        return apply(sign, left, right)
    first, second = ordered(flow, left, "compare"), ordered(flow, right, "compare")
    if first.kind is not second.kind:
        raise UnsupportedError("compare a tuple with a list")
    result = apply(sign, Const(len(first.items)), Const(len(second.items)))
    for a, b in reversed(list(zip(first.items, second.items, strict=False))):
        result = conditional(equal(flow, a, b), result, compare(flow, sign, a, b))
    return result


def contains(flow: Flow, container: Value, item: Value) -> Expr:
    item = flow.settle(item)
    match container := contents(flow, container):
        case Static(dict() as mapping) if type(mapping) is dict:
            return contains(flow, lift(frozenset(mapping)), item)
        case Seq(kind=kind) | Constants(kind=kind) if kind is bytes:
            pass
        case _ if _is_set(container) and not _hashable(item):
            raise unsupported("look in a set for", item)
        case Seq(items) | Bag(items):
            return disjunction(*(equal(flow, item, other) for other in items))
        case Constants(table):
            return form.Member(tuple(sorted(set(table))), number(item))
        case Range(start, stop, step):
            rising = conjunction(apply("<=", start, item), apply("<", item, stop))
            falling = conjunction(apply(">=", start, item), apply(">", item, stop))
            on_step = apply("==", apply("%", apply("-", item, start), step), ZERO)
            return conjunction(conditional(apply(">", step, ZERO), rising, falling), on_step)
    raise unsupported("look inside", container)


def _is_set(value: Value) -> bool:
    return isinstance(value, Bag) or (isinstance(value, Seq) and value.kind is frozenset)


def _hashable(value: Value) -> bool:
    if isinstance(value, Seq):
        return value.kind is tuple and all(map(_hashable, value.items))
    return isinstance(value, Expr)


def bag(flow: Flow, items: Sequence[Value]) -> Bag:
    for item in items:
        if not _hashable(item):
            raise unsupported("make a set of", item)
    return Bag(tuple(map(flow.settle, items)))
