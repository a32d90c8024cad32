"""The written solution of a law: the rules, the answer, some small cases, and the proof."""

import contextlib
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grundy.documents.tree import Block, Items, Line, Paragraph, Verbatim, line, listed, say, styled
from grundy.errors import BeyondError
from grundy.laws.law import read_law
from grundy.laws.proof import Proof
from grundy.logic.term import Term, subterms, value
from grundy.model.convention import Play, play_of
from grundy.model.game import Game
from grundy.model.options import Coordinates
from grundy.reasoning.cases import cases_of
from grundy.reasoning.domain import Domain
from grundy.reasoning.functions import named
from grundy.reasoning.literals import any_of
from grundy.reasoning.reasons import Reasons, reasons_for
from grundy.results.verdict import Verdict
from grundy.runtime.budget import Budget
from grundy.words import cut
from grundy.writeups import rules, tables
from grundy.writeups.facts import definitions
from grundy.writeups.halves import VERBS, left_by
from grundy.writeups.induction import Induction
from grundy.writeups.maths import Maths, pieces

_SMALL = {1: 16, 2: 7}
"""Values of each coordinate in the table of small cases."""
_TRIED, _LISTED = 3000, 10  # With more coordinates, the first lost positions are listed.
_LONGEST_FORMULA = 600
_CASES_STEPS = 1e6
_MOST_PIECES = 6


@dataclass(frozen=True)
class Account:
    rules: list[Block]
    answer: list[Block]
    small: list[Block]
    proof: list[Block]
    by_hand: bool
    """Whether a reader can check the proof."""

    @property
    def blocks(self) -> list[Block]:
        return [*self.rules, *self.answer, *self.small, *self.proof]


def reasons_of(verdict: Verdict, budget: Budget) -> tuple[Game | None, Reasons]:
    """A verdict from a certificate has no game, and no reasons yet."""
    found: tuple[Game | None, Reasons] | None = verdict._asked.content
    return found or (None, reasons_for(verdict._theorem, budget) if verdict._theorem else Reasons())


def account_of(verdict: Verdict, budget: Budget, heading: str = "Answer.") -> Account:
    """Of a verdict that is proved."""
    game, reasons = reasons_of(verdict, budget)
    theorem, argument = verdict._theorem, reasons.argument
    stated = [*rules.in_words(game, theorem.spec if theorem else None, verdict.misere)]
    with contextlib.suppress(BeyondError):
        stated = [*rules.exactly(game, reasons.claim)] if reasons.claim else stated
    table = table_proof(verdict, game, reasons, budget) if game and not argument else None
    if argument:
        induction = Induction(argument)
        answer, proof = _answer_of(verdict, reasons, induction, budget), [*induction.proof()]
        small = _small_cases(verdict)
    else:
        answer, proof = _answer(verdict, budget), table or [*by_computer(verdict, reasons)]
        if table and verdict.values and len(answer) > 1:
            beyond = "" if _box(verdict, reasons) else ", whose last entries repeat for ever"
            answer = [Paragraph(line(f"The nim-values are those of the table below{beyond}."))]
        small = [] if table else _small_cases(verdict)
    first, *rest = answer
    assert isinstance(first, Paragraph)
    return Account(
        stated, [Paragraph(first.text, heading), *rest], small, proof, bool(argument or table)
    )


def stated_law(verdict: Verdict) -> tuple[Term, Term] | None:
    """The positions that the verdict is about, and its law."""
    theorem = verdict._theorem
    if not theorem or not (symbolic := theorem.symbolic):
        return None
    proof = theorem.on_numbers
    law = proof.claim or (proof.law if isinstance(proof, Proof) else None)
    return (symbolic.confined(proof.where).domain, read_law(law, symbolic).term) if law else None


