"""Random take-and-break codes, and a brute force that shares no code with grundy."""

import functools
import operator
from collections import namedtuple

from hypothesis import strategies as st

from grundy.engines.heaps.sequence import NimSequence
from grundy.model.code_text import parse_code
from grundy.runtime.budget import Budget

Sample = namedtuple("Sample", "text digits tail")
"""A digit is (text, counts, rule, more). `digits` is by take, and `tail` follows the last."""
RULES = {
    "": lambda parts: True,
    "!": lambda parts: len(set(parts)) == len(parts),
    "?": lambda parts: len(parts) < 2 or len(set(parts)) > 1,
    "=": lambda parts: len(set(parts)) < 2,
}


@st.composite
def digits(draw, most, rules, least=0, more=False):
    counts = sorted(draw(st.sets(st.integers(least, most)))) if least <= most else []
    rule = draw(st.sampled_from(rules))
    if more and counts and draw(st.integers(0, 3)) == 0:
        return "{" + ",".join(map(str, counts)) + "+}" + rule, counts, rule, True
    number = sum(1 << count for count in counts)
    return "0123456789ABCDEFGHIJKLMNOPQRSTUV"[number] + rule, counts, rule, False


@st.composite
def codes(draw, most=4, rules=("", "", "!", "?", "="), more=True, tails=True):
    own = {0: draw(digits(most, rules, 2, more))}
    if most > 2 and draw(st.integers(0, 4)) == 0:
        own[-1] = draw(digits(most, rules, 3, more))
    own |= dict(enumerate(draw(st.lists(digits(most, rules, 0, more), min_size=1, max_size=4)), 1))
    tail = draw(st.lists(digits(most, rules, 0, more), max_size=2 * tails))
    text = "".join(own[take][0] + "." * (take == 0) for take in sorted(own))
    return Sample(text + ("[" + "".join(d[0] for d in tail) + "]") * bool(tail), own, tail)


@functools.cache
def _partitions(tokens, least=1):
    if not tokens:
        return [()]
    firsts = range(least, tokens + 1)
    return [(first, *rest) for first in firsts for rest in _partitions(tokens - first, first)]


def brute_moves(sample, heap):
    last = max(sample.digits)
    for take in range(min(sample.digits), (heap if sample.tail else min(heap, last)) + 1):
        digit = sample.digits.get(take) or sample.tail[(take - last - 1) % len(sample.tail)]
        _, counts, rule, more = digit
        for parts in _partitions(heap - take) if heap else ():
            if (len(parts) in counts or (more and len(parts) > counts[-1])) and RULES[rule](parts):
                yield parts


def worth(values, parts):
    return functools.reduce(operator.xor, (values[part] for part in parts), 0)


def mex_table(moves, stop):
    values = []
    for heap in range(stop):
        seen = {worth(values, parts) for parts in moves(heap)}
        values.append(next(value for value in range(len(seen) + 1) if value not in seen))
    return values


def computed(code, stop, misere=False):
    with Budget() as budget:
        sequence = NimSequence(parse_code(code) if isinstance(code, str) else code, budget, misere)
        sequence.extend(stop)
        return sequence.values.tolist()
