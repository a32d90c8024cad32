"""Tables and counts of games in which play may go on for ever."""

from collections import Counter
from collections.abc import Iterator, Sequence

from grundy.engines.box import Box, Census, State, survey
from grundy.engines.draws.analysis import Value
from grundy.engines.draws.sums import LoopySums
from grundy.engines.oracles import Oracles
from grundy.model.convention import Play
from grundy.model.game import Part
from grundy.nimbers import walsh
from grundy.planning.context import Context
from grundy.planning.copies import Figures, require_printable, starts_in, sums_of
from grundy.runtime.budget import Budget


def census(box: Box, play: Play, budget: Budget, keep: bool) -> tuple[Census, str]:
    """And its method."""
    sums = LoopySums(Oracles(play, budget), starts := starts_in(box, budget))
    top = max((sums.value(parts).finite or 0 for parts in starts), default=0)

    def label(state: State) -> int:
        value = sums.value(box.parts(state))
        return top + 1 + (value.outcome == "D") if value.finite is None else value.finite

    found = survey(box, label, budget, keep)
    found.infinite, found.has_values = top + 1, not sums.whole
    return found, sums.method


def of_copies(context: Context, parts: Sequence[Part], copies: int, mod: int | None) -> Figures:
    require_printable(len(parts), copies, mod)
    sums = LoopySums(Oracles(context.play, context.budget), [[part] for part in parts])
    total = pow(len(parts), copies, mod)
    context.sources.append(sums.method)
    if sums.whole:
        orders, found = dict(sums_of(parts, copies, context.budget)), Counter[str]()
        sums = LoopySums(sums.oracles, orders)
        for chosen, count in orders.items():
            found[sums.value(chosen).outcome] += count
        return Figures(found["P"], total, drawn=found["D"])
    values = Counter(_values(sums, parts))
    finite = Counter({v.finite: n for v, n in values.items() if v.finite is not None})
    exits = Counter[int]()
    for value, count in values.items():
        exits.update(dict.fromkeys(value.exits, count))
    # A sum with one infinite part is won if that part has an exit to the nim-sum of the others.
    span = walsh.Span([finite, exits])
    pairs = [*zip(span.transform(finite).tolist(), span.transform(exits).tolist(), strict=True)]
    wide = mod and mod * span.size
    lost = sum(pow(entry, copies, wide) for entry, _ in pairs) // span.size
    exited = sum(pow(entry, copies - 1, wide) * other for entry, other in pairs) // span.size
    won = pow(finite.total(), copies, mod) - lost + copies * exited
    return Figures(lost, total, finite, drawn=total - lost - won)


def _values(sums: LoopySums, parts: Sequence[Part]) -> Iterator[Value]:
    for done, part in enumerate(parts):
        if sums.oracles.budget.due:
            sums.oracles.budget.report("Counting", done, len(parts))
        yield sums.part_value(part)
