"""From a formula to the automaton of its models."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import reduce

from grundy.logic.arithmetic import from_linear, linear, minus, number, operation, plus, times
from grundy.logic.automata import lowering, relations
from grundy.logic.automata.algebra import Algebra, TooLargeError
from grundy.logic.automata.automaton import Automaton
from grundy.logic.automata.lowering import COUNTS
from grundy.logic.automata.numeration import Numeration
from grundy.logic.formulas import (
    FALSE,
    conjunction,
    disjunction,
    either,
    eq,
    le,
    lt,
    property_of,
    substitute,
)
from grundy.logic.term import MEANINGS, Model, Predicate, Term, value, variable
from grundy.runtime.budget import Budget

_LARGE = 64
"""From here on, a constant costs fewer states on a track of its own."""
_MOST_COUNTED = 4096  # A counter needs a state for each value.


def _name_for(term: Term, *around: Term) -> Term:
    """A variable for a term's value. It is the same each time, so that automata are found again."""
    name = f"={term.serial}"
    while any(name in other.free for other in around):
        name += "'"
    return variable(name)


def _by_arguments(names: Collection[str], formula: Term) -> tuple[Term, dict[Term, Term]]:
    """With these variables standing for the arguments of a predicate, which saves tracks.

    It also gives what each stood for before, the last change first.
    """
    parts = formula.args if formula.op == "and" and len(names) > 1 else ()
    calls = [part for part in parts if part.op == "holds" and not part.free.isdisjoint(names)]
    args, changes = [*calls[0].args] if len(calls) == 1 else [], dict[Term, Term]()
    for index in range(len(args)):
        coefficients, constant = linear(args[index])
        inner = [x for x in coefficients if not x.free.isdisjoint(names)]
        if len(inner) != 1 or (x := inner[0]).op != "var" or x.data[1] or x in args:
            continue
        if abs(sign := coefficients.pop(x)) == 1:
            old = times(sign, minus(x, from_linear(coefficients, constant)))
            formula = conjunction(le(0, old), substitute(formula, {x: old}))
            args, changes = [substitute(arg, {x: old}) for arg in args], {x: old} | changes
    return formula, changes


