"""Learning an automaton from a table, by the classes of Myhill and Nerode.

Digits read so far pick out a block of the table for each number of digits still to come. Two
beginnings are one state if their blocks are alike, as far as the table shows.
"""

import itertools
from typing import cast

import numpy as np

from grundy.engines.box import FIRST
from grundy.laws.sample import Sample
from grundy.logic.automata.algebra import Algebra
from grundy.logic.automata.automaton import Automaton
from grundy.logic.automata.numeration import Numeration, Prefix
from grundy.runtime.budget import Spend

Beginning = tuple[tuple[Prefix, int], ...]
"""For each track, the value of its digits so far and the numeration's state after them."""

_MOST_STATES = 600  # A larger automaton only memorises its table.
_MOST_SYMBOLS = 256  # Each state tries each.
_DEEPEST = 40  # More digits than any table has.
_RECURRENT = [
    Numeration(tuple(reversed(recurrence)))
    for order, most in ((2, 7), (3, 2), (4, 1))
    for recurrence in itertools.combinations_with_replacement(range(1, most + 1), order)
]
_SPARSE, _LARGEST, _NEAR = 2, 4, 0.06
_STEPS_A_SYMBOL = 50
"""Measured."""


def learn(sample: Sample, numeration: Numeration, spend: Spend) -> Automaton | None:
    """An automaton for the P-positions, if one fits that is small beside the table."""
    if (
        min(span.start for span in sample.ranges) < 0
        or numeration.base ** len(sample.names) > _MOST_SYMBOLS
    ):
        return None
    losing = sample.marks == FIRST

    sizes = [*itertools.islice(numeration.completions(), _DEEPEST)]

    def blocks(prefix: Beginning) -> list[bytes]:
        """The P-positions in each block that the table holds whole, from the smallest block on."""
        found: list[bytes] = []
        firsts = [value for value, _ in prefix]
        for size in sizes:
            cuts, offsets = [], []
            for (first, *_), (_, state), span, closed in zip(
                firsts, prefix, sample.ranges, sample.closed, strict=True
            ):
                if (stop := first + size[state]) > span.stop and not closed:
                    return found
                cuts.append(slice(max(first - span.start, 0), max(stop - span.start, 0)))
                offsets.append(max(span.start - first, 0))
            places = np.argwhere(losing[tuple(cuts)])
            found.append((places + offsets).tobytes() if len(places) else b"")
            firsts = [numeration.push(value, 0) for value in firsts]
        return found

    start: Beginning = ((numeration.zero, 0),) * len(sample.names)
    prefixes: list[Beginning | None] = [start, None]
    known = [blocks(start), [b""] * _DEEPEST]
    states = {
        tuple(seen[:depth]): state
        for state, seen in enumerate(known)
        for depth in range(_DEEPEST + 1)
    }
    symbols = list(itertools.product(range(numeration.base), repeat=len(start)))
    rows: list[list[int]] = []
    for prefix in prefixes:
        spend(_STEPS_A_SYMBOL * len(symbols))
        rows.append(row := [])
        for symbol in symbols:
            longer = tuple(
                (numeration.push(value, digit), following)
                for (value, state), digit in zip(prefix or (), symbol, strict=False)
                if (following := numeration.follow(state, digit)) is not None
            )
            if len(longer) < len(start):
                row.append(1)
                continue
            seen = blocks(longer)
            if longer != start and tuple(seen) not in states:
                if len(prefixes) == _MOST_STATES:
                    return None
                for depth in range(len(seen) + 1):
                    states.setdefault(tuple(seen[:depth]), len(prefixes))
                prefixes.append(longer)
                known.append(seen)
            row.append(0 if longer == start else states[tuple(seen)])
    accepting = np.array([bool(seen and seen[0]) for seen in known])
    automaton = Automaton(numeration, sample.names, np.array(rows, np.int32), accepting)
    return automaton if _fits(automaton, sample) else None


def _fits(automaton: Automaton, sample: Sample) -> bool:
    numeration = automaton.numeration
    length = len(numeration.write(max(span.stop for span in sample.ranges)))
    rests, states = sample.points.copy(), np.zeros(len(sample.labels), np.int32)
    for place in reversed(range(length)):
        digits, rests = np.divmod(rests, numeration.read([1] + [0] * place))
        symbols = np.zeros_like(states)
        for row in digits:
            symbols = symbols * numeration.base + row
        states = automaton.table[states, symbols]
    return np.array_equal(automaton.accepting[states], sample.labels == 0)


def by_growth(sample: Sample) -> list[Numeration]:
    """Those whose weights grow by a ratio that the largest of a few P-positions show.

    That is the ratio of two coordinates, or with just one, of two P-positions in a row.
    """
    lost = np.sort(sample.points[:, sample.labels == 0], axis=0)
    if len(sample.names) == 1:
        lost = np.vstack([lost[:, :-1], lost[:, 1:]])
    elif lost.shape[1] > _SPARSE * len(lost) * max(map(len, sample.ranges)) ** max(
        len(lost) - 2, 1
    ):
        return []
    last = lost[:, np.argsort(lost[0], kind="stable")[-_LARGEST:]]
    if not last.size or last[0].max() < _LARGEST:
        return []
    ratios = np.median(last[1:] / np.maximum(last[:-1], 1), axis=1)

    def error(numeration: Numeration) -> float:
        return float(np.abs(ratios / numeration.growth - 1).min())

    return [x for x in sorted(_RECURRENT, key=error)[:2] if error(x) < _NEAR]


def by_shifts(sample: Sample, numeration: Numeration, spend: Spend) -> Automaton | None:
    """One pile ends in an even number of zeros, and the other is that with one more, if it fits.

    A table is often too small to learn this from. See Fraenkel, *Heap games, numeration systems
    and sequences* (1998).
    """
    if len(sample.names) != 2 or min(span.start for span in sample.ranges) < 0:
        return None

    def step(state: tuple[int, str] | None, symbol: tuple[int, int]) -> tuple[int, str] | None:
        """The digit that the smaller pile owes, and the zeros at its end."""
        if not state or symbol[0] != state[0]:
            return None
        return symbol[1], "even" if symbol[0] else {"even": "odd", "odd": "even"}.get(state[1], "")

    algebra, start = Algebra(numeration, spend), cast(tuple[int, str] | None, (0, ""))
    first, second = (
        algebra.explore(names, start, step, lambda state: state in ((0, ""), (0, "even")))
        for names in (sample.names, sample.names[::-1])
    )
    both = algebra.combine("or", first, second).on(sample.names)
    return both if _fits(both, sample) else None
