"""The proof of a law by induction on a ranking, and its conditions.

No move joins two lost positions. From every other position, one of a few *replies* is legal and
leads to a lost one. Every move lowers the ranking, so play ends.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grundy.errors import BeyondError
from grundy.list_rules import sequences
from grundy.list_rules.conditions import ListCondition, require, rules_hold
from grundy.list_rules.flow import LoopChoice
from grundy.list_rules.rules import ListRules, MoveKind, code
from grundy.list_rules.values import ZERO, ListItems, ListSegment, Value, integer
from grundy.logic.formulas import (
    FALSE,
    TRUE,
    choice,
    conjunction,
    differ,
    disjunction,
    eq,
    le,
    lt,
    negation,
    substitute,
)
from grundy.logic.lists import folds
from grundy.logic.lists.folds import LENGTH, PLACE
from grundy.logic.term import Term, variable
from grundy.rules.values import UnsupportedError
from grundy.runtime.budget import Budget

FIRST_LEGAL = "first"
"""In a reply: the first place at which the move is legal."""
ORDERS = {"from the left": (False, False), "from the right": (True, False)}
ORDERS |= {f"{name}, descending": (back, True) for name, (back, _) in ORDERS.items()}
"""The last entry of a ranking may be the list itself, read from one end as in a dictionary."""


class ListReply(NamedTuple):
    kind: int
    choices: tuple[str, ...]
    """An expression for each, which may use the earlier ones by `choice_names`."""
    when: str | None = None
    """The first reply whose test holds is played. None stands for the test that it wins."""


@dataclass(frozen=True)
class ListInduction:
    law: str
    ranking: tuple[str, ...]
    replies: tuple[ListReply, ...]
    moves: tuple[ListReply, ...] = ()
    """Under misère play, those that show that a lost position has a move."""


def choice_names(rules: ListRules, kind: MoveKind) -> list[str]:
    """As in the rules where that can be."""
    names: list[str] = []
    for chosen in kind.choices:
        usual = {"place": "ijk", "number": "ktu", "array": ["chosen", "amounts"]}[chosen.kind]
        hints = [chosen.hint] * (
            chosen.kind == "number" and chosen.hint.isascii() and len(chosen.hint) > 1
        )
        tries = (
            *hints,
            *usual,
            *(f"{usual[0]}{k}" for k in range(len(names) + len(rules.spec.names) + 1)),
        )
        names.append(next(name for name in tries if name not in (*rules.spec.names, *names)))
    return names


def choice_term(rules: ListRules, kind: MoveKind, index: int, text: str) -> Term:
    """In the variables of the earlier choices; for an array, also in `PLACE`."""
    earlier: dict[str, Value] = {}
    for name, chosen in zip(choice_names(rules, kind)[:index], kind.choices, strict=False):
        run = ListItems((ListSegment(folds.item(PLACE, chosen.name), TRUE, (ZERO, LENGTH)),))
        earlier[name] = run if chosen.kind == "array" else variable(chosen.name)
    places = (folds.is_place(variable(c.name)) for c in kind.choices[:index] if c.kind == "place")
    value, flow = rules.value(text, rules.position, conjunction(rules.domain, *places), earlier)
    try:
        if kind.choices[index].kind != "array":
            return integer(value)
        match sequences.ordered(flow, value, "choose").segments:
            case [segment] if (
                segment.places == (ZERO, LENGTH) and segment.test is TRUE and not segment.backwards
            ):
                return choice(le(kind.choices[index].high, 1), 0, integer(segment.value))
    except UnsupportedError as error:
        raise BeyondError(f"terms that {error}") from None
    raise BeyondError("a reply that does not choose a number for each place")


class Made(NamedTuple):
    """A reply, in terms of the position alone."""

    kind: MoveKind
    choices: tuple[Term, ...]

    def of(self, term: Term) -> Term:
        """A term in the kind's choices."""
        for chosen, value in zip(self.kind.choices, self.choices, strict=True):
            term = _with_choice(term, chosen, value)
        return term

    @property
    def legal(self) -> Term:
        # The guard takes it that an array has no negative entry.
        pairs = zip(self.kind.choices, self.choices, strict=True)
        natural = (folds.every(le(0, value)) for chosen, value in pairs if chosen.kind == "array")
        return conjunction(self.of(self.kind.guard), *natural)


def _with_choice(term: Term, chosen: LoopChoice, value: Term) -> Term:
    if chosen.kind == "array":
        return folds.with_array(term, chosen.name, value)
    return substitute(term, {variable(chosen.name): value})


