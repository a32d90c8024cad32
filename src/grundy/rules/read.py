"""From a game, or an expression about its positions, to the typed form."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from grundy.errors import NotPlainError
from grundy.expr import FUNCTIONS, Expression
from grundy.model.game import Game
from grundy.model.inspection import filename_of, located
from grundy.rules import form, sequences, source
from grundy.rules.flow import Flow, TooLongError, UnreachableError, finish
from grundy.rules.form import Expr, Form, Target, Var
from grundy.rules.scalars import ONE, number
from grundy.rules.shape import Shape, flatten
from grundy.rules.simplify import simplify
from grundy.rules.statements import Reader
from grundy.rules.values import (
    Compound,
    Module,
    Repeated,
    Scope,
    Seq,
    UnsupportedError,
    Value,
    unsupported,
)

_MOST_STATEMENTS = 6000


def read_game(game: Game, shape: Shape) -> Form:
    """The rules of a game, for positions of one shape. Constants are taken as they are now.

    An answer may rest on the form only after `comparison.require_same`.
    """
    return read_rules(game.rules, game.signature.bare, shape)


def read_rules(function: Any, bare: bool, shape: Shape) -> Form:
    """As `read_game`, for a live function or one restored from a snapshot."""

    def read(reader: Reader, position: tuple[Value, ...]) -> None:
        flow = reader.flow
        flow.filename = filename_of(function)
        rules = source.function_of(function)
        if rules is None:
            raise UnsupportedError("are not a plain function")
        flow.line = rules.node.lineno

        def target(value: Value, copies: Expr = ONE) -> Target:
            if bare:
                value = Seq((value,))
            items = sequences.ordered(flow, value, "yield as a position").items
            return Target(tuple(_coordinates(flow, items, shape)), copies)

        def visit(move: Value) -> None:
            if not isinstance(move, Compound):
                flow.draft.append(form.Yield("move", (target(move),), flow.line))
                return
            if move.kind == "offer" and not move.positions:
                flow.fail("the offer is empty")
            targets: list[Target] = []
            for part in move.positions:
                if not isinstance(part, Repeated):
                    targets.append(target(part))
                elif len(part.items) == 1:
                    targets.append(target(part.items[0], part.copies))
                else:
                    raise unsupported("split into", part)
            flow.draft.append(form.Yield(move.kind, tuple(targets), flow.line))

        reader.read_moves(rules, position, visit)

    return _read(shape, read, "the rules")


def read_expression(
    expression: Expression,
    shape: Shape,
    bind: Callable[[tuple[Any, ...]], Mapping[str, Any]],
    constants: Mapping[str, Any],
    condition: bool,
) -> Form:
    """An expression, whose names `bind` takes from a position. A condition gives 0 or 1."""

    def read(reader: Reader, position: tuple[Value, ...]) -> None:
        names = bind(position)
        scope = Scope(Module(None, FUNCTIONS | dict(constants)), frozenset(names))
        for name, value in names.items():
            reader.flow.store((scope, name), Seq(value) if type(value) is tuple else value)
        result = (reader.test if condition else reader.evaluate)(expression.tree, scope)
        reader.flow.draft.append(form.Yield("move", (Target((number(result),)),)))

    return _read(shape, read, f"the terms of `{expression.text}`")


def _read(shape: Shape, read: Callable[[Reader, tuple[Value, ...]], None], subject: str) -> Form:
    reader = Reader()
    flow = reader.flow
    parameters = tuple(Var(f"x{index}") for index, _ in enumerate(flatten(shape)))
    try:
        if len(parameters) > _MOST_STATEMENTS:
            raise TooLongError
        with contextlib.suppress(UnreachableError):
            read(reader, _arrange(shape, iter(parameters)))
        body = simplify(unpruned := finish(flow.draft))
        if sum(1 for _ in form.walk(body)) > _MOST_STATEMENTS:
            raise TooLongError
        return Form(parameters, body, unpruned, flow.lazy)
    except (UnsupportedError, TooLongError, RecursionError) as error:
        reason = error if isinstance(error, UnsupportedError) else "are too long when written out"
        raise NotPlainError(
            located(flow.filename, flow.line or None, f"{subject} {reason}")
        ) from None


def _arrange(shape: Shape, parameters: Iterator[Var]) -> tuple[Value, ...]:
    return tuple(
        next(parameters) if inner is None else Seq(_arrange(inner, parameters)) for inner in shape
    )


def _coordinates(flow: Flow, items: Sequence[Value], shape: Shape) -> Iterator[Expr]:
    if len(items) != len(shape):
        raise UnsupportedError("yield a position of another length")
    for item, inner in zip(items, shape, strict=True):
        if inner is None and isinstance(item, Expr):
            yield number(item)
        elif inner is not None and isinstance(item, Seq) and item.kind is tuple:
            yield from _coordinates(flow, item.items, inner)
        else:
            raise unsupported("yield as a coordinate", item)
