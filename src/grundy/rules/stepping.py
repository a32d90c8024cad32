"""A loop that only filters by a remainder need not make every pass.

The passes that can do something keep their order and their test, so the moves are the same.
"""

from dataclasses import replace

from grundy.rules import form
from grundy.rules.form import Body, Const, Expr, For, Form, If, Op, Var
from grundy.rules.scalars import ONE, ZERO, apply, conditional, conjunction, disjunction, negation


def stepped(rules: Form) -> Form:
    return replace(rules, body=_body(rules.body))


def _body(body: Body) -> Body:
    result: list[form.Statement] = []
    for statement in body:
        if isinstance(statement, If):
            result.append(If(statement.test, _body(statement.then), _body(statement.otherwise)))
        elif isinstance(statement, For):
            result += _loop(replace(statement, body=_body(statement.body)))
        elif isinstance(statement, form.Repeat | form.Block):
            result.append(replace(statement, body=_body(statement.body)))
        else:
            result.append(statement)
    return tuple(result)


def _filter(loop: For) -> tuple[Expr, Expr, Expr] | None:
    """The number, the divisor and the remainder, if a pass does nothing unless they fit."""
    match loop.body:
        case [*guards, If(test, _, [])] if loop.step == ONE:
            while isinstance(test, Op) and test.name == "and":
                test = test.args[0]
            match test:
                case Op("==", (Op("%", (number, divisor)), remainder)):
                    zero = apply("==", divisor, ZERO)
                    if all(
                        isinstance(g, If) and (g.test, g.otherwise) == (zero, ()) for g in guards
                    ):
                        return number, divisor, remainder
    return None


def _slope(expr: Expr, loop: For) -> int | None:
    """By how much it rises in a pass. None unless it is a sum or product that cannot fail."""
    match expr:
        case Const():
            return 0
        case Var():
            assigned = (s.var for s in form.walk(loop.body) if isinstance(s, form.Assign))
            return None if expr in assigned else int(expr == loop.var)
        case Op("+" | "-" | "*" as sign, (left, right)):
            a, b = _slope(left, loop), _slope(right, loop)
            if a is not None and b is not None and not (sign == "*" and (a or b)):
                return a - b if sign == "-" else a + b
    return None


def _loop(loop: For) -> Body:
    if found := _filter(loop):
        number, divisor, remainder = found
        slopes = [_slope(part, loop) for part in found]
        if slopes in ([1, 0, 0], [-1, 0, 0]) and loop.var not in _names(divisor, remainder):
            return _by_steps(loop, number, divisor, remainder, slopes[0] == 1)
        if (slopes[0], divisor, remainder) == (0, loop.var, ZERO) and loop.var not in _names(
            number
        ):
            return _by_divisors(loop, number)
    return (loop,)


def _names(*parts: Expr) -> set[Expr]:
    return {
        inner for part in parts for inner in form.subexpressions(part) if isinstance(inner, Var)
    }


def _by_steps(loop: For, number: Expr, divisor: Expr, remainder: Expr, rises: bool) -> Body:
    step = apply("max", divisor, ONE)
    gap = apply("-", remainder, number) if rises else apply("-", number, remainder)
    start = apply("+", loop.var, apply("%", gap, step))
    return form.Assign(loop.var, loop.start), For(loop.var, start, loop.stop, step, loop.body)


def _by_divisors(loop: For, number: Expr) -> Body:
    """Up to the root, and then the quotients by the numbers from the root down."""
    root, start, stop, place = (
        Var(f"{loop.var.name} {x}") for x in ("root", "start", "stop", "at")
    )
    short, end = Var(f"{loop.var.name} short", "bool"), apply("+", apply("+", root, root), ONE)
    worth = (
        apply(">", root, ZERO),
        apply(">", start, ZERO),
        apply("<", end, apply("-", stop, start)),
    )
    upper = conjunction(short, apply(">", place, root))
    value = conditional(upper, apply("//", number, apply("-", end, place)), place)
    new = disjunction(negation(upper), apply(">", loop.var, root))
    inside = conjunction(apply("<=", start, loop.var), apply("<", loop.var, stop), new)
    body = form.Assign(loop.var, value), If(inside, loop.body)
    return (
        form.Assign(start, loop.start),
        form.Assign(stop, loop.stop),
        form.Assign(root, apply("isqrt", apply("max", number, ZERO))),
        form.Assign(short, conjunction(*worth)),
        For(place, conditional(short, ONE, start), conditional(short, end, stop), ONE, body),
    )
