"""Arithmetic periodicity, decided for all heaps at once by reading numbers in binary.

If the law holds below some heap, each part of a split is either a small heap, or lies on a *ray*:
its size is a + i * period and its value c + i * saltus. A *family* of moves fixes the take, the
small parts and the rays, and leaves each i free; a take from the tail may grow by periods too. So a
heap I periods up has an option of value Y if the i's add up to I and the values' nim-sum is Y. A
finite automaton checks both, lowest bit first, by guessing the i's and keeping the carries.

The law is right if and only if, for every I, each Y below the law's value is accepted and that
value is not. This takes in the tests of Austin and of Howse and Nowakowski, which are sufficient
conditions for the same thing.
"""

import itertools
import math
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from grundy.model.code import ANY, Code
from grundy.nimbers import nim_sum
from grundy.periods.cycle import Cycle, Periodic
from grundy.runtime.budget import Spend

_STEPS_A_SPLIT, _STEPS_A_STATE = 0.5, 5
"""Measured."""
_MOST_FAMILIES = 6_000_000
_MOST_WORK = 5_000_000
"""The states in all the subsets."""


class TooManyStatesError(Exception):
    """The automaton is too large, so nothing was decided."""


class _State(NamedTuple):
    excess: int
    """The sum's carry: with the i's still to come, it must make what is left of I."""
    elastic: bool
    """Whether the take is from the tail."""
    fixed: int
    """What is left of the small parts' nim-sum."""
    rays: tuple[int, ...]
    """The carry of each ray's value."""


class _Node(NamedTuple):
    """A state of the subset construction, and a heap that leads to it."""

    states: frozenset[_State]
    carry: int
    """Of the law's value."""
    order: int
    """The sign of Y less the law's value, in the bits so far."""
    heap: int
    step: int
    """What the next bit of I adds to the heap."""


def fits(code: Code) -> bool:
    return code.most_parts < math.inf and all(way.rule == ANY for way in code.ways)


def first_heap(code: Code, cycle: Cycle) -> int:
    """From here on, each move has a part on a ray or a take from the tail."""
    start = max(cycle.preperiod, 1)
    return max(int(code.most_parts) * (start - 1) + code.largest_take + 1, start)


