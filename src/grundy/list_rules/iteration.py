"""Going through whatever Python can iterate over, and `while` loops that count."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from grundy.list_rules import loops, sequences
from grundy.list_rules.flow import ListFlow, LoopChoice
from grundy.list_rules.loops import Visit
from grundy.list_rules.values import (
    ZERO,
    Dictionary,
    Growing,
    Lazy,
    Letter,
    ListItems,
    ListRange,
    ListSegment,
    Value,
    integer,
    of_items,
    unsupported,
)
from grundy.logic.arithmetic import linear, minus, number, plus
from grundy.logic.formulas import conjunction, eq, le, lt, negation
from grundy.logic.lists import folds
from grundy.logic.lists.folds import PLACE, conjuncts
from grundy.logic.term import Term
from grundy.rules.values import Unknown, UnsupportedError


def each(flow: ListFlow, items: Value, visit: Visit, hint: str = "", own: object = None) -> None:
    """`own` is the label of a `break` that ends this very loop."""
    items = items.keys if isinstance(items, Dictionary) else flow.read(items)
    if isinstance(items, Lazy):
        items.run(visit)
    elif isinstance(items, ListRange) and not sequences.of_span(flow, items):
        loops.over_numbers(flow, items, visit, hint, own)
    elif not (seq := sequences.sequence(flow, items, "loop over")).order:
        loops.along(flow, seq, visit, hint)
    elif flow.disorder is not None:
        flow.disorder = "set" if "set" in (seq.order, flow.disorder) else "any"
        loops.along(flow, seq, visit, hint)
    else:
        passes = [partial(_one_of, flow, segment, visit, hint) for segment in seq.segments]
        for body in passes:
            loops.independently(flow, body)


def _one_of(flow: ListFlow, segment: ListSegment, visit: Visit, hint: str) -> None:
    if not segment.places:
        flow.branch(segment.test, partial(visit, segment.value), lambda: None)
        return
    place = flow.fresh()
    flow.choices.append(LoopChoice(place.name, *segment.places, "place", hint))
    flow.assume(folds.is_place(place), folds.at(sequences.has(segment), place))
    visit(sequences.value_at(segment, place))
    flow.choices.pop()


def appended(flow: ListFlow, box: Value, segments: tuple[ListSegment, ...]) -> None:
    old = flow.read(box)
    if not isinstance(old, ListItems | Growing):
        raise unsupported("append to", old)
    new = replace(old, segments=old.segments + segments)
    flow.write(
        box,
        replace(new, order="any")
        if isinstance(new, ListItems) and new.order in ("up", "down")
        else new,
    )


def listed(flow: ListFlow, items: Value, action: str = "list the items of") -> ListItems:
    if not isinstance(items, Lazy):
        return (
            items.keys if isinstance(items, Dictionary) else sequences.sequence(flow, items, action)
        )
    box, usual, flow.disorder = flow.box(ListItems(())), flow.disorder, ""
    items.run(lambda item: appended(flow, box, (ListSegment(flow.kept(item)),)))
    seq, disorder, flow.disorder = sequences.sequence(flow, box, action), flow.disorder, usual
    del flow.state.slots[box]
    return ListItems(seq.segments, Iterator, disorder or seq.order)


def as_set(flow: ListFlow, seq: ListItems) -> ListItems:
    """Letters are listed once each. Numbers may be listed twice, so little can be asked of them."""
    if not seq.segments or not all(isinstance(segment.value, Letter) for segment in seq.segments):
        return ListItems(seq.segments, set, "set")
    letters = [Letter(number(code)) for code in range(len(flow.letters))]
    found = (
        ListSegment(x, sequences.some(seq, partial(sequences.equal, flow, x))) for x in letters
    )
    return ListItems((*found,), set, "any")


def product(flow: ListFlow, factors: list[Value]) -> Lazy:
    factors = [x if isinstance(x, ListRange) else listed(flow, x) for x in factors]

    def run(chosen: list[Value], visit: Visit) -> None:
        if len(chosen) == len(factors):
            visit(of_items(chosen))
        else:
            each(flow, factors[len(chosen)], lambda item: run([*chosen, item], visit))

    return Lazy(partial(run, []))


def _chosen_at_each(
    flow: ListFlow, segment: ListSegment, count: Term, then: Callable[[Term], None]
) -> None:
    """A number below `count` at each place of a run, and 0 at the others."""
    name = flow.fresh().name
    entry, high = folds.item(PLACE, name), flow.choose(sequences.has(segment), count, 1)

    def body() -> None:
        flow.choices.append(LoopChoice(name, ZERO, high, "array"))
        flow.assume(folds.every(lt(entry, high)))
        then(entry)
        flow.choices.pop()

    loops.independently(flow, body)


def _only_run(seq: ListItems, action: str) -> ListSegment:
    if len(seq.segments) != 1 or seq.order or not seq.segments[0].places:
        raise unsupported(action, seq)
    return seq.segments[0]


def product_along(flow: ListFlow, factors: ListItems) -> Lazy:
    """With one factor for each place of a run."""
    segment = _only_run(factors, "take the product of")
    factor = segment.value

    def run(visit: Visit) -> None:
        if isinstance(factor, ListRange) and factor.step == 1:
            count = minus(factor.stop, factor.start)
            value: Callable[[Term], Value] = partial(plus, factor.start)
        else:
            options = sequences.ordered(flow, factor, "take the product of")
            count, value = sequences.length(flow, options), partial(sequences.at, flow, options)
        _chosen_at_each(
            flow, segment, count, lambda x: visit(ListItems((replace(segment, value=value(x)),)))
        )

    return Lazy(run)


def _unequal(a: Term, b: Term) -> Term:
    return negation(eq(a, b))


def arrangements(flow: ListFlow, name: str, seq: ListItems, count: Term) -> Lazy:
    """As the function of `itertools` with this name."""
    if count.constant is None and name == "combinations":
        segment = _only_run(seq, "choose from")
        flow.require(le(0, count), "a negative number of items is chosen")

        def chosen(visit: Visit, mark: Term) -> None:
            subset = ListItems((replace(segment, test=conjunction(segment.test, le(1, mark))),))
            flow.assume(eq(sequences.length(flow, subset), count))
            visit(subset)

        return Lazy(lambda visit: _chosen_at_each(flow, segment, number(2), partial(chosen, visit)))
    if count.constant is None or not 0 <= count.constant <= sequences.LONGEST_UNROLLED:
        raise UnsupportedError("arrange a number of items that is not constant")
    related = {"combinations": lt, "permutations": _unequal}.get(name, le)
    pairs = enumerated(flow, seq, ZERO)

    def run(indices: list[Term], items: list[Value], visit: Visit) -> None:
        def take(pair: Value) -> None:
            place, item = sequences.pair(pair)
            index = integer(place)
            fits = conjunction(*(related(earlier, index) for earlier in indices))
            flow.branch(fits, partial(run, [*indices, index], [*items, item], visit), lambda: None)

        return visit(of_items(items)) if len(items) == count.constant else each(flow, pairs, take)

    return Lazy(partial(run, [], []))


def enumerated(flow: ListFlow, seq: ListItems, start: Term) -> ListItems:
    numbered = sequences.numbered(flow, sequences.ordered(flow, seq, "number the items of"))
    segments = (replace(p, value=of_items([plus(start, index), p.value])) for p, index in numbered)
    return ListItems((*segments,), Iterator)


def repeat(flow: ListFlow, test: Callable[[], Term], body: Callable[[], None], own: object) -> None:
    """A `while` loop in which each pass moves a counter by one, in the same direction."""
    start, mark = flow.state, flow.mark()
    unknowns = {slot: flow.fresh() for slot, old in start.slots.items() if isinstance(old, Term)}
    flow.state = replace(start, slots=start.slots | unknowns)
    goes_on = test()
    flow.assume(goes_on)
    body()
    ends = {
        slot: flow.state.slots[slot] for slot, old in unknowns.items() if old.name in goes_on.free
    }
    steps = {
        s: minus(integer(x), unknowns[s]).constant for s, x in ends.items() if isinstance(x, Term)
    }
    flow.undo(mark)
    flow.state = start.copy()
    slot = next((slot for slot, step in steps.items() if step in (1, -1)), None)
    if slot is None:
        raise UnsupportedError("have a while loop that does not count by one")
    first, step, stop = integer(start.slots[slot]), steps[slot] or 0, object()
    flow.set(slot, Unknown("use the counter of a while loop"))

    def visit(counter: Value) -> None:
        flow.set(slot, counter)
        flow.branch(test(), body, partial(flow.leave, stop))
        if not flow.state.dead:
            moved = minus(integer(flow.state.slots[slot]), integer(counter))
            flow.require(eq(moved, step), "a while loop changes its step")
        flow.set(slot, Unknown("use the counter of a while loop"))

    flow.set(slot, counter := flow.fresh())
    bounds = [_bound(part, counter, step) for part in conjuncts(test())]
    flow.undo(mark)
    flow.set(slot, Unknown("use the counter of a while loop"))
    if not (end := next(filter(None, bounds), None)):
        raise UnsupportedError("have a while loop with no bound on its counter")
    span = ListRange(first, end, step)
    if not (places := sequences.of_span(flow, span)):
        places = ListItems(())
        loops.over_numbers(flow, span, visit, "", own)
    with flow.catching(stop):
        loops.along(flow, places, visit)
        flow.set(slot, flow.larger(first, end) if step > 0 else flow.smaller(first, end))
        flow.require(negation(test()), "a while loop moves its bound")
    if not places.segments:
        flow.set(slot, Unknown("use the counter of a while loop"))


def _bound(test: Term, counter: Term, step: int) -> Term | None:
    """The first value of the counter at which the test fails, if it is a bound in its way."""
    edge = folds.solved(test.args[0], counter) if test.op == ">=" else None
    return plus(edge, step) if edge and linear(test.args[0])[0][counter] == -step else None
