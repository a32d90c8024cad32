"""What Python does with tuples, lists and words, on sequences whose length is unknown."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce

from grundy.list_rules.flow import ListFlow
from grundy.list_rules.values import (
    ONE,
    ZERO,
    Letter,
    ListItems,
    ListRange,
    ListSegment,
    Value,
    guarded,
    integer,
    mapped,
    merged,
    of_items,
    unsupported,
)
from grundy.logic.arithmetic import minus, number, operation, plus, remainder
from grundy.logic.formulas import (
    FALSE,
    TRUE,
    choice,
    conjunction,
    differ,
    disjunction,
    eq,
    le,
    lt,
    negation,
)
from grundy.logic.lists import folds
from grundy.logic.lists.folds import LENGTH, PLACE
from grundy.logic.term import Term
from grundy.model.options import Result
from grundy.rules.values import Static

LONGEST_UNROLLED, _NEAR = 64, 3
MEX = "min(set(range(1, len({0}) + 2)) - set({0}))"
"""The least positive number that a list lacks. The difference of sets is read only in this."""
Test = Callable[[Value], Term]


def whole(word: bool) -> ListItems:
    """The list of the position."""
    entry = folds.item(PLACE)
    return ListItems(
        (ListSegment(Letter(entry) if word else entry, TRUE, (ZERO, LENGTH)),),
        str if word else tuple,
    )


def of_span(flow: ListFlow, span: ListRange) -> ListItems | None:
    """If the range is short, or holds only places of the list."""
    start, stop, step = span.start, span.stop, span.step
    if (gap := minus(stop, start).constant) is not None and abs(gap // step) <= LONGEST_UNROLLED:
        return of_items([plus(start, k) for k in range(0, gap, step)])
    low, high = (start, stop) if step > 0 else (plus(stop, 1), plus(start, 1))
    if LENGTH.name not in high.free | low.free and not _is_place(flow, high):
        return None
    if not flow.knows(conjunction(le(0, low), le(high, LENGTH))):
        return None
    on_step = eq(remainder(minus(PLACE, start), abs(step)), 0)
    return ListItems((ListSegment(PLACE, on_step, (low, high), step < 0),))


def _is_place(flow: ListFlow, term: Term) -> bool:
    return any(c.kind == "place" and c.name in term.free for c in flow.choices)


def sequence(flow: ListFlow, value: Value, action: str) -> ListItems:
    value = flow.read(value)
    found = of_span(flow, value) if isinstance(value, ListRange) else value
    if isinstance(found, Letter):
        return of_items([found], str)
    if not isinstance(found, ListItems) or found.kind is Result:
        raise unsupported(action, value)
    return found


def ordered(flow: ListFlow, value: Value, action: str) -> ListItems:
    if (found := sequence(flow, value, action)).order:
        raise unsupported(action, found)
    return found


def has(segment: ListSegment) -> Term:
    """Whether the segment has an item; at `PLACE`, if it is a run."""
    if not segment.places:
        return segment.test
    return conjunction(le(segment.places[0], PLACE), lt(PLACE, segment.places[1]), segment.test)


def size(flow: ListFlow, segment: ListSegment) -> Term:
    if not segment.places:
        return flow.choose(segment.test, 1, 0)
    if segment.test is TRUE:
        return flow.larger(minus(segment.places[1], segment.places[0]), 0)
    return folds.fold("sum", has(segment), 1)


def length(flow: ListFlow, seq: ListItems) -> Term:
    if seq.order == "set":
        raise unsupported("take the length of", seq)
    return plus(*(size(flow, segment) for segment in seq.segments))


def _offsets(flow: ListFlow, seq: ListItems) -> Iterator[tuple[ListSegment, Term]]:
    offset = ZERO
    for segment in seq.segments:
        yield segment, offset
        offset = plus(offset, size(flow, segment))


def numbered(flow: ListFlow, seq: ListItems) -> Iterator[tuple[ListSegment, Term]]:
    """Each segment, with the index of its item."""
    for segment, offset in _offsets(flow, seq):
        if segment.places and segment.test is not TRUE:
            raise unsupported("number the items of what is filtered from", seq)
        if segment.places:
            low, high = segment.places
            offset = plus(
                offset, minus(high, plus(PLACE, 1)) if segment.backwards else minus(PLACE, low)
            )
        yield segment, offset


def first_place(segment: ListSegment, test: Term = TRUE) -> Term:
    return folds.fold("max" if segment.backwards else "min", conjunction(has(segment), test), PLACE)


def value_at(segment: ListSegment, place: Term) -> Value:
    return mapped(segment.value, lambda term: folds.at(term, place))


def _place_of(flow: ListFlow, segment: ListSegment, index: Term) -> Term:
    """Of a run's item with this index."""
    assert segment.places
    if segment.test is TRUE:
        return (
            minus(segment.places[1], plus(index, 1))
            if segment.backwards
            else plus(segment.places[0], index)
        )
    last = minus(size(flow, segment), 1)
    if index in (ZERO, last):
        return first_place(replace(segment, backwards=segment.backwards == (index is ZERO)))
    if PLACE.name in index.free:
        raise unsupported("pair the items of what is filtered from", ListItems(()))
    return folds.fold("nth", has(segment), minus(last, index) if segment.backwards else index)


