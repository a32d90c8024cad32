"""Whole solutions for lists: of a law, and of one position."""

import contextlib
import itertools
from collections.abc import Callable, Iterator

from grundy.certificates.theorem import ListProof, SumOfParts, Theorem
from grundy.documents.tree import Block, Line, Paragraph, Verbatim, line, listed, say, styled
from grundy.errors import InputError
from grundy.expr import Expression
from grundy.list_laws.induction import ListInduction
from grundy.list_laws.refutation import in_order
from grundy.list_laws.regular import Regular
from grundy.list_laws.takes import TakeRange
from grundy.list_rules.parts import Parts
from grundy.list_rules.reading import parts_of
from grundy.list_rules.rules import ListSpec, Point
from grundy.model.game import Game
from grundy.reasoning.lists import cases_of, quantities
from grundy.reasoning.reasons import Reasons
from grundy.results.verdict import Verdict
from grundy.rules import snapshot
from grundy.runtime.budget import Budget
from grundy.words import cut, show
from grundy.writeups import rules
from grundy.writeups.laws import Account, account_of, by_computer, reasons_of
from grundy.writeups.list_words import Words
from grundy.writeups.lists import NIM_SUM, bouton, is_nim, text_of

Part = Callable[[Theorem, Game], Verdict]
"""From the theorem about one part, and its game, to a verdict with its reasons."""
_LISTED, _TRIED, _LONGEST = 3, 300, 5
_NOUNS = {"piles": "pile", "runs": "run", "heads": "head"}


def _rules(game: Game | None, spec: ListSpec) -> Iterator[Block]:
    words = rules.description(game, spec.misere) if game else ()
    letters = listed(styled("code", c) for c in spec.alphabet)
    kind = (
        say("a word of the letters {}", letters)
        if spec.alphabet
        else line("a row of any number of piles")
    )
    beside = (
        say(", with the numbers {}", listed(styled("name", x) for x in spec.scalars))
        if spec.scalars
        else ()
    )
    among = say(", such that {}", styled("code", spec.where)) if spec.where else ()
    yield Paragraph(
        line(
            words,
            " " * bool(words),
            "A position is ",
            kind,
            beside,
            among,
            f". {rules.ending(spec.misere)}",
        ),
        "Rules.",
    )
    if not (words and game and game.classic):
        yield Paragraph(line("Exactly, the moves are those that this generator yields."))
        yield Verbatim("\n".join(x for x in snapshot.listing(spec.rules, []) if x != "@game"))


def _lost(proof: ListProof, point: Point) -> bool:
    if isinstance(proof.argument, Regular):
        return proof.argument.automaton.accepts(point[-1])
    assert proof.law
    return (
        bool(Expression(proof.law)(proof.rules.constants | proof.rules.spec.bind(point)))
        != proof.values
    )


def _small(proof: ListProof) -> Iterator[Block]:
    spec, inside, found = proof.rules.spec, proof.rules.function(proof.rules.domain), list[Line]()
    for length in range(1, _LONGEST):
        points = (p for p in itertools.islice(in_order(spec, length), _TRIED) if inside(*p)[0])
        lost = (p for p in points if (spec.alphabet or 0 not in p[-1]) and _lost(proof, p))
        for position in map(spec.coordinates, itertools.islice(lost, _LISTED)):
            found.append(
                styled(
                    "code", show(position[0] if len(position) == 1 and spec.alphabet else position)
                )
            )
    if found:
        yield Paragraph(
            say("Some small positions that the player to move loses are {}.", listed(found)),
            "Small cases.",
        )


def _as_code(verdict: Verdict, heading: str) -> list[Block]:
    subject = (
        "the nim-value is this"
        if verdict.values
        else "the first player loses exactly when this is true"
    )
    opening = (
        say(f"Where {{}}, {subject}", styled("code", verdict.where))
        if verdict.where
        else line(subject.capitalize())
    )
    if verdict.law is None:
        return [
            Paragraph(
                line(
                    "The first player loses exactly when a certain finite automaton accepts the "
                    "word."
                ),
                heading,
            )
        ]
    blocks: list[Block] = [
        Paragraph(line(opening, ", in Python:"), heading),
        Verbatim(cut(verdict.law, 2400)),
    ]
    return blocks + [Paragraph(line(NIM_SUM))] * ("nim_sum" in verdict.law)


def _takes(takes: TakeRange) -> Iterator[Block]:
    low, high = (line(1) if x == "1" else styled("name", x) for x in takes)
    both = line(low, styled("sign", " + "), high)
    yield Paragraph(
        say(
            "A move takes from {} to {}. Divide the size by {}, and the remainder by {}, "
            "rounding down: call the result the pile's value. The sizes one move away have all "
            "the remainders but those within less than {} of the pile's own. So they miss its "
            "value, and have each smaller one.",
            low,
            high,
            both,
            low,
            low,
        )
    )


