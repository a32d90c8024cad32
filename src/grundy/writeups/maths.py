"""Terms, literals and cases as a mathematician writes them."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from grundy.documents.tree import Line, Said, joined, line, listed, say, styled
from grundy.errors import BeyondError
from grundy.logic.arithmetic import from_linear, linear, minus, plus
from grundy.logic.formulas import conjunction, disjunction, negation
from grundy.logic.term import Term
from grundy.reasoning.literals import Case, Literal, case_of, literal_of

_LOOSE, _SUM, _PRODUCT, _ATOM = range(4)
_NAMES = {"low": "low", "high": "top", "twos": "twos", "digits": "len", "bit_count": "ones"}
_BITWISE = {"&": "and", "|": "or"}
_FEW = 4  # Remainders in a run that are listed one by one.
MINUS, TIMES = "\N{MINUS SIGN}", "\N{MULTIPLICATION SIGN}"

Chain = list[Term | str]
"""Terms, with a relation between each two."""


def sign(text: str) -> Line:
    return styled("sign", text)


def name(text: str) -> Line:
    return styled("name", text)


def related(*parts: Said) -> Line:
    """Strings are relations or operators, between the other parts."""
    return line(*(sign(f" {part} ") if isinstance(part, str) else part for part in parts))


def bracketed(*items: Said) -> Line:
    return line(sign("("), joined(items, sign(", ")), sign(")"))


def point(items: Sequence[Said]) -> Line:
    return bracketed(*items) if len(items) != 1 else line(*items)


def modulo(modulus: int) -> Line:
    return line(styled("word", " (mod "), modulus, sign(")"))


class Maths:
    def __init__(
        self, coordinates: Sequence[Term], standing: Mapping[Term, Term] | None = None
    ) -> None:
        self._coordinates, self._standing = tuple(coordinates), standing or {}

    def at(self, variables: Sequence[Term], terms: Sequence[Term]) -> "Maths":
        """It writes these terms in the variables' places, and does not simplify."""
        return Maths(self._coordinates, dict(zip(variables, terms, strict=False)))

    def function(self, op: str) -> Line:
        taken = {x.name for x in self._coordinates}
        word = _NAMES.get(op, op)
        return styled("word", word.capitalize() if word in taken else word)

    def term(self, term: Term, binding: int = _LOOSE) -> Line:
        if term in self._standing:
            return Maths(self._coordinates).term(self._standing[term], binding)
        text, tightness = self._written(term)
        return text if tightness >= binding else bracketed(text)

    def position(self, target: Sequence[Term]) -> Line:
        return point([*map(self.term, target)])

    def _written(self, term: Term) -> tuple[Line, int]:
        args = (
            sorted(term.args, key=self._place)
            if term.op in ("nim_sum", "min", "max")
            else term.args
        )
        match term.op:
            case "var":
                return name(term.name), _ATOM
            case "sum":
                return self._sum(term)
            case "%":
                return line(
                    self.term(args[0], _ATOM), styled("word", " mod "), self.term(args[1], _ATOM)
                ), _LOOSE
            case "//":
                ratio = line(self.term(args[0], _PRODUCT), sign("/"), self.term(args[1], _ATOM))
                return line(sign("⌊"), ratio, sign("⌋")), _ATOM
            case "*" if args[0] is args[1]:
                return line(self.term(args[0], _ATOM), styled("raised", "2")), _PRODUCT
            case "*":
                return joined((self.term(arg, _PRODUCT) for arg in args), sign("·")), _PRODUCT
            case "nim_sum":
                return joined((self.term(arg, _ATOM) for arg in args), sign(" ⊕ ")), _LOOSE
            case "abs":
                return line(sign("|"), self.term(self._upright(args[0])), sign("|")), _ATOM
            case "isqrt":
                return line(sign("⌊√"), self.term(args[0], _ATOM), sign("⌋")), _ATOM
            case "if":
                then, otherwise = (self.term(arm) for arm in args[1:])
                return say("{} if {}, and otherwise {}", then, self.formula(args[0]), otherwise), -1
            case "lookup":
                place = self.term(plus(args[0], 1))
                return say("entry {} of {}", bracketed(place), bracketed(*term.data)), -1
            case "min" | "max" | "gcd" | "&" | "|":
                inner = dict.fromkeys(sorted(_spread(term), key=self._place))
                word = styled("word", _BITWISE.get(term.op, term.op))
                return line(word, bracketed(*map(self.term, inner))), _ATOM
            case "low" | "high" if (
                args[0] in self._standing and self._standing[args[0]].op == term.op
            ):
                return self.term(args[0]), _ATOM
            case op if op in _NAMES:
                return line(self.function(op), bracketed(self.term(args[0]))), _ATOM
        raise BeyondError(f"{term.op} in mathematics")

    def _place(self, term: Term) -> tuple[int, list[str]]:
        places = (i for i, x in enumerate(self._coordinates) if x.name in term.free)
        return min(places, default=len(self._coordinates)), sorted(term.free)

    def _upright(self, term: Term) -> Term:
        """A term or its negative: the one whose first coordinate is added."""
        coefficients = linear(term)[0]
        return term if coefficients[min(coefficients, key=self._place)] > 0 else minus(0, term)

    def _sum(self, term: Term) -> tuple[Line, int]:
        coefficients, constant = linear(term)
        for x in coefficients if constant else ():
            # Constants are gathered, and nothing else is simplified.
            standing, apart = self._standing.get(x, x), x.free.isdisjoint(minus(term, x).free)
            if standing.args and (offset := linear(standing)[1]) and apart:
                inner = Maths(self._coordinates, {**self._standing, x: minus(standing, offset)})
                return inner.term(plus(term, offset), _SUM), _SUM
        order = sorted(coefficients, key=lambda arg: (coefficients[arg] < 0, self._place(arg)))
        parts = []
        for arg in order:
            factor = coefficients[arg]
            text = self.term(arg, _SUM if factor == 1 else _PRODUCT)
            dot = sign("·") if text[0].style in ("word", "number") or len(text[0].text) > 1 else ()
            parts.append((factor, text if abs(factor) == 1 else line(abs(factor), dot, text)))
        if constant or not parts:
            leads = constant > 0 and all(factor < 0 for factor, _ in parts)
            parts.insert(0 if leads else len(parts), (constant, line(abs(constant))))
        (factor, first), *rest = parts
        others = (line(sign(f" {MINUS if c < 0 else '+'} "), text) for c, text in rest)
        tightness = _SUM if rest or factor < 0 else _PRODUCT if coefficients else _ATOM
        return line(sign(MINUS) if factor < 0 else (), first, *others), tightness

    def case(self, case: Iterable[Literal]) -> Line:
        """All of them hold."""
        return listed(self.phrases(case))

    def phrases(self, case: Iterable[Literal]) -> list[Line]:
        literals = [*case]
        phrases: list[Line] = []
        if apart := _all_pairs(literals, lambda x: (~x).value == 0):
            phrases.append(say("{} are all different", self._series(apart)))
            literals = [x for x in literals if (~x).value != 0 or not _pair(x)]
        links = [link for literal in literals for link in self._links(literal)]
        phrases += dict.fromkeys(map(self._chain, _chained(links)))
        parities = [x for x in literals if x.modulus == 2]
        alike = len({x.value for x in parities}) == 1 < len(parities) == len(literals)
        if alike and all(x.term.args[0].op == "var" for x in parities):
            every = "both" if len(parities) == 2 else "all"
            subjects = listed(self.term(x.term.args[0]) for x in parities)
            return [say(f"{{}} are {every} {'odd' if parities[0].value else 'even'}", subjects)]
        return [
            *phrases,
            *(self._other(x, len(literals) > 1) for x in literals if not self._links(x)),
        ]

    def _series(self, terms: Iterable[Term]) -> Line:
        return listed(map(self.term, sorted(terms, key=self._place)))

    def cases(self, cases: Sequence[Case]) -> Line:
        """One of them holds."""
        single = [case[0] for case in cases if len(case) == 1]
        if len(single) == len(cases) and (some := _all_pairs(single, lambda x: x.value == 0)):
            return say("two of {} are equal", self._series(some))
        plain = len(single) == len(cases)
        return joined(
            map(self.case, cases), ", " if plain else "; or ", " or " if plain else "; or "
        )

    def formula(self, formula: Term) -> Line:
        if formula.op == "not" and formula.args[0].op in ("and", "or"):
            dual = disjunction if formula.args[0].op == "and" else conjunction
            return self.formula(dual(*map(negation, formula.args[0].args)))
        if not formula.free:
            return line("always" if formula.op == "and" else "never")
        if (case := case_of(formula)) is not None:
            return self.case(case)
        if formula.op == "or" and None not in (cases := [*map(case_of, formula.args)]):
            return self.cases([*filter(None, cases)])
        if formula.op not in ("and", "or"):
            raise BeyondError(f"{formula.op} in mathematics")
        parts = (
            self.formula(p) if literal_of(p) else say("({})", self.formula(p)) for p in formula.args
        )
        return listed(parts, formula.op)

    def _sides(self, literal: Literal, bound: float) -> tuple[Term, Term]:
        """The literal's term less the bound is the first side less the second."""
        coefficients, constant = linear(literal.term)[0], int(bound)
        left = from_linear({arg: c for arg, c in coefficients.items() if c > 0})
        right = from_linear({arg: -c for arg, c in coefficients.items() if c < 0})
        if constant < 0 and right.constant is None:
            return plus(left, -constant), right
        return left, plus(right, constant)

    def _links(self, literal: Literal) -> list[Chain]:
        """As equations and inequalities, if it has that form."""
        long_run = len(literal.spans) == 1 and len(literal.members or ()) > _FEW < len(
            (~literal).members or ()
        )
        if _is_test(literal) or (literal.modulus and not long_run):
            return []
        for relation, value in (("=", literal.value), ("≠", (~literal).value)):
            if value is not None:
                left, right = self._sides(literal, value)
                flipped = (linear(left)[1] != 0, self._place(left)) > (
                    linear(right)[1] != 0,
                    self._place(right),
                )
                flipped = flipped and right.constant is None
                return [[right, relation, left] if flipped else [left, relation, right]]
        if len(literal.spans) != 1:
            return []
        (low, high), links = literal.spans[0], list[Chain]()
        paired = min(linear(literal.term)[0].values()) < 0
        least, most = literal.term.bounds
        if low > (-math.inf if least is None else least):
            strict = paired and low >= 1
            above, below = self._sides(literal, low - strict)
            links.append([below, "<" if strict else "≤", above])
        if high < (math.inf if most is None else most):
            strict = paired and high <= -1
            below, above = self._sides(literal, high + strict)
            links.append([below, "<" if strict else "≤", above])
        return links

    def _chain(self, chain: Chain) -> Line:
        first = chain[0]
        if len(chain) == 3 and isinstance(first, Term) and first.constant is not None:
            chain = [chain[2], {"<": ">", "≤": "≥"}.get(str(chain[1]), chain[1]), first]
        return related(*(self.term(part) if isinstance(part, Term) else part for part in chain))

    def _other(self, literal: Literal, among_others: bool) -> Line:
        inside, outside = literal.members, (~literal).members
        if _is_test(literal):
            test = literal.term.args[0]
            multiple = say("{} times ", test.data[0]) if test.data[0] > 1 else ()
            verb = "is" if 1 in literal else "is not"
            return say(
                f"{{}} {verb} {{}}a power of {{}}", self.term(test.args[0]), multiple, test.data[1]
            )
        if (modulus := literal.modulus) and inside and outside:
            inner = self._upright(literal.term.args[0])
            way = 1 if inner is literal.term.args[0] else -1
            if modulus == 2:
                return say(f"{{}} is {'odd' if 1 in literal else 'even'}", self.term(inner))
            negated = len(outside) == 1 < len(inside) - 2 or len(outside) + 3 < len(inside)
            rests = sorted(way * x % modulus for x in (outside if negated else inside))
            relation = "≢" if negated else "≡"
            return line(related(self.term(inner), relation, listed(rests, "or")), modulo(modulus))
        term = self.term(literal.term)
        if inside and len(inside) <= 3 * len(literal.spans):
            return say("{} is {}", term, listed(inside, "or"))
        if outside and len(outside) <= 3 * len(literal.spans):
            return say("{} is not {}", term, listed(outside, "or"))
        if len(literal.spans) < 2:
            return say("{} is anything" if literal.spans else "{} has no value", term)
        ways = [self.case([Literal.of(literal.term, [span])]) for span in literal.spans]
        return say("({})" if among_others else "{}", listed(ways, "or"))


