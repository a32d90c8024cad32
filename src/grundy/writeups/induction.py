"""An argument in words: the claim, the ends, its two halves, and why play ends."""

from collections.abc import Iterator, Sequence

from grundy.documents.tree import Block, Line, Paragraph, joined, line, listed, say, styled
from grundy.logic.arithmetic import linear, minus, times
from grundy.logic.formulas import TRUE, conjunction, disjunction, eq, le
from grundy.reasoning.argument import Argument
from grundy.reasoning.functions import functions_in, named
from grundy.reasoning.kinds import Ply
from grundy.reasoning.lemmas import Role
from grundy.reasoning.literals import Case, any_of
from grundy.writeups.cold import ColdCases
from grundy.writeups.facts import Facts, definitions
from grundy.writeups.halves import Halves, form_of, left_by
from grundy.writeups.maths import Maths, point, related

_MOST_ENDS = 6  # More are described, not listed.
_MEX = (
    "The nim-value of a position is the least whole number that is not the nim-value of any "
    "position one move away. By induction on the length of play, it is enough that no move keeps "
    "the formula's value, and that some move reaches each smaller value. "
)
_LOST_PIECES = (
    "By induction, assume this for smaller pieces. A piece that is lost for the player to move "
    "does not affect who wins: whoever wins the rest answers each move in that piece there."
)
_EQUAL_PIECES = " Two equal pieces are lost together: the opponent copies each move in the other."


class Induction:
    def __init__(self, argument: Argument) -> None:
        self._argument, self._claim, self._form = argument, argument.claim, form_of(argument)
        self.maths = Maths(argument.claim.coordinates)
        self.cold = ColdCases(argument, self.maths)
        halves = (argument.outward, argument.inward)
        steps = (s for h in halves for s in (*h.steps, *(s for row in h.rows for s in row.steps)))
        self._steps = [step for step in steps if step.lemma.role is not Role.SILENT]
        self._facts = Facts(self.maths, self._steps)

    def outline(self) -> Iterator[Block]:
        """The proof, for a reader who has the rules and the law before them."""
        if self._claim.value:
            yield from map(Paragraph, filter(None, [self.cold.functions()]))
        elif self.cold.constant:
            yield Paragraph(line("Call those positions cold."))
        else:
            yield from self.cold.stated("Call a position cold when")
        yield from self.proof(True)

    def proof(self, brief: bool = False) -> Iterator[Block]:
        halves = Halves(self._argument, self.maths, self._facts, self.cold)
        yield from self._preliminaries(brief)
        yield from self._ends()
        yield from halves.outward()
        yield from halves.inward()
        ending = "" if brief else f"{self._fate()} ∎"
        yield Paragraph(line(self._lowers(), ending), "Play ends,")
        if self._argument.answers:
            replies = joined((self._answer(*pair) for pair in self._argument.answers), "; ")
            yield Paragraph(say("After you move to a cold position: {}.", replies), "In play.")

    def _preliminaries(self, brief: bool) -> Iterator[Block]:
        rows = self._argument.inward.rows
        defined = {(t.op, t.data) for t in functions_in(any_of(self._argument.cold))}
        used = [*(s.conclusion for s in self._steps), *(x for row in rows for x in row.ply.values)]
        new = [t for t in functions_in(*used) if (t.op, t.data) not in defined]
        more = definitions(self.maths, new, False)
        if self._claim.value:
            yield Paragraph(line(_MEX, more), "Claim.")
        elif not brief:
            claim = (
                "Call a position {} if it meets the condition above. The player to move loses "
                "exactly at the cold positions. {}"
            )
            yield Paragraph(say(claim, styled("emphasis", "cold"), more), "Claim.")
        elif more:
            yield Paragraph(more)
        if self._form == "split":
            yield Paragraph(line(_LOST_PIECES, _EQUAL_PIECES * any(row.twins for row in rows)))
        yield from self._facts.blocks()

    def _few_ends(self, ends: Sequence[Case]) -> list[tuple[int, ...]]:
        """All of them, if they are few."""
        domain, position = self._claim.domain, self._claim.position
        examples = domain.examples.some([any_of(ends)], 4 * _MOST_ENDS)
        models = examples.models(examples.every, 4 * _MOST_ENDS)
        found = [*dict.fromkeys(tuple(model[x.name] for x in position) for model in models)]
        each = (conjunction(*map(eq, position, end)) for end in found)
        few = len(found) <= _MOST_ENDS and domain.evident(any_of(ends), disjunction(*each))
        return found if few else []

    def _ends(self) -> Iterator[Block]:
        ends, claim = self._argument.ends, self._claim
        if ends is None:
            text = "Each position with no move is cold, since every other has a move, as below."
            yield from () if claim.value else [Paragraph(line(text), "Ends.")]
            return
        if not ends:
            yield Paragraph(line("Every position has a move."), "Ends.")
            return
        which = say("There is no move exactly when {}.", self.maths.cases(ends))
        subject = "Such positions are"
        if few := self._few_ends(ends):
            name = self.maths.term(claim.position[0])
            spelt = listed(related(name, "=", *end) if len(end) == 1 else point(end) for end in few)
            verb, subject = ("has", "It is") if len(few) == 1 else ("have", "They are")
            which = say("Only {} {} no move.", spelt, verb)
        verdict = f"{subject} cold, and the player to move there loses."
        if claim.value:
            verdict = "There the formula gives 0."
        elif claim.misere:
            verdict = f"{subject} not cold, and the player to move there wins."
        yield Paragraph(line(which, " ", verdict), "Ends.")

    def _lowers(self) -> Line:
        domain = self._claim.domain
        ranks = [named(domain.symbolic.read(text, False).term) for text in self._argument.ranking]
        first, *later = map(self.maths.term, ranks)
        lowers = say("since each move lowers {}", first)
        if self._form == "split":
            lowers = say("since each new piece has a smaller {} than the old one", first)
        for rank in later:
            lowers = say("{}, or does not raise that and lowers {}", lowers, rank)
        if not all(domain.evident(TRUE, le(0, rank)) for rank in ranks):
            return line(lowers, ", in each case from a value of 0 or more.")
        return line(
            lowers, f", and {'none of these is ever' if later else 'that is never'} negative."
        )

    def _fate(self) -> str:
        if self._claim.value:
            return ""
        if self._form == "split":
            return " So the induction is complete."
        reach = "offer only cold positions" if self._form == "offer" else "move to a cold position"
        fate = "is never stuck"
        if self._claim.misere:
            fate = "never leaves the opponent stuck"
        return (
            f" A player who can {reach} can keep doing so, {fate}, and so wins. At a cold "
            "position, that player is the opponent."
        )

    def _answer(self, move: Ply, reply: Ply) -> Line:
        claim, maths, heap = self._claim, self.maths, self._claim.position[0]
        takes = [minus(heap, ply.targets[0][0]) for ply in (move, reply)]
        if len(claim.position) == 1 and all(take.free.isdisjoint(heap.free) for take in takes):
            coefficients, constant = linear(takes[0])
            way = 1 if next(iter(coefficients.values()), constant) > 0 else -1
            theirs, ours = (maths.term(times(way, take)) for take in takes)
            verb = "take" if way > 0 else "add"
            return say(f"if the opponent {verb}s {{}}, {verb} {{}}", theirs, ours)
        after = maths.position([claim.at(x, move.targets[0]) for x in reply.targets[0]])
        return say("if the opponent moves to {}, move on to {}", left_by(maths, move), after)
