"""The values that a loop's variables have at any pass, in closed form."""

from collections.abc import Callable
from dataclasses import dataclass

from grundy.laws.effects import Effect, Values
from grundy.logic.arithmetic import linear, minus, operation, plus, raised, times
from grundy.logic.arithmetic import number as constant
from grundy.logic.formulas import conjunction, eq, le, property_of
from grundy.logic.term import Term, fresh, subterms, zeckendorf_shift
from grundy.rules import form
from grundy.rules.form import Var

UNKNOWN = "?"
"""Begins the name of a value that has no closed form. It does no harm unless a move needs it."""

Loop = form.For | form.Repeat


@dataclass(frozen=True)
class Clock:
    """A variable that grows from pass to pass: a count, a power or a Fibonacci number."""

    variable: Term
    range: Term
    """Holds of the values that it takes, if the loop goes on for ever."""
    passes: Term
    values: Values


def unknown(var: Var | None = None) -> Term:
    return eq(fresh(UNKNOWN), 0) if var and var.type == "bool" else fresh(UNKNOWN)


def has_unknown(term: Term) -> bool:
    return any(name.startswith(UNKNOWN) for name in term.free)


def carried(loop: Loop, values: Values) -> list[Var]:
    assigned = (s.var for s in form.walk(loop.body) if isinstance(s, form.Assign))
    return [var for var in dict.fromkeys(assigned) if var in values]


def clock_of(
    loop: Loop, values: Values, one_pass: Callable[[Values, Term], Effect]
) -> Clock | None:
    """None if there is one only from the next pass on."""
    marks = {var: unknown(var) for var in carried(loop, values)}
    count = fresh("pass")
    powers = any(getattr(e, "name", "") in ("**", "<<", ">>") for e in form.expressions(loop.body))
    if not marks and not powers:
        return Clock(count, le(0, count), count, values)
    trial = one_pass({**values, **marks}, count)
    onward = trial.ends.get(None)
    after = (
        {v: onward.values[v] for v in marks if v.type == "int" and v in onward.values}
        if onward
        else {}
    )
    outer = frozenset[str]().union(*(term.free for term in values.values()))
    steps = {v: step for v in after if (step := minus(after[v], marks[v])).free <= outer}
    ratios = {v: r for v in after if (r := linear(after[v])[0].get(marks[v], 0)) > 1}
    ratios = {v: r for v, r in ratios.items() if after[v] is times(r, marks[v])}
    now = {**values, **{var: unknown(var) for var in marks}}

    for a, b in ((a, b) for a in after for b in after if after[a] is marks[b]):
        first, second = values[a].constant, values[b].constant
        if a != b and after[b] is plus(marks[a], marks[b]) and isinstance(loop, form.Repeat):
            if (first, second) in ((0, 1), (1, 1)):
                return None
            clock = fresh("fibonacci")
            if first == 1 and second == zeckendorf_shift(first):
                now |= {a: clock, b: operation("shift", clock)}
                grows = conjunction(le(0, clock), property_of("fibonacci", clock))
                return Clock(clock, grows, unknown(), now)

    moving = count.free.union(*(marks[var].free for var in steps))
    terms = [term for clause in trial.clauses for term in clause.terms()]
    terms += [path.condition for path in trial.ends.values()]
    raising = [t for t in subterms(*terms) if t.op == "**" and t.args[1].free & moving]
    plain = all(x.op == "var" for t in raising for x in linear(t.args[1])[0])
    bases = [*ratios.values(), *(t.args[0].constant or 0 for t in raising if plain)]
    if base := min((base for base in bases if base > 1), default=0):
        clock = fresh("power", base)
        passes = minus(operation("digits", clock, data=base), 1)
        grows = conjunction(le(0, clock), property_of("power", clock, base))
    else:
        clock, passes, grows = count, count, le(0, count)
    now |= {var: plus(values[var], times(step, passes)) for var, step in steps.items()}
    now |= {var: times(values[var], raised(constant(r), passes)) for var, r in ratios.items()}
    for var, term in after.items():
        if term.op == "*" and marks[var] in term.args:
            ratio = term.args[term.args[0] is marks[var]]
            now |= {var: times(values[var], raised(ratio, passes))} if ratio.free <= outer else {}
    return Clock(clock, grows, passes, now)
