"""Lemmas about one game, each checked here first, with the facts that Lean will need for it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from grundy.errors import BeyondError
from grundy.lean.syntax import PLAIN, Syntax, identifier
from grundy.logic.arithmetic import number
from grundy.logic.formulas import TRUE, conjunction, negation, rebuilt, substitute
from grundy.logic.term import Term, variable
from grundy.reasoning import lemmas
from grundy.reasoning.claim import Claim
from grundy.reasoning.deduction import needed
from grundy.reasoning.functions import functions_in, nim_sum
from grundy.reasoning.lemmas import Instance

_LEMMA_OF = {
    **dict.fromkeys(["high_next", "high_scaled"], "high_bounds"),
    **dict.fromkeys(["scaled_first", "scaled_not_multiple"], "scaled_multiple"),
    **dict.fromkeys(
        ["scaled_up", "scaled_down", "scaled_not_up", "scaled_not_down"], "scaled_step"
    ),
}
"""Where one lemma of the prelude serves several of an argument's."""


def lemma_for(name: str) -> str:
    return _LEMMA_OF.get(name, name)


@dataclass(frozen=True)
class Statement:
    """In Lean's words and as a formula."""

    text: str
    formula: Term
    unfolded: tuple[tuple[Term, Mapping[Term, Term]], ...] = ()
    """Each definition that the text applies, with the terms that it puts in."""

    @staticmethod
    def of(formula: Term, standing: Mapping[Term, Term] | None = None) -> "Statement":
        standing = standing or {}
        return Statement(
            Syntax(standing).text(formula), substitute(formula, standing), ((formula, standing),)
        )

    def denied(self) -> "Statement":
        return Statement(f"¬ ({self.text})", negation(self.formula), self.unfolded)


