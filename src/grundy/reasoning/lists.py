"""Reasons for a law on lists: what a move does to each number that the law speaks of.

The law is split into cases. Each fact about a case is first tried on examples, and then proved.
"""

import ast
import contextlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from grundy.errors import UndecidedError
from grundy.expr import Expression
from grundy.list_laws import induction
from grundy.list_laws.induction import ListInduction, ListReply
from grundy.list_rules import operators, sequences
from grundy.list_rules.comparison import positions, shapes
from grundy.list_rules.conditions import ListCondition, require
from grundy.list_rules.flow import ListFlow
from grundy.list_rules.rules import ListRules, MoveKind, code
from grundy.logic.arithmetic import minus, number, operation, remainder
from grundy.logic.formulas import (
    FALSE,
    TRUE,
    conjunction,
    eq,
    le,
    lt,
    negation,
)
from grundy.logic.lists.evaluation import evaluator
from grundy.logic.lists.folds import LENGTH, PLACE, fold, item, some
from grundy.logic.prover import Prover
from grundy.logic.term import Term, variable
from grundy.rules.values import UnsupportedError
from grundy.runtime.budget import Budget

_MOST_CASES, _MOVES_A_POSITION, _STEPS_A_FACT = 4, 8, 3e6
_OPPOSITES: dict[type, type[ast.cmpop]] = {ast.Eq: ast.NotEq, ast.Lt: ast.GtE, ast.Gt: ast.LtE}
_OPPOSITES |= {ast.NotEq: ast.Eq, ast.GtE: ast.Lt, ast.LtE: ast.Gt}
Case = tuple[str, ...]
"""Comparisons that all hold."""


def opposite(test: str) -> str:
    node = Expression(test).tree
    if isinstance(node, ast.Compare) and len(node.ops) == 1 and type(node.ops[0]) in _OPPOSITES:
        return ast.unparse(
            ast.Compare(node.left, [_OPPOSITES[type(node.ops[0])]()], node.comparators)
        )
    return ast.unparse(
        node.operand if isinstance(node, ast.UnaryOp) else ast.UnaryOp(ast.Not(), node)
    )


def cases_of(node: ast.expr, holds: bool = True) -> list[Case]:
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            return cases_of(operand, not holds)
        case ast.IfExp(test, then, otherwise):
            arms = (
                (cases_of(test, way), cases_of(arm, holds))
                for way, arm in ((True, then), (False, otherwise))
            )
            return [a + b for tests, cases in arms for a in tests for b in cases]
        case ast.BoolOp(op, values):
            parts = [cases_of(part, holds) for part in values]
            if isinstance(op, ast.Or) == holds:
                return [case for part in parts for case in part]
            return [sum(row, ()) for row in itertools.product(*parts)]
    return [(ast.unparse(node) if holds else opposite(ast.unparse(node)),)]


def quantities(node: ast.expr) -> Iterator[str]:
    """The numbers that a comparison is made of."""
    match node:
        case ast.Compare(left, _, others):
            for side in (left, *others):
                yield from quantities(side)
        case ast.BinOp(left, _, right):
            yield from (*quantities(left), *quantities(right))
        case ast.Call(ast.Name("min" | "max"), [a, b]):
            yield from (*quantities(a), *quantities(b))
        case ast.Constant():
            pass
        case _:
            yield ast.unparse(node)


class Change(NamedTuple):
    quantity: str
    how: str
    """`same`, `odd`, `other`, `no higher`, `lower`, or the difference as a number."""
    one_item: bool = False
    """Whether that is because just one of the items of a nim-sum changes."""


class Step(NamedTuple):
    """From a case, by these changes, to the comparisons that hold afterwards."""

    before: Case
    changes: tuple[Change, ...]
    after: Case
    evident: bool
    """Whether arithmetic alone leads from the one to the other."""
    several: str | None = None
    """What at least two piles do in this case, of which a move changes only one."""


@dataclass(frozen=True)
class ListArgument:
    lost: list[Case]
    moves: list[Step | None]
    """For each lost case."""
    replies: list[tuple[ListReply, Case | None]]
    """Each with the lost case that it leads to, if that is always the same."""
    one_pile: bool
    """Whether each move lowers one pile and changes nothing else."""