def _of_one_part(
    parts: Parts, argument: SumOfParts, part: Part, budget: Budget
) -> tuple[list[Block], bool]:
    noun = _NOUNS[parts.name]
    opening = {
        "piles": "A move is made in one pile, and does not depend on the others.",
        "runs": f"A move is made within one of the {parts.words}, and depends at most on the "
        "letters beside it, which never change.",
        "heads": f"Call the {parts.words} heads. A move turns a head over, and perhaps some "
        "earlier places. To turn an earlier head over is as good as to add a second head there, "
        "since two equal parts cancel. So the row plays as the sum of its heads.",
    }[parts.name]
    blocks: list[Block] = [
        Paragraph(line(f"{opening} So look first at one {noun} alone."), "Proof.")
    ]
    if isinstance(argument.value, TakeRange):
        return [*blocks, *_takes(argument.value)], True
    if len(parts.names) > 1 and parts.name == "runs":
        codes = listed(
            say("{} for {}", k, styled("code", c)) for k, c in enumerate(parts.rules.spec.alphabet)
        )
        blocks.append(
            Paragraph(
                say(
                    "It has a length and a letter on each side, written {}. The run's own letter "
                    "stands for an end of the word.",
                    codes,
                )
            )
        )
    inner = account_of(part(argument.value, parts.game()), budget, f"The value of one {noun}.")
    stated = [
        Paragraph(x.text, f"One {noun}.") if isinstance(x, Paragraph) and x.heading else x
        for x in inner.rules
    ]
    proof = [
        Paragraph(x.text, "Proof of that value.")
        if isinstance(x, Paragraph) and x.heading == "Proof."
        else x
        for x in inner.proof
    ]
    return [*blocks, *stated, *inner.answer, *proof], inner.by_hand


def account_for_lists(
    verdict: Verdict, part: Part, budget: Budget, heading: str = "Answer."
) -> Account:
    proof = verdict._proof("written solution").on_lists
    game, answer = reasons_of(verdict, budget)[0], _as_code(verdict, heading)
    own = verdict.law == proof.law and not verdict.where
    blocks, by_hand = [*by_computer(verdict, Reasons())], False
    if isinstance(proof.argument, SumOfParts) and (found := parts_of(proof.rules, budget)):
        noun, nim = _NOUNS[found[0].name], is_nim(proof)
        if nim:
            blocks, by_hand = (
                [
                    Paragraph(
                        line(
                            "A move changes one pile, and can leave it at any smaller size. Call "
                            "a position cold when the nim-sum of its piles is 0."
                        ),
                        "Proof.",
                    )
                ],
                True,
            )
            if own and not verdict.values:
                answer = [
                    Paragraph(
                        line(
                            "The first player loses exactly when the nim-sum of the piles is 0. "
                            f"{NIM_SUM}"
                        ),
                        heading,
                    )
                ]
        else:
            blocks, by_hand = _of_one_part(found[0], proof.argument, part, budget)
            blocks.append(
                Paragraph(
                    line(
                        f"So a move in a {noun} never keeps its value, and can leave any smaller "
                        f"one. Call a position cold when the nim-sum of the values of its {noun}s "
                        "is 0."
                    ),
                    "The whole position.",
                )
            )
        ends = (
            f"Play ends in each {noun}, and so in all. A player who hands over a cold position "
            "can do so again after any reply, and so makes the last move. ∎"
        )
        blocks += [*bouton(noun, nim), Paragraph(line(ends))]
    elif text := text_of(proof, budget):
        first, *rest = text.cases("The first player loses exactly")
        assert isinstance(first, Paragraph)
        stated = [
            Paragraph(first.text, heading),
            *rest,
            *[Paragraph(line(NIM_SUM))] * ("nim_sum" in str(proof.law)),
        ]
        answer, by_hand = stated if own else answer, text.by_hand
        blocks = [*text.proof()] if by_hand else [*blocks, *text.strategy()]
    if by_hand and verdict.law != proof.law and proof.claim:
        answer.append(
            Paragraph(
                line("A computer checked that this says the same as the law that is proved below.")
            )
        )
    return Account([*_rules(game, proof.rules.spec)], answer, [*_small(proof)], blocks, by_hand)


def at_position(verdict: Verdict, point: Point, after: Point | None) -> Iterator[Block]:
    """The law, worked out at the start and after the first move."""
    proof = verdict._proof("written solution").on_lists
    words, tree = Words(proof.rules.spec), Expression(proof.law or "0").tree
    named = dict.fromkeys(
        q for case in cases_of(tree) for test in case for q in quantities(Expression(test).tree)
    )

    def worked(point: Point) -> Line:
        names = proof.rules.constants | proof.rules.spec.bind(point)
        figures = []
        for quantity in named if "fullmatch" not in str(proof.law) else ():
            with contextlib.suppress(InputError):
                noun = (
                    words.number(quantity)
                    if isinstance(proof.argument, ListInduction) or is_nim(proof)
                    else line("the nim-sum of the values")
                )
                figures.append(say("{} is {}", noun, int(Expression(quantity)(names))))
        return line(
            listed(figures),
            ", so " * bool(figures),
            f"the position is {'lost' if _lost(proof, point) else 'won'} for the player to move.",
        )

    then = line(" After the first move, ", worked(after)) if after else ()
    yield Paragraph(line("At the start, ", worked(point), then), "This position.")
