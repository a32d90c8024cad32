"""The one place that chooses how a problem is answered.

Each method says what it would cost, or why it does not apply, and the cheapest is run. A search
cannot know its cost. Searches therefore go first, in turns that double, and each stops at a share
of the least cost that is known. So none holds up a cheaper method by more than a constant factor.
"""

import contextlib
import importlib
import math
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from grundy.errors import TimeLimitError
from grundy.model.convention import Play
from grundy.planning import costs
from grundy.planning.context import Context
from grundy.planning.problem import Problem, Proposal, Region, Reply, Want
from grundy.words import cut, show

POSITION, PART, BOX, COPIES, FORMULA, EVERYTHING, ARRAYS, ANY_LENGTH = Region


class Method(NamedTuple):
    name: str
    where: str
    """Its module in `methods/` and its function, which is imported when it is first considered."""
    regions: Region
    overhead: float = 0
    """The steps that it takes just to start. It is not considered beside a lower cost."""
    scores: bool | None = False
    """Whether it is for games that are played for points. None if it is for both kinds."""

    def propose(self, problem: Problem, context: Context) -> Reply:
        module, _, function = self.where.partition(":")
        found = importlib.import_module(f"grundy.methods.{module}")
        reply: Reply = getattr(found, function or "propose")(problem, context)
        return reply


METHODS = [
    Method("turn as a coordinate", "turns", POSITION | BOX | COPIES, scores=None),
    Method("score of the position", "turns:by_scores", POSITION, scores=True),
    Method("alpha-beta search", "alpha_beta", PART, scores=True),
    Method("law of a long list", "lists:for_long", PART),
    Method("graph with cycles", "cycles", POSITION | BOX | COPIES),
    Method("tame sums", "misere:by_tameness", POSITION | BOX | COPIES),
    Method("misère quotient", "misere:by_quotient", POSITION | BOX | COPIES),
    Method("search of misère sums", "misere:by_search", POSITION | BOX | COPIES),
    Method("copies of a box", "copies", COPIES),
    Method("decomposition", "decomposition", POSITION | BOX),
    Method("nim-sum of the parts", "nim_sum", POSITION),
    Method("pruned search", "pruning", PART | BOX),
    Method("take-and-break code", "heaps", PART | BOX | FORMULA),
    Method("closed form or coin theorem", "formulas", PART | BOX),
    Method("search for outcomes", "first_win:to_the_end", PART | BOX),
    Method("table", "table", PART | BOX, scores=None),
    Method("first winning move", "first_win:in_turns", PART),
    Method("search of a small reach", "reach", PART | BOX, 1e6),
    Method("recurrence", "recurrence", PART | BOX, 5e5),
    Method("sweep", "sweeps:for_labels", PART | BOX, 5e5),
    Method("sweep of outcomes", "sweeps:for_outcomes", PART | BOX, 5e5),
    Method("sieve", "sieve", PART | BOX, 5e5),
    Method("period", "heap_laws:by_period", EVERYTHING),
    Method("period of a misère quotient", "heap_laws:by_quotient", EVERYTHING),
    Method("law for any length", "lists:for_short", PART, 3e6),
    Method("copies of one pile", "many_piles:by_copies", ARRAYS),
    Method("count by a law for any length", "many_piles:count", BOX | ARRAYS, 3e6),
    Method("law for any number of piles", "many_piles:prove", EVERYTHING),
    Method("sum of the list's parts", "list_laws:by_parts", ANY_LENGTH),
    Method("induction on folds", "list_laws:by_induction", ANY_LENGTH),
    Method("learnt automaton", "list_laws:by_automaton", ANY_LENGTH),
    Method("law", "law", PART | BOX | FORMULA | EVERYTHING, 3e6),
    Method("law of the score", "score_law", PART, 3e6, scores=True),
    Method("pattern", "pattern", PART | BOX | FORMULA, 3e6),
]
"""In the order in which they are considered."""

_SHARE = 0.5
"""Of the least known cost, for each search."""
_WAIT, _WAIT_FOR_A_COUNT = 6e7, 1e7
"""The steps that nim-values are worth, where outcomes would do. A count needs them less."""
_HOPELESS, _TIMES_THE_LIMIT = 6e11, 20
"""A sure cost is refused beyond a week; or beyond a time limit, by more than estimates are off."""

_listener = ContextVar[Callable[[str], object] | None]("who is told each plan", default=None)
_depth = ContextVar("how many plans are under way", default=0)


