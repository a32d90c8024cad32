"""What Python expressions stand for while rules are being read.

A number is an expression of the typed form. Everything else exists only during the reading, and
has a structure that is the same at every position.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from grundy.rules.form import Expr

LONGEST_UNROLLED = 256


class UnsupportedError(Exception):
    """The code is not plain integer code. The message finishes the sentence "The rules ..."."""


@dataclass(frozen=True)
class Seq:
    """A tuple, a string, or a list or set that the rules may not change.

    A string's items are its letters. A letter has the kind `chr`, and its code as its one item.
    Other things that are a few numbers are held likewise, so that paths can merge them: a `Result`,
    a `Gain` (points, whether it is again, and the position), and `Bits`.
    """

    items: tuple[Value, ...]
    kind: Any = tuple


class Bits:
    """The kind of a frozenset whose one item has a bit for each member. See `subsets`."""


class SortedBits:
    """The same members in a sorted list."""


@dataclass(frozen=True, eq=False)
class Constants:
    """A long constant sequence or set of integers."""

    items: tuple[int, ...]
    kind: type


@dataclass(frozen=True, eq=False)
class Records:
    """Tuples of one length, field by field."""

    fields: tuple[Column, ...]


@dataclass(frozen=True, eq=False)
class Ragged:
    """Sequences, laid end to end."""

    ends: tuple[int, ...]
    items: Column
    kind: type


Column = tuple[int, ...] | Records | Ragged


@dataclass(frozen=True)
class Slice:
    """A stretch of constant data. Its ends are in order, and within the data."""

    items: Column
    start: Expr
    stop: Expr
    kind: type


@dataclass(frozen=True, eq=False)
class Index:
    """Finds a key's place. A key's code is its place in the box of the `spans`."""

    spans: tuple[range, ...]
    of_tuples: bool
    codes: tuple[int, ...]
    places: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Keyed:
    """A large constant dictionary, or with no values a set."""

    keys: Slice
    index: Index
    values: Column | None


@dataclass(frozen=True)
class Numeral:
    """A string or a tuple, as digits that may begin with zeros."""

    value: Expr
    size: Expr
    backwards: bool = False
    symbols: tuple[int, ...] = (*b"0123456789",)
    """What each digit stands for: an item, or a letter's code."""
    base: int = 10
    kind: type = str


@dataclass(frozen=True, eq=False)
class Mutable:
    """A list that the rules made. Its items are a `Seq` in the state, with this as the slot."""


@dataclass(frozen=True)
class Bag:
    """A set whose items may coincide, and whose order is unknown."""

    items: tuple[Value, ...]


@dataclass(frozen=True)
class Distinct:
    """The different items of a `Slice`: a set, or a sorted list. The mask has a bit for each."""

    mask: Expr
    symbols: tuple[int, ...]
    letters: bool
    ordered: bool = False


@dataclass(frozen=True)
class Range:
    start: Expr
    stop: Expr
    step: Expr


@dataclass(frozen=True)
class Repeated:
    """A sequence times a number that depends on the position."""

    items: tuple[Value, ...]
    copies: Expr


Visitor = Callable[["Value"], object]


@dataclass(frozen=True, eq=False)
class Stream:
    """An iterator, which must be used up where it is made."""

    each: Callable[[Visitor], object]
    eager: bool = False
    """Whether Python computes every item before it looks at any."""


@dataclass(frozen=True)
class Spread:
    """The parts of a split, where their number depends on the position."""

    parts: Stream


@dataclass(frozen=True)
class Compound:
    """A `split` or an `offer`."""

    kind: Literal["split", "offer"]
    positions: tuple[Value, ...]


@dataclass(frozen=True, eq=False)
class Module:
    """Where a function's code comes from, and what its free names mean."""

    filename: str | None
    names: Mapping[str, Any]
    sets: tuple[frozenset[Any], ...] = ()
    """The set displays that Python built ahead of time, which fixed their order."""


@dataclass(eq=False)
class Scope:
    """One call of a function, or one comprehension. Its variables are slots `(scope, name)`."""

    module: Module
    variables: frozenset[str]
    parent: Scope | None = None
    on_return: Callable[[ast.expr | None], object] | None = None
    on_yield: Visitor | None = None
    on_result: Visitor | None = None
    """In rules with turns, for what they return to end the game."""
    outermost: bool = False
    loops: list[tuple[int, int]] = field(default_factory=list)
    """The labels that `break` and `continue` go to."""


@dataclass(frozen=True, eq=False)
class Function:
    node: ast.FunctionDef | ast.Lambda
    module: Module
    defaults: Mapping[str, Value]
    parent: Scope | None = None


@dataclass(frozen=True, eq=False)
class Static:
    """Any other Python object: a module, a built-in function, None."""

    value: Any

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Static) and other.value is self.value

    def __hash__(self) -> int:
        return id(self.value)


@dataclass(frozen=True)
class Unknown:
    """A value with no one structure. It does no harm until it is used."""

    reason: str


Value = (
    Expr
    | Seq
    | Constants
    | Slice
    | Keyed
    | Numeral
    | Mutable
    | Bag
    | Distinct
    | Spread
    | Range
    | Repeated
    | Stream
    | Compound
    | Function
    | Static
    | Unknown
)

NONE = Static(None)


def string(letters: Sequence[Value]) -> Value:
    """One letter stands for itself, so that equal strings are alike."""
    return letters[0] if len(letters) == 1 else Seq(tuple(letters), str)


def unsupported(action: str, value: Value) -> UnsupportedError:
    """The error for doing something to a value that does not allow it."""
    match value:
        case Unknown(reason):
            return UnsupportedError(reason)
        case Static(None):
            what = "None"
        case Static(thing):
            what = getattr(thing, "__name__", None) or f"a {type(thing).__name__}"
        case Seq(kind=kind) | Constants(kind=kind) | Slice(kind=kind):
            what = (
                "a string"
                if kind in (str, chr)
                else _KINDS.get(kind.__name__, f"a {kind.__name__}")
            )
        case _:
            what = _NOUNS.get(type(value), "a number")
    return UnsupportedError(f"{action} {what}")


_KINDS = {"Bits": "a set", "SortedBits": "a sorted set", "Gain": "a gain", "Result": "a result"}
_NOUNS: dict[type, str] = {
    Mutable: "a list",
    Bag: "a set",
    Keyed: "a dictionary or a set",
    Numeral: "a string or a tuple whose length varies",
    Range: "a range",
    Repeated: "a sequence whose length varies",
    Spread: "a sequence whose length varies",
    Distinct: "the different items of a long sequence",
    Stream: "an iterator",
    Compound: "a split or an offer",
    Function: "a function",
}
