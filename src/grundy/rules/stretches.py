"""What rules do with a stretch of a long word or row: cut it at a letter, or list its letters."""

from grundy.rules import data, form
from grundy.rules.flow import Flow
from grundy.rules.form import Const, Expr
from grundy.rules.scalars import ONE, ZERO, apply, disjunction, nonzero, number
from grundy.rules.shape import MOST_BITS
from grundy.rules.values import Distinct, Seq, Slice, Stream, Value, Visitor, unsupported


def _for(flow: Flow, start: Expr, stop: Expr, visit: Visitor) -> None:
    var = flow.variable("i")
    flow.loop(lambda: visit(var), lambda body: form.For(var, start, stop, ONE, body))


def distinct(flow: Flow, row: Value) -> Distinct | None:
    """As `set`, for a stretch whose data has few different items."""
    if not (isinstance(row, Slice) and isinstance(table := row.items, tuple)):
        return None
    if isinstance(row.stop, Const) or len(symbols := sorted({*table})) > MOST_BITS:
        return None
    bit_of = {symbol: 1 << place for place, symbol in enumerate(symbols)}
    bits, slot = (*map(bit_of.__getitem__, table),), object()
    flow.store(slot, ZERO)

    def add(place: Value) -> None:
        flow.store(slot, apply("|", flow.state[slot], data.entry(bits, number(place))))

    _for(flow, row.start, row.stop, add)
    return Distinct(number(flow.state.pop(slot)), (*symbols,), row.kind is str)


def each(flow: Flow, items: Distinct, visit: Visitor) -> None:
    def take(place: Value) -> None:
        def found() -> None:
            item = flow.bind(data.entry(items.symbols, number(place)))
            visit(Seq((item,), chr) if items.letters else item)

        flow.branch(nonzero(apply("&", apply(">>", items.mask, place), ONE)), found)

    def run() -> None:
        _for(flow, ZERO, Const(len(items.symbols)), take)

    if items.ordered:
        run()
    elif not flow.in_any_order([run]):
        raise unsupported("leave a loop over", items)


def cut(flow: Flow, text: Value, letter: Value, /) -> Value:
    """As `str.split`."""
    if not (isinstance(text, Slice) and text.kind is str and isinstance(text.items, tuple)):
        raise unsupported("split", text)
    if not (isinstance(letter, Seq) and letter.kind is chr):
        raise unsupported("split a string at", letter)
    code, padded, slot = flow.bind(number(letter.items[0])), (*text.items, 0), object()

    def run(visit: Visitor) -> None:
        def piece(stop: Expr) -> None:
            start = flow.bind(number(flow.state[slot]))
            flow.store(slot, apply("+", stop, ONE))
            visit(Slice(text.items, start, stop, str))

        def look(place: Value) -> None:
            at = number(place)
            ends = apply("==", at, text.stop), apply("==", data.entry(padded, at), code)
            flow.branch(disjunction(*ends), lambda: piece(at))

        flow.store(slot, text.start)
        _for(flow, text.start, apply("+", text.stop, ONE), look)
        del flow.state[slot]

    return Stream(run)
