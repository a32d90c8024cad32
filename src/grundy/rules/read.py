"""From a game, or an expression about its positions, to the typed form."""

import contextlib
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from grundy.errors import NotPlainError
from grundy.expr import FUNCTIONS, Expression
from grundy.model.game import Game
from grundy.model.inspection import filename_of, located
from grundy.model.options import Coordinates
from grundy.model.turns import Turns
from grundy.rules import form, positions, sequences, source
from grundy.rules.flow import TooLongError, UnreachableError, finish
from grundy.rules.form import Expr, Form, Target, Var
from grundy.rules.scalars import ONE, number
from grundy.rules.shape import Shape, common_shape, has_stretches, size_of, with_items
from grundy.rules.simplify import simplify
from grundy.rules.statements import Reader
from grundy.rules.subsets import ForeignError
from grundy.rules.turns import read_turns
from grundy.rules.values import (
    Compound,
    Module,
    Repeated,
    Scope,
    Seq,
    Spread,
    UnsupportedError,
    Value,
    unsupported,
)
from grundy.runtime.budget import Budget

_MOST_STATEMENTS = 6000


def read_game(game: Game, shape: Shape) -> Form:
    """The rules of a game, for positions of one shape. Constants are taken as they are now.

    An answer may rest on the form only after `comparison.require_same`.
    """
    if game.turns:
        raise NotPlainError("the rules are read together with the turn")
    signature, turns = game.signature, game.encoded
    bare = len(signature.named) == 1 + bool(turns) and not signature.starred
    return read_rules(game.rules, bare, shape, turns)


def shape_for(
    game: Game, start: Coordinates, met: list[Coordinates], budget: Budget
) -> tuple[Coordinates, Shape]:
    """One for which the rules can be read, and that the positions met on the way from a start have.

    The start may be of another kind. It comes back if it is not, and else one of the others does.
    """
    met = [at for at in met if len(at) == len(start)]
    if (shape := common_shape([start, *met])) is None and met:
        start, shape = met[-1], common_shape(met)
    while shape is not None:
        try:
            budget.facts[read_game, game, shape] = read_game(game, shape)
            return start, shape
        except _LackingError as error:
            shape = with_items(shape, error.items)
    raise NotPlainError("the positions are not integers, short strings or tuples, or small sets")


class _LackingError(NotPlainError):
    items: tuple[Any, ...] = ()


def read_rules(function: Any, bare: bool, shape: Shape, turns: Turns | None = None) -> Form:
    """As `read_game`, for a live function or one restored from a snapshot.

    With `turns`, the shape has the turn in front, which does not count for `bare`.
    """

    def read(reader: Reader, position: tuple[Value, ...]) -> None:
        flow = reader.flow
        flow.filename = filename_of(function)
        rules = source.function_of(function)
        if rules is None:
            raise UnsupportedError("are not a plain function")
        flow.line = rules.node.lineno
        flow.spreads = not turns and has_stretches(shape)

        def flat(value: Value) -> tuple[Expr, ...]:
            items = (
                (value,) if bare else sequences.ordered(flow, value, "yield as a position").items
            )
            return tuple(positions.coordinates(flow, items, shape[bool(turns) :]))

        def target(value: Value, copies: Expr = ONE) -> Target:
            return Target(flat(value), copies)

        def add_part(part: Value) -> None:
            found = target(part)
            flow.draft.append(form.Yield("part", (found,), flow.line))

        def visit(move: Value) -> None:
            if not isinstance(move, Compound):
                flow.draft.append(form.Yield("move", (target(move),), flow.line))
                return
            if move.kind == "offer" and not move.positions:
                flow.fail("the offer is empty")
            targets: list[Target] = []
            for part in move.positions:
                if isinstance(part, Spread):
                    part.parts.each(add_part)
                elif not isinstance(part, Repeated):
                    targets.append(target(part))
                elif len(part.items) == 1:
                    targets.append(target(part.items[0], part.copies))
                else:
                    raise unsupported("split into", part)
            flow.draft.append(form.Yield(move.kind, tuple(targets), flow.line))

        if turns:
            read_turns(reader, rules, turns, position, _parameters(shape), flat)
        else:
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
    parameters = _parameters(shape)
    try:
        if len(parameters) > _MOST_STATEMENTS:
            raise TooLongError
        with contextlib.suppress(UnreachableError):
            positions.with_position(flow, shape, parameters, partial(read, reader))
        body = simplify(unpruned := finish(flow.draft))
        if sum(1 for _ in form.walk(body)) > _MOST_STATEMENTS:
            raise TooLongError
        return Form(parameters, body, unpruned, flow.lazy)
    except ForeignError as error:
        lacking = _LackingError(f"{subject} make sets of too many different items")
        lacking.items = error.args
        raise lacking from None
    except (UnsupportedError, TooLongError, RecursionError) as error:
        reason = error if isinstance(error, UnsupportedError) else "are too long when written out"
        raise NotPlainError(
            located(flow.filename, flow.line or None, f"{subject} {reason}")
        ) from None


def _parameters(shape: Shape) -> tuple[Var, ...]:
    return tuple(Var(f"x{index}") for index in range(size_of(shape)))
