"""The written solution of a law for any number of piles, or for every word."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from grundy.certificates.theorem import ListProof, SumOfParts
from grundy.documents.text import flat, plain
from grundy.documents.tree import Block, Items, Line, Paragraph, joined, line, listed, say, styled
from grundy.errors import BeyondError, InputError, UndecidedError
from grundy.expr import Expression
from grundy.list_laws import induction
from grundy.list_laws.induction import FIRST_LEGAL, ORDERS, ListInduction, ListReply
from grundy.list_laws.printing import Printer
from grundy.list_rules import sequences
from grundy.list_rules.comparison import positions, shapes
from grundy.list_rules.conditions import ListCondition, require
from grundy.list_rules.rules import ListRules, code
from grundy.logic.arithmetic import minus, operation
from grundy.logic.formulas import TRUE, conjunction, eq, negation
from grundy.logic.lists.folds import item
from grundy.logic.term import variable
from grundy.model.game import Game
from grundy.reasoning.lists import Case, Change, ListArgument, Step, argument_for
from grundy.reasoning.reasons import Reasons
from grundy.results.verdict import Verdict
from grundy.results.written import InProcess
from grundy.runtime.budget import Budget
from grundy.writeups.list_words import Words

_ARGUMENT_STEPS = 1.5e7
NIM_SUM = (
    "The nim-sum of some numbers is their sum in binary with no carries; it is 0 if there are none."
)
_CHANGES = {
    "same": "leaves {} as it is",
    "odd": "changes {} by an odd number",
    "other": "changes {}",
    "lower": "lowers {}",
    "no higher": "never raises {}",
}


def capital(text: Line) -> Line:
    first, *rest = text
    return (
        first._replace(text=first.text[0].upper() + first.text[1:])
        if first.style == "text"
        else first,
        *rest,
    )


def _top_bit(total: Line, which: str, number: str) -> Line:
    x = styled("name", "X")
    return say(
        f"let {{}} be {{}}. One {which} has a 1 in the place of the highest binary digit of {{}}. "
        f"Change each digit of that {number} where {{}} has a 1. That makes it smaller, since the "
        "highest of those digits goes from 1 to 0.",
        x,
        total,
        x,
        x,
    )


class InductionText:
    """Every fact in it is one of the proof's conditions, or was proved for the argument."""

    def __init__(
        self, rules: ListRules, proof: ListInduction, argument: ListArgument, budget: Budget
    ) -> None:
        self._rules, self._proof, self._argument, self._budget = rules, proof, argument, budget
        self._words, self._evident = Words(rules.spec), True

    @property
    def by_hand(self) -> bool:
        """Of what has been written so far."""
        return self._evident and self._words.plain

    def cases(self, opening: str) -> list[Block]:
        cases = [*map(self._words.case, self._argument.lost)]
        if len(cases) == 1:
            return [Paragraph(line(f"{opening} when ", cases[0], "."))]
        return [
            Paragraph(line(f"{opening} in these cases:")),
            Items(tuple(line(capital(case), ".") for case in cases)),
        ]

    def _change(self, change: Change) -> Line:
        quantity = self._words.number(change.quantity)
        if change.one_item:
            return say("changes just one of the numbers in {}, and so changes it", quantity)
        if change.how in _CHANGES:
            return say(_CHANGES[change.how], quantity)
        return say(
            f"{'lowers' if int(change.how) < 0 else 'raises'} {{}} by exactly {{}}",
            quantity,
            abs(int(change.how)),
        )

    def _several(self, step: Step) -> Line:
        if not step.several:
            return ()
        if step.several != "exceed 1":
            return line(
                " Then at least two piles are of the largest size. A move lowers only one pile, "
                "so another stays at that size."
            )
        zero = any(test.startswith("nim_sum(") and test.endswith("== 0") for test in step.before)
        why = ", since one alone would leave its highest binary digit in the nim-sum" * zero
        return line(
            f" Then at least two piles exceed 1{why}. A move lowers only one pile, so some pile "
            "still exceeds 1."
        )

    def _step(self, case: Case, step: Step | None, alone: bool) -> Line:
        opening = line() if alone else say("Suppose that {}.", self._words.case(case))
        if not step or not step.evident:
            self._evident = False
            claim = (
                say("After any move, {}.", self._words.case(step.after))
                if step
                else line("No move leads to a cold position.")
            )
            return line(
                opening,
                " " * (not alone),
                claim,
                " That was checked by computer, for every length.",
            )
        if not step.after:
            return line(opening, " Then there is no move.")
        changes = (
            say(" Every move {}.", listed(map(self._change, step.changes))) if step.changes else ()
        )
        text = line(
            opening,
            self._several(step),
            changes,
            " So afterwards ",
            self._words.case(step.after),
            ", and the position is not cold.",
        )
        return (text[0]._replace(text=text[0].text.lstrip()), *text[1:])

    def _new_size(self, reply: ListReply) -> Line | None:
        """Of the pile that a reply picks, if that is one of the usual numbers."""
        rules, name = self._rules, self._rules.spec.list_name
        move, top = induction.made(rules, reply), self._words.top_bit(reply.choices[0])
        old = item(move.choices[0])
        flow = rules.flow(rules.domain, move.kind.guard)
        new = move.of(
            code(sequences.at(flow, move.kind.target.items, variable(move.kind.choices[0].name)))
        )
        if top and new is operation(
            "^", old, rules.read(top[0], given=rules.domain, test=False).term
        ):
            return line("the nim-sum of it and ", styled("name", "X"))
        if (gap := minus(old, new).constant) is not None:
            return say("{} less", gap)
        sizes = (
            "0",
            "1",
            "2",
            f"min({name}, default=0)",
            f"max((p for p in {name} if p < max({name}, default=0)), default=0)",
        )
        for size in sizes:
            with contextlib.suppress(UndecidedError):
                term = rules.read(size, test=False).term
                if new is term or (
                    new.constant is None
                    and require(
                        rules,
                        [ListCondition("", conjunction(move.legal, negation(eq(new, term))))],
                        self._budget,
                    )
                ):
                    return self._words.number(size)
        return None

    def _move(self, reply: ListReply) -> Line:
        kind, words = self._rules.kinds[reply.kind], self._words
        placed = [chosen.kind for chosen in kind.choices] in (["place"], ["place", "number"])
        if (
            placed
            and not self._rules.spec.alphabet
            and reply.choices[0] != FIRST_LEGAL
            and not kind.target.items.order
        ):
            top, pile, size = (
                words.top_bit(reply.choices[0]),
                words.pile(reply.choices[0]),
                self._new_size(reply),
            )
            if top and size and size[-1].text == "X":
                return line(
                    _top_bit(words.number(top[0]), f"of {top[1]}", "pile"),
                    " Lower the pile to that size, which changes the same digits of the nim-sum",
                )
            if pile and size and self._argument.one_pile:
                return (
                    say("make {} {}", pile, size)
                    if size[-1].text == " less"
                    else say("lower {} to {}", pile, size)
                )
        if not reply.choices or reply.choices == (FIRST_LEGAL,):
            only = len(self._rules.kinds) == 1
            return line(
                "make any move"
                if only and not reply.choices
                else "make the first move that there is"
                if only
                else say("make the first move of {}", styled("code", kind.line))
            )
        self._evident = False
        printer = Printer(self._rules, kind)
        choices = (
            styled("code", f"{name} = {text}")
            for name, text in zip(printer.names, printer.choices(reply), strict=True)
        )
        return say("move to {}, with {}", styled("code", printer.target()[1]), listed(choices))

    def _reply(self, index: int, reply: ListReply, case: Case | None) -> Line:
        if reply.when in (None, "True"):
            when = line(
                "If that leaves the opponent a loss, "
                if not reply.when
                else "Otherwise, " * bool(index)
            )
        else:
            when = say("Otherwise, if {}, " if index else "If {}, ", self._words.test(reply.when))
        self._evident &= bool(reply.when)
        cases = map(self._words.case, [case] if case else self._argument.lost)
        after = say(" Afterwards {}.", joined(cases, ", or ")) if reply.when else ()
        return capital(line(when, self._move(reply), ".", after))

    def replies(self) -> list[Line]:
        return [self._reply(index, *pair) for index, pair in enumerate(self._argument.replies)]

    def strategy(self) -> Iterator[Block]:
        """Where the proof is not one to check by hand."""
        yield Paragraph(
            line(
                "From a position that is won, the first of these that applies is a winning move. "
                "That was proved by computer."
            ),
            "Strategy.",
        )
        yield Items((*self.replies(),))

    def _lowers(self, entry: str) -> Line:
        if entry not in ORDERS:
            return line("lowers ", self._words.number(entry))
        backwards, descending = ORDERS[entry]
        end = "last" if backwards else "first"
        if not self._rules.spec.alphabet:
            return line(f"keeps the number of piles, and lowers the {end} pile that it changes")
        order = styled("code", self._rules.spec.alphabet)
        return say(
            f"keeps the length, and takes the {end} letter that it changes to "
            f"{'a later' if descending else 'an earlier'} one in {{}}",
            order,
        )

    def _ends(self) -> Line:
        first, *others = map(self._lowers, self._proof.ranking)
        rest = (say(", or else leaves that as it is and {}", entry) for entry in others)
        return line("Every move ", first, *rest, ". That cannot go on for ever.")

    def halves(self) -> Iterator[Block]:
        argument, misere = self._argument, self._rules.spec.misere
        steps = [
            self._step(case, step, len(argument.lost) == 1)
            for case, step in zip(argument.lost, argument.moves, strict=True)
        ]
        yield from _section("No move joins two cold positions.", steps)
        lead = "From any other position" + " that has a move" * misere
        yield from _section(f"{lead}, some move leads to a cold one.", self.replies())

    def proof(self) -> Iterator[Block]:
        misere = self._rules.spec.misere
        first, *rest = self.cases("Call a position cold")
        assert isinstance(first, Paragraph)
        yield from (Paragraph(first.text, "Proof."), *rest)
        yield from self.halves()
        if misere:
            moves = listed(map(self._move, self._proof.moves), "or")
            yield Paragraph(
                say(
                    "One can {}. So a player who cannot move, and wins, is never at a cold "
                    "position.",
                    moves,
                ),
                "Every cold position has a move.",
            )
        yield Paragraph(self._ends(), "Play ends.")
        closing = (
            "So a player who hands over a cold position can do so again after any reply, and "
            "wins. ∎"
        )
        yield Paragraph(line(closing))


