"""Text that is made of digits, such as `str(n)`, as a number and a length."""

from collections.abc import Sequence

from grundy.rules.flow import Flow
from grundy.rules.form import Const, Expr, For
from grundy.rules.scalars import ONE, ZERO, apply, conjunction, number
from grundy.rules.values import Numeral, Seq, Value

_TEN, _FIRST = Const(10), Const(ord("0"))


def written(flow: Flow, whole: Expr) -> Numeral:
    flow.require(apply(">=", whole := flow.bind(whole), ZERO), "the digits of a negative number")
    return Numeral(whole, flow.bind(apply("decimal_length", whole)))


def of_letters(flow: Flow, letters: Sequence[Value]) -> Numeral:
    total = ZERO
    for letter in letters:
        assert isinstance(letter, Seq)
        digit = flow.bind(apply("-", letter.items[0], _FIRST))
        is_digit = conjunction(apply("<=", ZERO, digit), apply("<", digit, _TEN))
        flow.require(is_digit, "a letter is no digit")
        total = apply("+", apply("*", total, _TEN), digit) if total != ZERO else digit
    return Numeral(flow.bind(total), Const(len(letters)))


def _digit(text: Numeral, place: Expr) -> Expr:
    after = place if text.backwards else apply("-", apply("-", text.size, ONE), place)
    return apply("%", apply("//", text.value, apply("**", _TEN, after)), _TEN)


def letter(text: Numeral, place: Expr) -> Seq:
    return Seq((apply("+", _digit(text, place), _FIRST),), chr)


def value(flow: Flow, text: Numeral) -> Expr:
    if not text.backwards:
        return text.value
    flow.store(slot := object(), ZERO)
    place = flow.variable("i")
    flow.loop(
        lambda: flow.store(
            slot, apply("+", apply("*", flow.state[slot], _TEN), _digit(text, place))
        ),
        lambda body: For(place, ZERO, text.size, ONE, body),
    )
    return number(flow.state.pop(slot))


def between(flow: Flow, text: Numeral, start: Expr, stop: Expr) -> Numeral:
    """The places are in order, and within the text."""
    kept, size = value(flow, text), flow.bind(apply("-", stop, start))
    if stop != text.size:
        kept = apply("//", kept, apply("**", _TEN, apply("-", text.size, stop)))
    return Numeral(
        flow.bind(kept if start == ZERO else apply("%", kept, apply("**", _TEN, size))), size
    )


def joined(flow: Flow, left: Numeral, right: Numeral) -> Numeral:
    first, second = value(flow, left), value(flow, right)
    shifted = apply("*", first, apply("**", _TEN, right.size)) if first != ZERO else ZERO
    return Numeral(
        flow.bind(apply("+", shifted, second)), flow.bind(apply("+", left.size, right.size))
    )
