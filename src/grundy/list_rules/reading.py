"""All that is read in rules on a list: their kinds of move, their parts and their rewrites."""

import contextlib
import itertools
from collections import Counter
from collections.abc import Callable, Iterable

from grundy.errors import NotPlainError, RulesError, UndecidedError
from grundy.list_rules.comparison import positions, require_same, shapes
from grundy.list_rules.conditions import require, rules_hold
from grundy.list_rules.heads import Heads
from grundy.list_rules.parts import NotPartsError, Part, Parts
from grundy.list_rules.piles import Piles
from grundy.list_rules.rewriting import RewriteTable, table_of
from grundy.list_rules.rules import ListRules, Point, list_name, spec_of
from grundy.list_rules.runs import LetterRuns
from grundy.model.game import Game
from grundy.model.metering import metered
from grundy.model.options import targets
from grundy.rules.values import UnsupportedError
from grundy.runtime.budget import Budget

_READING_STEPS, _STEPS_A_POSITION, _STEPS_A_MOVE = 3e4, 1e4, 60
_FAILURES = (NotPartsError, UndecidedError, UnsupportedError)


def rules_of(game: Game, misere: bool, budget: Budget) -> ListRules:
    """Compared with the generator. Raises `NotPlainError`."""
    if (key := (rules_of, game, misere)) not in budget.facts:
        budget.spend(_READING_STEPS)
        try:
            if game.signed or game.loopy or game.offers or game.turns:
                raise NotPlainError(
                    "For any length, the rules may not be signed or loopy, nor offer."
                )
            game.examine()
            require_same(game, rules := ListRules(spec_of(game, misere)), budget)
            budget.facts[key] = rules
        except NotPlainError as error:
            budget.facts[key] = error
    if isinstance(found := budget.facts[key], NotPlainError):
        raise found
    assert isinstance(found, ListRules)
    return found


def _words(rules: ListRules) -> list[Point]:
    """The same for every reading of the rules, so that a certificate need not list them."""
    inside = rules.function(rules.domain)
    drawn = positions(None, rules.spec, 2, 25, [(length, 0) for length in range(10)])
    return [point for point in drawn if inside(*point)[0]]


def parts_of(rules: ListRules, budget: Budget) -> tuple[Parts, list[str]] | None:
    """With the conditions that were proved."""
    ways: list[Callable[[], Parts]] = [lambda: Piles(rules)]
    if rules.spec.alphabet and not rules.spec.scalars:
        ways = [
            lambda: LetterRuns(rules, _words(rules), budget),
            lambda: Heads(rules, _words(rules)),
        ]
    for way in () if rules.spec.misere or rules.spec.turns else ways:
        with contextlib.suppress(*_FAILURES):
            parts = way()
            parts.source({})
            conditions = itertools.chain(
                parts.conditions, rules_hold(rules, bool(rules.spec.alphabet))
            )
            return parts, require(rules, conditions, budget)
    return None


def agreed_parts(game: Game, rules: ListRules, budget: Budget) -> Parts | None:
    """As `parts_of`, if the rules of a part also give the generator's moves on a sample."""
    if not (found := parts_of(rules, budget)):
        return None
    parts, spec, part = found[0], rules.spec, found[0].game()

    def odd(positions: Iterable[Part]) -> frozenset[Part]:
        """In a sum, two equal parts cancel, and one with no move is nothing."""
        counts = Counter(positions).items()
        return frozenset(
            x for x, count in counts if count % 2 and any(True for _ in part.options(x))
        )

    def of(point: Point) -> list[Part]:
        return [position for _, position in parts.of(point)]

    with contextlib.suppress(NotPlainError, RulesError):
        for point in positions(game, spec, 4, 5, shapes(spec, 0)):
            with budget.allowance(_STEPS_A_POSITION):
                whole = {
                    odd(of(spec.point(x)))
                    for option in metered(game, spec.coordinates(point), budget.spend)
                    for x in targets(option)
                }
                each = {
                    odd([*of(point), x, *targets(option)])
                    for x in of(point)
                    for option in part.options(x)
                }
                budget.spend(_STEPS_A_MOVE * len(whole))
                if whole != each:
                    budget.note(
                        "The parts that were read in the rules were not used: at "
                        f"{game.show(spec.coordinates(point))}, the generator gives other moves."
                    )
                    return None
        return parts
    return None


def tables_of(rules: ListRules, budget: Budget) -> tuple[list[RewriteTable], list[str]] | None:
    """With the conditions that were proved."""
    with contextlib.suppress(*_FAILURES):
        points = _words(rules) if rules.spec.alphabet and not rules.spec.scalars else []
        found = (table_of(rules, kind, points, budget) for kind in rules.kinds if points)
        if points and len(tables := [*filter(None, itertools.takewhile(bool, found))]) == len(
            rules.kinds
        ):
            conditions = (condition for table in tables for condition in table.conditions(rules))
            return tables, require(rules, conditions, budget)
    return None


def piles_of(game: Game, budget: Budget) -> Piles | None:
    """If the rules treat each of their piles alone, and all alike."""
    if not game.signature.starred or not list_name(game):
        return None
    with contextlib.suppress(NotPlainError):
        found = agreed_parts(game, rules_of(game, False, budget), budget)
        return found if isinstance(found, Piles) else None
    return None
