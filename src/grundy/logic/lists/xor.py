"""What the procedure for lists knows of XOR, which Z3 sees as a function with no meaning."""

import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence

from grundy.logic.arithmetic import plus, remainder
from grundy.logic.formulas import conjunction, differ, disjunction, eq, le, lt, negation
from grundy.logic.prover import Prover
from grundy.logic.term import Term, make, variable
from grundy.runtime.budget import Budget

Triple = tuple[str, str, str]
"""The names of two numbers and of their XOR."""


def implies(premise: Term, conclusion: Term) -> Term:
    return disjunction(negation(premise), conclusion)


def xor(a: Term, b: Term) -> Term:
    """As it stands, even with a constant in it."""
    return make("^", (a, b))


def facts(a: Term, b: Term, c: Term) -> Term:
    """Where c is a ^ b."""
    turns = ((a, b, c), (b, c, a), (c, a, b))
    natural = conjunction(le(0, a), le(0, b))
    return conjunction(
        *(negation(differ(eq(x, 0), eq(y, z))) for x, y, z in turns),
        implies(natural, conjunction(*(le(x, plus(y, z)) for x, y, z in turns))),
        implies(conjunction(natural, le(a, 1), le(b, 1)), le(c, 1)),
    )


def parity(a: Term, b: Term, c: Term) -> Term:
    return eq(remainder(plus(a, b, c), 2), 0)


def _lemmas() -> Iterator[Term]:
    a, b, c = map(variable, "abc")
    both = xor(a, b)
    yield from (facts(a, b, both), parity(a, b, both), eq(both, xor(b, a)))
    yield eq(xor(both, c), xor(a, xor(b, c)))
    # The step of an induction: some item has each bit that the XOR of a list has.
    yield implies(lt(xor(both, c), both), disjunction(lt(xor(a, c), a), lt(xor(b, c), b)))


@functools.cache
def lemmas_hold() -> bool:
    """By the automata, for all natural numbers."""
    prover = Prover(Budget(), False)
    natural = conjunction(*(le(0, variable(name)) for name in "abc"))
    return all(prover.find(conjunction(natural, negation(lemma))) is None for lemma in _lemmas())


def contradiction(triples: Sequence[Triple], model: Mapping[str, int]) -> str | None:
    """A consequence of the group laws that the model breaks, in SMT-LIB.

    Each triple says that three of the model's values add up to 0 over GF(2). If elimination gets
    from those to an equation between two different values, the triples used cannot all hold.
    """
    values = sorted({model[name] for triple in triples for name in triple} - {0})
    bit = {value: 1 << place for place, value in enumerate(values)} | {0: 0}
    basis: list[tuple[int, int]] = []

    def reduced(row: int, used: int = 0) -> tuple[int, int]:
        for other, sources in basis:
            if row ^ other < row:
                row, used = row ^ other, used ^ sources
        return row, used

    for index, (a, b, c) in enumerate(triples):
        row, used = reduced(bit[model[a]] ^ bit[model[b]] ^ bit[model[c]], 1 << index)
        basis += [(row, used)] if row else []
    forms = [reduced(mask) for mask in bit.values()]
    clashes = [u ^ v for (x, u), (y, v) in itertools.combinations(forms, 2) if x == y]
    if not clashes:
        return None
    used = min(clashes, key=int.bit_count)
    names = [name for index, triple in enumerate(triples) if used >> index & 1 for name in triple]
    premises, left = [], []
    odd = sorted(name for name in {*names} if names.count(name) % 2)
    for value, group in itertools.groupby(sorted(odd, key=model.__getitem__), model.__getitem__):
        same = [*group]
        left += [same.pop()] if value and len(same) % 2 else []
        pairs = zip(same[::2], same[1::2], strict=True) if value else ((x, "0") for x in same)
        premises += [f"(= {x} {y})" for x, y in pairs]
    return f"(=> (and true {' '.join(premises)}) (= {left[0]} {[*left, '0'][1]}))"