class Carries:
    def __init__(self, code: Code, law: Periodic, spend: Spend) -> None:
        cycle, self._law, self._spend = law.cycle, law, spend
        self._first, self._start = first_heap(code, cycle), max(cycle.preperiod, 1)
        self._period = period = math.lcm(cycle.period, len(code.tail) or 1)
        saltus = cycle.saltus * period // cycle.period
        self._low = max((saltus & -saltus).bit_length() - 1, 0)
        """So many low bits of a value stay the same along a ray, and need no automaton."""
        self._rise = saltus >> self._low
        tail = zip(range(code.tail_start, code.tail_start + period), itertools.cycle(code.tail))
        self._takes = [(t, d, False) for t, d in code.digits] + [(t, d, True) for t, d in tail]
        sizes, counts = range(1, self._start + period), {way.count for way in code.ways}
        splits = {count: math.comb(len(sizes) + count - 1, count) for count in counts}
        self.families = sum(splits[way.count] for _, digit, _ in self._takes for way in digit)
        if sum(splits.values()) > _MOST_FAMILIES:
            raise TooManyStatesError
        self._values = [law.label(size) for size in range(sizes.stop)]
        self._splits: dict[tuple[int, int], list[tuple[int, ...]]] = defaultdict(list)
        for count in counts:
            for parts in itertools.combinations_with_replacement(sizes, count):
                self._splits[count, sum(parts) % period].append(parts)
                spend(_STEPS_A_SPLIT)
        self._steps, self._after = cache(self._steps_from), cache(self._states_after)
        self._accepts = cache(self._accepts_zeros)

    def _families(self, heap: int) -> Iterator[tuple[tuple[int, ...], int, _State]]:
        """For the heaps whole periods above this one: the least parts, low bits and first state."""
        values, low, start = self._values, self._low, self._start
        for take, digit, elastic in self._takes:
            for way in digit:
                for parts in self._splits.get((way.count, (heap - take) % self._period), ()):
                    self._spend(_STEPS_A_STATE)
                    rays = tuple(values[part] >> low for part in parts if part >= start)
                    if rays or elastic:
                        fixed = nim_sum(values[part] for part in parts if part < start) >> low
                        excess = (take + sum(parts) - heap) // self._period
                        bits = nim_sum(values[part] for part in parts) % (1 << low)
                        yield parts, bits, _State(excess, elastic, fixed, rays)

    def _steps_from(self, state: _State, i: int, y: int) -> list[tuple[tuple[int, ...], _State]]:
        """On the next bits of I and Y: each guess of the rays' bits, and where it leads."""
        steps = []
        for guess in itertools.product((0, 1), repeat=len(state.rays)):
            excess = state.excess + sum(guess) - i
            rays = [ray + self._rise * bit for ray, bit in zip(state.rays, guess, strict=True)]
            if (state.elastic or excess % 2 == 0) and (nim_sum(rays) ^ state.fixed) % 2 == y:
                halved = tuple(ray >> 1 for ray in rays)
                steps.append(
                    (guess, _State((excess + 1) >> 1, state.elastic, state.fixed >> 1, halved))
                )
        return steps

    def _states_after(self, state: _State, i: int, y: int) -> frozenset[_State]:
        return frozenset(_sorted(after) for _, after in self._steps(state, i, y))

    def _accepts_zeros(self, state: _State) -> bool:
        if state.excess < 0:
            return any(map(self._accepts, self._after(state, 0, 0)))
        return not state.excess and nim_sum(state.rays) == state.fixed

    def _starts(self) -> Iterator[_Node]:
        for heap in range(self._first, self._first + self._period):
            starts: dict[int, set[_State]] = defaultdict(set)
            for _, bits, state in self._families(heap):
                starts[bits].add(_sorted(state))
            high, low = divmod(self._law.label(heap), 1 << self._low)
            for bits in range(1 << self._low):
                yield _Node(frozenset(starts[bits]), high, _sign(bits - low), heap, self._period)

    def flaw(self) -> int | None:
        """A heap from `first_heap` on whose value under the law is not the mex of its options'."""
        if self.families > 4 * _MOST_FAMILIES:
            raise TooManyStatesError
        seen: set[tuple[frozenset[_State], int]] = set()
        least: dict[tuple[int, int], list[frozenset[_State]]] = defaultdict(list)
        queue, work = deque(self._starts()), 0
        while queue:
            states, carry, order, heap, step = queue.popleft()
            if order:
                # Y can no longer equal the law's value, so it can only be wrongly refused. A
                # smaller subset would refuse it too.
                if any(map(states.issuperset, least[carry, order])):
                    continue
                least[carry, order] = [
                    *itertools.filterfalse(states.issubset, least[carry, order]),
                    states,
                ]
            elif (states, carry) in seen:
                continue
            else:
                seen.add((states, carry))
            if (work := work + len(states)) > _MOST_WORK:
                raise TooManyStatesError
            self._spend(_STEPS_A_STATE * len(states))
            if (carry or order <= 0) and any(map(self._accepts, states)) != bool(carry or order):
                return heap
            for i, y in itertools.product((0, 1), repeat=2):
                after = frozenset[_State]().union(*(self._after(s, i, y) for s in states))
                more, bit = divmod(carry + self._rise * i, 2)
                queue.append(_Node(after, more, y - bit or order, heap + i * step, 2 * step))
        return None

    def moves(self, heap: int, value: int) -> Iterator[tuple[int, ...]]:
        """The splits that have a value, some more than once. The heap is `first_heap` or more."""
        rounds, place = divmod(heap - self._first, self._period)
        high, low = divmod(value, 1 << self._low)
        starts = [(p, s) for p, bits, s in self._families(self._first + place) if bits == low]
        spare = max((abs(state.excess) for _, state in starts), default=0).bit_length() + 2
        length = max(rounds.bit_length(), high.bit_length()) + spare
        word = [(rounds >> depth & 1, high >> depth & 1) for depth in range(length)]
        alive = [{state for _, state in starts}]
        for letter in word:
            self._spend(_STEPS_A_STATE * len(alive[-1]))
            alive.append({after for state in alive[-1] for _, after in self._steps(state, *letter)})
        alive[-1] = {s for s in alive[-1] if not s.excess and nim_sum(s.rays) == s.fixed}
        for depth in reversed(range(length)):
            self._spend(_STEPS_A_STATE * len(alive[depth]))
            later, letter = alive[depth + 1], word[depth]
            alive[depth] = {
                s for s in alive[depth] if any(a in later for _, a in self._steps(s, *letter))
            }
        for parts, start in starts:
            small = [part for part in parts if part < self._start]
            stack = [(0, start, parts[len(small) :])] * (start in alive[0])
            while stack:
                depth, state, sizes = stack.pop()
                if depth == length:
                    yield (*small, *sorted(sizes))
                    continue
                for guess, after in self._steps(state, *word[depth]):
                    if after in alive[depth + 1]:
                        grown = (
                            s + (b * self._period << depth)
                            for s, b in zip(sizes, guess, strict=True)
                        )
                        stack.append((depth + 1, after, tuple(grown)))


def _sorted(state: _State) -> _State:
    return state._replace(rays=tuple(sorted(state.rays)))


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
