"""Printed tables, and the proofs that rest on one: of finitely many positions, and of a period."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from grundy.certificates.theorem import PeriodProof, Theorem
from grundy.documents.tree import Block, Line, Paragraph, Said, Tabular, line, say, styled
from grundy.engines.definition import Definition
from grundy.errors import UnsettledError
from grundy.laws import window
from grundy.laws.proof import Proof
from grundy.model import inspection
from grundy.model.code import ANY, Code
from grundy.model.coins import CoinGame
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.model.options import Coordinates, Split, split, targets
from grundy.periods.cycle import Periodic
from grundy.runtime.budget import Budget
from grundy.words import show
from grundy.writeups.maths import name, point, related, sign

Labels = Mapping[Coordinates, int]
MOST_ENTRIES = 400
"""A larger table is no part of a written proof."""
_WIDEST = 17
_CHARACTERS = 64  # In a row of a table.
_STEPS = 1.5e6


def labels_from(
    game: Game, play: Play, starts: Iterable[Coordinates], budget: Budget
) -> Labels | None:
    """By the definition, of all that play can reach. None if that is too much to print."""
    with budget.trying(_STEPS, UnsettledError):
        seen = dict.fromkeys(itertools.islice(starts, MOST_ENTRIES + 1))
        for position in (queue := [*seen]):
            for option in game.options(position):
                budget.spend(5)
                queue += (new := [p for p in targets(option) if p not in seen])
                seen.update(dict.fromkeys(new))
                if len(seen) > MOST_ENTRIES or (
                    play is not Play.VALUES and isinstance(option, Split)
                ):
                    return None
        definition = Definition(game, play, budget)
        return (
            {position: definition.label(position) for position in seen}
            if len(seen) <= MOST_ENTRIES
            else None
        )
    return None


def spelt(position: Coordinates) -> Line:
    return point([x if type(x) is int else styled("code", show(x)) for x in position])


def entry(label: int | str, values: bool) -> Said:
    return label if values else "W" if label else "L"


def legend(values: bool) -> str:
    return (
        "The entries are nim-values."
        if values
        else "L means that the player to move loses, and W that they win."
    )


def grids(
    names: Sequence[str],
    labels: Mapping[Coordinates, int | str],
    values: bool,
    width: int = _WIDEST,
) -> Iterator[Tabular]:
    numeric = all(type(x) is int for position in labels for x in position)
    positions = sorted(labels) if numeric else [*labels][::-1]
    if numeric and {len(p) for p in positions} == {2}:
        rows, columns = (sorted({p[axis] for p in positions}) for axis in (0, 1))
        if len(columns) <= _WIDEST and len(rows) * len(columns) <= 3 * len(positions):
            body = (
                [a, *(entry(labels[a, b], values) if (a, b) in labels else "" for b in columns)]
                for a in rows
            )
            corner = line(name(names[0]), sign(" \\ "), name(names[1]))
            yield Tabular.of([[corner, *columns], *body])
            return
    longest = max(sum(len(piece.text) for piece in spelt(p)) for p in positions)
    width = max(1, min(width, _CHARACTERS // (longest + 1)))
    head = point([*map(name, names)]) if {len(p) for p in positions} == {len(names)} else "position"
    whole = (
        numeric
        and {len(p) for p in positions} == {1}
        and positions[-1][0] - positions[0][0] < len(positions)
    )
    strips = [positions[start : start + width] for start in range(0, len(positions), width)]
    if whole and len(strips) > 2:
        body = (
            [s[0][0], *(entry(labels[p], values) for p in s), *[""] * (width - len(s))]
            for s in strips
        )
        yield Tabular.of([[head, *(line(sign("+"), step) for step in range(width))], *body])
        return
    for strip in strips:
        yield Tabular.of(
            [[head, *map(spelt, strip)], ["", *(entry(labels[p], values) for p in strip)]]
        )


def rule(play: Play, values: bool, game: Game) -> str:
    """How a reader checks an entry."""
    if values:
        parts = (
            " Several parts count as the nim-sum of their values, which is their sum in binary "
            "with no carries."
        )
        return (
            "Each entry is a nim-value: the least whole number that is not the value of a position "
            f"one move away.{parts * splits(game)} The player to move loses exactly at the value 0."
        )
    leads = "offers only positions marked L" if game.offers else "leads to a position marked L"
    stuck = ", or there is no move" if play is Play.MISERE else ""
    return (
        f"A position is marked W, as won for the player to move, if some move {leads}{stuck}. "
        "Otherwise it is marked L, as lost."
    )


def splits(game: Game) -> bool:
    return (
        isinstance(game, CoinGame)
        or bool(game.code and game.code.most_parts > 1)
        or inspection.mentions(game.rules, split)
    )


def finite(
    game: Game, play: Play, names: Sequence[str], labels: Labels, values: bool
) -> list[Block]:
    """The table is the proof."""
    values = values or (play is Play.VALUES and splits(game))
    text = f"The table holds every position that play can reach. {rule(play, values, game)}"
    return [Paragraph(line(text), "Table."), *grids(names, labels, values)]


def periodic(
    game: Game, play: Play, theorem: Theorem, names: Sequence[str], budget: Budget
) -> list[Block] | None:
    """A table up to where a theorem takes over, if that is a common one and the table short."""
    proof, n = theorem.proof, name(names[0])
    if isinstance(proof, Proof) and proof.window and isinstance(proof.law, Periodic):
        law, far, modulus = proof.law, proof.window.threshold, proof.window.modulus
        first, start, stop, values = (
            law.start,
            law.preperiod,
            window.reach(law, proof.window),
            law.values,
        )
        period = math.lcm(law.period, modulus)
        alike = (
            line("are the same for each heap")
            if modulus == 1
            else say("depend only on the remainder of {} modulo {}", n, modulus)
        )
        reason = say(
            "From {} on, the amounts that a move may take {}, and none exceeds {}. So each entry "
            "is fixed by the {} before it. The {} entries from {} on are those from {} on. By "
            "induction, all the entries from {} on repeat with period {}.",
            *(related(n, "=", far), alike, far, far, far, start + period, start, start, period),
        )
    elif isinstance(proof, PeriodProof) and _is_octal(proof):
        take, period, start = (
            proof.code.largest_take,
            proof.cycle.period,
            max(proof.cycle.preperiod, 1),
        )
        first, stop, values = proof.least, 2 * (start + period) + take - 1, True
        reason = say(
            "Here a move takes at most {} and leaves at most two heaps, in ways that depend only "
            "on the amount taken. The Guy-Smith theorem says that if, in such a game, heaps {} "
            "and {} have the same value for {}, then they do for every {}. The reason is that a "
            "move from any larger heap leaves a part so large that {} can be added to it or "
            "taken from it with no change of value. The table shows this equality, so the values "
            "have period {} from {} on.",
            *(take, n, related(n, "+", period), related(start, "≤", n, "<", stop - period)),
            *(related(n, "≥", start), period, period, start),
        )
    else:
        return None
    heaps = ((heap,) for heap in range(first, stop))
    if not (labels := labels_from(game, play, heaps, budget)):
        return None
    labels = {heap: label if values else min(label, 1) for heap, label in labels.items()}
    if any(labels[heap,] != labels[heap + period,] for heap in range(start, stop - period)):
        raise AssertionError("A proved period does not fit the definition.")
    table = grids(names, labels, values, period if 6 <= period <= _WIDEST else 10)
    return [
        Paragraph(line(rule(play, values, game)), "Table."),
        *table,
        Paragraph(line(reason, " ∎"), "The period."),
    ]


def _is_octal(proof: PeriodProof) -> bool:
    code = proof.code
    plain = type(code) is Code and not code.tail and code.most_parts <= 2 and not proof.misere
    ways = all(way.rule == ANY for way in code.ways) and all(take > 0 for take, _ in code.digits)
    return plain and ways and not proof.cycle.saltus
