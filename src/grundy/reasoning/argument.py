"""An argument for a law, and its verification. Nothing is written up that has not passed `verify`.

Cold positions are those where the law holds. Every move from one leads out, and from every other
position some move leads in. Each half is a list of cases.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from grundy.laws import conditions
from grundy.laws.proof import FlawError
from grundy.logic.formulas import (
    TRUE,
    conjunction,
    differ,
    disjunction,
    eq,
    exists,
    negation,
    substitute,
)
from grundy.logic.term import Term
from grundy.reasoning.claim import Claim
from grundy.reasoning.kinds import Kind, Ply, Swap, Target
from grundy.reasoning.lemmas import Instance, Role
from grundy.reasoning.literals import Case, all_of, any_of

_MOST_IMAGES = 800


@dataclass(frozen=True)
class Shown:
    """What is shown of one position that a move leaves."""

    target: Target
    facts: Case
    """In the law's own coordinates, which stand for those of the target."""
    cold: int | None = None
    """Which of the cold cases it is in. None if it is in none."""


@dataclass(frozen=True)
class Branch:
    """One case, and what one kind of move does in it."""

    start: Case
    """The cold case that the move leaves; nothing, if it leads in."""
    case: Case
    ply: Ply
    """A move that leads out has the kind's own variables for its values."""
    limits: Case
    """Of the kind's variables. A move out may assume them, and a move in must meet them."""
    shown: tuple[Shown, ...]
    twins: bool = False
    """Whether the move leaves two equal parts."""
    steps: tuple[Instance, ...] = ()
    sums: Case = ()
    """What is known of the variables, on the way to the facts."""


@dataclass(frozen=True)
class Half:
    rows: tuple[Branch, ...]
    given: Case = ()
    """An order of the coordinates, which symmetry allows the rows to assume."""
    symmetric: bool = False
    """Whether the rows cover the positions only up to symmetry."""
    steps: tuple[Instance, ...] = ()
    """Why they cover the positions."""
    classes: tuple[Term, ...] = ()
    """Remainders and small coordinates, if each row is for one value of each."""


@dataclass(frozen=True)
class Argument:
    claim: Claim
    cold: tuple[Case, ...]
    ends: tuple[Case, ...] | None
    """The positions with no move, if they are easily described. Misère play needs them."""
    outward: Half
    inward: Half
    ranking: tuple[str, ...]
    answers: tuple[tuple[Ply, Ply], ...] = ()
    """Each kind of move from a cold position, with a reply that leads back to one."""


def hypothesis(claim: Claim, row: Branch, given: Case, inward: bool) -> Term:
    assumed = claim.open if inward else conjunction(all_of(row.limits), any_of(row.ply.kind.either))
    return conjunction(claim.context, all_of((*given, *row.start, *row.case)), assumed)


def conclusion(claim: Claim, row: Branch, inward: bool) -> Term:
    facts = [claim.at(all_of(part.facts), part.target) for part in row.shown]
    facts.append(all_of(row.sums))
    facts += map(eq, *row.ply.targets) if row.twins else ()
    return conjunction(*facts, substitute(all_of(row.limits), row.ply.chosen) if inward else TRUE)


def follows(claim: Claim, row: Branch, given: Case = (), inward: bool = False) -> bool:
    """Whether each of a row's lemmas applies in its turn, and then its facts are evident."""
    known = hypothesis(claim, row, given, inward)
    for step in row.steps:
        if step.lemma.role is not Role.SILENT and not claim.domain.evident(known, step.ground):
            return False
        known = conjunction(known, step.formula)
    return claim.domain.evident(known, conclusion(claim, row, inward))


def images(pairs: Iterable[tuple[Term, Ply]], swaps: Sequence[Swap]) -> list[tuple[Term, Ply]]:
    """Conditions with their moves, and all that exchanging coordinates makes of them."""

    def key(formula: Term, ply: Ply) -> object:
        return frozenset(formula.args if formula.op == "and" else [formula]), ply

    found = [*pairs]
    seen = {key(*pair) for pair in found}
    for formula, ply in found:
        for swap in swaps if len(found) < _MOST_IMAGES else ():
            if key(*(image := (swap(formula), swap.ply(ply)))) not in seen:
                seen.add(key(*image))
                found.append(image)
    return found


