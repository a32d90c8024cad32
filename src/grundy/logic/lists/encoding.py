"""A formula with folds as SMT-LIB with no quantifier, in which each fold is an unknown.

All that is said of those unknowns is true of every list. So if the text has no model, the formula
has none. A few places are *named*: those that the formula singles out. A sum or an XOR is what the
named places give, and an unknown for the *rest*. What holds at every place is said at each named
place, and at each *witness*: an unknown place that some fact says must exist.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from grundy.errors import BeyondError
from grundy.logic.arithmetic import at_least, combination, linear, minus, number, plus, remainder
from grundy.logic.formulas import (
    FALSE,
    TRUE,
    choice,
    conjunction,
    disjunction,
    eq,
    le,
    lt,
    negation,
    substitute,
)
from grundy.logic.lists import xor
from grundy.logic.lists.folds import (
    ITEMS,
    LENGTH,
    PLACE,
    at,
    conjuncts,
    fold,
    is_place,
    item,
    solved,
)
from grundy.logic.lists.xor import implies
from grundy.logic.smtlib import FORMULAS, SmtWriter, numeral
from grundy.logic.term import PLACE_NAME, Term, make, subterms, variable

_SHORT, _LONGEST = 400, 100_000


class Encoding(SmtWriter):
    """`definitions` and `facts` grow as terms are written, and their reader takes what is new."""

    def __init__(self, letters: int | None, parities: bool) -> None:
        super().__init__(TRUE)
        self.definitions = ["(declare-fun xor. (Int Int) Int)"]
        self.facts: list[str] = []
        self.triples: list[xor.Triple] = []
        self.unknowns: dict[Term, str] = {}
        self._letters, self._arrays = letters, dict[str, str]()
        self._parities, self._opaque = parities, dict[object, str]()
        self._texts[PLACE] = "j"

    def text(self, term: Term) -> str:
        if term not in self._texts:
            self._texts[term] = self._named(term) if term.args else self._leaf(term)
        return self._texts[term]

    def _leaf(self, term: Term) -> str:
        return self._unknown(term) if term.op == "var" else self._written(term)

    def _unknown(self, term: Term) -> str:
        self.unknowns[term] = name = f"u{len(self.unknowns)}"
        self.definitions.append(f"(declare-const {name} Int)")
        return name

    def value(self, term: Term) -> str:
        """The name under which a model gives the value of a term."""
        text = self.text(term)
        if term not in self.unknowns:
            self.facts.append(f"(= {self._unknown(term)} {text})")
        return self.unknowns[term]

    def _item(self, array: str, place: str) -> str:
        if array not in self._arrays:
            self._arrays[array] = f"a{len(self._arrays)}"
            self.definitions.append(f"(declare-fun {self._arrays[array]} (Int) Int)")
        return f"({self._arrays[array]} {place})"

    def in_range(self, *terms: Term) -> str:
        """That these items are natural numbers, or letters."""
        bounds = [
            f"(<= 0 {self.text(t)} "
            f"{self._letters - 1 if self._letters and t.data[0] == ITEMS else ''})"
            for t in terms
        ]
        return f"(and true {' '.join(bounds)})"

    def _odd(self, term: Term) -> str:
        """Z3 is far quicker with parities as truth values than as remainders."""
        match term.op:
            case "sum":
                odd = [self._odd(x) for c, x in zip(term.data[0], term.args, strict=True) if c % 2]
                return f"(xor false {'true' if term.data[1] % 2 else 'false'} {' '.join(odd)})"
            case "if":
                return "(ite {} {} {})".format(
                    self.text(term.args[0]), *map(self._odd, term.args[1:])
                )
            case "min" | "max":
                return self._odd(
                    choice(le(*term.args), *term.args[:: 1 if term.op == "min" else -1])
                )
            case "%" if (term.args[1].constant or 1) % 2 == 0:
                return self._odd(term.args[0])
            case "^":
                return "(xor {} {})".format(*map(self._odd, term.args))
        return f"(= (mod {self.text(term)} 2) 1)"

    def _linear(self, term: Term) -> str:
        """A product, a root or the like is an unknown function, of which only bounds are said."""
        try:
            return self._written(term)
        except BeyondError:
            if term.op in FORMULAS:
                raise
        args = [*map(self.text, term.args)]
        if (key := (term.op, term.data, len(args))) not in self._opaque:
            self._opaque[key] = name = f"f{len(self._opaque)}"
            self.definitions.append(f"(declare-fun {name} ({'Int ' * len(args)}) Int)")
        text, low = f"({self._opaque[key]} {' '.join(args)})", term.bounds[0]
        if term.op == "%":
            return f"(let ((v {text}) (m {args[1]})) (ite (or (<= m 0) (< (- 1) v m)) v 0))"
        return text if low is None else f"(+ {numeral(low)} (abs {text}))"

    def _named(self, term: Term) -> str:
        if term.op == "fold":
            return self._unknown(term)
        if term.op == "item":
            text = self._item(term.data[0], self.text(term.args[0]))
        elif term.op == "^":
            text = "(xor. {} {})".format(*map(self.text, term.args))
        elif term.op == "%" and term.args[1].constant == 2:
            text = f"(ite {self._odd(term.args[0])} 1 0)"
        else:
            text = self._linear(term)
        if self._parities and term.op == "==" and PLACE_NAME not in term.free:
            self.facts.append(f"(not (and {text} {self._odd(term.args[0])}))")
        if PLACE_NAME in term.free:
            if len(text) > _LONGEST:
                raise BeyondError("terms that are too long when written out")
            return text
        if term.op not in ("item", "^"):
            if len(text) <= _SHORT:
                return text
            # Not `define-fun`, which Z3 would copy into every model.
            name, sort = f"d{len(self.definitions)}", "Bool" if term.op in FORMULAS else "Int"
            self.definitions.append(f"(declare-const {name} {sort}) (assert (= {name} {text}))")
            return name
        self._texts[term] = name = self._unknown(term)
        self.facts.append(f"(= {name} {text})")
        if term.op == "item":
            self.facts.append(self.in_range(term))
        else:
            a, b = map(self.value, term.args)
            self.triples.append((a, b, name))
            natural = f"(and (>= {a} 0) (>= {b} 0))"
            known = self.text(xor.facts(term.args[0], term.args[1], term))
            self.facts += [f"(= {name} (xor. {b} {a}))", f"(=> {natural} {known})"]
            self.facts += [f"(>= {name} 0)"] * at_least(term, 0)
        return name

    def at(self, term: Term, place: Term) -> str:
        """As `text(at(term, place))`, but Z3 does the substituting."""
        return f"(let ((j {self.text(place)})) {self.text(term)})"

    def say(self, formula: Term) -> None:
        self.facts.append(self.text(formula))


def _share(term: Term) -> Term:
    """What one place gives to a sum or an XOR."""
    return choice(term.args[0], term.args[1], 0)


def _with_place(term: Term) -> Iterator[Term]:
    if PLACE_NAME in term.free:
        yield term
        for arg in term.args:
            yield from _with_place(arg)


def _gathered(formula: Term) -> Term:
    """Sums over the list that are only ever added to each other become one."""
    uses: dict[Term, set[tuple[Term, int]]] = defaultdict(set)
    for term in subterms(formula):
        factors = term.data[0] if term.op == "sum" else itertools.count()
        for factor, arg in zip(factors, term.args, strict=False):
            if arg.op == "fold" and arg.data == "sum":
                uses[arg].add((term, factor))
    groups = defaultdict(list)
    for term, places in uses.items():
        groups[frozenset(places)].append(term)
    joined: dict[Term, Term] = {}
    for first, *others in groups.values():
        if others:
            joined |= dict.fromkeys(others, number(0))
            joined[first] = fold("sum", TRUE, plus(*map(_share, (first, *others))))
    return substitute(formula, joined) if joined else formula


def _named_places(roots: Sequence[Term]) -> Iterator[Term]:
    for term in subterms(*roots):
        if term.op == "item" and PLACE_NAME not in term.free:
            yield term.args[0]
        if term.op != "fold" or term.data not in ("sum", "^"):
            continue
        for atom in _with_place(_share(term)):
            if atom.op in ("==", ">=") and (edge := solved(atom.args[0])):
                # Of a bound, the first place that it leaves out.
                outside = minus(edge, linear(atom.args[0])[0][PLACE])
                yield edge if atom.op == "==" else outside


def _first_offset(term: Term) -> int:
    """How far before its place a fold looks."""
    items = (t for t in subterms(term) if t.op == "item" and PLACE_NAME in t.free)
    return min([0, *(minus(t.args[0], PLACE).constant or 0 for t in items)])


class Theory:
    """The facts about a formula's folds that are said at once, and the means to say more."""

    def __init__(self, formula: Term, letters: int | None) -> None:
        parities = any(t.op == "%" and t.args[1].constant == 2 for t in subterms(formula))
        self.smt, self._names = Encoding(letters, parities), itertools.count()
        formula = _gathered(formula)
        self.roots = [formula, le(0, LENGTH), *_nth_facts(formula)]
        self.folds = [term for term in subterms(*self.roots) if term.op == "fold"]
        self.named = [*dict.fromkeys(_named_places(self.roots))]
        self.named = [place for place in self.named if place not in (number(-1), LENGTH)]
        self.in_rest = conjunction(is_place(PLACE), *(negation(eq(PLACE, x)) for x in self.named))
        self.places = [*dict.fromkeys([*self.named, number(0), minus(LENGTH, 1)])]
        self.rests: dict[str, dict[Term, Term]] = {"sum": {}, "^": {}}
        """From a place's share to the unknown for the rest."""
        self._always: list[Term] = []
        self.always = TRUE
        self._said = 0
        self._items = [t for t in subterms(*self.folds) if t.op == "item" and PLACE_NAME in t.free]
        starts = {_first_offset(term) for term in self.folds}
        self._shifts = sorted({a - b for a in starts for b in starts if a > b})
        """Two folds may look at the same items from places that differ by so much."""
        shifted = (plus(place, shift) for place in self.named for shift in self._shifts)
        self.places = [*dict.fromkeys([*self.places, *shifted])]

    def unknown(self) -> Term:
        return variable(f"unknown.{next(self._names)}")

    def witness(self, test: Term) -> tuple[str, Term]:
        """That a new place passes the test, and that place."""
        place = self.unknown()
        self.places += [*(plus(place, shift) for shift in self._shifts), place]
        if any(term.op == "^" for term in _with_place(test)):
            return self.smt.text(at(test, place)), place  # So that each XOR gets its facts.
        return self.smt.at(test, place), place

    def unless(self, holds: Term, test: Term) -> None:
        """Either the formula holds, or some place passes the test."""
        other = "false" if test is FALSE else self.witness(test)[0]
        self.smt.facts.append(f"(or {self.smt.text(holds)} {other})")

    def build(self, possible: Callable[[Term], bool]) -> None:
        """`possible` is False only of a test that no place passes."""
        count = self.unknown()
        self.rests["sum"][number(1)] = count
        self.smt.say(eq(LENGTH, plus(count, *self._named_shares(number(1)))))
        for term in self.folds:
            if term.data in self.rests:
                self._total(term, possible)
            elif term.data in ("min", "max"):
                self._extreme(term)
        self._mex()
        for share, rest in self.rests["sum"].items():
            if at_least(share, 0):
                self.smt.say(le(0, rest))
                self._always.append(implies(self.in_rest, le(share, rest)))
        self._xor_of_rest(count)
        self._neighbours()
        self.always = implies(is_place(PLACE), conjunction(*self._always))
        for root in self.roots:
            self.smt.say(root)

    def instantiate(self) -> list[Term]:
        """Say what always holds at the places that are new, and give those."""
        new, self._said = self.places[self._said :], len(self.places)
        self.smt.facts += [self.at_any(self.always, place) for place in new]
        return new

    def at_any(self, formula: Term, place: Term) -> str:
        """The formula there, and that the items which folds look at from there are in range."""
        text = f"(and {self.smt.text(formula)} {self.smt.in_range(*self._items)})"
        return f"(let ((j {self.smt.text(place)})) {text})"

    def _named_shares(self, share: Term) -> Iterator[Term]:
        for index, place in enumerate(self.named):
            first = (negation(eq(place, other)) for other in self.named[:index])
            yield choice(conjunction(is_place(place), *first), at(share, place), 0)

    def _total(self, term: Term, possible: Callable[[Term], bool]) -> None:
        share, rests = _share(term), self.rests[term.data]
        differing = (conjunction(self.in_rest, negation(eq(share, other))) for other in rests)
        same = (
            rest for rest, test in zip(rests.values(), differing, strict=True) if not possible(test)
        )
        total = next(same, None) or rests.setdefault(share, self.unknown())
        for part in self._named_shares(share):
            if part.constant != 0:
                total = plus(total, part) if term.data == "sum" else xor.xor(total, part)
        self.smt.say(make("==", (minus(term, total),)))
        self.smt.facts += [f"(>= {self.smt.text(term)} 0)"] * at_least(term, 0)
        if term.data == "^":
            test, body = term.args
            negative = "false"
            if not at_least(body, 0):
                negative, _ = self.witness(conjunction(is_place(PLACE), test, lt(body, 0)))
            top, _ = self.witness(conjunction(is_place(PLACE), test, lt(xor.xor(body, term), body)))
            self.smt.facts.append(f"(or {negative} {self.smt.text(eq(term, 0))} {top})")

    def _extreme(self, term: Term) -> None:
        (test, body), met = term.args, le(1, self.unknown())
        self.unless(
            conjunction(negation(met), eq(term, 0)),
            conjunction(met, is_place(PLACE), test, eq(body, term)),
        )
        bound = le(body, term) if term.data == "max" else le(term, body)
        self._always.append(implies(test, conjunction(met, bound)))
        for part in conjuncts(test):  # A range that is not empty has its first place.
            rising = part.op == ">=" and linear(part.args[0])[0].get(PLACE) == 1
            if rising and (first := solved(part.args[0])) and first not in self.places:
                self.places.append(first)

    def _mex(self) -> None:
        """Each number below a mex is a body. That is said of those that are likely to matter."""
        found = [term for term in self.folds if term.data == "mex"]
        for term in found:
            test, body = term.args
            self.smt.say(le(1, term))
            self._always.append(implies(test, negation(eq(body, term))))
            tries = [number(1), number(2), minus(term, 1)]
            for other in found:
                # Where the other list is this one less a constant, its mex is missing from both.
                shifted = plus(other, minus(body, other.args[1]))
                tries += [shifted] * (PLACE_NAME not in shifted.free)
            for value in dict.fromkeys(tries):
                below = conjunction(le(1, value), lt(value, term))
                self.unless(negation(below), conjunction(is_place(PLACE), test, eq(body, value)))

    def _xor_of_rest(self, count: Term) -> None:
        rests = self.rests["^"]
        for share, rest in rests.items():
            self.unless(le(0, rest), conjunction(self.in_rest, lt(share, 0)))
            self.unless(
                le(rest, 1), conjunction(self.in_rest, disjunction(lt(share, 0), lt(1, share)))
            )
            self.unless(eq(rest, 0), conjunction(self.in_rest, negation(eq(share, 0))))
            self.unless(eq(count, 0), self.in_rest)
            one = at(share, self.places[-1])
            alike = eq(rest, choice(xor.parity(count, number(0), number(0)), 0, one))
            self.unless(alike, conjunction(self.in_rest, negation(eq(share, one))))
        for (a, x), (b, y) in itertools.combinations(rests.items(), 2):
            self.unless(eq(x, y), conjunction(self.in_rest, negation(eq(a, b))))

    def _neighbours(self) -> None:
        """A term that never falls along the list lies between its first and last values."""
        if all(term.args[0] is PLACE for term in self._items):
            return
        following = plus(PLACE, 1)
        remainders = (t for t in subterms(*self.folds) if t.op == "%" and PLACE_NAME in t.free)
        moduli = dict.fromkeys(term.args[1] for term in remainders)
        terms = [remainder(x, m) for m in moduli for x in (item(PLACE), plus(item(PLACE), PLACE))]
        for term in [item(PLACE), minus(0, item(PLACE)), *terms, *(minus(0, x) for x in terms)]:
            rises, last = le(1, self.unknown()), minus(LENGTH, 1)
            self._always.append(
                implies(rises, conjunction(le(at(term, 0), term), le(term, at(term, last))))
            )
            falls = lt(at(term, following), term)
            self.unless(rises, conjunction(is_place(PLACE), is_place(following), falls))
            self.places.append(plus(self.places[-1], 1))

    def combined(self, factors: Iterable[int]) -> tuple[Term, Term]:
        """Of the shares of the sums, and then of the XORs; and the same of their rests."""
        pairs = [*self.rests["sum"].items(), *self.rests["^"].items()]
        chosen = [(c, pair) for c, pair in zip(factors, pairs, strict=False) if c]
        share, rest = (combination((c, pair[side]) for c, pair in chosen) for side in (0, 1))
        return share, rest


def _nth_facts(formula: Term) -> Iterator[Term]:
    for term in subterms(formula):
        if term.op == "fold" and term.data == "nth":
            test, count = term.args
            exists = conjunction(le(0, count), lt(count, fold("sum", test, 1)))
            before = fold("sum", conjunction(test, lt(PLACE, term)), 1)
            yield implies(exists, conjunction(is_place(term), at(test, term), eq(before, count)))
            yield disjunction(exists, eq(term, 0))