def _section(heading: str, items: list[Line]) -> Iterator[Block]:
    if len(items) == 1:
        yield Paragraph(items[0], heading)
    else:
        yield from (Paragraph((), heading), Items((*items,)))


def bouton(noun: str, identity: bool) -> Iterator[Block]:
    """His argument for Nim, which is also the proof of the Sprague-Grundy theorem."""
    number = "size" if identity else "value"
    yield Paragraph(
        line(
            f"A move changes the {number} of just one {noun}. That changes the nim-sum, which is "
            "then no longer 0."
        ),
        "No move joins two cold positions.",
    )
    found = _top_bit(
        line("the nim-sum"),
        f"of the {noun}s" if identity else "of the values",
        noun if identity else number,
    )
    closing = (
        f" So a move can give the {noun} that {number}. It changes the same digits of the "
        "nim-sum, which becomes 0."
    )
    yield Paragraph(
        capital(line(found, closing)), "From any other position, some move leads to a cold one."
    )


def is_nim(proof: ListProof) -> bool:
    """Whether a move changes one pile, and the nim-value of a pile is its size."""
    name = proof.rules.spec.list_name
    single = all(
        sum(not segment.places for segment in kind.target.items.segments) == 1
        and all(segment.test is TRUE for segment in kind.target.items.segments)
        for kind in proof.rules.kinds
    )
    return (
        isinstance(proof.argument, SumOfParts)
        and single
        and proof.law in (f"nim_sum({name})", f"nim_sum({name}) == 0")
    )


