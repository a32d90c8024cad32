"""A winning strategy by cases, for a linear law that has been proved.

Take a winning position that no case covers, find its move, and write that move in terms of the
position. The cases are complete when the prover finds no such position.
"""

import itertools
import math
import random
from collections.abc import Iterator, Sequence
from functools import partial

from grundy.laws.conditions import Outcomes, some_move
from grundy.laws.effects import Clause
from grundy.laws.phrasing import phrase
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.arithmetic import linear, minus, number, plus, quotient, remainder, times
from grundy.logic.formulas import FALSE, TRUE, conjunction, eq, negation, substitute
from grundy.logic.prover import Prover
from grundy.logic.python import python
from grundy.logic.term import Model, Term, subterms, value

_MOST_CASES = 16
_MOST_TRIED = 36
_RESIDUES = math.lcm(*range(1, 33))
_SAMPLED = 40
_MOST_CLAUSES = 80
_STEPS_A_TEST, _STEPS_A_MOVE = 30, 1000
"""Measured: for trying a move at a position, and for writing one in terms of the position."""


def strategy(symbolic: SymbolicGame, law: Term, prover: Prover) -> list[str] | None:
    """The cases as sentences, in order. None if there would be too many."""
    if len(symbolic.moves) > _MOST_CLAUSES:
        return None
    outcomes = Outcomes(
        symbolic, lambda *xs: substitute(law, dict(zip(symbolic.position, xs, strict=True)))
    )
    winning = [
        Clause(c.variables, conjunction(c.guard, outcomes.of(c)[0]), c.kind, c.targets)
        for c in symbolic.moves
    ]
    start = conjunction(symbolic.domain, negation(law))
    can_move = some_move(symbolic) if symbolic.spec.misere else TRUE
    points = [point for point in _points(symbolic) if value(start, point)]
    left = points[:_SAMPLED]
    moves: list[Clause] = []
    while True:
        rest = conjunction(start, can_move, *(negation(move.guard) for move in moves))
        if (point := left.pop(0) if left else prover.find(rest)) is None:
            break
        if len(moves) == _MOST_CASES:
            return None
        point = {name: point.get(name, 0) for name in symbolic.spec.names}
        if found := [
            m for clause in winning for m in _general_moves(symbolic, clause, point, prover)
        ]:
            prover.budget.spend(_STEPS_A_TEST * len(found) * (_SAMPLED + len(left)))
            others = [p for p in _like(point) if value(start, p)] + left
            others = [p for p in others if not any(value(move.guard, p) for move in moves)]
            moves.append(best := max(sorted(found, key=_text), key=partial(_merit, others)))
            left = [p for p in left if not value(best.guard, p)]
        elif prover.find(substitute(can_move, _constants(symbolic, point))) is not None:
            return None
    start = conjunction(start, can_move)
    for move in list(moves):
        fewer = [other for other in moves if other is not move]
        if prover.find(conjunction(start, *(negation(other.guard) for other in fewer))) is None:
            moves = fewer
    sentences = []
    for move in moves[:-1]:
        sentences.append(f"if {phrase(symbolic, move.guard, start, points, prover)}, {_text(move)}")
        start = conjunction(start, negation(move.guard))
        points = [point for point in points if not value(move.guard, point)]
    stuck = (
        symbolic.spec.misere
        and prover.find(conjunction(symbolic.domain, negation(can_move))) is not None
    )
    sentences = ["if there is no move, the game is won already"] * stuck + sentences
    last = [f"{'otherwise' if sentences else 'always'}, {_text(move)}" for move in moves[-1:]]
    return [*sentences[:1], *(f"else {sentence}" for sentence in sentences[1:]), *last]


def _merit(points: list[Model], move: Clause) -> float:
    return (0.01 + sum(bool(value(move.guard, point)) for point in points)) / (
        30 + len(_text(move))
    )


def _like(point: Model) -> Iterator[Model]:
    """Larger positions with the same residues, on which a move that is no accident wins too."""
    for step in (_RESIDUES, 7 * _RESIDUES):
        for least in sorted(set(point.values())):
            yield {name: x + step * (x >= least) for name, x in point.items()}
        for grown in point:
            yield {**point, grown: point[grown] + step}


