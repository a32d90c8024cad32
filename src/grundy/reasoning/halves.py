"""Finding the rows of one half of an argument: guessed on examples, and checked one by one."""

import contextlib
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from grundy.errors import BeyondError, UndecidedError
from grundy.logic.arithmetic import from_linear, linear, minus, remainder
from grundy.logic.formulas import TRUE, conjunction, eq, negation
from grundy.logic.term import Model, Term
from grundy.reasoning.argument import Branch, Shown, conclusion, follows, hypothesis, images
from grundy.reasoning.cases import atoms
from grundy.reasoning.claim import Claim
from grundy.reasoning.deduction import in_order, needed
from grundy.reasoning.examples import Examples, Mask
from grundy.reasoning.functions import functions_in
from grundy.reasoning.kinds import Kind, Ply, Target
from grundy.reasoning.literals import Case, Literal, all_of, conjuncts, literal_of, merged
from grundy.reasoning.strategy import cost_of
from grundy.reasoning.trees import Ending, Leaf, TreeSearch, undominated

MOST_ROWS = 16
_MOST_REPAIRS = 30
_MOST_ENDINGS = 30  # Each brings its own splits.
_DEEPEST = 4  # Splits for the premises of lemmas, within one row.
_SEVERAL = 40
_SPARED = 1.5
"""What a case costs that needs no row, since it is cold or has no move."""

Way = Ending[Branch | None]


class _GapError(Exception):
    def __init__(self, models: Sequence[Model] = ()) -> None:
        self.models = models
        """Counterexamples. With none, the row may be true, but the lemmas do not show it."""


@dataclass(frozen=True)
class Draft:
    """Rows that fit the examples, and are yet to be checked."""

    cost: float
    rows: list[tuple[Branch, Leaf[Branch | None]]]
    pruned: bool
    """Whether rows were left out as the images of others."""


