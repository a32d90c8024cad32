"""Finding quantities that every move lowers, which shows that play ends."""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial, reduce

from grundy.laws.conditions import falls
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.arithmetic import combination, minus, number, operation, plus
from grundy.logic.formulas import conjunction, disjunction, eq, le, negation
from grundy.logic.prover import Prover
from grundy.logic.python import python
from grundy.logic.term import Model, Term, fresh, subterms, value

Step = tuple[Model, Model]
_MOST_ROUNDS = 60  # Each asks the prover. Most games need a few.
_CALLED = ("abs", "max", "min")
_HEAVIEST = (3, 30, 10**4)  # Small weights read better, so they come first.


def find_ranking(symbolic: SymbolicGame, prover: Prover) -> tuple[str, ...] | None:
    """Fit a ranking to the moves seen so far, and ask for a move that it misses."""
    names = set(symbolic.spec.names)  # A coordinate may hide a function, such as min.
    usable = (
        c
        for c in _candidates(symbolic)
        if names.isdisjoint(t.op for t in subterms(c) if t.op in _CALLED)
    )
    candidates = list(dict.fromkeys(usable))
    seen: list[Step] = []
    for _ in range(_MOST_ROUNDS):
        if (ranks := _fit(symbolic, prover, candidates, seen)) is None:
            return None
        if (missed := _missed(symbolic, prover, ranks)) is None:
            for rank in ranks if len(ranks) > 1 else ():
                fewer = [other for other in ranks if other is not rank]
                ranks = fewer if fewer and _missed(symbolic, prover, fewer) is None else ranks
            return tuple(map(python, ranks))
        seen.append(missed)
    return None


def _candidates(symbolic: SymbolicGame) -> Iterator[Term]:
    position, top = symbolic.position, symbolic.largest
    most, least = (reduce(partial(operation, op), position) for op in ("max", "min"))
    pairs = list(itertools.permutations(position, 2))
    moving = [x for x in position if x.name not in symbolic.parameters]
    yield from (plus(*moving), *position, most, least, minus(most, least))
    yield from (minus(top, x) for x in position)
    yield minus(top * len(position), plus(*position))
    yield from (minus(a, b) for a, b in pairs)
    yield plus(*(operation("abs", minus(a, b)) for a, b in itertools.combinations(position, 2)))
    if symbolic.spec.signed:
        sizes = [operation("abs", x) for x in position]
        yield from (plus(*sizes), *sizes, *(plus(x, top) for x in position))
    for x, modulus in itertools.product(position, (2, 3)):
        yield from (rest := operation("%", x, modulus), minus(modulus - 1, rest))


def _missed(symbolic: SymbolicGame, prover: Prover, ranks: Sequence[Term]) -> Step | None:
    ways = [(conjunction(s, negation(falls(symbolic, ranks, t))), t) for s, t in symbolic.steps()]
    if prover.find(disjunction(*(way for way, _ in ways))) is None:
        return None
    after = [fresh("after") for _ in symbolic.position]
    for way, target in ways:
        if (
            model := prover.find(conjunction(way, *map(eq, after, target.coordinates)))
        ) is not None:
            before = {x.name: model.get(x.name, 0) for x in symbolic.position}
            return before, {
                x.name: model[y.name] for x, y in zip(symbolic.position, after, strict=True)
            }
    return None


def _fit(
    symbolic: SymbolicGame, prover: Prover, candidates: list[Term], steps: list[Step]
) -> list[Term] | None:
    ranks: list[Term] = []
    while steps or not ranks:
        usable = [c for c in candidates if all(value(c, b) <= value(c, a) for a, b in steps)]
        rank = min(usable, key=lambda c: len(_unsettled(c, steps)), default=None)
        if rank is None or (steps and len(_unsettled(rank, steps)) == len(steps)):
            rank = _weighted(symbolic, prover, candidates, steps)
        if rank is None:
            return None
        ranks.append(rank)
        steps = _unsettled(rank, steps)
    return ranks


def _unsettled(rank: Term, steps: list[Step]) -> list[Step]:
    return [(a, b) for a, b in steps if value(rank, a) <= max(value(rank, b), -1)]


def _weighted(
    symbolic: SymbolicGame, prover: Prover, candidates: list[Term], steps: list[Step]
) -> Term | None:
    """A weighted sum, never negative, that some step lowers and none raises."""
    parts = [
        c
        for c in candidates
        if (c.op == "var" and not symbolic.spec.signed) or c.op in ("abs", "%")
    ]
    parts += [minus(1, c) for c in parts if c.bounds == (0, 1)]
    weights = [fresh("weight") for _ in parts]
    drops = [
        combination((value(p, a) - value(p, b), w) for p, w in zip(parts, weights, strict=True))
        for a, b in steps
    ]
    for least, heaviest in itertools.product((1, 0), _HEAVIEST):
        limits = [*(le(0, w) for w in weights), le(plus(*weights), heaviest)]
        falling = conjunction(
            *limits, *(le(least, drop) for drop in drops), le(1, plus(number(0), *drops))
        )
        if (model := prover.find(falling)) is not None:
            return combination((model[w.name], p) for p, w in zip(parts, weights, strict=True))
    return None
