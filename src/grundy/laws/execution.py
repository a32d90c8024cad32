"""Symbolic execution: from the typed form to clauses that describe every move of every position."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from grundy.errors import BeyondError
from grundy.laws import recurrences
from grundy.laws.effects import Clause, Effect, Path, SymbolicTarget, Values
from grundy.logic import formulas
from grundy.logic.arithmetic import linear, minus, number, operation, plus, raised, times
from grundy.logic.formulas import FALSE, TRUE, conjunction, disjunction, exists, lt, negation
from grundy.logic.term import Term, fresh
from grundy.rules import form
from grundy.rules.form import Body, Expr, Form, Var

_MOST_STEPS = 400_000  # Longer formulas are beyond the provers anyway.
_MOST_PASSES = 5000  # Written out, where a loop is linear only so.
_FEW_PASSES = 2  # Written out in any case.
_HARD = frozenset({"*", "//", "%", "**", "<<", ">>", "&", "|", "^", "gcd", "isqrt"})
_COMPARISONS: dict[str, Callable[[Term, Term], Term]] = {
    "<": lt,
    "<=": formulas.le,
    ">": lambda a, b: lt(b, a),
    ">=": lambda a, b: formulas.le(b, a),
    "==": formulas.eq,
    "!=": lambda a, b: negation(formulas.eq(a, b)),
}


def clauses_of(rules: Form, position: Sequence[Term]) -> list[Clause]:
    """The moves and failures at a position. Past a failure, the clauses may say anything."""
    effect = _Executor(rules).run(rules.body, dict(zip(rules.parameters, position, strict=True)))
    for clause in effect.clauses:
        if any(map(recurrences.has_unknown, clause.terms())):
            raise BeyondError(
                "a loop whose variables neither step, double nor run through Fibonacci numbers"
            )
    return effect.clauses


def _term(expr: Expr, values: Values) -> Term:
    match expr:
        case form.Const(value, kind):
            return formulas.truth(value) if kind == "bool" else number(value)
        case form.Var():
            return values[expr] if expr in values else recurrences.unknown(expr)
        case form.Lookup(table, index):
            return operation("lookup", _term(index, values), data=table)
        case form.Member(table, item):
            return formulas.property_of("member", _term(item, values), frozenset(table))
    args = [_term(arg, values) for arg in expr.args]
    match expr.name:
        case "if":
            return (formulas.either if expr.type == "bool" else formulas.choice)(*args)
        case "and" | "or":
            return (conjunction if expr.name == "and" else disjunction)(*args)
        case "not":
            return negation(*args)
        case "+" | "-":
            return plus(*args) if expr.name == "+" else minus(*args)
        case "<<" | ">>":
            return operation(
                "*" if expr.name == "<<" else "//", args[0], raised(number(2), args[1])
            )
        case "bit_length":
            return operation("digits", *args, data=2)
        case "decimal_length":
            return operation("max", operation("digits", *args, data=10), 1)
        case name if name in _COMPARISONS:
            return _COMPARISONS[name](*args)
    return operation(expr.name, *args)


def _reads(body: Body) -> Counter[Var]:
    return Counter(expr for expr in form.expressions(body) if isinstance(expr, Var))


def _needs_constants(loop: form.For) -> bool:
    """Whether the body is linear only once its counter is known."""
    known: set[Expr] = {loop.var}

    def varies(expr: Expr) -> bool:
        return not known.isdisjoint(form.subexpressions(expr))

    for statement in form.walk(loop.body):
        if isinstance(statement, form.Exit):
            return True
        if isinstance(statement, form.For) and varies(statement.step):
            return True
        if isinstance(statement, form.Assign) and varies(statement.value):
            known.add(statement.var)
    for expr in form.expressions(loop.body):
        if isinstance(expr, form.Lookup) and varies(expr):
            return True
        if isinstance(expr, form.Op) and expr.name in _HARD and varies(expr):
            scaled = expr.name == "*" and isinstance(expr.args[0], form.Const)
            if not scaled and (expr.name == "**" or not isinstance(expr.args[-1], form.Const)):
                return True
    return False


class _Executor:
    def __init__(self, rules: Form) -> None:
        self._reads = _reads(rules.body)
        self._steps = 0

    def run(self, body: Body, values: Values) -> Effect:
        effect = Effect(ends={None: Path(values)})
        for statement in body:
            self._then(effect, partial(self._statement, statement))
        return effect

    def _then(self, effect: Effect, step: Callable[[Values], Effect]) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise BeyondError("loops that are too long when written out")
        if path := effect.ends.pop(None, None):
            effect.include(step(path.values), path.condition, path.variables)

    def _branch(self, test: Term, values: Values, then: Body, otherwise: Body = ()) -> Effect:
        effect = Effect()
        for condition, body in ((test, then), (negation(test), otherwise)):
            if condition is not FALSE:
                effect.include(self.run(body, values), condition)
        return effect

    def _statement(self, statement: form.Statement, values: Values) -> Effect:
        match statement:
            case form.Assign(var, value):
                return Effect(ends={None: Path({**values, var: _term(value, values)})})
            case form.If(test, then, otherwise):
                return self._branch(_term(test, values), values, then, otherwise)
            case form.Block(label, body):
                effect = self.run(body, values)
                if path := effect.ends.pop(label, None):
                    effect.end(None, path)
                return effect
            case form.Exit(label):
                return Effect(ends={label: Path(values)})
            case form.Yield(kind, targets):
                named = tuple(
                    SymbolicTarget(
                        tuple(_term(c, values) for c in t.coordinates), _term(t.copies, values)
                    )
                    for t in targets
                )
                points = (_term(statement.points, values),) * (kind in ("gain", "again"))
                return Effect([Clause((), TRUE, kind, named, points=points)], {None: Path(values)})
            case form.Fail():
                return Effect([Clause((), TRUE, "failure")])
            case form.For():
                return self._for(statement, values)
        return self._written_out(statement, values) or self._loop(statement, values)

    def _for(self, loop: form.For, values: Values) -> Effect:
        start, stop, step = (_term(e, values) for e in (loop.start, loop.stop, loop.step))

        def counter(passes: Term) -> tuple[Term, Term]:
            """The counter after some passes, and whether it is still in the range."""
            now = plus(start, times(step, passes))
            return now, formulas.either(lt(0, step), lt(now, stop), lt(stop, now))

        most, stride = None, step.constant
        if (
            stride
            and (span := times(stride // abs(stride), minus(stop, start)).bounds[1]) is not None
        ):
            most = -(-span // abs(stride))
        simple = not recurrences.carried(loop, values) and not _needs_constants(loop)
        if most is None or most > (_FEW_PASSES if simple else _MOST_PASSES):
            return self._loop(loop, values, counter)

        def one_pass(done: int, before: Values) -> Effect:
            now, test = counter(number(done))
            return self._branch(test, {**before, loop.var: now}, loop.body)

        effect = Effect(ends={None: Path(values)})
        for done in range(most):
            self._then(effect, partial(one_pass, done))
        return effect

    def _written_out(self, loop: form.Repeat, values: Values) -> Effect | None:
        """A `while` loop whose passes do not depend on the position."""
        effect = Effect(ends={None: Path(values)})
        for _ in range(_MOST_PASSES // 10):
            self._then(effect, lambda values: self.run(loop.body, values))
            if None not in effect.ends:
                return effect
            if len(effect.ends) > 1:
                break
        return None

    def _loop(
        self,
        loop: form.For | form.Repeat,
        values: Values,
        counter: Callable[[Term], tuple[Term, Term]] | None = None,
    ) -> Effect:
        """All passes at once, with a variable that says which."""

        def one_pass(before: Values, passes: Term) -> Effect:
            counted = (
                {loop.var: counter(passes)[0]} if counter and isinstance(loop, form.For) else {}
            )
            return self.run(loop.body, {**before, **counted})

        if (clock := recurrences.clock_of(loop, values, one_pass)) is None:
            return self.run((*loop.body, loop), values)
        now, body = clock.variable, one_pass(clock.values, clock.passes)
        exits = {label: path for label, path in body.ends.items() if label is not None}
        leaves = disjunction(*(exists(p.variables, p.condition) for p in exits.values()))
        within = conjunction(clock.range, counter(clock.passes)[1] if counter else TRUE)
        earlier = fresh("earlier", now.data[1])
        left_then = formulas.substitute(conjunction(clock.range, leaves), {now: earlier})
        reached = conjunction(
            within, negation(exists([earlier], conjunction(lt(earlier, now), left_then)))
        )
        effect = Effect()
        own = [counter(clock.passes)[0]] if counter else clock.values.values()
        counters = [(now, term) for term in own if linear(term)[0].get(now) in (1, -1)][:1]
        for clause in body.clauses:
            plain = _rises(leaves, now) and conjunction(clause.guard, leaves) is FALSE
            counted = replace(clause, counters=(*counters, *clause.counters))
            effect.add([counted], within if plain else reached, (now,))

        inside = _reads((loop,))
        # Counters too: `values` may hold theirs from an earlier run of this loop.
        changed = {s.var for s in form.walk((loop,)) if isinstance(s, form.Assign | form.For)}
        kept = {var: term for var, term in values.items() if var not in changed}
        for label, path in exits.items():
            live = {
                v: t for v, t in path.values.items() if v in changed and self._reads[v] > inside[v]
            }
            variables = (now, *path.variables)
            if any(v.name in term.free for v in variables for term in live.values()):
                effect.end(
                    label, Path(kept | live, conjunction(reached, path.condition), variables)
                )
            elif len(exits) > 1 or len(live) > 0 or counter:
                first = reached if len(exits) > 1 else within
                effect.end(
                    label, Path(kept | live, exists(variables, conjunction(first, path.condition)))
                )
            else:
                effect.end(label, replace(path, values=kept, condition=TRUE, variables=()))
        stays = negation(exists([now], conjunction(within, leaves)))
        if counter:
            effect.end(None, Path(kept, stays))
        elif not _rises(leaves, now):
            effect.add([Clause((), TRUE, "failure")], stays, ())
        return effect


def _rises(test: Term, variable: Term) -> bool:
    """Whether a test turns true at some value of a variable, and stays so."""
    if test.op != ">=" or recurrences.has_unknown(test):  # An unknown may change at each pass.
        return False
    coefficients, _ = linear(test.args[0])
    return coefficients.pop(variable, 0) > 0 and all(
        variable.name not in t.free for t in coefficients
    )
