"""For "no move wins", the few moves that are worth trying.

Any instances of "for all" follow from it. They are chosen so that no small example is left.
"""

import contextlib
import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grundy.errors import BeyondError
from grundy.logic.arithmetic import combination, linear, minus, number, operation, plus, times
from grundy.logic.formulas import FALSE, TRUE, conjunction, le, negation, substitute
from grundy.logic.nonlinear import examples
from grundy.logic.nonlinear.examples import Rows, table, taken
from grundy.logic.nonlinear.quantifiers import bound_by, parts_of, with_universals
from grundy.logic.smtlib import FORMULAS
from grundy.logic.term import Term, subterms
from grundy.runtime.budget import Spend

Instance = tuple[Term, ...]
"""A term for each variable of a quantifier."""
_MOST_INSTANCES, _FITTED, _MOST_ATOMS, _MOST_IN_THREES = 24, 120, 24, 12
_OFFSETS = (0, -1, 1, -2, 2, -3, 3)
_CELLS_A_STEP = 60


def _slope(term: Term, t: Term) -> tuple[int, Term] | None:
    """If the term is a multiple of the variable, and a rest."""
    factor = linear(term)[0].get(t, 0)
    rest = minus(term, times(factor, t))
    return (factor, rest) if factor and t.name not in rest.free else None


def ends(t: Term, body: Term) -> Iterator[Term]:
    """The first two values of a loop's counter, and the last two that each of its bounds allows."""
    yield from map(number, (0, 1))
    for part in parts_of(body, "and"):
        coefficients = linear(part.args[0])[0] if part.op == ">=" else {}
        having = [term for term in coefficients if t.name in term.free]
        if len(having) != 1 or coefficients[having[0]] != -1:
            continue
        last = rest = plus(part.args[0], having[0])
        if having[0].op == "*":  # step * (t + c) <= rest
            step, count = sorted(having[0].args, key=lambda arg: t.name in arg.free)
            last = minus(operation("//", rest, step), minus(count, t))
        if t.name not in last.free and (having[0] is t or last is not rest):
            yield from (last, minus(last, 1))


def _atoms(t: Term, body: Term, formula: Term) -> list[Term]:
    """The terms that a witness may be a sum of."""
    inner = [x for x in subterms(formula) if x.free and x.free <= formula.free]
    found = [x for x in inner if x.op not in FORMULAS and x.op not in ("sum", "power", "if")]
    found.sort(key=lambda x: (sum(1 for _ in subterms(x)), x.op, sorted(x.free)))
    variables = [x for x in found if x.op == "var"]
    found += [x for end in ends(t, body) for x in linear(end)[0]]
    roots = [x for x in found if x.op == "isqrt"]
    for term in subterms(body):
        if term.op == "isqrt" and (slope := _slope(term.args[0], t)):  # It lands on a square.
            nearby = (plus(root, k) for root in roots for k in (0, -1, -2))
            found += [operation("//", minus(times(s, s), slope[1]), slope[0]) for s in nearby]
        if term.op == "%" and t.name in term.args[1].free:  # It is a divisor.
            for x in variables:
                low = operation("&", x, minus(0, x))
                found += [operation("//", x, 2), low, operation("//", x, low)]
    return [x for x in dict.fromkeys(found) if x.free <= formula.free][:_MOST_ATOMS]


def _sums(count: int) -> Any:
    """Rows of small factors for so many terms, the simplest first."""
    rows = [[0] * count]
    for size in (1, 2, 3):
        for places in itertools.combinations(
            range(min(count, _MOST_IN_THREES) if size > 2 else count), size
        ):
            for factors in itertools.product((1, -1, 2, -2)[: 2 if size > 2 else 4], repeat=size):
                chosen = dict(zip(places, factors, strict=True))
                rows.append([chosen.get(place, 0) for place in range(count)])
    return np.array(rows, np.int64).reshape(len(rows), count)


def _best(
    atoms: list[Term], rows: Rows, good: Any, constants: bool, spend: Spend
) -> tuple[Term, Any]:
    """A simple term that often has a good value, and its values. `good` is by row and value."""
    count, side = good.shape
    factors = _sums(len(atoms))
    columns = np.array([table(x, rows, spend) for x in atoms], np.int64).reshape(-1, count)
    sums = np.clip(factors @ columns, -side, 2 * side)
    spend(sums.size * len(_OFFSETS) / _CELLS_A_STEP)
    padded = np.pad(good, ((0, 0), (side + 3, side + 4)))
    hits = np.array([padded[np.arange(count), sums + side + 3 + k].sum(axis=1) for k in _OFFSETS])
    # A long sum fits by chance, and then the lemmas cannot tell why it is a witness.
    worth = hits * (hits == count) + hits / (1 + np.abs(factors).sum(axis=1) ** 2 / 4)
    worth = worth * (constants | factors.any(axis=1)) - np.abs(factors).sum(axis=1) / 100
    place, offset = divmod(int(worth.T.argmax()), len(_OFFSETS))
    if constants and (each := good.sum(axis=0)).max() * (1 + (each.max() == count)) >= worth.max():
        return number(int(each.argmax())), np.full(count, each.argmax())
    term = combination(zip(factors[place].tolist(), atoms, strict=True), _OFFSETS[offset])
    return term, sums[place] + _OFFSETS[offset]


