"""What a proof says of its functions before it uses them: their definitions, and some facts."""

import math
from collections.abc import Container, Iterable, Iterator

from grundy.documents.text import flat
from grundy.documents.tree import Block, Items, Line, Paragraph, joined, line, listed, say
from grundy.logic.term import Term, variable
from grundy.reasoning.functions import functions_in
from grundy.reasoning.lemmas import Instance, Role, remainders_of_powers
from grundy.reasoning.literals import Literal, literal_of
from grundy.writeups.maths import Maths, bracketed, modulo, name, related, sign


def _powers(scale: int, base: int) -> Line:
    """With no article."""
    return (
        say("number among {}, {}, {}, …", scale, scale * base, scale * base**2)
        if scale > 1
        else say("power of {}", base)
    )


def definitions(maths: Maths, terms: Iterable[Term], zero: bool) -> Line:
    """A sentence for each function in these terms. `zero` is whether 0 may be an argument."""
    sentences, z = [], name("z")
    for op, data in dict.fromkeys((term.op, term.data) for term in functions_in(*terms)):
        meanings = {
            "low": say("the largest power of {} that divides {}", 2, z),
            "twos": say("the number of factors {} in {}", 2, z),
            "bit_count": say("the number of ones in {} in binary", z),
        }
        if op == "high":
            meanings[op] = say("the largest {} that is at most {}", _powers(*data), z)
        if op == "digits":
            meanings[op] = say("the number of digits of {} in base {}", z, data)
        if op == "nim_sum":
            sentences.append(
                say("The nim-sum {} adds numbers in binary with no carries. ", sign("⊕"))
            )
        if op in meanings:
            at_zero = related(line(maths.function(op), bracketed(0)), "=", 0)
            convention = say(", and {}", at_zero) if zero and op != "bit_count" else ()
            applied = line(maths.function(op), bracketed(z))
            sentences.append(say("Let {} be {}{}. ", applied, meanings[op], convention))
    return line(*sentences)


def _telling(bound: Literal) -> bool:
    """Not if it says just that a number is positive, or not negative."""
    return bound.term.op != "var" or bound.spans not in (((0, math.inf),), ((1, math.inf),))


class Facts:
    """The lemmas that some steps cite, numbered in the order of their first use."""

    def __init__(self, maths: Maths, steps: Iterable[Instance]) -> None:
        self._maths = maths
        cited = (self._statement(step) for step in steps if step.lemma.role is Role.CITED)
        self._statements = [*dict.fromkeys(cited)]

    def blocks(self) -> Iterator[Block]:
        if len(self._statements) == 1:
            yield Paragraph(self._statements[0], "Fact 1.")
        elif self._statements:
            yield Paragraph(line("The proof uses these facts."))
            yield Items(tuple(say(f"Fact {i}. {{}}", x) for i, x in enumerate(self._statements, 1)))

    def _sides(self, step: Instance, known: Container[Line] | None = None) -> tuple[Line, Line]:
        """The premises and the conclusion, in the lemma's own shape.

        With `known` phrases, just those premises that a reader would miss.
        """
        letters = [variable(f"term {i}") for i in range(len(step.terms))]
        premises, conclusion = step.lemma.sides(step.data, *letters)
        maths = self._maths.at(letters, step.terms)
        free = {x.name for x, term in zip(letters, step.terms, strict=True) if term.free}
        literals = [
            x for x in map(literal_of, premises) if x and _telling(x) and x.term.free & free
        ]
        if known is not None:
            literals = [x for x in literals if x.modulus or functions_in(x.term)]
            literals = [x for x in literals if maths.case([x]) not in known]
        return maths.case(literals), maths.formula(conclusion)

    def said(self, step: Instance) -> bool:
        """Not if it is silent, or is written as an equation of a term with itself."""
        if step.lemma.role is Role.SILENT:
            return False
        sides = flat(self._sides(step)[1]).split(" = ")
        return len({*sides}) == len(sides)

    def _source(self, step: Instance) -> str:
        cited = step.lemma.role is Role.CITED
        return f"Fact {self._statements.index(self._statement(step)) + 1}" if cited else ""

    def conditionals(self, steps: Iterable[Instance]) -> list[Line]:
        """For steps whose premises hold only in some of the cases."""
        found = []
        for step in filter(self.said, steps):
            (since, then), source = self._sides(step), self._source(step)
            reason = f", by {source}" * bool(source)
            found.append(
                say("If {}, then {}{}.", since, then, reason)
                if since
                else say("Always {}{}.", then, reason)
            )
        return [*dict.fromkeys(found)]

    def clauses(self, steps: Iterable[Instance], known: Iterable[Line] = ()) -> list[Line]:
        """The conclusions, each with its reason unless that is plain."""
        found, said = list[Line](), {*known}
        for step in filter(self.said, steps):
            source = self._source(step)
            since, then = self._sides(step, None if source or step.denied else said)
            if step.denied:
                found.append(
                    say(
                        "we cannot have {}, or else {}{}",
                        since,
                        then,
                        f" by {source}" * bool(source),
                    )
                )
                continue
            reasons = joined(filter(None, [source, since]), ", as ")
            found.append(say("{} ({}{})", then, "as " * (not source), reasons) if reasons else then)
            said.add(then)
        return [*dict.fromkeys(found)]

    def _statement(self, step: Instance) -> Line:
        low = self._maths.function("low")
        match step.lemma.name:
            case "low_equal":
                return say(
                    "If two numbers have the same {}, their sum or difference has a larger one: "
                    "two odd multiples of a power of 2 combine to an even multiple.",
                    low,
                )
            case "low_unequal":
                return say(
                    "If two numbers differ in {}, their sum or difference has the smaller one: an "
                    "odd and an even multiple of a power of 2 combine to an odd multiple.",
                    low,
                )
            case "nim_change":
                return line(
                    "Changing one term changes a nim-sum, in each binary place where the term "
                    "changes."
                )
            case "nim_top":
                return line(
                    "If a nim-sum is not 0, some term has a 1 in its highest place. That term is "
                    "larger than the nim-sum of the other terms, which agrees with it above that "
                    "place and has a 0 there."
                )
            case "remainders":
                scale, base, modulus = step.data
                rests = remainders_of_powers(scale, base, modulus)
                cycle = [*rests, rests[-1] * base % modulus]
                return say(
                    "Each {} is {}{}, since multiplying by {} again and again gives {}.",
                    _powers(scale, base),
                    listed(sorted(rests), "or"),
                    modulo(modulus),
                    base,
                    line(*(line(rest, sign(" → ")) for rest in cycle[:-1]), cycle[-1]),
                )
        scale, base = step.data or (1, 2)
        numbers = (
            say("powers of {}", base)
            if scale == 1
            else say("numbers among {}, {}, {}, …", scale, scale * base, scale * base**2)
        )
        factor = line("twice") if base == 2 else say("{} times", base)
        return say("Of two different {}, the larger is at least {} the smaller.", numbers, factor)
