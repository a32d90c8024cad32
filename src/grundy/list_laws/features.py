"""The numbers that laws on lists are made of, as Python."""

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from grundy.list_rules.rules import ListSpec, Point
from grundy.list_rules.sequences import MEX
from grundy.nimbers import nim_sum


class Feature(NamedTuple):
    template: str
    """With {a} for the list, {s0} and so on for the scalars, and {x}, {y} and {i} for loops."""
    cost: float
    """Less for what a person would try first."""
    partner: bool = False
    """Whether it is tried in a pair with any other."""


def spelling(spec: ListSpec, taken: Sequence[str] = ()) -> dict[str, str]:
    """What stands for each blank of a template."""
    names, used = {"a": spec.list_name}, {*spec.names, *taken}
    names |= {f"s{index}": name for index, name in enumerate(spec.scalars)}
    usual = {
        "x": "cde" if spec.alphabet else "pxq",
        "y": "def" if spec.alphabet else "qyz",
        "i": "ijmt",
    }
    for blank, letters in usual.items():
        tries = itertools.chain(letters, (f"{blank}{k}" for k in itertools.count()))
        used.add(names.setdefault(blank, next(name for name in tries if name not in used)))
    return names


def first_index(test: str, default: str = "len({a})") -> str:
    return f"next(({{i}} for {{i}}, {{x}} in enumerate({{a}}) if {test}), {default})"


def extreme(name: str, filled: bool) -> str:
    return f"{name}({{a}})" if filled else f"{name}({{a}}, default=0)"


class NimSum(NamedTuple):
    """Of a `body` at each place that passes a `test`. Both speak of the item {x} at {i}."""

    template: str
    cost: float
    test: str = ""
    body: str = "{x}"


def _nim_sum(cost: float, test: str, body: str) -> NimSum:
    return NimSum(
        f"nim_sum({body} for {{i}}, {{x}} in enumerate({{a}}) if {test})", cost, test, body
    )


_SLICES = {
    "[1::2]": (1.5, "{i} % 2 == 1"),
    "[::2]": (1.5, "{i} % 2 == 0"),
    "[::-2]": (2, "(len({a}) - {i}) % 2 == 1"),
    "[-2::-2]": (2.5, "(len({a}) - {i}) % 2 == 0"),
}
_GAPS = [
    f"{{x}} - ({{a}}[{{i}} - 1]{least} if {{i}} else {floor})"
    for least, floor in (("", 0), (" + 1", 0), (" + 1", 1))
]
NIM_SUMS = [
    NimSum("nim_sum({a})", 1.6),
    *(NimSum(f"nim_sum({{a}}{part})", 1.6 + cost, test) for part, (cost, test) in _SLICES.items()),
    *(_nim_sum(5, "{x} % 2", place) for place in ("{i}", "{i} + 1")),
    *(_nim_sum(6, _SLICES["[::-2]"][1], gap) for gap in _GAPS),
]
"""Of the piles or every other one, of the places of tokens, and of the gaps in a rising row."""


