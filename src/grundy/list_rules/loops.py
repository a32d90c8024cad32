"""A loop along the list, read as one pass at an unknown place.

A first reading of the body, with unknowns for the variables that it changes, shows how each
changes and when the loop is left. Those become folds, with which the body is read again.
"""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial, reduce

from grundy.errors import BeyondError
from grundy.list_rules import sequences
from grundy.list_rules.flow import ListFlow, LoopChoice, State
from grundy.list_rules.values import (
    ZERO,
    Growing,
    ListItems,
    ListRange,
    ListRef,
    ListSegment,
    Value,
    integer,
    mapped,
    merged,
)
from grundy.logic.arithmetic import linear, minus, operation, plus, remainder
from grundy.logic.formulas import (
    FALSE,
    TRUE,
    choice,
    conjunction,
    disjunction,
    eq,
    le,
    lt,
    negation,
    substitute,
)
from grundy.logic.lists import folds
from grundy.logic.lists.folds import LENGTH, PLACE, abstracted, conjuncts
from grundy.logic.term import Term
from grundy.rules.values import Unknown, UnsupportedError

Visit = Callable[[Value], None]
Summary = Callable[[Term], Value]
"""From a test of which places have been passed, to a variable's value."""
_CARRIED = Unknown("carry a value from one pass of a loop to the next")


def _changed(start: State, *ends: State) -> list[Hashable]:
    """A variable that had no value cannot have been read, so it does not count."""
    live = [end for end in ends if not end.dead]
    slots = ((slot, old) for slot, old in start.slots.items() if not isinstance(old, Unknown))
    return [slot for slot, old in slots if any(end.slots[slot] != old for end in live)]


def _forget(flow: ListFlow, start: State, *ends: State) -> None:
    """Go on from the start, but without what the passes may have changed."""
    slots = {slot for end in ends for slot in end.slots if slot not in start.slots}
    lost = [*_changed(start, *ends), *(slot for slot in slots if not isinstance(slot, ListRef))]
    flow.state = State(start.path, start.slots | dict.fromkeys(lost, _CARRIED))


def independently(
    flow: ListFlow,
    body: Callable[[], None],
    own: object = None,
    monotone: Callable[[Term], Term] | None = None,
) -> None:
    """Passes in an unknown order, or too many to fold. None may use what another has done.

    A pass may jump to the label `own`, if `monotone` can then say that no earlier one did.
    """
    start, extra = flow.state, None
    while True:
        counts = flow.mark()
        flow.state = start.copy()
        flow.assume(extra or TRUE)
        body()
        end, jumps = flow.state, flow.exits[counts[2] :]
        changed = _changed(start, end)
        lists = [box for box in changed if isinstance(box, ListRef) and _is_plain(start.slots[box])]
        if len(flow.moves) > counts[0] and lists == changed:
            for box in lists:  # Changed for a move, and then put back.
                _require_same(flow, start.slots[box], end.slots[box])
                end.slots[box] = start.slots[box]
            changed = []
        if jumps and (not monotone or any(label is not own for label, _ in jumps)):
            raise UnsupportedError("leave early a loop that is not along the list")
        if not changed and (not jumps or extra):
            del flow.exits[counts[2] :]
            return _forget(flow, start, end, *(state for _, state in jumps))
        if jumps and monotone and not changed:
            extra = monotone(disjunction(*(_since(start, state) for _, state in jumps)))
        start = State(start.path, start.slots | dict.fromkeys(changed, _CARRIED))
        flow.undo(counts)


def _is_plain(value: Value) -> bool:
    return isinstance(value, ListItems) and not value.order


def _since(start: State, state: State) -> Term:
    return conjunction(*state.path[len(start.path) :])


def _require_same(flow: ListFlow, a: Value, b: Value) -> None:
    a, b = (sequences.ordered(flow, x, "change in a loop") for x in (a, b))
    count, index = sequences.length(flow, a), flow.fresh()
    same = sequences.equal(flow, sequences.at(flow, a, index), sequences.at(flow, b, index))
    holds = conjunction(
        eq(count, sequences.length(flow, b)), disjunction(lt(index, 0), le(count, index), same)
    )
    flow.require(holds, "a loop changes a list in a way that is not read")


def over_numbers(
    flow: ListFlow, span: ListRange, visit: Visit, hint: str, own: object = None
) -> None:
    number, start, step = flow.fresh(), span.start, span.step
    low, high = (start, span.stop) if step > 0 else (plus(span.stop, 1), plus(start, 1))
    inside = conjunction(
        le(low, number), lt(number, high), eq(remainder(minus(number, start), abs(step)), 0)
    )

    def body() -> None:
        flow.choices.append(LoopChoice(number.name, low, high, "number", hint))
        flow.assume(inside)
        visit(number)
        flow.choices.pop()

    def monotone(leaves: Term) -> Term:
        tests = [part for part in conjuncts(leaves) if part not in conjuncts(inside)]
        varying = [part for part in tests if number.name in part.free]
        for part in varying:
            slope = linear(part.args[0])[0] if part.op == ">=" else {}
            others = (term for term in slope if term is not number and number.name in term.free)
            if slope.get(number, 0) * step <= 0 or any(others):
                raise UnsupportedError("leave a loop over numbers at a test that is not a bound")
        earlier = substitute(conjunction(*tests), {number: minus(number, step)})
        return disjunction(eq(number, start), negation(earlier))

    independently(flow, body, own, monotone)


