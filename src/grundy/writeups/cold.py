"""The cold positions of an argument in words: their cases, up to symmetry."""

from grundy.documents.text import flat
from grundy.documents.tree import Block, Items, Line, Paragraph, joined, line, listed, say
from grundy.logic.term import Term
from grundy.reasoning.argument import Argument
from grundy.reasoning.literals import all_of, case_of
from grundy.writeups.facts import definitions
from grundy.writeups.maths import Maths

_LETTERS = "abcdefghijklmnop"


class ColdCases:
    def __init__(self, argument: Argument, maths: Maths) -> None:
        self._cold, self._claim, self._maths = argument.cold, argument.claim, maths
        self._orbits: list[list[int]] = []
        for start in range(len(self._cold)):
            if all(start not in orbit for orbit in self._orbits):
                self._orbits.append(self._orbit(start))

    def _orbit(self, start: int) -> list[int]:
        """The cases that exchanging coordinates makes of one. It is alone if one is missing."""
        places = {frozenset(case): i for i, case in enumerate(self._cold)}
        orbit = [start]
        for i, swap in ((i, swap) for i in orbit for swap in self._claim.swaps):
            swapped = case_of(swap(all_of(self._cold[i]))) or ()
            if (image := places.get(frozenset(map(self._claim.domain.clipped, swapped)))) is None:
                return [start]
            orbit += [image] * (image not in orbit)
        return orbit

    @property
    def count(self) -> int:
        """Of the cases that the text has."""
        return len(self._orbits)

    @property
    def constant(self) -> bool:
        """Whether every position is cold, or none."""
        return self._cold in ((), ((),))

    def label(self, case: int) -> str:
        """Nothing, if the text has just one case."""
        letter = next(_LETTERS[i] for i, orbit in enumerate(self._orbits) if case in orbit)
        return f"({letter})" * (len(self._orbits) > 1)

    def symmetry(self) -> Line:
        """The coordinates that may be exchanged, set by set."""
        sets: list[list[Term]] = []
        for swap in self._claim.swaps:
            if not (own := next((found for found in sets if swap.first in found), [])):
                sets.append(own := [swap.first])
            own += [swap.second] * (swap.second not in own)
        names = (listed(map(self._maths.term, found)) for found in sets)
        return line("symmetry in ", joined(names, ", and in "))

    def functions(self) -> Line:
        """The definitions that the cases need."""
        zero = any((self._claim.domain.bounds(x)[0] or 0) <= 0 for x in self._claim.position)
        return definitions(self._maths, (x.term for case in self._cold for x in case), zero)

    def stated(self, opening: str) -> list[Block]:
        """`opening` ends in "when"."""
        cases = []
        for orbit in self._orbits:
            text = min((self._maths.case(self._cold[i]) for i in orbit), key=flat)
            cases.append(say("{}, up to {}", text, self.symmetry()) if orbit[1:] else text)
        if len(cases) == 1:
            return [Paragraph(say("{}{} {}.", self.functions(), opening, cases[0]))]
        items = (
            say("({}) {}.", letter, case) for letter, case in zip(_LETTERS, cases, strict=False)
        )
        return [
            Paragraph(line(self.functions(), opening, " one of these holds:")),
            Items((*items,)),
        ]
