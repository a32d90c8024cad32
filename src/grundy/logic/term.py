"""Terms and formulas. Equal ones are the same object, so they compare and hash by identity.

| op | args | data |
| --- | --- | --- |
| `var` | | its name, and the base that it is a power of, or 0 |
| `sum` | terms that are no sums | their coefficients, and a constant |
| `if` | a formula and two terms | |
| `lookup` | an index | a table |
| `digits`, `above` | a term | a base: how many digits it has, and the base to that power |
| `shift` | a term | its Zeckendorf digits with a 0 appended |
| the others in `MEANINGS` | as in Python | |
| `>=`, `==` | a term, which is compared with 0 | |
| `not`, `and`, `or` | formulas | |
| `member`, `power` | a term | a set that it is in; a base that it is a power of |
| `fibonacci` | a term, which is one of 1, 2, 3, 5, ... | |
| `low`, `twos` | a term | (the largest power of 2 that divides it, and its exponent; 0 at 0) |
| `scaled`, `high` | a term | c and b: it is c times a power of b; the largest such up to it, or 0 |
| `nim_sum` | three or more terms, as a rule | |
| `exists` | a formula | the names of its variables, which range over 0, 1, 2, ... |
| `holds` | terms | a `Predicate` |
| `item`, `fold` | see `lists/folds.py` | |

The last five before `exists` occur only in arguments for people. The provers get them spelt out.
Where Python would raise, as on division by 0, a term has some value that nothing may rely on.
"""

from __future__ import annotations

import functools
import itertools
import math
import operator
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from grundy.errors import BeyondError

if TYPE_CHECKING:
    from grundy.logic.automata.automaton import Automaton

Model = Mapping[str, int]
Bounds = tuple[int | None, int | None]
_MOST_BITS = 1 << 20
PLACE_NAME, LENGTH_NAME = "place.", "length."
"""The variable that a fold binds, and the length of the list that it runs along."""


class Term:
    __slots__ = ("__weakref__", "args", "bounds", "data", "free", "op", "serial")

    op: str
    args: tuple[Term, ...]
    data: Any
    free: frozenset[str]
    serial: int
    bounds: Bounds
    """What is known of an integer term whatever its variables are."""

    @property
    def constant(self) -> int | None:
        return self.data[1] if self.op == "sum" and not self.args else None

    @property
    def name(self) -> str:
        name: str = self.data[0]
        return name


@dataclass(frozen=True)
class Predicate:
    """A named set of tuples, which a procedure works out once however often it is used.

    It is applied only where its arguments are a position, so not to negative ones unless signed.
    """

    name: str
    parameters: tuple[Term, ...]
    meaning: Term | Automaton

    def __call__(self, *args: Term) -> Term:
        return make("holds", args, self)


_made: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()
_recent: deque[Term] = deque(maxlen=50_000)
"""A term that died would come back with another serial, at the whim of the garbage collector."""
_making = threading.Lock()
_serials = itertools.count()


def make(op: str, args: tuple[Term, ...] = (), data: Any = None) -> Term:
    """The term as it stands. `arithmetic` and `formulas` have the constructors that simplify."""
    with _making:
        if (term := _made.get(key := (op, args, data))) is None:
            term = Term()
            term.op, term.args, term.data, term.serial = op, args, data, next(_serials)
            named = data[:1] if op in ("var", "item") else ()
            term.free = frozenset(named).union(*(a.free for a in args))
            if op == "exists":
                term.free = term.free.difference(data)
            elif op == "fold":
                term.free = term.free - {PLACE_NAME} | {LENGTH_NAME}
            term.bounds = bounds_of(op, [arg.bounds for arg in args], data)
            if op == "*" and args[0] is args[1]:
                term.bounds = 0, None
            _made[key] = term
            _recent.append(term)
    return term


def variable(name: str, base: int = 0) -> Term:
    return make("var", (), (name, base))


def fresh(hint: str, base: int = 0) -> Term:
    """A variable that no other term has."""
    return variable(f"{hint}.{next(_serials)}", base)


