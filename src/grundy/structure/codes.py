"""The take-and-break code that rules seem to amount to, from their moves at a few heaps.

This is a guess. `laws/recognition.py` proves it or throws it out.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from grundy.model.code import ANY, DISTINCT, EQUAL, UNEQUAL, Code, Digit, Way, digit_of
from grundy.model.code_text import looping
from grundy.model.options import Offer, Option, Split, targets
from grundy.rules import FormError, form, interpret
from grundy.rules.form import Form
from grundy.rules.interpreter import Metered, OutOfStepsError
from grundy.runtime.budget import Budget

MOST_PARTS = 4  # The proof tries every order of the parts.
_LARGEST_NUMBER = 5000  # The sample lies beyond it, and Python lists its moves.
_STEPS_A_MOVE, _MOST_PASSES = 8, 10**6
"""What the interpreter takes; and the passes of loops at one heap, which may yield nothing."""
_MOST_MOVES = 60_000
_ALL_TRIED = 48  # Takes whose own heap is sampled too.
_MARGIN = 12  # The longest tail that is recognised.


class Spelling(NamedTuple):
    """How the rules write a move."""

    empty: int
    """How many heaps of 0 it names."""
    split: bool
    descending: bool = False


@dataclass(frozen=True)
class Reading:
    """A game as a code."""

    code: Code
    least: int = 0
    """The least heap that is a position: 0 or 1."""
    spellings: Mapping[tuple[Digit, int], frozenset[Spelling]] = field(default_factory=dict)
    """By digit and number of parts. Without any, moves are written as the built-in games do."""
    coins: bool = False
    """Whether a heap is a head in a row of coins."""

    def options(self, heap: int, parts: tuple[int, ...]) -> Iterator[Option]:
        usual = [Spelling(int(not parts and not self.coins), len(parts) > 1 or self.coins)]
        spelt = self.spellings and self.spellings[self.code.digit(heap - sum(parts)), len(parts)]
        for empty, split, descending in sorted(spelt or usual):
            heaps = tuple((part,) for part in sorted((0,) * empty + parts, reverse=descending))
            yield Split(heaps) if split else heaps[0]


class _NoCodeError(Exception):
    pass


class _Sample:
    def __init__(self, rules: Form, budget: Budget) -> None:
        self._rules, self._budget = rules, budget
        self.spellings: dict[tuple[int, int], set[Spelling]] = defaultdict(set)

    def moves(self, heap: int) -> dict[int, set[tuple[int, ...]]]:
        """By take, the parts that are left."""
        found = defaultdict(set)
        for count, option in enumerate(interpret(self._rules, [heap], Metered(_MOST_PASSES))):
            self._budget.spend(_STEPS_A_MOVE)
            heaps = [target[0] for target in targets(option)]
            if (
                count > _MOST_MOVES
                or len(heaps) > MOST_PARTS
                or isinstance(option, Offer)
                or min(heaps, default=0) < 0
            ):
                raise _NoCodeError
            parts = tuple(sorted(filter(None, heaps)))
            found[take := heap - sum(parts)].add(parts)
            spelling = Spelling(
                len(heaps) - len(parts), isinstance(option, Split), heaps != sorted(heaps)
            )
            self.spellings[take, len(parts)].add(spelling)
        return found


def _largest_number(rules: Form) -> int:
    numbers = [0]
    for expression in form.expressions(rules.body):
        if isinstance(expression, form.Const):
            numbers.append(abs(expression.value))
        elif isinstance(expression, form.Lookup | form.Member):
            numbers += map(abs, expression.table)
    return max(numbers)


def _digit(take: int, seen: Mapping[int, set[tuple[int, ...]]]) -> Digit:
    """From the parts that this take leaves of each of a few heaps."""
    ways = []
    for count in {len(parts) for splits in seen.values() for parts in splits}:
        by_heap = {heap: {p for p in splits if len(p) == count} for heap, splits in seen.items()}
        for way in (Way(count, rule) for rule in (ANY, DISTINCT, UNEQUAL, EQUAL)):
            listed = {
                h: set(itertools.islice(way.splits(h - take), len(by_heap[h]) + 1)) for h in by_heap
            }
            if listed == by_heap:
                ways.append(way)
                break
        else:
            raise _NoCodeError
    return digit_of(ways)


def _with_tail(digits: dict[int, Digit], settled: int, last: int) -> Code:
    """Past `settled`, the digits must be 0 or repeat."""
    row = [digits.get(take, ()) for take in range(settled + 1, last + 1)]
    size = next((k for k in range(1, len(row) // 2 + 1) if row[k:] == row[:-k]), None)
    if size is None:
        raise _NoCodeError
    return Code.of({t: d for t, d in digits.items() if t <= settled}, row[:size], settled + 1)


def guess_code(rules: Form, least: int, budget: Budget) -> Reading | None:
    try:
        return _guess(rules, least, budget)
    except (_NoCodeError, FormError, OutOfStepsError):
        return None


def _guess(rules: Form, least: int, budget: Budget) -> Reading:
    if (largest := _largest_number(rules)) > _LARGEST_NUMBER:
        raise _NoCodeError
    settled, sample = largest + min(2 * largest, 24) + 4, _Sample(rules, budget)
    last = settled + 2 * _MARGIN
    seen = {heap: sample.moves(heap) for heap in range(last + _MARGIN, last + _MARGIN + MOST_PARTS)}
    digits: dict[int, Digit] = {}
    clears: dict[Digit, bool] = {}
    """Whether a take can leave nothing. For large takes, one of each digit speaks for the rest."""
    for take in range(min([1, *(t for moves in seen.values() for t in moves)]), last + 1):
        digit = _digit(take, {heap: moves.get(take, set()) for heap, moves in seen.items()})
        if take > 0 and (take < _ALL_TRIED or digit not in clears):
            clears[digit] = () in sample.moves(take).get(take, ())
        digits[take] = (Way(0),) * (take > 0 and clears[digit]) + digit
        if looping(take, digits[take]):
            raise _NoCodeError
    spellings: dict[tuple[Digit, int], set[Spelling]] = defaultdict(set)
    for (take, count), spelt in sample.spellings.items():
        spellings[digits.get(take, ()), count] |= spelt
    kept = {key: _one_order(seen) for key, seen in spellings.items()}
    return Reading(_with_tail(digits, settled, last), least, kept)


def _one_order(spellings: set[Spelling]) -> frozenset[Spelling]:
    """One for each number of empty heaps: descending only if the rules never do otherwise."""
    return frozenset({s.empty: s for s in sorted(spellings, reverse=True)}.values())
