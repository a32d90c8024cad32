"""What the variables of the rules hold, while they are read for a list of unknown length."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from grundy.logic.arithmetic import number, plus
from grundy.logic.formulas import (
    TRUE,
    choice,
    conjunction,
    either,
    negation,
)
from grundy.logic.smtlib import FORMULAS
from grundy.logic.term import Term
from grundy.rules.values import Static, Unknown, UnsupportedError

Order = Literal["", "up", "down", "any", "set"]
"""As the segments stand; sorted; unknown; or unknown, with an item perhaps listed twice."""


@dataclass(frozen=True)
class Letter:
    """A word of one letter, by that letter's place in the alphabet."""

    code: Term


@dataclass(frozen=True)
class ListSegment:
    """One item, if the test holds. Or with `places`, an item for each that passes the test.

    Those are the places of the position's list from the first to before the second, and the value
    and the test speak of them as `PLACE`. They never reach past the list.
    """

    value: Value
    test: Term = TRUE
    places: tuple[Term, Term] | None = None
    backwards: bool = False


@dataclass(frozen=True)
class ListItems:
    segments: tuple[ListSegment, ...]
    kind: type = tuple
    """`tuple`, `list`, `str`, `set`, or `Iterator` for what can be gone through only once."""
    order: Order = ""

    @property
    def items(self) -> list[Value] | None:
        """If their number and order are known."""
        plain = not self.order and all(p.test is TRUE and not p.places for p in self.segments)
        return [segment.value for segment in self.segments] if plain else None


@dataclass(eq=False)
class ListRef:
    """A list that may be changed. Its items are in the state, with this as the slot."""

    frozen: bool = False
    """Whether its items were copied into something that would have to change with it."""


@dataclass(frozen=True)
class Growing:
    """The items of a list in the course of a loop, of which only those just appended are known."""

    segments: tuple[ListSegment, ...] = ()


@dataclass(frozen=True)
class ListRange:
    start: Term
    stop: Term
    step: int = 1


@dataclass(frozen=True)
class Dictionary:
    """A dictionary that is not changed. A `Counter` has the default 0."""

    keys: ListItems
    values: ListItems
    default: Value | None = None


@dataclass(frozen=True)
class Lazy:
    """An iterator. It calls its visitor with an item of each kind."""

    run: Callable[[Callable[[Value], None]], object]


@dataclass(eq=False)
class CallScope:
    """One call of a function, or one comprehension. Its variables are slots `(scope, name)`."""

    names: Mapping[str, Any]
    variables: frozenset[str]
    parent: CallScope | None = None


@dataclass(frozen=True, eq=False)
class Closure:
    node: ast.FunctionDef | ast.Lambda
    names: Mapping[str, Any]
    defaults: Mapping[str, Value]
    parent: CallScope | None = None


Value = (
    Term
    | Letter
    | ListItems
    | ListRef
    | Growing
    | ListRange
    | Dictionary
    | Lazy
    | Closure
    | Static
    | Unknown
)
NONE = Static(None)
_NOUNS: dict[type, str] = {
    Term: "a number",
    Letter: "a letter",
    ListRef: "a list",
    Growing: "a list that the same loop appends to",
    ListRange: "a range",
    Dictionary: "a dictionary",
    Lazy: "an iterator",
    str: "word",
    Iterator: "sequence",
}


def unsupported(action: str, value: Value) -> UnsupportedError:
    if isinstance(value, Unknown):
        return UnsupportedError(value.reason)
    if isinstance(value, ListItems):
        noun = _NOUNS.get(value.kind, value.kind.__name__)
        return UnsupportedError(f"{action} a {'sorted ' * (value.order in ('up', 'down'))}{noun}")
    named = getattr(value.value, "__name__", "that value") if isinstance(value, Static) else None
    return UnsupportedError(f"{action} {named or _NOUNS.get(type(value), 'a function')}")


def of_items(items: list[Value], kind: type = tuple) -> ListItems:
    return ListItems(tuple(map(ListSegment, items)), kind)


def integer(value: Value) -> Term:
    if not isinstance(value, Term):
        raise unsupported("compute with", value)
    return choice(value, 1, 0) if value.op in FORMULAS else value


def mapped(value: Value, change: Callable[[Term], Term]) -> Value:
    """Of a value that can be an item of a run."""
    match value:
        case Term():
            return change(value)
        case Letter(code):
            return Letter(change(code))
        case ListRange(start, stop, step):
            return ListRange(change(start), change(stop), step)
        case ListItems() if not any(segment.places for segment in value.segments):
            segments = (
                ListSegment(mapped(p.value, change), change(p.test)) for p in value.segments
            )
            return replace(value, segments=(*segments,))
    raise unsupported("keep for each item", value)


def guarded(segment: ListSegment, test: Term) -> ListSegment:
    """The segment where the test holds, and nothing elsewhere."""
    if not segment.places:
        return replace(segment, test=conjunction(test, segment.test))
    return replace(segment, places=(segment.places[0], choice(test, segment.places[1], 0)))


def _as_span(value: Value) -> Value:
    items = value.items if isinstance(value, ListItems) else None
    if items and len(items) == 1 and isinstance(only := items[0], Term):
        return ListRange(integer(only), plus(integer(only), 1))
    return value


def merged(test: Term, then: Value, otherwise: Value) -> Value:
    """One value that is the first where the test holds, and the second elsewhere."""
    if then == otherwise:
        return then
    match then, otherwise:
        case Term(), Term():
            if then.op in FORMULAS and otherwise.op in FORMULAS:
                return either(test, then, otherwise)
            return choice(test, integer(then), integer(otherwise))
        case Letter(a), Letter(b):
            return Letter(choice(test, a, b))
        case (Letter(), ListItems()) | (ListItems(), Letter()):
            u, v = (of_items([x], str) if isinstance(x, Letter) else x for x in (then, otherwise))
            return merged(test, u, v)
        case ListItems(), ListItems() if (
            then.kind is otherwise.kind and then.order == otherwise.order
        ):
            xs, ys = then.items, otherwise.items
            if xs is not None and ys is not None and len(xs) == len(ys):
                return of_items([*map(partial(merged, test), xs, ys)], then.kind)
            same = 0
            while then.segments[same : same + 1] == otherwise.segments[same : same + 1]:
                same += 1
            rest = [guarded(segment, test) for segment in then.segments[same:]]
            rest += [guarded(segment, negation(test)) for segment in otherwise.segments[same:]]
            return replace(then, segments=(*then.segments[:same], *rest))
        case Growing(), Growing():
            both = merged(test, ListItems(then.segments), ListItems(otherwise.segments))
            return Growing(both.segments) if isinstance(both, ListItems) else both
        case (Unknown(), _) | (_, Unknown()):
            return then if isinstance(then, Unknown) else otherwise
    match _as_span(then), _as_span(otherwise):
        case ListRange(a, b, 1), ListRange(c, d, 1):
            return ListRange(choice(test, a, c), choice(test, b, d))
    return Unknown("use a value whose kind depends on the position")


ZERO, ONE, MINUS_ONE, EMPTY = number(0), number(1), number(-1), ListItems(())
