"""Reading calls of the built-in functions and methods that plain rules may use."""

import inspect
import itertools
import math
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Any, Literal

from grundy.model.options import Gain, again, gain, offer, split
from grundy.nimbers import nim_sum
from grundy.rules import numerals, sequences, stretches, subsets
from grundy.rules.flow import Flow
from grundy.rules.form import FALSE, TRUE, Const, Expr, For
from grundy.rules.operators import arithmetic, of_sets
from grundy.rules.scalars import ONE, ZERO, apply, negation, number
from grundy.rules.sequences import constant, each, items_of, select, truth
from grundy.rules.source import lift
from grundy.rules.values import (
    LONGEST_UNROLLED,
    NONE,
    Bag,
    Bits,
    Compound,
    Distinct,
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
    unsupported,
)

Handler = Callable[..., Value]

REDUCERS = (all, any, max, min, sum)
"""The functions that need no list to be built for them."""


def call(
    flow: Flow, handler: Handler, args: Sequence[Value], keywords: Mapping[str, Value]
) -> Value:
    try:
        inspect.signature(handler).bind(flow, *args, **keywords)
    except TypeError:
        extra = f" ({', '.join(keywords)}=)" if keywords else ""
        raise UnsupportedError(f"pass arguments{extra} that are not supported") from None
    return handler(flow, *args, **keywords)


def _fold(
    flow: Flow,
    items: Value,
    start: Value,
    combine: Callable[[Value, Value], Value],
    commutes: bool = True,
) -> Value:
    flow.store(slot := object(), start)
    flow.commuting.update([slot] * commutes)
    each(flow, items, lambda item: flow.store(slot, combine(flow.state[slot], item)))
    return flow.state.pop(slot)


def _sum(flow: Flow, items: Value, /, start: Value = ZERO) -> Value:
    return _fold(flow, items, number(start), partial(apply, "+"))


def _prod(flow: Flow, items: Value, /) -> Value:
    return _fold(flow, items, ONE, partial(apply, "*"))


def _nim_sum(flow: Flow, items: Value, /) -> Value:
    return _fold(flow, items, ZERO, partial(apply, "^"))


def _extreme(name: str, flow: Flow, /, *args: Value, default: Value | None = None) -> Value:
    if not args or (len(args) > 1 and default is not None):
        raise UnsupportedError(f"call {name} wrongly")
    items = args[0] if len(args) == 1 else Seq(args)
    if subsets.is_bits(items):
        items = Stream(partial(each, flow, items))
    items = sequences.contents(flow, items)

    def better(best: Value, item: Value) -> Value:
        if isinstance(best, Expr):
            return apply(name, best, item)
        beats = sequences.compare(flow, "<" if name == "min" else ">", item, best)
        return select(flow, beats, item, best)

    if isinstance(items, Seq | Bag) and items.items:
        return reduce(better, items.items)

    def update(so_far: Value, item: Value) -> Value:
        found, best = items_of(flow, so_far)
        item = flow.bind(number(item))
        return Seq((TRUE, select(flow, truth(flow, found), better(best, item), item)))

    start = Seq((FALSE, ZERO if default is None else number(default)))
    found, best = items_of(flow, _fold(flow, items, start, update))
    if default is None:
        flow.require(truth(flow, found), f"{name}() of nothing")
    return best


def _any(flow: Flow, items: Value, /) -> Value:
    return sequences.some(flow, items, partial(truth, flow))


def _all(flow: Flow, items: Value, /) -> Value:
    return negation(sequences.some(flow, items, lambda item: negation(truth(flow, item))))


def _int(flow: Flow, value: Value, /) -> Value:
    if not sequences.is_text(value):
        return number(value)
    text = sequences.as_numeral(flow, value, numerals.DECIMAL)
    flow.require(apply(">", text.size, ZERO), "an empty string is no number")
    return numerals.value(flow, text)


def _str(flow: Flow, value: Value, /) -> Value:
    if sequences.is_text(value):
        return value
    # The form does not tell True from 1 once it has been in a table, or has met a number.
    if not isinstance(value, Expr) or value.type == "bool":
        raise unsupported("take the text of", value)
    return numerals.written(flow, value)


def _ord(flow: Flow, letter: Value, /) -> Value:
    if not isinstance(letter, Seq) or letter.kind is not chr:
        raise unsupported("take the code of", letter)
    return letter.items[0]


