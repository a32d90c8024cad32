"""The typed form as Python source again, so that a slice of some rules is a game like any other."""

from collections.abc import Iterator, Mapping

from grundy.rules import form
from grundy.rules.form import Body, Expr, Var

_CALLED = ("abs", "min", "max", "gcd", "isqrt")
_Labels = frozenset[int]


class UnwritableError(Exception):
    """Python has no such jump."""


class Writer:
    """Equal slices come out as equal text, whatever their variables were called."""

    def __init__(self, names: Mapping[Var, str]) -> None:
        self._names = dict(names)
        self.tables: dict[tuple[int, ...], str] = {}

    def _text(self, expr: Expr) -> str:
        match expr:
            case form.Const(value):
                return f"({hex(value) if abs(value) > 2**64 else value})"
            case form.Var():
                return self._names.setdefault(expr, f"v{len(self._names)}")
            case form.Lookup(table, index):
                return f"{self._table(table)}[{self._text(index)}]"
            case form.Member(table, item):
                return f"({self._text(item)} in {self._table(table)})"
        name, args = expr.name, [*map(self._text, expr.args)]
        if name in _CALLED:
            return f"{name}({', '.join(args)})"
        if name == "decimal_length":
            return f"len(str({args[0]}))"
        if name == "if":
            return f"({args[1]} if {args[0]} else {args[2]})"
        if len(args) == 1:
            return f"(not {args[0]})" if name == "not" else f"{args[0]}.{name}()"
        return f"({args[0]} {name} {args[1]})"

    def _table(self, table: tuple[int, ...]) -> str:
        return self.tables.setdefault(table, f"TABLE{len(self.tables)}")

    def lines(self, body: Body, ends: _Labels, jumps: Mapping[int, str]) -> Iterator[str]:
        """`ends` are the labels that the end of this body leads to; `jumps` spell other exits."""

        def nested(inner: Body, ends: _Labels, jumps: Mapping[int, str]) -> list[str]:
            return [f"    {line}" for line in [*self.lines(inner, ends, jumps)] or ["pass"]]

        for index, statement in enumerate(body):
            rest = body[index + 1 :]
            last = frozenset() if rest else ends
            match statement:
                case form.Assign(var, value):
                    text = self._text(value)
                    yield f"{self._text(var)} = {text}"
                case form.If(test, then, otherwise):
                    yield from (f"if {self._text(test)}:", *nested(then, last, jumps))
                    yield from ("else:", *nested(otherwise, last, jumps)) if otherwise else ()
                case form.Block(label, inner):
                    yield from self.lines(inner, last | {label}, jumps)
                case form.Exit(label) if label not in last:
                    if label not in jumps:
                        raise UnwritableError
                    yield jumps[label]
                case form.For() | form.Repeat():
                    inner, exits = statement.body, dict.fromkeys(ends, "break")
                    exits |= {label: jump for label, jump in jumps.items() if jump == "return"}
                    while len(inner) == 1 and isinstance(inner[0], form.Block):
                        exits[inner[0].label], inner = "continue", inner[0].body
                    yield from (self._heading(statement), *nested(inner, frozenset(), exits))
                    if rest and not {*form.walk(inner)}.isdisjoint(map(form.Exit, ends)):
                        yield from ("else:", *nested(rest, ends, jumps))
                        return
                case form.Yield(targets=(target,)):
                    yield f"yield {', '.join(map(self._text, target.coordinates))}"
                case form.Fail():
                    yield "raise ValueError"

    def _heading(self, loop: form.For | form.Repeat) -> str:
        if isinstance(loop, form.Repeat):
            return "while True:"
        bounds = ", ".join(map(self._text, (loop.start, loop.stop, loop.step)))
        return f"for {self._text(loop.var)} in range({bounds}):"

    def function(self, parameters: list[str], body: Body) -> str:
        returns = {}
        while len(body) == 1 and isinstance(body[0], form.Block):
            returns[body[0].label], body = "return", body[0].body
        lines = [*self.lines(body, frozenset(), returns)] or ["yield from ()"]
        return "\n    ".join([f"def part({', '.join(parameters)}):", *lines])
