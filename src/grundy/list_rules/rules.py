"""The rules of a game on a list of any length, as a few kinds of move.

A list is the `*piles` of the rules, or their word. Its items are numbers: a pile's size, or a
letter's place in the alphabet. The other parameters are the *scalars*.
"""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

from grundy.errors import BeyondError, NotPlainError
from grundy.expr import FUNCTIONS, Expression
from grundy.list_rules import sequences
from grundy.list_rules.flow import Failure, ListFlow, LoopChoice
from grundy.list_rules.operators import truth
from grundy.list_rules.reader import NO_RESULT, ListReader, lift
from grundy.list_rules.values import (
    CallScope,
    Closure,
    Letter,
    ListItems,
    ListSegment,
    Value,
    integer,
    unsupported,
)
from grundy.logic.arithmetic import number
from grundy.logic.formulas import TRUE, conjunction, disjunction, eq, le, lt, negation
from grundy.logic.lists.evaluation import evaluator
from grundy.logic.lists.folds import ITEMS, PLACE, conjuncts, fold, item
from grundy.logic.term import Term, variable
from grundy.model.game import Game
from grundy.model.options import Coordinates, Result
from grundy.model.turns import OVER, Turns
from grundy.rules import snapshot
from grundy.rules.values import UnsupportedError

Point = tuple[Any, ...]
"""The scalars, and last the tuple of the items."""
_ENTRY = item(PLACE)


@dataclass(frozen=True)
class ListSpec:
    """All that a certificate needs to know of such a game."""

    rules: snapshot.Snapshot
    names: tuple[str, ...]
    """Of the parameters, in their order."""
    list_name: str
    alphabet: str
    """Empty for piles."""
    where: str | None
    misere: bool
    turns: Turns | None = None
    """If so, the first of the names is the turn."""

    @property
    def scalars(self) -> tuple[str, ...]:
        return tuple(name for name in self.names if name != self.list_name)

    def point(self, coordinates: Coordinates) -> Point:
        place = self.names.index(self.list_name)
        if not self.alphabet:
            return (*coordinates[:place], coordinates[place:])
        items = tuple(map(self.alphabet.index, coordinates[place]))
        return (*coordinates[:place], *coordinates[place + 1 :], items)

    def bind(self, point: Point) -> dict[str, Any]:
        """What the names stand for in a law."""
        items = "".join(map(self.alphabet.__getitem__, point[-1])) if self.alphabet else point[-1]
        return dict(zip((*self.scalars, self.list_name), (*point[:-1], items), strict=True))

    def coordinates(self, point: Point) -> Coordinates:
        if not self.alphabet:
            return (*point[:-1], *point[-1])
        return tuple(map(self.bind(point).__getitem__, self.names))


def list_name(game: Game) -> str | None:
    """Of a game that has one list, and whole numbers beside it."""
    words, starred = game.signature.words, game.signature.starred
    if game.alphabet and len(words) == 1 and not starred:
        return words[0]
    return None if words else starred


def spec_of(game: Game, misere: bool) -> ListSpec:
    name, signature = list_name(game), game.signature
    assert name
    names = signature.named if game.alphabet else (*signature.named, name)
    rules = snapshot.take(game.rules, game.constants)
    where = game.where.text if game.where else None
    return ListSpec(rules, names, name, game.alphabet, where, misere, game.encoded)


class Symbolic(NamedTuple):
    """A position, as terms."""

    scalars: tuple[Term, ...]
    items: ListItems


class Read(NamedTuple):
    term: Term
    fails: Term
    """Where Python raises an exception."""


