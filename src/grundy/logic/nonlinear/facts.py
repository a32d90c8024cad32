"""A variable for each term that is not linear, and linear facts that its true value meets.

Every fact is an instance of one of the lemmas here, which the tests try on small numbers.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator

from grundy.errors import BeyondError
from grundy.logic.arithmetic import combination, linear, minus, number, operation, plus, times
from grundy.logic.automata.lowering import natural
from grundy.logic.formulas import (
    choice,
    conjunction,
    differ,
    disjunction,
    eq,
    exists,
    le,
    lt,
    negation,
    rebuilt,
)
from grundy.logic.smtlib import FORMULAS
from grundy.logic.term import Term, fresh, make, subterms

_NEAR, _LARGEST_TABLE, _MOST_NAMES = 2, 100, 150
_PRIMES = (2, 3, 5, 7, 11, 13)


def implies(premise: Term, *conclusions: Term) -> Term:
    return disjunction(negation(premise), conjunction(*conclusions))


def same(a: Term, b: Term) -> Term:
    return negation(differ(a, b))


def divides(prime: int, term: Term) -> Term:
    return eq(operation("%", term, prime), 0)


def _by_gap(gap: Term, rise: Term, slope: Term, bend: int, grows: Term) -> Term:
    """The rise is `slope * gap + bend * gap**2`. Far off, that it `grows` is all that is said."""

    def expected(k: int) -> Term:
        return plus(times(k, slope), bend * k * k)

    near = (implies(eq(gap, k), eq(rise, expected(k))) for k in range(-_NEAR, _NEAR + 1))
    far = _NEAR + 1
    return conjunction(
        *near,
        implies(conjunction(grows, le(far, gap)), le(expected(far), rise)),
        implies(conjunction(grows, le(gap, -far)), le(rise, expected(-far))),
    )


class Relaxation:
    """Of a formula in which no term that is `hard` has a bound variable."""

    def __init__(self, formula: Term, hard: Callable[[Term], bool], frugal: bool) -> None:
        """A `frugal` one says less, since automata are slow with many facts."""
        self._hard, self._frugal = hard, frugal
        self.values: dict[Term, Term] = {}
        """For each new variable, the term whose value it has, or its size."""
        self.products: list[tuple[Term, Term, Term]] = []
        """Linear terms, of which the first is the product of the others."""
        self._facts: list[Term] = []
        self._done: dict[Term, Term] = {}
        self._monomials: dict[tuple[Term, ...], Term] = {}
        self._factors: dict[Term, tuple[Term, ...]] = {}
        self._multiples: dict[Term, dict[Term, Term]] = defaultdict(dict)
        self._calls: dict[object, dict[tuple[Term, ...], Term]] = defaultdict(dict)
        divisions = (t for t in subterms(formula) if t.op in ("%", "//"))
        self._moduli = sorted({t.args[1].constant or 1 for t in divisions} - {1})
        self._primes = [p for p in _PRIMES if any(m % p == 0 for m in self._moduli)]
        self._divisors = {t.args[1] for t in subterms(formula) if t.op == "%"}
        if any(t.op == "isqrt" and hard(t) for t in subterms(formula)):
            self._primes = sorted({2, *self._primes})
        plain = self._linear(formula)
        self._add_sums()
        between = [*self._between_products()]
        self.formula = conjunction(plain, *between, *self._facts)
        if frugal:  # The automata can then drop each new track as soon as they are done with it.
            self.formula = exists(self.values, self.formula)

    def _linear(self, term: Term) -> Term:
        if term not in self._done:
            if term.op == "exists" or not term.args:
                return term
            args = [*map(self._linear, term.args)]
            if not self._hard(term):
                self._done[term] = term if args == [*term.args] else rebuilt(term, args)
            elif term.op in FORMULAS or term.op in ("power", "fibonacci"):
                self._done[term] = le(1, self._call(term.op, term.data, *args))
            else:
                self._done[term] = self._value(term.op, term.data, *args)
        return self._done[term]

    def _value(self, op: str, data: object, *args: Term) -> Term:
        match op, args:
            case "*", (a, b):
                return self._product(a, b)
            case "%", (x, m):
                return minus(x, self._product(self._call("//", None, x, m), m))
            case "above", (x,):
                assert isinstance(data, int)
                return self._call("**", None, number(data), self._call("digits", data, x))
            case "gcd", (a, b) if 0 < (c := a.constant or b.constant or 0) <= _LARGEST_TABLE:
                rest = operation("%", b if a.constant else a, c)
                return operation("lookup", rest, data=tuple(math.gcd(r, c) for r in range(c)))
        return self._call(op, data, *args)

    def _unknown(self, meaning: Term, signed: bool) -> Term:
        if len(self.values) > _MOST_NAMES:
            raise BeyondError("too many products and remainders of unknowns")
        parts = [fresh("value") for _ in range(1 + signed)]
        self._facts += [le(0, part) for part in parts]
        if not signed:
            self.values[parts[0]] = meaning
            return parts[0]
        self._facts.append(disjunction(*(eq(part, 0) for part in parts)))
        self.values[parts[0]] = operation("max", meaning, 0)
        self.values[parts[1]] = operation("max", minus(0, meaning), 0)
        return minus(*parts)

    def _call(self, op: str, data: object, *args: Term) -> Term:
        calls = self._calls[op, data]
        if args not in calls:
            term = make(op, args, data)
            test = op in ("power", "fibonacci")
            plain = test or natural(term) or (op == "**" and natural(args[0]))
            result = self._unknown(choice(term, 1, 0) if test else term, not plain)
            for others, other in calls.items():
                equal = conjunction(*map(eq, args, others))
                self._facts.append(implies(equal, eq(result, other)))
                if op == "**":
                    self._facts += [_powers(args, result, others, other)]
                    self._facts += [_powers(others, other, args, result)]
            calls[args] = result
            self._facts += [*self._of_call(op, data, result, *args)]
        return calls[args]

    def _of_call(self, op: str, data: object, v: Term, *args: Term) -> Iterator[Term]:
        x, y = args[0], args[-1]
        match op:
            case "//":
                rest = minus(x, self._product(v, y))
                yield implies(le(1, y), le(0, rest), lt(rest, y))
                yield implies(lt(y, 0), lt(y, rest), le(rest, 0))
                if y is operation("&", x, minus(0, x)):  # The odd part.
                    yield implies(le(1, x), eq(rest, 0), negation(divides(2, v)))
            case "isqrt":
                square = self._product(v, v)
                yield implies(le(0, x), le(square, x), le(x, plus(square, v, v)))
            case "gcd":
                for a, b in (args, args[::-1]):
                    yield implies(le(1, a), le(1, v), le(v, a))
                    yield implies(conjunction(le(0, a), disjunction(eq(b, 0), eq(a, b))), eq(v, a))
                    yield implies(lt(b, a), le(1, v), le(v, minus(a, b)))
                for p in self._primes:
                    yield same(divides(p, v), conjunction(divides(p, x), divides(p, y)))
            case "**":
                yield from self._of_power(v, x, y)
            case "digits":
                assert isinstance(data, int)
                first = self._call("**", None, number(data), minus(v, 1))
                yield implies(eq(x, 0), eq(v, 0))
                yield implies(le(1, x), le(1, v), le(first, x), lt(x, times(data, first)))
            case "&":
                yield from (implies(le(0, a), le(0, v), le(v, a)) for a in args)

    def _of_power(self, v: Term, base: Term, exponent: Term) -> Iterator[Term]:
        yield implies(eq(exponent, 0), eq(v, 1))
        yield implies(eq(exponent, 1), eq(v, base))
        yield implies(conjunction(eq(base, 1), le(0, exponent)), eq(v, 1))
        yield implies(conjunction(le(2, base), le(0, exponent)), lt(exponent, v))
        yield implies(conjunction(le(2, base), le(2, exponent)), le(times(2, base), v))
        yield from (
            implies(le(1, exponent), same(divides(p, v), divides(p, base))) for p in self._primes
        )
        sign = choice(divides(2, exponent), 1, -1)
        for m in self._moduli:
            for one, power in ((1, number(1)), (-1, sign)):
                fits = conjunction(le(0, exponent), divides(m, minus(base, one)))
                yield implies(fits, divides(m, minus(v, power)))
        if base.constant is None and (m_ := plus(base, 1)) in self._divisors:
            rest = self._value("%", None, minus(v, sign), m_)
            yield implies(conjunction(le(0, exponent), le(0, base)), eq(rest, 0))

    def _monomial(self, a: Term, b: Term) -> Term:
        factors = (*self._factors.get(a, (a,)), *self._factors.get(b, (b,)))
        if (key := tuple(sorted(factors, key=lambda x: x.serial))) not in self._monomials:
            self._monomials[key] = made = self._unknown(
                make("*", (a, b)), not (a is b or (natural(a) and natural(b)))
            )
            self._factors[made] = key
            self.products.append((made, a, b))
        return self._monomials[key]

    def _expanded(self, a: Term, b: Term) -> Term:
        """Multiplied out, so that equal polynomials are the same term."""
        (left, c), (right, d) = linear(a), linear(b)
        pairs = itertools.product(left.items(), right.items())
        return combination(
            [(c, b), (d, a), *((i * j, self._monomial(x, y)) for (x, i), (y, j) in pairs)], -c * d
        )

    def _product(self, a: Term, b: Term) -> Term:
        if a.constant is not None or b.constant is not None:
            return times(a, b)
        made = self._expanded(a, b)
        if a not in self._multiples[b]:
            for prime, m in ((2, 8), (3, 3)) if a is b and not self._frugal else ():
                if any(math.gcd(m, other) > 2 for other in self._moduli):
                    self._facts.append(disjunction(divides(prime, a), divides(m, minus(made, 1))))
            self._multiples[b][a] = self._multiples[a][b] = made
            for p in self._primes if not self._frugal else ():
                self._facts.append(
                    same(divides(p, made), disjunction(divides(p, a), divides(p, b)))
                )
        return made

    def _add_sums(self) -> None:
        """Where two dividends nearly add up to a third, so do their quotients."""
        divisions = [(x, m, q) for (x, m), q in self._calls["//", None].items()]
        for (x, m, p), (y, n, q) in itertools.combinations(
            divisions[: 0 if self._frugal else None], 2
        ):
            gaps = (minus(z, plus(x, y)) for z, other, _ in divisions if other is m is n)
            if any(None not in gap.bounds for gap in gaps):
                self._product(plus(p, q), m)

    def _like_roots(self) -> dict[Term, Term]:
        """Squares of terms that may be near a square root."""
        factors = dict.fromkeys(x for key in self._monomials for x in key)
        roots, found = self._calls["isqrt", None].values(), list[Term]()
        for x in factors if roots and not self._frugal else ():
            inner = linear(x.args[0])[0] if x.op == "//" else {}
            if root := next((root for root in roots if inner.get(root) == 1), None):
                found.append(minus(times(x.args[1], x), minus(x.args[0], root)))
            elif x not in roots and (x, x) in self._monomials:
                found.append(times(2, x))
        return {x: self._expanded(x, x) for x in found}

    def _between_products(self) -> Iterator[Term]:
        """Two multiples of one term differ by a multiple of it. So, nearly, do two squares."""
        squares = {y: each[y] for y, each in self._multiples.items() if y in each}
        squares |= self._like_roots()
        constants = [0] if self._frugal else [0, *(m for m in self._moduli if m > _NEAR + 1)][:3]
        for y, each in self._multiples.items():
            known = [(number(c), times(c, y)) for c in constants]
            for a, product in each.items():
                for b, other in known:
                    yield _by_gap(minus(a, b), minus(product, other), y, 0, le(0, y))
                known.append((a, product))
        for (x, p), (y, q) in itertools.combinations(squares.items(), 2):
            both = conjunction(le(0, x), le(0, y))
            yield _by_gap(minus(x, y), minus(p, q), times(2, y), 1, both)


def _powers(args: tuple[Term, ...], v: Term, others: tuple[Term, ...], other: Term) -> Term:
    (base, exponent), ratio = args, max(args[0].constant or 2, 2)
    alike = conjunction(eq(base, others[0]), le(2, base), le(0, exponent))
    following = conjunction(alike, eq(plus(exponent, 1), others[1]), eq(base, ratio))
    return conjunction(
        implies(conjunction(alike, lt(exponent, others[1])), le(times(ratio, v), other)),
        implies(following, eq(times(ratio, v), other)),
    )