def _chr(flow: Flow, code: Value, /) -> Value:
    code = flow.bind(number(code))
    flow.require(sequences.contains(flow, lift(range(sys.maxunicode + 1)), code), "no such letter")
    return Seq((code,), chr)


def _map(flow: Flow, function: Value, items: Value, /) -> Value:
    if not isinstance(function, Static) or not (handler := function_handler(function.value)):
        raise unsupported("map with", function)
    return Stream(lambda visit: each(flow, items, lambda x: visit(call(flow, handler, [x], {}))))


def _filter(flow: Flow, test: Value, items: Value, /) -> Value:
    if test != NONE:
        raise unsupported("filter with", test)

    def run(visit: Visitor) -> None:
        each(flow, items, lambda item: flow.branch(truth(flow, item), lambda: visit(item)))

    return Stream(run)


def _sorted(flow: Flow, items: Value, /, *, reverse: Value = FALSE) -> Value:
    if subsets.is_bits(items) and reverse == FALSE:
        return Seq((subsets.mask_in(items),), SortedBits)
    if isinstance(items, Distinct) and reverse == FALSE:
        return replace(items, ordered=True)
    row = list(map(flow.settle, items_of(flow, items)))
    for end in range(1, len(row)):
        for i in range(end, 0, -1):
            flow.step()
            a, b = row[i - 1], row[i]
            if isinstance(a, Expr):
                row[i - 1], row[i] = flow.bind(apply("min", a, b)), flow.bind(apply("max", a, b))
            else:
                swap = flow.bind(sequences.compare(flow, "<", b, a))
                row[i - 1], row[i] = select(flow, swap, b, a), select(flow, swap, a, b)
    return flow.new_list(row[::-1] if constant(reverse, "an order") else row)


def _range(flow: Flow, first: Value, stop: Value | None = None, step: Value = ONE, /) -> Value:
    start, stop = (ZERO, first) if stop is None else (first, stop)
    step = flow.bind(number(step))
    flow.require(apply("!=", step, ZERO), "the step of a range is zero")
    return Range(number(start), number(stop), step)


def _enumerate(flow: Flow, items: Value, /, start: Value = ZERO) -> Value:
    def run(visit: Visitor) -> None:
        def advance(count: Value, item: Value) -> Value:
            visit(flow.settle(Seq((count, item))))
            return apply("+", count, ONE)

        _fold(flow, items, number(start), advance, False)

    return Stream(run)


def _live(flow: Flow, value: Value) -> Callable[[], tuple[Value, ...]]:
    """The items of a value, read afresh each time in case the rules change it meanwhile."""
    if isinstance(value, Stream):
        raise unsupported("zip or reverse", value)
    size = len(items_of(flow, value))

    def read() -> tuple[Value, ...]:
        if len(items := items_of(flow, value)) != size:
            raise UnsupportedError("change a list's length while looping over it")
        return items

    return read


def _zip(flow: Flow, /, *columns: Value, strict: Value = FALSE) -> Value:
    readers = [_live(flow, column) for column in columns]
    sizes = {len(read()) for read in readers}
    if len(sizes) > 1 and constant(strict, "a flag"):
        raise UnsupportedError("zip sequences of different lengths")

    def run(visit: Visitor) -> None:
        for place in range(min(sizes, default=0)):
            visit(Seq(tuple(read()[place] for read in readers)))

    return Stream(run)


def _reversed(flow: Flow, items: Value, /) -> Value:
    if isinstance(items, Range):
        if items.step in (ONE, Const(-1)):
            last = apply("-", items.stop, items.step)
        else:
            steps = apply("-", sequences.size_of(flow, items), ONE)
            last = apply("+", items.start, apply("*", steps, items.step))
        back = Range(last, apply("-", items.start, items.step), apply("-", ZERO, items.step))
        return Stream(partial(each, flow, flow.settle(back)))
    if isinstance(items, Numeral):
        return Stream(partial(each, flow, sequences.sliced(flow, items, [None, None, Const(-1)])))
    sequences.ordered(flow, items, "reverse")
    read = _live(flow, items)
    return Stream(lambda visit: [visit(read()[i]) for i in reversed(range(len(read())))])


def _rows(flow: Flow, rows: Iterable[tuple[Value, ...]]) -> Value:
    listed = [Seq(row) for row in itertools.islice(rows, LONGEST_UNROLLED + 1)]
    return Stream(partial(each, flow, sequences.rebuilt(flow, listed, tuple)))


