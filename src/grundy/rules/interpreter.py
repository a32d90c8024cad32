"""The meaning of the typed form. It runs none of the user's code."""

from bisect import bisect_left
from collections.abc import Generator, Iterator, Sequence

from grundy.errors import RulesError
from grundy.model.options import Gain, Offer, Option, Split
from grundy.rules import form
from grundy.rules.form import Body, Expr, Form

_Variables = dict[str, int]
LINE = " line"
_MOST_BITS = 10_000


class FormError(RulesError):
    """The form reached a `Fail` statement."""


class OutOfStepsError(Exception):
    """`Metered` variables have had their steps, or a number would be very long."""


class Metered(dict[str, int]):
    """Variables with which any form ends soon. Each assignment is a step."""

    def __init__(self, steps: int, bits: int = 0) -> None:
        """`bits` is the length of the numbers at the start."""
        self.steps, self._most_bits = steps, _MOST_BITS + 2 * bits

    def __setitem__(self, name: str, value: int) -> None:
        self.spend(1, value.bit_length())
        super().__setitem__(name, value)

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
    yield from _run(rules.body, variables)


def _run(body: Body, variables: _Variables) -> Generator[Option, None, int | None]:
    """Yield the options, and return the label of the block to leave, if any."""
    for statement in body:
        leaving = None
        match statement:
            case form.Assign(var, value):
                variables[var.name] = _value(value, variables)
            case form.If(test, then, otherwise):
                leaving = yield from _run(then if _value(test, variables) else otherwise, variables)
            case form.For(var, start, stop, step, inner):
                for counter in range(*(_value(bound, variables) for bound in (start, stop, step))):
                    variables[var.name] = counter
                    if (leaving := (yield from _run(inner, variables))) is not None:
                        break
            case form.Repeat(inner):
                while leaving is None:
                    variables[""] = 0  # A pass is a step, even if it assigns nothing.
                    leaving = yield from _run(inner, variables)
            case form.Block(label, inner):
                if (leaving := (yield from _run(inner, variables))) == label:
                    leaving = None
            case form.Exit(label):
                leaving = label
            case form.Yield():
                variables[LINE] = statement.line
                yield _option(statement, variables)
            case form.Fail(reason, line):
                variables[LINE] = line
                raise FormError(f"line {line}: {reason}")
        if leaving is not None:
            return leaving
    return None


def _option(statement: form.Yield, variables: _Variables) -> Option:
    positions: list[tuple[int, ...]] = []
    for target in statement.targets:
        position = tuple(int(_value(coordinate, variables)) for coordinate in target.coordinates)
        if (copies := _value(target.copies, variables)) > 1 and type(variables) is Metered:
            variables.spend(copies)
        positions += [position] * copies
    if statement.kind == "move":
        return positions[0]
    if statement.kind in ("gain", "again"):
        points = int(_value(statement.points, variables))
        return Gain(tuple(positions), points, statement.kind == "again")
    return (Split if statement.kind == "split" else Offer)(tuple(positions))


def _value(expr: Expr, variables: _Variables) -> int:
    match expr:
        case form.Var(name):
            return variables[name]
        case form.Const(value):
            return value
        case form.Op("and", (left, right)):
            return _value(left, variables) and _value(right, variables)
        case form.Op("or", (left, right)):
            return _value(left, variables) or _value(right, variables)
        case form.Op("if", (test, then, otherwise)):
            return _value(then if _value(test, variables) else otherwise, variables)
        case form.Op(name, args):
            values = [_value(arg, variables) for arg in args]
            if type(variables) is Metered and name in ("**", "<<"):
                variables.spend(0, values[1] * (values[0].bit_length() if name == "**" else 1))
            result: int = form.OPERATORS[name](*values)
            return result
        case form.Lookup(table, index):
            return table[_value(index, variables)]
        case form.Member(table, item):
            wanted = _value(item, variables)
            place = bisect_left(table, wanted)
            return place < len(table) and table[place] == wanted
