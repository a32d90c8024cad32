"""Reading what rules do with tuples, lists, sets and ranges: loops, indexing, comparison."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace

from grundy.model.options import Gain, Result
from grundy.rules import data, form, numerals, stretches, subsets
from grundy.rules.flow import Flow
from grundy.rules.form import FALSE, TRUE, Const, Expr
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
    Bits,
    Constants,
    Distinct,
    Index,
    Keyed,
    Mutable,
    Numeral,
    Range,
    Seq,
    Slice,
    SortedBits,
    Static,
    Stream,
    UnsupportedError,
    Value,
    Visitor,
    string,
    unsupported,
)

_SHORT_LOOP = 12


def contents(flow: Flow, value: Value) -> Value:
    """A list's items as they are at this point; any other value as it is."""
    if isinstance(value, Mutable):
        if value not in flow.state:
            raise UnsupportedError("use a list that only some paths make")
        return flow.state[value]
    if isinstance(value, Seq) and value.kind in (Bits, SortedBits, Gain, Result):
        raise unsupported("look into", value)
    return Seq((value,), str) if _is_letter(value) else value


def _is_letter(value: Value) -> bool:
    return isinstance(value, Seq) and value.kind is chr


def is_text(value: Value) -> bool:
    return getattr(value, "kind", None) in (str, chr)


def as_numeral(flow: Flow, text: Value, like: Numeral) -> Numeral:
    """With the same symbols as another."""
    if not (is_text(text) if like.kind is str else getattr(text, "kind", None) is tuple):
        raise unsupported(f"join a {'string' if like.kind is str else 'tuple'} and", text)
    if isinstance(text, Numeral) and (text.symbols, text.base) == (like.symbols, like.base):
        return text
    return numerals.of_items(flow, items_of(flow, text), like)


def set_mask(flow: Flow, value: Value, kept: bool) -> Expr:
    """Of anything that is a set. `kept` is as in `subsets.bit`."""
    if getattr(value, "kind", None) is Bits:
        return subsets.mask_in(value)
    if isinstance(value, Bag):
        return subsets.mask_of(flow, value.items, kept)
    if getattr(getattr(value, "keys", value), "kind", None) is not frozenset:
        raise unsupported("combine a set and", value)
    return subsets.mask_of(flow, items_of(flow, value), kept)


def _as_slice(value: Value) -> Value:
    """A table of integers, in the form whose ends may vary."""
    if isinstance(value, Constants) and value.kind in (tuple, list):
        return Slice(value.items, ZERO, Const(len(value.items)), value.kind)
    if isinstance(value, Seq) and value.kind in (tuple, list, str):
        items = [x.items[0] if isinstance(x, Seq) and x.kind is chr else x for x in value.items]
        table = tuple(x.value for x in items if isinstance(x, Const))
        if len(table) == len(items) and (value.kind is str or items == [*value.items]):
            return Slice(table, ZERO, Const(len(table)), value.kind)
    return value


def _at(flow: Flow, text: Slice | Numeral, place: Expr) -> Value:
    if isinstance(text, Numeral):
        return numerals.item(text, place)
    found = data.item(text.items, flow.bind(apply("+", text.start, place)))
    return flow.settle(Seq((found,), chr) if text.kind is str else found)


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


def _is_short(size: Expr) -> bool:
    return isinstance(size, Const) and size.value <= LONGEST_UNROLLED


def items_of(flow: Flow, value: Value) -> tuple[Value, ...]:
    """The items of anything whose length is the same at every position."""
    value = contents(flow, value)
    if isinstance(value, Seq):
        return value.items
    if (known := _known(value)) is not None:
        return tuple(map(Const, known))
    value = value.keys if isinstance(value, Keyed) else value
    if isinstance(value, Slice | Numeral) and _is_short(size := length(flow, value)):
        return tuple(_at(flow, value, Const(k)) for k in range(constant(size, "a length")))
    if isinstance(value, Range | Constants | Slice | Numeral):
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
        case _ if subsets.is_bits(value):
            subsets.each(flow, value, visit)
        case Mutable():
            place = 0  # Python sees changes to a list as it loops over it.
            while place < len(items := items_of(flow, value)):
                flow.step()
                visit(items[place])
                place += 1
        case Seq():
            for item in items_of(flow, value):
                flow.step()
                visit(item)
        case Keyed(keys):
            each(flow, keys, visit)
        case Distinct():
            stretches.each(flow, value, visit)
        case Slice() | Numeral():
            places = Range(ZERO, length(flow, value), ONE)
            _loop(flow, places, lambda place: visit(_at(flow, value, number(place))))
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
    if subsets.is_bits(value):
        return apply("bit_count", subsets.mask_in(value))
    match value := contents(flow, value):
        case Seq(items) | Constants(items):
            return Const(len(items))
        case Slice(_, start, stop):
            return flow.bind(apply("-", stop, start))
        case Numeral(_, size):
            return size
        case Distinct(mask):
            return apply("bit_count", mask)
        case Keyed(keys):
            return length(flow, keys)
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
    if subsets.is_bits(value):
        return nonzero(subsets.mask_in(value))
    match value := contents(flow, value):
        case Seq(items) | Constants(items) | Bag(items):
            return boolean(bool(items))
        case Range():
            return nonzero(size_of(flow, value))
        case Slice() | Numeral() | Keyed():
            return nonzero(length(flow, value))
        case Static(None):
            return FALSE
    if not isinstance(value, Expr):
        raise unsupported("test", value)
    return nonzero(value)


