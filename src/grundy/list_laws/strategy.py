"""Choosing a few replies that win from every example, and a ranking that every move lowers."""

import contextlib
import functools
import itertools
import operator
import random
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from grundy.errors import BeyondError, UndecidedError
from grundy.list_laws import induction
from grundy.list_laws.features import NIM_SUMS, extreme, first_index, spelling
from grundy.list_laws.guess import Test, bits_of, tests_on
from grundy.list_laws.induction import FIRST_LEGAL, ORDERS, ListReply, choice_names, choice_term
from grundy.list_rules.rules import ListRules, MoveKind, Point
from grundy.logic.formulas import TRUE, conjunction
from grundy.logic.lists.evaluation import evaluator
from grundy.logic.lists.folds import fold
from grundy.logic.term import Term, subterms
from grundy.runtime.budget import Budget
from grundy.words import show

_MOST_REPLIES, _MOST_TRIED, _GLANCE, _SHORTLIST = 5, 6000, 14, 25
_STEPS_A_TERM, _STEPS_A_TRY, _MOVES_A_POSITION = 3000, 12, 12


class _Vocabulary:
    """Expressions for a choice, the simplest first."""

    def __init__(self, rules: ListRules, kind: MoveKind, law: str, filled: bool) -> None:
        self._rules, self._kind, self._names = rules, kind, choice_names(rules, kind)
        self._blanks = spelling(rules.spec, self._names)
        self._low, self._high = extreme("min", filled), extreme("max", filled)
        read = [*subterms(rules.read(law).term)]
        self._moduli = sorted({term.args[1].constant or 2 for term in read if term.op == "%"} - {2})
        self._sums = [total for total in NIM_SUMS if self._uses(total.template, read)]

    def _uses(self, template: str, read: list[Term]) -> bool:
        return (
            not self._rules.spec.alphabet
            and self._rules.read(self._spelt(template), test=False).term in read
        )

    def _spelt(self, template: str) -> str:
        return template.format(**self._blanks)

    def _tests(self) -> Iterator[str]:
        if alphabet := self._rules.spec.alphabet:
            letters = (repr(c).replace("{", "{{").replace("}", "}}") for c in alphabet)
            yield from (f"{{x}} == {letter}" for letter in letters)
            return
        yield from (
            "{x} > 0",
            "{x} > 1",
            f"{{x}} == {self._high}",
            f"{{x}} == {self._low}",
            "{x} % 2 == 1",
        )
        yield from (
            "{x} == 1",
            "{x} > 0 and {x} % 2 == 0",
            f"{{x}} > {self._low}",
            "{x} > 2",
            "{x} == 0",
            "{x} == 2",
        )
        yield from (f"{{x}} > 0 and {{i}} % 2 == {r}" for r in (0, 1))
        for total, _, test, body in self._sums:
            yield f"{test} and {body} ^ {total} < {body}".removeprefix(" and ")
            yield f"{{x}} != {total}"

    def _bodies(self, place: str) -> Iterator[tuple[str, str]]:
        """What a place gives to each nim-sum, and what it should give for that to be 0."""
        for total in self._sums:
            body = total.body.replace("{x}", "{a}[{i}]").replace("{i}", place)
            yield body, f"{body} ^ {total.template}"

    def _places(self, earlier: list[str]) -> Iterator[str]:
        yield from ("0", "len({a}) - 1", *(f"{name} + 1" for name in earlier))
        for name in earlier:
            yield from (wanted for body, wanted in self._bodies(name) if "{a}" not in body)
        for test in self._tests():
            yield first_index(test, "0")
            yield from (first_index(f"{test} and {{i}} != {name}", "0") for name in earlier)
        for test in itertools.islice(self._tests(), 4):
            yield f"max(({{i}} for {{i}}, {{x}} in enumerate({{a}}) if {test}), default=0)"

    def _numbers(self, earlier: list[str]) -> Iterator[str]:
        scalars = [f"{{s{k}}}" for k in range(len(self._rules.spec.scalars))]
        plain = ["0", "1", "2", "3", *scalars]
        if self._rules.spec.alphabet:
            yield from (
                *plain,
                "len({a})",
                "len({a}) - 1",
                *(f"len({{a}}) % {m}" for m in self._moduli),
            )
            return
        least = "min(({x} for {x} in {a} if {x}), default=0)"
        second = f"max(({{x}} for {{x}} in {{a}} if {{x}} < {self._high}), default=0)"
        plain += [
            self._low,
            self._high,
            least,
            f"{least} - 1",
            second,
            *(f"sum({{a}}) % {m}" for m in self._moduli),
        ]
        yield from (*plain, "len({a})")
        for place in earlier or ["0", "-1"]:
            pile = f"{{a}}[{place}]"
            sizes = [
                wanted if body == pile else f"{pile} - ({body}) + ({wanted})"
                for body, wanted in self._bodies(place)
            ]
            sizes += [*(f"{pile} % {m}" for m in (2, *self._moduli)), f"{pile} // 2"]
            yield from (pile, *sizes, *(f"{pile} - ({size})" for size in sizes))
            yield from (f"{pile} - {size}" for size in plain[1:] if not size.endswith("- 1"))

    def _arrays(self, earlier: list[str]) -> Iterator[str]:
        amounts = ["1", "0", "{x} - 1", self._low, "{x} % 2", "{x} // 2"]
        for entry in (
            "{x} % 2",
            "1 - {x} % 2",
            *amounts,
            *(f"int({test})" for test in self._tests()),
        ):
            yield f"[{entry} for {{i}}, {{x}} in enumerate({{a}})]"
        counts = ["len({a}) // 2", *(f"{{s{k}}}" for k in range(len(self._rules.spec.scalars)))]
        for test, count in itertools.product(("{x} > 0", f"{{x}} > {self._low}"), counts):
            last = f"[{{i}} for {{i}}, {{x}} in enumerate({{a}}) if {test}][{count} - 1]"
            yield f"[int({test} and {{i}} <= {last}) for {{i}}, {{x}} in enumerate({{a}})]"

    def texts(self, index: int) -> list[str]:
        choices = self._kind.choices
        earlier = [self._names[k] for k in range(index) if choices[k].kind == "place"]
        source = {"place": self._places, "number": self._numbers, "array": self._arrays}
        return [*dict.fromkeys(map(self._spelt, source[choices[index].kind](earlier)))]