class _Branches:
    inward: bool

    def __init__(self, claim: Claim, cold: tuple[Case, ...], examples: Examples) -> None:
        self.claim, self.cold, self.examples = claim, cold, examples
        self.domain = claim.domain
        self._refused: list[tuple[Mask, Branch | None]] = []
        self._ways: list[Way] | None = None
        self._splits: dict[Literal, float] = {}
        self._offer(x for case in cold for x in case)
        self._splits = {literal: cost - 0.5 for literal, cost in self._splits.items()}

    def _all_ways(self) -> Iterable[Way]:
        raise NotImplementedError

    def _starts(self) -> Sequence[Case]:
        raise NotImplementedError

    def _offer(self, literals: Iterable[Literal], toll: float = 0) -> None:
        """As splits. An equation also gives the inequalities beside it."""
        for literal in literals:
            ends = {end for low, high in literal.spans for end in (low - 1, high)}
            cuts = [
                Literal.of(literal.term, [(-math.inf, e)])
                for e in sorted(ends)
                if abs(e) < math.inf
            ]
            singles = [Literal.among(literal.term, [x]) for x in literal.members or ()]
            for split in (literal, *(singles[:4] if literal.modulus else cuts[:4])):
                cost = 0.5 + literal.size / 4 + toll + (split != literal and not self.inward)
                self._splits[split] = min(cost, self._splits.get(split, cost))

    def _offer_parts(self, formula: Term, toll: float) -> None:
        with contextlib.suppress(BeyondError):
            for part in conjuncts(formula):
                self._offer(filter(None, [literal_of(part)]), toll)
            self._offer(atoms(formula, self.domain, True), toll)

    def plan(self, given: Case = ()) -> Draft | None:
        """The law's own terms often make the plainest cases, so they get a try alone."""
        if self._ways is None:
            self._ways = [*self._all_ways()]
        terms = {x.term for case in self.cold for x in case}
        own = {x: cost for x, cost in self._splits.items() if x.term in terms}
        plans = (self._plan(given, splits, self._ways) for splits in (own, self._splits))
        return min(filter(None, plans), key=lambda plan: plan.cost, default=None)

    def _plan(self, given: Case, splits: dict[Literal, float], ways: list[Way]) -> Draft | None:
        examples = self.examples

        def refused(mask: Mask, way: Way) -> bool:
            return any(way.how == row and not mask & ~where for where, row in self._refused)

        masks = {x: (examples.mask(x.formula), cost) for x, cost in splits.items()}
        search = TreeSearch(masks, refused, self.domain.budget.spend)
        rows: list[tuple[Branch, Leaf[Branch | None]]] = []
        for start in self._starts():
            if not (mask := examples.mask(all_of((*given, *start)))):
                continue
            if not (found := search.cheapest(mask, ways)):
                return None
            for leaf in _joined(found[1]):
                if row := leaf.ending.how:
                    rows.append((self._row(replace(row, start=start), leaf, given), leaf))
        kept = rows if given else self._unlike(rows)
        kept.sort(
            key=lambda pair: (self._starts().index(pair[0].start), pair[1].mask & -pair[1].mask)
        )
        cost = sum(leaf.ending.cost + sum(x.size for x in row.case) / 4 for row, leaf in kept)
        pruned = len(kept) < len(rows)
        # That several rows and their images leave nothing out is hard to see.
        toll = 2 if given else 3 * (len(kept) - 1) * (pruned and self.inward)
        return Draft(cost + toll, kept, pruned)

    def _unlike(
        self, rows: list[tuple[Branch, Leaf[Branch | None]]]
    ) -> list[tuple[Branch, Leaf[Branch | None]]]:
        """Without those that lie in the image of another."""
        kept, mirrored = [], list[Mask]()
        for row, leaf in sorted(rows, key=lambda pair: len(pair[0].case)):
            if all(leaf.mask & ~mask for mask in mirrored):
                kept.append((row, leaf))
                pairs = images([(all_of((*row.start, *row.case)), row.ply)], self.claim.swaps)[1:]
                mirrored += (
                    self.examples.mask(f) for f, ply in pairs if self.inward or ply == row.ply
                )
        return kept

    def _row(self, row: Branch, leaf: Leaf[Branch | None], given: Case) -> Branch:
        case = (_narrowed(x, self.examples, leaf.mask, False) for x in merged(leaf.case))
        return replace(
            row, case=self.domain.tidied(case, self.examples, all_of((*given, *row.start)))
        )

    def checked(self, given: Case = ()) -> tuple[list[Branch], bool]:
        """The rows, and whether they hold only up to symmetry."""
        for _ in range(_MOST_REPAIRS):
            if not (plan := self.plan(given)) or len(plan.rows) > MOST_ROWS:
                break
            rows, models, refusals = [], list[Model](), len(self._refused)
            for row, leaf in plan.rows:
                try:
                    rows += self._explained(row, given, leaf.mask)
                except _GapError as gap:
                    models += gap.models
                    self._refused += [] if gap.models else [(leaf.mask, leaf.ending.how)]
            if not models and refusals == len(self._refused):
                return rows, plan.pruned or bool(given)
            self.learn(models)
        raise BeyondError("more cases than a person would read")

    def counterexamples(self, violation: Term) -> list[Model]:
        """Several if they are at hand, since a case could be made to fit just one."""
        if violation.free <= self.claim.examples.columns.keys():
            found = self.claim.examples.some([violation], _SEVERAL)
            if found.count:
                return [*found.models(found.every, _SEVERAL)]
        with contextlib.suppress(UndecidedError):
            return [*filter(None, [self.domain.counterexample(violation)])]
        return []

    def learn(self, models: Sequence[Model]) -> None:
        if models:
            self.examples, self._ways = self.examples.plus(models), None

    def _explained(self, row: Branch, given: Case, mask: Mask, depth: int = 0) -> list[Branch]:
        claim, domain, examples = self.claim, self.domain, self.examples
        known, goal = (
            hypothesis(claim, row, given, self.inward),
            conclusion(claim, row, self.inward),
        )
        if (steps := needed(domain, known, goal, examples, mask)) is None:
            raise _GapError(self.counterexamples(conjunction(known, negation(goal))))
        steps, left = in_order(domain, known, steps, lambda f: bool(mask & examples.mask(f)))
        if not left:
            return [replace(row, steps=tuple(steps))]
        premises = (literal_of(part) for step in left for part in conjuncts(step.premise))
        for split in filter(None, premises if depth < _DEEPEST else ()):
            sides = [(x, mask & examples.mask(x.formula)) for x in (split, ~split)]
            if all(part for _, part in sides):
                rows = []
                for side, part in sorted(sides, key=lambda side: side[1] & -side[1]):
                    case = domain.tidied((*row.case, side), examples, all_of(row.start))
                    rows += self._explained(replace(row, case=case), given, part, depth + 1)
                return rows
        raise _GapError


def _joined(leaves: list[Leaf[Branch | None]]) -> list[Leaf[Branch | None]]:
    """Two cases with one ending that differ in one literal are one case."""
    for a, b in itertools.combinations(leaves, 2):
        first, second = merged(a.case), merged(b.case)
        odd = [x for x in (*first, *second) if x not in first or x not in second]
        if a.ending is b.ending and len(odd) == 2 and odd[0].term is odd[1].term:
            case = tuple(x if x in second else odd[0] | odd[1] for x in first)
            both = Leaf(case, a.mask | b.mask, a.ending)
            return _joined([both if leaf is a else leaf for leaf in leaves if leaf is not b])
    return leaves


