"""Where the labels in the solution of a question come from: a law, or a printed table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from grundy.documents.tree import Block, Line, Paragraph, line, listed
from grundy.errors import BeyondError
from grundy.logic.arithmetic import number
from grundy.logic.formulas import negation
from grundy.logic.term import Term, subterms, value
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.model.options import Coordinates
from grundy.reasoning.functions import FUNCTIONS, named
from grundy.results.verdict import Verdict
from grundy.runtime.budget import Budget
from grundy.writeups import rules, tables
from grundy.writeups.laws import account_of, stated_law
from grundy.writeups.maths import Maths, related

Finder = Callable[[Game, int | None, bool], Verdict | None]
"""Looks for a proved law: of a game with so many piles, for nim-values or not."""
_WORKED_OUT = (*FUNCTIONS, "%", "//", "isqrt")
_MOST_WORKED_OUT = 4


@dataclass(frozen=True)
class Grounds:
    rules: list[Block]
    blocks: list[Block]
    """What shows that the labels are right."""
    label: Callable[[Coordinates], int]
    by_hand: bool
    verdict: Verdict | None = None
    law: Term | None = None

    def working(self, position: Coordinates) -> Line:
        """The values of the law's terms at a position."""
        theorem = self.verdict and self.verdict._theorem
        if not (self.law and theorem and theorem.symbolic):
            return ()
        coordinates = theorem.symbolic.position
        maths = Maths(coordinates).at(coordinates, [*map(number, position)])
        model = {x.name: y for x, y in zip(coordinates, position, strict=True)}
        terms = [t for t in subterms(named(self.law)) if t.op in _WORKED_OUT][::-1]
        try:
            lines = (
                maths.formula(t if value(t, model) else negation(t))
                if t.op == "scaled"
                else related(maths.term(t), "=", value(t, model))
                for t in terms[:_MOST_WORKED_OUT]
            )
            return listed(dict.fromkeys(lines))
        except BeyondError:
            return ()


def from_law(
    find: Finder, game: Game, piles: int | None, values: bool, budget: Budget
) -> Grounds | None:
    if not (verdict := find(game, piles, values)) or not (stated := stated_law(verdict)):
        return None
    account, law = account_of(verdict, budget, "In general."), stated[1]

    def label(position: Coordinates) -> int:
        found = value(law, dict(zip(verdict.names, position, strict=True)))
        return int(found if values else not found)

    blocks = [*account.answer, *account.small, *account.proof]
    return Grounds(account.rules, blocks, label, account.by_hand, verdict, law)


def from_table(
    game: Game, play: Play, starts: Iterable[Coordinates], values: bool, budget: Budget
) -> Grounds | None:
    if not (labels := tables.labels_from(game, play, starts, budget)):
        return None
    names = game.signature.names(len(next(iter(labels))))
    stated = [*rules.in_words(game, None, play is Play.MISERE)]
    return Grounds(
        stated, tables.finite(game, play, names, labels, values), labels.__getitem__, True
    )


def best(*makers: Callable[[], Grounds | None]) -> Grounds | None:
    """The first that a reader can check, or else the first that there is."""
    found = []
    for make in makers:
        if (source := make()) and source.by_hand:
            return source
        found += [source] if source else []
    return next(iter(found), None)


def by_computer(method: str, proved: bool) -> Paragraph:
    if not proved:
        text = (
            f"This is not proved. It rests on a pattern that fits all that was computed: {method}."
        )
        return Paragraph(line(text), "No proof.")
    text = (
        "No argument was found that is short enough to check by hand. The answer was computed, "
        f"by this method: {method}."
    )
    return Paragraph(line(text), "By computer.")


def require_same(written: object, computed: object) -> None:
    if written != computed:
        raise AssertionError(f"The written solution gives {written}, but the answer is {computed}.")
