"""The expressions of laws on lists, in English. One that has no words is shown as code."""

import ast
import re
from collections.abc import Callable

from grundy.documents.tree import Line, line, listed, say, styled
from grundy.expr import Expression
from grundy.list_rules.rules import ListSpec
from grundy.list_rules.sequences import MEX
from grundy.reasoning.lists import Case

_PLACES = {
    "": "the piles",
    "[1::2]": "the 2nd, 4th, 6th, ... piles",
    "[::2]": "the 1st, 3rd, 5th, ... piles",
    "[::-2]": "every other pile from the last",
    "[-2::-2]": "every other pile from the last but one",
}
_LETTER_PLACES = {
    "": "",
    "[1::2]": " in even places",
    "[::2]": " in odd places",
    "[:1]": " in the first place",
    "[-1:]": " in the last place",
}
_KINDS = {
    "X % 2": "that are odd",
    "X % 2 == 1": "that are odd",
    "X % 2 == 0": "that are even",
    "X": "that are not empty",
    "X > 0": "that are not empty",
    "X == 0": "that are empty",
    "X == max(A)": "of the largest size",
    "X == min(A)": "of the smallest size",
    "X > min(A)": "that exceed the smallest",
    "X > 0 and X % 2 == 0": "that are even and not empty",
}
_SIGNS = {
    ast.Eq: "is",
    ast.NotEq: "is not",
    ast.Lt: "is less than",
    ast.LtE: "is at most",
    ast.Gt: "exceeds",
    ast.GtE: "is at least",
}


