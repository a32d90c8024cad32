"""A plainer formula for a law that is proved: by cases, and with few kinds of term."""

import ast
import itertools
import math
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from grundy.certificates.theorem import Theorem
from grundy.errors import BeyondError
from grundy.laws import conditions
from grundy.laws.guess.columns import Array, Candidate, all_of, any_of
from grundy.laws.guess.outcomes import Guesser
from grundy.laws.law import Formula, Learnt, read_law
from grundy.laws.proof import Checked, Proof
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.arithmetic import operation, plus
from grundy.logic.formulas import TRUE, negation
from grundy.logic.prover import Prover
from grundy.logic.python import NOT
from grundy.logic.term import Term, subterms, value
from grundy.reasoning.domain import Domain
from grundy.reasoning.examples import Examples
from grundy.reasoning.functions import functions_in, named, size
from grundy.reasoning.literals import literal_of
from grundy.runtime.budget import Budget

_STEPS = 2.5e6
_MOST_REPAIRS = 4
_DEAREST = 45
"""For a guess, in the guesser's symbols."""
_BY_CASES = 0.8  # Two cases are easier to read than a tangle of the same length.
_ATOMS = ("==", ">=", "member", "scaled")
_A_TERM, _A_FUNCTION, _NOT_LINEAR, _A_MIXTURE = 6, 5, 25, 25
"""What a reader pays beyond the length: for each term that a law compares, for each function, for
having any, and for a trick: arithmetic inside a nim-sum, or with a coordinate that is a flag."""


def _burden(law: Term, narrow: set[str]) -> float:
    law = named(law)
    atoms = (literal_of(t) for t in subterms(law) if t.op in _ATOMS)
    terms = {atom.term for atom in atoms if atom}
    functions = functions_in(law)
    mixed = any(x.op == "sum" and x.data[1] for f in functions if f.op == "nim_sum" for x in f.args)
    mixed |= any(len(term.free) > 1 and term.free & narrow for term in terms)
    uses = _uses(law)
    tolls = (
        _A_FUNCTION * (uses + len({f.op for f in functions}))
        + _NOT_LINEAR * bool(uses)
        + _A_MIXTURE * mixed
    )
    return (size(law) / 3 + _A_TERM * len(terms) + tolls) * (_BY_CASES if law.op == "or" else 1)


def _uses(formula: Term) -> int:
    """How many of its tests have a function."""
    joined = formula.op in ("and", "or", "not")
    return sum(map(_uses, formula.args)) if joined else bool(functions_in(formula))


def restated(theorem: Theorem, budget: Budget) -> Theorem:
    """The same theorem, whose claim may be a plainer formula that is proved to follow."""
    proof, symbolic = theorem.proof, theorem.symbolic
    if not (symbolic and isinstance(proof, Proof)) or proof.window or proof.partial:
        return theorem
    stated = proof.claim or proof.law
    if stated.values:
        return theorem
    with budget.trying(_STEPS, OverflowError):
        restater = _Restater(symbolic, proof, budget)
        for claim, step in restater.better():
            steps = (*theorem.steps[: len(theorem.steps) - bool(theorem.proof.claim)], step)
            theorem = replace(theorem, proof=replace(proof, claim=claim), steps=steps)
    return theorem


