"""The condition of a strategy's case, as briefly as it can be said where it matters."""

from collections.abc import Sequence

import numpy as np

from grundy.laws.guess.outcomes import Guesser
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.formulas import FALSE, TRUE, conjunction, differ, disjunction, negation
from grundy.logic.prover import Prover
from grundy.logic.python import python
from grundy.logic.term import Model, Term, subterms, value

_BRIEF = 15
_MOST_GUESSES = 5
_FARTHEST = 2**40


def phrase(
    symbolic: SymbolicGame, test: Term, context: Term, points: Sequence[Model], prover: Prover
) -> str:
    """Python that is proved to agree with a test wherever the context holds."""
    plain, names = python(_in_context(test, context, prover)), symbolic.spec.names
    divisors = {t.args[1].constant or 2 for t in subterms(test) if t.op in ("%", "//")}
    moduli = sorted(m for m in {2, *divisors} if m <= 64)
    rows = [[point[name] for name in names] for point in points]
    wanted = [bool(value(test, point)) for point in points]
    for _ in range(_MOST_GUESSES if len(plain) > _BRIEF and rows else 0):
        guesser = Guesser([], prover.budget.spend)
        guess = guesser.separate(
            names, moduli, np.array(rows).T, np.array(wanted), len(plain) / 3, True
        )
        if guess is None or len(guess.text) >= len(plain):
            break
        miss = prover.find(conjunction(context, differ(test, symbolic.read(guess.text, True).term)))
        if miss is None:
            return guess.text
        rows.append([miss.get(name, 0) for name in names])
        wanted.append(bool(value(test, dict(zip(names, rows[-1], strict=True)))))
        if max(map(abs, rows[-1])) > _FARTHEST:
            break
    return plain


def _in_context(formula: Term, context: Term, prover: Prover) -> Term:
    """A shorter formula that is the same wherever the context holds."""
    if prover.find(conjunction(context, negation(formula))) is None:
        return TRUE
    if prover.find(conjunction(context, formula)) is None:
        return FALSE
    if formula.op == "not":
        return negation(_in_context(formula.args[0], context, prover))
    if formula.op not in ("and", "or"):
        return formula
    join = conjunction if formula.op == "and" else disjunction
    parts = list(formula.args)
    for place in sorted(range(len(parts)), key=lambda place: -len(python(parts[place]))):
        others = join(*parts[:place], *parts[place + 1 :])
        matters = conjunction(context, others if formula.op == "and" else negation(others))
        parts[place] = _in_context(parts[place], matters, prover)
    return join(*parts)
