"""Counts and sums over the points of a box that meet a formula, by the paths of its automaton."""

import itertools
import math
from collections import Counter
from collections.abc import Mapping

from grundy.errors import BeyondError, UndecidedError
from grundy.logic.arithmetic import linear, minus, operation
from grundy.logic.arrays import magnitude
from grundy.logic.automata.algebra import TooLargeError
from grundy.logic.automata.automaton import Automaton
from grundy.logic.automata.counting import Ends, moments
from grundy.logic.automata.lowering import natural
from grundy.logic.formulas import TRUE, conjunction, eq
from grundy.logic.prover import Prover
from grundy.logic.term import Term, fresh

Polynomial = Counter[tuple[str, ...]]
"""Its monomials are sorted tuples of variables."""
_MOST_DEGREE, _MOST_TRACKS = 6, 10  # The work grows exponentially in both.


def _polynomial(term: Term, tracks: dict[Term, Term]) -> Polynomial:
    """What is no sum or product gets a track, or two if it may be negative."""
    result = Polynomial()
    if term.op == "var":
        result[term.name,] = 1
    elif term.op == "sum":
        coefficients, result[()] = linear(term)
        for inner, factor in coefficients.items():
            result.update({m: factor * c for m, c in _polynomial(inner, tracks).items()})
    elif term.op == "*":
        left, right = (_polynomial(arg, tracks).items() for arg in term.args)
        for (a, c), (b, d) in itertools.product(left, right):
            result[tuple(sorted(a + b))] += c * d
    elif term.op == "**" and 0 <= (power := term.args[1].constant or -1) <= _MOST_DEGREE:
        lower = operation("**", term.args[0], power - 1)
        result = _polynomial(operation("*", lower, term.args[0]), tracks)
    else:
        sides = [(1, operation("max", term, 0)), (-1, operation("max", minus(0, term), 0))]
        for sign, side in [(1, term)] if natural(term) else sides:
            result[tracks.setdefault(side, fresh("term")).name,] = sign
    return result


def automaton_of(prover: Prover, formula: Term, ends: Mapping[str, Ends]) -> Automaton:
    """With a track for each of these variables."""
    if any(low < 0 for low, _ in ends.values()):
        raise BeyondError("negative coordinates")
    if len(ends) > _MOST_TRACKS:
        raise BeyondError("too many coordinates")
    try:
        return prover.automata(formula).automaton(formula, prover.patience, ends)
    except (TimeoutError, TooLargeError):
        raise UndecidedError("The automaton of the count is too large.") from None


def tally(
    prover: Prover, formula: Term, ends: Mapping[str, Ends], summand: Term | None = None
) -> tuple[int, int]:
    """How many points meet the formula, and the sum over them. It may raise `UnsettledError`."""
    tracks: dict[Term, Term] = {}
    polynomial = _polynomial(summand, tracks) if summand else Polynomial()
    sizes = {name: high or 0 for name, (_, high) in ends.items()}
    ends = {**ends, **{track.name: (0, magnitude(term, sizes)) for term, track in tracks.items()}}
    if any(high is not None and high < low for low, high in ends.values()):
        return 0, 0
    if not formula.free <= ends.keys():
        raise BeyondError("a variable with no range")
    if formula is TRUE and not summand and all(high is not None for _, high in ends.values()):
        return math.prod((high or 0) - low + 1 for low, high in ends.values()), 0
    automaton = automaton_of(
        prover, conjunction(formula, *itertools.starmap(eq, tracks.items())), ends
    )
    if not automaton.accepting.any():
        return 0, 0
    wanted = {m: tuple(map(m.count, automaton.tracks)) for m in [(), *polynomial]}
    sums = moments(automaton, ends, [*wanted.values()], prover.budget.check)
    return sums[wanted[()]], sum(c * sums[wanted[m]] for m, c in polynomial.items())
