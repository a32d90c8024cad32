"""Control flow while rules are being read: writing statements, and tracking variables along them.

The state maps slots (Python variables, lists and temporaries) to values. Where paths meet with
different numbers in a slot, each path assigns its number to one new variable of the form.
"""

import contextlib
import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from grundy.rules import form, scalars
from grundy.rules.form import Const, Expr, Var
from grundy.rules.values import (
    Compound,
    Mutable,
    Range,
    Repeated,
    Seq,
    Slice,
    Spread,
    Stream,
    Unknown,
    UnsupportedError,
    Value,
    unsupported,
)

State = dict[Hashable, Value]
Action = Callable[[], object]

_MOST_STEPS = 60_000
_VARIES = Unknown("use a value whose length or type depends on the position")


class UnreachableError(Exception):
    """Control does not get past the statement just written."""


class TooLongError(Exception):
    """Reading has taken too many steps, so no other way of reading is worth trying."""


@dataclass
class Edge:
    """One path's arrival at a meeting point. Assignments go in `gap`."""

    state: State
    gap: list[form.Statement]


Draft = list["form.Statement | Callable[[], Sequence[form.Statement]]"]
"""Statements being written. A callable stands for those that a later join will complete."""


def finish(draft: Draft) -> form.Body:
    return tuple(s for item in draft for s in (item() if callable(item) else [item]))