def made(rules: ListRules, reply: ListReply) -> Made:
    if not 0 <= reply.kind < len(rules.kinds) or len(
        (kind := rules.kinds[reply.kind]).choices
    ) != len(reply.choices):
        raise BeyondError("a reply that is no move of the rules")
    terms = [
        None if text == FIRST_LEGAL else choice_term(rules, kind, index, text)
        for index, text in enumerate(reply.choices)
    ]
    for index, chosen in enumerate(kind.choices):
        if (term := terms[index]) is None:
            guard = kind.guard
            for other, value in [*zip(kind.choices, terms, strict=True)][::-1]:
                guard = _with_choice(guard, other, value) if value else guard
            if chosen.kind != "place" or terms.count(None) > 1:
                raise BeyondError("a first legal move that is not at one place")
            term = terms[index] = folds.fold(
                "min", folds.abstracted(guard, variable(chosen.name)), PLACE
            )
        terms[index + 1 :] = (x and _with_choice(x, chosen, term) for x in terms[index + 1 :])
    return Made(kind, (*filter(None, terms),))


def falls(rules: ListRules, kind: MoveKind, entry: str) -> tuple[Term, Term]:
    """That a move lowers an entry of a ranking, which has a least value; and that it keeps it."""
    given = conjunction(rules.domain, kind.guard)
    if entry not in ORDERS:
        before, after = (
            rules.read(entry, at, given, test=False).term for at in (None, kind.target)
        )
        return conjunction(lt(after, before), le(0, before)), eq(after, before)
    backwards, descending = ORDERS[entry]
    if kind.target.items.order or (descending and not rules.spec.alphabet):
        raise BeyondError("an order of lists that may have no end")
    flow = rules.flow(given)
    try:
        old, new = rules.position.items, kind.target.items
        same_length = eq(sequences.length(flow, new), LENGTH)
        a, b = (code(sequences.at(flow, seq, PLACE)) for seq in (old, new))
    except UnsupportedError as error:
        raise BeyondError(f"terms that {error}") from None
    changed = negation(eq(a, b))
    place = folds.fold("max" if backwards else "min", changed, PLACE)
    lower = folds.at(lt(a, b) if descending else lt(b, a), place)
    return conjunction(same_length, folds.some(changed), lower), FALSE


def ends(rules: ListRules, ranking: Sequence[str]) -> Iterator[ListCondition]:
    shown = (f"the list read {entry}" if entry in ORDERS else entry for entry in ranking)
    says = f"play ends, since every move lowers {', or else '.join(shown) or 'nothing'}"
    for kind in rules.kinds:
        lowered = FALSE
        for lower, same in reversed([falls(rules, kind, entry) for entry in ranking]):
            lowered = disjunction(lower, conjunction(same, lowered))
        yield ListCondition(says, conjunction(kind.guard, negation(lowered)))


def lost_after(rules: ListRules, kind: MoveKind, law: str) -> Term:
    return rules.read(law, kind.target, conjunction(rules.domain, kind.guard)).term


def none_joins(rules: ListRules, law: str) -> Iterator[ListCondition]:
    lost, fails = rules.read(law, given=rules.domain)
    yield ListCondition("the law can be evaluated at every position", fails)
    for kind in rules.kinds:
        both = conjunction(lost, kind.guard, lost_after(rules, kind, law))
        yield ListCondition("no move joins two lost positions", both)


def replies_win(rules: ListRules, proof: ListInduction) -> Iterator[ListCondition]:
    lost = rules.read(proof.law, given=rules.domain).term
    left, gaps = negation(lost), []
    for reply in proof.replies:
        move = made(rules, reply)
        wins = conjunction(move.legal, move.of(lost_after(rules, move.kind, proof.law)))
        when = wins if reply.when is None else rules.read(reply.when, given=rules.domain).term
        gaps.append(conjunction(left, when, negation(wins)))
        left = conjunction(left, negation(when))
    misere, says = rules.spec.misere, "from every other position{}, a reply leads to a lost one"
    for gap, guard in itertools.product(
        [*gaps, left], [kind.guard for kind in rules.kinds] if misere else [TRUE]
    ):
        yield ListCondition(says.format(" that has a move" * misere), conjunction(gap, guard))
    if not misere:
        return
    stuck = (negation(made(rules, move).legal) for move in proof.moves)
    yield ListCondition("every lost position has a move", conjunction(lost, *stuck))


def verify(rules: ListRules, proof: ListInduction, budget: Budget) -> list[str]:
    groups = (
        rules_hold(rules),
        ends(rules, proof.ranking),
        none_joins(rules, proof.law),
        replies_win(rules, proof),
    )
    return [step for group in groups for step in require(rules, group, budget)]


def agrees(
    rules: ListRules, law: str, claim: str, where: str | None, values: bool
) -> Iterator[ListCondition]:
    asked = rules.read(where or "True", given=rules.domain)
    said = rules.read(claim, given=conjunction(rules.domain, asked.term), test=not values)
    known = rules.read(law, given=rules.domain, test=not values).term
    wrong = disjunction(
        said.fails, negation(eq(known, said.term)) if values else differ(known, said.term)
    )
    yield ListCondition(
        "the claim says the same as the law",
        disjunction(asked.fails, conjunction(asked.term, wrong)),
    )
