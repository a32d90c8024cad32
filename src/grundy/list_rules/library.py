"""The functions of Python's library, and the methods of its sequences, that rules may call."""

import ast
import collections
import functools
import inspect
import itertools
import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from grundy.list_rules import iteration, operators, sequences
from grundy.list_rules.flow import ListFlow
from grundy.list_rules.iteration import each, listed
from grundy.list_rules.operators import made, truth
from grundy.list_rules.values import (
    EMPTY,
    MINUS_ONE,
    NONE,
    ONE,
    ZERO,
    Dictionary,
    Lazy,
    Letter,
    ListItems,
    ListRange,
    ListRef,
    ListSegment,
    Value,
    guarded,
    integer,
    of_items,
    unsupported,
)
from grundy.logic.arithmetic import minus, number, operation, plus, quotient
from grundy.logic.formulas import FALSE, TRUE, choice, conjunction, le, lt, negation
from grundy.logic.term import Term
from grundy.nimbers import nim_sum
from grundy.rules.values import Static, UnsupportedError

Call = Callable[[Value, list[Value], dict[str, Value]], Value]


class _Functions:
    """Each method is the function of the same name, or of that name with no `_` after it."""

    def __init__(self, flow: ListFlow, call: Call) -> None:
        self.flow, self.call = flow, call

    def abs(self, value: Value, /) -> Value:
        return operation("abs", integer(value))

    def all(self, items: Value, /) -> Value:
        return negation(
            sequences.some(listed(self.flow, items), lambda x: negation(truth(self.flow, x)))
        )

    def any(self, items: Value, /) -> Value:
        return sequences.some(listed(self.flow, items), partial(truth, self.flow))

    def bool(self, value: Value, /) -> Value:
        return truth(self.flow, value)

    def divmod(self, a: Value, b: Value, /) -> Value:
        ops = (ast.FloorDiv, ast.Mod)
        return of_items([operators.arithmetic(self.flow, op, integer(a), integer(b)) for op in ops])

    def enumerate(self, items: Value, start: Value = ZERO) -> Value:
        return iteration.enumerated(self.flow, listed(self.flow, items), integer(start))

    def filter(self, function: Value, items: Value, /) -> Value:
        def run(visit: Callable[[Value], None]) -> None:
            def take(item: Value) -> None:
                test = item if function == NONE else self.call(function, [item], {})
                self.flow.branch(truth(self.flow, test), partial(visit, item), lambda: None)

            each(self.flow, items, take)

        return Lazy(run)

    def int(self, value: Value, /) -> Value:
        if not isinstance(value, Letter):
            return integer(value)
        digits = [int(c) if c.isdecimal() else -1 for c in self.flow.letters]
        self.flow.require(
            le(0, found := operators.by_letter(self.flow, value, digits)), "a letter is no digit"
        )
        return found

    def len(self, items: Value, /) -> Value:
        if isinstance(items, ListRange):
            sign = 1 if items.step > 0 else -1
            gap = operation("*", sign, minus(items.stop, items.start))
            return self.flow.larger(quotient(plus(gap, abs(items.step) - 1), abs(items.step)), 0)
        if isinstance(items, Lazy) or (seq := listed(self.flow, items)).kind is Iterator:
            raise unsupported("take the length of", items)
        return sequences.length(self.flow, seq)

    def list(self, items: Value = EMPTY, /) -> Value:
        return self.flow.box(replace(listed(self.flow, items), kind=list))

    def map(self, function: Value, *sources: Value) -> Value:
        def run(visit: Callable[[Value], None]) -> None:
            def take(item: Value) -> None:
                args = item.items if isinstance(item, ListItems) and sources[1:] else [item]
                visit(self.call(function, args or [], {}))

            each(self.flow, self.zip(*sources) if sources[1:] else sources[0], take)

        return Lazy(run)

    def _extreme(self, op: str, values: tuple[Value, ...], default: Value | None) -> Value:
        if values[1:]:
            return functools.reduce(
                self.flow.smaller if op == "min" else self.flow.larger, map(integer, values)
            )
        return sequences.extreme(self.flow, op, listed(self.flow, values[0]), default)

    def max(self, first: Value, /, *rest: Value, default: Value | None = None) -> Value:
        return self._extreme("max", (first, *rest), default)

    def min(self, first: Value, /, *rest: Value, default: Value | None = None) -> Value:
        return self._extreme("min", (first, *rest), default)

    def next(self, items: Value, default: Value | None = None, /) -> Value:
        seq = sequences.ordered(self.flow, listed(self.flow, items), "take the first item of")
        if seq.kind is not Iterator:
            raise unsupported("take the next item of", seq)
        return sequences.first(self.flow, seq, default, "next finds nothing")

    def ord(self, letter: Value, /) -> Value:
        if not isinstance(letter, Letter):
            raise unsupported("take the code of", letter)
        return operators.by_letter(self.flow, letter, [*map(ord, self.flow.letters)])

    def range(self, first: Value, stop: Value | None = None, step: Value = ONE, /) -> Value:
        if not (stride := integer(step).constant):
            raise UnsupportedError("have a range whose step is not constant")
        return (
            ListRange(ZERO, integer(first))
            if stop is None
            else ListRange(integer(first), integer(stop), stride)
        )

    def reversed(self, items: Value, /) -> Value:
        if isinstance(items, ListRange) and abs(items.step) == 1:
            return ListRange(
                minus(items.stop, items.step), minus(items.start, items.step), -items.step
            )
        return replace(
            sequences.reverse(sequences.sequence(self.flow, items, "reverse")), kind=Iterator
        )

    def set(self, items: Value = EMPTY, /) -> Value:
        return iteration.as_set(self.flow, listed(self.flow, items))

    frozenset = set

    def sorted(self, items: Value, /, *, reverse: Value = FALSE) -> Value:
        seq = listed(self.flow, items)
        if reverse not in (TRUE, FALSE) or seq.order == "set":
            raise unsupported("sort", seq)
        return self.flow.box(ListItems(seq.segments, list, "down" if reverse is TRUE else "up"))

    def sum(self, items: Value, /, start: Value = ZERO) -> Value:
        return plus(integer(start), sequences.total("sum", listed(self.flow, items)))

    def tuple(self, items: Value = EMPTY, /) -> Value:
        return replace(listed(self.flow, items), kind=tuple)

    def zip(self, first: Value, /, *others: Value) -> Value:
        seqs = (
            sequences.ordered(self.flow, listed(self.flow, x), "pair the items of")
            for x in (first, *others)
        )
        return replace(sequences.zipped(self.flow, *seqs), kind=Iterator)

    def pairwise(self, items: Value, /) -> Value:
        seq = sequences.ordered(self.flow, listed(self.flow, items), "pair the items of")
        return self.zip(seq, sequences.between(self.flow, seq, ONE, None))

    def product(self, *factors: Value, repeat: Value = ONE) -> Value:
        count, items = (
            integer(repeat),
            [x if isinstance(x, ListRange) else listed(self.flow, x) for x in factors],
        )
        self.flow.require(le(0, count), "a product is repeated a negative number of times")
        return call_on_all(
            self.flow,
            Static(itertools.product),
            sequences.repeated(self.flow, of_items([*items]), count),
        )

    def _arranged(self, name: str, items: Value, r: Value) -> Value:
        return iteration.arrangements(self.flow, name, listed(self.flow, items), integer(r))

    combinations = functools.partialmethod(_arranged, "combinations")
    combinations_with_replacement = functools.partialmethod(_arranged, "with replacement")
    permutations = functools.partialmethod(_arranged, "permutations")

    def nim_sum(self, items: Value, /) -> Value:
        return sequences.total("^", listed(self.flow, items))

    def xor(self, a: Value, b: Value, /) -> Value:
        return operation("^", integer(a), integer(b))

    def reduce(self, function: Value, items: Value, start: Value | None = None, /) -> Value:
        seq, slot = listed(self.flow, items), object()
        if start is None:
            seq = sequences.ordered(self.flow, seq, "reduce")
            start, seq = (
                sequences.subscript(self.flow, seq, ZERO),
                sequences.between(self.flow, seq, ONE, None),
            )
        self.flow.set(slot, start)
        usual, self.flow.disorder = self.flow.disorder, None

        def step(item: Value) -> None:
            self.flow.set(slot, self.call(function, [self.flow.state.slots[slot], item], {}))

        each(self.flow, seq, step)
        self.flow.disorder = usual
        return self.flow.state.slots.pop(slot)

    def isqrt(self, value: Value, /) -> Value:
        self.flow.require(le(0, integer(value)), "a square root is of a negative number")
        return operation("isqrt", integer(value))

    def gcd(self, *values: Value) -> Value:
        return functools.reduce(partial(operation, "gcd"), map(integer, values), ZERO)

    def Counter(self, items: Value, /) -> Value:
        seq = listed(self.flow, items)
        if (keys := iteration.as_set(self.flow, seq)).order == "set":
            raise unsupported("count each item of", seq)
        counts = (ListSegment(_count(self.flow, seq, key.value), key.test) for key in keys.segments)
        return Dictionary(keys, ListItems((*counts,), Iterator, "any"), ZERO)


