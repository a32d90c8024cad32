"""What a piece of the rules does, as formulas about the position."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from grundy.logic.formulas import FALSE, TRUE, choice, conjunction, disjunction, either, substitute
from grundy.logic.term import Term
from grundy.rules.form import Var

Values = Mapping[Var, Term]


@dataclass(frozen=True)
class SymbolicTarget:
    coordinates: tuple[Term, ...]
    copies: Term


@dataclass(frozen=True)
class Clause:
    """There is a move for each choice of the variables that meets the guard."""

    variables: tuple[Term, ...]
    guard: Term
    kind: str
    """"move", "split" or "offer"; or "failure", where the rules raise or never finish."""
    targets: tuple[SymbolicTarget, ...] = ()
    counters: tuple[tuple[Term, Term], ...] = field(default=(), compare=False)
    """Variables that count a loop's passes, each with the value of the loop's own variable."""
    points: tuple[Term, ...] = ()
    """One, if the kind is "gain" or "again"."""

    def terms(self) -> list[Term]:
        named = (x for t in self.targets for x in (*t.coordinates, t.copies))
        return [self.guard, *named, *self.points]

    def substituted(self, replacements: Mapping[Term, Term]) -> Clause:
        def new(term: Term) -> Term:
            return substitute(term, replacements)

        targets = tuple(
            SymbolicTarget(tuple(map(new, t.coordinates)), new(t.copies)) for t in self.targets
        )
        variables = tuple(v for v in self.variables if v not in replacements)
        return Clause(
            variables, new(self.guard), self.kind, targets, points=(*map(new, self.points),)
        )


@dataclass(frozen=True)
class Path:
    """A way through some statements. At most one choice of its variables meets its condition."""

    values: Values
    condition: Term = TRUE
    variables: tuple[Term, ...] = ()

    def joined(self, other: Path) -> Path:
        values = {
            var: (either if var.type == "bool" else choice)(self.condition, term, other.values[var])
            for var, term in self.values.items()
            if var in other.values
        }
        variables = tuple(dict.fromkeys(self.variables + other.variables))
        return Path(values, disjunction(self.condition, other.condition), variables)


@dataclass
class Effect:
    clauses: list[Clause] = field(default_factory=list)
    ends: dict[int | None, Path] = field(default_factory=dict)
    """By the label that control leaves for; None for going on to the next statement."""

    def end(self, label: int | None, path: Path) -> None:
        if path.condition is not FALSE:
            self.ends[label] = self.ends[label].joined(path) if label in self.ends else path

    def add(self, clauses: Iterable[Clause], condition: Term, variables: tuple[Term, ...]) -> None:
        for clause in clauses:
            if (guard := conjunction(condition, clause.guard)) is not FALSE:
                both = tuple(dict.fromkeys(variables + clause.variables))
                self.clauses.append(replace(clause, variables=both, guard=guard))

    def include(self, later: Effect, condition: Term, variables: tuple[Term, ...] = ()) -> None:
        """Take in what happens under a condition."""
        self.add(later.clauses, condition, variables)
        for label, path in later.ends.items():
            both = tuple(dict.fromkeys(variables + path.variables))
            self.end(label, Path(path.values, conjunction(condition, path.condition), both))
