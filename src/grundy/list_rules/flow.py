"""The state of a reading: the variables, the path that led here, and what may go wrong."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from grundy.list_rules.values import (
    Letter,
    ListRef,
    Order,
    Value,
    merged,
    of_items,
    unsupported,
)
from grundy.logic.arithmetic import Operand, at_least, minus, number, operation
from grundy.logic.formulas import FALSE, TRUE, choice, conjunction, disjunction, le, negation
from grundy.logic.lists.folds import LENGTH, conjuncts
from grundy.logic.term import Term, variable
from grundy.rules.values import Unknown, UnsupportedError
from grundy.words import cut

_MOST_WORK = 40_000


class LoopChoice(NamedTuple):
    """A loop's variable, which is from `low` to before `high`."""

    name: str
    low: Term
    high: Term
    kind: str
    """A `place` of the list; a `number`; or an `array`, which is a number at each `PLACE`."""
    hint: str = ""
    """What the rules call it."""


@dataclass
class State:
    path: tuple[Term, ...] = ()
    slots: dict[Hashable, Value] = field(default_factory=dict)

    def copy(self) -> "State":
        return State(self.path, dict(self.slots))

    @property
    def dead(self) -> bool:
        return FALSE in self.path


class Failure(NamedTuple):
    """Where this holds, Python raises an exception, or the reading is not to be trusted."""

    guard: Term
    reason: str


class ListFlow:
    def __init__(self, alphabet: str, facts: Iterable[Term], tag: str) -> None:
        self.letters = [*alphabet]
        """Those of the alphabet, and then any others that the code has."""
        self.state = State()
        self.failures: list[Failure] = []
        self.choices: list[LoopChoice] = []
        self.exits: list[tuple[object, State]] = []
        """The states that have jumped, and to which label."""
        self.moves: list[object] = []
        self.line = ""
        """The text of the statement that is being read."""
        self.disorder: Order | None = None
        """While a list is being made: the worst order that its loops have met."""
        self._iterated: list[ListRef] = []
        self._facts = (le(0, LENGTH), *(part for fact in facts for part in conjuncts(fact)))
        self._tag, self._count, self._work = tag, itertools.count(), itertools.count()

    @property
    def place(self) -> str:
        return self.line and f", in `{cut(self.line, 70)}`"

    def work(self) -> None:
        if next(self._work) > _MOST_WORK:
            raise UnsupportedError("are too long when written out")

    def fresh(self) -> Term:
        return variable(f"{self._tag}.{next(self._count)}")

    def letter(self, character: str) -> Letter:
        if character not in self.letters:
            self.letters.append(character)
        return Letter(number(self.letters.index(character)))

    def word(self, text: str) -> Value:
        letters: list[Value] = [*map(self.letter, text)]
        return letters[0] if len(text) == 1 else of_items(letters, str)

    def knows(self, formula: Term) -> bool:
        """Whether it plainly follows from the path. This only keeps terms short."""
        facts = (*self._facts, *self.state.path)
        if formula is TRUE or formula in facts:
            return True
        if formula.op in ("and", "or"):
            return (all if formula.op == "and" else any)(map(self.knows, formula.args))
        if formula.op == "not" and formula.args[0].op == "==":
            gap = formula.args[0].args[0]
            return self.knows(le(1, gap)) or self.knows(le(gap, -1))
        bounds = tuple(fact.args[0] for fact in facts if fact.op == ">=")
        return formula.op == ">=" and _follows(formula.args[0], bounds, 3)

    def decided(self, formula: Term) -> Term:
        if formula.op == "and":
            return conjunction(*map(self.decided, formula.args))
        if formula.op == "not" and (equation := formula.args[0]).op == "==":
            gap = equation.args[0]
            formula = le(1, gap) if self.knows(le(0, gap)) else formula
        return TRUE if self.knows(formula) else FALSE if self.knows(negation(formula)) else formula

    def choose(self, test: Term, then: Operand, otherwise: Operand) -> Term:
        return choice(self.decided(test), then, otherwise)

    def larger(self, a: Operand, b: Operand) -> Term:
        known = [x for x, y in ((a, b), (b, a)) if self.knows(le(y, x))]
        return number(known[0]) if known else operation("max", a, b)

    def smaller(self, a: Operand, b: Operand) -> Term:
        known = [x for x, y in ((a, b), (b, a)) if self.knows(le(x, y))]
        return number(known[0]) if known else operation("min", a, b)

    def assume(self, *formulas: Term) -> None:
        for formula in formulas:
            self.state.path += conjuncts(self.decided(formula))

    def require(self, holds: Term, reason: str) -> None:
        if (guard := conjunction(*self.state.path, negation(self.decided(holds)))) is not FALSE:
            self.failures.append(Failure(guard, reason + self.place))

    def box(self, content: Value) -> ListRef:
        self.state.slots[box := ListRef()] = content
        return box

    def read(self, value: Value) -> Value:
        """A list's items as they are now."""
        return self.state.slots[value] if isinstance(value, ListRef) else value

    def kept(self, value: Value) -> Value:
        """As `read`, for a value that outlives the next change to the list."""
        if isinstance(value, ListRef):
            value.frozen = True
        return self.read(value)

    def write(self, box: Value, content: Value) -> None:
        if not isinstance(box, ListRef):
            raise unsupported("change", box)
        if box.frozen or box in self._iterated:
            raise UnsupportedError("change a list that is in use elsewhere")
        self.state.slots[box] = content

    @contextlib.contextmanager
    def unchanged(self, boxes: Iterable[ListRef]) -> Iterator[None]:
        usual, self._iterated = self._iterated, [*self._iterated, *boxes]
        yield
        self._iterated = usual

    def leave(self, label: object) -> None:
        if not self.state.dead:
            self.exits.append((label, self.state))
        self.state = State((FALSE,), dict(self.state.slots))

    @contextlib.contextmanager
    def catching(self, label: object) -> Iterator[None]:
        """The jumps to this label go on after the block."""
        start, before = self.state.path, len(self.exits)
        yield
        mine = [state for target, state in self.exits[before:] if target is label]
        self.exits[before:] = [jump for jump in self.exits[before:] if jump[0] is not label]
        for state in reversed(mine):
            self.state = joined(state, self.state)
        if len(self.exits) == before and not self.state.dead:
            self.state.path = start

    def branch(
        self, test: Term, then: Callable[[], object], otherwise: Callable[[], object]
    ) -> None:
        start, ends, jumps = self.state, [], len(self.exits)
        for holds, run in ((test, then), (negation(test), otherwise)):
            self.state = start.copy()
            self.assume(holds)
            if not self.state.dead:
                run()
            ends.append(self.state)
        self.state = joined(ends[0], ends[1], test)
        if len(self.exits) == jumps:
            self.state.path = start.path

    def either(
        self, test: Term, then: Callable[[], Value], otherwise: Callable[[], Value]
    ) -> Value:
        """As `branch`, for an expression."""
        slot = object()
        self.state.slots[slot] = Unknown("reach code that cannot be reached")

        def store(run: Callable[[], Value]) -> Callable[[], None]:
            return lambda: self.set(slot, run())

        self.branch(test, store(then), store(otherwise))
        return self.state.slots.pop(slot)

    def set(self, slot: Hashable, value: Value) -> None:
        self.state.slots[slot] = value

    def mark(self) -> tuple[int, int, int]:
        return len(self.moves), len(self.failures), len(self.exits)

    def undo(self, mark: tuple[int, int, int]) -> None:
        """Forget the moves, the failures and the jumps since then."""
        del self.moves[mark[0] :], self.failures[mark[1] :], self.exits[mark[2] :]