_KNOWN = [
    *(abs, all, any, bool, divmod, enumerate, filter, frozenset, int, len, list, map, max, min),
    *(next, ord, range, reversed, set, sorted, sum, tuple, zip, math.gcd, math.isqrt, nim_sum),
    *(itertools.combinations, itertools.combinations_with_replacement, itertools.pairwise),
    *(itertools.permutations, itertools.product, collections.Counter),
    *(functools.reduce, operator.xor),
]


def _applied(
    handler: Callable[..., Value], name: str, args: list[Value], named: dict[str, Value]
) -> Value:
    try:
        inspect.signature(handler).bind(*args, **named)
    except TypeError:
        raise UnsupportedError(f"call {name} with arguments that are not read") from None
    return handler(*args, **named)


def call(
    flow: ListFlow, caller: Call, function: Static, args: list[Value], named: dict[str, Value]
) -> Value:
    if not any(function.value is known for known in _KNOWN):
        raise unsupported("call", function)
    name = function.value.__name__
    return _applied(getattr(_Functions(flow, caller), name), name, args, named)


def call_on_all(flow: ListFlow, function: Static, args: ListItems) -> Value:
    """With any number of arguments."""
    if function.value is not itertools.product:
        raise unsupported("pass any number of arguments to", function)
    items = args.items
    return iteration.product_along(flow, args) if items is None else iteration.product(flow, items)


