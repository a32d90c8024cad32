"""Showing that no list satisfies a formula, by adding the lemmas that Z3's models call for.

A lemma about sums says that a combination of them can be positive, or no multiple of a modulus,
only if that is so at some one place. Piskac and Kuncak treat sums so in *Linear arithmetic with
stars* (2008). The procedure is sound but not complete: a model may be of no list at all.
"""

import functools
import itertools
import operator
from collections.abc import Iterator, Sequence

from grundy.errors import UndecidedError
from grundy.logic.arithmetic import remainder
from grundy.logic.formulas import choice, conjunction, eq, le, lt, negation
from grundy.logic.lists import xor
from grundy.logic.lists.encoding import Theory
from grundy.logic.lists.folds import at
from grundy.logic.smt import Session
from grundy.logic.smtlib import numeral
from grundy.logic.term import Model, Term, subterms, variable
from grundy.runtime.budget import Budget

_MOST_ROUNDS, _MOST_COMBINATIONS, _AT_ONCE = 150, 5000, 3
_STEPS_A_TERM, _STEPS_A_COMBINATION = 60, 1.5
_PROBE = variable("probe.")

Vector = tuple[int, ...]


@functools.cache
def _combinations(count: int) -> list[Vector]:
    """Small whole factors for so many sums, the simplest first."""

    def each() -> Iterator[Vector]:
        for size in range(1, count + 1):
            for places in itertools.combinations(range(count), size):
                for factors in itertools.product(
                    (1, -1, 2, -2)[: 4 if size == 2 else 2], repeat=size
                ):
                    chosen = dict(zip(places, factors, strict=True))
                    yield tuple(chosen.get(place, 0) for place in range(count))

    return [*itertools.islice(each(), _MOST_COMBINATIONS)]


def _dot(factors: Vector, values: Sequence[int]) -> int:
    return sum(map(operator.mul, factors, values))