def bounds_of(op: str, args: list[Bounds], data: Any) -> Bounds:
    def of(combine: Callable[..., int], ends: list[int | None], need: Any = all) -> int | None:
        known = [end for end in ends if end is not None]
        return combine(known) if need(end is not None for end in ends) else None

    lows, highs = [low for low, _ in args], [high for _, high in args]
    natural = all(low is not None and low >= 0 for low in lows)
    match op:
        case "sum":
            scaled = [
                [end and end * c for end in (ends if c > 0 else ends[::-1])]
                for c, ends in zip(data[0], args, strict=True)
            ]
            low, high = (of(sum, [data[1], *(ends[i] for ends in scaled)]) for i in (0, 1))
            return low, high
        case "if":
            return of(min, lows[1:]), of(max, highs[1:])
        case "min":
            return of(min, lows), of(min, highs, any)
        case "max":
            return of(max, lows, any), of(max, highs)
        case "lookup":
            return min(data), max(data)
        case "%" if (lows[1] or 0) > 0:
            return 0, highs[1] and highs[1] - 1
        case "//" if (lows[1] or 0) > 0 and lows[1] == highs[1]:
            low, high = (end and end // (lows[1] or 1) for end in args[0])
            return low, high
        case "&" | "|" | "^" if natural:
            top = of(max, highs)
            return 0, top and (1 << top.bit_length()) - 1
        case "fold" if data in ("min", "max"):
            return of(min, [0, lows[1]]), of(max, [0, highs[1]])
        case "fold" if data == "nth" or (lows[1] is not None and lows[1] >= 0):
            return 0, None
        case "abs" | "digits" | "bit_count" | "isqrt" | "gcd" | "shift" | "item":
            return 0, None
        case "above":
            return 1, None
    return None, None


def digit_count(number: int, base: int) -> int:
    if base == 2:
        return number.bit_length()
    count, number = 0, abs(number)
    while number:
        count, number = count + 1, number // base
    return count


def zeckendorf_shift(number: int) -> int:
    """The sum of the Fibonacci numbers that follow those in a number's Zeckendorf expansion."""
    following = max(number, 0) + 1
    return (following + math.isqrt(5 * following**2)) // 2 - 1


def _power(base: int, exponent: int) -> int:
    if abs(base) > 1 and base.bit_length() * exponent > _MOST_BITS:
        raise BeyondError("a power has too many digits")
    return int(base**exponent) if exponent >= 0 else 0


def _is_fibonacci(number: int) -> bool:
    a, b = 1, 2
    while a < number:
        a, b = b, a + b
    return a == number


def _high(number: int, data: tuple[int, int]) -> int:
    scale, base = data
    return int(scale * (base ** digit_count(number // scale, base) // base))


MEANINGS: dict[str, Callable[..., Any]] = {
    "*": operator.mul,
    "//": lambda a, b: b and a // b,
    "%": lambda a, b: b and a % b,
    "**": _power,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "abs": abs,
    "min": min,
    "max": max,
    "gcd": math.gcd,
    "isqrt": lambda a: math.isqrt(max(a, 0)),
    "bit_count": int.bit_count,
    "shift": zeckendorf_shift,
    "fibonacci": _is_fibonacci,
    ">=": lambda a: a >= 0,
    "==": lambda a: a == 0,
    "not": operator.not_,
    "lookup": lambda index, table: table[index % len(table)],
    "member": lambda a, members: a in members,
    "digits": digit_count,
    "above": lambda a, base: base ** digit_count(a, base),
    "power": lambda a, base: a > 0 and a * base == base ** digit_count(a, base),
    "low": lambda a: a & -a,
    "twos": lambda a: max((a & -a).bit_length() - 1, 0),
    "high": _high,
    "scaled": lambda a, data: a > 0 and a == _high(a, data),
    "nim_sum": lambda *terms: functools.reduce(operator.xor, terms, 0),
}
"""From the values of the arguments, and then the data if there is any."""


def value(term: Term, model: Model, known: dict[Term, Any] | None = None) -> Any:
    """What a term with no quantifier comes to."""
    known = {} if known is None else known
    if term.op == "var":
        return model[term.data[0]]
    if term not in known:
        known[term] = _value(term, (value(arg, model, known) for arg in term.args), model, known)
    return known[term]


def _value(term: Term, args: Iterator[Any], model: Model, known: dict[Term, Any]) -> Any:
    match term.op:
        case "sum":
            return sum(map(operator.mul, term.data[0], args), term.data[1])
        case "and":
            return all(args)
        case "or":
            return any(args)
        case "if":
            return value(term.args[1 if next(args) else 2], model, known)
        case "holds":
            inner = {p.name: arg for p, arg in zip(term.data.parameters, args, strict=True)}
            meaning = term.data.meaning
            return value(meaning, inner) if isinstance(meaning, Term) else meaning.accepts(inner)
        case "exists":
            raise BeyondError("a quantifier has no value that can be computed")
    return MEANINGS[term.op](*args, *(() if term.data is None else (term.data,)))


def subterms(*roots: Term) -> Iterator[Term]:
    """Each term in these once, the meanings of predicates included."""
    pending, seen = list(roots), set(roots)
    while pending:
        yield (term := pending.pop())
        inner = term.args
        if term.op == "holds" and isinstance(term.data.meaning, Term):
            inner += (term.data.meaning,)
        for arg in inner:
            if arg not in seen:
                seen.add(arg)
                pending.append(arg)