def at(flow: ListFlow, seq: ListItems, index: Term) -> Value:
    """Of an index that is in range."""
    found: Value | None = None
    for segment, offset in reversed([*_offsets(flow, seq)]):
        before_end = flow.decided(lt(index, plus(offset, size(flow, segment))))
        if before_end is not FALSE and not flow.knows(lt(index, offset)):
            inner = minus(index, offset)
            value = (
                value_at(segment, _place_of(flow, segment, inner))
                if segment.places
                else segment.value
            )
            found = (
                value if found is None or before_end is TRUE else merged(before_end, value, found)
            )
    return found or (Letter(ZERO) if seq.kind is str else ZERO)


def checked_index(flow: ListFlow, seq: ListItems, index: Term) -> Term:
    count = length(flow, seq)
    flow.require(
        conjunction(le(minus(0, count), index), lt(index, count)), "an index is out of range"
    )
    return flow.choose(lt(index, 0), plus(index, count), index)


def without(flow: ListFlow, seq: ListItems, wanted: Value) -> ListItems:
    """Less the first item that is equal to this, if there is one."""
    segments, met = [], FALSE
    for segment in seq.segments:
        same = equal(flow, segment.value, wanted)
        goes = eq(PLACE, first_place(segment, same)) if segment.places else TRUE
        stays = negation(conjunction(negation(met), same, goes))
        segments.append(replace(segment, test=conjunction(segment.test, stays)))
        met = disjunction(met, some(ListItems((segment,)), lambda x: equal(flow, x, wanted)))
    return replace(seq, segments=(*segments,))


def is_near_an_end(seq: ListItems, index: int | None) -> bool:
    """Of a sorted sequence, whose other items cannot be told."""
    return seq.order in ("up", "down") and index is not None and -_NEAR <= index < _NEAR


def trimmed(flow: ListFlow, seq: ListItems, front: int, back: int) -> ListItems:
    """A sorted sequence, less so many items at each end."""
    first, last = ("min", "max") if seq.order == "up" else ("max", "min")
    for op in [first] * front + [last] * back:
        seq = without(flow, seq, extreme(flow, op, seq, ZERO))
    return seq


def subscript(flow: ListFlow, seq: ListItems, index: Term) -> Value:
    if is_near_an_end(seq, k := index.constant) and k is not None:
        rest = trimmed(flow, seq, max(k, 0), max(-1 - k, 0))
        return extreme(flow, "min" if (seq.order == "up") == (k >= 0) else "max", rest)
    return at(flow, ordered(flow, seq, "take an item of"), checked_index(flow, seq, index))


def between(flow: ListFlow, seq: ListItems, start: Term | None, stop: Term | None) -> ListItems:
    """The items whose indices are from `start` to before `stop`, neither of which wraps round."""
    segments = []
    for segment, index in numbered(flow, seq):
        after = TRUE if start is None else le(start, index)
        before = TRUE if stop is None else lt(index, stop)
        if not segment.places:
            segment = replace(segment, test=flow.decided(conjunction(segment.test, after, before)))
        else:
            low, high = segment.places
            first, end = (x and folds.solved(minus(index, x)) for x in (start, stop))
            if segment.backwards:
                first, end = end and plus(end, 1), first and plus(first, 1)
            low, high = flow.larger(low, first or low), flow.smaller(high, end or high)
            segment = replace(
                segment, places=(low, high), test=FALSE if flow.knows(le(high, low)) else TRUE
            )
        segments += [segment] * (segment.test is not FALSE)
    return ListItems((*segments,), seq.kind)