class _Facts:
    def __init__(self, rules: ListRules, budget: Budget) -> None:
        self._rules, self._budget = rules, budget
        inside = rules.function(rules.domain)
        self._points = [
            p for p in positions(None, rules.spec, 5, 30, shapes(rules.spec, 0)) if inside(*p)[0]
        ]
        self._ways = {
            kind: [
                (*p, *way)
                for p in self._points
                for way in itertools.islice(kind.ways(p), _MOVES_A_POSITION)
            ]
            for kind in rules.kinds
        }

    def before(self, text: str, test: bool = True) -> Term:
        return self._rules.read(text, given=self._rules.domain, test=test).term

    def after(self, kind: MoveKind, text: str, test: bool = True) -> Term:
        return self._rules.read(
            text, kind.target, conjunction(self._rules.domain, kind.guard), test
        ).term

    def _all_after(self, case: Case, kind: MoveKind) -> Term:
        return conjunction(*(self.after(kind, test) for test in case))

    def never(self, violation: Term, kind: MoveKind | None = None) -> bool:
        """With a kind, under its guard."""
        names = [*self._rules.names, *(chosen.name for chosen in (kind.choices if kind else ()))]
        rows, fails = self._ways[kind] if kind else self._points, evaluator([violation], names)
        self._budget.spend(8 * len(rows))
        if not any(fails(*row)[0] for row in rows):
            with contextlib.suppress(UndecidedError), self._budget.allowance(_STEPS_A_FACT):
                return bool(
                    require(
                        self._rules,
                        [ListCondition("", conjunction(kind.guard if kind else TRUE, violation))],
                        self._budget,
                    )
                )
        return False

    def always(self, case: Case, fact: Callable[[MoveKind], Term]) -> bool:
        given = conjunction(*map(self.before, case))
        return all(
            self.never(conjunction(given, negation(fact(kind))), kind) for kind in self._rules.kinds
        )

    def _changed(self, kind: MoveKind, among: Term = TRUE, lowered: bool = False) -> Term:
        """That the list keeps its length, and just one of some places changes."""
        flow = self._rules.flow(self._rules.domain, kind.guard)
        try:
            new = code(
                sequences.at(flow, sequences.ordered(flow, kind.target.items, "number"), PLACE)
            )
        except UnsupportedError:
            return FALSE
        differs = conjunction(among, negation(eq(new, item(PLACE))))
        higher = some(lt(item(PLACE), new)) if lowered else FALSE
        return conjunction(
            eq(sequences.length(flow, kind.target.items), LENGTH),
            eq(fold("sum", differs, 1), 1),
            negation(higher),
        )

    def one_pile(self) -> bool:
        return (
            not self._rules.spec.alphabet
            and not self._rules.spec.scalars
            and self.always((), lambda kind: self._changed(kind, lowered=True))
        )

    def _change(self, case: Case, quantity: str) -> Change | None:
        old = self.before(quantity, False)

        def changed(how: str, kind: MoveKind) -> Term:
            return _related(how, old, self.after(kind, quantity, False))

        for how in ("same", "-1", "1", "-2", "2", "odd", "lower", "other", "no higher"):
            if self.always(case, partial(changed, how)):
                plain = old.op == "fold" and old.data == "^" and old.args[1] is item(PLACE)
                return Change(
                    quantity,
                    how,
                    how == "other"
                    and plain
                    and self.always(case, lambda kind: self._changed(kind, old.args[0])),
                )
        return None

    def _follows(self, case: Case, changes: Sequence[Change], after: Case) -> bool:
        """With each quantity as an unknown."""
        named = [
            *dict.fromkeys(q for test in (*case, *after) for q in quantities(Expression(test).tree))
        ]
        unknowns = [
            {q: variable(f"{when}.{k}") for k, q in enumerate(named)} for when in ("old", "new")
        ]
        old, new = (
            [_abstract(Expression(test).tree, names) for test in tests]
            for tests, names in zip((case, after), unknowns, strict=True)
        )
        links = (
            _related(c.how, unknowns[0][c.quantity], unknowns[1][c.quantity])
            for c in changes
            if c.quantity in named
        )
        natural = (le(0, x) for names in unknowns for x in names.values())
        return (
            Prover(self._budget, False).find(
                conjunction(*natural, *old, *links, negation(conjunction(*new)))
            )
            is None
        )

    def _several(self, case: Case) -> tuple[str | None, Case]:
        """A test that two piles pass, and what therefore holds after a move in one pile."""
        name = self._rules.spec.list_name
        p = "q" if name == "p" else "p"
        tests = {
            "exceed 1": (f"{p} > 1", (f"max({name}) > 1",)),
            "are of the largest size": (
                f"{p} == max({name}, default=0)",
                (f"sum({name}) != 0", f"max({name}) != 0"),
            ),
        }
        for words, (test, kept) in tests.items():
            few = f"sum({test} for {p} in {name}) < 2"
            # The prover must be shown the one pile that would pass.
            first = f"{name}[next((i_ for i_, {p} in enumerate({name}) if {test}), 0)] > 1"
            if all(self.always((*case, few, x), lambda _: FALSE) for x in (first, opposite(first))):
                return words, kept
        return None, ()

    def step(self, case: Case, won: list[Case], one_pile: bool) -> Step | None:
        if self.always(case, lambda _: FALSE):
            return Step(case, (), (), True)
        after = next(
            (x for x in sorted(won, key=len) if self.always(case, partial(self._all_after, x))),
            None,
        )
        if after is None:
            return None
        named = dict.fromkeys(q for test in after for q in quantities(Expression(test).tree))
        changes = [*filter(None, (self._change(case, quantity) for quantity in named))]
        several, kept = self._several(case) if one_pile else (None, ())
        needed = tuple(test for test in after if test.replace(", default=0", "") not in kept)
        with contextlib.suppress(UndecidedError):
            if self._follows(case, changes, needed):
                for change in [*changes]:
                    changes = (
                        rest
                        if self._follows(case, rest := [c for c in changes if c != change], needed)
                        else changes
                    )
                return Step(case, (*changes,), after, True, several)
        return Step(case, (*changes,), after, False)

    def leads_to(self, given: Term, reply: ListReply, lost: list[Case]) -> Case | None:
        move = induction.made(self._rules, reply)
        if len(lost) == 1:
            return lost[0]
        missed = {case: negation(move.of(self._all_after(case, move.kind))) for case in lost}
        return next(
            (case for case in lost if self.never(conjunction(given, move.legal, missed[case]))),
            None,
        )


