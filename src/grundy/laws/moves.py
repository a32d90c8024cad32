"""Playing by a law, from positions with far too many moves to list."""

import contextlib
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from grundy.errors import BeyondError, MemoryLimitError
from grundy.laws.conditions import Outcomes, law_holds, option_value
from grundy.laws.effects import Clause
from grundy.laws.law import Law, read_law
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.arithmetic import number, operation, plus
from grundy.logic.formulas import (
    TRUE,
    choice,
    conjunction,
    disjunction,
    eq,
    exists,
    le,
    lt,
    substitute,
)
from grundy.logic.nonlinear import witnesses
from grundy.logic.nonlinear.quantifiers import cases_of, inlined, opened
from grundy.logic.prover import Prover
from grundy.logic.term import Predicate, Term, fresh, value
from grundy.model.options import Offer, Option, Split, targets
from grundy.nimbers import nim_sum
from grundy.periods.cycle import Periodic
from grundy.runtime.budget import Spend
from grundy.words import roughly

_MOST_COPIES, _MOST_COUNTED = 10**6, 5  # Parts in memory; and tracks of an automaton.


def label_by(
    symbolic: SymbolicGame, law: Law, position: Sequence[int], prover: Prover | None = None
) -> int:
    if isinstance(law, Periodic):
        return law.label(position[0])
    term = read_law(law, symbolic).term
    try:
        found = value(term, dict(zip(symbolic.spec.names, position, strict=True)))
    except BeyondError:  # A loop in a claim.
        if prover is None:
            raise
        here = substitute(term, dict(zip(symbolic.position, map(number, position), strict=True)))
        found = prover.find(here) is not None
    return int(found) if law.values else int(not found)


def options_meeting(
    symbolic: SymbolicGame,
    prover: Prover,
    position: Sequence[int],
    meets: Callable[[Clause], Term],
    given: dict[str, int],
) -> Iterator[Option]:
    fixed = dict(zip(symbolic.spec.names, position, strict=True)) | given
    for clause in symbolic.moves:
        terms = [
            term
            for t in clause.targets
            for term in (
                operation("max", t.copies, 0),
                *(choice(le(1, t.copies), x, 0) for x in t.coordinates),
            )
        ]
        for found in prover.values(
            conjunction(symbolic.domain, clause.guard, meets(clause)), terms, fixed
        ):
            named: list[tuple[int, ...]] = []
            for start in range(0, len(found), step := len(position) + 1):
                copies, *coordinates = found[start : start + step]
                if copies > _MOST_COPIES:
                    raise MemoryLimitError(
                        f"A winning move leaves {roughly(copies)} parts. Try --moves 0."
                    )
                named += [tuple(coordinates)] * copies
            yield (
                named[0]
                if clause.kind == "move"
                else (Split if clause.kind == "split" else Offer)(tuple(named))
            )


def options_labelled(
    symbolic: SymbolicGame, prover: Prover, law: Law, position: Sequence[int], label: int
) -> Iterator[Option]:
    """The options with a nim-value; by a law for outcomes, those that are surely P."""
    if isinstance(law, Periodic):
        every = options_meeting(symbolic, prover, position, lambda _: conjunction(), {})
        return (option for option in every if _periodic_label(symbolic, law, option) == label)
    wanted = fresh("wanted")
    given = {wanted.name: label} if law.values else {}
    return options_meeting(symbolic, prover, position, _labelled(symbolic, law, wanted), given)


def _periodic_label(symbolic: SymbolicGame, law: Periodic, option: Option) -> int:
    """A move leaves several heaps only where the law is one of nim-values."""
    labels = [law.label(heap) for (heap,) in targets(option)]
    return nim_sum(labels) if labels else int(symbolic.spec.misere)


def _labelled(symbolic: SymbolicGame, law: Law, label: Term) -> Callable[[Clause], Term]:
    term = read_law(law, symbolic).term
    if law.values:
        return lambda clause: eq(option_value(symbolic, term, clause), label)
    outcomes = Outcomes(symbolic, Predicate("losing", symbolic.position, term))
    return lambda clause: outcomes.of(clause)[0]


