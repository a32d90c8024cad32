"""Terms that may give a winning move: those that make some literal of the law come true."""

import itertools
import math
from collections.abc import Iterator, Sequence

from grundy.logic.arithmetic import linear, minus, number, plus, quotient, remainder, times
from grundy.logic.formulas import FALSE, substitute
from grundy.logic.term import Term, subterms
from grundy.reasoning.functions import high, nim_sum, size
from grundy.reasoning.kinds import Kind, Ply
from grundy.reasoning.literals import Literal, conjuncts
from grundy.runtime.budget import Spend

_MOST = (0, 160, 26, 9)
"""Terms for each variable, by the number of variables."""
_MOST_AIMS = 8  # Values of one literal.
_LEAST_STEPS, _MOST_STEPS = 3, 12  # From the end of a range.
_STEPS_A_TERM = 150
_MEASURES = ("%", "//", "low", "high", "min", "max", "abs")


def plies(
    kind: Kind, position: Sequence[Term], law: Sequence[Literal], spend: Spend
) -> Iterator[Ply]:
    """`law` has the literals that matter where the move leads."""
    partial: list[dict[Term, Term]] = [{}]
    for index, variable in enumerate(kind.variables):
        later, longer = {x.name for x in kind.variables[index:]}, []
        for chosen in partial:
            terms = _Solver(kind, chosen, variable, position, law).terms()
            usable = [term for term in dict.fromkeys(terms) if term.free.isdisjoint(later)]
            spend(_STEPS_A_TERM * len(usable))
            best = sorted(usable, key=size)[: _MOST[len(kind.variables)]]
            longer += [chosen | {variable: term} for term in best]
        partial = [c for c in longer if len(later) == 1 or substitute(kind.guard, c) is not FALSE]
    return (Ply(kind, tuple(chosen.values())) for chosen in partial)


class _Solver:
    """Solves for one variable, once those before it are chosen."""

    def __init__(
        self,
        kind: Kind,
        chosen: dict[Term, Term],
        variable: Term,
        position: Sequence[Term],
        law: Sequence[Literal],
    ) -> None:
        self._clause = kind.clause.substituted(chosen)
        self._variable, self._position, self._law = variable, position, law
        self._measures = [t for t in subterms(*(x.term for x in law)) if t.op in _MEASURES]
        self._ends: list[Term] = []
        bounds = [part.args[0] for part in conjuncts(self._clause.guard) if part.op == ">="]
        self._ends = [end for gap in bounds for end in self._solve(gap, number(0))] or [number(0)]

    def terms(self) -> Iterator[Term]:
        moduli = (x.modulus for x in self._law)
        reach = min(max([_LEAST_STEPS, *moduli]), _MOST_STEPS)
        yield from map(number, range(_LEAST_STEPS + 2))
        for end in self._ends:
            yield from (plus(end, step) for step in (0, 1, -1, 2, -2))
            yield from (plus(end, step) for step in range(reach) if end.constant is not None)
        for term in subterms(self._clause.guard):
            if term.op == "member":
                yield from map(number, sorted(term.data)[: _MOST[1]])
            if term.op == "scaled" and term.args[0] is self._variable:
                yield from (number(term.data[0] * term.data[1] ** i) for i in range(reach))
            if term.op == "==":
                yield from self._solve(term.args[0], number(0))
        yield from self._measures
        targets = [target.coordinates for target in self._clause.targets]
        for target in targets:
            after = dict(zip(self._position, target, strict=True))
            # What meets the other literals is a place from which to look for the right remainder.
            for literal in sorted(self._law, key=lambda x: x.modulus):
                ends = (
                    end
                    for span in (literal.spans, (~literal).spans)
                    for ends in span
                    for end in ends
                )
                aims = literal.members if literal.modulus and literal.members else ends
                term = substitute(literal.term, after)
                for aim in itertools.islice((a for a in aims if not math.isinf(a)), _MOST_AIMS):
                    yield from (found := [*self._solve(term, number(int(aim)))])
                    if not literal.modulus and len(self._ends) < _MOST_AIMS:
                        self._ends += found
            for x, other in itertools.product(target, (*self._position, *self._measures)):
                yield from self._solve(x, other)
        for x, y in itertools.combinations(dict.fromkeys(x for t in targets for x in t), 2):
            yield from self._solve(minus(x, y), number(0))

    def _solve(self, term: Term, aim: Term) -> Iterator[Term]:
        """Values of the variable that may make a term equal to the aim."""
        coefficients, _ = linear(term)
        moving = [arg for arg in coefficients if self._variable.name in arg.free]
        if len(moving) != 1:
            return
        factor = coefficients[inner := moving[0]]
        aim = quotient(
            times(factor // abs(factor), minus(aim, minus(term, times(factor, inner)))), abs(factor)
        )
        x = inner.args[0] if inner.args else inner
        match inner.op:
            case "var":
                yield aim
            case "%" if inner.args[1].constant:
                yield from self._by_remainder(x, inner.args[1], aim)
            case "//" if divisor := inner.args[1].constant:
                for rest in (0, divisor - 1):
                    yield from self._solve(x, plus(times(divisor, aim), rest))
            case "abs":
                yield from (*self._solve(x, aim), *self._solve(x, minus(0, aim)))
            case "min" | "max" | "low" | "high":
                yield from (found for arg in inner.args for found in self._solve(arg, aim))
            case "nim_sum":
                for arg in inner.args:
                    yield from self._solve(arg, nim_sum(aim, inner, arg))
            case "if" if x.op == "scaled":
                # The nearest such number below one that the position already has.
                sources = (
                    t.args[0] for t in subterms(*(a.term for a in self._law)) if t.op == x.op
                )
                for source in sources:
                    yield from self._solve(x.args[0], high(source, x.data))
            case "if":
                yield from (found for arm in inner.args[1:] for found in self._solve(arm, aim))

    def _by_remainder(self, x: Term, modulus: Term, aim: Term) -> Iterator[Term]:
        for before in self._measures:
            if before.op == "%" and before.args[1] is modulus:
                yield from self._solve(x, plus(minus(before.args[0], before), aim))
        sign = linear(x)[0].get(self._variable, 0)
        rest = minus(x, times(sign, self._variable))
        if abs(sign) == 1 and self._variable.name not in rest.free:
            wanted = times(sign, minus(aim, rest))
            yield remainder(wanted, modulus)
            for end, way in itertools.product(self._ends, (1, -1)):
                yield plus(end, times(way, remainder(times(way, minus(wanted, end)), modulus)))