def _answer_of(
    verdict: Verdict, reasons: Reasons, induction: Induction, budget: Budget
) -> list[Block]:
    assert reasons.law
    assert reasons.argument
    if formula := reasons.argument.claim.value:
        blocks = _value(
            line(induction.cold.functions(), "The nim-value is"), induction.maths, formula
        )
    elif induction.cold.constant:
        when = "always" if reasons.argument.cold else "never"
        blocks = [Paragraph(line(f"The first player {when} loses."))]
    else:
        blocks = induction.cold.stated("The first player loses exactly when")
    if (
        verdict.where != reasons.argument.claim.domain.symbolic.region
        or reasons.law.text != verdict.law
    ):
        asked = _answer(verdict, budget)
        return [
            *asked,
            Paragraph(line("That follows from the law of the whole game, which is proved below.")),
            *blocks,
        ]
    return blocks


def _value(opening: Line, maths: Maths, law: Term) -> list[Block]:
    if len(arms := pieces(law)) > _MOST_PIECES:
        raise BeyondError("a formula of many pieces")
    if len(arms) == 1:
        return [Paragraph(say("{} {}.", opening, maths.term(law)))]
    items = (
        say("{}, if {}.", maths.term(x), maths.formula(test))
        if test.free
        else say("{} otherwise.", maths.term(x))
        for test, x in arms
    )
    return [Paragraph(line(opening, " the first of these that applies:")), Items(tuple(items))]


def _answer(verdict: Verdict, budget: Budget) -> list[Block]:
    """With no argument to take the cases from."""
    if verdict._statement:
        return [Paragraph(line(verdict._statement))]
    subject = "the nim-value is" if verdict.values else "the first player loses exactly when"
    stated, theorem = stated_law(verdict), verdict._theorem
    if (
        stated
        and theorem
        and theorem.symbolic
        and verdict.law
        and len(verdict.law) < _LONGEST_FORMULA
    ):
        with contextlib.suppress(BeyondError):
            maths, law = Maths(theorem.symbolic.position), named(stated[1])
            region = (
                named(theorem.symbolic.read(verdict.where, True).term) if verdict.where else None
            )
            opening = (
                say(f"Where {{}}, {subject}", maths.formula(region))
                if region
                else line(subject.capitalize())
            )
            if not verdict.values and any(t.op == "if" for t in subterms(law)):
                with budget.trying(_CASES_STEPS):
                    law = any_of(
                        cases_of(law, Domain(theorem.symbolic.confined(verdict.where), budget))
                    )
            if verdict.values:
                return _value(line(definitions(maths, [law], True), opening), maths, law)
            text = maths.formula(law)
            if not law.free:
                return [Paragraph(say("The first player {} loses.", text))]
            return [Paragraph(say("{}{} {}.", definitions(maths, [law], True), opening, text))]
    opening = (
        say(f"Where {{}}, {subject}", styled("code", verdict.where))
        if verdict.where
        else line(subject.capitalize())
    )
    if verdict.law is None:
        return [
            Paragraph(
                line(
                    opening,
                    " a certain finite automaton accepts the digits of the position. No short "
                    "formula for that was found.",
                )
            )
        ]
    if verdict.words:
        return [Paragraph(line(opening, f" {verdict.words}."))]
    return [
        Paragraph(
            line(opening, " this, in Python:" if verdict.values else " this is true, in Python:")
        ),
        Verbatim(cut(verdict.law, 4 * _LONGEST_FORMULA)),
    ]