def conditions_of(claim: Claim, half: Half) -> list[tuple[Term, Ply]]:
    """Where each row applies, with those that symmetry adds."""
    pairs = ((all_of((*half.given, *row.start, *row.case)), row.ply) for row in half.rows)
    return images(pairs, claim.swaps if half.symmetric else ())


def representatives(claim: Claim) -> list[Kind]:
    """One kind of move of each set that symmetry exchanges."""
    chosen, seen = [], set[Kind]()
    for kind in claim.kinds:
        if kind not in seen:
            chosen.append(kind)
            seen.update(p.kind for _, p in images([(TRUE, Ply(kind, kind.variables))], claim.swaps))
    return chosen


def covering(
    claim: Claim, cold: Sequence[Case], ends: Sequence[Case], half: Half, kind: Kind | None
) -> tuple[Term, Term]:
    """What must imply what, if the rows leave nothing out: of one kind outward, or else inward."""
    rows = conditions_of(claim, half)
    covered = disjunction(*(condition for condition, ply in rows if kind in (None, ply.kind)))
    if kind is None:
        return conjunction(claim.context, claim.open, negation(any_of([*cold, *ends]))), covered
    return conjunction(claim.context, any_of(cold), kind.guard), covered


def verify(argument: Argument) -> None:
    """Raises `FlawError` unless each statement follows from what the text gives as its reason."""
    claim, domain = argument.claim, argument.claim.domain
    cold, ends = any_of(argument.cold), argument.ends

    def never(says: str, violation: Term) -> None:
        if (model := domain.counterexample(conjunction(claim.context, violation))) is not None:
            raise FlawError(says, model)

    never("the cases are the law", differ(cold, claim.cold))
    never("play ends", conditions.play_ends(domain.symbolic, argument.ranking).violation)
    if ends is not None:
        moves = (exists(kind.variables, kind.guard) for kind in claim.kinds)
        never("just the ends have no move", differ(any_of(ends), negation(disjunction(*moves))))
    if claim.misere:
        if ends is None:
            raise FlawError("the ends are known", {})
        never("no end is cold", conjunction(any_of(ends), cold))
    for half, inward in ((argument.outward, False), (argument.inward, True)):
        for row in half.rows:
            _verify_row(claim, argument.cold, row, half.given, inward)
        lemmas = conjunction(*(step.formula for step in half.steps))
        stuck = (ends or ()) if claim.misere else ()
        kinds = representatives(claim) if half.symmetric else claim.kinds
        for kind in [None] if inward else kinds:
            known, covered = covering(claim, argument.cold, stuck, half, kind)
            if not domain.evident(conjunction(known, lemmas), covered):
                raise FlawError("the cases leave nothing out", {})
    for move, reply in argument.answers:
        never("the reply leads back", conjunction(cold, unanswered(claim, cold, move, reply)))


def unanswered(claim: Claim, cold: Term, move: Ply, reply: Ply) -> Term:
    """The move is legal, and then the reply is illegal or does not lead to a cold position."""
    back = conjunction(reply.clause.guard, claim.judged(reply.clause, cold)[0])
    return conjunction(move.clause.guard, negation(claim.at(back, move.targets[0])))


def _verify_row(claim: Claim, cold: Sequence[Case], row: Branch, given: Case, inward: bool) -> None:
    def require(says: str, known: Term, follows: Term) -> None:
        if not claim.domain.evident(known, follows):
            raise FlawError(says, {})

    if not follows(claim, row, given, inward):
        raise FlawError("the facts follow from the reasons given", {})
    clause, facts = row.ply.clause, conclusion(claim, row, inward)
    lost, won = claim.judged(clause, any_of(cold))
    if inward:
        require("the move is legal and leads in", facts, conjunction(clause.guard, lost))
    else:
        if row.ply.values != row.ply.kind.variables:
            raise FlawError("every move of the kind is meant", {})
        require("the limits are the rules' own", clause.guard, all_of(row.limits))
        # A fact may leave out values that no position has.
        positions = (claim.at(claim.domain.formula, target) for target in row.ply.targets)
        require("the move leads out", conjunction(facts, *positions), won)
    for part in row.shown:
        if part.cold is not None and row.ply.targets:
            require(
                "the case is the one named", facts, claim.at(all_of(cold[part.cold]), part.target)
            )
