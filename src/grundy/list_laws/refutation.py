"""The least position at which a claim about lists is wrong."""

import ast
import contextlib
import itertools
import random
from collections.abc import Callable, Iterable, Iterator

from grundy.errors import UndecidedError
from grundy.expr import Expression
from grundy.list_rules.comparison import drawn, size
from grundy.list_rules.conditions import ListCondition, require
from grundy.list_rules.rules import ListRules, ListSpec, Point
from grundy.logic.arithmetic import plus
from grundy.logic.formulas import TRUE, conjunction, eq, le, lt
from grundy.logic.lists.folds import LENGTH, PLACE, fold, item, written_out
from grundy.logic.prover import Prover
from grundy.logic.term import Term, variable
from grundy.runtime.budget import Budget

Wrong = Callable[[Point], bool]
"""Whether a point is a position at which the claim is known to fail."""
_LONGEST, _LONGEST_RUN, _RANDOM = 300, 140, 3000
_LISTING_STEPS, _PROVER_STEPS = 1e7, 3e6


def far_points(spec: ListSpec, claim: Expression) -> Iterator[Point]:
    """Long lists and large piles, of the shapes at which nearly right claims fail."""
    rng, letters = random.Random(0), range(len(spec.alphabet))
    written = {
        n.value
        for n in ast.walk(claim.tree)
        if isinstance(n, ast.Constant) and type(n.value) is int
    }
    near = sorted({x + k for x in written for k in (-1, 0, 1, 2) if x + k >= 0})
    sizes = [
        *near,
        *(2**k + d for k in range(3, 66) for d in (0, -1, 1)),
        *(10**k for k in range(1, 19)),
    ]
    lengths = sorted({*range(1, 26), *(x for x in near if x <= _LONGEST), 33, 65, 100, 101})
    rows: list[Iterable[tuple[int, ...]]]
    if letters:
        pairs = [*itertools.permutations(letters[:4], 2)] or [(0, 0)]
        runs = [(i, j) for i in range(_LONGEST_RUN) for j in range(min(i, 9) + 1)]
        rows = [((a,) * i + (b,) + (a,) * j for i, j in runs for a, b in pairs)]
        rows.append((b,) + (a,) * i + (b,) for i in range(_LONGEST_RUN) for a, b in pairs)
        rows.append(
            ((a, b) * i)[:k] + ((a, b) * i)[:k][::-1]
            for i in range(20)
            for k in (2 * i, 2 * i - 1)
            for a, b in pairs
        )
    else:
        rows = [
            (
                (x,) * n + tail
                for x in sizes
                for n in (1, 2, 3)
                for tail in ((), (0,), (1,), (x + 1,))
            )
        ]
        rows.append(
            (x,) * k + (y,) * (n - k)
            for n in lengths
            for k in {0, 1, 2, n // 2, n - 2, n - 1}
            if 0 <= k <= n
            for x, y in itertools.permutations(range(4), 2)
        )
    for items in itertools.chain(*rows):
        yield (*(rng.choice([1, 2, 3, *near]) for _ in spec.scalars), items)
    for _ in range(_RANDOM):
        yield drawn(
            spec,
            rng,
            rng.choice(lengths[: rng.choice((8, 16, 99))]),
            rng.choice([2, 5, 12, rng.choice(sizes)]),
        )


def shrunk(point: Point, wrong: Wrong, word: bool) -> Iterator[Point]:
    """Smaller and smaller counterexamples, until no item can be left out, nor a number lowered."""

    def smaller(point: Point) -> Iterator[Point]:
        *scalars, items = point
        for width in (len(items) // 2, len(items) // 4, 2, 1):
            for k in range(len(items) - width + 1) if width else ():
                yield (*scalars, items[:k] + items[k + width :])
        row = (*scalars, *items)
        for x in dict.fromkeys(row):
            for y in dict.fromkeys(
                (0, 1, x // 2, x & x - 1, 1 << x.bit_length() >> 1, x - x // 8, x - 2, x - 1)
            ):
                places = [k for k, z in enumerate(row) if z == x]
                for some in [places, *([k] for k in places)] if 0 <= y < x else ():
                    new = [y if k in some else z for k, z in enumerate(row)]
                    yield (*new[: len(scalars)], (*new[len(scalars) :],))
        yield from (
            x
            for x in [(*scalars, (*sorted(items),)), (*scalars, items[::-1])]
            if size(x, word) < size(point, word)
        )

    while found := next(filter(wrong, smaller(point)), None):
        yield (point := found)


def _compositions(total: int, count: int) -> Iterator[tuple[int, ...]]:
    if count <= 1:
        yield from [(total,)] if count else [()] * (not total)
        return
    for first in range(total + 1):
        yield from ((first, *rest) for rest in _compositions(total - first, count - 1))


def in_order(spec: ListSpec, length: int) -> Iterator[Point]:
    """The points whose lists have this length, the least first."""
    count = len(spec.scalars) + (0 if spec.alphabet else length)
    for total in itertools.count() if count else [0]:
        for row in _compositions(total, count):
            if spec.alphabet:
                yield from (
                    (*row, word)
                    for word in itertools.product(range(len(spec.alphabet)), repeat=length)
                )
            else:
                yield (*row[: len(spec.scalars)], row[len(spec.scalars) :])


class Least:
    """From one counterexample to the least, as far as that can be shown."""

    def __init__(
        self, rules: ListRules, wrong: Wrong, differs: Term | None, budget: Budget
    ) -> None:
        """`differs` holds just at the counterexamples, if there is such a formula."""
        self._rules, self._wrong, self._differs, self._budget = rules, wrong, differs, budget
        self._word = bool(rules.spec.alphabet)

    def _never(self, *tests: Term) -> bool:
        with contextlib.suppress(UndecidedError), self._budget.allowance(_PROVER_STEPS):
            if self._differs:
                return bool(
                    require(
                        self._rules,
                        [ListCondition("", conjunction(self._differs, *tests))],
                        self._budget,
                    )
                )
        return False

    def _exactly(self, length: int) -> list[Point] | None:
        """The least of this length, if any, by the provers for so many numbers."""
        if not self._differs or self._word:
            return None
        scalars, items = (
            self._rules.position.scalars,
            [variable(f"item.{k}") for k in range(length)],
        )
        with self._budget.trying(_PROVER_STEPS):
            formula = written_out(conjunction(self._rules.domain, self._differs), items)
            formula, row = conjunction(formula, *(le(0, x) for x in items)), [*scalars, *items]
            if (
                model := Prover(self._budget, False, _PROVER_STEPS).least(
                    formula, [plus(*row), *row]
                )
            ) is None:
                return []
            values = [model.get(x.name, 0) for x in row]
            return (
                [point]
                if self._wrong(point := (*values[: len(scalars)], (*values[len(scalars) :],)))
                else None
            )
        return None

    def _listed(self, length: int, best: Point) -> list[Point] | None:
        """As `_exactly`, by trying each point below the best."""
        spec = self._rules.spec
        if length < len(best[-1]) and (spec.scalars or (length and not self._word)):
            return None
        earlier = itertools.takewhile(
            lambda x: size(x, self._word) <= size(best, self._word), in_order(spec, length)
        )
        return [*itertools.islice(filter(self._wrong, earlier), 1)]

    def of(self, best: Point) -> tuple[Point, bool]:
        """The least that was found, and whether none is smaller."""
        longest, sure = len(best[-1]), True
        shortest = longest if self._never(lt(LENGTH, longest)) else 0
        left = _LISTING_STEPS
        for length in range(shortest, longest + 1):
            found, before = None, self._budget.spent
            if length == longest and not self._word and self._is_first(best):
                return best, sure
            with self._budget.allowance(left if self._word else left / 10):
                found = self._listed(length, best)
            left -= self._budget.spent - before
            if found is None and sure:
                found = (
                    []
                    if length < longest and self._never(eq(LENGTH, length))
                    else self._exactly(length)
                )
            if found:
                return found[0], sure
            sure &= found is not None
        return best, False

    def _is_first(self, best: Point) -> bool:
        """Among those of its length."""
        *scalars, items = best
        row = [*self._rules.position.scalars, *map(item, range(len(items)))]
        total, known = plus(*scalars, *items), [*scalars, *items]
        whole = plus(*self._rules.position.scalars, fold("sum", TRUE, item(PLACE)))
        if not self._never(eq(LENGTH, len(items)), lt(whole, total)):
            return False
        return all(
            self._never(
                eq(LENGTH, len(items)),
                eq(whole, total),
                *map(eq, row[:k], known),
                lt(row[k], known[k]),
            )
            for k in range(len(row))
            if known[k]
        )
