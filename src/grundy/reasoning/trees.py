"""Splitting examples into few cases, in each of which one conclusion holds throughout."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from grundy.reasoning.examples import Mask
from grundy.reasoning.literals import Case, Literal
from grundy.runtime.budget import Spend

T = TypeVar("T")
_BEAM = 3  # Splits that are followed from one case.
_THOROUGH = 60  # After so many cases, only the best split is followed.
_DEEPEST = 8
_MOST_CASES = 500


@dataclass(frozen=True, eq=False)
class Ending(Generic[T]):
    """A way to finish a case, and the examples at which it works."""

    mask: Mask
    cost: float
    how: T


@dataclass(frozen=True)
class Leaf(Generic[T]):
    case: Case
    mask: Mask
    ending: Ending[T]


def cover(mask: Mask, endings: Sequence[Ending[T]]) -> list[Ending[T]] | None:
    """Greedily."""
    chosen = []
    while mask:
        best = max(endings, key=lambda e: (e.mask & mask).bit_count() / e.cost, default=None)
        if best is None or not best.mask & mask:
            return None
        chosen.append(best)
        mask &= ~best.mask
    return chosen


def undominated(mask: Mask, endings: Sequence[Ending[T]]) -> list[Ending[T]]:
    """Without those that do no more than a cheaper one."""
    kept: list[Ending[T]] = []
    for ending in sorted(endings, key=lambda e: (e.cost, -(e.mask & mask).bit_count())):
        part = ending.mask & mask
        if part and all(part & ~other.mask for other in kept):
            kept.append(ending)
    return kept


class TreeSearch(Generic[T]):
    def __init__(
        self,
        splits: Mapping[Literal, tuple[Mask, float]],
        refused: Callable[[Mask, Ending[T]], bool],
        spend: Spend,
    ) -> None:
        """Each split has its examples, and what it costs a reader."""
        self._splits, self._refused, self._spend = splits, refused, spend
        self._known: dict[Mask, tuple[float, list[Leaf[T]]] | None] = {}

    def cheapest(
        self, mask: Mask, endings: Sequence[Ending[T]], depth: int = 0
    ) -> tuple[float, list[Leaf[T]]] | None:
        if mask not in self._known:
            self._known[mask] = None
            usable = undominated(mask, [e for e in endings if not self._refused(mask, e)])
            if whole := next((e for e in usable if not mask & ~e.mask), None):
                self._known[mask] = whole.cost, [Leaf((), mask, whole)]
            elif depth < _DEEPEST and len(self._known) < _MOST_CASES and cover(mask, usable):
                self._known[mask] = self._split(mask, usable, depth)
        return self._known[mask]

    def _split(
        self, mask: Mask, endings: list[Ending[T]], depth: int
    ) -> tuple[float, list[Leaf[T]]] | None:
        def estimate(side: Mask) -> float:
            whole = next((e for e in endings if not side & ~e.mask), None)
            # A side that needs several endings needs further splits too.
            return whole.cost if whole else sum(e.cost + 1 for e in cover(side, endings) or ()) - 1

        choices: dict[frozenset[Mask], tuple[float, Literal]] = {}
        for literal, (holds, cost) in self._splits.items():
            sides = frozenset([mask & holds, mask & ~holds])
            if 0 not in sides and cost < choices.get(sides, (float("inf"),))[0]:
                choices[sides] = cost, literal
        self._spend(len(self._splits) + 3 * len(choices) * len(endings))
        ranked = [
            (cost + sum(map(estimate, sides)), -min(map(int.bit_count, sides)), cost, literal)
            for sides, (cost, literal) in choices.items()
        ]
        best = None
        for hope, _, cost, literal in sorted(ranked, key=lambda entry: entry[:2])[:_BEAM]:
            if best and (best[0] <= hope or len(self._known) > _THOROUGH):
                break
            holds, leaves = self._splits[literal][0], []
            for side, part in ((literal, mask & holds), (~literal, mask & ~holds)):
                if not (found := self.cheapest(part, endings, depth + 1)):
                    break
                cost += found[0]
                leaves += [Leaf((side, *leaf.case), leaf.mask, leaf.ending) for leaf in found[1]]
            else:
                best = (cost, leaves) if best is None or cost < best[0] else best
        return best