def pieces(term: Term) -> list[tuple[Term, Term]]:
    """A term as values, each with the test that picks it if no earlier one holds."""
    if term.op == "if":
        inner = [(conjunction(term.args[0], test), x) for test, x in pieces(term.args[1])]
        return [*inner, *pieces(term.args[2])]
    return [(conjunction(), term)]


def _is_test(literal: Literal) -> bool:
    return literal.term.op == "if" and literal.term.args[0].op == "scaled"


def _spread(term: Term) -> Iterator[Term]:
    for arg in term.args:
        yield from _spread(arg) if arg.op == term.op else [arg]


def _pair(literal: Literal) -> frozenset[Term]:
    """The two variables of which its term is the difference."""
    coefficients = linear(literal.term)[0]
    plain = sorted(coefficients.values()) == [-1, 1] and all(x.op == "var" for x in coefficients)
    return frozenset(coefficients if plain else ())


def _all_pairs(literals: Sequence[Literal], test: Callable[[Literal], bool]) -> set[Term]:
    """Three or more variables, if the literals that pass the test are about each two of them."""
    pairs = {pair for x in literals if test(x) and (pair := _pair(x))}
    terms = {term for pair in pairs for term in pair}
    return terms if len(terms) > 2 and len(pairs) == math.comb(len(terms), 2) else set()


def _chained(links: list[Chain]) -> list[Chain]:
    """Relations that share a term, written in one row."""
    for first, second in itertools.permutations(links, 2):
        equations = {*first[1::2], *second[1::2]} == {"="}
        if not equations and not {*first[1::2], *second[1::2]} <= {"<", "≤"}:
            continue
        for a, b in [(first, second), *([(first[::-1], second)] if equations else [])]:
            shared = a[-1]
            if shared is b[0] and isinstance(shared, Term) and shared.constant is None:
                whole = [*a, *b[1:]]
                if equations and first[0] is second[0]:
                    whole = [*first, *second[1:]]
                return _chained([whole if x is first else x for x in links if x is not second])
    return links