def _of_piles(filled: bool, scalars: int) -> Iterator[Feature]:
    low, high = extreme("min", filled), extreme("max", filled)
    yield from (Feature(f"{name}({{a}})", 1, True) for name in ("len", "sum"))
    yield from (Feature(text, 1.5, True) for text in (low, high))
    yield from (Feature(total.template, total.cost, not total.test) for total in NIM_SUMS)
    yield from (Feature(f"sum({{a}}{part})", 1.5 + cost) for part, (cost, _) in _SLICES.items())
    yield Feature("sum({i} * {x} for {i}, {x} in enumerate({a}))", 5)
    yield from (
        Feature(f"{{a}}.count({x})", 2 + k / 4, k < 4) for k, x in enumerate((1, 0, high, low, 2))
    )
    for test, cost in {
        "{x} % 2": 2,
        "{x} > 0": 2.5,
        "{x} > 1": 2.5,
        "{x} % 2 == 0": 3,
        "{x} > 2": 4,
    }.items():
        yield Feature(f"sum({test} for {{x}} in {{a}})", cost, cost < 3)
    for term in ("{x} // 2", "{x} // 3", "{x} % 3", "{x} % 4 // 2", "{x} % 3 == 1", "{x} % 3 == 2"):
        yield Feature(f"sum({term} for {{x}} in {{a}})", 4.5)
    for term in ("{x} % 3", "{x} % 4", "{x} // 2", "{x} - 1", "{x} + 1"):
        yield Feature(f"nim_sum({term} for {{x}} in {{a}})", 4)
    yield from (
        Feature(f"{{a}}[{end}]" if filled else f"sum({{a}}[{part}])", 2.5, True)
        for end, part in (("0", ":1"), ("-1", "-1:"))
    )
    yield from (
        Feature(f"{{a}}.index({x})" if filled else f"(*{{a}}, 0).index({x})", 4.6)
        for x in (low, high)
    )
    yield from (
        Feature(first_index(test), 4) for test in ("{x} > 1", "{x} == 0", "{x} > 0", "{x} % 2")
    )
    yield Feature(f"{{a}}[:{first_index('{x} > 1')}].count(1)", 5)
    yield Feature("min(({x} for {x} in {a} if {x}), default=0)", 4)
    second = f"max(({{x}} for {{x}} in {{a}} if {{x}} < {high}), default=0)"
    yield from (Feature(second, 5), Feature(f"{{a}}.count({second})", 5.5))
    yield Feature(MEX.format("{a}"), 5, True)
    floors = ["0", *(f"{{s{k}}}" for k in range(scalars))]
    for row, floor in itertools.product(("{a}", "{a}[::-1]"), floors):
        pairs = f"enumerate(zip(({floor} - 1, *{row}), {row}))".replace("0 - 1", "-1")
        yield Feature(
            f"next(({{i}} for {{i}}, ({{x}}, {{y}}) in {pairs} if {{y}} <= {{x}}), len({{a}}))", 5.5
        )
    for scalar in floors[1:]:
        yield Feature(f"sum({{x}} >= {scalar} for {{x}} in {{a}})", 4)
        yield Feature(f"sum({{x}} > {scalar} for {{x}} in {{a}})", 4)
        yield Feature(f"nim_sum({{x}} % ({scalar} + 1) for {{x}} in {{a}})", 4)
    # No prover reads these, but a law that is only checked is still worth a try.
    yield Feature("len(set({a}))", 5, True)
    yield Feature("len({a}) // 2", 4, True)
    yield Feature("sum({a}.count({x}) % 2 for {x} in set({a}))", 5)
    yield Feature(f"{high} // max(gcd(*{{a}}), 1)", 6)
    yield Feature("sum(sorted({a})[::-2])", 6)
    yield Feature("sum(sorted({a})[-2::-2])", 6)


def _of_words(alphabet: str) -> Iterator[Feature]:
    letters = [repr(c).replace("{", "{{").replace("}", "}}") for c in alphabet[:10]]
    few = len(letters) <= 3
    yield Feature("len({a})", 1, True)
    yield Feature("sum({a}.count({x}) % 2 for {x} in set({a}))", 3.5, True)
    yield Feature("len(set({a}))", 3)
    yield Feature("sum({x} != {y} for {x}, {y} in zip({a}, {a}[1:]))", 3.5, True)
    yield Feature("max(({a}.count({x}) for {x} in set({a})), default=0)", 4.5)
    for c in letters:
        yield Feature(f"{{a}}.count({c})", 1.5, few)
        yield from (Feature(f"{{a}}[{part}].count({c})", 2.5) for part in (":1", "-1:"))
        if few:
            yield from (
                Feature(f"{{a}}{part}.count({c})", 2 + cost) for part, (cost, _) in _SLICES.items()
            )
            yield from (
                Feature(f"(len({{a}}) - len({{a}}.{side}strip({c})))", 4, True) for side in "lr"
            )
            yield Feature(f"({{a}}.count({c}) // 2)", 4, True)
    for c, row in itertools.product(letters if few else (), ("{x} {y}", "{x} {y} {i}")):
        names, shifts = row.split(), ("{a}", "{a}[1:]", "{a}[2:]")
        runs = f"{', '.join(names)} in zip({', '.join(shifts[: len(names)])})"
        yield Feature(
            f"sum({' == '.join(names)} == {c} for {runs})", 2 + len(names), len(letters) == 2
        )
    for c, d in itertools.permutations(letters, 2) if few else ():
        yield Feature(f"({{a}}[::2].count({c}) + {{a}}[1::2].count({d}))", 4, len(letters) == 2)


def features(spec: ListSpec, filled: bool) -> list[Feature]:
    """`filled` says that no position has an empty list."""
    scalars = [Feature(f"{{s{k}}}", 1, True) for k in range(len(spec.scalars))]
    return [
        *scalars,
        *(_of_words(spec.alphabet) if spec.alphabet else _of_piles(filled, len(scalars))),
    ]


@functools.lru_cache(64)
def computer(templates: tuple[str, ...], scalars: int) -> Callable[..., tuple[Any, ...]]:
    """From the scalars and the list to the values. The templates are ours, so they may be run."""
    names = {blank: blank for blank in (*(f"s{k}" for k in range(scalars)), "a")}
    texts = "".join(f"{template.format(**names, x='x', y='y', i='i')}, " for template in templates)
    function: Callable[..., Any] = eval(
        f"lambda {', '.join(names)}: ({texts})", {"gcd": math.gcd, "nim_sum": nim_sum}
    )
    return function


def values(spec: ListSpec, templates: Sequence[str], point: Point) -> tuple[Any, ...]:
    return computer((*templates,), len(spec.scalars))(*spec.bind(point).values())