def _steps(
    new: Term, old: Term, unknowns: set[str], test: Term
) -> list[tuple[str, Term, Term]] | None:
    """How a pass changes a variable, if simply: by which operator, when, and with what."""
    if new is old:
        return []
    if new.op == "if":
        tests = conjuncts(new.args[0])
        known = conjunction(*(part for part in tests if unknowns.isdisjoint(part.free)))
        rest = conjunction(*(part for part in tests if not unknowns.isdisjoint(part.free)))
        _, then, otherwise = new.args
        if rest is TRUE:
            a = _steps(then, old, unknowns, conjunction(test, known))
            b = _steps(otherwise, old, unknowns, conjunction(test, negation(known)))
            if a is not None and b is not None:
                return a + b
        for op, (low, high) in {"max": (old, then), "min": (then, old)}.items():
            if (
                otherwise is old
                and rest in (lt(low, high), le(low, high))
                and unknowns.isdisjoint(then.free)
            ):
                return [(op, conjunction(test, known), then)]
    if unknowns.isdisjoint(new.free):
        return [("last", test, new)]
    alone = substitute(new, {old: ZERO})
    tries = [("sum", alone, plus(old, alone)), ("^", alone, operation("^", old, alone))]
    tries += [
        (new.op, arg, new) for arg in new.args if new.op in ("min", "max") and old in new.args
    ]
    fitting = (
        (op, test, x) for op, x, again in tries if again is new and unknowns.isdisjoint(x.free)
    )
    return [*fitting][:1] or None


