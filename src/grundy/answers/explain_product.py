"""The reason for a misère solution: the product of the parts in a monoid."""

import textwrap
from collections.abc import Iterator

from grundy.answers.moves import Choice
from grundy.misere.monoid import Monoid
from grundy.misere.pretension import Pretension
from grundy.model.game import Position
from grundy.model.options import targets
from grundy.results.columns import aligned
from grundy.words import cut, elided, figure, plural

_MOST_ROWS, _MOST_WORDS = 20, 30  # Fits a screen.


def _wrapped(text: str) -> list[str]:
    """A relation stays on one line."""
    lines = textwrap.wrap(text.replace(" = ", "\0=\0"), 100, subsequent_indent="    ")
    return [line.replace("\0", " ") for line in lines]


def _opening(pretension: Pretension) -> Iterator[str]:
    if not isinstance(monoid := pretension.monoid, Monoid):
        yield from _wrapped(
            "Each part is tame, which means that in every sum it plays like some position of Nim."
        )
        yield (
            "Call it fickle if that position has only heaps of 1, and firm if it has a larger one."
        )
        yield "The number beside each word is the nim-value, as in normal play."
        yield "In a sum, the values add in binary with no carries, and one firm part makes it firm."
        yield (
            "Misère Nim is lost at firm 0, as usual, and at fickle 1: an odd number of single "
            "tokens."
        )
        return
    relations = [f"{left} = {right}" for left, right in monoid.presentation.relations()]
    lost = [monoid.name(x) for x in range(monoid.order) if monoid.lost(x)]
    yield f"Each part acts as an element of the misère quotient, of order {figure(monoid.order)}."
    yield from _wrapped(f"Its relations are {elided(relations, _MOST_WORDS)}.")
    yield from _wrapped(f"The losses, its P-portion, are {elided(lost, _MOST_WORDS)}.")


def explain_product(
    pretension: Pretension,
    position: Position,
    values: list[int],
    rests: list[int],
    choice: Choice | None,
) -> str:
    monoid, lines = pretension.monoid, [*_opening(pretension), ""]
    places = [*range(min(len(values), _MOST_ROWS))]
    if choice and choice.index >= _MOST_ROWS:
        places[-1] = choice.index
    rows = [[cut(str(position.parts[i]), 60), monoid.name(values[i])] for i in places]
    if others := len(values) - len(places):
        left_out = (p for i, p in enumerate(position.parts) if i not in places)
        product = pretension.product((part.game, part.coordinates) for part in left_out)
        rows.append([plural(others, "other part"), monoid.name(product)])
    whole = monoid.times(values[0], rests[0])
    *body, last = aligned([*rows, ["product", monoid.name(whole)]], "<<")
    lines += [f"  {line}" for line in (*body, "-" * max(map(len, [*body, last])), last)]
    if monoid.lost(whole):
        return "\n".join([*lines, "", "That is a loss, and no move leads to another."])
    lines += ["", "That is no loss."]
    if choice:
        value = pretension.elements[choice.part.game].of_sum(targets(choice.option)) or 0
        names = values[choice.index], value, monoid.times(value, rests[choice.index])
        lines[-1] += " This move turns {} into {}, and the product into {}:".format(
            *map(monoid.name, names)
        )
        lines.append(f"  {choice.move()}")
    return "\n".join(lines)
