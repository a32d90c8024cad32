"""The meaning of the typed form. It runs none of the user's code."""

import operator
from bisect import bisect_left
from collections.abc import Generator, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, repeat, takewhile
from typing import cast

from grundy.errors import RulesError
from grundy.model.options import Gain, Offer, Option, Split
from grundy.rules import form
from grundy.rules.form import Body, Expr, Form

_Variables = dict[str, int]
_Parts = list[tuple[int, ...]]
LINE = " line"
_MOST_BITS = 10_000


class FormError(RulesError):
    """The form reached a `Fail` statement."""


class OutOfStepsError(Exception):
    """`Metered` variables have had their steps, or a number would be very long."""


class RepeatError(Exception):
    """A loop has come round to the same variables. The argument is its line."""


class Metered(dict[str, int]):
    """Variables with which any form ends soon. Each assignment is a step."""

    def __init__(self, steps: int, bits: int = 0, cycles: bool = False) -> None:
        """`bits` is the length of the numbers at the start. `cycles` raise `RepeatError`."""
        self.cycles = cycles
        self.steps, self._most_bits = steps, _MOST_BITS + 2 * bits

    def __setitem__(self, name: str, value: int) -> None:
        if self.steps < 1 or value.bit_length() > self._most_bits:
            raise OutOfStepsError
        self.steps -= 1
        dict.__setitem__(self, name, value)

    def spend(self, steps: int, bits: int = 0) -> None:
        if steps > self.steps or bits > self._most_bits:
            raise OutOfStepsError
        self.steps -= steps


def interpret(
    rules: Form, position: Sequence[int], variables: _Variables | None = None
) -> Iterator[Option]:
    """What the rules yield at a position. Positions are flat tuples of integers.

    In `variables`, a caller can follow `LINE`: that of the last move or failure.
    """
    variables = {} if variables is None else variables
    variables.update(zip((var.name for var in rules.parameters), position, strict=True))
    parts: list[tuple[int, ...]] = []
    for option in _run(rules.body, variables):
        if type(option) is list:
            parts += option
        else:
            yield Split((*parts, *option)) if parts else cast("Option", option)
            parts = []


def _run(body: Body, variables: _Variables) -> Generator[Option | _Parts, None, int | None]:
    """Yield the options, and return the label of the block to leave, if any.

    This and `_value` test types, which takes a third of the time that `match` does.
    """
    for statement in body:
        leaving = None
        if type(statement) is form.Assign:
            variables[statement.var.name] = _value(statement.value, variables)
        elif type(statement) is form.If:
            if arm := statement.then if _value(statement.test, variables) else statement.otherwise:
                leaving = yield from _run(arm, variables)
        elif type(statement) is form.Yield:
            variables[LINE] = statement.line
            yield _option(statement, variables)
        elif type(statement) is form.For:
            for counter in _span(*[_value(bound, variables) for bound in form.operands(statement)]):
                variables[statement.var.name] = counter
                if (leaving := (yield from _run(statement.body, variables))) is not None:
                    break
        elif type(statement) is form.Repeat:
            met = set[object]()
            while leaving is None:
                variables[""] = 0  # A pass is a step, even if it assigns nothing.
                if type(variables) is Metered and variables.cycles:
                    if (state := (*variables.items(),)) in met:
                        raise RepeatError(statement.line)
                    met.add(state)
                leaving = yield from _run(statement.body, variables)
        elif type(statement) is form.Block:
            if (leaving := (yield from _run(statement.body, variables))) == statement.label:
                leaving = None
        elif type(statement) is form.Exit:
            leaving = statement.label
        elif type(statement) is form.Fail:
            variables[LINE] = statement.line
            raise FormError(f"line {statement.line}: {statement.reason}")
        if leaving is not None:
            return leaving
    return None


def _span(start: int, stop: int, step: int) -> Iterable[int]:
    """Also for numbers of a class that only adds and compares."""
    try:
        return range(start, stop, step)
    except TypeError:
        more = operator.gt if step > 0 else operator.lt
        return takewhile(partial(more, stop), accumulate(repeat(step), initial=start))


def _option(statement: form.Yield, variables: _Variables) -> Option | _Parts:
    positions: list[tuple[int, ...]] = []
    for target in statement.targets:
        position = tuple(_value(coordinate, variables) + 0 for coordinate in target.coordinates)
        if (copies := _value(target.copies, variables)) > 1 and type(variables) is Metered:
            variables.spend(copies)
        positions += [position] * copies
    if statement.kind == "move":
        return positions[0]
    if statement.kind == "part":
        return positions
    if statement.kind in ("gain", "again"):
        points = int(_value(statement.points, variables))
        return Gain(tuple(positions), points, statement.kind == "again")
    return (Split if statement.kind == "split" else Offer)(tuple(positions))


def _value(expr: Expr, variables: _Variables) -> int:
    if type(expr) is form.Var:
        return variables[expr.name]
    if type(expr) is form.Const:
        return expr.value
    if type(expr) is form.Op:
        name, args = expr.name, expr.args
        first = _value(args[0], variables)
        if name == "if":
            return _value(args[1 if first else 2], variables)
        if name in ("and", "or"):
            return _value(args[1], variables) if bool(first) == (name == "and") else first
        if len(args) == 1:
            return form.OPERATORS[name](first)  # type: ignore[no-any-return]
        second = _value(args[1], variables)
        if name in ("**", "<<") and type(variables) is Metered:
            variables.spend(0, second * (first.bit_length() if name == "**" else 1))
        return form.OPERATORS[name](first, second)  # type: ignore[no-any-return]
    if type(expr) is form.Lookup:
        return expr.table[_value(expr.index, variables)]
    assert isinstance(expr, form.Member)
    place = bisect_left(expr.table, wanted := _value(expr.value, variables))
    return place < len(expr.table) and expr.table[place] == wanted
