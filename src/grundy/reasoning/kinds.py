"""The kinds of move that the rules have, in the variables of the rules' own loops."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from grundy.errors import BeyondError
from grundy.laws import merging
from grundy.laws.effects import Clause, SymbolicTarget
from grundy.logic.arithmetic import linear, minus, number, times
from grundy.logic.formulas import FALSE, TRUE, conjunction, differ, lt, negation, substitute
from grundy.logic.term import Term, subterms
from grundy.reasoning.cases import cases_of
from grundy.reasoning.domain import Domain
from grundy.reasoning.functions import named
from grundy.reasoning.literals import Case, all_of, any_of, conjuncts, literal_of, merged

Target = tuple[Term, ...]
_MOST_KINDS = 40
_MOST_VARIABLES = 3
_MOST_CHOICES = 3  # Each doubles the kinds.


@dataclass(frozen=True)
class Kind:
    """There is a move for each choice of the variables that meets the guard."""

    variables: tuple[Term, ...]
    limits: Case
    either: tuple[Case, ...]
    """The rest of the guard: one of these holds."""
    form: str
    """"move", "split" or "offer"."""
    targets: tuple[Target, ...]

    @cached_property
    def guard(self) -> Term:
        return conjunction(all_of(self.limits), any_of(self.either))

    @property
    def clause(self) -> Clause:
        targets = tuple(SymbolicTarget(target, number(1)) for target in self.targets)
        return Clause(self.variables, self.guard, self.form, targets)


@dataclass(frozen=True)
class Ply:
    """One move, with a term in the position for each variable."""

    kind: Kind
    values: tuple[Term, ...]

    @property
    def chosen(self) -> dict[Term, Term]:
        return dict(zip(self.kind.variables, self.values, strict=True))

    @cached_property
    def clause(self) -> Clause:
        return self.kind.clause.substituted(self.chosen)

    @property
    def targets(self) -> tuple[Target, ...]:
        return tuple(target.coordinates for target in self.clause.targets)


@dataclass(frozen=True, eq=False)
class Swap:
    """Two coordinates whose exchange changes nothing but the kinds of the moves."""

    first: Term
    second: Term
    kinds: Mapping[Kind, Kind]

    def __call__(self, term: Term) -> Term:
        return substitute(term, {self.first: self.second, self.second: self.first})

    def ply(self, ply: Ply) -> Ply:
        return Ply(self.kinds[ply.kind], tuple(map(self, ply.values)))


def kinds_of(domain: Domain, gathered: bool) -> tuple[Kind, ...]:
    """If `gathered`, moves that differ only in how much they take are one kind."""
    if len(domain.symbolic.moves) > _MOST_KINDS:
        raise BeyondError("too many kinds of move")
    moves = domain.symbolic.moves
    moves = merging.merged(moves, domain.position, 1) if gathered else moves
    written = (_as_written(clause, domain) for clause in moves)
    kinds = (_kind(part, domain) for clause in written for part in _by_choices(clause, domain))
    return tuple(dict.fromkeys(kind for kind in kinds if kind.guard is not FALSE))


def _by_choices(clause: Clause, domain: Domain, depth: int = 0) -> Iterator[Clause]:
    """One for each way that a conditional expression in a target goes."""
    coordinates = (x for target in clause.targets for x in target.coordinates)
    choice = next((t for t in subterms(*coordinates) if t.op == "if"), None)
    if choice is None or depth == _MOST_CHOICES:
        yield clause
        return
    for test, arm in zip((choice.args[0], negation(choice.args[0])), choice.args[1:], strict=True):
        part = clause.substituted({choice: arm})
        part = replace(part, guard=conjunction(clause.guard, test))
        if not domain.evident(named(part.guard), FALSE):
            yield from _by_choices(part, domain, depth + 1)


def _as_written(clause: Clause, domain: Domain) -> Clause:
    """With a letter for each loop's variable, in place of the count of its passes."""
    if len(clause.variables) > _MOST_VARIABLES:
        raise BeyondError("too many loops")
    count, counters = len(clause.variables), dict(clause.counters)
    letters = domain.unused("ijktsu" if count > 1 else "kjitsu", count)
    new: dict[Term, Term] = {}
    for old, letter in zip(clause.variables, letters, strict=True):
        counter = counters.get(old, old)
        negative = conjunction(named(clause.guard), lt(counter, 0))
        if not domain.symbolic.spec.signed and domain.counterexample(negative) is not None:
            counter = old  # The automata know only numbers that are not negative.
        sign = linear(counter)[0][old]
        new[old] = times(sign, minus(letter, substitute(minus(counter, times(sign, old)), new)))
    written = clause.substituted(new)
    return Clause(letters, written.guard, written.kind, written.targets)


def _kind(clause: Clause, domain: Domain) -> Kind:
    if any(target.copies.constant is None for target in clause.targets):
        raise BeyondError("a number of parts that varies")
    limits, rest = [], []
    for part in conjuncts(named(clause.guard)):
        literal = literal_of(part)
        inner = {term.op for term in subterms(*part.args)}
        if literal and inner.isdisjoint(("if", "lookup", "exists")):
            limits.append(literal)
        else:
            rest.append(part)
    either = cases_of(conjunction(*rest), domain, all_of(limits)) if rest else ((),)
    if len(either) == 1:
        limits, either = [*limits, *either[0]], ((),)
    targets = tuple(
        tuple(map(named, target.coordinates))
        for target in clause.targets
        for _ in range(min(target.copies.constant or 0, _MOST_KINDS + 1))
    )
    if len(targets) > _MOST_KINDS:
        raise BeyondError("too many parts")
    powers = (t for x in limits if 1 in x for t in x.term.args[:1] if t.op == "scaled")
    positive = conjunction(*(lt(0, power.args[0]) for power in powers))
    for limit in sorted(limits, key=lambda x: (x.term.op == "var", -x.size)):
        others = [other for other in limits if other is not limit]
        if domain.evident(conjunction(positive, all_of(others)), limit.formula):
            limits = others
    case = tuple(map(domain.clipped, merged(limits)))
    return Kind(clause.variables, case, either, clause.kind, targets)


def swaps_of(domain: Domain, kinds: tuple[Kind, ...], law: Term, context: Term) -> tuple[Swap, ...]:
    """Each is proved. The law need agree only where the context holds."""
    pairs = itertools.combinations(domain.position, 2)
    found = (_swap(domain, kinds, conjunction(context, law), *pair) for pair in pairs)
    return tuple(filter(None, found))


def _swap(domain: Domain, kinds: tuple[Kind, ...], law: Term, a: Term, b: Term) -> Swap | None:
    swap = Swap(a, b, images := dict[Kind, Kind]())
    order = [domain.position.index(swap(x)) for x in domain.position]

    def agree(left: Term, right: Term) -> bool:
        wrong = differ(left, right)
        return wrong is FALSE or domain.counterexample(wrong) is None

    for kind in kinds:
        swapped = [tuple(map(swap, target)) for target in kind.targets]
        shapes = Counter(swapped), Counter(tuple(t[i] for i in order) for t in swapped)
        alike = (k for k in kinds if (k.form, k.variables) == (kind.form, kind.variables))
        same = (
            k for k in alike if Counter(k.targets) in shapes and agree(swap(kind.guard), k.guard)
        )
        if (image := next(same, None)) is None:
            return None
        images[kind] = image
    return swap if agree(swap(domain.formula), TRUE) and agree(swap(law), law) else None
