"""Proving that rules have, at every heap, exactly the moves of a take-and-break code."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence

from grundy.errors import UndecidedError
from grundy.laws.conditions import Condition, rules_hold, some_move
from grundy.laws.effects import Clause
from grundy.laws.proof import Checked, FlawError, check
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.arithmetic import minus, number, plus, remainder
from grundy.logic.formulas import (
    FALSE,
    TRUE,
    conjunction,
    differ,
    disjunction,
    eq,
    le,
    negation,
    property_of,
)
from grundy.logic.prover import Prover
from grundy.logic.term import Term, fresh, value
from grundy.model.code import DISTINCT, EQUAL, UNEQUAL, Code, Digit, Way
from grundy.structure.codes import MOST_PARTS, Reading, guess_code


def _has_digit(code: Code, digit: Digit, take: Term) -> Term:
    listed = frozenset(t for t, other in code.digits if other == digit)
    found = [property_of("member", take, listed)] if listed else []
    if places := frozenset(i for i, other in enumerate(code.tail) if other == digit):
        place = remainder(minus(take, code.tail_start), len(code.tail))
        found.append(conjunction(le(code.tail_start, take), property_of("member", place, places)))
    return disjunction(*found)


def _allows(code: Code, digit: Digit, way: Way, heap: Term, parts: Sequence[Term]) -> Term:
    alike = [eq(a, b) for a, b in itertools.combinations(parts, 2)]
    rule = {
        DISTINCT: negation(disjunction(*alike)),
        UNEQUAL: negation(conjunction(*alike)),
        EQUAL: conjunction(*alike),
    }.get(way.rule, TRUE)
    sizes = (le(1, size) for size in (heap, *parts))
    return conjunction(*sizes, rule, _has_digit(code, digit, minus(heap, plus(0, *parts))))


def _heaps(clause: Clause) -> list[Term]:
    return [target.coordinates[0] for target in clause.targets]


def _conditions(symbolic: SymbolicGame, reading: Reading) -> Iterator[Condition]:
    code, (heap,) = reading.code, symbolic.position
    kinds = [
        (digit, way, spelling.empty)
        for digit in {*(digit for _, digit in code.digits), *code.tail}
        for way in digit
        for spelling in reading.spellings[digit, way.count]
    ]

    def legal(heaps: list[Term]) -> Iterator[Term]:
        for digit, way, empty in kinds:
            for kept in itertools.combinations(range(len(heaps)), way.count):
                if way.count + empty == len(heaps):
                    others = (eq(x, 0) for i, x in enumerate(heaps) if i not in kept)
                    parts = [heaps[i] for i in kept]
                    yield conjunction(*others, _allows(code, digit, way, heap, parts))

    def lacking(digit: Digit, way: Way, empty: int) -> Term:
        parts = [fresh("part") for _ in range(way.count)]

        def leaves(clause: Clause) -> Term:
            if len(clause.targets) != way.count + empty:
                return FALSE
            orders = itertools.permutations([*parts, *[number(0)] * empty])
            return disjunction(*(conjunction(*map(eq, _heaps(clause), o)) for o in orders))

        allowed = _allows(code, digit, way, heap, parts)
        return conjunction(symbolic.domain, allowed, negation(some_move(symbolic, leaves)))

    gaps = conjunction(le(0, heap), differ(symbolic.domain, le(reading.least, heap)))
    yield Condition(f"the heaps are {reading.least}, {reading.least + 1}, ...", gaps)
    yield from rules_hold(symbolic)
    stray = (
        conjunction(symbolic.domain, clause.guard, negation(disjunction(*legal(_heaps(clause)))))
        for clause in symbolic.moves
    )
    yield Condition(f"each move is one of the code {code}", disjunction(*stray))
    yield Condition("each move of the code is allowed", disjunction(*(lacking(*k) for k in kinds)))


def recognise(
    symbolic: SymbolicGame, prover: Prover, guess: Reading | None = None
) -> tuple[Reading, tuple[Checked, ...]] | None:
    """The code that the rules are proved to amount to, and the steps of that proof."""
    simple = all(
        clause.kind != "offer"
        and len(clause.targets) <= MOST_PARTS
        and all(target.copies.constant == 1 for target in clause.targets)
        for clause in symbolic.moves
    )
    if not simple or len(symbolic.position) > 1 or symbolic.spec.signed:
        return None
    with contextlib.suppress(FlawError, KeyError, UndecidedError):
        least = int(not value(symbolic.domain, {symbolic.position[0].name: 0}))
        if reading := guess or guess_code(symbolic.form, least, prover.budget):
            return reading, tuple(check(c, prover) for c in _conditions(symbolic, reading))
    return None