class _Run:
    def __init__(self, flow: ListFlow, segment: ListSegment, visit: Visit, hint: str) -> None:
        self._flow, self._segment, self._visit, self._hint = flow, segment, visit, hint
        self._start, self._place = flow.state, flow.fresh()
        self._guessed: set[Hashable] = set()
        """The lists whose change is guessed, and left to the prover to confirm."""
        self._unknowns: set[str] = set()

    def _pass(self, place: Term, slots: dict[Hashable, Value], *known: Term) -> State:
        """It gives the state in which the body began."""
        flow, segment = self._flow, self._segment
        assert segment.places
        flow.state = State(self._start.path, self._start.slots | slots)
        flow.assume(folds.is_place(place), folds.at(sequences.has(segment), place), *known)
        began = flow.state.copy()
        flow.choices.append(LoopChoice(self._place.name, *segment.places, "place", self._hint))
        if not began.dead:
            self._visit(sequences.value_at(segment, place))
        flow.choices.pop()
        return began

    def _stand_in(self, slot: Hashable, end: State) -> Value:
        old, new = self._start.slots[slot], end.slots[slot]
        if isinstance(old, Term):
            return self._flow.fresh()
        if (
            isinstance(old, ListItems | Growing)
            and isinstance(new, ListItems | Growing)
            and isinstance(slot, ListRef)
        ):
            appended = (
                len(new.segments) > len(old.segments)
                and new.segments[: len(old.segments)] == old.segments
            )
            return Growing() if appended else old
        return _CARRIED

    def _before(self, place: Term) -> Term:
        return lt(place, PLACE) if self._segment.backwards else lt(PLACE, place)

    def read(self) -> None:
        flow, start, place = self._flow, self._start, self._place
        stand_ins: dict[Hashable, Value] = {}
        while True:
            counts = flow.mark()
            began = self._pass(place, stand_ins)
            end, jumps = flow.state, flow.exits[counts[2] :]
            new = [slot for slot in _changed(began, end) if slot not in stand_ins]
            if not (new or stand_ins or jumps):
                _forget(flow, start, end)
                return
            yields = len(flow.moves) > counts[0]
            flow.undo(counts)
            if not new:
                break
            stand_ins |= {slot: self._stand_in(slot, end) for slot in new}
        self._unknowns = {value.name for value in stand_ins.values() if isinstance(value, Term)}
        leaves = disjunction(*(_since(began, state) for _, state in jumps))
        if not self._unknowns.isdisjoint(leaves.free):
            raise UnsupportedError("leave a loop at a test of what it has added up")
        leaves = conjunction(sequences.has(self._segment), abstracted(leaves, place))
        summaries = {s: self._summary(s, old, end.slots[s], yields) for s, old in stand_ins.items()}
        self._again(summaries, leaves, end)

    def _again(self, summaries: dict[Hashable, Summary], leaves: Term, end: State) -> None:
        flow, start, place = self._flow, self._start, self._place

        def after(passed: Term) -> dict[Hashable, Value]:
            return {slot: summary(passed) for slot, summary in summaries.items()}

        count = len(flow.exits)
        self._pass(
            place,
            after(self._before(place)),
            negation(folds.some(conjunction(leaves, self._before(place)))),
        )
        del flow.exits[count:]
        following = after(self._before(plus(place, -1 if self._segment.backwards else 1)))
        for slot, content in following.items():
            if isinstance(slot, ListRef) and slot in self._guessed and not flow.state.dead:
                _require_same(flow, content, flow.state.slots[slot])
        if (left := folds.some(leaves)) is not FALSE:
            last, counts = (
                sequences.first_place(self._segment, leaves),
                (len(flow.moves), len(flow.failures)),
            )
            self._pass(last, after(self._before(last)), left)
            del flow.moves[counts[0] :], flow.failures[counts[1] :]
        _forget(flow, start, end)
        flow.state.slots |= after(TRUE)
        flow.assume(negation(left))

    def _summary(self, slot: Hashable, old: Value, new: Value, yields: bool) -> Summary:
        first, flow, has = self._start.slots[slot], self._flow, sequences.has(self._segment)
        if isinstance(old, Growing) and isinstance(new, Growing):
            return self._appended(first, new)
        if isinstance(old, ListItems) and isinstance(new, ListItems):
            # Put back after each move, or changed at the loop's place. The second pass checks it.
            self._guessed.add(slot)
            run = old.segments[0] if len(old.segments) == 1 else None
            if (
                yields
                or not run
                or run.places != (ZERO, LENGTH)
                or run.test is not TRUE
                or run.backwards
            ):
                return lambda _: old
            flow.assume(folds.is_place(self._place))
            value = self._abstracted(
                sequences.at(flow, sequences.ordered(flow, new, "change"), self._place)
            )
            return lambda passed: replace(
                old,
                segments=(replace(run, value=merged(conjunction(has, passed), value, run.value)),),
            )
        if not (isinstance(old, Term) and isinstance(new, Term)):
            return lambda _: _CARRIED
        steps = _steps(integer(new), old, self._unknowns, TRUE)
        if steps is None or len(ops := {op for op, _, _ in steps}) > 1:
            return lambda _: _CARRIED
        if not steps:
            return lambda _: first
        try:
            test = abstracted(disjunction(*(test for _, test, _ in steps)), self._place)
            body = reduce(lambda rest, step: choice(step[1], step[2], rest), steps[1:], steps[0][2])
            body = abstracted(body, self._place)
        except BeyondError:
            return lambda _: _CARRIED
        op, start = ops.pop(), integer(first)
        return lambda passed: self._folded(op, start, conjunction(has, passed, test), body)

    def _folded(self, op: str, first: Term, test: Term, body: Term) -> Term:
        if op == "last":
            last = folds.fold("min" if self._segment.backwards else "max", test, PLACE)
            return choice(folds.some(test), folds.at(body, last), first)
        total = folds.fold(op, test, body)
        if op in ("min", "max"):
            return choice(folds.some(test), operation(op, first, total), first)
        return plus(first, total) if op == "sum" else operation(op, first, total)

    def _abstracted(self, value: Value) -> Value:
        def change(term: Term) -> Term:
            if not self._unknowns.isdisjoint(term.free):
                raise UnsupportedError("make a list of what a loop has added up")
            return abstracted(term, self._place)

        return mapped(value, change)

    def _appended(self, first: Value, new: Growing) -> Summary:
        if any(segment.places for segment in new.segments) or not isinstance(first, ListItems):
            raise UnsupportedError("make a list in two loops along the list, one within the other")
        added = [self._abstracted(ListItems((segment,))) for segment in new.segments]
        singles = [seq.segments[0] for seq in added if isinstance(seq, ListItems)]
        if len(singles) == 2 and singles[0].test is negation(singles[1].test):
            singles = [ListSegment(merged(singles[0].test, singles[0].value, singles[1].value))]

        def summary(passed: Term) -> Value:
            runs = (
                replace(
                    self._segment,
                    value=p.value,
                    test=conjunction(self._segment.test, p.test, passed),
                )
                for p in singles
            )
            unordered = first.order or len(singles) > 1
            return ListItems((*first.segments, *runs), first.kind, "any" if unordered else "")

        return summary


def along(flow: ListFlow, seq: ListItems, visit: Visit, hint: str = "") -> None:
    """Visit the items in the order in which the segments stand."""
    for segment in seq.segments:
        if flow.state.dead:
            return
        if segment.places:
            _Run(flow, segment, visit, hint).read()
        else:
            flow.branch(segment.test, partial(visit, segment.value), lambda: None)
