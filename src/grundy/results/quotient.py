"""The answer to `quotient`."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from grundy.model.game import Position
from grundy.results.columns import aligned
from grundy.results.proved import Provable
from grundy.words import cut, elided, figure, full_repr, plural

_WIDTH, _MOST_WORDS, _MOST_HEAPS, _MOST_POSITIONS = 100, 70, 200, 40


@dataclass(frozen=True)
class Quotient(Provable):
    """A misère quotient, verified for all sums. Its elements are words such as "ab^2"."""

    status: Literal["proved"]
    complete: bool
    """Whether it is the quotient of the whole game."""
    to_heap: int | None
    """The last heap in `pretension`. It is None for a set of positions."""
    order: int
    p_size: int
    generators: tuple[str, ...]
    relations: tuple[str, ...] = field(repr=False)
    """Such as "b^3 = b". Applied from left to right, they bring any product to its word."""
    p_portion: tuple[str, ...] = field(repr=False)
    """A sum is lost for the player to move exactly when its product is one of these."""
    pretension: Mapping[int, str] | Mapping[Position, str] = field(repr=False)
    """The element of each heap, or of each position that play can reach."""
    period: int | None = None
    """Of the pretension, if the periodicity theorem proved it."""
    preperiod: int | None = None
    method: str = field(default="", repr=False)
    notes: tuple[str, ...] = field(default=(), repr=False)
    """What ended the work before it had come as far as was asked."""

    __repr__ = full_repr

    def __str__(self) -> str:
        scope = f"the heaps up to {figure(self.to_heap or 0)}"
        scope = "these positions" if self.to_heap is None else scope
        lists = {"Generators": self.generators, "Relations": self.relations}
        lists["P-portion"] = self.p_portion
        lines = [
            f"Proved. The misère quotient of {'the whole game' if self.complete else scope} has "
            f"order {figure(self.order)}, and a P-portion of {figure(self.p_size)}.",
            "A sum is lost exactly when the product of its parts is in the P-portion.",
            "",
            *(line for name, words in lists.items() for line in _listed(name, words)),
            "",
            *(self._positions() if self.to_heap is None else self._heaps()),
        ]
        if max(map(len, lists.values())) > _MOST_WORDS:
            lines.append("Long lists are cut here; --json has them whole.")
        return "\n".join([*lines, *self.notes])

    def _positions(self) -> Iterator[str]:
        pairs = [*self.pretension.items()]
        rows = [[cut(str(position), 70), word] for position, word in pairs[:_MOST_POSITIONS]]
        yield from aligned([["position", "element"], *rows], "<<")
        if others := len(pairs) - len(rows):
            yield f"... and {plural(others, 'more position')}, which --json lists."

    def _heaps(self) -> Iterator[str]:
        words = {heap: word for heap, word in self.pretension.items() if isinstance(heap, int)}
        stop = (self.to_heap or 0) + 1
        if self.period and self.preperiod is not None:
            stop = min(stop, self.preperiod + self.period)
        shown = [words.get(heap, "") for heap in range(min(stop, _MOST_HEAPS))]
        fit = max((_WIDTH - 8) // (max(map(len, shown)) + 2), 1)
        across = self.period if self.period and 4 < self.period <= fit else min(fit, 10)
        across = min(across, len(shown))
        shown += [""] * (-len(shown) % across)
        rows = [[f"{n}+", *shown[n : n + across]] for n in range(0, len(shown), across)]
        yield from aligned([["heap", *map(str, range(across))], *rows], ">" + "<" * across)
        if stop > _MOST_HEAPS:
            yield f"The heaps from {_MOST_HEAPS} on are left out here; --json has them."
        if self.period and self.preperiod is not None:
            yield f"From heap {figure(self.preperiod)} on, that has period {figure(self.period)}."


def _listed(name: str, words: Sequence[str]) -> Iterator[str]:
    """A word stays on one line."""
    text = elided([word.replace(" ", "\0") for word in words], _MOST_WORDS) or "none"
    lines = textwrap.wrap(
        text, _WIDTH, initial_indent=f"{name}:".ljust(12), subsequent_indent=" " * 12
    )
    return (line.replace("\0", " ") for line in lines)