@contextlib.contextmanager
def telling(listener: Callable[[str], object] | None) -> Iterator[None]:
    """Within the block, each line of each plan goes to the listener as soon as it is known."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


class Planner(Context):
    def answer(self, problem: Problem) -> Any:
        token = _depth.set(_depth.get() + 1)
        try:
            return _Plan(self, problem).run()
        finally:
            _depth.reset(token)


@dataclass
class _Entry:
    name: str
    proposal: Proposal
    spent: float = 0
    turns: int = 0


class _Plan:
    def __init__(self, context: Context, problem: Problem) -> None:
        self._context, self._problem, self._budget = context, problem, context.budget
        self._known: list[_Entry] = []
        self._searches: list[_Entry] = []
        self._failed: list[Proposal] = []
        self._listener = None if context.checking else _listener.get()

    def run(self) -> Any:
        if self._listener:
            self._listener("    " * (_depth.get() - 1) + f"Plan for {_described(self._problem)}:")
        other_kind = self._problem.play is not Play.SCORES
        for method in METHODS:
            suits = method.regions & self._problem.region and method.scores is not other_kind
            if suits and (found := self._consider(method)):
                return found
        return self._finish()

    def _tell(self, name: str, text: str) -> None:
        if self._listener:
            self._listener("    " * (_depth.get() - 1) + f"  {name}: {text}")

    def _rival(self, valued: bool = False) -> float:
        proposals = (entry.proposal for entry in self._known)
        return min((p.cost for p in proposals if p.values or not valued), default=math.inf)

    def _consider(self, method: Method) -> Any:
        if self._rival(self._problem.want is Want.EITHER) < method.overhead:
            return self._tell(method.name, f"takes {costs.in_words(method.overhead)} just to start")
        reply = method.propose(replace(self._problem, rival=self._rival()), self._context)
        if isinstance(reply, str):
            return self._tell(method.name, f"does not apply, since {reply}")
        entry = _Entry(method.name, reply)
        if reply.turn:
            most = self._most(entry)
            limit = f"for at most {costs.in_words(most)}" if most < math.inf else "until it ends"
            self._tell(entry.name, f"searches {limit}")
            self._searches.append(entry)
            if found := self._turn(entry):
                return found
        else:
            self._tell(
                entry.name, costs.in_words(reply.cost) + ", for outcomes" * (not reply.values)
            )
            self._add(entry)
        return self._finish() if reply.final else None

    def _add(self, entry: _Entry) -> None:
        problem, counted = self._problem, self._problem.box and not self._problem.keep
        self._known.append(entry)
        if self._rival() > max(self._budget.granted or 0, _WAIT):
            self._context.too_far = problem
        if problem.want is Want.EITHER and self._rival(True) <= (
            _WAIT_FOR_A_COUNT if counted else _WAIT
        ):
            self._problem = replace(problem, want=Want.VALUE)
            self._known = [other for other in self._known if other.proposal.values]

    def _most(self, search: _Entry) -> float:
        return min(search.proposal.cost, _SHARE * self._rival())

    def _turn(self, search: _Entry) -> Any:
        """A search that has ended, or has had its share, leaves the list."""
        proposal, budget, sources = search.proposal, self._budget, len(self._context.sources)
        search.turns += 1
        turn = proposal.turn * (2.0**search.turns - 1) - search.spent
        if search.turns > 1 and len(self._searches) == 1:
            turn = math.inf
        before, found, ended = budget.spent, None, False
        with budget.allowance(self._most(search) - search.spent), budget.allowance(turn, turn=True):
            found, ended = (proposal.run(), True) if turn > 0 else (None, False)
        search.spent += budget.spent - before
        if ended or search.spent >= self._most(search):
            self._searches.remove(search)
            self._failed.append(proposal)
            fate = "answers" if found else "found nothing" if ended else "was stopped"
            self._tell(search.name, f"{fate} after {costs.in_words(search.spent)}")
        if found := found and proposal.then(found):
            return found
        del self._context.sources[sources:]
        return None

    def _finish(self) -> Any:
        """Try all that has been proposed so far."""
        while self._searches:
            for search in [*self._searches]:
                if found := self._turn(search):
                    return found
        for entry in sorted(self._known, key=lambda entry: entry.proposal.cost):
            self._known.remove(entry)
            self._require_hope(entry)
            if entry.proposal.sure and self._budget.steps_left < entry.proposal.cost:
                self._budget.spend(entry.proposal.cost)  # It could not end within the allowance.
            self._tell(entry.name, "is chosen")
            sources = len(self._context.sources)
            if found := entry.proposal.run():
                return found
            self._tell(entry.name, "cannot finish")
            del self._context.sources[sources:]
        for proposal in self._failed:
            if proposal.failure and not self._problem.region & FORMULA:
                raise proposal.failure()
        return None

    def _require_hope(self, entry: _Entry) -> None:
        """Refuse at once what is sure to take far too long."""
        cost, granted, context = entry.proposal.cost, self._budget.granted, self._context
        if cost <= max(granted or 0, _WAIT) or context.saved.resumable:
            return
        hopeless = _HOPELESS if granted is None else _TIMES_THE_LIMIT * granted
        if entry.proposal.sure and hopeless < cost < math.inf:
            limit = "--time-limit allows it" if granted is None else "The time limit is far less"
            raise TimeLimitError(
                f"The quickest method ({entry.name}) would take {costs.duration(cost)}. {limit}."
            )


def _described(problem: Problem) -> str:
    if problem.question:
        return f"the law of {problem.question.game.name}"
    if problem.region is ANY_LENGTH:
        return f"the law of {problem.game.name} at any length"
    if problem.box:
        ranges = " ".join(
            f"{show(span[0], 24)}..{show(span[-1], 24)}" for span in problem.box.ranges[:32]
        )
        return f"{problem.game.name} on {ranges}"
    if problem.position:
        return cut(str(problem.position), 70)
    return "the part " + cut(
        f"{problem.game.name}({', '.join(map(show, problem.pieces[0][1][:99]))})", 60
    )
