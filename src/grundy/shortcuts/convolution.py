"""Counting a sum from its parts' histograms, also where equal parts must be in order.

Under the Walsh-Hadamard transform a value is a sign, so sums are products. Tuples in order are
multisets or sets, which Burnside's lemma counts from one part, by Newton's identities.
"""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from grundy.logic.arithmetic import from_linear, linear
from grundy.logic.formulas import TRUE, conjunction
from grundy.logic.term import Term
from grundy.nimbers import walsh
from grundy.shortcuts.terms import BoxTerms


@dataclass(frozen=True)
class Group:
    """Parts that are in order, or one part that is free. They are given by their places."""

    members: tuple[int, ...]
    strict: bool = False


@dataclass(frozen=True)
class Separated:
    """A box's filter and summand, taken apart. The lists have an item for each part."""

    groups: list[Group]
    conditions: list[Term]
    summands: list[Term]
    constant: int


def _chains(links: dict[tuple[int, int], bool], count: int) -> list[Group] | None:
    following = dict(links.keys())
    if len(following) < len(links) or len(set(following.values())) < len(links):
        return None
    groups = []
    for first in (part for part in range(count) if part not in following.values()):
        members = [first]
        while members[-1] in following:
            members.append(following[members[-1]])
        if len(kinds := {links[pair] for pair in itertools.pairwise(members)}) > 1:
            return None
        groups.append(Group(tuple(members), True in kinds))
    return groups if sum(len(group.members) for group in groups) == count else None


def separate(terms: BoxTerms, parts: Sequence[Sequence[int]]) -> Separated | None:
    """`parts` has the axes of each. None if the filter or the summand couples them otherwise."""
    owners = {terms.axes[axis].name: index for index, axes in enumerate(parts) for axis in axes}
    conditions, links = [TRUE] * len(parts), dict[tuple[int, int], bool]()
    for test in terms.condition.args if terms.condition.op == "and" else (terms.condition,):
        if len(among := {owners[name] for name in test.free}) < 2:
            index = min(among, default=0)
            conditions[index] = conjunction(conditions[index], test)
            continue
        coefficients, constant = linear(test.args[0]) if test.op == ">=" else ({}, 0)
        plain = all(x.op == "var" and len(parts[owners[x.name]]) == 1 for x in coefficients)
        if not plain or sorted(coefficients.values()) != [-1, 1] or constant not in (0, -1):
            return None
        low, high = (owners[x.name] for x in sorted(coefficients, key=coefficients.__getitem__))
        links[low, high] = bool(constant)
    shares: list[dict[Term, int]] = [{} for _ in parts]
    coefficients, constant = linear(terms.summand) if terms.summand else ({}, 0)
    for term, factor in coefficients.items():
        if len(among := {owners[name] for name in term.free}) != 1:
            return None
        shares[among.pop()][term] = factor
    groups = _chains(links, len(parts))
    return Separated(groups, conditions, [*map(from_linear, shares)], constant) if groups else None


@dataclass
class Tallies:
    """For each value of a part: how many positions have it, and the summand's sum over them."""

    counts: Counter[int]
    weights: Mapping[int, int] = field(default_factory=dict)


def _in_order(span: walsh.Span, tally: Tallies, size: int, strict: bool) -> tuple[Any, Any]:
    """The transforms of the counts and of the weights of such tuples."""

    def powers(histogram: Mapping[int, int]) -> list[Any]:
        """Of one position taken j times, by the parity of j, with the sign that it has in sets."""
        even = sum(histogram.values())
        return [-even if strict else even, span.transform(histogram).astype(object)]

    counts, weights, tuples = powers(tally.counts), powers(tally.weights), [1]
    for k in range(1, size + 1):
        tuples.append(sum(counts[j % 2] * tuples[k - j] for j in range(1, k + 1)) // k)
    return tuples[-1], sum(weights[j % 2] * tuples[size - j] for j in range(1, size + 1))


def convolve(
    span: walsh.Span, groups: Sequence[Group], tallies: Sequence[Tallies], constant: int
) -> tuple[Counter[int], int]:
    """The histogram of the sum, and the summand's sum over its P-positions."""
    counts: Any = 1
    weights: Any = constant
    for group, tally in zip(groups, tallies, strict=True):
        more, heavier = _in_order(span, tally, len(group.members), group.strict)
        counts, weights = counts * more, weights * more + counts * heavier
    totals = zip(span.values(), walsh.butterflies(counts).tolist(), strict=True)
    histogram = Counter({value: count // span.size for value, count in totals if count})
    return histogram, int(weights.sum()) // span.size