def _points(symbolic: SymbolicGame) -> Iterator[Model]:
    """Scattered positions, so that the first cases found are the usual ones."""
    rng, names = random.Random(0), symbolic.spec.names
    for _ in range(20 * _SAMPLED):
        sizes = [rng.choice((3, 8, 60, 60, 60)) for _ in names]
        yield {
            n: rng.randint(-s * symbolic.spec.signed, s) for n, s in zip(names, sizes, strict=True)
        }


def _constants(symbolic: SymbolicGame, point: Model) -> dict[Term, Term]:
    return {x: number(point[x.name]) for x in symbolic.position}


def _general_moves(
    symbolic: SymbolicGame, clause: Clause, point: Model, prover: Prover
) -> list[Clause]:
    """Ways to give a clause's variables as terms, each of which wins at the point."""
    # The least, so that the strategy does not depend on which model Z3 happens to find.
    here = substitute(clause.guard, _constants(symbolic, point))
    if here is FALSE or (found := prover.least(here, clause.variables)) is None:
        return []
    model = {v.name: 0 for v in clause.variables} | dict(found) | dict(point)
    moves = [clause]
    for variable in reversed(clause.variables):
        each = max(3, _MOST_TRIED // len(moves))
        moves = [
            move.substituted({variable: term})
            for move in moves
            for term in itertools.islice(_terms_for(variable, move, symbolic.position, model), each)
        ][:_MOST_TRIED]
        prover.budget.spend(_STEPS_A_MOVE * len(moves))
    return moves


def _terms_for(
    variable: Term, move: Clause, position: Sequence[Term], model: Model
) -> Iterator[Term]:
    """Terms that can stand for a variable in a model: ends of its range, moved to fit residues."""
    formula, ends, residues = move.guard, [number(0), number(-1)], []
    mirrors = [
        eq(x, y) for t in move.targets for x in t.coordinates for y in (*position, *t.coordinates)
    ]
    for term in (*mirrors, *sorted(subterms(formula), key=lambda term: term.serial)):
        if term.op not in (">=", "==", "%", "//", "min", "max", "abs"):
            continue
        inner = minus(*term.args) if term.op in ("min", "max") else term.args[0]
        factor = linear(inner)[0].get(variable, 0)
        rest = minus(inner, times(factor, variable))
        # A term inside a quantifier may have no value in the model.
        if not factor or variable.name in rest.free or not rest.free <= model.keys():
            continue
        zero = quotient(times(-factor // abs(factor), rest), abs(factor))
        ends.append(zero)
        if term.op == "%" and abs(factor) == 1:
            residues.append((plus(zero, factor * value(term, model)), term.args[1]))
    known = model[variable.name]
    ends = sorted(dict.fromkeys(ends), key=lambda end: abs(known - value(end, model)))
    exact = [plus(end, offset) for offset in (0, 1, -1) for end in ends]
    fitted = (
        plus(end, times(way, remainder(times(way, minus(residue, end)), modulus)))
        for end, (residue, modulus), way in itertools.product(ends[:6], residues[:3], (1, -1))
    )
    near = [plus(end, known - value(end, model)) for end in ends]
    for term in dict.fromkeys(itertools.chain(near[:3], fitted, exact, near)):
        if value(formula, {**model, variable.name: value(term, model)}):
            yield term


def _text(move: Clause) -> str:
    def position(coordinates: Sequence[Term]) -> str:
        text = ", ".join(map(python, coordinates))
        return text if len(coordinates) == 1 else f"({text})"

    parts = [
        position(t.coordinates)
        if t.copies.constant == 1
        else f"{python(t.copies)} copies of {position(t.coordinates)}"
        for t in move.targets
    ]
    if move.kind == "offer":
        return f"offer {' or '.join(parts)}"
    return (
        f"move to {parts[0]}"
        if move.kind == "move"
        else f"leave {' and '.join(parts) or 'nothing'}"
    )
