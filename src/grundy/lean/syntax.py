"""Terms and formulas in Lean's syntax. Every number is an `Int`."""

import re
from collections.abc import Iterable, Mapping, Sequence

from grundy.errors import BeyondError
from grundy.logic.arithmetic import from_linear, linear, plus
from grundy.logic.formulas import by_cases, lookup_by_cases
from grundy.logic.smtlib import describe
from grundy.logic.term import Term, variable
from grundy.words import digits, runs

_IF, _OR, _AND, _NOT, _RELATION, _SUM, _PRODUCT, _CALL, _ATOM = range(9)
_MOST_CASES = 33  # As for Z3.


def identifier(name: str) -> str:
    """A longer name could be a keyword, or that of a lemma, until it ends in an underscore."""
    if re.fullmatch("[a-z][0-9]*", name):
        return name
    return f"{name}_" if re.fullmatch("[A-Za-z][A-Za-z0-9_]*", name) else f"«{name}_»"


def comment(lines: Iterable[str]) -> str:
    """Nothing in a line can end it."""
    printable = ("".join(c if c.isprintable() else repr(c)[1:-1] for c in line) for line in lines)
    return "\n".join(f"-- {line}".rstrip() for line in printable)


class Syntax:
    def __init__(self, standing: Mapping[Term, Term] | None = None) -> None:
        """These terms are written in their variables' places, as Lean's own unfolding puts them."""
        self._standing = standing or {}

    def text(self, term: Term, binding: int = _IF) -> str:
        if term in self._standing:
            return Syntax().text(self._standing[term], binding)
        text, tightness = self._written(term)
        return text if tightness >= binding else f"({text})"

    def argument(self, term: Term) -> str:
        return self.text(term, _ATOM)

    def point(self, target: Sequence[Term]) -> str:
        return (
            self.argument(target[0])
            if len(target) == 1
            else f"({', '.join(map(self.text, target))})"
        )

    def terms(self, terms: Sequence[Term]) -> str:
        return f"[{', '.join(map(self.text, terms))}]"

    def call(self, function: Term, args: Sequence[Term]) -> str:
        """A function of an argument's, on these arguments."""
        if function.op == "nim_sum":
            return f"nim_sum {self.terms(args)}"
        data = (
            function.data
            if isinstance(function.data, tuple)
            else [function.data] * bool(function.data)
        )
        return " ".join([function.op, *map(str, data), *map(self.argument, args)])

    def _written(self, term: Term) -> tuple[str, int]:
        args = term.args
        match term.op:
            case "var":
                return identifier(term.name), _ATOM
            case "sum":
                return self._sum(term)
            case "and" | "or" if not args:
                return str(term.op == "and"), _ATOM
            case "and":
                return " ∧ ".join(self.text(arg, _NOT) for arg in args), _AND
            case "or":
                return " \N{LOGICAL OR} ".join(self.text(arg, _NOT) for arg in args), _OR
            case "not" if args[0].op == "==":
                return self._comparison("≠", args[0].args[0]), _RELATION
            case "not":
                return f"¬ {self.text(args[0], _CALL)}", _NOT
            case ">=" | "==":
                return self._comparison("=" if term.op == "==" else "≤", args[0]), _RELATION
            case "member":
                item = self._typed(args[0])
                ways = (
                    [f"{run[0]} ≤ {item} ∧ {item} ≤ {run[-1]}"]
                    if len(run) > 2
                    else [f"{item} = {x}" for x in run]
                    for run in runs(term.data)
                )
                return " \N{LOGICAL OR} ".join(way for each in ways for way in each), _OR
            case "if":
                test, then, otherwise = map(self.text, args)
                return f"if {test} then ({then} : Int) else {otherwise}", _IF
            case "lookup":
                return self._written(lookup_by_cases(term))
            case "//" | "%" if (args[1].constant or 0) > 0:
                return f"{self.text(args[0], _PRODUCT)} {term.op[0]} {self.text(args[1])}", _PRODUCT
            case "abs":
                return f"(Int.natAbs {self.argument(args[0])} : Int)", _ATOM
            case "min" | "max":
                return f"{term.op} {self.argument(args[0])} {self.argument(args[1])}", _CALL
            case "low" | "twos" | "high" | "scaled" | "digits" | "bit_count" | "nim_sum":
                return self.call(term, args), _CALL
            case "*" | "//" | "%" | "**" | "&" | "|" if cases := by_cases(term, _MOST_CASES):
                return self._written(cases)
        raise BeyondError(describe(term))

    def _typed(self, term: Term) -> str:
        """Lean would take a relation between bare numerals for one of natural numbers."""
        varies = any(self._standing.get(x, x).free for x in map(variable, term.free))
        return self.text(term, _SUM) if varies else f"({self.text(term)} : Int)"

    def _sum(self, term: Term) -> tuple[str, int]:
        coefficients, constant = linear(term)
        parts = [
            (
                c,
                self.text(arg, _PRODUCT)
                if abs(c) == 1
                else f"{digits(abs(c))} * {self.text(arg, _CALL)}",
            )
            for arg, c in coefficients.items()
        ]
        parts += [(constant, digits(abs(constant)))] if constant or not parts else []
        (sign, first), *rest = sorted(parts, key=lambda part: part[0] < 0)
        if sign < 0:
            first = f"-{first}" if first.isalnum() else f"-({first})"
        text = first + "".join(f" {'-' if c < 0 else '+'} {part}" for c, part in rest)
        return text, _SUM if rest or sign < 0 else _PRODUCT if coefficients else _ATOM

    def _comparison(self, sign: str, gap: Term) -> str:
        coefficients, constant = linear(gap)
        more = from_linear({arg: c for arg, c in coefficients.items() if c > 0}, max(constant, 0))
        less = from_linear({arg: -c for arg, c in coefficients.items() if c < 0}, max(-constant, 0))
        if sign == "≤" and constant == -1 and less.free and more.free:
            sign, less = "<", plus(less, -1)
        left, right = (less, more) if sign in "≤<" else (more, less)
        if left.free:
            return f"{self._typed(left)} {sign} {self.text(right, _SUM)}"
        return f"{self.text(left, _SUM)} {sign} {self._typed(right)}"


PLAIN = Syntax()
