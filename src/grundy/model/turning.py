"""Turning codes, in CGSuite's notation: which sets of coins a move may turn. Coins count from 1."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grundy.errors import InputError
from grundy.expr import tidy
from grundy.model.code import Code, Digit
from grundy.words import cut

Coins = tuple[int, ...]
MAX_ALTERNATIVES, MAX_COUNT = 100, 10**6
_ELEMENT = re.compile(r"(\d{1,30})(?:(\+)|(?:-|\.\.)(\d{1,30}))?((?:C\(\d{1,30}\)|[CESF])*)(.*)")


class MoveFamily(NamedTuple):
    """The fixed coins, with from `least` to `most` of the items: single coins or pairs."""

    fixed: Coins
    items: Sequence[Coins] = ()
    least: int = 0
    most: int = 0

    def patterns(self) -> Iterator[Coins]:
        for count in range(self.least, min(self.most, len(self.items)) + 1):
            yield from map(self.joined, itertools.combinations(self.items, count))

    def joined(self, chosen: Sequence[Coins]) -> Coins:
        return tuple(sorted(itertools.chain(self.fixed, *chosen)))


class Singles(Sequence[Coins]):
    """A run of coins as items, with none made until it is needed."""

    def __init__(self, coins: range) -> None:
        self.coins = coins

    def __len__(self) -> int:
        return len(self.coins)

    def __getitem__(self, index: int) -> Coins:  # type: ignore[override]
        return (self.coins[index],)


@dataclass(frozen=True, order=True)
class Element:
    """One alternative. The counts include the rightmost coin, and 0 stands for no bound."""

    least: int
    most: int
    spacing: str = ""
    span: int = 0
    first: bool = False

    def __str__(self) -> str:
        counts = "+" if not self.most else f"-{self.most}" * (self.most > self.least)
        span = f"C({self.span})" * bool(self.span)
        return f"{self.least}{counts}{span}{'F' * self.first}{self.spacing}"

    def _bounds(self, n: int) -> tuple[int, int, int]:
        """The leftmost coin within reach, and the least and most other coins."""
        leftmost = max(1, n - self.span + 1) if self.span else 1
        return leftmost, self.least - 1, min(self.most or n, n - leftmost + 1) - 1

    def allows(self, coins: Sequence[int]) -> bool:
        gaps = [b - a for a, b in itertools.pairwise(coins)]
        spaced = {"": True, "C": set(gaps) <= {1}, "E": len(set(gaps)) < 2, "S": gaps == gaps[::-1]}
        leftmost, least, most = self._bounds(coins[-1])
        placed = leftmost <= coins[0] and (coins[0] == 1 or not self.first)
        return (
            placed and least <= len(gaps) <= most and spaced[self.spacing] and min(gaps or [1]) > 0
        )

    def runs(self, n: int) -> Iterator[tuple[int, range]]:
        """If the coins are evenly spaced: each step, and how many other coins it may take."""
        leftmost, least, most = self._bounds(n)
        if self.spacing not in ("C", "E") or (self.first and leftmost > 1):
            return
        if not least and (n == 1 or not self.first):
            yield 1, range(1)
        least = max(least, 1)
        for step in range(1, min((n - leftmost) // least, 1 if self.spacing == "C" else n) + 1):
            fitting, rest = divmod(n - leftmost, step)
            if not (self.first and rest):
                yield step, range(max(least, fitting * self.first), min(most, fitting) + 1)

    def families(self, n: int) -> Iterator[MoveFamily]:
        """If they are not."""
        leftmost, least, most = self._bounds(n)
        if self.spacing in ("C", "E") or (self.first and leftmost > 1) or least > most:
            return
        if not self.spacing:
            fixed = (1,) * (self.first and n > 1)
            items = Singles(range(leftmost + len(fixed), n))
            yield MoveFamily(fixed, items, max(least - len(fixed), 0), most - len(fixed))
            return
        if not least and (n == 1 or not self.first):
            yield MoveFamily(())
        for left in range(leftmost, min(n, 2) if self.first else n):
            pairs = [(left + i, n - i) for i in range(1, (n - left + 1) // 2)] if most > 2 else []
            for fixed in ((left,), (left, (left + n) // 2))[: 2 - (n - left) % 2]:
                fewest = max(least - len(fixed) + 1, 0) // 2
                yield MoveFamily(fixed, pairs, fewest, (most - len(fixed)) // 2)


@dataclass(frozen=True)
class Turning:
    elements: tuple[Element, ...]

    def __str__(self) -> str:
        return ",".join(map(str, self.elements))

    @property
    def span(self) -> int | None:
        """The most coins that a move reaches over, if that is bounded."""
        spans = [
            e.span or (e.most if e.spacing == "C" or e.most == 1 else 0) for e in self.elements
        ]
        return max(spans) if all(spans) else None

    def allows(self, coins: Sequence[int]) -> bool:
        """Whether these coins, ascending, may turn together."""
        return any(element.allows(coins) for element in self.elements)

    def patterns(self, n: int) -> Iterator[Coins]:
        """The other coins that may turn with coin n, ascending. Alternatives may repeat some."""
        for element in self.elements:
            for step, counts in element.runs(n):
                yield from (tuple(range(n - count * step, n, step)) for count in counts)
            for family in element.families(n):
                yield from family.patterns()


@dataclass(frozen=True)
class Spanned(Code):
    """A turning code of bounded span, as a heap game whose heap n is a head at coin n."""

    digits: tuple[tuple[int, Digit], ...] = ()
    turning: Turning = Turning(())

    def __str__(self) -> str:
        return f"coins:{self.turning}"

    @property
    def largest_take(self) -> int:
        return self.turning.span or 0

    def moves(self, heap: int) -> Iterator[Coins]:
        return self.turning.patterns(heap) if heap else iter(())


def _element(text: str) -> Element | str:
    """Or what is wrong."""
    if not (found := _ELEMENT.fullmatch(text)):
        return "it must begin with a number of coins, such as 3, 1-3 or 3+"
    if found[5]:
        return f"{found[5][0]!r} is none of C, C(n), E, S and F"
    least, most = int(found[1]), 0 if found[2] else int(found[3] or found[1])
    spans = {int(span) for span in re.findall(r"\d+", found[4])}
    spacings = set(re.findall(r"C(?!\()|E|S", found[4]))
    if not least or (most < least and not found[2]):
        return "the numbers of coins must be at least 1, and ascend"
    if max(least, most, *spans) > MAX_COUNT:
        return f"a number in it is above {MAX_COUNT:,}"
    if len(spans) > 1 or min(spans, default=least) < least:
        return "it needs one span, with room for its coins"
    # Consecutive coins are equally spaced, and those are symmetric.
    return Element(least, most, min(spacings, default=""), max(spans, default=0), "F" in found[4])


def parse_turning(text: str) -> Turning:
    pieces = re.sub(r"\s", "", tidy(text)).upper().split(",")
    if len(pieces) > MAX_ALTERNATIVES:
        raise InputError(f"A turning code has at most {MAX_ALTERNATIVES} alternatives.")
    elements = set()
    for piece in pieces:
        if isinstance(element := _element(piece), str):
            raise InputError(
                f"The turning code {cut(text, 80)} goes wrong at `{cut(piece, 40)}`: {element}."
            )
        elements.add(element)
    return Turning(tuple(sorted(elements)))
