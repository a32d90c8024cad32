"""Sets whose items come from one short list, the flow's `universe`, as the bits of a number."""

from collections.abc import Sequence
from functools import partial, reduce
from typing import Any

from grundy.rules import data
from grundy.rules.flow import Flow
from grundy.rules.form import FALSE, Assign, Const, Expr
from grundy.rules.scalars import ONE, ZERO, apply, conditional, nonzero, number
from grundy.rules.source import lift
from grundy.rules.values import (
    Bits,
    Seq,
    SortedBits,
    UnsupportedError,
    Value,
    Visitor,
    unsupported,
)


class ForeignError(Exception):
    """The rules make a set with this item, which is not in the universe."""


def is_bits(value: Value) -> bool:
    return isinstance(value, Seq) and value.kind in (Bits, SortedBits)


def mask_in(value: Value) -> Expr:
    assert isinstance(value, Seq)
    return number(value.items[0])


def constant(item: Value) -> Any:
    """None if it depends on the position."""
    if isinstance(item, Const):
        return item.value
    if not isinstance(item, Seq) or item.kind not in (tuple, str, chr):
        return None
    if None in (parts := [*map(constant, item.items)]):
        return None
    return chr(*parts) if item.kind is chr else "".join(parts) if item.kind is str else (*parts,)


def bit(flow: Flow, item: Value, kept: bool) -> Expr:
    """Of one item, or 0 if it is not in the universe. One that is to be `kept` must be there."""
    if (known := constant(item)) is not None:
        if known in flow.universe:
            return Const(1 << flow.universe.index(known))
        if kept:
            raise ForeignError(known)
        return ZERO
    index, item = data.index_of(flow.universe) if flow.universe else None, flow.settle(item)
    parts = item.items if isinstance(item, Seq) and item.kind is tuple else (item,)
    if not index or len(parts) != len(index.spans) or index.of_tuples == (parts[0] is item):
        raise unsupported("look in a set for", item)
    present, place = data.located(index, [*map(number, parts)])
    if kept:
        flow.require(present, "the item is in no set that was seen")
    return flow.bind(conditional(present, apply("<<", ONE, place), ZERO))


def mask_of(flow: Flow, items: Sequence[Value], kept: bool) -> Expr:
    return reduce(partial(apply, "|"), [bit(flow, item, kept) for item in items], ZERO)


def has(flow: Flow, owner: Value, item: Value) -> Expr:
    wanted = bit(flow, item, False)
    return FALSE if wanted == ZERO else nonzero(apply("&", mask_in(owner), wanted))


def each(flow: Flow, owner: Value, visit: Visitor) -> None:
    mask = flow.variable("set")  # Never a constant, so that each pass is a branch of its own.
    flow.draft.append(Assign(mask, mask_in(owner)))

    def take(place: int) -> None:
        flow.step()
        present = nonzero(apply("&", mask, Const(1 << place)))
        flow.branch(present, lambda: visit(lift(flow.universe[place])))

    passes = [partial(take, place) for place in range(len(flow.universe))]
    if isinstance(owner, Seq) and owner.kind is SortedBits:
        for action in passes:
            action()
    elif not flow.in_any_order(passes):
        raise UnsupportedError("leave a loop over a set, whose order is not known")
