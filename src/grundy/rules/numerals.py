"""A short string or tuple, such as `str(n)`, as the digits of a number, and a length."""

from collections.abc import Sequence
from dataclasses import replace

from grundy.rules import data
from grundy.rules.flow import Flow
from grundy.rules.form import Const, Expr, For
from grundy.rules.scalars import ONE, ZERO, apply, conjunction, number
from grundy.rules.values import Numeral, Seq, Value, unsupported

DECIMAL = Numeral(ZERO, ZERO)


def written(flow: Flow, whole: Expr) -> Numeral:
    flow.require(apply(">=", whole := flow.bind(whole), ZERO), "the digits of a negative number")
    return Numeral(whole, flow.bind(apply("decimal_length", whole)))


def _shifted(sign: str, value: Expr, places: Expr, like: Numeral) -> Expr:
    """The sign is `*`, `//` or `%`, by a power of the base."""
    if like.base & like.base - 1:
        return apply(sign, value, apply("**", Const(like.base), places))
    bits = apply("*", places, Const(like.base.bit_length() - 1))
    if sign == "%":
        return apply("&", value, apply("-", apply("<<", ONE, bits), ONE))
    return apply("<<" if sign == "*" else ">>", value, bits)


def _is_run(symbols: tuple[int, ...]) -> bool:
    return symbols == (*range(symbols[0], symbols[0] + len(symbols)),)


def of_items(flow: Flow, items: Sequence[Value], like: Numeral) -> Numeral:
    total, symbols = ZERO, like.symbols
    for item in items:
        code = flow.bind(
            number(item.items[0] if like.kind is str and isinstance(item, Seq) else item)
        )
        if _is_run(symbols):
            digit = flow.bind(apply("-", code, Const(symbols[0])))
            known = conjunction(apply("<=", ZERO, digit), apply("<", digit, Const(len(symbols))))
        elif index := data.index_of(symbols):
            known, digit = data.located(index, [code])
        else:
            raise unsupported("pack", item)
        flow.require(known, "an item is no digit")
        total = apply("+", apply("*", total, Const(like.base)), digit) if total != ZERO else digit
    return replace(like, value=flow.bind(total), size=Const(len(items)), backwards=False)


def _digit(text: Numeral, place: Expr) -> Expr:
    after = place if text.backwards else apply("-", apply("-", text.size, ONE), place)
    return _shifted("%", _shifted("//", text.value, after, text), ONE, text)


def item(text: Numeral, place: Expr) -> Value:
    digit, symbols = _digit(text, place), text.symbols
    padded = (*symbols, *symbols[-1:] * (text.base - len(symbols)))
    code = apply("+", digit, Const(symbols[0])) if _is_run(symbols) else data.entry(padded, digit)
    return Seq((code,), chr) if text.kind is str else code


def value(flow: Flow, text: Numeral) -> Expr:
    if not text.backwards:
        return text.value
    flow.store(slot := object(), ZERO)
    place, base = flow.variable("i"), Const(text.base)
    flow.loop(
        lambda: flow.store(
            slot, apply("+", apply("*", flow.state[slot], base), _digit(text, place))
        ),
        lambda body: For(place, ZERO, text.size, ONE, body),
    )
    return number(flow.state.pop(slot))


def between(flow: Flow, text: Numeral, start: Expr, stop: Expr) -> Numeral:
    """The places are in order, and within the text."""
    kept, size = value(flow, text), flow.bind(apply("-", stop, start))
    if stop != text.size:
        kept = _shifted("//", kept, apply("-", text.size, stop), text)
    kept = kept if start == ZERO else _shifted("%", kept, size, text)
    return replace(text, value=flow.bind(kept), size=size, backwards=False)


def joined(flow: Flow, left: Numeral, right: Numeral) -> Numeral:
    first, second = value(flow, left), value(flow, right)
    shifted = _shifted("*", first, right.size, left) if first != ZERO else ZERO
    whole, size = apply("+", shifted, second), apply("+", left.size, right.size)
    return replace(left, value=flow.bind(whole), size=flow.bind(size), backwards=False)