def _arrangements(arrange: Any, flow: Flow, items: Value, /, r: Value | None = None) -> Value:
    pool = items_of(flow, items)
    size = len(pool) if r is None else constant(r, "a size")
    if not 0 <= size <= LONGEST_UNROLLED or (r is None and arrange is not itertools.permutations):
        raise UnsupportedError(f"call {arrange.__name__} wrongly")
    return _rows(flow, arrange(pool, size))


def _product(flow: Flow, /, *factors: Value, repeat: Value = ONE) -> Value:
    """Nested loops, so that the factors may be ranges that depend on the position."""
    if not 0 <= (times := constant(repeat, "a count")) <= LONGEST_UNROLLED:
        raise UnsupportedError("call product wrongly")
    pools = [flow.settle(f) if isinstance(f, Range) else Seq(items_of(flow, f)) for f in factors]
    for pool in pools:
        if isinstance(pool, Range):  # Python copies it first, which the unpruned form must show.
            flow.draft.append(For(flow.variable(""), pool.start, pool.stop, pool.step, ()))
    pools *= times

    def run(visit: Visitor, chosen: tuple[Value, ...] = ()) -> None:
        if len(chosen) == len(pools):
            visit(Seq(chosen))
        else:
            each(flow, pools[len(chosen)], lambda item: run(visit, (*chosen, item)))

    return Stream(run)


def _isqrt(flow: Flow, value: Value, /) -> Value:
    value = flow.bind(number(value))
    flow.require(apply(">=", value, ZERO), "the square root of a negative number")
    return apply("isqrt", value)


def _divmod(flow: Flow, left: Value, right: Value, /) -> Value:
    left, right = flow.settle(left), flow.settle(right)
    return flow.settle(Seq((arithmetic(flow, "//", left, right), apply("%", left, right))))


def _compound(kind: Literal["split", "offer"], flow: Flow, /, *positions: Value) -> Value:
    return Compound(kind, positions)


def _collect(kind: type, flow: Flow, items: Value | None = None, /) -> Value:
    if kind is set and items and (members := stretches.distinct(flow, items)):
        return members
    found = () if items is None else items_of(flow, items)
    return sequences.bag(flow, found) if kind is set else sequences.rebuilt(flow, found, kind)


def frozen(flow: Flow, items: Value = Seq(()), /, kept: bool = True) -> Value:  # noqa: B008
    """`kept` is as in `subsets.bit`."""
    if subsets.is_bits(items):
        return Seq((subsets.mask_in(items),), Bits)
    if not flow.universe:
        raise UnsupportedError("make a frozenset, though no position holds one")
    members = Seq(items.items) if isinstance(items, Bag) else items
    mask = _fold(flow, members, ZERO, lambda m, x: apply("|", m, subsets.bit(flow, x, kept)))
    return Seq((mask,), Bits)


def _set_method(sign: str, flow: Flow, owner: Value, other: Value, /) -> Value:
    return of_sets(flow, sign, owner, frozen(flow, other, sign in "|^"))


def _gain(flow: Flow, points: Value, position: Value | None = None, /) -> Value:
    if isinstance(position, Seq) and position.kind is Gain and position.items[1:]:
        return Seq((apply("+", points, position.items[0]), *position.items[1:]), Gain)
    return Seq((number(points),) if position is None else (number(points), FALSE, position), Gain)


def _again(flow: Flow, position: Value, /) -> Value:
    if isinstance(position, Seq) and position.kind is Gain and position.items[1:]:
        return Seq((position.items[0], TRUE, position.items[2]), Gain)
    return Seq((ZERO, TRUE, position), Gain)


SPLIT = partial(_compound, "split")

