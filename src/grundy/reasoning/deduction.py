"""Which instances of the lemmas a conclusion needs, and in what order."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from grundy.logic.formulas import conjunction
from grundy.logic.term import Term
from grundy.reasoning.domain import Domain
from grundy.reasoning.examples import Examples, Mask
from grundy.reasoning.functions import functions_in
from grundy.reasoning.lemmas import Instance, Role, instances

T = TypeVar("T")
_STEPS_AN_INSTANCE = 250
_OFTEN = 0.15
"""Terms that add up in a smaller share of the examples do so by chance."""


def fewest(items: Sequence[T], enough: Callable[[list[T]], bool]) -> list[T]:
    """Enough of them, with none to spare, and early ones if possible: Junker's QuickXplain."""

    def within(kept: list[T], rest: Sequence[T], grown: bool) -> list[T]:
        if not rest or (grown and enough(kept)):
            return []
        if len(rest) == 1:
            return [*rest]
        first, second = [*rest[: len(rest) // 2]], rest[len(rest) // 2 :]
        later = within(kept + first, second, True)
        return within(kept + later, first, bool(later)) + later

    return within([], items, True)


def _effort(step: Instance) -> float:
    """For a reader. What the definition says of a long term is harder than a cited fact."""
    long = step.lemma.role is Role.PLAIN and any(
        x.op == "sum" and functions_in(x) for x in step.terms
    )
    return int(step.lemma.role.value) + 1.5 * long


def needed(
    domain: Domain, hypothesis: Term, goal: Term, examples: Examples, mask: Mask
) -> list[Instance] | None:
    """None if no instances will do. The examples of the mask meet the hypothesis."""
    if domain.evident(hypothesis, goal):
        return []
    if not functions_in(hypothesis, goal):
        return None
    places = examples.places(mask)

    def adds_up(a: Term, b: Term, c: Term) -> bool:
        hits = (examples.values(a) + examples.values(b) == examples.values(c))[places]
        return bool(hits.sum() > _OFTEN * len(places))

    def enough(chosen: list[Instance]) -> bool:
        return domain.evident(conjunction(hypothesis, *(x.formula for x in chosen)), goal)

    found = instances(conjunction(domain.formula, hypothesis, goal), adds_up)
    domain.budget.spend(_STEPS_AN_INSTANCE * len(found))
    found.sort(key=_effort)
    applies = {x: mask if x.lemma.role is Role.SILENT else examples.mask(x.premise) for x in found}
    sure = [x for x in found if not mask & ~applies[x]]
    likely = [x for x in found if mask & ~applies[x] and mask & applies[x]]
    others = [x for x in found if not mask & applies[x]]
    for chosen in dict.fromkeys([(*sure,), (*sure, *likely), (*sure, *likely, *others)]):
        if enough([*chosen]):
            return fewest(chosen, enough)
    return None


def in_order(
    domain: Domain, hypothesis: Term, steps: Sequence[Instance], applies: Callable[[Term], bool]
) -> tuple[list[Instance], list[Instance]]:
    """So that each rests on what went before; and those that are left over.

    One whose premise `applies` to no example may be used backwards.
    """
    done = [step for step in steps if step.lemma.role is Role.SILENT]
    left = {
        step: replace(step, denied=not applies(step.premise)) for step in steps if step not in done
    }
    while left:
        known = conjunction(hypothesis, *(step.formula for step in done))
        if (step := next((s for s in left if domain.evident(known, left[s].ground)), None)) is None:
            break
        done.append(left.pop(step))
    return done, [*left]