class Obligations:
    def __init__(self, claim: Claim, definitions: Sequence[str]) -> None:
        self._claim, self._unfold = claim, f"simp only [{', '.join(definitions)}] at *"
        self.texts: list[str] = []
        self.functions: set[str] = set()

    def prove(
        self, name: str, variables: Sequence[Term], known: Mapping[str, Statement], goal: Statement
    ) -> str:
        """It gives the lemma applied to what is known. Raises `BeyondError` if it may be false."""
        claim, hypothesis = self._claim, conjunction(*(x.formula for x in known.values()))
        examples = claim.examples
        if functions_in(hypothesis, goal.formula):
            sure = [x.formula for x in known.values() if x.formula.free <= examples.columns.keys()]
            examples = examples.some([conjunction(*sure)], 600)
            examples = examples.extended(variables, claim.domain.symbolic.largest + 2).some(
                [hypothesis], 1500
            )
        if (
            steps := needed(claim.domain, hypothesis, goal.formula, examples, examples.every)
        ) is None:
            raise BeyondError("a step that its lemmas do not reach")
        facts = [fact for step in steps for fact in self._instance(step)]
        for template, standing in (pair for x in (*known.values(), goal) for pair in x.unfolded):
            facts += self._links(template, standing)
        used = functions_in(hypothesis, goal.formula, *(step.formula for step in steps))
        facts += (
            f"have := {_applied(f'{f.op}_natural', f.data, f.args)}"
            for f in used
            if f.op not in ("scaled", "nim_sum")
        )
        self.functions.update(function.op for function in used)
        names = " ".join(identifier(x.name) for x in (*claim.position, *variables))
        binders = "".join(f"\n    ({proof} : {x.text})" for proof, x in known.items())
        body = "".join(f"  {fact}\n" for fact in dict.fromkeys(facts))
        self.texts.append(
            f"theorem {name} ({names} : Int){binders} :\n    {goal.text} := by\n{body}  finish "
            f"{self._unfold}\n"
        )
        return " ".join([name, *"_" * (len(claim.position) + len(variables)), *known])

    def _instance(self, step: Instance) -> Iterator[str]:
        name, terms = step.lemma.name, step.terms
        letters = [variable(f"t{i}") for i in range(len(terms))]
        premises, conclusion = step.lemma.sides(step.data, *letters)
        yield from self._links(
            conjunction(*premises, conclusion), dict(zip(letters, terms, strict=True))
        )
        if step.lemma is lemmas.SAME:
            function = functions_in(conclusion)[0]
            a, b = (PLAIN.call(function, [term]) for term in terms)
            yield f"have : {_equal(*terms)} → ({a}) = ({b}) := congrArg _"
        elif step.lemma is lemmas.REMAINDERS:
            rests = lemmas.remainders_of_powers(*step.data)
            yield (
                f"have := {_applied(name, step.data[:2], ())} {step.data[2]} {rests} (by decide) "
                f"{PLAIN.argument(terms[0])}"
            )
        elif step.lemma.function == "nim":
            apart = {lemmas.CHANGE: 2, lemmas.LONE: 1}.get(step.lemma, 0)
            yield f"have := {_applied(name, None, terms[:apart])} {PLAIN.terms(terms[apart:])}"
            for term in terms if step.lemma is lemmas.TOP else ():
                whole = f"nim_sum [nim_sum {PLAIN.terms(terms)}, {PLAIN.text(term)}]"
                yield from _cancelled(whole, [*terms, term])
        else:
            yield f"have := {_applied(lemma_for(name), step.data, terms)}"

    def _links(self, template: Term, standing: Mapping[Term, Term]) -> Iterator[str]:
        """From each function as Lean unfolds it to the simpler term that was checked here."""
        written = Syntax(standing)
        for function in functions_in(template)[::-1]:
            self.functions.add(function.op)
            args = [substitute(arg, standing) for arg in function.args]
            if any((arg.constant or 0) < 0 for arg in args):
                raise BeyondError("the bits of a negative number")
            text, plain = written.text(function), PLAIN.call(function, args)
            if text != plain:
                yield f"have : ({text}) = ({plain}) := by grind"
            result = rebuilt(function, args)
            if function.op == "nim_sum" and result.free:
                yield from _cancelled(plain, args) if PLAIN.text(result) != plain else ()
            elif function.op == "nim_sum" and any(arg.free for arg in args):
                yield from _cancelled(plain, args)
            elif function.op == "scaled" and not result.free:
                verdict = plain if result is TRUE else f"¬ {plain}"
                yield f"have : {verdict} := by rw [scaled_iff _ _ (by decide)]; decide +kernel"
            elif not result.free:
                yield f"have : {plain} = {PLAIN.text(result)} := by decide +kernel"


def _equal(a: Term, b: Term) -> str:
    return f"({PLAIN.text(a)} : Int) = {PLAIN.argument(b)}"


def _applied(name: str, data: object, terms: Sequence[Term]) -> str:
    """A lemma about a function that has a base first needs to know that the base is one."""
    numbers = data if isinstance(data, tuple) else [data] * bool(data)
    return " ".join(
        [name, *map(str, numbers), *["(by decide)"] * bool(data), *map(PLAIN.argument, terms)]
    )


def _cancelled(text: str, args: Sequence[Term]) -> Iterator[str]:
    """That a nim-sum of these terms is what is left of it."""
    flat = [x for arg in args for x in (arg.args if arg.op == "nim_sum" else [arg])]
    result = nim_sum(*args)
    odd = [x for x in dict.fromkeys(flat) if flat.count(x) % 2 and x is not number(0)]
    left = result.args if result.op == "nim_sum" else odd
    yield f"have : {text} = nim_sum {PLAIN.terms(left)} := by cancel"
    if not result.free:
        yield f"have : nim_sum {PLAIN.terms(left)} = {PLAIN.text(result)} := by decide +kernel"
    elif len(left) == 1:
        yield f"have := nim_one {PLAIN.argument(result)}"
