"""The two halves of an argument in words: the moves that lead out, and those that lead in."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

from grundy.documents.text import flat
from grundy.documents.tree import Block, Items, Line, Paragraph, Tabular, joined, line, listed, say
from grundy.logic.term import Term, subterms
from grundy.reasoning.argument import Argument, Branch, representatives
from grundy.reasoning.kinds import Ply
from grundy.reasoning.literals import Literal, literal_of, merged
from grundy.writeups import remainders
from grundy.writeups.cold import ColdCases
from grundy.writeups.facts import Facts
from grundy.writeups.maths import Maths, pieces, related

VERBS = {"move": ("move to", "goes to"), "offer": ("offer", "offers"), "split": ("leave", "leaves")}
_FEW = 2  # So many cases are sentences, and more are a table.


def left_by(maths: Maths, ply: Ply) -> Line:
    """What a move leaves."""
    parts = [*map(maths.position, ply.targets)]
    return listed(parts, "or" if ply.kind.form == "offer" else "and") or line("nothing")


def form_of(argument: Argument) -> str:
    """Whether the text speaks of offers, of splits, or just of moves."""
    forms = {kind.form for kind in argument.claim.kinds if len(kind.targets) > 1}
    return next((form for form in ("split", "offer") if form in forms), "move")


def _varies(literal: Literal, standing: Mapping[Term, Term]) -> bool:
    """Not if constants stand for all its variables."""
    return any(standing.get(x, x).free for x in subterms(literal.term) if x.op == "var")


def _prose(parts: Iterable[Line], between: str = " ") -> Line:
    return joined(filter(None, parts), between)


def _headed(heading: str, blocks: Sequence[Block], opening: Sequence[Line] = ()) -> Iterator[Block]:
    first, *rest = blocks
    if isinstance(first, Paragraph):
        yield Paragraph(_prose([*opening, first.text]), heading)
    else:
        yield from (Paragraph(_prose(opening), heading), first)
    yield from rest


def _sentences(sentences: Sequence[Line], otherwise: str) -> list[Block]:
    if len(sentences) > 1:
        return [Items(tuple(sentences))]
    return [Paragraph(sentences[0] if sentences else line(otherwise))]


class Halves:
    def __init__(self, argument: Argument, maths: Maths, facts: Facts, cold: ColdCases) -> None:
        self._argument, self._claim, self._form = argument, argument.claim, form_of(argument)
        self._maths, self._facts, self._cold = maths, facts, cold

    def _shown(self, row: Branch, known: Sequence[Literal]) -> Line:
        """The facts about what the move leaves, less those that need no saying."""
        claim, phrases, written = self._claim, [], list[set[str]]()
        said = {claim.domain.clipped(x) for x in known}
        texts = {self._maths.case([x]) for x in known}
        for part in row.shown:
            there, facts = self._maths.at(claim.position, part.target), []
            standing = dict(zip(claim.position, part.target, strict=True))
            for fact in part.facts:
                literal, text = literal_of(fact.substituted(standing)), there.case([fact])
                # That two remainders say the same may be far from plain.
                known_ = (
                    text in texts
                    if fact.modulus
                    else literal and claim.domain.clipped(literal) in said
                )
                sides = flat(text).split(" = ")
                trivial = not _varies(fact, standing) or len({*sides}) < len(sides)
                if not (trivial or known_ or {*sides} in written):
                    facts.append(fact)
                    written.append({*sides})
            phrases += there.phrases(facts)
        return listed(dict.fromkeys(phrases))

    def _chain(self, row: Branch) -> Line:
        """What the lemmas give."""
        known = (self._maths.case([x]) for x in (*row.start, *row.case))
        return joined(self._facts.clauses(row.steps, known), "; ")

    def outward(self) -> Iterator[Block]:
        claim, half, maths = self._claim, self._argument.outward, self._maths
        heading = "Every move from a cold position leads out."
        if half.classes:
            return _headed(heading, remainders.outward(self._argument, maths, self._facts))
        opening = {
            "offer": line("The opponent can always choose a position that is not cold."),
            "split": line(
                "It leaves just one piece that is not cold, which wins for the opponent."
            ),
        }.get(self._form, ())
        if claim.value:
            heading, (v,) = "No move keeps the value.", map(maths.term, claim.label)
            opening = say("Let {} be the formula's value before the move.", v)
        groups = [[*rows] for _, rows in itertools.groupby(half.rows, lambda x: (x.start, x.ply))]
        sentences = [opening, *self._facts.conditionals(half.steps)]
        if half.symmetric:
            cases = "these cases" if len(groups) > 1 else "one case"
            sentences.append(say("By {}, it is enough to treat {}.", self._cold.symmetry(), cases))
        if 0 < len(groups) < self._cold.count * len(representatives(claim)):
            sentences.append(line("Moves that the rules forbid in a case are left out."))
        long = any(row.steps and row.ply.values for row in half.rows)
        if len(groups) > _FEW and self._form == "move" and not long:
            return _headed(heading, [self._table_out(half.rows)], sentences)
        blocks = _sentences([*map(self._group_out, groups)], "Indeed, none of them has a move.")
        return _headed(heading, blocks, sentences)

    def _why_out(self, row: Branch) -> Line:
        maths = self._maths
        stated = (step for step in row.steps if self._facts.said(step) and not step.denied)
        known = [*row.case, *filter(None, (literal_of(step.conclusion) for step in stated))]
        if not (facts := self._shown(row, known)) and not known:
            return listed(
                say("{} is then {}", maths.term(x), maths.term(to))
                for part in row.shown
                for x, to in zip(self._claim.position, part.target, strict=True)
                if any(x.name in fact.term.free for fact in part.facts)
            )
        if facts and row.limits and row.ply.values and not row.steps:
            facts = say("{}, as {}", facts, maths.case(row.limits))
        if facts and (sums := [x for x in row.sums if (~x).spans]):
            facts = say("{}, and hence {}", maths.case(sums), facts)
        return facts

    def _table_out(self, rows: Sequence[Branch]) -> Tabular:
        maths, values = self._maths, bool(self._claim.value)
        head = "case", "move to", "another value, as" if values else "not cold, as"
        cells = [
            (
                maths.case(merged((*row.start, *row.case))),
                left_by(maths, row.ply),
                _prose([self._chain(row), self._why_out(row)], "; so ") or maths.case(row.case),
            )
            for row in rows
        ]
        same = len({row[0] for row in cells}) == 1 and not values
        return Tabular.of((row[same:] for row in ((*map(line, head),), *cells)), True)

    def _group_out(self, rows: list[Branch]) -> Line:
        maths, kind = self._maths, rows[0].ply.kind
        move = say("the move {} {}", VERBS[kind.form][1], left_by(maths, rows[0].ply))
        used = {limit for row in rows if row.steps for limit in row.limits}
        if limits := [x for x in kind.limits if x in used]:
            move = say("{}, where {}", move, maths.case(limits))
        if len(kind.either) > 1 and any(row.case for row in rows):
            move = say("{}, so that {}", move, maths.cases(kind.either))
        opening = say("Suppose that {}.", _prose([maths.case(rows[0].start), move], ", and "))
        easiest_first = sorted(rows, key=lambda row: (bool(row.steps), len(row.case)))
        return _prose([opening, *map(self._sentence_out, easiest_first)])

    def _sentence_out(self, row: Branch) -> Line:
        verdict = line("the value changes" if self._claim.value else "the new position is not cold")
        if len(row.ply.targets) > 1:
            verdict = listed(
                say("{} is {}cold", self._maths.position(part.target), "not " * (part.cold is None))
                for part in row.shown
            )
        facts, case = self._why_out(row), self._maths.case(row.case)
        if steps := self._chain(row):
            ending = say("{}. So {}", steps, _prose([facts, verdict], ", and "))
        else:
            ending = _prose([facts, verdict], ", so ")
        return say("If {}, then {}.", case, ending) if case else say("Then {}.", ending)

    def inward(self) -> Iterator[Block]:
        claim, half, maths = self._claim, self._argument.inward, self._maths
        heading, opening = "From every other position, a move leads in.", list[Line]()
        if claim.value:
            heading, (v,) = "Each smaller value is reached.", map(maths.term, claim.label)
            below = say("{} be below the formula's value", related(v, "≥", 0))
            if len(pieces(claim.value)) == 1:
                below = related(0, "≤", v, "<", maths.term(claim.value))
            opening = [say("Let {}.", below)]
        elif claim.misere:
            heading = "From every other position with a move, some move leads in."
        if half.classes:
            return _headed(heading, remainders.inward(self._argument, maths))
        opening += self._facts.conditionals(half.steps)
        cases = [maths.case(row.case) for row in half.rows]
        if half.symmetric:
            assumed = half.given
            if len(cases) == 1:
                assumed, cases = merged((*half.given, *half.rows[0].case)), [()]
            what = say("that {}", maths.case(assumed)) if assumed else "one of these cases"
            opening.append(say("By {}, we may assume {}.", self._cold.symmetry(), what))
        if len(cases) > _FEW:
            return _headed(heading, [self._table_in(half.rows)], opening)
        sentences = [*map(self._sentence_in, half.rows, cases)]
        return _headed(heading, _sentences(sentences, "Indeed, there is none."), opening)

    def _why_in(self, row: Branch) -> tuple[Line, Line, Line]:
        """The move, why it is legal, and why it leads in."""
        maths, ply = self._maths, row.ply
        chosen = listed(related(maths.term(k), "=", maths.term(x)) for k, x in ply.chosen.items())
        needs = (x for x in ply.kind.limits if _varies(x, ply.chosen))
        legal = maths.at(ply.kind.variables, ply.values).phrases(needs)
        legal += maths.phrases(row.limits[len(ply.kind.limits) :])
        cold = line("the pieces are equal") if row.twins else self._shown(row, ())
        labels = () if self._claim.value else (self._cold.label(x.cold or 0) for x in row.shown)
        if named := " and ".join(filter(None, dict.fromkeys(labels))):
            cold = _prose([cold, line(f"case {named}")], ", by ")
        return _prose([left_by(maths, ply), chosen], ", with "), listed(legal), cold

    def _table_in(self, rows: Sequence[Branch]) -> Tabular:
        good = "right value" if self._claim.value else "lost" if self._form == "split" else "cold"
        head = map(line, ("case", VERBS[self._form][0], "here", "legal, as", f"{good}, as"))
        body = (
            (self._maths.case(row.case), move, self._chain(row), legal, cold)
            for row in rows
            for move, legal, cold in [self._why_in(row)]
        )
        columns = [column for column in zip(head, *body, strict=True) if any(column[1:])]
        return Tabular(tuple(zip(*columns, strict=True)), True)

    def _sentence_in(self, row: Branch, case: Line) -> Line:
        (move, legal, cold), verb = self._why_in(row), VERBS[row.ply.kind.form][0]
        first = (
            say("If {}, {} {}.", case, verb, move)
            if case
            else say("{} {}.", verb.capitalize(), move)
        )
        steps = say("Here {}.", chain) if (chain := self._chain(row)) else ()
        legality = _prose([line("So the" if steps else "The", " move is legal"), legal], ", as ")
        lands = f"{'Each' if len(row.ply.targets) > 1 else 'The'} new position is cold"
        if self._claim.value:
            lands = "The value is then as wanted"
        elif row.twins or not row.ply.targets:
            lands = "The opponent loses"
        reason = _prose([line(lands), cold], ", by " if flat(cold).startswith("case ") else ", as ")
        return _prose([first, steps, line(legality, "."), line(reason, ".")])
