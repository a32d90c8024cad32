"""Linear formulas as SMT-LIB. Z3 is given this very text, so what is exported was checked."""

from collections import Counter
from collections.abc import Iterable, Sequence

from grundy.errors import BeyondError
from grundy.logic.formulas import by_cases, lookup_by_cases
from grundy.logic.term import Predicate, Term, subterms
from grundy.words import digits, runs

Products = Sequence[tuple[Term, Term, Term]]
"""In each, the first term is the product of the others."""
FORMULAS = frozenset({">=", "==", "not", "and", "or", "member", "exists", "holds"})
_MOST_CASES = 33
_SHORT = 60
_NOUNS = {
    "*": "a product of two unknowns",
    "//": "division by an unknown",
    "%": "a remainder modulo an unknown",
    "**": "a power with an unknown in it",
    "gcd": "a greatest common divisor",
    "isqrt": "a square root",
    "holds": "an automaton",
    "shift": "Fibonacci numbers",
    "fibonacci": "Fibonacci numbers",
}


def describe(term: Term) -> str:
    """What a term is, for a message that says that it cannot be read."""
    if term.op == "*" and any(arg.op in ("above", "**") for arg in term.args):
        return "a shift of one unknown by another"
    return _NOUNS.get(term.op, "bits or powers")


def symbol(name: str) -> str:
    # The sign keeps a coordinate called `mod` or `let` apart from the language's own.
    return f"${name}" if name.isascii() else f"|${name}|"


def numeral(value: int) -> str:
    return digits(value) if value >= 0 else f"(- {digits(-value)})"


def _call(function: str, args: Iterable[str]) -> str:
    return f"({function} {text})" if (text := " ".join(args)) else function


def _sorted_names(names: Iterable[str]) -> str:
    return "(" + " ".join(f"({symbol(name)} Int)" for name in names) + ")"


def script(formula: Term, products: Products = ()) -> str:
    """The commands that declare a formula's variables and assert it."""
    writer = SmtWriter(formula)
    exact = ["(= {} (* {} {}))".format(*map(writer.text, terms)) for terms in products]
    asserted = [f"(assert {text})" for text in (writer.text(formula), *exact)]
    names = formula.free.union(*(term.free for terms in products for term in terms))
    constants = [f"(declare-const {symbol(name)} Int)" for name in sorted(names)]
    return "\n".join([*writer.definitions, *constants, *asserted])


class SmtWriter:
    def __init__(self, root: Term) -> None:
        self.definitions: list[str] = []
        self._uses = Counter(arg for term in subterms(root) for arg in term.args)
        self._texts: dict[Term, str] = {}
        self._functions: dict[Predicate, str] = {}

    def text(self, term: Term) -> str:
        if term not in self._texts:
            text = self._written(term)
            # Terms share their parts, and written out in full they could be exponentially long.
            if len(text) > _SHORT and self._uses[term] > 1:
                names = sorted(term.free)
                text = _call(self._define("term", names, term, text), map(symbol, names))
            self._texts[term] = text
        return self._texts[term]

    def _define(self, hint: str, names: Iterable[str], term: Term, text: str) -> str:
        name = f"{hint}.{len(self.definitions) + 1}"
        sort = "Bool" if term.op in FORMULAS else "Int"
        self.definitions.append(f"(define-fun {name} {_sorted_names(names)} {sort} {text})")
        return name

    def _written(self, term: Term) -> str:
        args = map(self.text, term.args)
        match term.op:
            case "var":
                return symbol(term.name)
            case "sum":
                coefficients, constant = term.data
                pairs = zip(coefficients, args, strict=True)
                parts = [arg if c == 1 else f"(* {numeral(c)} {arg})" for c, arg in pairs]
                parts += [numeral(constant)] if constant or not parts else []
                return _call("+", parts) if len(parts) > 1 else parts[0]
            case "and" | "or" if not term.args:
                return "true" if term.op == "and" else "false"
            case "and" | "or" | "not" | "abs":
                return _call(term.op, args)
            case "if":
                return _call("ite", args)
            case ">=" | "==":
                return _call(term.op.replace("==", "="), [*args, "0"])
            case "min" | "max":
                sign = "<" if term.op == "min" else ">"
                return "(let ((a {}) (b {})) (ite ({} a b) a b))".format(*args, sign)
            case "//" | "%" if (term.args[1].constant or 0) > 0:
                return _call("div" if term.op == "//" else "mod", args)
            case "lookup":
                return self.text(lookup_by_cases(term))
            case "member":
                return f"(let ((a {next(args)})) (or false {' '.join(_runs(term.data))}))"
            case "exists":
                natural = (f"(>= {symbol(name)} 0)" for name in term.data)
                return f"(exists {_sorted_names(term.data)} {_call('and', [*natural, *args])})"
            case "holds" if isinstance(meaning := term.data.meaning, Term):
                if term.data not in self._functions:
                    names, text = [p.name for p in term.data.parameters], self.text(meaning)
                    self._functions[term.data] = self._define(term.data.name, names, meaning, text)
                return _call(self._functions[term.data], args)
            case "*" | "//" | "%" | "**" | "&" | "|" | "^" | "digits" | "bit_count" | "isqrt":
                if cases := by_cases(term, _MOST_CASES):
                    return self.text(cases)
        raise BeyondError(describe(term))


def _runs(members: Iterable[int]) -> Iterable[str]:
    for run in runs(members):
        first, *rest = map(numeral, run)
        yield f"(<= {first} a {rest[-1]})" if rest else f"(= a {first})"