def _related(how: str, old: Term, new: Term) -> Term:
    simple = {
        "same": eq(new, old),
        "other": negation(eq(new, old)),
        "lower": lt(new, old),
        "no higher": le(new, old),
    }
    simple["odd"] = eq(remainder(minus(new, old), 2), 1)
    return simple.get(how) or eq(minus(new, old), int(how))


def _abstract(node: ast.expr, names: dict[str, Term]) -> Term:
    flow = ListFlow("", (), "abstract")
    match node:
        case ast.Compare(left, [op], [right]):
            return operators.compare(flow, op, _abstract(left, names), _abstract(right, names))
        case ast.BinOp(left, op, right):
            return operators.arithmetic(
                flow, type(op), _abstract(left, names), _abstract(right, names)
            )
        case ast.Call(ast.Name("min" | "max" as name), [a, b]):
            return operation(name, _abstract(a, names), _abstract(b, names))
        case ast.Constant(int(value)):
            return number(value)
    return names[ast.unparse(node)]


def argument_for(rules: ListRules, proof: ListInduction, budget: Budget) -> ListArgument | None:
    """Of a law that is a few cases of comparisons between numbers."""
    tree = Expression(proof.law).tree
    lost, won = cases_of(tree), cases_of(tree, False)
    tests = [Expression(test).tree for case in lost for test in case]
    plain = all(
        isinstance(test, ast.Compare) and len(test.ops) == 1 and type(test.ops[0]) in _OPPOSITES
        for test in tests
    )
    if not plain or len(lost) > _MOST_CASES or len(won) > _MOST_CASES:
        return None
    facts = _Facts(rules, budget)
    one_pile, left, replies = facts.one_pile(), negation(facts.before(proof.law)), []
    for reply in proof.replies:
        when = facts.before(reply.when or "True")
        replies.append(
            (reply, facts.leads_to(conjunction(left, when), reply, lost) if reply.when else None)
        )
        left = conjunction(left, negation(when)) if reply.when else left
    return ListArgument(lost, [facts.step(case, won, one_pile) for case in lost], replies, one_pile)
