"""What must hold for a law to be true, each as a formula that must have no model.

Together they are a proof by induction on the length of play.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

from grundy.errors import BeyondError
from grundy.laws.effects import Clause, SymbolicTarget
from grundy.laws.law import Formula, Law, read_law
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.arithmetic import minus, number, operation, plus, remainder
from grundy.logic.formulas import (
    FALSE,
    TRUE,
    choice,
    conjunction,
    differ,
    disjunction,
    eq,
    exists,
    le,
    lt,
    negation,
    substitute,
)
from grundy.logic.term import Predicate, Term, fresh


@dataclass(frozen=True)
class Condition:
    says: str
    violation: Term


def _at(symbolic: SymbolicGame, term: Term, target: SymbolicTarget) -> Term:
    return substitute(term, dict(zip(symbolic.position, target.coordinates, strict=True)))


def rules_hold(symbolic: SymbolicGame) -> Iterator[Condition]:
    """The other conditions rely on these."""
    if symbolic.failures:
        failing = (conjunction(symbolic.domain, clause.guard) for clause in symbolic.failures)
        yield Condition("the rules finish, with no error, at every position", disjunction(*failing))
    leaving = (
        conjunction(step, negation(symbolic.is_position(*target.coordinates)))
        for step, target in symbolic.steps()
    )
    region = f" where {symbolic.region}" if symbolic.region else ""
    yield Condition(f"every move leads to a position{region}", disjunction(*leaving))


def falls(symbolic: SymbolicGame, ranks: Sequence[Term], target: SymbolicTarget) -> Term:
    """Some rank goes down from 0 or more, and none before it goes up."""
    result = FALSE
    for rank in reversed(ranks):
        after = _at(symbolic, rank, target)
        down = conjunction(lt(after, rank), le(0, rank))
        result = disjunction(down, conjunction(le(after, rank), result))
    return result


def play_ends(symbolic: SymbolicGame, ranking: Sequence[str]) -> Condition:
    """With splits too, since a sum's parts then fall in the order of multisets."""
    readings = [symbolic.read(text, False) for text in ranking]
    ranks = [reading.term for reading in readings]
    ways = [conjunction(step, negation(falls(symbolic, ranks, t))) for step, t in symbolic.steps()]
    ways += [conjunction(symbolic.domain, reading.fails) for reading in readings]
    shown = f"({', '.join(ranking)}) in lexicographic order" if len(ranking) > 1 else ranking[0]
    return Condition(f"play ends, since each move lowers {shown}", disjunction(*ways))


def _odd(target: SymbolicTarget) -> Term:
    return conjunction(le(1, target.copies), eq(remainder(target.copies, 2), 1))


class Outcomes:
    """Judges options by a law for single positions."""

    def __init__(self, symbolic: SymbolicGame, losing: Callable[..., Term]) -> None:
        self._symbolic, self._losing = symbolic, losing

    def of(self, clause: Clause) -> tuple[Term, Term]:
        """When the option is surely P, and when it is surely N. A split may be neither."""
        targets = clause.targets
        winning = [
            conjunction(le(1, t.copies), negation(self._losing(*t.coordinates))) for t in targets
        ]
        none = negation(disjunction(*winning))
        if clause.kind != "split":
            return none, negation(none)
        if self._symbolic.spec.misere:
            parts = plus(*(operation("max", t.copies, 0) for t in targets))
            alone = eq(parts, 1)
            return conjunction(alone, none), disjunction(
                eq(parts, 0), conjunction(alone, negation(none))
            )
        if self._symbolic.has("offer"):  # Copying the opponent fails where they get to choose.
            return none, eq(
                plus(*(choice(w, t.copies, 0) for w, t in zip(winning, targets, strict=True))), 1
            )

        def same(a: SymbolicTarget, b: SymbolicTarget) -> Term:
            return conjunction(*map(eq, a.coordinates, b.coordinates))

        # P-parts drop out, and equal parts cancel.
        left = [
            conjunction(wins, reduce(differ, (conjunction(same(a, b), _odd(b)) for b in targets)))
            for a, wins in zip(targets, winning, strict=True)
        ]
        pairs = ((i, j) for i in range(len(targets)) for j in range(i))
        two = (
            conjunction(left[i], left[j], negation(same(targets[i], targets[j]))) for i, j in pairs
        )
        return negation(disjunction(*left)), conjunction(
            disjunction(*left), negation(disjunction(*two))
        )


def option_value(symbolic: SymbolicGame, value: Term, clause: Clause) -> Term:
    parts = (choice(_odd(t), _at(symbolic, value, t), 0) for t in clause.targets)
    return reduce(lambda a, b: operation("^", a, b), parts, number(0))


def some_move(symbolic: SymbolicGame, meets: Callable[[Clause], Term] = lambda _: TRUE) -> Term:
    return disjunction(
        *(exists(c.variables, conjunction(c.guard, meets(c))) for c in symbolic.moves)
    )


def _any_move(symbolic: SymbolicGame, start: Term, meets: Callable[[Clause], Term]) -> Term:
    """As `some_move` from a start, with the variables left free, which the procedures prefer."""
    return disjunction(
        *(conjunction(symbolic.domain, start, c.guard, meets(c)) for c in symbolic.moves)
    )


