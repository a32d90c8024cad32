"""Many takes from one pile as one clause, which the provers read far faster."""

from collections.abc import Sequence
from dataclasses import replace

from grundy.laws.effects import Clause
from grundy.logic.arithmetic import minus, plus
from grundy.logic.formulas import conjunction, le, property_of
from grundy.logic.term import Term, fresh

_FEW = 8  # So many are quicker apart, with no quantifier.


def merged(clauses: Sequence[Clause], position: Sequence[Term], few: int = _FEW) -> list[Clause]:
    """The same moves. Clauses that differ only in how much they take share a variable for it."""
    take = fresh("take")
    groups: dict[Clause, dict[int, Clause]] = {}
    for clause in clauses:
        amount, general = 0, clause
        if clause.kind == "move" and not clause.variables:
            pairs = zip(position, clause.targets[0].coordinates, strict=True)
            lowered = ((x, by) for x, to in pairs if (by := minus(x, to).constant or 0) > 0)
            if found := next(lowered, None):
                # With the amount in place of the variable, this is the clause again.
                pile, amount = found
                general = clause.substituted({pile: minus(plus(pile, amount), take)})
        groups.setdefault(general, {})[amount] = clause
    apart = {c for members in groups.values() if len(members) <= few for c in members.values()}
    result = [clause for clause in dict.fromkeys(clauses) if clause in apart]
    for general, members in groups.items():
        if len(members) <= few:
            continue
        allowed = conjunction(le(0, take), property_of("member", take, frozenset(members)))
        result.append(
            replace(general, variables=(take,), guard=conjunction(allowed, general.guard))
        )
    return result
