"""What makes a cycle that fits a table hold for ever. docs/heaps.md gives the proofs."""

import math
from dataclasses import dataclass

from grundy.model.code import DISTINCT, EQUAL, TAKE, UNEQUAL, Code, Squares
from grundy.model.turning import Spanned
from grundy.periods import carries
from grundy.periods.cycle import Cycle


@dataclass(frozen=True)
class Criterion:
    """What a theorem asks of a cycle."""

    name: str
    heaps: int
    """The cycle must fit the true values of all the heaps below this one."""
    by_carries: bool = False
    """Whether the automaton must then accept it too."""


def _is_all_but(code: Code) -> bool:
    return code.tail == (TAKE,) and all(digit == TAKE for _, digit in code.digits)


def criterion_for(code: Code, cycle: Cycle, misere: bool) -> Criterion | None:
    if isinstance(code, Squares) or code.most_parts > (1 if misere else 64):
        return None
    if misere and isinstance(code, Spanned):
        return None
    start, take, parts = max(cycle.preperiod, 1), code.largest_take, max(int(code.most_parts), 1)
    if not cycle.saltus and not code.tail:
        period = cycle.period * math.lcm(*(way.count for way in code.ways if way.rule == EQUAL))
        # A part that shrinks by a period may have to push others aside, to stay unlike them.
        room = parts if any(way.rule in (DISTINCT, UNEQUAL) for way in code.ways) else 1
        name = "a repeating window" if parts == 1 else "the Guy-Smith theorem"
        return Criterion(name, parts * (start + room * period - 1) + take + 1)
    if not cycle.saltus and parts == 1:
        period = math.lcm(cycle.period, len(code.tail))
        return Criterion("a repeating window", start + take + 2 * period + 1)
    if misere:
        return None
    if _is_all_but(code):
        return Criterion("the all-but theorem", cycle.preperiod + cycle.period + 2 * take + 1)
    if not carries.fits(code):
        return None
    heaps = max(carries.first_heap(code, cycle), start + cycle.period)
    return Criterion("an automaton of carries", heaps, True)


def provable(code: Code, misere: bool) -> bool:
    """Whether any cycle could be proved."""
    return criterion_for(code, Cycle(0, 1), misere) is not None


def may_climb(code: Code, misere: bool) -> bool:
    return not misere and (code.endless or code.most_parts > 2)


def sure_match(code: Code) -> int | None:
    """If so many values repeat, all later ones do."""
    if code.most_parts < 2 and not code.endless:
        return code.largest_take + 1
    return 2 * code.largest_take + 1 if _is_all_but(code) else None