def reverse(seq: ListItems) -> ListItems:
    if seq.order:
        return replace(
            seq, order="down" if seq.order == "up" else "up" if seq.order == "down" else seq.order
        )
    segments = (
        replace(segment, backwards=bool(segment.places) and not segment.backwards)
        for segment in seq.segments
    )
    return replace(seq, segments=(*segments,)[::-1])


def sliced(
    flow: ListFlow, seq: ListItems, start: Term | None, stop: Term | None, step: int
) -> ListItems:
    if start is None and stop is None and abs(step) == 1:
        return seq if step > 0 else reverse(seq)
    front, back = (x.constant if x else 0 for x in (start, stop))
    if step == 1 and is_near_an_end(seq, front) and is_near_an_end(seq, back):
        assert front is not None
        assert back is not None
        if front >= 0 and (back < 0 or not stop):
            return trimmed(flow, seq, front, -back)
    count = length(flow, seq := ordered(flow, seq, "slice"))
    start, stop = (x and flow.choose(lt(x, 0), plus(x, count), x) for x in (start, stop))
    if step < 0:
        seq = reverse(between(flow, seq, stop and plus(stop, 1), start and plus(start, 1)))
    else:
        seq = between(flow, seq, start, stop)
    if abs(step) == 1:
        return seq
    segments = (
        replace(segment, test=conjunction(segment.test, eq(remainder(index, abs(step)), 0)))
        for segment, index in numbered(flow, seq)
    )
    return replace(seq, segments=(*(segment for segment in segments if segment.test is not FALSE),))


def spliced(
    flow: ListFlow, seq: ListItems, start: Term, stop: Term, new: tuple[ListSegment, ...]
) -> ListItems:
    before, after = between(flow, seq, None, start), between(flow, seq, stop, None)
    return ListItems((*before.segments, *new, *after.segments), seq.kind)


def total(op: str, seq: ListItems, term: Callable[[Value], Term] = integer) -> Term:
    """The sum or the XOR. Runs of the same items share a fold, for the prover to match."""
    if seq.order == "set":
        raise unsupported("add up", seq)

    def combined(terms: list[Term]) -> Term:
        return (
            plus(*terms) if op == "sum" else reduce(lambda a, b: operation("^", a, b), terms, ZERO)
        )

    singles = [
        choice(segment.test, term(segment.value), 0)
        for segment in seq.segments
        if not segment.places
    ]
    tests: dict[Term, list[Term]] = {}
    for segment in (segment for segment in seq.segments if segment.places):
        tests.setdefault(term(segment.value), []).append(has(segment))
    runs = [
        folds.fold(op, reduce(differ, each), body)
        if op == "^" or len(each) == 1
        else folds.fold(op, TRUE, plus(*(choice(test, body, 0) for test in each)))
        for body, each in tests.items()
    ]
    return combined([*runs, *singles])


def some(seq: ListItems, test: Test) -> Term:
    found = [(segment, conjunction(has(segment), test(segment.value))) for segment in seq.segments]
    runs = [passes for segment, passes in found if segment.places]
    exact = [
        x for x in runs if any(p.op == "==" and folds.solved(p.args[0]) for p in folds.conjuncts(x))
    ]
    rest = disjunction(*(passes for passes in runs if passes not in exact))
    singles = (passes for segment, passes in found if not segment.places)
    return disjunction(*map(folds.some, [*exact, rest]), *singles)


def filled(flow: ListFlow, seq: ListItems) -> Term:
    """Whether it has an item."""
    if all(segment.test is TRUE or not segment.places for segment in seq.segments):
        return flow.decided(le(1, length(flow, replace(seq, order=""))))
    return some(seq, lambda _: TRUE)


def extreme(flow: ListFlow, op: str, seq: ListItems, default: Value | None = None) -> Value:
    best, met = ZERO, FALSE
    for segment in seq.segments:
        here, value = filled(flow, ListItems((segment,))), integer(segment.value)
        value = folds.fold(op, has(segment), value) if segment.places else value
        both = choice(here, operation(op, best, value), best)
        best, met = choice(met, both, value), disjunction(met, here)
    if default is None:
        flow.require(met, f"{op} has no items")
    exact = default is ZERO and len(seq.segments) == 1 and seq.segments[0].places
    return best if default is None or exact else merged(met, best, default)