class Automata:
    """Decides formulas whose variables are never negative."""

    def __init__(self, numeration: Numeration, budget: Budget) -> None:
        self.name = f"automata in {numeration}"
        self._numeration, self._budget = numeration, budget
        self._algebra = Algebra(numeration, budget.spend)
        self._made: dict[Term, Automaton] = {}

    def automaton(self, formula: Term, steps: float, more: Iterable[str] = ()) -> Automaton:
        """With `more` tracks, which may hold any number, and each in one spelling only.

        Raises `TimeoutError` if it takes more than these steps. What was made by then is kept.
        """
        with self._budget.allowance(steps):
            made = self._of(formula)
            if tracks := {*more} - {*made.tracks}:
                return self._algebra.tidy(made.on(tuple(sorted(tracks.union(made.tracks)))))
            return made
        raise TimeoutError

    def find(self, formula: Term, steps: float) -> Model | None:
        with self._budget.allowance(steps):
            for part in formula.args if formula.op == "or" else (formula,):
                calls = (call for call in part.args if call.op == "holds")
                plain = {x.name for call in calls for x in call.args if x.op == "var"}
                changed, changes = _by_arguments(part.free - plain, part)
                if (found := self._of(changed).example()) is not None:
                    model = dict.fromkeys(formula.free, 0) | dict(found)
                    for x, old in changes.items():
                        model[x.name] = value(old, model)
                    return model
            return None
        raise TimeoutError

    def _of(self, formula: Term) -> Automaton:
        if formula not in self._made:
            self._made[formula] = self._build(formula)
        return self._made[formula]

    def _build(self, formula: Term) -> Automaton:
        algebra, args = self._algebra, formula.args
        match formula.op:
            case "and" | "or" if not args:
                return algebra.explore((), 0, lambda *_: 0, lambda _: formula is not FALSE)
            case "and" | "or":
                return self._joined(formula.op, args)
            case "not":
                return algebra.complement(self._of(args[0]))
            case "exists":
                return self._hidden(formula.data, _by_arguments(formula.data, args[0])[0])
            case "holds":
                names = [parameter.name for parameter in formula.data.parameters]
                meaning = formula.data.meaning
                inner = self._of(meaning) if isinstance(meaning, Term) else algebra.tidy(meaning)
                return self._applied(inner, [args[names.index(name)] for name in inner.tracks])
            case "power" | "fibonacci":
                return self._applied(relations.single_one(algebra), args)
            case "member":
                return self._member(args[0], formula.data)
        return self._comparison(formula)

    def _joined(self, op: str, parts: Sequence[Term]) -> Automaton:
        # Parts on the same few tracks first: they often come to far less than their product.
        groups: dict[frozenset[str], list[Automaton]] = {}
        for part in sorted(parts, key=lambda part: len(part.free)):
            groups.setdefault(part.free, []).append(self._of(part))

        def join(automata: list[Automaton]) -> Automaton:
            return reduce(lambda a, b: self._algebra.combine(op, a, b), automata)

        return join([join(group) for group in groups.values()])

    def _hidden(self, names: Sequence[str], formula: Term) -> Automaton:
        """Hide each variable as soon as all the parts that have it are joined."""
        parts = formula.args if formula.op == "and" else (formula,)
        made: list[Automaton] = []
        for name in reversed(names):
            with_name = [part for part in parts if name in part.free]
            parts = tuple(part for part in parts if name not in part.free)
            having = [self._of(conjunction(*with_name)), *(a for a in made if name in a.tracks)]
            made = [a for a in made if name not in a.tracks]
            both = reduce(lambda a, b: self._algebra.combine("and", a, b), having)
            made.append(self._algebra.project(both, name))
        made.append(self._of(conjunction(*parts)))
        return reduce(lambda a, b: self._algebra.combine("and", a, b), made)

    def _applied(self, automaton: Automaton, args: Sequence[Term]) -> Automaton:
        """An automaton on the values of terms. It rejects where one is negative."""
        names = [(arg if arg.op == "var" else _name_for(arg, *args)).name for arg in args]
        result = automaton.on(tuple(sorted(set(names))), names)
        result = self._algebra.combine("and", result, self._of(conjunction()))
        for name, arg in dict(zip(names, args, strict=True)).items():
            if arg.op != "var":
                both = self._algebra.combine("and", result, self._of(eq(variable(name), arg)))
                result = self._algebra.project(both, name)
        return result

    def _member(self, term: Term, members: frozenset[int]) -> Automaton:
        if term.op == "%" and term.args[1].constant:
            return self._residues(term, members.__contains__)
        least = min(*members, 0)
        shifted = relations.finite_set(self._algebra, (member - least for member in members))
        return self._applied(shifted, [minus(term, least)])

    def _comparison(self, formula: Term) -> Automaton:
        op, (coefficients, constant) = formula.op, linear(formula.args[0])
        hard = [term for term in coefficients if term.op != "var"]
        if not hard:
            return self._linear(op, coefficients, constant)
        # A count can be read only once the choices around it are split.
        counted = any(term.op in COUNTS for term in hard)
        term = next((term for term in hard if counted and term.op == "if"), hard[-1])
        factor = coefficients[term]

        def passes(x: int) -> bool:
            return bool(MEANINGS[op](factor * x + constant))

        if len(coefficients) == 1 and term.op == "%" and term.args[1].constant:
            return self._residues(term, passes)
        if special := lowering.without_counts(op, coefficients, constant) or self._square(formula):
            return self._of(special)
        others = from_linear({**coefficients, term: 0}, constant)

        def with_value(new: Term) -> Term:
            return (le if op == ">=" else eq)(0, plus(others, times(factor, new)))

        if term.op in COUNTS and None not in others.bounds:
            # Past this count, the rest of the sum no longer matters.
            top = 1 + max(abs(end or 0) for end in others.bounds)
            if top < _MOST_COUNTED:
                cases = self._counts(term, lambda count: min(count + 1, top), top + 1)
                return self._of(disjunction(*(conjunction(c, with_value(v)) for v, c in cases)))
        return self._without(term, formula, with_value)

    def _without(self, term: Term, around: Term, with_value: Callable[[Term], Term]) -> Automaton:
        """Of `with_value(term)`, with the term split into cases, lowered or given a name."""
        if term.op == "if":
            return self._of(either(term.args[0], *map(with_value, term.args[1:])))
        result = _name_for(term, around)
        if (definition := self._definition(term, result)) is None:
            return self._of(with_value(lowering.lowered(term, self._numeration)))
        return self._hidden([result.name], conjunction(definition, with_value(result)))

    def _linear(self, op: str, coefficients: dict[Term, int], constant: int) -> Automaton:
        named = {term.name: c for term, c in coefficients.items()}
        if abs(constant) < _LARGE:
            return relations.comparison(self._algebra, op, named, constant)
        general = relations.comparison(
            self._algebra, op, named | {"!": constant // abs(constant)}, 0
        )
        fixed = relations.finite_set(self._algebra, [abs(constant)]).on(("!",), ["!"])
        return self._algebra.project(self._algebra.combine("and", general, fixed), "!")

    def _test(self, automaton: Automaton, *args: Term) -> Term:
        return Predicate("relation", tuple(map(variable, automaton.tracks)), automaton)(*args)

    def _definition(self, term: Term, result: Term) -> Term | None:
        """The formula that says that a variable is the term, for the terms that have one."""
        if term.op == "natural //":
            rest = minus(term.args[0], times(result, term.args[1]))
            return conjunction(le(0, rest), lt(rest, term.args[1]))
        if term.op.startswith("natural"):
            graph = relations.graph(self._algebra, term.op.removeprefix("natural "))
            return self._test(graph, *term.args, result)
        if term.op == "%" and (modulus := term.args[1]).constant:
            if digit := lowering.digit_at(term, self._numeration):
                return eq(result, digit)
            divides = eq(operation("%", minus(term.args[0], result), modulus), 0)
            return conjunction(lt(result, modulus), divides)
        return None

    def _counts(
        self, term: Term, step: Callable[[int], int], stop: int
    ) -> Iterator[tuple[Term, Term]]:
        """Each value of a counter of a term's digits or ones, and the formula for it."""
        for count in range(stop):
            automaton = relations.counted(self._algebra, term.op, step, count)
            yield number(count), self._test(automaton, operation("abs", term.args[0]))

    def _residues(self, term: Term, accept: Callable[[int], bool]) -> Automaton:
        """The remainder of a sum modulo a constant is one that is accepted."""
        (coefficients, constant), modulus = linear(term.args[0]), term.args[1].constant or 1
        hard = next((inner for inner in coefficients if inner.op != "var"), None)
        if hard is None:
            named = {inner.name: c for inner, c in coefficients.items()}
            return relations.residues(
                self._algebra, named, modulus, lambda r: accept((r + constant) % modulus)
            )
        if modulus > _MOST_COUNTED:
            raise TooLargeError
        members = frozenset(filter(accept, range(modulus)))
        if digit := lowering.digit_at(term, self._numeration):
            return self._of(property_of("member", digit, members))
        others = from_linear({**coefficients, hard: 0}, constant)

        def with_value(new: Term) -> Term:
            whole = operation("%", plus(others, times(coefficients[hard], new)), modulus)
            return property_of("member", whole, members)

        if hard.op in COUNTS:
            cases = self._counts(hard, lambda count: (count + 1) % modulus, modulus)
            return self._of(disjunction(*(conjunction(c, with_value(v)) for v, c in cases)))
        return self._without(hard, term, with_value)

    def _square(self, formula: Term) -> Term | None:
        """Gessel: 5x^2 + 4 is a square just at 0, 1, 3, 8, ..., and 5x^2 - 4 at 1, 2, 5, 13, ..."""
        for square in linear(formula.args[0])[0]:
            root = square.args[0] if square.op == "*" else square
            if root.op != "isqrt" or formula is not eq(times(root, root), root.args[0]):
                continue
            constant = linear(root.args[0])[1]
            found = lowering.surd(minus(root.args[0], constant))
            if found and found.a == found.divisor == 1 and abs(constant) == 4:
                x, odd = times(found.offset, found.x), constant < 0
                pattern = self._test(relations.single_one(self._algebra, int(odd)), x)
                return disjunction(eq(x, int(odd)), pattern)
        return None
