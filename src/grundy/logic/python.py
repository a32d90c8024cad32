"""Terms and formulas as Python, written as a person would."""

from grundy.errors import BeyondError
from grundy.logic.arithmetic import from_linear, linear
from grundy.logic.formulas import conjunction, disjunction, negation
from grundy.logic.term import Term
from grundy.words import digits

(
    CHOICE,
    OR,
    AND,
    NOT,
    COMPARISON,
    BIT_OR,
    BIT_XOR,
    BIT_AND,
    SHIFT,
    SUM,
    PRODUCT,
    SIGN,
    POWER,
    ATOM,
) = range(14)
"""How tightly Python's operators bind."""
BINDINGS = {
    "|": BIT_OR,
    "^": BIT_XOR,
    "&": BIT_AND,
    "<<": SHIFT,
    "+": SUM,
    "-": SUM,
    "*": PRODUCT,
    "//": PRODUCT,
    "%": PRODUCT,
}


def python(term: Term, binding: int = CHOICE) -> str:
    """The text, in brackets if it binds less tightly than this."""
    text, tightness = _written(term)
    return text if tightness >= binding else f"({text})"


def _written(term: Term) -> tuple[str, int]:
    args = term.args
    match term.op:
        case "var":
            return term.name, ATOM
        case "sum":
            return _sum(term)
        case "if":
            test, then, otherwise = args
            return f"{python(then, OR)} if {python(test, OR)} else {python(otherwise)}", CHOICE
        case "and" | "or" if not args:
            return str(term.op == "and"), ATOM
        case "and" | "or":
            return f" {term.op} ".join(python(arg, NOT) for arg in args), OR + (term.op == "and")
        case ">=" | "==":
            return _comparison(term.op, args[0]), COMPARISON
        case "member":
            return f"{python(args[0], BIT_OR)} in {tuple(sorted(term.data))}", COMPARISON
        case "not" if args[0].op == "==":
            return _comparison("!=", args[0].args[0]), COMPARISON
        case "not" if args[0].op == "member":
            item, members = args[0].args[0], tuple(sorted(args[0].data))
            return f"{python(item, BIT_OR)} not in {members}", COMPARISON
        case "not" if args[0].op in ("and", "or"):
            dual = disjunction if args[0].op == "and" else conjunction
            return _written(dual(*map(negation, args[0].args)))
        case "not":
            return f"not {python(args[0], ATOM)}", NOT
        case "**":
            return f"{python(args[0], ATOM)} ** {python(args[1], ATOM)}", POWER
        case "min" | "max" | "abs" | "isqrt" | "gcd":
            return f"{term.op}({', '.join(map(python, dict.fromkeys(_spread(term))))})", ATOM
        case "digits" | "above" | "bit_count" if term.data in (None, 2):
            count = f"{python(args[0], ATOM)}.bit_{'length' if term.data else 'count'}()"
            return (f"2 ** {count}", POWER) if term.op == "above" else (count, ATOM)
        case "power":
            powers = f"{term.data} ** _ for _ in range({python(args[0], ATOM)}.bit_length())"
            return f"{python(args[0], BIT_OR)} in [{powers}]", COMPARISON
        case "lookup":
            return f"{term.data}[{python(args[0])}]", ATOM
        case "*" | "//" | "%" | "&" | "|" | "^":
            binding = BINDINGS[term.op]
            left = python(args[0], POWER if args[0].op == "sum" else binding)
            right = python(args[1], SIGN if binding < SHIFT else binding + 1)
            return f"{left} {term.op} {right}", binding
    raise BeyondError(f"{term.op} has no short form in Python")


def _spread(term: Term) -> list[Term]:
    nested = term.op in ("min", "max")
    return [x for a in term.args for x in (_spread(a) if nested and a.op == term.op else [a])]


def _sum(term: Term) -> tuple[str, int]:
    coefficients, constant = linear(term)
    parts = [
        (c, python(arg, PRODUCT) if abs(c) == 1 else f"{digits(abs(c))} * {python(arg, SIGN)}")
        for arg, c in coefficients.items()
    ]
    parts += [(constant, digits(abs(constant)))] if constant or not parts else []
    parts.sort(key=lambda part: part[0] < 0)
    (sign, text), *rest = parts
    if sign < 0:
        text = f"-{text}" if text.isidentifier() or text.isdigit() else f"-({text})"
    if not rest:
        return text, SIGN if sign < 0 else PRODUCT if coefficients else ATOM
    return text + "".join(f" {'-' if c < 0 else '+'} {part}" for c, part in rest), SUM


def _comparison(sign: str, gap: Term) -> str:
    coefficients, constant = linear(gap)
    if sign == ">=" and next(iter(coefficients.values())) < 0:
        sign, coefficients, constant = "<=", {a: -c for a, c in coefficients.items()}, -constant
    left = from_linear({arg: c for arg, c in coefficients.items() if c > 0})
    right = {arg: -c for arg, c in coefficients.items() if c < 0}
    if right and (sign, constant) in ((">=", -1), ("<=", 1)):
        sign, constant = sign[0], 0
    if not right and left.bounds == (0, 1) and sign == "!=" and constant in (0, -1):
        sign, constant = "==", -1 - constant
    return f"{python(left, BIT_OR)} {sign} {python(from_linear(right, -constant), BIT_OR)}"
