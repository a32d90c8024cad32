"""The typed form: rules as loops, guards and targets over integer and boolean variables.

Tuples, lists, comprehensions and helper functions are gone by the time rules reach this form.
What a consumer may rely on:

- Integers are unbounded, and `//`, `%` and `>>` round down, as in Python.
- An expression cannot fail. Where Python could raise, a `Fail` statement comes first.
- Parameters and loop counters are never assigned. Other variables are assigned once, except where
  paths meet: at the end of each branch, or before a loop and at the end of its body.
- The only jump is `Exit`, which goes forward, to the end of a `Block` around it.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from grundy.words import digits

Type = Literal["int", "bool"]

OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "abs": abs,
    "min": min,
    "max": max,
    "gcd": math.gcd,
    "isqrt": math.isqrt,
    "bit_length": int.bit_length,
    "bit_count": int.bit_count,
    "decimal_length": lambda number: len(digits(number)),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "not": operator.not_,
}
"""What each `Op` means. There are three more, which are lazy: "and", "or" and "if"."""

COMPARISONS = frozenset({"<", "<=", ">", ">=", "==", "!="})


@dataclass(frozen=True)
class Const:
    value: int
    type: Type = "int"


@dataclass(frozen=True)
class Var:
    name: str
    type: Type = "int"


@dataclass(frozen=True)
class Op:
    """An operator applied. "if" takes a test and two values; logic takes booleans."""

    name: str
    args: tuple[Expr, ...]
    type: Type


@dataclass(frozen=True)
class Lookup:
    """An item of a constant table; the index is in range and not negative."""

    table: tuple[int, ...]
    index: Expr
    type: Type = "int"


@dataclass(frozen=True)
class Member:
    """Whether a value is in a sorted constant table."""

    table: tuple[int, ...]
    value: Expr
    type: Type = "bool"


Expr = Const | Var | Op | Lookup | Member

TRUE: Expr = Const(True, "bool")
FALSE: Expr = Const(False, "bool")


@dataclass(frozen=True)
class Assign:
    var: Var
    value: Expr


@dataclass(frozen=True)
class If:
    test: Expr
    then: Body
    otherwise: Body = ()


@dataclass(frozen=True)
class For:
    """A loop over `range(start, stop, step)`; the step is not 0."""

    var: Var
    start: Expr
    stop: Expr
    step: Expr
    body: Body


@dataclass(frozen=True)
class Repeat:
    """A loop that only an `Exit` ends."""

    body: Body
    line: int = field(default=0, compare=False, repr=False)


@dataclass(frozen=True)
class Block:
    label: int
    body: Body


@dataclass(frozen=True)
class Exit:
    label: int


@dataclass(frozen=True)
class Target:
    """A position that a move leads to. A split may hold several copies of it, or none."""

    coordinates: tuple[Expr, ...]
    copies: Expr = field(default=Const(1))


Kind = Literal["move", "split", "offer", "gain", "again", "part"]


@dataclass(frozen=True)
class Yield:
    """In a game for points, it is a "gain" or, if it keeps the turn, an "again".

    A "part" is no move. It is one more target of the next split.
    """

    kind: Kind
    targets: tuple[Target, ...]
    """A gain with none ends the game."""
    line: int = field(default=0, repr=False)
    points: Expr = field(default=Const(0))


@dataclass(frozen=True)
class Fail:
    """Here Python raises an exception or leaves the integers, so the form says no more."""

    reason: str = field(repr=False)
    line: int = field(default=0, repr=False)


Statement = Assign | If | For | Repeat | Block | Exit | Yield | Fail
Body = tuple[Statement, ...]


@dataclass(frozen=True)
class Form:
    """Rules, which yield their moves; or an expression, which yields its one value."""

    parameters: tuple[Var, ...]
    body: Body
    unpruned: Body = field(default=(), repr=False, compare=False)
    """With all that Python computes, whether or not a move depends on it."""
    lazy: bool = field(default=True, repr=False, compare=False)
    """Whether Python gives each move before it computes the next, and in this order."""


def bodies(statement: Statement) -> tuple[Body, ...]:
    match statement:
        case If():
            return statement.then, statement.otherwise
        case For() | Repeat() | Block():
            return (statement.body,)
    return ()


def walk(body: Body) -> Iterator[Statement]:
    """Every statement, nested ones included."""
    for statement in body:
        yield statement
        for inner in bodies(statement):
            yield from walk(inner)


def operands(statement: Statement) -> tuple[Expr, ...]:
    """The expressions that a statement itself evaluates."""
    match statement:
        case Assign():
            return (statement.value,)
        case If():
            return (statement.test,)
        case For():
            return statement.start, statement.stop, statement.step
        case Yield():
            named = tuple(e for t in statement.targets for e in (*t.coordinates, t.copies))
            return (*named, statement.points) if statement.kind in ("gain", "again") else named
    return ()


def subexpressions(expr: Expr) -> Iterator[Expr]:
    """The expression and everything in it."""
    yield expr
    match expr:
        case Op(args=args):
            for arg in args:
                yield from subexpressions(arg)
        case Lookup(index=inner) | Member(value=inner):
            yield from subexpressions(inner)


def expressions(body: Body) -> Iterator[Expr]:
    """Every expression and subexpression in a body."""
    for statement in walk(body):
        for operand in operands(statement):
            yield from subexpressions(operand)
