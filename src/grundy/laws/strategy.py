"""A winning strategy by cases, for a linear law that has been proved.

Take a winning position that no case covers, find its move, and write that move in terms of the
position. The cases are complete when the prover finds no such position.
"""

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grundy.laws.arena import Arena
from grundy.laws.conditions import Outcomes, some_move
from grundy.laws.effects import Clause
from grundy.logic.arithmetic import linear, minus, number, plus, quotient, remainder, times
from grundy.logic.formulas import FALSE, TRUE, conjunction, disjunction, negation, substitute
from grundy.logic.prover import Prover
from grundy.logic.python import python
from grundy.logic.term import Model, Term, subterms, value

_MOST_CASES = 12
_MOST_TRIED = 24
_SAMPLED = 40
_MOST_CLAUSES = 80


@dataclass(frozen=True)
class Case:
    condition: Term
    move: Clause


def strategy(arena: Arena, law: Term, prover: Prover) -> list[str] | None:
    """The cases as sentences, in order. None if there would be too many."""
    if len(arena.moves) > _MOST_CLAUSES:
        return None
    outcomes = Outcomes(
        arena, lambda *xs: substitute(law, dict(zip(arena.position, xs, strict=True)))
    )
    winning = [
        Clause(c.variables, conjunction(c.guard, outcomes.of(c)[0]), c.kind, c.targets)
        for c in arena.moves
    ]
    start = conjunction(arena.domain, negation(law))
    can_move = some_move(arena) if arena.subject.misere else TRUE
    left = [point for point in _points(arena) if value(start, point)][:_SAMPLED]
    moves: list[Clause] = []
    while True:
        rest = conjunction(start, can_move, *(negation(move.guard) for move in moves))
        if (point := left.pop(0) if left else prover.find(rest)) is None:
            break
        if len(moves) == _MOST_CASES:
            return None
        point = {name: point.get(name, 0) for name in arena.subject.names}
        found = [m for clause in winning for m in _general_moves(arena, clause, point, prover)]
        if found:
            best = max(
                found, key=lambda m: (sum(bool(value(m.guard, p)) for p in left), -len(_text(m)))
            )
            moves.append(best)
            left = [p for p in left if not value(best.guard, p)]
        elif prover.find(substitute(can_move, _constants(arena, point))) is not None:
            return None
    return list(_sentences(_simplified(moves, conjunction(start, can_move), prover)))


def _points(arena: Arena) -> Iterator[Model]:
    """Scattered positions, so that the first cases found are the usual ones."""
    rng, names = random.Random(0), arena.subject.names
    for _ in range(20 * _SAMPLED):
        sizes = [rng.choice((3, 8, 60, 60, 60)) for _ in names]
        yield {
            n: rng.randint(-s * arena.subject.signed, s) for n, s in zip(names, sizes, strict=True)
        }


def _constants(arena: Arena, point: Model) -> dict[Term, Term]:
    return {x: number(point[x.name]) for x in arena.position}


def _general_moves(arena: Arena, clause: Clause, point: Model, prover: Prover) -> list[Clause]:
    """Ways to give a clause's variables as terms, each of which wins at the point."""
    here = substitute(clause.guard, _constants(arena, point))
    if here is FALSE or (found := prover.find(here)) is None:
        return []
    model = {v.name: 0 for v in clause.variables} | dict(found) | dict(point)
    moves = [clause]
    for variable in reversed(clause.variables):
        each = max(3, _MOST_TRIED // len(moves))
        moves = [
            move.substituted({variable: term})
            for move in moves
            for term in itertools.islice(_terms_for(variable, move.guard, model), each)
        ][:_MOST_TRIED]
    return moves


def _terms_for(variable: Term, formula: Term, model: Model) -> Iterator[Term]:
    """Terms that can stand for a variable in a model: ends of its range, moved to fit residues."""
    ends, residues = [number(0)], []
    for term in sorted(subterms(formula), key=lambda term: term.serial):
        if term.op not in (">=", "==", "%", "//", "min", "max", "abs"):
            continue
        inner = minus(*term.args) if term.op in ("min", "max") else term.args[0]
        factor = linear(inner)[0].get(variable, 0)
        rest = minus(inner, times(factor, variable))
        if not factor or variable.name in rest.free:
            continue
        zero = quotient(times(-factor // abs(factor), rest), abs(factor))
        ends.append(zero)
        if term.op == "%" and abs(factor) == 1:
            residues.append((plus(zero, factor * value(term, model)), term.args[1]))
    known = model[variable.name]
    ends = sorted(dict.fromkeys(ends), key=lambda end: abs(known - value(end, model)))
    fitted = (
        plus(end, times(way, remainder(times(way, minus(residue, end)), modulus)))
        for end, (residue, modulus), way in itertools.product(ends[:4], residues[:3], (1, -1))
    )
    near = [plus(end, known - value(end, model)) for end in ends]
    for term in dict.fromkeys(itertools.chain(near[:3], fitted, near)):
        if value(formula, {**model, variable.name: value(term, model)}):
            yield term


def _simplified(moves: list[Clause], start: Term, prover: Prover) -> list[Case]:
    for move in list(moves):
        others = [other for other in moves if other is not move]
        if prover.find(conjunction(start, *(negation(other.guard) for other in others))) is None:
            moves = others
    cases = []
    for move in moves:
        cases.append(Case(_in_context(move.guard, start, prover), move))
        start = conjunction(start, negation(move.guard))
    return cases


def _in_context(formula: Term, context: Term, prover: Prover) -> Term:
    """A shorter formula that is the same wherever the context holds."""
    if prover.find(conjunction(context, negation(formula))) is None:
        return TRUE
    if prover.find(conjunction(context, formula)) is None:
        return FALSE
    if formula.op == "not":
        return negation(_in_context(formula.args[0], context, prover))
    if formula.op not in ("and", "or"):
        return formula
    join = conjunction if formula.op == "and" else disjunction
    parts = list(formula.args)
    for place in sorted(range(len(parts)), key=lambda place: -len(python(parts[place]))):
        others = join(*parts[:place], *parts[place + 1 :])
        matters = conjunction(context, others if formula.op == "and" else negation(others))
        parts[place] = _in_context(parts[place], matters, prover)
    return join(*parts)


def _text(move: Clause) -> str:
    def position(coordinates: Sequence[Term]) -> str:
        text = ", ".join(map(python, coordinates))
        return text if len(coordinates) == 1 and move.kind == "move" else f"({text})"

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


def _sentences(cases: list[Case]) -> Iterator[str]:
    for place, case in enumerate(cases):
        if case.condition is TRUE:
            yield f"{'otherwise' if place else 'always'}, {_text(case.move)}"
            return
        yield f"{'else ' if place else ''}if {python(case.condition)}, {_text(case.move)}"