def _place(flow: Flow, index: Value, size: Expr) -> Expr:
    """An index, checked and counted from the front."""
    place = flow.bind(number(index))
    inside = conjunction(apply("<=", apply("-", ZERO, size), place), apply("<", place, size))
    flow.require(FALSE if size == ZERO else inside, "the index is out of range")
    return flow.bind(conditional(apply("<", place, ZERO), apply("+", place, size), place))


def sliced(flow: Flow, owner: Value, bounds: Sequence[Expr | None]) -> Value:
    """The bounds are the start, the stop and the step."""
    *ends, step = bounds
    known = [x.value if isinstance(x, Const) else None for x in bounds]
    fixed = known.count(None) == [*bounds].count(None)
    if known[2] == 0:
        flow.fail("the step of a slice is zero")
    if isinstance(owner, Numeral) and known == [None, None, -1] and fixed:
        return replace(owner, backwards=not owner.backwards)
    long = isinstance(owner, Constants | Slice) and not _is_short(length(flow, owner))
    whole = _as_slice(owner) if long or not fixed or isinstance(owner, Numeral) else None
    if isinstance(whole, Slice | Numeral) and step in (None, ONE):
        size, places = length(flow, whole), list[Expr]()
        for end, usual in zip(ends, (ZERO, size), strict=True):
            x = usual if end is None else flow.bind(end)
            wrapped = apply("max", apply("+", x, size), ZERO)
            inside = conditional(apply("<", x, ZERO), wrapped, apply("min", x, size))
            places.append(usual if end is None else flow.bind(inside))
        start, stop = places
        stop = stop if None in ends else flow.bind(apply("max", start, stop))
        if isinstance(whole, Numeral):
            return numerals.between(flow, whole, start, stop)
        first, last = (flow.bind(apply("+", whole.start, x)) for x in (start, stop))
        return Slice(whole.items, first, last, whole.kind)
    if not fixed:
        raise UnsupportedError("use a slice that depends on the position")
    row = ordered(flow, owner, "slice")
    return rebuilt(flow, row.items[slice(*known)], row.kind)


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
            place = _place(flow, index, Const(len(table)))
            return (
                Const(table[place.value]) if isinstance(place, Const) else form.Lookup(table, place)
            )
        case Seq(items, kind) if kind is not frozenset:
            place = _place(flow, index, Const(len(items)))
            _prefer_constant(flow, place)
            return _pick(flow, place, [(Const(i), item) for i, item in enumerate(items)])
        case Slice() | Numeral():
            return _at(flow, sequence, _place(flow, index, length(flow, sequence)))
        case Keyed(_, finder, column) if column is not None:
            present, place = _looked_for(flow, finder, index)
            flow.require(present, "the key is missing")
            return flow.settle(data.item(column, flow.bind(place)))
        case Static(dict() as mapping) if type(mapping) is dict:
            key = flow.settle(index)
            flow.require(contains(flow, sequence, key), "the key is missing")
            keys, values = (items_of(flow, lift(tuple(v))) for v in (mapping, mapping.values()))
            return _pick(flow, key, list(zip(keys, values, strict=True)))
    raise unsupported("index", sequence)


def _looked_for(flow: Flow, keys: Index, key: Value) -> tuple[Expr, Expr]:
    key = flow.settle(key)
    parts = key.items if isinstance(key, Seq) and key.kind is tuple and keys.of_tuples else (key,)
    if len(parts) != len(keys.spans) or (keys.of_tuples and parts[0] is key):
        raise unsupported("look among keys of another kind for", key)
    return data.located(keys, [*map(number, parts)])


def _pick(flow: Flow, key: Value, cases: list[tuple[Value, Value]]) -> Value:
    chosen = cases[-1][1]
    for other, value in cases[-2::-1]:
        chosen = select(flow, equal(flow, key, other), value, chosen)
    return chosen


def set_item(flow: Flow, sequence: Value, index: Value, value: Value) -> None:
    if not isinstance(sequence, Mutable):
        raise unsupported("change", sequence)
    items, value = items_of(flow, sequence), flow.settle(value)
    place = _place(flow, index, Const(len(items)))
    _prefer_constant(flow, place)
    changed = [select(flow, apply("==", place, Const(i)), value, x) for i, x in enumerate(items)]
    flow.change(sequence, changed)


def rebuilt(flow: Flow, items: Sequence[Value], kind: type) -> Value:
    """A new tuple, list or string."""
    if len(items) > LONGEST_UNROLLED:
        raise UnsupportedError("build a sequence that is long, or whose length varies")
    if kind is list:
        return flow.new_list(items)
    return flow.settle(string(items) if kind is str else Seq(tuple(items)))