def law_holds(symbolic: SymbolicGame, law: Law) -> Iterator[Condition]:
    reading = read_law(law, symbolic)
    if reading.fails is not FALSE:
        yield Condition(
            "the law has a value at every position", conjunction(symbolic.domain, reading.fails)
        )
    if not symbolic.scored:
        yield from (_mex if law.values else _kernel)(symbolic, reading.term)
    elif law.values:
        yield from _minimax(symbolic, reading.term)
    else:
        raise BeyondError("a law of a game for points that does not give the score")


def _minimax(symbolic: SymbolicGame, score: Term) -> Iterator[Condition]:
    def total(clause: Clause) -> Term:
        later = plus(number(0), *(_at(symbolic, score, target) for target in clause.targets))
        return plus(*clause.points, later if clause.kind == "again" else minus(0, later))

    yield Condition("no move scores more", _any_move(symbolic, TRUE, lambda c: lt(score, total(c))))
    reached = some_move(symbolic, lambda clause: eq(total(clause), score))
    idle = conjunction(eq(score, 0), negation(some_move(symbolic)))
    yield Condition(
        "some move scores just that, or there is none and the score is 0",
        conjunction(symbolic.domain, negation(reached), negation(idle)),
    )


def _kernel(symbolic: SymbolicGame, law: Term) -> Iterator[Condition]:
    losing = Predicate("losing", symbolic.position, law)
    outcomes, here = Outcomes(symbolic, losing), losing(*symbolic.position)
    says = ["no move joins two P-positions", "every other position has a move to a P-position"]
    if symbolic.has("offer"):
        says = [
            "each move from a P-position lets the opponent keep an N-position",
            "every other position has a move that leaves only P-positions to choose from",
        ]
    elif symbolic.has("split"):
        says = [
            "each move from a P-position leaves an N-position",
            "every other position has a move that leaves a P-position",
        ]
        if not symbolic.spec.misere:
            says[1] += ", where equal parts cancel and P-parts drop out"
    yield Condition(says[0], _any_move(symbolic, here, lambda c: negation(outcomes.of(c)[1])))
    stuck = [
        symbolic.domain,
        negation(here),
        negation(some_move(symbolic, lambda c: outcomes.of(c)[0])),
    ]
    if symbolic.spec.misere:
        can_move = some_move(symbolic)
        yield Condition(
            "every P-position has a move", conjunction(symbolic.domain, here, negation(can_move))
        )
        yield Condition(f"{says[1]}, or no move at all", conjunction(*stuck, can_move))
    else:
        yield Condition(says[1], conjunction(*stuck))


def _length_base(value: Term) -> int | None:
    """The base, if a value may be a count of digits."""
    if value.op == "digits":
        return int(value.data)
    arms = {"if": value.args[1:], "sum": value.args[:1]}.get(value.op, ())
    return next(filter(None, map(_length_base, arms)), None)


def _summands(value: Term) -> list[Term]:
    return [x for arg in value.args for x in _summands(arg)] if value.op == "^" else [value]


def _by_summand(symbolic: SymbolicGame, value: Term) -> dict[Term, list[Clause]]:
    """The moves that change each term of a nim-sum, if each changes one and that is of any use."""
    parts = _summands(value)
    moves: dict[Term, list[Clause]] = {part: [] for part in parts}
    for clause in symbolic.moves:
        changed = [x for x in parts if any(_at(symbolic, x, t) is not x for t in clause.targets)]
        if clause.kind != "move" or len(changed) != 1:
            return {value: symbolic.moves}
        moves[changed[0]].append(clause)
    return moves if any(map(_length_base, parts)) else {value: symbolic.moves}


def _mex(symbolic: SymbolicGame, value: Term) -> Iterator[Condition]:
    """No prover reads a nim-sum of lengths, so there the Sprague-Grundy theorem adds them up."""
    if symbolic.spec.misere or symbolic.has("offer"):
        raise BeyondError("nim-values under misère play or with offers")
    parts, same, missed = _by_summand(symbolic, value), list[Term](), list[Term]()
    for part, clauses in parts.items():
        # A length compares only with another. Every number is the length of some other.
        base = _length_base(part)
        lower = operation("digits", fresh("lower"), data=base) if base else fresh("lower")
        values = [(clause, option_value(symbolic, part, clause)) for clause in clauses]
        same += (conjunction(symbolic.domain, c.guard, eq(x, part)) for c, x in values)
        reached = (exists(c.variables, conjunction(c.guard, eq(x, lower))) for c, x in values)
        below = conjunction(le(0, lower), lt(lower, part), negation(disjunction(*reached)))
        missed += (conjunction(symbolic.domain, wrong) for wrong in (lt(part, 0), below))
    each = "for each term of the nim-sum, " * (len(parts) > 1)
    yield Condition(f"{each}no move keeps the value", disjunction(*same))
    yield Condition(f"{each}every lower value, down to 0, is one move away", disjunction(*missed))


def follows(symbolic: SymbolicGame, law: Law, claim: Formula, where: str | None) -> Condition:
    """A claim about the positions that meet `where` agrees with a law."""
    known, claimed = read_law(law, symbolic).term, read_law(claim, symbolic)
    if claim.values and not law.values:
        raise BeyondError("nim-values from a law for outcomes")
    if claim.values:
        wrong = negation(eq(known, claimed.term))
    else:
        lost = lt(known, 0) if symbolic.scored else eq(known, 0) if law.values else known
        wrong = differ(lost, claimed.term)
    asked = symbolic.confined(where).domain
    says = f"the formula follows{f' where {where}' if where else ''}"
    return Condition(says, conjunction(asked, disjunction(claimed.fails, wrong)))
