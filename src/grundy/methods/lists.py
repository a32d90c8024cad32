"""A position with many piles or a long word, by a law for any length."""

import heapq
import math

from grundy.engines.oracle import Oracle
from grundy.errors import GrundyError, PatternError
from grundy.model.convention import Play
from grundy.model.faults import sampled
from grundy.model.game import Game
from grundy.planning import costs
from grundy.planning.context import Context
from grundy.planning.problem import Problem, Proposal, Region, Reply, Want
from grundy.words import plural

SHORT = 8
"""Up to so many piles have laws of their own."""
_SHORT_WORD = 14
_GLANCE, _TURN, _STEPS_A_POSITION = 3e5, 2e6, 0.05
_LARGEST = 8


def _refusal(problem: Problem) -> str | None:
    if not problem.pieces or costs.list_length(*problem.pieces[0]) is None or problem.summed:
        return "the position is not one list of piles, nor a word over an alphabet"
    if problem.game.closed_form and problem.play is Play.VALUES:
        return "the game has a closed form"
    return None


def for_long(problem: Problem, context: Context) -> Reply:
    if reason := _refusal(problem):
        return reason
    game, budget = problem.game, context.budget
    piece = max(problem.pieces, key=lambda piece: costs.list_length(*piece) or 0)
    if (length := costs.list_length(*piece) or 0) <= (_SHORT_WORD if game.alphabet else SHORT):
        return "the list is short"
    rival = (
        2.0 ** min(length, costs.LONG)
        if game.alphabet
        else _STEPS_A_POSITION * min(costs.volume_of(piece), 2**costs.LONG)
    )
    if length <= costs.LONG**2 and costs.searches_in(
        problem.play, piece, budget, _GLANCE / max(1, length / 20) ** 2
    ):
        return "play reaches few positions"
    steps = min(max(rival, _TURN) if length <= costs.LONG else math.inf, patience(context))
    return Proposal(lambda: _oracle(problem, context, length > costs.LONG), steps, steps)


def patience(context: Context) -> float:
    return 0.6 * (context.budget.granted or costs.PATIENCE)


def for_short(problem: Problem, context: Context) -> Reply:
    if reason := _refusal(problem):
        return reason
    if problem.game.alphabet or not 4 <= (costs.list_length(*problem.pieces[0]) or 0) <= SHORT:
        return "a law for just so many piles is quicker"
    return Proposal(lambda: _oracle(problem, context, False), patience(context), _TURN)


def _oracle(problem: Problem, context: Context, hopeless: bool) -> Oracle | None:
    """An error in the rules is no error here, since it may lie where play never comes."""
    from grundy.planning.list_hunts import ListHunts
    from grundy.planning.list_oracles import ByParts, ListOracle, oracle_of

    game, budget = problem.game, context.budget

    def plan(part: Game, positions: list[tuple[int, ...]]) -> Oracle:
        pieces = [(part, at) for at in heapq.nlargest(_LARGEST, positions)]
        found: Oracle = context.answer(
            context.problem(Region.PART, pieces=pieces, want=Want.VALUE, alone=False)
        )
        return found

    hunt, theorem = context.kept(ListHunts).of(game), None
    try:
        parts = hunt.parts if problem.play is Play.VALUES else None
        if not parts and problem.want is not Want.VALUE:
            theorem = context.answer(
                context.problem(Region.ANY_LENGTH, pieces=[(game, ())], want=Want.OUTCOME)
            )
        fit = None if parts or theorem else hunt.trusted()
    except GrundyError as error:
        budget.check()
        context.obstacles.append(
            f"A law for any length needs rules that work everywhere, but: {error}"
        )
        return None
    if parts or theorem:
        # These rest on the rules themselves, and on no promise.
        budget.notes[:] = [note for note in budget.notes if note != sampled(game, "symmetric=True")]
    if parts:
        return ByParts(game.name, parts, plan, budget)
    if theorem:
        return oracle_of(hunt, theorem, budget)
    context.obstacles += [
        f"No law for any length was proved. {note}".strip() for note in hunt.notes[:1] or [""]
    ]
    if fit:
        method = f"a pattern, checked on {plural(fit.positions, 'position')}"
        if context.trust_pattern:
            return ListOracle(
                game, hunt.spec, fit.law, hunt.outcomes(fit.law), method, budget, False
            )
        context.pattern = PatternError(
            "This is too long for a search, and no law was proved. So far, the P-positions fit "
            f"`{fit.law}` ({method}). To answer from that, add --trust-pattern (in Python, "
            "trust_pattern=True)."
        )
        if hopeless:
            raise context.pattern
    return None
