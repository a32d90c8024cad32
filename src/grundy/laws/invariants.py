"""Who wins from some starts, by a set of lost positions that one player can always return to.

The set need not hold all the lost positions, so the whole game needs no law.
"""

import contextlib
from collections.abc import Iterator, Sequence

from grundy.errors import UndecidedError
from grundy.laws.conditions import Condition, Outcomes, some_move
from grundy.laws.effects import Clause
from grundy.laws.law import Formula
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.formulas import conjunction, disjunction, le, negation
from grundy.logic.prover import Prover
from grundy.logic.term import Predicate, Term, fresh


class Invariant:
    def __init__(self, symbolic: SymbolicGame, text: str) -> None:
        self._symbolic, self._text = symbolic, text
        self._reading = symbolic.read(text, True)
        self._lost = Predicate("kept", symbolic.position, self._reading.term)
        self._outcomes = Outcomes(symbolic, self._lost)
        wins = some_move(symbolic, lambda clause: self._outcomes.of(clause)[0])
        stuck = [negation(some_move(symbolic))] * symbolic.spec.misere
        self._won = Predicate("returns", symbolic.position, disjunction(wins, *stuck))

    def _is_answered(self, clause: Clause) -> Term:
        """Whether the position after the move is surely won."""
        each = [(le(1, t.copies), t.coordinates) for t in clause.targets]
        if clause.kind != "split":
            return disjunction(*(conjunction(there, self._won(*at)) for there, at in each))
        known = (disjunction(negation(x), self._lost(*at), self._won(*at)) for x, at in each)
        return conjunction(self._outcomes.of(clause)[1], *known)

    def kept_from(self, text: str) -> Iterator[Condition]:
        """From the positions where this holds."""
        symbolic = self._symbolic
        here = conjunction(symbolic.domain, symbolic.read(text, True).term)
        ways = []
        for clause in symbolic.moves:
            clause = clause.substituted({x: fresh("first", x.data[1]) for x in clause.variables})
            ways.append(conjunction(here, clause.guard, negation(self._is_answered(clause))))
        says = f"after any move from where {text}, a reply makes that hold again"
        yield Condition(says + ", or there is no move" * symbolic.spec.misere, disjunction(*ways))
        if symbolic.spec.misere:
            stuck = conjunction(here, negation(some_move(symbolic)))
            yield Condition("each such position has a move", stuck)

    def settles(self, claim: Formula, where: str | None) -> Iterator[Condition]:
        symbolic, said = self._symbolic, self._symbolic.read(claim.text, True)
        asked, at = symbolic.confined(where).domain, symbolic.position
        fails = conjunction(symbolic.domain, self._reading.fails), conjunction(asked, said.fails)
        yield Condition(
            "it holds at each start that the law calls lost",
            disjunction(*fails, conjunction(asked, said.term, negation(self._lost(*at)))),
        )
        yield Condition(
            "every other start has a move that makes it hold",
            conjunction(asked, negation(said.term), negation(self._won(*at))),
        )

    def conditions(self, claim: Formula, where: str | None) -> list[Condition]:
        return [*self.kept_from(self._text), *self.settles(claim, where)]


def _any_of(cases: Sequence[str]) -> str:
    return " or ".join(f"({case})" for case in cases) if cases[1:] else cases[0]


def invariant_for(
    symbolic: SymbolicGame, claim: Formula, where: str | None, cases: list[str], prover: Prover
) -> str | None:
    """Some of these cases, which a table shows to be lost. It is Houdini's algorithm."""

    def hold(conditions: Iterator[Condition]) -> bool:
        with contextlib.suppress(UndecidedError):
            return all(prover.find(condition.violation) is None for condition in conditions)
        return False

    def kept(cases: list[str]) -> list[str]:
        while cases and hold((whole := Invariant(symbolic, _any_of(cases))).settles(claim, where)):
            if (fewer := [case for case in cases if hold(whole.kept_from(case))]) == cases:
                return cases
            cases = fewer
        return []

    found = kept(cases[:1]) or kept(cases)
    for case in reversed(found if found[1:] else ()):
        found = kept([other for other in found if other != case]) or found
    return _any_of(found) if found else None