@dataclass(frozen=True, eq=False)
class MoveKind:
    """The moves of one `yield`: one for each way to make its choices that meets its guard."""

    choices: tuple[LoopChoice, ...]
    guard: Term
    target: Symbolic
    line: str
    names: tuple[str, ...]
    """Of the values that its functions take before the choices: those in a `Point`."""

    def _function(self, terms: Sequence[Term], chosen: int) -> Callable[..., tuple[Any, ...]]:
        return evaluator(terms, [*self.names, *(choice.name for choice in self.choices[:chosen])])

    @cached_property
    def _levels(self) -> list[Callable[..., tuple[Any, ...]]]:
        """Before each choice, and after the last: the guard so far, and the next bounds."""
        found = []
        for count in range(len(self.choices) + 1):
            later = {choice.name for choice in self.choices[count:]}
            guard = conjunction(*(x for x in conjuncts(self.guard) if later.isdisjoint(x.free)))
            bounds = [
                fold("list", TRUE, bound) if choice.kind == "array" else bound
                for choice in self.choices[count : count + 1]
                for bound in (choice.low, choice.high)
            ]
            found.append(self._function([guard, *bounds], count))
        return found

    def allows(self, point: Point, chosen: Sequence[Any]) -> bool:
        return bool(self._levels[-1](*point, *chosen)[0])

    def ways(self, point: Point, chosen: tuple[Any, ...] = ()) -> Iterator[tuple[Any, ...]]:
        """The choices of each move."""
        legal, *bounds = self._levels[len(chosen)](*point, *chosen)
        if legal and not bounds:
            yield chosen
        elif legal:
            each = isinstance(bounds[0], list)
            for value in itertools.product(*map(range, *bounds)) if each else range(*bounds):
                yield from self.ways(point, (*chosen, value))

    @cached_property
    def _target(self) -> Callable[..., tuple[Any, ...]]:
        terms = [*self.target.scalars]
        for segment in self.target.items.segments:
            value = code(segment.value)
            if not segment.places or _is_slice(segment):
                terms += segment.places or (segment.test, value)
            else:
                terms += (TRUE, fold("list", sequences.has(segment), value))
        return self._function(terms, len(self.choices))

    def after(self, point: Point, chosen: Sequence[Any]) -> Point:
        values, count, items = self._target(*point, *chosen), len(point) - 1, []
        parts = zip(
            self.target.items.segments, values[count::2], values[count + 1 :: 2], strict=True
        )
        for segment, first, second in parts:
            if not segment.places:
                items += [second] * first
                continue
            run = point[-1][first : max(second, 0)] if _is_slice(segment) else second
            items += run[::-1] if segment.backwards else run
        if order := self.target.items.order:
            items.sort(reverse=order == "down")
        return (*values[:count], (*items,))


def _is_slice(segment: ListSegment) -> bool:
    return bool(segment.places) and segment.test is TRUE and code(segment.value) is _ENTRY


def code(value: Value) -> Term:
    return value.code if isinstance(value, Letter) else integer(value)


