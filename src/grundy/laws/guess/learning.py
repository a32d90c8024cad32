"""Learning an automaton from a table, by the classes of Myhill and Nerode.

Digits read so far pick out a block of the table for each number of digits still to come. Two
beginnings are one state if their blocks are alike, as far as the table shows.
"""

import itertools

import numpy as np

from grundy.engines.box import FIRST
from grundy.laws.sample import Sample
from grundy.logic.automata.automaton import Automaton
from grundy.logic.automata.numeration import Numeration, Pair
from grundy.runtime.budget import Spend

Prefix = tuple[tuple[Pair, int], ...]
"""For each track, the value of its digits so far and the last of them."""

_MOST_STATES = 600  # A larger automaton only memorises its table.
_MOST_SYMBOLS = 256  # Each state tries each.
_DEEPEST = 40  # More digits than any table has.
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

    def blocks(prefix: Prefix) -> list[bytes]:
        """The P-positions in each block that the table holds whole, from the smallest block on."""
        found: list[bytes] = []
        firsts = [value for value, _ in prefix]
        size, smaller = (1, 1), 1
        while len(found) < _DEEPEST:
            cuts, offsets = [], []
            for (first, _), (_, last), span, closed in zip(
                firsts, prefix, sample.ranges, sample.closed, strict=True
            ):
                stop = first + (smaller if numeration.fibonacci and last else size[0])
                if stop > span.stop and not closed:
                    return found
                cuts.append(slice(max(first - span.start, 0), max(stop - span.start, 0)))
                offsets.append(max(span.start - first, 0))
            places = np.argwhere(losing[tuple(cuts)])
            found.append((places + offsets).tobytes() if len(places) else b"")
            firsts = [numeration.push(value, 0) for value in firsts]
            size, smaller = numeration.push(size, 0), size[0]
        return found

    start: Prefix = (((0, 0), 0),) * len(sample.names)
    prefixes: list[Prefix | None] = [start, None]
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
            pairs = list(zip(prefix or start, symbol, strict=True))
            if prefix is None or (
                numeration.fibonacci and any(last and d for (_, last), d in pairs)
            ):
                row.append(1)
                continue
            longer = tuple((numeration.push(value, d), d) for (value, _), d in pairs)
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