class Words:
    def __init__(self, spec: ListSpec) -> None:
        self._spec = spec
        self.plain = True
        """Whether all that was asked for had words."""

    def _shape(self, node: ast.expr) -> str:
        """The text with A for the list, I and X for a loop's index and item, and no default."""
        names = {self._spec.list_name: "A"}
        for loop in (inner for inner in ast.walk(node) if isinstance(inner, ast.comprehension)):
            targets = [x.id for x in ast.walk(loop.target) if isinstance(x, ast.Name)]
            names |= dict(zip(targets[::-1], "XIY", strict=False))
        copy = Expression(ast.unparse(node)).tree
        for inner in ast.walk(copy):
            if isinstance(inner, ast.Name):
                inner.id = names.get(inner.id, f"_{inner.id}" if inner.id in "AIXY" else inner.id)
        return ast.unparse(copy).replace(", default=0", "").replace("(*A, 0)", "A")

    def _code(self, node: ast.expr) -> Line:
        self.plain = False
        return styled("code", ast.unparse(node))

    def _kind(self, test: str) -> str | None:
        """Of piles."""
        if found := re.fullmatch(r"X (>|==) (\d+)", test):
            return (
                _KINDS.get(test) or f"{'that exceed' if found[1] == '>' else 'of size'} {found[2]}"
            )
        return _KINDS.get(test)

    def _known(self, shape: str) -> str | None:
        word = bool(self._spec.alphabet)
        fixed = {
            "len(A)": "the length" if word else "the number of piles",
            "sum(A)": "the total",
            "nim_sum(A)": "the nim-sum",
            "max(A)": "the largest pile",
            "min(A)": "the smallest pile",
            "A[0]": "the first pile",
            "A[-1]": "the last pile",
            "len(set(A))": f"the number of different {'letters' if word else 'sizes'}",
            "A.count(max(A))": "the number of largest piles",
            "A.count(min(A))": "the number of smallest piles",
            "A.count(max((X for X in A if X < max(A))))": (
                "the number of piles of the next size below the largest"
            ),
            "A.index(min(A))": "the number of piles before the first smallest one",
            "A.index(max(A))": "the number of piles before the first largest one",
            "min((X for X in A if X))": "the smallest pile that is not empty",
            "max((X for X in A if X < max(A)))": "the next size below the largest",
            "sum((A.count(X) % 2 for X in set(A)))": (
                "the number of letters that occur an odd number of times"
            ),
            MEX.format("A"): "the least positive size that no pile has",
        }
        first = r"next\(\(I for I, X in enumerate\(A\) if (.+)\), len\(A\)\)"
        patterns: dict[str, Callable[..., str | None]] = {
            r"(sum|nim_sum)\(A(\[.*\])\)": lambda f, part: (
                _PLACES.get(part)
                and f"the {'total' if f == 'sum' else 'nim-sum'} of {_PLACES[part]}"
            ),
            r"A\.count\((\d+)\)": lambda k: f"the number of piles {self._kind(f'X == {k}')}",
            r"A(\[[-:\d]*\]|)\.count\(('.')\)": lambda part, c: (
                f"the number of letters {c}{_LETTER_PLACES[part]}"
                if part in _LETTER_PLACES
                else None
            ),
            r"sum\(\((.+) for X in A\)\)": lambda test: (
                (kind := self._kind(test)) and f"the number of piles {kind}"
            ),
            first: lambda test: (
                (kind := self._kind(test))
                and f"the number of piles before the first one {_one(kind)}"
            ),
            rf"A\[:{first}\]\.count\((\d+)\)": lambda test, k: (
                (kind := self._kind(test))
                and f"the number of piles of size {k} before the first one {_one(kind)}"
            ),
        }
        matches = ((re.fullmatch(pattern, shape), words) for pattern, words in patterns.items())
        return fixed.get(shape) or next(
            (words(*found.groups()) for found, words in matches if found), None
        )

    def number(self, text: str | ast.expr) -> Line:
        node = Expression(text).tree if isinstance(text, str) else text
        if known := self._known(self._shape(node)):
            return line(known)
        match node:
            case ast.Constant(int(value)):
                return line(value)
            case ast.Name(name):
                return styled("name", name)
            case ast.BinOp(ast.Constant(2), ast.Mult(), right):
                return line("twice ", self.number(right))
            case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
                return line(
                    self.number(left),
                    " plus " if isinstance(op, ast.Add) else " minus ",
                    self.number(right),
                )
            case ast.Call(ast.Name("min" | "max" as name), [a, b]):
                return say(
                    f"the {'smaller' if name == 'min' else 'larger'} of {{}} and {{}}",
                    self.number(a),
                    self.number(b),
                )
        return self._code(node)

    def test(self, text: str) -> Line:
        match node := Expression(text).tree:
            case ast.Compare(
                ast.BinOp(left, ast.Mod(), ast.Constant(int(m))),
                [ast.Eq() | ast.NotEq() as op],
                [ast.Constant(int(r))],
            ):
                if m == 2 and r < 2:
                    return line(
                        self.number(left), " is ", ("even", "odd")[r ^ isinstance(op, ast.NotEq)]
                    )
                leaves = "leaves" if isinstance(op, ast.Eq) else "does not leave"
                return say(
                    f"{{}} {leaves} the remainder {{}} on division by {{}}", self.number(left), r, m
                )
            case ast.Compare(left, [ast.Gt()], [ast.Constant(int(k))]) if (
                known := self._known(self._shape(left)) or ""
            ).startswith("the number of piles that "):
                return say(
                    f"at least {{}} piles {known.removeprefix('the number of piles that ')}", k + 1
                )
            case ast.Compare(left, [op], [right]) if type(op) in _SIGNS:
                return say(f"{{}} {_SIGNS[type(op)]} {{}}", self.number(left), self.number(right))
        return line(self._code(node), " holds")

    def case(self, case: Case) -> Line:
        return listed(map(self.test, case))

    def pile(self, text: str) -> Line | None:
        """The one that a reply picks by its place, as "the first pile that is odd"."""
        shape = self._shape(Expression(text).tree)
        if shape in ("0", "len(A) - 1"):
            return line(f"the {'first' if shape == '0' else 'last'} pile")
        ends = {
            "first": r"next\(\(I for I, X in enumerate\(A\) if (.+)\), 0\)",
            "last": r"max\(\(I for I, X in enumerate\(A\) if (.+)\)\)",
        }
        for end, pattern in ends.items():
            if (found := re.fullmatch(pattern, shape)) and (kind := self._kind(found[1])):
                return line(f"the {end} pile {_one(kind)}")
        return None

    def top_bit(self, text: str) -> tuple[str, str] | None:
        """If a reply picks a pile by the top bit of a nim-sum: that sum's text, and its piles."""
        shape = self._shape(Expression(text).tree)
        found = re.fullmatch(
            r"next\(\(I for I, X in enumerate\(A\) if (?:.+ and )?X \^ nim_sum\(A(.*)\) < X\), 0\)",
            shape,
        )
        return (
            (f"nim_sum({self._spec.list_name}{found[1]})", _PLACES[found[1]])
            if found and found[1] in _PLACES
            else None
        )


def _one(kind: str) -> str:
    return kind.replace("that are", "that is").replace("that exceed ", "that exceeds ")