class _Search:
    def __init__(self, formula: Term, letters: int | None, budget: Budget, steps: float) -> None:
        self._budget, self._theory = budget, Theory(formula, letters)
        self._smt = self._theory.smt
        self._main, self._side = Session(budget, steps), Session(budget, steps)
        """The second is asked only what one place can be like."""
        self._defined = 0
        self._shares: dict[Term, list[str]] = {}
        """For each place, the names of whether it is in the rest, and of its shares."""
        self._added: set[object] = set()
        divisions = (t for t in subterms(formula) if t.op in ("%", "//"))
        self._moduli = sorted({t.args[1].constant or 0 for t in divisions} - {0})

    def _tell(self) -> None:
        definitions, self._defined = (
            self._smt.definitions[self._defined :],
            len(self._smt.definitions),
        )
        self._budget.spend(_STEPS_A_TERM * len(definitions))
        self._side.tell("\n".join(definitions))
        self._main.tell("\n".join([*definitions, *(f"(assert {x})" for x in self._smt.facts)]))
        self._smt.facts.clear()

    def _probe(self, test: Term) -> Model | None:
        text = self._theory.at_any(test, _PROBE)
        self._tell()
        with self._side.supposing(text):
            return self._side.model()

    def _name_shares(self, place: Term) -> list[str]:
        theory, names = self._theory, []
        for term in (choice(theory.in_rest, 1, 0), *theory.rests["sum"], *theory.rests["^"]):
            names.append(name := self._smt.value(theory.unknown()))
            self._smt.facts.append(f"(= {name} {self._smt.at(term, place)})")
        return names

    def run(self) -> Model | None:
        theory, smt = self._theory, self._smt
        theory.build(lambda test: self._probe(test) is not None)
        self._rests = [smt.value(r) for rests in theory.rests.values() for r in rests.values()]
        self._tell()
        self._probed = self._name_shares(_PROBE)
        probing = [*smt.facts, theory.at_any(conjunction(theory.always, theory.in_rest), _PROBE)]
        self._tell()
        self._side.tell(f"(assert (and {' '.join(probing)}))")
        self._scalars = [name for t, name in smt.unknowns.items() if t is not _PROBE]
        self._scalars = [name for name in self._scalars if name not in self._probed]
        for _ in range(_MOST_ROUNDS):
            self._shares |= {place: self._name_shares(place) for place in theory.instantiate()}
            self._tell()
            if (model := self._main.model()) is None:
                return None
            if not (self._about_xor(model) or self._about_sums(model)):
                return {t.name: model[name] for t, name in smt.unknowns.items() if t.op == "var"}
        raise TimeoutError

    def _about_xor(self, model: Model) -> bool:
        triples = [t for t in self._smt.triples if min(model[t[0]], model[t[1]]) >= 0]
        found = [
            f"(or (< {a} 0) (< {b} 0) (= (mod (+ {a} {b} {c}) 2) 0))"
            for a, b, c in triples
            if (model[a] + model[b] + model[c]) % 2
        ]
        if broken := xor.contradiction(self._smt.triples, model):
            found = [broken]
        self._smt.facts += found
        return bool(found)

    def _about_sums(self, model: Model) -> bool:
        rows = {place: [model[name] for name in names] for place, names in self._shares.items()}
        known = {tuple(row[1:]): place for place, row in rows.items() if row[0]}
        fixed = (f"(= {name} {numeral(model[name])})" for name in self._scalars)
        with self._side.supposing(f"(and {' '.join(fixed)})"):
            found = [*itertools.islice(self._broken(model, known), _AT_ONCE)]
        theory = self._theory
        for factors, modulus, place in found:
            share, rest = theory.combined(factors)
            if modulus:
                holds, test = (
                    eq(remainder(rest, modulus), 0),
                    negation(eq(remainder(share, modulus), 0)),
                )
            elif place:
                holds = xor.implies(at(theory.in_rest, place), le(rest, at(share, place)))
                holds, test = conjunction(holds, le(rest, 0)), lt(0, share)
            else:
                holds, test = le(rest, 0), lt(0, share)
            theory.unless(holds, conjunction(theory.in_rest, test))
            if not modulus:
                self._smt.text(eq(rest, 0))  # For what it says of parities.
        return bool(found)

    def _broken(
        self, model: Model, known: dict[Vector, Term]
    ) -> Iterator[tuple[Vector, int, Term | None]]:
        """Lemmas whose witness cannot exist in the model: factors, a modulus or 0, and a place."""
        sums, rests = len(self._theory.rests["sum"]), [model[name] for name in self._rests]
        samples, wanted = [*known], 0
        moduli = [0, *self._moduli] + [2] * (len(rests) > sums and 2 not in self._moduli)
        for modulus in moduli:
            for factors in _combinations(len(rests) if modulus == 2 else sums):
                self._budget.spend(_STEPS_A_COMBINATION)
                total, place = _dot(factors, rests), None
                if not modulus and total <= 0:
                    place = next(
                        (p for row, p in known.items() if _dot(factors, row) < total), None
                    )
                if not (total % modulus if modulus else total > 0 or place):
                    continue
                shares = (_dot(factors, sample) for sample in samples)
                if any(share % modulus if modulus else share > 0 for share in shares):
                    continue
                if wanted and sum(map(abs, factors)) > wanted:
                    return
                terms = zip(factors, self._probed[1:], strict=False)
                share = f"(+ 0 {' '.join(f'(* {numeral(c)} {name})' for c, name in terms if c)})"
                test = f"(distinct (mod {share} {modulus}) 0)" if modulus else f"(> {share} 0)"
                with self._side.supposing(test):
                    sample = self._side.model()
                if sample is not None:
                    samples.append(tuple(sample[name] for name in self._probed[1:]))
                elif (lemma := (factors, modulus, place)) not in self._added:
                    self._added.add(lemma)
                    wanted = sum(map(abs, factors))
                    yield lemma
            if wanted:
                return


def find(formula: Term, letters: int | None, budget: Budget, steps: float) -> Model | None:
    """None if no list satisfies the formula. Otherwise, values that its variables might have.

    The items are below `letters`, if that is given. `steps` are for each call of Z3.
    """
    if any(t.op == "^" or t.data == "^" for t in subterms(formula)) and not xor.lemmas_hold():
        raise UndecidedError("a lemma about XOR was not proved")
    try:
        return _Search(formula, letters, budget, steps).run()
    except TimeoutError:
        raise UndecidedError("the procedure for lists did not finish") from None
