"""Questions about a fixed number of piles, by what holds for any number."""

import itertools
import math
from dataclasses import replace

from grundy.answers import verdicts
from grundy.certificates.theorem import ListProof, Theorem
from grundy.engines.box import Box, Census, of_outcomes
from grundy.errors import BeyondError, UndecidedError, UnsettledError
from grundy.list_laws.counting import ListCounter
from grundy.list_rules.piles import Piles
from grundy.list_rules.rules import list_name
from grundy.logic.arithmetic import number
from grundy.logic.formulas import conjunction, substitute
from grundy.logic.lists.folds import written_out
from grundy.logic.python import python
from grundy.logic.term import variable
from grundy.methods.lists import patience
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.planning.context import Context
from grundy.planning.copies import Figures
from grundy.planning.list_hunts import ListHunts
from grundy.planning.problem import Problem, Proposal, Region, Reply, Want
from grundy.results.verdict import Verdict

_FEW, _CORNER, _MOST_SCALARS, _TURN, _LONGEST_LAW = 4, 5, 100, 2e6, 400
_NO_PILES = f"there are at most {_FEW} piles"


def _theorem(game: Game, context: Context) -> Theorem | None:
    found: Theorem | None = context.answer(
        context.problem(Region.ANY_LENGTH, pieces=[(game, ())], want=Want.OUTCOME)
    )
    return found


def _has_piles(game: Game, width: int) -> bool:
    return (
        bool(game.signature.starred and list_name(game))
        and width - len(game.signature.named) > _FEW
    )


def prove(problem: Problem, context: Context) -> Reply:
    question = problem.question
    assert question
    if not _has_piles(question.game, len(question.names)):
        return _NO_PILES
    if question.claim or question.where or question.values:
        return "it gives only the whole law of who wins"
    piles = question.names[len(question.game.signature.named) :]

    def run() -> Verdict | None:
        if not (theorem := _theorem(question.game, context)):
            return None
        proof = theorem.on_lists
        assert proof.law
        law = f"(lambda {proof.rules.spec.list_name}: {proof.law})(({', '.join(piles)}))"
        try:
            plain = python(written_out(proof.rules.read(proof.law).term, [*map(variable, piles)]))
            law = (
                plain
                if len(plain) < max(_LONGEST_LAW, 30 * len(piles)) or "nim_sum" in law
                else law
            )
        except BeyondError:
            if "nim_sum" in law:
                return None
        return replace(verdicts.proved(theorem), law=law, names=question.names)

    return Proposal(run, math.inf, _TURN)


def by_copies(problem: Problem, context: Context) -> Reply:
    box, game, named = problem.box, problem.game, len(problem.game.signature.named)
    assert box
    if box.filters or len({*box.ranges[named:]}) > 1 or math.prod(box.sizes[:named]) > 1:
        return "the piles have different ranges, or conditions"
    parts = (
        context.kept(ListHunts).of(game).parts
        if problem.play is Play.VALUES and list_name(game)
        else None
    )
    if not isinstance(parts, Piles) or not parts.where_is_of_each:
        return "the piles are not independent"
    scalars = dict(zip(game.signature.named, (span[0] for span in box.ranges), strict=False))
    pile = Box((parts.game(scalars),), box.ranges[-1:])

    def run() -> Figures:
        found: Figures = context.answer(
            context.of_box(Region.COPIES, pile, copies=len(box.ranges) - named, mod=problem.mod)
        )
        context.sources.insert(0, "a sum of its piles")
        return Figures(found.lost, found.total, None)

    return Proposal(run, final=True)


def _counted(proof: ListProof, box: Box, mod: int | None, context: Context) -> tuple[int, int]:
    """The lost positions, and all."""
    rules, named = proof.rules, len(proof.rules.spec.scalars)
    assert proof.law
    asked = conjunction(rules.domain, *(rules.read(x.expression.text).term for x in box.filters))
    formulas, spans = (
        [conjunction(asked, rules.read(proof.law).term), asked],
        [range(max(0, x.start), x.stop) for x in box.ranges],
    )
    lost = total = 0
    for scalars in itertools.product(*spans[:named]):
        given = dict(zip(rules.position.scalars, map(number, scalars), strict=True))
        a, b = ListCounter(
            [substitute(x, given) for x in formulas], spans[named:], context.budget
        ).counts(mod)
        lost, total = lost + a, total + b
    return lost, total


def count(problem: Problem, context: Context) -> Reply:
    box, game, named = problem.box, problem.game, len(problem.game.signature.named)
    assert box
    long, hunt = problem.region is Region.ARRAYS, context.kept(ListHunts)
    if not long and not _has_piles(game, len(box.ranges)):
        return _NO_PILES
    if problem.keep or box.summand or (problem.want is Want.VALUE and problem.play is Play.VALUES):
        return "it counts only who wins"
    causes = ["The scalars have too many values."] * (math.prod(box.sizes[:named]) > _MOST_SCALARS)

    def failure() -> UnsettledError:
        why = (
            [*causes, *hunt.of(game).notes, "No law was found."][0]
            if list_name(game)
            else "They are not numbers."
        )
        return UnsettledError(
            f"So many piles can be counted only by a law for any number of them. {why}"
        )

    def then(theorem: Theorem) -> Census | Figures | None:
        proof = theorem.on_lists
        try:
            lost, total = _counted(proof, box, problem.mod, context)
        except UndecidedError as error:
            context.budget.check()
            causes.append(f"The law is `{proof.law}`, and no count is known for {error}.")
            return None
        few = replace(
            box,
            ranges=box.ranges[: named + _CORNER - 1 + (len(box.ranges) - named + _CORNER - 1) % 2],
            filters=(),
        )
        context.compare(few, lambda corner: of_outcomes(*_counted(proof, corner, None, context)))
        context.sources.append(
            f"a count along the piles by a proved law ({verdicts.method_on_lists(theorem)})"
        )
        return Figures(lost, total, None) if long else of_outcomes(lost, total)

    def run() -> Theorem | None:
        return None if causes or not list_name(game) else _theorem(game, context)

    return Proposal(run, patience(context), _TURN, then, False, failure=failure if long else None)
