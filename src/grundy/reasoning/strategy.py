"""Explicit moves that win, or that are just legal, wherever there is such a move."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from grundy.errors import BeyondError, UndecidedError
from grundy.logic.formulas import TRUE, conjunction, disjunction, negation
from grundy.logic.term import Term
from grundy.reasoning.argument import Argument, conditions_of
from grundy.reasoning.candidates import plies
from grundy.reasoning.cases import cases_of
from grundy.reasoning.claim import Claim
from grundy.reasoning.examples import Examples, Mask
from grundy.reasoning.functions import functions_in, size
from grundy.reasoning.kinds import Ply
from grundy.reasoning.literals import Case, Literal, any_of, literal_of
from grundy.reasoning.trees import Ending, cover, undominated

MOST_REPLIES = 24
_FEW = 10  # Beyond this, other moves than an argument's may make a shorter list.
_LONGEST = 45  # Likewise for a condition.
_MOST_REPAIRS = 20


@dataclass(frozen=True)
class Reply:
    """At a won position, the first reply whose condition holds is a winning move."""

    when: Term
    ply: Ply


def candidates(claim: Claim, literals: Sequence[Literal]) -> list[Ply]:
    spend = claim.domain.budget.spend
    return [ply for kind in claim.kinds for ply in plies(kind, claim.position, literals, spend)]


def cost_of(ply: Ply) -> float:
    written = (*ply.values, *(x for target in ply.targets for x in target))
    tricks = sum(not x.free for function in functions_in(*ply.values) for x in function.args)
    return 3 + sum(size(term) - 1 for term in written) / 5 + 6 * tricks


def _covering(
    claim: Claim,
    moves: Sequence[Ply],
    wanted: Term,
    works: Callable[[Examples, Ply], Mask],
    condition: Callable[[Ply], Term],
    examples: Examples,
) -> list[Ply]:
    """Few moves, of which one is proved to meet its condition wherever `wanted` holds."""
    for _ in range(_MOST_REPAIRS):
        endings = [Ending(works(examples, ply), cost_of(ply), ply) for ply in moves]
        chosen = cover(examples.every, undominated(examples.every, endings))
        if chosen is None or len(chosen) > MOST_REPLIES:
            break
        for ending in chosen[::-1]:
            if cover(examples.every, others := [e for e in chosen if e is not ending]) is not None:
                chosen = others
        missed = conjunction(wanted, *(negation(condition(ending.how)) for ending in chosen))
        if (model := claim.domain.counterexample(missed)) is None:
            return [ending.how for ending in chosen]
        examples = examples.plus([model])
    raise BeyondError("moves that have no short formula")


def _legal(examples: Examples, ply: Ply) -> Mask:
    return examples.at(ply.kind.variables, ply.values).mask(ply.kind.guard)


def legal_moves(claim: Claim) -> list[Ply]:
    """One of these is legal wherever there is a move."""
    moves, examples = candidates(claim, ()), claim.domain.examples.some([TRUE], 600)
    movable = 0
    for ply in moves:
        movable |= _legal(examples, ply)
    some = disjunction(*(kind.guard for kind in claim.kinds))
    examples = examples.only(examples.places(movable))
    return _covering(claim, moves, some, _legal, lambda ply: ply.clause.guard, examples)


def stuck(claim: Claim) -> Term:
    """The positions with no move, with no quantifier."""
    return conjunction(*(negation(ply.clause.guard) for ply in legal_moves(claim)))


def ends_of(claim: Claim) -> tuple[Case, ...]:
    return cases_of(stuck(claim), claim.domain, extremes=True)


def replies_of(argument: Argument) -> list[Reply] | None:
    """The argument's own moves, if they make a short list."""
    by_move: dict[Ply, list[Term]] = {}
    for condition, ply in conditions_of(argument.claim, argument.inward):
        by_move.setdefault(ply, []).append(condition)
    whens = {ply: disjunction(*conditions) for ply, conditions in by_move.items()}
    replies = [
        Reply(((one := literal_of(when)) and one.formula) or when, ply)
        for ply, when in whens.items()
    ]
    short = len(replies) <= _FEW and all(size(reply.when) <= _LONGEST for reply in replies)
    return replies if short else None


def winning_replies(claim: Claim) -> list[Reply]:
    """For a law of outcomes, whether or not it has an argument."""

    def wins(ply: Ply) -> Term:
        return conjunction(ply.clause.guard, claim.judged(ply.clause, claim.cold)[0])

    judged = {kind: wins(Ply(kind, kind.variables)) for kind in claim.kinds}

    def works(examples: Examples, ply: Ply) -> Mask:
        return examples.at(ply.kind.variables, ply.values).mask(judged[ply.kind])

    left = conjunction(negation(claim.cold), negation(stuck(claim)) if claim.misere else TRUE)
    examples = claim.examples.some([left], 1200)
    chosen = _covering(claim, candidates(claim, claim.atoms), left, works, wins, examples)
    replies = []
    for ply in chosen[:-1]:
        when = wins(ply)
        try:
            when = min(when, any_of(cases_of(when, claim.domain, left)), key=size)
        except UndecidedError:
            claim.domain.budget.check()
        replies.append(Reply(when, ply))
        left = conjunction(left, negation(when))
    return [*replies, *(Reply(TRUE, ply) for ply in chosen[-1:])]
