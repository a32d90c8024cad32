"""A list that is a sum of parts: its piles, its runs of one letter, or its heads.

Each part is a position of one game on a few whole numbers, which is written here as Python.
"""

import ast
import contextlib
import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, NamedTuple

from grundy.errors import UndecidedError
from grundy.list_rules.conditions import ListCondition
from grundy.list_rules.flow import LoopChoice
from grundy.list_rules.rules import ListRules, MoveKind, Point
from grundy.logic.arithmetic import number
from grundy.logic.formulas import FALSE, TRUE, conjunction, eq, le, lt, substitute
from grundy.logic.lists.folds import conjuncts, solved
from grundy.logic.prover import Prover
from grundy.logic.python import python
from grundy.logic.term import Term, value, variable
from grundy.model.game import Game
from grundy.model.options import split
from grundy.rules.unrun import Written
from grundy.runtime.budget import Budget

START = variable("start.")
"""The place in the list at which a part begins."""
Part = tuple[int, ...]
_FEW, _STEPS_A_TRY = 50, 40


class NotPartsError(Exception):
    """The list is no sum of this kind."""


class PartMove(NamedTuple):
    """A kind of move in one part."""

    kind: MoveKind
    choices: tuple[LoopChoice, ...]
    guard: Term
    leaves: tuple[tuple[Term, ...], ...]
    whole: tuple[Term, ...]
    """The choices that make this move in the whole list. They may use `START`."""


class Parts(ABC):
    """It holds only once its `conditions` are proved."""

    name: ClassVar[str]
    names: tuple[str, ...]
    """Of a part's coordinates."""
    clauses: list[PartMove]
    conditions: list[ListCondition]
    domain: Term = TRUE

    def __init__(self, rules: ListRules) -> None:
        self.rules = rules

    def unused(self, *tries: str) -> str:
        more = (f"{tries[0]}{k}" for k in itertools.count(1))
        return next(
            name for name in itertools.chain(tries, more) if name not in self.rules.spec.names
        )

    @abstractmethod
    def of(self, point: Point) -> Iterable[tuple[int, Part]]:
        """Each part, with its start."""

    @abstractmethod
    def loop(self) -> str:
        """The `for` clause that gives `names` their values in a law."""

    @property
    @abstractmethod
    def words(self) -> str:
        """The parts, as a plural."""

    def value(self, of_part: str) -> str:
        """The formula for the list's nim-value."""
        if (
            of_part == self.names[0]
            and self.loop() == f"for {of_part} in {self.rules.spec.list_name}"
        ):
            return f"nim_sum({self.rules.spec.list_name})"
        return f"nim_sum({of_part} {self.loop()})"

    def choices_for(
        self, clause: PartMove, known: dict[str, int], left: Sequence[Part], budget: Budget
    ) -> Iterator[dict[str, int]]:
        """Those with which a part's move leaves these, in any order. The scalars are `known`."""
        width = len(self.names) - len(self.rules.spec.scalars)
        # A solver may leave out the empty parts. For heads, the place 0 is no such thing.
        left = [part for part in left if part[0] or self.name == "heads"]
        if len(left) > len(clause.leaves) or (
            self.name == "heads" and len(left) < len(clause.leaves)
        ):
            return
        for order in dict.fromkeys(
            itertools.permutations([*left, *[(0,)] * (len(clause.leaves) - len(left))])
        ):
            pairs = (
                pair
                for leaf, part in zip(clause.leaves, order, strict=True)
                for pair in zip(leaf[:width], part, strict=False)
            )
            formula = conjunction(clause.guard, *itertools.starmap(eq, pairs))
            yield from _solutions(
                substitute(formula, {variable(x): number(y) for x, y in known.items()}),
                clause.choices,
                known,
                budget,
            )

    def source(self, fixed: dict[str, int]) -> str:
        """The rules of a part, in which some coordinates may be written as numbers."""
        names = [name for name in self.names if name not in fixed]
        lines = [f"def part({', '.join(names)}):"]
        kept = [index for index, name in enumerate(self.names) if name in names]
        for clause in self.clauses:
            spare = (
                name
                for name in (*"ijk", *(f"k{k}" for k in range(len(clause.choices) + 9)))
                if name not in self.names
            )
            given = {variable(name): number(x) for name, x in fixed.items()}
            given |= {
                variable(c.name): variable(name)
                for c, name in zip(clause.choices, spare, strict=False)
            }

            def text(term: Term, given: dict[Term, Term] = given) -> str:
                return python(substitute(term, given))

            heads, guard = [], [*conjuncts(clause.guard)]
            for depth in range(len(clause.choices) + 1):
                later = {c.name for c in clause.choices[depth:]}
                tests = [test for test in guard if later.isdisjoint(test.free)]
                heads += [f"if {text(conjunction(*tests))}:"] * bool(tests)
                guard = [test for test in guard if test not in tests]
                for c in clause.choices[depth : depth + 1]:
                    bounds = ", ".join(map(text, (c.low, c.high))).removeprefix("0, ")
                    heads.append(f"for {text(x := variable(c.name))} in range({bounds}):")
                    guard = [test for test in guard if test not in (le(c.low, x), lt(x, c.high))]
            leaves = [", ".join(text(part[k]) for k in kept) for part in clause.leaves]
            if len(leaves) != 1:
                leaves = [f"split({', '.join(f'({x})' if len(kept) > 1 else x for x in leaves)})"]
            lines += [
                "    " * depth + line
                for depth, line in enumerate([*heads, f"yield {leaves[0]}"], 1)
            ]
        return "\n".join(lines + ["    yield from ()"] * (not self.clauses))

    def game(self, fixed: dict[str, int] | None = None) -> Game:
        (node,) = ast.parse(self.source(fixed or {})).body
        assert isinstance(node, ast.FunctionDef)
        domain = substitute(self.domain, {variable(n): number(x) for n, x in (fixed or {}).items()})
        rules = Written(node, {"gcd": math.gcd, "isqrt": math.isqrt, "split": split}, None)
        return Game(rules, where=None if domain is TRUE else python(domain))


def _solutions(
    formula: Term, choices: Sequence[LoopChoice], known: dict[str, int], budget: Budget
) -> Iterator[dict[str, int]]:
    """One solution, if there is any. An equation for a choice mostly spares the loop over it."""
    if formula is FALSE or not choices:
        yield from [{}] * (formula is TRUE)
        return
    first, *rest = choices
    unknown, span = variable(first.name), range(value(first.low, known), value(first.high, known))
    equations = (solved(test.args[0], unknown) for test in conjuncts(formula) if test.op == "==")
    fixed = next((x.constant for x in equations if x and x.constant is not None), None)
    tries: Iterable[int] = span if fixed is None else [fixed]
    if fixed is None and span.stop - span.start > _FEW:
        with contextlib.suppress(UndecidedError):
            model = Prover(budget, True).find(formula)
            tries = [] if model is None else [model.get(first.name, span.start)]
    for x in tries:
        budget.spend(_STEPS_A_TRY)
        for others in _solutions(
            substitute(formula, {unknown: number(x)}), rest, known | {first.name: x}, budget
        ):
            yield {first.name: x} | others
            return