class _Candidates:
    """The replies of one kind, and whether each is good at a point."""

    def __init__(
        self, rules: ListRules, index: int, law: str, filled: bool, winning: bool, budget: Budget
    ) -> None:
        self._rules, self._index, self._budget = rules, index, budget
        self._kind = kind = rules.kinds[index]
        words, names = _Vocabulary(rules, kind, law, filled), [*rules.names]
        self._levels: list[dict[str, Callable[..., tuple[Any, ...]]]] = []
        for place, chosen in enumerate(kind.choices):
            self._levels.append(level := {})
            for text in words.texts(place):
                budget.spend(_STEPS_A_TERM)
                with contextlib.suppress(BeyondError):
                    term = choice_term(rules, kind, place, text)
                    level[text] = evaluator(
                        [fold("list", TRUE, term) if chosen.kind == "array" else term], names
                    )
            names.append(chosen.name)
        goal = induction.lost_after(rules, kind, law) if winning else TRUE
        self._good = evaluator([conjunction(kind.guard, goal)], names)
        self._chosen: dict[tuple[Point, tuple[str, ...]], tuple[Any, ...]] = {}

    def replies(self) -> Iterator[ListReply]:
        texts = [[*level] for level in self._levels]
        if [chosen.kind for chosen in self._kind.choices].count(
            "place"
        ) == 1 and self._kind.choices[0].kind == "place":
            texts[0].append(FIRST_LEGAL)
        ranked = sorted(itertools.product(*(range(len(level)) for level in texts)), key=sum)
        for places in ranked[:_MOST_TRIED]:
            yield ListReply(self._index, (*map(list.__getitem__, texts, places),))

    def _values(self, point: Point, texts: tuple[str, ...]) -> tuple[Any, ...]:
        if not texts:
            return ()
        if (point, texts) not in self._chosen:
            earlier = self._values(point, texts[:-1])
            self._chosen[point, texts] = earlier + self._levels[len(earlier)][texts[-1]](
                *point, *earlier
            )
        return self._chosen[point, texts]

    def is_good(self, reply: ListReply, point: Point) -> bool:
        self._budget.spend(_STEPS_A_TRY)
        if reply.choices[:1] != (FIRST_LEGAL,):
            chosen = self._values(point, reply.choices)
            return (
                all(type(x) is not list or min(x, default=0) >= 0 for x in chosen)
                and self._good(*point, *chosen)[0]
            )
        for place in range(len(point[-1])):
            chosen = (place,)
            for level, text in zip(self._levels[1:], reply.choices[1:], strict=True):
                chosen += level[text](*point, *chosen)
            if self._kind.allows(point, chosen):
                return bool(self._good(*point, *chosen)[0])
        return False