_FUNCTIONS: list[tuple[object, Handler]] = [
    (again, _again),
    (gain, _gain),
    (frozenset, lambda flow, /, *items: frozen(flow, *items[:1])),
    (abs, lambda flow, value, /: apply("abs", value)),
    (all, _all),
    (any, _any),
    (bool, lambda flow, value, /: truth(flow, value)),
    (divmod, _divmod),
    (enumerate, _enumerate),
    (chr, _chr),
    (int, _int),
    (map, _map),
    (filter, _filter),
    (ord, _ord),
    (str, _str),
    (len, lambda flow, value, /: sequences.length(flow, value)),
    (list, partial(_collect, list)),
    (max, partial(_extreme, "max")),
    (min, partial(_extreme, "min")),
    (pow, lambda flow, base, power, /: arithmetic(flow, "**", base, power)),
    (range, _range),
    (reversed, _reversed),
    (set, partial(_collect, set)),
    (sorted, _sorted),
    (sum, _sum),
    (tuple, partial(_collect, tuple)),
    (zip, _zip),
    (math.gcd, lambda flow, /, *values: reduce(partial(apply, "gcd"), values, ZERO)),
    (math.isqrt, _isqrt),
    (math.prod, _prod),
    (itertools.product, _product),
    (nim_sum, _nim_sum),
    (offer, partial(_compound, "offer")),
    (split, SPLIT),
    *(
        (arrange, partial(_arrangements, arrange))
        for arrange in (
            itertools.combinations,
            itertools.combinations_with_replacement,
            itertools.permutations,
        )
    ),
]


BY_NAME: dict[str, object] = {getattr(known, "__name__", ""): known for known, _ in _FUNCTIONS}


def function_handler(thing: object) -> Handler | None:
    return next((handler for known, handler in _FUNCTIONS if known is thing), None)


def _one_item(flow: Flow, owner: Value, wanted: Value) -> Value:
    if sequences.is_text(owner) and getattr(wanted, "kind", None) is not chr:
        raise UnsupportedError("search a string for more than a letter")
    return flow.settle(wanted)


def _join(flow: Flow, joint: Value, items: Value, /) -> Value:
    texts = [sequences.ordered(flow, x, "join") for x in (joint, *items_of(flow, items))]
    if any(text.kind is not str for text in texts):
        raise UnsupportedError("join what is no string")
    letters = [x for text in texts[1:] for x in (*texts[0].items, *text.items)]
    return sequences.rebuilt(flow, letters[len(texts[0].items) :], str)


def _count(flow: Flow, owner: Value, wanted: Value, /) -> Value:
    items = (
        owner if isinstance(owner, Numeral | Slice) else sequences.ordered(flow, owner, "count in")
    )
    wanted = _one_item(flow, owner, wanted)
    return _fold(flow, items, ZERO, lambda n, x: apply("+", n, sequences.equal(flow, x, wanted)))


def _index(flow: Flow, owner: Value, wanted: Value, /) -> Value:
    items, wanted = sequences.ordered(flow, owner, "search"), _one_item(flow, owner, wanted)
    flow.require(sequences.contains(flow, items, wanted), "the item is missing")
    found: Value = ZERO
    for place, item in reversed(list(enumerate(items.items))):
        found = select(flow, sequences.equal(flow, item, wanted), Const(place), found)
    return found


def _replace(flow: Flow, owner: Value, items: Sequence[Value]) -> Value:
    if not isinstance(owner, Mutable):
        raise unsupported("change", owner)
    flow.change(owner, items_of(flow, sequences.rebuilt(flow, items, tuple)))
    return NONE


def _sort(flow: Flow, owner: Value, /, *, reverse: Value = FALSE) -> Value:
    return _replace(flow, owner, items_of(flow, _sorted(flow, owner, reverse=reverse)))


def _copy(flow: Flow, owner: Value, /) -> Value:
    if (row := sequences.ordered(flow, owner, "copy")).kind is not list:
        raise unsupported("copy", row)
    return flow.new_list(row.items)


METHODS: dict[str, Handler] = {
    "append": lambda flow, owner, item, /: _replace(flow, owner, (*items_of(flow, owner), item)),
    "bit_count": lambda flow, owner, /: apply("bit_count", owner),
    "bit_length": lambda flow, owner, /: apply("bit_length", owner),
    "copy": _copy,
    "count": _count,
    "difference": partial(_set_method, "-"),
    "intersection": partial(_set_method, "&"),
    "isdisjoint": lambda flow, a, b, /: negation(truth(flow, _set_method("&", flow, a, b))),
    "issubset": lambda flow, a, b, /: negation(truth(flow, _set_method("-", flow, a, b))),
    "union": partial(_set_method, "|"),
    "index": _index,
    "join": _join,
    "reverse": lambda flow, owner, /: _replace(flow, owner, items_of(flow, owner)[::-1]),
    "sort": _sort,
    "split": stretches.cut,
}
