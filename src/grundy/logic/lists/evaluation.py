"""Terms with folds as Python functions, which make one pass over the list for each fold."""

import functools
import itertools
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from grundy.logic.lists.folds import ITEMS, LENGTH, PLACE
from grundy.logic.term import MEANINGS, PLACE_NAME, Term, subterms

_SIGNS = {"*", "&", "|", "^"}
_DEEPEST = 40
"""Brackets in one expression. Python refuses a few hundred."""


def _mex(values: Iterable[int]) -> int:
    return next(itertools.filterfalse({*values}.__contains__, itertools.count(1)))


_FOLDS: dict[str, Callable[..., Any]] = {
    "sum": sum,
    "^": lambda values: functools.reduce(operator.xor, values, 0),
    "min": lambda values: min(values, default=0),
    "max": lambda values: max(values, default=0),
    "nth": lambda places, count: places[count] if 0 <= count < len(places) else 0,
    "mex": _mex,
    "list": list,
}


class _Source:
    """No name or text of a user's enters it: only numbers, and names that are made here."""

    def __init__(self, terms: Sequence[Term], names: Sequence[str]) -> None:
        self.names = {name: f"v{index}" for index, name in enumerate(names)}
        self.lines: list[str] = []
        self.constants: dict[str, Any] = {}
        self._uses = Counter(arg for term in subterms(*terms) for arg in term.args)
        self._texts = {PLACE: "j", LENGTH: "n"}

    def _constant(self, thing: Any) -> str:
        self.constants[name := f"c{len(self.constants)}"] = thing
        return name

    def text(self, term: Term) -> str:
        if term not in self._texts:
            text, name = self._written(term), f"t{len(self.lines)}"
            if PLACE_NAME in term.free:
                if text.count("(") > _DEEPEST:
                    self.lines.append(f"{name} = lambda j, x: {text}")
                    text = f"{name}(j, x)"
            elif term.args:
                self.lines.append(f"{name} = {text}")
                text = name
            self._texts[term] = text
        return self._texts[term]

    def _written(self, term: Term) -> str:
        args, op = [*map(self.text, term.args)], term.op
        match op:
            case "var":
                return self.names[term.name]
            case "sum":
                parts = [
                    a if c == 1 else f"{c:#x} * {a}"
                    for c, a in zip(term.data[0], args, strict=True)
                ]
                return (
                    f"({' + '.join(parts + [hex(term.data[1])] * bool(term.data[1] or not parts))})"
                )
            case "and" | "or":
                return f"({f' {op} '.join(args) or op == 'and'})"
            case "not":
                return f"(not {args[0]})"
            case ">=" | "==":
                return f"({args[0]} {op} 0)"
            case "if":
                return "({1} if {0} else {2})".format(*args)
            case "item" if term.args[0] is PLACE and term.data[0] == ITEMS:
                return "x"
            case "item":
                return f"({self.names[term.data[0]]}[{args[0]}] if 0 <= {args[0]} < n else 0)"
            case "fold":
                return self._fold(term, *args)
        if op in _SIGNS or (op in ("//", "%") and term.args[1].constant):
            return f"({args[0]} {op} {args[1]})"
        args += [self._constant(term.data)] * (term.data is not None)
        return f"{self._constant(MEANINGS[op])}({', '.join(args)})"

    def _fold(self, term: Term, test: str, body: str) -> str:
        function, items = self._constant(_FOLDS[term.data]), self.names[ITEMS]
        if term.data == "nth":
            return f"{function}([j for j, x in enumerate({items}) if {test}], {body})"
        if (test, body) == ("(True)", "x"):
            return f"{function}({items})"
        return f"{function}([{body} for j, x in enumerate({items}) if {test}])"


def evaluator(terms: Sequence[Term], names: Sequence[str]) -> Callable[..., tuple[Any, ...]]:
    """From the values of these names, one of which is `ITEMS`, to those of the terms."""
    source = _Source(terms, names)
    results = "".join(f"{source.text(term)}, " for term in terms)
    lines = [f"n = len({source.names[ITEMS]})", *source.lines, f"return ({results})"]
    exec("\n    ".join([f"def f({', '.join(source.names.values())}):", *lines]), source.constants)
    function: Callable[..., tuple[Any, ...]] = source.constants["f"]
    return function