def _count(flow: ListFlow, seq: ListItems, wanted: Value) -> Term:
    return sequences.total("sum", seq, lambda x: choice(sequences.equal(flow, x, wanted), 1, 0))


def set_item(flow: ListFlow, box: Value, index: Term, value: Value | None) -> None:
    new = () if value is None else (ListSegment(flow.kept(value)),)
    if sequences.is_near_an_end(seq := sequences.sequence(flow, box, "change"), index.constant):
        flow.write(box, sequences.without(flow, seq, sequences.subscript(flow, seq, index)))
        if new:
            iteration.appended(flow, box, new)
        return
    seq = sequences.ordered(flow, box, "change")
    index = sequences.checked_index(flow, seq, index)
    flow.write(box, sequences.spliced(flow, seq, index, plus(index, 1), new))


def set_slice(
    flow: ListFlow, box: Value, start: Term | None, stop: Term | None, new: tuple[ListSegment, ...]
) -> None:
    count = sequences.length(flow, seq := sequences.ordered(flow, box, "change"))
    start, stop = (flow.choose(lt(x, 0), plus(x, count), x) for x in (start or ZERO, stop or count))
    flow.write(box, sequences.spliced(flow, seq, start, flow.larger(start, stop), new))


class _Methods:
    """Those of all sequences. A name that the owner lacks is refused before it gets here."""

    def __init__(self, flow: ListFlow, caller: Call, owner: Value) -> None:
        self.flow, self.owner, self.functions = flow, owner, _Functions(flow, caller)

    @property
    def seq(self) -> ListItems:
        return sequences.sequence(self.flow, self.owner, "call a method of")

    @property
    def ordered(self) -> ListItems:
        return sequences.ordered(self.flow, self.owner, "search")

    def _starts(self, wanted: Value) -> ListItems:
        if self.seq.kind is str:
            return sequences.starts(
                self.flow, self.ordered, sequences.sequence(self.flow, wanted, "look for")
            )
        return sequences.indices(
            self.flow, self.ordered, lambda x: sequences.equal(self.flow, x, wanted)
        )

    def count(self, wanted: Value, /) -> Value:
        if self.seq.kind is str and not isinstance(wanted, Letter):
            raise unsupported("count in a word", wanted)
        return _count(self.flow, self.seq, wanted)

    def index(self, wanted: Value, /) -> Value:
        return sequences.first(self.flow, self._starts(wanted), None, "the item is missing")

    def find(self, wanted: Value, /) -> Value:
        return sequences.first(self.flow, self._starts(wanted), number(-1), "")

    def rfind(self, wanted: Value, /) -> Value:
        return sequences.first(self.flow, sequences.reverse(self._starts(wanted)), number(-1), "")

    def startswith(self, part: Value, start: Value = ZERO, /) -> Value:
        wanted = sequences.ordered(self.flow, part, "look for")
        if not wanted.items or wanted.kind is not str:
            raise unsupported("look for", wanted)
        rest = sequences.sliced(self.flow, self.ordered, integer(start), None, 1)
        return sequences.equal(
            self.flow, sequences.between(self.flow, rest, None, number(len(wanted.items))), wanted
        )

    def endswith(self, part: Value, /) -> Value:
        mirror = _Methods(self.flow, self.functions.call, sequences.reverse(self.ordered))
        return mirror.startswith(sequences.reverse(sequences.ordered(self.flow, part, "look for")))

    def _stripped(self, seq: ListItems, letters: Value) -> ListItems:
        others = sequences.indices(
            self.flow, seq, lambda x: negation(sequences.contains(self.flow, letters, x))
        )
        start = sequences.first(self.flow, others, sequences.length(self.flow, seq), "")
        return sequences.between(self.flow, seq, integer(start), None)

    def lstrip(self, letters: Value, /) -> Value:
        return self._stripped(self.ordered, letters)

    def rstrip(self, letters: Value, /) -> Value:
        return sequences.reverse(self._stripped(sequences.reverse(self.ordered), letters))

    def strip(self, letters: Value, /) -> Value:
        return self._stripped(sequences.sequence(self.flow, self.rstrip(letters), "strip"), letters)

    def replace(self, old: Value, new: Value, count: Value = NONE, /) -> Value:
        flow, seq = self.flow, self.ordered
        segments = sequences.ordered(flow, new, "insert").segments
        if count is ONE:
            starts, size = self._starts(old), self.functions.len(old)
            start = integer(sequences.first(flow, starts, ZERO, ""))
            changed = sequences.spliced(flow, seq, start, plus(start, integer(size)), segments)
            return flow.either(sequences.filled(flow, starts), lambda: changed, lambda: seq)
        if (
            count != NONE
            or not isinstance(old, Letter)
            or len(segments) > 1
            or any(p.places for p in segments)
        ):
            raise UnsupportedError("replace every copy of a longer word")

        def run(visit: Callable[[Value], None]) -> None:
            def take(x: Value) -> None:
                flow.branch(
                    sequences.equal(flow, x, old),
                    partial(each, flow, new, visit),
                    partial(visit, x),
                )

            each(flow, seq, take)

        return replace(listed(flow, Lazy(run)), kind=str)

    def join(self, items: Value, /) -> Value:
        if self.seq.segments:
            raise UnsupportedError("join with a separator")
        seq, segments = listed(self.flow, items), list[ListSegment]()
        for segment in seq.segments:
            inner = sequences.sequence(self.flow, segment.value, "join")
            if inner.kind is not str or (segment.places and len(inner.segments) > 1):
                raise unsupported("join", inner)
            for part in inner.segments:
                both = replace(segment, value=part.value, test=conjunction(segment.test, part.test))
                segments.append(both if segment.places else guarded(part, segment.test))
        return ListItems((*segments,), str, seq.order)

    def copy(self) -> Value:
        return made(self.flow, self.seq)

    def append(self, value: Value, /) -> Value:
        iteration.appended(self.flow, self.owner, (ListSegment(self.flow.kept(value)),))
        return NONE

    def extend(self, items: Value, /) -> Value:
        added = sequences.ordered(self.flow, listed(self.flow, items), "append")
        iteration.appended(self.flow, self.owner, added.segments)
        return NONE

    def insert(self, index: Value, value: Value, /) -> Value:
        set_slice(
            self.flow,
            self.owner,
            integer(index),
            integer(index),
            (ListSegment(self.flow.kept(value)),),
        )
        return NONE

    def pop(self, index: Value = MINUS_ONE, /) -> Value:
        found = sequences.subscript(self.flow, self.seq, integer(index))
        set_item(self.flow, self.owner, integer(index), None)
        return found

    def remove(self, wanted: Value, /) -> Value:
        if self.seq.order in ("any", "set"):
            raise unsupported("remove an item from", self.seq)
        self.flow.require(sequences.contains(self.flow, self.seq, wanted), "the item is missing")
        self.flow.write(self.owner, sequences.without(self.flow, self.seq, wanted))
        return NONE

    def reverse(self) -> Value:
        self.flow.write(self.owner, sequences.reverse(self.seq))
        return NONE

    def sort(self, *, reverse: Value = FALSE) -> Value:
        self.flow.write(
            self.owner, self.flow.read(self.functions.sorted(self.owner, reverse=reverse))
        )
        return NONE


