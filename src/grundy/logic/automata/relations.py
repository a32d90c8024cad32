"""The automata of the basic relations, from which those of formulas are made."""

import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any, cast

from grundy.logic.automata.algebra import Algebra
from grundy.logic.automata.automaton import Automaton
from grundy.logic.automata.numeration import Prefix

Digits = tuple[int, ...]
_BITWISE = {"&": operator.and_, "|": operator.or_, "^": operator.xor}


def _weighted(coefficients: Mapping[str, int]) -> Callable[[Digits], int]:
    return lambda symbol: sum(map(operator.mul, coefficients.values(), symbol))


def comparison(
    algebra: Algebra, op: str, coefficients: Mapping[str, int], constant: int
) -> Automaton:
    """A weighted sum plus a constant is `>=` or `==` 0. The state is the sum so far."""
    numeration = algebra.numeration
    rise = sum(c for c in coefficients.values() if c > 0)
    fall = -sum(c for c in coefficients.values() if c < 0)

    def floors(goal: int, pull: int) -> list[int]:
        """From these on, the sum is past the goal and grows, however later digits pull it back."""
        return [pull * weight + max(goal + 1 - pull, 0) for weight in numeration.one]

    above, below = floors(-constant, fall), [-x for x in floors(constant, rise)]

    def step(state: Prefix | str, digit: int) -> Prefix | str:
        if isinstance(state, str):
            return state
        if all(map(operator.ge, state := numeration.push(state, digit), above)):
            return "above"
        return "below" if all(map(operator.le, state, below)) else state

    def accept(state: Prefix | str) -> bool:
        if isinstance(state, str):
            return op == ">=" and state == "above"
        return state[0] == -constant or (op == ">=" and state[0] > -constant)

    start = cast(Prefix | str, numeration.zero)
    return algebra.explore(list(coefficients), start, step, accept, _weighted(coefficients))


def residues(
    algebra: Algebra, coefficients: Mapping[str, int], modulus: int, accept: Callable[[int], bool]
) -> Automaton:
    """A weighted sum has a remainder that is accepted."""

    def step(state: Prefix, digit: int) -> Prefix:
        return tuple(x % modulus for x in algebra.numeration.push(state, digit))

    weigh, zero = _weighted(coefficients), algebra.numeration.zero
    return algebra.explore(list(coefficients), zero, step, lambda s: accept(s[0]), weigh)


def finite_set(algebra: Algebra, members: Iterable[int]) -> Automaton:
    """x is one of these. The state is a node of the tree of their digits."""
    children: dict[tuple[int, int], int] = {(0, 0): 0}
    ends = set()
    for member in members:
        if member >= 0:
            node = 0
            for digit in algebra.numeration.write(member):
                node = children.setdefault((node, digit), len(children))
            ends.add(node)
    return algebra.explore("x", 0, lambda n, d: children.get((n, d[0]), -1), ends.__contains__)


def single_one(algebra: Algebra, parity: int | None = None) -> Automaton:
    """x is 1 and then zeros, of a number with this parity: a power, or a Fibonacci number."""

    def step(zeros: int | str, symbol: Digits) -> int | str:
        if zeros == "before":
            return ("before", 0, "never")[min(symbol[0], 2)]
        return "never" if isinstance(zeros, str) or symbol[0] else 1 - zeros

    start = cast(int | str, "before")
    return algebra.explore("x", start, step, lambda z: z in (0, 1) and parity in (None, z))


def counted(algebra: Algebra, op: str, following: Callable[[int], int], count: int) -> Automaton:
    """A counter ends at `count`, if it steps at each of x's `digits`, or of its ones."""

    def step(state: tuple[int, bool], symbol: Digits) -> tuple[int, bool]:
        begun = state[1] or symbol[0] > 0
        return following(state[0]) if (begun if op == "digits" else symbol[0]) else state[0], begun

    return algebra.explore("x", (0, False), step, lambda state: state[0] == count)


def graph(algebra: Algebra, op: str) -> Automaton:
    """The last track is this operator of the others. The modulus of % is a power of the base."""

    def bitwise(alive: bool, symbol: Digits) -> bool:
        return alive and _BITWISE[op](symbol[0], symbol[1]) == symbol[2]

    def shift(owed: int | None, symbol: Digits) -> int | None:
        return symbol[1] if symbol[0] == owed else None

    def above(state: str, symbol: Digits) -> str:
        x, y = symbol
        if state == "before" and not x and y < 2:
            return "at" if y else state
        return "after" if not y and (state == "after" or (state == "at" and x)) else "never"

    def low_digits(state: str, symbol: Digits) -> str:
        x, power, y = symbol
        if state == "before" and not y and power < 2:
            return "after" if power else state
        return state if state == "after" and not power and x == y else "never"

    def ended(state: str) -> bool:
        return state in ("at", "after")

    machines: dict[str, tuple[str, Any, Any, Any]] = {
        "shift": ("xy", 0, shift, lambda owed: owed == 0),
        "above": ("xy", "before", above, ended),
        "%": ("xpy", "before", low_digits, ended),
    }
    return algebra.explore(*machines.get(op, ("xyz", True, bitwise, bool)))
