"""Laws of common forms, in words."""

import ast
import re
from collections.abc import Callable, Sequence

from grundy.words import series

_X = r"([^\W\d]\w*)"
_N = r"(\d+)"
_LIST = r"((?:[^\W\d]\w*, )+[^\W\d]\w*)"
_TERM = r"((?:min|max)\((?:\w+, )+\w+\)|\((?:\w+ [+-] )+\w+\)|[^\W\d]\w*)"
_GOLDEN = "times the golden ratio, rounded down"


def _noun(term: str) -> str:
    if found := re.fullmatch(rf"(min|max)\({_LIST}\)", term):
        names = found[2].split(", ")
        kind = ("smaller", "larger", "smallest", "largest")[
            (found[1] == "max") + 2 * (len(names) > 2)
        ]
        return f"the {kind} of {series(names)}"
    return term.removeprefix("(").removesuffix(")")


def _residues(term: str, modulus: str, sign: str, rests: str) -> str:
    listed, negated = re.findall(r"\d+", rests), sign in ("!=", "not in")
    if modulus == "2" and listed in (["0"], ["1"]):
        return f"{_noun(term)} is {'odd' if (listed == ['1']) != negated else 'even'}"
    if listed == ["0"]:
        return f"{_noun(term)} is {'not ' * negated}a multiple of {modulus}"
    leaves = "does not leave" if negated else "leaves"
    return f"{_noun(term)} {leaves} a remainder of {series(listed, 'or')} on division by {modulus}"


def _parity(rest: str) -> str:
    return "odd" if rest == "1" else "even"


_FORMS: list[tuple[str, Callable[..., str]]] = [
    (
        rf"sorted\(\({_LIST}\)\)\[::2\] == sorted\(\(\1\)\)\[1::2\]",
        lambda xs: f"{series(xs.split(', '))} fall into equal pairs",
    ),
    (rf"{_TERM} % {_N} (==|!=|in|not in) (\d+|\((?:\d+, ){{1,5}}\d+\))", _residues),
    (rf"{_X} == {_X}", lambda a, b: f"{a} equals {b}"),
    (rf"{_X} == {_N}", lambda a, n: f"{a} is {n}"),
    (rf"{_X} in \(((?:\d+, ){{1,5}}\d+)\)", lambda a, ns: f"{a} is {series(ns.split(', '), 'or')}"),
    (rf"abs\({_X} - {_X}\) <= {_N}", lambda a, b, n: f"{a} and {b} differ by at most {n}"),
    (r"((?:\w+ \^ )+\w+) == 0", lambda xs: f"the nim-sum of {series(xs.split(' ^ '))} is 0"),
    (
        rf"len\(\{{{_LIST}\}}\) == {_N}",
        lambda xs, n: f"{series(xs.split(', '))} take {n} different values",
    ),
    (rf"min\({_LIST}\) == max\(\1\)", lambda xs: f"{series(xs.split(', '))} are equal"),
    (rf"{_X} & -\1 == {_X} & -\2", lambda a, b: f"{a} and {b} have the same number of factors 2"),
    (rf"{_X} & \1 - 1 == 0", lambda a: f"{a} is 0 or a power of 2"),
    (rf"{_TERM}\.bit_count\(\) == 1", lambda a: f"{_noun(a)} is a power of 2"),
    (rf"{_X} & \1 \+ 1 == 0", lambda a: f"{a} + 1 is a power of 2"),
    (
        rf"{_X}\.bit_count\(\) % 2 == ([01])",
        lambda a, r: f"{a} has an {_parity(r)} number of ones in binary",
    ),
    (
        rf"\({_X} & -\1\)\.bit_length\(\) % 2 == 0",
        lambda a: f"{a} is 0 or has an odd number of factors 2",
    ),
    (
        rf"min\({_X}, {_X}\) == "
        r"\(abs\(\1 - \2\) \+ isqrt\(5 \* \(\1 - \2\) \* \(\1 - \2\)\)\) // 2",
        lambda a, b: f"the smaller of {a} and {b} is their difference {_GOLDEN}",
    ),
    (
        rf"isqrt\(5 \* {_X} \* \1 \+ 4\) \*\* 2 == 5 \* \1 \* \1 \+ 4 or "
        r"isqrt\(5 \* \1 \* \1 - 4\) \*\* 2 == 5 \* \1 \* \1 - 4",
        lambda a: f"{a} is a Fibonacci number",
    ),
]


def in_words(law: ast.expr) -> str | None:
    """A condition as a clause of English, if each of its tests has a common form."""
    text = ast.unparse(law)
    for pattern, say in _FORMS:
        if found := re.fullmatch(pattern, text):
            return say(*found.groups())
    if not isinstance(law, ast.BoolOp) or len(law.values) > 5:
        return None
    if any(isinstance(part, ast.BoolOp) for part in law.values):
        return None
    parts = [words for part in law.values if (words := in_words(part))]
    if len(parts) < len(law.values):
        return None
    return _together(parts) if isinstance(law.op, ast.And) else ", or ".join(parts)


def _together(parts: Sequence[str]) -> str:
    subjects, _, predicates = zip(*(part.partition(" is ") for part in parts), strict=True)
    if set(predicates) in ({"even"}, {"odd"}):
        return f"{series(subjects)} are {'both' if len(parts) == 2 else 'all'} {predicates[0]}"
    return ", and ".join(parts)