class ListRules:
    def __init__(self, spec: ListSpec) -> None:
        self.spec = spec
        self._function, self.constants = snapshot.restore(spec.rules)
        self.position = Symbolic(
            (*map(variable, spec.scalars),), sequences.whole(bool(spec.alphabet))
        )
        self.names = (*spec.scalars, ITEMS)
        self._tags = itertools.count()

    def flow(self, *facts: Term) -> ListFlow:
        natural = (le(0, scalar) for scalar in self.position.scalars)
        return ListFlow(self.spec.alphabet, (*natural, *facts), f"read{next(self._tags)}")

    def _bound(self, position: Symbolic) -> dict[str, Value]:
        names = (*self.spec.scalars, self.spec.list_name)
        return dict(zip(names, (*position.scalars, position.items), strict=True))

    def value(
        self, text: str, position: Symbolic, given: Term, more: Mapping[str, Value] = {}
    ) -> tuple[Value, ListFlow]:
        """Of an expression. What is `given` only helps to keep the terms short."""
        flow, names = self.flow(given), {**self._bound(position), **more}
        scope = CallScope(FUNCTIONS | self.constants, frozenset(names))
        flow.state.slots |= {(scope, name): value for name, value in names.items()}
        try:
            return ListReader(flow).evaluate(Expression(text).tree, scope), flow
        except UnsupportedError as error:
            raise BeyondError(f"terms that {error}") from None

    def read(
        self, text: str, position: Symbolic | None = None, given: Term = TRUE, test: bool = True
    ) -> Read:
        value, flow = self.value(text, position or self.position, given)
        try:
            term = truth(flow, value) if test else integer(value)
        except UnsupportedError as error:
            raise BeyondError(f"terms that {error}") from None
        return Read(term, disjunction(*(failure.guard for failure in flow.failures)))

    def contains(self, position: Symbolic, given: Term = TRUE) -> tuple[Term, Term]:
        """That it is a position, if also the second formula has no model."""
        top = len(self.spec.alphabet)

        def foreign(value: Value) -> Term:
            return le(top, code(value)) if top else lt(code(value), 0)

        plain = (
            TRUE if position is self.position else negation(sequences.some(position.items, foreign))
        )
        where = self.read(self.spec.where or "True", position, given)
        return conjunction(*(le(0, x) for x in position.scalars), plain, where.term), where.fails

    @cached_property
    def domain(self) -> Term:
        return self.contains(self.position)[0]

    def function(self, *terms: Term) -> Callable[..., tuple[Any, ...]]:
        """From a `Point`, spread out."""
        return evaluator(terms, self.names)

    @cached_property
    def _moves(self) -> tuple[list[MoveKind], list[Failure]]:
        spec, flow = self.spec, self.flow()
        try:
            flow = self.flow(self.domain)
            rules = lift(flow, self._function)
            assert isinstance(rules, Closure)
            given = rules.node.args
            names = [
                x.arg for x in (*given.posonlyargs, *given.args, *filter(None, [given.vararg]))
            ]
            own = spec.names[bool(spec.turns and not spec.turns.players) :]
            if names != [*own] or bool(given.vararg) == bool(spec.alphabet):
                raise UnsupportedError("are wrapped in another function")
            bound = {**rules.defaults, **self._bound(self.position)}
            if spec.turns:
                self._read_turns(flow, rules, bound, spec.turns)
            else:
                ListReader(flow).moves(
                    rules, bound, lambda x: self._add(flow, self._target(flow, x))
                )
        except (UnsupportedError, BeyondError, RecursionError) as error:
            cause = f"use {error}" if isinstance(error, BeyondError) else error
            cause = "are too long when written out" if isinstance(error, RecursionError) else cause
            raise NotPlainError(f"The rules {cause}{flow.place}.") from None
        return [kind for kind in flow.moves if isinstance(kind, MoveKind)], flow.failures

    def _add(self, flow: ListFlow, target: Symbolic) -> None:
        guard = conjunction(*flow.state.path)
        flow.moves.append(MoveKind((*flow.choices,), guard, target, flow.line, self.names))

    def _read_turns(
        self, flow: ListFlow, rules: Closure, bound: dict[str, Value], turns: Turns
    ) -> None:
        """As `rules.turns.read_turns`."""
        if turns.scored or turns.repeats:
            raise UnsupportedError("use gain or again")
        (turn, *others), name = self.position.scalars, self.spec.names[0]

        def side(mover: int) -> None:
            def visit(move: Value) -> None:
                scalars, items = self._target(flow, move)
                self._add(flow, Symbolic((number(turns.after(mover, False)), *scalars), items))

            own = {key: value for key, value in bound.items() if key != name}
            own |= {name: flow.word(turns.players[mover - 1])} if turns.players else {}
            start = len(flow.moves)
            worth = ListReader(flow).result(rules, own, visit)
            moved = (kind.guard for kind in flow.moves[start:] if isinstance(kind, MoveKind))
            ends = negation(eq(worth, NO_RESULT))
            flow.require(
                negation(conjunction(ends, disjunction(*moved))), "a result follows a yield"
            )
            shown = [x.value for x in Result if turns.shows(x)]
            flow.require(
                disjunction(*(eq(worth, x) for x in (NO_RESULT, *shown))),
                "the code shows no such result",
            )
            closes = disjunction(*(eq(worth, x) for x in shown if turns.closes(mover, x)))
            last, flow.line = (
                Symbolic((number(OVER), *others), self.position.items),
                "return the result",
            )
            flow.branch(closes, lambda: self._add(flow, last), lambda: None)

        for mover in range(1, turns.sides + 1):
            flow.branch(eq(turn, mover), partial(side, mover), lambda: None)

    @property
    def kinds(self) -> list[MoveKind]:
        """It may raise `NotPlainError`, as `failures` may."""
        return self._moves[0]

    @property
    def failures(self) -> list[Failure]:
        return self._moves[1]

    def _target(self, flow: ListFlow, move: Value) -> Symbolic:
        """Without the turn."""
        spec, hidden = self.spec, bool(self.spec.turns)
        count = len(spec.scalars) - hidden
        seq = sequences.sequence(flow, move, "yield")
        if spec.alphabet and count:
            if seq.kind is str or len(given := seq.items or ()) != count + 1:
                raise unsupported("yield", seq)
            values = dict(zip(spec.names[hidden:], given, strict=True))
            scalars = [integer(values[name]) for name in spec.scalars[hidden:]]
            seq = sequences.sequence(flow, values[spec.list_name], "yield as a word")
        else:
            flow.require(le(count, sequences.length(flow, seq)), "a position is too short")
            plain = sequences.ordered(flow, seq, "yield") if count else seq
            scalars = [integer(sequences.at(flow, plain, number(k))) for k in range(count)]
            seq = sequences.between(flow, plain, number(count), None) if count else seq
        if seq.kind not in ((str,) if spec.alphabet else (tuple, list)) or seq.order in (
            "any",
            "set",
        ):
            raise unsupported("yield", seq)
        if spec.alphabet and seq.order:
            raise unsupported("yield", seq)
        for segment in seq.segments:
            if isinstance(segment.value, Letter) != bool(spec.alphabet):
                raise unsupported("yield as an item", segment.value)
        segments = (
            p if spec.alphabet else replace(p, value=integer(p.value)) for p in seq.segments
        )
        return Symbolic(
            (*scalars,), ListItems((*segments,), str if spec.alphabet else tuple, seq.order)
        )

    def options(self, point: Point) -> Iterator[Point]:
        return (kind.after(point, chosen) for kind in self.kinds for chosen in kind.ways(point))