class Flow:
    def __init__(self) -> None:
        self.draft: Draft = []
        self.state: State = {}
        self.filename: str | None = None
        self.line = 0
        self.unrollable = 0
        """How many short constant loops around this point could still be written out."""
        self.lazy = True
        """Whether Python gives each move before it computes the next."""
        self.universe: tuple[Any, ...] = ()
        """All that the sets in a position may hold, in order."""
        self.spreads = False
        """Whether a split may be given part by part, which only the compiled table takes."""
        self.commuting: set[Hashable] = set()
        """The slots and labels of sums, searches and the like, which any order leaves the same."""
        self._lent: set[Mutable] = set()
        self._exits: list[tuple[int, Edge]] = []
        self._numbers = itertools.count(1)
        self._steps = 0

    def step(self) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise TooLongError

    def variable(self, hint: str, kind: form.Type = "int") -> Var:
        return Var(f"{hint}.{next(self._numbers)}", kind)

    def bind(self, expr: Expr, hint: str = "") -> Expr:
        """A variable or constant for the expression, so that it is not written twice."""
        if isinstance(expr, Const | Var):
            return expr
        var = self.variable(hint, expr.type)
        self.draft.append(form.Assign(var, expr))
        return var

    def settle(self, value: Value, hint: str = "") -> Value:
        """The value, fit to be kept."""
        match value:
            case Seq(items, kind):
                return Seq(tuple(self.settle(item, hint) for item in items), kind)
            case Range(start, stop, step):
                return Range(self.bind(start), self.bind(stop), self.bind(step))
            case Slice(items, start, stop, kind):
                return Slice(items, self.bind(start), self.bind(stop), kind)
            case Stream():
                raise unsupported("keep for later", value)
            case Compound(_, positions) if Spread in map(type, positions):
                raise unsupported("keep for later", value)
        return self.bind(value, hint) if isinstance(value, Expr) else value

    def store(self, slot: Hashable, value: Value) -> None:
        self.state[slot] = self.settle(value, _hint(slot))

    def new_list(self, items: Sequence[Value]) -> Mutable:
        self.store(made := Mutable(), Seq(tuple(items), list))
        return made

    def change(self, owner: Mutable, items: Sequence[Value]) -> None:
        if owner in self._lent:
            raise UnsupportedError("change a list that a comprehension holds already")
        self.store(owner, Seq(tuple(items), list))

    def lend(self, value: Value) -> None:
        """Its lists are read now, though Python reads them later, so they may change no more."""
        if isinstance(value, Mutable) and value not in self._lent:
            self._lent.add(value)
            value = self.state.get(value, value)
        if isinstance(value, Seq | Repeated | Compound):
            for item in value.positions if isinstance(value, Compound) else value.items:
                self.lend(item)

    def fail(self, reason: str) -> NoReturn:
        self.draft.append(form.Fail(reason, self.line))
        raise UnreachableError

    def require(self, test: Expr, reason: str) -> None:
        self.branch(scalars.negation(test), lambda: self.fail(reason))

    def exit(self, label: int) -> NoReturn:
        self._exits.append((label, self._edge()))
        self.draft.append(form.Exit(label))
        raise UnreachableError

    def _edge(self) -> Edge:
        edge = Edge(dict(self.state), [])
        self.draft.append(lambda: edge.gap)
        return edge

    def _arm(self, action: Action, state: State) -> tuple[Draft, list[Edge]]:
        """Read one path apart from the rest. It has an edge if its end can be reached."""
        outer = self.draft, self.state
        self.draft, self.state = [], dict(state)
        try:
            action()
            return self.draft, [self._edge()]
        except UnreachableError:
            return self.draft, []
        finally:
            self.draft, self.state = outer

    def branch(self, test: Expr, then: Action, otherwise: Action = lambda: None) -> None:
        if isinstance(test, Const):
            (then if test.value else otherwise)()
            return
        (yes, first), (no, second) = self._arm(then, self.state), self._arm(otherwise, self.state)
        self.draft.append(lambda: [form.If(test, finish(yes), finish(no))])
        self._join(first + second)

    def choose(
        self, test: Expr, then: Callable[[], Value], otherwise: Callable[[], Value]
    ) -> Value:
        """A conditional expression: one of the form if it can be, else a branch."""
        if isinstance(test, Const):
            return then() if test.value else otherwise()
        slot, before = object(), self.state

        def arm(compute: Callable[[], Value]) -> tuple[Draft, list[Edge]]:
            def action() -> None:
                value = compute()
                self.state[slot] = value if isinstance(value, Expr) else self.settle(value)

            return self._arm(action, before)

        (yes, first), (no, second) = arm(then), arm(otherwise)
        if len(yes) == len(no) == len(first) == len(second) == 1:
            left, right = first[0].state[slot], second[0].state[slot]
            same = first[0].state == before | {slot: left} == second[0].state | {slot: left}
            if same and isinstance(left, Expr) and isinstance(right, Expr):
                return scalars.conditional(test, left, right)
        self.draft.append(lambda: [form.If(test, finish(yes), finish(no))])
        self._join(first + second)
        return self.state.pop(slot)

    def block(self, action: Callable[[int], object]) -> None:
        """Read an action that may `exit` to the label that it is given."""
        label = next(self._numbers)
        inner, edges = self._arm(lambda: action(label), self.state)
        self.draft.append(lambda: [form.Block(label, finish(inner))])
        edges += [edge for target, edge in self._exits if target == label]
        self._exits = [entry for entry in self._exits if entry[0] != label]
        self._join(edges)

    def loop(self, body: Action, wrap: Callable[[form.Body], form.Statement]) -> None:
        """Read a loop's body, again and again until it is clear what each pass changes."""
        header, exits = dict(self.state), list(self._exits)
        carried: set[Var] = set()
        while True:
            self._exits = list(exits)
            inner, edges = self._arm(body, header)
            if not edges:
                break
            wider = {
                slot: self._widen(value, edges[0].state.get(slot), carried, _hint(slot))
                for slot, value in header.items()
            }
            if wider == header:
                break
            header = wider
        for edge in (self._edge(), *edges):
            pairs = [
                pair
                for slot, value in header.items()
                for pair in _pair_up(value, edge.state.get(slot), carried)
            ]
            # All at once: a new value may be another carried variable's old one.
            saved = [(var, self.variable("", var.type), value) for var, value in pairs]
            edge.gap += [_assign(spare, value) for _, spare, value in saved]
            edge.gap += [form.Assign(var, spare) for var, spare, _ in saved]
        self.draft.append(lambda: [wrap(finish(inner))])
        self.state = header

    def _widen(self, old: Value, new: Value | None, carried: set[Var], hint: str) -> Value:
        if old == new or isinstance(old, Unknown):
            return old
        if isinstance(old, Expr) and isinstance(new, Expr):
            kind = old.type if old.type == new.type else "int"
            if isinstance(old, Var) and old in carried and old.type == kind:
                return old
            carried.add(var := self.variable(hint, kind))
            return var
        if isinstance(old, Seq) and isinstance(new, Seq) and _alike(old, new):
            pairs = zip(old.items, new.items, strict=True)
            return Seq(tuple(self._widen(a, b, carried, hint) for a, b in pairs), old.kind)
        return _VARIES

    def _join(self, edges: list[Edge]) -> None:
        if not edges:
            raise UnreachableError
        copied: list[Mutable] = []
        state = {}
        for slot in edges[0].state:
            if all(slot in edge.state for edge in edges):
                values = [edge.state[slot] for edge in edges]
                state[slot] = self._merge(values, edges, copied, _hint(slot))
        # Two lists were merged into a read-only copy, which a change to either would miss.
        self.state = state | dict.fromkeys(copied, _VARIES)

    def _merge(
        self, values: list[Value], edges: list[Edge], copied: list[Mutable], hint: str
    ) -> Value:
        first = values[0]
        if all(value is first or value == first for value in values):
            return first
        numbers = [value for value in values if isinstance(value, Expr)]
        if len(numbers) == len(values):
            var = self.variable(hint, "bool" if all(n.type == "bool" for n in numbers) else "int")
            for edge, value in zip(edges, numbers, strict=True):
                edge.gap.append(_assign(var, value))
            return var
        contents = [
            edge.state.get(value) if isinstance(value, Mutable) else value
            for edge, value in zip(edges, values, strict=True)
        ]
        rows = [value for value in contents if isinstance(value, Seq)]
        if len(rows) < len(values) or not all(_alike(row, rows[0]) for row in rows):
            return _VARIES
        copied += [value for value in values if isinstance(value, Mutable)]
        columns = zip(*(row.items for row in rows), strict=True)
        items = tuple(self._merge(list(column), edges, copied, hint) for column in columns)
        return Seq(items, rows[0].kind)

    def attempt(self, action: Action, instead: Action) -> None:
        """Read with one action, or, if that proves unsupported, with the other."""
        written, state, exits = len(self.draft), dict(self.state), list(self._exits)
        try:
            action()
        except UnsupportedError:
            del self.draft[written:]
            self.state, self._exits = state, exits
            instead()

    def in_any_order(self, passes: Sequence[Action]) -> bool:
        """Read the passes of a loop. What one of them sets, no other may use, nor may one leave."""
        written, before, exits, self.lazy = len(self.draft), dict(self.state), [*self._exits], False
        while True:
            changed = set[Hashable]()
            for action in passes:
                start = dict(self.state)
                action()
                changed.update(slot for slot, new in self.state.items() if start.get(slot) != new)
            if any(label not in self.commuting for label, _ in self._exits[len(exits) :]):
                return False
            if not (changed := changed - self.commuting):
                return True
            del self.draft[written:]
            before |= dict.fromkeys(changed, _VARIES)
            self.state, self._exits = dict(before), [*exits]

    @contextlib.contextmanager
    def may_unroll(self, short: bool) -> Iterator[None]:
        self.unrollable += short
        try:
            yield
        finally:
            self.unrollable -= short


def _hint(slot: Hashable) -> str:
    return str(slot[1]) if isinstance(slot, tuple) else ""


def _alike(left: Seq, right: Seq) -> bool:
    return left.kind is right.kind and len(left.items) == len(right.items)


def _assign(var: Var, value: Expr) -> form.Assign:
    return form.Assign(var, scalars.number(value) if var.type == "int" else value)


def _pair_up(header: Value, actual: Value | None, carried: set[Var]) -> list[tuple[Var, Expr]]:
    """Each carried variable in a loop's header, with what it must be given."""
    if isinstance(header, Var) and header in carried and isinstance(actual, Expr):
        return [(header, actual)]
    if isinstance(header, Seq) and isinstance(actual, Seq):
        pairs = zip(header.items, actual.items, strict=True)
        return [pair for a, b in pairs for pair in _pair_up(a, b, carried)]
    return []
