"""Counting the cold positions of a box as a person would: by cases, and by coordinates."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from grundy.documents.tree import Block, Line, Paragraph, Said, Tabular, joined, line, listed, say
from grundy.engines.box import Box
from grundy.errors import BeyondError
from grundy.logic.arithmetic import from_linear, linear, minus, number, remainder
from grundy.logic.formulas import FALSE, conjunction, le, substitute
from grundy.logic.term import Term, value
from grundy.reasoning.cases import cases_of
from grundy.reasoning.domain import Domain
from grundy.reasoning.examples import LARGEST, Examples
from grundy.reasoning.functions import named
from grundy.reasoning.literals import Case, Literal, all_of, case_of
from grundy.results.verdict import Verdict
from grundy.runtime.budget import Budget
from grundy.writeups.maths import MINUS, TIMES, Maths, related, sign

_STEPS = 2e6
_MOST_LISTED = 12  # Numbers, progressions, or classes.
_MOST_TRIED = 2_000_000  # Values of one coordinate.


def cold_starts(
    verdict: Verdict, law: Term, box: Box, budget: Budget
) -> tuple[list[Block], int, int] | None:
    """The working, the number of starts, and how many are cold. None if there is no short way."""
    symbolic = verdict._theorem and verdict._theorem.symbolic
    if symbolic and not box.filters:
        with budget.trying(_STEPS, OverflowError):
            return _Enumeration(Domain(symbolic, budget), box).working(named(law))
    return None


def _size(span: range) -> int:
    return max(0, -(-(span.stop - span.start) // span.step))


def _product(factors: Sequence[int]) -> Line:
    shown = [x for x in factors if x != 1]
    total = math.prod(factors)
    return related(joined(shown, sign(f" {TIMES} ")), "=", total) if len(shown) > 1 else line(total)


def _within(x: Term, span: range) -> Term:
    return conjunction(le(span.start, x), le(x, span.stop - 1))


class _Enumeration:
    def __init__(self, domain: Domain, box: Box) -> None:
        self._domain, self._maths = domain, Maths(domain.position)
        self._ranges: dict[Term, range] = {}
        for x, span in zip(domain.position, box.ranges, strict=True):
            low, high = domain.bounds(x)
            start = span.start if low is None else max(low, span.start)
            self._ranges[x] = range(start, span.stop if high is None else min(high + 1, span.stop))
        self._notes: list[Block] = []

    def working(self, law: Term) -> tuple[list[Block], int, int]:
        domain, maths, ranges = self._domain, self._maths, self._ranges
        inside = conjunction(*itertools.starmap(_within, ranges.items()))
        fixed = {x: number(span.start) for x, span in ranges.items() if _size(span) == 1}
        if inside is FALSE or not domain.covers(inside):
            raise BeyondError("a box that has more than positions")
        sizes = [*map(_size, ranges.values())]
        free = conjunction(*(_within(x, span) for x, span in ranges.items() if x not in fixed))
        cases = cases_of(substitute(law, fixed), domain, free)
        if cases in ((), ((),)):
            text = say(
                f"There are {{}} starts. By the law, {'all' if cases else 'none'} are lost.",
                _product(sizes),
            )
            return [Paragraph(text)], math.prod(sizes), math.prod(sizes) * len(cases)
        opening = say(
            "There are {} starts. By the law, the lost ones are those where {}.",
            _product(sizes),
            maths.cases(cases),
        )
        terms = [(1, case) for case in cases]
        for pair in itertools.combinations(cases, 2):
            if not domain.evident(conjunction(free, *map(all_of, pair)), FALSE):
                if len(cases) > 2:
                    raise BeyondError("cases that overlap")
                terms.append((-1, case_of(conjunction(*map(all_of, pair))) or ()))
        counts = [(way, self._count(case, len(terms) > 1)) for way, case in terms]
        lost = sum(way * count for way, count in counts)
        if len(counts) > 1:
            steps = (x for way, count in counts[1:] for x in ("+" if way > 0 else MINUS, count))
            twice = ", less those that were counted twice," * (counts[-1][0] < 0)
            self._notes.append(
                Paragraph(
                    say(
                        f"Together{twice} that makes {{}}.",
                        related(counts[0][1], *steps, "=", lost),
                    )
                )
            )
        return _run_on([Paragraph(opening), *self._notes]), math.prod(sizes), lost

    def _say(self, template: str, *parts: Line | int) -> None:
        self._notes.append(Paragraph(say(template, *parts)))

    def _count(self, case: Case, named_: bool) -> int:
        if named_:
            self._say("Take the starts where {}.", self._maths.case(case))
        ranges, factors = {x: span for x, span in self._ranges.items() if _size(span) != 1}, []
        literals = [*case]
        while pair := next((x for x in literals if len(x.term.free) > 1), None):
            literals.remove(pair)
            coefficients = linear(pair.term)[0]
            follower = next((x for x in [*ranges][::-1] if abs(coefficients.get(x, 0)) == 1), None)
            if (
                follower
                and pair.value is not None
                and len(pair.term.free) == 2
                and all(x.op == "var" for x in coefficients)
            ):
                other = minus(
                    follower,
                    from_linear(
                        {x: c * coefficients[follower] for x, c in coefficients.items()},
                        -pair.value * coefficients[follower],
                    ),
                )
                rest = substitute(
                    conjunction(all_of(literals), _within(follower, ranges.pop(follower))),
                    {follower: other},
                )
                self._say(
                    "Each {} gives at most one {}.",
                    self._maths.term(next(x for x in coefficients if x is not follower)),
                    self._maths.term(follower),
                )
                if rest is FALSE:
                    return 0
                literals = [*(case_of(rest) or ())]
            elif all(x.term.free.isdisjoint(pair.term.free) for x in literals):
                factors.append(self._by_classes(pair, ranges))
            else:
                raise BeyondError("conditions that tie several coordinates together")
        for x, span in ranges.items():
            factors.append(self._choices(x, span, [y for y in literals if x.name in y.term.free]))
        if sum(factor != 1 for factor in factors) > 1:
            self._say("That gives {}.", _product(factors))
        return math.prod(factors)

    def _choices(self, x: Term, span: range, literals: list[Literal]) -> int:
        """How many values of one coordinate meet the literals."""
        own = Literal.of(x, [(span.start, span.stop - 1)])
        for literal in (y for y in literals if y.term is x):
            own &= literal
        others = [y for y in literals if y.term is not x]
        if all(y.modulus and y.term.args[0] is x for y in others):
            period = math.lcm(*(y.modulus for y in others))
            runs = [
                range(start, int(high) + 1, period)
                for low, high in own.spans
                for start in range(int(low), min(int(low) + period, int(high) + 1))
                if value(all_of(others), {x.name: start})
            ]
        else:
            found = self._values(x, span).where(conjunction(own.formula, all_of(others)))
            runs = [range(y, y + 1) for y in found.columns[x.name][: 3 * _MOST_LISTED + 1].tolist()]
        sizes, name = [*map(_size, runs)], self._maths.term(x)
        if sum(sizes) <= 3 * _MOST_LISTED and (sum(sizes) <= _MOST_LISTED or max(sizes) == 1):
            members = sorted(itertools.chain(*runs))
            self._say(
                "The value of {} can be {}, which makes {}.",
                name,
                listed(members, "or") or line("nothing"),
                len(members),
            )
        elif len(runs) <= _MOST_LISTED:
            total = (
                related(joined(sizes, sign(" + ")), "=", sum(sizes))
                if len(runs) > 1
                else line(sizes[0])
            )
            self._say(
                "The value of {} can be {}. That makes {}.",
                name,
                joined(map(_progression, runs), "; or "),
                total,
            )
        else:
            raise BeyondError("too many progressions")
        return sum(sizes)

    def _values(self, x: Term, span: range) -> Examples:
        if _size(span) > _MOST_TRIED or max(abs(span.start), abs(span.stop)) > LARGEST:
            raise BeyondError("too many values to sort into classes")
        return Examples({x.name: np.arange(span.start, span.stop)}, self._domain.budget.spend)

    def _by_classes(self, pair: Literal, ranges: dict[Term, range]) -> int:
        """A term in one coordinate must equal a term in another."""
        sides = _equated(pair)
        xs = [x for side in sides for x in ranges if side.free == {x.name}]
        if len({*xs}) != 2 or len(sides) != 2:
            raise BeyondError("a condition that is no equation")
        first, second = (
            Counter(self._values(x, ranges.pop(x)).values(side).tolist())
            for x, side in zip(xs, sides, strict=True)
        )
        if len(common := sorted(first.keys() & second.keys())) > 2 * _MOST_LISTED:
            raise BeyondError("too many classes")
        maths = self._maths
        self._say(
            "The table counts the values of {} and {} for each common value of {} and {}.",
            *map(maths.term, (*xs, *sides)),
        )
        for start in range(0, len(common), _MOST_LISTED):
            keys = common[start : start + _MOST_LISTED]
            rows: Iterable[list[Said]] = (
                [maths.term(x), *map(counts.__getitem__, keys)]
                for x, counts in zip(xs, (first, second), strict=True)
            )
            self._notes.append(Tabular.of([["common value", *keys], *rows]))
        total = sum(first[key] * second[key] for key in common)
        self._say("The products of the columns add up to {}.", total)
        return total


def _equated(pair: Literal) -> list[Term]:
    """The two sides, if a literal says that they are equal."""
    inner = pair.term.args[0] if pair.modulus else pair.term
    coefficients = [*linear(inner)[0].items()]
    if pair.value is None or len(coefficients) != 2:
        return []
    (a, p), (b, q) = coefficients
    sides = [from_linear({a: p}), from_linear({b: -q}, pair.value)]
    return [remainder(side, pair.modulus) for side in sides] if pair.modulus else sides


def _progression(run: range) -> Line:
    return joined([*run[:2], sign("…"), run[-1]] if _size(run) > 3 else run, sign(", "))


def _run_on(blocks: list[Block]) -> list[Block]:
    """Sentences in a row make one paragraph."""
    found: list[Block] = []
    for block in blocks:
        if found and isinstance(last := found[-1], Paragraph) and isinstance(block, Paragraph):
            found[-1] = Paragraph(line(last.text, " ", block.text))
        else:
            found.append(block)
    return found