def _of_table(flow: ListFlow, table: Dictionary, name: str, args: list[Value]) -> Value:
    match name, args:
        case "keys", []:
            return table.keys
        case "values", []:
            return table.values
        case "items", []:
            pairs = zip(table.keys.segments, table.values.segments, strict=True)
            segments = (
                replace(key, value=of_items([key.value, value.value])) for key, value in pairs
            )
            return replace(table.keys, segments=(*segments,))
        case "get", [key, default]:
            return operators.looked_up(flow, table, key, default)
    raise unsupported(f"call {name} of", table)


def method(
    flow: ListFlow,
    caller: Call,
    owner: Value,
    name: str,
    args: list[Value],
    named: dict[str, Value],
) -> Value:
    if isinstance(owner, Dictionary) and not named:
        return _of_table(flow, owner, name, args)
    if isinstance(owner, Term) and name in ("bit_count", "bit_length") and not (args or named):
        if name == "bit_length":
            return operation("digits", integer(owner), data=2)
        return operation(name, integer(owner))
    kind = (
        list
        if isinstance(owner, ListRef)
        else sequences.sequence(flow, owner, f"call {name} of").kind
    )
    handler = vars(_Methods).get(name)
    if (
        kind not in (tuple, list, str)
        or not hasattr(kind, name)
        or not inspect.isfunction(handler)
        or name[0] == "_"
    ):
        raise unsupported(f"call {name} of", owner)
    return _applied(partial(handler, _Methods(flow, caller, owner)), name, args, named)
