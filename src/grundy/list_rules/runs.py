"""Words whose moves stay within runs of one letter, and never change the letters between those."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from grundy.list_rules.flow import LoopChoice
from grundy.list_rules.parts import START, NotPartsError, Part, PartMove, Parts
from grundy.list_rules.rewriting import EDGE, RewriteTable, Word, contexts, table_of
from grundy.list_rules.rules import ListRules, Point
from grundy.logic.arithmetic import minus, number, plus
from grundy.logic.formulas import conjunction, disjunction, eq, le, lt, negation
from grundy.logic.term import Term, variable
from grundy.runtime.budget import Budget

_BEFORE = variable("before.")
"""The letters of the run that come before those that are rewritten."""


class LetterRuns(Parts):
    """A run has its length, and the letters beside it if they matter. Its own means an edge."""

    name = "runs"

    def __init__(self, rules: ListRules, points: Sequence[Point], budget: Budget) -> None:
        super().__init__(rules)
        for self._live in range(len(rules.spec.alphabet)):
            found = (table_of(rules, kind, points, budget, self._live) for kind in rules.kinds)
            if len(tables := [*itertools.takewhile(bool, found)]) == len(rules.kinds):
                break
        else:
            raise NotPartsError
        self.names = self.unused("n", "m"), self.unused("left"), self.unused("right")
        self._size, *self._sides = map(variable, self.names)
        self.clauses = [clause for table in tables if table for clause in self._clauses(table)]
        self.conditions = [x for table in tables if table for x in table.conditions(rules)]
        if any(not clause.guard.free.isdisjoint(self.names[1:]) for clause in self.clauses):
            self.domain = conjunction(*(lt(side, len(rules.spec.alphabet)) for side in self._sides))
        else:
            self.names = self.names[:1]
            self.clauses = [
                c._replace(leaves=(*(part[:1] for part in c.leaves),)) for c in self.clauses
            ]

    def _context(self, context: Word, room: Term, side: Term) -> Term:
        if not context or context[-1] == self._live:
            return le(len(context), room)
        return conjunction(
            eq(room, len(context) - 1), eq(side, self._live if context[-1] == EDGE else context[-1])
        )

    def _any_of(self, allowed: set[Word], room: Term, side: Term) -> Term:
        reach = max(map(len, allowed))
        every = contexts(len(self.rules.spec.alphabet), reach, lambda x: x == self._live)
        tests: list[Term] = []
        for length, group in itertools.groupby(sorted(every, key=len), len):
            walls = [context for context in group if context and context[-1] != self._live]
            missing = [context for context in walls if context not in allowed]
            tests += (
                [eq(room, length - 1)]
                if walls and missing == walls
                else [self._context(c, room, side) for c in missing]
            )
        tests += [le(reach, room)] * ((self._live,) * reach not in allowed)
        return conjunction(*map(negation, tests))

    def _clauses(self, table: RewriteTable) -> Iterator[PartMove]:
        if not table.kind.choices:
            raise NotPartsError  # A move at an end of the word is better served by an automaton.
        for old, new in dict.fromkeys((rewrite.old, rewrite.new) for rewrite in table.rewrites):
            pairs = {(r.left, r.right) for r in table.rewrites if (r.old, r.new) == (old, new)}
            after, (left, right) = minus(self._size, plus(_BEFORE, len(old))), self._sides
            groups: dict[frozenset[Word], set[Word]] = {}
            for context in sorted({a for a, _ in pairs}):
                groups.setdefault(frozenset(b for a, b in pairs if a == context), set()).add(
                    context
                )
            cases = (
                conjunction(
                    self._any_of(lefts, _BEFORE, left), self._any_of({*rights}, after, right)
                )
                for rights, lefts in groups.items()
            )
            chosen = LoopChoice(_BEFORE.name, number(0), minus(self._size, len(old) - 1), "number")
            guard = conjunction(le(0, _BEFORE), le(0, after), disjunction(*cases))
            yield PartMove(
                table.kind,
                (chosen,),
                guard,
                self._leaves(new, after),
                (plus(START, _BEFORE, -table.offset),),
            )

    def _leaves(self, new: Word, after: Term) -> tuple[tuple[Term, ...], ...]:
        found, size, left = [], _BEFORE, self._sides[0]
        for letter in new:
            if letter == self._live:
                size = plus(size, 1)
            else:
                found.append((size, left, number(letter)))
                size, left = number(0), number(letter)
        found.append((plus(size, after), left, self._sides[1]))
        return tuple(part for part in found if part[0].constant != 0)

    def of(self, point: Point) -> Iterable[tuple[int, Part]]:
        word, start, width = (self._live, *point[-1], self._live), 0, len(self.names)
        for letter, run in itertools.groupby(point[-1]):
            size = len([*run])
            if letter == self._live:
                yield start, (size, word[start], word[start + size + 1])[:width]
            start += size

    def loop(self) -> str:
        alphabet, name = self.rules.spec.alphabet, self.rules.spec.list_name
        live = alphabet[self._live]
        wall, *others = [*alphabet.replace(live, "")] or [chr(ord(live) ^ 1)]
        runs = (
            name
            + "".join(f".replace({other!r}, {wall!r})" for other in others)
            + f".split({wall!r})"
        )
        if len(self.names) == 1:
            return f"for {self.names[0]} in map(len, {runs})"
        walls = f"*map({alphabet!r}.index, {name}.replace({live!r}, ''))"
        return (
            f"for {', '.join(self.names)} in zip(map(len, {runs}), ({self._live}, {walls}), "
            f"({walls}, {self._live}))"
        )

    @property
    def words(self) -> str:
        return f"runs of {self.rules.spec.alphabet[self._live]!r}"