def ordered(flow: Flow, value: Value, action: str) -> Seq:
    """A tuple, list or string, with its items at hand."""
    value = contents(flow, value)
    if not isinstance(value, Seq | Constants | Slice | Numeral) or value.kind not in (
        tuple,
        list,
        str,
    ):
        raise unsupported(action, value)
    return Seq(items_of(flow, value), value.kind)


def equal(flow: Flow, left: Value, right: Value) -> Expr:
    if isinstance(left, Expr) and isinstance(right, Expr):
        return apply("==", left, right)
    if isinstance(left, Seq) and isinstance(right, Seq) and left.kind is right.kind is chr:
        return apply("==", left.items[0], right.items[0])
    if subsets.is_bits(left) or subsets.is_bits(right):
        return apply("==", set_mask(flow, left, True), set_mask(flow, right, True))
    kinds, types = {getattr(x, "kind", None) for x in (left, right)}, {type(left), type(right)}
    if (kinds <= {str, chr} and types != {Seq}) or (kinds == {tuple} and Numeral in types):
        return _same_text(flow, left, right)
    first, second = ordered(flow, left, "compare"), ordered(flow, right, "compare")
    if first.kind is not second.kind or len(first.items) != len(second.items):
        return FALSE
    return conjunction(*(equal(flow, a, b) for a, b in zip(first.items, second.items, strict=True)))


def _same_text(flow: Flow, left: Value, right: Value) -> Expr:
    sizes = length(flow, left), length(flow, right)
    places = Range(ZERO, min(sizes, key=lambda size: not isinstance(size, Const)), ONE)

    def differs(place: Value) -> Expr:
        letters = (
            _at(flow, x, number(place))
            if isinstance(x, Slice | Numeral)
            else get_item(flow, x, place)
            for x in (left, right)
        )
        return negation(equal(flow, *letters))

    same_size = TRUE if sizes[0] == sizes[1] else apply("==", *sizes)
    return truth(
        flow, flow.choose(same_size, lambda: negation(some(flow, places, differs)), lambda: FALSE)
    )


def some(flow: Flow, items: Value, test: Callable[[Value], Expr]) -> Expr:
    """As `any`."""
    flow.store(slot := object(), FALSE)

    def search(label: int) -> None:
        flow.commuting |= {slot, label}

        def decide() -> None:
            flow.store(slot, TRUE)
            if not (isinstance(items, Stream) and items.eager):
                flow.exit(label)

        each(flow, items, lambda item: flow.branch(test(item), decide))

    flow.block(search)
    return truth(flow, flow.state.pop(slot))


def compare(flow: Flow, sign: str, left: Value, right: Value) -> Expr:
    """`<`, `<=`, `>` or `>=`, on numbers or, as in a dictionary, on sequences."""
    if isinstance(left, Expr) and isinstance(right, Expr):
        return apply(sign, left, right)
    if isinstance(left, Seq) and isinstance(right, Seq) and left.kind is right.kind is chr:
        return apply(sign, left.items[0], right.items[0])
    if subsets.is_bits(left) or subsets.is_bits(right):
        less, more = (set_mask(flow, x, True) for x in (left, right)[:: 1 if "<" in sign else -1])
        within = apply("==", apply("&", less, more), less)
        return within if "=" in sign else conjunction(within, apply("!=", less, more))
    first, second = ordered(flow, left, "compare"), ordered(flow, right, "compare")
    if first.kind is not second.kind:
        raise UnsupportedError("compare a tuple with a list")
    result = apply(sign, Const(len(first.items)), Const(len(second.items)))
    for a, b in reversed(list(zip(first.items, second.items, strict=False))):
        result = conditional(equal(flow, a, b), result, compare(flow, sign, a, b))
    return result


def contains(flow: Flow, container: Value, item: Value) -> Expr:
    item = flow.settle(item)
    if subsets.is_bits(container):
        return subsets.has(flow, container, item)
    match container := contents(flow, container):
        case Static(dict() as mapping) if type(mapping) is dict:
            return contains(flow, lift(frozenset(mapping)), item)
        case Seq(kind=kind) | Constants(kind=kind) if kind is bytes:
            pass
        case Keyed(_, keys):
            return _looked_for(flow, keys, item)[0]
        case _ if is_text(container) and not _is_letter(item):
            text, part = (ordered(flow, x, "look in a string for") for x in (container, item))
            if part.kind is str:
                size = len(part.items)
                starts = range(len(text.items) - size + 1)
                return disjunction(
                    *(equal(flow, Seq(text.items[k:][:size], str), part) for k in starts)
                )
        case Slice() | Numeral():
            return some(flow, container, lambda other: equal(flow, item, other))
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
        return value.kind in (tuple, str, chr) and all(map(_hashable, value.items))
    return isinstance(value, Expr)


def bag(flow: Flow, items: Sequence[Value]) -> Bag:
    for item in items:
        if not _hashable(item):
            raise unsupported("make a set of", item)
    return Bag(tuple(map(flow.settle, items)))