def least_missing(seq: ListItems) -> Term:
    if len(seq.segments) != 1 or not seq.segments[0].places:
        raise unsupported("take the mex of", seq)
    return folds.fold("mex", has(seq.segments[0]), integer(seq.segments[0].value))


def first(flow: ListFlow, seq: ListItems, default: Value | None, reason: str) -> Value:
    found = default
    for segment in reversed(seq.segments):
        value = value_at(segment, first_place(segment)) if segment.places else segment.value
        found = (
            value if found is None else merged(filled(flow, ListItems((segment,))), value, found)
        )
    if default is None:
        flow.require(filled(flow, seq), reason)
    return found or ZERO


def indices(flow: ListFlow, seq: ListItems, test: Test) -> ListItems:
    """Of the items that pass."""
    segments = (
        replace(segment, value=index, test=conjunction(segment.test, test(segment.value)))
        for segment, index in numbered(flow, seq)
    )
    return ListItems((*segments,))


def zipped(flow: ListFlow, lead: ListItems, *others: ListItems) -> ListItems:
    for other in others:
        lead = between(flow, lead, None, length(flow, other))
    segments = (
        replace(
            segment, value=of_items([segment.value, *(at(flow, other, index) for other in others)])
        )
        for segment, index in numbered(flow, lead)
    )
    return ListItems((*segments,))


def starts(flow: ListFlow, word: ListItems, part: ListItems) -> ListItems:
    """The indices at which a word has this part, which is of known length."""
    if not (letters := part.items):
        raise unsupported("look for a part of unknown length in", word)
    windows = zipped(flow, *(between(flow, word, number(k), None) for k in range(len(letters))))
    return indices(flow, windows, lambda window: equal(flow, window, of_items(letters)))


def equal(flow: ListFlow, a: Value, b: Value) -> Term:
    def unequal(both: Value) -> Term:
        return negation(equal(flow, *pair(both)))

    match flow.read(a), flow.read(b):
        case Term(), Term():
            return eq(integer(a), integer(b))
        case Letter(one), Letter(other):
            return eq(one, other)
        case Static(left), Static(right) if None in (left, right):
            return TRUE if left is right else FALSE
        case (ListItems() | Letter(), ListItems() | Letter()):
            x, y = (ordered(flow, value, "compare") for value in (a, b))
            if x.kind is not y.kind or x.kind not in (tuple, list, str):
                raise unsupported("compare something else with", x)
            x, y = (y, x) if x.items is None else (x, y)
            same = flow.decided(eq(length(flow, x), length(flow, y)))
            if (items := x.items) is not None:
                pairs = ((item, at(flow, y, number(k))) for k, item in enumerate(items))
                return conjunction(
                    same, *(equal(flow, *pair) for pair in pairs if same is not FALSE)
                )
            return conjunction(same, negation(some(zipped(flow, x, y), unequal)))
    raise unsupported("compare something else with", flow.read(a))


def pair(value: Value) -> tuple[Value, Value]:
    """An item of what `zip` or `enumerate` gives."""
    assert isinstance(value, ListItems)
    first, second = value.segments
    return first.value, second.value


def contains(flow: ListFlow, owner: Value, wanted: Value) -> Term:
    if isinstance(owner, ListRange):
        x, start, step = integer(wanted), owner.start, owner.step
        low, high = (start, owner.stop) if step > 0 else (plus(owner.stop, 1), plus(start, 1))
        return conjunction(le(low, x), lt(x, high), eq(remainder(minus(x, start), abs(step)), 0))
    seq = sequence(flow, owner, "look in")
    if seq.kind is str and isinstance(wanted, ListItems) and wanted.kind is str:
        return filled(flow, starts(flow, seq, wanted))
    return some(seq, lambda item: equal(flow, item, wanted))


def repeated(flow: ListFlow, seq: ListItems, times: Term) -> ListItems:
    if times.constant is not None and times.constant * len(seq.segments) <= LONGEST_UNROLLED:
        return replace(seq, segments=seq.segments * times.constant)
    if times.bounds == (0, 1):
        return replace(
            seq, segments=(*(guarded(segment, le(ONE, times)) for segment in seq.segments),)
        )
    items = seq.items
    if not (items and len(items) == 1 and flow.knows(le(times, LENGTH))):
        raise unsupported("repeat", seq)
    return replace(
        seq, segments=(ListSegment(mapped(items[0], lambda term: term), TRUE, (ZERO, times)),)
    )