def replies(
    rules: ListRules,
    law: str,
    points: Sequence[Point],
    filled: bool,
    budget: Budget,
    winning: bool = True,
) -> dict[ListReply, set[Point]]:
    """Those that win from these points, or with `winning` false are legal, each with its points."""
    kinds = [_Candidates(rules, k, law, filled, winning, budget) for k in range(len(rules.kinds))]
    every = [
        reply
        for row in itertools.zip_longest(*(kind.replies() for kind in kinds))
        for reply in row
        if reply
    ]
    rng, left, chosen = random.Random(0), [*points], dict[ListReply, set[Point]]()

    def served(reply: ListReply, among: Sequence[Point]) -> set[Point]:
        return {point for point in among if kinds[reply.kind].is_good(reply, point)}

    def readable(reply: ListReply) -> bool:
        with contextlib.suppress(BeyondError):
            return bool(induction.made(rules, reply))
        return False

    most = 2 * _MOST_REPLIES * (rules.spec.turns.sides if rules.spec.turns else 1)
    while left:
        glance = rng.sample(left, min(_GLANCE, len(left)))
        ranked = sorted(every, key=lambda reply: -len(served(reply, glance)))
        best = max(
            itertools.islice(filter(readable, ranked), _SHORTLIST),
            key=lambda r: len(served(r, left)),
            default=None,
        )
        if not best or not served(best, left) or len(chosen) == most:
            place = show(rules.spec.coordinates(left[0]))
            raise UndecidedError(f"no simple strategy was found, as at {place}")
        chosen[best] = served(best, points)
        left = [point for point in left if point not in chosen[best]]
    for reply in reversed([*chosen]):  # Each may now be needless, or do for a simpler one.
        own = sorted(chosen.pop(reply).difference(*chosen.values()))
        if own:
            serving = (r for r in every if all(kinds[r.kind].is_good(r, point) for point in own))
            simplest = next(filter(readable, serving))
            chosen = {simplest: served(simplest, points)} | chosen
    return chosen


def by_classes(rules: ListRules, law: str) -> tuple[ListReply, ...]:
    """For a law in tallies of remainders: a move at the first item of each class."""
    blanks = spelling(rules.spec, ["i"])
    tests = dict.fromkeys(re.findall(r"sum\(\w+ (% \d+ == \d+) for ", law))
    firsts = [(first_index(f"{{x}} {test}", "0").format(**blanks),) for test in tests]
    shapes = [[chosen.kind for chosen in kind.choices] for kind in rules.kinds]
    if len(firsts) < 2 or any(shape not in ([], ["place"]) for shape in shapes):
        return ()
    return tuple(
        ListReply(k, x) for k, shape in enumerate(shapes) for x in (firsts if shape else [()])
    )


def with_tests(
    rules: ListRules,
    served: dict[ListReply, set[Point]],
    points: Sequence[Point],
    filled: bool,
    budget: Budget,
) -> tuple[ListReply, ...]:
    """In an order in which simple tests say which reply to play, as far as there are such."""
    tests = tests_on(rules.spec, points, filled, budget) if len(served) > 1 else []
    bits = {reply: bits_of(point in good for point in points) for reply, good in served.items()}
    left, ordered = bits_of(True for _ in points), list[ListReply]()
    while len(bits) > 1:
        found = []
        for reply, good in bits.items():
            others = functools.reduce(operator.or_, (x for r, x in bits.items() if r != reply))
            needed, wrong = left & ~others, left & ~good
            fitting = (t for t in tests if t.bits & needed == needed and not t.bits & wrong)
            found += [
                (test, reply)
                for test in itertools.islice(filter(partial(_is_read, rules), fitting), 1)
            ]
        test, reply = min(found, key=lambda pair: pair[0]) if found else (None, next(iter(bits)))
        left &= ~(test.bits if test else bits[reply])
        ordered.append(reply._replace(when=test and test.text.format(**spelling(rules.spec))))
        del bits[reply]
    return (*ordered, *(reply._replace(when="True") for reply in bits))


def _is_read(rules: ListRules, test: Test) -> bool:
    with contextlib.suppress(BeyondError):
        term = rules.read(test.text.format(**spelling(rules.spec))).term
        return all(t.op not in ("%", "//") or t.args[1].constant for t in subterms(term))
    return False


def rankings(
    rules: ListRules, points: Sequence[Point], budget: Budget
) -> Iterator[tuple[str, ...]]:
    """Those that every move from these points lowers, with up to two entries."""
    spec, name = rules.spec, rules.spec.list_name
    entries = [f"len({name})", *(f"{name}.count({c!r})" for c in spec.alphabet[:10]), *spec.scalars]
    if not spec.alphabet:
        total = f"sum({name})"
        entries = [
            total,
            *entries,
            f"{total} + len({name})",
            f"{total} - len({name})",
            f"max({name}, default=0)",
        ]
        entries += [
            f"2 * {total} - len({name}) + {name}.count(0)",
            f"len({name}) - {name}.count(0)",
        ]
    fates: dict[str, list[tuple[bool, bool]]] = {}
    moves = [
        [(p, w) for p in points for w in itertools.islice(kind.ways(p), _MOVES_A_POSITION)]
        for kind in rules.kinds
    ]
    for entry in (*entries, *ORDERS):
        with contextlib.suppress(BeyondError):
            found = []
            for kind, ways in zip(rules.kinds, moves, strict=True):
                budget.spend(_STEPS_A_TERM + _STEPS_A_TRY * len(ways))
                names = [*rules.names, *(chosen.name for chosen in kind.choices)]
                fate = evaluator(induction.falls(rules, kind, entry), names)
                found += [fate(*point, *way) for point, way in ways]
            fates[entry] = found
            if all(lower for lower, _ in found):
                yield (entry,)
    for (a, first), (b, second) in itertools.permutations(fates.items(), 2):
        if all(
            lower or (same and then) for (lower, same), (then, _) in zip(first, second, strict=True)
        ):
            yield a, b