def text_of(proof: ListProof, budget: Budget) -> InductionText | None:
    if isinstance(proof.argument, ListInduction):
        with budget.trying(_ARGUMENT_STEPS):
            if argument := argument_for(proof.rules, proof.argument, budget):
                text = InductionText(proof.rules, proof.argument, argument, budget)
                _ = [*text.proof()]
                return text
    return None


def _replies(rules: ListRules, proof: ListInduction) -> tuple[dict[str, str], ...]:
    """Python's own errors may keep such text from working, so it is tried on some positions."""
    spec, inside, lost = rules.spec, rules.function(rules.domain), Expression(proof.law)
    with contextlib.suppress(BeyondError, InputError, StopIteration):
        found = tuple(
            Printer(rules, rules.kinds[reply.kind]).reply(reply, proof.law)
            for reply in proof.replies
        )
        entries = [(Expression(entry["when"]), Expression(entry["to"])) for entry in found]
        for point in positions(None, spec, 6, 12, shapes(spec, 0)):
            if (
                inside(*point)[0]
                and not lost(names := spec.bind(point))
                and (options := {*rules.options(point)})
            ):
                (target,) = next(to for when, to in entries if when(names))(names)
                if (after := spec.point((*target,))) not in options or not lost(spec.bind(after)):
                    return ()
        return found
    return ()


def outlined(verdict: Verdict, game: Game, budget: Budget) -> Verdict:
    """With the strategy, and the short form of the written proof."""
    proof = verdict._proof("written solution").on_lists
    text, blocks = text_of(proof, budget), list[Block]()
    strategy: tuple[str, ...] = (
        "leave a position that is lost; `grundy solve` finds the move at any size",
    )
    if is_nim(proof):
        blocks = [
            Paragraph(line("Call a position cold when the nim-sum of its piles is 0.")),
            *bouton("pile", True),
        ]
    elif text:
        blocks = (
            [*text.cases("Call a position cold"), *text.halves()]
            if text.by_hand
            else [*text.strategy()]
        )
        strategy = tuple(map(flat, text.replies()))
    replies = (
        _replies(proof.rules, proof.argument)
        if isinstance(proof.argument, ListInduction) and verdict.names == proof.rules.spec.names
        else ()
    )
    return replace(
        verdict,
        strategy=strategy,
        replies=replies,
        _outline=plain(blocks),
        _asked=InProcess((game, Reasons())),
    )