def _fitted(
    quantified: Term, formula: Term, rows: Rows, spend: Spend
) -> tuple[int, list[Instance]]:
    """How many rows an instance is a witness in. A large constant comes with a term beside it."""
    body, found = quantified.args[0], list[tuple[int, Instance]]()
    every = table(body, rows, spend, quantified.data)
    for constants in (True, False) if every.any() else ():
        good, chosen = every, list[Term]()
        for t in bound_by(quantified):
            some = good.reshape(*good.shape[:2], -1).any(axis=2)
            term, values = _best(_atoms(t, body, formula), rows, some, constants, spend)
            inside = (values >= 0) & (values < good.shape[1])
            good = good[np.arange(len(good)), np.where(inside, values, 0)]
            good = good & inside.reshape(-1, *[1] * (good.ndim - 1))
            chosen.append(term)
        found.append((int(good.sum()), (*chosen,)))
        if all((term.constant or 0) <= max(_OFFSETS) for term in chosen):
            break
    return (found[0][0] if found else 0), [instance for hits, instance in found if hits]


def denied(quantified: Term, instance: Instance) -> Term:
    """That these terms are no witnesses."""
    body = substitute(quantified.args[0], dict(zip(bound_by(quantified), instance, strict=True)))
    return negation(conjunction(*(le(0, term) for term in instance), body))


class Instances:
    """For the quantifiers of an opened formula that are `hard`."""

    def __init__(self, formula: Term, hard: Callable[[Term], bool], spend: Spend) -> None:
        self._formula, self._spend = formula, spend
        self.chosen: dict[Term, list[Instance]] = {}
        self.left: Rows = {}
        """Small values at which the formula seems to be true."""

        def note(quantified: Term) -> Term:
            self.chosen |= {quantified: []} if hard(quantified) else {}
            return negation(quantified)

        with_universals(formula, note)
        tried = False
        with contextlib.suppress(BeyondError):
            tried = self._choose()
        for quantified, instances in self.chosen.items() if not tried else ():
            each = [ends(t, quantified.args[0]) for t in bound_by(quantified)]
            usable = (x for x in itertools.product(*each) if all(w.free <= formula.free for w in x))
            instances += itertools.islice(dict.fromkeys(usable), _MOST_INSTANCES)

    def weaker(self, false: Term | None = None) -> Term:
        def change(quantified: Term) -> Term:
            if quantified is false or quantified not in self.chosen:
                return FALSE if quantified is false else negation(quantified)
            return conjunction(*(denied(quantified, x) for x in self.chosen[quantified]))

        return with_universals(self._formula, change)

    def _where(self, formula: Term, rows: Rows, wanted: bool = True) -> Rows:
        rows = examples.affordable(rows, formula)
        return taken(rows, table(formula, rows, self._spend) == wanted)

    def _choose(self) -> bool:
        """Whether there were examples to go by."""
        rows = examples.drawn(self._formula)
        loose = with_universals(self._formula, lambda _: TRUE)
        rows = self._where(self.weaker(), self._where(loose, rows))
        seen = examples.count(rows) > 0 and bool(rows)
        for _ in range(_MOST_INSTANCES if seen and self.chosen else 0):
            few = examples.affordable(taken(rows, slice(_FITTED)), self._formula)
            if examples.count(true := self._where(self._formula, few)):
                rows = true
                break
            found = []
            for quantified in self.chosen:
                needed = self._where(self.weaker(quantified), few, False)
                enough = examples.count(needed) > 0
                open_ = conjunction(*(denied(quantified, x) for x in self.chosen[quantified]))
                if examples.count(needed := needed if enough else self._where(open_, few)):
                    hits, instances = _fitted(quantified, self._formula, needed, self._spend)
                    found += [((enough, hits), quantified, instances)] * bool(hits)
            if not found:
                break
            _, quantified, instances = max(found, key=lambda entry: entry[0])
            self.chosen[quantified] += instances
            if not examples.count(rows := self._where(self.weaker(), rows)):
                break
        self.left = rows
        return seen
