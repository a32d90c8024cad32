"""Finding the argument that a person would give for a law."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grundy.errors import BeyondError, UndecidedError
from grundy.laws.proof import FlawError
from grundy.logic.arithmetic import minus
from grundy.logic.formulas import conjunction, le, negation, substitute
from grundy.logic.term import Term, subterms
from grundy.reasoning.argument import (
    Argument,
    Branch,
    Half,
    covering,
    representatives,
    unanswered,
    verify,
)
from grundy.reasoning.cases import cases_of
from grundy.reasoning.claim import Claim
from grundy.reasoning.classes import ClassTable
from grundy.reasoning.deduction import needed
from grundy.reasoning.halves import MOST_ROWS, Inward, Outward
from grundy.reasoning.kinds import Kind, Ply
from grundy.reasoning.lemmas import Instance
from grundy.reasoning.literals import Case, any_of, literal_of
from grundy.reasoning.strategy import candidates, ends_of

_MOST_REPAIRS = 8
_MOST_CHOICES = 2  # In a formula for nim-values. With more, its table is the plainer proof.
_MOST_ANSWERED = 4  # Kinds of move. With more, a list of replies is no pairing to remember.
_KEYS = ("low", "high", "%", "//")
"""Coordinates may be put in the order of these."""


def argument_for(claim: Claim, ranking: tuple[str, ...]) -> Argument:
    """It has passed `verify`. Raises `UndecidedError` if none is found."""
    if claim.value and sum(t.op in ("if", "lookup") for t in subterms(claim.value)) > _MOST_CHOICES:
        raise BeyondError("a formula that is only a table")
    ends = None
    with contextlib.suppress(*() if claim.misere else (UndecidedError,)):
        ends = ends_of(claim)
    *first, last = _forms(claim)
    for extremes in first:
        with contextlib.suppress(BeyondError):
            return _argued(claim, ranking, ends, extremes)
    return _argued(claim, ranking, ends, last)


def _forms(claim: Claim) -> list[bool]:
    """Whether to state the law with no `min`, `max` or `abs`: the likelier way first."""
    extremes = [t for t in subterms(claim.cold) if t.op in ("min", "max", "abs")]
    if not extremes:
        return [False]
    bare = {atom.term for atom in claim.atoms}
    spelt = (
        len(claim.position) < 3 or any(t.op == "abs" for t in extremes) or not bare & {*extremes}
    )
    return [spelt, not spelt]


def _argued(
    claim: Claim, ranking: tuple[str, ...], ends: tuple[Case, ...] | None, extremes: bool
) -> Argument:
    cold = cases_of(claim.cold, claim.domain, claim.context, extremes)
    stuck = (ends or ()) if claim.misere else ()
    answers = _answers(claim, cold)
    table = ClassTable.of(claim, cold)
    if table and (outward := table.outward()) and (inward := table.inward(stuck)):
        with contextlib.suppress(FlawError):  # The examples may have missed an exception.
            verify(argument := Argument(claim, cold, ends, outward, inward, ranking, answers))
            return argument
    inward = _inward(claim, cold, stuck)
    verify(argument := Argument(claim, cold, ends, _outward(claim, cold), inward, ranking, answers))
    return argument


def _outward(claim: Claim, cold: tuple[Case, ...]) -> Half:
    kinds = representatives(claim)
    rows: list[Branch] = []
    symmetric, steps = len(kinds) < len(claim.kinds), list[Instance]()
    for kind in kinds:
        finder = Outward(claim, cold, kind)
        half = _complete(finder, (), (), kind)
        rows += half.rows
        steps += half.steps
        symmetric |= half.symmetric
        if len(rows) > MOST_ROWS:
            raise BeyondError("more cases than a person would read")
    rows.sort(key=lambda row: cold.index(row.start))
    return Half(tuple(rows), (), symmetric, tuple(dict.fromkeys(steps)))


def _inward(claim: Claim, cold: tuple[Case, ...], ends: Sequence[Case]) -> Half:
    literals = dict.fromkeys([*(x for case in cold for x in case), *claim.atoms])
    finder = Inward(claim, cold, ends, candidates(claim, [*literals]))
    plans = [(plan.cost, given) for given in _orders(claim) if (plan := finder.plan(given))]
    for _, given in sorted(plans, key=lambda plan: plan[0])[:2]:
        with contextlib.suppress(BeyondError):
            return _complete(finder, given, ends, None)
    raise BeyondError("more cases than a person would read")


def _orders(claim: Claim) -> Iterator[Case]:
    """Nothing, and then each way to sort the coordinates that symmetry exchanges."""
    yield ()
    following: dict[Term, Term] = {}
    for swap in claim.swaps:
        following.setdefault(swap.first, swap.second)
    for first in [*following][:1]:
        keys = (t for t in subterms(claim.cold) if t.op in _KEYS and t.free == first.free)
        for key in (first, *keys):
            pairs = ((substitute(key, {first: x}) for x in pair) for pair in following.items())
            yield tuple(filter(None, (literal_of(le(*pair)) for pair in pairs)))


def _complete(
    finder: Outward | Inward, given: Case, ends: Sequence[Case], kind: Kind | None
) -> Half:
    """With rows that are proved to leave nothing out."""
    claim = finder.claim
    for _ in range(_MOST_REPAIRS):
        rows, symmetric = finder.checked(given)
        half = Half(tuple(rows), given, symmetric)
        known, covered = covering(claim, finder.cold, ends, half, kind)
        examples = finder.examples
        steps = needed(claim.domain, known, covered, examples, examples.mask(known))
        if steps is not None:
            return replace(half, steps=tuple(steps))
        if not (models := finder.counterexamples(conjunction(known, negation(covered)))):
            break
        finder.learn(models)
    raise BeyondError("cases that are not plainly all")


def _answers(claim: Claim, cases: Sequence[Case]) -> tuple[tuple[Ply, Ply], ...]:
    """A mirror or a pairing: replies that depend on the opponent's move alone."""
    cold, kinds = any_of(cases), representatives(claim)
    plain = all(kind.form == "move" and len(kind.variables) < 2 for kind in claim.kinds)
    if claim.value or not plain or len(kinds) > _MOST_ANSWERED:
        return ()
    moduli = sorted({x.modulus for case in cases for x in case if x.modulus})
    starts, answers = claim.examples.some([cold], 100), []
    for kind in kinds:
        move = Ply(kind, kind.variables)
        examples = starts.extended(kind.variables, claim.domain.symbolic.largest + 2)
        examples = examples.some([kind.guard], 500)
        mirrors = [kind.variables, *((minus(m, k),) for m in moduli for k in kind.variables)]
        for other, values in itertools.product(claim.kinds, mirrors):
            if len(other.variables) == len(values) and examples.count:
                missed = conjunction(
                    cold, unanswered(claim, cold, move, reply := Ply(other, values))
                )
                if not examples.mask(missed) and claim.domain.counterexample(missed) is None:
                    answers.append((move, reply))
                    break
        else:
            return ()
    return tuple(answers)
