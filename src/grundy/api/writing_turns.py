"""The written solution of a position or a count, in a game with players, results or points."""

import itertools
from collections.abc import Callable

from grundy.documents.tree import Block, Document, Paragraph, line, say
from grundy.expr import Expression
from grundy.model.convention import Outcome, outcome_of, play_of
from grundy.model.game import Game, Part, Position
from grundy.plan import Planner
from grundy.planning.problem import Want
from grundy.results.count import Count
from grundy.results.solution import Solution
from grundy.results.verdict import Verdict
from grundy.runtime.budget import Budget
from grundy.writeups import counts, rules, turns
from grundy.writeups.laws import Account
from grundy.writeups.sources import Finder, by_computer, require_same

Accountant = Callable[[Verdict, Budget, str], Account]
_FEW_PILES, _MOST_TRIED = 4, 20_000
_LINE_STEPS = 2e7
"""For finding a line of best play."""


class _Writer:
    def __init__(self, game: Game, find: Finder, account: Accountant, budget: Budget) -> None:
        self._game, self._find, self._account, self._budget = game, find, account, budget
        self.context = Planner(play_of([game], None), budget)
        self.context.checking = True

    def judge(self, part: Part) -> tuple[Outcome, int | None]:
        answer = self.context.solver(position := Position((part,))).answer(position)
        assert answer
        return outcome_of(answer.label), answer.score

    def by_law(self, width: int, values: bool) -> tuple[Verdict, Account] | None:
        """A law says nothing of draws."""
        game, signature = self._game, self._game.signature
        if not game.turns or game.turns.draws_to or game.loopy:
            return None
        piles = width - len(signature.named) if signature.starred and width <= _FEW_PILES else None
        verdict = self._find(game, piles, values)
        return (
            (verdict, self._account(verdict, self._budget, "In general."))
            if verdict and verdict.law
            else None
        )

    def document(self, blocks: list[Block], by_hand: bool) -> tuple[Document, bool]:
        return Document(rules.title_of(self._game.name, self._game), blocks), by_hand


def of_position(
    result: Solution, find: Finder, account: Accountant, budget: Budget
) -> tuple[Document, bool]:
    (part,) = result.position.parts
    game, at, writer = part.game, part.coordinates, _Writer(part.game, find, account, budget)
    opening, asked = turns.rules_of(game), [*turns.question(result)]
    if result.status:
        return writer.document([opening, *asked, by_computer(result.method, False)], False)
    if table := turns.table([part], writer.judge, budget):
        return writer.document([opening, *asked, *table], True)
    plain = game.alphabet or all(type(x) is int for x in at)
    if plain and (found := writer.by_law(len(at), game.scored)):
        verdict, law = found
        said = Expression(str(verdict.law))(game.constants | _names(game, verdict, at))
        require_same(
            *((said, result.score) if game.scored else (bool(said), result.outcome == "P"))
        )
        verdict_text = (
            say("gives {}", said) if game.scored else line("holds" if said else "does not hold")
        )
        here = Paragraph(
            say("The law at the top {} here, which is the answer.", verdict_text), "This position."
        )
        return writer.document(
            [*law.rules, *asked, *law.answer, *law.small, *law.proof, here], law.by_hand
        )
    explanation = result.explanation
    with budget.trying(_LINE_STEPS):
        if not explanation and (
            answer := writer.context.solver(result.position, Want.OUTCOME, True).answer(
                result.position
            )
        ):
            explanation = answer.explain()
    blocks = [
        opening,
        *asked,
        by_computer(result.method, True),
        *turns.best_play(explanation or ""),
    ]
    return writer.document(blocks, False)


def _names(game: Game, verdict: Verdict, at: tuple[object, ...]) -> dict[str, object]:
    one_each = {} if verdict._any_length else dict(zip(verdict.names, at, strict=True))
    return game.signature.bind(at) | one_each


def of_count(
    result: Count, asked: counts.Counted, find: Finder, account: Accountant, budget: Budget
) -> tuple[Document, bool]:
    box, game = asked.box, asked.box.games[0]
    writer, question = (
        _Writer(game, find, account, budget),
        [*counts.question(result, asked, turns.starter(game))],
    )
    starts = (game.part(at) for at in itertools.product(*box.ranges) if box.holds(at))
    if box.volume <= _MOST_TRIED and (table := turns.table(starts, writer.judge, budget)):
        tally = Paragraph(line("The answer counts the entries of the starts."))
        return writer.document([turns.rules_of(game), *question, *table, tally], True)
    ending = by_computer(result.method, result.status is None)
    if result.status is None and (found := writer.by_law(len(box.ranges), False)):
        law = found[1]
        counted = Paragraph(
            line(f"The starts were counted by computer, by this method: {result.method}."),
            "The count.",
        )
        return writer.document(
            [*law.rules, *question, *law.answer, *law.small, *law.proof, counted], False
        )
    return writer.document([turns.rules_of(game), *question, ending], False)