def _small_cases(verdict: Verdict) -> list[Block]:
    theorem, names = verdict._theorem, verdict.names
    if not (stated := stated_law(verdict)) or not theorem or not theorem.spec:
        return []
    domain, law = stated
    side = _SMALL.get(len(names)) or max(2, round(_TRIED ** (1 / len(names))))
    span = range(-(side // 2), side - side // 2) if theorem.spec.signed else range(side + 1)
    labels: dict[Coordinates, int] = {}
    with contextlib.suppress(BeyondError):
        for position in itertools.islice(itertools.product(span, repeat=len(names)), 2 * _TRIED):
            if value(domain, model := dict(zip(names, position, strict=True))):
                labels[position] = (
                    value(law, model) if verdict.values else int(not value(law, model))
                )
    if len(names) in _SMALL:
        least = [min((p[axis] for p in labels), default=0) for axis in range(len(names))]
        labels = {
            p: x
            for p, x in labels.items()
            if all(a < b + side for a, b in zip(p, least, strict=True))
        }
    elif verdict.values:
        labels = {p: labels[p] for p in sorted(labels, key=sum)[:_LISTED]}
    else:
        lost = sorted((p for p in labels if not labels[p]), key=lambda p: sum(map(abs, p)))
        different = (
            {tuple(sorted(p)): p for p in lost[::-1]}
            if all(labels.get(tuple(sorted(p))) == 0 for p in lost)
            else {p: p for p in lost}
        )
        first = [p for p in lost if p in different.values()][:_LISTED]
        order = ", up to order," * (len(different) < len(lost))
        text = say(
            f"Some small positions that the player to move loses{order} are {{}}.",
            listed(map(tables.spelt, first)),
        )
        return [Paragraph(text, "Small cases.")] if first else []
    intro = Paragraph(line(tables.legend(verdict.values)), "Small cases.")
    return [intro, *tables.grids(names, labels, verdict.values)] if labels else []


def _box(verdict: Verdict, reasons: Reasons) -> Sequence[range] | None:
    """One that holds all the positions, if they are finitely many."""
    if verdict._whole or not reasons.claim:
        return verdict._whole
    ends = [reasons.claim.domain.bounds(x) for x in reasons.claim.position]
    box = [range(low, high + 1) for low, high in ends if low is not None and high is not None]
    return box if len(box) == len(ends) else None


def table_proof(
    verdict: Verdict, game: Game, reasons: Reasons, budget: Budget
) -> list[Block] | None:
    theorem, play = verdict._theorem, play_of([game], verdict.misere)
    if play is Play.SCORES or not game.signature.takes(len(verdict.names) or 1):
        return None
    if (box := _box(verdict, reasons)) and math.prod(
        s.stop - s.start for s in box
    ) < 20 * tables.MOST_ENTRIES:
        starts = (p for p in itertools.product(*box) if not game.fault(p))
        labels = tables.labels_from(game, play, starts, budget)
        return tables.finite(game, play, verdict.names, labels, verdict.values) if labels else None
    if theorem:
        return tables.periodic(game, play, theorem, verdict.names or ("n",), budget)
    return None


def by_computer(verdict: Verdict, reasons: Reasons) -> Iterator[Block]:
    opening = (
        "No argument was found that is short enough to check by hand. The proof is by computer: "
        f"{verdict.method}."
    )
    if not verdict.conditions:
        yield Paragraph(line(opening), "Proof by computer.")
        return
    yield Paragraph(
        line(
            opening,
            " A P-position is one that the player to move loses, and an N-position one that they "
            "win. These statements were checked:",
        ),
        "Proof by computer.",
    )
    yield Items(
        tuple(
            line(f"{says[0].upper()}{cut(says[1:], 300)} ({by}).")
            for says, by in verdict.conditions
        )
    )
    save, check = (
        styled("code", x) for x in ("grundy prove --certificate FILE", "grundy check FILE")
    )
    yield Paragraph(
        say("The command {} saves that proof as a certificate, and {} verifies it.", save, check)
    )
    with contextlib.suppress(BeyondError):
        yield from [*_strategy(reasons)]


def _strategy(reasons: Reasons) -> Iterator[Block]:
    if reasons.claim and reasons.replies:
        maths, items = Maths(reasons.claim.position), list[Line]()
        for reply in reasons.replies:
            verb = VERBS[reply.ply.kind.form][0]
            when = (
                say("If {}", maths.formula(reply.when))
                if reply.when.free
                else line("Otherwise" if items else "Always")
            )
            items.append(say(f"{{}}, {verb} {{}}.", when, left_by(maths, reply.ply)))
        used = [x for reply in reasons.replies for x in (reply.when, *reply.ply.values)]
        text = (
            "From a position that is won, the first of these that applies is a winning move. "
            "That too was checked by computer."
        )
        yield Paragraph(line(definitions(maths, used, True), text), "Strategy.")
        yield Items(tuple(items))
