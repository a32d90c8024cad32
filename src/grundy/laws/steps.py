"""One step of a law's induction, taken with the live generator and with no prover.

A law that fails at a step is false somewhere, however far out the step lies.
"""

import contextlib
import itertools
import random
from collections.abc import Callable, Iterable, Iterator

from grundy.engines.box import Box, Point
from grundy.engines.definition import position_label
from grundy.errors import GrundyError
from grundy.expr import Expression
from grundy.laws import witnesses
from grundy.laws.law import Formula, Law
from grundy.laws.proof import Proof
from grundy.laws.question import Question
from grundy.laws.symbolic import SymbolicGame
from grundy.model.convention import Play
from grundy.model.metering import metered
from grundy.model.options import Offer, targets
from grundy.nimbers import nim_sum
from grundy.periods.cycle import Periodic
from grundy.rules.comparison import is_quick, probes
from grundy.runtime.budget import Budget, Spend

Label = Callable[[Point], int]

_MOST_LABELS = 3000
"""For a proved law in all, and for a guess at one position."""
_FAR_STEPS, _STEPS_A_LABEL = 1e6, 8
"""For all the far positions of a guess, and for evaluating it once."""
_EACH_SIZE, _FARTHEST = 8, 2**64  # Points at each size, and the last size.


class _OutsideError(Exception):
    """The law does not speak of an option, or there are too many."""


class _Steps:
    def __init__(
        self,
        question: Question,
        label: Label,
        values: bool,
        where: str | None,
        spend: Spend | None = None,
    ) -> None:
        """With `spend`, the work is counted."""
        self._question, self._label, self._values, self._spend = question, label, values, spend
        filters = (question.term(Expression(where)),) if where else ()
        self.box = Box((question.game,) * question.summands, (), filters)
        self.left = _MOST_LABELS

    def _at(self, point: Point) -> int:
        self.left -= 1
        if self._spend:
            self._spend(_STEPS_A_LABEL)
        if self.left < 0 or not self.box.holds(point):
            raise _OutsideError
        return self._label(point) if self._values else int(bool(self._label(point)))

    def _options(self, point: Point) -> Iterator[int | None]:
        """The label of each; None for a sum that outcomes alone do not settle."""
        game, state = self._question.game, self.box.state(point)
        for index, position in enumerate(state):
            before, after = sum(state[:index], ()), sum(state[index + 1 :], ())
            spend = self._spend
            for option in metered(game, position, spend) if spend else game.options(position):
                labels = [self._at((*before, *target, *after)) for target in targets(option)]
                if isinstance(option, Offer) or len(labels) == 1:
                    yield max(labels)
                elif len(state) > 1 or self._question.play is Play.MISERE:
                    yield None
                else:
                    yield nim_sum(labels) if self._values or sum(labels) < 2 else None

    def fails(self, point: Point) -> bool:
        try:
            stated, seen = self._at(point), {*self._options(point)}
        except _OutsideError:
            return False
        known = {label for label in seen if label is not None}
        if None in seen:
            return stated in known and (self._values or not stated)
        play = Play.OUTCOMES if self._question.play is Play.VALUES else self._question.play
        return stated != position_label(Play.VALUES if self._values else play, known)


def labeller(question: Question, law: Law) -> Label:
    if isinstance(law, Periodic):
        return lambda point: law.label(*point)
    if isinstance(law, Formula):
        term = question.term(Expression(law.text))
        return lambda point: witnesses.claimed(term, law.values, point)
    return lambda point: int(
        not law.automaton.accepts(dict(zip(question.names, point, strict=True)))
    )


def against_proof(question: Question, symbolic: SymbolicGame, proof: Proof) -> Point | None:
    """A position that shows a proof to be about other rules than the generator's."""
    parts = [
        p
        for p in probes(question.game, symbolic.spec.width, symbolic.form)
        if is_quick(symbolic.form, p)
    ]
    sums = [
        sum((parts * question.summands)[i:][: question.summands], ()) for i in range(len(parts))
    ]
    stated = [(proof.law, proof.where if proof.confined else None), (proof.claim, proof.where)]
    for law, where in stated[proof.partial :]:
        steps = law and _Steps(question, labeller(question, law), law.values, where)
        for point in sums if steps else ():
            with contextlib.suppress(GrundyError):  # A number in the law may grow too long.
                if steps and steps.fails(point):
                    return point
    return None


def farther(ranges: Iterable[range], closed: Iterable[bool]) -> Iterator[list[Point]]:
    """A few points at twice the size of a box, then at four times, and so on."""
    rng, axes = random.Random(0), [*zip(ranges, closed, strict=True)]

    def coordinate(span: range, shut: bool, times: int) -> int:
        reach = len(span) * (1 if shut or rng.random() < 0.25 * (len(axes) > 1) else times)
        return span.start + rng.randrange(reach // 2 * (len(axes) == 1), reach)

    for times in itertools.takewhile(_FARTHEST.__gt__, (2 << i for i in itertools.count())):
        yield [(*(coordinate(*axis, times) for axis in axes),) for _ in range(_EACH_SIZE)]


def against_guess(
    question: Question, label: Label, values: bool, points: Iterable[list[Point]], budget: Budget
) -> Point | None:
    """The points grow by degrees, since any rules may take very long at a large one."""
    where = question.where.expression.text if question.where else None
    steps = _Steps(question, label, values, where, budget.spend)
    with budget.trying(_FAR_STEPS, GrundyError):
        for point in itertools.chain.from_iterable(points):
            steps.left = _MOST_LABELS
            if steps.fails(point):
                return point
            if steps.left < 0:
                break
    return None
