"""Building expressions of the typed form, with constants folded."""

from functools import reduce

from grundy.rules.form import COMPARISONS, FALSE, OPERATORS, TRUE, Const, Expr, Op, Type
from grundy.rules.values import Value, unsupported

ZERO: Expr = Const(0)
ONE: Expr = Const(1)
_MOST_FOLDED_BITS = 4096
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


def boolean(value: bool) -> Expr:
    return TRUE if value else FALSE


def number(value: Value) -> Expr:
    """The value as an integer, where True is 1."""
    if not isinstance(value, Expr):
        raise unsupported("do arithmetic on", value)
    return value if value.type == "int" else conditional(value, ONE, ZERO)


def nonzero(expr: Expr) -> Expr:
    return expr if expr.type == "bool" else apply("!=", expr, ZERO)


def apply(name: str, *operands: Value) -> Expr:
    """An integer operator. The caller has seen to it that it cannot fail."""
    args = tuple(map(number, operands))
    kind: Type = "bool" if name in COMPARISONS else "int"
    known = [arg.value for arg in args if isinstance(arg, Const)]
    if len(known) == len(args) and not _explodes(name, known):
        return Const(OPERATORS[name](*known), kind)
    if name in ("+", "-") and args[1] == ZERO:
        return args[0]
    if name == "+" and args[0] == ZERO:
        return args[1]
    return Op(name, args, kind)


def _explodes(name: str, known: list[int]) -> bool:
    if name == "**":
        return known[0].bit_length() * known[1] > _MOST_FOLDED_BITS
    if name == "<<":
        return known[1] > _MOST_FOLDED_BITS
    return name == "*" and known[0].bit_length() > _MOST_FOLDED_BITS


def negation(test: Expr) -> Expr:
    match test:
        case Const(value):
            return boolean(not value)
        case Op("not", (inner,)):
            return inner
        case Op(name, args) if name in _OPPOSITES:
            return Op(_OPPOSITES[name], args, "bool")
    return Op("not", (test,), "bool")


def conditional(test: Expr, then: Expr, otherwise: Expr) -> Expr:
    if isinstance(test, Const):
        return then if test.value else otherwise
    if then == otherwise:
        return then
    if "int" in (then.type, otherwise.type):
        return Op("if", (test, number(then), number(otherwise)), "int")
    if (then, otherwise) == (TRUE, FALSE):
        return test
    if otherwise in (FALSE, test):
        return Op("and", (test, then), "bool")
    if then in (TRUE, test):
        return Op("or", (test, otherwise), "bool")
    return Op("if", (test, then, otherwise), "bool")


def conjunction(*tests: Expr) -> Expr:
    return reduce(lambda left, right: conditional(left, right, FALSE), tests, TRUE)


def disjunction(*tests: Expr) -> Expr:
    return reduce(lambda left, right: conditional(left, TRUE, right), tests, FALSE)
