"""The three forms that a law takes."""

from dataclasses import dataclass

from grundy.laws.symbolic import ReadTerm, SymbolicGame
from grundy.logic.automata.automaton import Automaton
from grundy.logic.formulas import FALSE
from grundy.logic.term import Predicate
from grundy.periods.cycle import Periodic
from grundy.periods.terms import term_of


@dataclass(frozen=True)
class Formula:
    text: str
    values: bool
    """Whether it gives the nim-value. If not, it is true exactly on the P-positions."""


@dataclass(frozen=True)
class Learnt:
    """An automaton that accepts exactly the P-positions."""

    automaton: Automaton
    values = False


Law = Formula | Learnt | Periodic


def read_law(law: Law, symbolic: SymbolicGame) -> ReadTerm:
    if isinstance(law, Formula):
        return symbolic.read(law.text, not law.values)
    if isinstance(law, Periodic):
        return ReadTerm(term_of(law, symbolic.position[0]), FALSE)
    return ReadTerm(
        Predicate("automaton", symbolic.position, law.automaton)(*symbolic.position), FALSE
    )
