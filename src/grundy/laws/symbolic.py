"""A game as formulas: which tuples are positions, and where the moves from each lead."""

from __future__ import annotations

import copy
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from grundy.errors import BeyondError, NotPlainError
from grundy.expr import Expression
from grundy.laws.effects import Clause, SymbolicTarget
from grundy.laws.execution import clauses_of
from grundy.laws.merging import merged
from grundy.laws.spec import GameSpec, spec_of
from grundy.logic.arithmetic import linear, number
from grundy.logic.formulas import choice, conjunction, disjunction, eq, exists, le, negation
from grundy.logic.term import Predicate, Term, subterms, variable
from grundy.model.game import Game
from grundy.rules import integers, read_expression, read_rules, snapshot
from grundy.rules.comparison import compared, require_same
from grundy.rules.form import Const, Form, expressions
from grundy.runtime.budget import Budget

_SLACK = 50
"""How far a take or two may move a number of the rules, once terms are normalised."""


@dataclass(frozen=True)
class ReadTerm:
    """An expression as a term, which is a formula if it was read as a condition."""

    term: Term
    fails: Term
    """Where Python would raise an error."""


def reading(rules: Form, position: Sequence[Term], condition: bool) -> ReadTerm:
    clauses = clauses_of(rules, position)
    fails = disjunction(*(exists(c.variables, c.guard) for c in clauses if c.kind == "failure"))
    results = [(c, c.targets[0].coordinates[0]) for c in clauses if c.kind != "failure"]
    if condition:
        holds = (exists(c.variables, conjunction(c.guard, negation(eq(x, 0)))) for c, x in results)
        return ReadTerm(disjunction(*holds), fails)
    term = results[-1][1] if results else number(0)
    for clause, result in results[:-1]:
        term = choice(clause.guard, result, term)
    if not term.free <= frozenset[str]().union(*(x.free for x in position)):
        raise BeyondError("a loop in a formula for values")
    return ReadTerm(term, fails)


class SymbolicGame:
    """Raises `BeyondError` for rules that cannot be put so."""

    def __init__(self, spec: GameSpec) -> None:
        self.spec = spec
        self.region: str | None = None
        """The condition that the positions were confined to."""
        self.position = tuple(map(variable, spec.names))
        rules, constants = snapshot.restore(spec.rules)
        self.scored = bool(spec.turns and spec.turns.scored)
        shape, own = integers(spec.width), len(spec.parameters) - bool(spec.turns)
        try:
            self.form = read_rules(rules, own == 1 and not spec.starred, shape, spec.turns)
            where = spec.where and read_expression(
                Expression(spec.where), shape, spec.bind_rules, constants, True
            )
        except NotPlainError as error:
            raise BeyondError(f"code in which {error}") from None
        limits = [] if spec.signed else [le(0, x) for x in self.position]
        clauses: list[Clause] = []
        for start in range(0, len(self.position), spec.width):
            part = self.position[start : start + spec.width]
            limits += [reading(where, part, True).term] if where else []
            clauses += (self._placed(c, start) for c in clauses_of(self.form, part))
        self.moves = merged([c for c in clauses if c.kind != "failure"], self.position)
        self.failures = [clause for clause in clauses if clause.kind == "failure"]
        self.domain = conjunction(*limits)
        self.is_position = Predicate("position", self.position, self.domain)

    @staticmethod
    def of(game: Game, width: int, summands: int, misere: bool, budget: Budget) -> SymbolicGame:
        """Raises `NotPlainError` for rules that have no typed form, or differ from it."""
        compared(game, integers(width), budget)  # Only the live rules can name their line.
        symbolic = SymbolicGame(spec_of(game, width, summands, misere))
        require_same(game, integers(width), symbolic.form, budget)
        return symbolic

    def _placed(self, clause: Clause, start: int) -> Clause:
        """A move in one summand, as a move of the sum."""
        if clause.kind == "split" and [t.copies.constant for t in clause.targets] == [1]:
            clause = replace(clause, kind="move")
        if self.spec.summands == 1:
            return clause
        if clause.kind == "split":
            raise BeyondError("a sum whose number of parts changes")
        before, after = self.position[:start], self.position[start + self.spec.width :]
        targets = (
            SymbolicTarget((*before, *t.coordinates, *after), t.copies) for t in clause.targets
        )
        return replace(clause, targets=tuple(targets))

    def confined(self, where: str | None) -> SymbolicGame:
        """The same moves, on just the positions that meet a condition, if there is one."""
        if not where:
            return self
        narrower = copy.copy(self)
        narrower.domain = conjunction(self.domain, self.read(where, True).term)
        narrower.region = where
        narrower.is_position = Predicate("position", self.position, narrower.domain)
        return narrower

    def read(self, text: str, condition: bool) -> ReadTerm:
        """An expression in the coordinates."""
        try:
            shape = integers(len(self.position))
            rules = read_expression(Expression(text), shape, self.spec.bind, {}, condition)
        except NotPlainError:
            raise BeyondError("more than plain integer code") from None
        return reading(rules, self.position, condition)

    def has(self, kind: str) -> bool:
        return any(clause.kind == kind for clause in self.moves)

    def steps(self) -> Iterator[tuple[Term, SymbolicTarget]]:
        """Each position that a move names, and the formula for when it does."""
        for clause in self.moves:
            for target in clause.targets:
                yield conjunction(self.domain, clause.guard, le(1, target.copies)), target

    def terms(self) -> list[Term]:
        return [self.domain, *(t for c in (*self.moves, *self.failures) for t in c.terms())]

    @cached_property
    def has_products(self) -> bool:
        """Or quotients or powers, of two unknowns."""
        hard = (t for t in subterms(*self.terms()) if t.op in ("*", "//", "%", "**", "gcd"))
        return any(all(x.constant is None and None in x.bounds for x in t.args) for t in hard)

    @cached_property
    def parameters(self) -> list[str]:
        """The coordinates that no move changes."""
        targets = [target.coordinates for clause in self.moves for target in clause.targets]
        return [x.name for k, x in enumerate(self.position) if all(t[k] is x for t in targets)]

    @cached_property
    def is_sum(self) -> bool:
        """Whether there are several coordinates, and each move changes just one."""
        targets = [target.coordinates for clause in self.moves for target in clause.targets]
        changes = (sum(map(operator.is_not, target, self.position)) for target in targets)
        return len(self.position) > len(self.parameters) + 1 and {*changes} == {1}

    @cached_property
    def largest(self) -> int:
        """The largest number as the rules write it, which may be what play counts up to."""
        written = (abs(e.value) for e in expressions(self.form.body) if isinstance(e, Const))
        top, normalised = max(written, default=0), max(self.constants, default=0)
        return top if top > normalised - _SLACK else normalised

    @cached_property
    def constants(self) -> list[int]:
        """The sizes of the numbers in the rules, ascending."""
        found: set[int] = set()
        for term in subterms(*self.terms()):
            if term.op == "sum":
                coefficients, constant = linear(term)
                found.update(coefficients.values(), [constant])
            elif term.op in ("lookup", "member"):
                found.update(term.data)
        return sorted({abs(number) for number in found})