class _Restater:
    def __init__(self, symbolic: SymbolicGame, proof: Proof, budget: Budget) -> None:
        self._symbolic, self._proof, self._budget = proof.scope(symbolic), proof, budget
        self._stated = proof.claim or proof.law
        self._law = read_law(self._stated, symbolic).term
        self._names, self._asked = symbolic.spec.names, symbolic.confined(proof.where)
        self._prover = Prover(budget, symbolic.spec.signed, _STEPS / 3)

    def better(self) -> Iterator[tuple[Formula, Checked]]:
        """Each is plainer than the one before."""
        text = ""
        if isinstance(self._stated, Formula):
            text = self._stated.text
            if (neater := _neater(text)) != text and (found := self._proved(neater)):
                yield found
            law = named(self._law)
            alike = law.op == "and" and all(part.op == "==" for part in law.args)
            lone = (literal := literal_of(law)) and not (
                literal.term.op == "nim_sum" and literal.value
            )
            if not functions_in(law) or lone or alike:
                return
        self._sample()
        ends = {x.name: self._domain.bounds(x) for x in self._symbolic.position}
        flags = {x: low for x, (low, high) in ends.items() if low is not None and high == low + 1}
        burden = _burden(self._law, {*flags}) if text else math.inf
        if (pair := self._by_two_tests(text)) and (found := self._proved(pair)):
            yield found
            return
        opposites = {f"{x} == {low}": f"{x} == {low + 1}" for x, low in flags.items()}
        tests = [*opposites, *self._tests(text)]
        # A formula that the guesser made already has no plainer one of a single case.
        for test in (*tests[:2], "", *tests[2:]) if text else ("", *tests):
            for _ in range(_MOST_REPAIRS):
                guess = self._guess(test, opposites.get(test) or _opposite(test))
                if not guess:
                    break
                if (new := _burden(self._symbolic.read(guess, True).term, {*flags})) >= burden:
                    break
                if found := self._proved(_neater(guess)):
                    burden = new
                    yield found
                    if test or not text:
                        return
                    break

    def _sample(self) -> None:
        self._domain = Domain(self._asked, self._budget)
        examples = self._domain.examples
        if isinstance(self._stated, Learnt):
            self._examples = examples.some([TRUE, TRUE], 4000)
        else:
            self._examples = examples.some([law := named(self._law), negation(law)], 1500)
        if any(column.dtype == object for column in self._examples.columns.values()):
            raise BeyondError("numbers too large to guess with")
        self._wanted = self._outcomes(self._examples)

    def _outcomes(self, examples: Examples) -> Array:
        if not isinstance(self._stated, Learnt):
            return np.array(examples.values(named(self._law)), bool)
        self._budget.spend(20 * examples.count)
        return np.array(
            [value(self._law, m) for m in examples.models(examples.every, examples.count)]
        )

    def _tests(self, text: str) -> Iterator[str]:
        """What a person might tell two cases apart by."""
        every = ", ".join(self._names)
        if len(self._names) == 1:
            yield from (f"{every}.bit_count() == 1", f"{every} % 2 == 0")
        elif not {"min", "max"} & {*self._names}:
            yield from (f"max({every}) <= 1", f"min({every}) == 0")
        yield from _comparisons(text)

    def _by_two_tests(self, text: str) -> str | None:
        """A law of many tests may say just that two of them agree, or differ."""
        tests = _comparisons(text)
        holds = {t: self._examples.values(named(self._symbolic.read(t, True).term)) for t in tests}
        for (a, b), sign in itertools.product(
            itertools.combinations(tests * (len(tests) > 2), 2), ("==", "!=")
        ):
            if np.array_equal(holds[a] == holds[b], self._wanted == (sign == "==")):
                return f"({a}) {sign} ({b})"
        return None

    def _guess(self, test: str, opposite: str) -> str | None:
        """One formula for all the examples, or one for each side of a test."""
        examples, sides = self._examples, []
        holds = named(self._symbolic.read(test, True).term) if test else TRUE
        points = np.array([examples.columns[name] for name in self._names])
        for side in (holds, negation(holds))[: 1 + bool(test)]:
            if not len(places := examples.places(examples.mask(side))):
                return None
            guesser = Guesser([], self._budget.spend)
            for plain in (True, False):
                found = guesser.separate(
                    self._names,
                    [2, 3, 4],
                    points[:, places],
                    self._wanted[places],
                    _DEAREST / (1 + plain / 2),
                    plain,
                )
                if found:
                    break
            else:
                return None
            sides.append(found)
        if not test:
            return sides[0].text
        # A case that holds throughout need not be ruled out of the other.
        cases = zip((test, opposite), sides, sides[::-1], strict=True)
        return any_of(
            *(
                side if other.text == "True" else all_of(Candidate(text, NOT), side)
                for text, side, other in cases
            )
        ).text

    def _proved(self, text: str) -> tuple[Formula, Checked] | None:
        """If it is wrong, the examples get a position that shows it."""
        proof, claim = self._proof, Formula(text, False)
        condition = conditions.follows(self._symbolic, proof.law, claim, proof.where)
        if self._prover.find_warily(condition.violation) is None:
            return claim, Checked(condition.says, self._prover.used)
        position = self._symbolic.position
        if model := self._prover.least(
            condition.violation, [plus(*(operation("abs", x) for x in position)), *position]
        ):
            self._examples = self._examples.plus([model])
            self._wanted = self._outcomes(self._examples)
        return None


def _comparisons(text: str) -> list[str]:
    nodes = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Compare))
    return [*dict.fromkeys(ast.get_source_segment(text, node) or "True" for node in nodes)]


def _opposite(test: str) -> str:
    for sign, other in ((" == ", " != "), (" != ", " == "), (" <= ", " > "), (" >= ", " < ")):
        if len(re.findall(r" (?:[=!<>]=|[<>]|in) ", test)) == 1 and sign in test:
            return test.replace(sign, other)
    return f"not ({test})"


def _neater(text: str) -> str:
    """With equations in a row, and parities as sums. The result is proved like any other."""
    text = re.sub(r"\((\w+) - (\w+)\) % 2\b", r"(\1 + \2) % 2", text)
    text = re.sub(
        r"\b(\w+) >= (\d*[02468]) and \1 % 2 == 1",
        lambda m: f"{m[1]} >= {int(m[2]) + 1} and {m[1]} % 2 == 1",
        text,
    )
    sides = [part.split(" == ") for part in text.split(" and ")]
    if (
        len(sides) > 1
        and " or " not in text
        and all(len(s) == 2 and s[0] == sides[0][0] for s in sides)
    ):
        return " == ".join([sides[0][0], *(right for _, right in sides)])
    return text