def _narrowed(literal: Literal, examples: Examples, mask: Mask, exactly: bool) -> Literal:
    """Without the stretches of values that no example has. `exactly` names a lone value."""
    if functions_in(literal.term):
        return literal
    seen = examples.seen(literal.term, mask)
    few = literal.term.op == "var" and literal.spans[-1][1] < math.inf and len(seen) <= 3
    if literal.modulus or few or (len(seen) == 1 and (exactly or literal.term.op == "var")):
        return Literal.among(literal.term, seen)
    used = (span for span in literal.spans if any(span[0] <= x <= span[1] for x in seen))
    return Literal.of(literal.term, used)


class Outward(_Branches):
    """The moves of one kind from the cold positions."""

    inward = False

    def __init__(self, claim: Claim, cold: tuple[Case, ...], kind: Kind) -> None:
        starts = [conjunction(claim.context, all_of(case)) for case in cold]
        examples = claim.examples.some(starts, 1200 // max(len(cold), 1))
        examples = examples.extended(kind.variables, claim.domain.symbolic.largest + 2)
        wanted = [conjunction(start, kind.guard) for start in starts]
        super().__init__(claim, cold, examples.some(wanted, 2400 // max(len(cold), 1)))
        self._ply, self._anywhere = Ply(kind, kind.variables), claim.examples.some([TRUE], 600)
        self._parts = claim.parts(kind.targets, cold)
        self._offer(x for case in kind.either for x in case)
        for target, cases in self._parts:
            for case in cases:
                self._offer_parts(claim.at(all_of(case), target), 0.2)

    def _starts(self) -> Sequence[Case]:
        return self.cold

    def _all_ways(self) -> Iterator[Way]:
        kind = self._ply.kind
        for index, (target, cases) in enumerate(self._parts):
            choices = [self._not_cold(target, cases)]
            for other, (rest, among) in enumerate(self._parts if kind.form == "split" else ()):
                choices += [self._cold(rest, among)] if other != index else []
            for parts in itertools.islice(itertools.product(*choices), 20 * _MOST_ENDINGS):
                mask = self.examples.every
                for part in parts:
                    mask &= part.mask
                row = Branch((), (), self._ply, kind.limits, tuple(part.how for part in parts))
                yield Ending(mask, 3 + sum(part.cost for part in parts), row)

    def _cold(self, target: Target, cases: Sequence[Case]) -> list[Ending[Shown]]:
        there = self.examples.at(self.claim.position, target)
        return [Ending(there.mask(all_of(c)), 1, Shown(target, c, i)) for i, c in enumerate(cases)]

    def _not_cold(self, target: Target, cases: Sequence[Case]) -> list[Ending[Shown]]:
        """One literal of each case fails."""
        there = self.examples.at(self.claim.position, target)
        ways = [Ending(there.every, 0.1, Shown(target, ()))]
        for case in cases:
            longer = []
            for way, literal in itertools.product(ways, case):
                facts = merged((*way.how.facts, ~literal))
                said = (x for x in facts if self.claim.at(x.formula, target) is not TRUE)
                cost = 0.1 + sum(x.size for x in said) / 6
                longer.append(
                    Ending(way.mask & ~there.mask(literal.formula), cost, Shown(target, facts))
                )
            ways = undominated(there.every, longer)[:_MOST_ENDINGS]
        return ways

    def _row(self, row: Branch, leaf: Leaf[Branch | None], given: Case) -> Branch:
        shown = []
        for part in row.shown:
            there = self.examples.at(self.claim.position, part.target)
            if part.cold is None:
                facts = (_narrowed(x, there, leaf.mask, True) for x in part.facts)
                part = replace(part, facts=self.domain.tidied(facts, self._anywhere))
            shown.append(part)
        return super()._row(
            replace(row, shown=(*shown,), sums=(*self._sums(shown, leaf.mask),)), leaf, given
        )

    def _sums(self, shown: list[Shown], mask: Mask) -> Iterator[Literal]:
        for k in self._ply.values:
            if len(seen := self.examples.seen(k, self.examples.every)) == 1:
                yield Literal.among(k, seen)
        for part in shown:
            for fact in (x for x in part.facts if x.modulus):
                coefficients = linear(self.claim.at(fact.term.args[0], part.target))[0]
                own = {k: -coefficients[k] for k in self._ply.values if k in coefficients}
                if len(own) > 1:
                    total = remainder(from_linear(own), fact.modulus)
                    yield Literal.among(total, self.examples.seen(total, mask))

    def _explained(self, row: Branch, given: Case, mask: Mask, depth: int = 0) -> list[Branch]:
        rows = super()._explained(row, given, mask, depth)
        return rows if depth else [*map(self._with_fewest_limits, rows)]

    def _with_fewest_limits(self, row: Branch) -> Branch:
        """The text gives those that are left as the reason, and says which way a fact goes."""
        for index, part in enumerate(row.shown):
            for fact in part.facts if part.cold is None and row.steps else ():
                for span in fact.spans if len(fact.spans) == 2 and fact.term.op == "sum" else ():
                    facts = (Literal(x.term, (span,)) if x is fact else x for x in part.facts)
                    shown = (
                        *row.shown[:index],
                        replace(part, facts=(*facts,)),
                        *row.shown[index + 1 :],
                    )
                    row = (
                        sharper
                        if follows(self.claim, sharper := replace(row, shown=shown))
                        else row
                    )
        for limit in sorted(row.limits, key=lambda x: -x.size):
            fewer = replace(row, limits=tuple(x for x in row.limits if x is not limit))
            row = fewer if follows(self.claim, fewer) else row
        return row


class Inward(_Branches):
    """A move from each position that is not cold."""

    inward = True

    def __init__(
        self, claim: Claim, cold: tuple[Case, ...], ends: Sequence[Case], moves: Sequence[Ply]
    ) -> None:
        asked = conjunction(claim.context, claim.open)
        kinds = [conjunction(asked, all_of(case)) for case in (*cold, *ends)]
        some = claim.examples.some([*kinds, asked, asked], 900)
        super().__init__(claim, cold, some.some([*kinds, asked], 1400 if len(kinds) < 3 else 800))
        self._spared, self._moves = (*cold, *ends), moves
        self._offer(x for case in ends for x in case)
        if claim.value:
            self._offer(x for x in claim.atoms if x.term.free.isdisjoint(claim.label[0].free))
        for x in claim.position:
            self._offer([Literal.among(remainder(x, 2), [0]), Literal.among(x, [0, 1])], 0.2)
        for a, b in itertools.combinations(claim.position, 2):
            self._offer(filter(None, [literal_of(eq(minus(a, b), 0))]), 0.2)

    def _starts(self) -> Sequence[Case]:
        return [()]

    def _all_ways(self) -> Iterator[Way]:
        examples = self.examples
        spared = [examples.mask(all_of(case)) for case in self._spared]
        yield from (Way(mask, _SPARED, None) for mask in spared)
        others = examples.every
        for mask in spared:
            others &= ~mask
        ways = undominated(others, [way for ply in self._moves for way in self._ways_of(ply)])
        chosen: list[Way] = []
        left = others
        while ways and len(chosen) < _MOST_ENDINGS:  # The most useful, round after round.
            best = max(ways, key=lambda way: (way.mask & left).bit_count() / way.cost**2)
            if not best.mask & left:
                left = others
                continue
            ways.remove(best)
            chosen.append(best)
            left = left & ~best.mask
        for way in chosen:
            if way.how:
                self._offer_parts(conclusion(self.claim, way.how, True), 0.3)
            yield way

    def _ways_of(self, ply: Ply) -> Iterator[Way]:
        kind, claim = ply.kind, self.claim
        chosen = self.examples.at(kind.variables, ply.values)
        if not (legal := chosen.mask(all_of(kind.limits))):
            return
        choices = []
        for index, (target, cases) in enumerate(claim.parts(kind.targets, self.cold)):
            there = chosen.at(claim.position, target)
            masks = ((index, i, legal & there.mask(all_of(case))) for i, case in enumerate(cases))
            choices.append([found for found in masks if found[2]])
        cancels = kind.form == "split" and len(kind.targets) == 2
        twins = cancels and not claim.domain.symbolic.has("offer")
        equal = legal & chosen.mask(conjunction(*map(eq, *kind.targets))) if twins else 0
        if not equal and not all(choices):
            return
        parts, cost = claim.parts(ply.targets, self.cold), cost_of(ply)
        for either in kind.either:
            limits, allowed = (*kind.limits, *either), legal & chosen.mask(all_of(either))
            if equal & allowed:
                yield Ending(equal & allowed, cost, Branch((), (), ply, limits, (), True))
            for found in itertools.islice(itertools.product(*choices), _MOST_ENDINGS):
                mask = allowed
                for _, _, part in found:
                    mask &= part
                shown = (Shown(parts[index][0], parts[index][1][i], i) for index, i, _ in found)
                yield Ending(mask, cost, Branch((), (), ply, limits, tuple(shown)))
