"""Laws in how many items there are of each class, guessed as laws in a few whole numbers."""

import itertools
import re
from collections.abc import Iterator

import numpy as np

from grundy.engines.box import FIRST
from grundy.laws.guess.outcomes import Guesser
from grundy.laws.sample import Sample
from grundy.list_laws.sample import ListSample
from grundy.list_rules.comparison import is_position
from grundy.list_rules.rules import Point
from grundy.model import inspection
from grundy.runtime.budget import Budget

_SIDES = {2: 14, 3: 8}
"""For so many classes, the items of each in the table."""
_COMPARED, _STEPS = 4000, 3e6


def _key(point: Point, classes: int, turns: bool) -> tuple[int, ...]:
    rests = [x % classes for x in point[-1]]
    scalars = (x if turns and not k else x % classes for k, x in enumerate(point[:-1]))
    return *scalars, *map(rests.count, range(classes))


def _suffices(sample: ListSample, classes: int) -> bool:
    """Whether positions with the same tallies have the same outcome."""
    seen: dict[tuple[int, ...], bool] = {}
    pairs = itertools.chain(sample.lost.items(), itertools.islice(sample.points(), _COMPARED))
    turns = bool(sample.spec.turns)
    return all(seen.setdefault(_key(p, classes, turns), lost) == lost for p, lost in pairs)


def _row(sample: ListSample, scalars: tuple[int, ...], classes: int, budget: Budget) -> str | None:
    side, spec = _SIDES[classes], sample.spec
    marks = np.zeros((side,) * classes, np.uint8)
    for counts in itertools.product(range(side), repeat=classes):
        # No pile is 0, which many games do not allow.
        members = (rest or classes * (not spec.alphabet) for rest in range(classes))
        point = (*scalars, tuple(x for x, n in zip(members, counts, strict=True) for _ in range(n)))
        if is_position(sample.game, spec, point):
            marks[counts] = FIRST + bool(sample.label(point))
    names = tuple(f"tally{rest}" for rest in range(classes))
    table = Sample(names, (range(side),) * classes, (False,) * classes, marks)
    if not (found := Guesser([], budget.spend).outcomes(table)):
        return None

    def tally(name: re.Match[str]) -> str:
        if not spec.alphabet:
            return f"sum({{x}} % {classes} == {name[1]} for {{x}} in {{a}})"
        letter = repr(spec.alphabet[int(name[1])]).replace("{", "{{").replace("}", "}}")
        return f"{{a}}.count({letter})"

    return re.sub(r"tally(\d)", tally, found.text.replace("{", "{{").replace("}", "}}"))


def guesses(sample: ListSample, budget: Budget) -> Iterator[str]:
    """Templates. The classes are the letters, or the remainders by a number in the rules."""
    spec = sample.spec
    wanted = {len(spec.alphabet)} if spec.alphabet else inspection.numbers(sample.game.rules)
    for classes in sorted(wanted & _SIDES.keys()) if len(spec.scalars) <= 2 else ():
        if not _suffices(sample, classes):
            continue
        spans = [
            spec.turns.span if spec.turns and not k else range(classes)
            for k in range(len(spec.scalars))
        ]

        def cases(
            fixed: tuple[int, ...], spans: list[range] = spans, classes: int = classes
        ) -> str | None:
            if (k := len(fixed)) == len(spans):
                return _row(sample, fixed, classes, budget)
            name = f"{{s{k}}}" if spec.turns and not k else f"{{s{k}}} % {classes}"
            laws = [*itertools.takewhile(bool, (cases((*fixed, x)) for x in spans[k]))]
            return (
                by_cases(name, spans[k], [*map(str, laws)]) if len(laws) == len(spans[k]) else None
            )

        with budget.allowance(_STEPS * classes):
            found = cases(())
            yield from filter(None, [found])


def by_cases(name: str, values: range, laws: list[str]) -> str:
    """A law for each value."""
    arms = (
        f"({law}) if {name} == {x} else "
        for x, law in zip(values, laws, strict=True)
        if law != laws[-1]
    )
    return "".join(arms) + laws[-1]
