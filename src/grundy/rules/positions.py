"""From the parameters of a form to the values that the rules see, and from those to a target."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from grundy.rules import numerals, sequences, subsets
from grundy.rules.flow import Flow
from grundy.rules.form import Const, Expr, Var
from grundy.rules.scalars import ONE, ZERO, apply, conditional, disjunction, number
from grundy.rules.shape import Coding, OneOf, RowOf, SetOf, Shape, StretchOf, size_of
from grundy.rules.source import lift
from grundy.rules.values import (
    NONE,
    Bits,
    Numeral,
    Seq,
    Slice,
    UnsupportedError,
    Value,
    unsupported,
)


def _blank(row: RowOf) -> Numeral:
    symbols = tuple(map(ord, row.items)) if row.kind is str else row.items
    return Numeral(ZERO, Const(row.longest), False, symbols, 1 << row.bits, row.kind)


def _row(flow: Flow, row: RowOf, code: Var) -> Numeral:
    if not row.varies:
        return replace(_blank(row), value=code)
    used = apply("max", apply("-", apply("bit_length", code), ONE), ZERO)
    digits = apply("&", code, apply("-", apply("<<", ONE, used), ONE))
    size = apply("//", used, Const(row.bits))
    return replace(_blank(row), value=flow.bind(digits), size=flow.bind(size))


def _table(whole: StretchOf) -> tuple[int, ...]:
    return tuple(map(ord, whole.items)) if whole.kind is str else whole.items


def _stretch(flow: Flow, whole: StretchOf, code: Var) -> Slice:
    size = len(whole.items)
    length = flow.bind(apply("min", apply("//", code, Const(size + 1)), Const(size)))
    start = apply("min", apply("%", code, Const(size + 1)), apply("-", Const(size), length))
    start = flow.bind(start)
    return Slice(_table(whole), start, flow.bind(apply("+", start, length)), whole.kind)


def _arranged(shape: Shape, parameters: Iterator[Var]) -> Seq:
    return Seq(
        tuple(_arranged(x, parameters) if isinstance(x, tuple) else next(parameters) for x in shape)
    )


def with_position(
    flow: Flow,
    shape: Shape,
    parameters: Sequence[Var],
    read: Callable[[tuple[Value, ...]], None],
    before: tuple[Value, ...] = (),
) -> None:
    """Read for the position that the parameters stand for; once for each value of a `OneOf`."""
    for place, inner in enumerate(shape):
        own, parameters = parameters[: size_of((inner,))], parameters[size_of((inner,)) :]
        if isinstance(inner, OneOf):
            for code, item in enumerate(inner.items):
                later = flow, shape[place + 1 :], parameters, read, (*before, lift(item))
                flow.branch(apply("==", own[0], Const(code)), lambda: with_position(*later))  # noqa: B023
            return
        if isinstance(inner, SetOf):
            flow.universe = inner.items
            before += (Seq((own[0],), Bits),)
        elif isinstance(inner, StretchOf):
            before += (_stretch(flow, inner, own[0]),)
        elif isinstance(inner, RowOf):
            before += (_row(flow, inner, own[0]),)
        else:
            before += _arranged((inner,), iter(own)).items
    read(before)


def _code(flow: Flow, item: Value, coding: Coding) -> Expr:
    if isinstance(coding, SetOf):
        if getattr(item, "kind", None) is not Bits:
            raise unsupported("yield in place of a frozenset", item)
        return subsets.mask_in(item)
    if isinstance(coding, StretchOf):
        if item == Seq((), coding.kind):
            return ZERO
        if not isinstance(item, Slice) or (item.items, item.kind) != (_table(coding), coding.kind):
            raise UnsupportedError("yield a long sequence that is no slice of the position")
        length = flow.bind(apply("-", item.stop, item.start))
        place = apply("+", apply("*", length, Const(len(coding.items) + 1)), item.start)
        return conditional(apply(">", length, ZERO), place, ZERO)
    if isinstance(coding, RowOf):
        row = sequences.as_numeral(flow, item, _blank(coding))
        digits = numerals.value(flow, row)
        if coding.varies:
            return apply("+", digits, apply("<<", ONE, apply("*", row.size, Const(coding.bits))))
        flow.require(apply("==", row.size, Const(coding.longest)), "the length changes")
        return digits
    if not (item is NONE or sequences.is_text(item)):
        raise unsupported("yield in place of a string", item)
    if (known := subsets.constant(item)) is not None and known in coding.items:
        return Const(coding.items.index(known))
    names = [
        (code, name) for code, name in enumerate(coding.items) if (name is None) == (item is NONE)
    ]
    tests = [sequences.equal(flow, item, lift(x)) if x is not None else ONE for _, x in names]
    tests = [apply("!=", test, ZERO) for test in tests]
    flow.require(disjunction(*tests), "the string was not seen")
    found = ZERO
    for (code, _), test in zip(names, tests, strict=True):
        found = conditional(test, Const(code), found)
    return found


def coordinates(flow: Flow, items: Sequence[Value], shape: Shape) -> Iterator[Expr]:
    if len(items) != len(shape):
        raise UnsupportedError("yield a position of another length")
    for item, inner in zip(items, shape, strict=True):
        if isinstance(inner, Coding):
            yield _code(flow, item, inner)
        elif inner is None and isinstance(item, Expr):
            yield number(item)
        elif inner is not None and isinstance(item, Seq) and item.kind is tuple:
            yield from coordinates(flow, item.items, inner)
        else:
            raise unsupported("yield as a coordinate", item)