@functools.lru_cache(20_000)
def _follows(term: Term, bounds: tuple[Term, ...], depth: int) -> bool:
    """Whether a term is at least a sum of so many of these, which are not negative."""
    if at_least(term, 0):
        return True
    near = (bound for bound in bounds if depth and bound.free & term.free)
    rests = (minus(term, bound) for bound in near)
    return any(len(r.args) <= len(term.args) + 1 and _follows(r, bounds, depth - 1) for r in rests)


def joined(first: State, second: State, test: Term | None = None) -> State:
    """Of two states whose paths exclude each other."""
    if first.dead or second.dead:
        return second if first.dead else first
    same = 0
    while same < len(first.path) and first.path[same : same + 1] == second.path[same : same + 1]:
        same += 1
    a, b = conjunction(*first.path[same:]), conjunction(*second.path[same:])
    slots: dict[Hashable, Value] = {}
    for slot in first.slots | second.slots:
        x, y = first.slots.get(slot), second.slots.get(slot)
        if x is None or y is None:
            unset = Unknown("use a variable that may have no value")
            slots[slot] = (x or y or unset) if isinstance(slot, ListRef) else unset
        else:
            slots[slot] = (
                x if x is y else merged(test or a, _content(x, first), _content(y, second))
            )
    either = () if a is negation(b) else conjuncts(disjunction(a, b))
    return State((*first.path[:same], *either), slots)


def _content(value: Value, state: State) -> Value:
    if isinstance(value, ListRef):
        value.frozen = True
        return state.slots[value]
    return value