def options_like(
    symbolic: SymbolicGame, prover: Prover, position: Sequence[int], wanted: Option | None
) -> Iterator[Option]:
    """The options that name the same positions as this one, or with None all of them."""

    def meets(clause: Clause) -> Term:
        if wanted is None:
            return conjunction()
        named = targets(wanted)
        same = (clause.kind == "offer") == isinstance(wanted, Offer)
        if not same or any(len(target) != len(position) for target in named):
            return disjunction()

        def copies(target: Sequence[int]) -> Term:
            here = ((t, conjunction(*map(eq, t.coordinates, target))) for t in clause.targets)
            return plus(*(choice(at, operation("max", t.copies, 0), 0) for t, at in here))

        total = plus(*(operation("max", t.copies, 0) for t in clause.targets))
        return conjunction(eq(total, len(named)), *(eq(copies(t), named.count(t)) for t in named))

    return options_meeting(symbolic, prover, position, meets, {})


def likely_options(
    symbolic: SymbolicGame, law: Law, position: Sequence[int], spend: Spend
) -> Iterator[Option]:
    """Where the provers cannot search the moves: those that the proof tries, and some others.

    The others are a loop's first, last and 2**k-th passes.
    """
    fixed = dict(zip(symbolic.spec.names, position, strict=True))
    powers = [number((1 << k) - 1) for k in range(max(map(abs, position)).bit_length() + 1)]
    tried: dict[tuple[str, ...], list[witnesses.Instance]] = defaultdict(list)
    with contextlib.suppress(BeyondError):
        *_, last = law_holds(symbolic, law)
        for case in cases_of(opened(inlined(last.violation))) if not law.values else ():
            for quantified, each in witnesses.Instances(case, bool, spend).chosen.items():
                tried[quantified.data] += each
    for clause in (c for c in symbolic.moves if c.kind == "move"):
        each = [*tried[tuple(x.name for x in clause.variables)]]
        if len(clause.variables) == 1:
            each += zip([*witnesses.ends(clause.variables[0], clause.guard), *powers], strict=True)
        for instance in dict.fromkeys(each) if clause.variables else [()]:
            with contextlib.suppress(BeyondError):
                chosen = [value(term, fixed) for term in instance]
                names = (*symbolic.position, *clause.variables)
                made = clause.substituted(
                    dict(zip(names, map(number, (*position, *chosen)), strict=True))
                )
                if min(chosen, default=0) >= 0 and opened(made.guard) is TRUE:
                    yield tuple(value(x, {}) for x in made.targets[0].coordinates)


def _ascending(rows: Sequence[Sequence[Term]]) -> Term:
    """In lexicographic order."""
    tests = []
    for low, high in itertools.pairwise(rows):
        rest = conjunction()
        for a, b in zip(low[::-1], high[::-1], strict=True):
            rest = disjunction(lt(a, b), conjunction(eq(a, b), rest))
        tests.append(rest)
    return conjunction(*tests)


def option_formulas(
    symbolic: SymbolicGame, law: Law, label: Term, symmetric: bool
) -> Iterator[tuple[list[Term], Term]]:
    """As `options_labelled`: variables for what a move leaves, sorted, and when there is one."""
    kinds: dict[tuple[bool, int], list[Clause]] = {}
    for clause in symbolic.moves:
        if any(target.copies.constant != 1 for target in clause.targets):
            raise BeyondError("a count of splits into any number of parts")
        kinds.setdefault((clause.kind == "offer", len(clause.targets)), []).append(clause)
    meets, width = _labelled(symbolic, law, label), len(symbolic.position)
    for (_, count), clauses in kinds.items():
        if count * width > _MOST_COUNTED:
            raise BeyondError("a count of moves with so many coordinates")
        rows = [[fresh("to") for _ in range(width)] for _ in range(count)]
        spellings = [[*itertools.permutations(row)] if symmetric else [tuple(row)] for row in rows]
        ways = []
        for clause in clauses:
            same = (
                conjunction(
                    *(
                        eq(x, y)
                        for t, row in zip(order, spelt, strict=True)
                        for x, y in zip(t.coordinates, row, strict=True)
                    )
                )
                for order in itertools.permutations(clause.targets)
                for spelt in itertools.product(*spellings)
            )
            made = conjunction(clause.guard, meets(clause), disjunction(*same))
            ways.append(exists(clause.variables, made))
        ordered = (_ascending([[x] for x in row]) for row in rows if symmetric)
        yield [*itertools.chain(*rows)], conjunction(disjunction(*ways), _ascending(rows), *ordered)
